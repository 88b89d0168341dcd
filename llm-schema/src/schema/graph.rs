//! All the shapes of a schema, linked.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::names::folded;
use super::shape::{Field, Form, Role, Shape, Tagging};
use super::shared::Shared;

pub(crate) type NodeId = usize;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub shape: Shared<Shape>,
    pub children: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    /// The root comes first.
    pub nodes: Vec<Node>,
    keys: OnceLock<Keys>,
}

#[derive(Clone, Debug, Default)]
struct Keys {
    exact: HashSet<String>,
    folded: HashSet<String>,
    has_catch_all: bool,
}

/// How many wrappers may stand on one another with no JSON between them. More is a type that
/// contains only itself.
pub(crate) const MAX_WRAPPERS: usize = 32;

impl Graph {
    pub fn new(nodes: Vec<Node>) -> Self {
        Self { nodes, keys: OnceLock::new() }
    }

    pub fn root(&self) -> Type<'_> {
        Type { graph: self, id: 0 }
    }

    /// Whether any object in the schema has this key, in any spelling.
    pub fn knows_key(&self, key: &str) -> bool {
        self.keys().folded.contains(&folded(key))
    }

    pub fn knows_exact_key(&self, key: &str) -> bool {
        self.keys().exact.contains(key)
    }

    /// Whether a flattened map gives a meaning to keys that no field has.
    pub fn has_catch_all(&self) -> bool {
        self.keys().has_catch_all
    }

    fn keys(&self) -> &Keys {
        self.keys.get_or_init(|| {
            let all = self.nodes.iter().flat_map(|node| own_keys(&node.shape));
            let exact: HashSet<_> = all.map(str::to_owned).collect();
            let has_catch_all = (0..self.nodes.len()).any(|id| {
                let inside = Type { graph: self, id }.same_level();
                let is_open = |ty: &Type<'_>| matches!(ty.shape(), Shape::Map | Shape::Any);
                !own_keys(&self.nodes[id].shape).is_empty() && inside.iter().any(is_open)
            });
            Keys { folded: exact.iter().map(|key| folded(key)).collect(), exact, has_catch_all }
        })
    }
}

/// The keys that a shape's own objects have.
pub(crate) fn own_keys(shape: &Shape) -> Vec<&str> {
    let objects = shape.bodies().into_iter().filter(|body| body.is_object());
    let mut keys: Vec<&str> =
        objects.flat_map(|body| body.fields.iter().flat_map(Field::keys)).map(|k| &**k).collect();
    if let Shape::Enum(shape) = shape {
        match &shape.tagging {
            Tagging::Internal { tag } => keys.push(tag),
            Tagging::Adjacent { tag, content } => keys.extend([&**tag, &**content]),
            Tagging::External => {
                let with_data = shape.tagged().iter().filter(|v| v.body.form != Form::Unit);
                keys.extend(with_data.flat_map(|variant| variant.names()).map(|name| &**name));
            }
        }
    }
    keys
}

/// A node together with its graph.
#[derive(Clone, Copy)]
pub(crate) struct Type<'a> {
    pub graph: &'a Graph,
    pub id: NodeId,
}

impl<'a> Type<'a> {
    pub fn shape(self) -> &'a Shape {
        &self.graph.nodes[self.id].shape
    }

    pub fn child(self, index: usize) -> Self {
        Self { graph: self.graph, id: self.graph.nodes[self.id].children[index] }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.graph.nodes[self.id].children.iter().map(move |&id| Self { graph: self.graph, id })
    }

    /// This type and those inside its options and newtypes, outermost first.
    pub fn layers(self) -> impl Iterator<Item = Self> {
        let inner = |layer: &Self| layer.shape().is_wrapper().then(|| layer.child(0));
        std::iter::successors(Some(self), inner).take(MAX_WRAPPERS)
    }

    /// What a field's constraints apply to.
    pub fn core(self) -> Self {
        self.layers().last().unwrap_or(self)
    }

    /// Whether a field of this type may be left out.
    pub fn is_optional(self) -> bool {
        self.layers().any(|layer| matches!(layer.shape(), Shape::Optional))
    }

    /// A struct's own fields and those of the structs flattened into it, each with its owner.
    pub fn keyed_fields(self) -> Vec<(Self, &'a Field)> {
        let Shape::Record(record) = self.shape() else { return Vec::new() };
        let fields = record.body.fields.iter().filter(|_| record.body.is_object());
        let each = fields.flat_map(|field| match self.child(field.child) {
            _ if !field.flatten => vec![(self, field)],
            group if group.is_optional() => Vec::new(),
            group => group.core().keyed_fields(),
        });
        each.collect()
    }

    /// This type and every other that reads the same JSON value: the insides of wrappers, untagged
    /// variants and flattened fields.
    pub fn same_level(self) -> Vec<Self> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(&current) = found.get(next) {
            next += 1;
            for inner in current.same_level_children() {
                if found.iter().all(|known| known.id != inner.id) {
                    found.push(inner);
                }
            }
        }
        found
    }

    fn same_level_children(self) -> Vec<Self> {
        let bodies = match self.shape() {
            Shape::Optional => return vec![self.child(0)],
            Shape::Record(record) => vec![&record.body],
            Shape::Enum(shape) => {
                let internal = matches!(shape.tagging, Tagging::Internal { .. });
                let level = shape.variants.iter().filter(|v| internal || v.role == Role::Untagged);
                level.map(|variant| &variant.body).collect()
            }
            _ => Vec::new(),
        };
        let inner = bodies
            .into_iter()
            .flat_map(|body| body.fields.iter().filter(|field| field.flatten || body.form == Form::Newtype));
        inner.map(|field| self.child(field.child)).collect()
    }
}
