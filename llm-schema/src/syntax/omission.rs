//! Words that stand for content that the model left out.

use super::lookahead::starts_with_ellipsis;

/// Whether a comment does. In a list, where it would hide missing items, less is enough.
pub(crate) fn tells_of_omission(comment: &str, in_list: bool) -> bool {
    let words = comment.trim_matches(|c: char| matches!(c, '/' | '*' | '#') || c.is_whitespace());
    starts_with_ellipsis(words) || in_list && speaks_of_more(words)
}

/// Whether a comment or an unquoted item says that a list goes on.
pub(crate) fn speaks_of_more(words: &str) -> bool {
    const ANYWHERE: &str = ".. … ⋯ 。。 省略 从略 其余 等等 类推 更多 还有 类似 同上 未列";
    const WORDS: [&str; 10] = [
        "etc",
        "omit",
        "so on",
        "more",
        "others",
        "rest of",
        "remaining",
        "truncated",
        "for brevity",
        "and so forth",
    ];
    // These end in 略 and do not mean "omitted".
    const NOUNS: [&str; 5] = ["战略", "策略", "攻略", "谋略", "侵略"];
    let words = words.to_lowercase();
    let starts_word = |(at, _): (usize, &str)| !words[..at].ends_with(|c: char| c.is_ascii_alphabetic());
    words == "等"
        || words.ends_with('略') && !NOUNS.iter().any(|noun| words.ends_with(noun))
        || ANYWHERE.split(' ').any(|sign| words.contains(sign))
        || WORDS.iter().any(|sign| words.match_indices(sign).any(starts_word))
}
