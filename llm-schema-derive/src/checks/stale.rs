//! The ranges that a description states in so many words.

use crate::literal::Numeral;

/// Each `A-B之间`, `A到B之间`, `范围A-B` and `between A and B`. The field's own unit may follow a number.
pub fn stated_ranges(description: &str, unit: &str) -> Vec<(Numeral, Numeral)> {
    let text = description.to_lowercase();
    let unit = unit.to_lowercase();
    let mut ranges = Vec::new();
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let before = text[..text.len() - rest.len()].trim_end();
        match number(rest, &unit).filter(|_| first != '-' || !before.ends_with(|c: char| c.is_ascii_digit()))
        {
            Some((low, after)) => {
                ranges.extend(upper_end(before, after, &unit).map(|high| (low, high)));
                rest = after;
            }
            None => rest = &rest[first.len_utf8()..],
        }
    }
    ranges
}

/// The second number, if the words around the first make the two a range.
fn upper_end(before: &str, after: &str, unit: &str) -> Option<Numeral> {
    let is_english = before.ends_with("between");
    let rest = match is_english {
        true => after.strip_prefix("and")?,
        false => after.strip_prefix(['-', '~', '～', '–', '—', '到', '至'])?,
    };
    let (high, rest) = number(rest.trim_start(), unit)?;
    let is_introduced =
        is_english || before.trim_end_matches(['为', '是', '在', '：', ':', ' ']).ends_with("范围");
    // A word after the number may scale it, or make it a year.
    let is_plain = !rest.starts_with(['万', '亿', '千', '百', '年', '月', '%', '-'])
        && !["thousand", "million", "billion", "percent"].iter().any(|word| rest.starts_with(word));
    (rest.starts_with("之间") || is_introduced && is_plain).then_some(high)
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
}
