//! Text that only repeats its field's description, or calls for that to be filled in.

use crate::locale::words::{self, FILL_IN, Sense};

pub(super) fn is_copy(text: &str, description: &str) -> bool {
    let description = trimmed(description);
    let is_same = |text: &str| letters(trimmed(text)).eq(letters(description));
    let asks = |text: &str| {
        is_same(text) || FILL_IN.iter().any(|lead| trimmed(text).strip_prefix(lead).is_some_and(is_same))
    };
    let here = || trimmed(text).strip_suffix(" here").map(|rest| rest.trim_end_matches(" goes"));
    !description.is_empty() && (asks(text) || here().or_else(|| before_kind(text)).is_some_and(asks))
}

/// Without the article and the marks around it.
fn trimmed(text: &str) -> &str {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    text.strip_prefix("The ").or(text.strip_prefix("the ")).unwrap_or(text)
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| *c != '的').map(|c| c.to_ascii_lowercase())
}

/// The text before a remark such as `(string)` or （必填）.
fn before_kind(text: &str) -> Option<&str> {
    let (lead, remark) = text.trim_end_matches([')', '）']).rsplit_once(['(', '（'])?;
    (words::means(remark, Sense::TypeName) || matches!(remark, "必填" | "required")).then_some(lead)
}

/// Whether the bytes after a string's opening quote may be a copy. Most text differs from its field's
/// description in its first bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn may_be_copy(text: &[u8], description: &str) -> bool {
    let Some(start) = opening(text) else { return true };
    let [first, second, third, _] = start.to_le_bytes();
    let may_lead_up =
        LEAD_UPS[0][usize::from(first)] & LEAD_UPS[1][usize::from(second)] & LEAD_UPS[2][usize::from(third)]
            != 0;
    let description = match description.as_bytes() {
        [b'T' | b't', b'h', b'e', b' ', rest @ ..] => rest,
        all => all,
    };
    // The bits are those of ASCII's case.
    let differs = |own: u32| (own ^ start) & !0x20_2020 != 0;
    may_lead_up || !description.is_empty() && !opening(description).is_some_and(differs)
}

/// For each of a text's first three bytes, the ways to lead up to a description that it fits. Bit 0 is for spaces,
/// brackets and quotes, and each other bit for one phrase.
static LEAD_UPS: [[u16; 256]; 3] = {
    let mut table = [[0; 256], [1; 256], [1; 256]];
    // The last three start “, 【 and （.
    let mut marks: &[u8] = b"\\ <[({*_`$\"'\xE2\xE3\xEF";
    while let [mark, rest @ ..] = marks {
        (table[0][*mark as usize], marks) = (1, rest);
    }
    let mut at = 0;
    while at < 3 * FILL_IN.len() {
        table[at % 3][FILL_IN[at / 3].as_bytes()[at % 3] as usize] |= 2 << (at / 3);
        at += 1;
    }
    table
};

/// The first three bytes, which are one Chinese character, as a number.
#[cfg_attr(not(debug_assertions), inline(always))]
fn opening(text: &[u8]) -> Option<u32> {
    text.first_chunk().map(|&[first, second, third]| u32::from_le_bytes([first, second, third, 0]))
}
