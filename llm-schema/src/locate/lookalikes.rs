//! Other answers that are no candidates: without their opening brace, as a constructor's call, in another
//! notation, under other keys, or as a list of other items.

use std::cell::{LazyCell, OnceCell};
use std::collections::HashSet;

use super::entries::{self, QUOTE_ENTITY, other_entries, values};
use super::lead_in::{has_second_thought, is_conditional, names_answer, without_fence};
use super::likeness::mentions_key;
use super::naming::{Holds, key_holds};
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
    /// Only the kinds of its values are like the answer's.
    SameKinds,
    /// A step of the working may have it too.
    Tuple,
    /// It has a label, as each of two answers may.
    Labelled,
}

/// The answer as it was written. What a comparison needs of it is worked out once.
struct Answer<'t> {
    text: &'t str,
    in_lower_case: OnceCell<String>,
    figures: OnceCell<HashSet<u64>>,
}

impl Answer<'_> {
    fn lacks(&self, value: &str) -> bool {
        // A figure counts only as a whole: 5 is not in 50.
        let has_figure = |figure: f64| {
            let all = || figures(self.text).filter_map(|own| own.parse().ok()).map(f64::to_bits).collect();
            self.figures.get_or_init(all).contains(&figure.abs().to_bits())
        };
        let has_text =
            || self.in_lower_case.get_or_init(|| self.text.to_lowercase()).contains(&value.to_lowercase());
        match value.parse() {
            Ok(figure) => !has_figure(figure),
            Err(_) => !has_text() && !numeral(value).is_some_and(has_figure),
        }
    }

    fn differs_from(&self, other: &Lookalike<'_>) -> bool {
        other.values.iter().take(MOST_VALUES).any(|value| self.lacks(value))
    }
}

/// Where a lookalike starts in the prose around the answer, if it has a value that the answer lacks.
pub(super) fn differing(
    reply: &str,
    tape: &Tape,
    found: &Candidate,
    graph: &Graph,
    budget: &Budget,
) -> Option<usize> {
    let text = &reply[found.start..found.end];
    let answer = Answer { text, in_lower_case: OnceCell::new(), figures: OnceCell::new() };
    let around = tape.around(reply, found);
    earlier(&reply[..found.start], around.start, &answer, graph, budget)
        .or_else(|| later(&reply[found.end..around.end], &answer, graph, budget).map(|at| found.end + at))
}

/// The prose starts at `from` in the text `before` the answer.
fn earlier(before: &str, from: usize, answer: &Answer<'_>, graph: &Graph, budget: &Budget) -> Option<usize> {
    if without_fence(before).is_empty() {
        return None;
    }
    let (prose, mut start) = (&before[from..], before.len());
    // A label such as "Output:" sets the answer apart from data that other words have introduced as its source.
    let is_set_apart = LazyCell::new(|| {
        (introduces(without_fence(prose)) || names_answer(prose)) && !has_second_thought(prose)
    });
    let entries = other_entries(before, prose, &|value| answer.lacks(value), graph.root());
    if let Some(near) = entries.filter(|_| !*is_set_apart) {
        return Some(before.len() - near.trim_start().len());
    } else if let Some(word) = earlier_choice(before, answer.text, graph.root()) {
        return Some(word);
    }
    prose.split_inclusive('\n').rev().take(MOST_LINES).find_map(|line| {
        start -= line.len();
        let text = text_within(&before[start..], LONGEST);
        let found = Lookalike::starting(text, answer.text, graph, budget)?;
        let is_introduced = start > from || text.starts_with(char::is_alphabetic);
        let may_be_answer = match found.form {
            Form::Own => true,
            Form::Data | Form::SameKinds => !(is_introduced && *is_set_apart),
            Form::Tuple => start == from,
            Form::Labelled => has_plain_label(prose),
        };
        (may_be_answer && answer.differs_from(&found)).then_some(start)
    })
}

/// Where the line before a choice starts, if it gives another one.
fn earlier_choice(before: &str, answer: &str, root: Type<'_>) -> Option<usize> {
    let own = Some(answer.trim_matches('"')).filter(|own| root.names_choice(own))?;
    let lead = without_fence(before);
    let tag =
        lead.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).filter(|(_, name)| names_answer(name));
    let lead = tag.map_or(lead, |(lead, _)| lead.trim_end());
    let line = text_ending(lead, LONGEST).lines().next_back()?;
    let (label, word) = line.split_at(line.find([':', '：']).unwrap_or(0));
    let word = word.trim_matches([':', '：', ' ', '"', '*', '`', '.', '。']);
    let is_labelled = label.is_empty() || names_answer(label) && !words::any_means(label, Sense::Source);
    (is_labelled && root.names_choice(word) && !alike(word, own)).then(|| lead.len() - line.len())
}

