//! What stands around an answer: other answers, wrappers and other notations.

mod drafts;
mod notations;
mod rivals;
mod thoughts;
mod wrappers;

use llm_schema::{LlmSchema, Options};

use crate::support::{read, strict_errors, summary};

/// 一位租客。
#[derive(Debug, PartialEq, LlmSchema)]
struct Tenant {
    /// 租客姓名
    name: String,
    #[llm(desc = "押金", unit = "元")]
    deposit: Option<u32>,
}

/// The name that both modes read, or their issues. `{A}` and `{B}` stand for two valid answers.
#[track_caller]
fn outcome(reply: &str) -> String {
    let reply = reply
        .replace("{A}", r#"{"name": "甲", "deposit": 1}"#)
        .replace("{B}", r#"{"name": "乙", "deposit": 2}"#);
    let [strict, lenient] = [Options::strict(), Options::lenient()].map(|options| {
        let parsed = read::<Tenant>(&reply, &options);
        let mut stream = Tenant::stream_with(&options);
        reply.split_inclusive(|_| true).for_each(|chunk| _ = stream.push(chunk));
        assert!(parsed.is_err() || stream.violation().is_none(), "{reply}");
        parsed.map_or_else(|error| summary(&error), |tenant| tenant.name)
    });
    assert_eq!(strict, lenient, "{reply}");
    strict
}

#[test]
fn a_stray_bracket_shows_that_a_string_went_on() {
    for reply in
        [r#"{"name": "size 5"} wide"}"#, r#"{"name": "5"} wide", "deposit": 1}"#, r#"{"name": "a "} b "c"}"#]
    {
        assert_eq!(strict_errors::<Tenant>(reply), "syntax", "{reply}");
        assert!(Tenant::parse_lenient(reply).is_err(), "{reply}");
    }
    assert_eq!(outcome("{B}}"), "乙");
    assert_eq!(outcome(r#"{"name": "乙"} 末尾是 "}" 符号"#), "乙");
}

#[test]
fn a_member_after_the_closing_brace_is_not_lost() {
    assert_eq!(outcome(r#"{"name": "甲"} "deposit": 5"#), "syntax");
}
