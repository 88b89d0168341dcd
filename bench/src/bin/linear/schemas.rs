//! Time on schemas that are made to be slow, at two sizes that are ten times apart.

use llm_schema::table::Table;
use llm_schema::{Dialect, Language, Schema};
use llm_schema_bench::best_of;
use serde_json::{Value, json};

const SIZES: [usize; 2] = [1_000, 10_000];

/// Makes a document with this many parts.
type Recipe = fn(usize) -> Value;

const RECIPES: [(&str, Recipe); 13] = [
    ("tagged union", |size| {
        union(
            size,
            |at| json!({"properties": {"type": {"const": format!("v{at}")}, format!("f{at}"): integer()}}),
        )
    }),
    ("untagged union", |size| {
        union(size, |at| json!({"properties": {"id": integer(), format!("f{at}"): integer()}}))
    }),
    ("union of ranges", |size| union(size, |at| json!({"type": "integer", "minimum": at, "maximum": at}))),
    ("allowed values", |size| json!({"enum": Value::from_iter((0..size).map(|at| format!("v{at}")))})),
    ("fields", |size| object(size, |_| integer())),
    ("fields with one description", |size| {
        object(size, |_| json!({"type": "integer", "description": "数量"}))
    }),
    ("fields that share a union", |size| {
        let mut document = object(size, |_| reference(0));
        document["$defs"] = json!({"d0": union(size, |at| json!({"type": "integer", "minimum": at}))});
        document
    }),
    ("fields that share a union of objects", |size| {
        let mut document = object(size, |_| reference(0));
        let variant = |at| json!({"properties": {"a": {"type": "integer", "minimum": at}}});
        document["$defs"] = json!({"d0": union(size, variant)});
        document
    }),
    ("variants that mix a shared union with their own types", |size| {
        let variants = [object(size, |_| reference(0)), object(size, |_| integer())];
        json!({"anyOf": variants, "$defs": {"d0": union(size, |at| json!({"type": "integer", "minimum": at}))}})
    }),
    ("fields along a chain of unions", |size| {
        let mut document = object(size, reference);
        document["$defs"] = chain(size, |inner| json!({"anyOf": [inner, integer()]}))["$defs"].take();
        document
    }),
    ("nested anyOf", |size| chain(size, |inner| json!({"anyOf": [inner, inner]}))),
    ("nested anyOf of objects", |size| {
        chain(size, |inner| json!({"anyOf": [{"properties": {"a": inner}}, {"properties": {"a": inner}}]}))
    }),
    ("nested anyOf with constraints", |size| {
        chain(size, |inner| {
            let sized = [json!({"allOf": [inner], "minItems": 1}), json!({"allOf": [inner], "maxItems": 9})];
            json!({"type": "array", "items": {"anyOf": sized}})
        })
    }),
];

fn integer() -> Value {
    json!({"type": "integer"})
}

fn reference(at: usize) -> Value {
    json!({"$ref": format!("#/$defs/d{at}")})
}

fn union(size: usize, alternative: fn(usize) -> Value) -> Value {
    json!({"anyOf": Value::from_iter((0..size).map(alternative))})
}

fn object(size: usize, field: fn(usize) -> Value) -> Value {
    json!({"properties": Value::from_iter((0..size).map(|at| (format!("f{at:05}"), field(at))))})
}

/// Definitions that each hold the one before. Listing them innermost first keeps the import shallow.
fn chain(size: usize, around: fn(Value) -> Value) -> Value {
    let levels = (1..size).map(|at| (format!("d{at}"), around(reference(at - 1))));
    let definitions =
        [("d0".to_owned(), json!({"type": "array", "items": integer()}))].into_iter().chain(levels);
    json!({"type": "array", "items": union(size, reference), "$defs": Value::from_iter(definitions)})
}

const OPERATIONS: [&str; 6] = ["import", "instruction", "export", "dialect", "diff", "table"];

fn seconds(document: &Value) -> [f64; OPERATIONS.len()] {
    let text = document.to_string();
    let import = || Schema::from_json_schema(&text).expect("every recipe imports");
    let schema = import();
    // A schema renders its instruction once.
    let unrendered = [import(), import(), import()];
    let mut fresh = unrendered.iter();
    [
        best_of(3, import),
        best_of(3, || fresh.next().map(|schema| schema.format_instructions().len())),
        best_of(3, || schema.json_schema()),
        best_of(3, || schema.json_schema_for(Dialect::OpenAi, Language::English)),
        best_of(3, || schema.diff(&schema)),
        best_of(3, || Table::from_values(&schema, []).map(|table| table.to_string())),
    ]
}

pub fn run() {
    println!("Time for 10,000 parts / time for 1,000, and the former in ms.\n");
    println!("| schema | {} |\n|---|{}", OPERATIONS.join(" | "), "--:|".repeat(OPERATIONS.len()));
    for (name, recipe) in RECIPES {
        let [small, large] = SIZES.map(|size| seconds(&recipe(size)));
        let cells = small
            .iter()
            .zip(large)
            .map(|(small, large)| format!("{:.1} ({:.0})", large / small, large * 1e3));
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    let [small, large] = SIZES.map(|size| {
        let schema = Schema::from_json_schema(object(size, |_| integer())).expect("an object imports");
        let rows = vec![Value::from_iter((0..size).map(|at| (format!("f{at:05}"), at))); 10];
        best_of(3, || Table::from_values(&schema, &rows).expect("the rows follow the schema"))
    });
    println!("| fields, with ten rows | | | | | | {:.1} ({:.0}) |", large / small, large * 1e3);
}
