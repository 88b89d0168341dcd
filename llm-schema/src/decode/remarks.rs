//! Whether text that is about to be dropped says that a number is in another unit than its field's:
//! a comment, an unknown key, or prose next to the answer.

use super::corrections::has_figure;
use super::factors::Factor;
use super::powers::figure_starts;
use super::quantities::{Quantities, ends_in_per, multiplier};
use crate::locale::currencies::{other_currencies, other_dollars};
use crate::locale::en::numerals;
use crate::locale::units::{Dimension, Mention, Unit, leading_mention, mentions, mentions_in_prose};
use crate::locale::words::{self, Sense, has_words};
use crate::schema::graph::Graph;
use crate::syntax::lexer::Budget;

/// A unit that a remark names.
pub(crate) struct Claim<'t> {
    mention: Mention,
    /// The digits before it. Such a claim is only about a value with the same digits.
    pub number: Option<&'t str>,
    is_one_of_several: bool,
    /// A word such as "in" or 以 leads up to it.
    is_cued: bool,
    /// It follows "per" or its like.
    is_rate: bool,
    /// As it is written, if it is a unit's.
    name: &'t str,
}

impl<'t> Claim<'t> {
    fn of(mention: Mention, number: Option<&'t str>) -> Self {
        Self { mention, number, is_one_of_several: false, is_cued: false, is_rate: false, name: "" }
    }

    /// That of a remark which is just a factor, such as `x1000`, or a number or a range with a letter for
    /// its scale, such as `15-20K`.
    pub fn of_multiplier(remark: &'t str) -> impl Iterator<Item = Self> {
        let figures = remark.strip_suffix(|c: char| c.is_ascii_alphabetic()).unwrap_or_default();
        let has_figures =
            !figures.is_empty() && figures.chars().all(|c| in_number(c) || matches!(c, '-' | '~'));
        let scale = has_figures.then(|| multiplier(&remark[figures.len()..])).flatten();
        let ends = figures.split(['-', '~']).filter_map(move |end| Some(Self::of(scale.clone()?, Some(end))));
        multiplier(remark).map(|mention| Self::of(mention, None)).into_iter().chain(ends)
    }

    /// Whether it makes another number of the one that is written as `value`.
    pub fn changes(&self, value: &str, quantities: &Quantities<'_>) -> bool {
        let Some(number) = self.number.filter(|number| *number != value) else {
            return self.conflicts_with(quantities);
        };
        // `3 // 即30000元` has the value's digits in the field's own unit, with the point moved.
        let digits = |number: &str| number.replace(['.', ','], "").trim_matches('0').to_owned();
        let amount = |number: &str| number.replace(',', "").parse::<f64>().ok();
        digits(number) == digits(value) && amount(number) != amount(value) && quantities.are_in(&self.mention)
    }

    /// Whether it is all that a line says, or ends a label in brackets, as in 月租（万元）：.
    fn labels(&self, line: &str) -> bool {
        let (before, after) = (&line[..self.mention.span.start], &line[self.mention.span.end..]);
        !has_words(after)
            && (!has_words(before) || before.ends_with(['(', '（']) && after.contains([':', '：']))
    }

    pub fn is_all_of(&self, remark: &str) -> bool {
        self.mention.span.len() == remark.len()
    }

    pub fn conflicts_with(&self, quantities: &Quantities<'_>) -> bool {
        match self.mention.unit {
            Some(Unit::OTHER_CURRENCY) => quantities.has_other_currency(self.name),
            _ if self.is_rate && quantities.is_own_period(&self.mention) => false,
            _ => {
                quantities.have_other_case(self.name)
                    || !self.is_rate && self.number.is_none() && quantities.count_other_things(self.name)
                    || quantities.conflict_with(&self.mention, self.is_one_of_several)
            }
        }
    }
}

pub(crate) fn speaks_of_units(text: &str) -> bool {
    words::any_means(text, Sense::Unit)
}

/// A remark this short is about little else than a unit that it names.
const SHORT: usize = 24;

