//! Numbers of every Rust type, compared exactly.

use std::cmp::Ordering;
use std::fmt;

/// A bound or a value. A float stands for its shortest decimal, so `0.3` is a multiple of `0.1`.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Int(i64),
    Float(f64),
    Single(f32),
    /// `digits` times ten to the power of minus `scale`. Integers beyond `i64` have scale 0.
    Decimal {
        negative: bool,
        digits: u128,
        scale: u32,
    },
}

/// An integer of any Rust type. Zero is never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Whole {
    pub(crate) negative: bool,
    pub(crate) magnitude: u128,
}

impl Whole {
    #[inline]
    pub(crate) const fn new(negative: bool, magnitude: u128) -> Self {
        Self { negative: negative && magnitude != 0, magnitude }
    }

    pub(crate) const fn compare(self, other: Self) -> Ordering {
        let by_size = if self.magnitude < other.magnitude {
            Ordering::Less
        } else if self.magnitude > other.magnitude {
            Ordering::Greater
        } else {
            Ordering::Equal
        };
        match (self.negative, other.negative) {
            (false, false) => by_size,
            (true, true) => by_size.reverse(),
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
        }
    }

    /// The neighbour above, or below; none past the widest type.
    pub(crate) const fn step(self, up: bool) -> Option<Self> {
        if self.magnitude == 0 {
            Some(Self::new(!up, 1))
        } else if self.negative == up {
            Some(Self::new(self.negative, self.magnitude - 1))
        } else if self.magnitude < u128::MAX {
            Some(Self::new(self.negative, self.magnitude + 1))
        } else {
            None
        }
    }

    #[inline]
    pub(crate) const fn number(self) -> Number {
        if self.magnitude > i64::MAX as u128 {
            Number::Decimal { negative: self.negative, digits: self.magnitude, scale: 0 }
        } else if self.negative {
            Number::Int(-(self.magnitude as i64))
        } else {
            Number::Int(self.magnitude as i64)
        }
    }
}

/// Every integer up to this size is an exact `f64`.
pub(crate) const EXACT_IN_F64: u64 = 1 << 53;

/// The most places that a `Decimal` has.
pub(crate) const MOST_PLACES: usize = 28;

impl Number {
    /// What every number of so many decimal places is a multiple of: 0.01 for two.
    pub(crate) const fn last_place(places: usize) -> Self {
        let scale = if places < MOST_PLACES { places } else { MOST_PLACES };
        Self::Decimal { negative: false, digits: 1, scale: scale as u32 }
    }

    /// How many decimal places a step such as 0.01 allows. None for a step such as 0.05.
    pub(crate) fn places_of_step(self) -> Option<usize> {
        let exact = self.exact().filter(|exact| exact.sign == 1 && exact.digits == 1)?;
        usize::try_from(-exact.exponent).ok()
    }

    #[inline]
    pub const fn signed(value: i128) -> Self {
        Whole::new(value < 0, value.unsigned_abs()).number()
    }

    #[inline]
    pub const fn unsigned(value: u128) -> Self {
        Whole::new(false, value).number()
    }

