//! The replies in `data/`, in both modes.

use std::fmt::Debug;

use llm_schema::{LlmSchema, Options};
use llm_schema_tests::types::{Action, Any, CityData, EmailAction, Intent, Note, Ranking};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::support::read;

#[derive(Deserialize)]
pub struct Case {
    id: String,
    #[serde(rename = "type")]
    target: Target,
    reply: String,
    strict: Option<Outcome>,
    lenient: Option<Outcome>,
}

#[derive(Deserialize)]
enum Target {
    CityData,
    CityList,
    Ranking,
    EmailAction,
    Note,
    Action,
    Intent,
    Any,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Outcome {
    Errors {
        errors: Vec<Expected>,
    },
    Value {
        value: Value,
        #[serde(default)]
        may_refuse: bool,
    },
}

#[derive(Debug, Deserialize)]
struct Expected {
    code: String,
    path: Option<String>,
}

/// Equal, but that `1` and `1.0` are one number.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

fn judge<T: LlmSchema + Debug + Serialize>(case: &Case) {
    for (options, outcome) in [(Options::strict(), &case.strict), (Options::lenient(), &case.lenient)] {
        let result = read::<T>(&case.reply, &options);
        let is_right = match (outcome, &result) {
            (None, _) => true,
            (Some(Outcome::Value { value, .. }), Ok(found)) => {
                same(value, &serde_json::to_value(found).unwrap())
            }
            (Some(Outcome::Value { may_refuse, .. }), Err(_)) => *may_refuse,
            (Some(Outcome::Errors { .. }), Ok(_)) => false,
            (Some(Outcome::Errors { errors }), Err(error)) => errors.iter().all(|expected| {
                error.issues().iter().any(|issue| {
                    issue.code().as_str() == expected.code
                        && expected.path.as_ref().is_none_or(|path| *path == issue.path().to_string())
                })
            }),
        };
        assert!(is_right, "{} under {options:?}: expected {outcome:?}, got {result:?}", case.id);
    }
}

fn run(lines: &str) {
    assert!(lines.lines().count() > 50);
    for case in lines.lines().map(|line| serde_json::from_str::<Case>(line).unwrap()) {
        match case.target {
            Target::CityData => judge::<CityData>(&case),
            Target::CityList => judge::<Vec<CityData>>(&case),
            Target::Ranking => judge::<Ranking>(&case),
            Target::EmailAction => judge::<EmailAction>(&case),
            Target::Note => judge::<Note>(&case),
            Target::Action => judge::<Action>(&case),
            Target::Intent => judge::<Intent>(&case),
            Target::Any => judge::<Any>(&case),
        }
    }
}

#[test]
fn hard_replies() {
    run(include_str!("../data/replies.jsonl"));
}

#[test]
fn replies_of_a_real_model() {
    run(include_str!("../data/recorded.jsonl"));
}
