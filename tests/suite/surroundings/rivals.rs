//! Other answers beside the one that can be read.

use llm_schema::LlmSchema;

use super::{Tenant, outcome};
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
        r#"{:name "甲" :deposit 1}"#,
        r#"{<b>"name"</b>: "甲", <b>"deposit"</b>: 1}"#,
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
    assert_eq!(outcome("<合同一>租客是 {A}。</合同一>\n<合同二>租客是 {B}。</合同二>"), "ambiguous");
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

#[test]
fn an_earlier_answer_that_differs_is_ambiguous_however_it_fails() {
    for earlier in [
        r#"{"name": "甲", "deposit": "1万元"}"#,
        r#"{"name": "甲", "deposit": 三百多}"#,
        r#"{"name": "甲", "deposit": 1 + 2}"#,
        r#"{"name": "甲", "deposit": <未知>}"#,
        r#"{"deposit": 7}"#,
        "{name=甲, deposit=1}",
        r#"{"lodger": {A}}"#,
        r#"{"occupant": {A}}"#,
        r#"{"租客姓名": "甲", "押金": 1}"#,
        "{\n  \"租客姓名\": \"甲\"\n}",
        r#"{"full_name": "甲", "deposit_paid": 1}"#,
        r#"{"租客": "甲", "押金": 1}"#,
        r#"{"lodger": "甲", "bond": 1}"#,
        "Tenant(deposit=0)",
        r#"<tenant name="甲" deposit="1"/>"#,
        "{&quot;name&quot;: &quot;甲&quot;}",
        "1. name: 甲, deposit: 1\n2.",
        "Upstairs: {\"full_name\": \"甲\", \"deposit_paid\": 1}\nDownstairs:",
        "{姓名：甲，押金：2}",
        "```toml\nname = \"甲\"\n```",
        "name: 甲\ndeposit: 1\n",
        "1. name: 甲, deposit: 1",
        "<lease><name>甲</name><deposit>1</deposit></lease>",
        "```toml\nname = \"甲\"\ndeposit = 1\n```",
        "| name | deposit |\n|---|---|\n| 甲 | 1 |\n",
        r#"First: Tenant(name="甲", deposit=1)"#,
        "```yaml\nname: 甲\ndeposit: 1\n```",
        "```yaml\nname: 甲 # from the lease\ndeposit: 2\n```",
        r#"Tenant(name="甲", deposit=1)"#,
        r#""name": "甲", "deposit": 1}"#,
    ] {
        assert_eq!(outcome(&format!("{earlier}\n{{B}}")), "ambiguous", "{earlier}");
    }
    for same in [
        r#"{"租客姓名": "乙", "押金": 2}"#,
        r#"{"租客姓名": "<字符串>", "押金": "<整数>"}"#,
        r#"Tenant(name="...", deposit=0.0)"#,
        r#"Tenant(name="乙", deposit=2.0)"#,
        r#"{"lease": "A-7"}"#,
        r#"{"tool_name": "lookup", "file_name": "a.txt"}"#,
        r#"{"lease": "A-7", "floor": 3, "agent_name": "丙"}"#,
        "```yaml\nname: 乙\ndeposit: 2\n```",
        "```yaml\nname: string\ndeposit: integer\n```",
        "```yaml\nname: 租客姓名\ndeposit: null\n```",
        "```yaml\nname: 乙 # from the lease\nsource: lease\n```",
        "Tenant(name=str)",
        r#"Input: {"full_name": "乙先生", "deposit_paid": 2}"#,
        "name = 丙, deposit = 1\nwas the tenant before.",
        "| name | deposit |\n|---|---|\n| 甲 | 1 |\n| 乙 | 2 |\n",
        "<think>It had <name>甲</name><deposit>1</deposit></think>",
        "```yaml\nname: 乙\ndeposit: not provided\n```",
        "User: {\"full_name\": \"乙先生\", \"deposit_paid\": 2}\nOutput:",
        r#"Metadata: {"source": "wiki", "page": 3}"#,
        "Given\n<tenant name=\"乙\" lang=\"zh\"/>\nOutput:",
        "```toml\nname = \"乙\"\nfloor = 3\n```",
        "- name: 乙\n- deposit: 200",
        "name: the second party\ndeposit: 0.0002万元",
        "| name | deposit |\n|---|---|\n| 乙 | 2 |\n",
    ] {
        assert_eq!(outcome(&format!("{same}\n{{B}}")), "乙", "{same}");
    }
    assert_eq!(outcome("{'name': '乙', 'deposit': '2元',}\n{B}"), "乙");
}

