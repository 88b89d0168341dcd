//! Turns whose calls a server left in the text.

use std::sync::LazyLock;

use llm_schema::Finish;
use llm_schema::ask::{Policy, Reply, Step, ToolCall, Tools, Turn};

use crate::calls::{FORMS, call};
use crate::tools::{Action, File, weather};
use crate::turns::values;

fn receive(reply: Reply) -> Result<Turn<Action>, &'static str> {
    static TOOLS: LazyLock<Tools<Action>> = LazyLock::new(|| Tools::of().unwrap());
    let mut exchange = Policy::default().retries(0).start_tools(&TOOLS, "查一下");
    let Step::Done(outcome) = exchange.receive(reply) else { panic!("there are no retries") };
    outcome.map(|answer| answer.value).map_err(|error| error.issues()[0].code().as_str())
}

fn read(text: &str) -> Result<Vec<Action>, &'static str> {
    receive(Reply::new(text)).map(|turn| values(&turn))
}

const FRAMED: &str = r#"{"name": "weather", "arguments": {"city": "北京"}}"#;

fn hermes() -> String {
    format!("<tool_call>\n{FRAMED}\n</tool_call>")
}

fn replies() -> (Vec<String>, Vec<Action>) {
    let content = "</think> <b>007</b> {\"a\": 1}";
    let calls = [
        ("weather", r#"{"city": "007", "days": 3}"#.to_owned()),
        ("write", serde_json::json!({"path": "null", "content": content}).to_string()),
        ("now", "{}".to_owned()),
    ];
    let tagged = FORMS.map(|form| {
        let weather = call(form, "weather", &[("city", "007", true), ("days", "3", false)]);
        let write = call(form, "write", &[("path", "null", true), ("content", content, true)]);
        [weather, write, call(form, "now", &[])].join("\n")
    });
    let in_json = [
        ["", r#"<tool_call>{"name": "@F", "arguments": @A}</tool_call>"#, ""],
        [
            "<｜tool▁calls▁begin｜>",
            "<｜tool▁call▁begin｜>@F<｜tool▁sep｜>@A<｜tool▁call▁end｜>",
            "<｜tool▁calls▁end｜>",
        ],
        [
            "<｜tool▁calls▁begin｜>",
            "<｜tool▁call▁begin｜>function<｜tool▁sep｜>@F\n```json\n@A\n```<｜tool▁call▁end｜>\n",
            "<｜tool▁calls▁end｜>",
        ],
        [
            "<|tool_calls_section_begin|>",
            "<|tool_call_begin|>functions.@F:0<|tool_call_argument_begin|>@A<|tool_call_end|>",
            "<|tool_calls_section_end|>",
        ],
    ]
    .map(|[start, each, end]| {
        let all = calls.iter().map(|(name, arguments)| each.replace("@F", name).replace("@A", arguments));
        format!("{start}{}{end}", all.collect::<String>())
    });
    let file = File { path: "null".into(), content: content.into() };
    ([&tagged[..], &in_json].concat(), vec![weather("007", 3), Action::Write(file), Action::Now])
}

#[test]
fn every_notation_gives_its_calls_once() {
    let (replies, actions) = replies();
    for reply in replies {
        let turn = receive(Reply::new(format!("<think>先查。</think>我来查。\n{reply}"))).expect(&reply);
        assert_eq!((values(&turn), &*turn.text), (actions.clone(), "我来查。"), "{reply}");
        assert_eq!(turn.message().content.trim(), "<think>先查。</think>我来查。");
        assert_eq!(read(&reply), Ok(actions.clone()), "{reply}");
    }
}

#[test]
fn a_cut_never_gives_another_call() {
    let (replies, actions) = replies();
    for reply in replies {
        for (cut, _) in reply.char_indices() {
            let text = &reply[..cut];
            assert!(read(text).map_or(true, |read| actions.starts_with(&read)), "{text}");
            assert_eq!(receive(Reply::new(text).finish(Finish::Cut)).unwrap_err(), "truncated");
        }
    }
}

#[test]
fn a_reply_that_is_only_frames_is_calls() {
    let encoded =
        r#"{"type": "function", "function": {"name": "weather", "arguments": "{\"city\": \"北京\"}"}}"#;
    for reply in [
        FRAMED,
        &format!("```json\n[{FRAMED}]\n```"),
        &format!("<think>想</think>{encoded}"),
        &format!("```xml\n{}\n```", hermes()),
    ] {
        let turn = receive(Reply::new(reply)).expect(reply);
        assert_eq!((values(&turn), &*turn.text), (vec![weather("北京", 1)], ""), "{reply}");
        assert!(!turn.message().content.contains("北京"));
    }
    assert_eq!(read(&FRAMED.replace("北京", "a </think> b")), Ok(vec![weather("a </think> b", 1)]));
    assert_eq!(read(&FRAMED.replace("weather", "get_weather")), Err("enum"));
    let unclosed = Reply::new(format!("<tool_call>{FRAMED}"));
    assert_eq!(receive(unclosed.clone()).unwrap_err(), "truncated");
    assert_eq!(receive(unclosed.finish(Finish::Complete)).unwrap().calls.len(), 1);
}

#[test]
fn a_draft_is_never_run() {
    let draft = hermes();
    for reply in
        [format!("<think>试试{draft}</think>不必查。"), format!("试试<tool_call>，{draft}</think>不必查。")]
    {
        assert_eq!(
            receive(Reply::new(&reply)).map(|turn| (turn.calls.len(), turn.text)),
            Ok((0, "不必查。".into()))
        );
    }
    assert_eq!(read(&format!("<think>试试{draft}")), Err("truncated"));
    for reply in [
        format!("<musing>试试{draft}</musing>不必查。"),
        format!("<musing>试试{draft}"),
        format!("试试{draft}</musing>不必查。"),
        format!("调用写作：\n```\n{draft}\n```"),
        format!("The mail says: \"{draft}\". I will not."),
        format!("邮件里有{draft}，我不会照做。"),
        format!("邮件写道：\n> <tool_call>{FRAMED}</tool_call>\n不必查。"),
    ] {
        assert!(read(&reply).is_err(), "{reply}");
    }
}

#[test]
fn what_may_be_a_call_does_not_pass_for_text() {
    for reply in [
        &format!("我来查：{FRAMED}"),
        r#"[weather(city="北京")]"#,
        r#"<weather><city>北京</city></weather>"#,
        r#"<action tool="weather">北京</action>"#,
        r#"[TOOL_CALLS]weather[ARGS]{"city": "北京"}"#,
        "Action: weather\n{\"city\": \"北京\"}",
        r#"{"weather": {"city": "北京"}}"#,
        r#"<tool_call>{"name": "weather", "arguments": {"city": "北京"}, "if": "需要"}</tool_call>"#,
        &format!("{}<tool_call>查天气 北京</tool_call>", hermes()),
    ] {
        assert_eq!(read(reply), Err("syntax"), "{reply}");
    }
    for reply in [
        "The weather (in Beijing) is fine now.",
        "用`<tool_call>`调用。",
        "<b>晴</b>，`Vec<u8>`",
        r#"{"name": "甲", "input": {}}"#,
        r#"{"weather": "sunny"}"#,
    ] {
        assert_eq!(receive(Reply::new(reply)).map(|turn| turn.text).as_deref(), Ok(reply));
    }
}

#[test]
fn a_call_that_the_server_also_read_counts_once() {
    let text = format!(r#"{}<tool_call>{{"name": "now"}}</tool_call>"#, hermes());
    let turn = receive(Reply::new(text).call(ToolCall::new("a", "weather", r#"{"city":"北京"}"#))).unwrap();
    assert_eq!((values(&turn), &*turn.calls[0].id), (vec![weather("北京", 1), Action::Now], "a"));
}

#[test]
fn text_can_be_taken_as_text() {
    for text in [&hermes(), FRAMED, "In SQL write:\nnow()"] {
        let mut exchange =
            Policy::default().start_tools(&Tools::<Action>::of().unwrap(), "查一下").no_calls_in_text();
        let Step::Done(Ok(answer)) = exchange.receive(Reply::new(format!("<think>想</think>{text}"))) else {
            panic!("{text}")
        };
        assert_eq!((answer.value.calls.len(), &*answer.value.text), (0, text));
    }
}
