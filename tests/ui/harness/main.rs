//! Every compile error, with its reviewed text beside it. All of them show under `cargo check`.

#[test]
fn compile_errors() {
    trybuild::TestCases::new().compile_fail("*.rs");
}
