//! Objects, as structs and maps. The branches of an `allOf` are merged here, key by key.

use std::collections::{HashMap, HashSet};

use super::constants::{is_choice, names};
use super::containers::{Fields, Member};
use super::document::{Imported, Keyword, Place};
use super::{Draft, Importer, record};
use crate::schema::json::Json;
use crate::schema::rule::{Pattern, Rule};
use crate::schema::shape::{Field, Form, Shape, TextKind};

/// What all the branches say of an object's members.
#[derive(Default)]
struct Outline<'d> {
    properties: Vec<Property<'d>>,
    /// `additionalProperties` and `unevaluatedProperties`.
    additional: Vec<Keyword<'d>>,
    /// Whether the object's keys are listed, so that others have to be asked for.
    has_properties: bool,
    /// Whether `propertyNames` allows no other key.
    is_complete: bool,
}

struct Property<'d> {
    key: &'d str,
    is_required: bool,
    /// From each branch that has the key among its `properties`.
    declared: Vec<Keyword<'d>>,
}

impl<'d> Importer<'d> {
    pub fn object(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let (outline, mut fields) = (self.outline(place)?, Fields::default());
        for property in &outline.properties {
            self.member(property, &outline, place, &mut fields)?;
        }
        self.rest(place, &outline).and_then(|rest| self.joined(fields, rest, place))
    }

    fn outline(&self, place: &mut Place<'d>) -> Imported<Box<Outline<'d>>> {
        let mut outline =
            Outline { has_properties: place.peek("properties").is_some(), ..Outline::default() };
        let mut positions = HashMap::new();
        let mut position = |properties: &mut Vec<_>, key: &'d str| {
            *positions.entry(key).or_insert_with(|| {
                properties.push(Property { key, is_required: false, declared: Vec::new() });
                properties.len() - 1
            })
        };
        for keyword in place.take_all("properties") {
            let Json::Object(members) = keyword.value else {
                return Err(place.invalid("properties", "an object"));
            };
            for (key, value) in members {
                let at = position(&mut outline.properties, key);
                outline.properties[at].declared.push(Keyword { value, ..keyword });
            }
        }
        let mut required = Vec::new();
        for tag in std::mem::take(&mut place.required_tags) {
            let at = position(&mut outline.properties, tag.key);
            let values = tag.values.map(|value| Keyword { name: "properties", value, branch: 0 });
            outline.properties[at].declared.extend(values);
            required.push(tag.key);
        }
        while place.peek("required").is_some() {
            self.budget.spend(place.len(), place)?;
            required.extend(place.texts("required")?);
        }
        for key in required {
            let at = position(&mut outline.properties, key);
            outline.properties[at].is_required = true;
        }
        outline.additional = place.take_all("additionalProperties");
        let unevaluated = place.take_all("unevaluatedProperties");
        self.budget.spend(unevaluated.len() * (outline.additional.len() + 1) * place.branches(), place)?;
        // `additionalProperties` leaves nothing unevaluated in its own branch or in those around it.
        let is_left = |outer: &Keyword<'_>| {
            !outline.additional.iter().any(|own| place.is_within(own.branch, outer.branch))
        };
        let unevaluated: Vec<_> = unevaluated.into_iter().filter(is_left).collect();
        outline.additional.extend(unevaluated);
        if (outline.has_properties || !outline.properties.is_empty())
            && let Some(allowed) = self.listed_keys(place)?
        {
            if outline.is_open() {
                for key in &allowed {
                    position(&mut outline.properties, key);
                }
            }
            outline.limit_to(allowed, place)?;
        }
        outline.sort(place);
        Ok(Box::new(outline))
    }

    /// Takes `propertyNames` if it is a list of keys, which it gives, or if it allows any.
    fn listed_keys(&self, place: &mut Place<'d>) -> Imported<Option<Vec<&'d str>>> {
        let Some(schema) = place.peek("propertyNames") else { return Ok(None) };
        let mut own = self.followed(&place.child("propertyNames", schema)?)?;
        let is_text = matches!(own.types()?[..], [] | ["string"]);
        let is_free = own.constraint().is_none();
        let mut rest = own.clone();
        let forms = if rest.take("anyOf").is_some() && rest.constraint().is_none() {
            self.branches(&mut own)?
        } else {
            vec![own]
        };
        let forms = forms.iter().map(|form| self.followed(form)).collect::<Imported<Vec<_>>>()?;
        self.budget.spend(forms.iter().map(Place::size).sum(), place)?;
        let lists: Option<Vec<_>> =
            forms.iter().map(|form| names(form).filter(|_| is_text && is_choice(form))).collect();
        let listed = lists.map(|lists| lists.concat());
        if listed.is_some() || is_text && is_free {
            place.take("propertyNames");
        }
        Ok(listed)
    }

    fn member(
        &mut self,
        property: &Property<'d>,
        outline: &Outline<'d>,
        place: &Place<'d>,
        fields: &mut Fields,
    ) -> Imported<()> {
        let member = Member { key: Some(property.key), is_required: property.is_required };
        match self.schema_of(property, outline, place)? {
            None => Ok(()),
            Some(own) if property.declared.is_empty() && outline.additional.len() == 1 => self
                .shared_value(&own, outline)
                .map(|draft| self.add_field(draft, member, Default::default(), fields)),
            Some(own) => self.property(*own, member, fields),
        }
    }

    /// All that the key's value has to meet; none if the key has to be absent.
    fn schema_of(
        &self,
        property: &Property<'d>,
        outline: &Outline<'d>,
        place: &Place<'d>,
    ) -> Imported<Option<Box<Place<'d>>>> {
        let Property { key, declared, .. } = property;
        // `additionalProperties` sees only the `properties` beside it, the other keyword those within too.
        let sees = |rest: &Keyword<'_>, own: &Keyword<'_>| match rest.name {
            "additionalProperties" => own.branch == rest.branch,
            _ => place.is_within(own.branch, rest.branch),
        };
        self.budget.spend(outline.additional.len() * (declared.len() + 1) * place.branches(), place)?;
        let others = outline.additional.iter().filter(|rest| !declared.iter().any(|own| sees(rest, own)));
        let schemas = declared.iter().chain(others).map(|own| own.value);
        let own = place.child_of_all(&format!("properties/{key}"), schemas)?;
        self.budget.spend(own.len(), place)?;
        if !self.is_never(&own)? {
            Ok(Some(Box::new(own)))
        } else if property.is_required {
            Err(own.error("expected a schema that some value can meet, as the key is `required`"))
        } else if !outline.is_complete && self.takes_others(outline, place)? {
            Err(own.error("cannot forbid this key where `additionalProperties` allows any other"))
        } else {
            Ok(None)
        }
    }

    /// The only `additionalProperties` as one type, however many keys have it.
    fn shared_value(&mut self, place: &Place<'d>, outline: &Outline<'d>) -> Imported<Draft> {
        let name = place.peek("title").and_then(Json::as_text).unwrap_or("Value");
        let name = if place.peek("$ref").is_some() { "" } else { name };
        self.define(place.pointer.clone(), outline.additional[0].value, name, Vec::new()).map(Draft::known)
    }

    fn takes_others(&self, outline: &Outline<'d>, place: &Place<'d>) -> Imported<bool> {
        Ok(!outline.is_complete && outline.is_open() && !self.is_never(&outline.others(place)?)?)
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

    /// The map of an object's other members.
    fn rest(&mut self, place: &mut Place<'d>, outline: &Outline<'d>) -> Imported<Option<Draft>> {
        let (keys, values) = match only_pattern(place, outline) {
            Some((pattern, values)) => {
                (matching_keys(pattern, place), place.child("patternProperties", values))
            }
            None if !self.takes_others(outline, place)? => return Ok(None),
            None => (self.keys(place, outline), outline.others(place)),
        };
        let key = keys.map(|keys| {
            let (shape, children) = self.newtype(keys);
            self.parts.push(shape, children)
        })?;
        let is_shared =
            outline.additional.len() == 1 && outline.properties.iter().any(|own| own.declared.is_empty());
        let item =
            values.and_then(
                |values| if is_shared { self.shared_value(&values, outline) } else { self.value(values) },
            );
        item.map(|item| Some(self.collection(Shape::Map, item, Some(key))))
    }

    fn keys(&mut self, place: &mut Place<'d>, outline: &Outline<'d>) -> Imported<Draft> {
        let names = outline.is_map().then(|| place.take("propertyNames")).flatten();
        let Some(schema) = place.take("x-keys").or(names) else {
            return Ok(Draft::of(Shape::Text(TextKind::Plain), Vec::new()));
        };
        let mut own = place.child("propertyNames", schema)?;
        if ["type", "$ref", "anyOf", "oneOf"].iter().all(|keyword| own.peek(keyword).is_none()) {
            own.assume_text();
        }
        self.value(own)
    }
}

