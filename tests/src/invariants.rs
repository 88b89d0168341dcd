//! What has to hold for any input at all. The fuzz targets search for a breach, and the tests
//! replay what they found.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use llm_schema::{Code, Dialect, Finish, Issue, Language, LlmSchema, Options, Schema};
use serde::Serialize;
use serde_json::Value;

use crate::types::{Action, Any, CityData, EmailAction, Intent, Note, Priority, Ranking};

#[derive(Debug, PartialEq, Serialize, LlmSchema)]
#[serde(untagged)]
enum Mixed {
    Name(Priority),
    Pair(i8, char),
    Tagged(Adjacent),
    Flattened {
        #[llm(unit = "万元")]
        a: Option<f32>,
        #[serde(flatten)]
        rest: BTreeMap<String, Vec<Mixed>>,
    },
    Nested {
        b: Box<Mixed>,
    },
    Set(BTreeSet<u64>),
}

#[derive(Debug, PartialEq, Serialize, LlmSchema)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    None,
    Some(Option<bool>),
}

#[derive(Debug, PartialEq, Serialize, LlmSchema)]
struct Degradable {
    #[llm(unit = "亿元", fallback = r"gdp\D*(\d+)")]
    gdp: f64,
    #[llm(fallback = "(.)市")]
    city: Option<String>,
}

#[derive(Debug, PartialEq, Serialize, LlmSchema)]
struct CatchAll {
    age: u8,
    #[serde(flatten)]
    rest: BTreeMap<String, String>,
}

/// One for each type that a reply is read as. Nothing panics, the readers agree, a value that is
/// given is valid, and a stream finds no fault with a reply that parses.
pub const OF_REPLY: [fn(&str); 12] = [
    of_reply::<CityData>,
    of_reply::<Vec<CityData>>,
    of_reply::<Ranking>,
    of_reply::<EmailAction>,
    of_reply::<Note>,
    of_reply::<Action>,
    of_reply::<Intent>,
    of_reply::<Any>,
    of_reply::<Mixed>,
    of_reply::<Degradable>,
    of_reply::<CatchAll>,
    of_reply::<Priority>,
];

fn of_reply<T: LlmSchema + Debug>(reply: &str) {
    for options in [Options::strict(), Options::lenient(), Options::lenient().finish(Finish::Complete)] {
        read::<T>(reply, &options);
    }
}

fn read<T: LlmSchema + Debug>(reply: &str, options: &Options) {
    let typed = T::parse_with(reply, options);
    assert_eq!(typed.as_ref().err(), T::llm_schema().parse_with(reply, options).as_ref().err());
    match T::parse_with_fallback(reply, options) {
        Ok(parsed) => assert_eq!(parsed.value.check_constraints(), Ok(())),
        Err(error) => assert!(!error.issues().is_empty() && !error.feedback().is_empty() && typed.is_err()),
    }
    let mut stream = T::stream_with(options);
    reply.split_inclusive(|c| u32::from(c) % 3 == 0).for_each(|chunk| _ = stream.push(chunk));
    assert!(
        typed.is_err() || stream.violation().is_none(),
        "{:?} in {reply:?} under {options:?}",
        stream.violation()
    );
    _ = (stream.partial().is_null(), stream.take_items::<Value>(""));
}

/// With the guards on text off, both modes read JSON as serde_json does, and strict mode nothing else.
pub fn of_json(json: &str) {
    let reply = format!("{{\"v\": {json}}}");
    let theirs = serde_json::from_str::<Value>(json);
    let read = |options: Options| {
        let options = options.refuse_suspect_escapes(false).refuse_copied_descriptions(false).max_depth(256);
        Any::parse_with(&reply, &options).map(|parsed| parsed.value.v)
    };
    match (theirs, read(Options::strict())) {
        (Ok(theirs), Ok(ours)) => {
            assert_eq!((&ours, read(Options::lenient())), (&theirs, Ok(theirs.clone())), "{reply}")
        }
        // Serde_json keeps the last of two keys, rounds a number to fit, and knows no placeholder.
        (Ok(_), Err(error)) => {
            let is_ours =
                |issue: &Issue| matches!(issue.code(), Code::DuplicateField | Code::Range | Code::Missing);
            assert!(error.issues().iter().all(is_ours), "{reply}: {error}");
        }
        // The text may close the object early, which leaves an answer with prose after it.
        (Err(error), Ok(ours)) => {
            let is_a_part = |(at, _)| {
                let first = serde_json::Deserializer::from_str(&reply[at..]).into_iter::<Value>().next();
                first.is_some_and(|first| {
                    first.map_or_else(|error| is_too_deep(&error), |first| first["v"] == ours)
                })
            };
            assert!(is_too_deep(&error) || reply.match_indices('{').any(is_a_part), "{reply}");
        }
        (Err(_), Err(_)) => {}
    }
}

fn is_too_deep(error: &serde_json::Error) -> bool {
    error.to_string().starts_with("recursion limit")
}

/// Nothing panics, and whatever imports can be rendered, compared, exported and read with.
pub fn of_json_schema(document: &str) {
    let Ok(schema) = Schema::from_json_schema(document) else { return };
    assert!(schema.parse_lenient(schema.format_instructions()).is_err());
    _ = schema.diff(&schema);
    _ = Schema::from_json_schema(schema.json_schema());
    _ = schema.json_schema_for(Dialect::Anthropic, Language::English);
    for reply in [document, "{}", "[[1], \"a\", null]", "{\"a\": {\"a\": 1}}"] {
        schema.stream_with(&Options::lenient()).push(reply);
        _ = schema.parse_lenient(reply);
    }
}
