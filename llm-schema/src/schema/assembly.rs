//! The JSON of a struct or a variant, put together from its fields' JSON as serde would write it.

use super::json::Json;
use super::shape::{Body, Form, Role, Shape, Tagging};

/// `values` has one entry for each field of the struct, or of the variant at `index`.
pub(crate) fn assembled(shape: &Shape, index: usize, values: Vec<Json>) -> Json {
    let body = shape.body(index);
    let content = of_body(body, values);
    let Shape::Enum(shape) = shape else { return content };
    let variant = &shape.variants[index];
    let tagged = |tag: &str| (tag.to_owned(), Json::text(&variant.name));
    match (&shape.tagging, body.form) {
        _ if variant.role == Role::Untagged => content,
        (Tagging::External, Form::Unit) => Json::text(&variant.name),
        (Tagging::External, _) => Json::Object(vec![(variant.name.to_string(), content)]),
        (Tagging::Internal { tag }, _) => {
            Json::Object([tagged(tag)].into_iter().chain(spread(content)).collect())
        }
        (Tagging::Adjacent { tag, .. }, Form::Unit) => Json::Object(vec![tagged(tag)]),
        (Tagging::Adjacent { tag, content: key }, _) => {
            Json::Object(vec![tagged(tag), (key.to_string(), content)])
        }
    }
}

fn of_body(body: &Body, mut values: Vec<Json>) -> Json {
    match body.form {
        Form::Unit => Json::Null,
        Form::Newtype => values.pop().unwrap_or(Json::Opaque),
        Form::Tuple => Json::List(values),
        Form::Object | Form::Flattening => {
            let mut members = Vec::with_capacity(values.len());
            for (field, value) in body.fields.iter().zip(values) {
                match field.flatten {
                    true => members.extend(spread(value)),
                    false => members.push((field.name.to_string(), value)),
                }
            }
            Json::Object(members)
        }
    }
}

/// The members that a flattened value adds to the object around it.
fn spread(value: Json) -> Vec<(String, Json)> {
    match value {
        Json::Object(members) => members,
        Json::Null => Vec::new(),
        Json::Text(unit_variant) => vec![(unit_variant, Json::Null)],
        other => vec![(String::new(), other)],
    }
}
