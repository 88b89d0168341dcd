//! What lenient reading changes, what it notes, and what it leaves alone.

use llm_schema::{LlmSchema, NoteKind, Options};

use crate::support::{lenient, lenient_errors, read, strict_errors, summary};

#[derive(Debug, Default, PartialEq, LlmSchema)]
#[serde(default)]
struct Figures {
    #[llm(unit = "万人")]
    people: Option<u32>,
    #[llm(unit = "亿元")]
    gdp: Option<f64>,
    #[llm(unit = "万元/平米")]
    price: Option<f64>,
    #[llm(unit = "千克")]
    weight: Option<f64>,
    #[llm(unit = "元")]
    cost: Option<u64>,
    plain: Option<f64>,
}

fn figures(key: &str, written: &str) -> String {
    format!("{{\"{key}\": \"{written}\"}}")
}

#[test]
fn units_convert_exactly() {
    for written in ["2189万", "2189万人", "21890000人", "2189", "0.2189亿", "２１８９万"] {
        assert_eq!(lenient::<Figures>(&figures("people", written)).people, Some(2189), "{written}");
        assert_eq!(strict_errors::<Figures>(&figures("people", written)), "type people");
    }
    // In floats, 1.1 * 10000 is 11000.000000000002.
    assert_eq!(lenient::<Figures>(&figures("gdp", "1.1万亿元")).gdp, Some(11000.0));
    assert_eq!(lenient::<Figures>("{price: 65000元/平米}").price, Some(6.5));
    assert_eq!(lenient::<Figures>(&figures("weight", "3千克")).weight, Some(3.0));
    assert_eq!(
        lenient::<Figures>(&figures("cost", "¥900,719,925,474,099.3万")).cost,
        Some(9_007_199_254_740_993_000)
    );
}

#[test]
fn doubtful_quantities_are_refused() {
    let doubtful = [
        ("gdp", "6000亿美元"),
        ("gdp", "约4万亿"),
        ("gdp", "2.47万"),
        ("gdp", "4万亿左右"),
        ("gdp", "1,5"),
        ("gdp", "3-5"),
        ("people", "21893095人"),
        ("people", "5000多"),
        ("weight", "3克"),
        ("plain", "4万"),
        ("plain", "50%"),
    ];
    for (key, written) in doubtful {
        assert_eq!(lenient_errors::<Figures>(&figures(key, written)), format!("type {key}"), "{written}");
    }
}

#[derive(Debug, PartialEq, LlmSchema)]
struct Row {
    count: u8,
    tags: Vec<String>,
}

#[test]
fn each_kind_of_leeway_can_be_turned_off() {
    let replies = [
        (r#"{"count": 1, "tags": [],}"#, Options::lenient().repair_syntax(false), "syntax"),
        (r#"{"count": "1", "tags": []}"#, Options::lenient().coerce(false), "type count"),
        (
            r#"{"count": 1, "tags": [], "why": 0}"#,
            Options::lenient().drop_unknown_keys(false),
            "unknown_field why",
        ),
    ];
    for (index, (_, options, issue)) in replies.iter().enumerate() {
        for (other, (reply, ..)) in replies.iter().enumerate() {
            let outcome = read::<Row>(reply, options).map(|row| row.count).map_err(|error| summary(&error));
            assert_eq!(outcome, if index == other { Err(issue.to_string()) } else { Ok(1) }, "{reply}");
        }
    }
}

#[test]
fn notes_have_their_kind_path_and_text() {
    let parsed = Vec::<Row>::parse_lenient(
        r#"[{"count": 1, "tags": []}, {"count": "2", "tags": ['a',], "why": [0]}]"#,
    )
    .unwrap();
    let notes: Vec<_> =
        parsed.notes.iter().map(|note| (note.kind(), note.path().to_string(), note.original())).collect();
    let expected = [
        (NoteKind::Coercion, "[1].count", "\"2\""),
        (NoteKind::Repair, "[1].tags[0]", "'a'"),
        (NoteKind::Repair, "[1].tags", ","),
        (NoteKind::DroppedKey, "[1].why", "[0]"),
    ];
    assert_eq!(notes, expected.map(|(kind, path, original)| (kind, path.to_owned(), original)));
}

#[test]
fn a_quoted_bracket_does_not_end_a_strict_answer_early() {
    let reply = r#"["use "]" to close"]"#;
    assert_eq!(strict_errors::<Vec<String>>(reply), "syntax");
    assert_eq!(lenient::<Vec<String>>(reply), [r#"use "]" to close"#]);
    assert_eq!(
        strict_errors::<llm_schema_tests::types::Action>(r#"{"type":"finish","answer":"用"}"结束"}"#),
        "syntax"
    );
}

#[test]
fn comments_and_words_for_more_never_become_items() {
    let tags = |list: &str| {
        read::<Row>(&format!("{{count: 1, tags: {list}}}"), &Options::lenient())
            .map(|row| row.tags.join("+"))
            .ok()
    };
    assert_eq!(tags("[\n\"苏州\", #江苏\n\"成都\" #四川\n]").unwrap(), "苏州+成都");
    assert_eq!(tags("[\"a\" // 战略\n]").unwrap(), "a");
    for doubtful in [
        "[ #标签\n\"a\"]",
        "[\"a\", 其余略]",
        "[\"a\", and so on]",
        "[\"a\" /* and 20 more */]",
        "[\"a\", // 还有20个\n]",
        "[\"a\", // 后续同此\n]",
        "[\"a\", /* plus nine */]",
        "[\"a\"\n// b to z go here\n]",
        "[ /* tags */ ]",
    ] {
        assert_eq!(tags(doubtful), None, "{doubtful}");
    }
}

#[test]
fn brackets_in_prose_are_told_from_lists() {
    for aside in ["[Answer]\napple, banana", "[内容已被过滤]"] {
        assert_eq!(lenient_errors::<Vec<String>>(aside), "no_json");
    }
    assert_eq!(lenient::<Vec<String>>("[\"a\"]\n[完]"), ["a"]);
    assert_eq!(lenient::<Vec<u8>>("答案是[5]，见文献[1]。"), [5]);
    assert_eq!(lenient_errors::<Vec<u8>>("答案是[5]，参考[1,2]"), "ambiguous");
}

#[test]
fn literals_without_their_commas_never_become_one_text() {
    let list = |items: &str| {
        Vec::<Option<String>>::parse_lenient(&format!(r#"["a", {items}]"#)).map(|list| list.value)
    };
    for items in ["null  None", "None NULL undefined", "True False", "1 None", "None -1"] {
        assert!(list(items).is_err(), "{items}");
    }
    assert_eq!(list("None null").unwrap(), [Some("a".into()), None, None]);
    assert_eq!(list("True story").unwrap()[1].as_deref(), Some("True story"));
}

#[test]
fn what_has_two_readings_is_refused() {
    assert_eq!(lenient_errors::<Row>("{tags: [], count: 10//2\n}"), "syntax");
    assert_eq!(lenient_errors::<(u8, Vec<Vec<u8>>)>("[0, [1, 2]]"), "type [1][0], type [1][1]");
}
