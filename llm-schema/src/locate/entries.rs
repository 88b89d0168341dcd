//! Fields and their values in any notation: `year: 1995`, `year = 1995`, `<year>1995</year>`, a table.

use super::lead_in::without_fence;
use crate::locale::words::{self, Sense};
use crate::schema::graph::Type;
use crate::schema::shape::Shape;
use crate::syntax::markup::text_ending;

/// No more bytes before an answer are searched.
const NEAR: usize = 1024;
pub(super) const QUOTE_ENTITY: &str = "&quot;";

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
    let root = if matches!(root.core().shape(), Shape::List(_)) { root.core().child(0) } else { root };
    // A figure after the entries makes them a step of the working, and a line in lower case part of a sentence.
    let ends_in_entries = || {
        let has_csv = csv_cells(text_ending(prose, NEAR)).any(|(heading, _)| is_field(heading, root));
        let is_row = |line: &str| line.starts_with('|') || has_csv && line.contains(',');
        let is_entry = |line: &str| is_row(line) || in_lines(line).any(|(key, _)| is_field(key, root));
        let goes_on = |line: &str| {
            let has_figure = line.contains(char::is_numeric) && line.contains(char::is_alphabetic);
            has_figure
                || line.starts_with(char::is_lowercase) && !words::starts_with(line, Sense::SecondThought)
        };
        let mut lines = text_ending(without_fence(prose), NEAR).lines();
        lines.rfind(|line| is_entry(line) || goes_on(line)).is_some_and(is_entry)
    };
    let lines = near(prose).filter(|near| {
        ends_in_entries()
            && (are_other_answer(in_lines(near), lacks, root)
                || are_other_answer(csv_cells(near), lacks, root))
    });
    lines.or_else(|| {
        let markup = near(before).map(after_reasoning).filter(|near| without_fence(near).ends_with('>'));
        markup.filter(|near| are_other_answer(in_tags(near), lacks, root))
    })
}

/// What follows the last tag that names reasoning.
fn after_reasoning(text: &str) -> &str {
    let mut ends = text.rmatch_indices('<').filter_map(|(at, _)| {
        let name = text[at + 1..].split(['<', '>']).next()?;
        words::any_means(name, Sense::Reasoning).then(|| text.get(at + name.len() + 2..).unwrap_or_default())
    });
    ends.next().unwrap_or(text)
}

/// Whether the entries give several of the fields values, one of them a plain number, and the answer `lacks` them all.
/// The working that leads to an answer has such entries too, but shares a value with it or has units.
fn are_other_answer<'t>(
    entries: impl Iterator<Item = (&'t str, &'t str)>,
    lacks: &dyn Fn(&str) -> bool,
    root: Type<'_>,
) -> bool {
    let values: Vec<_> = entries
        .map(|(key, value)| (key, unadorned(value)))
        .filter(|(key, value)| !value.is_empty() && is_field(key, root))
        .map(|(_, value)| value)
        .collect();
    let is_number = |value: &&str| value.parse::<f64>().is_ok_and(|number| number != 0.0);
    values.len() > 1 && values.iter().any(is_number) && values.into_iter().all(lacks)
}

fn is_field(key: &str, root: Type<'_>) -> bool {
    root.has_key(unadorned(key).rsplit(". ").next().unwrap_or_default())
}

/// YAML's or TOML's entries without their comments. An item of a list has no key.
pub(super) fn with_items(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| {
        let entry = line.split(" #").next()?.trim();
        let item = entry.strip_prefix("- ");
        let member = item.unwrap_or(entry);
        member.split_once(": ").or(member.split_once(" = ")).or(item.map(|item| ("", item)))
    })
}

pub(super) fn in_lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(['\n', ',', '，'])
        .filter_map(|part| part.split_once([':', '：', '=']))
        .chain(table_cells(text))
}

fn in_tags(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split('<').skip(1).filter_map(|element| element.split_once('>'))
}

/// The heading and the content of each cell in a Markdown table.
fn table_cells(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rows = text.lines().filter(|line| line.starts_with('|'));
    let headings = rows.next().unwrap_or_default();
    rows.skip(1).flat_map(|row| headings.split('|').zip(row.split('|')))
}

/// The heading and the content of each cell in the last run of lines that have commas.
fn csv_cells(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_row = |line: &&str| line.contains(',');
    let mut rows: Vec<_> = text.lines().rev().skip_while(|line| !is_row(line)).take_while(is_row).collect();
    let headings = rows.pop().unwrap_or_default();
    rows.into_iter().flat_map(|row| headings.split(',').zip(row.split(',')))
}

/// The figures and the quoted texts that a lookalike gives as values or items, less a template's placeholders.
pub(super) fn values(lookalike: &str) -> impl Iterator<Item = &str> {
    let is_list = lookalike.starts_with(['[', '【', '(', '{']);
    let marks: &[char] =
        if is_list { &['[', '【', '(', '{', ',', ';', ':'] } else { &[':', '：', '=', '>'] };
    let pieces = lookalike.split_inclusive(marks).skip(1);
    // In a list of objects, a key comes before each colon.
    let values = pieces.filter(move |piece| !(is_list && piece.ends_with("\":"))).filter_map(|rest| {
        let rest = rest.trim_start();
        let figure =
            || past_sign(rest).unwrap_or(rest).split(|c: char| !c.is_ascii_digit() && c != '.').next();
        let quoted = rest.strip_prefix(['"', '\'']).and_then(|text| text.split(['"', '\'']).next());
        quoted.or_else(|| rest.strip_prefix(QUOTE_ENTITY)?.split(QUOTE_ENTITY).next()).or_else(figure)
    });
    let is_placeholder = |value: &str| {
        let is_filler = lookalike.contains("...") && value.parse() == Ok(0.0);
        is_filler || value.starts_with('<') || words::means(value, Sense::TypeName)
    };
    values.filter(move |value| words::has_words(value) && !is_placeholder(value))
}

/// The figure that follows one character, as in `$12`, `~3` and 约3. A Latin letter makes a name of it.
pub(super) fn past_sign(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '^' | '#' | '.'))?;
    rest.starts_with(|c: char| c.is_ascii_digit()).then_some(rest)
}

fn unadorned(text: &str) -> &str {
    text.trim_matches([' ', '\r', '\n', '"', '\'', '*', '`']).trim_start_matches("- ")
}
