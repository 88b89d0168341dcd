//! Short ways to state what a reply should give.

use std::fmt::Debug;

use llm_schema::{Error, LlmSchema, Options};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

/// Each issue as `code path`, joined by commas.
pub fn summary(error: &Error) -> String {
    let each =
        error.issues().iter().map(|issue| format!("{} {}", issue.code(), issue.path()).trim().to_owned());
    each.collect::<Vec<_>>().join(", ")
}

/// Reads with the derived reader, and holds the interpreter to the same outcome.
#[track_caller]
pub fn read<T: LlmSchema + Debug>(reply: &str, options: &Options) -> Result<T, Error> {
    let (typed, interpreted) = (T::parse_with(reply, options), T::llm_schema().parse_with(reply, options));
    assert_eq!(typed.as_ref().err(), interpreted.as_ref().err(), "the two readers differ on {reply}");
    if let (Ok(typed), Ok(interpreted)) = (&typed, &interpreted) {
        assert_eq!(typed.notes, interpreted.notes, "{reply}");
        assert!(T::parse_value(&interpreted.value).is_ok(), "{} from {reply}", interpreted.value);
    }
    typed.map(|parsed| parsed.value)
}

#[track_caller]
pub fn strict<T: LlmSchema + Debug>(reply: &str) -> T {
    read(reply, &Options::strict()).unwrap()
}

#[track_caller]
pub fn lenient<T: LlmSchema + Debug>(reply: &str) -> T {
    read(reply, &Options::lenient()).unwrap()
}

#[track_caller]
pub fn strict_errors<T: LlmSchema + Debug>(reply: &str) -> String {
    summary(&read::<T>(reply, &Options::strict()).unwrap_err())
}

#[track_caller]
pub fn lenient_errors<T: LlmSchema + Debug>(reply: &str) -> String {
    summary(&read::<T>(reply, &Options::lenient()).unwrap_err())
}

/// Runs a property with a fixed seed. `PROPERTY_FACTOR` multiplies the cases, for a longer search.
#[track_caller]
pub fn property<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value) -> TestCaseResult) {
    let factor = std::env::var("PROPERTY_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let config = Config {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    if let Err(failure) = TestRunner::new(config).run(&strategy, test) {
        panic!("{failure}");
    }
}

/// Text that is rich in whatever a reader might mistake for structure.
pub fn tricky_text() -> impl Strategy<Value = String> {
    let pieces = [
        "\"",
        "'",
        "\\",
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        " ",
        "\n",
        "\t",
        "//",
        "/*",
        "*/",
        "#",
        "```",
        "```json",
        "<think>",
        "</think>",
        "</json>",
        "，",
        "：",
        "“",
        "”",
        "｛",
        "\u{3000}",
        "\u{200b}",
        "\u{feff}",
        "True",
        "None",
        "null",
        "...",
        ",}",
        ",]",
        "\", \"",
        "\": ",
        "\"text\":",
        "北京",
        "a",
        "1",
        "😀",
        "\u{0}",
        "\\n",
        "\\u0041",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..6).prop_map(|pieces| pieces.concat())
}

pub fn finite() -> impl Strategy<Value = f64> {
    use prop::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    prop_oneof![
        POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO,
        (any::<i64>(), 0..19, 0..60)
            .prop_map(|(digits, places, shift)| (digits >> shift) as f64 / 10f64.powi(places))
    ]
}

pub fn json_value() -> impl Strategy<Value = serde_json::Value> {
    use serde_json::Value;
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        finite().prop_map(Value::from),
        tricky_text().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((tricky_text(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}
