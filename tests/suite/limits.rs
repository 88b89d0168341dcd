//! Input that is too large, too deep or made to be slow.

use llm_schema::{Finish, LlmSchema, Options, Schema};
use llm_schema_tests::types::{Any, CityData};
use serde_json::json;

use crate::shapes::Folder;
use crate::support::{lenient_errors, read, strict, strict_errors, summary};

fn nested(depth: usize) -> String {
    format!("{{\"v\": {}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1))
}

#[test]
fn nesting_is_limited() {
    assert!(strict::<Any>(&nested(128)).v.is_array());
    assert_eq!(strict_errors::<Any>(&nested(129)), "too_deep");
    assert_eq!(lenient_errors::<Any>(&nested(100_000)), "too_deep");
    assert_eq!(
        summary(&Any::parse_with(&nested(5), &Options::strict().max_depth(4)).unwrap_err()),
        "too_deep"
    );
}

#[test]
fn the_deepest_nesting_fits_a_default_thread() {
    let folders = format!("{}\"leaf\"{}", "{\"name\": \"\", \"entries\": [".repeat(128), "]}".repeat(128));
    let options = Options::lenient().max_depth(usize::MAX);
    assert_eq!(Folder::parse_with(&folders, &options).unwrap().value.entries.len(), 1);
    assert!(Folder::llm_schema().parse_with(&folders, &options).is_ok());
    assert!(Any::parse_with(&nested(256), &options).is_ok());
}

#[test]
fn a_type_that_holds_only_itself_is_refused() {
    #[derive(Debug, LlmSchema)]
    #[serde(untagged)]
    enum Loop {
        Again(Box<Loop>),
        Number(u8),
    }
    assert_eq!(summary(&Vec::<Loop>::parse("[1]").unwrap_err()), "too_deep");
    assert!(Loop::format_instructions().contains("<Loop>"));
}

#[test]
fn size_is_limited() {
    assert_eq!(strict_errors::<Any>(&" ".repeat((16 << 20) + 1)), "too_large");
    assert!(read::<Any>(r#"{"v": 1}"#, &Options::strict().max_bytes(8)).is_ok());
    assert_eq!(
        summary(&read::<Any>(r#"{"v": 10}"#, &Options::strict().max_bytes(8)).unwrap_err()),
        "too_large"
    );
}

#[test]
fn issues_and_notes_are_capped_and_counted() {
    let reply = format!("[{}]", vec!["\"1\""; 150].join(","));
    let error = Vec::<u8>::parse(&reply).unwrap_err();
    assert_eq!((error.issues().len(), error.omitted_issues()), (100, 50));
    assert_eq!(
        Vec::<u8>::parse_with(&reply, &Options::strict().max_issues(3)).unwrap_err().issues().len(),
        3
    );
    let parsed = Vec::<u8>::parse_with(&reply, &Options::lenient().max_notes(10)).unwrap();
    assert_eq!((parsed.value.len(), parsed.notes.len(), parsed.omitted_notes), (150, 10, 140));
}

#[test]
fn the_servers_word_decides_on_a_cut() {
    let whole = r#"{"city": "北京市", "gdp": 1, "population": 2189, "avg_house_price": 6.5}"#;
    let with = |reply: &str, finish| {
        read::<CityData>(reply, &Options::lenient().finish(finish)).map_err(|error| summary(&error))
    };
    assert_eq!(with(whole, Finish::Cut), Err("truncated".into()));
    assert_eq!(with(whole.trim_end_matches('}'), Finish::Unknown), Err("truncated".into()));
    assert_eq!(with(whole.trim_end_matches('}'), Finish::Complete), Ok(strict(whole)));
}

/// Runs `work` on a thread with this many MiB of stack.
fn on_stack<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(size << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

/// A union with `layers` more unions between it and its list of itself.
fn recursive_union(layers: usize) -> Schema {
    let list = json!({"type": "array", "items": {"$ref": "#"}});
    let union =
        (0..layers).fold(list, |inner, layer| json!({"anyOf": [{"const": format!("v{layer}")}, inner]}));
    Schema::from_json_schema(json!({"anyOf": [{"type": "integer"}, union]})).unwrap()
}

#[test]
fn nested_untagged_values_never_overflow_the_stack() {
    for (size, depth) in [(1, 128), (2, 256)] {
        let options = Options::lenient().max_depth(depth);
        for (layers, leaf, expected) in
            [(0, "1", Ok(())), (0, "true", Err("type")), (20, "1", Err("too_deep"))]
        {
            let (schema, reply) =
                (recursive_union(layers), format!("{}{leaf}{}", "[".repeat(depth), "]".repeat(depth)));
            let outcome = on_stack(size, || {
                let mut stream = schema.stream_with(&options);
                stream.push(&reply);
                assert_eq!(stream.partial().is_array(), leaf == "1");
                stream.finish().map(drop).map_err(|error| error.issues()[0].code().as_str())
            });
            assert_eq!(outcome, expected, "{depth} deep, {layers} layers");
        }
    }
}

#[test]
fn unions_of_unions_are_not_tried_again_at_each_level() {
    let level = |index: usize| {
        let inner = json!({"$ref": format!("#/$defs/d{}", index - 1)});
        (format!("d{index}"), json!({"anyOf": [inner, inner]}))
    };
    let mut levels: serde_json::Map<_, _> = (1..=28).map(level).collect();
    levels.insert("d0".into(), json!({"type": "integer"}));
    let schema = Schema::from_json_schema(json!({"$defs": levels, "$ref": "#/$defs/d28"})).unwrap();
    assert_eq!(summary(&schema.parse_lenient("true").unwrap_err()), "type");
    assert_eq!(schema.parse_lenient("7").unwrap().value, 7);
}

#[test]
fn nested_untagged_objects_fit_the_stack_too() {
    let node = json!({"type": "object", "properties": {"next": {"$ref": "#"}}, "required": ["next"]});
    let schema = Schema::from_json_schema(json!({"anyOf": [{"type": "integer"}, node]})).unwrap();
    for (size, depth) in [(1, 128), (2, 256)] {
        let reply = format!("{}1{}", "{\"next\": ".repeat(depth), "}".repeat(depth));
        on_stack(size, || schema.parse_with(&reply, &Options::lenient().max_depth(depth)).map(drop)).unwrap();
    }
}
