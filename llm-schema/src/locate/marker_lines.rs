//! Markers in no known notation, which show only by standing on lines of their own: `MULL_START` … `MULL_END`,
//! `<<<plan` … `plan>>>`, （以下为草稿）…（草稿完）, or the top and the bottom of a box.

use std::ops::Range;

use super::lead_in::without_fence;
use super::naming::{Holds, holds};
use super::prose::is_inside_line;
use super::tape::Tape;
use crate::error::problem::{Cut, Problem};
use crate::locale::words::{self, Sense, has_words};
use crate::locale::zh::words::{MARKER_ENDINGS, MARKER_OPENINGS};
use crate::schema::graph::Type;
use crate::syntax::markup::LONGEST_MARKER;

/// A longer name is a sentence.
const LONGEST_NAME: usize = 30;
/// Only so many such lines on each side of a value are paired.
const NEAREST: usize = 8;

struct MarkerLine<'r> {
    span: Range<usize>,
    /// Its words, without those for its beginning or its end.
    subject: Vec<&'r str>,
    begins: bool,
    ends: bool,
    has_underscore: bool,
    is_box_edge: bool,
}

impl<'r> MarkerLine<'r> {
    /// A short name is one if it has signs around it that Markdown does not explain, or is shouted with underscores.
    fn of(reply: &'r str, span: Range<usize>) -> Option<Self> {
        let line = Some(reply[span.clone()].trim()).filter(|line| line.len() <= LONGEST_MARKER)?;
        let name = line.trim_matches(|c: char| !c.is_alphanumeric());
        let is_box_edge = line.starts_with(|c| matches!(c, '┌'..='┛' | '╒'..='╝' | '╭'..='╰'));
        let is_markdown = line.trim_start_matches(['#', '-', '*', '+', '>']).starts_with(' ')
            || line.starts_with(['`', '|'])
            || line.starts_with("~~")
            || line.starts_with("**");
        let has_signs = !line.starts_with(char::is_alphanumeric) || line.ends_with(['>', '/', '_', '=', '#']);
        let is_shouted = name.contains('_') && !name.contains(char::is_lowercase) && name == line;
        let is_name = !name.is_empty()
            && name.len() <= LONGEST_NAME
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | ' '));
        (is_box_edge && name.is_empty() || is_name && !is_markdown && (has_signs || is_shouted))
            .then_some(())?;
        let opened = MARKER_OPENINGS.iter().find_map(|opening| name.strip_prefix(opening));
        let ended = MARKER_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
        let name = opened.or(ended).unwrap_or(name);
        let says = |word: &str, sense| words::means(word.strip_suffix('s').unwrap_or(word), sense);
        let is_edge = |word: &&str| says(word, Sense::Begin) || says(word, Sense::End) || *word == "of";
        Some(Self {
            span,
            subject: words::split(name).filter(|word| !is_edge(word)).collect(),
            begins: opened.is_some() || words::split(name).any(|word| says(word, Sense::Begin)),
            ends: ended.is_some() || words::split(name).any(|word| says(word, Sense::End)),
            has_underscore: line.contains('_'),
            is_box_edge,
        })
    }

    fn may_mark_draft(&self, target: Type<'_>) -> bool {
        let is_data = |word: &&str| words::senses(word).has_any(&[Sense::Attribute, Sense::Amount]);
        !self.subject.is_empty()
            && !self.subject.iter().any(is_data)
            && holds(self.subject.iter().copied(), target) != Holds::Answer
    }

    /// Whether it counts with no partner. A heading may say 以下为合同信息, and a last line "(task complete)".
    fn counts_alone(&self, target: Type<'_>) -> bool {
        let is_code = self.subject.iter().all(|word| word.is_ascii()) && (self.begins || self.has_underscore);
        self.may_mark_draft(target)
            && (is_code || holds(self.subject.iter().copied(), target) == Holds::Aside)
    }

    fn is_closed_by(&self, closer: &Self) -> bool {
        let stems = |line: &Self| -> Vec<_> {
            line.subject.iter().map(|word| words::stem(word.strip_suffix("ing").unwrap_or(word))).collect()
        };
        self.is_box_edge && closer.is_box_edge && closer.subject.is_empty()
            || !closer.begins && (self.begins && closer.ends || stems(self) == stems(closer))
    }
}

/// The marker lines that lie wholly in this part of the reply.
fn marker_lines(reply: &str, within: Range<usize>) -> impl DoubleEndedIterator<Item = MarkerLine<'_>> {
    reply.get(within).unwrap_or_default().split_inclusive('\n').filter_map(move |line| {
        let start = line.as_ptr().addr() - reply.as_ptr().addr();
        let is_whole = (start == 0 || reply[..start].ends_with('\n'))
            && (line.ends_with('\n') || start + line.len() == reply.len());
        is_whole.then(|| MarkerLine::of(reply, start..start + line.len()))?
    })
}

/// Passes over the first candidate if it stands amid prose in such a marker, and at most one other follows.
pub(super) fn skip_marked_draft(reply: &str, target: Type<'_>, tape: &mut Tape) {
    let (draft, answer) = match (&tape.alike.earlier[..], tape.alike.last) {
        ([], Some(only)) => (only, None),
        (&[first], last) => (first, last),
        _ => return,
    };
    let limit = answer.map_or(reply.len(), |answer| answer.start);
    let from = tape.skipped.iter().map(|skipped| skipped.end).rfind(|&end| end <= draft.start).unwrap_or(0);
    // What came before a line that ends something is over.
    let open = marker_lines(reply, from..draft.start).rev().take(NEAREST).take_while(|line| !line.ends);
    let openers: Vec<_> = open.filter(|line| line.may_mark_draft(target)).collect();
    let closers: Vec<_> = marker_lines(reply, draft.end..limit).take(NEAREST).collect();
    let pair = openers
        .iter()
        .find_map(|opener| Some((opener, closers.iter().find(|closer| opener.is_closed_by(closer))?)));
    let (before, after) = (&reply[..draft.start], &reply[draft.end..]);
    let stretch = match pair {
        Some((opener, closer)) => {
            let has_prose = has_words(without_fence(&before[opener.span.end..]))
                || has_words(&reply[draft.end..closer.span.start]);
            has_prose.then_some(opener.span.start..closer.span.end)
        }
        None => {
            let closer = closers.iter().find(|line| line.ends && line.counts_alone(target));
            closer.filter(|_| is_inside_line(before, after)).map(|closer| from..closer.span.end)
        }
    };
    match (stretch, answer) {
        (Some(stretch), Some(answer)) => {
            // In a marker of its own, the later value is the next of several.
            let is_next = marker_lines(reply, stretch.end..limit).any(|line| line.may_mark_draft(target));
            if !is_next && tape.skipped.last().is_none_or(|skipped| skipped.end <= stretch.end) {
                tape.skip(stretch);
                tape.last_draft = Some(draft);
                tape.alike.push(answer);
            }
        }
        (Some(stretch), None) if has_words(&reply[stretch.end..]) => {
            tape.skip(stretch.start..reply.len());
            tape.problem.get_or_insert(Problem::NoJson);
        }
        (None, None) if closers.is_empty() && is_inside_line(before, after) => {
            if let Some(opener) = openers.iter().find(|line| line.begins && line.counts_alone(target)) {
                tape.skip(opener.span.start..reply.len());
                tape.problem.get_or_insert(Problem::Truncated(Cut::InReasoning));
            }
        }
        _ => {}
    }
}