#[test]
fn an_earlier_list_of_what_are_no_numbers_is_ambiguous() {
    for earlier in ["[1/2, 3/4]", "[2*3, 4*5]", "[1万, 2万]", "[10%, 20%]"] {
        assert_eq!(strict_errors::<Vec<u32>>(&format!("{earlier}\n[30, 40]")), "ambiguous", "{earlier}");
        assert_eq!(lenient::<Vec<u32>>(&format!("Given\n{earlier}\nSo the result is:\n[30, 40]")), [30, 40]);
    }
    assert_eq!(lenient::<Vec<u32>>("[30%, 40%]\n[30, 40]"), [30, 40]);
}

#[test]
fn an_earlier_list_of_other_items_or_an_earlier_word_is_ambiguous() {
    for earlier in ["[null, 3, 5]", "[2; 3; 5]  ", "(2, 3, 5)", r#"[{"n": 3}, {"n": 5}]"#] {
        assert_eq!(strict_errors::<Vec<u32>>(&format!("{earlier}\n[7, 11]")), "ambiguous", "{earlier}");
    }
    for earlier in [r#"{"egg", "rice"}"#, "```json\n[\n  {\"name\": \"egg\"},\n  {\"name\": \"fig\"}\n]\n```"]
    {
        assert_eq!(strict_errors::<Vec<String>>(&format!("{earlier}\n[\"fig\"]")), "ambiguous", "{earlier}");
        assert_eq!(lenient::<Vec<String>>(&format!("{earlier}\n[\"egg\", \"rice\", \"fig\"]")).len(), 3);
    }
    assert_eq!(strict_errors::<Vec<Tenant>>("[\"甲\", \"乙\"]\n[{\"name\": \"乙\"}]"), "ambiguous");
    for prose in
        ["(2 lists, merged)", "Each pair\n(1, 77)\n(7, 11)", "Sides: [width, height]", "[1 a] Li, 2020 [pdf]"]
    {
        assert_eq!(lenient::<Vec<u32>>(&format!("{prose}\n[7, 11]")), [7, 11], "{prose}");
    }

    #[derive(Debug, PartialEq, LlmSchema)]
    enum Intent {
        Refund,
        Complaint,
    }
    assert_eq!(strict_errors::<Intent>("refund\n```json\n\"Complaint\"\n```"), "ambiguous");
    assert_eq!(lenient::<Intent>("complaint\n```json\n\"Complaint\"\n```"), Intent::Complaint);
}

#[test]
fn an_earlier_map_rivals_an_answer_that_is_only_a_map() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Store {
        stock: std::collections::BTreeMap<String, u32>,
    }
    const MAP: &str = r#"{"bolts": 40, "nuts": 12}"#;
    assert_eq!(strict_errors::<Store>(&format!("{MAP}\n{{\"stock\": {{\"pins\": 7}}}}")), "ambiguous");
    assert_eq!(lenient::<Store>(&format!("{MAP}\n{{\"stock\": {MAP}}}")).stock["nuts"], 12);
}

#[test]
fn an_earlier_list_of_bare_words_in_a_sentence_is_ambiguous() {
    let reply = |earlier| format!("{earlier}\n[\"plum\", \"fig\"]");
    for earlier in
        ["First guess was [apple, pear].", "先想到的是[苹果、梨]。", "Fruits: [plum, green apple] or so."]
    {
        assert_eq!(strict_errors::<Vec<String>>(&reply(earlier)), "ambiguous", "{earlier}");
    }
    for earlier in [
        "They are [Plum, fig] here.",
        "The list is [apple, plum, fig] in all.",
        "Translating [李子, 无花果] to English.",
        "See [Smith, 2020] and others.",
        "See [fruit, dried](https://example.com).",
        "I use the form [item1, item2] here.",
        "The type is dict[str, Fruit] here.",
        "Of [apple, plum, fig], the answer is:",
    ] {
        assert_eq!(lenient::<Vec<String>>(&reply(earlier)), ["plum", "fig"], "{earlier}");
    }
}

