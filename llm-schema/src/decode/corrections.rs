//! Remarks that take a figure back and give another: `// 应为8`, "Correction: the price is 20."

use crate::locale::units::is_mention;
use crate::locale::words::{self, Sense, is_han};
use crate::schema::graph::Graph;

/// A longer lead-up to a figure says more than that it is the right one.
const LONGEST_LEAD: usize = 96;

/// What leads up to the figure that a remark ends in, and that figure. A unit may follow it. A year is no such figure.
fn last_figure(remark: &str) -> Option<(&str, &str)> {
    let end = remark.rfind(|c: char| c.is_ascii_digit())? + 1;
    let lead = remark[..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let (figure, unit) =
        (&remark[lead.len()..end], remark[end..].trim_matches(|c: char| !c.is_alphanumeric()));
    let is_year = figure.len() == 4
        && (figure.starts_with("19") || figure.starts_with("20"))
        && (unit == "年" || lead.ends_with(" in ") || lead.ends_with(" since "));
    (!lead.is_empty() && !is_year && (unit.is_empty() || is_mention(unit))).then_some((lead, figure))
}

/// The figure that a remark ends in, if a word of correction leads up to it, with nothing else but
/// linking words and fields' names.
pub(crate) fn corrected_figure<'t, 'g>(remark: &'t str, graph: &dyn Fn() -> &'g Graph) -> Option<&'t str> {
    let (lead, figure) = last_figure(remark).filter(|(lead, _)| lead.len() <= LONGEST_LEAD)?;
    let lead = lead.to_lowercase();
    let between = match lead.trim() {
        "->" | "→" | "=>" => String::new(),
        lead => without_corrections(lead)?,
    };
    only_links(&between, graph()).then_some(figure)
}

/// The figure that a comment ends in, if it opens as "sorry, …" does. A comment is about its value,
/// so the words between need not be understood.
pub(crate) fn figure_after_apology(comment: &str) -> Option<&str> {
    let (lead, figure) = last_figure(comment)?;
    opens_with(lead, Sense::Correction).then_some(figure.trim_start_matches('.'))
}

/// Whether all before the first comma is a word of this sense.
fn opens_with(text: &str, sense: Sense) -> bool {
    text.split_once([',', '，']).is_some_and(|(opening, _)| words::means(opening.trim(), sense))
}

/// Whether the text has this figure, or its like with other zeros after the point.
pub(crate) fn has_figure(text: &str, figure: &str) -> bool {
    let wanted = figure.parse::<f64>().ok();
    let mut figures = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    figures.any(|own| own == figure || wanted.is_some() && own.parse().ok() == wanted)
}

/// Whether a sentence opens as "Wait, …" does.
pub(crate) fn retracts(sentence: &str) -> bool {
    opens_with(sentence, Sense::Retraction)
}

/// The figure that prose ends in, if one of its lines takes something back, whatever the words between.
pub(crate) fn figure_after_retraction(prose: &str) -> Option<&str> {
    let (lead, figure) = last_figure(prose)?;
    // After a comma, it is only the end of a number.
    (lead.lines().any(retracts) && !lead.ends_with(',')).then(|| figure.trim_start_matches('.'))
}

/// The text with a space for each word of correction. None if it has no such word.
fn without_corrections(text: &str) -> Option<String> {
    let han = words::all(Sense::Correction).filter(|word| !word.is_ascii());
    let rest = han.fold(text.to_owned(), |rest, word| rest.replace(word, " "));
    let is_gap = |c: char| !c.is_ascii_alphabetic();
    let kept = |piece| {
        let word = str::trim_end_matches(piece, is_gap);
        if words::means(word, Sense::Correction) { &piece[word.len()..] } else { piece }
    };
    Some(rest.split_inclusive(is_gap).map(kept).collect()).filter(|rest: &String| rest != text)
}

fn only_links(text: &str, graph: &Graph) -> bool {
    let is_understood = |word: &str| match word.starts_with(is_han) {
        true => {
            let name = word.trim_matches(words::is_link_char);
            name.is_empty()
                || graph.knows_key(name)
                || graph.fields().any(|(_, field)| field.description.contains(name))
        }
        false => word.is_empty() || words::means(word, Sense::Link) || graph.knows_key(word),
    };
    // A sign of comparison makes the figure a bound.
    !text.contains(['<', '>', '≤', '≥', '~', '-'])
        && text.split(|c: char| !c.is_alphanumeric() && c != '_').all(is_understood)
}
