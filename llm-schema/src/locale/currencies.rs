//! Currencies that the table of units lacks, known by the shape of their names.

use std::ops::Range;

use super::units::{Mention, Unit, mentions};
use super::words::{self, Sense, is_han};

/// The other ISO 4217 codes, less those that are words. They count only in capitals.
const CODES: &str = "\
    AFN AMD ANG AOA AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BSD BTN BWP BYN BZD CDF CLP COP CRC CUC CVE \
    CZK DJF DOP DZD EGP ERN ETB FJD FKP GHS GIP GMD GNF GTQ GYD HNL HRK HTG HUF ILS IQD IRR ISK JMD JOD \
    KES KGS KHR KMF KPW KWD KYD KZT LAK LBP LKR LRD LSL LYD MDL MGA MKD MMK MNT MRU MUR MVR MWK MZN NAD \
    NGN NIO NPR OMR PAB PGK PKR PLN PYG QAR RON RSD RWF SAR SBD SCR SDG SHP SLE SLL SRD SSP STN SVC SYP \
    SZL TJS TMT TND TRY TTD TZS UAH UGX UYU UZS VED VES VUV WST XAF XCD XOF XPF YER ZAR ZMW ZWL";

/// These name a unit of money only where nothing else stands beside a sum.
pub(crate) const NAMED_LIKE_OTHERS: [&str; 12] = [
    "Rand",
    "Dong",
    "Real",
    "Taka",
    "Kyat",
    "Canadian",
    "Australian",
    "rand",
    "dong",
    "taka",
    "kyat",
    "grand",
];

/// No country's name before 币 has more characters.
const LONGEST_PLACE: usize = 4;

/// Where a text names one by its code, or as 泰币 does. Such a name may also be a brand or a coin.
pub(crate) fn other_currencies(text: &str) -> impl Iterator<Item = Mention> {
    let span = |(at, c): (usize, char)| match c {
        'A'..='Z' => code_at(text, at),
        '币' | '幣' if !text[at + c.len_utf8()..].starts_with(['种', '種', '别', '值']) => {
            name_ending(&text[..at + c.len_utf8()])
        }
        _ => None,
    };
    text.char_indices().filter_map(span).map(mention)
}

fn mention(span: Range<usize>) -> Mention {
    Mention { span, scale: None, unit: Some(Unit::OTHER_CURRENCY) }
}

fn code_at(text: &str, at: usize) -> Option<Range<usize>> {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let word = text.get(at..at + 3).filter(|word| word.bytes().all(|byte| byte.is_ascii_uppercase()))?;
    let is_whole = !text[..at].ends_with(is_letter)
        && !text[at + 3..].starts_with(is_letter)
        && !text[at + 3..].starts_with("'s");
    (is_whole && CODES.split(' ').any(|code| code == word)).then_some(at..at + 3)
}

/// The name that a text with 币 at its end closes with.
fn name_ending(text: &str) -> Option<Range<usize>> {
    let in_name = |(_, c): &(usize, char)| is_han(*c) && !"以按用为是位".contains(*c);
    let (start, _) = text.char_indices().rev().take(LONGEST_PLACE + 2).take_while(in_name).last()?;
    let name = &text[start..];
    let place = name.trim_end_matches(['币', '幣']);
    let is_other = (1..=LONGEST_PLACE).contains(&place.chars().count())
        && !place.ends_with(['本', '货', '貨', '纸', '硬', '外'])
        && mentions(name).all(|known| known.span.end < name.len());
    is_other.then_some(start..text.len())
}

/// The whole name, if the mention is of dollars that are another country's: "Canadian dollars", `NT$`.
pub(crate) fn other_dollars(text: &str, dollars: &Mention) -> Option<Mention> {
    let (before, name) = (&text[..dollars.span.start], &text[dollars.span.clone()]);
    let is_sign = name.starts_with('$');
    let is_word = name.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("dollar"));
    let before = if is_sign {
        before.strip_suffix(' ').filter(|own| own.ends_with("ian")).unwrap_or(before)
    } else {
        before.strip_suffix(' ').filter(|_| is_word)?
    };
    let start = before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    let country = &before[start..];
    let is_name = country.starts_with(char::is_uppercase) || !is_sign && country.ends_with("ian");
    let is_own =
        ["US", "USD", "American", "States", "Whole"].iter().any(|own| own.eq_ignore_ascii_case(country));
    let is_plain_word =
        !is_sign && words::senses(country).has_any(&[Sense::Link, Sense::UnitCue, Sense::Amount]);
    (is_name && !is_own && !is_plain_word).then(|| mention(start..dollars.span.end))
}
