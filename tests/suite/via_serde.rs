//! Fields that are handed to serde give what serde gives.

#![forbid(unused_imports)]

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use indexmap::IndexMap;
use llm_schema::LlmSchema;
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize};

use crate::support::{lenient, strict, strict_errors, summary};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Foreign {
    x: u8,
    #[serde(default)]
    cached: bool,
}

#[derive(LlmSchema)]
struct Wire {
    #[llm(le = 9)]
    x: u16,
}

fn cents<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    let yuan = i64::deserialize(deserializer)?;
    yuan.checked_mul(100).ok_or_else(|| serde::de::Error::custom("金额过大"))
}

mod words {
    use serde::{Deserialize, Deserializer};

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        Ok(<&str>::deserialize(deserializer)?.split(' ').map(String::from).collect())
    }
}

#[derive(Debug, Default, PartialEq, Deserialize, LlmSchema)]
#[serde(default)]
struct Record {
    #[llm(via_serde = i64, ge = 0)]
    #[serde(with = "chrono::serde::ts_seconds")]
    at: DateTime<Utc>,
    #[llm(via_serde = i64)]
    #[serde(with = "chrono::serde::ts_seconds_option")]
    until: Option<DateTime<Utc>>,
    #[llm(via_serde = i64, le = 9_000_000_000_000_000_000)]
    #[serde(deserialize_with = "cents")]
    price: i64,
    #[llm(via_serde = String)]
    #[serde(with = "words")]
    words: Vec<String>,
    #[llm(via_serde = Wire)]
    one: Foreign,
    #[llm(each(via_serde = Wire), unique)]
    many: Vec<Foreign>,
}

#[test]
fn values_equal_those_of_serde() {
    for reply in [
        "{}",
        r#"{"at": 1700000000, "until": null, "price": 3, "words": "a b"}"#,
        r#"{"until": 5, "one": {"x": 1}, "many": [{"x": 2}, {"x": 3}]}"#,
    ] {
        assert_eq!(strict::<Record>(reply), serde_json::from_str(reply).unwrap());
    }
    assert_eq!(lenient::<Record>("{price: '3'}").price, 300);
}

#[test]
fn the_wire_type_is_checked_and_serde_may_refuse() {
    let reply = r#"{"at": -1, "price": 8000000000000000000, "one": {"x": 10}, "many": [{"x": 1}, {"x": 1}]}"#;
    assert_eq!(strict_errors::<Record>(reply), "range at, format price, range one.x, unique many[1]");
    assert!(Record::parse(reply).unwrap_err().feedback().contains("金额过大"));
}

#[test]
fn a_finished_value_is_checked_where_it_has_a_way_back() {
    let at = DateTime::from_timestamp(-1, 0).unwrap();
    let record = Record { at, price: i64::MAX, one: Foreign { x: 10, cached: true }, ..Record::default() };
    assert_eq!(summary(&record.check_constraints().unwrap_err()), "range at, range one.x");
}

#[test]
fn a_serialized_form_that_does_not_read_back_is_no_way_back() {
    #[derive(Serialize)]
    struct Cents(i64);
    impl<'de> Deserialize<'de> for Cents {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            cents(deserializer).map(Self)
        }
    }
    #[derive(LlmSchema)]
    struct Price(#[llm(via_serde = i64, le = 5)] Cents);
    assert!(Price::parse("5").unwrap().check_constraints().is_ok());
}

#[test]
fn order_digits_keys_and_variants_reach_serde() {
    #[derive(Debug, PartialEq, Deserialize, LlmSchema)]
    enum Step {
        Stop,
        Go(u8, u8),
        Turn { by: f32 },
    }
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Same<T: LlmSchema>(#[llm(via_serde = T)] T);
    fn agrees<T: LlmSchema + serde::de::DeserializeOwned + std::fmt::Debug>(reply: &str) {
        assert_eq!(format!("{:?}", Same::<T>::parse(reply).unwrap().0), format!("{:?}", strict::<T>(reply)));
    }
    agrees::<IndexMap<String, f64>>(r#"{"b": 0.1, "a": 2.0}"#);
    agrees::<BTreeMap<i8, Option<u128>>>(r#"{"-1": 340282366920938463463374607431768211455, "2": null}"#);
    agrees::<Vec<Step>>(r#"["Stop", {"Go": [1, 2]}, {"Turn": {"by": 0.1}}]"#);
    agrees::<Decimal>("12345678901234567890.10");
}
