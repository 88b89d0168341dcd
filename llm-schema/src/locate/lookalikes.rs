//! Earlier answers that are no candidates: without their opening brace, as a constructor's call, in another
//! notation, under other keys, or as a list of other items.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::entries::{self, QUOTE_ENTITY, other_entries, values};
use super::lead_in::{has_second_thought, names_answer, without_fence};
use super::likeness::mentions_key;
use super::other_lists::{bare_list, list_of_numerals, numeral, other_list};
use super::prose::introduces;
use super::tape::{Candidate, Tape};
use super::template::is_data;
use crate::decode::corrections::figures;
use crate::decode::scalars::is_nothing;
use crate::locale::synonyms::synonyms;
use crate::locale::words::{self, Sense};
use crate::schema::graph::{Graph, Type};
use crate::schema::names::alike;
use crate::schema::shape::Shape;
use crate::syntax::lexer::Budget;
use crate::syntax::lookahead::key_ahead;
use crate::syntax::markup::{text_ending, text_within};

/// Only so many bytes and values of a lookalike, and so many lines of prose, are read, which keeps the time linear.
const LONGEST: usize = 512;
const MOST_LINES: usize = 64;
const MOST_VALUES: usize = 16;

struct Lookalike<'t> {
    values: Vec<&'t str>,
    form: Form,
}

/// How far a lookalike's form shows it to be an answer.
#[derive(Clone, Copy)]
enum Form {
    /// Only an answer has it.
    Own,
    /// The input may have it too.
    Data,
    /// So may a step of the working.
    Tuple,
    /// It has a label, as each of two answers may.
    Labelled,
}

/// Where a lookalike starts in the prose before the answer, if it has a value that the answer lacks.
pub(super) fn differing(
    reply: &str,
    tape: &Tape,
    answer: &Candidate,
    graph: &Graph,
    budget: &Budget,
) -> Option<usize> {
    if without_fence(&reply[..answer.start]).is_empty() {
        return None;
    }
    let passed = tape
        .skipped
        .iter()
        .map(|skipped| skipped.end)
        .chain(tape.candidates().earlier.last().map(|own| own.end));
    let from = passed.filter(|&end| end <= answer.start).max().unwrap_or(0);
    let (prose, own, mut start) =
        (&reply[from..answer.start], &reply[answer.start..answer.end], answer.start);
    // A label such as "Output:" sets the answer apart from data that other words have introduced as its source.
    let is_set_apart = LazyCell::new(|| {
        (introduces(without_fence(prose)) || names_answer(prose)) && !has_second_thought(prose)
    });
    let in_lower_case = LazyCell::new(|| own.to_lowercase());
    let own_figures = LazyCell::new(|| {
        figures(own).filter_map(|figure| figure.parse().ok()).map(f64::to_bits).collect::<HashSet<_>>()
    });
    // A figure counts only as a whole: 5 is not in 50.
    let has_figure = |figure: f64| own_figures.contains(&figure.abs().to_bits());
    let lacks = |value: &str| match value.parse::<f64>() {
        Ok(figure) => !has_figure(figure),
        Err(_) => !in_lower_case.contains(&value.to_lowercase()) && !numeral(value).is_some_and(has_figure),
    };
    let entries = other_entries(&reply[..answer.start], prose, &lacks, graph.root());
    if let Some(near) = entries.filter(|_| !*is_set_apart) {
        return Some(answer.start - near.trim_start().len());
    }
    prose.split_inclusive('\n').rev().take(MOST_LINES).find_map(|line| {
        start -= line.len();
        let text = text_within(&reply[start..answer.start], LONGEST);
        let found = Lookalike::starting(text, own, graph, budget)?;
        let is_introduced = start > from || text.starts_with(char::is_alphabetic);
        let may_be_answer = match found.form {
            Form::Own => true,
            Form::Data => !(is_introduced && *is_set_apart),
            Form::Tuple => start == from,
            Form::Labelled => has_plain_label(prose),
        };
        (may_be_answer && found.values.into_iter().take(MOST_VALUES).any(lacks)).then_some(start)
    })
}

impl<'t> Lookalike<'t> {
    /// The one that the text's first line has or opens.
    fn starting(text: &'t str, answer: &str, graph: &Graph, budget: &Budget) -> Option<Self> {
        let (line, root) = (text.lines().next()?.trim_end(), graph.root());
        let answer = text_within(answer, LONGEST);
        let members = |text| other_members(text, answer, root, budget);
        let of_members = |members| {
            values(members).chain(bare_values(entries::in_lines(members), graph)).collect::<Vec<_>>()
        };
        let (values, form) = if let Some(own) = with_own_keys(line, root) {
            (values(own).collect(), if line.starts_with('<') { Form::Data } else { Form::Own })
        } else if let Some(members) = members(text) {
            (of_members(members), Form::Data)
        } else if let Some((members, form)) =
            after_label(text).and_then(|(rest, form)| Some((members(rest)?, form)))
        {
            (of_members(members), form)
        } else if let Some(fenced) = fenced_entries(text, root) {
            (field_values(fenced, graph), Form::Data)
        } else if let Some(list) = other_list(text).filter(|_| answer.starts_with('[')) {
            (values(list).collect(), if list.starts_with('[') { Form::Data } else { Form::Tuple })
        } else if answer.starts_with('"') {
            (root.names_choice(line).then(|| vec![line])?, Form::Data)
        } else if let Some(numerals) = list_of_numerals(line, answer) {
            (numerals, Form::Data)
        } else {
            (bare_list(line, answer)?, Form::Data)
        };
        Some(Self { values, form })
    }
}

