//! Patterns that fill fields from a reply's text.

use llm_schema::{Field, Finish, LlmSchema, NoteKind, Options, Schema};

use crate::support::summary;

#[derive(Debug, PartialEq, LlmSchema)]
struct Figures {
    #[llm(unit = "亿元", ge = 0, le = 1_000_000, fallback = r"(?i)gdp\D{0,6}([\d.]*\d)")]
    gdp: f64,
    #[llm(unit = "万人", le = 5000, fallback = r"(?:人口|population)\D{0,6}(\d+)")]
    population: Option<u32>,
}

#[derive(Debug, PartialEq, LlmSchema)]
struct Mixed {
    city: String,
    note: Option<String>,
    #[llm(unit = "万人", fallback = r"(\d+)万人")]
    population: u32,
}

fn degraded<T: LlmSchema + std::fmt::Debug>(reply: &str, finish: Finish) -> Result<T, String> {
    let options = Options::strict().finish(finish);
    let typed = T::parse_with_fallback(reply, &options);
    assert_eq!(typed.as_ref().err(), T::llm_schema().parse_with_fallback(reply, &options).as_ref().err());
    typed.map(|parsed| parsed.value).map_err(|error| summary(&error))
}

fn figures(reply: &str) -> Result<(f64, Option<u32>), String> {
    degraded::<Figures>(reply, Finish::Unknown).map(|figures| (figures.gdp, figures.population))
}

