//! The keys that an answer may be taken out from under.

use llm_schema::{LlmSchema, Options, Schema};
use llm_schema_tests::types::CityData;

use super::Tenant;
use crate::support::{lenient, lenient_errors, read};

#[test]
fn only_a_key_that_is_understood_is_unwrapped() {
    let tenant =
        |key: &str| read::<Tenant>(&format!(r#"{{"{key}": {{"name": "甲"}}}}"#), &Options::lenient()).is_ok();
    for key in [
        "result",
        "finalAnswer",
        "extracted_data",
        "Tenant",
        "tenant_info",
        "lodger_info",
        "结果",
        "最终答案",
        "租客信息",
        "deposit_analysis",
        "审批结果",
        "input_parameters",
        "分类结果",
        "classification_result",
        "final_decision",
    ] {
        assert!(tenant(key), "{key}");
    }
    for key in [
        "draft",
        "错误示例",
        "old",
        "previous_result",
        "not_the_answer",
        "rejected",
        "旧数据",
        "draft_report",
        "input_data",
        "input_tenant",
        "tenant_input",
        "tenant_2019",
    ] {
        assert!(!tenant(key), "{key}");
    }
    const CITY: &str = r#"{"city": "北京市", "gdp": 1, "population": 2189, "avg_house_price": 6.5}"#;
    let cities =
        |key: &str| read::<Vec<CityData>>(&format!(r#"{{"{key}": [{CITY}]}}"#), &Options::lenient()).is_ok();
    assert!(["cities", "城市列表", "items", "city_list"].into_iter().all(cities));
    assert!(["recommendations", "top_cities", "recommended_cities", "推荐城市"].into_iter().all(cities));
    assert_eq!(lenient::<Vec<String>>(r#"{"key_points": ["梨"]}"#), ["梨"]);
    assert!(!["drafts", "excluded_cities", "outliers", "排除的城市"].into_iter().any(cities));
    assert_eq!(lenient::<Vec<String>>(r#"{"fruits": ["梨"]}"#), ["梨"]);
    assert_eq!(lenient_errors::<Vec<String>>(r#"{"excluded": ["梨"]}"#), "type");
}

#[test]
fn a_list_may_stand_under_any_kind_of_list() {
    assert_eq!(lenient::<Vec<String>>(r#"{"shopping_list": ["a"]}"#), ["a"]);
    assert_eq!(lenient::<Vec<String>>(r#"{"水果列表": ["a"]}"#), ["a"]);
    assert_eq!(lenient::<Vec<String>>(r#"{"参会人员": ["甲"]}"#), ["甲"]);
    assert_eq!(lenient::<Vec<String>>(r#"{"recommended_libraries": ["a"]}"#), ["a"]);
    for key in ["旅游景点", "过敏药物", "中标单位", "tourist_attractions"] {
        assert_eq!(lenient::<Vec<String>>(&format!(r#"{{"{key}": ["a"]}}"#)), ["a"], "{key}");
    }
    for key in ["guests", "成员列表"] {
        assert_eq!(lenient::<Vec<Tenant>>(&format!(r#"{{"{key}": [{{"name": "甲"}}]}}"#))[0].name, "甲");
    }
    assert_eq!(lenient::<Vec<u8>>(r#"{"prime_factors": [2]}"#), [2]);
    for key in [
        "excluded_list",
        "错误列表",
        "排除列表",
        "未到人员",
        "old_items",
        "other_words",
        "clarifying_questions",
        "incorrect_answers",
        "淘汰名单",
        "search_queries",
        "analysis",
        "false_matches",
        "required_fields",
    ] {
        assert!(Vec::<String>::parse_lenient(&format!(r#"{{"{key}": ["a"]}}"#)).is_err(), "{key}");
    }
}

#[test]
fn a_key_may_name_the_type_in_another_word_or_language() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Film {
        title: String,
    }
    let film = |key| Film::parse_lenient(&format!(r#"{{"{key}": {{"title": "活着"}}}}"#)).is_ok();
    assert!(["movie", "电影", "电影信息"].into_iter().all(film));
    assert!(!["book", "wrong_movie", "旧电影"].into_iter().any(film));
    assert_eq!(lenient::<Vec<Film>>(r#"{"影片列表": [{"title": "活着"}]}"#)[0].title, "活着");
}

#[test]
fn an_object_without_a_name_may_stand_under_the_name_of_a_thing() {
    let schema = Schema::from_json_schema(r#"{"properties": {"name": {"type": "string"}}}"#).unwrap();
    let parse = |key| schema.parse_lenient(&format!(r#"{{"{key}": {{"name": "甲"}}}}"#));
    for key in ["product", "extracted_person", "商品信息"] {
        assert_eq!(parse(key).unwrap().value["name"], "甲");
    }
    for key in ["guess", "wrong_product"] {
        assert!(parse(key).is_err(), "{key}");
    }
    assert_eq!(lenient::<Vec<String>>(r#"{"水果": ["梨"]}"#), ["梨"]);
}

#[test]
fn a_list_may_stand_under_a_word_for_people_but_not_for_guesses() {
    assert_eq!(lenient::<Vec<String>>(r#"{"候选人": ["甲"]}"#), ["甲"]);
    assert!(Vec::<String>::parse_lenient(r#"{"guesses": ["甲"]}"#).is_err());
}

#[test]
fn a_list_never_stands_under_a_name_for_another_kind_of_thing() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Person {
        name: String,
    }
    let takes =
        |key: &str| Vec::<Person>::parse_lenient(&format!(r#"{{"{key}": [{{"name": "甲"}}]}}"#)).is_ok();
    assert!(["people", "employees", "roster", "customers", "员工列表"].into_iter().all(takes));
    assert!(!["cities", "dogs", "products", "top_movies", "城市列表"].into_iter().any(takes));
}

#[test]
fn a_name_of_several_known_words_is_unwrapped() {
    for key in ["follow_up_questions", "next_steps", "side_effects", "city_names", "file_paths", "userIds"] {
        assert_eq!(lenient::<Vec<String>>(&format!(r#"{{"{key}": ["a"]}}"#)), ["a"], "{key}");
    }
    for key in ["basic_info", "tenant_summary", "个人信息"] {
        assert_eq!(lenient::<Tenant>(&format!(r#"{{"{key}": {{"name": "甲"}}}}"#)).name, "甲", "{key}");
    }
    assert!(Vec::<String>::parse_lenient(r#"{"caveats": ["a"]}"#).is_err());
}
