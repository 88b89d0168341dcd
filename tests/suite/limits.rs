//! Input that is too large, too deep or made to be slow.

use llm_schema::{Finish, LlmSchema, Options};
use llm_schema_tests::types::{Any, CityData};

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
