//! From JSON Schema to a [`Schema`].

mod document;
mod ranges;
mod rules;
mod unions;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use self::document::{Imported, Place, resolve};
use self::ranges::{Author, Bounds};
use self::rules::integer_range;
use crate::decode::any::Tree;
use crate::error::schema::{Flaws, SchemaError};
use crate::json_schema::keywords::{FORMATS, META_SCHEMA};
use crate::locate;
use crate::runtime::Schema;
use crate::runtime::parts::Parts;
use crate::schema::graph::NodeId;
use crate::schema::json::Json;
use crate::schema::members::MemberIndex;
use crate::schema::moment::MomentKind;
use crate::schema::rule::{Pattern, Rule};
use crate::schema::shape::{Body, Field, FloatWidth, Form, ListKind, Preset, Record, Shape, TextKind};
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
        let may_be_export = root.peek("$schema").and_then(Json::as_text) == Some(META_SCHEMA);
        let mut importer = Importer {
            document: &document,
            members: MemberIndex::default(),
            parts: Parts::default(),
            defined: HashMap::new(),
            reused: HashSet::new(),
            bounds: HashMap::new(),
            author: if may_be_export { Author::Export } else { Author::Other },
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
    author: Author,
    depth: usize,
}

/// A value's type, and what its holder says of it.
struct Draft {
    pub node: Node,
    pub rules: Vec<Rule>,
    pub description: Text,
}

enum Node {
    New(Shape, Vec<NodeId>),
    Known(NodeId),
}

impl Draft {
    pub fn of(shape: Shape, children: Vec<NodeId>) -> Self {
        Self { node: Node::New(shape, children), rules: Vec::new(), description: "".into() }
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
            Node::New(shape, children) => self.parts.push(shape, children),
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
        let name: Text = if key.is_empty() {
            place.peek("title").and_then(Json::as_text).unwrap_or_default()
        } else {
            &key
        }
        .into();
        let mut draft = self.value(place)?;
        self.bounds.insert(id, self.bounds_inside(&draft.node).with(&draft.rules));
        let description = std::mem::replace(&mut draft.description, "".into());
        let (mut shape, children) = match draft.node {
            Node::New(shape @ (Shape::Record(_) | Shape::Enum(_)), children) if draft.rules.is_empty() => {
                (shape, children)
            }
            _ => {
                let mut children = Vec::new();
                (record(Form::Newtype, vec![self.field(draft, &mut children)], false), children)
            }
        };
        match &mut shape {
            // A struct with no name is written in place, which a recursive one cannot be.
            Shape::Record(record)
                if name.is_empty() && self.reused.contains(&id) && record.body.form != Form::Newtype =>
            {
                (record.name, record.description) = ("Item".into(), description);
            }
            Shape::Record(record) => (record.name, record.description) = (name, description),
            Shape::Enum(shape) => (shape.name, shape.description) = (name, description),
            _ => {}
        }
        self.parts.set(id, shape, children);
        Ok(id)
    }

    pub fn value(&mut self, mut place: Place<'d>) -> Imported<Draft> {
        if self.depth == DEEPEST {
            return Err(place.error(format!("the schema nests more than {DEEPEST} levels deep")));
        }
        self.depth += 1;
        let unit = place.peek("x-unit").and_then(Json::as_text);
        let description = place.text("description")?;
        let mut draft = self.unfinished(&mut place)?;
        if let Some(description) = description {
            let unit = unit.or(crate::schema::rule::unit(&draft.rules).map(|unit| &**unit));
            draft.description = unit
                .and_then(|unit| description.strip_suffix(&format!("({unit})")))
                .map_or(description, str::trim_end)
                .into();
        }
        self.depth -= 1;
        place.finish().map(|()| draft)
    }

