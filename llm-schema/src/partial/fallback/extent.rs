//! Whether a pattern's match is all of a value, judged by the text on either side.

use crate::decode::units::{narrow, quantity};

/// Whether the value might have gone on, had the reply not been cut.
pub(super) fn reaches_the_cut(after: &str) -> bool {
    let after = after.trim_end_matches(['\u{fffd}', ' ', '.', ',', '-', '~']);
    after.chars().all(|c| c.is_alphanumeric() || matches!(c, '/' | ' '))
}

/// Whether a match neither splits a word or a code, nor holds what may be an escape.
pub(super) fn is_whole_text(before: &str, matched: &str, after: &str) -> bool {
    let in_word = |c: char| c.is_ascii_alphanumeric();
    let splits = before.ends_with(in_word) && matched.starts_with(in_word)
        || matched.ends_with(in_word) && after.starts_with(in_word);
    !splits && !matched.contains('\\') && !after.starts_with('\\')
}

/// What makes two numbers a range, a choice or a calculation.
const LINKS: [&str; 14] = ["-", "~", "–", "—", "到", "至", "或", "、", "/", "×", "'", "to", "or", "and"];
const SCALES: [char; 6] = ['十', '百', '千', '万', '亿', '兆'];
const ENGLISH_SCALES: [&str; 9] = ["k", "w", "m", "b", "bn", "hundred", "thousand", "million", "billion"];
const HEDGES: [&str; 13] =
    ["多", "余", "几", "半", "+", "起", "左右", "上下", "以上", "以下", "以内", "出头", "不到"];

fn is_numeral(c: char) -> bool {
    c.is_ascii_digit() || SCALES.contains(&c) || "零〇一二两三四五六七八九".contains(c)
}

/// A stretch beside a match, without the emphasis and odd spaces that may hide what it says.
fn plain(text: &str) -> String {
    let kept = narrow(text).chars().filter(|c| !matches!(c, '*' | '`' | '\u{200b}')).collect::<String>();
    kept.replace(|c: char| c.is_whitespace() && c != '\n', " ")
}

/// Whether nothing beside the match makes it another number: more digits, a sign, a range, a
/// hedge, a scale word, or a unit other than the declared one.
pub(super) fn is_whole_number(before: &str, matched: &str, after: &str, unit: Option<&str>) -> bool {
    let before = plain(&before[before.char_indices().nth_back(12).map_or(0, |(at, _)| at)..]);
    let after = plain(&after[..after.char_indices().nth(24).map_or(after.len(), |(at, _)| at)]);
    let rest = past_unit(matched, after.trim_start_matches([' ', '(', '[', '【']), unit);
    !starts_inside(&before, unit) && rest.is_some_and(|rest| !goes_on(rest, &after))
}

fn starts_inside(before: &str, unit: Option<&str>) -> bool {
    let trimmed = before.trim_end_matches(' ');
    let is_linked = LINKS
        .iter()
        .filter_map(|link| trimmed.strip_suffix(link))
        .any(|rest| rest.trim_end().ends_with(is_numeral));
    let is_foreign_money = trimmed.ends_with(['$', '€', '£'])
        && unit.is_some_and(|unit| unit.contains('元') && !unit.contains(['美', '欧']));
    before.ends_with(['-', '.'])
        || before
            .strip_suffix([',', 'e', 'E', '_'])
            .is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()))
        || trimmed.ends_with(|c: char| is_numeral(c) || c == '负')
        || trimmed.ends_with("零下")
        || is_linked
        || is_foreign_money
}

/// What follows the number's unit; none if that unit would change the number.
fn past_unit<'a>(matched: &str, after: &'a str, unit: Option<&str>) -> Option<&'a str> {
    let Some(unit) = unit.map(narrow) else {
        let word = after.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default().to_lowercase();
        let is_scale = ENGLISH_SCALES.contains(&word.trim_end_matches('s')) || word.starts_with("trillion");
        // Past a measure word, as in `3星半`.
        let is_measure = |c: char| !c.is_ascii() && c.is_alphabetic() && !goes_on(after, "");
        let rest =
            after.strip_prefix(is_measure).filter(|rest| !rest.starts_with(is_numeral)).unwrap_or(after);
        return (!is_scale && !after.starts_with(['%', '‰'])).then_some(rest);
    };
    // `6.5万元` says as much as `6.5万元/平米`.
    let head = unit.split('/').next().unwrap_or_default();
    let stated =
        after.strip_prefix(&*unit).or(after.strip_prefix(head).filter(|rest| !rest.starts_with('/')));
    let scaled = || {
        let rest = after.trim_start_matches(SCALES);
        let value = |text: &str| quantity(text, Some(&unit))?.0.parse::<f64>().ok();
        let is_same = value(matched) == value(&format!("{matched}{}", &after[..after.len() - rest.len()]));
        (is_same && !rest.starts_with(|c: char| c.is_alphabetic() || matches!(c, '%' | '‰' | '/')))
            .then_some(rest)
    };
    stated.or_else(scaled)
}

/// `rest` is what is left of `after` past the unit.
fn goes_on(rest: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let exponent = after.strip_prefix(['e', 'E']).map(|text| text.trim_start_matches(['+', '-']));
    let mut linked = LINKS.iter().filter_map(|link| rest.trim_start_matches(' ').strip_prefix(link));
    exponent.or(after.strip_prefix(['.', ',', '_'])).is_some_and(|text| text.starts_with(is_digit))
        || rest.starts_with(is_numeral)
        || HEDGES.iter().any(|hedge| rest.starts_with(hedge))
        || linked.any(|text| text.trim_start().starts_with(is_numeral))
}
