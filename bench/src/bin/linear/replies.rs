//! Time and memory on replies that are made to be slow, at 100 KB, 1 MB and 10 MB.

use llm_schema::{LlmSchema, Options};
use llm_schema_bench::{Note, best_of};

use crate::ALLOCATOR;

#[derive(LlmSchema)]
#[serde(untagged)]
enum Tree {
    Left { inner: Vec<Tree>, left: u8 },
    Right { inner: Vec<Tree>, right: u8 },
    Leaf(u8),
}

#[derive(LlmSchema)]
#[serde(tag = "type")]
enum Late {
    Node { inner: Vec<Late> },
}

const NOTE: &str = r#"{"title": "a", "text": "b", "tags": []}"#;

/// A start, a part that is repeated up to the size, and an end.
type Recipe<'a> = (&'a str, [&'a str; 3]);

fn measure<T: LlmSchema>((name, [start, part, end]): Recipe<'_>) {
    for (mode, options) in [("strict", Options::strict()), ("lenient", Options::lenient())] {
        let replies = [100_000, 1_000_000, 10_000_000]
            .map(|size| [start, &part.repeat(size / part.len()), end].concat());
        let [small, medium] =
            [&replies[0], &replies[1]].map(|reply| best_of(3, || T::parse_with(reply, &options)));
        let before = ALLOCATOR.current_usage();
        ALLOCATOR.reset_peak_usage();
        let started = std::time::Instant::now();
        let outcome = T::parse_with(&replies[2], &options)
            .map_or_else(|error| error.issues()[0].code().as_str(), |_| "value");
        let large = started.elapsed().as_secs_f64();
        let memory = (ALLOCATOR.peak_usage() - before) as f64 / replies[2].len() as f64;
        println!(
            "| {name} | {mode} | {outcome} | {:.1} | {:.1} | {:.0} | {memory:.1} |",
            medium / small,
            large / medium,
            large * 1e3
        );
    }
}

pub fn run() {
    println!(
        "| reply | mode | outcome | 1 MB / 100 KB | 10 MB / 1 MB | 10 MB, ms | peak memory / size |\n|---|---|---|--:|--:|--:|--:|"
    );
    let in_text = r#"{"title": "a", "tags": [], "text": ""#;
    let recipes: [Recipe<'_>; 39] = [
        ("open braces", ["", "{", ""]),
        ("open brackets", ["", "[", ""]),
        ("open objects", ["", "{\"title\": ", ""]),
        ("braces in prose", ["", "{ a ", NOTE]),
        ("brackets in prose", ["", "[a ", NOTE]),
        ("bracketed thoughts", ["", "(Thinking: {\"title\": 1}, no)\n", ""]),
        (
            "factors in a comment",
            [r#"{"title": "a", "text": "b", "tags": [], "count": 5 // "#, "max 1000 ", "\n}"],
        ),
        ("one word in a comment", [r#"{"title": "a", "text": "b", "tags": [], "count": 5 // "#, "z", "\n}"]),
        ("closing braces", [NOTE, "\"}", ""]),
        ("tags with a class", [NOTE, " a <div class=\"b\">c</div>", ""]),
        ("shouted lines", ["", "BEGIN A\nStart of b\n%%plan\n", NOTE]),
        ("marker lines", ["", "MULL_START\n（以下为草稿）\n/end_x\n", NOTE]),
        ("named fences", ["", "```plan\nI try {\"title\": 1}\n```\n", NOTE]),
        ("unclosed tags", ["", "<json>", NOTE]),
        ("tags before words", ["", "<a>“b ", NOTE]),
        ("unclosed reasoning", ["", "<think>", NOTE]),
        ("lone reasoning ends", ["", "{\"title\": \"</think>", NOTE]),
        ("unknown markers", ["", "<plan>a {\"title\": 1} b</plan>", NOTE]),
        ("unclosed unknown markers", ["", "◁a▷ b ", NOTE]),
        ("lone closers", ["", "a</b1x> ", NOTE]),
        ("rules and symbols", ["", "-----→=", NOTE]),
        ("the word JSON", ["", "JSON ", NOTE]),
        ("templates", ["", "{\"title\": <字符串>}\n", NOTE]),
        (
            "tool calls' arguments",
            ["<invoke name=\"f\">", "<parameter name=\"k\">1</parameter>", "</invoke>"],
        ),
        ("unclosed arguments", ["", "<parameter=k></think>", NOTE]),
        ("comments with units", ["{", "/* 5万元 */", &NOTE[1..]]),
        ("added strings", [in_text, "a\" + \"", "\"}"]),
        ("fences", ["", "```\n", NOTE]),
        ("unclosed comments", ["", "{/*", ""]),
        ("comments", ["{", "/* a */", &NOTE[1..]]),
        ("inner quotes", [in_text, "他说\"好\"", "。\"}"]),
        ("quotes before commas", [in_text, "a\"b\", ", "\"}"]),
        ("single quotes", ["{'title': '", "it's ' ", "'}"]),
        ("equal candidates", ["", NOTE, ""]),
        ("broken candidates", ["", "{\"title\": @}\n", NOTE]),
        ("unknown keys", ["{", "\"k\": 1, ", &NOTE[1..]]),
        ("repeated keys", ["{", "\"title\": \"a\", ", &NOTE[1..]]),
        ("digits", ["{\"score\": 1", "0", "}"]),
        ("spaces", ["{", " \u{3000}", &NOTE[1..]]),
    ];
    recipes.into_iter().for_each(measure::<Note>);
    let (open, close) = ("{\"inner\": [".repeat(60), "], \"right\": 1}".repeat(60));
    measure::<Tree>(("nested untagged enums", [&open, "1, ", &format!("1{close}")]));
    measure::<Tree>(("nested untagged, no fit", [&open, "1, ", &format!("true{close}")]));
    measure::<Vec<Tree>>(("many untagged enums", ["[", &format!("{open}1{close}, "), "1]"]));
    let (leaf, close) = (r#"{"inner": [], "type": "Node"}"#, "], \"type\": \"Node\"}".repeat(60));
    measure::<Late>(("nested late tags", [&open, &format!("{leaf}, "), &format!("{leaf}{close}")]));
    measure::<std::collections::BTreeSet<String>>(("repeated items", ["[", "\"a\", ", "\"a\"]"]));
}
