//! What the names of rarer units are made of: a size and a base, as in `kPa`, "kilopascal" and 千帕.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::units::{Dimension, whole_unit};

/// A symbol, and the words for it.
type Part = (&'static str, &'static [&'static str]);

const SIZES: [Part; 10] = [
    ("p", &["pico", "皮"]),
    ("n", &["nano", "纳"]),
    ("µ", &["micro", "微"]),
    ("m", &["milli", "毫"]),
    ("c", &["centi", "厘"]),
    ("h", &["hecto", "百"]),
    ("k", &["kilo", "kibi", "千"]),
    ("M", &["mega", "mebi", "兆"]),
    ("G", &["giga", "gibi", "吉"]),
    ("T", &["tera", "tebi", "太"]),
];

const BASES: [Part; 13] = [
    ("Pa", &["pascal", "帕", "帕斯卡"]),
    ("bar", &["bar", "巴"]),
    ("A", &["amp", "ampere", "安", "安培"]),
    ("Ah", &["amp hour", "ampere hour", "安时", "安"]),
    ("V", &["volt", "伏", "伏特"]),
    ("Wh", &["watt hour", "瓦时"]),
    ("Hz", &["hertz", "赫", "赫兹"]),
    ("N", &["newton", "牛", "牛顿"]),
    ("J", &["joule", "焦", "焦耳"]),
    ("Ω", &["ohm", "欧", "欧姆"]),
    ("F", &["farad", "法", "法拉"]),
    ("mol", &["mole", "摩", "摩尔"]),
    ("bps", &["bit", "比特", "位"]),
];

/// Everyday words that also measure one kind of quantity.
const EVERYDAY: [(Dimension, &str); 3] = [
    (
        Dimension::Time,
        "night sprint decade century millennium session lesson \
         班次 课时 学时 节课 人月 人年 世纪 回合 赛季",
    ),
    (Dimension::Length, "league storey furlong fathom parsec stride 步数 楼层 街区 站地"),
    (Dimension::Data, "page word nibble sector packet cluster 比特 扇区 字符"),
];

const LONGEST_EVERYDAY: usize = 10;

/// The kind of quantity that an everyday word also measures.
pub(crate) fn measured_by(word: &str) -> Option<Dimension> {
    static KINDS: LazyLock<HashMap<&str, Dimension>> = LazyLock::new(|| {
        EVERYDAY.iter().flat_map(|(kind, names)| names.split(' ').map(|name| (name, *kind))).collect()
    });
    (word.len() <= LONGEST_EVERYDAY).then(|| KINDS.get(word).copied())?
}

/// The symbol of the size that a name starts with, and the rest.
fn split_size(name: &str) -> Option<(&'static str, &str)> {
    SIZES
        .iter()
        .find_map(|(symbol, words)| Some((*symbol, words.iter().find_map(|word| name.strip_prefix(word))?)))
}

fn names_base(name: &str, (_, words): &Part) -> bool {
    words.contains(&name) || name.strip_suffix('s').is_some_and(|singular| words.contains(&singular))
}

/// Whether the name is a size before a unit, as "microsecond" is and "microwave" is not.
pub(crate) fn is_sized_unit(name: &str) -> bool {
    split_size(&name.to_ascii_lowercase()).is_some_and(|(_, rest)| {
        rest == "second" || whole_unit(rest).is_some() || BASES.iter().any(|base| names_base(rest, base))
    })
}

/// Whether the name is the symbol in words. None if the symbol's parts are not known.
pub(crate) fn spells_out(name: &str, symbol: &str) -> Option<bool> {
    let base = |rest: &str| BASES.iter().find(|(own, _)| *own == rest);
    let sized = || SIZES.iter().find_map(|(size, _)| Some((*size, base(symbol.strip_prefix(size)?)?)));
    let (size, base) = base(symbol).map(|base| ("", base)).or_else(sized)?;
    let name = name.to_lowercase();
    let (said, rest) = split_size(&name).unwrap_or(("", &name));
    // A size alone leaves the base as it is: 兆 for `Mbps`.
    Some(said == size && (rest.is_empty() || names_base(rest, base)))
}
