//! Each crate holds its own files, since a checkout on Windows may have no symbolic links.

use std::fs;
use std::path::Path;

#[test]
fn the_crates_hold_true_copies_of_the_shared_files() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for (original, copy) in [
        ("docs/attributes.md", "llm-schema/attributes.md"),
        ("LICENSE-APACHE", "llm-schema/LICENSE-APACHE"),
        ("LICENSE-APACHE", "llm-schema-derive/LICENSE-APACHE"),
        ("LICENSE-MIT", "llm-schema/LICENSE-MIT"),
        ("LICENSE-MIT", "llm-schema-derive/LICENSE-MIT"),
    ] {
        let [wanted, found] = [original, copy].map(|path| fs::read(root.join(path)).unwrap());
        assert!(wanted == found && !root.join(copy).is_symlink(), "copy {original} to {copy}");
    }
}
