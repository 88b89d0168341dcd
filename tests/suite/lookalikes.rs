//! Text and numbers that can be read, but not as what the model meant.

use llm_schema::{LlmSchema, Options};

use crate::support::{lenient, lenient_errors, read, strict, strict_errors};

#[derive(Debug, PartialEq, LlmSchema)]
struct One<T> {
    v: T,
}

fn one(value: &str) -> String {
    format!("{{\"v\": {value}}}")
}

#[test]
fn a_backslash_that_json_takes_for_an_escape_is_refused() {
    for text in [
        r"$\frac{2}{5}$",
        r"\beta",
        r"D:\backup",
        r"在 C:\temp\new 下",
        r"$a \neq b$",
        r"\\(a \to b\\)",
        r"$\tbinom{n}{k}$",
        r"3 \times 4",
        r"$a \rightleftharpoons b$",
        r"$\nsubseteq$",
        r"$\rVert x$",
        r"$a \nRightarrow b$",
        r"$G \nVdash x$",
        r"$\tr A$",
        r"$$\nu = 1$$",
        r"5 \text{ m/s}",
    ] {
        let reply = one(&format!("\"{text}\""));
        assert_eq!(strict_errors::<One<String>>(&reply), "syntax", "{text}");
        assert_eq!(lenient_errors::<One<serde_json::Value>>(&reply), "syntax", "{text}");
        assert_eq!(lenient_errors::<One<String>>(&reply.replace('"', "'")), "syntax", "{text}");
        let unguarded = One::<String>::parse_with(&reply, &Options::strict().refuse_suspect_escapes(false));
        assert_eq!(
            unguarded.unwrap().value.v,
            serde_json::from_str::<String>(&format!("\"{text}\"")).unwrap()
        );
    }
}

