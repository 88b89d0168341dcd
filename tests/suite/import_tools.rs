//! What pydantic, zod, OpenAPI 3.0 and Gemini's tools write.

use llm_schema::{Dialect, Language, Schema};
use serde_json::{Value, json};

use crate::support::summary;

/// Imports a schema that has to survive an export.
#[track_caller]
fn imported(document: &Value) -> Schema {
    let schema = Schema::from_json_schema(document).unwrap_or_else(|error| panic!("{document}: {error}"));
    assert!(!schema.format_instructions().is_empty());
    let (again, ignored) = Schema::from_json_schema_with_ignored(schema.json_schema()).unwrap();
    assert_eq!((again.diff(&schema), ignored), (vec![], vec![]), "{document}");
    schema
}

/// `good` and `bad` are arrays of replies.
#[track_caller]
fn reads(document: &Value, good: &Value, bad: &Value) {
    let schema = imported(document);
    for (replies, is_good) in [(good, true), (bad, false)] {
        for reply in replies.as_array().unwrap() {
            let outcome = schema.parse(&reply.to_string());
            assert_eq!(outcome.is_ok(), is_good, "{document}\n{reply}: {outcome:?}");
        }
    }
}

/// The same, where a validator agrees with each verdict.
#[track_caller]
fn agrees(document: Value, good: Value, bad: Value) {
    reads(&document, &good, &bad);
    let validator = jsonschema::validator_for(&document).unwrap();
    for (replies, is_good) in [(good, true), (bad, false)] {
        for reply in replies.as_array().unwrap() {
            assert_eq!(validator.is_valid(reply), is_good, "{document}\n{reply}");
        }
    }
}

#[track_caller]
fn refused(document: Value, cause: &str) {
    let message = Schema::from_json_schema(&document).expect_err(&document.to_string()).to_string();
    assert!(message.contains(cause), "{document}: {message}");
}

#[test]
fn generated_schemas() {
    for line in include_str!("../data/generated.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let [good, bad] = ["good", "bad"]
            .map(|key| case[key].as_array().unwrap().iter().map(|f| json!({"f": f})).collect());
        reads(&case["schema"], &good, &bad);
    }
}

#[test]
fn what_has_no_effect_is_listed() {
    let document = r#"{"title": "M", "id": "m", "properties": {
        "a": {"type": "string", "format": "path", "readOnly": true, "x-order": 1},
        "b": {"type": "integer", "format": "unix-time", "minLength": 1, "default": "x", "examples": [1, "y"]},
        "c": {"type": ["string", "integer"], "format": "date", "description": "c"}}}"#;
    let (schema, ignored) = Schema::from_json_schema_with_ignored(document).unwrap();
    assert_eq!(
        ignored.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            r#"#/properties/a: ignored `format`: "path""#,
            "#/properties/a: ignored `readOnly`: true",
            "#/properties/a: ignored `x-order`: 1",
            r#"#/properties/b: ignored `examples`: "y""#,
            r#"#/properties/b: ignored `default`: "x""#,
            "#/properties/b: ignored `minLength`: 1",
            r#"#/properties/b: ignored `format`: "unix-time""#,
            r#"#: ignored `id`: "m""#,
        ]
    );
    assert_eq!(schema.parse("{}"), Ok(json!({})));
}

#[test]
fn a_constraint_is_never_ignored() {
    for keyword in ["if", "dependencies", "dependentRequired", "dependentSchemas", "$dynamicRef", "extends"] {
        refused(json!({"type": "object", keyword: {"a": ["b"]}}), keyword);
    }
    refused(json!({"type": "string", "required": true}), "`required`");
    refused(json!({"type": "number", "exclusiveMinimum": true}), "`exclusiveMinimum`");
    refused(json!({"anyOf": [{"type": "string"}, {"type": "integer"}], "format": "date"}), "`format`");
    let inner = json!({"$id": "inner.json", "properties": {"b": {"$ref": "#"}}});
    refused(json!({"properties": {"a": inner}}), "`$id`");
    imported(&json!({"properties": {"a": {"$id": "a.json", "type": "string"}}}));
}

