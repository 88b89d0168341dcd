//! The types that hold no other, and their formats.

use super::document::{Imported, Place};
use super::rules::integer_range;
use super::{Draft, Importer, record};
use crate::json_schema::keywords::FORMATS;
use crate::runtime::Schema;
use crate::schema::json::Json;
use crate::schema::moment::MomentKind;
use crate::schema::shape::{FloatWidth, Form, Shape, TextKind};
#[cfg(any(feature = "jiff", feature = "url", feature = "uuid"))]
use crate::types::LlmSchema;

impl<'d> Importer<'d> {
    pub fn scalar(&mut self, name: &str, place: &mut Place<'d>) -> Imported<Draft> {
        let format = place.peek("format").and_then(Json::as_text);
        let unknown_format = |place: &Place<'_>| {
            place.error(format!("cannot enforce the `format` {:?}", format.unwrap_or_default()))
        };
        let shape = match (name, format) {
            ("null", _) => return Ok(Draft::of(record(Form::Unit, Vec::new(), false), Vec::new())),
            ("boolean", _) => return Ok(Draft::of(Shape::Bool, Vec::new())),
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
}
