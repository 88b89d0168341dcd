//! Unknown keys, comments and prose that would give a number another unit, and those that would not.

mod corrections;
mod fields;
mod names;
mod scales;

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
        r#", "room": {"length": 3, "unit": "m"}"#,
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

/// Whether a price in this unit is read, with this comment beside it.
fn takes_price(unit: &str, price: &str, comment: &str) -> bool {
    let schema = Schema::object("Item").field(Field::new("price", f64::llm_schema()).unit(unit));
    schema.build().unwrap().parse_lenient(&format!("{{\"price\": {price} // {comment}\n}}")).is_ok()
}

#[test]
fn a_rate_for_another_period_is_refused() {
    let schema = Schema::object("Loan").field(Field::new("rate", f64::llm_schema()).desc("年利率").unit("%"));
    let schema = schema.build().unwrap();
    let takes = |comment: &str| schema.parse_lenient(&format!("{{\"rate\": 0.5 // {comment}\n}}")).is_ok();
    assert!(!takes("月息") && !takes("日利率") && !takes("per month"));
    assert!(takes("年息") && takes("月利率已折成年利率") && takes("时间不详"));
    assert!(takes_price("minutes", "45", "check after half an hour"));
}

#[test]
fn a_sum_for_another_period_is_refused_whatever_the_field_calls_it() {
    let takes = |description: &str, rest: &str| {
        let wage = Field::new("wage", f64::llm_schema()).desc(description).unit("元");
        let schema = Schema::object("Job").field(wage).build().unwrap();
        schema.parse_lenient(&format!("{{\"wage\": 300{rest}\n}}")).is_ok()
    };
    for comment in ["年薪", "时薪", "日结", "年包", "日工资", "一天", "按天", "按小时计", "按日计算"]
    {
        assert!(!takes("月工资", &format!(" // {comment}")), "{comment}");
    }
    for comment in ["月薪", "月结", "按月", "季付", "年终奖另算", "一年一调", "周末双休"]
    {
        assert!(takes("月工资", &format!(" // {comment}")), "{comment}");
    }
    assert!(!takes("月工资", r#", "计薪周期": "年""#) && !takes("月工资", r#", "薪资类型": "年薪""#));
    assert!(takes("月工资", r#", "合同周期": "一年""#) && takes("月工资", r#", "薪资类型": "月薪""#));
    assert!(takes("月租金", r#", "lease_type": "年租""#));
    for rest in [" // 每学期", " // 元/学期", " // biweekly", r#", "pay_frequency": "monthly""#] {
        assert!(!takes("每年学费", rest), "{rest}");
    }
    assert!(!takes("Total cost", " // each") && !takes("总价", " // 单价") && takes("price", " // each"));
}

#[test]
fn the_period_of_a_fields_description_is_no_other_unit() {
    let hours = Field::new("hours", f64::llm_schema()).desc("weekly working time").unit("hours");
    let schema = Schema::object("Shift").field(hours).build().unwrap();
    let takes = |rest: &str| schema.parse_lenient(&format!("{{\"hours\": 40{rest}\n}}")).is_ok();
    assert!(takes(" // per week") && takes(" // hours per week") && takes(r#", "period": "week""#));
    assert!(!takes(" // weeks") && !takes(" // per month") && !takes(r#", "period": "month""#));
}

#[test]
fn a_flag_may_name_another_system_of_units() {
    for member in [r#""imperial": true"#, r#""is_metric": false"#] {
        assert!(deposit(&format!(r#""weight": 5, {member}"#)).is_err(), "{member}");
    }
    assert_eq!(deposit(r#""weight": 5, "imperial": false, "metric": true"#), Ok(None));
}

#[test]
fn an_age_is_in_years() {
    let schema = Schema::object("Pet").field(Field::new("age", u8::llm_schema())).build().unwrap();
    let takes = |rest: &str| schema.parse_lenient(&format!("{{\"age\": 8{rest}\n}}")).is_ok();
    assert!(!takes(" // weeks") && !takes(" // 8个月") && !takes(r#", "age_unit": "months""#));
    assert!(takes(" // years") && takes(" // 周岁") && takes(" // teen") && takes(r#", "plan": "monthly""#));
}

#[test]
fn a_total_is_not_the_price_for_each_measure() {
    let takes = |description: &str, comment: &str| {
        let price = Field::new("price", f64::llm_schema()).desc(description).unit("万元");
        let schema = Schema::object("Flat").field(price).build().unwrap();
        schema.parse_lenient(&format!("{{\"price\": 4.2 // {comment}\n}}")).is_ok()
    };
    assert!(
        !takes("总价", "每平米单价")
            && !takes("单价", "总价")
            && !takes("cost per room", "for the whole flat")
    );
    assert!(takes("单价", "总价/面积") && takes("cost", "for the whole flat"));
    assert!(takes("价格", "每平米单价") && takes("总价", "每平米0.1万，共42平米"));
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
        r#""billing": "annual""#,
        r#""period": "month (in cents)""#,
        r#""details": {"unit": "kg", "times_per_day": 3}"#,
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
        "all of the amounts here are thousands",
        "时租",
        "全年",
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
        "合同的单位是万元，0.0003万元即3元。\n{A}",
        "{A}\nThe unit in the lease is cents: 300 cents = 3 yuan.",
        "{A}\nLet me know if you want it in EUR.",
        "{A}\n如需以美元计，请告诉我。",
    ] {
        assert_eq!(rent(reply), Some(3.0), "{reply}");
    }
    for reply in [
        "{A}\n单位是万元，需要换算。",
        "{A}\n单位：万元（30000 ÷ 10000 = 3）",
        "{A}\n单位：美元。每天0.1，即3元。",
        "{A}\n300分 = 3元。\n注：单位为万元。",
        "单位是万元，30000 ÷ 10000 = 3万元\n{A}",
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

#[test]
fn a_comment_that_equates_the_value_with_another_amount_is_refused() {
    for comment in
        ["即三万元", "即三万", "也就是30000", "= 30,000", "that is 3000", "= 4.5元", "= 3e4", "K RMB"]
    {
        assert!(deposit(&format!("\"deposit\": 3 // {comment}")).is_err(), "{comment}");
    }
    for comment in ["即三元", "= 3.0 元", "= 3.2元"] {
        assert_eq!(deposit(&format!("\"deposit\": 3 // {comment}")), Ok(Some(3)), "{comment}");
    }
    assert!(deposit("\"weight\": 12 // = 5.4 kg").is_err());
    assert_eq!(deposit("\"weight\": 12 // = 26.5 lb"), Ok(None));
}

#[test]
fn a_comment_that_says_the_value_is_not_in_its_unit_yet_is_refused() {
    for comment in ["个月", "3个月租金", "3 months of rent", "尚未换算", "not converted"] {
        assert!(deposit(&format!("\"deposit\": 3 // {comment}")).is_err(), "{comment}");
    }
    for comment in ["两个月租金", "3 monthly", "30天内退还", "已换算", "无需换算"] {
        assert_eq!(deposit(&format!("\"deposit\": 3 // {comment}")), Ok(Some(3)), "{comment}");
    }
}

#[test]
fn a_member_that_counts_the_sum_in_other_units_is_refused() {
    for member in [
        r#""deposit_type": "months_of_rent""#,
        r#""说明": "押金按月数计""#,
        r#""minor_units": true"#,
        r#""meta": {"scale": 1e4}"#,
    ] {
        assert!(deposit(&format!("\"deposit\": 3, {member}")).is_err(), "{member}");
    }
    for member in [
        r#""notice": "weeks""#,
        r#""in_transit": true"#,
        r#""has_units": true"#,
        r#""minor_units": false"#,
        r#""flat": {"unit": "4B"}"#,
    ] {
        assert_eq!(deposit(&format!("\"deposit\": 3, {member}")), Ok(Some(3)), "{member}");
    }
}

#[test]
fn a_negative_sum_is_compared_with_its_restatement_too() {
    let schema =
        Schema::object("Result").field(Field::new("profit", f64::llm_schema()).unit("元")).build().unwrap();
    let is_read = |member: &str| schema.parse_lenient(&format!("{{\"profit\": {member}\n}}")).is_ok();
    assert!(!is_read("-3 // = -30000") && !is_read("-3 // 即-5元"));
    assert!(is_read("-43760.7 // 即-43700元"));
}

#[test]
fn a_key_may_announce_an_unknown_currency_or_a_scale_letter() {
    for member in
        [r#""paid_in": "bitcoin""#, r#""priced_in": "doubloon""#, r#""suffix": "w""#, r#""后缀": "K""#]
    {
        assert!(deposit(&format!("\"deposit\": 3, {member}")).is_err(), "{member}");
    }
    for member in
        [r#""paid_in": "cash""#, r#""paid_in": "advance""#, r#""paid_in": "Shanghai""#, r#""suffix": "Jr""#]
    {
        assert_eq!(deposit(&format!("\"deposit\": 3, {member}")), Ok(Some(3)), "{member}");
    }
}
