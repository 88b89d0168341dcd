//! From JSON Schema to a [`Schema`].
//!
//! The functions that recurse keep their frames small, so that the deepest schema fits a 1 MiB stack
//! in a debug build: what follows a recursive call is in a closure or a function of its own.

mod containers;
mod document;
mod layout;
mod ranges;
mod rules;
mod scalars;
mod unions;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use self::document::{Imported, Place, resolve};
use self::ranges::Bounds;
use crate::decode::any::Tree;
use crate::error::schema::{Flaws, SchemaError};
use crate::locate;
use crate::runtime::Schema;
use crate::runtime::parts::Parts;
use crate::schema::graph::NodeId;
use crate::schema::json::Json;
use crate::schema::members::MemberIndex;
use crate::schema::rule::Rule;
use crate::schema::shape::{Body, Field, Form, Record, Shape};
use crate::schema::shared::Text;
use crate::types::LlmSchema;

/// How deep schemas may nest, through references too. Importing and rendering recurse.
const DEEPEST: usize = 64;

impl Schema {
    /// Imports JSON Schema: our own export, or what pydantic and schemars write.
    ///
    /// Give the document's text, which keeps the order of its fields, or anything that displays as
    /// it, such as a `serde_json::Value`. Only local references are followed.
    ///
    /// # Errors
    ///
    /// The text is no JSON Schema, has a keyword that cannot be enforced, or has bounds that no
    /// value meets. The error names the cause and its place.
    pub fn from_json_schema(document: impl Display) -> Result<Self, SchemaError> {
        let document = locate::exact(&document.to_string(), bool::llm_schema(), &Tree);
        let document =
            document.map_err(|error| SchemaError::at("", format!("cannot read the document: {error}")))?;
        let root = Place::new("#".to_owned(), &document)?;
        let mut importer = Importer {
            document: &document,
            members: MemberIndex::default(),
            parts: Parts::default(),
            defined: HashMap::new(),
            reused: HashSet::new(),
            bounds: HashMap::new(),
            is_export: layout::is_export(&document),
            depth: 0,
        };
        importer.define(&root, "#")?;
        let (schema, mut flaws) = (Self::new(importer.parts), Flaws::default());
        (0..schema.graph().nodes.len()).for_each(|id| schema.check_presets(id, &mut flaws));
        flaws.or(schema)
    }
}

struct Importer<'d> {
    pub document: &'d Json,
    pub members: MemberIndex<'d>,
    pub parts: Parts,
    /// By the address of the definition, however a reference spells the way to it.
    defined: HashMap<*const Json, NodeId>,
    /// The definitions that were referred to again. One that is still being imported is recursive.
    reused: HashSet<NodeId>,
    /// What the definitions and the options hold inside, for the keywords beside them to agree with.
    bounds: HashMap<NodeId, Bounds>,
    /// A schema file has to open even if no value meets its bounds: a field can contradict its
    /// newtype, and files exist that were exported from an imported empty range.
    is_export: bool,
    depth: usize,
}

/// A value's type, and what its holder says of it.
struct Draft {
    pub node: Node,
    pub rules: Vec<Rule>,
    pub description: Text,
}

enum Node {
    New(Box<Shape>, Vec<NodeId>),
    /// An option that is still to be added around this node.
    Optional(NodeId),
    Known(NodeId),
}

impl Draft {
    pub fn of(shape: Shape, children: Vec<NodeId>) -> Self {
        Self { node: Node::New(Box::new(shape), children), rules: Vec::new(), description: "".into() }
    }

    fn known(id: NodeId) -> Self {
        Self { node: Node::Known(id), rules: Vec::new(), description: "".into() }
    }
}

fn record(form: Form, fields: Vec<Field>, denies_unknown: bool) -> Shape {
    let body = Body { form, fields: fields.into_iter().collect(), denies_unknown };
    Shape::Record(Record { name: "".into(), description: "".into(), body })
}

impl<'d> Importer<'d> {
    pub fn id(&mut self, node: Node) -> NodeId {
        match node {
            Node::New(shape, children) => self.parts.push(*shape, children),
            Node::Optional(inner) => self.parts.push(Shape::Optional, vec![inner]),
            Node::Known(id) => id,
        }
    }

    /// The draft as the next field of a struct or a variant.
    pub fn field(&mut self, draft: Draft, children: &mut Vec<NodeId>) -> Field {
        children.push(self.id(draft.node));
        Field {
            description: draft.description,
            rules: draft.rules.into_iter().collect(),
            ..Field::plain("", "", children.len() - 1)
        }
    }

    fn define(&mut self, from: &Place<'d>, reference: &str) -> Imported<NodeId> {
        let unresolved = || {
            from.error(format!(
                "cannot follow `$ref` to {reference:?}: only a JSON Pointer into this document is read"
            ))
        };
        let (target, key) = resolve(self.document, &self.members, reference).ok_or_else(unresolved)?;
        if let Some(&id) = self.defined.get(&std::ptr::from_ref(target)) {
            self.reused.insert(id);
            return Ok(id);
        }
        let (id, place) = (self.parts.reserve(), Place::new(reference.to_owned(), target)?);
        self.defined.insert(target, id);
        let name = if key.is_empty() {
            place.peek("title").and_then(Json::as_text).unwrap_or_default()
        } else {
            &key
        };
        self.value(place).map(|draft| self.set_definition(id, name, draft))?;
        Ok(id)
    }

