//! What a model is shown.

use std::collections::BTreeMap;

use insta::assert_snapshot;
use llm_schema::{Dialect, Language, LlmSchema, Style};
use llm_schema_tests::types::{Action, CityData, EmailAction, Intent, Ranking};

use crate::shapes;

fn every_style<T: LlmSchema>() -> String {
    let in_language = |language| {
        [Style::Full, Style::Brief, Style::Core].map(|style| T::llm_schema().instructions(style, language))
    };
    [Language::Chinese, Language::English].map(in_language).concat().join("\n\n")
}

#[test]
fn city_data() {
    assert_snapshot!(every_style::<CityData>());
}

#[test]
fn city_data_stays_within_its_token_budget() {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let tokens = |style| {
        tokenizer.encode_ordinary(CityData::llm_schema().instructions(style, Language::Chinese)).len()
    };
    let (full, brief) = (tokens(Style::Full), tokens(Style::Brief));
    assert!(full <= 158 && brief <= 92, "full {full}, brief {brief}");
}

#[test]
fn usual_types() {
    assert_snapshot!(
        [
            Ranking::format_instructions(),
            EmailAction::format_instructions(),
            Action::format_instructions(),
            Intent::format_instructions()
        ]
        .join("\n\n")
    );
}

#[test]
fn unusual_types() {
    let all = [
        shapes::Collections::format_instructions(),
        shapes::Flattened::format_instructions(),
        shapes::MaybeFlattened::format_instructions(),
        shapes::Folder::format_instructions(),
        <(shapes::External, shapes::Untagged)>::format_instructions(),
        shapes::Colour::format_instructions(),
    ];
    assert_snapshot!(all.join("\n\n"));
}

/// 每种约束
/// 各一个。
///
/// # Examples
///
/// ```
/// let doctest = "not for the model";
/// ```
#[derive(LlmSchema)]
pub struct Constraints {
    #[llm(desc = "占比", unit = "%", gt = 0, lt = 100, multiple_of = 0.5, example = 12.5)]
    share: f64,
    #[llm(
        desc = "带\"引号\"、{括号}\n和换行",
        trim,
        uppercase,
        min_len = 2,
        max_len = 4,
        regex = r"^[A-Z]+$"
    )]
    code: String,
    #[llm(lowercase, one_of = ["a", "b"], default = "a")]
    choice: Option<String>,
    #[llm(unique, max_len = 3, each(desc = "分数", ge = 1, le = 5))]
    scores: Vec<u8>,
    #[llm(min_len = 1, each(format = "email"))]
    contacts: BTreeMap<String, String>,
    #[llm(ge = "2020-01-01")]
    since: jiff::Timestamp,
    #[llm(default = jiff::Timestamp::now)]
    created: jiff::Timestamp,
    unbounded: (u8, u64, i64, bool, char),
}

#[test]
fn every_constraint_is_stated() {
    assert_snapshot!(every_style::<Constraints>());
}

#[test]
fn a_default_that_may_change_is_not_frozen() {
    fn today() -> jiff::civil::Date {
        jiff::civil::date(2031, 5, 6)
    }
    #[derive(LlmSchema)]
    struct Day(jiff::civil::Date);
    impl Default for Day {
        fn default() -> Self {
            Self(today())
        }
    }
    const LIMIT: u8 = 77;
    #[derive(LlmSchema)]
    struct Form {
        #[llm(default = today)]
        _date: jiff::civil::Date,
        #[llm(default = today().year())]
        _year: i16,
        #[llm(default)]
        _day: Day,
        #[llm(default = LIMIT + 1)]
        _limit: u8,
    }
    let in_dialect = Form::llm_schema().json_schema_for(Dialect::OpenAi, Language::Chinese).unwrap();
    for text in [every_style::<Form>(), in_dialect.to_string()] {
        assert!(!text.contains("2031") && text.contains("默认值78"), "{text}");
    }
}

/// 交易的一方。
#[derive(LlmSchema)]
struct Party {
    #[llm(desc = "税号", format = "uscc")]
    _tax_id: String,
}

/// 金额。
#[derive(LlmSchema)]
struct Amounts {
    #[llm(desc = "不含税", unit = "元", multiple_of = 0.01)]
    _net: f64,
    #[llm(desc = "税率", one_of = [6, 13])]
    _rate: u8,
}

#[derive(LlmSchema)]
struct Bill {
    #[llm(desc = "开票日期")]
    _date: jiff::civil::Date,
    #[llm(desc = "件数")]
    _count: u32,
    #[llm(desc = "调整。", default, each(ge = 0))]
    _changes: Vec<i32>,
    #[llm(each(max_len = 2, each(unit = "元")))]
    _grid: Vec<Vec<Option<f64>>>,
    _buyer: Party,
    _seller: Party,
    #[serde(flatten)]
    _amounts: Amounts,
    #[serde(flatten)]
    _others: serde_json::Value,
}

#[test]
fn a_bill() {
    assert_snapshot!(Bill::format_instructions());
}

#[test]
fn a_skeleton_that_forbids_comments_has_none() {
    let schemas = [
        <Vec<Bill>>::llm_schema(),
        Action::llm_schema(),
        u8::llm_schema(),
        shapes::Colour::llm_schema(),
        shapes::Flattened::llm_schema(),
        <(shapes::External, shapes::Untagged, shapes::MaybeFlattened)>::llm_schema(),
    ];
    for (schema, language) in schemas
        .iter()
        .flat_map(|schema| [Language::Chinese, Language::English].map(|language| (schema, language)))
    {
        let text = schema.instructions(Style::Full, language);
        assert!(!text.contains("//") && text.lines().all(|line| !line.trim().is_empty()), "{text}");
    }
}
