//! What was changed or supplied to read a reply.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::change::{Change, Repair};
use super::path::{Path, Segment};
use super::{CLIP, clipped};

/// A value, with everything that was done to read it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parsed<T> {
    /// The answer, which passed every check.
    pub value: T,
    /// Each repair, coercion, dropped key and default used.
    pub notes: Vec<Note>,
    /// How many more notes there were than [`Options::max_notes`](crate::Options::max_notes).
    pub omitted_notes: usize,
}

/// One repair, coercion, dropped key or default used.
///
/// It serializes with `kind`, `path`, `message` and `original`.
#[derive(Clone)]
pub struct Note {
    pub(crate) change: Change,
    /// Its place among the reply's notes.
    index: usize,
    /// Where its text starts in the arena's.
    start: usize,
    /// None if no note of the reply has a text or a path.
    arena: Option<Arc<Arena>>,
}

impl PartialEq for Note {
    fn eq(&self, other: &Self) -> bool {
        (self.change, self.path(), self.original()) == (other.change, other.path(), other.original())
    }
}

impl Note {
    /// The kind of change.
    pub fn kind(&self) -> NoteKind {
        match self.change {
            Change::Repair(_) => NoteKind::Repair,
            Change::Coercion(_) => NoteKind::Coercion,
            Change::DroppedKey => NoteKind::DroppedKey,
            Change::Default => NoteKind::Default,
            Change::Fallback => NoteKind::Fallback,
        }
    }

    /// The value that was changed, or the object or list whose punctuation was.
    pub fn path(&self) -> &Path {
        static ROOT: Path = Path::ROOT;
        self.arena.as_ref().and_then(|arena| arena.details().get(self.index)).map_or(&ROOT, |(path, _)| path)
    }

    /// The text that was replaced, clipped and on one line; empty where something was absent.
    pub fn original(&self) -> &str {
        match &self.arena {
            _ if self.change == Change::Repair(Repair::ExtraComma) => ",",
            Some(arena) => arena.details().get(self.index).map_or("", |(_, text)| text),
            None => "",
        }
    }
}

/// The kind of a [`Note`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoteKind {
    /// The text was not JSON.
    Repair,
    /// A value or a name was not in the form that the type asks for.
    Coercion,
    /// An unknown key was left out.
    DroppedKey,
    /// A field got its default.
    Default,
    /// A field was filled by its `fallback` pattern.
    Fallback,
}

impl NoteKind {
    /// `"repair"`, `"coercion"`, `"dropped_key"`, `"default"` or `"fallback"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Repair => "repair",
            Self::Coercion => "coercion",
            Self::DroppedKey => "dropped_key",
            Self::Default => "default",
            Self::Fallback => "fallback",
        }
    }
}

/// The texts and paths of one reply's notes.
struct Arena {
    /// Each note's text as it was written, one after another.
    originals: String,
    /// Where each starts, if any has a text.
    starts: Vec<usize>,
    nests: Vec<Nest>,
    /// Most callers never look at a note's path or text, so none is built before one does.
    details: OnceLock<Vec<(Path, String)>>,
}

/// A run of notes that stand under one key or index. Inner ones come first.
struct Nest {
    notes: Range<usize>,
    segment: Segment,
}

impl Arena {
    fn details(&self) -> &[(Path, String)] {
        self.details.get_or_init(|| {
            let ends = self.starts.iter().copied().skip(1).chain([self.originals.len()]);
            let texts =
                self.starts.iter().zip(ends).map(|(&start, end)| clipped(&self.originals[start..end]));
            let mut details: Vec<_> = texts.map(|text| (Path::ROOT, text)).collect();
            details.resize(
                details.len().max(self.nests.last().map_or(0, |nest| nest.notes.end)),
                Default::default(),
            );
            for nest in &self.nests {
                details[nest.notes.clone()]
                    .iter_mut()
                    .for_each(|(path, _)| path.prepend(nest.segment.clone()));
            }
            details
        })
    }
}

/// Collects a reply's notes, with no allocation for each.
pub(crate) struct Notes {
    notes: Vec<Note>,
    originals: String,
    nests: Vec<Nest>,
    most: usize,
    omitted: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct NoteCount {
    kept: usize,
    omitted: usize,
}

impl Notes {
    #[inline]
    pub fn new(most: usize) -> Self {
        Self { notes: Vec::new(), originals: String::new(), nests: Vec::new(), most, omitted: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(&self) -> usize {
        self.notes.len()
    }

    #[inline]
    pub fn count(&self) -> NoteCount {
        NoteCount { kept: self.notes.len(), omitted: self.omitted }
    }

    /// `expected` guesses how many notes there will be in all, given how many there are.
    #[inline]
    pub fn add(&mut self, change: Change, original: &str, expected: impl FnOnce(usize) -> usize) {
        let index = self.notes.len();
        if index >= self.most {
            self.omitted += 1;
            return;
        }
        if index == self.notes.capacity() && index > 0 {
            self.grow(expected(index));
        }
        let start = self.originals.len();
        if original.len() > CLIP * 4 {
            self.originals.extend(original.chars().take(CLIP + 1));
        } else if !original.is_empty() {
            self.originals.reserve(CLIP * 2);
            self.originals.push_str(original);
        }
        self.notes.push(Note { change, index, start, arena: None });
    }

    #[cold]
    fn grow(&mut self, expected: usize) {
        let count = self.notes.len();
        let factor = (expected.min(self.most) / count + 1).clamp(1, 256);
        self.notes.reserve(count * factor);
        self.nests.reserve((self.nests.len() + 1) * factor);
        self.originals.reserve(self.originals.len() * factor);
    }

    /// Puts the notes from the one at `first` on under a key or an index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn nest(&mut self, first: usize, segment: impl FnOnce() -> Segment) {
        if first < self.notes.len() {
            self.add_nest(first, segment);
        }
    }

    #[inline(never)]
    fn add_nest(&mut self, first: usize, segment: impl FnOnce() -> Segment) {
        self.nests
            .extend(std::iter::once_with(|| Nest { notes: first..self.notes.len(), segment: segment() }));
    }

    pub fn roll_back(&mut self, to: NoteCount) {
        if let Some(first) = self.notes.get(to.kept) {
            self.originals.truncate(first.start);
            self.notes.truncate(to.kept);
            self.nests.truncate(self.nests.partition_point(|nest| nest.notes.end <= to.kept));
        }
        self.omitted = to.omitted;
    }

    /// Ignores notes until the result is given to [`unmute`](Self::unmute).
    #[inline]
    pub fn mute(&mut self) -> (usize, usize) {
        (std::mem::take(&mut self.most), self.omitted)
    }

    #[inline]
    pub fn unmute(&mut self, muted: (usize, usize)) {
        (self.most, self.omitted) = muted;
    }

    #[inline]
    pub fn attach<T>(&mut self, value: T) -> Parsed<T> {
        if !(self.originals.is_empty() && self.nests.is_empty()) {
            self.share_arena();
        }
        Parsed { value, notes: std::mem::take(&mut self.notes), omitted_notes: self.omitted }
    }

    fn share_arena(&mut self) {
        let (originals, nests) = (std::mem::take(&mut self.originals), std::mem::take(&mut self.nests));
        let with_text = if originals.is_empty() { &[] } else { &self.notes[..] };
        let starts = with_text.iter().map(|note| note.start).collect();
        let arena = Arc::new(Arena { originals, starts, nests, details: OnceLock::new() });
        self.notes.iter_mut().for_each(|note| note.arena = Some(Arc::clone(&arena)));
    }
}
