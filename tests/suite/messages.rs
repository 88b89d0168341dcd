//! Feedback for a model, and errors for a log.

use insta::assert_snapshot;
use llm_schema::{Error, Language, Layer, LlmSchema};
use llm_schema_tests::types::{Action, CityData, EmailAction, Ranking};
use serde_json::json;

const CITY: &str = r#"{"city": "北京市", "gdp": 43760.7, "population": 2189, "avg_house_price": 6.5}"#;

#[test]
fn each_kind_of_issue_is_worded() {
    let errors = [
        CityData::parse("抱歉，我不知道。").unwrap_err(),
        CityData::parse(r#"{"city": "北京市", "gdp": 437"#).unwrap_err(),
        CityData::parse("<think>北京的GDP是").unwrap_err(),
        CityData::parse("{\n  \"city\": \"北京市\",\n}").unwrap_err(),
        CityData::parse(&format!("{CITY}\n或者\n{}", CITY.replace("6.5", "7"))).unwrap_err(),
        CityData::parse(
            r#"{"city": "<字符串>", "gdp": "约4万亿", "population": 21890000, "avg_price": 6, "gdp": 1}"#,
        )
        .unwrap_err(),
        EmailAction::parse(r#"{"to_email": "团队", "body": "好", "priority": "hihg", "cc": "a@b.cn"}"#)
            .unwrap_err(),
        Action::parse(r#"{"query": "天气"}"#).unwrap_err(),
    ];
    let worded = errors
        .map(|error| format!("{}\n{}\n{error}", error.feedback(), error.feedback_in(Language::English)));
    assert_snapshot!(worded.join("\n\n"));
}

#[test]
fn notes_are_worded() {
    let parsed = CityData::parse_lenient("{City: '北京市', // 首都\n\"gdp\"：\"4.37万亿\" \"population\": \"2189\", \"avg_house_price\": +6.5, \"year\": 2023,}").unwrap();
    assert_snapshot!(parsed.notes.iter().map(|note| format!("{note:?}\n")).collect::<String>());
}

#[test]
fn feedback_lists_ten_issues_and_clips_what_was_written() {
    let row = CITY.replace("43760.7", &format!("\"{}\"", "很多\\n".repeat(500)));
    let error = Ranking::parse(&format!(r#"{{"results": [{}]}}"#, vec![row; 12].join(","))).unwrap_err();
    let feedback = error.feedback();
    assert_eq!((error.issues().len(), feedback.lines().count()), (12, 13));
    assert!(
        feedback.contains("10. results[9].gdp")
            && feedback.contains("另有2个问题")
            && feedback.chars().count() < 1500
    );
}

#[test]
fn an_issue_serializes_with_its_place() {
    let error = CityData::parse(&format!("好的：\n{}", CITY.replace("2189", "21"))).unwrap_err();
    assert_eq!(error.issues()[0].layer(), Layer::Business);
    let mut issue = serde_json::to_value(&error.issues()[0]).unwrap();
    assert!(issue["expected"].take().as_str().unwrap().contains("5000"));
    assert_eq!(
        issue,
        json!({"code": "range", "layer": "business", "path": "population", "line": 2, "column": 47, "expected": null, "found": "21"})
    );
}

#[test]
fn the_error_is_one_word_and_crosses_threads() {
    fn size<T: std::error::Error + Send + Sync + 'static>() -> usize {
        size_of::<T>()
    }
    assert_eq!(size::<Error>(), size_of::<usize>());
}
