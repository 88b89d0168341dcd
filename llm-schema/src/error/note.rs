//! What was changed or supplied to read a reply.

use std::borrow::Cow;

use super::path::Path;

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
#[derive(Clone, PartialEq)]
pub struct Note {
    pub(crate) change: Change,
    pub(crate) path: Path,
    pub(crate) original: Cow<'static, str>,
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
        &self.path
    }

    /// The text that was replaced, clipped and on one line; empty where something was absent.
    pub fn original(&self) -> &str {
        &self.original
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Repair(Repair),
    Coercion(Coercion),
    DroppedKey,
    Default,
    Fallback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repair {
    ExtraComma,
    MissingComma,
    Quotes,
    FullWidth,
    Space,
    Comment,
    Literal,
    RawBreak,
    Escape,
    InnerQuotes,
    BareText,
    NumberSpelling,
    DoubledBraces,
    Encoded,
    MissingBracket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coercion {
    Name,
    RepeatedKey,
    Number,
    Unit,
    Nothing,
    Bool,
    Date,
    Text,
    Wrapped,
    Unwrapped,
    Wrapper,
}

impl From<Repair> for Change {
    fn from(repair: Repair) -> Self {
        Self::Repair(repair)
    }
}

impl From<Coercion> for Change {
    fn from(coercion: Coercion) -> Self {
        Self::Coercion(coercion)
    }
}
