//! Whether a comment bears on a value, so that it may not be dropped.

use super::corrections::comment_corrects;
use super::factors::Factor;
use super::powers::speaks_of_zeros;
use super::quantities::Quantities;
use super::remarks::{Claim, claims, speaks_of_units, stated_unit};
use super::unit_names::{describes, possible_unit};
use crate::error::problem::SyntaxError;
use crate::locale::currencies::other_currencies;
use crate::locale::units::leading_unit;
use crate::locale::words::{self, Sense, Senses};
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
    let opening = || comment.text.split([',', '，', ':', '：']).next().unwrap_or_default();
    if words::starts_with(comment.text, Sense::Placeholder)
        && words::means(opening(), Sense::Placeholder)
        && comment.member().is_none_or(|(_, value)| value != "null")
    {
        return Some(SyntaxError::ValueInComment);
    }
    comment_corrects(comment, graph).then_some(SyntaxError::ValueInComment)
}

/// Whether it gives the value beside it, or every value, another unit.
fn changes_unit<'g>(comment: &Comment<'_>, graph: &dyn Fn() -> &'g Graph, budget: &Budget) -> bool {
    let text = comment.text;
    let mut claims = claims(text);
    claims.extend(Claim::of_multiplier(text));
    let mut factors = Factor::all_large(text).peekable();
    let is_beside_number =
        || comment.member().is_some_and(|(_, value)| value.starts_with(|c: char| c.is_ascii_digit()));
    let senses = if text.len() <= 12 { words::senses(text) } else { Senses::default() };
    if senses.has(Sense::Bound) && is_beside_number() {
        return true;
    }
    // `in` and one word name a unit, whether or not that is known.
    let named = text
        .strip_prefix("in ")
        .filter(|word| word.chars().all(char::is_alphabetic) && !words::means(word, Sense::Circumstance));
    // So do "minor units" and "local currency".
    let is_kind_of_unit = |(kind, noun): (&str, &str)| {
        matches!(noun, "units" | "currency")
            && kind.chars().all(char::is_alphabetic)
            && !words::means(kind, Sense::Standard)
    };
    let named = named.or(text.split_once(' ').is_some_and(is_kind_of_unit).then_some(text));
    let stated = stated_unit(text).or(named.filter(|_| is_beside_number()));
    // A comment is about its value, so a code that stands apart at its start means the currency.
    let opening = text.trim_start_matches(['(', '（']);
    let currency = other_currencies(text_within(opening, LONGEST_CURRENCY)).next().filter(|name| {
        name.span.start == 0
            && !opening[name.span.end..].trim_start().starts_with(|c: char| c.is_ascii_alphabetic())
    });
    let lacks_zeros = speaks_of_zeros(text) && is_beside_number();
    let bare_name = possible_unit(text).filter(|_| is_beside_number());
    // Most comments end here, before any field is looked up.
    let may_name_unit =
        !claims.is_empty() || stated.is_some() || currency.is_some() || senses.has(Sense::OtherSystem);
    if !(may_name_unit
        || bare_name.is_some()
        || lacks_zeros
        || factors.peek().is_some()
        || may_name_basis(text))
    {
        return false;
    }
    let (graph, (key, value)) = (graph(), comment.member().unwrap_or_default());
    let mut quantities = Quantities::of(graph.fields_named(key));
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
    let is_other_unit = |name| {
        quantities.are_measures()
            && quantities.differ_from(name)
            && !graph.fields_named(key).any(|(_, field)| describes(field, name))
    };
    claims.iter().any(|claim| claim.changes(value, &quantities))
        || factors.any(may_scale)
        || lacks_zeros && (quantities.has_unit() || !counts_things(text))
        || stated.filter(is_unread).is_some_and(|unit| quantities.differ_from(unit))
        || currency.is_some_and(|name| is_about_number && quantities.has_other_currency(&opening[name.span]))
        || quantities.are_in_other_system(text)
        || is_about_number && bare_name.is_some_and(is_other_unit)
        || is_about_number
            && (quantities.are_for_other_period(text) || quantities.are_other_fraction(text, value))
}

/// Whether the zeros that it speaks of may be what the number counts: 有3个0, "number of zeros".
fn counts_things(text: &str) -> bool {
    text.contains('有') || text.contains("number of") || words::means(text, Sense::Zeros)
}

/// Whether it starts as 日薪 and "as a decimal" do, or has a rate such as "per hour".
fn may_name_basis(text: &str) -> bool {
    leading_unit(text).is_some()
        || text.contains(['/', '每'])
        || text.contains('p') && text.contains("per ")
        || words::starts_with(text, Sense::Fraction)
}
