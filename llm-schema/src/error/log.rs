//! Collects issues and notes while a value is read or checked.
//!
//! No path is kept on the way down. An entry starts with an empty one, and each container that
//! finds new entries after reading a child puts that child's name in front.

use std::borrow::Cow;

use super::issue::{Issue, Layer, locate};
use super::note::{Change, Note, Repair};
use super::path::{Path, Segment};
use super::problem::Problem;
use super::{Error, clipped};

pub(crate) const DEFAULT_MAX_ISSUES: usize = 100;

#[derive(Default)]
pub struct Log {
    issues: Vec<Issue>,
    pub(crate) notes: Vec<Note>,
    pub(crate) max_issues: usize,
    pub(crate) max_notes: usize,
    pub(crate) tally: Tally,
}

/// Counts that go on past the limits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub faults: usize,
    /// The faults that are more than a failed check.
    pub mismatches: usize,
    pub omitted_notes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mark {
    issues: usize,
    notes: usize,
}

impl Log {
    #[inline]
    pub(crate) fn new(max_issues: usize, max_notes: usize) -> Self {
        Self { max_issues, max_notes, ..Self::default() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn mark(&self) -> Mark {
        Mark { issues: self.issues.len(), notes: self.notes.len() }
    }

    /// Puts everything logged since `mark` under a key or an index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn nest(&mut self, mark: Mark, segment: impl Fn() -> Segment) {
        if self.mark() != mark {
            self.prepend(mark, segment);
        }
    }

    #[cold]
    fn prepend(&mut self, mark: Mark, segment: impl Fn() -> Segment) {
        for issue in self.issues.get_mut(mark.issues..).unwrap_or_default() {
            issue.path.prepend(segment());
        }
        for note in self.notes.get_mut(mark.notes..).unwrap_or_default() {
            note.path.prepend(segment());
        }
    }

    pub(crate) fn keeps_issues(&self) -> bool {
        self.issues.len() < self.max_issues
    }

    #[cold]
    pub(crate) fn fault(&mut self, problem: Problem, offset: Option<usize>, found: Option<&str>) {
        self.tally.faults += 1;
        self.tally.mismatches += usize::from(problem.code().layer() != Layer::Business);
        if self.keeps_issues() {
            self.issues.push(Issue::new(problem, offset, found.map(clipped)));
        }
    }

    pub(crate) fn note(&mut self, change: Change, original: &str) {
        self.add_note(change, || Cow::Owned(clipped(original)));
    }

    /// The commonest repair allocates nothing for its text.
    pub(crate) fn note_extra_comma(&mut self) {
        self.add_note(Repair::ExtraComma.into(), || Cow::Borrowed(","));
    }

    #[inline]
    fn add_note(&mut self, change: Change, original: impl FnOnce() -> Cow<'static, str>) {
        if self.notes.len() < self.max_notes {
            self.notes.push(Note { change, path: Path::default(), original: original() });
        } else {
            self.tally.omitted_notes += 1;
        }
    }

    /// Puts everything that is logged under a path, given outermost first.
    pub(crate) fn nest_all<'s>(&mut self, path: impl DoubleEndedIterator<Item = &'s Segment>) {
        path.rev().for_each(|segment| self.nest(Mark { issues: 0, notes: 0 }, || segment.clone()));
    }

    pub(crate) fn roll_back(&mut self, mark: Mark, tally: Tally) {
        self.issues.truncate(mark.issues);
        self.notes.truncate(mark.notes);
        self.tally = tally;
    }

    /// Points the issues since `mark` at one place, as they came from a text other than the reply.
    pub(crate) fn pin(&mut self, mark: Mark, offset: Option<usize>) {
        self.issues.iter_mut().skip(mark.issues).for_each(|issue| issue.offset = offset);
    }

    pub(crate) fn into_error(mut self, reply: &str) -> Error {
        locate(&mut self.issues, reply);
        let omitted = self.tally.faults - self.issues.len();
        Error::new(self.issues, omitted)
    }
}
