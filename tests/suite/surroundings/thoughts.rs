//! Values that no marker sets apart, but labels, brackets or the words around them.

use super::outcome;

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
fn a_value_between_a_doubt_and_an_objection_is_no_answer() {
    for reply in ["Maybe {A} but it's not stated.", "嗯，也许可以写 {A}，但原文没提。"] {
        assert_eq!(outcome(reply), "no_json", "{reply}");
    }
    assert_eq!(outcome("You could use {A}, but do check it."), "甲");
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
        "assert classify(lease) != ",
        "Please send the lease. For example: ",
        "No text was given. I would reply with JSON such as:\n```json\n",
        "请提供合同，我会返回类似 ",
        "合同里没有写。假如押金是一元，就会是 ",
        "Had it been signed, it would be ",
        "~~",
    ] {
        assert_eq!(outcome(&format!("{lead}{{A}}")), "no_json", "{lead}");
    }
    for lead in [
        "Sure, why not ",
        "If you want JSON, it would be ",
        "It would look something like:\n",
        "The name is given, the age is not:\n",
        "好的~~",
        "If you need JSON, it would look like this:\n",
        "You can write it as JSON, for example:\n",
        "Please note that it would look like this:\n",
        "I will return ",
        "~~~\n",
        "Easy, is it not\n",
        "Believe it or not: ",
        "I tied the knot ",
    ] {
        assert_eq!(outcome(&format!("{lead}{{A}}")), "甲", "{lead}");
    }
}
