//! The types that hold no other, and their formats.

use super::document::{Imported, Place};
use super::rules::{ANY_INTEGER, integer_range};
use super::{Draft, Importer};
use crate::json_schema::keywords::FORMATS;
use crate::runtime::Schema;
use crate::schema::json::Json;
use crate::schema::moment::MomentKind;
use crate::schema::shape::{FloatWidth, Shape, TextKind};
#[cfg(any(feature = "jiff", feature = "url", feature = "uuid"))]
use crate::types::LlmSchema;

impl<'d> Importer<'d> {
    pub fn scalar(&mut self, name: &str, place: &mut Place<'d>) -> Imported<Draft> {
        let format = place.peek("format").and_then(Json::as_text);
        // A format that is not taken here is ignored or refused with the other keywords.
        let plain = |shape| Ok(Draft::of(shape, Vec::new()));
        let shape = match (name, format) {
            ("null", _) => return Ok(Draft::null()),
            ("boolean", _) => return plain(Shape::Bool),
            // Pydantic's name for a time of day.
            ("string", Some("time")) => Shape::Text(TextKind::Moment(MomentKind::Time)),
            ("string", _) => {
                let Some((_, kind)) = FORMATS.iter().find(|(known, _)| Some(*known) == format) else {
                    return self.plain_text(place);
                };
                place.take_with_repeats("format");
                return self.formatted(*kind, place);
            }
            ("integer", _) => match format.and_then(integer_range) {
                Some(range) => Shape::Integer(range),
                None => return plain(Shape::Integer(ANY_INTEGER)),
            },
            (_, Some("double")) => Shape::Float(FloatWidth::Double),
            (_, Some("float")) => Shape::Float(FloatWidth::Single),
            (_, Some("decimal")) => Shape::Decimal,
            _ => return plain(Shape::Float(FloatWidth::Double)),
        };
        place.take_with_repeats("format");
        plain(shape)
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
}
