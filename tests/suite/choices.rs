//! Numbers from a list, decimal places, and feedback on a long list.

use llm_schema::{Dialect, Field, Impact, Language, LlmSchema, Schema};
use rust_decimal::Decimal;
use serde_json::json;

use crate::support::{lenient, strict, strict_errors, summary};

const STANDARD: f64 = 0.13;

#[derive(Debug, LlmSchema)]
pub struct Line {
    #[llm(one_of = [0, 0.06, STANDARD], default = 0.13)]
    rate: Decimal,
    #[llm(each(one_of = [-1, 1]), default)]
    signs: Vec<i8>,
    #[llm(one_of = [0.1, 0.2])]
    single: Option<f32>,
    #[llm(decimal_places = 2, example = 12000.51)]
    amount: Option<Decimal>,
    #[llm(each(decimal_places = 1), default = [0.3, 1e30])]
    weights: Vec<f64>,
}

#[test]
fn numbers_are_compared_by_value() {
    let line = strict::<Line>(r#"{"rate": 0.060, "signs": [1.0, -1], "single": 0.1, "amount": 19.900}"#);
    assert_eq!([line.rate, line.amount.unwrap()].map(|number| number.to_string()), ["0.060", "19.900"]);
    assert_eq!(lenient::<Line>(r#"{"signs": ["1"]}"#).signs, [1]);
}

#[test]
fn other_numbers_are_refused_when_read_and_afterwards() {
    let expected = "enum rate, enum signs[0], enum single, range amount, range weights[0]";
    let reply = r#"{"rate": 13, "signs": [0], "single": 0.3, "amount": 0.001, "weights": [0.25]}"#;
    assert_eq!(strict_errors::<Line>(reply), expected);
    let line = Line {
        rate: 13.into(),
        signs: vec![0],
        single: Some(0.3),
        amount: Some(Decimal::new(1, 3)),
        weights: vec![0.25],
    };
    let error = line.check_constraints().unwrap_err();
    assert_eq!(summary(&error), expected);
    assert!(["应为0、0.06、0.13之一", "最多两位小数"].iter().all(|part| error.feedback().contains(part)));
    assert!(["one of -1, 1", "at most 2 decimal places"].iter().all(|part| error.to_string().contains(part)));
}

fn built<T: LlmSchema>(constrain: impl FnOnce(Field) -> Field) -> Result<Schema, llm_schema::SchemaError> {
    Schema::object("").field(constrain(Field::new("a", T::llm_schema()))).build()
}

#[test]
fn the_builder_agrees_with_the_derive() {
    #[derive(LlmSchema)]
    struct Derived {
        #[llm(rename = "a", one_of = [0.5, 1.25], decimal_places = 2, multiple_of = 0.25)]
        _a: f64,
    }
    let schema = built::<f64>(|a| a.one_of_numbers([0.5, 1.25]).decimal_places(2).multiple_of(0.25)).unwrap();
    assert_eq!(schema.format_instructions(), Derived::format_instructions());
    for contradiction in [
        built::<u8>(|a| a.one_of_numbers([1, 300])),
        built::<u8>(|a| a.one_of_numbers([0; 0])),
        built::<u8>(|a| a.one_of_numbers([1, 2]).default(3)),
        built::<u8>(|a| a.decimal_places(2)),
        built::<f64>(|a| a.one_of_numbers([f64::NAN])),
        built::<f64>(|a| a.decimal_places(1).one_of_numbers([0.25])),
        built::<f64>(|a| a.decimal_places(usize::MAX)),
        built::<String>(|a| a.one_of_numbers([1])),
    ] {
        assert!(contradiction.is_err());
    }
}

#[test]
fn they_are_exported_and_compared() {
    let properties = &Line::llm_schema().json_schema().to_value()["properties"];
    assert_eq!(properties["rate"]["enum"], json!([0, 0.06, 0.13]));
    assert_eq!(properties["weights"]["items"]["multipleOf"], 0.1);
    let strictest =
        Line::llm_schema().json_schema_for(Dialect::Anthropic, Language::Chinese).unwrap().to_value();
    assert_eq!(strictest["properties"]["signs"]["items"], json!({"type": "integer", "enum": [-1, 1]}));
    assert_eq!(strictest["properties"]["weights"]["items"]["description"], "最多一位小数");

    let impacts = |old: &Schema, new: &Schema| {
        old.diff(new).iter().map(|change| change.impact()).max_by_key(|impact| *impact == Impact::Breaking)
    };
    let [few, more] = [&[1, 2][..], &[1, 2, 3]]
        .map(|list| built::<u8>(|a| a.one_of_numbers(list.iter().copied())).unwrap());
    let [coarse, fine] = [1, 2].map(|places| built::<f64>(|a| a.decimal_places(places)).unwrap());
    for (narrow, wide) in [(&few, &more), (&coarse, &fine)] {
        assert_eq!(
            [impacts(narrow, wide), impacts(wide, narrow)],
            [Some(Impact::Compatible), Some(Impact::Breaking)]
        );
    }
}

#[test]
fn feedback_on_many_choices_lists_the_nearest() {
    let names = (0..200).map(|n| format!("item{n}")).chain(["南京", "北京市", "Shenzhen"].map(String::from));
    let schema = built::<String>(|a| a.one_of(names)).unwrap();
    let feedback = |value: &str| schema.parse(&format!(r#"{{"a": "{value}"}}"#)).unwrap_err().feedback();
    for written in ["北京", r"\u5317\u4eac"] {
        assert!(
            feedback(written).contains(r#"203个值之一，其中最接近的是"北京市"、"南京"。"#),
            "{}",
            feedback(written)
        );
    }
    assert!(feedback("shenzen").contains(r#"最接近的是"Shenzhen""#));
    assert!(feedback("火星").contains(r#""item29"、…"#));

    let schema = built::<u16>(|a| a.one_of_numbers((0..100).map(|n| n * 10))).unwrap();
    assert!(schema.parse(r#"{"a": 871}"#).unwrap_err().to_string().contains("the nearest: 870, 880, 860"));
}
