//! Replies that arrive in chunks.

use llm_schema::{Dialect, Finish, LlmSchema, Options, Progress, Schema, Stream};
use llm_schema_tests::types::{Action, CityData, Note, Ranking};
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use serde_json::{Value, json};

use crate::damage::{Sloppy, dice, edited};
use crate::shapes::{Shape, for_each_shape};
use crate::support::{property, summary};

/// Pushes a character at a time, and lists each distinct thing shown.
fn shown<T>(stream: &mut Stream<T>, reply: &str) -> Vec<String> {
    let mut all = Vec::new();
    for chunk in reply.split_inclusive(|_| true) {
        match stream.push(chunk) {
            Progress::Restarted => all.push("restart".to_owned()),
            Progress::Unchanged => continue,
            _ => {}
        }
        let mut partial = stream.partial().clone();
        partial.sort_all_objects();
        all.push(partial.to_string());
    }
    all.dedup();
    all
}

/// Whether more text could turn `part` into `whole`.
fn is_start_of(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::String(part), Value::String(whole)) => whole.starts_with(part),
        (Value::Array(part), Value::Array(whole)) => {
            part.len() <= whole.len() && part.iter().zip(whole).all(|(a, b)| is_start_of(a, b))
        }
        (Value::Object(part), Value::Object(whole)) => {
            part.iter().all(|(key, a)| whole.get(key).is_some_and(|b| is_start_of(a, b)))
        }
        _ => part == whole,
    }
}

fn chunks<'a>(reply: &'a str, sizes: &'a [usize]) -> impl Iterator<Item = &'a str> {
    let (mut rest, mut sizes) = (reply, sizes.iter().cycle());
    std::iter::from_fn(move || {
        let chunk;
        (chunk, rest) =
            rest.split_at(rest.char_indices().nth(*sizes.next()?).map_or(rest.len(), |(at, _)| at));
        Some(chunk).filter(|chunk| !chunk.is_empty())
    })
}

fn grows_into_the_answer<T: Shape>() {
    property(
        48,
        (any::<T>(), prop::collection::vec(1..6usize, 1..9), any::<bool>()),
        |(value, sizes, is_lenient)| {
            let Ok(whole @ (Value::Object(_) | Value::Array(_))) = serde_json::to_value(&value) else {
                return Ok(());
            };
            let draft = whole.to_string().replace("</think>", "");
            let reply = format!("<think>{draft} [1</think>见 [注] <b>：\n```json\n{whole:#}\n```\n完。");
            let mut stream = T::stream_with(&if is_lenient { Options::lenient() } else { Options::strict() });
            for chunk in chunks(&reply, &sizes) {
                prop_assert_ne!(stream.push(chunk), Progress::Restarted);
                prop_assert!(
                    stream.partial().is_null() || is_start_of(stream.partial(), &whole),
                    "{}",
                    stream.partial()
                );
                prop_assert_eq!(stream.violation(), None);
            }
            prop_assert_eq!(stream.partial(), &whole);
            prop_assert_eq!(stream.finish().map(|parsed| parsed.value), Ok(value));
            Ok(())
        },
    );
}

for_each_shape!(grows_into_the_answer);

/// If the reply parses, its stream ends with no violation, however it is split.
fn agrees_with_parsing(schema: &Schema, reply: &str, sizes: &[usize]) -> TestCaseResult {
    for options in [Options::strict(), Options::lenient(), Options::lenient().finish(Finish::Complete)] {
        let mut stream = schema.stream_with(&options);
        chunks(reply, sizes).for_each(|chunk| _ = stream.push(chunk));
        let parses = schema.parse_with(reply, &options).is_ok();
        prop_assert!(!parses || stream.violation().is_none(), "{:?} in {}", stream.violation(), reply);
    }
    Ok(())
}

fn sizes() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(1..12usize, 1..9)
}

fn what_parses_has_no_violation<T: Shape>() {
    let surroundings = prop::sample::select(vec![
        ("", ""),
        ("```json\n", "\n```\n以上。"),
        ("<plan>先写 {\"x\": true, \"id\": [</plan>", ""),
        ("草稿 [true, {\"kind\": 1}]◁/think▷", "<|end|>"),
        ("<foo>好的：", "</foo>"),
        ("{\"result\": ", "}"),
    ]);
    let damaged = (any::<T>(), dice()).prop_map(|(value, dice)| {
        let json = serde_json::to_string(&value).unwrap();
        Sloppy::write::<T>(&serde_json::from_str(&json).unwrap(), dice)
    });
    property(64, (edited(damaged), surroundings, sizes()), |(reply, (before, after), sizes)| {
        agrees_with_parsing(T::llm_schema(), &format!("{before}{reply}{after}"), &sizes)?;
        agrees_with_parsing(
            T::llm_schema(),
            &format!("{before}{}{after}", reply.trim_end_matches('}')),
            &sizes,
        )
    });
}

for_each_shape!(what_parses_has_no_violation);

