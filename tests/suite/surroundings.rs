//! What stands around an answer: other answers, wrappers and other notations.

mod drafts;
mod rivals;

use llm_schema::{LlmSchema, Options, Schema};
use llm_schema_tests::types::{Action, CityData};

use crate::support::{lenient, lenient_errors, read, strict_errors, summary};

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
fn a_value_in_another_notations_string_is_never_the_answer() {
    const INNER: &str = r#"{"type": "finish", "answer": "示例"}"#;
    for (before, after) in [
        ("<function=write><parameter=content>\n", "\n</parameter></function>"),
        (
            "<｜DSML｜invoke name=\"w\"><｜DSML｜parameter name=\"content\" string=\"true\">",
            "</｜DSML｜parameter></｜DSML｜invoke>",
        ),
        ("<call><field name=\"content\">", "</field></call>"),
        ("<write><path>a.json</path><content>", "</content></write>"),
        ("<write><content>", "</content><path>a.json</path></write>"),
        ("path: a.json\ncontent: >-\n  第一行\n\n  ", "\n"),
        ("type: write_file\ncontent: 写成 ", " 这样\n"),
        ("write_file(path=\"a.json\", content='", "')"),
        ("content = '''\n写成\n", "\n'''"),
        ("<!-- ", " -->"),
    ] {
        let reply = format!("{before}{INNER}{after}");
        assert!(read::<Action>(&reply, &Options::strict()).is_err(), "{reply}");
        assert_ne!(
            Action::parse_lenient(&reply).ok().map(|parsed| parsed.value),
            Some(lenient(INNER)),
            "{reply}"
        );
    }
}

#[test]
fn yaml_is_named_as_such() {
    for reply in ["name: 甲\ndeposit: 1", "```yaml\nname: 甲\n```\n以上。"] {
        assert!(Tenant::parse_lenient(reply).unwrap_err().to_string().starts_with("found YAML"), "{reply}");
    }
    assert!(!Tenant::parse_lenient("不知道").unwrap_err().to_string().contains("YAML"));
}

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
fn a_value_in_a_string_of_code_is_never_the_answer() {
    for reply in [
        "save(path=\"a.json\", content='{A}')",
        "action: write\nbody: '{A}'",
        "path = \"a.json\"\ncontent = '{A}'",
        "INSERT INTO t VALUES (1, '{A}');",
        "print('{A}')",
        "steps:\n  - name: test\n  - run: echo {A}",
        "Action: search\nAction Input: how to parse {A} in Go",
        "const s = `{A}`;",
        "```js\nconst s = `\n{A}\n`;\n```",
        "```toml\n[mock]\nbody = \"\"\"\n{A}\n\"\"\"\n```",
        "```bash\ncurl -d '{A}' $URL\n```",
        "```bash\ncat > a.json <<'EOF'\n{A}\nEOF\n```",
    ] {
        assert_eq!(outcome(reply), "no_json", "{reply}");
        assert_eq!(outcome(&format!("{reply}\n\n{{B}}")), "乙", "{reply}");
    }
    for reply in
        ["result = '{A}'", "It's here (`{A}`).", "Here's the answer: '{A}'", "END_DATE is unknown.\n{A}"]
    {
        assert_eq!(outcome(reply), "甲", "{reply}");
    }
}

#[test]
fn a_value_in_triple_quotes_or_in_toml_is_text_under_any_name() {
    for reply in ["payload = '''\n{A}\n'''", "result = \"\"\"\n{A}\n\"\"\"", "[request]\npayload = '{A}'"] {
        assert_eq!(outcome(reply), "no_json", "{reply}");
    }
}

#[test]
fn a_subscript_or_an_object_of_variables_is_code() {
    assert_eq!(strict_errors::<Vec<String>>(r#"没有找到。可以检查 df["内容"] 是否为空。"#), "no_json");
    assert_eq!(lenient::<Vec<String>>(r#"结果是["内容"]"#), ["内容"]);
    for code in [r#"print(json.dumps({"name": name, "deposit": rent * 2}))"#, "return { name: tenant.name };"]
    {
        assert_eq!(outcome(&format!("```python\n{code}\n```\n{{B}}")), "乙", "{code}");
    }
    assert_eq!(outcome("{B}\n```python\nprint({\"name\": name})\n```"), "乙");
    assert_eq!(lenient::<Vec<String>>("From row[\"name\"]:\n[\"甲\"]"), ["甲"]);
    assert_eq!(outcome("```python\nprint({A})\n```\n{B}"), "ambiguous");
}

#[test]
fn a_stream_never_objects_to_code_or_to_a_draft_that_says_it_begins() {
    for before in [
        "```python\nprint({\"deposit\": total})\n```\n",
        "(begin plan) maybe {\"deposit\": \"x\"} hmm (end plan) ",
    ] {
        let mut stream = Tenant::stream();
        for chunk in format!(r#"{before}{{"name": "乙"}}"#).split_inclusive(|_| true) {
            stream.push(chunk);
            assert_eq!(stream.violation(), None, "{before}");
        }
        assert_eq!(stream.finish().unwrap().name, "乙");
    }
}

#[test]
fn a_labelled_format_is_a_template_unless_it_has_figures() {
    assert_eq!(outcome("Format: {\"name\": \"who rents\", \"deposit\": \"how much\"}\n{B}"), "乙");
    assert_eq!(outcome("Format: {A}\n{B}"), "ambiguous");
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
fn a_member_after_the_closing_brace_is_not_lost() {
    assert_eq!(outcome(r#"{"name": "甲"} "deposit": 5"#), "syntax");
}

#[test]
fn cdata_is_text_unless_its_tag_holds_the_answer() {
    assert_eq!(outcome(r#"<file path="a.json"><![CDATA[{A}]]></file>"#), "no_json");
    assert_eq!(outcome(r#"<file path="a.json"><![CDATA[{A}]]></file> {B}"#), "乙");
    assert_eq!(outcome("<answer><![CDATA[{A}]]></answer>"), "甲");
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
fn a_quoted_value_among_entries_is_text() {
    for reply in ["body: '{A}'\nmethod: POST", "action: write\ncontent: \"{\\\"name\\\": \\\"甲\\\"}\""] {
        assert_eq!(outcome(reply), "no_json", "{reply}");
    }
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
    assert!(!["cities", "dogs", "top_movies", "城市列表"].into_iter().any(takes));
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
fn a_value_in_another_tools_tag_or_in_a_raw_string_is_text() {
    for reply in [
        "<write_to_file>\n<path>a.json</path>\n<content>\n{A}\n</content>\n</write_to_file>",
        "<send_message><to>bob</to><text>{A}</text></send_message>",
        "```go\ns := `{A}`\n```",
        "```rust\nlet s = r#\"\n{A}\n\"#;\n```",
        "```cpp\nauto s = R\"({A})\";\n```",
        "```bash\ncurl localhost -d '\n{A}\n'\n```",
        "```ruby\nbody = <<~JSON\n{A}\nJSON\n```",
        "```php\n$body = <<<EOT\n{A}\nEOT;\n```",
        "```powershell\n$body = @\"\n{A}\n\"@\n```",
        "```ruby\ns = %q({A})\n```",
        "```sql\nINSERT INTO t VALUES ($${A}$$);\n```",
        "GET https://example.com/find?filter={A}",
    ] {
        assert_eq!(outcome(reply), "no_json", "{reply}");
        assert_eq!(outcome(&format!("{reply}\n{{B}}")), "乙", "{reply}");
    }
    assert_eq!(outcome("<create_tenant><data>{A}</data></create_tenant>"), "甲");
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