    fn unfinished(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let is_nullable = place.flag("nullable")?;
        let mut draft = if let Some(reference) = place.text("$ref")? {
            Draft::known(self.define(place, reference)?)
        } else if let Some(draft) = self.union(place)? {
            draft
        } else {
            self.typed(place)?
        };
        // Keywords beside a reference or a nullable type constrain what is inside.
        let core = match &draft.node {
            Node::New(Shape::Optional, children) => self.parts.core(children[0]),
            Node::New(shape, _) => shape,
            Node::Known(id) => self.parts.core(*id),
        };
        draft.rules.extend(rules::take(place, core)?);
        self.bounds_inside(&draft.node).with(&draft.rules).check(core, self.author, place)?;
        Ok(if is_nullable { self.optional(draft) } else { draft })
    }

    pub fn optional(&mut self, draft: Draft) -> Draft {
        let (bounds, inner) = (self.bounds_inside(&draft.node), self.id(draft.node));
        self.bounds.insert(inner, bounds);
        Draft { node: Node::New(Shape::Optional, vec![inner]), ..draft }
    }

    fn bounds_inside(&self, node: &Node) -> Bounds {
        let id = match node {
            Node::Known(id) => id,
            Node::New(Shape::Optional, children) => &children[0],
            Node::New(..) => return Bounds::default(),
        };
        self.bounds.get(id).cloned().unwrap_or_default()
    }

    fn value_by(&mut self, author: Author, place: Place<'d>) -> Imported<Draft> {
        let outer = std::mem::replace(&mut self.author, author);
        let draft = self.value(place);
        self.author = outer;
        draft
    }

    fn typed(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let types: Vec<_> = match place.take("type") {
            Some(Json::Text(only)) => vec![only.as_str()],
            Some(Json::List(all)) if !all.is_empty() => {
                // Each name imports what is inside, so a repeat would double the work at every level.
                let mut seen = HashSet::new();
                let names = all.iter().map(|each| each.as_text().unwrap_or_default());
                names.filter(|name| seen.insert(*name)).collect()
            }
            Some(_) => return Err(place.invalid("type", "a type's name, or an array of them")),
            None if place.peek("properties").is_some() => vec!["object"],
            None if place.peek("enum").or(place.peek("const")).is_some() => return self.constants(place),
            None => return Ok(Draft::of(Shape::Any, Vec::new())),
        };
        if types != ["string"] && place.peek("enum").or(place.peek("const")).is_some() {
            return self.constants(place);
        }
        let (whole, mut drafts) = (place.clone(), Vec::new());
        for name in &types {
            let mut own = whole.clone();
            let mut draft = self.of_type(name, &mut own)?;
            if let Node::New(shape, _) = &draft.node {
                draft.rules.extend(rules::take(&mut own, shape)?);
                Bounds::default().with(&draft.rules).check(shape, self.author, &own)?;
            }
            place.retain_untaken(&own);
            drafts.push(draft);
        }
        Ok(self.untagged(drafts))
    }