#[test]
fn patterns_fill_fields_from_prose_outside_reasoning() {
    assert_eq!(
        figures("<think>GDP是1亿元，人口2万人</think>GDP为43760.7亿元，人口2189万。GDP：43760.70"),
        Ok((43760.7, Some(2189)))
    );
    assert_eq!(figures("草稿：人口2万人</think>GDP为5亿元"), Ok((5.0, None)));
    assert_eq!(figures(r#"{"gdp": 5, "population": 6,}"#), Ok((5.0, Some(6))));
    assert_eq!(figures("<think>GDP是1亿元</think>不知道"), Err("no_json".into()));

    let notes = Figures::parse_with_fallback("GDP为5亿元", &Options::strict()).unwrap().notes;
    assert_eq!(
        (notes[0].kind(), notes[0].path().to_string(), notes[0].original()),
        (NoteKind::Fallback, "gdp".into(), "5")
    );
}

#[test]
fn a_match_that_is_not_all_of_its_number_is_refused() {
    let tails = [
        "4万亿",
        "4 万亿元",
        "43,760亿元",
        "4e4",
        "3-5亿元",
        "3亿元到5亿元",
        "4000多亿元",
        "6000亿美元",
        "4元",
        "4亿5000万",
        "-4亿元",
        "4%",
        "4 trillion",
    ];
    for tail in tails {
        assert_eq!(figures(&format!("GDP为{tail}。")), Err("type gdp".into()), "{tail}");
    }
    assert_eq!(figures("GDP为5亿元，人口21890000人"), Err("type population".into()));
}

#[test]
fn a_match_at_the_cut_is_refused() {
    let cut = |reply| degraded::<Figures>(reply, Finish::Cut).map(|figures| figures.gdp);
    assert_eq!(cut("人口2189万人，GDP为437"), Err("truncated gdp".into()));
    assert_eq!(cut("人口2189万人，GDP为437.\u{fffd}"), Err("truncated gdp".into()));
    assert_eq!(figures(r#"{"population": 6, "gdp": 437"#), Err("truncated gdp".into()));
    assert_eq!(cut("人口2189万人，GDP为437亿元。此外"), Ok(437.0));
    // The optional field may have been about to come.
    assert_eq!(cut("GDP为437亿元。此外"), Err("truncated".into()));
}

#[test]
fn matches_that_differ_are_refused() {
    assert_eq!(figures("去年GDP为4亿元，今年GDP为5亿元"), Err("ambiguous gdp".into()));
    assert_eq!(figures(r#"{"gdp": 1} {"gdp": 2}"#), Err("ambiguous".into()));
}

#[test]
fn every_check_still_runs_and_a_failed_value_is_never_replaced() {
    assert_eq!(figures("GDP为5亿元，人口9999万人"), Err("range population".into()));
    #[derive(Debug, LlmSchema)]
    struct Stars {
        #[llm(le = 5, fallback = r"(\d)星")]
        _stars: u8,
    }
    assert_eq!(degraded::<Stars>(r#"4星 {"_stars": 9}"#, Finish::Unknown).unwrap_err(), "range _stars");
    assert_eq!(degraded::<Stars>(r#"4星 {"_stars": 9,}"#, Finish::Unknown).unwrap_err(), "syntax");
    assert_eq!(degraded::<Stars>(r#"4星 {"_stars": 3,}"#, Finish::Unknown).unwrap_err(), "ambiguous _stars");
}

#[test]
fn other_fields_stay_strict() {
    let mixed = |reply| degraded::<Mixed>(reply, Finish::Unknown);
    assert_eq!(
        mixed(r#"{"city": "北京", "population": "2189万人"}"#),
        Ok(Mixed { city: "北京".into(), note: None, population: 2189 })
    );
    assert_eq!(mixed(r#"{"city": 1, "population": "2189万人"}"#), Err("type city".into()));
    assert_eq!(mixed(r#"{"city": "北京", "why": 0} 2189万人"#), Err("unknown_field why".into()));
    assert_eq!(mixed("{'city': '北京'} 2189万人"), Err("syntax".into()));
    assert_eq!(mixed("有2189万人"), Err("missing city".into()));
}

#[test]
fn a_built_schema_has_patterns_too() {
    let fields = [
        Field::new("name", String::llm_schema()).fallback("店叫(.+?)。"),
        Field::new("open", bool::llm_schema()).fallback("营业：(.)"),
    ];
    let schema =
        fields.into_iter().fold(Schema::object("Shop"), llm_schema::SchemaBuilder::field).build().unwrap();
    let parsed = schema.parse_with_fallback("店叫\"好\"味道。营业：是", &Options::strict()).unwrap();
    assert_eq!(parsed.value, serde_json::json!({"name": "\"好\"味道", "open": true}));
}

#[derive(Debug, LlmSchema)]
struct Review {
    #[llm(le = 5, fallback = r"(\d+)\W*星")]
    stars: Option<u8>,
    #[llm(unit = "元", fallback = r"(\d+)\W*元|金额\D{0,3}(\d+)")]
    amount: Option<u32>,
    #[llm(fallback = r"INV-\d{4}")]
    number: Option<String>,
}

#[test]
fn a_match_never_takes_the_place_of_what_the_model_wrote() {
    for json in [
        r#"{"stars": "2"}"#,
        r#"{"stars": 2.5}"#,
        r#"{"stars": "未知"}"#,
        r#"[{"stars": 2}]"#,
        r#"{"result": {"stars": 2}}"#,
    ] {
        assert!(degraded::<Review>(&format!("{json} 满分5星"), Finish::Unknown).is_err(), "{json}");
    }
    assert_eq!(degraded::<Review>(r#"{"stars": "2星"}"#, Finish::Unknown).unwrap().stars, Some(2));
    assert!(figures(r#"{"gdp": 5, "population": 6, "unit": "万亿",}"#).is_err());
}

#[test]
fn what_stands_beside_a_match_is_read_too() {
    let partial = [
        "两万3000元",
        "1万零500元",
        "1 200元",
        "1'200元",
        "负 50元",
        "一百到200元",
        "3、4元",
        "金额**5**万元",
        "金额5\u{3000}万元",
        "金额100（万元）",
        "金额100 (美元)",
        "金额$100",
        "100元以内",
        "3星半",
        "3或4星",
        "3 to 5星",
        "发票INV-00421已开",
    ];
    for reply in partial {
        assert!(degraded::<Review>(reply, Finish::Unknown).is_err(), "{reply}");
    }
    let whole = degraded::<Review>("给**4**星，金额：**120** 元，number：INV-0042", Finish::Unknown).unwrap();
    assert_eq!((whole.stars, whole.amount, whole.number.as_deref()), (Some(4), Some(120), Some("INV-0042")));
}

#[derive(Debug, PartialEq, LlmSchema)]
struct Listing {
    #[llm(desc = "评分，满分5星", fallback = r"(\d+)星")]
    stars: Option<u8>,
    #[llm(desc = "租金", unit = "元", fallback = r"(\d+)元")]
    rent: Option<u32>,
    #[llm(desc = "邮箱", fallback = r"\w+@\w+\.com")]
    email: Option<String>,
}

#[test]
fn a_match_counts_only_if_its_clause_says_nothing_else() {
    let listing =
        |reply| degraded::<Listing>(reply, Finish::Unknown).map(|listing| (listing.stars, listing.rent)).ok();
    for reply in [
        "4星",
        "评分：4星",
        "我给4星。",
        "服务很好，我会给4星！",
        "- **评分**：4星",
        "最终评分：4星",
        "所以综合评分是4星",
        "服务很好，4星。",
        "不错，4星",
        "评分：不错，4星",
        "完美，4星！",
        "如果要打分，我给4星。其实，还想再看。",
        "好的\n4星",
        "答：4星",
        "If I had to choose, 4星",
        "Great film, 4星",
        "## 评分\n4星",
        "## 结论\n4星",
        "## Summary\n4星",
        "如果我来打分，我给4星。",
        "4星，是一部好电影。",
        "评分：4星，最高五星。",
        "很好看。（4星）",
        "服务很好。\n4星",
        "Nice. I'd give it 4星.",
    ] {
        assert_eq!(listing(reply), Some((Some(4), None)), "{reply}");
    }
    assert_eq!(listing("租金是300元。"), Some((None, Some(300))));
    assert_eq!(listing("答案：4星"), Some((Some(4), None)));
    for reply in [
        "不到5星",
        "4点5星",
        "无法评分（满分5星）",
        "满分：\n5星",
        "max. 5星",
        "离5星还差得远",
        "5星？",
        "3, 4星",
        "4星。不，4星太高",
        "港币300元",
        "不超过300元",
        "押金是300元",
        "**押金**\n300元\n**租金**\n面议",
        "### 押金\n\n300元",
        "【押金】\n300元",
        "Hygiene\n5星",
        "每平米，30元",
        "物业费另算，300元。",
        "最高，5星",
        "车位，300元",
        "租金：首月，300元",
        "卫生，5星。评分没给。",
        "合计300元",
        "租金是300元，大概",
        "如果服务再好些，我给5星。",
        "如果服务不错，我给5星。",
        "增值服务\n300元",
        "去年，我的租金是300元。",
        "4星，或者更低",
        "300元，左右吧",
        "租金是2万元，300元",
        "以前是，5星。",
        "租金是300元。抱歉，看错了，是三百五。",
        "300元/天",
        "租金是300元。单位：港元",
        "租金是300元，以港币计。",
        "港币，300元",
        "评分!=4星",
        "评分四星，租金300元",
        "john.smith@example.com",
        "a@example.com.cn",
    ] {
        assert_eq!(listing(reply), None, "{reply}");
    }
    assert_eq!(figures("GDP不足5亿元"), Err("type gdp".into()));
}

#[test]
fn no_pattern_gives_what_lenient_reading_would_not() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Notice {
        #[llm(fallback = r#"title"?:\s*"([^",]+)"#)]
        title: String,
    }
    for reply in [
        r#"{"title": "关于"双减"的通知"}"#,
        r#"{"title": "关于, 双减",}"#,
        r#"{"title": "关于", 双减"的通知 @}"#,
    ] {
        assert!(degraded::<Notice>(reply, Finish::Unknown).is_err(), "{reply}");
    }
    assert_eq!(degraded::<Notice>(r#"{"title": "通知",}"#, Finish::Unknown).unwrap().title, "通知");

    #[derive(Debug, PartialEq, LlmSchema)]
    struct Economy {
        #[llm(fallback = r#"gdp"?:\s*([\d.]+)"#)]
        gdp: f64,
    }
    for reply in [r#"{"gdp": 437.5,, @}"#, "{gdp: 437.5}", r#"{"gdp": 437.5, ""#] {
        assert_eq!(degraded::<Economy>(reply, Finish::Unknown), Ok(Economy { gdp: 437.5 }), "{reply}");
    }
    for reply in [r#"{"draft": {"gdp": 100}}"#, "{\"gdp\": 2, // 万亿\n oops"] {
        assert!(Economy::parse_with_fallback(reply, &Options::lenient()).is_err(), "{reply}");
    }
}

#[test]
fn a_rate_a_bound_or_a_retraction_in_the_next_clause_counts() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Shipping {
        #[llm(desc = "运费", unit = "元", fallback = r"(\d+)元")]
        fee: u32,
    }
    let fee = |reply| degraded::<Shipping>(reply, Finish::Unknown).ok().map(|shipping| shipping.fee);
    for reply in [
        "运费是12元，不对，还得再查",
        "运费是12元，每公斤。",
        "运费12元，美元计价。",
        "运费12元，打五折。",
        "运费12元，另加五元。",
        "有人说，运费是12元。",
        "无法确定。（12元）",
        "运费12元, at most.",
    ] {
        assert_eq!(fee(reply), None, "{reply}");
    }
    for reply in [
        "如果我没看错，运费是12元。",
        "运费是12元，每天都发货。",
        "运费不贵，12元。",
        "运费是12元，人民币结算。",
        "（12元）",
        "运费是12元。以上",
        "如果还有问题请告诉我。运费是12元，很便宜。",
    ] {
        assert_eq!(fee(reply), Some(12), "{reply}");
    }
}

#[test]
fn a_phrase_that_a_comma_sets_off_is_part_of_the_clause() {
    let rent =
        |reply: &str| degraded::<Listing>(reply, Finish::Unknown).ok().and_then(|listing| listing.rent);
    for lead in "去年|2019年|In 2019|第一个月|续租的情况下|按旧价|上次的房子|去年的合同|如果我续租|如果续租的话，明年|For students|Last year|Parking only|If I renew".split('|') {
        assert_eq!(rent(&format!("{lead}，租金是300元。")), None, "{lead}");
    }
    for lead in "根据原文|从合同来看|好的|另外|房子很新|交通便利|面积80平|目前|经核实|显然|对于这套房子|In general|For me|关于您的问题|Sure|According to the ad|In short|If I read it right".split('|') {
        assert_eq!(rent(&format!("{lead}，租金是300元。")), Some(300), "{lead}");
    }
    let stars = |reply| degraded::<Listing>(reply, Finish::Unknown).ok().and_then(|listing| listing.stars);
    assert_eq!(stars("在同类中，我给4星，是部好片。"), Some(4));
}

#[test]
fn a_clause_that_says_what_the_value_is_has_to_be_understood() {
    let rent = |rest| {
        degraded::<Listing>(&format!("300元，{rest}。"), Finish::Unknown)
            .ok()
            .and_then(|listing| listing.rent)
    };
    for rest in ["这是押金", "是隔壁的", "那是不可能的", "现已免除", "but that was before"]
    {
        assert_eq!(rent(rest), None, "{rest}");
    }
    for rest in
        ["这是租金", "已含水电", "这是合同约定的", "很划算", "是比较合理的", "押金五百元", "房东人不错"]
    {
        assert_eq!(rent(rest), Some(300), "{rest}");
    }
}

#[test]
fn a_letter_before_a_dollar_sign_names_its_country() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Ticket {
        #[llm(desc = "ticket price", unit = "USD", fallback = r"\$(\d+)")]
        price: u32,
    }
    let price = |reply| degraded::<Ticket>(reply, Finish::Unknown).ok().map(|ticket| ticket.price);
    assert_eq!([price("The price is A$45."), price("Price: S$45")], [None; 2]);
    assert_eq!([price("A ticket costs $45."), price("The total price is $45.")], [Some(45); 2]);
}

#[test]
fn a_total_is_the_value_of_a_field_that_counts_its_things() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Stay {
        #[llm(desc = "入住晚数", fallback = r"(\d+)晚")]
        nights: u32,
    }
    assert_eq!(degraded::<Stay>("一共3晚。", Finish::Unknown), Ok(Stay { nights: 3 }));
    assert!(degraded::<Listing>("一共5星", Finish::Unknown).is_err());
}

#[test]
fn lenient_fallback_drops_an_unknown_key_of_broken_json_as_of_any() {
    let gdp =
        |reply| Figures::parse_with_fallback(reply, &Options::lenient()).ok().map(|parsed| parsed.value.gdp);
    for reply in [
        r#"{"gdp": 5, "population": 6, "growth": NaN}"#,
        r#"{"city": "北京", "gdp": 5, "population": 6, "growth": 5+2}"#,
        r#"{"city": , "gdp": 5, "population": 6}"#,
    ] {
        assert_eq!(gdp(reply), Some(5.0), "{reply}");
        assert!(figures(reply).is_err(), "{reply}");
    }
    for reply in [
        r#"{"gdp": 5, "population": 6, "口径": "万亿元", "growth": NaN}"#,
        r#"{"gdp": 5, "population": 6, "growth": @, "口径": "万亿元"}"#,
        r#"{"gdp": 5, "population": 6, "note": "数值以美"#,
        r#"{"gdp": 5, "population": 6, "unit": "#,
        r#"{"gdp": 5, "population": 6, "city": "北京", "unit""#,
        r#"{"gdp": 5, "population": 6, "note": "万亿元"；}"#,
    ] {
        assert_eq!(gdp(reply), None, "{reply}");
    }
}

#[test]
fn a_labelled_pattern_reads_members_that_lack_their_comma() {
    #[derive(Debug, LlmSchema)]
    struct City {
        #[llm(fallback = r#"name"?:\s*"([^"]+)""#)]
        name: String,
        #[llm(fallback = r#"gdp"?:\s*([\d.]+)"#)]
        gdp: f64,
    }
    let city = degraded::<City>(r#"{"name": "北京" "gdp": 43760.7}"#, Finish::Unknown).unwrap();
    assert_eq!((city.name.as_str(), city.gdp), ("北京", 43760.7));
}
