//! Earlier answers that are no candidates: without their opening brace, as a constructor's call, in another
//! notation, under other keys, or as a list of bare words or of what are no numbers.

use std::cell::LazyCell;

use super::entries::other_entries;
use super::lead_in::{names_answer, without_fence};
use super::likeness::mentions_key;
use super::prose::introduces;
use super::tape::{Candidate, Tape};
use super::template::is_data;
use crate::decode::corrections::has_figure;
use crate::locale::words::{self, Sense};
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
    let (prose, own, mut start) =
        (&reply[from..answer.start], &reply[answer.start..answer.end], answer.start);
    // A label such as "Output:" sets the answer apart from data that other words have introduced as its source.
    let is_set_apart = LazyCell::new(|| introduces(without_fence(prose)) || names_answer(prose));
    let own_in_lower_case = LazyCell::new(|| own.to_lowercase());
    let lacks_word = |word: &str| !own_in_lower_case.contains(&word.to_lowercase());
    let lacks_entry = |value: &str| lacks(&own_in_lower_case, &value.to_lowercase());
    if let Some(near) =
        other_entries(&reply[..answer.start], prose, &lacks_entry, graph.root()).filter(|_| !*is_set_apart)
    {
        return Some(answer.start - near.trim_start().len());
    }
    prose.split_inclusive('\n').rev().take(MOST_LINES).find_map(|line| {
        start -= line.len();
        let text = text_within(&reply[start..answer.start], LONGEST);
        let may_be_answer = || start == from || !*is_set_apart;
        let differs = if let Some(entries) = yaml_entries(text, graph.root()) {
            (values(entries).any(|value| lacks(own, value)) || bare_values(entries, graph).any(lacks_word))
                && may_be_answer()
        } else if let Some(items) = lists_texts(own).then(|| bare_list(text_within(line, LONGEST))).flatten()
        {
            items.into_iter().any(lacks_word) && !*is_set_apart
        } else {
            let in_other_form = || data(text, own, graph.root(), budget).filter(|_| may_be_answer());
            values(with_own_keys(text, graph.root()).or_else(in_other_form)?).any(|value| lacks(own, value))
        };
        differs.then_some(start)
    })
}

/// A figure counts only as a whole: 5 is not in 50.
fn lacks(answer: &str, value: &str) -> bool {
    if value.parse::<f64>().is_ok() { !has_figure(answer, value) } else { !answer.contains(value) }
}

/// The call of the type's name, or the object without its opening brace, that the text's first line has.
fn with_own_keys<'t>(text: &'t str, root: Type<'_>) -> Option<&'t str> {
    let (line, name) = (text.lines().next()?.trim_end(), root.core().shape().name());
    let call = line.split_once('(').filter(|(lead, _)| !name.is_empty() && lead.ends_with(name));
    match call.and_then(|(_, arguments)| Some((arguments.split_once('=')?.0, arguments))) {
        Some((first, arguments)) => root.has_key(first.trim()).then_some(arguments),
        None => (line.starts_with('"') && line.ends_with('}') && mentions_key(line, root)).then_some(line),
    }
}

/// The data that the text starts with, if it is like the answer in another form.
fn data<'t>(text: &'t str, answer: &str, root: Type<'_>, budget: &Budget) -> Option<&'t str> {
    let line = text.lines().next()?.trim_end();
    if let Some(members) = members(text) {
        let keys: Vec<_> =
            members.split(',').filter_map(|member| Some(key_ahead(member.trim_start())?.name)).collect();
        let has_same_kinds =
            || self::members(text_within(answer, LONGEST)).is_some_and(|own| kinds(own).eq(kinds(members)));
        (name_fields(&keys, root, budget) || keys.len() > 1 && has_same_kinds()).then_some(members)
    } else {
        let lists_figures = |list: &str| {
            list.strip_prefix('[')
                .is_some_and(|items| items.trim_start().starts_with(|c: char| c.is_ascii_digit()))
        };
        (lists_figures(line) && line.ends_with(']') && line.contains(',') && lists_figures(answer))
            .then_some(line)
    }
}

/// The content of the YAML fence that starts the text, if it has one of the fields.
fn yaml_entries<'t>(text: &'t str, root: Type<'_>) -> Option<&'t str> {
    let rest = text.strip_prefix("```yaml").or_else(|| text.strip_prefix("```yml"))?;
    let is_field = |entry: &str| entry.split_once(':').is_some_and(|(key, _)| root.has_key(key));
    Some(rest.split_once("```")?.0).filter(|entries| entries.lines().any(is_field))
}

/// The unquoted texts and booleans that YAML gives to fields, and as items.
fn bare_values<'t>(entries: &'t str, graph: &Graph) -> impl Iterator<Item = &'t str> {
    entries.lines().filter_map(|line| {
        let entry = line.split(" #").next()?.trim();
        let item = entry.strip_prefix("- ");
        let member = item.unwrap_or(entry).split_once(": ");
        let (key, value) = member.or(item.map(|item| ("", item)))?;
        let is_given = matches!(value, "true" | "false")
            || value.starts_with(char::is_alphabetic) && is_data(value, key, graph);
        (is_given && (key.is_empty() || graph.knows_key(key))).then_some(value)
    })
}

fn lists_texts(answer: &str) -> bool {
    answer.strip_prefix('[').is_some_and(|items| items.trim_start().starts_with(['"', '\'']))
}

/// The items of a list of bare words in a sentence. A link, a citation and `[item1, item2]` have a figure or a
/// mark that shows them to be none.
fn bare_list(line: &str) -> Option<Vec<&str>> {
    let (before, rest) = line.split_once('[')?;
    let (list, after) = rest.split_once(']')?;
    let is_item = |item: &&str| {
        item.starts_with(char::is_alphabetic)
            && item.chars().all(|c| c.is_alphabetic() || c == ' ')
            && item.split(' ').count() <= 3
            && !words::senses(item).has_any(&[Sense::TypeName, Sense::Container])
    };
    let items: Vec<_> = list.split([',', '，', '、']).map(str::trim).collect();
    let is_other = after.starts_with('(') || before.ends_with(|c: char| c.is_ascii_alphanumeric());
    (!is_other && items.len() > 1 && items.iter().all(is_item)).then_some(items)
}

/// What stands between the brace that starts the text and the next closing one.
fn members(text: &str) -> Option<&str> {
    Some(text.strip_prefix('{')?.split_once('}')?.0)
}

/// For each member, whether its value is a number.
fn kinds(members: &str) -> impl Iterator<Item = bool> {
    members.split("\":").skip(1).map(|value| value.trim_start().starts_with(|c: char| c.is_ascii_digit()))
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

/// The figures and the quoted texts that it gives as values or items, less a template's placeholders.
fn values(lookalike: &str) -> impl Iterator<Item = &str> {
    let marks: &[char] = if lookalike.starts_with('[') { &['[', ','] } else { &[':', '='] };
    let values = lookalike.split(marks).skip(1).map(str::trim_start).filter_map(|rest| {
        let figure = || rest.split(|c: char| !c.is_ascii_digit() && c != '.').next();
        rest.strip_prefix(['"', '\'']).map_or_else(figure, |text| text.split(['"', '\'']).next())
    });
    let is_placeholder = |value: &str| {
        let is_filler = lookalike.contains("...") && value.parse() == Ok(0.0);
        is_filler || value.starts_with('<') || words::means(value, Sense::TypeName)
    };
    values.filter(move |value| words::has_words(value) && !is_placeholder(value))
}
