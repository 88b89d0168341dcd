//! Units and currencies that are known only by the shape of their names, or by where they stand.

use llm_schema::{Field, LlmSchema, Schema};

use super::{Lease, deposit, takes_price};
use crate::support::strict_errors;

#[test]
fn a_name_beside_a_measure_is_its_unit_unless_it_is_understood() {
    for word in
        ["stone", "克拉", "担", "imperial", "英制", "slugs", "tola", "IU", "mL", "troy grains", "石", "英吨"]
    {
        assert_eq!(deposit(&format!("\"weight\": 5 // {word}")), Err("syntax".into()), "{word}");
    }
    for word in ["grand", "(quid)", "Bucks", "Kenyan shillings", "美分", "units", "吊", "złoty", "Kč", "Tsd."]
    {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {word}")), Err("syntax".into()), "{word}");
    }
    assert_eq!(deposit(r#""weight": 5, "system": "imperial""#), Err("unknown_field system".into()));
    for word in "押金,房租,已付,季付,约,全年,两块,北京,approx.,total,base,RMB,deposits,refundable,negotiated,officially,\
        optional,worldwide,global,油箱,calendar days,includes taxes,given,two payments,RMB/month,monthly,Beijing,VAT,each,no fees,excluding utilities,Chinese yuan,bank transfer"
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
    for (unit, own, other) in [
        ("ms", "ms", "µs"),
        ("ms", "fast", "us"),
        ("摄氏度", "C", "F"),
        ("°C", "degrees", "degrees F"),
        ("km/h", "kph", "m/s"),
        ("km/h", "km/hr", "mph"),
        ("GB", "SSD", "TiB"),
        ("%", "growth", "厘"),
        ("%", "90 percent", "basis points"),
        ("kPa", "kilopascals", "90 psi"),
        ("kPa", "KPA", "MPa"),
        ("kPa", "OK", "PSI"),
        ("kWh", "KWH", "BTU"),
        ("USD", "MSRP", "USDT"),
        ("吨", "FOB", "TEU"),
        ("mAh", "rated", "Wh"),
        ("mAh", "mah", "Ah"),
        ("mAh", "毫安时", "瓦特"),
        ("kPa", "千帕", "兆帕"),
        ("Mbps", "兆", "兆字节"),
        ("Mbps", "mbps", "MB/s"),
        ("千瓦时", "千瓦时", "兆瓦时"),
        ("万元", "万元人民币", "人民币元"),
    ] {
        assert!(takes_price(unit, "90", own) && !takes_price(unit, "90", other), "{own} {other}");
    }
    assert!(
        takes_price("stars", "4", "meh")
            && takes_price("元", "5", "人民币元")
            && takes_price("元", "5", "5元")
    );
    assert_eq!(deposit(r#""weight": 5, "given_in": "slugs""#), Err("unknown_field given_in".into()));
    assert_eq!(deposit(r#""weight": 5, "made_in": "UK""#), Ok(None));
    assert_eq!(deposit(r#""deposit": 5, "currency": "złoty""#), Err("unknown_field currency".into()));
    assert!(takes_price("人", "90", "residents") && takes_price("分", "9", "superb"));
}

#[test]
fn a_short_chinese_word_beside_a_measure_is_its_unit_unless_it_is_understood() {
    for word in "贝壳,积分,点券,钻石,列伊,坚戈,缅元,荷兰盾,银两,津巴布韦元,科威特第纳尔".split(',')
    {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {word}")), Err("syntax".into()), "{word}");
    }
    for word in "短吨,台斤,司马斤,格令,打兰,蒲式耳".split(',') {
        assert_eq!(deposit(&format!("\"weight\": 5 // {word}")), Err("syntax".into()), "{word}");
    }
    for word in "估计值,可选,必填,注释,含税,税前,待确认,见附件,来自合同,定金,保证金,合同价,深圳,武汉,最新,面议,首期,一次性,\
        可退,整数,默认值,人民币,单位元,押一付三,签约时支付的钱,固定,推测"
        .split(',')
    {
        assert_eq!(deposit(&format!("\"deposit\": 5 // {word}")), Ok(Some(5)), "{word}");
    }
    assert_eq!(deposit(r#""deposit": 5, "单位": "津巴布韦元""#), Err("unknown_field 单位".into()));
    assert!(takes_price("人", "90", "贝壳"));
}

#[test]
fn a_short_word_or_an_abbreviation_is_a_unit_unless_it_is_known_to_be_none() {
    for (unit, remarks, others) in [
        ("分钟", "烤箱 焖煮", "时辰 刻钟 帧"),
        ("ms", "RTT TTFB warm", "ticks ns usec milli hhmm epoch"),
        ("km", "loop GPS easy", "klicks NM nmi NMI yard YDS MLS verst fath zorp 英寻"),
        ("GB", "gigs NTFS", "megs sectors GiB MIB mbit octet"),
        ("kg", "OEM cargo dog", "CWT LBM"),
        ("小时", "SLA ETA", "FTE"),
        ("万人", "户籍", "口"),
        ("万人次", "万人", "万户"),
        ("mg", "TID FDA 片剂", "IU"),
        ("USD", "IPO hotel 公寓 左右 第二页 法定货币", "ETH LPA SOL ARS PHP PEN"),
        ("L", "full", "gal BBL"),
    ] {
        remarks.split(' ').for_each(|remark| assert!(takes_price(unit, "9", remark), "{remark}"));
        others.split(' ').for_each(|other| assert!(!takes_price(unit, "9", other), "{other}"));
    }
}

#[test]
fn a_count_of_other_things_is_another_unit() {
    assert!(
        !takes_price("万人", "9", "万户")
            && !takes_price("万人", "9", "单位：万人次")
            && !takes_price("辆", "9", "户")
    );
    assert!(takes_price("万人", "9", "万名") && takes_price("台", "9", "个") && takes_price("元", "9", "户"));
    let schema =
        Schema::object("City").field(Field::new("size", f64::llm_schema()).unit("万人")).build().unwrap();
    assert!(schema.parse_lenient(r#"{"size": 320, "unit": "万户"}"#).is_err());
}

#[test]
fn a_unit_may_be_given_as_what_the_figure_is_reckoned_in() {
    assert!(!takes_price("千克", "6", "按斤算") && takes_price("千克", "6", "按千克算"));
    for comment in ["in minor units", "当地货币", "外币", "Canadian", "Rand"] {
        assert!(!takes_price("USD", "40", comment), "{comment}");
    }
    assert!(takes_price("USD", "40", "in whole units") && takes_price("元", "40", "不收外币"));
}

#[test]
fn prose_may_name_a_second_currency_that_was_ignored() {
    let is_read = |prose| Lease::parse(&format!("{{\"name\": \"甲\", \"deposit\": 5}}\n{prose}")).is_ok();
    assert!(is_read("The lease also shows the sum in euros, which I ignored."));
    assert!(!is_read("The sum is in euros, which I ignored."));
    assert!(!is_read("The sum is in euros. It also lists a fee, which I ignored."));
}

#[test]
fn a_currency_changes_no_measure_of_another_kind() {
    let takes = |unit, members: &str| {
        let schema = Schema::object("Item").field(Field::new("size", f64::llm_schema()).unit(unit));
        schema.build().unwrap().parse_lenient(&format!(r#"{{"size": 5, {members}}}"#)).is_ok()
    };
    assert!(takes("cm", r#""price": 9, "currency": "EUR""#) && takes("千克", r#""币种": "日元""#));
    assert!(!takes("元/千克", r#""currency": "EUR""#) && !takes("万", r#""currency": "EUR""#));
    assert!(!takes("ms", r#""granularity": "s""#) && takes("s", r#""granularity": "s""#));
}

#[test]
fn a_symbols_case_tells_bits_from_bytes_and_milli_from_mega() {
    for (unit, other) in [("Mbps", "MBps"), ("MB", "Mb"), ("Gb", "GB"), ("mW", "MW"), ("MPa", "mPa")] {
        let schema = Schema::object("Link").field(Field::new("rate", f64::llm_schema()).unit(unit));
        let schema = schema.build().unwrap();
        for form in ["5 // UNIT\n", "5 // in UNIT\n", "5 // 单位：UNIT\n", r#"5, "unit": "UNIT""#] {
            let takes = |unit: &str| {
                schema.parse_lenient(&format!("{{\"rate\": {}}}", form.replace("UNIT", unit))).is_ok()
            };
            assert!(takes(unit) && takes(&unit.to_lowercase()) && !takes(other), "{form} {other}");
        }
        assert!(schema.parse_lenient(&format!(r#"{{"rate": "5 {other}"}}"#)).is_err(), "{other}");
    }
    assert!(takes_price("GBP", "5", "Gbp") && takes_price("mAh", "5", "MAH"));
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
fn a_rare_unit_is_known_by_its_parts_or_by_what_it_measures() {
    for (unit, remarks, others) in [
        ("天", "工作日 microwave league", "sprint night decade 班次 课时 世纪"),
        ("ms", "millisecond", "microsecond nanosecond 微秒 纳秒 皮秒"),
        ("km", "night kilometre", "league nautical furlong 英哩 海浬 光年 微米 步数"),
        ("MB", "兆字节", "千字节 吉字节 kibibyte megabit sector 比特"),
        ("USD", "night sprint 顺丰", "megawatt"),
        ("Mbps", "megabits 兆比特 兆", "megabytes megahertz kilobits 兆赫 千比特"),
        ("mAh", "毫安时 毫安", "毫伏 millivolts 安时"),
        ("kPa", "kilopascal 千帕", "kilobars kilonewtons 千牛 百帕 pascals"),
        ("V", "volts 伏特", "毫伏 kilovolt"),
    ] {
        remarks.split(' ').for_each(|remark| assert!(takes_price(unit, "9", remark), "{remark}"));
        others.split(' ').for_each(|other| assert!(!takes_price(unit, "9", other), "{other}"));
    }
}

#[test]
fn a_kind_that_names_another_period_is_not_dropped() {
    let rent = Field::new("rent", f64::llm_schema()).desc("月租金").unit("元");
    let schema = Schema::object("Flat").field(rent).build().unwrap();
    let takes = |member: &str| schema.parse_lenient(&format!(r#"{{"rent": 9, {member}}}"#)).is_ok();
    assert!(!takes(r#""type": "年租""#) && !takes(r#""rent_type": "日租""#));
    assert!(!takes(r#""计价方式": "按平方米""#) && takes(r#""计价方式": "按月""#));
    assert!(takes(r#""type": "月租""#) && takes(r#""type": "整租""#) && takes(r#""parking": "年租""#));
}

#[test]
fn words_around_a_scale_or_a_currency_do_not_hide_it() {
    for comment in [
        "$M",
        "in $mm",
        "$B",
        "Canadian $",
        "Canadian, not US",
        "not USD",
        "in the local currency",
        "minor units, as usual",
        "in the smallest currency unit",
        "the bill is priced in Kenyan shillings",
        "当地货币，未换算",
        "按合同用澳门的葡币结算",
    ] {
        assert!(!takes_price("USD", "9", comment), "{comment}");
    }
    for comment in
        ["Total $", "not EUR", "rental unit", "in Boston, I think", "the bill is priced in US dollars"]
    {
        assert!(takes_price("USD", "9", comment), "{comment}");
    }
    assert!(takes_price("million USD", "9", "$M") && takes_price("mm", "9", "mm"));
}

#[test]
fn a_sum_for_several_periods_or_for_each_square_metre_is_no_monthly_rent() {
    let rent = Field::new("rent", f64::llm_schema()).desc("月租金").unit("元");
    let schema = Schema::object("Flat").field(rent).build().unwrap();
    let takes = |comment: &str| schema.parse_lenient(&format!("{{\"rent\": 9 // {comment}\n}}")).is_ok();
    for comment in
        "per annum,p.a.,for the whole year,12-month total,一整年的,半年的租金,三个月合计,每平米,元/平米,每晚,每人,per night"
            .split(',')
    {
        assert!(!takes(comment), "{comment}");
    }
    for comment in "一个月合计,半年付,三个月一付,每间,元/月,raised last year".split(',') {
        assert!(takes(comment), "{comment}");
    }
}

#[test]
fn a_moment_is_no_unit() {
    for comment in ["born last month", "two months ago", "older in three months"] {
        assert!(takes_price("years", "9", comment), "{comment}");
    }
    assert!(!takes_price("years", "9", "in months") && !takes_price("years", "9", "nine months"));
}

#[test]
fn a_unit_counts_with_stops_or_a_power_and_after_the_last_bracket() {
    for comment in ["sq. ft.", "in sq.ft.", "ft²", "ft2", "yd²", "mi²"] {
        assert!(!takes_price("平方米", "9", comment), "{comment}");
    }
    assert!(takes_price("平方米", "9", "m²") && !takes_price("立方米", "9", "ft³"));
    assert!(
        !takes_price("g", "9", "troy ounces, as on the label")
            && takes_price("g", "9", "net grams, as on the label")
    );
    for comment in ["// PLN", "// grand", "/* 积分 */", "# Kenyan shillings"] {
        assert_eq!(
            strict_errors::<Lease>(&format!(r#"{{"name": "甲", "deposit": 5}} {comment}"#)),
            "ambiguous",
            "{comment}"
        );
    }
    assert!(Lease::parse(r#"{"name": "甲", "deposit": 5} // done"#).is_ok());
}

#[test]
fn a_value_that_is_restated_or_called_a_fraction_is_refused() {
    assert!(!takes_price("元", "3", "即30000") && !takes_price("USD", "3", "i.e. 3,000"));
    assert!(takes_price("万元", "3", "即30000") && takes_price("元", "3", "= 3"));
    assert!(!takes_price("%", "0.052", "decimal") && takes_price("%", "5.2", "decimal"));
    let schema =
        Schema::object("Loan").field(Field::new("rate", f64::llm_schema()).unit("%")).build().unwrap();
    let takes =
        |rate: f64, member: &str| schema.parse_lenient(&format!(r#"{{"rate": {rate}, {member}}}"#)).is_ok();
    for member in [r#""is_percent": false"#, r#""as_ratio": true"#, r#""形式": "小数""#] {
        assert!(!takes(0.052, member) && takes(5.2, member), "{member}");
    }
}

#[test]
fn a_unit_inside_another_quantity_or_an_address_is_its_own() {
    for member in [r#""exports": {"value": 21, "unit": "亿美元"}"#, r#""home": {"unit": "4B"}"#] {
        assert_eq!(deposit(&format!(r#""deposit": 5, {member}"#)), Ok(Some(5)), "{member}");
    }
    for member in [
        r#""sum": {"value": 5, "unit": "万元"}"#,
        r#""meta": {"year": 2023, "unit": "万元"}"#,
        r#""meta": {"unit": "10K"}"#,
    ] {
        assert!(deposit(&format!(r#""deposit": 5, {member}"#)).is_err(), "{member}");
    }
}

#[test]
fn a_unit_price_is_for_one_thing_and_in_its_own_money() {
    let price = Field::new("price", f64::llm_schema()).desc("Unit price").unit("USD");
    let schema = Schema::object("Item").field(price).build().unwrap();
    let takes = |rest: &str| schema.parse_lenient(&format!("{{\"price\": 9{rest}\n}}")).is_ok();
    for rest in [
        " // per dozen",
        " // per 100",
        " // per case of 24",
        " // for 12 units",
        " // grand, as on the receipt",
        r#", "note": "rand""#,
        r#", "iso4217": 156"#,
        " // 以积分支付",
        r#", "note": "PLN""#,
    ] {
        assert!(!takes(rest), "{rest}");
    }
    for rest in [" // per 1", " // for 2 people", " // per item", " // 以现金支付", r#", "language": "PHP""#]
    {
        assert!(takes(rest), "{rest}");
    }
}