#[test]
fn a_boolean_constant_is_stated_and_compared() {
    let of = |field| imported(&json!({"properties": {"a": field}, "required": ["a"]}));
    let schema = of(json!({"const": true}));
    assert!(schema.format_instructions().contains("只能是true"));
    let error = schema.parse_lenient(r#"{"a": "否"}"#).unwrap_err();
    assert!(summary(&error) == "enum a" && error.feedback().contains("应为true"));
    let strict = schema.json_schema_for(Dialect::OpenAi, Language::English).unwrap().to_value();
    assert_eq!(strict["properties"]["a"], json!({"type": "boolean", "enum": [true]}));
    assert!(of(json!({"type": "boolean"})).diff(&schema)[0].to_string().starts_with("breaking"));
}

#[test]
fn constants_meet_their_type() {
    agrees(json!({"type": "integer", "enum": [1, "a", 1.5, null]}), json!([1]), json!(["a", 1.5, null]));
    agrees(json!({"allOf": [{"enum": [1, 2, true]}, {"enum": [2, 3]}]}), json!([2]), json!([1, 3, true]));
    refused(json!({"type": "integer", "const": "a"}), "no value");
}

#[test]
fn one_of_refuses_what_may_overlap() {
    let open = |key: &str| json!({"properties": {key: {}}, "required": [key], "additionalProperties": true});
    let tagged = |tags| json!({"properties": {"t": {"enum": tags}}, "required": ["t"]});
    for both in [
        json!([{"const": true}, {"type": "boolean"}]),
        json!([{"const": 1}, {"const": 1.0}]),
        json!([{"properties": {}}, {"type": "string"}]),
        json!([open("a"), open("b")]),
        json!([tagged(json!([1, 2])), tagged(json!([2, 3]))]),
    ] {
        refused(json!({"oneOf": both}), "`oneOf`");
    }
}

#[test]
fn a_tag_that_alone_tells_alternatives_apart_is_required() {
    let any = json!({"oneOf": [{"$ref": "#/$defs/Sum"}, {"$ref": "#/$defs/One"}]});
    let definitions = json!({
        "Sum": {"type": "object", "properties": {"t": {"const": 1, "default": 1}, "of": any}},
        "One": {"type": "object", "properties": {"t": {"const": 2, "default": 2}}},
    });
    agrees(
        json!({"properties": {"a": any, "b": {"$ref": "#/$defs/One"}}, "$defs": definitions}),
        json!([{"a": {"t": 1, "of": {"t": 2}}, "b": {}}]),
        json!([{"a": {}}, {"a": {"t": 1, "of": {}}}]),
    );
}

#[test]
fn the_tag_chooses_whose_issues_are_reported() {
    for [first, second] in [[json!(true), json!(false)], [json!("a"), json!("b")]] {
        let object = |tags| json!({"properties": {"t": {"enum": tags}, "n": {"type": "integer", "minimum": 0}}, "required": ["t"]});
        let schema = imported(&json!({"oneOf": [object(json!([first, "z"])), object(json!([second]))]}));
        assert_eq!(
            summary(&schema.parse(&json!({"t": second, "n": -1}).to_string()).unwrap_err()),
            "range n"
        );
        let schema = imported(&json!({"oneOf": [object(json!([first])), object(json!([second]))]}));
        assert_eq!(
            summary(&schema.parse(&json!({"t": second, "n": -1}).to_string()).unwrap_err()),
            "range n"
        );
        let read = schema.parse_lenient(&json!({"t": second, "n": "5"}).to_string()).unwrap();
        assert_eq!(read.value, json!({"t": second, "n": 5}));
    }
}

#[test]
fn all_of_merges_objects() {
    let base = json!({"type": "object", "properties": {"kind": {"type": "string"}, "n": {"type": "integer"}}, "required": ["kind"]});
    let kind = |name: &str| json!({"allOf": [{"$ref": "#/$defs/Base"}, {"properties": {"kind": {"const": name}, "n": {"minimum": 1}, name: {}}}]});
    agrees(
        json!({"type": "object", "oneOf": [kind("cat"), kind("dog")], "$defs": {"Base": base}}),
        json!([{"kind": "cat", "n": 1, "cat": 1}, {"kind": "dog"}]),
        json!([{"kind": "cow"}, {"kind": "cat", "n": 0}, {"kind": "cat", "n": "1"}, {}]),
    );
    agrees(
        json!({"properties": {"a": {}, "b": {}}, "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}),
        json!([{"a": 1}, {"b": 1}, {"a": 1, "b": 1}]),
        json!([{}]),
    );
}

#[test]
fn additional_properties_sees_only_its_own_branch() {
    let a = json!({"properties": {"a": {"type": "integer"}}});
    agrees(json!({"allOf": [a], "additionalProperties": false}), json!([{}]), json!([{"a": 1}]));
    agrees(json!({"allOf": [a], "unevaluatedProperties": false}), json!([{"a": 1}]), json!([{"b": 1}]));
    agrees(json!({"allOf": [a, {"unevaluatedProperties": false}]}), json!([{}]), json!([{"a": 1}]));
    agrees(
        json!({"allOf": [a, {"additionalProperties": {"type": "number", "minimum": 5}}]}),
        json!([{"a": 5, "b": 5.5}]),
        json!([{"a": 1}, {"a": 5.5}, {"b": 1}]),
    );
    agrees(
        json!({"$ref": "#/$defs/A", "properties": {"b": {}}, "additionalProperties": false, "$defs": {"A": a}}),
        json!([{"b": 1}]),
        json!([{"a": 1}]),
    );
    refused(json!({"allOf": [a, {"additionalProperties": false}], "required": ["a"]}), "some value");
    refused(
        json!({"type": "object", "allOf": [{"patternProperties": {"a": {}}}], "additionalProperties": false}),
        "`patternProperties`",
    );
    refused(
        json!({"type": "array", "allOf": [{"prefixItems": [{}]}], "items": false, "maxItems": 1}),
        "`items`",
    );
}

#[test]
fn nothing_is_no_alternative_key_or_item() {
    for never in [json!({"not": {}}), json!(false)] {
        agrees(json!({"anyOf": [never, {"type": "string"}]}), json!(["a"]), json!([1, null]));
        agrees(
            json!({"properties": {"a": never, "b": {"$ref": "#/properties/a"}}}),
            json!([{}]),
            json!([{"a": null}, {"b": 1}]),
        );
        agrees(json!({"type": "array", "items": never}), json!([[]]), json!([[null]]));
        refused(json!({"properties": {"a": never}, "additionalProperties": true}), "forbid");
        refused(never, "some value");
    }
}

#[test]
fn a_date_with_a_pattern_keeps_its_spelling_and_its_repairs() {
    let schema = imported(&json!({"type": "string", "format": "date-time", "pattern": r"\.\d{3}Z$"}));
    assert_eq!(schema.parse(r#""2024-03-05T10:00:00.000Z""#), Ok(json!("2024-03-05T10:00:00.000Z")));
    assert_eq!(summary(&schema.parse(r#""2024-03-05T10:00:00Z""#).unwrap_err()), "pattern");
    let schema = imported(&json!({"type": "string", "format": "date", "pattern": "^2024", "maxLength": 10}));
    assert_eq!(schema.parse_lenient(r#""2024年3月5日""#).unwrap().value, "2024-03-05");
    assert!(schema.parse_lenient(r#""2023年3月5日""#).is_err());
}

#[test]
fn gemini_orders_fields_and_spells_counts() {
    let list = json!({"type": "ARRAY", "items": {"ref": "#/defs/Name"}, "minItems": "1"});
    let document = json!({"type": "OBJECT", "properties": {"a": list, "b": {"type": "BOOLEAN"}}, "propertyOrdering": ["b", "a"], "defs": {"Name": {"type": "STRING"}}});
    reads(&document, &json!([{"a": ["x"]}]), &json!([{"a": []}, {"a": [1]}]));
    let text = imported(&document).json_schema().to_string();
    assert!(text.find(r#""b""#) < text.find(r#""a""#));
}

#[test]
fn merging_never_grows_without_end() {
    let twice = |level: usize| {
        let copy = json!({"$ref": format!("#/$defs/d{}", level + 1), "required": ["a"]});
        (format!("d{level}"), json!({"properties": {"a": copy, "b": copy}}))
    };
    let definitions: Value = (0..40).map(twice).chain([("d40".into(), json!({"type": "object"}))]).collect();
    refused(json!({"$ref": "#/$defs/d0", "$defs": definitions}), "too large");
    refused(json!({"properties": {"a": {"$ref": "#", "required": ["a"]}}}), "levels deep");
    refused(json!({"oneOf": [{"$ref": "#"}, {"$ref": "#"}]}), "levels deep");

    let record =
        |inner, _| json!({"type": "object", "additionalProperties": inner, "required": ["a", "b", "c"]});
    let records = Schema::from_json_schema((0..40).fold(json!({"type": "string"}), record)).unwrap();
    assert!(records.format_instructions().len() + records.json_schema().to_string().len() < 100_000);
}
