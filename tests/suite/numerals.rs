//! Chinese numerals and amounts of money.

use llm_schema::{Field, LlmSchema, Options, Schema};
use proptest::prelude::*;
use rust_decimal::Decimal;
use serde_json::json;

use crate::support::{lenient, property, read, strict_errors, summary};

#[derive(Debug, Default, LlmSchema)]
#[serde(default)]
struct Figures {
    plain: Option<Decimal>,
    count: Option<i64>,
    #[llm(unit = "元")]
    yuan: Option<Decimal>,
    #[llm(unit = "万元")]
    wan: Option<Decimal>,
    #[llm(unit = "千元")]
    qian: Option<Decimal>,
    #[llm(unit = "人民币亿元")]
    yi: Option<Decimal>,
    #[llm(unit = "万元/平米")]
    rate: Option<Decimal>,
    #[llm(unit = "美元")]
    dollars: Option<Decimal>,
    #[llm(unit = "千克")]
    weight: Option<Decimal>,
    #[llm(unit = "分")]
    score: Option<Decimal>,
    #[llm(unit = "%")]
    percent: Option<Decimal>,
}

/// The field's value with its decimal places, or the issues.
fn outcome(key: &str, written: &str) -> String {
    match read::<Figures>(&json!({ key: written }).to_string(), &Options::lenient()) {
        Ok(Figures { plain, count, yuan, wan, qian, yi, rate, dollars, weight, score, percent }) => {
            let all =
                [plain, count.map(Decimal::from), yuan, wan, qian, yi, rate, dollars, weight, score, percent];
            all.into_iter().flatten().map(|value| value.to_string()).collect()
        }
        Err(error) => summary(&error),
    }
}

/// `cases` are `written=value`, with `|` between them.
#[track_caller]
fn reads(key: &str, cases: &str) {
    for (written, value) in cases.split('|').map(|case| case.trim().split_once('=').unwrap()) {
        assert_eq!(outcome(key, written), value, "{written}");
    }
}

#[track_caller]
fn refuses(key: &str, cases: &str) {
    for written in cases.split('|').map(str::trim) {
        assert_eq!(outcome(key, written), format!("type {key}"), "{written}");
    }
}

#[test]
fn numerals_are_read_exactly() {
    reads(
        "plain",
        "零=0 | 两=2 | 十=10 | 十五=15 | 廿五=25 | 一百十五=115 | 两千零八十=2080 | 一千二十=1020 | 十万=100000
        | 一万二千=12000 | 一万零二=10002 | 兩萬=20000 | 壹拾參=13 | 三千万零八=30000008 | 一亿零五千=100005000
        | 一万二千亿=1200000000000 | 1万2千=12000 | 1万2000=12000 | 3千500=3500 | 1万零50=10050 | 3亿500万=305000000
        | 1亿2345.6万=123456000 | 三点一四=3.14 | 零點五零=0.50 | 两点五万=25000 | 零点五亿=50000000 | 负十二=-12
        | 負3=-3 | -1万2千=-12000 | 零下五=-5 | 二〇二四=2024 | 一九九八=1998",
    );
    reads("count", "一点五万=15000 | 三点零=3");
    refuses("count", "三点五");
}

#[test]
fn a_numeral_with_two_readings_or_none_is_refused() {
    let doubtful = "一两万 | 两三百 | 三四十 | 十七八 | 七八 | 一二三 | 十几万 | 几十 | 数百 | 三千多 | 十余万 | 十来万 | 约三千
        | 三千左右 | 三到五 | 一万半 | 半 | 一万二 | 一百五 | 1万2 | 1万25 | 3千5 | 3千50 | 一千五万 | 一万五亿 | 一亿五千
        | 3亿5000 | 二十二十 | 一百二千 | 一万二万 | 一亿一亿 | 一万万 | 一百零二十 | 二十零五 | 一万零二千 | 一百零 | 零五
        | 零万 | 一千零零五 | 两十 | 十两 | 万 | 百万 | 千 | 万一 | 1万20000 | 1万 2千 | 三点 | 点五 | 三点十四 | 3点14
        | 三点五十 | 三点五万二 | 三点一点四 | 两点半 | 三分之一 | 负 | 负负三 | -负三 | 负-3 | 一兆 | 第三 | 五5 | 5五";
    refuses("plain", doubtful);
    refuses("yuan", doubtful);
    refuses("plain", "4万 | 3个亿 | 五元 | 壹万元整 | 百分之五 | 五个");
}

