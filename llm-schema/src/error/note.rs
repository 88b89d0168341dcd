//! What was changed or supplied to read a reply.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::change::{Change, Repair};
use super::evidence::{Evidence, Mentions};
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
    /// Where the document has each `grounded` value.
    pub evidence: Evidence,
}

impl<T> Parsed<T> {
    /// The bytes of the document that give the `grounded` value at a path, such as `bids[0].amount`.
    pub fn evidence(&self, path: &str) -> Option<Range<usize>> {
        self.evidence.get(path)
    }
}

/// One repair, coercion, dropped key or default used.
///
/// It serializes with `kind`, `path`, `message` and `original`.
#[derive(Clone)]
pub struct Note {
    pub(crate) change: Change,
    /// Its place among the reply's notes.
    index: usize,

    /// None if no note of the reply has a text or a path.
    arena: Option<Arc<SharedArena>>,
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

    /// The same note at another path.
    #[cfg(feature = "split")]
    pub(crate) fn moved_to(&self, path: Path) -> Self {
        let details = OnceLock::from(vec![(path, self.original().to_owned())]);
        Self { change: self.change, index: 0, arena: Some(Arc::new(SharedArena(Arena::default(), details))) }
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
#[derive(Default)]
struct Arena {
    entries: Vec<Entry>,
    /// Each note's text as it was written, one after another.
    originals: String,
    nests: Vec<Nest>,
    /// The mentions of each grounded value, with the place of its entry. Such a value has an entry
    /// so that it gets its path, and is forgotten, as a note is.
    claims: Vec<(usize, Mentions)>,
}

/// A finished arena. Most callers never look at a note's path or text, so none is built before
/// one does.
struct SharedArena(Arena, OnceLock<Vec<(Path, String)>>);

#[derive(Clone, Copy)]
struct Entry {
    /// It means nothing in the entry of a grounded value.
    change: Change,
    /// The bytes of its text.
    len: u16,
}

/// A run of notes that stand under one key or index. Inner ones come first.
struct Nest {
    notes: Range<usize>,
    segment: Segment,
    /// A model repeats a slip in every item, so one nest may cover several items with a note each.
    has_item_each: bool,
}

impl Arena {
    /// The path of each entry.
    fn paths(&self) -> Vec<Path> {
        let mut paths = vec![Path::ROOT; self.entries.len()];
        for nest in &self.nests {
            for (offset, path) in paths[nest.notes.clone()].iter_mut().enumerate() {
                path.prepend(match nest.segment {
                    Segment::Index(first) if nest.has_item_each => Segment::Index(first + offset),
                    _ => nest.segment.clone(),
                });
            }
        }
        paths
    }
}

impl SharedArena {
    fn details(&self) -> &[(Path, String)] {
        let Arena { entries, originals, .. } = &self.0;
        self.1.get_or_init(|| {
            let texts = entries.iter().scan(originals.as_str(), |rest, entry| {
                let text;
                (text, *rest) = rest.split_at(entry.len.into());
                Some(clipped(text))
            });
            self.0.paths().into_iter().zip(texts).collect()
        })
    }
}

/// Collects a reply's notes, with no allocation for each.
pub(crate) struct Notes {
    arena: Arena,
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
        Self { arena: Arena::default(), most, omitted: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(&self) -> usize {
        self.arena.entries.len()
    }

    #[inline]
    pub fn count(&self) -> NoteCount {
        NoteCount { kept: self.len(), omitted: self.omitted }
    }

    #[inline]
    pub fn add(&mut self, change: Change, original: &str) {
        if self.len() - self.arena.claims.len() >= self.most {
            self.omitted += 1;
            return;
        }
        let Arena { entries, originals, .. } = &mut self.arena;
        let start = originals.len();
        if original.len() > CLIP * 4 {
            originals.extend(original.chars().take(CLIP + 1));
        } else if !original.is_empty() {
            originals.reserve(CLIP * 2);
            originals.push_str(original);
        }
        if entries.len() == entries.capacity() {
            entries.reserve(128);
        }
        entries.push(Entry { change, len: (originals.len() - start) as u16 });
    }

    /// Keeps where the document has a grounded value. No limit applies.
    pub fn claim(&mut self, mentions: Mentions) {
        self.arena.claims.push((self.len(), mentions));
        self.arena.entries.push(Entry { change: Change::Default, len: 0 });
    }

    /// The path and the mentions of each grounded value.
    pub fn claims(&self) -> Vec<(Path, Mentions)> {
        let mut paths = if self.arena.claims.is_empty() { Vec::new() } else { self.arena.paths() };
        let claims = self.arena.claims.iter();
        claims.map(|(entry, mentions)| (std::mem::take(&mut paths[*entry]), mentions.clone())).collect()
    }

    /// Puts the notes from the one at `first` on under a key or an index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn nest(&mut self, first: usize, segment: impl FnOnce() -> Segment) {
        if first < self.len() {
            match segment() {
                Segment::Index(index) if self.extend_run(first, index) => {}
                segment => self.add_nest(first, segment),
            }
        }
    }

    /// Adds an item's only note to the run of such items before it, if there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn extend_run(&mut self, first: usize, index: usize) -> bool {
        let end = self.len();
        match self.arena.nests.last_mut() {
            Some(Nest { notes: run, segment: Segment::Index(start), has_item_each: true })
                if first + 1 == end && run.end == first && *start + (first - run.start) == index =>
            {
                run.end = end;
                true
            }
            _ => false,
        }
    }

    #[inline(never)]
    fn add_nest(&mut self, first: usize, segment: Segment) {
        let notes = first..self.len();
        let has_item_each = notes.len() == 1 && matches!(segment, Segment::Index(_));
        self.arena.nests.push(Nest { notes, segment, has_item_each });
    }

    pub fn roll_back(&mut self, to: NoteCount) {
        let Arena { entries, originals, nests, claims } = &mut self.arena;
        if to.kept < entries.len() {
            claims.truncate(claims.partition_point(|(entry, _)| *entry < to.kept));
            let removed: usize = entries.drain(to.kept..).map(|entry| usize::from(entry.len)).sum();
            originals.truncate(originals.len() - removed);
            let kept = nests.partition_point(|nest| nest.notes.end <= to.kept);
            let run =
                nests.drain(kept..).next().filter(|nest| nest.has_item_each && nest.notes.start < to.kept);
            nests.extend(run.map(|run| Nest { notes: run.notes.start..to.kept, ..run }));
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
        self.attach_with(value, Evidence::default())
    }

    #[inline]
    pub fn attach_with<T>(&mut self, value: T, evidence: Evidence) -> Parsed<T> {
        let notes = if self.arena.entries.is_empty() { Vec::new() } else { self.finish() };
        Parsed { value, notes, omitted_notes: self.omitted, evidence }
    }

    fn finish(&mut self) -> Vec<Note> {
        let notes = |Arena { entries, claims, .. }: &Arena, arena: Option<&Arc<SharedArena>>| {
            let note =
                |(index, entry): (usize, &Entry)| Note { change: entry.change, index, arena: arena.cloned() };
            let mut notes: Vec<_> = entries.iter().enumerate().map(note).collect();
            if !claims.is_empty() {
                notes.retain(|note| claims.binary_search_by_key(&note.index, |(entry, _)| *entry).is_err());
            }
            notes
        };
        if self.arena.originals.is_empty() && self.arena.nests.is_empty() {
            return notes(&self.arena, None);
        }
        let shared = Arc::new(SharedArena(std::mem::take(&mut self.arena), OnceLock::new()));
        notes(&shared.0, Some(&shared))
    }
}
