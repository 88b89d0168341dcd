//! What was changed or supplied to read a reply.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::change::{Change, Repair};
use super::path::{Path, Segment};
use super::{CLIP, clip_onto};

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
    /// In the arena's text.
    original: Range<usize>,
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
        self.arena.as_ref().and_then(|arena| arena.paths().get(self.index)).unwrap_or(&ROOT)
    }

    /// The text that was replaced, clipped and on one line; empty where something was absent.
    pub fn original(&self) -> &str {
        match &self.arena {
            _ if self.change == Change::Repair(Repair::ExtraComma) => ",",
            Some(arena) => &arena.originals[self.original.clone()],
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
    originals: String,
    nests: Vec<Nest>,
    /// Most callers never look at a path, so none is built before one does.
    paths: OnceLock<Vec<Path>>,
}

/// A run of notes that stand under one key or index. Inner ones come first.
struct Nest {
    notes: Range<usize>,
    segment: Segment,
}

impl Arena {
    fn paths(&self) -> &[Path] {
        self.paths.get_or_init(|| {
            let mut paths = vec![Path::ROOT; self.nests.last().map_or(0, |nest| nest.notes.end)];
            for nest in &self.nests {
                paths[nest.notes.clone()].iter_mut().for_each(|path| path.prepend(nest.segment.clone()));
            }
            paths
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

    #[inline]
    pub fn add(&mut self, change: Change, original: &str) {
        if self.notes.len() >= self.most {
            self.omitted += 1;
            return;
        }
        let start = self.originals.len();
        if !original.is_empty() {
            self.originals.reserve(2 * CLIP);
            clip_onto(&mut self.originals, original, CLIP);
        }
        let (index, original) = (self.notes.len(), start..self.originals.len());
        self.notes.push(Note { change, index, original, arena: None });
    }

    /// Puts the notes from the one at `first` on under a key or an index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn nest(&mut self, first: usize, segment: impl FnOnce() -> Segment) {
        if first < self.notes.len() {
            self.add_nest(first, segment());
        }
    }

    #[inline(never)]
    fn add_nest(&mut self, first: usize, segment: Segment) {
        self.nests.push(Nest { notes: first..self.notes.len(), segment });
    }

    pub fn roll_back(&mut self, to: NoteCount) {
        if let Some(first) = self.notes.get(to.kept) {
            self.originals.truncate(first.original.start);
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
        let arena = Arc::new(Arena { originals, nests, paths: OnceLock::new() });
        self.notes.iter_mut().for_each(|note| note.arena = Some(Arc::clone(&arena)));
    }
}
