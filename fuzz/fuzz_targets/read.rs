//! Any text as a reply. Its last byte picks the type, so that no edit of the reply changes that.

#![no_main]

use llm_schema_tests::invariants::OF_REPLY;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((choice, reply)) = input.split_last() {
        OF_REPLY[usize::from(*choice) % OF_REPLY.len()](&String::from_utf8_lossy(reply));
    }
});