/// What follows a label such as `unit:` or 单位为 at the start of a remark, or the figure of a stated factor.
pub(crate) fn stated_unit(remark: &str) -> Option<&str> {
    let first = remark.bytes().next().map(|byte| byte.to_ascii_lowercase());
    let after_label =
        words::all(Sense::Unit).filter(|label| label.bytes().next() == first).find_map(|label| {
            let (_, rest) = remark
                .split_at_checked(label.len())
                .filter(|(start, _)| start.eq_ignore_ascii_case(label))?;
            let rest = rest.trim_start();
            let unit = rest.strip_prefix([':', '：', '=', '为', '是']);
            unit.or(rest.starts_with(|c: char| c.is_ascii_digit()).then_some(rest)).map(str::trim)
        });
    after_label.or_else(|| Some(Factor::of(remark).filter(Factor::is_whole_remark)?.figure))
}

fn ends_in(text: &str, sense: Sense) -> bool {
    let text = text.trim_end();
    let starts = text.char_indices().rev().take(12).map(|(at, _)| at);
    let starts_word =
        |&at: &usize| !text[..at].ends_with(|c: char| c.is_ascii_alphabetic()) || !text[at..].is_ascii();
    starts.filter(starts_word).any(|at| words::means(&text[at..], sense))
}

/// What a remark says of converting the figure.
#[derive(Clone, Copy)]
enum Conversion {
    /// It says so at this offset.
    Done(usize),
    Undone,
}

impl Conversion {
    fn of(remark: &str) -> Option<Self> {
        let remark = remark.to_ascii_lowercase();
        let (at, len) =
            words::all(Sense::Conversion).filter_map(|word| Some((remark.find(word)?, word.len()))).min()?;
        // Dates are converted too.
        let after = &remark[at + len..];
        let is_of_units = mentions_in_prose(after).next().is_some()
            || !has_words(after.trim_start_matches(" it").trim_start_matches(" them"));
        let before = remark[..at].trim_end().trim_end_matches(" yet").trim_end_matches(" been");
        let is_undone = ends_in(before, Sense::Negation) || before.ends_with("un");
        is_of_units.then_some(if is_undone { Self::Undone } else { Self::Done(at) })
    }
}

/// Whether a short remark says that the figure is yet to be converted, and names no unit.
pub(super) fn is_unconverted(remark: &str) -> bool {
    let is_undone = || match remark.strip_suffix("换算").or(remark.strip_suffix("折算")) {
        Some(before) => ["未", "未经", "没", "没有", "待"].iter().any(|word| before.ends_with(word)),
        None => remark.ends_with("converted") && matches!(Conversion::of(remark), Some(Conversion::Undone)),
    };
    remark.len() <= SHORT && is_undone() && mentions_in_prose(remark).next().is_none()
}

/// Whether the unit at `at` is one that the figure is said not to be in, or to be converted from.
fn is_set_aside(remark: &str, at: usize, conversion: Option<Conversion>) -> bool {
    let before = remark[..at].trim_end();
    let is_denied =
        before.ends_with("不是") || before.ends_with('非') || before.trim_end_matches(" in").ends_with("not");
    let is_source = |done| at < done || before.ends_with("from");
    is_denied || matches!(conversion, Some(Conversion::Done(done)) if is_source(done))
}

/// Whether a word such as "in" leads up to a unit. A country's adjective may stand between.
fn ends_in_cue(before: &str) -> bool {
    let past_adjective = Some(before.trim_end_matches(|c: char| c.is_ascii_lowercase()))
        .and_then(|rest| rest.strip_suffix(|c: char| c.is_ascii_uppercase()));
    ends_in(before, Sense::UnitCue) || past_adjective.is_some_and(|rest| ends_in(rest, Sense::UnitCue))
}

/// Whether the words after a currency say that the sum is in it: 港币结算.
fn is_paid_in(mention: &Mention, after: &str) -> bool {
    mention.is_of(Dimension::Money) && ["结算", "计价"].iter().any(|verb| after.starts_with(verb))
}

