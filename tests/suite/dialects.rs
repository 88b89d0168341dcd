//! The providers' subsets of JSON Schema.

use std::collections::BTreeMap;

use llm_schema::{Dialect, Field, Language, LlmSchema, Options, Schema, SchemaBuilder};
use llm_schema_tests::types::{Action, CityData, EmailAction, Priority};
use serde_json::{Value, json};

use crate::export::validator;
use crate::shapes::Folder;
use crate::support::{read, summary};

const ALL: [Dialect; 3] = [Dialect::OpenAi, Dialect::OpenAiShapeOnly, Dialect::Anthropic];

fn export<T: LlmSchema>(dialect: Dialect) -> Value {
    T::llm_schema().json_schema_for(dialect, Language::Chinese).unwrap().to_value()
}

#[test]
fn constraints_that_a_dialect_lacks_become_words() {
    let schemas = [CityData::llm_schema(), EmailAction::llm_schema(), Action::llm_schema()];
    let each = ALL.map(|dialect| {
        schemas
            .map(|schema| {
                format!("{dialect:?}: {}\n\n", schema.json_schema_for(dialect, Language::Chinese).unwrap())
            })
            .concat()
    });
    insta::assert_snapshot!(each.concat());
}

#[test]
fn a_constraint_in_words_is_still_enforced() {
    let reply = json!({"city": "", "gdp": 1, "population": 1, "avg_house_price": 1});
    assert!(validator(&export::<CityData>(Dialect::Anthropic)).is_valid(&reply));
    let error =
        read::<CityData>(&reply.to_string(), &Options::strict().dialect(Dialect::Anthropic)).unwrap_err();
    assert_eq!(summary(&error), "length city, range population");
}

#[test]
fn nulls_for_optional_fields_parse_back() {
    let reply = json!({"to_email": "a@b.cn", "subject": null, "body": "本周五下午三点开项目评审会", "cc": null, "priority": null});
    assert!(validator(&export::<EmailAction>(Dialect::OpenAi)).is_valid(&reply));
    let mail = read::<EmailAction>(&reply.to_string(), &Options::strict().dialect(Dialect::OpenAi)).unwrap();
    assert_eq!((mail.subject.as_str(), mail.priority), ("无主题", Priority::Normal));
}

#[test]
fn a_wrapped_root_parses_back() {
    fn check<T: LlmSchema + PartialEq + std::fmt::Debug + serde::Serialize>(value: T) {
        for dialect in ALL {
            let reply = json!({"value": value});
            assert!(validator(&export::<T>(dialect)).is_valid(&reply));
            assert_eq!(
                read::<T>(&reply.to_string(), &Options::strict().dialect(dialect)).as_ref(),
                Ok(&value)
            );
        }
    }
    check(vec![Priority::Low]);
    check(Action::Finish { answer: "好".into() });
    check(Some(5u8));
    let error = Vec::<u8>::parse_with(r#"{"value": [300]}"#, &Options::strict().dialect(Dialect::OpenAi))
        .unwrap_err();
    assert_eq!(summary(&error), "range value[0]");
}

fn refused(schema: &Schema, dialect: Dialect) -> Vec<String> {
    let error = schema.json_schema_for(dialect, Language::English).unwrap_err();
    error.problems().map(|(place, _)| place.to_owned()).collect()
}

#[test]
fn what_a_dialect_cannot_express_names_its_field() {
    #[derive(LlmSchema)]
    struct Open {
        rows: Vec<BTreeMap<String, u8>>,
        pair: (u8, u8),
        anything: Value,
    }
    for dialect in ALL {
        assert_eq!(refused(Open::llm_schema(), dialect), ["rows[]", "pair", "anything"]);
    }
    assert_eq!(refused(Folder::llm_schema(), Dialect::Anthropic), ["entries[]", "link"]);
    assert!(
        validator(&export::<Folder>(Dialect::OpenAi))
            .is_valid(&json!({"name": "", "entries": ["a"], "link": null}))
    );
}

#[test]
fn a_dialects_quotas_are_kept() {
    let optionals = (0..25).map(|index| Field::new(format!("f{index}"), Option::<u8>::llm_schema()));
    assert_eq!(
        refused(
            &optionals.fold(Schema::object("Wide"), SchemaBuilder::field).build().unwrap(),
            Dialect::Anthropic
        ),
        ["f24"]
    );
    let deep = (0..11).fold(u8::llm_schema().clone(), |inner, _| {
        Schema::object("Deep").field(Field::new("a", &inner)).build().unwrap()
    });
    assert_eq!(refused(&deep, Dialect::OpenAi), [["a"; 10].join(".")]);
}
