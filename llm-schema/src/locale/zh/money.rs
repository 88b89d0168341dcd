//! What stands around an amount of money: a currency's names, and the labels of invoices and contracts.

use crate::locale::units::{Unit, is_currency_name, leading_unit};

/// These come before an amount and change nothing. An invoice has ⊗ so that no digit can be added.
const LABELS: [&str; 11] =
    ["(大写)", "(大寫)", "(小写)", "(小寫)", "大写", "大寫", "小写", "小寫", ":", "⊗", "ⓧ"];
/// A credit note's sign comes first.
const MINUS: [&str; 5] = ["(负数)", "(負數)", "负", "負", "-"];
/// No ending such as ` 元整 (人民币)` has more characters.
const LONGEST_ENDING: usize = 20;

/// An amount without what stood around it.
pub(crate) struct Amount<'a> {
    pub negative: bool,
    pub number: &'a str,
    pub is_named_before: bool,
    pub is_named_after: bool,
}

/// Takes the labels and the names of `currency` off `text`, whose full-width signs are narrowed.
/// Another currency's name stays in the number, and so spoils it.
pub(crate) fn amount(mut text: &str, currency: Unit) -> Amount<'_> {
    let (mut negative, mut is_named_before) = (false, false);
    loop {
        text = text.trim_start();
        let past = |words: &[&str]| words.iter().find_map(|word| text.strip_prefix(word));
        // In "- 5元", the hyphen may be a bullet.
        let may_be_minus =
            !negative && !text.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_whitespace));
        if let Some(rest) = past(&LABELS) {
            text = rest;
        } else if let Some(rest) = past(&MINUS).filter(|_| may_be_minus) {
            (text, negative) = (rest, true);
        } else if let Some(rest) = past_name(text, currency, is_currency_name) {
            (text, is_named_before) = (rest, true);
        } else if let Some(rest) =
            text.strip_prefix('+').filter(|rest| rest.starts_with(['¥', '￥']) && !negative)
        {
            text = rest;
        } else {
            break;
        }
    }
    let starts = text.char_indices().rev().take(LONGEST_ENDING);
    let endings = starts.filter_map(|(at, _)| Some((at, ending(&text[at..], currency)?)));
    let (end, is_named_after) = endings.last().unwrap_or((text.len(), false));
    Amount { negative, number: &text[..end], is_named_before, is_named_after }
}

/// Whether an ending such as 元整 names the currency. None if `text` is no ending.
fn ending(text: &str, currency: Unit) -> Option<bool> {
    let unit = past_name(text.trim_start(), currency, |_| true);
    let rest = unit.unwrap_or(text).trim_start();
    let rest = rest.strip_prefix(['整', '正']).unwrap_or(rest).trim_start();
    let name = past_name(rest, currency, is_currency_name);
    name.unwrap_or(rest).is_empty().then_some(unit.or(name).is_some())
}

/// What follows a name of `currency`, which may stand in parentheses.
fn past_name(text: &str, currency: Unit, is_allowed: fn(&str) -> bool) -> Option<&str> {
    let inner = text.strip_prefix('(');
    let start = inner.unwrap_or(text);
    let (unit, len) = leading_unit(start)?;
    let rest = if inner.is_some() { start[len..].strip_prefix(')')? } else { &start[len..] };
    (unit == currency && is_allowed(&start[..len])).then_some(rest)
}

/// The digit and the power of ten of an amount below one 元 in one coin: 五角, 8分.
pub(crate) fn coin(text: &str) -> Option<(u8, i64)> {
    let mut chars = text.chars();
    let count = super::numerals::digit(chars.next()?)?;
    match chars.as_str().trim_start() {
        "角" | "毛" | "角钱" | "毛钱" => Some((count, -1)),
        "分" | "分钱" => Some((count, -2)),
        _ => None,
    }
}
