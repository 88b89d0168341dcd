//! Formats, choices of numbers and the constrained standard types come back from JSON Schema.

use llm_schema::{LlmSchema, Schema};
use serde_json::json;

use crate::support::summary;
use crate::{choices, formats, std_types};

#[derive(LlmSchema)]
struct Level(#[llm(one_of = [1, 2, 3])] u8);

#[derive(LlmSchema)]
struct Levels {
    _any: Level,
    #[llm(one_of = [2, 3])]
    _high: Option<Level>,
}

#[test]
fn an_export_imports_as_the_same_contract() {
    for original in [
        formats::Contact::llm_schema(),
        choices::Line::llm_schema(),
        std_types::Server::llm_schema(),
        Levels::llm_schema(),
    ] {
        let imported = Schema::from_json_schema(original.json_schema()).unwrap();
        assert_eq!(original.diff(&imported), []);
        assert_eq!(imported.json_schema().to_value(), original.json_schema().to_value());
    }
}

#[test]
fn the_same_keywords_are_enforced_in_any_schema() {
    for (document, valid, invalid, code) in [
        (json!({"type": "string", "format": "ipv4"}), json!("192.0.2.1"), json!("::1"), "format"),
        (json!({"type": "string", "format": "ipvanyaddress"}), json!("::1"), json!("host"), "format"),
        (json!({"type": "string", "format": "mobile"}), json!("13800138000"), json!("138"), "format"),
        (json!({"type": "number", "enum": [0.06, 0.13]}), json!(0.13), json!(0.1), "enum"),
        (json!({"type": "integer", "enum": [6, 13]}), json!(6), json!(7), "enum"),
        (json!({"type": "integer", "not": {"const": 0}}), json!(-1), json!(0), "range"),
    ] {
        let schema = Schema::from_json_schema(&document).unwrap();
        assert_eq!(schema.parse(&valid.to_string()).unwrap(), valid);
        assert_eq!(summary(&schema.parse(&invalid.to_string()).unwrap_err()), code, "{document}");
    }
}
