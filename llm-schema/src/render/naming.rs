//! Which types are defined once by name, and under what name.

use std::collections::{HashMap, HashSet};

use crate::schema::graph::{Graph, NodeId, Type};
use crate::schema::shape::{Form, Shape, Tagging};

/// The named types of a schema, in the order that a reader meets them.
pub(super) struct Names {
    pub order: Vec<NodeId>,
    names: HashMap<NodeId, String>,
}

/// How often each struct or enum is referred to. The root counts once for being the root.
#[derive(Default)]
pub(super) struct Uses {
    order: Vec<NodeId>,
    counts: HashMap<NodeId, usize>,
    /// Flattened where its fields cannot simply be listed among the others.
    spread: HashSet<NodeId>,
}

impl Uses {
    pub fn of(graph: &Graph) -> Self {
        let mut uses = Self::default();
        let mut pending = vec![graph.root()];
        while let Some(ty) = pending.pop() {
            if can_be_named(ty) {
                let count = uses.counts.entry(ty.id).or_default();
                *count += 1;
                if *count > 1 {
                    continue;
                }
                uses.order.push(ty.id);
            }
            uses.note_spreads(ty);
            let children: Vec<_> = ty.children().collect();
            pending.extend(children.into_iter().rev());
        }
        uses
    }

    fn note_spreads(&mut self, ty: Type<'_>) {
        let shares_tag =
            matches!(ty.shape(), Shape::Enum(shape) if matches!(shape.tagging, Tagging::Internal { .. }));
        for body in ty.shape().bodies() {
            let flattened =
                body.fields.iter().filter(|field| field.flatten || shares_tag && body.form == Form::Newtype);
            for child in flattened.map(|field| ty.child(field.child)) {
                if child.is_optional() || matches!(child.core().shape(), Shape::Enum(_)) {
                    self.spread.insert(child.core().id);
                }
            }
        }
    }

    pub fn is_repeated(&self, id: NodeId) -> bool {
        self.counts.get(&id).is_some_and(|&count| count > 1)
    }

    pub fn is_spread(&self, id: NodeId) -> bool {
        self.spread.contains(&id)
    }
}

/// A newtype around a scalar is shorter written out than named.
fn can_be_named(ty: Type<'_>) -> bool {
    match ty.shape() {
        Shape::Enum(_) => true,
        Shape::Record(record) if record.body.form == Form::Newtype => ty.core().children().next().is_some(),
        Shape::Record(record) => !record.name.is_empty() && record.body.form != Form::Unit,
        _ => false,
    }
}

impl Names {
    pub fn new(graph: &Graph, uses: &Uses, is_named: impl Fn(Type<'_>) -> bool) -> Self {
        let order: Vec<_> = uses.order.iter().copied().filter(|&id| is_named(Type { graph, id })).collect();
        let mut taken = HashSet::new();
        let mut last_suffix = HashMap::new();
        let mut names = HashMap::new();
        for &id in &order {
            let stem = identifier(graph.nodes[id].shape.name());
            let suffix = last_suffix.entry(stem.clone()).or_insert(1);
            let mut name = stem.clone();
            while !taken.insert(name.clone()) {
                *suffix += 1;
                name = format!("{stem}{suffix}");
            }
            names.insert(id, name);
        }
        Self { order, names }
    }

    pub fn get(&self, id: NodeId) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }
}

/// A name that can stand in a placeholder or a reference, whoever chose it.
fn identifier(name: &str) -> String {
    let kept: String = name.chars().filter(|&c| c.is_alphanumeric() || c == '_').collect();
    if kept.is_empty() { "Item".to_owned() } else { kept }
}
