//! Which types are defined once by name, and under what name.

use std::collections::{HashMap, HashSet};

use crate::schema::graph::{Graph, NodeId, Type};
use crate::schema::shape::{Form, Shape, Tagging};

/// The named types of a schema, in the order that a reader meets them.
#[derive(Default)]
pub(super) struct Names {
    pub order: Vec<NodeId>,
    names: HashMap<NodeId, String>,
    taken: HashSet<String>,
    last_suffix: HashMap<String, usize>,
}

/// Which types are referred to more than once. The root counts once for being the root.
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
            let count = uses.counts.entry(ty.id).or_default();
            *count += 1;
            // A type with no name repeats what is inside it, and two visits are enough to show that.
            match (can_be_named(ty), *count) {
                (true, 1) => uses.order.push(ty.id),
                (false, 1 | 2) => {}
                _ => continue,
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
        let mut names = Self::default();
        let candidates = uses.order.iter().map(|&id| Type { graph, id });
        candidates.filter(|ty| is_named(*ty)).for_each(|ty| names.add(ty));
        names
    }

    fn add(&mut self, ty: Type<'_>) {
        let name = self.unused(ty.shape().name());
        self.order.push(ty.id);
        self.names.insert(ty.id, name);
    }

    /// Takes a name like this one that no other type has.
    pub fn unused(&mut self, name: &str) -> String {
        let stem = identifier(name);
        let suffix = self.last_suffix.entry(stem.clone()).or_insert(1);
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            *suffix += 1;
            name = format!("{stem}{suffix}");
        }
        name
    }

    /// Also names the types that are too deep to write in place, or too large to write twice.
    pub fn add_oversized(&mut self, graph: &Graph, uses: &Uses) {
        // Of each type as it is written in place. A name, and so any cycle, counts for nothing.
        let mut extents = vec![Extent::default(); graph.nodes.len()];
        for ty in children_first(graph, self) {
            let extent = ty.children().map(|child| extents[child.id]).fold(Extent::LEAF, Extent::around);
            if self.get(ty.id).is_some() {
                continue;
            } else if extent.depth > MAX_DEPTH || uses.is_repeated(ty.id) && extent.size > MAX_REPEATED_SIZE {
                self.add(ty);
            } else {
                extents[ty.id] = extent;
            }
        }
    }

    pub fn get(&self, id: NodeId) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }
}

const MAX_DEPTH: usize = 160;
const MAX_REPEATED_SIZE: usize = 1000;

/// How deep a type is, and how many types it holds.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    size: usize,
}

impl Extent {
    const LEAF: Self = Self { depth: 1, size: 1 };

    fn around(self, child: Self) -> Self {
        Self { depth: self.depth.max(child.depth + 1), size: self.size + child.size }
    }
}

/// Each type in use, after the unnamed ones inside it.
fn children_first<'g>(graph: &'g Graph, names: &Names) -> Vec<Type<'g>> {
    enum Visit<'g> {
        Enter(Type<'g>),
        Leave(Type<'g>),
    }
    let tops = names.order.iter().copied().chain([graph.root().id]);
    let mut pending: Vec<_> = tops.map(|id| Visit::Enter(Type { graph, id })).collect();
    let (mut seen, mut order) = (HashSet::new(), Vec::new());
    while let Some(visit) = pending.pop() {
        match visit {
            Visit::Enter(ty) if seen.insert(ty.id) => {
                pending.push(Visit::Leave(ty));
                pending.extend(ty.children().filter(|child| names.get(child.id).is_none()).map(Visit::Enter));
            }
            Visit::Enter(_) => {}
            Visit::Leave(ty) => order.push(ty),
        }
    }
    order
}

/// A name that can stand in a placeholder or a reference, whoever chose it.
fn identifier(name: &str) -> String {
    let kept: String = name.chars().filter(|&c| c.is_alphanumeric() || c == '_').collect();
    if kept.is_empty() { "Item".to_owned() } else { kept }
}
