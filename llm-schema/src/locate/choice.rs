//! Decides among a reply's candidates, and reads the one that is the answer.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::calls::{name_between_tokens, name_in_prose, tool_name};
use super::frames::frame;
use super::lead_in::{disowns, is_only_tried};
use super::lookalikes;
use super::naming::names_answer_tool;
use super::notation::is_yaml;
use super::plain;
use super::prose::is_labelled_as_format;
use super::scanner::{Input, Scanner};
use super::tape::{Candidate, Condition, Packing, Tape};
use super::template::is_template;
use super::unpack::{stray_opening, unpack};
use crate::decode::collections::identity_of;
use crate::decode::corrections::prose_corrects;
use crate::decode::decoder::{Decoder, Reporting};
use crate::decode::remarks::{Side, prose_changes_unit, shows_conversion};
use crate::error::change::Repair;
use crate::error::problem::{Cut, Problem, SyntaxError};
use crate::locale::words::sentences;
use crate::options::{Leniency, Options};
use crate::schema::json::Json;
use crate::schema::shape::Shape;
use crate::syntax::lexer::{Bookmark, Grammar, Halt, HaltCause, Lexer};
use crate::syntax::lookahead::is_blank;
use crate::syntax::markup::text_within;

/// Reads candidates, and holds the value of the last one read.
pub(super) trait Target {
    fn read(&mut self, decoder: &mut Decoder<'_>) -> bool;
    fn json(&self) -> Json;
}

/// Leaves either the answer in the target, or issues in the log.
#[inline(never)]
pub(super) fn choose(
    decoder: &mut Decoder<'_>,
    opener: Option<u8>,
    options: &Options,
    target: &mut dyn Target,
) {
    let (tape, read_at) = scan(decoder, opener, options, target);
    let (last, earlier) = match (&tape.problem, tape.candidates().last) {
        (None, Some(last)) => (last, &tape.candidates().earlier),
        (Some(problem), _) => return fail(decoder, problem.clone(), None),
        (None, None) => return without_candidates(decoder, &tape, target),
    };
    let (text, schema) = (decoder.lexer.text, decoder.schema);
    if decoder.leniency.repair && plain::tuple(text, schema.graph().root()).is_some() {
        return without_candidates(decoder, &tape, target);
    }
    if disowns(&text[..last.start]) || is_only_tried(&text[..last.start], &text[last.end..]) {
        let problem = if earlier.is_empty() { Problem::NoJson } else { Problem::Ambiguous };
        return fail(decoder, problem, Some(last.start));
    }
    if let Some((problem, at)) = objection_in_prose(decoder, &tape, &last) {
        return fail(decoder, problem, Some(at));
    }
    if let Some(at) = lookalikes::differing(text, &tape, &last, schema.graph(), &decoder.lexer.budget) {
        return fail(decoder, Problem::Ambiguous, Some(at));
    }
    let rival_draft = tape.rival_draft(text, &last);
    if earlier.is_empty() && rival_draft.is_none() {
        if read_at != Some(last.start)
            || stray_opening(&text[..last.start]).or_else(|| name_in_prose(&text[..last.start])).is_some()
        {
            read_candidate(decoder, &last, true, target);
        }
        return;
    }
    if let Some(list) = as_lines(decoder, earlier, &last).filter(|_| rival_draft.is_none()) {
        read_candidate(decoder, &list, true, target);
        return;
    }
    let is_answer = |rival: &&Candidate| {
        let value = &text[rival.start..rival.end];
        let is_format =
            is_labelled_as_format(&text[..rival.start]) && !value.contains(|c: char| c.is_ascii_digit());
        rival.packing == Packing::Call || !(is_format || is_template(value, schema.graph()))
    };
    let mut rivals = earlier.iter().filter(is_answer).chain(&rival_draft).peekable();
    let is_only = rivals.peek().is_none();
    if !read_candidate(decoder, &last, is_only, target) || is_only {
        return;
    }
    let (identity, name) = (identity_of(decoder, &target.json(), last.start, last.end), tool(decoder, &last));
    let differing = rivals.find(|rival| {
        let leniency = decoder.set_leniency(Leniency::ALL);
        let packing =
            if rival.packing == Packing::UnderUnknownKey { Packing::Wrapped } else { rival.packing };
        let read = |decoder: &mut Decoder<'_>| {
            read_candidate(decoder, &Candidate { packing, ..**rival }, false, target)
        };
        let is_same = tool(decoder, rival).zip(name).is_none_or(|(other, name)| other == name)
            && decoder.quietly(Reporting::Trial, read)
            && identity_of(decoder, &target.json(), rival.start, rival.end) == identity;
        decoder.set_leniency(leniency);
        !is_same
    });
    match differing {
        Some(_) if decoder.lexer.budget.is_spent() => fail(decoder, Problem::TooMuchWork, None),
        Some(rival) => fail(decoder, Problem::Ambiguous, Some(rival.start)),
        None => _ = read_candidate(decoder, &last, false, target),
    }
}

