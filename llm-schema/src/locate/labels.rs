//! Reasoning that only labels set apart, with no marker around it: `## Thinking` … `## Response`,
//! 思考：… 回答：.

use std::ops::Range;

use super::lead_in::supposes;
use super::prose::is_inside_line;
use super::tape::Tape;
use crate::decode::corrections::retracts;
use crate::error::problem::{Cut, Problem};
use crate::locale::words::{self, Sense, Senses};

/// No label has more bytes.
pub(super) const LONGEST_LABEL: usize = 48;

/// Passes over all before the label of the reply proper, if no value follows that label and the
/// text before it is reasoning: it is labelled so, or has its value in the middle of a line.
pub(super) fn skip_labelled_reasoning(reply: &str, tape: &mut Tape) {
    let last = tape.candidates().last;
    let from = last.map_or(0, |last| last.end).max(tape.skipped.last().map_or(0, |skipped| skipped.end));
    let says = |label: &Range<usize>, sense| {
        words::split(&reply[label.clone()]).any(|word| words::means(word, sense))
    };
    let ends_reasoning = |label: &Range<usize>| {
        let is_understood =
            |word| words::senses(word).has_any(&[Sense::Reply, Sense::Qualifier, Sense::Link]);
        says(label, Sense::Reply) && words::split(&reply[label.clone()]).all(is_understood)
            || says(label, Sense::Reasoning) && says(label, Sense::End)
    };
    let label = labels(reply, from..reply.len()).find(ends_reasoning).map(|label| label.start);
    let Some(end) = label.or_else(|| end_of_reasoning(&reply[from..]).map(|at| from + at)) else { return };
    let start = last.map_or(end, |last| last.start);
    let is_in_marker = |label: &Range<usize>| {
        let next = tape.skipped.partition_point(|skipped| skipped.end <= label.start);
        tape.skipped.get(next).is_some_and(|skipped| skipped.start < label.end)
    };
    // An answer that has such a label itself is no draft.
    let nearest = labels(reply, 0..start)
        .filter(|label| !is_in_marker(label) && (says(label, Sense::Reasoning) || ends_reasoning(label)))
        .last();
    let is_reasoning = match nearest {
        Some(label) => !ends_reasoning(&label),
        None => last.is_some_and(|last| is_inside_line(&reply[..last.start], &reply[last.end..end])),
    };
    if is_reasoning {
        tape.skip(0..end);
    }
}

/// Passes over reasoning that a label opens and nothing ends, if it goes on after its last value.
pub(super) fn skip_open_reasoning(reply: &str, tape: &mut Tape) {
    let candidates = tape.candidates();
    let Some(last) = candidates.last.filter(|last| words::has_words(&reply[last.end..])) else { return };
    let first = candidates.earlier.first().unwrap_or(&last).start;
    let from = tape.unskipped_from(last.start);
    let meaning = |label: Range<usize>| {
        let senses = || words::split(&reply[label.clone()]).map(words::senses);
        let subject = senses().find(|senses| !senses.has_any(&[Sense::Qualifier, Sense::Link]))?;
        let ends = senses().any(|senses| senses.has_any(&[Sense::Container, Sense::End]));
        let is_other_heading = reply[label.clone()].starts_with('#') && !subject.has(Sense::Reasoning);
        let ends = ends || is_other_heading;
        let is_aside = senses().any(|senses| senses.has(Sense::Aside));
        // A bracket ends its own thought.
        let is_bracketed = reply[label.clone()].contains(['(', '（', '[', '【', '{', '《', '「']);
        (subject.has(Sense::Reasoning) && !is_bracketed || ends && !is_aside).then_some((label.start, ends))
    };
    let Some((start, false)) = labels(reply, from..last.start).filter_map(meaning).last() else { return };
    let (before, after) = (&reply[start..last.start], &reply[last.end..]);
    let is_cut = after.trim_end().ends_with(|c: char| c.is_alphanumeric() || matches!(c, ',' | '，'))
        && (steps_go_on(after) || after.lines().any(retracts));
    let is_in_passing = is_inside_line(before, after) && supposes(before);
    // After an answer, a value that differs has to stay its rival.
    if start < first && (is_cut || is_in_passing) {
        tape.skip(start..reply.len());
        tape.problem.get_or_insert(if is_cut {
            Problem::Truncated(Cut::InReasoning)
        } else {
            Problem::NoJson
        });
    }
}

/// Whether the first numbered line of the text goes on with a list that began before it.
fn steps_go_on(text: &str) -> bool {
    let number = |line: &str| line.trim_start().split_once(['.', '、', ')'])?.0.parse::<u8>().ok();
    text.lines().find_map(number).is_some_and(|number| number > 1)
}

/// The headings, the short lines with an ellipsis at one end, and what starts a sentence up to a colon.
fn labels(reply: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut at = within.start;
    reply[within].split_inclusive('\n').flat_map(move |line| {
        let (mut start, text) = (at, line.trim());
        at += line.len();
        let is_heading = text.starts_with(['#', '…', '>'])
            || text.starts_with("...")
            || text.ends_with('…')
            || text.ends_with("...")
            || text.starts_with("**") && text.ends_with("**");
        let heading = (is_heading && text.len() <= LONGEST_LABEL).then_some(start..at);
        let sentences = line.split_inclusive(['.', '。', '!', '！', '?', '？']).filter_map(move |sentence| {
            start += sentence.len();
            let colon = sentence.find([':', '：']).filter(|&colon| colon <= LONGEST_LABEL)?;
            Some(start - sentence.len()..start - sentence.len() + colon)
        });
        heading.into_iter().chain(sentences)
    })
}

/// Where a word for reasoning is closed, with whatever signs: `|/think|`, `&lt;/think&gt;`,
/// `#endthink`, （思考结束）.
fn end_of_reasoning(text: &str) -> Option<usize> {
    let mut previous = (0, Senses::default());
    words::split(text).find_map(|word| {
        let (at, senses) = (word.as_ptr().addr() - text.as_ptr().addr(), words::senses(word));
        let (previous_end, before) = std::mem::replace(&mut previous, (at + word.len(), senses));
        let is_pair = |first, second| at <= previous_end + 1 && before.has(first) && senses.has(second);
        let has_slash =
            text[..at].strip_suffix('/').is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
        let closes = senses.has(Sense::Reasoning) && has_slash
            || is_pair(Sense::End, Sense::Reasoning)
            || is_pair(Sense::Reasoning, Sense::End)
            || word.strip_prefix("end").is_some_and(|rest| words::means(rest, Sense::Reasoning));
        closes.then_some(at)
    })
}
