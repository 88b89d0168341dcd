//! Earlier answers that are no candidates: without their opening brace, as a constructor's call, as YAML, or
//! under other names for the fields.

use super::lead_in::labels_answer;
use super::likeness::mentions_key;
use super::tape::{Candidate, Tape};
use crate::decode::corrections::has_figure;
use crate::locale::words;
use crate::schema::graph::{Graph, Type};
use crate::schema::names::alike;
use crate::syntax::lexer::Budget;
use crate::syntax::lookahead::key_ahead;
use crate::syntax::markup::text_within;

/// Only so many bytes of a lookalike and so many lines of prose are read, which keeps the time linear.
const LONGEST: usize = 512;
const MOST_LINES: usize = 64;

/// Where a lookalike starts in the prose before the answer, if it has a value that the answer lacks.
pub(super) fn differing(
    reply: &str,
    tape: &Tape,
    answer: &Candidate,
    graph: &Graph,
    budget: &Budget,
) -> Option<usize> {
    let passed = tape
        .skipped
        .iter()
        .map(|skipped| skipped.end)
        .chain(tape.candidates().earlier.last().map(|own| own.end));
    let from = passed.filter(|&end| end <= answer.start).max().unwrap_or(0);
    let (own, mut start) = (&reply[answer.start..answer.end], answer.start);
    // A label such as "Output:" sets the answer apart from the data that it was made from.
    let may_be_input = labels_answer(&reply[from..answer.start]);
    reply[from..answer.start].split_inclusive('\n').rev().take(MOST_LINES).find_map(|line| {
        start -= line.len();
        let text = lookalike(text_within(&reply[start..answer.start], LONGEST), may_be_input, graph, budget)?;
        values(text).any(|value| !own.contains(value) && !has_figure(own, value)).then_some(start)
    })
}

/// The lookalike that the text starts with.
fn lookalike<'t>(text: &'t str, may_be_input: bool, graph: &Graph, budget: &Budget) -> Option<&'t str> {
    let (root, line) = (graph.root(), text.lines().next()?.trim_end());
    if let Some(members) = text.strip_prefix('{') {
        let members = members.split_once('}')?.0;
        let keys: Vec<_> =
            members.split(',').filter_map(|member| Some(key_ahead(member.trim_start())?.name)).collect();
        return (!may_be_input && name_fields(&keys, root, budget)).then_some(members);
    } else if matches!(line, "```yaml" | "```yml") {
        let entries = text[line.len()..].split_once("```")?.0;
        let is_field = |entry: &str| entry.split_once(':').is_some_and(|(key, _)| root.has_key(key));
        return (!may_be_input && entries.lines().any(is_field)).then_some(entries);
    }
    let arguments = line.strip_prefix(root.core().shape().name()).and_then(|rest| rest.strip_prefix('('));
    match arguments.and_then(|arguments| arguments.split_once('=')) {
        Some((first, _)) => root.has_key(first.trim()).then_some(line),
        None => (line.starts_with('"') && line.ends_with('}') && mentions_key(line, root)).then_some(line),
    }
}

/// Whether half of the keys or more stand for fields: each is a field's description, or its name with more
/// around it. One longer name alone, such as `file_name`, is too common to count.
fn name_fields(keys: &[&str], root: Type<'_>, budget: &Budget) -> bool {
    let fields = root.core().keyed_fields();
    budget.spend(fields.len() * keys.len());
    let (mut described, mut named) = (0, 0);
    for (_, field) in &fields {
        if keys.contains(&&*field.description) {
            described += 1;
        } else if keys.iter().any(|key| words::split(key).any(|word| alike(word, &field.name))) {
            named += 1;
        }
    }
    (described > 0 || named >= fields.len().clamp(1, 2)) && 2 * (described + named) >= keys.len()
}

/// The figures and the quoted texts after its colons or equals signs, less a template's placeholders.
fn values(members: &str) -> impl Iterator<Item = &str> {
    let values = members.split([':', '=']).skip(1).map(str::trim_start).filter_map(|rest| {
        let figure = || rest.split(|c: char| !c.is_ascii_digit() && c != '.').next();
        rest.strip_prefix(['"', '\'']).map_or_else(figure, |text| text.split(['"', '\'']).next())
    });
    values.filter(|value| {
        value.contains(|c: char| c.is_alphanumeric() && c != '0')
            && !value.starts_with('<')
            && !words::means(value, words::Sense::TypeName)
    })
}
