//! Whether a pattern's match is all of a value, judged by the text on either side.

use crate::read::units::{narrow, quantity};

/// Whether the value might have gone on, had the reply not been cut.
pub(super) fn reaches_the_cut(after: &str) -> bool {
    let after = after.trim_end_matches(['\u{fffd}', ' ', '.', ',', '-', '~']);
    after.chars().all(|c| c.is_alphanumeric() || matches!(c, '/' | ' '))
}

const RANGE_MARKS: [char; 9] = ['-', '~', '–', '—', '到', '至', '/', '*', '×'];
const SCALES: [char; 6] = ['十', '百', '千', '万', '亿', '兆'];
const HEDGES: [&str; 8] = ["多", "余", "几", "半", "+", "左右", "以上", "以下"];

/// Whether nothing beside the match makes it another number: more digits, a sign, a range, a
/// hedge, a scale word, or a unit other than the declared one.
pub(super) fn is_whole_number(before: &str, matched: &str, after: &str, unit: Option<&str>) -> bool {
    let before = narrow(&before[before.char_indices().nth_back(8).map_or(0, |(at, _)| at)..]);
    let after = narrow(&after[..after.char_indices().nth(24).map_or(after.len(), |(at, _)| at)]);
    let is_digit = |c: char| c.is_ascii_digit();
    let joined_to = |marks: &[char]| {
        before.trim_end().strip_suffix(marks).is_some_and(|rest| rest.trim_end().ends_with(is_digit))
    };
    let starts_inside = before.ends_with(|c: char| is_digit(c) || matches!(c, '-' | '.' | '负'))
        || before.strip_suffix([',', 'e', 'E', '_']).is_some_and(|rest| rest.ends_with(is_digit))
        || joined_to(&RANGE_MARKS)
        || joined_to(&SCALES);
    !starts_inside
        && past_unit(matched, after.trim_start_matches(' '), unit).is_some_and(|rest| !goes_on(rest, &after))
}

/// What follows the number's unit; none if that unit would change the number.
fn past_unit<'a>(matched: &str, after: &'a str, unit: Option<&str>) -> Option<&'a str> {
    let Some(unit) = unit.map(narrow) else {
        let word: String = after.chars().take_while(char::is_ascii_alphabetic).collect();
        let is_scale = ["k", "w", "m", "b", "bn", "hundred", "thousand", "million", "billion", "trillion"]
            .contains(&&*word.to_lowercase());
        return (!is_scale && !after.starts_with(['%', '‰'])).then_some(after);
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
    let leads_to_digit =
        |text: &str, marks: &[char]| text.strip_prefix(marks).is_some_and(|text| text.starts_with(is_digit));
    let has_exponent = after
        .strip_prefix(['e', 'E'])
        .is_some_and(|text| text.trim_start_matches(['+', '-']).starts_with(is_digit));
    has_exponent
        || leads_to_digit(after, &['.', ',', '_'])
        || rest.starts_with(is_digit)
        || rest.starts_with(SCALES)
        || HEDGES.iter().any(|hedge| rest.starts_with(hedge))
        || rest.strip_prefix(RANGE_MARKS).is_some_and(|text| text.trim_start().starts_with(is_digit))
}
