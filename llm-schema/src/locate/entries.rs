//! Fields and their values in any notation: `year: 1995`, `year = 1995`, `<year>1995</year>`, a table.

use crate::schema::graph::Type;
use crate::syntax::markup::text_ending;

/// No more bytes before an answer are searched.
const NEAR: usize = 1024;

/// The end of the text `before` an answer, if another answer stands there as entries. `prose` is the part of it
/// after all that the scanner passed over, which includes tags.
pub(super) fn other_entries<'t>(
    before: &'t str,
    prose: &'t str,
    lacks: &dyn Fn(&str) -> bool,
    root: Type<'_>,
) -> Option<&'t str> {
    let near =
        |text| Some(text_ending(text, NEAR)).filter(|near| near.bytes().any(|byte| byte.is_ascii_digit()));
    let lines = near(prose).filter(|near| are_other_answer(in_lines(near), lacks, root));
    lines.or_else(|| near(before).filter(|near| are_other_answer(in_tags(near), lacks, root)))
}

/// Whether the entries give several of the fields values, one of them a plain number, and the answer `lacks` them all.
/// The working that leads to an answer has such entries too, but shares a value with it or has units.
fn are_other_answer<'t>(
    entries: impl Iterator<Item = (&'t str, &'t str)>,
    lacks: &dyn Fn(&str) -> bool,
    root: Type<'_>,
) -> bool {
    let values: Vec<_> = entries
        .map(|(key, value)| (unadorned(key), unadorned(value)))
        .filter(|(key, value)| !value.is_empty() && root.has_key(key.rsplit(". ").next().unwrap_or_default()))
        .map(|(_, value)| value)
        .collect();
    let is_number = |value: &&str| value.parse::<f64>().is_ok_and(|number| number != 0.0);
    values.len() > 1 && values.iter().any(is_number) && values.into_iter().all(lacks)
}

fn in_lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(['\n', ',', '，'])
        .filter_map(|part| part.split_once([':', '：', '=']))
        .chain(table_cells(text))
}

fn in_tags(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split('<').skip(1).filter_map(|element| element.split_once('>'))
}

/// The heading and the content of each cell in the first row of a Markdown table.
fn table_cells(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rows = text.lines().filter(|line| line.starts_with('|'));
    let (headings, first) = (rows.next().unwrap_or_default(), rows.nth(1).unwrap_or_default());
    headings.split('|').zip(first.split('|'))
}

fn unadorned(text: &str) -> &str {
    text.trim_matches([' ', '\r', '\n', '"', '\'', '*', '`']).trim_start_matches("- ")
}
