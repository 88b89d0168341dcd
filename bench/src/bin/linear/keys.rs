//! Time where the schema grows with the reply, or where fallback patterns read it.

use llm_schema::{Field, Finish, LlmSchema, Options, Schema};
use llm_schema_bench::best_of;
use serde_json::{Value, json};

fn row<R>(name: &str, sizes: [usize; 2], prepare: impl Fn(usize) -> Box<dyn Fn() -> R>) {
    let [small, large] = sizes.map(|size| best_of(3, prepare(size)));
    println!("| {name} | {} | {:.1} | {:.1} |", sizes[1], large / small, large * 1e3);
}

fn wide(size: usize) -> Schema {
    let fields = (0..size).map(|at| (format!("field_{at:05}"), json!({"type": "integer"})));
    Schema::from_json_schema(json!({"properties": Value::from_iter(fields)})).expect("it imports")
}

/// An object with the first field, and then a key for each index.
fn keys(name: &str, key: fn(usize) -> String) {
    row(name, [1_000, 10_000], |size| {
        let members: String = (1..size).rev().map(|at| format!(", \"{}\": 1", key(at))).collect();
        let (schema, reply) = (wide(size), format!("{{\"field_00000\": 1{members}}}"));
        Box::new(move || schema.parse_lenient(&reply).expect("no key is in doubt"))
    });
}

pub fn run() {
    println!("| input | parts | time / time for a tenth | ms |\n|---|--:|--:|--:|");
    keys("as many unknown keys as absent fields", |at| format!("other_{at:05}"));
    keys("fields in reverse, in another case", |at| format!("FIELD_{at:05}"));
    row("fallback on a cut reply", [10_000, 100_000], |size| {
        let stars = Field::new("stars", u8::llm_schema()).fallback(r"(\d+)星");
        let schema = Schema::object("Rating").field(stars).build().expect("it builds");
        let reply = format!("{}。此外", "4星 ".repeat(size));
        Box::new(move || schema.parse_with_fallback(&reply, &Options::strict().finish(Finish::Cut)))
    });
    row("nested anyOf that nothing fits", [3, 30], |size| {
        let inner = |at: usize| json!({"$ref": format!("#/$defs/d{}", at - 1)});
        let levels = (1..=size).map(|at| (format!("d{at}"), json!({"anyOf": [inner(at), inner(at)]})));
        let levels = Value::from_iter(levels.chain([("d0".to_owned(), json!({"type": "integer"}))]));
        let document = json!({"$defs": levels, "$ref": format!("#/$defs/d{size}")});
        let schema = Schema::from_json_schema(document).expect("it imports");
        Box::new(move || schema.parse_lenient("true"))
    });
}
