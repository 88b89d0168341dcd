//! Where a text names a unit, a currency or a scale.

use std::ops::Range;
use std::sync::LazyLock;

use super::words::{self, is_han};
use super::zh::numerals::is_numeral;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Dimension {
    Money,
    Mass,
    Length,
    Area,
    Volume,
    Time,
    Ratio,
    Temperature,
    Energy,
    Data,
    /// People and things, whose measure words are interchangeable.
    Count,
}

/// Commas part the units of a dimension, and spaces the names of one unit. An underscore is a space in a name.
const UNITS: [(Dimension, &str); 11] = [
    (
        Dimension::Money,
        "元 圆 圓 块 塊 块钱 元人民币 人民币元 人民币 人民幣 yuan kuai rmb cny renminbi ¥ ￥, 角 毛, 分 cent cents fen, 便士 pence penny, \
         美元 美金 美刀 刀 usd dollar dollars bucks $, 欧元 歐元 eur euro euros €, 英镑 英鎊 gbp sterling quid £, \
         日元 日圆 円 jpy yen, 港元 港币 港幣 港纸 hkd, 台币 新台币 台幣 新台幣 twd ntd, 澳门元 澳门币 葡币 mop, 韩元 韩币 krw ₩, \
         澳元 澳币 aud, 加元 加币 cad, 新元 新币 新加坡元 sgd, 新西兰元 纽币 nzd, 法郎 瑞郎 瑞士法郎 chf franc francs, \
         卢布 rub ruble rubles rouble roubles ₽, 卢比 inr rupee rupees ₹, 泰铢 thb baht ฿, 越南盾 vnd ₫, 印尼盾 idr rupiah, \
         林吉特 令吉 马币 myr ringgit, 比索 mxn peso pesos ₱, 雷亚尔 brl, 克朗 sek nok dkk krona kronor krone kroner, 里拉 lira ₺, \
         迪拉姆 aed dirham dirhams, 比特币 btc, 兹罗提 zloty zł, 福林 forint, 格里夫纳 hryvnia ₴, 奈拉 naira ₦, \
         谢克尔 shekel shekels ₪, 里亚尔 riyal riyals, 第纳尔 dinar dinars, 先令 shilling shillings",
    ),
    (
        Dimension::Mass,
        "克 g gram grams, 千克 公斤 kg kgs kilogram kilograms kilo kilos, 毫克 mg milligram milligrams, \
         微克 mcg microgram micrograms, 吨 公吨 t ton tons tonne tonnes, 斤 市斤, 两, \
         磅 lb lbs pound pounds, 盎司 oz ounce ounces, 英石 stone, 克拉 carat carats, 担, teu, dwt",
    ),
    (
        Dimension::Length,
        "米 m meter meters metre metres, 千米 公里 km kms kilometer kilometers kilometre kilometres, \
         厘米 公分 cm centimeter centimeters centimetre centimetres, \
         毫米 mm millimeter millimeters millimetre millimetres, 里, 英里 英哩 mi mile miles, 英尺 英呎 ft foot feet, \
         英寸 英吋 吋 inch inches, 英寻, 英码 yard yards yd yds, 海里 海浬, 尺, 寸, 市丈, 弗隆, 光年",
    ),
    (
        Dimension::Area,
        "平方米 平米 平 平方 ㎡ m² sqm sq_m square_meter square_meters square_metre square_metres, \
         平方公里 平方千米 km² sq_km square_kilometers square_kilometres, 公顷 ha hectare hectares, 亩, 英亩 acre acres, \
         分地, 平方英尺 平方尺 呎 sqft sq_ft sq._ft sq.ft sq_feet sq._feet ft² ft2 square_foot square_feet, \
         平方码 sq_yd sq._yd yd² square_yards, 坪",
    ),
    (
        Dimension::Volume,
        "升 公升 l liter liters litre litres, 毫升 ml milliliter milliliters millilitre millilitres, \
         立方米 m³ cubic_meters cubic_metres, 加仑 gallon gallons gal gals, 桶 barrels bbl",
    ),
    (
        Dimension::Time,
        "毫秒 ms msec millis millisecond milliseconds, 秒 秒钟 s sec secs seconds, 分钟 min mins minute minutes, \
         小时 钟头 h hr hrs hour hours hourly, 时辰, 刻钟, 天 日 day days daily, 周 星期 week weeks weekly, 双周 fortnight fortnightly biweekly, 半月 semimonthly, \
         学期 semester semesters, \
         月 个月 month months monthly, 季 季度 quarter quarters quarterly, \
         年 岁 周岁 yr yrs year years yearly annual annually annum p.a.",
    ),
    (
        Dimension::Ratio,
        "% ％ 百分比 百分数 百分点 percent percentage pct, ‰ 千分比, 基点 bp bps basis_points, 倍, 成, 折, fraction",
    ),
    (
        Dimension::Temperature,
        "℃ °c 摄氏度 摄氏 celsius degrees_c, ℉ °f 华氏度 华氏 fahrenheit degrees_f, 开尔文 kelvin, gas_mark",
    ),
    (
        Dimension::Energy,
        "瓦 watt watts, 千瓦 kw kilowatt kilowatts, 兆瓦 mw megawatt megawatts, 千瓦时 kwh kilowatt_hours, \
         千卡 大卡 kcal kilocalories calories, 千焦 kj kilojoules, 马力 hp horsepower",
    ),
    (
        Dimension::Data,
        "字节 byte bytes, 千字节 kb kilobyte kilobytes, 兆字节 mb megabyte megabytes megs, \
         吉字节 gb gigabyte gigabytes gigs, 太字节 tb terabyte terabytes",
    ),
    (
        Dimension::Count,
        "人 人次 名 口 个 件 台 辆 户 家 次 份 股 套 只 头 册 张 箱 间 条 单 盒 瓶 袋 people persons shares \
         pcs piece pieces box boxes pack packs bottle bottles",
    ),
];

