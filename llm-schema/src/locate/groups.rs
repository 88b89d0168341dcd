//! A draft that only brackets set apart: （思考：…）, `\plan{…}`, `/* … */`.
//!
//! Prose also puts each of several answers in brackets. So such a value still rivals any other, and
//! is passed over only when every candidate is such a draft.

use std::ops::Range;

use super::labels::LONGEST_LABEL;
use super::lead_in::{asserts_answer, concludes, is_labelled_as_aside, names_answer, presents, runs_on};
use super::naming::{Holds, holds};
use super::prose::{is_labelled_as_answer, starts_line};
use super::tape::{Candidate, Tape};
use crate::decode::decoder::SchemaRef;
use crate::error::problem::{Cut, Problem};
use crate::locale::words;
use crate::syntax::markup::text_within;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Delimiter {
    /// Round and square ones are one kind, since an interval mixes them and models mix their widths.
    Bracket,
    Brace,
    Comment,
    /// `<? … ?>` or `<% … %>`.
    Instruction,
    /// Asterisks have many uses, so they open a group only before a label such as `thinking:`.
    Emphasis,
}

struct Group {
    delimiter: Delimiter,
    opener: Range<usize>,
    /// How many candidates come before it.
    values_before: usize,
    /// A closer that was taken for an inner group's, or for part of `1)` or `:)`, may have been its own.
    may_have_closed: bool,
}

/// More open groups than this are not told apart.
const MOST_OPEN: usize = 16;

pub(super) fn skip_bracketed_draft(reply: &str, schema: &dyn SchemaRef, tape: &mut Tape) {
    let candidates = tape.candidates();
    let Some(last) = candidates.last else { return };
    let value = |index: usize| candidates.earlier.get(index).unwrap_or(&last);
    if let Some((group, end)) = between_symbols(reply, &last).filter(|_| candidates.earlier.is_empty())
        && let Some(start) = group.draft_start(reply, &(last.start..last.end), last.start, Some(end), schema)
    {
        tape.skip(start..reply.len());
        tape.problem.get_or_insert(Problem::NoJson);
        return;
    }
    let (mut open, mut from) = (Vec::new(), 0);
    for skipped in tape.skipped.iter().take_while(|skipped| skipped.end <= value(0).start) {
        follow(reply, from..skipped.start.max(from), 0, &mut open, |_, _| ());
        from = skipped.end;
    }
    follow(reply, from..value(0).start, 0, &mut open, |_, _| ());
    if open.is_empty() {
        return;
    }
    // How many of the first candidates are drafts, and where the first one's group starts.
    let (mut drafts, mut start) = (0, reply.len());
    let mut takes_as_drafts = |group: &Group, seen: usize, end: Option<usize>| {
        if group.values_before > drafts || group.values_before == seen {
            return false;
        }
        let values = value(group.values_before).start..value(seen - 1).end;
        let found = group.draft_start(reply, &values, value(seen - 1).start, end, schema);
        found.inspect(|&own| (drafts, start) = (seen, start.min(own))).is_some()
    };
    let count = candidates.earlier.len() + 1;
    for seen in 1..=count {
        let (from, to) = (value(seen - 1).end, if seen < count { value(seen).start } else { reply.len() });
        follow(reply, from..to.max(from), seen, &mut open, |group, end| {
            takes_as_drafts(group, seen, Some(end));
        });
    }
    let is_cut = open.iter().any(|group| takes_as_drafts(group, count, None));
    if drafts == count {
        tape.skip(start..reply.len());
        tape.problem.get_or_insert(if is_cut {
            Problem::Truncated(Cut::InReasoning)
        } else {
            Problem::NoJson
        });
    }
}

/// The group, and its end, if the value's line starts and ends with the same symbols: `%% … %%`, 💭 … 💭.
fn between_symbols(reply: &str, value: &Candidate) -> Option<(Group, usize)> {
    let start = reply[..value.start].rfind('\n').map_or(0, |at| at + 1);
    let rest = reply[value.end..].lines().next()?.trim_end();
    // Markdown has uses for these.
    let is_symbol = |c: char| !c.is_alphanumeric() && !c.is_whitespace() && !"*_`#$=-\"'".contains(c);
    let line = &reply[start..value.start];
    let symbols = &line[..line.len() - line.trim_start_matches(is_symbol).len()];
    let (opener, delimiter) = (start..start + symbols.len(), Delimiter::Emphasis);
    (symbols.len() > 1 && rest.ends_with(symbols)).then(|| {
        (Group { delimiter, opener, values_before: 0, may_have_closed: false }, value.end + rest.len())
    })
}