/// A reply with no candidate may still be plain: one word of a choice, or a list without brackets.
fn without_candidates(decoder: &mut Decoder<'_>, tape: &Tape, target: &mut dyn Target) {
    let text = decoder.lexer.text;
    // Only reasoning may come before the word.
    let start = tape.skipped.iter().fold(0, |start, skipped| {
        if text.get(start..skipped.start).is_some_and(|before| before.trim().is_empty()) {
            skipped.end
        } else {
            start
        }
    });
    decoder.restart(Bookmark::root(0));
    if !decoder.leniency.repair || plain::read(decoder, &text[start..], target).is_none() {
        let is_yaml = is_yaml(&text[start..], decoder.schema.graph().root());
        fail(decoder, if is_yaml { Problem::Yaml } else { Problem::NoJson }, None);
    }
}

/// The name of the tool that a candidate calls.
fn tool<'a>(decoder: &Decoder<'a>, candidate: &Candidate) -> Option<&'a str> {
    let mut lexer = Lexer::new(decoder.lexer.text, Grammar { repairs: true, ..decoder.lexer.grammar }, 0);
    lexer.pos = candidate.start;
    match candidate.packing {
        Packing::Call => Some(tool_name(&lexer.text[..candidate.start])),
        Packing::Framed => frame(&mut lexer, decoder.schema.graph().root())?.name,
        _ => name_between_tokens(&lexer.text[..candidate.start]),
    }
}

/// Whether the candidate that was read is a call whose arguments may fit the type only by chance: they
/// leave half of its fields or more without a value, and the tool's name is not that of an answer.
fn calls_other_tool(decoder: &Decoder<'_>, candidate: &Candidate, target: &dyn Target) -> bool {
    let name = match candidate.packing {
        Packing::Call | Packing::Framed if decoder.leniency.coerce => tool(decoder, candidate),
        _ => name_in_prose(&decoder.lexer.text[..candidate.start]),
    };
    let Some(name) = name else { return false };
    let root = decoder.schema.graph().root();
    let is_sparse = || match (root.core().shape(), target.json()) {
        (Shape::Record(_), Json::Object(members)) => {
            let given = members.iter().filter(|(_, value)| *value != Json::Null).count();
            2 * given <= root.core().keyed_fields().len()
        }
        _ => false,
    };
    !names_answer_tool(name, root) && is_sparse()
}

/// The list that objects in a row stand for, if nothing else is among them and something shows that
/// the last is the last.
fn as_lines(decoder: &mut Decoder<'_>, earlier: &[Candidate], last: &Candidate) -> Option<Candidate> {
    let (text, first) = (decoder.lexer.text, earlier.first()?);
    let is_separator = |c: char| c == ',' || is_blank(c);
    let is_row = |row: &Candidate| {
        row.condition == Condition::Whole
            && row.packing == Packing::Direct
            && text[row.start..].starts_with('{')
    };
    let rows = || earlier.iter().chain([last]);
    let is_adjacent = |(row, next): (&Candidate, &Candidate)| {
        text.get(row.end..next.start).is_some_and(|between| between.chars().all(is_separator))
    };
    decoder.lexer.grammar.enclosure = last.enclosure;
    let is_list = decoder.leniency.repair
        && matches!(decoder.schema.graph().root().core().shape(), Shape::List(_))
        && rows().all(is_row)
        && rows().zip(rows().skip(1)).all(is_adjacent)
        && !text[..first.start].trim_end_matches(is_separator).ends_with(['}', ']', '…'])
        && !text[..first.start].trim_end_matches(is_separator).ends_with("..")
        && decoder.lexer.is_finished_at(text.len() - text[last.end..].trim_start_matches(is_separator).len());
    is_list.then_some(Candidate { end: last.end, packing: Packing::Lines, ..*first })
}