    fn set_definition(&mut self, id: NodeId, name: &str, mut draft: Draft) {
        self.bounds.insert(id, self.bounds_inside(&draft.node).with(&draft.rules));
        let description = std::mem::replace(&mut draft.description, "".into());
        let (mut shape, children) = match draft.node {
            Node::New(shape, children)
                if draft.rules.is_empty() && matches!(*shape, Shape::Record(_) | Shape::Enum(_)) =>
            {
                (*shape, children)
            }
            _ => self.newtype(draft),
        };
        match &mut shape {
            // A struct with no name is written in place, which a recursive one cannot be.
            Shape::Record(record)
                if name.is_empty() && self.reused.contains(&id) && record.body.form != Form::Newtype =>
            {
                (record.name, record.description) = ("Item".into(), description);
            }
            Shape::Record(record) => (record.name, record.description) = (name.into(), description),
            Shape::Enum(shape) => (shape.name, shape.description) = (name.into(), description),
            _ => {}
        }
        self.parts.set(id, shape, children);
    }

    fn newtype(&mut self, draft: Draft) -> (Shape, Vec<NodeId>) {
        let mut children = Vec::new();
        (record(Form::Newtype, vec![self.field(draft, &mut children)], false), children)
    }

    pub fn value(&mut self, mut place: Place<'d>) -> Imported<Draft> {
        if self.depth == DEEPEST {
            return Err(place.error(format!("the schema nests more than {DEEPEST} levels deep")));
        }
        let unit = place.peek("x-unit").and_then(Json::as_text);
        let (description, is_nullable) = (place.text("description")?, place.flag("nullable")?);
        self.depth += 1;
        let draft = self.unconstrained(&mut place);
        self.depth -= 1;
        draft.and_then(|mut draft| {
            // Keywords beside a reference or a nullable type constrain what is inside.
            draft.rules.extend(rules::take(&mut place, self.core(&draft.node))?);
            self.check_bounds(&draft, &place)?;
            if let Some(description) = description {
                let unit = unit.or(crate::schema::rule::unit(&draft.rules).map(|unit| &**unit));
                draft.description = unit
                    .and_then(|unit| description.strip_suffix(&format!("({unit})")))
                    .map_or(description, str::trim_end)
                    .into();
            }
            place.finish().map(|()| if is_nullable { self.optional(draft) } else { draft })
        })
    }

    fn unconstrained(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        match place.text("$ref")? {
            Some(reference) => self.define(place, reference).map(Draft::known),
            None if place.peek("anyOf").or(place.peek("oneOf")).is_some() => self.union(place),
            None => self.typed(place),
        }
    }

    pub fn optional(&mut self, draft: Draft) -> Draft {
        let (bounds, inner) = (self.bounds_inside(&draft.node), self.id(draft.node));
        self.bounds.insert(inner, bounds);
        Draft { node: Node::Optional(inner), ..draft }
    }

    /// What the node's constraints apply to.
    fn core<'a>(&'a self, node: &'a Node) -> &'a Shape {
        match node {
            Node::New(shape, _) => shape,
            Node::Known(id) | Node::Optional(id) => self.parts.core(*id),
        }
    }

    fn bounds_inside(&self, node: &Node) -> Bounds {
        match node {
            Node::New(..) => Bounds::default(),
            Node::Known(id) | Node::Optional(id) => self.bounds.get(id).cloned().unwrap_or_default(),
        }
    }

    fn check_bounds(&self, draft: &Draft, place: &Place<'d>) -> Imported<()> {
        if self.is_export {
            return Ok(());
        }
        self.bounds_inside(&draft.node).with(&draft.rules).check(self.core(&draft.node), place)
    }

    fn typed(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let types = type_names(place)?;
        if types != ["string"] && place.peek("enum").or(place.peek("const")).is_some() {
            return self.constants(place);
        }
        let (whole, mut drafts) = (place.clone(), Vec::new());
        for name in types {
            let mut own = whole.clone();
            let draft = match name {
                "array" => self.array(&mut own),
                "object" => self.object(&mut own),
                _ => self.scalar(name, &mut own),
            };
            draft.and_then(|mut draft| {
                if let Node::New(shape, _) = &draft.node {
                    draft.rules.extend(rules::take(&mut own, shape)?);
                }
                self.check_bounds(&draft, &own).map(|()| drafts.push(draft))
            })?;
            place.retain_untaken(&own);
        }
        Ok(if drafts.is_empty() { Draft::of(Shape::Any, Vec::new()) } else { self.untagged(drafts) })
    }
}

/// None if the place takes any type.
fn type_names<'d>(place: &mut Place<'d>) -> Imported<Vec<&'d str>> {
    match place.take("type") {
        Some(Json::Text(only)) => Ok(vec![only]),
        Some(Json::List(all)) if !all.is_empty() => {
            // Each name imports what is inside, so a repeat would double the work at every level.
            let mut seen = HashSet::new();
            let names = all.iter().map(|each| each.as_text().unwrap_or_default());
            Ok(names.filter(|name| seen.insert(*name)).collect())
        }
        Some(_) => Err(place.invalid("type", "a type's name, or an array of them")),
        None => Ok(place.peek("properties").map(|_| "object").into_iter().collect()),
    }
}
