//! The fuzz targets' invariants, on the cases and on each input that once broke them.

use llm_schema_tests::invariants::{OF_REPLY, of_json_schema};

#[test]
fn replies() {
    let cases = include_str!("../data/replies.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    for case in cases {
        OF_REPLY.iter().for_each(|check| check(case["reply"].as_str().unwrap()));
    }
}

#[test]
fn json_schemas() {
    of_json_schema(include_str!("../data/schemas/aliases.json"));
    of_json_schema(include_str!("../data/schemas/shapes.json"));
}
