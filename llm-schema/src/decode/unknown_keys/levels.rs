//! A field that is written one level too high or too low, where it is an unknown key.

use std::collections::{HashMap, HashSet};

use super::Object;
use crate::decode::decoder::Decoder;
use crate::decode::scalars::is_nothing;
use crate::schema::names::folded;
use crate::schema::shape::{Field, Shape};
use crate::syntax::lexer::Budget;

/// The keys of other objects' fields that were dropped from a member's object. Each has the latest start of
/// such an object, by its depth.
#[derive(Default)]
pub(crate) struct Strays(HashMap<(String, usize), usize>);

impl Strays {
    /// A key has been dropped from the object that was read from `start`. A list's item speaks only of itself.
    pub(super) fn keep(decoder: &mut Decoder<'_>, start: usize, key: &str, value: &str) {
        let is_member = || decoder.lexer.text[..start].trim_end().ends_with([':', '：']);
        if decoder.lexer.depth > 0
            && decoder.schema.graph().knows_key(key)
            && has_content(value)
            && is_member()
        {
            decoder.strays.get_or_insert_default().0.insert((folded(key), decoder.lexer.depth), start);
        }
    }

    /// Whether the field was dropped from a member of the object that starts at `start`, at this depth.
    pub fn have(&self, field: &Field, start: usize, depth: usize) -> bool {
        self.0.get(&(folded(&field.name), depth + 1)).is_some_and(|&inner| inner > start)
    }
}

fn has_content(value: &str) -> bool {
    !matches!(value, "[]" | "{}") && !is_nothing(value.trim_matches(['"', '\'']))
}

impl Object<'_> {
    /// Whether the key is that of a field which one of the object's own objects lacks: `postcode` or
    /// `address.postcode` beside `address`.
    pub(super) fn belongs_inside(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let unwritten = self.unwritten_inside.get_or_init(|| self.unwritten_inside(budget));
        !unwritten.is_empty() && has_content(value) && unwritten.contains(&folded(&key.replace('.', "")))
    }

    /// The names of those fields, alone and after their object's.
    fn unwritten_inside(&self, budget: &Budget) -> HashSet<String> {
        let mut inner = Vec::new();
        for key in &self.expected.known {
            let types = self.graph.fields_named(key).take(8).map(|(ty, _)| ty.core());
            for ty in types.filter(|ty| matches!(ty.shape(), Shape::Record(_))) {
                inner.extend(ty.keyed_fields().into_iter().map(|(_, field)| (key, folded(&field.name))));
            }
        }
        if inner.is_empty() {
            return HashSet::new();
        }
        budget.spend(inner.len() + self.text.len());
        let mut counts = HashMap::<String, usize>::new();
        self.any_member("", self.text, &mut |key, scalar| {
            *counts.entry(folded(key)).or_default() += usize::from(scalar != Some("null"));
            false
        });
        // The object's own members are among those counted.
        for member in self.unknown {
            counts.entry(folded(&member.key.text)).and_modify(|count| *count = count.saturating_sub(1));
        }
        let unwritten =
            inner.into_iter().filter(|(_, name)| counts.get(name).is_none_or(|count| *count == 0));
        unwritten.flat_map(|(owner, name)| [folded(owner) + &name, name]).collect()
    }
}
