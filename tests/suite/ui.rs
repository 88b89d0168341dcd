//! Every compile error, with its reviewed text in `ui/`. All of them show under `cargo check`.

#[test]
fn compile_errors() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