/// Names of a currency that, unlike 元, leave its scale open: "CNY" agrees with 万元.
pub(super) fn is_currency_name(name: &str) -> bool {
    !matches!(
        name,
        "元" | "圆"
            | "圓"
            | "块"
            | "塊"
            | "块钱"
            | "元人民币"
            | "人民币元"
            | "yuan"
            | "角"
            | "毛"
            | "分"
            | "cent"
            | "cents"
            | "fen"
    )
}

/// Whether two symbols are alike but for a case that makes them two units: bits and bytes, or milli and mega.
/// One that is all in lower case may be either.
pub(crate) fn differ_by_case(one: &str, other: &str) -> bool {
    let has_capital = |symbol: &str| symbol.contains(|c: char| c.is_ascii_uppercase());
    let differ = |one: &[u8], other: &[u8]| match (one, other) {
        ([b'm', rest @ ..], [b'M', same @ ..]) if rest == same => true,
        ([prefix, b'b', ..], [_, b'B', ..]) => {
            b"kKMGTP".contains(prefix) && !one.eq_ignore_ascii_case(b"gbp")
        }
        _ => false,
    };
    one.eq_ignore_ascii_case(other)
        && has_capital(one)
        && has_capital(other)
        && (differ(one.as_bytes(), other.as_bytes()) || differ(other.as_bytes(), one.as_bytes()))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Unit {
    pub dimension: Dimension,
    /// Its place among the dimension's units.
    index: usize,
}

impl Unit {
    pub const YUAN: Self = Self { dimension: Dimension::Money, index: 0 };
    /// Any currency that has no entry.
    pub const OTHER_CURRENCY: Self = Self { dimension: Dimension::Money, index: usize::MAX };
    pub const PERCENT: Self = Self { dimension: Dimension::Ratio, index: 0 };
    pub const PER_MILLE: Self = Self { dimension: Dimension::Ratio, index: 1 };
}

/// A scale word, a unit, or one after the other.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Mention {
    pub span: Range<usize>,
    /// A power of ten. None if a currency's name stands alone.
    pub scale: Option<i64>,
    pub unit: Option<Unit>,
}

impl Mention {
    pub fn is_of(&self, dimension: Dimension) -> bool {
        self.unit.is_some_and(|unit| unit.dimension == dimension)
    }
}

#[derive(Clone, Copy)]
enum Entry {
    Scale(i64),
    Unit(Unit),
}

/// The entries by their first character, longest first.
struct Table {
    buckets: Vec<Vec<(String, Entry)>>,
    /// For each character below U+10000, its bucket. The first bucket is empty.
    places: Vec<u16>,
}

impl Table {
    fn may_start(&self, first: char) -> bool {
        self.places.get(first.to_ascii_lowercase() as usize).is_some_and(|place| *place != 0)
    }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut entries: Vec<_> =
        words::scales().map(|(word, power)| (word.to_owned(), Entry::Scale(power))).collect();
    for (dimension, units) in UNITS {
        for (index, names) in units.split(',').enumerate() {
            entries.extend(
                names
                    .split_whitespace()
                    .map(|name| (name.replace('_', " "), Entry::Unit(Unit { dimension, index }))),
            );
        }
    }
    entries.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    let mut table = Table { buckets: vec![Vec::new()], places: vec![0; 1 << 16] };
    for entry in entries {
        let place = &mut table.places[entry.0.chars().next().unwrap_or_default() as usize];
        if *place == 0 {
            *place = table.buckets.len() as u16;
            table.buckets.push(Vec::new());
        }
        table.buckets[usize::from(*place)].push(entry);
    }
    table
});

