//! Tool calls that a server left as text.

use llm_schema::{LlmSchema, Options};
use llm_schema_tests::types::Action;

use crate::support::{lenient, lenient_errors, read, strict_errors};

#[derive(Debug, PartialEq, LlmSchema)]
struct Agent {
    name: String,
    age: u8,
    note: Option<String>,
    tags: Vec<String>,
}

/// The start of a call, one argument with `K`, `V` and `T` (is it a string?) in it, and the end.
pub const FORMS: [[&str; 3]; 6] = [
    ["<tool_call>\n<function=F>\n", "<parameter=K>\nV\n</parameter>\n", "</function>\n</tool_call>"],
    ["<tool_call>F\n", "<arg_key>K</arg_key>\n<arg_value>V</arg_value>\n", "</tool_call>"],
    [
        "<minimax:tool_call><invoke name=\"F\">",
        "<parameter name=\"K\">V</parameter>",
        "</invoke></minimax:tool_call>",
    ],
    [
        "<｜DSML｜function_calls><｜DSML｜invoke name=\"F\">",
        "<｜DSML｜parameter name=\"K\" string=\"T\">V</｜DSML｜parameter>",
        "</｜DSML｜invoke></｜DSML｜function_calls>",
    ],
    [
        "<｜｜DSML｜｜tool_calls>\n<｜｜DSML｜｜invoke name=\"F\">\n",
        "<｜｜DSML｜｜parameter name=\"K\" string=\"T\">V</｜｜DSML｜｜parameter>\n",
        "</｜｜DSML｜｜invoke>\n</｜｜DSML｜｜tool_calls>",
    ],
    [
        "<|open|>tools<|sep|><|open|>call tool=\"F\"<|sep|>",
        "<|open|>argument key=\"K\"<|sep|>V<|close|>argument<|sep|>",
        "<|close|>call<|sep|><|close|>tools<|sep|>",
    ],
];

pub fn call([start, argument, end]: [&str; 3], tool: &str, arguments: &[(&str, &str, bool)]) -> String {
    let each = arguments.iter().map(|(key, value, is_text)| {
        argument.replace("\"T\"", &format!("\"{is_text}\"")).replace('K', key).replace('V', value)
    });
    format!("{}{}{end}", start.replace('F', tool), each.collect::<String>())
}

const BOND: [(&str, &str, bool); 4] =
    [("name", "007", true), ("age", "40", false), ("note", "null", false), ("tags", "[\"a\", \"b\"]", false)];

fn bond() -> Agent {
    Agent { name: "007".into(), age: 40, note: None, tags: vec!["a".into(), "b".into()] }
}

#[test]
fn the_schema_says_whether_a_raw_argument_is_text() {
    for form in FORMS {
        let reply = format!("我来登记。\n{}\n好了。", call(form, "enrol", &BOND));
        assert_eq!(lenient::<Agent>(&reply), bond(), "{reply}");
        assert_eq!(strict_errors::<Agent>(&reply), "syntax", "{reply}");

        let content = "{\"type\": \"finish\", \"answer\": \"a\\nb\"}\n<b>x</b> ";
        let arguments = [("type", "write_file", true), ("path", "null", true), ("content", content, true)];
        let written = Action::WriteFile { path: "null".into(), content: content.into() };
        assert_eq!(lenient::<Action>(&call(form, "act", &arguments)), written);
    }
}

#[test]
fn an_argument_cannot_pass_for_another() {
    let arguments = [BOND[0], BOND[3], ("age", "40, \"note\": \"x\"", false)];
    assert_eq!(lenient_errors::<Agent>(&call(FORMS[2], "enrol", &arguments)), "type age");
    let unclosed = call(FORMS[2], "enrol", &BOND).replacen("</parameter>", "", 1);
    assert_eq!(lenient_errors::<Agent>(&unclosed), "syntax");
}

#[test]
fn a_cut_call_never_gives_another_value() {
    for form in FORMS {
        let reply = call(form, "enrol", &[BOND[0], BOND[1], BOND[3], ("note", "在役", true)]);
        for (cut, _) in reply.char_indices() {
            let note = read::<Agent>(&reply[..cut], &Options::lenient()).map(|agent| agent.note);
            assert!(note.is_err() || note == Ok(Some("在役".into())), "{}", &reply[..cut]);
        }
    }
}

#[test]
fn calls_that_differ_are_ambiguous() {
    for form in FORMS {
        let last = call(form, "enrol", &BOND);
        assert_eq!(lenient::<Agent>(&format!("{last}\n{last}")), bond());
        for first in [
            call(form, "remove", &BOND),
            call(form, "enrol", &BOND[..2]),
            call(form, "log", &[("x", "1", false)]),
        ] {
            assert_eq!(lenient_errors::<Agent>(&format!("{first}\n{last}")), "ambiguous", "{first}");
        }
    }
}

const ARGUMENTS: &str = r#"{"name": "007", "age": 40, "tags": ["a", "b"]}"#;

