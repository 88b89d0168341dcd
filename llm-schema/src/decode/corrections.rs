//! Remarks that give another figure or choice than the answer has: `// 应为8`, "Correction: the price is 20."

use std::borrow::Cow;
use std::ops::Range;

use super::quantities::Quantities;
use super::units::numerals_in_digits;
use crate::locale::en::numerals;
use crate::locale::figures::starts_with_word;
use crate::locale::units::{is_mention, mentions, whole_mention};
use crate::locale::words::{self, EQUATIONS, Sense, is_han};
use crate::locale::zh::numerals::is_numeral;
use crate::locale::zh::words::POINTERS;
use crate::schema::graph::{Graph, Type};
use crate::schema::names::alike;
use crate::schema::shape::Field;
use crate::syntax::comments::Comment;

/// A longer lead-up to a figure says more than that it is the right one.
const LONGEST_LEAD: usize = 96;

/// What a remark says that the value is, if it starts as `= 30000` and 即三万 do.
pub(super) fn after_equation(remark: &str) -> Option<&str> {
    let rest = EQUATIONS.iter().find_map(|sign| remark.strip_prefix(sign))?;
    Some(rest.trim_start_matches([' ', ',', ':', '：']))
}

/// The figure that a remark ends in. A unit may follow it.
pub(super) struct LastFigure<'t> {
    pub digits: Cow<'t, str>,
    lead: &'t str,
    unit: &'t str,
}

impl<'t> LastFigure<'t> {
    pub fn of(remark: &'t str) -> Option<Self> {
        let (span, digits) = in_digits(remark).or_else(|| in_words(remark))?;
        let (lead, unit) = (
            &remark[..span.start],
            remark[span.end..].trim_matches(|c: char| !c.is_alphanumeric() && c != '%'),
        );
        (!lead.is_empty() && (unit.is_empty() || is_mention(unit))).then_some(Self { digits, lead, unit })
    }

    /// Whether the remark only equates it with the value: `= 5.4 kg`, 也就是三万元, "that is 30000".
    fn is_equated(&self) -> bool {
        after_equation(self.lead).is_some_and(|rest| matches!(rest, "" | "-" | "+"))
    }

    /// Whether it may only date the remark, so that it corrects nothing but another year.
    pub fn may_be_date(&self) -> bool {
        is_year(&self.digits)
            && (self.unit == "年" || self.lead.ends_with(" in ") || self.lead.ends_with(" since "))
    }

    fn differs_from(&self, written: &str) -> bool {
        !has_figure(written, &self.digits) && (!self.may_be_date() || figures(written).any(is_year))
    }

    /// Whether it is this number, or one of them is the other rounded.
    fn rounds(&self, number: f64) -> bool {
        let places = |figure: &str| figure.split_once('.').map_or(0, |(_, places)| places.len());
        let (own, number) = (self.digits.parse::<f64>().unwrap_or(f64::NAN), number.abs());
        let places = places(&self.digits).min(places(&number.to_string()));
        format!("{own:.places$}") == format!("{number:.places$}")
    }

    /// Whether it is within a twentieth of this number.
    fn is_about(&self, number: f64) -> bool {
        self.digits.parse::<f64>().is_ok_and(|own| (own / number.abs() - 1.0).abs() < 0.05)
    }

    /// Whether a word of correction leads up to it, with nothing else but linking words and fields' names.
    pub fn is_correction<'g>(&self, graph: &dyn Fn() -> &'g Graph) -> bool {
        if self.lead.len() > LONGEST_LEAD {
            return false;
        }
        let lead = self.lead.to_lowercase();
        matches!(lead.trim(), "->" | "→" | "=>")
            || without_corrections(&lead).is_some_and(|between| only_links(&between, graph()))
    }

    /// Whether all that leads up to it is the name of one of the answer's numbers, with at most a label of
    /// one word before that: "Edit: count = 4". It then rivals that number, whatever the label.
    fn restates_number<'g>(&self, answer: &str, graph: &dyn Fn() -> &'g Graph) -> bool {
        let lead = self.lead.trim_start_matches(['-', ' ']);
        let after_label = lead.split_once([':', '：']).and_then(|(label, rest)| {
            let label = label.trim_matches(|c: char| !c.is_alphanumeric());
            (label.chars().all(char::is_alphabetic) && (label.is_ascii() || label.chars().count() <= 4))
                .then_some(rest)
        });
        let is_number = |name: &str, (ty, field): (Type<'g>, &'g Field)| {
            let is_in_unit =
                || mentions(self.unit).all(|unit| Quantities::of([(ty, field)].into_iter()).are_in(&unit));
            (alike(name, &field.name) || field.description.split(['，', ',', '（']).next() == Some(name))
                && ty.core().shape().is_number()
                && is_in_unit()
                && bare_numbers(answer, &field.name).map(|own| self.rounds(own)).max() == Some(false)
        };
        let mut names = [Some(lead), after_label].into_iter().flatten().filter_map(only_name);
        lead.len() <= LONGEST_LEAD && names.any(|name| graph().fields().any(|field| is_number(name, field)))
    }

    /// Whether the remark opens as "sorry, …" does. A comment is about its value, so the words between
    /// need not be understood.
    fn follows_apology(&self) -> bool {
        opens_with(self.lead, Sense::Correction)
    }

    /// Whether its clause has only linking words before it: 是8500.
    fn is_own_clause(&self) -> bool {
        let clause = self.lead.rsplit([',', '，']).next().unwrap_or_default();
        let links = |word: &str| words::means(word, Sense::Link) || word.chars().all(words::is_link_char);
        words::has_words(clause) && words::split(clause).all(links)
    }

    fn follows_retraction(&self) -> bool {
        // After a comma, it is only the end of a number.
        self.lead.lines().any(retracts) && !self.lead.ends_with(',')
    }
}

