//! Telling a schema file from the documents of other tools.

use crate::json_schema::keywords::{META_SCHEMA, only_zero};
use crate::schema::json::Json;

/// Whether our export could have written the document. A file has no signature, so this goes by its
/// keywords: any that the export never writes, or the lack of one that it always does, says no.
pub(super) fn is_export(document: &Json) -> bool {
    let Json::Object(members) = document else { return false };
    let text = |keyword| get(members, keyword).and_then(Json::as_text);
    let has_our_id = match text("$id") {
        Some(id) => id.starts_with("urn:llm-schema:"),
        None => get(members, "$defs").is_none(),
    };
    text("$schema") == Some(META_SCHEMA)
        && has_our_id
        && has_export_keywords(document, &["$schema", "$id", "title"])
}

pub(super) fn get<'d>(members: &'d [(String, Json)], keyword: &str) -> Option<&'d Json> {
    members.iter().find(|(own, _)| own == keyword).map(|(_, value)| value)
}

fn has_export_keywords(schema: &Json, also: &[&str]) -> bool {
    let Json::Object(members) = schema else { return *schema == Json::Bool(false) };
    let has = |keyword| get(members, keyword).is_some();
    let is_object = get(members, "type").and_then(Json::as_text) == Some("object");
    let is_exported = |inner| has_export_keywords(inner, &[]);
    is_object == has("additionalProperties")
        && has("properties") == has("required")
        && (is_object || !has("properties"))
        && members.iter().all(|(keyword, value)| match (keyword.as_str(), value) {
            ("properties" | "$defs", Json::Object(all)) => all.iter().all(|(_, each)| is_exported(each)),
            ("anyOf" | "allOf" | "prefixItems", Json::List(all)) => all.iter().all(is_exported),
            ("items" | "additionalProperties" | "propertyNames" | "x-keys", _) => is_exported(value),
            ("not", _) => *value == only_zero(),
            ("type" | "$ref" | "description" | "format" | "pattern" | "const", Json::Text(_))
            | ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", Json::Number(_))
            | ("multipleOf" | "minLength" | "maxLength" | "minItems" | "maxItems", Json::Number(_))
            | ("minProperties" | "maxProperties", Json::Number(_))
            | ("required" | "enum" | "examples", Json::List(_))
            | ("uniqueItems" | "default", _) => true,
            (keyword, _) => keyword.starts_with("x-") || also.contains(&keyword),
        })
}