#[test]
fn money_keeps_its_written_places() {
    reads(
        "yuan",
        "壹万贰仟元整=12000 | 叁萬圓正=30000 | 拾万元=100000 | 壹万贰仟整=12000 | 壹拾万零柒仟元伍角叁分=107000.53
        | 壹仟陆佰捌拾元零叁角贰分=1680.32 | 伍元零捌分=5.08 | 伍元零角捌分=5.08 | 伍元伍角整=5.5 | 伍元零角零分=5.00
        | 伍角=0.5 | 捌分=0.08 | 伍角叁分=0.53 | 零元整=0 | 3元5角=3.5 | 三块五毛=3.5 | 两块钱=2 | 1万2千元=12000
        | 3個億=300000000 | 12000元整=12000 | 12.50元=12.50 | 0.00元=0.00 | 1.50万元=15000 | 负壹佰元整=-100
        | （负数）壹佰圆整=-100 | ⊗壹佰圆整=100 | 人民币（大写）：壹佰元整=100",
    );
    reads("wan", "1.50万元=1.50 | 一点五零万元=1.50 | 12300元=1.23 | 壹万贰仟元伍角=1.20005");
    refuses(
        "yuan",
        "万元 | 元整 | 整 | 三块五 | 3元5 | 五元多 | 3.5元2角 | 5元12角 | 五分三角 | 五元三元 | 十分 | 伍元伍角伍厘",
    );
}

#[test]
fn the_declared_currency_may_be_named_before_or_after() {
    reads(
        "yuan",
        "RMB 12,000.00=12000.00 | rmb12000=12000 | 12000 CNY=12000 | 人民币十万元=100000 | 人民幣壹佰圓整=100
        | RMB¥5=5 | ￥5.00元=5.00 | 5¥=5 | 5元人民币=5 | 5元整（人民币）=5 | -¥5=-5 | ¥-5=-5 | +¥5=5 | 人民币负伍元=-5",
    );
    reads("wan", "人民币1.2亿元=12000 | RMB 12,000=1.2 | 300万人民币=300 | 叁佰万元整=300");
    reads("yi", "1.2万亿元=12000 | CNY 5000万=0.5");
    reads("rate", "人民币65000元/平米=6.5 | ¥6.5万=6.5 | 六万五千元/平米=6.5");
    reads("dollars", "壹万贰仟美元=12000 | USD 1,200.50=1200.50 | $5=5");
    refuses(
        "yuan",
        "壹万贰仟美元 | $5 | USD 5 | 5 USD | 港币100元 | 100港元 | 100日元 | JPY ¥5 | ¥5美元 | 5元(美元) | 新台币壹万元整
        | 人民币 | 元5 | -¥-5 | - 5元 | 5元/天",
    );
    refuses("dollars", "5元 | ¥5 | 伍元伍角 | 五角");
    refuses("rate", "6.5万元 | ¥65000 | 6.5万元/天");
    refuses("weight", "¥5 | 5元千克");
}

#[test]
fn three_places_of_a_currency_that_groups_by_points_have_two_readings() {
    let is_read = |unit: &str, written: &str| {
        let schema = Schema::object("Grant").field(Field::new("budget", f64::llm_schema()).unit(unit));
        schema.build().unwrap().parse_lenient(&json!({"budget": written}).to_string()).is_ok()
    };
    assert!(!is_read("EUR", "12.500 €") && !is_read("EUR", "EUR 12.500") && !is_read("VND", "50.000₫"));
    assert!(is_read("EUR", "12.50 €") && is_read("EUR", "€0.125") && is_read("EUR", "€12,500"));
    assert!(is_read("USD", "$12.500") && is_read("欧元", "1.250万欧元") && is_read("分", "1.125分"));
}

#[test]
fn an_amount_given_twice_has_to_agree() {
    reads("yuan", "人民币壹万贰仟元整（¥12,000.00）=12000.00 | 12000元（大写：壹万贰仟元整）=12000");
    refuses("yuan", "壹万贰仟元整（¥1,200.00） | 壹万元（$10000） | 5（万元） | 5元（含税） | (5元)");
}

#[test]
fn a_numeral_meets_the_scale_of_its_unit() {
    reads("wan", "三十八=38 | 二千一百八十九=2189 | 两万=2 | 一亿二千万=12000 | 五千元=0.5");
    refuses("wan", "五千 | 一万二千 | 一万零五百一十 | 1万2千");
    reads("qian", "五千元=5 | 两万=20");
    refuses("qian", "五千");
    reads("weight", "五千克=5 | 两千五百千克=2500 | 三十五=35");
    refuses("weight", "五千 | 两万 | 十万零五千克 | 五克");
    reads("score", "八十五分=85 | 九点五分=9.5 | 五分=5");
    reads(
        "percent",
        "百分之十三=13 | 百分之零点五=0.5 | 百分之百=100 | 百分之两百=200 | 百分之13=13 | 负百分之五=-5 | 百分之负五=-5 | 千分之五=0.5",
    );
    refuses("percent", "百分之十几 | 百分之三四十 | 百分之 | 三成 | 负百分之负五");
    refuses("yuan", "百分之五");
}

