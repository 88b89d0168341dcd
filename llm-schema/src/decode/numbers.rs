//! Integers, floats and decimals.

use std::borrow::Cow;

use super::decoder::Decoder;
use super::scalars::{read_scalar, refuse_text};
use super::units::quantity;
use crate::check;
use crate::error::change::{Coercion, Repair};
use crate::error::problem::{Problem, Sought, Wanted};
use crate::schema::number::{EXACT_IN_F64, Number, Whole};
use crate::schema::rule::{self, Rule};
use crate::schema::shape::IntRange;
use crate::syntax::lexer::{Lexer, Position};
use crate::syntax::markup::byte_set;
use crate::syntax::numeral::{NotWhole, Numeral, is_json_number};
use crate::syntax::token::Token;

/// A number of at most 18 digits with no exponent.
struct Short {
    negative: bool,
    digits: u64,
    places: usize,
    end: usize,
}

const MOST_DIGITS: usize = 18;
const POWERS: [f64; MOST_DIGITS + 1] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18];

/// Whether a number's own spelling in quotes counts as that number in strict mode too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InQuotes {
    Coerced,
    Taken,
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_digits(decoder: &Decoder<'_>, mut at: usize, value: &mut u64) -> usize {
    while let digit @ 0..=9 = decoder.lexer.byte(at).wrapping_sub(b'0') {
        *value = value.wrapping_mul(10).wrapping_add(digit.into());
        at += 1;
    }
    at
}

