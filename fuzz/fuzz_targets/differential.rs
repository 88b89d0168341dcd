//! Any text as a JSON value, read by this library and by serde_json.

#![no_main]

libfuzzer_sys::fuzz_target!(|json: &str| llm_schema_tests::invariants::of_json(json));
