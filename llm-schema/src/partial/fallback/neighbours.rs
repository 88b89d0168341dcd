//! What the clauses and the heading next to a match's own clause say against it.

use std::ops::Range;

use super::clause::{LONGEST_SIDE, Label, ends_clause};
use crate::decode::corrections::is_year;
use crate::locale::figures::{HEDGES_AFTER, HEDGES_BEFORE, before_word, leading_word};
use crate::locale::units::{Dimension, Mention, Unit, leading_mention, mentions, whole_unit};
use crate::locale::words::{self, Sense, is_han};
use crate::locale::zh::numerals::is_numeral;
use crate::locale::zh::words::{POSTPOSITIONS, PREDICATE_SIGNS, SUM_ENDINGS};
use crate::syntax::markup::{text_ending, text_within};

/// A match's own clause, in the text of its reply.
pub(super) struct Clause<'t> {
    pub text: &'t str,
    pub span: Range<usize>,
    pub value: Range<usize>,
    /// What the pattern matched after the value.
    pub tail: &'t str,
    pub is_number: bool,
}

impl Clause<'_> {
    /// Whether what stands next to it makes the match something other than the field's value.
    pub fn is_contradicted(&self, label: &Label<'_>) -> bool {
        let Self { text, span, value, tail, is_number } = self;
        let (before, opening, after) =
            (&text[..span.start], &text[span.start..value.start], &text[span.end..]);
        let (is_bare, is_verdict) = (!words::has_words(opening), has_speaker(opening));
        let speaks_against = |lead: Lead<'_>| {
            lead.is_condition()
                || !is_verdict && lead.is_fronted_phrase(label, is_bare)
                || is_bare
                    && (lead.names_other(label, after, *is_number) || lead.has_first_part(&text[value.end..]))
        };
        // A figure alone in brackets may only explain a refusal: 无法打分。（100分）
        let explains_refusal = matches!(opening.trim(), "(" | "（")
            && words::all(Sense::Denial)
                .any(|denial| denial.len() > 3 && text_ending(before, LONGEST_SIDE).contains(denial));
        explains_refusal
            || is_qualified(after, *is_number)
            || !is_verdict && is_described(after, label)
            || *is_number && is_reckoned_anew(after, tail)
            || Lead::of(before).is_some_and(speaks_against)
    }
}