/// The number here, if it is short, plainly ends and needs no evidence.
#[cfg_attr(not(debug_assertions), inline(always))]
fn short_number(decoder: &Decoder<'_>, with_fraction: bool) -> Option<Short> {
    let negative = decoder.lexer.peek() == b'-';
    let first = decoder.lexer.pos + usize::from(negative);
    let mut digits = 0;
    let mut end = read_digits(decoder, first, &mut digits);
    let (whole, mut places) = (end - first, 0);
    if whole != 1 && (whole == 0 || decoder.lexer.byte(first) == b'0') {
        return None;
    }
    if with_fraction && decoder.lexer.byte(end) == b'.' {
        let point = end;
        end = read_digits(decoder, point + 1, &mut digits);
        places = (end - point).checked_sub(2)? + 1;
    }
    let is_short = whole + places <= MOST_DIGITS && plainly_ends(&decoder.lexer, end);
    (is_short && !decoder.is_grounding()).then_some(Short { negative, digits, places, end })
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn plainly_ends(lexer: &Lexer<'_>, end: usize) -> bool {
    const ENDS: [bool; 256] = byte_set(&[b"}]\n\r"]);
    if lexer.byte(end) == b',' {
        // `2,189` is no 2.
        return !lexer.byte(end + 1).is_ascii_digit() || lexer.position != Position::Member;
    }
    ENDS[usize::from(lexer.byte(end))]
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_integer(decoder: &mut Decoder<'_>, range: IntRange, rules: &[Rule]) -> Option<Whole> {
    if let Some(short) = short_number(decoder, false) {
        let whole = Whole::new(short.negative, short.digits.into());
        let size = short.digits as i64;
        if range.holds(whole)
            && check::number_passes(Number::Int(if short.negative { -size } else { size }), rules)
        {
            decoder.lexer.pos = short.end;
            return Some(whole);
        }
    }
    integer_slowly(decoder, range, rules)
}

#[cold]
fn integer_slowly(decoder: &mut Decoder<'_>, range: IntRange, rules: &[Rule]) -> Option<Whole> {
    let start = decoder.lexer.pos;
    let text = number_text(decoder, Wanted::Integer, InQuotes::Coerced, rules)?;
    decoder.log.tally.whole_floats += usize::from(text.contains(['.', 'e', 'E']));
    match Numeral::of(&text).whole() {
        Ok(whole) if range.holds(whole) => {
            check_number(decoder, start, whole.number(), &text, rules).map(|()| whole)
        }
        Ok(_) | Err(NotWhole::TooLarge) => decoder.reject(start, check::beyond_type(range, rules)),
        Err(NotWhole::Fraction) => decoder.reject(start, mismatch(Wanted::Integer, rules)),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_f64(decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<f64> {
    if let Some(short) = short_number(decoder, true).filter(|short| short.digits <= EXACT_IN_F64) {
        // Both operands are exact, so the one division rounds correctly.
        let size = short.digits as i64 as f64 / POWERS[short.places];
        let value = if short.negative { -size } else { size };
        if check::number_passes(Number::Float(value), rules) {
            decoder.lexer.pos = short.end;
            return Some(value);
        }
    }
    read_float(decoder, Number::Float, rules)
}

pub(crate) fn read_f32(decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<f32> {
    read_float(decoder, Number::Single, rules)
}

#[inline(never)]
fn read_float<F: Copy + Into<f64> + std::str::FromStr>(
    decoder: &mut Decoder<'_>,
    number: fn(F) -> Number,
    rules: &[Rule],
) -> Option<F> {
    let start = decoder.lexer.pos;
    let text = number_text(decoder, Wanted::Number, InQuotes::Coerced, rules)?;
    let is_lost = |value: &F| (*value).into() == 0.0 && !Numeral::of(&text).is_zero();
    let Some(value) = text.parse().ok().filter(|value| !is_lost(value)) else {
        return decoder.reject(start, Problem::Unrepresentable);
    };
    check_number(decoder, start, number(value), &text, rules).map(|()| value)
}

/// Always a `Number::Decimal`.
pub(crate) fn read_decimal(decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Number> {
    let start = decoder.lexer.pos;
    let text = number_text(decoder, Wanted::Number, InQuotes::Taken, rules)?;
    match Numeral::of(&text).decimal() {
        Some(number) => check_number(decoder, start, number, &text, rules).map(|()| number),
        None => decoder.reject(start, Problem::Unrepresentable),
    }
}

/// The document is searched for `text`, which has the digits that a float may have lost.
fn check_number(
    decoder: &mut Decoder<'_>,
    start: usize,
    number: Number,
    text: &str,
    rules: &[Rule],
) -> Option<()> {
    check::number(number, rules, &mut decoder.reporter(start)).then_some(())?;
    let unit = || rule::unit(rules).map(|unit| &**unit);
    decoder.ground(start, Sought::Number, rules, &|document| document.find_number(text, unit()))
}

/// The number that the value here stands for, in JSON's spelling.
fn number_text<'a>(
    decoder: &mut Decoder<'a>,
    wanted: Wanted,
    in_quotes: InQuotes,
    rules: &[Rule],
) -> Option<Cow<'a, str>> {
    let start = decoder.lexer.pos;
    let is_taken = in_quotes == InQuotes::Taken || decoder.lexer.position == Position::Key;
    let (text, is_bare) = match read_scalar(decoder)? {
        Token::Number(number) => return Some(number),
        Token::Text(text) if is_taken && is_json_number(&text) => return Some(text),
        Token::Text(text) if decoder.is_value && is_wide_integer(&text) => return Some(text),
        Token::Text(text) => (text, false),
        Token::Bare(text) => (text.into(), true),
        _ => return decoder.refuse(start, mismatch(wanted, rules)),
    };
    // Unquoted, 010 may be octal, or the end of 1,010.
    let is_padded = is_bare && matches!(text.trim_start_matches('-').as_bytes(), [b'0', b'0'..=b'9', ..]);
    let unit = rule::unit(rules).map(|unit| &**unit);
    let copied = || {
        Some((decoder.context.filter(|_| decoder.is_grounding())?.as_number(&text, unit)?, Coercion::Unit))
    };
    if decoder.leniency.coerce
        && !is_padded
        && let Some((number, coercion)) = quantity(&text, unit).or_else(copied)
    {
        if is_bare {
            decoder.note(Repair::BareText, &text);
        }
        decoder.note(coercion, decoder.lexer.since(start));
        return Some(number.into());
    }
    refuse_text(decoder, start, &text, mismatch(wanted, rules))
}

fn is_wide_integer(text: &str) -> bool {
    let is_narrow = text.parse::<i64>().is_ok() || text.parse::<u64>().is_ok();
    !is_narrow && is_json_number(text) && !text.contains(['.', 'e', 'E'])
}

fn mismatch(wanted: Wanted, rules: &[Rule]) -> Problem {
    Problem::Type { wanted, unit: rule::unit(rules).cloned() }
}