fn in_digits(remark: &str) -> Option<(Range<usize>, Cow<'_, str>)> {
    let end = remark.rfind(|c: char| c.is_ascii_digit())? + 1;
    let start = remark[..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').len();
    Some((start..end, remark[start..end].trim_start_matches('.').into()))
}

/// "One" and 一 are left out, since they are more often no figure.
fn in_words(remark: &str) -> Option<(Range<usize>, Cow<'_, str>)> {
    let (span, digits) = match remark.char_indices().rev().take(6).find(|(_, c)| is_numeral(*c)) {
        Some((at, last)) => {
            let span = remark[..at].trim_end_matches(is_numeral).len()..at + last.len_utf8();
            (span.clone(), numerals_in_digits(&remark[span])?)
        }
        None => {
            let end = remark.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
            let start = remark[..end].trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '-').len();
            (start..end, numerals::leading(&remark[start..end])?.1?.to_string())
        }
    };
    (digits != "1").then(|| (span, digits.into()))
}

/// Whether a comment gives another figure than the value that it stands beside.
pub(super) fn comment_corrects<'g>(comment: &Comment<'_>, graph: &dyn Fn() -> &'g Graph) -> bool {
    let value = || comment.member().map_or("", |(_, value)| value);
    // `12 // = 5.4 kg` for a field in kg: in the field's own unit, another figure is no conversion.
    let is_other_amount = |last: &LastFigure<'_>| {
        let Some((key, value)) = comment.member() else { return false };
        whole_mention(last.unit).is_some_and(|unit| Quantities::of(graph().fields_named(key)).are_in(&unit))
            && value.parse().is_ok_and(|number| !last.rounds(number) && !last.is_about(number))
    };
    comment.follows_number()
        && LastFigure::of(comment.text).is_some_and(|last| {
            (last.is_correction(graph) || last.follows_apology()) && last.differs_from(value())
                || last.is_equated() && is_other_amount(&last)
        })
}

/// Whether the prose after an answer gives a figure or a choice in place of one of the answer's.
pub(crate) fn prose_corrects<'g>(prose: &str, answer: &str, graph: &dyn Fn() -> &'g Graph) -> bool {
    // Most often it is a closing fence.
    if !words::has_words(prose) {
        return false;
    }
    let corrects = |sentence: &str| {
        LastFigure::of(sentence).is_some_and(|last| {
            let is_comment = sentence.trim_start().starts_with("//");
            (last.is_correction(graph) || last.follows_apology() && (is_comment || last.is_own_clause()))
                && last.differs_from(answer)
                || last.restates_number(answer, graph)
        })
    };
    words::sentences(prose).any(|sentence| {
        corrects(sentence) || chooses_again(sentence, answer, graph) || withdraws(sentence, answer)
    }) || LastFigure::of(prose).is_some_and(|last| last.follows_retraction() && last.differs_from(answer))
}

/// Whether a sentence ends in a conclusion or a correction that is just a choice which the answer lacks: "so it is
/// negative".
fn chooses_again<'g>(sentence: &str, answer: &str, graph: &dyn Fn() -> &'g Graph) -> bool {
    let clause =
        sentence.rsplit([',', '，']).next().unwrap_or_default().trim_matches(|c: char| !c.is_alphanumeric());
    let cues = words::all(Sense::Conclusion).chain(words::all(Sense::Correction));
    let cue_len = cues.filter(|cue| starts_with_word(clause, cue)).map(str::len).max();
    let Some(cue_len) = cue_len.or_else(|| opens_with(sentence, Sense::Correction).then_some(0)) else {
        return false;
    };
    let rest = &clause[cue_len..];
    let (lead, last) =
        rest.rsplit_once([' ', ':', '：', '是', '为', '"', '“', '*', '`']).unwrap_or(("", rest));
    let lead = lead.to_lowercase();
    graph().fields().any(|(ty, _)| ty.names_choice(last))
        && !answer.to_lowercase().contains(&last.to_lowercase())
        && only_links(&without_corrections(&lead).unwrap_or(lead), graph())
}

