//! Any text as a reply.

#![no_main]

libfuzzer_sys::fuzz_target!(|reply: &str| llm_schema_tests::invariants::of_reply(reply));
