//! All the shapes of a schema, linked.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::names::{alike, folded};
use super::rule::{self, Rule};
use super::shape::{Field, Form, Role, Shape, Tagging, Variant};
use super::shared::{Shared, Text};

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
    is_grounded: bool,
    /// The name in each `choices`.
    pub choice_lists: Vec<Text>,
    keys: OnceLock<Keys>,
    /// One for each node.
    levels: Vec<OnceLock<Level>>,
}

/// The types that read one JSON value together, and the keys of their objects.
#[derive(Clone, Debug)]
struct Level {
    types: Vec<NodeId>,
    folded_keys: HashSet<String>,
    keys_below: OnceLock<HashSet<String>>,
}

#[derive(Clone, Debug, Default)]
struct Keys {
    exact: HashSet<String>,
    /// Those under which no spelling has a number, if no map could take them for one.
    without_number: HashSet<String>,
    /// Every key, folded, with the fields that have it: each one's node, body and index there.
    folded: HashMap<String, Vec<(NodeId, usize, usize)>>,
    has_catch_all: bool,
}

/// How many wrappers may stand on one another with no JSON between them. More is a type that
/// contains only itself.
pub(crate) const MAX_WRAPPERS: usize = 32;

impl Graph {
    pub fn new(nodes: Vec<Node>) -> Self {
        let fields = || nodes.iter().flat_map(|node| node.shape.bodies()).flat_map(|body| body.fields.iter());
        let is_grounded = fields().any(|field| rule::is_grounded(&field.rules));
        let choice_lists = fields().flat_map(|field| rule::choice_lists(&field.rules)).cloned().collect();
        Self {
            choice_lists,
            levels: vec![OnceLock::new(); nodes.len()],
            nodes,
            is_grounded,
            keys: OnceLock::new(),
        }
    }

    /// Whether any field is.
    pub fn is_grounded(&self) -> bool {
        self.is_grounded
    }

    pub fn root(&self) -> Type<'_> {
        Type { graph: self, id: 0 }
    }

    /// Whether any object in the schema has this key, in any spelling.
    pub fn knows_key(&self, key: &str) -> bool {
        self.keys().folded.contains_key(&folded(key))
    }

    /// Every field in the schema, with its type.
    pub fn fields(&self) -> impl Iterator<Item = (Type<'_>, &Field)> {
        self.nodes.iter().enumerate().flat_map(move |(id, node)| {
            let fields =
                node.shape.bodies().into_iter().filter(move |body| body.form != Form::Newtype || id == 0);
            fields
                .flat_map(|body| body.fields.iter())
                .map(move |field| (Type { graph: self, id }.child(field.child), field))
        })
    }

    /// The fields anywhere in the schema that have this key in any spelling, each with its type.
    pub fn fields_named(&self, key: &str) -> impl Iterator<Item = (Type<'_>, &Field)> + use<'_> {
        self.keys().folded.get(&folded(key)).into_iter().flatten().map(|&(id, body, index)| {
            let field = &self.nodes[id].shape.fields(body)[index];
            (Type { graph: self, id }.child(field.child), field)
        })
    }

    pub fn knows_exact_key(&self, key: &str) -> bool {
        self.keys().exact.contains(key)
    }

    /// Whether a key is the schema's, and its value is no number wherever it stands.
    pub fn never_has_number(&self, key: &str) -> bool {
        self.keys().without_number.contains(key)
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
                let is_open = |ty: Type<'_>| matches!(ty.shape(), Shape::Map | Shape::Any);
                !own_keys(&self.nodes[id].shape).is_empty()
                    && Type { graph: self, id }.same_level().any(is_open)
            });
            let mut by_key: HashMap<_, Vec<_>> = exact.iter().map(|key| (folded(key), Vec::new())).collect();
            for (id, node) in self.nodes.iter().enumerate() {
                for (place, body) in
                    node.shape.bodies().into_iter().enumerate().filter(|(_, body)| body.is_object())
                {
                    for (index, field) in body.fields.iter().enumerate() {
                        field
                            .keys()
                            .for_each(|key| by_key.entry(folded(key)).or_default().push((id, place, index)));
                    }
                }
            }
            let is_number =
                |id: NodeId, child| Type { graph: self, id }.child(child).core().shape().is_number();
            let has_map_of_numbers = (0..self.nodes.len())
                .any(|id| matches!(*self.nodes[id].shape, Shape::Map) && is_number(id, 0));
            let has_number = |fields: &[(NodeId, usize, usize)]| {
                fields
                    .iter()
                    .any(|&(id, body, index)| is_number(id, self.nodes[id].shape.fields(body)[index].child))
            };
            let numeric: HashSet<_> =
                by_key.iter().filter(|(_, fields)| has_number(fields)).map(|(key, _)| key).collect();
            let without_number = exact
                .iter()
                .filter(|key| !has_map_of_numbers && !numeric.contains(&folded(key)))
                .cloned()
                .collect();
            Keys { folded: by_key, exact, without_number, has_catch_all }
        })
    }
}

