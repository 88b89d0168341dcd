//! The spelling of numbers, and their exact value.

use crate::schema::number::{Number, Whole};

/// The length of the JSON number that `text` starts with, or the offset where it goes wrong.
pub(crate) fn json_number_len(text: &str) -> Result<usize, usize> {
    let bytes = text.as_bytes();
    let digits = |at: usize| match bytes[at..].iter().take_while(|b| b.is_ascii_digit()).count() {
        0 => Err(at),
        count => Ok(at + count),
    };
    let mut at = usize::from(bytes.first() == Some(&b'-'));
    at = if bytes.get(at) == Some(&b'0') { at + 1 } else { digits(at)? };
    if bytes.get(at) == Some(&b'.') {
        at = digits(at + 1)?;
    }
    if matches!(bytes.get(at), Some(b'e' | b'E')) {
        at = digits(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

pub(crate) fn is_json_number(text: &str) -> bool {
    json_number_len(text) == Ok(text.len())
}

/// `+5`, `.5`, `5.` or `1_000` in JSON's spelling.
pub(crate) fn respelled(word: &str) -> Option<String> {
    let (sign, size) = match word.strip_prefix('-') {
        Some(size) => ("-", size),
        None => ("", word.strip_prefix('+').unwrap_or(word)),
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let joins_digits = |(at, _)| size[..at].ends_with(is_digit) && size[at + 1..].starts_with(is_digit);
    if !size.trim_start_matches('.').starts_with(is_digit) || !size.match_indices('_').all(joins_digits) {
        return None;
    }
    let zero = if size.starts_with('.') { "0" } else { "" };
    let whole = size.strip_suffix('.').filter(|whole| !whole.contains(['.', 'e', 'E']));
    let number = format!("{sign}{zero}{}", whole.unwrap_or(size).replace('_', ""));
    is_json_number(&number).then_some(number)
}

/// `12,000.50` in JSON's spelling.
pub(crate) fn ungrouped(word: &str) -> Option<String> {
    let size = word.strip_prefix('-').unwrap_or(word);
    let (first, others) = size.split(['.', 'e', 'E']).next()?.split_once(',')?;
    let is_grouped = (1..=3).contains(&first.len()) && others.split(',').all(|group| group.len() == 3);
    let number = word.replacen(',', "", 1 + others.matches(',').count());
    (is_grouped && is_json_number(&number)).then_some(number)
}

/// Whether a list's spacing shows that some of its commas group digits, as in `[1,200, 3,400]`.
pub(crate) fn lists_grouped_numbers(list: &str) -> bool {
    if !list.is_ascii() && list.contains('，') {
        return lists_grouped_numbers(&list.replace('，', ","));
    }
    let follows_comma = |is_wanted: fn(&u8) -> bool| {
        memchr::memchr_iter(b',', list.as_bytes())
            .any(|at| list.as_bytes().get(at + 1).is_some_and(is_wanted))
    };
    let items = list.split_ascii_whitespace().map(|item| item.trim_matches(['[', ']', ',']));
    let mut with_commas = items.filter(|item| item.contains(','));
    follows_comma(u8::is_ascii_digit)
        && follows_comma(u8::is_ascii_whitespace)
        // `[120,340, 560,780]` is two points more often.
        && with_commas.clone().any(|item| item.find(',') < Some(3))
        && with_commas.all(|item| ungrouped(item).is_some())
}

/// A decimal of any size: `digits` times ten to the power of `exponent`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Numeral {
    pub negative: bool,
    /// No leading zeros, so zero has none.
    pub digits: String,
    pub exponent: i64,
}

pub(crate) enum NotWhole {
    Fraction,
    TooLarge,
}

/// The most digits after the point, and the most bits, that a `Decimal` holds.
const DECIMAL_SCALE: i64 = 28;
const DECIMAL_BITS: u32 = 96;

impl Numeral {
    /// `text` is in JSON's spelling.
    pub fn of(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        // Past this, a number is beyond every type either way.
        const HUGE: i64 = 1 << 60;
        let overflown = if exponent.starts_with('-') { -HUGE } else { HUGE };
        let exponent = exponent.parse().unwrap_or(overflown).clamp(-HUGE, HUGE);
        let fraction = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let digits = mantissa.chars().filter(char::is_ascii_digit).skip_while(|digit| *digit == '0');
        Self {
            negative: text.starts_with('-'),
            digits: digits.collect(),
            exponent: exponent - fraction as i64,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// How many digits stand after the point.
    pub fn places(&self) -> i64 {
        (-self.exponent).max(0)
    }

    /// Drops trailing zeros while the exponent is below `exponent`.
    fn trim_to(&mut self, exponent: i64) {
        while self.exponent < exponent && self.digits.ends_with('0') {
            self.digits.pop();
            self.exponent += 1;
        }
    }

    /// The number times ten to the power of `places`, in JSON's spelling. Trailing zeros stay as far
    /// as the written decimal places reach: 12.50 keeps its zero, and 12300 shifts to 1.23.
    pub fn shifted(mut self, places: i64) -> String {
        let written = self.exponent.min(0);
        if self.digits.is_empty() {
            return format!("0e{written}");
        }
        self.exponent += places;
        self.trim_to(written);
        format!("{}{}e{}", if self.negative { "-" } else { "" }, self.digits, self.exponent)
    }

    fn magnitude(&self) -> Option<u128> {
        if self.digits.is_empty() {
            return Some(0);
        }
        let power = 10u128.checked_pow(u32::try_from(self.exponent.max(0)).ok()?)?;
        self.digits.parse::<u128>().ok()?.checked_mul(power)
    }

    pub fn whole(mut self) -> Result<Whole, NotWhole> {
        self.trim_to(0);
        if self.exponent < 0 && !self.digits.is_empty() {
            return Err(NotWhole::Fraction);
        }
        self.magnitude().map(|size| Whole::new(self.negative, size)).ok_or(NotWhole::TooLarge)
    }

    /// The number with as many of its written places as a `Decimal` holds; none if that would round.
    pub fn decimal(mut self) -> Option<Number> {
        self.trim_to(-DECIMAL_SCALE);
        if self.digits.is_empty() {
            self.exponent = self.exponent.clamp(-DECIMAL_SCALE, 0);
        }
        let held = |numeral: &Self| numeral.magnitude().filter(|digits| digits >> DECIMAL_BITS == 0);
        if held(&self).is_none() {
            self.trim_to(0);
        }
        let digits = held(&self).filter(|_| self.exponent >= -DECIMAL_SCALE)?;
        Some(Number::Decimal { negative: self.negative && digits > 0, digits, scale: self.places() as u32 })
    }

    /// The same number with no zero at the end of its digits.
    pub fn reduced(mut self) -> Self {
        self.trim_to(i64::MAX);
        self
    }

    /// Whether both spell one number.
    pub fn equals(mut self, mut other: Self) -> bool {
        self.trim_to(i64::MAX);
        other.trim_to(i64::MAX);
        self.digits == other.digits
            && (self.digits.is_empty() || (self.negative, self.exponent) == (other.negative, other.exponent))
    }
}