#[test]
fn data_under_other_keys_is_the_input_if_the_answer_has_a_label() {
    for input in
        [r#"{"full_name": "乙先生", "deposit_text": "两元"}"#, r#"{"租客姓名": "乙先生", "押金": "两元"}"#]
    {
        assert_eq!(outcome(&format!("Given\n{input}\nNormalized:\n{{B}}")), "乙", "{input}");
        assert_eq!(outcome(&format!("{input}\nOutput:\n{{B}}")), "ambiguous", "{input}");
        assert_eq!(outcome(&format!("Input:\n{input}\nOutput:\n{{B}}")), "乙", "{input}");
        assert_eq!(
            outcome(&format!("原始数据\n{input}\n提取结果如下：\n```json\n{{B}}\n```")),
            "乙",
            "{input}"
        );
    }
}

#[test]
fn a_template_or_a_schema_is_passed_over() {
    let schema = Tenant::llm_schema().json_schema().to_string();
    for echo in [
        r#"{"name": "<字符串>", "deposit": <整数>}"#,
        r#"{"name": "...", "deposit": ...}"#,
        r#"{"name": string, "deposit": number | null}"#,
        r#"{"name": "租客姓名", "deposit": 0}"#,
        r#"{"name": {"type": "string", "minLength": 1}, "deposit": {"type": "integer", "maximum": 9}}"#,
        &schema,
        Tenant::format_instructions(),
    ] {
        assert_eq!(outcome(&format!("{echo}\n{{B}}")), "乙", "{echo}");
    }
    assert_eq!(outcome(&format!("{{B}}\n{}", Tenant::format_instructions())), "乙");
}

#[test]
fn a_labelled_format_is_a_template_unless_it_has_figures() {
    assert_eq!(outcome("Format: {\"name\": \"who rents\", \"deposit\": \"how much\"}\n{B}"), "乙");
    assert_eq!(outcome("Format: {A}\n{B}"), "ambiguous");
}

#[test]
fn a_second_thought_does_not_make_an_earlier_answer_the_input() {
    for earlier in [
        "Answer: {\"tenant\": \"甲\", \"paid\": 1}\nAnswer: ",
        "name: 甲\ndeposit: 1\nThat is one reading.\n",
        "name: 甲\ndeposit: 1\nOr perhaps:\n",
        "name: 甲\ndeposit: 1\n不对，答案是：",
        "<think>嗯</think><name>甲</name><deposit>1</deposit>\n",
        "| name | deposit |\n|---|---|\n| 甲 | 1 |\n| 丙 | 3 |\n\n",
    ] {
        assert_eq!(outcome(&format!("{earlier}{{B}}")), "ambiguous", "{earlier}");
    }
    for working in [
        "Data: {\"tenant\": \"甲\", \"paid\": 1}\nAnswer: ",
        "name: 甲\ndeposit: 1\nThe next tenant pays 1 more.\n",
        "<think><name>甲</name><deposit>1</deposit></think>\n",
        "| name | deposit |\n|---|---|\n| 甲 | 1 |\n| 乙 | 2 |\n\n",
    ] {
        assert_eq!(outcome(&format!("{working}{{B}}")), "乙", "{working}");
    }
    let table = "| name | deposit |\n|---|---|\n| 甲 | 1 |\n| 丙 | 3 |\n\n";
    assert_eq!(
        lenient_errors::<Vec<Tenant>>(&format!(r#"{table}[{{"name": "乙", "deposit": 2}}]"#)),
        "ambiguous"
    );
}

#[test]
fn an_earlier_list_of_numbers_in_words_is_ambiguous_if_they_differ() {
    for earlier in ["[one, two]", "[一, 二]"] {
        assert_eq!(lenient_errors::<Vec<u8>>(&format!("{earlier}\n[5, 6]")), "ambiguous", "{earlier}");
        assert_eq!(lenient::<Vec<u8>>(&format!("{earlier}\n[1, 2]")), [1, 2], "{earlier}");
    }
    assert_eq!(lenient::<Vec<u8>>("[lat, lon]\n[5, 6]"), [5, 6]);
}

#[test]
fn another_record_as_csv_is_a_rival() {
    for table in ["name,deposit\n甲,1\n", "```csv\nname,deposit\n甲,1\n```\n"] {
        assert_eq!(outcome(&format!("{table}\n{{B}}")), "ambiguous", "{table}");
    }
    assert_eq!(outcome("name,deposit\n乙,2\n\n{B}"), "乙");
    assert_eq!(outcome("Input:\nname,deposit\n甲,1\nOutput:\n{B}"), "乙");
}

#[test]
fn a_correction_may_point_at_the_answer() {
    for remark in ["上面的押金写错了，实为6000。", "更正：以上押金应为6000。"] {
        assert_eq!(outcome(&format!("{{B}}\n{remark}")), "ambiguous", "{remark}");
    }
}
