//! A Rust type's shape with function pointers as edges, and its lowering into a [`Schema`].

#![allow(missing_docs, reason = "public only to generated code")]

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use super::Schema;
use super::parts::{Extra, Origin, Parts};
use crate::decode::decoder::Decoder;
use crate::schema::graph::NodeId;
use crate::schema::rule::Rule;
use crate::schema::shape::Shape;
use crate::schema::shared::Shared;

/// Reads a value with its typed reader, for the issues alone.
pub type Verify = fn(&mut Decoder<'_>, &[Rule]) -> bool;

pub struct Blueprint {
    pub(crate) id: TypeId,
    pub(crate) shape: &'static Shape,
    pub(crate) edges: &'static [Edge],
    pub(crate) reader: Verify,
    /// Reading runs code that the shape cannot express.
    pub(crate) has_code: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub(crate) target: fn() -> Blueprint,
    pub(crate) verify: Option<Verify>,
}

impl Edge {
    /// The edge of a field that has a check or a conversion.
    pub const fn verified(self, verify: Verify) -> Self {
        Self { target: self.target, verify: Some(verify) }
    }
}

/// The type's schema, lowered on first use.
pub(crate) fn schema(blueprint: &Blueprint) -> &'static Schema {
    // A `static` in a generic function would be shared by all its instantiations.
    static LOWERED: RwLock<BTreeMap<TypeId, &'static Schema>> = RwLock::new(BTreeMap::new());
    if let Some(schema) = LOWERED.read().unwrap_or_else(PoisonError::into_inner).get(&blueprint.id) {
        return schema;
    }
    let mut parts = Parts::default();
    lower(blueprint, &mut parts);
    let mut lowered = LOWERED.write().unwrap_or_else(PoisonError::into_inner);
    lowered.entry(blueprint.id).or_insert_with(|| Box::leak(Box::new(Schema::new(parts))))
}

fn lower(blueprint: &Blueprint, parts: &mut Parts) -> NodeId {
    let origin = Origin::Type(blueprint.id);
    parts.find(origin).unwrap_or_else(|| {
        let fields = blueprint.edges.iter().map(|edge| edge.verify).collect();
        let id = parts.add(
            Shared::Static(blueprint.shape),
            Extra {
                origin,
                reader: Some(blueprint.reader),
                verify: blueprint.has_code.then_some(blueprint.reader),
                fields,
                checks: Vec::new(),
            },
        );
        for edge in blueprint.edges {
            let child = lower(&(edge.target)(), parts);
            parts.link(id, child);
        }
        id
    })
}