/// What stands just before a clause.
enum Lead<'t> {
    /// Another clause of its sentence.
    Clause(&'t str),
    Line(&'t str),
}

impl<'t> Lead<'t> {
    fn of(before: &'t str) -> Option<Self> {
        let near = text_ending(before, LONGEST_SIDE).trim_end_matches(' ');
        if let Some(rest) = near.strip_suffix([',', '，']) {
            return Some(Self::Clause(rest.rsplit(ends_clause).next()?.rsplit(". ").next()?.trim()));
        }
        Some(Self::Line(near.strip_suffix('\n')?.trim_end().lines().next_back()?.trim()))
    }

    /// Whether it makes the clause only a supposition. "If I read it right" and 如果要打分 do not.
    fn is_condition(&self) -> bool {
        let Self::Clause(clause) = self else { return false };
        let is_about_answering = || match clause.is_ascii() {
            true => has_speaker(clause) && words::any_means(clause, Sense::Answering),
            false => words::all(Sense::Answering).any(|word| clause.contains(word)),
        };
        words::starts_with(clause, Sense::Condition) && !is_about_answering()
    }

    /// Whether it is no clause but a phrase, which only a comma parts from the match's own: a time, a case or a
    /// topic. 去年，租金是300元 says the same as 去年租金是300元. One that names a source or sums up changes nothing.
    fn is_fronted_phrase(&self, label: &Label<'_>, is_bare: bool) -> bool {
        let Self::Clause(clause) = self else { return false };
        let after_label = clause.rsplit([':', '：']).next().unwrap_or_default();
        let clause = after_label.trim_matches(|c: char| !c.is_alphanumeric());
        let is_phrase = if clause.contains(is_han) {
            is_chinese_phrase(clause, is_bare)
        } else {
            is_english_phrase(clause)
        };
        let is_discourse = || match clause.is_ascii() {
            true => words::any_means(clause, Sense::Discourse),
            // 去年的合同 and 合同期满后 name a time first.
            false => {
                words::all(Sense::Discourse).any(|word| clause.contains(word))
                    && !clause.contains(['年', '满'])
            }
        };
        is_phrase
            && !words::starts_with(clause, Sense::Condition)
            && !is_discourse()
            && !label.understands(clause, "", true)
    }

    /// Whether it gives a match with no words before it another subject than the field. A heading labels a
    /// number as it would before a colon. A short clause may as well be a remark, so it counts only if the
    /// reply names the field `later`.
    fn names_other(&self, label: &Label<'_>, later: &str, is_number: bool) -> bool {
        let (text, is_subject) = match *self {
            Self::Line(line) => (line, is_number && is_heading(line) && !heads_any_answer(line)),
            Self::Clause(clause) => {
                let names_sum = label.has_unit() && clause.contains(|c| SUM_ENDINGS.contains(c));
                let awaits_figure =
                    clause.ends_with(['是', '为']) || before_word(clause, HEDGES_BEFORE).is_some();
                let is_named_later = || is_short(clause) && label.is_in(text_within(later, LONGEST_SIDE));
                (clause, names_sum || awaits_figure || is_rate(clause) || is_named_later())
            }
        };
        is_subject && !label.is_in(text) && !label.understands(text, "", false)
    }

    /// Whether it ends in the first part of a quantity, as in "2 weeks, 3 days". `unit` follows the figure.
    fn has_first_part(&self, unit: &str) -> bool {
        let Self::Clause(clause) = self else { return false };
        let own = leading_mention(unit.trim_start()).and_then(|own| own.unit);
        mentions(clause).last().zip(own).is_some_and(|(part, own)| {
            part.span.end == clause.len()
                && part.is_of(own.dimension)
                && clause[..part.span.start].trim_end().ends_with(|c: char| c.is_ascii_digit())
        })
    }
}

/// Whether the clause after this one bounds it, takes it back or makes a rate of it.
fn is_qualified(after: &str, is_number: bool) -> bool {
    let is_end = |c: char| ends_clause(c) || c == '.';
    let next = text_within(after.strip_prefix(is_end).unwrap_or_default(), LONGEST_SIDE);
    let clauses = next.split(is_end).map(str::trim);
    let next = clauses.clone().next().unwrap_or_default().trim_end_matches('吧');
    let is_hedge = words::senses(next).has_any(&[Sense::Bound, Sense::Doubt])
        || HEDGES_AFTER.contains(&next)
        || is_number && leading_word(next, &["or", "或者"]).is_some()
        || next.starts_with("at ") && before_word(next, &["least", "most"]).is_some();
    // As a sentence of its own, 以上 ends the reply.
    after.starts_with([',', '，']) && (is_hedge || is_rate(next))
        || clauses.take(2).any(|clause| words::means(clause, Sense::Retraction))
}

/// Whether the next clause has no subject of its own, and so says what the value is or what became of it, in words
/// other than the field's: 这是押金, 已停机.
fn is_described(after: &str, label: &Label<'_>) -> bool {
    let next = next_clause(after);
    let is_harmless = || {
        words::all(Sense::Settled).any(|word| !word.is_ascii() && next.contains(word))
            || words::any_means(next, Sense::Settled)
            || label.understands(next, "", true)
    };
    words::starts_with(next, Sense::BackReference) && !is_harmless()
}

/// Whether the next clause gives the value another currency or a discount, or adds a figure of its
/// `unit` that a pattern would miss: 美元计价, 打五折, 另加五分.
fn is_reckoned_anew(after: &str, unit: &str) -> bool {
    let next = next_clause(after);
    let own = whole_unit(unit).filter(|own| own.dimension == Dimension::Money);
    let is_other_currency =
        |named: Mention| named.is_of(Dimension::Money) && named.span.len() > 3 && named.unit != own;
    let ends_in_figure = |unit: &str| {
        !unit.is_empty() && next.strip_suffix(unit).is_some_and(|rest| rest.ends_with(is_numeral))
    };
    own.is_some() && leading_mention(next).is_some_and(is_other_currency)
        || ends_in_figure(unit) && ["另加", "再加", "外加"].iter().any(|word| next.starts_with(word))
        || next
            .strip_suffix('折')
            .is_some_and(|rest| rest.ends_with(|c: char| is_numeral(c) || c.is_ascii_digit()))
}

/// The clause after a comma that starts the text.
fn next_clause(after: &str) -> &str {
    let next = text_within(after.strip_prefix([',', '，']).unwrap_or_default(), LONGEST_SIDE);
    next.split(|c| ends_clause(c) || c == '.').next().unwrap_or_default().trim()
}

/// Whether the speaker is in the clause, whose figure is then a verdict.
fn has_speaker(clause: &str) -> bool {
    clause.contains('我') && !clause.contains("我的")
        || clause.split([' ', '\'', '’']).any(|word| word == "I")
}

/// It has a preposition or a postposition; or it has no sign of a predicate, and is a modified noun. A short word may
/// as well be a greeting or an adverb, so it counts only before a match that `is_bare` of another subject.
fn is_chinese_phrase(text: &str, is_bare: bool) -> bool {
    let has_predicate = text.contains(|c| PREDICATE_SIGNS.contains(c));
    let is_noun =
        is_bare && text.chars().count() <= 3 && !text.contains(char::is_numeric) || text.contains('的');
    words::starts_with(text, Sense::Preposition)
        || !has_predicate && (is_noun || text.ends_with(POSTPOSITIONS))
}

fn is_english_phrase(text: &str) -> bool {
    words::starts_with(text, Sense::Preposition)
        || text.ends_with(" only")
        || text.rsplit_once(' ').is_some_and(|(lead, last)| lead.eq_ignore_ascii_case("in") && is_year(last))
}

/// Whether a line is a heading such as 结论, which names no other subject.
fn heads_any_answer(line: &str) -> bool {
    let text = line.trim_matches(|c: char| !c.is_alphanumeric());
    words::senses(text).has_any(&[Sense::Container, Sense::Report, Sense::Discourse])
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#')
        || is_short(line) && !line.starts_with("```") && !line.ends_with(['.', '。', '!', '！', '{', ','])
}

/// Whether the text has two words at most, or six Chinese characters.
fn is_short(text: &str) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    if text.is_ascii() { text.split(' ').count() <= 2 } else { text.chars().count() <= 6 }
}

/// Whether the clause is "per" and one unit, other than a span of time or a count, which a price may well be for.
fn is_rate(clause: &str) -> bool {
    let is_other = |unit: Unit| !matches!(unit.dimension, Dimension::Time | Dimension::Count);
    leading_word(clause, &["每", "per "]).and_then(|len| whole_unit(&clause[len..])).is_some_and(is_other)
}
