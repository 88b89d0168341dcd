//! The ways to write a power of ten.

use super::quantities::multiplier;
use crate::locale::units::{Mention, goes_on};
use crate::locale::words::{self, Sense};
use crate::locale::zh::numerals::is_numeral;
use crate::locale::zh::words::{AFTER_ZERO_IN_WORDS, POINT_MOVES};
use crate::syntax::markup::text_within;

/// A figure with more characters is not tried as a power of ten.
const LONGEST_FIGURE: usize = 16;

/// The scale that a factor stands for: `10,000`, `0.001`, `10^4`, `10⁴`, `10k`, 一万倍.
/// 0.1 and 10 stand for none, since they are weights far more often.
pub(super) fn power_of_ten(text: &str) -> Option<Mention> {
    let figure = text.trim_end_matches('倍');
    let mut scales = words::scales().chain([("k", 3)]);
    let scaled = scales.find_map(|(word, scale)| Some((figure.strip_suffix(word)?, scale)));
    let (digits, of_word) = scaled.unwrap_or((figure, 0));
    let of_digits = || {
        let number: f64 = digits.replace([',', ' '], "").parse().ok()?;
        format!("{number:e}").strip_prefix("1e")?.parse::<i64>().ok()
    };
    let of_superscript = || {
        let exponent: char = digits.strip_prefix("10")?.parse().ok()?;
        "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip(0..).find_map(|(digit, power)| (digit == exponent).then_some(power))
    };
    let of_numeral = (of_word > 0 && matches!(digits, "" | "一")).then_some(0);
    let scale =
        of_numeral.or_else(of_digits).or_else(of_superscript).or_else(|| multiplier(digits)?.scale)?;
    ((scale + of_word).abs() > 1).then_some(Mention {
        span: 0..text.len(),
        scale: Some(scale + of_word),
        unit: None,
    })
}

/// The power of ten that the text starts with, unless the figure goes on.
pub(super) fn leading_power(text: &str) -> Option<Mention> {
    // Most figures are ruled out here, which spares parsing each of their prefixes.
    if text.starts_with(|c| matches!(c, '2'..='9')) {
        return None;
    }
    let ends = text.char_indices().take(LONGEST_FIGURE).map(|(at, c)| at + c.len_utf8());
    let figures = ends.map(|end| &text[..end]).filter(|figure| !figure.ends_with([' ', '.', ',']));
    let power = figures.filter_map(power_of_ten).last()?;
    let rest = &text[power.span.end..];
    (!rest.strip_prefix(['.', ',']).unwrap_or(rest).starts_with(goes_on)).then_some(power)
}

/// Where each of the text's figures starts: at a digit, or at 一万 and its like.
pub(super) fn figure_starts(text: &str) -> impl Iterator<Item = usize> {
    let follows_digit = |at: usize| {
        let before = &text[..at];
        before.strip_suffix(['.', ',']).unwrap_or(before).ends_with(|c: char| c.is_ascii_digit())
    };
    let starts = move |&(at, c): &(usize, char)| match c {
        '一' | '十' => words::scales().any(|(word, _)| text[at + c.len_utf8()..].starts_with(word)),
        _ => c.is_ascii_digit() && !follows_digit(at),
    };
    text.char_indices().filter(starts).map(|(at, _)| at)
}

/// Whether it is surely a scale, where 0.01 or 100 is more often a weight or a statistic.
pub(super) fn is_large(power: &Mention) -> bool {
    power.scale >= Some(3)
}

/// Whether it is so near a value that it is more likely another such amount than its scale.
pub(super) fn is_near(value: f64, power: f64) -> bool {
    (0.1..=10.0).contains(&(value / power))
}

/// Whether a remark gives a scale as zeros that a number lacks, as a move of its point or as an
/// exponent in words: 省略四个零.
pub(super) fn speaks_of_zeros(remark: &str) -> bool {
    let in_exponent = |c: char| c.is_ascii_digit() || is_numeral(c) || matches!(c, '负' | '-');
    remark.char_indices().filter(|(_, c)| matches!(c, '零' | '0' | '移' | '次' | 'z' | 'Z')).any(|(at, c)| {
        let (before, after) = (&remark[..at], &remark[at + c.len_utf8()..]);
        match c {
            '零' => before.ends_with('个') && !after.starts_with(AFTER_ZERO_IN_WORDS),
            '0' => before.ends_with('个') && !after.starts_with(|c: char| c.is_ascii_digit() || c == '.'),
            '移' => before.ends_with(POINT_MOVES) && after.chars().take(3).any(|c| c == '位'),
            '次' => {
                after.starts_with(['方', '幂']) && before.trim_end_matches(in_exponent).ends_with("10的")
            }
            _ => {
                let starts_word = !before.ends_with(char::is_alphabetic);
                let word =
                    || words::split(text_within(&remark[at..], LONGEST_FIGURE)).next().unwrap_or_default();
                starts_word
                    && words::means(word(), Sense::Zeros)
                    && !["leading ", "trailing "].iter().any(|place| before.ends_with(place))
            }
        }
    })
}
