//! Other answers beside the one that can be read.

use llm_schema::LlmSchema;

use super::outcome;
use crate::support::{lenient, lenient_errors, strict_errors};

#[test]
fn an_earlier_answer_in_a_list_or_with_odd_keys_is_ambiguous() {
    for earlier in [
        r#"[{A}, {"name": "丙", "deposit": 3}]"#,
        r#"["甲", 1]"#,
        r#"{"lodger_id": "甲", "paid": "1"}"#,
        r#"{`name`: "甲", `deposit`: 1}"#,
        r#"{:name => "甲", :deposit => 1}"#,
        r#"("name": "甲", "deposit": 1)"#,
        r#"{**"name"**: "甲", **"deposit"**: 1}"#,
        r#"("甲", 1)"#,
        "{「name」:「甲」,「deposit」:1}",
    ] {
        assert_eq!(outcome(&format!("{earlier}\n{{B}}")), "ambiguous", "{earlier}");
    }
    assert_eq!(outcome("All tenants:\n[{A}, {B}]\nThe richest is:\n{B}"), "乙");
    assert_eq!(outcome("(deposit: 1 before the rise)\n{B}"), "乙");
    assert_eq!(outcome("[1, 2]\n{B}"), "乙");
    for earlier in ["[[1, 2], [3, 4]]", "[$12, $15]", "[约3, 约4]", "【1, 2】"] {
        assert_eq!(strict_errors::<Vec<u8>>(&format!("{earlier}\n[5, 6]")), "ambiguous", "{earlier}");
    }
}

#[test]
fn one_other_key_rivals_a_type_of_one_field() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Sum {
        answer: u8,
    }
    assert_eq!(strict_errors::<Sum>("{\"result\": 12}\n{\"answer\": 5}"), "ambiguous");
    assert_eq!(lenient::<Sum>("{\"result\": 5}\n{\"answer\": 5}").answer, 5);
    assert_eq!(lenient::<Sum>("{\"example\": 12}\n{\"answer\": 5}").answer, 5);
}

#[test]
fn a_later_answer_is_a_rival_if_it_comes_next_or_as_a_second_thought() {
    const OTHER: &str = r#"{"姓名": "甲", "押金": 1}"#;
    assert_eq!(outcome(&format!("{{B}}\n{OTHER}")), "ambiguous");
    assert_eq!(outcome(&format!("```json\n{{B}}\n```\n或者：\n```json\n{OTHER}\n```")), "ambiguous");
    assert_eq!(outcome(&format!("{{B}}\n原始数据：{OTHER}")), "乙");
    assert_eq!(outcome("{B}\n{\"model\": \"m\", \"tokens\": 9}"), "乙");
    for later in ["Correction: []", "None qualify, so the list is []."] {
        assert_eq!(lenient_errors::<Vec<String>>(&format!("[\"a\"]\n{later}")), "ambiguous", "{later}");
    }
    for remark in ["Errors: []", "If none qualify, the result is []."] {
        assert_eq!(lenient::<Vec<String>>(&format!("[\"a\"]\n{remark}")), ["a"], "{remark}");
    }
}

#[test]
fn an_earlier_choice_is_a_rival() {
    #[derive(Debug, PartialEq, LlmSchema)]
    enum Mood {
        Glad,
        Sad,
    }
    for reply in
        ["Answer: Sad\n```json\n\"Glad\"\n```", "Sad\n<answer>Glad</answer>", "\"Sad\"\n```\nGlad\n```"]
    {
        assert_eq!(lenient_errors::<Mood>(reply), "ambiguous", "{reply}");
    }
    for reply in
        ["<think>\nSad\n</think>\nGlad", "Glad\n<answer>Glad</answer>", "- Glad\n- Sad\n```\nGlad\n```"]
    {
        assert_eq!(lenient::<Mood>(reply), Mood::Glad, "{reply}");
    }
}

#[test]
fn a_numbered_alternative_is_no_draft_of_the_next() {
    assert_eq!(outcome("<option_a>The father: {A}</option_a>\n<option_b>{B}</option_b>"), "ambiguous");
    assert_eq!(outcome("<方案一>按父亲算是 {A}</方案一>\n{B}"), "ambiguous");
    assert_eq!(outcome("<option>Maybe {A}</option>\n{B}"), "乙");
}

#[test]
fn a_declaration_of_the_type_is_a_template() {
    for declaration in [
        "interface Tenant { name: string; deposit: number }",
        "struct Tenant { name: String, deposit: Option<u32> }",
    ] {
        assert_eq!(outcome(&format!("{declaration}\n{{B}}")), "乙", "{declaration}");
    }
}

#[test]
fn a_value_is_no_draft_of_another_in_the_same_surroundings() {
    assert_eq!(outcome("```jq\n# first\n{A}\n```\n```jq\n# second\n{B}\n```"), "ambiguous");
    assert_eq!(outcome("<doc1>It has {A}</doc1>\n<doc2>It has {B}</doc2>"), "ambiguous");
    assert_eq!(outcome("<ponder>Maybe {A}</ponder>\n<speak>It has {B}</speak>"), "乙");
}