#[test]
fn no_case_that_parses_has_a_violation() {
    let cases = crate::cases::all();
    property(3000, (0..cases.len(), sizes()), |(index, sizes)| {
        agrees_with_parsing(&cases[index].schema(), &cases[index].reply, &sizes)
    });
}

#[test]
fn a_value_that_parsing_passes_over_leaves_no_violation() {
    for (schema, reply) in [
        (Vec::<u8>::llm_schema(), r#"[1, 2]<answer>["a"]"#),
        (Vec::<u8>::llm_schema(), r#"[1,["a"]</think>[1,2]"#),
        (Vec::<u8>::llm_schema(), "[3)[1,2]"),
        (Vec::<u8>::llm_schema(), "[{a:1][]</plan>[1]"),
        (String::llm_schema(), r#""a""b"</think>"c""#),
    ] {
        assert!(schema.parse(reply).is_ok() || schema.parse_lenient(reply).is_ok(), "{reply}");
        agrees_with_parsing(schema, reply, &[1]).unwrap();
    }
}

#[test]
fn no_run_of_values_and_markers_that_parses_has_a_violation() {
    let pieces = r#"[1,2] ["a"] [1, [] [{a:1] { } ( ) " ' , no </plan> <plan> </think> <answer> ``` \plan{"#;
    let pieces = prop::sample::select(pieces.split(' ').chain(["\n"]).collect::<Vec<_>>());
    property(3000, (prop::collection::vec(pieces, 1..7), sizes()), |(pieces, sizes)| {
        agrees_with_parsing(Vec::<u8>::llm_schema(), &pieces.concat(), &sizes)
    });
}

#[test]
fn a_stream_matches_keys_and_ends_values_as_parsing_does() {
    #[derive(Debug, LlmSchema)]
    struct Person {
        age: u8,
        #[serde(flatten)]
        rest: std::collections::BTreeMap<String, String>,
    }
    let unclosed = format!("```json\n{{\"age\": 1\n```\n{}", "就是这样。".repeat(40));
    for (reply, others) in [(r#"{"age":1,"Age":"old"}"#, 1), (&unclosed, 0)] {
        let mut stream = Person::stream_with(&Options::lenient());
        shown(&mut stream, reply);
        assert_eq!((stream.violation(), &stream.partial()["age"]), (None, &json!(1)), "{reply}");
        let person = stream.finish().unwrap().value;
        assert_eq!((person.age, person.rest.len()), (1, others));
    }
}

#[test]
fn strings_grow_and_numbers_wait() {
    let all = shown(&mut Note::stream(), r#"{"title": "a\n\ud83d\ude00", "score": 12.5e1, "done": true"#);
    let expected = [
        json!({}),
        json!({"title": ""}),
        json!({"title": "a"}),
        json!({"title": "a\n"}),
        json!({"title": "a\n😀"}),
    ];
    assert_eq!(all[..5], expected.map(|value| value.to_string()));
    assert_eq!(
        all[5..],
        [r#"{"score":125.0,"title":"a\n😀"}"#, r#"{"done":true,"score":125.0,"title":"a\n😀"}"#]
    );
    assert_eq!(shown(&mut CityData::stream(), r#"{"gdp": 4万亿, "#), ["{}"]);
    assert_eq!(
        shown(&mut CityData::stream_with(&Options::lenient()), "{gdp: 4万亿, "),
        ["{}", r#"{"gdp":"4万亿"}"#]
    );
}

#[test]
fn a_draft_is_taken_back() {
    let after_a_tag = r#"{"gdp": -1, "city": ...</think>{"gdp": 2,"#;
    let mut stream = CityData::stream();
    assert_eq!(
        shown(&mut stream, after_a_tag),
        ["{}", r#"{"gdp":-1}"#, "restart", "null", "{}", r#"{"gdp":2}"#]
    );
    assert_eq!(stream.violation(), None);
    assert_eq!(
        shown(&mut CityData::stream(), r#"{"gdp": 1} {"x": {"gdp": 3}, "y": 1} 改为 {"gdp": 2}"#),
        ["{}", r#"{"gdp":1}"#, "restart", "{}", r#"{"gdp":2}"#]
    );

    let options = Options::strict().starts_in_reasoning(true);
    assert_eq!(shown(&mut CityData::stream_with(&options), after_a_tag), ["{}", r#"{"gdp":2}"#]);
    assert_eq!(summary(&Vec::<u8>::parse_with("[1, 2]", &options).unwrap_err()), "truncated");
}

const CITY: &str = r#"{"city": "北京市", "gdp": 1, "population": 2189, "avg_house_price": 6.5}"#;

#[test]
fn finished_items_are_taken_typed_and_checked() {
    let mut stream = Ranking::stream_with(&Options::lenient());
    stream.push(&format!(r#"{{"Results": [{}, {}"#, CITY.replace("2189", "\"2189万\""), &CITY[..20]));
    assert_eq!(
        stream
            .take_items::<CityData>("results")
            .into_iter()
            .map(|item| item.unwrap().population)
            .collect::<Vec<_>>(),
        [2189]
    );
    assert!(stream.take_items::<CityData>("results").is_empty());
    stream.push(&CITY[20..].replace("2189", "5"));
    assert_eq!(
        summary(&stream.take_items::<CityData>("results").remove(0).unwrap_err()),
        "range results[1].population"
    );

    let mut stream = Vec::<u8>::llm_schema().stream_with(&Options::strict().dialect(Dialect::OpenAi));
    stream.push(r#"{"value": [1, 2, 3"#);
    assert_eq!(
        (stream.take_items::<Value>(""), stream.partial()),
        (vec![Ok(json!(1)), Ok(json!(2))], &json!([1, 2]))
    );
}

fn first_violation<T: LlmSchema>(reply: &str) -> (String, &str) {
    let mut stream = T::stream();
    let mut each = reply.char_indices().map(|(at, c)| (at + c.len_utf8(), c));
    let (end, _) = each
        .find(|(_, c)| stream.push(&c.to_string()) == Progress::Advanced && stream.violation().is_some())
        .unwrap();
    (summary(stream.violation().unwrap()), &reply[end..])
}

#[test]
fn a_violation_shows_once_its_value_is_whole() {
    assert_eq!(
        first_violation::<Ranking>(r#"{"results": [{"population": 5, "gdp": 1}]}"#),
        ("range results[0].population".into(), r#" "gdp": 1}]}"#)
    );
    assert_eq!(
        first_violation::<Ranking>(r#"{"results": [], "x": 1}"#),
        ("length results".into(), r#", "x": 1}"#)
    );
    assert_eq!(
        first_violation::<Action>(r#"{"type": "search", "limit": 99, "query": ""}"#),
        ("range limit".into(), r#" "query": ""}"#)
    );
    assert_eq!(
        first_violation::<CityData>(r#"{"city": "", "gdp": 1}"#),
        ("length city".into(), r#", "gdp": 1}"#)
    );
    assert_eq!(first_violation::<CityData>(r#"{"gdp": 1, 'city': ""}"#), ("syntax".into(), r#"city': ""}"#));
    assert_eq!(
        first_violation::<CityData>(r#"{"gdp": 1, "year": 2, "city": ""}"#),
        ("unknown_field year".into(), r#" "city": ""}"#)
    );
    assert_eq!(
        first_violation::<Action>(r#"{"type": "jump", "limit": 9}"#),
        ("enum type".into(), r#", "limit": 9}"#)
    );
}

#[test]
fn a_violation_stays_through_a_long_run_of_blanks() {
    for options in [Options::strict(), Options::lenient()] {
        let mut stream = Vec::<u8>::stream_with(&options);
        stream.push("[1, 300]");
        for _ in 0..5000 {
            assert_eq!(stream.push("\n"), Progress::Unchanged);
            assert_eq!(stream.violation().map(summary).as_deref(), Some("range [1]"));
        }
    }
}

#[test]
fn limits_and_the_servers_word_hold() {
    let mut stream = CityData::stream_with(&Options::strict().max_bytes(10));
    shown(&mut stream, CITY);
    assert_eq!(
        (summary(stream.violation().unwrap()), summary(&stream.finish().unwrap_err())),
        ("too_large".into(), "too_large".into())
    );

    let mut stream = CityData::stream();
    stream.push(CITY);
    assert_eq!(summary(&stream.finish_with(Finish::Cut).unwrap_err()), "truncated");

    let mut stream = Value::stream();
    stream.push(&"[".repeat(100_000));
    assert_eq!(summary(&stream.finish().unwrap_err()), "too_deep");
}

#[test]
fn a_number_in_quotes_waits_too() {
    assert_eq!(
        shown(&mut CityData::stream_with(&Options::lenient()), r#"{"gdp": "12万亿", "#),
        ["{}", r#"{"gdp":"12万亿"}"#]
    );
}

#[test]
fn a_path_is_checked_before_any_text() {
    #[derive(LlmSchema)]
    struct Inner {
        #[serde(rename = "a.b")]
        dotted: Vec<u8>,
        again: Option<Box<Inner>>,
    }
    #[derive(LlmSchema)]
    #[serde(tag = "kind")]
    enum Page {
        Rows { rows: Vec<u8>, nested: Vec<Inner>, count: u8 },
        Other(Inner),
    }
    let rows = r#"{"kind": "Rows", "rows": [7, "#;
    let paths = [("rows", rows), (r#"again["a.b"]"#, r#"{"kind": "Other", "again": {"a.b": [7, "#)];
    for (path, reply) in paths {
        let mut stream = Page::stream();
        assert_eq!(stream.try_take_items::<u8>(path), Ok(vec![]));
        stream.push(reply);
        assert_eq!(stream.try_take_items::<u8>(path), Ok(vec![Ok(7)]));
    }
    for path in ["", "row", "rows.", "count", "again", "nested[0].again", "again.a.b"] {
        assert!(Page::stream().try_take_items::<u8>(path).is_err(), "{path}");
    }
    assert!(Vec::<u8>::stream().try_take_items::<u8>("").is_ok());
}
