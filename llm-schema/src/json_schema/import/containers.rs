//! Arrays and objects, as lists, tuples, structs and maps.

use std::collections::HashSet;

use super::document::{Imported, Place};
use super::{Draft, Importer, record};
use crate::schema::graph::NodeId;
use crate::schema::json::Json;
use crate::schema::rule::{Pattern, Rule};
use crate::schema::shape::{Field, Form, ListKind, Preset, Shape, TextKind};
use crate::schema::shared::Text;

/// The fields of a struct or a tuple so far.
#[derive(Default)]
struct Fields {
    all: Vec<Field>,
    children: Vec<NodeId>,
}

/// What a field's holder says of it.
#[derive(Clone, Copy)]
struct Member<'d> {
    /// None for a tuple's item.
    key: Option<&'d str>,
    is_required: bool,
}

impl<'d> Importer<'d> {
    pub fn array(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let keyword =
            if matches!(place.peek("items"), Some(Json::List(_))) { "items" } else { "prefixItems" };
        if let Some(prefix) = place.list(keyword)? {
            return self.tuple(place, keyword, prefix);
        }
        let schema = place.take("items");
        self.items(place, "items", schema)
            .map(|item| self.collection(Shape::List(ListKind::Sequence), item, None))
    }

    fn items(&mut self, place: &Place<'d>, step: &str, schema: Option<&'d Json>) -> Imported<Draft> {
        self.value(place.child(step, schema.unwrap_or(&Json::Bool(true)))?)
    }

    /// A list or a map, which holds its items' rules.
    fn collection(&mut self, shape: Shape, item: Draft, key: Option<NodeId>) -> Draft {
        let description = (!item.description.is_empty()).then_some(Rule::Description(item.description));
        let each: Vec<_> = description.into_iter().chain(item.rules).collect();
        let rules = (!each.is_empty()).then(|| Rule::Each(each.into_iter().collect())).into_iter().collect();
        Draft { rules, ..Draft::of(shape, [self.id(item.node)].into_iter().chain(key).collect()) }
    }

    fn tuple(&mut self, place: &mut Place<'d>, keyword: &str, prefix: &'d [Json]) -> Imported<Draft> {
        let (shortest, longest) = (place.count("minItems")?.unwrap_or(0), place.count("maxItems")?);
        let is_closed = place.peek("items") == Some(&Json::Bool(false)) && place.take("items").is_some();
        if longest.map_or(!is_closed, |longest| longest != prefix.len()) || shortest > prefix.len() {
            return Err(place.error(format!("cannot enforce `{keyword}` unless `maxItems` is their number")));
        }
        let mut fields = Fields::default();
        for (index, item) in prefix.iter().enumerate() {
            let member = Member { key: None, is_required: index < shortest };
            self.property(place.child(&format!("{keyword}/{index}"), item)?, member, &mut fields)?;
        }
        Ok(Draft::of(record(Form::Tuple, fields.all, false), fields.children))
    }

    fn property(&mut self, mut place: Place<'d>, member: Member<'d>, fields: &mut Fields) -> Imported<()> {
        let (aliases, examples) = (place.texts("x-aliases")?, place.list("examples")?.unwrap_or_default());
        let default = place.take("default");
        self.value(place).map(|draft| {
            let field = self.field(draft, &mut fields.children);
            let is_optional = self.parts.is_optional(fields.children[field.child]);
            fields.all.push(Field {
                name: member.key.unwrap_or_default().into(),
                aliases: aliases.into_iter().map(Text::from).collect(),
                examples: examples.iter().map(written).collect(),
                default: member.default(default, is_optional),
                ..field
            });
        })
    }

    pub fn object(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let has_properties = place.peek("properties").is_some();
        let fields = self.properties(place)?;
        self.rest(place, has_properties).and_then(|rest| self.joined(fields, rest, place))
    }

    fn properties(&mut self, place: &mut Place<'d>) -> Imported<Fields> {
        let properties = place.members("properties")?.unwrap_or_default();
        let mut required: HashSet<_> = place.texts("required")?.into_iter().collect();
        let mut fields = Fields::default();
        for (name, schema) in properties {
            let member = Member { key: Some(name), is_required: required.remove(name.as_str()) };
            self.property(place.child(&format!("properties/{name}"), schema)?, member, &mut fields)?;
        }
        match required.iter().min() {
            Some(name) => Err(place.error(format!(
                "cannot enforce `required` for {name:?}, which is not among the `properties`"
            ))),
            None => Ok(fields),
        }
    }

    /// A struct, a map, or a struct with the map flattened into it.
    fn joined(&mut self, mut fields: Fields, rest: Option<Draft>, place: &mut Place<'d>) -> Imported<Draft> {
        let form = match rest {
            None => Form::Object,
            Some(map) if fields.all.is_empty() => return Ok(map),
            Some(map) => {
                fields.all.push(Field { flatten: true, ..self.field(map, &mut fields.children) });
                Form::Flattening
            }
        };
        Ok(Draft::of(record(form, fields.all, place.flag("x-deny-unknown")?), fields.children))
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
                (matching_keys(&patterns[0].0, place), Some(&patterns[0].1))
            }
            _ if is_closed => return Ok(None),
            _ => (self.keys(place, has_properties), additional),
        };
        let key = keys.map(|keys| {
            let (shape, children) = self.newtype(keys);
            self.parts.push(shape, children)
        })?;
        self.items(place, "additionalProperties", values)
            .map(|item| Some(self.collection(Shape::Map, item, Some(key))))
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
        self.scalar("string", &mut own).and_then(|mut draft| {
            draft.rules = super::rules::take(&mut own, &Shape::Text(TextKind::Plain))?;
            self.check_bounds(&draft, &own)?;
            own.finish().map(|()| draft)
        })
    }
}

impl Member<'_> {
    fn default(self, stated: Option<&Json>, is_optional: bool) -> Option<Preset> {
        match stated {
            _ if self.is_required => None,
            None | Some(Json::Null) if is_optional && self.key.is_some() => None,
            Some(Json::Null) if is_optional => Some(written(&Json::Null)),
            // The value has no JSON, so a key that the reply leaves out stays out.
            None | Some(Json::Null) => Some(Preset::Computed { source: "", value: || Json::Opaque }),
            Some(default) => Some(written(default)),
        }
    }
}

fn written(value: &Json) -> Preset {
    Preset::Written(value.to_string().as_str().into())
}

fn matching_keys(source: &str, place: &Place<'_>) -> Imported<Draft> {
    let pattern = Pattern::compile(source)
        .map_err(|cause| place.error(format!("cannot enforce `patternProperties`: {cause}")))?;
    Ok(Draft { rules: vec![Rule::Pattern(pattern)], ..Draft::of(Shape::Text(TextKind::Plain), Vec::new()) })
}
