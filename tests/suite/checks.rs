//! Constraints, defaults and the user's own checks.

use std::collections::{BTreeMap, BTreeSet};

use llm_schema::{LlmSchema, NoteKind, Options};

use crate::support::{lenient_errors, strict, strict_errors, summary};

const MOST: u64 = u64::MAX - 1;
type Small = Option<Box<u8>>;

#[derive(Debug, Default, LlmSchema)]
#[serde(default)]
struct Numbers {
    #[llm(le = MOST)]
    wide: u64,
    #[llm(gt = -170141183460469231731687303715884105728, lt = 9007199254740993)]
    widest: i128,
    #[llm(ge = 1, le = Self::LIMIT)]
    small: Small,
    #[llm(multiple_of = 0.1, le = 0.3)]
    step: f32,
    #[llm(multiple_of = 5 * 3)]
    minutes: i32,
}

impl Numbers {
    const LIMIT: u8 = 9;
}

#[test]
fn bounds_are_exact() {
    let edge: Numbers = strict(
        r#"{"wide": 18446744073709551614, "widest": 9007199254740992, "small": 9, "step": 0.3, "minutes": -45}"#,
    );
    assert_eq!(
        (edge.wide, edge.widest, edge.small, edge.step, edge.minutes),
        (MOST, 1 << 53, Some(Box::new(9)), 0.3, -45)
    );
    assert_eq!(
        strict_errors::<Numbers>(
            r#"{"wide": 18446744073709551615, "widest": 9007199254740993, "small": 0, "step": 0.25, "minutes": 20}"#
        ),
        "range wide, range widest, range small, range step, range minutes"
    );
    assert_eq!(
        strict_errors::<Numbers>(r#"{"wide": -1, "small": 256, "step": 1e39, "minutes": 1.5}"#),
        "range wide, range small, range step, type minutes"
    );
}

#[test]
fn a_finished_value_gets_the_same_checks() {
    let value = Numbers { wide: u64::MAX, small: Some(Box::new(10)), step: f32::NAN, ..Numbers::default() };
    assert_eq!(summary(&value.check_constraints().unwrap_err()), "range wide, range small, range step");
}

#[derive(Debug, PartialEq, LlmSchema)]
struct Code(#[llm(trim, uppercase, regex = "^[A-Z]+$")] String);

#[derive(Debug, PartialEq, LlmSchema)]
struct Texts {
    #[llm(min_len = 2, max_len = 3)]
    name: String,
    #[llm(max_len = 2)]
    code: Code,
    #[llm(lowercase, one_of = ["low", "high"])]
    level: Option<String>,
    #[llm(unique, max_len = 3, each(trim, format = "email"), default)]
    mails: Vec<String>,
    #[llm(each(min_len = 1, each(ge = 0)), default)]
    table: BTreeMap<String, Vec<i8>>,
    #[llm(default)]
    set: BTreeSet<u8>,
}

#[test]
fn text_is_normalized_before_it_is_checked() {
    let value: Texts =
        strict(r#"{"name": "北京市", "code": " bj ", "level": "HIGH", "mails": [" a@b.cn "]}"#);
    assert_eq!(
        (value.code, value.level.unwrap(), value.mails),
        (Code("BJ".into()), "high".into(), vec!["a@b.cn".into()])
    );
}

#[test]
fn one_call_reports_every_issue() {
    let reply = r#"{"name": "京", "code": "b1c", "level": "mid", "mails": ["a@b.cn", "x", "a@b.cn ", "c@d.cn"],
                    "table": {"a.b": [], "c": [1, -1]}, "set": [1, 1], "extra": 0}"#;
    assert_eq!(
        strict_errors::<Texts>(reply),
        "length name, length code, pattern code, enum level, format mails[1], unique mails[2], length mails, \
         length table[\"a.b\"], range table.c[1], unique set[1], unknown_field extra"
    );
}

#[test]
fn a_finished_value_has_the_same_paths() {
    let value = Texts {
        name: "京".into(),
        code: Code("b1c".into()),
        level: Some("mid".into()),
        mails: ["a@b.cn", "x", "a@b.cn", "c@d.cn"].map(Into::into).into(),
        table: [("a.b".into(), vec![]), ("c".into(), vec![1, -1])].into(),
        set: BTreeSet::new(),
    };
    assert_eq!(
        summary(&value.check_constraints().unwrap_err()),
        "length name, length code, pattern code, enum level, format mails[1], unique mails[2], length mails, \
         length table[\"a.b\"], range table.c[1]"
    );
}

#[derive(Debug, LlmSchema)]
#[llm(check = is_ordered)]
struct Span {
    #[llm(check = is_even)]
    from: u8,
    #[llm(check = is_even, check = |to: &u8| if *to < 100 { Ok(()) } else { Err("太大") })]
    to: Option<u8>,
    #[llm(default, each(check = is_word), check = is_short)]
    words: Vec<String>,
}

fn is_even(number: &u8) -> Result<(), String> {
    if number.is_multiple_of(2) { Ok(()) } else { Err(format!("{number}不是偶数")) }
}

fn is_word(text: &str) -> Result<(), &'static str> {
    if text.contains(' ') { Err("不能含空格") } else { Ok(()) }
}

fn is_short(words: &[String]) -> Result<(), &'static str> {
    if words.len() > 2 { Err("太多") } else { Ok(()) }
}