impl<'d> Outline<'d> {
    fn is_map(&self) -> bool {
        !self.has_properties && self.properties.is_empty()
    }

    fn is_open(&self) -> bool {
        !self.has_properties || !self.additional.is_empty()
    }

    /// The schema of the values under all other keys.
    fn others(&self, place: &Place<'d>) -> Imported<Place<'d>> {
        place.child_of_all("additionalProperties", self.additional.iter().map(|own| own.value))
    }

    fn limit_to(&mut self, keys: Vec<&str>, place: &Place<'d>) -> Imported<()> {
        let keys: HashSet<_> = keys.into_iter().collect();
        if let Some(own) = self.properties.iter().find(|own| own.is_required && !keys.contains(own.key)) {
            return Err(place.error(format!(
                "no value has the `required` key {:?}, as `propertyNames` refuses it",
                own.key
            )));
        }
        self.properties.retain(|own| keys.contains(own.key));
        self.is_complete = true;
        Ok(())
    }

    /// Gemini gives the order of the fields in a keyword.
    fn sort(&mut self, place: &mut Place<'d>) {
        let Some(Json::List(order)) = place.peek("propertyOrdering") else { return };
        place.take("propertyOrdering");
        let ranks: HashMap<_, _> = order.iter().filter_map(Json::as_text).zip(0..).collect();
        self.properties.sort_by_key(|own| ranks.get(own.key).copied().unwrap_or(usize::MAX));
    }
}

/// Takes `patternProperties` if its one pattern is all that the keys may be.
fn only_pattern<'d>(place: &mut Place<'d>, outline: &Outline<'d>) -> Option<(&'d str, &'d Json)> {
    let Keyword { value: Json::Object(patterns), branch, .. } = place.all("patternProperties").next()? else {
        return None;
    };
    let [(pattern, values)] = &patterns[..] else { return None };
    let closes = |rest: &Keyword<'_>| *rest.value == Json::Bool(false) && rest.branch == branch;
    (outline.is_map() && outline.additional.iter().all(closes)).then(|| {
        place.take("patternProperties");
        (pattern.as_str(), values)
    })
}

fn matching_keys(source: &str, place: &Place<'_>) -> Imported<Draft> {
    let pattern = Pattern::compile(source)
        .map_err(|cause| place.error(format!("cannot enforce `patternProperties`: {cause}")))?;
    Ok(Draft { rules: vec![Rule::Pattern(pattern)], ..Draft::of(Shape::Text(TextKind::Plain), Vec::new()) })
}
