//! Each constraint, once: for typed reading, run-time reading and finished values.
//!
//! A check hands each problem to `report` and says whether the value passed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;

use crate::error::clipped_to;
use crate::error::problem::{Counted, Problem};
use crate::schema::moment::Moment;
use crate::schema::number::Number;
use crate::schema::rule::{self, Length, Limit, Range, Rule};
use crate::schema::shape::IntRange;

#[cfg_attr(not(debug_assertions), inline(always))]
fn in_bounds(value: Limit, rules: &[Rule]) -> bool {
    let mut inside = true;
    for rule in rules {
        if let Rule::Bound(side, limit) = rule {
            inside &= value.compare(*limit).is_some_and(|order| side.admits(order));
        }
    }
    inside
}

/// Whether [`number`] would report nothing.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn number_passes(value: Number, rules: &[Rule]) -> bool {
    let mut passes = true;
    for rule in rules {
        match rule {
            Rule::Bound(side, Limit::Number(limit)) => {
                passes &= value.compare(*limit).is_some_and(|order| side.admits(order));
            }
            Rule::MultipleOf(step) => passes &= value.is_multiple_of(*step),
            Rule::DecimalPlaces(places) => passes &= value.is_multiple_of(Number::last_place(*places)),
            Rule::NonZero => passes &= value != Number::Int(0),
            Rule::OneOfNumbers(choices) => passes &= choices.contains(&value),
            _ => {}
        }
    }
    passes
}

pub(crate) fn number(value: Number, rules: &[Rule], report: &mut dyn FnMut(Problem)) -> bool {
    if !value.is_finite() {
        report(Problem::Unrepresentable);
        return false;
    }
    if number_passes(value, rules) {
        return true;
    }
    if !in_bounds(Limit::Number(value), rules) {
        report(out_of(Range::of(rules), rules));
    }
    for rule in rules.iter().filter(|rule| !number_passes(value, std::slice::from_ref(rule))) {
        report(match rule {
            Rule::MultipleOf(step) => Problem::NotMultiple(*step),
            Rule::DecimalPlaces(places) => Problem::NotMultiple(Number::last_place(*places)),
            Rule::OneOfNumbers(choices) => {
                Problem::NotAmongNumbers { choices: choices.clone(), value: Box::new(value) }
            }
            Rule::NonZero => Problem::Zero,
            _ => continue,
        });
    }
    false
}

pub(crate) fn moment(value: Moment, rules: &[Rule], report: &mut dyn FnMut(Problem)) -> bool {
    let passes = in_bounds(Limit::Moment(value), rules);
    if !passes {
        report(out_of(Range::of(rules), rules));
    }
    passes
}

/// The problem of an integer that its Rust type cannot hold.
pub(crate) fn beyond_type(range: IntRange, rules: &[Rule]) -> Problem {
    out_of(Range::of(rules).within_type(range), rules)
}

fn out_of(range: Range, rules: &[Rule]) -> Problem {
    Problem::OutOfRange { range: Box::new(range), unit: rule::unit(rules).cloned() }
}

/// Whether the text's size in bytes alone shows that it needs neither change nor check.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn text_plainly_passes(text: &str, rules: &[Rule]) -> bool {
    let mut passes = true;
    for rule in rules {
        // A character takes one to four bytes.
        passes &= match rule {
            Rule::MinLen(min) => text.len().div_ceil(4) >= *min,
            Rule::MaxLen(max) => text.len() <= *max,
            _ => false,
        };
    }
    passes
}

/// The text after `trim`, `lowercase` and `uppercase`.
pub(crate) fn normalized<'a>(mut text: Cow<'a, str>, rules: &[Rule]) -> Cow<'a, str> {
    for rule in rules {
        text = match (rule, text) {
            (Rule::Trim, Cow::Borrowed(text)) => Cow::Borrowed(text.trim()),
            (Rule::Trim, text) => Cow::Owned(text.trim().to_owned()),
            (Rule::Lowercase, text) => Cow::Owned(text.to_lowercase()),
            (Rule::Uppercase, text) => Cow::Owned(text.to_uppercase()),
            (_, text) => text,
        };
    }
    text
}

pub(crate) fn text(text: &str, rules: &[Rule], report: &mut dyn FnMut(Problem)) -> bool {
    let wanted = Length::of(rules);
    let mut passes =
        wanted == Length::default() || length(text.chars().count(), wanted, Counted::Characters, report);
    for rule in rules {
        let problem = match rule {
            Rule::Pattern(pattern) if !pattern.regex().is_match(text) => {
                Problem::Pattern(pattern.source.clone())
            }
            Rule::Format(format) if !format.accepts(text) => Problem::Format(*format),
            Rule::OneOf(choices) if choices.iter().all(|choice| **choice != *text) => {
                Problem::NotAmong(choices.to_vec())
            }
            _ => continue,
        };
        report(problem);
        passes = false;
    }
    passes
}

#[inline]
pub(crate) fn length(actual: usize, wanted: Length, of: Counted, report: &mut dyn FnMut(Problem)) -> bool {
    let passes = wanted.admits(actual);
    if !passes {
        report(Problem::Length { wanted, actual, of });
    }
    passes
}

/// Tells a list's repeated items by their identities.
#[derive(Default)]
pub(crate) struct Repeats(HashMap<String, usize>);

impl Repeats {
    pub fn check(&mut self, identity: String, index: usize) -> Result<(), Problem> {
        match self.0.entry(identity) {
            Entry::Occupied(first) => Err(Problem::Repeated { first: Some(*first.get()) }),
            Entry::Vacant(free) => {
                free.insert(index);
                Ok(())
            }
        }
    }
}

/// What a user's function said. It may quote the model at any length, so it is clipped too.
pub(crate) fn message(error: &dyn Display) -> String {
    clipped_to(&error.to_string(), 300)
}
