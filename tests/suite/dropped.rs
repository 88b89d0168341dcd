//! Unknown keys, comments and prose that would give a number another unit, and those that would not.

mod fields;

use llm_schema::{Field, LlmSchema, Options, Schema};
use llm_schema_tests::types::{CityData, Ranking};

use crate::support::{lenient, lenient_errors, read, strict_errors, summary};

#[derive(Debug, PartialEq, LlmSchema)]
struct Lease {
    name: String,
    #[llm(desc = "押金", unit = "元")]
    deposit: Option<u32>,
    #[llm(unit = "千克")]
    weight: Option<u32>,
    address: Option<Address>,
}

#[derive(Debug, PartialEq, LlmSchema)]
struct Address {
    street: String,
}

/// The deposit, or the issues, of a lease with this after its name.
fn deposit(members: &str) -> Result<Option<u32>, String> {
    let reply = format!("{{\"name\": \"甲\", {members}\n}}");
    read::<Lease>(&reply, &Options::lenient()).map(|lease| lease.deposit).map_err(|error| summary(&error))
}

#[test]
fn a_key_that_gives_another_unit_is_refused() {
    for (key, value) in [
        ("unit", r#""万元""#),
        ("币种", r#""日元""#),
        ("currency_code", r#""XYZ""#),
        ("deposit_unit", r#""千克""#),
        ("multiplier", "1000"),
        ("factor", "10000"),
        ("deposit_factor", "1e4"),
        ("conversion_factor", "0.001"),
        ("单位换算系数", r#""10,000""#),
        ("缩放因子", "100"),
        ("meta", r#"{"divide_by": 100}"#),
        ("sums", r#"[{"amount": 5, "code": "EUR"}]"#),
        ("priced_in", r#"["GBP"]"#),
        ("currencies", r#"["EUR"]"#),
        ("meta", r#"{"conversion_factor": 0.01}"#),
        ("系数", r#""1万""#),
        ("放大倍数", r#""10⁴""#),
        ("multiplied_by", "1000"),
        ("factor_to_apply_later", "5000"),
        ("换算系数", r#""一万""#),
        ("备注", r#""真正的押金还得乘以10000""#),
        ("in_thousands", "true"),
        ("口径", r#""万元""#),
        ("basis", r#""EUR""#),
        ("mass", r#""斤""#),
        ("remark", r#""请注意，本表中的所有金额均以港币计。""#),
        ("why", r#""The contract gives a deposit of 5 thousand.""#),
        ("meta", r#"{"source": "合同", "unit": "万元"}"#),
    ] {
        let outcome = deposit(&format!(r#""deposit": 5, "weight": 2, "{key}": {value}"#));
        assert_eq!(outcome, Err(format!("unknown_field {key}")), "{value}");
    }
    let error = Lease::parse(r#"{"name": "甲", "deposit": 5, "unit": "万元"}"#).unwrap_err();
    assert!(error.feedback().contains("应把数字换算成要求的单位"), "{}", error.feedback());
}

#[test]
fn a_power_of_ten_under_a_key_scales_the_number_that_the_key_is_about() {
    for key in
        ["times", "mult", "k", "per", "deposit_faktor", "deposit_x", "conversion_amount", "折合", "翻倍"]
    {
        assert_eq!(deposit(&format!(r#""deposit": 5, "{key}": 10000"#)), Err(format!("unknown_field {key}")));
    }
    assert!(Flat::parse_lenient(r#"{"rent": 1999, "decimals": 2}"#).is_err());
    assert_eq!(rent(r#"{"rent": 19.99, "decimals": 2}"#), Some(19.99));
    for key in ["deposit_exp10", "pow10", "power_of_ten", "zeros"] {
        assert_eq!(deposit(&format!(r#""deposit": 5, "{key}": 4"#)), Err(format!("unknown_field {key}")));
    }
    for key in [
        "salary",
        "userId",
        "views",
        "old_deposit",
        "area_sqm",
        "price_per_desk",
        "月薪",
        "餐补",
        "dpi",
        "sold",
        "deposit_limit",
        "deposit_from",
        "deposit_2022",
    ] {
        assert_eq!(deposit(&format!(r#""deposit": 5, "{key}": 10000"#)), Ok(Some(5)), "{key}");
    }
    for member in [r#""power": 4"#, r#""deposit_rank": 4"#, r#""times": 3"#, r#""usage": {"prompt": 1000}"#] {
        assert_eq!(deposit(&format!(r#""deposit": 5, {member}"#)), Ok(Some(5)), "{member}");
    }
    for member in [r#""times": "1000""#, r#""meta": {"times": 1000}"#, r#""order_of_magnitude": 6"#] {
        assert!(deposit(&format!(r#""deposit": 5, {member}"#)).is_err(), "{member}");
    }
    assert_eq!(deposit(r#""deposit": 1200, "deposit_prev": 1000"#), Ok(Some(1200)));
    assert_eq!(deposit(r#""deposit": 1000, "deposit_echo": 1000"#), Ok(Some(1000)));
    let error = Lease::parse_lenient(r#"{"name": "甲", "deposit": 5, "mult": 1000}"#).unwrap_err();
    assert!(error.to_string().contains("may scale a number"), "{error}");
}

#[test]
fn only_a_large_factor_scales_a_number_with_no_unit() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Estimate {
        mean: f64,
    }
    assert_eq!(lenient::<Estimate>(r#"{"mean": 3, "coefficient": 0.01}"#).mean, 3.0);
    assert_eq!(lenient_errors::<Estimate>(r#"{"mean": 3, "factor": 1000}"#), "unknown_field factor");
    assert_eq!(lenient_errors::<Estimate>(r#"{"mean": 3 /* 省略四个零 */}"#), "syntax");
    assert_eq!(lenient::<Estimate>(r#"{"mean": 3 /* 数组里有3个0 */}"#).mean, 3.0);
    assert_eq!(lenient::<Estimate>(r#"{"mean": 3 /* coefficient: 0.01 */}"#).mean, 3.0);
    assert_eq!(lenient_errors::<Estimate>(r#"{"mean": 3 /* factor: 1,000 */}"#), "syntax");
}

#[test]
fn a_factor_in_prose_is_refused_unless_it_is_the_working() {
    let read = |reply: &str| {
        let reply = reply.replace("{A}", r#"{"name": "甲", "deposit": 5}"#);
        Lease::parse(&reply).map(|lease| lease.deposit).map_err(|error| summary(&error))
    };
    for reply in [
        "换算系数：10000\n{A}",
        "{A} // 用之前乘以一万",
        "{A}\n注：押金需乘以10000。",
        "{A}\nNote: multiply the deposit by 10000.",
        "{A}\nAll figures must be multiplied by 10,000.",
        "{A}\n1. Conversion factor: **10000**",
        "{A}\n×10000",
        "{A}\n换算系数：0.001",
        "{A}\n已核对，押金需乘以10000。",
    ] {
        assert_eq!(read(reply), Err("ambiguous".into()), "{reply}");
    }
    for reply in [
        "Steps:\n- read the total\n- divide by 1000\n\nResult:\n{A}",
        "{A}\nI multiplied the deposit by 10000.",
        "{A}\n押金已乘以10000。",
        "{A}\nThe deposit is 5000 divided by 1000.",
        "{A}\nThe deposit is under **1000**.",
    ] {
        assert_eq!(read(reply), Ok(Some(5)), "{reply}");
    }
}

#[test]
fn a_power_of_ten_in_a_comment_scales_its_number_unless_it_is_accounted_for() {
    for comment in [
        "10000",
        "mal 10000",
        "blow this up 10,000-fold",
        "得翻10000",
        "按1万算",
        "1:10000",
        "in 1000 yuan",
        "in 1000s",
        "以1000元计",
        "以100万元为单位",
        "每单位代表1000万元",
        "per 1000 pieces",
        "乘以10的4次方",
        "×10000 (see table 3)",
        "2023年数据，需乘以10000",
        "已核对，还要乘以10000",
        "5×10000=50000",
        "已除以10000",
        "后面少写了八个零",
        "补5个0",
        "nine zeroes left off",
        "小数点右移四位",
    ] {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {comment}")), Err("syntax".into()), "{comment}");
    }
    for comment in [
        "原价1000",
        "库存10000件",
        "月租是1000",
        "注册资本1000万",
        "another flat asks 1000 yuan",
        "one of 1000 listings",
        "at most 10000",
        "范围 0 到 1000000",
        "order #10000",
        "model A1000",
        "不是1000",
        "原文0.0005万元，乘以10000",
        "5000 / 1000",
        "共3个零件",
        "no leading zeros",
        "trailing zeros removed",
        "in store",
        "rounded to the nearest 1000",
        "pack of 1000",
        "另有餐补1000",
        "metric units",
        "保留小数点后两位",
    ] {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {comment}")), Ok(Some(5)), "{comment}");
    }
    assert_eq!(deposit("\"deposit\": 9000 // 转正后10000"), Ok(Some(9000)));
    assert_eq!(deposit("\"deposit\": 899 // down from 1000"), Ok(Some(899)));
    assert_eq!(deposit("\"deposit\": 1000 // he wrote 1,000"), Ok(Some(1000)));
    assert_eq!(deposit("\"weight\": 5 // already divided by 1000"), Ok(None));
}

#[test]
fn a_comment_that_gives_another_unit_is_refused() {
    for comment in [
        "万元",
        "单位：卢布",
        "单位：贝壳",
        "USD",
        "in thousands",
        "x1000",
        "factor: 10000",
        "conversion factor: 10000",
        "换算系数：10000。",
        "multiply by 1,000",
        "需乘以1万",
        "真要用的话得乘十万",
        "换算系数：10000！",
        "×10⁴",
        "factor: 10k",
        "factor of 10 000",
        "kindly multiply by 10000 to get yuan",
        "read as this times 1000",
        "scaled down by 10000",
        "已缩小一万倍",
        "后面省略四个零",
        "three zeros dropped",
        "sorry, make that 7",
        "抱歉，看岔了，7元",
        "k",
        "即5万",
        "（美金）",
    ] {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {comment}")), Err("syntax".into()), "{comment}");
    }
    assert_eq!(deposit("/* 万元 */\n\"deposit\": 5"), Err("syntax".into()));
    assert_eq!(deposit("\"weight\": 2 // 两个公吨"), Err("syntax".into()));
    assert_eq!(deposit("\"weight\": 5 # 吨"), Err("syntax".into()));
}

const CITY: &str = r#"{"city": "北京市", "gdp": 1, "population": 2189, "avg_house_price": 6.5}"#;

#[test]
fn a_unit_outside_the_object_or_the_answer_counts_too() {
    assert_eq!(
        lenient_errors::<Ranking>(&format!(r#"{{"unit": "亿美元", "results": [{CITY}]}}"#)),
        "unknown_field unit"
    );
    assert_eq!(strict_errors::<CityData>(&format!("{CITY}\n注：GDP单位为万亿元。")), "ambiguous");
    assert_eq!(strict_errors::<CityData>(&format!("{CITY}\n（换算系数：1000）")), "ambiguous");
    assert_eq!(lenient::<CityData>(&format!("{CITY}\n系数：0.01")).gdp, 1.0);
    assert_eq!(
        lenient::<CityData>(&format!("{CITY}\n单位：GDP为亿元，人口为万人，房价为万元/平米。")).gdp,
        1.0
    );
}

#[test]
fn what_agrees_or_is_about_something_else_is_dropped() {
    for other in [
        r#", "unit": "元""#,
        r#", "currency": "CNY""#,
        r#", "unit": null"#,
        r#", "unit_price": 3"#,
        r#", "factor": 1"#,
        r#", "risk_factor": 10"#,
        r#", "risk_factor": 100"#,
        r#", "coefficient": 0.1"#,
        r#", "难度系数": 0.1"#,
        r#", "难度系数": 0.01"#,
        r#", "conversion": 0.1"#,
        r#", "conversion": 0.01"#,
        r#", "limit": 10000"#,
        r#", "business_unit": "Sales""#,
        r#", "source": "万科年报""#,
        r#", "size": "M""#,
        r#", "rent": "3000美元""#,
        r#", "why": "I checked millions of records and the second one fits best.""#,
        " // 元",
        " // 人民币",
        " // 押金，已付",
        " // 约合0.7美元",
        " // 2023年",
        " // factor: his income",
        " // risk factor: 100",
        " // 已乘以10000",
        " // 0.05乘以100",
        " // 0.005乘以1000",
        " // 无需再乘以10000",
        " // already multiplied by 1000",
        " // 上限10000",
        " // max 1000",
        " // sorry, that took a while",
        " // actually, signed in 1998",
        " // oops, nearly forgot the 5",
        " // 扣除1000后的余额",
        r#", "note": "这台显微镜可放大1000倍""#,
        r#", "method": "To get grams, multiply by 1000""#,
    ] {
        assert_eq!(deposit(&format!("\"deposit\": 5{other}")), Ok(Some(5)), "{other}");
    }
    let commented = "{\"city\": \"北京市\", // 首都\n\"gdp\": 1, // 亿元\n\"population\": 2189, // 万人\n\"avg_house_price\": 6.5 // 万元\n}";
    assert_eq!(lenient::<CityData>(commented), lenient(CITY));
}

#[test]
fn a_scale_a_bound_or_an_unknown_unit_beside_a_number_is_refused() {
    for comment in ["×10^4", "1e4", "in 000s", "in zloty", "以上", "or more"] {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {comment}")), Err("syntax".into()), "{comment}");
    }
    for member in
        [r#""in_wan": true"#, r#""exponent": 4"#, r#""deposit_in": "dong""#, r#""measure": "stone""#]
    {
        assert!(deposit(&format!(r#""deposit": 5, {member}"#)).is_err(), "{member}");
    }
    for prose in ["以下金额以万元计：", "All amounts are in USD."] {
        assert!(Lease::parse(&format!("{prose}\n{{\"name\": \"甲\", \"deposit\": 5}}")).is_err(), "{prose}");
    }
    assert_eq!(deposit("\"deposit\": 5 // in total"), Ok(Some(5)));
}

#[test]
fn a_counting_unit_leaves_a_price_as_it_is() {
    let schema =
        Schema::object("Item").field(Field::new("price", f64::llm_schema()).unit("元")).build().unwrap();
    assert!(schema.parse_lenient(r#"{"price": 5, "unit": "件"}"#).is_ok());
    assert!(schema.parse_lenient(r#"{"price": 5, "unit": "box"}"#).is_ok());
    assert!(schema.parse_lenient(r#"{"price": 5, "unit": "万件"}"#).is_err());
}

#[test]
fn a_name_beside_a_measure_is_its_unit_unless_it_is_understood() {
    for word in
        ["stone", "克拉", "担", "imperial", "英制", "slugs", "tola", "IU", "mL", "troy grains", "石", "英吨"]
    {
        assert_eq!(deposit(&format!("\"weight\": 5 // {word}")), Err("syntax".into()), "{word}");
    }
    for word in ["grand", "(quid)", "Bucks", "Kenyan shillings", "美分", "units", "吊"] {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {word}")), Err("syntax".into()), "{word}");
    }
    assert_eq!(deposit(r#""weight": 5, "system": "imperial""#), Err("unknown_field system".into()));
    for word in "押金,房租,已付,季付,约,全年,两块,北京,approx.,total,base,RMB,deposits,refundable,negotiated,officially,\
        optional,monthly,Beijing,VAT,each,no fees,excluding utilities,Chinese yuan,bank transfer"
        .split(',')
    {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {word}")), Ok(Some(5)), "{word}");
    }
    assert!(takes_price("平方米", "90", "square meters") && !takes_price("平方米", "90", "sq ft"));
    for (unit, name) in
        [("mg", "milligrams"), ("GBP", "pounds"), ("USD", "bucks"), ("分钟", "分"), ("kcal", "calories")]
    {
        assert!(takes_price(unit, "90", name) && !takes_price("EUR", "90", name), "{name}");
    }
    assert!(takes_price("人", "90", "residents") && takes_price("分", "9", "superb"));
}

#[test]
fn a_currency_counts_by_its_code_or_its_ending() {
    for remark in ["PLN", "ZAR, gross", "泰币", "越南币", "paid in PLN", "5 CZK", "以泰币计价", "zł"]
    {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {remark}")), Err("syntax".into()), "{remark}");
    }
    assert_eq!(deposit("\"weight\": 5 // paid in PLN"), Ok(None));
    for text in ["The deposit is in NGN", "5 ZAR", "₺"] {
        assert_eq!(deposit(&format!(r#""deposit": 5, "note": "{text}""#)), Err("unknown_field note".into()));
    }
    assert_eq!(strict_errors::<Lease>("{\"name\": \"甲\", \"deposit\": 5}\n注：押金以泰币计。"), "ambiguous");
    for word in ["未注明币种", "AMD list price", "VAT", "ALL", "本币", "人民币", "以人民币计", "约合3 PLN"]
    {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {word}")), Ok(Some(5)), "{word}");
    }
    for member in [r#""brand": "AMD""#, r#""category": "纪念币""#, r#""skills": ["CAD", "Revit"]"#] {
        assert_eq!(deposit(&format!(r#""deposit": 5, {member}"#)), Ok(Some(5)), "{member}");
    }
}

/// Whether a price in this unit is read, with this comment beside it.
fn takes_price(unit: &str, price: &str, comment: &str) -> bool {
    let schema = Schema::object("Item").field(Field::new("price", f64::llm_schema()).unit(unit));
    schema.build().unwrap().parse_lenient(&format!("{{\"price\": {price} // {comment}\n}}")).is_ok()
}

#[test]
fn a_scale_after_a_currencys_figure_belongs_to_it() {
    for comment in ["$25 million", "$25M Series B", "USD 25m", "the article says \"$25 million\""] {
        assert!(takes_price("USD", "25000000", comment), "{comment}");
        assert!(!takes_price("USD", "25", comment), "{comment}");
    }
    assert!(takes_price("元", "32000", "¥3.2万") && takes_price("万元", "3.2", "¥3.2万"));
    assert!(!takes_price("元", "3.2", "¥3.2万"));
}

#[test]
fn a_figure_in_chinese_numerals_counts_as_one_in_digits() {
    assert!(!takes_price("万元", "1.2", "一点二个亿") && takes_price("万元", "12000", "一点二个亿"));
    assert!(!takes_price("元", "300", "三百万") && takes_price("万元", "300", "三百万"));
}

#[test]
fn a_total_is_not_the_price_for_each_measure() {
    let takes = |description: &str, comment: &str| {
        let price = Field::new("price", f64::llm_schema()).desc(description).unit("万元");
        let schema = Schema::object("Flat").field(price).build().unwrap();
        schema.parse_lenient(&format!("{{\"price\": 4.2 // {comment}\n}}")).is_ok()
    };
    assert!(!takes("总价", "每平米单价"));
    assert!(takes("价格", "每平米单价") && takes("总价", "每平米0.1万，共42平米"));
}

#[test]
fn a_currency_with_no_entry_agrees_only_with_itself() {
    let takes = |unit, comment| takes_price(unit, "5", comment);
    for comment in ["Canadian dollars", "in Hong Kong dollars", "C$", "NT$5"] {
        assert!(!takes("USD", comment), "{comment}");
    }
    for comment in ["dollars", "In dollars", "US dollars", "U.S. dollars", "US$", "$5"] {
        assert!(takes("USD", comment), "{comment}");
    }
    assert!(takes("PLN", "PLN") && takes("PLN", "in PLN") && takes("HK$", "HK$"));
    assert!(!takes("PLN", "CZK") && !takes("PLN", "EUR"));
}

#[test]
fn a_percentage_that_is_said_to_be_another_fraction_is_refused() {
    let schema =
        Schema::object("Rate").field(Field::new("rate", f64::llm_schema()).unit("%")).build().unwrap();
    let takes = |comment: &str| schema.parse_lenient(&format!("{{\"rate\": 0.3 // {comment}\n}}")).is_ok();
    assert!(!takes("as a decimal") && !takes("千分之零点三") && !takes("小数形式"));
    assert!(takes("千分之三") && takes("one decimal") && takes("保留一位小数"));
}

#[derive(Debug, PartialEq, LlmSchema)]
struct Flat {
    #[llm(desc = "月租金", unit = "元")]
    rent: f64,
}

fn rent(reply: &str) -> Option<f64> {
    read::<Flat>(reply, &Options::lenient()).ok().map(|flat| flat.rent)
}

#[test]
fn a_unit_counts_however_it_is_given() {
    for member in [
        r#""currency_symbol": "$""#,
        r#""sign": "$""#,
        r#""备注": "单位为w""#,
        r#""rent_usd": 3"#,
        r#""rent_wan": 3"#,
        r#""raw": "3K""#,
        r#""period": "yearly""#,
        r#""range": "3-5k""#,
        r#""原文": "一共3个亿""#,
        r#""unit": "元/天""#,
    ] {
        assert_eq!(rent(&format!(r#"{{"rent": 3, {member}}}"#)), None, "{member}");
    }
    assert_eq!(deposit(r#""weight": 70, "mass_unit": "g""#), Err("unknown_field mass_unit".into()));
    for comment in [
        "即30000元",
        "30,000 yuan",
        "3w",
        "3个亿",
        "元/天",
        "单位：元/天",
        "年租",
        "per week",
        "yearly",
        "单位10k",
        "unit: 10k RMB",
        "(000s)",
        "$000s",
        "RMB'000",
        "minor units",
        "local currency",
        "placeholder, put the real one here",
        "占位",
        "按泰铢支付",
        "converted to USD",
        "单位万元，未换算为元",
        "quoted in rand",
        "三万",
        "三个亿",
        "负数",
        "原文写的是卢布，没有换算成元",
        "the lease has euros here, left unconverted",
        "all of the figures are in Swiss francs",
    ] {
        assert_eq!(rent(&format!("{{\"rent\": 3 // {comment}\n}}")), None, "{comment}");
    }
    for reply in [
        "{A}万元",
        "{A}（万元）",
        "Rent (USD): {A}",
        "{A}\n以上为美元。",
        "{A}\nAmounts are in USD, and dates were converted to ISO.",
        "{A}\n单位是万元，需换算为元。",
    ] {
        assert_eq!(rent(&reply.replace("{A}", r#"{"rent": 3}"#)), None, "{reply}");
    }
}

#[test]
fn a_plan_to_convert_or_an_offer_of_another_unit_changes_nothing() {
    let rent = |reply: &str| rent(&reply.replace("{A}", r#"{"rent": 3}"#));
    for reply in [
        "The rent is given in cents, so I need to convert it to yuan.\n{A}",
        "原文单位是万元，需要乘以10000：\n{A}",
        "{A}\nLet me know if you want it in EUR.",
        "{A}\n如需以美元计，请告诉我。",
    ] {
        assert_eq!(rent(reply), Some(3.0), "{reply}");
    }
    for reply in [
        "{A}\n单位是万元，需要换算。",
        "以下单位是万元，使用时需要换算：\n{A}",
        "Amounts are in USD, without converting:\n{A}",
        "单位是万元，需要乘以一万才是元。\n{A}",
        "{A}\nWould you like me to convert it? It is in euros.",
        "{A}\nLet me know if keeping it in euros is fine.",
        "按题目要求提取如下（单位：万元）：\n{A}",
        "Let me convert the listing to JSON, with prices in euros:\n{A}",
        "单位为美元，如需要换算成元可告诉我。\n{A}",
        "{A}\nLet me know if you need more. Note that the rent is in euros.",
        "{A}\n如需换算请告诉我，目前单位为万元。",
        "{A}\nAmounts are in USD. Let me know if that is wrong.",
    ] {
        assert_eq!(rent(reply), None, "{reply}");
    }
}

#[test]
fn a_unit_that_is_denied_converted_or_anothers_changes_nothing() {
    for member in [
        r#""salary": 4, "salary_unit": "万元""#,
        r#""单位": "某某科技有限公司""#,
        r#""unit": "month""#,
        r#""unit": "元/月""#,
        r#""rent_usd": 0.4"#,
        r#""screen": "4K""#,
        r#""bonus_period": "年""#,
        r#""position": {"x": 1000, "y": 20}"#,
    ] {
        assert_eq!(rent(&format!(r#"{{"rent": 3, {member}}}"#)), Some(3.0), "{member}");
    }
    for remark in [
        "converted from USD",
        "原文单位为万元，已换算为元。",
        "The source was in thousands; I converted it to yuan.",
        "原文以万元为单位，我已换算成元。",
        "不是美元",
        "not in thousands",
        "即0.0003万元",
        "元/月",
        "年租36",
        "年租面议",
        "as in AMD's lease",
        "paid in advance",
        "found in footer",
        "whole units",
        "年租折成月租",
        "每周打扫",
        "押金应为6000元。",
        "The deposit should be 6000.",
    ] {
        assert_eq!(rent(&format!("{{\"rent\": 3 // {remark}\n}}")), Some(3.0), "{remark}");
        assert_eq!(rent(&format!("{{\"rent\": 3}}\n{remark}")), Some(3.0), "{remark}");
    }
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Person {
        age: u8,
    }
    assert_eq!(lenient::<Person>(r#"{"age": 3, "姓": "万"}"#).age, 3);
}