#[test]
fn real_line_breaks_and_tabs_stay() {
    for text in [
        "$5\ne.g. $6",
        "$a = 1;\nu = $b",
        "A:\nnone\ttimes",
        "$x$\nu $y$",
        "$$\nu = 1\n$$",
        "user$ ls\nfiles\nuser$ ",
        "^one$\nother$",
        "$a\nRemember b$",
        "一\u{c}二",
        "$\\frac{1}{2}$",
    ] {
        assert_eq!(strict::<One<String>>(&one(&serde_json::to_string(text).unwrap())).v, text);
    }
    assert_eq!(lenient::<One<u8>>(r#"{"v": 1, "why": "$\frac{2}{2}$"}"#).v, 1);
    assert_eq!(One::<String>::parse_value(&serde_json::json!({"v": "\u{8}eta"})).unwrap().v, "\u{8}eta");
}

#[derive(Debug, LlmSchema)]
struct Bid {
    /// 中标的公司。
    company: Option<String>,
    #[llm(desc = "标签", default)]
    tags: Vec<String>,
    #[llm(desc = "通过", one_of = ["通过", "不通过"])]
    verdict: Option<String>,
}

#[test]
fn text_that_is_just_its_description_is_a_placeholder() {
    for text in [
        "中标的公司",
        "中标的公司。",
        "<中标的公司>",
        "【中标的公司】",
        "此处填写中标的公司",
        "这里是中标的公司",
        "[Insert 中标的公司]",
        "Insert the 中标的公司 here",
        "【此处填写中标的公司】",
        r"\u4e2d标的公司",
    ] {
        let reply = format!("{{\"company\": \"{text}\"}}");
        assert_eq!(strict_errors::<Bid>(&reply), "missing company", "{text}");
        assert!(read::<Bid>(&reply, &Options::strict().refuse_copied_descriptions(false)).is_ok());
    }
    assert_eq!(
        lenient_errors::<Bid>("{company: 中标的公司, tags: ['标签']}"),
        "missing company, missing tags[0]"
    );
    #[derive(Debug, LlmSchema)]
    struct Winner {
        /// The winning company
        company: String,
    }
    assert_eq!(strict::<Winner>(r#"{"company": "The Winning Co"}"#).company, "The Winning Co");
    for text in ["the winning company.", "[The winning company]"] {
        assert_eq!(strict_errors::<Winner>(&format!(r#"{{"company": "{text}"}}"#)), "missing company");
    }
    let bid = strict::<Bid>(r#"{"company": "中标的公司A", "tags": ["中标的公司"], "verdict": "通过"}"#);
    assert_eq!(
        (bid.company.unwrap(), bid.tags.len(), bid.verdict.unwrap()),
        ("中标的公司A".into(), 1, "通过".into())
    );
}

#[test]
fn doubled_quotes_never_stay_in_a_value() {
    for value in [r#"""hi""#, r#"""hi"""#, "''hi''"] {
        assert_eq!(lenient_errors::<One<String>>(&one(value)), "syntax", "{value}");
    }
    assert_eq!(lenient::<One<String>>(&one(r#"""Hi" he said""#)).v, r#""Hi" he said"#);
}

#[test]
fn a_comma_between_digits_never_splits_a_bare_value() {
    assert_eq!(lenient::<One<u32>>("{v: 2,189, note: x}").v, 2189);
    assert_eq!(lenient::<One<f64>>(&one("-12,000.50")).v, -12000.5);
    assert_eq!(lenient::<One<String>>(&one("1,000元")).v, "1,000元");
    assert_eq!(strict::<Vec<u32>>("[2,189]"), [2, 189]);
    assert_eq!(strict::<Vec<u32>>("[120,340, 560,780]"), [120, 340, 560, 780]);
    assert_eq!(strict::<Vec<u32>>("[2,189, 3,4]"), [2, 189, 3, 4]);
    for list in ["[1,200, 3,400]", "[ 950, 12,500 ]", "[\n1,200,\n3,400\n]"] {
        assert_eq!([strict_errors::<Vec<u32>>(list), lenient_errors::<Vec<u32>>(list)], ["syntax"; 2]);
        assert!(serde_json::Value::parse(list).is_ok());
    }
    assert_eq!(lenient::<std::collections::BTreeMap<u32, u8>>("{1: 2,189: 3}").len(), 2);
    assert!(
        ["{v: 2,18 note: x}", "{v: 2,189 note: x}"]
            .iter()
            .all(|reply| One::<u32>::parse_lenient(reply).is_err())
    );
    for list in ["[1,000元]", "[约1,200]", "[12,500件, 3件]"] {
        assert_eq!(lenient_errors::<One<Vec<String>>>(&one(list)), "syntax", "{list}");
    }
}

#[test]
fn a_scale_in_the_declared_unit_is_not_applied_twice() {
    let read = |unit: &str, written: &str| {
        let field = llm_schema::Field::new("v", f64::llm_schema()).unit(unit);
        let schema = llm_schema::Schema::object("One").field(field).build().unwrap();
        schema
            .parse_lenient(&one(&format!("\"{written}\"")))
            .ok()
            .and_then(|parsed| parsed.value["v"].as_f64())
    };
    assert_eq!(
        [read("千美元", "5千"), read("千户", "3500户"), read("千克", "5千克")],
        [Some(5.0), Some(3.5), Some(5.0)]
    );
    assert_eq!([read("千克", "5千"), read("千匹", "5千"), read("USD million", "5百万")], [None; 3]);
    assert!(matches!(read("人民币万元", "5万"), None | Some(5.0)));
}

#[test]
fn a_range_of_times_is_no_offset() {
    type Stamp = One<jiff::Timestamp>;
    for range in [
        "2024年3月5日 14:00-16:00",
        "2024-03-05 08:00-12:00",
        "2024/3/5 8:00:00 - 10:00",
        "2024-03-05T14:00:00-16:00",
    ] {
        assert_eq!(lenient_errors::<Stamp>(&one(&format!("\"{range}\""))), "format v", "{range}");
    }
    for stamp in ["2024-03-05T03:00:00-08:00", "2024-03-05T06:00-05:00", "2024/3/5 19:00+08:00"] {
        assert_eq!(lenient::<Stamp>(&one(&format!("\"{stamp}\""))).v.to_string(), "2024-03-05T11:00:00Z");
    }
}

#[test]
fn full_width_commas_may_group_digits_too() {
    assert_eq!(lenient_errors::<Vec<u32>>("[12，400， 8，300]"), "syntax");
    assert_eq!(lenient::<Vec<u32>>("[12，400，8]"), [12, 400, 8]);
}

#[test]
fn a_word_that_may_mean_false_is_not_none() {
    for word in ["没有", "无", "暂无", "none"] {
        let reply = one(&format!("\"{word}\""));
        assert_ne!(One::<Option<bool>>::parse_lenient(&reply).ok().map(|parsed| parsed.value.v), Some(None));
        assert_eq!(lenient::<One<Option<u8>>>(&reply).v, None);
    }
}

#[test]
fn a_number_too_small_for_its_type_is_not_zero() {
    assert_eq!(strict_errors::<One<f32>>(&one("1e-50")), "range v");
    assert_eq!(strict_errors::<One<f64>>(&one("-1e-400")), "range v");
    assert_eq!(strict_errors::<One<serde_json::Value>>(&one("1e-400")), "range v");
    assert_eq!(strict::<One<f32>>(&one("0.0e-50")).v, 0.0);
}

#[test]
fn a_description_in_brackets_or_with_a_small_change_is_a_placeholder_too() {
    #[derive(Debug, LlmSchema)]
    struct Bid {
        #[llm(desc = "中标单位的名称")]
        winner: Option<String>,
        #[llm(desc = "The title of the notice")]
        title: Option<String>,
        #[llm(desc = "Name of the buyer")]
        buyer: Option<String>,
    }
    for (key, copies) in [
        (
            "winner",
            "（中标单位的名称）|{中标单位的名称}|“中标单位的名称”|**中标单位的名称**|《中标单位的名称》|字符串，中标单位的名称|中标单位名称|中标单位的名称（必填）",
        ),
        ("title", "Title of the notice|the title of the notice goes here|{{The title of the notice}}"),
        (
            "buyer",
            "The name of the buyer|string: Name of the buyer|Name of the buyer (string)|(Name of the buyer)",
        ),
    ] {
        for copy in copies.split('|') {
            assert_eq!(
                strict_errors::<Bid>(&format!(r#"{{"{key}": "{copy}"}}"#)),
                format!("missing {key}"),
                "{copy}"
            );
        }
    }
    let bid = strict::<Bid>(r#"{"winner": "中标单位（甲）", "title": "The title", "buyer": "(none given)"}"#);
    assert_eq!(
        [bid.winner, bid.title, bid.buyer].map(Option::unwrap),
        ["中标单位（甲）", "The title", "(none given)"]
    );
}

#[test]
fn text_is_never_cut_at_a_quote_before_the_sign_of_a_comment() {
    for value in ["\"Pipe 2\" #40 steel\"\n", "\"a 27\" // 4K monitor\",\n"] {
        assert_eq!(lenient_errors::<One<String>>(&one(value)), "syntax", "{value}");
    }
    assert_eq!(lenient::<One<String>>(&one("\"a\" // not \"b\"\n")).v, "a");
}

#[test]
fn a_bare_phrase_with_two_readings_is_refused() {
    for list in [
        r#"["a", you get the idea]"#,
        "[March 5, 2024]",
        "[Acme, Inc., Beta]",
        "[«a», «b»]",
        "[**a**]",
        "[12，000人, 800人]",
        "[a, et al.]",
    ] {
        assert_eq!(lenient_errors::<One<Vec<String>>>(&one(list)), "syntax", "{list}");
    }
    assert_eq!(lenient::<One<Vec<String>>>(&one(r#"["a", New York]"#)).v, ["a", "New York"]);
    assert_eq!(lenient::<One<String>>(&one("《红楼梦》")).v, "《红楼梦》");
}

#[test]
fn a_word_boundary_is_no_backspace() {
    for pattern in [r"\b[A-Z]+\b", r"\b(cat)", r"\b\\d+"] {
        assert_eq!(strict_errors::<One<String>>(&one(&format!("\"{pattern}\""))), "syntax", "{pattern}");
    }
}
