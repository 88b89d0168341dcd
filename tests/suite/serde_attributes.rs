//! Serde's attributes mean here what they mean to serde.

use std::fmt::Debug;

use llm_schema::LlmSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support::{lenient_errors, strict, strict_errors};

#[track_caller]
fn agrees<T: LlmSchema + DeserializeOwned + PartialEq + Debug>(json: &str) {
    assert_eq!(strict::<T>(json), serde_json::from_str(json).unwrap());
}

macro_rules! cases {
    ($($test:ident $case:literal),+) => {$(
        #[test]
        fn $test() {
            #[derive(Debug, Default, PartialEq, serde::Serialize, Deserialize, LlmSchema)]
            #[serde(rename_all = $case)]
            struct Fields { one: u8, two_words: u8, x2_y: u8, _lead: u8, r#in: u8 }

            #[derive(Debug, PartialEq, serde::Serialize, Deserialize, LlmSchema)]
            #[serde(rename_all = $case)]
            enum Variants { One, TwoWords, HTTPServer, V2 }

            let value = (Fields::default(), [Variants::One, Variants::TwoWords, Variants::HTTPServer, Variants::V2]);
            agrees::<(Fields, [Variants; 4])>(&serde_json::to_string(&value).unwrap());
        }
    )+};
}

cases!(
    lower "lowercase", upper "UPPERCASE", pascal "PascalCase", camel "camelCase", snake "snake_case",
    screaming_snake "SCREAMING_SNAKE_CASE", kebab "kebab-case", screaming_kebab "SCREAMING-KEBAB-CASE"
);

fn nine() -> u8 {
    9
}

#[derive(Debug, PartialEq, Deserialize, LlmSchema)]
#[serde(default = "Settings::usual", deny_unknown_fields)]
pub struct Settings {
    #[serde(rename(serialize = "out", deserialize = "in"), alias = "input")]
    name: u8,
    #[serde(default = "nine")]
    own: u8,
    #[serde(default)]
    zero: u8,
    #[serde(skip)]
    skipped: u8,
    #[serde(skip_deserializing, default = "nine")]
    unread: u8,
}

impl Settings {
    fn usual() -> Self {
        Self { name: 1, own: 2, zero: 3, skipped: 4, unread: 5 }
    }
}

#[test]
fn defaults_aliases_and_skips() {
    for json in ["{}", r#"{"in": 7}"#, r#"{"input": 7, "own": 0}"#] {
        agrees::<Settings>(json);
    }
    assert_eq!(strict_errors::<Settings>(r#"{"in": 1, "input": 2}"#), "duplicate_field in");
    assert_eq!(lenient_errors::<Settings>(r#"{"in": 1, "skipped": 2}"#), "unknown_field skipped");
}

#[derive(Debug, PartialEq, Deserialize, LlmSchema)]
#[serde(tag = "type")]
pub enum Event {
    #[serde(alias = "tap", rename_all = "UPPERCASE")]
    Click { x: u8 },
    #[serde(skip)]
    Internal,
    #[serde(other)]
    Unknown,
}

#[test]
fn other_takes_unknown_names_but_no_near_misses() {
    for json in [r#"{"X": 1, "type": "tap"}"#, r#"{"type": "Scroll", "by": 3}"#, r#"{"type": "Internal"}"#] {
        agrees::<Event>(json);
    }
    assert_eq!(strict_errors::<Event>(r#"{"type": "click", "X": 1}"#), "enum type");
    assert_eq!(Event::Internal.check_constraints(), Ok(()));
}

#[test]
fn tuples_may_end_in_defaults() {
    #[derive(Debug, PartialEq, Deserialize, LlmSchema)]
    struct Version(u8, #[serde(skip)] u8, #[serde(default = "nine")] u8);

    agrees::<Vec<Version>>("[[1], [1, 2]]");
    assert_eq!(strict_errors::<Vec<Version>>("[[1, 2, 3]]"), "length [0]");
}

#[test]
fn the_first_untagged_variant_that_fits_wins() {
    #[derive(Debug, PartialEq, Deserialize, LlmSchema)]
    #[serde(untagged)]
    enum Id {
        Small(u8),
        Large(u64),
        Name(String),
    }
    agrees::<Vec<Id>>(r#"[1, 300, "1"]"#);
}
