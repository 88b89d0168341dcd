//! JSON Schema from other tools.

use std::collections::{BTreeMap, BTreeSet};

use llm_schema::Schema;
use serde_json::{Value, json};

use crate::support::summary;

#[test]
fn pydantic() {
    let schema = Schema::from_json_schema(include_str!("../data/pydantic.json")).unwrap();
    insta::assert_snapshot!(schema.format_instructions());
    let least = json!({"title": "坏了", "id": "67e55044-10b1-426f-9247-bb680e5fe0c8", "cost": "1.10", "reporter": "a@b.cn"});
    let value = schema.parse(&least.to_string()).unwrap();
    assert_eq!(
        (&value["level"], &value["cost"], &value["children"]),
        (&json!("low"), &json!("1.10"), &json!([]))
    );

    let wrong = json!({
        "children": [least, least, least], "cost": -1, "counts": {"mid": 1}, "due": "2024-02-30", "id": "1", "level": "mid", "link": "x",
        "pet": {"kind": "cat", "lives": 10}, "place": [1], "reference": 1.5, "reporter": "a", "score": 0.7, "stars": 2, "title": " ",
    });
    assert_eq!(
        summary(&schema.parse(&wrong.to_string()).unwrap_err()),
        "length children, range cost, enum counts.mid, format due, format id, enum level, format link, range pet.lives, \
         length place, type reference, format reporter, range score, type stars, pattern title"
    );
}

#[test]
fn pydantics_pattern_for_a_decimal() {
    let text = json!({"type": "string", "pattern": r"^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$"});
    let schema =
        Schema::from_json_schema(json!({"anyOf": [{"type": "number", "minimum": 0}, text]})).unwrap();
    assert_eq!(schema.parse("\"1.10\""), Ok(json!("1.10")));
    assert_eq!(summary(&schema.parse("\"-1\"").unwrap_err()), "range");
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Order {
    /// 数量
    #[schemars(range(min = 1, max = 9))]
    count: u8,
    #[schemars(length(max = 3), regex(pattern = "^[A-Z]+$"))]
    code: Option<String>,
    weight: f32,
    tags: BTreeSet<char>,
    by_number: BTreeMap<u32, bool>,
    pair: (i8, String),
    state: State,
    payments: Vec<Payment>,
    parent: Option<Box<Order>>,
    anything: Value,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
enum State {
    /// 新建
    New,
    Paid,
    Returned {
        reason: String,
    },
    Delayed(u8),
}

#[derive(serde::Serialize, schemars::JsonSchema)]
#[serde(tag = "by", content = "with")]
enum Payment {
    Cash,
    Card(String),
}

#[test]
fn schemars() {
    let order = |state, parent| Order {
        count: 1,
        code: Some("AB".into()),
        weight: 0.5,
        tags: ['a'].into(),
        by_number: [(1, true)].into(),
        pair: (-1, "".into()),
        state,
        payments: vec![Payment::Cash, Payment::Card("1".into())],
        parent,
        anything: json!([{}]),
    };
    let states = [State::New, State::Paid, State::Delayed(1), State::Returned { reason: "坏了".into() }];
    let mut value = serde_json::to_value(
        states.into_iter().fold(None, |parent, state| Some(Box::new(order(state, parent)))),
    )
    .unwrap();
    for settings in
        [schemars::generate::SchemaSettings::draft2020_12(), schemars::generate::SchemaSettings::draft07()]
    {
        let schema =
            Schema::from_json_schema(settings.into_generator().into_root_schema_for::<Order>().as_value())
                .unwrap();
        assert_eq!(schema.parse(&value.to_string()).as_ref(), Ok(&value));
    }
    let schema = Schema::from_json_schema(schemars::schema_for!(Order).as_value()).unwrap();
    for (key, wrong) in [
        ("by_number", json!({"x": true})),
        ("code", json!("abcd")),
        ("count", json!(0)),
        ("payments", json!([{"by": "Gold"}])),
    ] {
        value[key] = wrong;
    }
    assert_eq!(
        summary(&schema.parse(&value.to_string()).unwrap_err()),
        "pattern by_number.x, length code, pattern code, range count, enum payments[0].by"
    );
}

#[test]
fn a_key_that_is_not_required_stays_out_of_the_value() {
    let schema =
        Schema::from_json_schema(json!({"properties": {"a": {"type": "integer"}, "b": {"type": "string"}}}))
            .unwrap();
    assert_eq!(schema.parse(r#"{"a": 1}"#), Ok(json!({"a": 1})));
}

#[test]
fn what_cannot_be_enforced_is_named() {
    let refusals = [
        (json!({"not": {"type": "string"}}), "`not`"),
        (json!({"type": "array", "contains": {}}), "`contains`"),
        (json!({"minimum": 3}), "`minimum`"),
        (json!({"type": "string", "format": "ipv4"}), "ipv4"),
        (json!({"type": "string", "pattern": "(?=a)"}), "`pattern`"),
        (json!({"oneOf": [{"type": "integer"}, {"type": "number"}]}), "`oneOf`"),
        (json!({"allOf": [{"type": "object", "properties": {}}, {"properties": {}}]}), "`properties`"),
        (json!({"$ref": "https://example.com/other.json"}), "`$ref`"),
        (json!({"$ref": "#/$defs/Missing"}), "`$ref`"),
        (json!({"type": "integer", "maximum": "5"}), "`maximum` must be a number"),
        (json!(false), "some value"),
    ];
    for (schema, named) in refusals {
        let message = Schema::from_json_schema(json!({"properties": {"a": schema}})).unwrap_err().to_string();
        assert!(message.starts_with("#/properties/a: ") && message.contains(named), "{message}");
    }
    assert!(
        Schema::from_json_schema("{\"type\": ").unwrap_err().to_string().contains("cannot read the document")
    );
}

#[test]
fn references_that_never_end_are_harmless() {
    let circle = Schema::from_json_schema(
        json!({"type": "array", "items": {"$ref": "#/$defs/A"}, "$defs": {"A": {"$ref": "#/$defs/A"}}}),
    )
    .unwrap();
    assert_eq!(summary(&circle.parse("[1]").unwrap_err()), "too_deep");
    assert!(circle.format_instructions().contains("<A>") && circle.diff(&circle).is_empty());

    let links = (0..1000).map(|index| {
        (format!("d{index}"), json!({"type": "array", "items": {"$ref": format!("#/$defs/d{}", index + 1)}}))
    });
    let chain = json!({"$ref": "#/$defs/d0", "$defs": Value::from_iter(links)});
    assert!(Schema::from_json_schema(chain).unwrap_err().to_string().contains("levels deep"));
}

#[test]
fn consecutive_numbers_in_an_enum_are_a_range() {
    let schema = Schema::from_json_schema(json!({"type": "integer", "enum": [3, 1, 2]})).unwrap();
    assert!(schema.parse("4").unwrap_err().feedback().contains("1到3"));
}