/// The longest entry that `text` starts with, and its length. A Latin one is a whole word.
fn entry(text: &str) -> Option<(Entry, usize)> {
    let (first, table) = (text.chars().next()?.to_ascii_lowercase(), &*TABLE);
    let is_whole = |len: usize| {
        !first.is_ascii_alphabetic()
            || !text[len..].starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '²' | '³'))
    };
    let fits = |name: &str| {
        text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)) && is_whole(name.len())
    };
    let bucket = &table.buckets[usize::from(*table.places.get(first as usize)?)];
    bucket.iter().find(|(name, _)| fits(name)).map(|(name, entry)| (*entry, name.len()))
}

/// The unit whose name `text` starts with, and that name's length.
pub(crate) fn leading_unit(text: &str) -> Option<(Unit, usize)> {
    match entry(text)? {
        (Entry::Unit(unit), len) => Some((unit, len)),
        (Entry::Scale(_), _) => None,
    }
}

/// The unit whose name is all of `text`.
pub(crate) fn whole_unit(text: &str) -> Option<Unit> {
    leading_unit(text).filter(|(_, len)| *len == text.len()).map(|(unit, _)| unit)
}

/// The mention that is all of `text`.
pub(crate) fn whole_mention(text: &str) -> Option<Mention> {
    leading_mention(text).filter(|mention| mention.span.len() == text.len())
}

pub(crate) fn is_mention(text: &str) -> bool {
    whole_mention(text).is_some()
}

pub(crate) fn leading_mention(text: &str) -> Option<Mention> {
    mention(text, 0)
}

/// The mention that `text` has at `start`.
fn mention(text: &str, start: usize) -> Option<Mention> {
    let (first, len) = entry(&text[start..])?;
    let (span, rest) = (start..start + len, &text[start + len..]);
    let next = rest.trim_start_matches(' ');
    let next = next.strip_prefix("of ").unwrap_or(next);
    let longer = |len| start..text.len() - next.len() + len;
    Some(match (first, entry(next)) {
        (Entry::Scale(power), Some((Entry::Unit(unit), len))) => {
            Mention { span: longer(len), scale: Some(power), unit: Some(unit) }
        }
        (Entry::Scale(power), _) => Mention { span, scale: Some(power), unit: None },
        // "USD million", and 人民币万元.
        (Entry::Unit(unit), Some((Entry::Scale(power), len))) if unit.dimension == Dimension::Money => {
            let repeated =
                entry(&next[len..]).filter(|(entry, _)| matches!(entry, Entry::Unit(own) if *own == unit));
            Mention {
                span: longer(len + repeated.map_or(0, |(_, len)| len)),
                scale: Some(power),
                unit: Some(unit),
            }
        }
        (Entry::Unit(unit), _) => {
            let is_open = unit.dimension == Dimension::Money && is_currency_name(&text[span.clone()]);
            Mention { span, scale: (!is_open).then_some(0), unit: Some(unit) }
        }
    })
}

/// Every mention in a text that is all about units, such as a declared one.
pub(crate) fn mentions(text: &str) -> impl Iterator<Item = Mention> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let first = text[at..].chars().next()?;
            if let Some(found) = TABLE.may_start(first).then(|| mention(text, at)).flatten() {
                at = found.span.end;
                return Some(found);
            }
            let word = text[at..].bytes().take_while(u8::is_ascii_alphabetic).count();
            at += word.max(first.len_utf8());
        }
    })
}

/// Whether a figure goes on with this character after its scale: 1万二, 1万多.
pub(crate) fn goes_on(c: char) -> bool {
    c.is_numeric() || is_numeral(c) || c == '多'
}

/// The mentions in running text: those that are no part of another word, as 万 is of 万科.
pub(crate) fn mentions_in_prose(text: &str) -> impl Iterator<Item = Mention> {
    mentions(text).filter(|mention| {
        let (before, after) = (&text[..mention.span.start], &text[mention.span.end..]);
        // No other word starts with 泰铢, and 按 shows that it is meant.
        let is_cued_currency =
            mention.is_of(Dimension::Money) && mention.span.len() > 3 && before.ends_with(['以', '按', '用']);
        let ends = is_cued_currency
            || !after.starts_with(is_han)
            || mention.unit.is_none()
                && before.ends_with(|c: char| c.is_ascii_digit())
                && after.starts_with(goes_on)
            || after.starts_with(['计', '算', '卖', '为', '整', '每', '结', '报', '的', '表']);
        let starts = text[mention.span.clone()].chars().count() > 1
            || !before.ends_with(is_han)
            || before.ends_with(['为', '是', '以', '按', '每', '位', '用', '即', '成'])
            || before.ends_with('个') && mention.unit.is_none();
        starts && ends && !before.ends_with('\'')
    })
}
