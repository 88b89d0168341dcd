//! A field that is written one level too high or too low, where it is an unknown key.

use std::collections::{HashMap, HashSet};

use super::Object;
use crate::decode::decoder::Decoder;
use crate::decode::scalars::is_nothing;
use crate::locale::words::{self, Sense};
use crate::schema::names::folded;
use crate::schema::shape::Field;
use crate::syntax::lexer::{Budget, Lexer};
use crate::syntax::lookahead::Bracket;
use crate::syntax::markup::text_ending;

/// No more of an object's own objects are looked into.
const MOST_INNER: usize = 32;

/// The keys of other objects' fields that were dropped from an object. Each has the latest start of such an object.
#[derive(Default)]
pub(crate) struct Strays(HashMap<(String, Place), usize>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    depth: usize,
    /// A list's item speaks only of itself.
    is_item: bool,
}

impl Place {
    /// That of the value which has just been read from `start`.
    fn of(lexer: &Lexer<'_>, start: usize) -> Self {
        let is_item = text_ending(&lexer.text[..start], 128).trim_end().ends_with(['[', ',', '，']);
        Self { depth: lexer.depth, is_item }
    }
}

impl Strays {
    /// A key has been dropped from the object that was read from `start`.
    pub(super) fn keep(decoder: &mut Decoder<'_>, start: usize, key: &str, value: &str) {
        if decoder.schema.graph().knows_key(key) && !fits_any_object(key) && has_content(value) {
            Self::keep_all(decoder, start, vec![folded(key)]);
        }
    }

    /// The value that was read from `start` only wraps an object, as a list of one or a variant's name does.
    #[inline]
    pub fn lift(decoder: &mut Decoder<'_>, start: usize) {
        if let Some(findings) = &*decoder.findings {
            Self::keep_all(decoder, start, findings.strays.keys_at(decoder.lexer.depth + 1, start));
        }
    }

    /// The keys that were dropped from the objects at this depth, from `start` on.
    pub fn keys_at(&self, depth: usize, start: usize) -> Vec<String> {
        let found = self.0.iter().filter(|((_, place), inner)| place.depth == depth && **inner >= start);
        found.map(|((key, _), _)| key.clone()).collect()
    }

    /// These count as dropped from the value that was read from `start`.
    pub fn keep_all(decoder: &mut Decoder<'_>, start: usize, keys: Vec<String>) {
        for key in keys {
            let place = Place::of(&decoder.lexer, start);
            decoder.findings.get_or_insert_default().strays.0.insert((key, place), start);
        }
    }

    /// The text from `start` on will be read anew.
    pub fn forget_from(&mut self, start: usize) {
        self.0.retain(|_, inner| *inner < start);
    }

    /// Whether the field was dropped from a member of the object that starts at `start`. The lexer is at `depth`:
    /// past that object, or inside it if several readers share it.
    pub fn have(&self, field: &Field, start: usize, depth: usize) -> bool {
        let is_inside = |key: &str, depth| {
            self.0.get(&(folded(key), Place { depth, is_item: false })).is_some_and(|&inner| inner > start)
        };
        !self.0.is_empty() && field.keys().any(|key| is_inside(key, depth) || is_inside(key, depth + 1))
    }
}

/// Whether the key is one such as `id`, which is about the object that it stands in.
fn fits_any_object(key: &str) -> bool {
    words::senses(key).has_any(&[Sense::Annotation, Sense::Attribute])
}

fn has_content(value: &str) -> bool {
    !matches!(value, "[]" | "{}") && !is_nothing(value.trim_matches(['"', '\'']))
}

/// A member whose field is an object, and the keys that have content anywhere in it. All are folded.
pub(super) struct Inner {
    key: String,
    written: HashSet<String>,
}

impl Object<'_> {
    /// Whether the key is that of a field which one of the object's own objects lacks: `postcode` or
    /// `address.postcode` beside `address`.
    pub(super) fn belongs_inside(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let is_field = self.graph.knows_key(key) && !fits_any_object(key);
        let is_flat = || *self.is_flat.get_or_init(|| self.text.matches('{').nth(1).is_none());
        if !has_content(value) || !is_field && is_flat() {
            return false;
        }
        let all = self.inner.get_or_init(|| self.inner(budget).unwrap_or_default());
        !all.is_empty() && {
            let whole = folded(&key.replace('.', ""));
            // Beside an object that has the key, it does not show that a null one lacks it.
            let is_repeat = || all.iter().any(|inner| inner.written.contains(&whole));
            all.iter().any(|inner| {
                let lacks = |name: &str| !inner.written.contains(name) && self.may_have(&inner.key, name);
                whole.strip_prefix(&inner.key).is_some_and(lacks)
                    || is_field && lacks(&whole) && !(inner.written.is_empty() && is_repeat())
            })
        }
    }

    /// Whether the value under `member` may have the key. One that is no field's is a variant's body.
    fn may_have(&self, member: &str, key: &str) -> bool {
        let mut fields = self.graph.fields_named(member).take(8).peekable();
        self.graph.knows_key(key) && (fields.peek().is_none() || fields.any(|(ty, _)| ty.has_key_within(key)))
    }

    /// The members that are objects, or whose field is one however it was written.
    fn inner(&self, budget: &Budget) -> Option<Vec<Inner>> {
        let is_for_object = |key: &str| self.graph.fields_named(key).take(8).any(|(ty, _)| ty.has_keys());
        budget.spend(self.text.len());
        let (mut lexer, mut all) = (Lexer::new(self.text, self.grammar, 0), Vec::new());
        let mut open = lexer.open(Bracket::Curly);
        while all.len() < MOST_INNER && lexer.next_member(&mut open) {
            let (key, start, is_object) = (lexer.key(open)?.text, lexer.pos, lexer.is_at(Bracket::Curly));
            lexer.skip()?;
            if self.knows(&key) && (is_object || is_for_object(&key)) {
                all.push(Inner { key: folded(&key), written: self.keys_with_content(lexer.since(start)) });
            }
        }
        Some(all)
    }

    fn keys_with_content(&self, value: &str) -> HashSet<String> {
        let mut keys = HashSet::new();
        self.any_member("", value, &mut |key, scalar| {
            if !key.is_empty() && scalar.is_none_or(has_content) {
                keys.insert(folded(key));
            }
            false
        });
        keys
    }
}