/// Whether the words around a unit of time make a moment of it: "last month", "in three months", "half an hour".
fn tells_when(before: &str, after: &str) -> bool {
    let mut lead = before.rsplit(' ');
    let (last, is_after_in) = (lead.next().unwrap_or_default(), lead.next() == Some("in"));
    before.ends_with(" an") && !before.ends_with(": an")
        || matches!(last, "last" | "next" | "this")
        || is_after_in && numerals::leading(last).is_some()
        || after.starts_with("ago")
}

fn in_number(c: char) -> bool {
    c.is_ascii_digit() || matches!(c, '.' | ',')
}

fn trailing_number(text: &str) -> &str {
    &text[text.trim_end_matches(in_number).len()..]
}

/// The power of ten of the scale word or letter that follows a figure.
fn leading_scale(after_figure: &str) -> Option<i64> {
    let rest = after_figure.trim_start();
    let letters = rest.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    match letters {
        "m" => Some(6),
        "b" | "B" => Some(9),
        _ => multiplier(letters).or_else(|| leading_mention(rest))?.scale.filter(|scale| *scale != 0),
    }
}

/// The units that a remark gives to numbers.
pub(crate) fn claims(remark: &str) -> Vec<Claim<'_>> {
    let (mut claims, mut is_about_units, mut conversion) = (Vec::new(), None, None);
    let known =
        mentions_in_prose(remark).map(|mention| (other_dollars(remark, &mention).unwrap_or(mention), true));
    // A code or a word with 币 may name something else, so being all of a remark is not enough.
    for (mut mention, is_plainly_unit) in
        known.chain(other_currencies(remark).map(|mention| (mention, false)))
    {
        let conversion = *conversion.get_or_insert_with(|| Conversion::of(remark));
        if is_set_aside(remark, mention.span.start, conversion) {
            continue;
        }
        let (before, after) =
            (remark[..mention.span.start].trim_end(), remark[mention.span.end..].trim_start());
        // 3个亿 is 3亿.
        let before = before
            .strip_suffix('个')
            .filter(|_| mention.unit.is_none() || mention.scale > Some(0))
            .unwrap_or(before);
        let digits = match trailing_number(before) {
            "" | "." | "," if mention.scale.is_none() => {
                let rest = after.trim_start_matches(in_number);
                // The scale of `$25 million` is the currency's.
                mention.scale = leading_scale(rest).filter(|_| rest.len() < after.len());
                &after[..after.len() - rest.len()]
            }
            digits => digits,
        };
        let number = Some(digits.trim_matches(['.', ','])).filter(|digits| !digits.is_empty());
        let is_vague = before.ends_with(|c| "数上几近过余多一二两三四五六七八九十".contains(c))
            || mention.is_of(Dimension::Time) && tells_when(before, after);
        let is_cued = conversion.is_some()
            || ends_in_cue(before)
            || is_paid_in(&mention, after)
            || before.ends_with(" are") && !has_words(after);
        let is_letter = mention.span.len() == 1
            && remark.len() > 1
            && remark[mention.span.clone()].starts_with(char::is_alphabetic);
        let is_meant = number.is_some()
            || !is_vague
                && !is_letter
                && (is_plainly_unit && remark.len() <= SHORT
                    || is_cued
                    || *is_about_units.get_or_insert_with(|| speaks_of_units(remark)));
        let name = &remark[mention.span.clone()];
        claims.extend(is_meant.then_some(Claim {
            mention,
            number,
            is_one_of_several: false,
            is_cued,
            is_rate: ends_in_per(before),
            name,
        }));
    }
    let count = claims.iter().filter(|claim| claim.number.is_none()).count();
    claims.iter_mut().for_each(|claim| claim.is_one_of_several = count > 1);
    claims
}

/// Where prose stands beside the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