    pub(crate) const fn approximate(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
            Self::Single(value) => value as f64,
            Self::Decimal { negative, digits, scale } => {
                let size = digits as f64 / 10u128.pow(scale) as f64;
                if negative { -size } else { size }
            }
        }
    }

    #[inline]
    pub(crate) const fn is_finite(self) -> bool {
        match self {
            Self::Float(value) => value.is_finite(),
            Self::Single(value) => value.is_finite(),
            Self::Int(_) | Self::Decimal { .. } => true,
        }
    }

    pub(crate) const fn whole(self) -> Option<Whole> {
        match self {
            Self::Int(value) => Some(Whole::new(value < 0, value.unsigned_abs() as u128)),
            Self::Decimal { negative, digits, scale } if digits % 10u128.pow(scale) == 0 => {
                Some(Whole::new(negative, digits / 10u128.pow(scale)))
            }
            Self::Decimal { .. } => None,
            Self::Float(_) | Self::Single(_) => {
                let value = self.approximate();
                let magnitude = value.abs() as u128;
                if magnitude < u128::MAX && magnitude as f64 == value.abs() {
                    Some(Whole::new(value < 0.0, magnitude))
                } else {
                    None
                }
            }
        }
    }

    /// The exact order of two numbers; none if either is not finite.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(&b)),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(&b),
            (Self::Float(a), Self::Int(b)) if b.unsigned_abs() <= EXACT_IN_F64 => a.partial_cmp(&(b as f64)),
            _ => self.compare_unlike(other),
        }
    }

    fn compare_unlike(self, other: Self) -> Option<Ordering> {
        let (a, b) = (self.approximate(), other.approximate());
        // Further apart than any rounding of an `f32` could bring them.
        if (a - b).abs() > a.abs() * 1e-6 + 1e-40 {
            return a.partial_cmp(&b);
        }
        Some(self.exact()?.compare(other.exact()?))
    }

    /// The order during constant evaluation: exact for integers, else to a float's precision.
    pub(crate) const fn compare_constant(self, other: Self) -> Ordering {
        if let (Some(a), Some(b)) = (self.whole(), other.whole()) {
            return a.compare(b);
        }
        let (mut a, mut b) = (self.approximate(), other.approximate());
        if matches!(self, Self::Single(_)) || matches!(other, Self::Single(_)) {
            (a, b) = (a as f32 as f64, b as f32 as f64);
        }
        if a < b {
            Ordering::Less
        } else if a > b {
            Ordering::Greater
        } else {
            Ordering::Equal
        }
    }

    pub(crate) fn is_multiple_of(self, step: Self) -> bool {
        if let (Self::Int(value), Self::Int(step @ 1..)) = (self, step) {
            return value % step == 0;
        }
        self.exact().zip(step.exact()).is_some_and(|(value, step)| value.is_multiple_of(step))
    }

    /// One spelling for all numbers that are equal.
    pub(crate) fn canonical(self) -> String {
        match self.exact() {
            Some(Exact { sign, digits, exponent }) => format!("{sign}*{digits}e{exponent}"),
            None => self.to_string(),
        }
    }

    fn exact(self) -> Option<Exact> {
        let scientific = match self {
            Self::Int(value) => return Some(Exact::new(value < 0, value.unsigned_abs().into(), 0)),
            Self::Decimal { negative, digits, scale } => {
                return Some(Exact::new(negative, digits, -(scale as i32)));
            }
            Self::Float(value) => format!("{:e}", value.abs()),
            Self::Single(value) => format!("{:e}", value.abs()),
        };
        let (mantissa, exponent) = scientific.split_once('e')?;
        let digits = mantissa.replace('.', "");
        let exponent = exponent.parse::<i32>().ok()? + 1 - digits.len() as i32;
        Some(Exact::new(self.approximate() < 0.0, digits.parse().ok()?, exponent))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.compare(*other) == Some(Ordering::Equal)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.approximate().abs();
        let plain = size == 0.0 || (1e-9..1e21).contains(&size);
        match *self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) if plain => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:e}"),
            Self::Single(value) if plain => write!(f, "{value}"),
            Self::Single(value) => write!(f, "{value:e}"),
            Self::Decimal { negative, digits, scale } => {
                let text = format!("{digits:0width$}", width = scale as usize + 1);
                let (whole, fraction) = text.split_at(text.len() - scale as usize);
                let sign = if negative { "-" } else { "" };
                let point = if scale > 0 { "." } else { "" };
                write!(f, "{sign}{whole}{point}{fraction}")
            }
        }
    }
}

/// A decimal whose digits end in no zero.
#[derive(Clone, Copy)]
struct Exact {
    sign: i8,
    digits: u128,
    exponent: i32,
}

impl Exact {
    fn new(negative: bool, mut digits: u128, mut exponent: i32) -> Self {
        if digits == 0 {
            return Self { sign: 0, digits, exponent: 0 };
        }
        while digits.is_multiple_of(10) {
            digits /= 10;
            exponent += 1;
        }
        Self { sign: if negative { -1 } else { 1 }, digits, exponent }
    }

    fn compare(self, other: Self) -> Ordering {
        let size = |exact: Self| {
            let digits = exact.digits.to_string();
            (digits.len() as i32 + exact.exponent, digits)
        };
        self.sign.cmp(&other.sign).then_with(|| match self.sign {
            -1 => size(other).cmp(&size(self)),
            _ => size(self).cmp(&size(other)),
        })
    }

    fn is_multiple_of(self, step: Self) -> bool {
        if self.digits == 0 {
            return true;
        }
        if step.digits == 0 || self.exponent < step.exponent {
            return false;
        }
        // Each further power of ten in the value cancels one 2 and one 5 of the step.
        let mut divisor = step.digits;
        for prime in [2, 5] {
            for _ in 0..self.exponent - step.exponent {
                if divisor.is_multiple_of(prime) {
                    divisor /= prime;
                }
            }
        }
        self.digits.is_multiple_of(divisor)
    }
}