/// Whether another value, or an ellipsis, stands right before or after the candidate.
fn has_neighbour(text: &str, candidate: &Candidate) -> bool {
    let is_separator = |c: char| c == ',' || is_blank(c);
    let before = text[..candidate.start].trim_end_matches(is_separator);
    let after = text[candidate.end..].trim_start_matches(is_separator);
    let is_scalar = |line: &str| serde_json::from_str::<IgnoredAny>(line).is_ok();
    before.ends_with(['}', '…'])
        || before.ends_with("..")
        || after.starts_with(['{', '…'])
        || after.starts_with("..")
        || before.lines().next_back().into_iter().chain(after.lines().next()).any(is_scalar)
}

/// What the prose next to the answer says against it, and where: that its numbers are in another
/// unit, or that one of them is wrong.
fn objection_in_prose(decoder: &Decoder<'_>, tape: &Tape, answer: &Candidate) -> Option<(Problem, usize)> {
    const NEAR: usize = 300;
    let (text, graph) = (decoder.lexer.text, || decoder.schema.graph());
    let around = tape.around(text, answer);
    let start = text_within(text, answer.start.saturating_sub(NEAR)).len().max(around.start);
    let end = text_within(text, answer.end + NEAR).len().min(around.end);
    let own = &text[answer.start..answer.end];
    let changes_unit = |(prose, side): &(Range<usize>, Side)| {
        let budget = &decoder.lexer.budget;
        let changes = |prose: &str| prose_changes_unit(prose, *side, &graph, budget);
        let converts = |prose: &str| shows_conversion(prose, own, &graph, budget);
        // A conversion excuses only its own sentence.
        let is_excused = |line: &str| {
            converts(line) && sentences(line).all(|sentence| converts(sentence) || !changes(sentence))
        };
        text[prose.clone()].lines().any(|line| changes(line) && !is_excused(line))
    };
    let sides = [(start..answer.start, Side::Before), (answer.end..end, Side::After)];
    if let Some((prose, _)) = sides.into_iter().find(changes_unit) {
        return Some((Problem::UnitInProse, decoder.lexer.past_blanks(prose.start)));
    }
    if decoder.lexer.objection_after(answer.end) == Some(SyntaxError::UnitInComment) {
        return Some((Problem::UnitInProse, decoder.lexer.past_blanks(answer.end)));
    }
    prose_corrects(&text[answer.end..end], own, &graph)
        .then(|| (Problem::Ambiguous, decoder.lexer.past_blanks(answer.end)))
}

/// The tape, and the start of the candidate that the target and the log hold already.
fn scan(
    decoder: &mut Decoder<'_>,
    opener: Option<u8>,
    options: &Options,
    target: &mut dyn Target,
) -> (Tape, Option<usize>) {
    let (mut lexer, schema) = (Lexer::new(decoder.lexer.text, decoder.lexer.grammar, 0), decoder.schema);
    let mut read_at = None;
    let mut read_directly = |start, enclosure| {
        // A valid value that starts so has the target's shape for certain.
        let first = decoder.lexer.byte(decoder.lexer.past_trivia(start + 1, true));
        let is_likely = match opener {
            Some(b'[') => matches!(first, b'"' | b'{'),
            _ => first.is_ascii_alphabetic() || matches!(first, b'"' | b'\''),
        };
        (is_likely && opener == Some(decoder.lexer.byte(start))).then_some(())?;
        decoder.restart(Bookmark::root(start));
        decoder.lexer.grammar.enclosure = enclosure;
        read_at = decoder.quietly(Reporting::Trial, |decoder| target.read(decoder)).then_some(start);
        let end = decoder.lexer.halt.map_or(decoder.lexer.pos, |halt| halt.at);
        decoder.lexer.budget.spend(end.saturating_sub(start));
        read_at.take_if(|_| decoder.lexer.goes_on(end));
        read_at.map(|_| end)
    };
    let tape = Scanner::new(options, 0).scan(&mut Input {
        lexer: &mut lexer,
        schema,
        read_directly: Some(&mut read_directly),
    });
    (tape, read_at)
}