/// Whether prose says in so many words that the answer's numbers are in another unit.
pub(crate) fn prose_changes_unit<'g>(
    prose: &str,
    side: Side,
    graph: &dyn Fn() -> &'g Graph,
    budget: &Budget,
) -> bool {
    let mut said = Vec::new();
    for line in prose.lines() {
        let comment = line
            .trim_start()
            .strip_prefix("//")
            .or(line.split_once(" //").map(|(_, text)| text))
            .map(str::trim);
        let remark = comment.unwrap_or_else(|| about_answer(line, side));
        let found = claims(remark);
        // With a figure in it, the line may only tell where a value came from.
        let is_cued =
            || found.iter().any(|claim| claim.is_cued) && !line.contains(|c: char| c.is_ascii_digit());
        let is_label = || matches!(&found[..], [only] if only.labels(remark));
        if !found.is_empty() && (comment.is_some() || is_cued() || is_label() || speaks_of_units(line)) {
            let general = found.into_iter().filter(|claim| claim.number.is_none());
            said.extend(general.map(|claim| Claim { is_one_of_several: true, ..claim }));
        }
        let factor = Factor::of(comment.unwrap_or(without_item_number(line))).filter(|factor| match side {
            // What comes first may be the working that led to the answer.
            Side::Before => factor.is_labelled() && factor.is_whole_remark() && factor.scales_its_subject(),
            Side::After if comment.is_some() => factor.scales_its_subject(),
            Side::After => factor.scales_answer(graph, budget),
        });
        said.extend(factor.map(|factor| Claim { is_one_of_several: true, ..Claim::of(factor.scale, None) }));
    }
    !said.is_empty() && {
        let quantities = Quantities::all(graph(), budget);
        said.iter().any(|claim| claim.conflicts_with(&quantities))
    }
}

/// Whether text shows the conversion that gave one of the answer's numbers, with the field's unit after the
/// result. Its other units are then the source's. A result with no unit may as well be in those.
pub(crate) fn shows_conversion<'g>(
    text: &str,
    answer: &str,
    graph: &dyn Fn() -> &'g Graph,
    budget: &Budget,
) -> bool {
    let mut results = ["=", "即", "等于", "→"].into_iter().flat_map(|sign| text.match_indices(sign));
    results.any(|(at, sign)| {
        let (working, result) = (&text[..at], text[at + sign.len()..].trim_start());
        let rest = result.trim_start_matches(in_number);
        let figure = result[..result.len() - rest.len()].trim_end_matches(['.', ',']).replace(',', "");
        let is_in_own_unit = |unit: Mention| {
            let quantities = Quantities::all(graph(), budget);
            quantities.include(&unit) && !quantities.conflict_with(&unit, true)
        };
        figure_starts(working).next().is_some()
            && !figure.is_empty()
            && has_figure(answer, &figure)
            && leading_mention(rest.trim_start()).is_some_and(is_in_own_unit)
    })
}

/// The line without the part that tells what the answer will be converted from, or offers or sets aside another unit.
fn about_answer(line: &str, side: Side) -> &str {
    let lower = line.to_ascii_lowercase();
    let rest = match side {
        Side::Before => {
            let is_doubted = words::all(Sense::Caveat).any(|phrase| lower.contains(phrase));
            let end = words::all(Sense::Plan).find_map(|phrase| Some(lower.find(phrase)? + phrase.len()));
            // A plan says what to convert to, or by how much.
            let has_aim =
                |rest: &&str| mentions(rest).next().is_some() || figure_starts(rest).next().is_some();
            end.filter(|_| !is_doubted).map(|end| &line[end..]).filter(has_aim)
        }
        Side::After => before_ignored(line, &lower).or_else(|| after_offer(line)),
    };
    rest.unwrap_or(line)
}

/// What comes before the "also" of "It also shows the price in euros, which I ignored."
fn before_ignored<'l>(line: &'l str, lower: &str) -> Option<&'l str> {
    let at = lower.find(" also ")?;
    let clause = lower[at..].trim_end_matches('.').strip_suffix(" ignored")?;
    (!clause.contains('.')).then(|| &line[..at])
}

fn after_offer(line: &str) -> Option<&str> {
    words::starts_with(line.trim_start(), Sense::Offer).then(|| {
        line.split_once(['.', '?', '？', ',', ';', ':', '(', '。', '，', '；', '：', '（'])
            .map_or("", |(_, rest)| rest)
    })
}

fn without_item_number(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    [". ", "、"].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(line)
}
