//! Unknown keys, comments and prose that correct or disown a value, or say that there is more.

use llm_schema::{Field, LlmSchema, Options, Schema};

use super::{Lease, deposit};
use crate::support::{lenient, lenient_errors, read, strict_errors, summary};

#[test]
fn a_comment_or_a_count_after_a_list_may_say_that_it_is_short() {
    let schema =
        Schema::object("Tags").field(Field::new("tags", Vec::<String>::llm_schema())).build().unwrap();
    assert!(schema.parse_lenient("{\"tags\": [\"a\"] // 其余省略\n}").is_err());
    assert!(schema.parse_lenient(r#"{"tags": ["a"], "remaining": 7}"#).is_err());
    assert!(schema.parse_lenient(r#"{"tags": ["a"], "remaining": 0}"#).is_ok());
    assert!(schema.parse_lenient("{\"tags\": [\"a\"] // 标签\n}").is_ok());
}

#[test]
fn a_comment_between_items_may_stand_for_a_run_of_them() {
    for reply in ["[1, 2, 3, /* 4 through 99 */ 100]", "[1, /* 2到9 */ 10]"] {
        assert_eq!(lenient_errors::<Vec<u8>>(reply), "syntax", "{reply}");
    }
    for reply in ["[/* 1-5 */ 9, /* 6-10 */ 20]", "[9, // 10 at first\n20]", "[9, /* 10 Q1 */ 20]"] {
        assert_eq!(lenient::<Vec<u8>>(reply), [9, 20], "{reply}");
    }
}

#[test]
fn a_comment_after_the_answer_may_take_a_figure_back() {
    assert_eq!(strict_errors::<Lease>(r#"{"name": "甲", "deposit": 5} // oops, typo for 7."#), "ambiguous");
}

#[test]
fn prose_after_the_answer_may_make_another_choice() {
    #[derive(Debug, PartialEq, LlmSchema)]
    enum Sentiment {
        Positive,
        Negative,
        #[serde(rename = "中性")]
        Neutral,
    }
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Review {
        sentiment: Sentiment,
    }
    let reply = |prose| format!("{{\"sentiment\": \"Positive\"}}\n{prose}");
    for prose in [
        "On reflection it is sarcastic, so it is negative.",
        "Actually, the sentiment should be **Negative**.",
        "Correction: negative",
        "这是反话，所以是中性。",
    ] {
        assert_eq!(strict_errors::<Review>(&reply(prose)), "ambiguous", "{prose}");
    }
    for prose in
        ["It praises the food, so it is positive.", "So it is not negative.", "The first line is negative."]
    {
        assert_eq!(Review::parse(&reply(prose)).unwrap().sentiment, Sentiment::Positive, "{prose}");
    }
}

#[test]
fn a_comment_may_say_that_a_figure_is_withheld_made_up_or_below_zero() {
    for member in ["0 // 面议", "0 // undisclosed", "5 // made up"] {
        assert_eq!(deposit(&format!("\"deposit\": {member}")), Err("syntax".into()), "{member}");
    }
    assert_eq!(deposit("\"deposit\": 5 // 面议"), Ok(Some(5)));
    assert_eq!(deposit("\"deposit\": 0 // not found"), Ok(Some(0)));
    let home = Schema::object("Home").field(Field::new("floor", i8::llm_schema())).build().unwrap();
    assert!(home.parse_lenient("{\"floor\": 2 // 地下\n}").is_err());
    assert!(home.parse_lenient("{\"floor\": -2 // 地下\n}").is_ok());
}

#[test]
fn a_correction_is_never_dropped() {
    for comment in ["应为8", "不对，是8元", "actually 8", "oops, the deposit is 8.", "-> 8", "更正：押金为8"]
    {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {comment}")), Err("syntax".into()), "{comment}");
    }
    for member in [r#""corrected_deposit": 8"#, r#""correctName": "乙""#, r#""note": "deposit should be 8""#]
    {
        assert!(deposit(&format!(r#""deposit": 5, {member}"#)).is_err(), "{member}");
    }
    let with_prose = |prose| Lease::parse(&format!("{{\"name\": \"甲\", \"deposit\": 5}}\n{prose}"));
    for prose in [
        "Correction: the deposit is 20.",
        "抱歉，押金应为20元。",
        "Wait. It should be 20. Sorry!",
        "Wait, I missed a line. That makes 7.",
        "等等，漏看了一行，一共7元。",
        "Hmm, recounting gives twenty-four.",
        "不对，应该是八十元。",
        "抱歉，数字写反了，是8。",
        "Oops, typo: 8, not 5.",
        "Scratch that, I misread the lease.",
        "Wait, that's wrong.",
    ] {
        assert_eq!(summary(&with_prose(prose).unwrap_err()), "ambiguous", "{prose}");
    }
    for remark in ["should be at most 8", "should be > 0", "应该是5", "实际为2023年", "corrected on page 8"]
    {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {remark}")), Ok(Some(5)), "{remark}");
        assert!(with_prose(remark).is_ok(), "{remark}");
    }
    assert!(with_prose("等等，这是其中一个。").is_ok());
    assert!(with_prose("The agent claims that there is none. That is incorrect.").is_ok());
    assert!(with_prose("抱歉，原文只到第8").is_ok() && with_prose("Sorry, I mean 5, not 8.").is_ok());
    assert!(with_prose("Hmm, that was a hard one.").is_ok() && with_prose("等等，应该是五元。").is_ok());
    assert!(with_prose("Wait, let me check. Yes, it is 5.00.").is_ok());
    assert!(with_prose("Wait, let me check: clause 3 says so. That matches.").is_ok());
    assert_eq!(deposit(r#""deposit": 5, "corrected_deposit": 5, "old_deposit": 4"#), Ok(Some(5)));
}

#[test]
fn prose_that_gives_a_field_another_figure_needs_no_word_of_correction() {
    let is_read = |value: &str, prose: &str| {
        Lease::parse_lenient(&format!("{{\"name\": \"甲\", \"deposit\": {value}}}\n{prose}")).is_ok()
    };
    for prose in
        ["Edit: deposit = 7", "**Erratum:** the deposit is 7.", "补记：押金为7元。", "- `deposit`: 7"]
    {
        assert!(!is_read("5", prose), "{prose}");
    }
    for prose in [
        "- deposit: 5.0",
        "押金：0.0005万元",
        "Last year the deposit was 7.",
        "2019年：押金为7元",
        "deposit = 2 + 3",
        "Rent: 7",
        "The deposit is 50%.",
        "name: 7",
    ] {
        assert!(is_read("5", prose), "{prose}");
    }
    assert!(!is_read("5, \"weight\": 7", "Edit: deposit = 7") && is_read("5", "The deposit is 5.04."));
    assert!(is_read("2.5e3", "deposit: 2500"));
    assert!(is_read("\"1.5万\"", "押金为15000元。"));
}

#[test]
fn a_year_corrects_only_another_year() {
    for remark in ["sorry, it should be in 2000", "应为2000年"] {
        for (value, is_read) in [(1990, false), (5, true)] {
            let member = format!(r#""deposit": {value}"#);
            assert_eq!(deposit(&format!("{member} // {remark}")).is_ok(), is_read, "{remark}");
        }
    }
    for (value, is_read) in [(1990, false), (5, true)] {
        assert_eq!(deposit(&format!(r#""deposit": {value}, "note": "应为2000年""#)).is_ok(), is_read);
        assert_eq!(
            Lease::parse(&format!(r#"{{"name": "甲", "deposit": {value}}} 应为2000年"#)).is_ok(),
            is_read
        );
    }
}

#[test]
fn more_of_a_list_under_another_key_is_not_lost() {
    let schema =
        Schema::object("Tags").field(Field::new("tags", Vec::<String>::llm_schema())).build().unwrap();
    let parse = |member: &str| schema.parse_lenient(&format!(r#"{{"tags": ["a"], {member}}}"#));
    for key in ["more_tags", "tags2", "additionalTags", "tags_continued"] {
        assert!(parse(&format!(r#""{key}": ["b"]"#)).is_err(), "{key}");
        assert!(parse(&format!(r#""{key}": []"#)).is_ok(), "{key}");
    }
    assert!(parse(r#""rejected_tags": ["b"]"#).is_ok());
}

#[test]
fn a_second_answer_under_other_keys_is_not_lost() {
    for members in [
        r#""name2": "乙", "deposit2": 8"#,
        r#""name_2": "乙", "deposit_2": 8"#,
        r#""other_leases": [{"name": "乙", "deposit": 8}]"#,
    ] {
        assert!(deposit(&format!(r#""deposit": 5, {members}"#)).is_err(), "{members}");
    }
    for members in
        [r#""name2": "小甲""#, r#""other_party": {"name": "乙"}"#, r#""last": {"name": "乙", "deposit": 8}"#]
    {
        assert_eq!(deposit(&format!(r#""deposit": 5, {members}"#)), Ok(Some(5)), "{members}");
    }
}

#[test]
fn blank_fields_beside_an_error_are_no_answer() {
    let is_read = |name: &str, member: &str| {
        Lease::parse_lenient(&format!(r#"{{"name": "{name}", "deposit": 0, {member}}}"#)).is_ok()
    };
    for member in [r#""error": "No lease was given""#, r#""error_code": 400"#, r#""错误": true"#] {
        assert!(!is_read("", member) && !is_read("N/A", member) && is_read("甲", member), "{member}");
    }
    assert!(
        is_read("", r#""error": null"#)
            && is_read("", r#""error_analysis": "unpaid""#)
            && is_read("", r#""note": "none due""#)
    );
}

#[test]
fn a_zero_that_is_said_to_be_unknown_is_no_value() {
    for comment in ["未知", "原文未披露，暂填0", "Not stated, so zero"] {
        assert_eq!(deposit(&format!("\"deposit\": 0 // {comment}")), Err("syntax".into()), "{comment}");
        assert_eq!(deposit(&format!("\"deposit\": null // {comment}")), Ok(None), "{comment}");
    }
    for comment in ["none", "免押金", "waived, reason unknown"] {
        assert_eq!(deposit(&format!("\"deposit\": 0 // {comment}")), Ok(Some(0)), "{comment}");
    }
}

#[test]
fn a_flag_that_says_a_list_is_short_is_refused() {
    #[derive(Debug, llm_schema::LlmSchema)]
    struct Tagged {
        tags: Vec<String>,
    }
    let tags = |flag: &str| {
        let reply = format!(r#"{{"tags": ["a"], {flag}}}"#);
        read::<Tagged>(&reply, &Options::lenient()).map(|tagged| tagged.tags.len()).ok()
    };
    for flag in [r#""has_more": true"#, r#""more": true"#, r#""hasMore": true"#] {
        assert_eq!(tags(flag), None, "{flag}");
    }
    for flag in [r#""has_more": false"#, r#""done": false"#, r#""has_more_colours": true"#] {
        assert_eq!(tags(flag), Some(1), "{flag}");
    }
}
