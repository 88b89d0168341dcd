//! JSON Schema accepts what the strict parser does, and imports as the schema it came from.

use llm_schema::table::Table;
use llm_schema::{Dialect, Field, Language, LlmSchema, Schema};
use llm_schema_tests::types::{Action, CityData, EmailAction};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::instructions::Constraints;
use crate::shapes::{Folder, Shape, for_each_shape};
use crate::support::property;

pub fn validator(document: &Value) -> jsonschema::Validator {
    jsonschema::draft202012::meta::validate(document).unwrap();
    jsonschema::draft202012::options().should_validate_formats(true).build(document).unwrap()
}

/// The value with one part replaced, removed or added.
fn mutated(mut value: Value, path: &[Index], edit: Index) -> Value {
    let mut part = &mut value;
    for step in path {
        let count =
            part.as_array().map(Vec::len).or(part.as_object().map(|members| members.len())).unwrap_or(0);
        if count == 0 {
            break;
        }
        part = match part {
            Value::Array(items) => &mut items[step.index(count)],
            Value::Object(members) => members.values_mut().nth(step.index(count)).unwrap(),
            _ => unreachable!(),
        };
    }
    let replacements = json!([null, true, -1, 0, 2.0, 0.5, 21, 128, 256, 5001, 70000, u64::MAX, "", "x", "Unit", "绿", [], [1], [1, 1], {}, {"x": 1}]);
    let replacements = replacements.as_array().unwrap();
    match (replacements.get(edit.index(replacements.len() + 12)), part) {
        (Some(replacement), part) => *part = replacement.clone(),
        (None, Value::Array(items)) if edit.index(2) == 0 => drop(items.pop()),
        (None, Value::Array(items)) => items.extend(items.first().cloned()),
        (None, Value::Object(members)) => {
            match members.keys().nth(edit.index(97) % (members.len() + 1)).cloned() {
                Some(key) => drop(members.remove(&key)),
                None => drop(members.insert("surplus".into(), json!(1))),
            }
        }
        (None, _) => {}
    }
    value
}

fn accept_the_same(schema: &Schema, values: impl Strategy<Value = Value>, accepts: impl Fn(&Value) -> bool) {
    let validator = validator(&schema.json_schema().to_value());
    let imported = Schema::from_json_schema(schema.json_schema()).unwrap();
    assert_eq!(imported.diff(schema), [], "{:#}", schema.json_schema());
    assert_eq!(schema.diff(&imported), []);
    property(
        300,
        (values, prop::collection::vec(any::<Index>(), 0..4), any::<Index>()),
        |(valid, path, edit)| {
            prop_assert!(validator.is_valid(&valid), "{}", valid);
            let document = mutated(valid, &path, edit);
            prop_assert_eq!(validator.is_valid(&document), accepts(&document), "{}", document);
            prop_assert_eq!(
                imported.parse(&document.to_string()).is_ok(),
                accepts(&document),
                "{}",
                document
            );
            Ok(())
        },
    );
}

fn schema_and_parser_agree<T: Shape>() {
    // `Value` holds no 128-bit integer, so those are zeroed.
    let values = any::<T>().prop_map(|value| {
        let mut json: Value = serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
        ["e", "k"]
            .into_iter()
            .for_each(|key| json.get_mut(key).into_iter().for_each(|wide| *wide = json!(0)));
        json
    });
    accept_the_same(T::llm_schema(), values, |document| T::parse(&document.to_string()).is_ok());
}

for_each_shape!(schema_and_parser_agree);

