//! Words that stand for content that the model left out.

use super::lookahead::starts_with_ellipsis;
use crate::locale::words::{self, Sense};
use crate::locale::zh::words::NOT_OMISSIONS;

/// Whether a comment or an unquoted item says that a list goes on.
pub(crate) fn speaks_of_more(text: &str) -> bool {
    let text = text.to_lowercase();
    let starts_word = |at: usize, c: char| {
        !(c.is_ascii_alphabetic() && text[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    let says_more = |(at, c)| {
        starts_with_ellipsis(&text[at..])
            || starts_word(at, c) && words::all(Sense::More).any(|word| text[at..].starts_with(word))
    };
    text == "等"
        || text.ends_with('略') && !NOT_OMISSIONS.iter().any(|noun| text.ends_with(noun))
        || text.char_indices().any(says_more)
}
