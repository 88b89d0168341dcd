//! Whether a comment bears on a value, so that it may not be dropped.

use std::borrow::Cow;

use super::corrections::{after_equation, comment_corrects};
use super::factors::Factor;
use super::powers::speaks_of_zeros;
use super::quantities::{Quantities, names_decimal, sums_periods};
use super::remarks::{Claim, claims, is_unconverted, speaks_of_units, stated_unit};
use super::unit_names::{announced_unit, describes, is_symbol, possible_unit, starts_with_periods};
use super::units::numerals_in_digits;
use crate::error::problem::SyntaxError;
use crate::locale::currencies::other_currencies;
use crate::locale::figures::before_word;
use crate::locale::unit_parts::measured_by;
use crate::locale::units::{Dimension, Mention, leading_unit, whole_mention};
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
        && words::all(Sense::NoValue).chain(words::all(Sense::Withheld)).any(is_unknown)
}

/// Whether it gives the value beside it, or every value, another unit.
fn changes_unit<'g>(comment: &Comment<'_>, graph: &dyn Fn() -> &'g Graph, budget: &Budget) -> bool {
    let text = &*with_leading_digits(comment.text);
    let signs = UnitSigns::of(comment, text);
    // Most comments end here, before any field is looked up.
    if signs.is_bound || signs.is_empty() {
        return signs.is_bound;
    }
    let (graph, (key, value)) = (graph(), comment.member().unwrap_or_default());
    let own = Quantities::of_subject(graph.fields_named(key));
    if !own.is_empty() {
        let is_own_word = || graph.fields_named(key).any(|(_, field)| describes(field, text));
        return signs.state_other_unit(value, &own)
            || signs.scale(value, &own, graph, |_| true)
            || signs.name_other_unit(&own) && !is_own_word()
            || signs.give_other_basis(value, &own);
    }
    let is_beside_text = value.starts_with(['"', '\'']);
    (!is_beside_text || signs.are_plain()) && {
        let all = Quantities::all(graph, budget);
        signs.state_other_unit(value, &all) || signs.scale(value, &all, graph, Factor::scales_its_subject)
    }
}

/// What a comment has that may give a number a unit, as far as its text alone shows.
struct UnitSigns<'t> {
    text: &'t str,
    claims: Vec<Claim<'t>>,
    /// What follows a label or "in", known or not.
    stated: Option<&'t str>,
    bare_name: Option<&'t str>,
    /// What it measures, if it is an everyday word such as "sprint".
    measured: Option<Dimension>,
    currency: Option<&'t str>,
    /// The scale of a figure that restates the value: `3 // 即30000`.
    restated: Option<Mention>,
    /// The unit in "not USD".
    denied: Option<Mention>,
    /// It says that the value counts spans of time: `3 // 3个月租金`, `3 // 个月`.
    counts_periods: bool,
    is_bound: bool,
    is_unconverted: bool,
    is_other_system: bool,
    lacks_zeros: bool,
    lacks_sign: bool,
}

impl<'t> UnitSigns<'t> {
    fn of(comment: &Comment<'t>, text: &'t str) -> Self {
        let is_beside_number =
            || comment.member().is_some_and(|(_, value)| value.starts_with(|c: char| c.is_ascii_digit()));
        let senses = if text.len() <= 12 { words::senses(text) } else { Senses::default() };
        let mut claims = claims(text);
        claims.extend(Claim::of_multiplier(text));
        Self {
            text,
            claims,
            stated: stated_unit(text).or_else(|| announced_unit(text).filter(|_| is_beside_number())),
            bare_name: possible_unit(without_value(comment)).filter(|_| is_beside_number()),
            measured: measured_by(text).filter(|_| is_beside_number()),
            currency: opening_currency(text),
            restated: restated_scale(comment),
            denied: ["not in ", "not ", "不是", "非"]
                .iter()
                .find_map(|no| whole_mention(text.strip_prefix(no)?)),
            counts_periods: counts_periods(comment),
            is_bound: senses.has(Sense::Bound) && is_beside_number(),
            is_unconverted: is_unconverted(text) && is_beside_number(),
            is_other_system: senses.has(Sense::OtherSystem),
            lacks_zeros: speaks_of_zeros(text) && is_beside_number(),
            lacks_sign: senses.has(Sense::Negative) && is_beside_number(),
        }
    }

