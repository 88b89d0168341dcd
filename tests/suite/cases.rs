//! The replies in `data/`, in both modes.

use std::fmt::Debug;

use llm_schema::{Error, LlmSchema, Options, Schema};
use llm_schema_tests::types::{Action, Any, CityData, EmailAction, Intent, Note, Ranking};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::support::read;

#[derive(Deserialize)]
pub struct Case {
    id: String,
    #[serde(rename = "type")]
    target: Option<Target>,
    schema: Option<Value>,
    pub reply: String,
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

/// Reads a reply into JSON.
type Reader = fn(&str, &Options) -> Result<Value, Error>;

impl Target {
    fn reader(&self) -> (&'static Schema, Reader) {
        fn of<T: LlmSchema + Debug + Serialize>() -> (&'static Schema, Reader) {
            (T::llm_schema(), |reply, options| {
                read::<T>(reply, options).map(|value| serde_json::to_value(value).unwrap())
            })
        }
        match self {
            Self::CityData => of::<CityData>(),
            Self::CityList => of::<Vec<CityData>>(),
            Self::Ranking => of::<Ranking>(),
            Self::EmailAction => of::<EmailAction>(),
            Self::Note => of::<Note>(),
            Self::Action => of::<Action>(),
            Self::Intent => of::<Intent>(),
            Self::Any => of::<Any>(),
        }
    }
}

impl Case {
    pub fn schema(&self) -> Schema {
        match &self.target {
            Some(target) => target.reader().0.clone(),
            None => Schema::from_json_schema(self.schema.as_ref().unwrap()).unwrap(),
        }
    }

    fn read(&self, options: &Options) -> Result<Value, Error> {
        match &self.target {
            Some(target) => target.reader().1(&self.reply, options),
            None => self.schema().parse_with(&self.reply, options).map(|parsed| parsed.value),
        }
    }

    fn judge(&self) {
        for (options, outcome) in [(Options::strict(), &self.strict), (Options::lenient(), &self.lenient)] {
            let result = self.read(&options);
            let is_right = match (outcome, &result) {
                (None, _) => true,
                (Some(Outcome::Value { value, .. }), Ok(found)) => same(value, found),
                (Some(Outcome::Value { may_refuse, .. }), Err(_)) => *may_refuse,
                (Some(Outcome::Errors { .. }), Ok(_)) => false,
                (Some(Outcome::Errors { errors }), Err(error)) => errors.iter().all(|expected| {
                    error.issues().iter().any(|issue| {
                        issue.code().as_str() == expected.code
                            && expected.path.as_ref().is_none_or(|path| *path == issue.path().to_string())
                    })
                }),
            };
            assert!(is_right, "{} under {options:?}: expected {outcome:?}, got {result:?}", self.id);
        }
    }
}

const REPLIES: &str = include_str!("../data/replies.jsonl");
const RECORDED: &str = include_str!("../data/recorded.jsonl");
const MEANING: &str = include_str!("../data/meaning.jsonl");
const IMPORTS: &str = include_str!("../data/imports.jsonl");

fn cases(lines: &str) -> Vec<Case> {
    assert!(lines.lines().count() >= 20);
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn all() -> Vec<Case> {
    [REPLIES, RECORDED, MEANING].into_iter().flat_map(cases).collect()
}

#[test]
fn hard_replies() {
    cases(REPLIES).iter().for_each(Case::judge);
}

#[test]
fn replies_of_a_real_model() {
    cases(RECORDED).iter().for_each(Case::judge);
}

#[test]
fn replies_that_invite_a_wrong_value() {
    cases(MEANING).iter().for_each(Case::judge);
}

#[test]
fn replies_to_imported_schemas() {
    cases(IMPORTS).iter().for_each(Case::judge);
}
