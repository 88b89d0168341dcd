//! What stands around an answer: other answers, drafts, markers, wrappers and other notations.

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
        r#"{"租客姓名": "甲", "押金": 1}"#,
        "{\n  \"租客姓名\": \"甲\"\n}",
        r#"Tenant(name="甲", deposit=1)"#,
        r#""name": "甲", "deposit": 1}"#,
    ] {
        assert_eq!(outcome(&format!("{earlier}\n{{B}}")), "ambiguous", "{earlier}");
    }
    for same in [
        r#"{"租客姓名": "乙", "押金": 2}"#,
        r#"{"租客姓名": "<字符串>", "押金": "<整数>"}"#,
        r#"{"full_name": "乙先生", "deposit_text": "两元"}"#,
        r#"Tenant(name="乙", deposit=2.0)"#,
        r#"{"lease": "A-7"}"#,
        "Tenant(name=str)",
    ] {
        assert_eq!(outcome(&format!("{same}\n{{B}}")), "乙", "{same}");
    }
    assert_eq!(outcome("{'name': '乙', 'deposit': '2元',}\n{B}"), "乙");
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

const MARKERS: [(&str, &str); 25] = [
    (":::musing\n", "\n:::\n"),
    ("BEGIN_PLAN ", " END_PLAN "),
    ("<details><summary>Hm</summary>", "</details>"),
    ("<thought>", "</thought>"),
    ("<ponder>", "</ponder>"),
    ("<琢磨>", "</琢磨>"),
    ("<plan step=\"1\">", "</plan>"),
    ("<mull>", "</mulling>"),
    ("◁think▷", "◁/think▷"),
    ("⟦muse⟧", "⟦/muse⟧"),
    ("«plan»", "«/plan»"),
    ("<<work>>", "<</work>>"),
    ("[PLAN]", "[/PLAN]"),
    ("[plan]", "[/plan]"),
    ("【推演】", "【/推演】"),
    ("【思考】", "【回答】"),
    ("=== BEGIN SCRATCH ===", "=== END SCRATCH ==="),
    ("<|begin_of_plan|>", "<|end_of_plan|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|muse|>", "<|speak|>"),
    ("<unused94>", "<unused95>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("analysisHm", "assistantfinal"),
    ("```thinking\n", "\n```\n"),
];

#[test]
fn a_value_amid_prose_in_any_marker_is_a_draft() {
    for (open, close) in MARKERS {
        let draft = format!("{open}先写 {{A}} 不对。");
        assert_eq!(outcome(&format!("{draft}{close}{{B}}")), "乙", "{open}");
        assert_eq!(outcome(&format!("{draft}{close}好的：\n```json\n{{B}}\n```\n以上。")), "乙", "{open}");
        assert_eq!(outcome(&format!("{draft}{close}抱歉，无法确定。")), "no_json", "{open}");
        assert!(matches!(&*outcome(&draft), "truncated" | "no_json"), "{open}");
    }
}

#[test]
fn all_before_a_lone_closer_is_a_draft() {
    for close in
        ["</ponder>", "◁/think▷", "[/PLAN]", "<|end_of_plan|>", "<channel|>", "assistantfinal", "(/aside)"]
    {
        assert_eq!(outcome(&format!("也许 {{A}} 吧{close}{{B}}")), "乙", "{close}");
        assert_eq!(outcome(&format!("{{A}}{close}抱歉")), "no_json", "{close}");
    }
    assert_eq!(outcome("<ponder>{\"name\": \"甲</ponder>{B}"), "ambiguous");
    assert_eq!(outcome("<ponder>试试 {\"name\": \"甲</ponder>{B}"), "乙");
}

#[test]
fn a_draft_does_not_give_way_to_an_earlier_answer() {
    assert_eq!(outcome("{A}\n<recheck>应为 {B} 才对</recheck>完"), "ambiguous");
    assert_eq!(outcome("{A}\n<recheck>确是 {A} 没错</recheck>完"), "甲");
    assert_eq!(outcome("{A}\n<recheck>应为 {B} 或"), "truncated");
}

#[test]
fn a_stripped_channel_ends_where_the_answer_stands_apart() {
    assert_eq!(outcome("thought\nMaybe {A}, no.{B}"), "乙");
    assert_eq!(outcome("thought\nMaybe {A}, no.\n```json\n{B}\n```"), "乙");
    assert_eq!(outcome("thought\nMaybe {A}"), "no_json");
    assert_eq!(outcome("thought\nMaybe:\n{A}\nNo, wait"), "no_json");
}

#[test]
fn markers_that_hold_answers_or_nothing_change_nothing() {
    for reply in [
        "<answer>结果是 {B}。</answer>希望有帮助。",
        "<tenant_info>如下：{B}</tenant_info>完",
        "<foo>{B}</foo>希望有帮助。",
        "<foo>如下：{B}</foo>",
        "<report><summary>一位。</summary><foo>{B}</foo></report>完",
        "<|im_start|>assistant\n好的：{B} 完<|im_end|>\n",
        "<|begin_of_solution|>如下：{B}<|end_of_solution|>完",
        "<foo>先想想。<answer>{B}</answer>",
        "{B}</s>",
        "{B}</foo>",
        "{B}\n[END]\n谢谢",
        "{B}\n<end_date>2024</end_date> 另附",
        "返回 Option<Lodger> 如下：{B}。",
        "把 <lodger> 换掉：{B}。",
        "<b>结果</b>：<br>{B}<br>完",
        "【分析】只有一位。\n【答案】{B}，请查收",
        "【说明】如下：\n{B}\n供参考",
        "[TOOL_CALLS]answer[ARGS]{B}",
        "Thought: one tenant.\nAction Input: {B}",
        "result = '{B}'",
    ] {
        assert_eq!(outcome(reply), "乙", "{reply}");
    }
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
    for key in
        ["result", "finalAnswer", "extracted_data", "Tenant", "tenant_info", "结果", "最终答案", "租客信息"]
    {
        assert!(tenant(key), "{key}");
    }
    for key in
        ["draft", "错误示例", "old", "previous_result", "not_the_answer", "rejected", "旧数据", "tenant_2019"]
    {
        assert!(!tenant(key), "{key}");
    }
    const CITY: &str = r#"{"city": "北京市", "gdp": 1, "population": 2189, "avg_house_price": 6.5}"#;
    let cities =
        |key: &str| read::<Vec<CityData>>(&format!(r#"{{"{key}": [{CITY}]}}"#), &Options::lenient()).is_ok();
    assert!(["cities", "城市列表", "items", "city_list"].into_iter().all(cities));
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
fn a_marker_of_the_final_answer_ends_a_draft() {
    for marker in ["[BEGIN FINAL RESPONSE]", "<final_answer>", "<eot_think>"] {
        assert_eq!(outcome(&format!("Maybe {{A}}, or not.\n{marker}\nNo data.")), "no_json", "{marker}");
        assert_eq!(outcome(&format!("Maybe {{A}}, or not.\n{marker}\n{{B}}")), "乙", "{marker}");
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
    for key in ["excluded_list", "错误列表"] {
        assert!(Vec::<String>::parse_lenient(&format!(r#"{{"{key}": ["a"]}}"#)).is_err(), "{key}");
    }
}

#[test]
fn a_member_after_the_closing_brace_is_not_lost() {
    assert_eq!(outcome(r#"{"name": "甲"} "deposit": 5"#), "syntax");
}

#[test]
fn a_value_before_the_label_of_the_reply_is_a_draft() {
    for reply in [
        "## Thinking\n{A}\n## Final Response\nNo data.",
        "Thinking...\nmaybe {A}\n...done thinking.\n\nNo data.",
        "Here is my thought process: maybe {A}. Here is my response: no data.",
        "思考：也许是 {A}，不对。\n回答：无法确定。",
        "（思考开始）也许是 {A} 吧（思考结束）无法确定",
        "&lt;think&gt;maybe {A} hmm&lt;/think&gt;No idea.",
        "#think maybe {A} hmm #endthink No idea.",
        "(thinking starts) maybe {A} hmm (thinking ends) No idea.",
        "*thinking* maybe {A} hmm *end thinking* No idea.",
        "琢磨一下，也许是 {A}，不对。\n**最终答案**\n无法确定。",
    ] {
        assert_eq!(outcome(reply), "no_json", "{reply}");
    }
    for reply in [
        "## Thinking\nEasy.\n## Answer\n{A}\n## Notes\nNone.",
        "思考：很简单。\n回答：{A}\n答案：如上。",
        "{A}\nAnswer: the tenant is 甲.",
        "<think>Thought: easy.</think>{A}\nAnswer: see above.",
    ] {
        assert_eq!(outcome(reply), "甲", "{reply}");
    }
}

#[test]
fn reasoning_that_a_label_opens_and_nothing_ends_has_only_drafts() {
    for cut in [
        "Thinking Process:\n\n1. **Read it**\n2. **Draft:** {A}\n3. **Verify:** the second",
        "Here's a thinking process:\n1. Write it:\n```json\n{A}\n```\n2. Check the",
        "## Thinking\n{A}\nWait, the lease says",
    ] {
        assert_eq!(outcome(cut), "truncated", "{cut}");
    }
    for reply in [
        "### 思考过程\n初步结果 {A}，还要再核",
        "**思考：**先假设 {A}，然后再核",
        "> Thinking\n> It may be {A}, let me check.\n\nI cannot tell.",
        "Thought: I could say {A} but should look it up.\nAction: search",
    ] {
        assert_eq!(outcome(reply), "no_json", "{reply}");
    }
    for reply in [
        "Reasoning: the text names him. So I get {A}. Hope that helps",
        "Reasoning: the text names him. The answer is {A}, as asked.",
        "Reasoning:\n1. Read it\n2. Write it\n{A}\nNotes:\n1. one field\n2. no more",
        "## 思考\n1. 读合同\n## 结果\n{A}\n2. 以上",
        "思考：合同写明了，所以是 {A}，请查收",
        "Reasoning: he is named, so I get {A} as the final answer.",
        "## Reasoning\nEasy.\n## Conclusion\nI could extract {A} from the lease.",
        "### 推理\n很简单。\n{A}\n如有不对的地方请指正",
        "{A}\nReasoning: I wrote {A} since he is named.",
    ] {
        assert_eq!(outcome(reply), "甲", "{reply}");
    }
    assert_eq!(outcome("{A}\nReasoning: it may be {B} instead."), "ambiguous");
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
fn a_latex_environment_is_a_marker() {
    assert_eq!(outcome(r"\begin{plan} maybe {A} hmm \end{plan} No idea."), "no_json");
    assert_eq!(outcome(r"\begin{plan} maybe {A} hmm \end{plan} {B}"), "乙");
    assert_eq!(outcome("\\begin{verbatim}\n{A}\n\\end{verbatim}\nThat is all."), "甲");
}

#[test]
fn a_value_in_a_bracketed_thought_is_no_answer_but_still_a_rival() {
    for thought in [
        "（思考：也许是{A}，不对）",
        "(Draft answer: {A})",
        "(\nThinking: maybe {A}\n)",
        "(Thinking: 1) he is named, 2) so maybe {A}, but no)",
        "（思考：答案也许是{A}，再看一遍，还是{A}，但不确定）",
        "（思考：格式是{\"name\": \"<字符串>\"}，也许是{A}，不对）",
        "（思考：也许是{A}）\n（再想想，还是{A}，但不确定）",
        "（思考：答案不是{A}）",
        "（思考：所以答案是{A}）",
        "（我先猜一个：{A}，但没有把握）",
        "（格式示例：{A}）",
        "- (maybe {A} but no)",
        "(Let me try this: {A} no, too low)",
        "（先拿这个试：{A}，不太像）",
        r"\think{Half, or \frac{1}{2}: {A}}",
        "【我的想法：{A}（未核对）】",
        "[Chain of thought: maybe\n{A}\nbut no]",
        r"\plan{a {b} c {A} no}",
        "[maybe {A} but no]",
        "*thinks: maybe {A} fits*",
        "Okay. (thinking... maybe {A} fits)",
        "(suppose x = {A} for now)",
        "《思考：也许是{A}，不对》",
        "⟦thinking: maybe {A} fits⟧",
        "(Thinking: two readings, a) {A} or b) none)",
        "(Thinking: tricky :) maybe {A} fits)",
        "(Hmm, the answer might be {A} but I doubt it)",
        "（嗯，答案不是{A}这个）",
        "/* maybe {A} but no */",
        "%% maybe {A} but no %%",
        "||maybe {A} but no||",
        "💭 maybe {A} but no 💭",
        "« maybe {A} but no »",
        "{# maybe {A} but no #}",
        "<?plan maybe {A} but no ?>",
    ] {
        assert_eq!(outcome(&format!("{thought}\nNo idea.")), "no_json", "{thought}");
        assert_eq!(outcome(&format!("{thought}\n{{B}}")), "ambiguous", "{thought}");
    }
    for doubt in [
        "(Thinking: the answer might be {A})",
        "（思考：答案不是{A}）",
        r"\think{初步结果是{A}}",
        "（思考：所以是{A}？）",
        "(Thinking: so it is {A}...)",
    ] {
        assert_eq!(outcome(doubt), "no_json", "{doubt}");
    }
    for cut in [
        "(思考过程：也许是{A}",
        "（思考：先写出\n```json\n{A}\n```\n等等，押金",
        r"\think{maybe {A} or",
        "[thinking: perhaps\n{A}",
        "（思考：先写一版。\n\n{A}",
        "\\think{let me see\n{A}",
        "[思考：我先试试这个结果：\n{A}\n不对，再",
        "[thinking: a first result:\n{A}\nhmm that is wro",
        "（心想：大概是\n{A}",
        "(Let me see, it could be\n{A}",
        "(Just to myself, try {A} and check",
    ] {
        assert_eq!(outcome(cut), "truncated", "{cut}");
    }
}

#[test]
fn other_brackets_around_an_answer_change_nothing() {
    for reply in [
        "(reasoning: the text names him) {A} That is all.",
        "(Reasoning: the text names him. Answer: {A})",
        "（思路：定义域为 (0, 1]，取端点）\n```json\n{A}\n```",
        "Sorry :(\n{A}",
        "$\\frac{\\sqrt{2}{2}$\n{A}",
        "\\boxed{\n```json\n{A}\n```\n}",
        r"\answer{It is {A} here} Done.",
        "已提取完毕（结果为 {A}，共两个字段）。请查收。",
        "【结果：{A}，已核对】以上。",
        "【推理结果：{A}】",
        "(after some thought: {A}) Done.",
        "(I take {A} to be right)",
        "（思考：也许是{A}）\n{A}",
        "[create_tenant(data={A}, notify=True)]\nDone.",
        "（最终答案为 {A}，已核对）\n谢谢",
        "（根据第3条提取：{A}，已核对）\n谢谢",
        "（思考：合同写明了，所以答案是 {A}）",
        "（推理：合同写明了，所以是 {A}）",
        "(Reasoning: the text names him, therefore {A})",
        "(Reasoning: the text names him. Therefore, {A})",
        "（思考：合同写明了。综上，{A}）",
        "（思考：合同写明了，因此我给出 {A}）",
        "**Reasoning:** the text names him.\n{A}\nThat is *all*.",
        "**思考：合同写明了**\n{A}\n以上。",
        "* Reasoning: the text names him\n* {A}\nThat is all.",
        "[tenant = {A}, checked]\nThanks",
        "| lease | {A} | checked |\n| rent | none | |",
        "✅ Result: {A} done ✅\nThanks",
        "[Name: {A} as written]\nThanks",
        "(Thinking: see annex b)\n{A}\nGood luck :)",
        "据《租赁合同》提取：{A}，见《附件》。",
        "（租客：{A}，已核对）\n谢谢",
        "(Here it is: {A}, checked)\nThanks",
        "(The lease reads as follows: {A}, checked)\nThanks",
        "(Note: the lease is short.\n\n{A}",
        "(Tenant: {A}, checked)\nThanks",
        "**(I read {A} here)**\nThanks",
        "(No errors: {A})",
        "【JSON格式：{A}】",
        "(Thinking: see clause 3)\n{A}\nThat is all.",
        "(Reasoning: the text names him.\n\n**Answer:** {A}\nThat is all.",
        "（思考：原文为“押金（壹元”）\n{A}\n以上。",
        "\\think{it starts with \"{\"}\n{A}",
    ] {
        assert_eq!(outcome(reply), "甲", "{reply}");
    }
}

#[test]
fn a_value_that_its_sentence_disowns_is_no_answer() {
    for lead in [
        "It is not",
        "Send the lease, and I will write e.g.",
        "I need a lease rather than",
        "肯定不是",
        "应形如",
    ] {
        assert_eq!(outcome(&format!("{lead} `{{A}}`.")), "no_json", "{lead}");
        assert_eq!(outcome(&format!("(thinking: maybe {{A}} fits)\n{lead} {{A}}.")), "ambiguous", "{lead}");
    }
    for lead in [
        "It can't be ",
        "I cannot return ",
        "The answer is not:\n",
        "不要输出 ",
        "答案不是“",
        "Send it, e.g., ",
        "~~",
    ] {
        assert_eq!(outcome(&format!("{lead}{{A}}")), "no_json", "{lead}");
    }
    for lead in [
        "Sure, why not ",
        "It would look something like:\n",
        "The name is given, the age is not:\n",
        "好的~~",
        "I will return ",
        "~~~\n",
        "Easy, is it not\n",
        "Believe it or not: ",
        "I tied the knot ",
    ] {
        assert_eq!(outcome(&format!("{lead}{{A}}")), "甲", "{lead}");
    }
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
