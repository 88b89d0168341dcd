//! Which field a written key belongs to. Parsing, streaming and fallback all ask here.

use std::collections::HashMap;

use super::rare::Rare;
use crate::options::Leniency;
use crate::schema::graph::Graph;
use crate::schema::names::{alike, folded};
use crate::schema::shape::Field;

/// Resolves the keys of one object.
#[derive(Default)]
pub(crate) struct KeyResolver {
    lookups: usize,
    /// The fields' indices by folded key, once searching them all for each key would be slow.
    index: Rare<Index>,
}

#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

pub(crate) struct Resolved {
    pub field: usize,
    /// The key has another case or other separators than the field's.
    pub is_respelt: bool,
}

/// Up to this many fields, or this many keys, a search is quicker than an index.
const FEW: usize = 24;

impl KeyResolver {
    #[inline]
    pub fn resolve(
        &mut self,
        fields: &[Field],
        key: &str,
        may_respell: impl FnOnce() -> bool,
    ) -> Option<Resolved> {
        self.lookups += 1;
        if fields.len() <= FEW || self.lookups <= FEW {
            return among(0..fields.len(), fields, key, may_respell);
        }
        let index = self.index.get_or_insert_with(|| Index::of(fields));
        among(index.0.get(&folded(key))?.iter().copied(), fields, key, may_respell)
    }
}

impl Index {
    fn of(fields: &[Field]) -> Box<Self> {
        let mut index = Box::<Self>::default();
        for (place, field) in fields.iter().enumerate() {
            for key in field.keys() {
                let places = index.0.entry(folded(key)).or_default();
                places.extend((places.last() != Some(&place)).then_some(place));
            }
        }
        index
    }
}

#[inline]
fn among(
    places: impl Iterator<Item = usize> + Clone,
    fields: &[Field],
    key: &str,
    may_respell: impl FnOnce() -> bool,
) -> Option<Resolved> {
    if let Some(field) = places.clone().find(|&place| fields[place].has_key(key)) {
        return Some(Resolved { field, is_respelt: false });
    }
    may_respell().then_some(())?;
    let mut fitting = places.filter(|&place| fields[place].keys().any(|name| alike(key, name)));
    let field = fitting.next().filter(|_| fitting.next().is_none())?;
    Some(Resolved { field, is_respelt: true })
}

/// Whether a key of an object that several readers share may be matched despite its spelling. It
/// may not where another of them could want it as it is.
pub(crate) fn may_respell_shared(key: &str, leniency: Leniency, graph: &Graph) -> bool {
    leniency.coerce && !graph.has_catch_all() && !graph.knows_exact_key(key)
}
