//! An object whose members several readers share: a tag and its variant, or a struct and what is
//! flattened into it. One pass lists where the members are, and each reader claims its own.

use super::decoder::{Checkpoint, Decoder, Erased};
use super::unknown_keys::{Expected, UnknownMember};
use crate::syntax::lexer::Position;
use crate::syntax::lookahead::Bracket;
use crate::syntax::punctuation::Key;

pub(crate) struct SharedObject<'a> {
    start: usize,
    end: usize,
    /// The decoder's depth at the object, and at its members.
    outer_depth: usize,
    inner_depth: usize,
    pub entries: Vec<Entry<'a>>,
    /// The claimed entries, in the order of their claims.
    claimed: Vec<usize>,
    pub expected: Expected,
    /// The variant is unknown or takes anything, so the keys that are left mean nothing.
    pub ignores_rest: bool,
    /// An optional flattened type was found absent, so a key of the schema's may be a part of it.
    has_absent_group: bool,
}

pub(crate) struct Entry<'a> {
    pub key: Key<'a>,
    value: std::ops::Range<usize>,
    pub is_claimed: bool,
}

/// How far a shared object's claims had got.
#[derive(Clone, Copy)]
pub(crate) struct Claims {
    claimed: usize,
    known: usize,
    absent: usize,
    denies_unknown: bool,
    ignores_rest: bool,
}

impl SharedObject<'_> {
    pub fn claims(&self) -> Claims {
        Claims {
            claimed: self.claimed.len(),
            known: self.expected.known.len(),
            absent: self.expected.absent.len(),
            denies_unknown: self.expected.denies_unknown,
            ignores_rest: self.ignores_rest,
        }
    }

    pub fn release(&mut self, to: Claims) {
        for index in self.claimed.drain(to.claimed..) {
            self.entries[index].is_claimed = false;
        }
        self.expected.known.truncate(to.known);
        self.expected.absent.truncate(to.absent);
        self.expected.denies_unknown = to.denies_unknown;
        self.ignores_rest = to.ignores_rest;
    }

    pub fn start(&self) -> usize {
        self.start
    }

    /// Claims an entry, and moves the decoder to its value.
    pub fn enter(&mut self, decoder: &mut Decoder<'_>, index: usize) {
        if !std::mem::replace(&mut self.entries[index].is_claimed, true) {
            self.claimed.push(index);
        }
        decoder.lexer.seek(self.entries[index].value.start, Position::Member);
        decoder.lexer.depth = self.inner_depth;
    }

    pub fn value_range(&self, index: usize) -> std::ops::Range<usize> {
        self.entries[index].value.clone()
    }
}

impl<'a> Decoder<'a> {
    /// Runs `read` with the object here, in whatever form it was written, as the shared one.
    pub(crate) fn sharing(&mut self, read: Erased<'_>) -> bool {
        if self.shared.is_some() {
            return read(self);
        }
        self.reshaped(Bracket::Curly, &mut |decoder| {
            let Some(object) = decoder.object() else { return false };
            decoder.lend(object);
            let is_read = read(decoder);
            decoder.shared.take().and_then(|object| decoder.leave(*object)).is_some() && is_read
        })
    }

    fn object(&mut self) -> Option<Box<SharedObject<'a>>> {
        // Values are skipped here and read later, and those inside them may be tables too.
        self.lexer.remember_ends();
        let (start, outer_depth) = (self.lexer.pos, self.lexer.depth);
        let mut open = self.lexer.open(Bracket::Curly);
        let (inner_depth, mut entries) = (self.lexer.depth, Vec::new());
        while self.lexer.next_member(&mut open) {
            let (key, value_at) = (self.lexer.key(open)?, self.lexer.pos);
            self.lexer.skip()?;
            entries.push(Entry { key, value: value_at..self.lexer.pos, is_claimed: false });
        }
        self.lexer.halt.is_none().then(|| {
            Box::new(SharedObject {
                start,
                end: self.lexer.pos,
                outer_depth,
                inner_depth,
                entries,
                claimed: Vec::new(),
                expected: Expected::default(),
                ignores_rest: false,
                has_absent_group: false,
            })
        })
    }

    /// Puts the decoder on the shared object, for the next reader to claim from.
    pub(crate) fn lend(&mut self, object: Box<SharedObject<'a>>) {
        self.lexer.seek(object.start, Position::Member);
        self.lexer.depth = object.outer_depth;
        self.shared = Some(object);
    }

    fn leave(&mut self, object: SharedObject<'a>) -> Option<()> {
        self.lexer.seek(object.end, Position::Member);
        self.lexer.depth = object.outer_depth;
        if object.ignores_rest || object.claimed.len() == object.entries.len() {
            return self.lexer.halt.is_none().then_some(());
        }
        let unclaimed = object.entries.into_iter().filter(|entry| !entry.is_claimed);
        let unknown = unclaimed.map(|Entry { mut key, value, .. }| {
            key.is_doubtful |= object.has_absent_group && self.schema.graph().knows_key(&key.text);
            UnknownMember { key, value: &self.lexer.text[value] }
        });
        self.settle(&unknown.collect::<Vec<_>>(), &object.expected, !object.claimed.is_empty())
    }

    /// Runs `read` on the value of one of the shared object's entries, and claims it.
    pub(crate) fn in_entry<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let mut object = self.shared.take()?;
        object.enter(self, index);
        let value = read(self);
        self.lend(object);
        value
    }

    pub(crate) fn each_unclaimed(&mut self, read: &mut dyn FnMut(&mut Self, &Key<'a>)) {
        let Some(mut object) = self.shared.take() else { return };
        for index in 0..object.entries.len() {
            if !object.entries[index].is_claimed {
                object.enter(self, index);
                read(self, &object.entries[index].key);
            }
        }
        self.lend(object);
    }

    /// Whether a key of a shared object may be matched despite its spelling. It may not where
    /// another of the object's readers could want it as it is.
    pub(crate) fn may_respell(&self, key: &str) -> bool {
        self.leniency.coerce && {
            let graph = self.schema.graph();
            !graph.has_catch_all() && !graph.knows_exact_key(key)
        }
    }

    /// Whether a flattened option failed with none of its keys written, and so is just absent.
    pub(crate) fn forgive_absent_group(&mut self, start: Checkpoint) -> bool {
        let (Some(object), Some(before)) = (&self.shared, start.claims) else { return false };
        if object.claimed.len() > before.claimed {
            return false;
        }
        let absent = object.expected.absent[before.absent..].to_vec();
        if !self.rewind(start) {
            return false;
        }
        self.shared.as_mut().is_some_and(|object| {
            object.expected.absent.extend(absent);
            object.has_absent_group = true;
            true
        })
    }
}
