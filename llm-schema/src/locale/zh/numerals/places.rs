//! The exact value of a run of numerals.

use super::Form;
use super::tokens::Token::{self, Arabic, Digit, Fraction, Pair, Scale, Zero};

/// `digits`, of which `places` stand after the point, times ten to the power of `scale`.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub digits: u128,
    pub places: u32,
    pub scale: i64,
    pub form: Form,
}

const WAN: i64 = 4;
const YI: i64 = 8;

fn ten_to(power: i64) -> Option<u128> {
    10u128.checked_pow(power.try_into().ok()?)
}

impl Value {
    pub const ZERO: Self = Self { digits: 0, places: 0, scale: 0, form: Form::Digits };

    /// The same number with its scale multiplied out.
    pub fn unscaled(self) -> Option<Self> {
        let moved = self.scale.min(self.places.into());
        let digits = self.digits.checked_mul(ten_to(self.scale - moved)?)?;
        Some(Self { digits, places: self.places - moved as u32, scale: 0, ..self })
    }

    /// So many 元, with 角 and 分 added.
    pub fn with_change(self, jiao: Option<u8>, fen: Option<u8>) -> Option<Self> {
        let (change, places) = match (jiao, fen) {
            (None, None) => return Some(self),
            (Some(jiao), None) => (jiao, 1),
            (jiao, Some(fen)) => (jiao.unwrap_or(0) * 10 + fen, 2),
        };
        let yuan = self.unscaled().filter(|yuan| yuan.places == 0)?;
        let digits = yuan.digits.checked_mul(10u128.pow(places))?.checked_add(change.into())?;
        let form = if self.form == Form::Digits { Form::Spelled { largest: self.scale } } else { self.form };
        Some(Self { digits, places, scale: 0, form })
    }
}

pub(super) fn value(tokens: &[Token]) -> Option<Value> {
    let (head, scale) = split_scale(tokens);
    let ending = &tokens[head.len()..];
    let (whole, fraction, places) = match *head {
        [ref whole @ .., Fraction(fraction, places)] => (whole, fraction, places),
        _ => (head, 0, 0),
    };
    let units = match *whole {
        [Arabic(units, _)] => units,
        [Zero] if places > 0 || scale == 0 => 0,
        _ => match in_sequence(whole).filter(|_| scale == 0) {
            Some(units) => units,
            None => integer(&[whole, ending].concat(), YI)? / ten_to(scale)?,
        },
    };
    // Past 38 places, the power overflows and there is no value.
    let digits = units.checked_mul(ten_to(places.into())?)?.checked_add(fraction)?;
    let powers = tokens.iter().filter_map(|token| if let Scale(power) = token { Some(*power) } else { None });
    let form = match whole {
        [Arabic(..)] => Form::Digits,
        _ => Form::Spelled { largest: powers.max().unwrap_or(0) },
    };
    Some(Value { digits, places, scale, form })
}

/// What stands before the scale words at the end, and their power: 7 for 千万. A 十 that ends a
/// number, or starts it, is one of its digits.
fn split_scale(tokens: &[Token]) -> (&[Token], i64) {
    let (mut head, mut scale, mut above) = (tokens, 0, i64::MAX);
    while let [before @ .., Scale(power)] = head
        && *power < above
        && (*power > 1 || scale > 0 && !before.is_empty())
        // 百千 is no scale word.
        && (scale == 0 || above >= WAN)
    {
        (head, scale, above) = (before, scale + power, *power);
    }
    (head, scale)
}

/// Digits read one by one, as in 二〇二四 and 一九九八. Without a zero, others may be a choice: 七八.
fn in_sequence(tokens: &[Token]) -> Option<u128> {
    let is_number = matches!(tokens, [Digit(1), Digit(9), _, _])
        || matches!(tokens, [Digit(_), others @ ..] if others.contains(&Zero));
    tokens.iter().try_fold(is_number.then_some(0u128)?, |value, token| match token {
        Zero => value.checked_mul(10),
        Digit(digit) => value.checked_mul(10)?.checked_add((*digit).into()),
        _ => None,
    })
}

/// A whole number whose largest scale word is at most `power`, which is that of 亿 or of 万.
fn integer(tokens: &[Token], power: i64) -> Option<u128> {
    let part = |tokens| if power == YI { integer(tokens, WAN) } else { section(tokens) };
    let Some(at) = tokens.iter().position(|token| *token == Scale(power)) else { return part(tokens) };
    let (high, size) = (part(&tokens[..at])?, ten_to(power)?);
    let low = match tokens[at + 1..] {
        [] => 0,
        // 零 stands for at least one empty place, on either side of the scale word.
        [Zero, ref low @ ..] => part(low).filter(|low| high % 10 == 0 || *low < size / 10)?,
        // In speech the last scale word is dropped: 一万二 is 12000, and 一亿五千 is 1.5亿.
        [Digit(_) | Pair | Arabic(_, ..=2)] => return None,
        ref low if power == YI && !low.contains(&Scale(WAN)) => return None,
        ref low => part(low)?,
    };
    high.checked_mul(size)?.checked_add(low).filter(|_| high > 0 && low < size)
}

/// A number with no 万 or 亿.
fn section(mut tokens: &[Token]) -> Option<u128> {
    match *tokens {
        [] | [Zero, ..] => return None,
        [Arabic(value, _)] => return Some(value),
        [Pair] => return Some(2),
        _ => {}
    }
    let (mut total, mut above) = (0, None);
    while !tokens.is_empty() {
        let has_zero = tokens[0] == Zero;
        let (count, power, rest) = match tokens[usize::from(has_zero)..] {
            [Digit(count), Scale(power), ref rest @ ..] => (count.into(), power, rest),
            [Arabic(count @ 1..=9, 1), Scale(power), ref rest @ ..] => (count, power, rest),
            [Pair, Scale(power @ 2..), ref rest @ ..] => (2, power, rest),
            [Scale(1), ref rest @ ..] => (1, 1, rest),
            [Digit(count)] => (count.into(), 0, &[][..]),
            [Pair] if has_zero => (2, 0, &[][..]),
            // 3千500: the digits fill their places.
            [Arabic(count @ 1.., len @ ..=3)] => {
                let highest = i64::from(len) - 1;
                let fits = above.is_some_and(|above| highest < above && has_zero == (highest + 1 < above));
                return fits.then_some(total + count);
            }
            _ => return None,
        };
        let skips = above.is_some_and(|above| power + 1 < above);
        // 一百五 is 150 in speech, and 105 in older writing.
        let is_clipped = skips && !has_zero && power == 0;
        if power >= above.unwrap_or(WAN) || has_zero && !skips || is_clipped {
            return None;
        }
        total += count * ten_to(power)?;
        (tokens, above) = (rest, Some(power));
    }
    Some(total)
}