/// Makes this problem the only one in the log.
pub(super) fn fail(decoder: &mut Decoder<'_>, problem: Problem, at: Option<usize>) {
    decoder.restart(Bookmark::root(0));
    add_failure(decoder, problem, at);
}

fn add_failure(decoder: &mut Decoder<'_>, problem: Problem, at: Option<usize>) {
    let lexer = &decoder.lexer;
    let found = match (&problem, at) {
        (Problem::NoJson | Problem::Yaml, _) => Some(lexer.text.trim()),
        (Problem::Truncated(Cut::InValue), _) => {
            let tail = lexer.text.char_indices().nth_back(30).map_or(0, |(at, _)| at);
            Some(lexer.rest(tail).trim())
        }
        (_, at) => at.map(|at| lexer.rest(at)),
    };
    decoder.log.fault(problem, at, found.filter(|found| !found.is_empty()));
}

/// Whether the candidate is valid; if not, its issues are the log's.
fn read_candidate(
    decoder: &mut Decoder<'_>,
    candidate: &Candidate,
    is_only: bool,
    target: &mut dyn Target,
) -> bool {
    decoder.restart(Bookmark::root(candidate.start));
    decoder.lexer.grammar.enclosure = candidate.enclosure;
    // One of several objects is no list of one: the others may be the list's other items.
    let may_be_item =
        is_only && candidate.packing == Packing::Direct && !has_neighbour(decoder.lexer.text, candidate);
    decoder.scope.lone_item = (!may_be_item).then_some(candidate.start);
    if let Some(stray) = stray_opening(&decoder.lexer.text[..candidate.start]) {
        // With a comma after it, the value is one of several that the brace holds.
        if !decoder.leniency.repair || decoder.lexer.byte(decoder.lexer.past_blanks(candidate.end)) == b',' {
            decoder.lexer.halt::<()>(HaltCause::Syntax(SyntaxError::NoKey), candidate.start);
        }
        decoder.note(Repair::StrayOpening, stray);
    }
    let is_read = match (candidate.condition, candidate.packing) {
        (Condition::Broken { is_unclosed }, Packing::Call) => {
            let cause = if is_unclosed { HaltCause::Cut } else { HaltCause::Syntax(SyntaxError::NoValue) };
            decoder.lexer.halt::<()>(cause, candidate.start).is_some()
        }
        (Condition::Broken { .. }, _) => decoder.lexer.skip().is_some(),
        _ => unpack(decoder, candidate, target),
    };
    let pos = decoder.lexer.pos;
    let halt = match (decoder.lexer.halt, candidate.condition) {
        (Some(halt), _) => halt,
        // Without repairs, a quote in a string may have closed the value before its real end.
        (None, Condition::Whole) if pos >= candidate.end => {
            let is_foreign = is_read && calls_other_tool(decoder, candidate, target);
            if is_foreign {
                fail(decoder, Problem::OtherTool, Some(candidate.start));
            }
            return is_read && !is_foreign;
        }
        (None, _) => Halt { cause: HaltCause::Syntax(SyntaxError::ClosedEarly), at: pos, from: pos },
    };
    // Issues found before the syntax broke may only be its effects.
    decoder.restart(Bookmark::root(0));
    if matches!(
        (halt.cause, candidate.condition),
        (HaltCause::Syntax(_), Condition::Broken { is_unclosed: true })
    ) {
        add_failure(decoder, Problem::Truncated(Cut::InValue), Some(decoder.lexer.text.len()));
    }
    add_failure(decoder, halt.cause.problem(decoder.lexer.grammar.max_depth), Some(halt.at));
    false
}