/// The keys that a shape's own objects have.
fn own_keys(shape: &Shape) -> Vec<&str> {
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

    /// Whether a value may have a text, a number or a date in it, which a document could give.
    pub fn can_ground(self) -> bool {
        let items = |ty: &Self| matches!(ty.shape(), Shape::List(_) | Shape::Map).then(|| ty.child(0).core());
        let innermost = std::iter::successors(Some(self.core()), items).take(MAX_WRAPPERS).last();
        innermost.is_some_and(|ty| ty.shape().can_ground())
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
    pub fn same_level(self) -> impl Iterator<Item = Self> {
        self.level().types.iter().map(move |&id| Self { graph: self.graph, id })
    }

    /// Whether an object of this type may have the key, in any spelling.
    pub fn has_key(self, key: &str) -> bool {
        self.level().folded_keys.contains(&folded(key))
    }

    /// Whether it or an object just inside it may, as a variant's body does. A list's items do not count.
    pub fn has_key_within(self, key: &str) -> bool {
        let level = self.level();
        let below = || {
            let mut keys = HashSet::new();
            for ty in self.same_level() {
                for field in ty.shape().bodies().into_iter().flat_map(|body| body.fields.iter()) {
                    keys.extend(ty.child(field.child).level().folded_keys.iter().cloned());
                }
            }
            keys
        };
        self.has_key(key) || level.keys_below.get_or_init(below).contains(&folded(key))
    }

    /// The types of the fields that take this key in an object of this type.
    pub fn fields_with_key(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        let (graph, level) = (self.graph, self.level());
        let named = graph.keys().folded.get(&folded(key)).into_iter().flatten();
        named.filter(|(id, ..)| level.types.contains(id)).map(move |&(id, body, index)| {
            Self { graph, id }.child(graph.nodes[id].shape.fields(body)[index].child)
        })
    }

    /// The type of what an object of this type has under the key.
    #[cfg(feature = "retry")]
    pub fn member(self, key: &str) -> Option<Self> {
        let ty = self.core();
        if matches!(ty.shape(), Shape::Map) { Some(ty.child(0)) } else { ty.fields_with_key(key).next() }
    }

    /// Whether a word is one of the names that this type is a choice among, in any spelling.
    pub fn names_choice(self, word: &str) -> bool {
        self.same_level().any(|ty| match ty.shape() {
            Shape::Enum(shape) => {
                shape.tagged().iter().flat_map(Variant::names).any(|name| alike(word, name))
            }
            shape => {
                let mut rules = shape
                    .is_wrapper()
                    .then(|| shape.bodies())
                    .into_iter()
                    .flatten()
                    .flat_map(|body| body.fields[0].rules.iter());
                rules.any(
                    |rule| matches!(rule, Rule::OneOf(names) if names.iter().any(|name| alike(word, name))),
                )
            }
        })
    }

    pub fn has_keys(self) -> bool {
        !self.level().folded_keys.is_empty()
    }

    fn level(self) -> &'a Level {
        self.graph.levels[self.id].get_or_init(|| {
            let (mut types, mut seen) = (vec![self.id], HashSet::from([self.id]));
            let mut next = 0;
            while let Some(&id) = types.get(next) {
                next += 1;
                let inner = Self { id, ..self }.same_level_children();
                types.extend(inner.iter().map(|ty| ty.id).filter(|&id| seen.insert(id)));
            }
            let keys = types.iter().flat_map(|&id| own_keys(&self.graph.nodes[id].shape));
            Level { folded_keys: keys.map(folded).collect(), types, keys_below: OnceLock::new() }
        })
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
