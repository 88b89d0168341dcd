//! Identity numbers, mobile numbers and IP addresses as formats of text.

use llm_schema::{Dialect, Field, Impact, Language, LlmSchema, Schema, Style};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{property, strict_errors, summary};

fn of_format(name: &str) -> Schema {
    Schema::object("").field(Field::new("a", String::llm_schema()).format(name)).build().unwrap()
}

fn accepts(schema: &Schema, text: &str) -> bool {
    schema.parse(&json!({"a": text}).to_string()).is_ok()
}

#[test]
fn each_format_takes_its_own_texts() {
    let cases: [(_, &[_], &[_]); 6] = [
        (
            "id_card",
            &["11010519491231002X", "11010519491231002x", "440524188001010014"],
            &["110105194912310021", "110105491231002", "11010519491231002X ", "一一〇一〇五", ""],
        ),
        (
            "uscc",
            &["91350100M000100Y43", "9144030071526726XG", "914403001922038216"],
            &[
                "91350100M000100Y44",
                "91350100m000100y43",
                "91350100M000100I43",
                "000000000000000000",
                "九一三五〇一",
            ],
        ),
        (
            "mobile",
            &["13800138000", "19912345678"],
            &["12800138000", "1380013800", "+8613800138000", "138****8000"],
        ),
        ("ipv4", &["192.0.2.1"], &["192.0.2.256", "192.0.2.01", "192.0.2", "192.0.2.0/24", "::1"]),
        ("ipv6", &["2001:db8::1", "::ffff:192.0.2.1"], &["192.0.2.1", "2001:db8:::1", "[2001:db8::1]"]),
        ("ip", &["192.0.2.1", "2001:db8::1"], &["example.com"]),
    ];
    for (name, valid, invalid) in cases {
        let schema = of_format(name);
        valid.iter().for_each(|text| assert!(accepts(&schema, text), "{text}"));
        invalid.iter().for_each(|text| assert!(!accepts(&schema, text), "{text}"));
    }
}

/// The check character by the table of weights in GB 11643.
fn id_card(digits: &str) -> String {
    let weights = [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2];
    let sum: u32 =
        digits.chars().zip(weights).map(|(digit, weight)| digit.to_digit(10).unwrap() * weight).sum();
    format!(
        "{digits}{}",
        ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "X"][(12 - sum as usize % 11) % 11]
    )
}

#[test]
fn an_id_card_has_a_real_birthday() {
    let schema = of_format("id_card");
    let is_valid = |date| accepts(&schema, &id_card(&format!("110105{date}002")));
    assert!(["20000229", "19991231"].into_iter().all(is_valid));
    assert!(!["19000229", "19991301", "19990431", "19990100", "00000101"].into_iter().any(is_valid));
}

#[test]
fn any_one_wrong_digit_shows() {
    let [people, companies] = ["id_card", "uscc"].map(of_format);
    property(200, ("[1-6][0-9]{5}19[0-9]{2}0[1-9]1[0-9]{4}", 0..18usize, "[0-9]"), |(digits, at, digit)| {
        for (schema, valid) in [(&people, id_card(&digits)), (&companies, "91350100M000100Y43".to_owned())] {
            let mut changed = valid.clone();
            changed.replace_range(at..=at, &digit);
            prop_assert!(accepts(schema, &valid));
            prop_assert_eq!(accepts(schema, &changed), changed == valid);
        }
        Ok(())
    });
}

#[derive(Debug, LlmSchema)]
pub struct Contact {
    #[llm(format = "id_card", example = "11010519491231002X")]
    person: Option<String>,
    #[llm(trim, uppercase, format = "uscc", default = "91350100m000100y43")]
    company: String,
    #[llm(each(format = "mobile"))]
    phones: Vec<String>,
    #[llm(format = "ipv4")]
    old: String,
    #[llm(format = "ipv6")]
    new: String,
}

#[test]
fn formats_are_checked_when_read_and_afterwards() {
    let reply = r#"{"person": "1", "company": "2", "phones": ["3"], "old": "4", "new": "5"}"#;
    let expected = "format person, format company, format phones[0], format old, format new";
    assert_eq!(strict_errors::<Contact>(reply), expected);
    let bad = || "1".to_owned();
    let contact =
        Contact { person: Some(bad()), company: bad(), phones: vec![bad()], old: bad(), new: bad() };
    assert_eq!(summary(&contact.check_constraints().unwrap_err()), expected);
}

#[test]
fn formats_are_stated_exported_and_compared() {
    let schema = Contact::llm_schema();
    assert!(schema.format_instructions().contains("18位统一社会信用代码"));
    assert!(
        schema.instructions(Style::Core, Language::English).contains("an 11-digit Chinese mobile number")
    );
    assert_eq!(schema.json_schema().to_value()["properties"]["company"]["format"], "uscc");

    let in_dialect = |name| {
        of_format(name).json_schema_for(Dialect::OpenAi, Language::Chinese).unwrap().to_value()["properties"]
            ["a"]
            .take()
    };
    assert_eq!(in_dialect("ipv4"), json!({"type": "string", "format": "ipv4"}));
    let worded = in_dialect("mobile");
    assert!(worded.get("format").is_none() && worded["description"].as_str().unwrap().contains("11位手机号"));

    assert!(
        of_format("ipv4").diff(&of_format("ipv6")).iter().any(|change| change.impact() == Impact::Breaking)
    );
    let unknown = Schema::object("").field(Field::new("a", String::llm_schema()).format("phone")).build();
    assert!(unknown.unwrap_err().to_string().contains("mobile"));
}
