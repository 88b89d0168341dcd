//! `enum` and `const`, as enums and ranges.

use std::collections::HashMap;

use super::document::{Imported, Place};
use super::rules::{ANY_INTEGER, listed_numbers};
use super::unions::{enumeration, variant};
use super::{Draft, Importer};
use crate::schema::json::Json;
use crate::schema::number::Number;
use crate::schema::rule::{Limit, Rule, Side};
use crate::schema::shape::{Body, FloatWidth, Role, Shape, Tagging, TextKind, Variant};

fn between(low: Number, high: Number) -> Draft {
    let integer = low.whole().map(|_| ANY_INTEGER);
    let rules =
        [(Side::Ge, low), (Side::Le, high)].map(|(side, end)| Rule::Bound(side, Limit::Number(end))).into();
    Draft { rules, ..Draft::of(integer.map_or(Shape::Float(FloatWidth::Double), Shape::Integer), Vec::new()) }
}

/// A range for each run of integers among the values.
///
/// Cache keys hold a schema's export, so another shape for these would lose stored entries.
fn integer_runs(values: &[&Json]) -> Vec<Draft> {
    let mut wholes: Vec<_> = values.iter().filter_map(|value| narrow_integer(value)).collect();
    wholes.sort_unstable();
    let runs = wholes.chunk_by(|a, b| a.abs_diff(*b) <= 1);
    runs.map(|run| between(Number::Int(run[0]), Number::Int(run[run.len() - 1]))).collect()
}

/// The `type` of a value. An integer is a number.
pub(super) fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Null | Json::Opaque => "null",
        Json::Bool(_) => "boolean",
        Json::Number(_) => "number",
        Json::Text(_) => "string",
        Json::List(_) => "array",
        Json::Object(_) => "object",
    }
}

fn narrow_integer(value: &Json) -> Option<i64> {
    if let Json::Number(Number::Int(whole)) = value { Some(*whole) } else { None }
}

fn has_type(value: &Json, name: &str) -> bool {
    type_of(value) == name
        || name == "integer" && matches!(value, Json::Number(number) if number.whole().is_some())
}

/// The strings that are all that the place allows.
pub(super) fn names<'d>(place: &Place<'d>) -> Option<Vec<&'d str>> {
    place.constants()?.into_iter().map(Json::as_text).collect()
}

fn take_constants(place: &mut Place<'_>) {
    place.take_if(|own| matches!((own.name, own.value), ("const", _) | ("enum", Json::List(_))));
}

/// Gives the variants what our own export says of their names.
pub(super) fn annotate(variants: &mut [Variant], place: &mut Place<'_>) -> Imported<()> {
    let (aliases, other) =
        (place.members("x-value-aliases")?.unwrap_or_default(), place.text("x-otherwise")?);
    let mut by_name = HashMap::<_, Vec<_>>::new();
    aliases.iter().for_each(|(alias, name)| by_name.entry(name.as_text()).or_default().push(alias));
    for variant in variants {
        let own = by_name.get(&Some(&*variant.name)).into_iter().flatten();
        variant.aliases = own.map(|alias| alias.as_str().into()).collect();
        if other == Some(&variant.name) {
            variant.role = Role::Other;
        }
    }
    Ok(())
}

/// Whether the place is read as an enum of strings.
pub(super) fn is_choice(place: &Place<'_>) -> bool {
    // Our export has a second `enum` for a field's `one_of` beside its newtype's, which stay two rules.
    let is_single = place.all("enum").count() < 2 || place.all("type").count() > 1;
    is_single && is_only_names(place)
}

/// Whether the place is allowed strings and nothing else of consequence.
pub(super) fn is_only_names(place: &Place<'_>) -> bool {
    let mut rest = place.clone();
    let has_no_rules =
        ["x-trim", "x-lowercase", "x-uppercase"].iter().all(|keyword| rest.peek(keyword).is_none());
    let is_text = rest.types().is_ok_and(|types| matches!(types[..], [] | ["string"]));
    take_constants(&mut rest);
    has_no_rules
        && is_text
        && names(place).is_some_and(|names| !names.is_empty())
        && rest.constraint().is_none()
}

impl<'d> Importer<'d> {
    /// Whether the place is a number with a `one_of`, as our own export writes it, or with bounds beside it.
    pub fn is_choice_of_numbers(&self, types: &[&str], place: &Place<'d>) -> bool {
        let bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
        (self.is_export || bounds.iter().any(|keyword| place.peek(keyword).is_some()))
            && matches!((types, place.peek("const")), (["integer" | "number"], None))
            && place.constants().is_some()
            && place.all("enum").all(|own| listed_numbers(own.value).is_some())
    }

    pub fn plain_text(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        match names(place).filter(|_| is_choice(place)) {
            Some(names) => {
                take_constants(place);
                Self::choice(names.into_iter().map(|name| (name, "")), place)
            }
            None => Ok(Draft::of(Shape::Text(TextKind::Plain), Vec::new())),
        }
    }

    pub fn choice<'n>(
        names: impl Iterator<Item = (&'n str, &'n str)>,
        place: &mut Place<'d>,
    ) -> Imported<Draft> {
        let mut variants: Vec<_> =
            names.map(|(name, meaning)| variant(name, meaning.into(), Role::Tagged, Body::UNIT)).collect();
        annotate(&mut variants, place)?;
        Ok(Draft::of(enumeration(Tagging::External, variants), Vec::new()))
    }

    /// An `enum` or a `const`, of which the values of these types count. With no types, all do.
    pub fn constants(&mut self, types: &[&str], place: &mut Place<'d>) -> Imported<Draft> {
        let mut values = place.constants().ok_or_else(|| place.invalid("enum", "an array"))?;
        take_constants(place);
        let format = place.take("format").and_then(Json::as_text);
        // Gemini's `enum` holds only strings, whatever the type.
        let is_spelt = format == Some("enum") && matches!(types, ["integer" | "number"]);
        let spelt = values.iter().filter(|_| is_spelt).filter_map(|value| value.as_text()?.parse().ok());
        let spelt: Vec<_> = spelt.map(|number| Json::of(&serde_json::Value::Number(number))).collect();
        values.extend(&spelt);
        let takes_null = place.is_nullable();
        values.retain(|value| {
            types.is_empty()
                || types.iter().any(|name| has_type(value, name))
                || takes_null && **value == Json::Null
        });
        if values.is_empty() {
            return Err(place.error("no value meets the `type` and every `enum` and `const`"));
        }
        let texts: Vec<_> =
            values.iter().filter_map(|value| value.as_text()).map(|name| (name, "")).collect();
        let mut drafts =
            if texts.is_empty() { Vec::new() } else { vec![Self::choice(texts.into_iter(), place)?] };
        drafts.extend(integer_runs(&values));
        let boolean = |rules| Draft { rules, ..Draft::of(Shape::Bool, Vec::new()) };
        drafts.extend(match [true, false].map(|own| values.contains(&&Json::Bool(own))) {
            [false, false] => None,
            [true, true] => Some(boolean(Vec::new())),
            [only, _] => Some(boolean(vec![Rule::Only(only)])),
        });
        for value in values {
            drafts.push(match value {
                Json::Text(_) | Json::Bool(_) | Json::Number(Number::Int(_)) => continue,
                Json::Null => Draft::null(),
                Json::Number(number) => between(*number, *number),
                _ => return Err(place.error("cannot enforce an `enum` or a `const` of arrays or objects")),
            });
        }
        Ok(self.untagged(drafts))
    }
}
