//! Lists that are no candidates, and may still be an earlier answer: `(2, 3)`, `[apple, pear]`, `[one, two]`.

use super::entries::{past_sign, values};
use super::prose::{ends_line, introduces};
use crate::decode::units::numerals_in_digits;
use crate::locale::en::numerals;
use crate::locale::words::{self, Sense};
use crate::schema::names::alike;

/// The list, tuple or set of several items that starts the text and ends a line.
pub(super) fn other_list(text: &str) -> Option<&str> {
    let (opener, closer) = [('[', ']'), ('【', '】'), ('(', ')'), ('{', '}')]
        .into_iter()
        .find(|(opener, _)| text.starts_with(*opener))?;
    let first = text[opener.len_utf8()..].trim_start();
    let starts_with_value = first
        .starts_with(|c: char| c.is_ascii_digit() || matches!(c, '"' | '{' | '[' | '-'))
        || past_sign(first).is_some()
        || first.starts_with("null");
    let mut depth = 0;
    let (end, _) = text.match_indices([opener, closer]).find(|(_, bracket)| {
        depth += if bracket.starts_with(closer) { -1 } else { 1 };
        depth == 0
    })?;
    let list = &text[..end];
    let is_plain = || {
        !list.contains([':', '\n'])
            && (closer == '}' || first.starts_with('"') || !list.contains(char::is_alphabetic))
    };
    (starts_with_value
        && ends_line(&text[end + closer.len_utf8()..])
        && list.contains([',', ';'])
        && (matches!(closer, ']' | '】') || is_plain()))
    .then_some(list)
}

/// The items of a list of bare words that a sentence presents before a list of texts, unless that is a choice among
/// them. A link, a citation and `[item1, item2]` have a figure or a mark that shows them to be none.
pub(super) fn bare_list<'t>(line: &'t str, answer: &str) -> Option<Vec<&'t str>> {
    answer.strip_prefix('[')?.trim_start().strip_prefix(['"', '\''])?;
    let (before, items, after) = first_list(line)?;
    let is_item = |item: &&str| {
        item.starts_with(char::is_alphabetic)
            && item.chars().all(|c| c.is_alphabetic() || c == ' ')
            && item.split(' ').count() <= 3
            && !words::senses(item).has_any(&[Sense::TypeName, Sense::Container])
    };
    let is_presented = (introduces(before)
        || before.is_empty() && after.is_empty()
        || [" was ", " were ", " thought ", "有", "有 "].iter().any(|verb| before.ends_with(verb)))
        && !words::split(before).any(|word| words::senses(word).has_any(&[Sense::Source, Sense::Format]))
        && !after.starts_with('(');
    let has_new_item = || values(answer).any(|own| !items.iter().any(|item| alike(item, own)));
    (is_presented && items.iter().all(is_item) && has_new_item()).then_some(items)
}

/// The items of a list of numbers in words, before a list of figures: `[one, two]`.
pub(super) fn list_of_numerals<'t>(line: &'t str, answer: &str) -> Option<Vec<&'t str>> {
    answer.strip_prefix('[')?.trim_start().strip_prefix(|c: char| c.is_ascii_digit() || c == '-')?;
    let (_, items, _) = first_list(line)?;
    items.iter().all(|item| numeral(item).is_some()).then_some(items)
}

/// The items in the line's first square brackets, if there are several, with the text before and after those.
fn first_list(line: &str) -> Option<(&str, Vec<&str>, &str)> {
    let (before, rest) = line.split_once('[')?;
    let (list, after) = rest.split_once(']')?;
    let items: Vec<_> = list.split([',', '，', '、']).map(str::trim).collect();
    (items.len() > 1).then_some((before, items, after))
}

pub(super) fn numeral(word: &str) -> Option<f64> {
    let english = numerals::leading(word).and_then(|(len, number)| number.filter(|_| len == word.len()));
    english.map(|number| number as f64).or_else(|| numerals_in_digits(word)?.parse().ok())
}
