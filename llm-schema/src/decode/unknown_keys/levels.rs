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

/// The keys of other objects' fields that were dropped from a member's object. Each has the latest start of
/// such an object, by its depth.
#[derive(Default)]
pub(crate) struct Strays(HashMap<(String, usize), usize>);

impl Strays {
    /// A key has been dropped from the object that was read from `start`. A list's item speaks only of itself.
    pub(super) fn keep(decoder: &mut Decoder<'_>, start: usize, key: &str, value: &str) {
        let is_item =
            || text_ending(&decoder.lexer.text[..start], 128).trim_end().ends_with(['[', ',', '，']);
        if decoder.lexer.depth > 0
            && decoder.schema.graph().knows_key(key)
            && !fits_any_object(key)
            && has_content(value)
            && !is_item()
        {
            decoder
                .findings
                .get_or_insert_default()
                .strays
                .0
                .insert((folded(key), decoder.lexer.depth), start);
        }
    }

    /// The text from `start` on will be read anew.
    pub fn forget_from(&mut self, start: usize) {
        self.0.retain(|_, inner| *inner < start);
    }

    /// Whether the field was dropped from a member of the object that starts at `start`. The lexer is at `depth`:
    /// past that object, or inside it if several readers share it.
    pub fn have(&self, field: &Field, start: usize, depth: usize) -> bool {
        let is_inside =
            |key: &str, depth| self.0.get(&(folded(key), depth)).is_some_and(|&inner| inner > start);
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

/// A member that is an object, and the keys that are written in it. All are folded.
pub(super) struct Inner {
    key: String,
    written: HashSet<String>,
}

impl Object<'_> {
    /// Whether the key is that of a field which one of the object's own objects lacks: `postcode` or
    /// `address.postcode` beside `address`.
    pub(super) fn belongs_inside(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let all = self.inner.get_or_init(|| self.inner(budget).unwrap_or_default());
        !all.is_empty() && has_content(value) && {
            let whole = folded(&key.replace('.', ""));
            all.iter().any(|inner| {
                let lacks = |name: &str| {
                    self.graph.knows_key(name)
                        && !inner.written.contains(name)
                        && self.graph.fields_named(&inner.key).take(8).any(|(ty, _)| ty.has_key(name))
                };
                whole.strip_prefix(&inner.key).is_some_and(lacks) || !fits_any_object(key) && lacks(&whole)
            })
        }
    }

    fn inner(&self, budget: &Budget) -> Option<Vec<Inner>> {
        self.text.matches('{').nth(1)?;
        budget.spend(self.text.len());
        let (mut lexer, mut all) = (Lexer::new(self.text, self.grammar, 0), Vec::new());
        let mut open = lexer.open(Bracket::Curly);
        while all.len() < MOST_INNER && lexer.next_member(&mut open) {
            let key = lexer.key(open)?;
            if !(lexer.is_at(Bracket::Curly) && self.knows(&key.text)) {
                lexer.skip()?;
                continue;
            }
            let (mut open, mut written) = (lexer.open(Bracket::Curly), HashSet::new());
            while lexer.next_member(&mut open) {
                written.insert(folded(&lexer.key(open)?.text));
                lexer.skip()?;
            }
            all.push(Inner { key: folded(&key.text), written });
        }
        Some(all)
    }
}