fn is_ordered(span: &Span) -> Result<(), &'static str> {
    if span.to.is_some_and(|to| to < span.from) { Err("to不能小于from") } else { Ok(()) }
}

#[test]
fn user_checks_reach_the_feedback() {
    assert_eq!(
        strict_errors::<Span>(r#"{"from": 1, "to": 101, "words": ["a", "b c"]}"#),
        "custom from, custom to, custom to, custom words[1]"
    );
    assert_eq!(strict_errors::<Span>(r#"{"from": 2, "words": ["a", "b", "c"]}"#), "custom words");
    assert_eq!(lenient_errors::<Vec<Span>>(r#"[{"from": 2}, {"from": 4, "to": 2}]"#), "custom [1]");
    assert!(Span::parse(r#"{"from": 1}"#).unwrap_err().feedback().contains("1不是偶数"));
    assert!(Span::parse(r#"{"from": 4, "to": 2}"#).unwrap_err().feedback().contains("to不能小于from"));
}

#[test]
fn user_checks_run_on_finished_values() {
    let errors = |from, to| summary(&Span { from, to, words: vec![] }.check_constraints().unwrap_err());
    assert_eq!((errors(3, Some(2)).as_str(), errors(4, Some(2)).as_str()), ("custom from", "custom"));
}

#[derive(Debug, LlmSchema)]
enum Tagged {
    Limit {
        #[llm(le = 5)]
        most: u8,
    },
    Pair(u8, #[llm(le = 5)] u8),
}

#[test]
fn paths_go_through_variants() {
    let values = vec![Tagged::Limit { most: 6 }, Tagged::Pair(6, 6)];
    let expected = "range [0].Limit.most, range [1].Pair[1]";
    assert_eq!(summary(&values.check_constraints().unwrap_err()), expected);
    assert_eq!(strict_errors::<Vec<Tagged>>(r#"[{"Limit": {"most": 6}}, {"Pair": [6, 6]}]"#), expected);
}

const GREETING: &str = "你好";

fn seven() -> u8 {
    7
}

#[derive(Debug, PartialEq, LlmSchema)]
struct Defaults {
    #[llm(default = "无")]
    literal: String,
    #[llm(default = GREETING)]
    constant: String,
    #[llm(default = seven)]
    function: u8,
    #[llm(default = 60 * 60)]
    arithmetic: u32,
    #[llm(default = -1)]
    optional: Option<f64>,
    #[llm(default = ["a", "b"])]
    list: Vec<String>,
    #[llm(skip, default = "hidden")]
    skipped: String,
}

#[test]
fn defaults_are_used_with_a_note() {
    let parsed = Defaults::parse_with(r#"{"literal": null}"#, &Options::strict()).unwrap();
    let expected = Defaults {
        literal: "无".into(),
        constant: GREETING.into(),
        function: 7,
        arithmetic: 3600,
        optional: Some(-1.0),
        list: vec!["a".into(), "b".into()],
        skipped: "hidden".into(),
    };
    assert_eq!(parsed.value, expected);
    assert!(parsed.notes.iter().all(|note| note.kind() == NoteKind::Default));
    let paths: Vec<_> = parsed.notes.iter().map(|note| note.path().to_string()).collect();
    assert_eq!(paths, ["literal", "constant", "function", "arithmetic", "optional", "list"]);
    assert_eq!(strict::<Defaults>(r#"{"optional": null}"#).optional, None);
}

#[test]
fn an_invalid_value_never_becomes_the_default() {
    assert_eq!(
        lenient_errors::<Defaults>(r#"{"function": 300, "optional": "很多"}"#),
        "range function, type optional"
    );
}

#[test]
fn a_computed_default_is_checked() {
    #[derive(Debug, LlmSchema)]
    struct Odd {
        #[llm(default = seven, le = 5)]
        _count: u8,
    }
    assert_eq!(summary(&Odd::parse("{}").unwrap_err()), "range _count");
}

#[test]
fn a_check_that_refuses_none_is_run_on_an_absent_field_by_both_readers() {
    fn is_given(value: &Option<u8>) -> Result<(), &'static str> {
        value.map(drop).ok_or("必须填写")
    }
    #[derive(Debug, LlmSchema)]
    struct Form {
        #[llm(check = is_given)]
        _age: Option<u8>,
        _note: Option<String>,
    }
    assert_eq!(strict_errors::<Form>(r#"{"_note": ""}"#), "missing _age");
    assert_eq!(strict_errors::<Form>(r#"{"_age": null}"#), "custom _age");
}
