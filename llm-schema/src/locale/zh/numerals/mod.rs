//! Finds numbers in Chinese text: 一万二千, 1万2千, 叁拾叁元叁角柒分, 百分之十三.
//!
//! A run of numerals is read whole or not at all, so 十几万 and 一两万 yield no part of themselves.

mod places;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use self::places::Value;
pub(crate) use self::tokens::digit;
use self::tokens::{Token, plain, run};
use crate::locale::units::{Unit, leading_unit};
use crate::locale::words::is_han;

/// A number as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Figure {
    /// In JSON's spelling, with its written decimal places, and without `scale`.
    pub number: String,
    /// The power of ten of the scale words that end it: 4 for 1.50万, 3 for 一万二千, -2 for 百分之五.
    pub scale: i64,
    pub form: Form,
    pub measure: Measure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Arabic digits, and perhaps a scale word after them.
    Digits,
    /// Any other, with the power of ten of its largest scale word.
    Spelled { largest: i64 },
}

/// What a figure's own words say that it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Unstated,
    Yuan,
    Ratio,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Found {
    pub span: Range<usize>,
    pub figure: Figure,
}

/// The figure that is all of `text`.
pub(crate) fn read(text: &str) -> Option<Figure> {
    find(text).next().filter(|found| found.span == (0..text.len())).map(|found| found.figure)
}

/// Every figure in `text` that has one reading.
///
/// Words are not told from numbers, so 一般 has a 1. A hyphen, which may join a range, is no part
/// of a figure; nor is any unit but 元, 角 and 分.
pub(crate) fn find(text: &str) -> impl Iterator<Item = Found> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, first) = (at, text[at..].chars().next()?);
            let mut rest = &text[start..];
            let figure = signed(&mut rest);
            at = (text.len() - rest.len()).max(start + first.len_utf8());
            if let Some(figure) = figure {
                return Some(Found { span: start..at, figure });
            }
        }
    })
}

/// Whether it is a digit or a scale of the everyday numerals, up to 万.
pub(crate) fn is_numeral(c: char) -> bool {
    matches!(
        c,
        '零' | '一'
            | '二'
            | '两'
            | '三'
            | '四'
            | '五'
            | '六'
            | '七'
            | '八'
            | '九'
            | '十'
            | '百'
            | '千'
            | '万'
    )
}

/// Whether a figure, or a run of numerals that has no value, may start with this character.
pub(crate) fn may_start(c: char) -> bool {
    is_numeral(plain(c)) || matches!(plain(c), '亿' | '廿' | '卅' | '负' | '几' | '数')
}

/// The length of the numerals that `text` starts with, and their figure if they have one reading.
pub(crate) fn leading(text: &str) -> (usize, Option<Figure>) {
    let mut rest = text;
    let figure = signed(&mut rest);
    (text.len() - rest.len(), figure)
}

/// Consumes one of `words`, in any of its characters' forms.
fn eat(rest: &mut &str, words: &[&str]) -> bool {
    let after = words.iter().find_map(|word| {
        let mut chars = rest.chars();
        word.chars().all(|c| chars.next().map(plain) == Some(c)).then_some(chars.as_str())
    });
    after.inspect(|after| *rest = after).is_some()
}

/// Consumes what belongs to a number, even if that turns out to have no one reading.
fn signed(rest: &mut &str) -> Option<Figure> {
    const MINUS: [&str; 2] = ["负", "零下"];
    let mut negative = eat(rest, &MINUS);
    let ratio =
        [("百分之", -2), ("千分之", -3), ("万分之", -4)].into_iter().find(|(word, _)| eat(rest, &[word]));
    let (value, scale, measure) = match ratio {
        Some((_, power)) => {
            negative = negative || eat(rest, &MINUS);
            let mut tokens = run(rest);
            if tokens == [Token::Scale(2)] {
                // 百分之百.
                tokens.insert(0, Token::Digit(1));
            }
            (places::value(&tokens)?.unscaled()?, power, Measure::Ratio)
        }
        None => {
            let (value, measure) = amount(rest)?;
            (value, value.scale, measure)
        }
    };
    let sign = if negative && value.digits > 0 { "-" } else { "" };
    let digits = format!("{:0width$}", value.digits, width = value.places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - value.places as usize);
    let point = if fraction.is_empty() { "" } else { "." };
    Some(Figure { number: format!("{sign}{whole}{point}{fraction}"), scale, form: value.form, measure })
}

fn amount(rest: &mut &str) -> Option<(Value, Measure)> {
    let start = *rest;
    let tokens = run(rest);
    if tokens.is_empty() {
        return None;
    }
    if eat(rest, &["分之"]) {
        // Neither half of 三分之一 is a number of its own.
        run(rest);
        return None;
    }
    let value = places::value(&tokens);
    let unit = rest.strip_prefix(' ').unwrap_or(rest);
    let yuan = leading_unit(unit).filter(|(name, _)| *name == Unit::YUAN && unit.starts_with(is_han));
    let value = if let Some((_, len)) = yuan {
        *rest = &unit[len..];
        let (jiao, fen) = change(rest);
        if has_loose_end(rest) {
            run(rest);
            return None;
        }
        value?.with_change(jiao, fen)?
    } else {
        // Alone, 角 and 分 are more often an angle, a score or minutes.
        let mut after = start;
        let (jiao @ Some(_), fen @ Some(_)) = change(&mut after) else {
            return Some((value?, Measure::Unstated));
        };
        *rest = after;
        Value::ZERO.with_change(jiao, fen)?
    };
    let is_word = rest.strip_prefix('正').is_some_and(|after| after.starts_with(is_han));
    eat(rest, if is_word { &[] } else { &["整", "正"] });
    Some((value, Measure::Yuan))
}

/// The 角 and the 分 of an amount.
fn change(rest: &mut &str) -> (Option<u8>, Option<u8>) {
    let mut coin = |names: &[&str]| {
        let past_zero = rest.strip_prefix(['零', '〇']);
        let (count, after) = [Some(*rest), past_zero].into_iter().flatten().find_map(|text| {
            let mut chars = text.chars();
            let count = digit(chars.next()?)?;
            let mut after = chars.as_str();
            (eat(&mut after, names) && !after.starts_with(['钟', '鐘', '之'])).then_some((count, after))
        })?;
        *rest = after;
        Some(count)
    };
    (coin(&["角", "毛"]), coin(&["分"]))
}

/// Whether an amount goes on in a way that is not read: 三块五, 五元多. In 十元一斤 it has ended.
fn has_loose_end(rest: &str) -> bool {
    let mut after = rest;
    match run(&mut after)[..] {
        [] => rest.starts_with('多'),
        [.., Token::Vague] => true,
        _ => !after.starts_with(is_han) || after.starts_with(['角', '毛']),
    }
}