#[test]
fn only_lenient_reading_takes_numerals_and_says_so() {
    assert_eq!(strict_errors::<Figures>(r#"{"count": "十二", "yuan": "拾元整"}"#), "type count, type yuan");
    let notes = Figures::parse_lenient(r#"{"count": "十二", "yuan": "拾元整"}"#).unwrap().notes;
    let notes: Vec<_> = notes.iter().map(ToString::to_string).collect();
    assert_eq!(
        notes.iter().filter(|note| note.contains("十二") || note.contains("拾元整")).count(),
        2,
        "{notes:?}"
    );
    assert_eq!(lenient::<Figures>("{yuan: 壹佰元整}").yuan, Some(100.into()));
}

#[test]
fn a_pattern_takes_no_part_of_a_numeral() {
    #[derive(Debug, LlmSchema)]
    struct Bill {
        #[llm(desc = "合计", unit = "元", fallback = "([一二三五十壹贰伍拾佰]+)元")]
        total: f64,
    }
    let total =
        |reply| Bill::parse_with_fallback(reply, &Options::lenient()).ok().map(|bill| bill.value.total);
    assert_eq!(total("合计壹佰贰拾元整。"), Some(120.0));
    for reply in ["合计壹佰元伍角。", "合计玖仟壹佰元。", "合计三点五元。", "合计几十元。"]
    {
        assert_eq!(total(reply), None, "{reply}");
    }
}

/// The digits from zero to nine, then 十, 百, 千, 万 and 亿.
const SCRIPTS: [&str; 3] =
    ["零一二三四五六七八九十百千万亿", "零壹贰叁肆伍陆柒捌玖拾佰仟万亿", "零壹貳參肆伍陸柒捌玖拾佰仟萬億"];

fn spell(number: u64, script: &[char]) -> String {
    let scales = [(100_000_000, 14), (10_000, 13), (1000, 12), (100, 11), (10, 10)];
    let Some((size, word)) = scales.into_iter().find(|(size, _)| number >= *size) else {
        return script[number as usize].to_string();
    };
    let low = match number % size {
        0 => String::new(),
        low if low < size / 10 => format!("零{}", spell(low, script)),
        low => spell(low, script),
    };
    format!("{}{}{low}", spell(number / size, script), script[word])
}

fn spell_money(fen: u64, script: &[char]) -> String {
    let (yuan, digit) = (spell(fen / 100, script), |digit: u64| script[digit as usize]);
    match (fen / 10 % 10, fen % 10) {
        (0, 0) => format!("{yuan}元整"),
        (0, fen) => format!("{yuan}元零{}分", digit(fen)),
        (jiao, 0) => format!("{yuan}元{}角", digit(jiao)),
        (jiao, fen) => format!("{yuan}元{}角{}分", digit(jiao), digit(fen)),
    }
}

#[test]
fn what_is_spelled_reads_back() {
    // Zeros are what makes spelling hard, so half the digits are.
    let digits = prop::collection::vec(prop_oneof![Just(0), 0..10u64], 1..=16);
    property(1000, (digits, 0..SCRIPTS.len()), |(digits, script)| {
        let number = digits.iter().fold(0, |number, digit| number * 10 + digit);
        let script: Vec<_> = SCRIPTS[script].chars().collect();
        let spelled = spell(number, &script);
        prop_assert_eq!(outcome("count", &spelled), number.to_string(), "{}", spelled);
        let negative = outcome("plain", &format!("负{spelled}点{}", script[7]));
        prop_assert_eq!(negative, format!("-{number}.7"), "{}", spelled);
        let (money, amount) = (spell_money(number, &script), Decimal::new(number as i64, 2));
        prop_assert_eq!(outcome("yuan", &money), amount.normalize().to_string(), "{}", money);
        let in_wan = Decimal::new(number as i64, 6);
        prop_assert_eq!(outcome("wan", &format!("人民币{money}")).parse().ok(), Some(in_wan), "{}", money);
        Ok(())
    });
}

#[test]
fn any_run_of_numerals_gives_a_value_or_an_issue() {
    let pieces: Vec<_> = "零一二两九十百千万亿点负元角分整之几059.,-¥( )".chars().collect();
    property(2000, prop::collection::vec(prop::sample::select(pieces), 1..8), |text| {
        let outcome = outcome("yuan", &String::from_iter(text));
        prop_assert!(outcome.is_empty() || outcome.ends_with("yuan") || outcome.parse::<Decimal>().is_ok());
        Ok(())
    });
}