#[test]
fn schema_and_parser_agree_on_constraints() {
    #[derive(LlmSchema)]
    struct Tag(#[llm(regex = "^[a-z]*$")] String);

    #[derive(LlmSchema)]
    struct Checked {
        city: CityData,
        action: Action,
        #[llm(gt = 0, lt = 21, multiple_of = 0.5)]
        step: f64,
        #[llm(unique, min_len = 1, max_len = 2, each(min_len = 1, regex = "x"))]
        tags: Vec<Tag>,
        #[llm(format = "email")]
        mail: Option<String>,
        #[llm(one_of = ["x", "y"])]
        choice: String,
        day: jiff::civil::Date,
    }
    let valid = json!({
        "city": {"city": "北京市", "gdp": 1.5, "population": 2189, "avg_house_price": 6.5},
        "action": {"type": "search", "query": "天气", "limit": 5},
        "step": 1.5, "tags": ["ax"], "mail": "a@b.cn", "choice": "y", "day": "2024-03-05",
    });
    accept_the_same(Checked::llm_schema(), Just(valid), |document| {
        Checked::parse(&document.to_string()).is_ok()
    });
}

#[test]
fn the_export_is_in_declaration_order() {
    insta::assert_snapshot!(format!(
        "{:#}\n\n{}\n\n{}",
        CityData::llm_schema().json_schema(),
        EmailAction::llm_schema().json_schema(),
        Folder::llm_schema().json_schema()
    ));
    let serialized = serde_json::to_string(&CityData::llm_schema().json_schema()).unwrap();
    assert!(serialized.find("\"population\"") < serialized.find("\"avg_house_price\""));
}

#[test]
fn references_hold_inside_another_document() {
    let openapi = json!({"$defs": {"Folder": Folder::llm_schema().json_schema()}, "$ref": "#/$defs/Folder"});
    let folder = |name: Value| json!({"name": "", "entries": [{"name": name, "entries": []}]});
    assert!(
        validator(&openapi).is_valid(&folder(json!("a"))) && !validator(&openapi).is_valid(&folder(json!(1)))
    );
}

/// These files are the stored format: a release may add to it, but must read them as they are.
#[test]
fn committed_files_match_their_types() {
    Constraints::llm_schema().assert_matches_file("data/schemas/constraints.json");
    <(Folder, crate::shapes::Flattened, crate::shapes::Collections)>::llm_schema()
        .assert_matches_file("data/schemas/shapes.json");
    <(crate::serde_attributes::Settings, crate::serde_attributes::Event)>::llm_schema()
        .assert_matches_file("data/schemas/aliases.json");
}

#[test]
#[should_panic(expected = "breaking: share: field removed")]
fn a_changed_type_prints_its_diff() {
    let copy = format!("{}/constraints.json", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&copy, Constraints::llm_schema().json_schema().to_string()).unwrap();
    CityData::llm_schema().assert_matches_file(copy);
}

/// Definitions that each hold the one before, from `d0` to `d{levels}`, which is the root.
pub fn chain(levels: usize, innermost: Value, around: impl Fn(Value) -> Value) -> Value {
    let reference = |level| json!({"$ref": format!("#/$defs/d{level}")});
    let outer = (1..=levels).map(|level| (format!("d{level}"), around(reference(level - 1))));
    let mut document = reference(levels);
    document["$defs"] = [("d0".to_owned(), innermost)].into_iter().chain(outer).collect();
    document
}

/// Makes the schema and everything that is written from it, on a stack of 1 MiB.
pub fn render_on_a_small_stack(schema: impl FnOnce() -> Schema + Send) {
    let render = || {
        let schema = schema();
        assert!(!schema.format_instructions().is_empty());
        assert!(schema.json_schema().to_value().is_object() && !schema.json_schema().to_string().is_empty());
        for dialect in [Dialect::OpenAi, Dialect::Anthropic] {
            drop(schema.json_schema_for(dialect, Language::English));
        }
        assert_eq!(schema.diff(&schema), []);
        drop(Table::from_values(&schema, []));
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, render).unwrap();
    });
}

fn holding(inner: &Schema, keys: &[&str]) -> Schema {
    keys.iter().fold(Schema::object(""), |object, key| object.field(Field::new(key, inner))).build().unwrap()
}

#[test]
fn a_built_schema_of_any_depth_fits_a_small_stack() {
    for around in [Schema::list, Schema::map, Schema::optional, |inner: &Schema| holding(inner, &["a"])] {
        render_on_a_small_stack(|| (0..700).fold(u8::llm_schema().clone(), |inner, _| around(&inner)));
    }
}

#[test]
fn a_change_below_the_depth_that_is_written_in_place_shows() {
    let [old, new] = [u8::llm_schema(), bool::llm_schema()]
        .map(|leaf| (0..400).fold(leaf.clone(), |inner, _| inner.list()));
    let [change] = &old.diff(&new)[..] else { panic!() };
    assert_eq!(change.path(), "[]".repeat(400));
}

#[test]
fn a_nameless_part_that_doubles_at_each_level_is_defined_once() {
    render_on_a_small_stack(|| {
        (0..60).fold(u8::llm_schema().clone(), |inner, _| holding(&inner, &["a", "b"]))
    });
}

#[test]
fn constraints_beside_nested_references_are_kept_without_a_copy_for_each_path() {
    const LEVELS: usize = 20;
    let document = chain(LEVELS, json!({"type": "array", "items": {"type": "boolean"}}), |inner| {
        let sized = [1, 2, 4].map(|len| json!({"allOf": [inner], "minItems": len, "maxItems": len}));
        json!({"type": "array", "items": {"anyOf": sized}})
    });
    let exported = Schema::from_json_schema(document).unwrap().json_schema().to_value();
    let validator = jsonschema::draft202012::new(&exported).unwrap();
    let nested = |len| (0..LEVELS).fold(json!(vec![true; len]), |inner, _| json!([inner]));
    assert_eq!([1, 2, 3, 4].map(|len| validator.is_valid(&nested(len))), [true, true, false, true]);
}