/// The call or the tag of the type's name that the line has; or the object without its opening brace, or with
/// HTML's entity for its quotes.
fn with_own_keys<'t>(line: &'t str, root: Type<'_>) -> Option<&'t str> {
    let name = root.core().shape().name();
    let call = line.split_once('(').filter(|(lead, _)| !name.is_empty() && lead.ends_with(name));
    let tag = || line.strip_prefix('<')?.split_once(' ').filter(|(lead, _)| alike(lead, name));
    let has_entities =
        || line.split(QUOTE_ENTITY).nth(1).is_some_and(|key| line.starts_with('{') && root.has_key(key));
    match call.or_else(tag).and_then(|(_, arguments)| Some((arguments.split_once('=')?.0, arguments))) {
        Some((first, arguments)) => root.has_key(first.trim()).then_some(arguments),
        None if has_entities() => Some(&line[1..]),
        None => (line.starts_with('"') && line.ends_with('}') && mentions_key(line, root)).then_some(line),
    }
}

/// The members of the object that the text starts with, if they are like the answer's under other keys, or may be
/// those of its only field.
fn other_members<'t>(text: &'t str, answer: &str, root: Type<'_>, budget: &Budget) -> Option<&'t str> {
    let members = members(text)?;
    let keys: Vec<_> =
        members.split([',', '，']).filter_map(|member| Some(key_ahead(member.trim_start())?.name)).collect();
    let has_same_kinds = || self::members(answer).is_some_and(|own| kinds(own).eq(kinds(members)));
    let is_only_a_map = || match root.core().keyed_fields()[..] {
        [(owner, only)] => matches!(owner.child(only.child).core().shape(), Shape::Map),
        _ => false,
    };
    (name_fields(&keys, root, budget) || keys.len() > 1 && (has_same_kinds() || is_only_a_map()))
        .then_some(members)
}

/// What follows a label of one word, unless that names an input or an example.
fn after_label(text: &str) -> Option<(&str, Form)> {
    let rest = text.trim_start_matches(char::is_alphabetic);
    let label = &text[..text.len() - rest.len()];
    let names_other = |word| words::senses(word).has_any(&[Sense::Source, Sense::Aside, Sense::Container]);
    let rest = rest.strip_prefix([':', '：'])?.trim_start_matches(' ');
    let form = match words::senses(label).has_any(&[Sense::Reply, Sense::Solution]) {
        true => Form::Own,
        false => (label.len() <= 12 && !words::split(label).any(names_other)).then_some(Form::Labelled)?,
    };
    rest.starts_with('{').then_some((rest, form))
}

/// Whether the prose ends in a label that does not make what follows a result, as `Output:` does.
fn has_plain_label(prose: &str) -> bool {
    let line = text_ending(without_fence(prose), LONGEST).lines().next_back().unwrap_or_default();
    line.strip_suffix([':', '：'])
        .is_some_and(|label| !words::any_means(label, Sense::Outcome) && !label.ends_with("ed"))
}

/// The content of the fence of YAML or TOML that starts the text, if it has one of the fields.
fn fenced_entries<'t>(text: &'t str, root: Type<'_>) -> Option<&'t str> {
    let rest = ["```yaml", "```yml", "```toml"].iter().find_map(|fence| text.strip_prefix(fence))?;
    let is_field = |entry: &str| entry.split_once([':', '=']).is_some_and(|(key, _)| root.has_key(key));
    Some(rest.split_once("```")?.0).filter(|entries| entries.lines().any(is_field))
}

/// What YAML or TOML gives to fields, and as items.
fn field_values<'t>(fenced: &'t str, graph: &Graph) -> Vec<&'t str> {
    let is_own = |(key, _): &(&str, &str)| key.is_empty() || graph.knows_key(key);
    let lines = fenced.lines().filter(|line| entries::with_items(line).any(|entry| is_own(&entry)));
    lines.flat_map(values).chain(bare_values(entries::with_items(fenced).filter(is_own), graph)).collect()
}

/// What stands between the brace that starts the text and the next closing one.
fn members(text: &str) -> Option<&str> {
    Some(text.strip_prefix('{')?.split_once('}')?.0)
}

/// For each member, whether its value is a number.
fn kinds(members: &str) -> impl Iterator<Item = bool> {
    members.split("\":").skip(1).map(|value| value.trim_start().starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether half of the keys or more stand for fields: each is a field's description or a synonym, or its name with
/// more around it. One longer name alone, such as `file_name`, is too common to count.
fn name_fields(keys: &[&str], root: Type<'_>, budget: &Budget) -> bool {
    let fields = root.core().keyed_fields();
    budget.spend(fields.len() * keys.len());
    let (mut described, mut named) = (0, 0);
    for (_, field) in &fields {
        if keys.contains(&&*field.description) || synonyms(&field.name).any(|name| keys.contains(&name)) {
            described += 1;
        } else if keys.iter().any(|key| words::split(key).any(|word| alike(word, &field.name))) {
            named += 1;
        }
    }
    (described > 0 || named >= fields.len().clamp(1, 2)) && 2 * (described + named) >= keys.len()
}

/// The unquoted texts and the booleans among the entries' values.
fn bare_values<'t>(
    entries: impl Iterator<Item = (&'t str, &'t str)>,
    graph: &Graph,
) -> impl Iterator<Item = &'t str> {
    entries.filter_map(|(key, value)| {
        let value = value.trim();
        let is_text = || {
            value.starts_with(char::is_alphabetic) && !is_nothing(value) && is_data(value, key.trim(), graph)
        };
        (matches!(value, "true" | "false") || is_text()).then_some(value)
    })
}
