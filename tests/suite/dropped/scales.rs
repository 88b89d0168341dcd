//! Factors, exponents and scale words in what would be dropped.

use llm_schema::LlmSchema;

use super::{Flat, Lease, deposit, rent, takes_price};
use crate::support::{lenient, lenient_errors, summary};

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
    assert!(["一万五", "一万五千元", "1万多"].into_iter().all(|comment| takes_price("元", "15000", comment)));
    assert!(!takes_price("元", "1", "一万二") && !takes_price("元", "5", "5万多"));
    assert!(!takes_price("元", "300", "三百万") && takes_price("万元", "300", "三百万"));
}
