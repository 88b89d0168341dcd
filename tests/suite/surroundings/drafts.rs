//! Values that markers make drafts.

use super::outcome;

const MARKERS: [(&str, &str); 64] = [
    ("_start_mull_ ", " _end_mull_ "),
    ("MULL_START\n", "\nMULL_END\n"),
    ("/begin_mull\n", "\n/end_mull\n"),
    ("#+begin_scratch\n", "\n#+end_scratch\n"),
    ("_start_mull_\n", "\n_end_mull_\n"),
    (".begin working\n", "\n.end\n"),
    (";;; start musing\r\n", "\r\n;;; stop\r\n"),
    ("（以下为草稿）\n", "\n（草稿完）\n"),
    ("<<<scratch\n", "\nscratch>>>\n"),
    ("~start-of-musing~\n", "\n~end-of-musing~\n"),
    ("<code_output>", "</code_output>"),
    ("\\u003cthink\\u003e", "\\u003c/think\\u003e"),
    ("\\u003cmull\\u003e", "\\u003c/mull\\u003e"),
    ("#region planning\n", "\n#endregion\n"),
    ("——草稿——\n", "\n——草稿结束——\n"),
    ("Start of notes\n", "\nEnd of notes\n"),
    ("**Start of deliberation**\n", "\n**End of deliberation**\n"),
    ("```first_look\n", "\n```\n"),
    ("```plan\n", "\n```\n"),
    ("```腹稿\n", "\n```\n"),
    ("BEGIN NOTES\n", "\nEND NOTES\n"),
    ("START OF WORK\n", "\nEND OF WORK\n"),
    ("PLAN START\n", "\nPLAN END\n"),
    ("<div class=\"thinking\">", "</div>"),
    ("<output type=\"draft\">", "</output>"),
    ("<pre_answer>", "</pre_answer>"),
    ("%%plan\n", "\n%%end\n"),
    ("!!first_try\n", "\n!!\n"),
    ("$$盘算\n", "\n$$结束\n"),
    ("§§musing\n", "\n§§end_musing\n"),
    ("::: musing\n", "\n:::\n"),
    (":::腹稿\n", "\n:::\n"),
    ("::note\n", "\n::\n"),
    ("@@plan\n", "\n@@end\n"),
    ("::plan\n", "\n::end\n"),
    ("「腹稿开始」", "「腹稿结束」"),
    ("{% mull %}", "{% endmull %}"),
    ("(begin scratch)", "(end scratch)"),
    ("**[Start of working]**", "**[End of working]**"),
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
    assert_eq!(outcome("Okay <mull step 1> maybe {A} but let me recount the"), "truncated");
}

#[test]
fn a_value_between_two_remarks_or_in_a_box_is_no_answer_but_a_rival() {
    for (open, close) in
        [("*mulls*", "*stops mulling*"), ("〈进入盘算〉", "〈盘算到此为止〉"), ("┌─ Mull ─┐", "└────┘")]
    {
        let draft = format!("{open}\nSo it has {{A}} in it.\n{close}\n");
        assert_eq!(outcome(&format!("{draft}I cannot tell.")), "no_json", "{open}");
        assert_eq!(outcome(&format!("{draft}{{B}}")), "ambiguous", "{open}");
    }
    assert_eq!(outcome("It gives {A} so far.\nMULL_END\nI cannot tell."), "no_json");
}

#[test]
fn lines_between_two_answers_make_neither_a_draft() {
    for reply in [
        "LEASE_START\nIt has {A}\nLEASE_END\nLEASE_START\nIt has {B}\nLEASE_END",
        "👤 Tenant\nExtracted: {A}\n👤 Tenant\nExtracted: {B}",
        "【房客】\n信息：{A}\n【房客】\n信息：{B}",
        "[Lodger]\nDetails: {A}\n\n[Lodger]\nDetails: {B}",
        "LODGER_START\nExtracted: {A}\nLODGER_END\nThe landlord: {B}",
        "(continued)\nExtracted: {A}\n(continued)\nExtracted: {B}",
        "（以下为方案一）\n可以用 {A}\n（方案一完）\n方案二：{B}",
        "OPTION_A_START\nUse {A}\nOPTION_A_END\nOr use {B}",
        "FINAL_START\nAnswer: {A}\nFINAL_END\nThe old one: {B}",
        "🔍 开始分析\n最终答案：{A}\n✅ 分析完成\n附：旧记录 {B}",
        "The answer is {A} as stated.\n<|im_end|>\nUser: and the other?\nAssistant: {B}",
    ] {
        assert_eq!(outcome(reply), "ambiguous", "{reply}");
    }
}

#[test]
fn lines_that_mark_the_answer_or_nothing_leave_it() {
    for reply in [
        "RESULT_START\nIt is {A}, as asked.\nRESULT_END\nBye.",
        "MULL_START\n{A}\nMULL_END\nBye.",
        "MULL_START\nHm.\nMULL_END\nIt is {A}, as asked.",
        "DATE_START\nIt is {A}, as asked.\nDATE_END\nBoth are missing.",
        "It is {A}, as asked.\n(task complete)\nBye.",
        "**Open points**\nIt is {A}, as asked.",
        "（以下为合同信息）\n信息是 {A}，请查收。",
        "🚀 开始提取\n结果如下：\n```json\n{A}\n```\n✅ 提取完成\n谢谢。",
        "╔══ 人员档案 ══╗\n如下：\n{A}\n╚════╝\n请查收。",
        "• name\nResult: {A}\n• name\nAll good.",
        "```sh\n$ npm start\n```\nPaste {A} into the form.",
        "The _start_date_ is not given, so it is {A}, with no _end_date_ either.",
        "At the _start_ it is {A}, and at the _end_ too.",
        "## Notes\nIt is {A}, as asked.\n## Notes\nNone.",
        "（以下为提取结果）\n信息是 {A}，请查收。\n（完）\n谢谢。",
    ] {
        assert_eq!(outcome(reply), "甲", "{reply}");
    }
}