    fn is_empty(&self) -> bool {
        self.claims.is_empty()
            && self.stated.or(self.bare_name).or(self.currency).is_none()
            && !(self.is_other_system || self.lacks_zeros || self.lacks_sign || may_name_basis(self.text))
            && self.measured.is_none()
            && self.denied.is_none()
            && self.restated.is_none()
            && !(self.counts_periods || self.is_unconverted)
            && Factor::all_large(self.text).next().is_none()
    }

    /// Whether the comment is about units even where no number stands beside it.
    fn are_plain(&self) -> bool {
        self.stated.is_some()
            || self.claims.first().is_some_and(|claim| claim.is_all_of(self.text))
            || speaks_of_units(self.text)
    }

    fn state_other_unit(&self, value: &str, quantities: &Quantities<'_>) -> bool {
        let is_unread =
            |unit: &&str| self.claims.is_empty() || unit.starts_with(|c: char| c.is_ascii_digit());
        self.claims.iter().any(|claim| claim.changes(value, quantities))
            || self.stated.filter(is_unread).is_some_and(|unit| quantities.differ_from(unit))
            || quantities.are_in_other_system(self.text)
    }

    /// Whether it speaks of missing zeros, or has a factor that `counts` and that nothing explains.
    fn scale(
        &self,
        value: &str,
        quantities: &Quantities<'_>,
        graph: &Graph,
        counts: fn(&Factor<'t>) -> bool,
    ) -> bool {
        let number = value.trim_start_matches('-').parse().ok();
        Factor::all_large(self.text)
            .any(|factor| counts(&factor) && factor.may_scale(number, quantities, graph))
            || self.lacks_zeros && (quantities.has_unit() || !counts_things(self.text))
    }

    /// "Negative" and 负 may as well be a verdict, where the number has no unit.
    fn name_other_unit(&self, quantities: &Quantities<'_>) -> bool {
        self.bare_name.is_some_and(|name| quantities.may_differ_from(name))
            || self.measured.is_some_and(|dimension| quantities.have_dimension(dimension))
            || self
                .denied
                .as_ref()
                .is_some_and(|unit| quantities.include(unit) && !quantities.conflict_with(unit, false))
            || self
                .restated
                .as_ref()
                .is_some_and(|scale| quantities.are_money() && quantities.conflict_with(scale, false))
            || self.counts_periods && quantities.are_money()
            || self.is_unconverted && quantities.has_unit()
            || self.lacks_sign && (quantities.has_unit() || !self.text.is_ascii() && !is_symbol(self.text))
    }

    /// Whether it makes the number one of another currency, period or whole.
    fn give_other_basis(&self, value: &str, quantities: &Quantities<'_>) -> bool {
        self.currency.is_some_and(|name| quantities.has_other_currency(name))
            || quantities.are_for_other_period(self.text)
            || quantities.have_other_basis(self.text)
            || quantities.are_other_fraction(self.text, value)
    }
}

/// The comment's text, less the value if it starts by repeating that: `psi` for `32 // 32 psi`.
fn without_value<'a>(comment: &Comment<'a>) -> &'a str {
    let has_figure = comment.text.starts_with(|c: char| c.is_ascii_digit());
    let rest = has_figure.then(|| comment.text.strip_prefix(comment.member()?.1)).flatten();
    rest.map_or(comment.text, str::trim_start)
}

fn counts_periods(comment: &Comment<'_>) -> bool {
    let rest = without_value(comment);
    (rest != comment.text || rest.starts_with('个')) && starts_with_periods(rest)
}

fn restated_scale(comment: &Comment<'_>) -> Option<Mention> {
    let figure = after_equation(comment.text)?;
    let in_words = numerals_in_digits(figure);
    let [said, own] = [in_words.as_deref().unwrap_or(figure), comment.member()?.1]
        .map(|number| number.replace(',', "").parse::<f64>());
    let power = (said.ok()? / own.ok()?).log10();
    let is_scale = power >= 2.5 && (power - power.round()).abs() < 1e-9;
    is_scale.then_some(Mention { span: 0..0, scale: Some(power.round() as i64), unit: None })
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
        || text.starts_with(['时', '全', '按', '一', '半'])
        || sums_periods(text)
        || words::starts_with(text, Sense::Each)
        || text.contains(['/', '每'])
        || text.contains('p') && text.contains("per ")
        || text.starts_with("for ")
        || words::starts_with(text, Sense::Fraction)
        || names_decimal(text)
        || words::starts_with(text, Sense::Whole)
}
