//! Markers in no known notation, which show only by standing on lines of their own: `MULL_START` … `MULL_END`,
//! `<<<plan` … `plan>>>`, （以下为草稿）…（草稿完）, or the top and the bottom of a box.

use std::ops::Range;

use super::lead_in::without_fence;
use super::naming::{Holds, holds};
use super::prose::{ends_line, introduces, is_inside_line, starts_line, without_number};
use super::tape::Tape;
use crate::error::problem::{Cut, Problem};
use crate::locale::words::{self, Sense, has_words};
use crate::locale::zh::words::{MARKER_ENDINGS, MARKER_OPENINGS};
use crate::schema::graph::Type;
use crate::syntax::markup::{self, LONGEST_MARKER, Markup};

/// A longer name is a sentence.
const LONGEST_NAME: usize = 30;
/// Only so many such lines on each side of a value are paired.
const NEAREST: usize = 8;

struct MarkerLine<'r> {
    span: Range<usize>,
    signs: Signs,
    /// Its words, without those for its beginning or its end.
    subject: Vec<&'r str>,
    begins: bool,
    ends: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Signs {
    /// Those of a program: `X_START`, `/end_x`, `<<<x`. Prose has no use for them.
    Code,
    /// Brackets or single asterisks, which prose puts around a remark.
    Brackets,
    Box,
}

impl Signs {
    /// None for Markdown, a prompt, a bullet, an emoji, a quotation, and a tag that the scanner has dealt with.
    fn of(line: &str, name: &str) -> Option<Self> {
        let first = line.chars().next()?;
        let is_tag = matches!(markup::at(line), Ok((Markup::Marker(_), len)) if len == line.len());
        let is_bullet = line.trim_start_matches('#').get(1..).is_some_and(|rest| rest.starts_with(' '))
            || line.trim_start_matches(['#', '>']).starts_with(' ');
        match first {
            '┌'..='┛' | '╒'..='╝' | '╭'..='╰' => Some(Self::Box),
            '(' | '（' | '〈' | '《' | '「' => {
                (!line.ends_with(char::is_alphanumeric)).then_some(Self::Brackets)
            }
            _ if is_tag || is_bullet || line.starts_with("**") || line.starts_with("~~") => None,
            '*' => line.ends_with('*').then_some(Self::Brackets),
            '`' | '|' | '"' | '\'' | '[' => None,
            _ if first.is_ascii_punctuation() || line.ends_with(">>") => Some(Self::Code),
            _ => (name == line && name.contains('_') && !name.contains(char::is_lowercase))
                .then_some(Self::Code),
        }
    }
}

impl<'r> MarkerLine<'r> {
    fn of(reply: &'r str, span: Range<usize>) -> Option<Self> {
        let line = Some(reply[span.clone()].trim()).filter(|line| line.len() <= LONGEST_MARKER)?;
        let name = line.trim_matches(|c: char| !c.is_alphanumeric());
        let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | ' ');
        (name.len() <= LONGEST_NAME && name.chars().all(in_name)).then_some(())?;
        let signs = Signs::of(line, name).filter(|signs| !name.is_empty() || *signs == Signs::Box)?;
        let opened = MARKER_OPENINGS.iter().find_map(|opening| name.strip_prefix(opening));
        let ended = MARKER_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
        let name = opened.or(ended).unwrap_or(name);
        let says = |word: &str, sense| words::means(word.strip_suffix('s').unwrap_or(word), sense);
        let is_edge = |word: &&str| says(word, Sense::Begin) || says(word, Sense::End) || *word == "of";
        Some(Self {
            span,
            signs,
            subject: words::split(name).filter(|word| !is_edge(word)).collect(),
            begins: opened.is_some()
                || line.starts_with("<<")
                || words::split(name).any(|word| says(word, Sense::Begin)),
            ends: ended.is_some()
                || line.ends_with(">>")
                || words::split(name).any(|word| says(word, Sense::End)),
        })
    }

    /// Not if it names the answer or a field's kind, or has a number, which marks one of several answers.
    fn may_mark_draft(&self, target: Type<'_>) -> bool {
        let is_of_answer = |word: &&str| {
            let senses = [Sense::Attribute, Sense::Amount, Sense::Final, Sense::Alternative];
            words::senses(word).has_any(&senses) || word.len() == 1 || without_number(word) != *word
        };
        !self.subject.is_empty()
            && !self.subject.iter().any(is_of_answer)
            && self.holds(target) != Holds::Answer
    }

    fn holds(&self, target: Type<'_>) -> Holds {
        holds(self.subject.iter().copied(), target)
    }

    /// Whether it counts without a partner. （以下为合同信息） may be a heading, and "(task complete)" a remark.
    fn is_surely_marker(&self, target: Type<'_>) -> bool {
        self.signs == Signs::Code || self.holds(target) == Holds::Aside
    }

    fn is_closed_by(&self, closer: &Self) -> bool {
        let stems = |line: &Self| -> Vec<_> {
            line.subject.iter().map(|word| words::stem(word.strip_suffix("ing").unwrap_or(word))).collect()
        };
        self.signs == closer.signs
            && match self.signs {
                Signs::Code => self.begins && closer.ends,
                Signs::Brackets => closer.ends && stems(self) == stems(closer),
                Signs::Box => closer.subject.is_empty(),
            }
    }
}

/// The marker lines that lie wholly in this part of the reply. A name such as `_end_x_` needs no line of its own.
fn marker_lines(reply: &str, within: Range<usize>) -> impl DoubleEndedIterator<Item = MarkerLine<'_>> {
    let marker = move |text: &str| {
        let start = text.as_ptr().addr() - reply.as_ptr().addr();
        MarkerLine::of(reply, start..start + text.len())
    };
    reply.get(within).unwrap_or_default().split_inclusive('\n').flat_map(move |line| {
        let start = line.as_ptr().addr() - reply.as_ptr().addr();
        let is_whole = (start == 0 || reply[..start].ends_with('\n'))
            && (line.ends_with('\n') || start + line.len() == reply.len());
        let whole = is_whole.then(|| marker(line)).flatten();
        let is_name = |word: &&str| {
            word.starts_with('_') && word.ends_with('_') && word.trim_matches('_').contains('_')
        };
        let inside = if whole.is_some() { "" } else { line };
        whole.into_iter().chain(inside.split_whitespace().filter(is_name).filter_map(marker))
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
    let from = tape.unskipped_from(draft.start);
    // A line that ends something has closed the openers before it.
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
            let is_presented = ends_line(after) && (starts_line(before) || introduces(before));
            // In doubt, a value stays the rival of a later one, and the answer if it is presented as one.
            let counts = opener.holds(target) == Holds::Aside
                || match opener.signs {
                    Signs::Code => answer.is_none() || !is_presented,
                    Signs::Brackets | Signs::Box => answer.is_none() && !is_presented,
                };
            (has_prose && counts).then_some(opener.span.start..closer.span.end)
        }
        None => {
            let closer = closers
                .iter()
                .find(|line| line.ends && line.may_mark_draft(target) && line.is_surely_marker(target));
            closer
                .filter(|_| answer.is_none() && is_inside_line(before, after))
                .map(|closer| from..closer.span.end)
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
            if let Some(opener) = openers.iter().find(|line| line.begins && line.is_surely_marker(target)) {
                tape.skip(opener.span.start..reply.len());
                tape.problem.get_or_insert(Problem::Truncated(Cut::InReasoning));
            }
        }
        _ => {}
    }
}