#[test]
fn doubled_signs_of_code_and_formulas_open_no_marker() {
    for before in ["```python\n%%time\nrun()\n```\n", "$$x\n= 1$$\n", "Title\n==\n", "!!\n", "++count;\n"] {
        assert_eq!(outcome(&format!("{before}这是 {{A}}，请查收。")), "甲", "{before}");
    }
}

#[test]
fn a_heading_that_names_the_task_holds_the_answer() {
    for heading in ["【意图识别】", "【分类结果】"] {
        assert_eq!(outcome(&format!("{heading}根据描述，结果为 {{A}}，请查收。")), "甲", "{heading}");
    }
}

#[test]
fn a_value_alone_in_a_marker_that_names_a_doubt_is_a_draft() {
    for name in ["first_try", "hypothesis", "初步猜测"] {
        assert_eq!(outcome(&format!("<{name}>{{A}}</{name}>That was wrong.")), "no_json", "{name}");
    }
}

#[test]
fn all_before_a_lone_closer_is_a_draft() {
    for close in [
        "</ponder>",
        "◁/think▷",
        "[/PLAN]",
        "<|end_of_plan|>",
        "<|eom_reason|>",
        "<channel|>",
        "assistantfinal",
        "(/aside)",
    ] {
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
        "Since x<y and y>4, it is the second.\n{B}\nDone.",
        "The loop runs while i<n and k=2, and stops when i>=5:\n{B}",
        "Dates are given as (start date) and (end date): {B}, as asked.",
        "{B}\nThe deposit is due (end of May) in full.",
        "【初步分析】只有一位。\n{B}\n供参考",
        "**Start with the lease**: it gives {B}, as asked.",
        "I don't see a deposit, so the JSON looks like this:\n{B}",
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
fn a_marker_of_the_final_answer_ends_a_draft() {
    for marker in ["[BEGIN FINAL RESPONSE]", "<final_answer>", "<eot_think>"] {
        assert_eq!(outcome(&format!("Maybe {{A}}, or not.\n{marker}\nNo data.")), "no_json", "{marker}");
        assert_eq!(outcome(&format!("Maybe {{A}}, or not.\n{marker}\n{{B}}")), "乙", "{marker}");
    }
}

#[test]
fn a_latex_environment_is_a_marker() {
    assert_eq!(outcome(r"\begin{plan} maybe {A} hmm \end{plan} No idea."), "no_json");
    assert_eq!(outcome(r"\begin{plan} maybe {A} hmm \end{plan} {B}"), "乙");
    assert_eq!(outcome("\\begin{verbatim}\n{A}\n\\end{verbatim}\nThat is all."), "甲");
}

#[test]
fn a_lone_marker_that_says_the_end_closes_a_draft_if_more_follows() {
    for close in [
        "<end_of_plan>",
        "<end_scratch>",
        "\n[END PLAN]\n",
        "\nEND_OF_PLAN\n",
        "\n【琢磨完毕】\n",
        "\n[Check complete]\n",
    ] {
        assert_eq!(outcome(&format!("Maybe {{A}} will do.{close}Nobody is named.")), "no_json", "{close}");
        assert_eq!(outcome(&format!("Maybe {{A}} will do.{close}{{B}}")), "乙", "{close}");
        assert_eq!(outcome(&format!("Here is {{A}} for you.{close}")), "甲", "{close}");
    }
    assert_eq!(outcome("以下是草稿\n先写 {A} 再核对\n以上是草稿\n原文没有人名。"), "ambiguous");
    assert_eq!(outcome("[SUCCESS] Took {A} from the text."), "甲");
    assert_eq!(outcome("{A}\nAll was found.\n[Task complete]\nThanks."), "甲");
    assert_eq!(outcome("{A}\nEND OF REPORT\nThanks."), "甲");
    assert_eq!(outcome("{A}\n<end_date>2024</end_date> is not asked for."), "甲");
}

#[test]
fn a_fence_in_a_language_or_without_prose_holds_the_answer() {
    for reply in [
        "```python\nresult = {A}\n```\n好了",
        "```jsonx\n{A}\n```\n好了",
        "```结果\n{A}\n```\n好了",
        "```application/json\n{A}\n```\n好了",
        "```jq\n# the first\n{A}\n```\n好了",
        "```zig\nconst result = {A};\n```\n好了",
    ] {
        assert_eq!(outcome(reply), "甲", "{reply}");
    }
}

#[test]
fn a_value_in_a_sentence_in_a_tag_with_a_class_is_a_draft() {
    for open in ["<div class=\"scratch\">", "<div id=\"mull\">"] {
        assert_eq!(
            outcome(&format!("{open}I have {{A}} so far.</div>\nNobody is named.")),
            "no_json",
            "{open}"
        );
        assert_eq!(outcome(&format!("{open}I have {{A}} so far.</div>\n{{B}}")), "乙", "{open}");
        assert_eq!(outcome(&format!("{open}<h3>Result</h3><p>Found {{A}}</p></div>\nDone.")), "甲", "{open}");
        assert_eq!(outcome(&format!("{open}The tenant is {{A}} here.</div>\nDone.")), "甲", "{open}");
    }
}
