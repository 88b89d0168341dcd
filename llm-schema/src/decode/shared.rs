//! An object whose members several readers share: a tag and its variant, or a struct and what is
//! flattened into it. One pass lists where the members are, and each reader claims its own.

use super::decoder::{Checkpoint, Decoder, Erased};
use super::reshape::read_reshaped;
use super::unknown_keys::{Expected, UnknownMember, drop_or_refuse};
use crate::syntax::key::Key;
use crate::syntax::lexer::Position;
use crate::syntax::lookahead::Bracket;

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

    /// The entries that had been claimed then.
    pub fn claimed(&self, then: Claims) -> &[usize] {
        &self.claimed[..then.claimed]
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

/// Runs `read` with the object here, in whatever form it was written, as the shared one.
pub(crate) fn read_shared(decoder: &mut Decoder<'_>, read: Erased<'_>) -> bool {
    if decoder.shared.is_some() {
        return read(decoder);
    }
    read_reshaped(decoder, Bracket::Curly, &mut |decoder| {
        let Some(object) = list_members(decoder) else { return false };
        lend(decoder, object);
        let is_read = read(decoder);
        decoder.shared.take().and_then(|object| leave(decoder, *object)).is_some() && is_read
    })
}

fn list_members<'a>(decoder: &mut Decoder<'a>) -> Option<Box<SharedObject<'a>>> {
    decoder.check_stack()?;
    // Values are skipped here and read later, and those inside them may be tables too.
    decoder.lexer.remember_ends();
    let (start, outer_depth) = (decoder.lexer.pos, decoder.lexer.depth);
    let mut open = decoder.lexer.open(Bracket::Curly);
    let (inner_depth, mut entries) = (decoder.lexer.depth, Vec::new());
    while decoder.lexer.next_member(&mut open) {
        let (key, value_at) = (decoder.lexer.key(open)?, decoder.lexer.pos);
        decoder.lexer.skip()?;
        entries.push(Entry { key, value: value_at..decoder.lexer.pos, is_claimed: false });
    }
    decoder.lexer.halt.is_none().then(|| {
        Box::new(SharedObject {
            start,
            end: decoder.lexer.pos,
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
pub(crate) fn lend<'a>(decoder: &mut Decoder<'a>, object: Box<SharedObject<'a>>) {
    decoder.lexer.seek(object.start, Position::Member);
    decoder.lexer.depth = object.outer_depth;
    *decoder.shared = Some(object);
}

fn leave<'a>(decoder: &mut Decoder<'a>, object: SharedObject<'a>) -> Option<()> {
    decoder.lexer.seek(object.end, Position::Member);
    decoder.lexer.depth = object.outer_depth;
    if object.ignores_rest || object.claimed.len() == object.entries.len() {
        return decoder.lexer.halt.is_none().then_some(());
    }
    let unclaimed = object.entries.into_iter().filter(|entry| !entry.is_claimed);
    let unknown = unclaimed.map(|Entry { mut key, value, .. }| {
        key.is_doubtful |= object.has_absent_group && decoder.schema.graph().knows_key(&key.text);
        UnknownMember { key, value: &decoder.lexer.text[value] }
    });
    drop_or_refuse(
        decoder,
        object.start,
        &unknown.collect::<Vec<_>>(),
        &object.expected,
        !object.claimed.is_empty(),
    )
}

/// Runs `read` on the value of one of the shared object's entries, and claims it.
pub(crate) fn in_entry<'a, T>(
    decoder: &mut Decoder<'a>,
    index: usize,
    read: impl FnOnce(&mut Decoder<'a>) -> Option<T>,
) -> Option<T> {
    let mut object = decoder.shared.take()?;
    object.enter(decoder, index);
    let value = read(decoder);
    lend(decoder, object);
    value
}

pub(crate) fn each_unclaimed<'a>(
    decoder: &mut Decoder<'a>,
    read: &mut dyn FnMut(&mut Decoder<'a>, &Key<'a>),
) {
    let Some(mut object) = decoder.shared.take() else { return };
    for index in 0..object.entries.len() {
        if !object.entries[index].is_claimed {
            object.enter(decoder, index);
            read(decoder, &object.entries[index].key);
        }
    }
    lend(decoder, object);
}

/// Whether a flattened option failed with none of its keys written, and so is just absent.
pub(crate) fn forgive_absent_group(decoder: &mut Decoder<'_>, start: Checkpoint) -> bool {
    let (Some(object), Some(before)) = (&*decoder.shared, start.claims) else { return false };
    if object.claimed.len() > before.claimed {
        return false;
    }
    let absent = object.expected.absent[before.absent..].to_vec();
    if !decoder.rewind(&start) {
        return false;
    }
    decoder.shared.as_mut().is_some_and(|object| {
        object.expected.absent.extend(absent);
        object.has_absent_group = true;
        true
    })
}