/// Keeps the groups that are open, outermost first, and tells of each that closes and where.
fn follow(
    reply: &str,
    prose: Range<usize>,
    values_before: usize,
    open: &mut Vec<Group>,
    mut closes: impl FnMut(&Group, usize),
) {
    for (at, c) in reply[prose.clone()].char_indices().map(|(at, c)| (prose.start + at, c)) {
        let follows = |marks: &[char]| reply[..at].ends_with(marks);
        let (delimiter, start) = match c {
            '(' | '（' | '[' | '［' | '【' | '〔' | '「' | '『' | '《' | '〈' | '〖' | '⟦' | '⟨' | '⟪'
            | '«' => (Delimiter::Bracket, Some(at)),
            ')' | '）' | ']' | '］' | '】' | '〕' | '」' | '』' | '》' | '〉' | '〗' | '⟧' | '⟩' | '⟫'
            | '»' => (Delimiter::Bracket, None),
            '{' | '｛' => (Delimiter::Brace, Some(at)),
            '}' | '｝' => (Delimiter::Brace, None),
            '*' if follows(&['/']) => (Delimiter::Comment, Some(at - 1)),
            '*' if opens_aside(&reply[at + 1..]) => (Delimiter::Emphasis, Some(at)),
            '*' => (Delimiter::Emphasis, None),
            '/' if follows(&['*']) => (Delimiter::Comment, None),
            '?' | '%' if follows(&['<']) => (Delimiter::Instruction, Some(at - 1)),
            '>' if follows(&['?', '%']) => (Delimiter::Instruction, None),
            _ => continue,
        };
        let end = at + c.len_utf8();
        if let Some(start) = start {
            open.drain(..usize::from(open.len() == MOST_OPEN));
            open.push(Group { delimiter, opener: start..end, values_before, may_have_closed: false });
        } else if let Some(index) = open.iter().rposition(|group| group.delimiter == delimiter) {
            if !(matches!(c, ')' | '）') && index == 0 && takes_lone_bracket(&reply[..at])) {
                closes(&open[index], end);
                open.truncate(index);
            }
            open.iter_mut().for_each(|outer| outer.may_have_closed |= outer.delimiter == delimiter);
        }
    }
}

impl Group {
    /// Where the group starts, if it makes drafts of the values, the last of which starts at `last`.
    /// It has no `end` if it never closes.
    fn draft_start(
        &self,
        reply: &str,
        values: &Range<usize>,
        last: usize,
        end: Option<usize>,
        schema: &dyn SchemaRef,
    ) -> Option<usize> {
        let before = &reply[self.opener.end..last];
        let after = &reply[values.end..end.unwrap_or(reply.len())];
        let name = command(&reply[..self.opener.start]).filter(|_| self.delimiter == Delimiter::Brace);
        let start = self.opener.start - name.map_or(0, |name| name.len() + 1);
        let (is_announced, goes_on) = (names_answer(before), words::has_words(after));
        let held = name.map(|name| holds(words::split(name), schema.graph().root()));
        let is_thought = held == Some(Holds::Aside) || is_labelled_as_aside(before);
        // A bracket may be left open by mistake, with the answer on a later line. A thought may have been cut there.
        let is_apart = if is_thought { is_announced && concludes(before) } else { is_announced || !goes_on };
        let is_unfinished = end.is_none() && !is_announced && runs_on(before);
        let is_past_end = self.may_have_closed || before.contains('\n') && is_apart && !is_unfinished;
        if is_labelled_as_answer(before) || end.is_none() && is_past_end {
            return None;
        }
        let has_words = [has_word(before.chars().rev()), has_word(after.chars())];
        let is_followed = end.map(|end| words::has_words(&reply[end..]));
        let is_firm = || !after.contains(['?', '？', '…']) && !after.contains("...");
        let is_concluded = || !goes_on && is_followed != Some(true) && is_firm() && concludes(before);
        let is_draft = match held {
            Some(Holds::Answer) => false,
            _ if is_thought => !is_concluded(),
            _ if is_announced && asserts_answer(before) || presents(before, schema) => false,
            // In the middle of a sentence or a formula, it is that one's own.
            _ if !starts_line(without_bullet(&reply[..start])) => false,
            _ if is_unfinished => true,
            Some(_) => has_words.contains(&true) && is_followed != Some(false),
            None => has_words == [true; 2] && is_followed != Some(false),
        };
        is_draft.then_some(start)
    }
}

fn opens_aside(rest: &str) -> bool {
    rest.starts_with(char::is_alphabetic) && is_labelled_as_aside(text_within(rest, LONGEST_LABEL))
}

/// The name of the LaTeX command that ends the text.
fn command(before: &str) -> Option<&str> {
    let rest = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    (rest.len() < before.len() && rest.ends_with('\\')).then(|| &before[rest.len()..])
}

fn without_bullet(before: &str) -> &str {
    ["- ", "* ", "> "].iter().find_map(|bullet| before.strip_suffix(bullet)).unwrap_or(before)
}

/// Whether the text ends in an item's number or letter, or in a smiley's eyes.
fn takes_lone_bracket(before: &str) -> bool {
    let rest = before.strip_suffix(|c: char| c.is_ascii_digit() || matches!(c, 'a'..='e' | ':' | ';'));
    rest.is_some_and(|rest| rest.ends_with([' ', '\n', '：', '，', '；', '。']))
}

/// Whether a word comes before the line ends. What is past a brace or a backslash is LaTeX's.
fn has_word(side: impl Iterator<Item = char>) -> bool {
    side.take_while(|c| !matches!(c, '\n' | '{' | '}' | '\\')).any(char::is_alphanumeric)
}