#[test]
fn arguments_in_json_are_read_from_their_frame() {
    let encoded = serde_json::to_string(ARGUMENTS).unwrap();
    for reply in [
        format!(r#"<tool_call>{{"name": "enrol", "arguments": {ARGUMENTS}}}</tool_call>"#),
        format!(r#"{{"parameters": {ARGUMENTS}, "name": "enrol"}}"#),
        format!(
            r#"{{"id": "1", "type": "function", "function": {{"name": "enrol", "arguments": {encoded}}}}}"#
        ),
        format!(
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>enrol<｜tool▁sep｜>{ARGUMENTS}<｜tool▁call▁end｜><｜tool▁calls▁end｜>"
        ),
        format!(
            "<｜tool▁call▁begin｜>function<｜tool▁sep｜>enrol\n```json\n{ARGUMENTS}\n```<｜tool▁call▁end｜>完"
        ),
        format!(
            "<|tool_call_begin|>functions.enrol:0<|tool_call_argument_begin|>{ARGUMENTS}<|tool_call_end|>完"
        ),
    ] {
        assert_eq!(lenient::<Agent>(&reply), bond(), "{reply}");
        let mut stream = Agent::stream_with(&Options::lenient());
        reply.split_inclusive(|_| true).for_each(|chunk| _ = stream.push(chunk));
        assert_eq!(stream.violation(), None, "{reply}");
    }
    let two = format!(
        r#"{{"name": "remove", "arguments": {ARGUMENTS}}}{{"name": "enrol", "arguments": {ARGUMENTS}}}"#
    );
    assert_eq!(lenient_errors::<Agent>(&two), "ambiguous");
}

#[test]
fn a_tools_name_is_never_taken_for_a_field() {
    #[derive(Debug, LlmSchema)]
    struct Person {
        name: String,
    }
    assert_eq!(lenient::<Person>(r#"{"name": "enrol", "arguments": {"name": "甲"}}"#).name, "甲");
    assert!(Person::parse_lenient(r#"{"name": "enrol", "arguments": {"name": "甲"}, "why": 1}"#).is_err());
}

#[derive(Debug, PartialEq, LlmSchema)]
struct User {
    name: Option<String>,
    id: Option<u8>,
}

#[test]
fn a_tools_name_is_never_a_field() {
    for arguments in ["{}", r#""{}""#] {
        let reply = format!(r#"<tool_call>{{"name": "get_user", "arguments": {arguments}}}</tool_call>"#);
        assert_eq!(lenient::<User>(&reply), User { name: None, id: None });
    }
    let reply = r#"{"name": "get_user", "arguments": {"nickname": "甲"}}"#;
    assert_eq!(lenient_errors::<User>(reply), "unknown_field nickname");
}

#[test]
fn a_few_arguments_of_an_unknown_tool_are_no_answer() {
    let framed = |tool: &str, arguments: &str| format!(r#"{{"name": "{tool}", "arguments": {arguments}}}"#);
    let error = User::parse_lenient(&framed("web_search", r#"{"name": "甲"}"#)).unwrap_err();
    assert!(error.to_string().starts_with("found a call of another tool"), "{error}");
    for form in FORMS {
        assert_eq!(lenient_errors::<User>(&call(form, "web_search", &[("id", "7", false)])), "no_json");
        assert_eq!(lenient::<User>(&call(form, "answer", &[("id", "7", false)])).id, Some(7));
    }
    for (before, after) in [("I must look it up.\nTOOL(", ")"), ("Action: TOOL\nAction Input: ", "")] {
        let reply = |tool| format!(r#"{}{{"id": 7}}{after}"#, before.replace("TOOL", tool));
        assert_eq!(strict_errors::<User>(&reply("web_search")), "no_json");
        assert_eq!(lenient::<User>(&reply("final_answer")).id, Some(7));
    }
    assert_eq!(lenient::<User>(r#"User.model_validate({"id": 7})"#).id, Some(7));
    for tool in ["answer", "save_user", "extract"] {
        assert_eq!(lenient::<User>(&framed(tool, r#"{"id": 7}"#)).id, Some(7), "{tool}");
    }
    assert_eq!(lenient::<User>(&framed("enrol", r#"{"name": "甲", "id": 7}"#)).id, Some(7));
}

#[test]
fn a_call_may_have_no_arguments() {
    for form in &FORMS[..5] {
        let reply = call(*form, "get_user", &[]);
        assert_eq!(lenient::<User>(&reply), User { name: None, id: None }, "{reply}");
        assert!(User::parse_lenient(form[0]).is_err());
    }
}

#[test]
fn calls_between_tokens_differ_by_their_tools() {
    let kimi = |tool: &str, index: u8| {
        format!(
            r#"<|tool_call_begin|>functions.{tool}:{index}<|tool_call_argument_begin|>{{"id": 1}}<|tool_call_end|>"#
        )
    };
    let deepseek =
        |tool: &str, _| format!(r#"<｜tool▁call▁begin｜>{tool}<｜tool▁sep｜>{{"id": 1}}<｜tool▁call▁end｜>"#);
    for form in [&kimi as &dyn Fn(&str, u8) -> String, &deepseek] {
        assert_eq!(lenient::<User>(&(form("get", 0) + &form("get", 1))).id, Some(1));
        assert_eq!(lenient_errors::<User>(&(form("get", 0) + &form("delete", 1))), "ambiguous");
        let second = form("delete", 1);
        let cut = form("get", 0) + second.split_once('{').unwrap().0;
        assert_eq!(lenient_errors::<User>(&cut), "truncated", "{cut}");
    }
    for cut in ["<tool_call>", "<tool_call><function=del"] {
        let reply = call(FORMS[0], "get", &[("id", "1", false)]) + "\n" + cut;
        assert_eq!(lenient_errors::<User>(&reply), "truncated", "{reply}");
    }
}
