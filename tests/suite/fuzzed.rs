//! The fuzz targets' invariants, on the cases and on each input that once broke them.

use llm_schema_tests::invariants::{of_json_schema, of_reply};

#[test]
fn replies() {
    let cases = include_str!("../data/replies.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    cases.for_each(|case| of_reply(case["reply"].as_str().unwrap()));
}

#[test]
fn json_schemas() {
    of_json_schema(include_str!("../data/schemas/aliases.json"));
    of_json_schema(include_str!("../data/schemas/shapes.json"));
}
