//! Values that are text or code in another notation.

use llm_schema::{LlmSchema, Options};
use llm_schema_tests::types::Action;

use super::{Tenant, outcome};
use crate::support::{lenient, read, strict_errors};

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
fn cdata_is_text_unless_its_tag_holds_the_answer() {
    assert_eq!(outcome(r#"<file path="a.json"><![CDATA[{A}]]></file>"#), "no_json");
    assert_eq!(outcome(r#"<file path="a.json"><![CDATA[{A}]]></file> {B}"#), "乙");
    assert_eq!(outcome("<answer><![CDATA[{A}]]></answer>"), "甲");
}

#[test]
fn a_quoted_value_among_entries_is_text() {
    for reply in ["body: '{A}'\nmethod: POST", "action: write\ncontent: \"{\\\"name\\\": \\\"甲\\\"}\""] {
        assert_eq!(outcome(reply), "no_json", "{reply}");
    }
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
