//! OpenAPI's discriminator, Ajv's bounds on dates, and numbers listed without a type.

use llm_schema::Schema;
use serde_json::{Value, json};

use crate::support::summary;

fn outcome(document: &Value, reply: Value) -> String {
    match Schema::from_json_schema(document).unwrap().parse(&reply.to_string()) {
        Ok(value) => {
            assert_eq!(value, reply);
            "ok".into()
        }
        Err(error) => summary(&error),
    }
}

fn pets(union: &str, tag: &Value, mapping: Value) -> Value {
    let pet = |key: &str| json!({"type": "object", "properties": {"k": tag, key: {"type": "string"}}, "required": ["k", key]});
    json!({
        union: [{"$ref": "#/components/schemas/Cat"}, {"$ref": "#/components/schemas/Dog"}],
        "discriminator": {"propertyName": "k", "mapping": mapping},
        "components": {"schemas": {"Cat": pet("a"), "Dog": pet("b")}},
    })
}

#[test]
fn a_discriminator_picks_the_alternative() {
    let mapping = json!({"c": "#/components/schemas/Cat", "c2": "Cat", "d": "#/components/schemas/Dog"});
    for union in ["oneOf", "anyOf"] {
        for tag in [json!({"type": "string"}), json!({"type": "string", "enum": ["c", "c2", "d"]})] {
            let document = pets(union, &tag, mapping.clone());
            assert_eq!(outcome(&document, json!({"k": "c2", "a": "x"})), "ok");
            assert_eq!(outcome(&document, json!({"k": "d", "b": "x"})), "ok");
            let wrong = outcome(&document, json!({"k": "d", "a": "x"}));
            assert!(wrong.contains("missing b"), "{wrong}");
            assert_ne!(outcome(&document, json!({"k": "e", "a": "x"})), "ok");
        }
    }
}

#[test]
fn an_alternative_that_is_not_mapped_goes_by_its_name() {
    let mut document = pets("oneOf", &json!({"type": "string"}), json!({"c": "Cat"}));
    assert_eq!(outcome(&document, json!({"k": "Dog", "b": "x"})), "ok");
    assert_ne!(outcome(&document, json!({"k": "Dog", "a": "x"})), "ok");

    let friend = json!({"oneOf": document["oneOf"], "discriminator": document["discriminator"]});
    document["components"]["schemas"]["Dog"]["properties"]["b"] = friend;
    assert_eq!(outcome(&document, json!({"k": "Dog", "b": {"k": "c", "a": "x"}})), "ok");
    assert_ne!(outcome(&document, json!({"k": "Dog", "b": {"k": "Dog", "a": "x"}})), "ok");
}

#[test]
fn a_mapping_to_no_alternative_is_refused() {
    let error = Schema::from_json_schema(pets("oneOf", &json!({"type": "string"}), json!({"f": "Fish"})));
    assert!(error.unwrap_err().to_string().contains("cannot enforce `discriminator`"));
}

#[test]
fn ajvs_bounds_on_dates_are_enforced() {
    for (keyword, outcomes) in [
        ("formatMinimum", ["range", "ok", "ok"]),
        ("formatExclusiveMinimum", ["range", "range", "ok"]),
        ("formatMaximum", ["ok", "ok", "range"]),
        ("formatExclusiveMaximum", ["ok", "range", "range"]),
    ] {
        let document = json!({"type": "string", "format": "date", keyword: "2024-03-05"});
        assert_eq!([4, 5, 6].map(|day| outcome(&document, json!(format!("2024-03-0{day}")))), outcomes);
        let error = Schema::from_json_schema(json!({"type": "string", keyword: "a"})).unwrap_err();
        assert!(error.to_string().contains(keyword), "{error}");
    }
}

#[test]
fn listed_numbers_need_no_type() {
    let error = |document| Schema::from_json_schema(document).unwrap().parse("11").unwrap_err().to_string();
    for (name, values) in [("integer", json!([0, 10, 20])), ("number", json!([0.5, 10, 20]))] {
        assert_eq!(error(json!({"enum": values})), error(json!({"type": name, "enum": values})));
    }
    let nullable = json!({"enum": [0, 10, 20, null]});
    assert_eq!(
        [json!(11), json!(10), json!(null)].map(|reply| outcome(&nullable, reply)),
        ["enum", "ok", "ok"]
    );
}