    fn of_type(&mut self, name: &str, place: &mut Place<'d>) -> Imported<Draft> {
        let format = place.peek("format").and_then(Json::as_text);
        let unknown_format = |place: &Place<'_>| {
            place.error(format!("cannot enforce the `format` {:?}", format.unwrap_or_default()))
        };
        let shape = match (name, format) {
            ("null", _) => return Ok(Draft::of(record(Form::Unit, Vec::new(), false), Vec::new())),
            ("boolean", _) => return Ok(Draft::of(Shape::Bool, Vec::new())),
            ("array", _) => return self.array(place),
            ("object", _) => return self.object(place),
            ("string", None | Some("email")) => return self.plain_text(place),
            ("string", Some("password")) => Shape::Text(TextKind::Plain),
            // Pydantic's name for a time of day.
            ("string", Some("time")) => Shape::Text(TextKind::Moment(MomentKind::Time)),
            ("string", _) => {
                let (_, kind) = FORMATS
                    .iter()
                    .find(|(known, _)| Some(*known) == format)
                    .ok_or_else(|| unknown_format(place))?;
                place.take("format");
                return self.formatted(*kind, place);
            }
            ("integer", _) => Shape::Integer(integer_range(format).ok_or_else(|| unknown_format(place))?),
            ("number", None | Some("double")) => Shape::Float(FloatWidth::Double),
            ("number", Some("float")) => Shape::Float(FloatWidth::Single),
            ("number", Some("decimal")) => Shape::Decimal,
            ("number", _) => return Err(unknown_format(place)),
            _ => return Err(place.error(format!("{name:?} is no `type`"))),
        };
        place.take("format");
        Ok(Draft::of(shape, Vec::new()))
    }

    /// Some formats are checked by the crate whose type they are.
    fn formatted(&mut self, kind: TextKind, place: &Place<'d>) -> Imported<Draft> {
        let (schema, feature): (Option<&Schema>, _) = match kind {
            #[cfg(feature = "uuid")]
            TextKind::Uuid => (Some(uuid::Uuid::llm_schema()), ""),
            #[cfg(feature = "url")]
            TextKind::Url => (Some(url::Url::llm_schema()), ""),
            #[cfg(feature = "jiff")]
            TextKind::Duration => (Some(jiff::Span::llm_schema()), ""),
            #[cfg(feature = "jiff")]
            TextKind::Zoned => (Some(jiff::ZonedDateTime::llm_schema()), ""),
            TextKind::Moment(_) => return Ok(Draft::of(Shape::Text(kind), Vec::new())),
            _ if kind == TextKind::Uuid => (None, "uuid"),
            _ if kind == TextKind::Url => (None, "url"),
            _ => (None, "jiff"),
        };
        let schema = schema.ok_or_else(|| {
            place.error(format!("cannot enforce this `format` without llm-schema's feature `{feature}`"))
        })?;
        Ok(Draft::known(self.parts.graft(schema, 0)))
    }

    /// The items' node, and their rules as the collection's.
    fn items(
        &mut self,
        place: &Place<'d>,
        step: &str,
        schema: Option<&'d Json>,
    ) -> Imported<(NodeId, Vec<Rule>)> {
        let Draft { node, rules, description } =
            self.value_by(self.author.of_items(), place.child(step, schema.unwrap_or(&Json::Bool(true)))?)?;
        let rules: Vec<_> = (!description.is_empty())
            .then_some(Rule::Description(description))
            .into_iter()
            .chain(rules)
            .collect();
        Ok((
            self.id(node),
            (!rules.is_empty()).then(|| Rule::Each(rules.into_iter().collect())).into_iter().collect(),
        ))
    }

    fn array(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let keyword =
            if matches!(place.peek("items"), Some(Json::List(_))) { "items" } else { "prefixItems" };
        let Some(prefix) = place.list(keyword)? else {
            let items = place.take("items");
            let (item, rules) = self.items(place, "items", items)?;
            return Ok(Draft { rules, ..Draft::of(Shape::List(ListKind::Sequence), vec![item]) });
        };
        let (shortest, longest) = (place.count("minItems")?.unwrap_or(0), place.count("maxItems")?);
        let is_closed = place.peek("items") == Some(&Json::Bool(false)) && place.take("items").is_some();
        if longest.map_or(!is_closed, |longest| longest != prefix.len()) || shortest > prefix.len() {
            return Err(place.error(format!("cannot enforce `{keyword}` unless `maxItems` is their number")));
        }
        let (mut children, mut fields) = (Vec::new(), Vec::new());
        for (index, item) in prefix.iter().enumerate() {
            fields.push(self.property(
                place.child(&format!("{keyword}/{index}"), item)?,
                index < shortest,
                false,
                &mut children,
            )?);
        }
        Ok(Draft::of(record(Form::Tuple, fields, false), children))
    }

    fn property(
        &mut self,
        mut place: Place<'d>,
        is_required: bool,
        has_key: bool,
        children: &mut Vec<NodeId>,
    ) -> Imported<Field> {
        let written = |value: &Json| Preset::Written(value.to_string().as_str().into());
        let aliases = place.texts("x-aliases")?.into_iter().map(Text::from).collect();
        let examples = place.list("examples")?.unwrap_or_default().iter().map(written).collect();
        let default = place.take("default");
        let draft = self.value_by(self.author.of_field(), place)?;
        let field = self.field(draft, children);
        let is_optional = self.parts.is_optional(children[field.child]);
        let default = match default {
            _ if is_required => None,
            None | Some(Json::Null) if is_optional && has_key => None,
            Some(Json::Null) if is_optional => Some(written(&Json::Null)),
            // The value has no JSON, so a key that the reply leaves out stays out.
            None | Some(Json::Null) => Some(Preset::Computed { source: "", value: || Json::Opaque }),
            Some(default) => Some(written(default)),
        };
        Ok(Field { aliases, examples, default, ..field })
    }

    pub fn object(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let properties = place.members("properties")?;
        let mut required: HashSet<_> = place.texts("required")?.into_iter().collect();
        let (mut children, mut fields) = (Vec::new(), Vec::new());
        for (name, schema) in properties.unwrap_or_default() {
            let own = place.child(&format!("properties/{name}"), schema)?;
            fields.push(Field {
                name: name.as_str().into(),
                ..self.property(own, required.remove(name.as_str()), true, &mut children)?
            });
        }
        if let Some(name) = required.iter().min() {
            return Err(place.error(format!(
                "cannot enforce `required` for {name:?}, which is not among the `properties`"
            )));
        }
        let form = match self.rest(place, properties.is_some())? {
            None => Form::Object,
            Some(map) if fields.is_empty() => return Ok(map),
            Some(map) => {
                fields.push(Field { flatten: true, ..self.field(map, &mut children) });
                Form::Flattening
            }
        };
        Ok(Draft::of(record(form, fields, place.flag("x-deny-unknown")?), children))
    }

    /// The map of an object's other members. Beside `properties`, they have to be asked for.
    fn rest(&mut self, place: &mut Place<'d>, has_properties: bool) -> Imported<Option<Draft>> {
        let additional = place.take("additionalProperties").or_else(|| place.take("unevaluatedProperties"));
        let is_closed = additional.map_or(has_properties, |additional| *additional == Json::Bool(false));
        let (keys, values) = match place.peek("patternProperties") {
            Some(Json::Object(patterns))
                if patterns.len() == 1 && !has_properties && (is_closed || additional.is_none()) =>
            {
                place.take("patternProperties");
                let pattern = Pattern::compile(&patterns[0].0)
                    .map_err(|cause| place.error(format!("cannot enforce `patternProperties`: {cause}")))?;
                (
                    Draft {
                        rules: vec![Rule::Pattern(pattern)],
                        ..Draft::of(Shape::Text(TextKind::Plain), Vec::new())
                    },
                    Some(&patterns[0].1),
                )
            }
            _ if is_closed => return Ok(None),
            _ => (self.keys(place, has_properties)?, additional),
        };
        let mut inner = Vec::new();
        let key = record(Form::Newtype, vec![self.field(keys, &mut inner)], false);
        let key = self.parts.push(key, inner);
        let (value, rules) = self.items(place, "additionalProperties", values)?;
        Ok(Some(Draft { rules, ..Draft::of(Shape::Map, vec![value, key]) }))
    }

    fn keys(&mut self, place: &mut Place<'d>, has_properties: bool) -> Imported<Draft> {
        let names = (!has_properties).then(|| place.take("propertyNames")).flatten();
        let Some(schema) = place.take("x-keys").or(names) else {
            return Ok(Draft::of(Shape::Text(TextKind::Plain), Vec::new()));
        };
        let mut own = place.child("propertyNames", schema)?;
        if ["type", "$ref", "anyOf", "oneOf"].iter().any(|keyword| own.peek(keyword).is_some()) {
            return self.value(own);
        }
        let mut draft = self.of_type("string", &mut own)?;
        draft.rules = rules::take(&mut own, &Shape::Text(TextKind::Plain))?;
        Bounds::default().with(&draft.rules).check(&Shape::Text(TextKind::Plain), self.author, &own)?;
        own.finish().map(|()| draft)
    }
}
