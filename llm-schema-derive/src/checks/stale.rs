//! The ranges that a description states in so many words.

use crate::literal::Numeral;

/// Each `A-B之间`, `A到B之间`, `范围A-B` and `between A and B`. The field's own unit may follow a number.
///
/// A range before an unknown word is in doubt, as the word may scale it or make it years. It never
/// contradicts the field, but beside a certain range it may be the one that agrees, so it comes last.
pub fn stated_ranges(description: &str, unit: &str) -> Vec<(Numeral, Numeral)> {
    let text = description.to_lowercase();
    let unit = unit.to_lowercase();
    let (mut certain, mut doubtful) = (Vec::new(), Vec::new());
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let before = text[..text.len() - rest.len()].trim_end();
        match number(rest, &unit).filter(|_| first != '-' || !before.ends_with(|c: char| c.is_ascii_digit()))
        {
            Some((low, after)) => {
                if let Some((high, after)) = upper_end(before, after, &unit) {
                    let ranges = if ends_range(after) { &mut certain } else { &mut doubtful };
                    ranges.push((low, high));
                }
                rest = after;
            }
            None => rest = &rest[first.len_utf8()..],
        }
    }
    if !certain.is_empty() {
        certain.append(&mut doubtful);
    }
    certain
}

/// The second number and what follows it, if the words around the first make the two a range.
fn upper_end<'a>(before: &str, after: &'a str, unit: &str) -> Option<(Numeral, &'a str)> {
    let is_english = before.ends_with("between");
    let rest = match is_english {
        true => after.strip_prefix("and")?,
        false => after.strip_prefix(['-', '~', '～', '–', '—', '到', '至'])?,
    };
    let (high, rest) = number(rest.trim_start(), unit)?;
    let is_introduced =
        is_english || before.trim_end_matches(['为', '是', '在', '：', ':', ' ']).ends_with("范围");
    (is_introduced || rest.starts_with("之间")).then_some((high, rest))
}

/// Whether the text after a range is known to leave its numbers as they are.
fn ends_range(after: &str) -> bool {
    const CLOSING_WORDS: [&str; 6] = ["之间", "以内", "内", "的整数", "inclusive", "(inclusive)"];
    let after_clause = after.strip_prefix(['，', '。', '；', '！', '）', ',', '.', ';', '!', ')']);
    after.is_empty()
        || after_clause.is_some_and(|next| !next.starts_with(|c: char| c.is_ascii_digit()))
        || CLOSING_WORDS.iter().any(|word| after.starts_with(word))
}

/// The number that `text` starts with, and what follows it and its unit.
fn number<'a>(text: &'a str, unit: &str) -> Option<(Numeral, &'a str)> {
    let bytes = text.as_bytes();
    let digits_at =
        |at: usize| bytes[at.min(bytes.len())..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let sign = usize::from(text.starts_with('-'));
    let mut end = sign + Some(digits_at(sign)).filter(|&count| count > 0)?;
    while matches!(bytes.get(end), Some(b',' | b'_')) && digits_at(end + 1) == 3 {
        end += 4;
    }
    if bytes.get(end) == Some(&b'.') && digits_at(end + 1) > 0 {
        end += 1 + digits_at(end + 1);
    }
    let rest = text[end..].trim_start();
    // Under the unit 万人, `100万` is 100.
    let scale = &unit[..unit.len() - unit.trim_start_matches(['万', '亿']).len()];
    let rest = rest.strip_prefix(unit).or(rest.strip_prefix(scale)).unwrap_or(rest);
    Some((Numeral::new(&text[..end].replace([',', '_'], "")), rest.trim_start()))
}

#[cfg(test)]
mod tests {
    use super::stated_ranges;

    fn ranges(description: &str) -> Vec<String> {
        stated_ranges(description, "万人")
            .into_iter()
            .map(|(low, high)| format!("{} {}", low.0, high.0))
            .collect()
    }

    #[test]
    fn explicit_wording_states_a_range() {
        for description in [
            "人口，100-5000之间",
            "100万-5000万之间",
            "100到5,000万人之间",
            "取值范围：100 ~ 5000",
            "Between 100 and 5000.",
            "between 100 and 5000 inclusive",
            "人口（范围100-5000），不含流动人口",
        ] {
            assert_eq!(ranges(description), ["100 5000"], "{description}");
        }
        assert_eq!(ranges("温度，-40.5到-1之间"), ["-40.5 -1"]);
    }

    #[test]
    fn other_numbers_state_none() {
        for description in
            ["2020-2023年的人口", "2020到2023年之间的增量", "范围1-5亿", "between 1 and 2 million", "1-5"]
        {
            assert!(ranges(description).is_empty(), "{description}");
        }
    }

    #[test]
    fn an_unknown_word_after_a_range_puts_it_in_doubt() {
        for description in
            ["范围1-5兆", "范围1-5（千）", "范围1-5k", "between 1 and 2 trillion", "范围1-5,0000"]
        {
            assert!(ranges(description).is_empty(), "{description}");
        }
    }

    #[test]
    fn a_doubtful_range_may_still_be_the_one_that_agrees() {
        assert_eq!(ranges("范围1-5分，1-2之间为差"), ["1 2", "1 5"]);
    }
}
