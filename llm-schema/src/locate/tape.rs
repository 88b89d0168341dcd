//! What the scanner records of a reply: spans, and no values.

use std::ops::Range;

use super::prose::{names_alternative, repeats_heading, without_number};
use crate::error::problem::Problem;
use crate::syntax::lexer::{Bookmark, Position};
use crate::syntax::lookahead::Bracket;
use crate::syntax::markup::Enclosure;

#[derive(Default)]
pub(crate) struct Tape {
    /// Top-level values with the target's shape.
    pub alike: Candidates,
    /// Other values that stand alone in the reply, a fence or a tag.
    pub alone: Candidates,
    /// The last value with the target's shape that only an unknown marker made a draft.
    pub last_draft: Option<Candidate>,
    /// Reasoning, drafts, other notations' strings and echoes of the instruction, in order.
    pub skipped: Vec<Range<usize>>,
    /// The inside of the candidates, if the scanner was asked for it.
    pub spans: Vec<Span>,
    /// What is wrong with the reply as a whole.
    pub problem: Option<Problem>,
}

/// In the reply's order. Most replies have one, which needs no allocation.
#[derive(Default)]
pub(crate) struct Candidates {
    pub earlier: Vec<Candidate>,
    pub last: Option<Candidate>,
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub start: usize,
    pub end: usize,
    pub condition: Condition,
    pub packing: Packing,
    pub enclosure: Enclosure,
    /// Where its spans start and end on the tape.
    pub spans: (usize, usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    /// Whole, at least after repairs.
    Whole,
    /// The text after its closing bracket goes on with it.
    ClosedEarly,
    Broken {
        is_unclosed: bool,
    },
}

/// How a candidate holds the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    Direct,
    /// Under its only key, which reads as a container.
    Wrapped,
    /// Under its only key, which is not understood. It is never the answer, but may rival it.
    UnderUnknownKey,
    /// As a tool call's arguments or a schema's properties, beside the other keys of those.
    Framed,
    /// As a tool call's arguments, each in tags of its own.
    Call,
    /// Escaped as for a string, without the quotes around one.
    Escaped,
    /// A list's items, one after another with no brackets around them.
    Lines,
}

/// A bracket, a key or a scalar.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub kind: SpanKind,
    position: Position,
    depth: u16,
    /// For a closing bracket, where its container starts.
    pub start: usize,
    pub end: usize,
}

impl Span {
    #[inline]
    pub fn new(kind: SpanKind, at: Bookmark, end: usize) -> Self {
        // The limit on depth is far below this.
        Self { kind, position: at.position, depth: at.depth as u16, start: at.pos, end }
    }

    /// Where to read it from.
    #[inline]
    pub fn at(&self) -> Bookmark {
        Bookmark { pos: self.start, depth: self.depth.into(), position: self.position }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SpanKind {
    Open(Bracket),
    Key,
    Scalar,
    Close,
}

impl Candidates {
    pub fn push(&mut self, candidate: Candidate) {
        self.earlier.extend(self.last.replace(candidate));
    }

    /// Removes those that start at `start` or later, and gives the last of them.
    fn remove_from(&mut self, start: usize) -> Option<Candidate> {
        let removed = self.last.filter(|last| last.start >= start);
        while self.last.is_some_and(|last| last.start >= start) {
            self.last = self.earlier.pop();
        }
        removed
    }
}

impl Tape {
    /// The values among which the answer is.
    pub fn candidates(&self) -> &Candidates {
        if self.alike.last.is_some() || self.problem.is_some() { &self.alike } else { &self.alone }
    }

    /// Where the last skipped stretch before this offset ends.
    pub fn unskipped_from(&self, at: usize) -> usize {
        self.skipped.iter().map(|skipped| skipped.end).rfind(|&end| end <= at).unwrap_or(0)
    }

    /// The answer with the prose around it, up to what was skipped or to the candidate before.
    pub fn around(&self, reply: &str, answer: &Candidate) -> Range<usize> {
        let previous = self.candidates().earlier.last().map(|other| other.start..other.end);
        let others = || self.skipped.iter().chain(&previous);
        let start = others().map(|other| other.end).filter(|&end| end <= answer.start).max();
        let end = others().map(|other| other.start).filter(|&start| start >= answer.end).min();
        start.unwrap_or(0)..end.unwrap_or(reply.len())
    }

    /// A draft gives way to a later answer, but not to an earlier one, nor if it is one of several: in
    /// `<option_a>`, or in a tag or under a heading like the answer's.
    pub fn rival_draft(&self, reply: &str, answer: &Candidate) -> Option<Candidate> {
        let tag = |value: &Candidate| {
            let name = value.enclosure.tag.map(|(start, end)| &reply[start..end])?;
            // `<unused95>` ends what `<unused94>` began.
            reply[value.end..].contains(&format!("</{name}>")).then(|| without_number(name))
        };
        self.last_draft.filter(|draft| {
            let stretch = || self.skipped.iter().find(|stretch| stretch.contains(&draft.start));
            draft.start > answer.start
                || tag(draft).is_some_and(|own| tag(answer) == Some(own))
                || stretch()
                    .map(|own| &reply[own.clone()])
                    .is_some_and(|own| names_alternative(own) || repeats_heading(own))
        })
    }

    /// Passes over a stretch that ends past every candidate, or at the start of one that is not
    /// recorded yet. Gives the last value with the target's shape that was in it.
    pub fn skip(&mut self, stretch: Range<usize>) -> Option<Candidate> {
        while self.skipped.pop_if(|inner| inner.start >= stretch.start).is_some() {}
        self.last_draft.take_if(|draft| draft.start >= stretch.start);
        self.alone.remove_from(stretch.start);
        let removed = self.alike.remove_from(stretch.start);
        self.skipped.push(stretch);
        removed
    }
}
