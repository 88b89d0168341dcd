//! Fields and their values in any notation: `year: 1995`, `year = 1995`, a table.

use crate::schema::graph::Type;

/// Whether the text gives several of the fields values, one of them a plain number, and the answer `lacks` them all.
/// The working that leads to an answer has such entries too, but shares a value with it or has units.
pub(super) fn give_other_answer(text: &str, lacks: &dyn Fn(&str) -> bool, root: Type<'_>) -> bool {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let entries = text.split(['\n', ',', '，']).filter_map(|part| part.split_once([':', '：', '=']));
    let members = entries.chain(table_cells(text)).map(|(key, value)| (unadorned(key), unadorned(value)));
    let values: Vec<_> = members
        .filter(|(key, value)| !value.is_empty() && root.has_key(key.rsplit(". ").next().unwrap_or_default()))
        .map(|(_, value)| value)
        .collect();
    let is_number = |value: &&str| value.parse::<f64>().is_ok_and(|number| number != 0.0);
    values.len() > 1 && values.iter().any(is_number) && values.into_iter().all(lacks)
}

/// The heading and the content of each cell in the first row of a Markdown table.
fn table_cells(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rows = text.lines().filter(|line| line.starts_with('|'));
    let (headings, first) = (rows.next().unwrap_or_default(), rows.nth(1).unwrap_or_default());
    headings.split('|').zip(first.split('|'))
}

fn unadorned(text: &str) -> &str {
    text.trim_matches([' ', '\r', '"', '\'', '*', '`']).trim_start_matches("- ")
}
