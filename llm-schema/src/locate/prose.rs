//! What the prose next to a value or a marker says of it.

use crate::locale::words::{self, Sense};
use crate::locale::zh::numerals::is_numeral;
use crate::syntax::lookahead::is_blank;
use crate::syntax::markup::text_within;

fn is_space(c: char) -> bool {
    is_blank(c) && c != '\n'
}

pub(super) fn starts_line(before: &str) -> bool {
    let before = before.trim_end_matches(is_space);
    before.is_empty() || before.ends_with('\n')
}

pub(super) fn ends_line(after: &str) -> bool {
    let after = after.trim_start_matches(is_space);
    after.is_empty() || after.starts_with('\n')
}

/// Whether words stand on both sides of a value, on its line.
pub(super) fn is_inside_line(before: &str, after: &str) -> bool {
    !starts_line(before) && after.chars().take_while(|c| *c != '\n').any(char::is_alphanumeric)
}

pub(super) fn ends_sentence(before: &str) -> bool {
    before.trim_end_matches(is_space).ends_with(['.', '!', '?', '。', '！', '？', '…'])
}

/// Whether a quoted key and its colon end the text.
pub(super) fn ends_in_key(before: &str) -> bool {
    let before = before.trim_end_matches(is_blank).strip_suffix(':');
    before.is_some_and(|before| before.trim_end_matches(is_blank).ends_with('"'))
}

/// Whether the last words announce a value.
pub(super) fn introduces(before: &str) -> bool {
    let before = before.trim_end_matches(is_blank);
    before.ends_with([':', '：', '=', '是', '为']) || before.ends_with(" is") || before.ends_with(" are")
}

/// Whether the text ends in a label such as `Final answer:` or 结果：.
pub(super) fn is_labelled_as_answer(before: &str) -> bool {
    let before = before.strip_suffix('`').unwrap_or(before).trim_end_matches(is_blank);
    let label = before.strip_suffix([':', '：']).unwrap_or_default().trim_end_matches(['是', '为']);
    let label = label.rsplit(['\n', '.', '。', '，', ',']).next().unwrap_or_default();
    let is_understood = |word| words::senses(word).has_any(&[Sense::Container, Sense::Qualifier]);
    words::split(label).any(|word| words::means(word, Sense::Container))
        && words::split(label).all(is_understood)
}

/// Whether the text ends in a label such as `Format:` or 模板：.
pub(super) fn is_labelled_as_format(before: &str) -> bool {
    let label = before.trim_end_matches(is_blank).strip_suffix([':', '：']).unwrap_or_default();
    let label = label
        .char_indices()
        .rev()
        .take(16)
        .take_while(|(_, c)| *c != '\n')
        .last()
        .map_or("", |(at, _)| &label[at..]);
    words::means(label.trim(), Sense::Format)
}

/// Whether the text starts with a marker that numbers one of several answers: `<option_a>`, 【方案一】.
pub(super) fn names_alternative(text: &str) -> bool {
    let mut name = words::split(text_within(text, 40).split('\n').next().unwrap_or_default());
    let is_index = |word: &str| word.chars().count() == 1;
    !text.starts_with(char::is_alphanumeric)
        && name.next().is_some_and(|noun| words::means(noun, Sense::Alternative))
        && name.next().is_some_and(is_index)
}

/// Whether the text's last line is the heading in brackets that its first is.
pub(super) fn repeats_heading(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    lines.next().is_some_and(|first| first.starts_with(['【', '[']) && lines.next_back() == Some(first))
}

/// A tag's name without its number: `lease_` for `lease_2`, 合同 for 合同二 and 合同乙.
pub(super) fn without_number(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_numeric() || is_numeral(c) || "甲乙丙丁".contains(c))
}
