//! Any text as JSON Schema.

#![no_main]

libfuzzer_sys::fuzz_target!(|document: &str| llm_schema_tests::invariants::of_json_schema(document));
