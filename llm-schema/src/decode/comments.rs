//! Whether a comment bears on a value, so that it may not be dropped.

use std::borrow::Cow;

use super::corrections::comment_corrects;
use super::factors::Factor;
use super::powers::speaks_of_zeros;
use super::quantities::Quantities;
use super::remarks::{Claim, claims, speaks_of_units, stated_unit};
use super::unit_names::{announced_unit, describes, possible_unit};
use super::units::numerals_in_digits;
use crate::error::problem::SyntaxError;
use crate::locale::currencies::other_currencies;
use crate::locale::figures::before_word;
use crate::locale::units::leading_unit;
use crate::locale::words::{self, Sense, Senses};
use crate::locale::zh::numerals::is_numeral;
use crate::schema::graph::Graph;
use crate::syntax::comments::Comment;
use crate::syntax::lexer::Budget;
use crate::syntax::markup::text_within;

/// No currency's name has more bytes.
const LONGEST_CURRENCY: usize = 16;

/// `graph` is no type parameter, which would compile all of this again for each of a user's types.
pub(super) fn objection<'g>(
    comment: &Comment<'_>,
    graph: &dyn Fn() -> &'g Graph,
    budget: &Budget,
) -> Option<SyntaxError> {
    if changes_unit(comment, graph, budget) {
        return Some(SyntaxError::UnitInComment);
    }
    (calls_it_stand_in(comment) || comment_corrects(comment, graph)).then_some(SyntaxError::ValueInComment)
}

/// Whether it says that the value only holds a place, as a zero does that is said to be unknown.
fn calls_it_stand_in(comment: &Comment<'_>) -> bool {
    let opening = || comment.text.split([',', '，', ':', '：']).next().unwrap_or_default();
    let value = || comment.member().map(|(_, value)| value);
    if words::starts_with(comment.text, Sense::Placeholder) && words::means(opening(), Sense::Placeholder) {
        return value() != Some("null");
    }
    // "None" and "nil" are words for zero too.
    let is_unknown = |phrase: &str| phrase.len() > 4 && before_word(opening(), &[phrase]).is_some();
    comment.follows_number()
        && matches!(value(), Some("0" | "0.0" | "-1"))
        && words::all(Sense::NoValue).any(is_unknown)
}

/// Whether it gives the value beside it, or every value, another unit.
fn changes_unit<'g>(comment: &Comment<'_>, graph: &dyn Fn() -> &'g Graph, budget: &Budget) -> bool {
    let text = &*with_leading_digits(comment.text);
    let is_beside_number =
        || comment.member().is_some_and(|(_, value)| value.starts_with(|c: char| c.is_ascii_digit()));
    let senses = if text.len() <= 12 { words::senses(text) } else { Senses::default() };
    if senses.has(Sense::Bound) && is_beside_number() {
        return true;
    }
    let mut claims = claims(text);
    claims.extend(Claim::of_multiplier(text));
    let mut factors = Factor::all_large(text).peekable();
    let stated = stated_unit(text).or_else(|| announced_unit(text).filter(|_| is_beside_number()));
    let bare_name = possible_unit(without_value(comment)).filter(|_| is_beside_number());
    let currency = opening_currency(text);
    let lacks_zeros = speaks_of_zeros(text) && is_beside_number();
    let lacks_sign = senses.has(Sense::Negative) && is_beside_number();
    // Most comments end here, before any field is looked up.
    let may_name_unit = !claims.is_empty()
        || stated.or(bare_name).or(currency).is_some()
        || senses.has(Sense::OtherSystem)
        || may_name_basis(text);
    if !(may_name_unit || lacks_zeros || lacks_sign || factors.peek().is_some()) {
        return false;
    }
    let (graph, (key, value)) = (graph(), comment.member().unwrap_or_default());
    let mut quantities = Quantities::of_subject(graph.fields_named(key));
    let is_just_unit = claims.first().is_some_and(|claim| claim.is_all_of(text));
    let is_beside_text = value.starts_with(['"', '\'']) && quantities.is_empty() && !is_just_unit;
    if stated.is_none() && is_beside_text && !speaks_of_units(text) {
        return false;
    }
    let is_about_number = !quantities.is_empty();
    if !is_about_number {
        quantities = Quantities::all(graph, budget);
    }
    let is_unread = |unit: &&str| claims.is_empty() || unit.starts_with(|c: char| c.is_ascii_digit());
    let number = value.trim_start_matches('-').parse().ok();
    let may_scale = |factor: Factor<'_>| {
        (is_about_number || factor.scales_its_subject()) && factor.may_scale(number, &quantities, graph)
    };
    let changes_own_number = || {
        let is_other_unit = |name| quantities.may_differ_from(name);
        let is_own_word = || graph.fields_named(key).any(|(_, field)| describes(field, text));
        (bare_name.is_some_and(is_other_unit) || lacks_sign && quantities.has_unit()) && !is_own_word()
            || currency.is_some_and(|name| quantities.has_other_currency(name))
            || quantities.are_for_other_period(text)
            || quantities.have_other_basis(text)
            || quantities.are_other_fraction(text, value)
    };
    claims.iter().any(|claim| claim.changes(value, &quantities))
        || factors.any(may_scale)
        || lacks_zeros && (quantities.has_unit() || !counts_things(text))
        || stated.filter(is_unread).is_some_and(|unit| quantities.differ_from(unit))
        || quantities.are_in_other_system(text)
        || is_about_number && changes_own_number()
}

/// The comment's text, less the value if it starts by repeating that: `psi` for `32 // 32 psi`.
fn without_value<'a>(comment: &Comment<'a>) -> &'a str {
    let has_figure = comment.text.starts_with(|c: char| c.is_ascii_digit());
    let rest = has_figure.then(|| comment.text.strip_prefix(comment.member()?.1)).flatten();
    rest.map_or(comment.text, str::trim_start)
}

/// The text with digits for the Chinese numerals that it starts with, if a large scale follows: 1.2亿 for 一点二亿.
fn with_leading_digits(text: &str) -> Cow<'_, str> {
    if text.starts_with(['百', '千']) {
        return text.into();
    }
    let rest = text.trim_start_matches(|c| is_numeral(c) && c != '万' || c == '点');
    let numerals = &text[..text.len() - rest.len()];
    let has_scale = !numerals.is_empty() && rest.trim_start_matches('个').starts_with(['万', '亿']);
    match has_scale.then(|| numerals_in_digits(numerals)).flatten() {
        Some(digits) => (digits + rest).into(),
        None => text.into(),
    }
}

/// A comment is about its value, so a code that stands apart at its start means the currency.
fn opening_currency(text: &str) -> Option<&str> {
    let opening = text.trim_start_matches(['(', '（']);
    let name = other_currencies(text_within(opening, LONGEST_CURRENCY)).next()?.span;
    let stands_apart = !opening[name.end..].trim_start().starts_with(|c: char| c.is_ascii_alphabetic());
    (name.start == 0 && stands_apart).then(|| &opening[name])
}

/// Whether the zeros that it speaks of may be what the number counts: 有3个0, "number of zeros".
fn counts_things(text: &str) -> bool {
    text.contains('有') || text.contains("number of") || words::means(text, Sense::Zeros)
}

/// Whether it starts as 日薪 and "as a decimal" do, or has a rate such as "per hour".
fn may_name_basis(text: &str) -> bool {
    leading_unit(text).is_some()
        || text.starts_with(['时', '全'])
        || text.contains(['/', '每'])
        || text.contains('p') && text.contains("per ")
        || words::starts_with(text, Sense::Fraction)
        || words::starts_with(text, Sense::Whole)
}