/// After the answer, a lookalike counts only if it comes next, or as a second thought.
fn later(after: &str, answer: &Answer<'_>, graph: &Graph, budget: &Budget) -> Option<usize> {
    let start = text_within(after, LONGEST).find(['{', '['])?;
    let (lead, text) = (&after[..start], text_within(&after[start..], LONGEST));
    let lead = without_fence(lead.trim_start_matches(['`', '\r', '\n', ' ']));
    if text.starts_with("[]") {
        let has_items = answer.text.starts_with('[') && words::has_words(answer.text);
        let is_given = introduces(lead) && (has_second_thought(lead) || names_answer(lead));
        return (has_items && is_given && !is_conditional(lead)).then_some(start);
    }
    (lead.is_empty() || has_second_thought(lead)).then_some(())?;
    let found = Lookalike::starting(text, answer.text, graph, budget)?;
    (matches!(found.form, Form::Own | Form::Data) && answer.differs_from(&found)).then_some(start)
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
        let is_like_answer = |list: &&str| answer.starts_with('[') || is_row_of(list, answer);
        let (values, form) = if let Some(own) = with_own_keys(line, root) {
            // EDN has only a space before a value.
            let spaced = figures(own).filter(|figure| own.starts_with(':') && !figure.is_empty());
            let form = if line.starts_with(['<', '(', '（']) { Form::Data } else { Form::Own };
            (values(own).chain(spaced).collect(), form)
        } else if let Some((members, form)) = members(text) {
            (of_members(members), form)
        } else if let Some(((members, _), form)) =
            after_label(text).and_then(|(rest, form)| Some((members(rest)?, form)))
        {
            (of_members(members), form)
        } else if let Some(fenced) = fenced_entries(text, root) {
            (field_values(fenced, graph), Form::Data)
        } else if let Some(list) = list_of_answers(text, root) {
            (values(list).collect(), Form::Data)
        } else if let Some(list) = other_list(text).filter(is_like_answer) {
            (values(list).collect(), if list.starts_with(['(', '{']) { Form::Tuple } else { Form::Data })
        } else if answer.starts_with('"') {
            (root.names_choice(line).then(|| vec![line])?, Form::Data)
        } else {
            (list_of_numerals(line, answer).or_else(|| bare_list(line, answer))?, Form::Data)
        };
        Some(Self { values, form })
    }
}

/// The list that the text starts with, or as much as it has of that, if its items have the answer's keys.
fn list_of_answers<'t>(text: &'t str, root: Type<'_>) -> Option<&'t str> {
    let first = members(text.strip_prefix('[')?.trim_start())?;
    mentions_key(first, root).then(|| text.split_once("]\n").map_or(text, |(list, _)| list))
}

/// Whether the list has the answer's texts and numbers in their order, without their keys.
fn is_row_of(list: &str, answer: &str) -> bool {
    let items =
        || list.strip_prefix(['[', '(', '{']).into_iter().flat_map(|items| items.split(',')).map(is_figure);
    items().any(|is_figure| !is_figure) && members(answer).is_some_and(|own| kinds(own).eq(items()))
}

/// The call or the tag of the type's name that the line has; or the object without its opening brace, or with
/// other brackets or other marks around its keys.
fn with_own_keys<'t>(line: &'t str, root: Type<'_>) -> Option<&'t str> {
    let name = root.core().shape().name();
    let call = line.split_once('(').filter(|(lead, _)| !name.is_empty() && lead.ends_with(name));
    let tag = || line.strip_prefix('<')?.split_once(' ').filter(|(lead, _)| alike(lead, name));
    // A remark in brackets may have one such entry.
    let members = line.strip_prefix(['{', '(', '（', '<']).filter(|members| {
        (line.starts_with('{') || members.contains([',', '，'])) && root.has_key(first_key(members))
    });
    match call.or_else(tag).and_then(|(_, arguments)| Some((arguments.split_once('=')?.0, arguments))) {
        Some((first, arguments)) => root.has_key(first.trim()).then_some(arguments),
        None if members.is_some() => members,
        None => (line.starts_with('"') && line.ends_with('}') && mentions_key(line, root)).then_some(line),
    }
}

/// The first key of an object's members, without the marks or the tag around it.
fn first_key(members: &str) -> &str {
    // Ruby and EDN have their colon first: `:name => "A"`, `:name "A"`.
    let first = match members.strip_prefix(':') {
        Some(rest) => rest.split([' ', '=']).next(),
        None => members.split([':', '：', '=']).next(),
    };
    let first = first.unwrap_or_default();
    let in_tag = || Some(first.split_once('>')?.1.split_once('<')?.0);
    let key = first.split(QUOTE_ENTITY).nth(1).or_else(in_tag).unwrap_or(first);
    key.trim_matches(|c: char| !c.is_alphanumeric())
}

/// The members of the object that the text starts with, if they are like the answer's under other keys, or may be
/// those of its only field.
fn other_members<'t>(
    text: &'t str,
    answer: &str,
    root: Type<'_>,
    budget: &Budget,
) -> Option<(&'t str, Form)> {
    let members = members(text)?;
    let keys: Vec<_> =
        members.split([',', '，']).filter_map(|member| Some(key_ahead(member.trim_start())?.name)).collect();
    let has_same_kinds = || self::members(answer).is_some_and(|own| kinds(own).eq(kinds(members)));
    let is_only_a_map = || match root.core().keyed_fields()[..] {
        [(owner, only)] => matches!(owner.child(only.child).core().shape(), Shape::Map),
        _ => false,
    };
    let is_alike = || !keys.is_empty() && has_same_kinds() || keys.len() > 1 && is_only_a_map();
    match name_fields(&keys, root, budget) {
        true => Some((members, Form::Data)),
        // One key may as well say that this is an example or an error.
        false if matches!(keys[..], [only] if key_holds(only, root) == Holds::Aside) => None,
        false => is_alike().then_some((members, Form::SameKinds)),
    }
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
    members.split("\":").skip(1).map(is_figure)
}

/// In quotes or not.
fn is_figure(value: &str) -> bool {
    value.trim_start_matches([' ', '"']).starts_with(|c: char| c.is_ascii_digit())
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