/// Whether a sentence takes the answer back as a whole, or apologises and denies one of its figures.
fn withdraws(sentence: &str, answer: &str) -> bool {
    let sentence = sentence.trim_start_matches(|c: char| !c.is_alphanumeric());
    let after_apology = || {
        sentence
            .split_once([',', '，'])
            .filter(|_| opens_with(sentence, Sense::Correction) || retracts(sentence))
    };
    // Without an apology, a grader says this of its input.
    let calls_it_wrong = |rest: &str| {
        rest.starts_with(" that")
            && matches!(rest.trim_end_matches(['.', '!']).rsplit(' ').next(), Some("wrong" | "incorrect"))
    };
    let denies_figure = |rest: &str| {
        let is_denied = |last: LastFigure<'_>| {
            (last.lead.ends_with(" not ") || last.lead.ends_with("不是")) && has_figure(answer, &last.digits)
        };
        LastFigure::of(rest).is_some_and(is_denied)
    };
    words::starts_with(sentence, Sense::Withdrawal)
        || after_apology().is_some_and(|(_, rest)| {
            words::starts_with(rest.trim_start(), Sense::Withdrawal)
                || calls_it_wrong(rest)
                || denies_figure(rest)
        })
}

/// The one word of a text that is no linking word.
fn only_name(text: &str) -> Option<&str> {
    let mut names = text.split([' ', ':', '：', '=', '*', '`', '"']).filter_map(|word| {
        let word = word.trim_end_matches(['是', '为']);
        (!word.is_empty() && !words::means(word, Sense::Link)).then_some(word)
    });
    names.next().filter(|_| names.next().is_none())
}

/// The numbers under a key. One in quotes may have been converted, so its digits say nothing.
fn bare_numbers(answer: &str, key: &str) -> impl Iterator<Item = f64> {
    answer.split(key).skip(1).filter_map(|rest| {
        let value = rest.trim_start_matches(['"', '\'']).strip_prefix(':')?.trim_start();
        value.split([',', '}', ' ', '\n']).next()?.trim_end().parse().ok()
    })
}

pub(crate) fn is_year(figure: &str) -> bool {
    figure.len() == 4 && (figure.starts_with("19") || figure.starts_with("20"))
}

pub(crate) fn figures(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.')
}

/// Whether the text has this figure, or its like with other zeros after the point.
pub(crate) fn has_figure(text: &str, figure: &str) -> bool {
    let wanted = figure.parse::<f64>().ok();
    figures(text).any(|own| own == figure || wanted.is_some() && own.parse().ok() == wanted)
}

/// Whether all before the first comma is a word of this sense.
fn opens_with(text: &str, sense: Sense) -> bool {
    let opening = text.split_once([',', '，']).map(|(opening, _)| opening.trim_matches(['/', ' ', '\t']));
    opening.is_some_and(|opening| words::means(opening, sense))
}

/// Whether a sentence opens as "Wait, …" does.
pub(crate) fn retracts(sentence: &str) -> bool {
    opens_with(sentence, Sense::Retraction)
}

/// The text with a space for each word of correction. None if it has no such word.
fn without_corrections(text: &str) -> Option<String> {
    let han = words::all(Sense::Correction).filter(|word| !word.is_ascii());
    let rest = han.fold(text.to_owned(), |rest, word| rest.replace(word, " "));
    let is_gap = |c: char| !c.is_ascii_alphabetic();
    let kept = |piece| {
        let word = str::trim_end_matches(piece, is_gap);
        if words::means(word, Sense::Correction) { &piece[word.len()..] } else { piece }
    };
    Some(rest.split_inclusive(is_gap).map(kept).collect()).filter(|rest: &String| rest != text)
}

fn only_links(text: &str, graph: &Graph) -> bool {
    let is_understood = |word: &str| match word.starts_with(is_han) {
        true => {
            let named = POINTERS.iter().find_map(|pointer| word.strip_prefix(pointer));
            let name = named.unwrap_or(word).trim_matches(words::is_link_char);
            name.is_empty()
                || graph.knows_key(name)
                || graph.fields().any(|(_, field)| field.description.contains(name))
        }
        false => word.is_empty() || words::means(word, Sense::Link) || graph.knows_key(word),
    };
    // A sign of comparison makes the figure a bound.
    !text.contains(['<', '>', '≤', '≥', '~', '-'])
        && text.split(|c: char| !c.is_alphanumeric() && c != '_').all(is_understood)
}
