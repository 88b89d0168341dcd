//! Finding the answer in a reply, and deciding among several.

mod broken;
mod likeness;
mod scan;
pub(crate) mod stepper;
pub(crate) mod survey;

use scan::{Candidate, Findings, State};

use crate::decode::codec::Codec;
use crate::decode::cursor::{Cursor, Halt, HaltCause, Hints, Position, Reporting, SchemaRef};
use crate::error::Error;
use crate::error::log::Log;
use crate::error::note::{Coercion, Parsed};
use crate::error::problem::{Cut, Problem, SyntaxError};
use crate::options::{Finish, Leniency, Options};
use crate::schema::json::Json;
use crate::schema::shape::{Shape, Tagging};
use crate::syntax::lexis::Bracket;
use crate::syntax::markup::Enclosure;

/// Reads the one answer in a reply.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn answer<C: Codec>(
    reply: &str,
    options: &Options,
    schema: &dyn SchemaRef,
    root: &Shape,
    codec: &C,
) -> Result<Parsed<C::Value>, Error> {
    let mut cursor = Cursor::new(reply, options, schema);
    let mut target = Typed { codec, value: None };
    let opener = opener(root);
    if reply.len() > options.max_bytes {
        cursor.fail(Problem::TooLarge { limit: options.max_bytes }, None);
    } else if options.finish == Finish::Cut {
        cursor.fail(Problem::Truncated(Cut::ByServer), None);
    } else if options.starts_in_reasoning || !cursor.is_bare_answer(opener, &mut target) {
        cursor.decide(opener, options, &mut target);
    }
    match target.value {
        Some(value) if cursor.log.tally.faults == 0 => {
            Ok(Parsed { value, omitted_notes: cursor.log.tally.omitted_notes, notes: cursor.log.notes })
        }
        _ => Err(cursor.log.into_error(reply)),
    }
}

/// Reads a text that is one JSON value and nothing else, strictly.
pub(crate) fn exact<C: Codec>(text: &str, schema: &dyn SchemaRef, codec: &C) -> Result<C::Value, Error> {
    let options = Options::strict().max_notes(0).max_depth(usize::MAX);
    let mut cursor = Cursor::new(text, &options, schema);
    (cursor.pos, cursor.is_value) = (cursor.past_blanks(0), true);
    if text.len() > options.max_bytes {
        cursor.fail(Problem::TooLarge { limit: options.max_bytes }, None);
        return Err(cursor.log.into_error(text));
    }
    let value = codec.read(&mut cursor, &[]);
    if cursor.past_blanks(cursor.pos) < text.len() {
        cursor.halt::<()>(HaltCause::Syntax(SyntaxError::ClosedEarly), cursor.pos);
    }
    if let Some(halt) = cursor.halt {
        cursor.fail(cursor.problem(halt.cause), Some(halt.at));
    }
    value.filter(|_| cursor.log.tally.faults == 0).ok_or_else(|| cursor.log.into_error(text))
}

/// The bracket that every value of the shape starts with.
#[cfg_attr(not(debug_assertions), inline(always))]
fn opener(shape: &Shape) -> Option<u8> {
    match shape {
        Shape::List(_) => Some(b'['),
        Shape::Map => Some(b'{'),
        Shape::Record(record) if record.body.is_object() => Some(b'{'),
        Shape::Enum(shape) if shape.tagging != Tagging::External => Some(b'{'),
        _ => None,
    }
}

/// Reads candidates, and holds the value of the last one read.
trait Target {
    fn read(&mut self, cursor: &mut Cursor<'_>) -> bool;
    fn json(&self) -> Json;
}

struct Typed<'c, C: Codec> {
    codec: &'c C,
    value: Option<C::Value>,
}

impl<C: Codec> Target for Typed<'_, C> {
    #[inline]
    fn read(&mut self, cursor: &mut Cursor<'_>) -> bool {
        self.value = self.codec.read(cursor, &[]);
        self.value.is_some() && cursor.halt.is_none()
    }

    fn json(&self) -> Json {
        self.value.as_ref().map_or(Json::Opaque, |value| self.codec.json(value))
    }
}

impl<'a> Cursor<'a> {
    /// Reads a reply that is nothing but a valid answer, which is the usual one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_bare_answer(&mut self, opener: Option<u8>, target: &mut impl Target) -> bool {
        self.pos = self.past_space(0);
        // A word in brackets may be a remark.
        let may_be_aside =
            || matches!(self.byte(self.past_space(self.pos + 1)), b'A'..=b'Z' | b'a'..=b'z' | 0x80..);
        Some(self.peek()) == opener
            && !(opener == Some(b'[') && may_be_aside())
            && matches!(self.bytes().trim_ascii_end(), [.., b'}' | b']'])
            && self.quietly(Reporting::Trial, |cursor| target.read(cursor))
            && self.past_space(self.pos) == self.text.len()
    }

    /// Moves to a top-level value. The log is left as it is.
    fn restart(&mut self, at: usize, enclosure: Enclosure<'a>) {
        (self.pos, self.depth, self.position, self.enclosure) = (at, 0, Position::Root, enclosure);
        (self.halt, self.hints) = (None, Hints::default());
        (self.shared, self.memo) = (None, None);
    }

    fn clear_log(&mut self) {
        self.log = Log::new(self.log.max_issues, self.log.max_notes);
    }

    /// Looks at the value at `at` with every repair, whatever the mode, and logs nothing.
    fn probe<T>(&mut self, at: usize, enclosure: Enclosure<'a>, look: impl FnOnce(&mut Self) -> T) -> T {
        self.restart(at, enclosure);
        let leniency = std::mem::replace(&mut self.leniency, Leniency::ALL);
        let result = self.unnoted(look);
        self.leniency = leniency;
        self.spend(self.halt.map_or(self.pos, |halt| halt.at).saturating_sub(at));
        result
    }

    /// Leaves either the answer in the target, or issues in the log.
    #[inline(never)]
    fn decide(&mut self, opener: Option<u8>, options: &Options, target: &mut dyn Target) {
        let Findings { earlier, last, problem, .. } = self.findings(opener, options, target);
        let last = match (problem, last) {
            (None, Some(last)) => last,
            (problem, _) => return self.fail(problem.unwrap_or(Problem::NoJson), None),
        };
        if earlier.is_empty() {
            if !last.is_read {
                self.read_candidate(&last, true, target);
            }
            return;
        }
        if !self.read_candidate(&last, false, target) {
            return;
        }
        let identity = self.identity(&target.json(), last.start, last.end);
        for candidate in earlier.iter().filter(|candidate| candidate.state == State::Whole) {
            let is_valid =
                self.quietly(Reporting::Trial, |cursor| cursor.read_candidate(candidate, false, target));
            let differs = match is_valid {
                true => self.identity(&target.json(), candidate.start, candidate.end) != identity,
                false => self.log.tally.mismatches == 0,
            };
            if self.is_spent() {
                return self.fail(Problem::TooMuchWork, None);
            } else if differs {
                return self.fail(Problem::Ambiguous, Some(candidate.start));
            }
        }
        self.read_candidate(&last, false, target);
    }

    fn findings(&mut self, opener: Option<u8>, options: &Options, target: &mut dyn Target) -> Findings<'a> {
        let findings = scan::scan(self, opener, options, target, &[]);
        match self.echoes(&findings) {
            echoes if echoes.is_empty() => findings,
            echoes => scan::scan(self, opener, options, target, &echoes),
        }
    }

    /// Where the reply repeats the format instruction word for word. Every instruction names JSON.
    fn echoes(&self, findings: &Findings<'_>) -> Vec<std::ops::Range<usize>> {
        let (start, end) = findings.last.as_ref().map_or((0, 0), |last| (last.start, last.end));
        let names_json = |prose: &str| prose.as_bytes().windows(4).any(|word| word == b"JSON");
        if !names_json(&self.text[..start]) && !names_json(self.rest(end)) {
            return Vec::new();
        }
        let mut echoes = Vec::new();
        for instruction in self.schema.all_instructions() {
            echoes.extend(
                memchr::memmem::find_iter(self.bytes(), instruction).map(|at| at..at + instruction.len()),
            );
        }
        echoes.sort_by_key(|echo| echo.start);
        echoes
    }

    fn fail(&mut self, problem: Problem, at: Option<usize>) {
        self.clear_log();
        self.add_failure(problem, at);
    }

    fn add_failure(&mut self, problem: Problem, at: Option<usize>) {
        let found = match (&problem, at) {
            (Problem::NoJson, _) => Some(self.text.trim()),
            (Problem::Truncated(Cut::InValue), _) => {
                let tail = self.text.char_indices().nth_back(30).map_or(0, |(at, _)| at);
                Some(self.rest(tail).trim())
            }
            (_, at) => at.map(|at| self.rest(at)),
        };
        self.log.fault(problem, at, found.filter(|found| !found.is_empty()));
    }

    /// Whether the candidate is valid; if not, its issues are the log's.
    fn read_candidate(&mut self, candidate: &Candidate<'a>, is_only: bool, target: &mut dyn Target) -> bool {
        self.clear_log();
        self.restart(candidate.start, candidate.enclosure);
        // One of several objects is no list of one: the others may be the list's other items.
        self.hints.unwrappable = (!is_only).then_some(candidate.start);
        let is_read = match candidate.state {
            State::Whole | State::ClosedEarly if candidate.is_wrapped && self.leniency.coerce => {
                self.unwrap(target)
            }
            State::Whole | State::ClosedEarly => target.read(self),
            State::Broken { .. } => self.skip().is_some(),
        };
        let halt = match (self.halt, candidate.state) {
            (Some(halt), _) => halt,
            // Without repairs, a quote in a string may have closed the value before its real end.
            (None, State::Whole) if self.pos >= candidate.end => return is_read,
            (None, _) => {
                Halt { cause: HaltCause::Syntax(SyntaxError::ClosedEarly), at: self.pos, from: self.pos }
            }
        };
        if halt.cause == HaltCause::Mismatch {
            self.log.tally.mismatches += 1;
            return false;
        }
        // Issues found before the syntax broke may only be its effects.
        self.clear_log();
        if matches!(
            (halt.cause, candidate.state),
            (HaltCause::Syntax(_), State::Broken { is_unclosed: true })
        ) {
            self.add_failure(Problem::Truncated(Cut::InValue), Some(self.text.len()));
        }
        self.add_failure(self.problem(halt.cause), Some(halt.at));
        false
    }

    fn problem(&self, cause: HaltCause) -> Problem {
        match cause {
            HaltCause::Syntax(error) => Problem::Syntax(error),
            HaltCause::Cut => Problem::Truncated(Cut::InValue),
            HaltCause::TooDeep => Problem::TooDeep { limit: self.max_depth },
            HaltCause::TooMuchWork | HaltCause::Mismatch => Problem::TooMuchWork,
        }
    }

    /// Reads the answer from under an object's only key.
    fn unwrap(&mut self, target: &mut dyn Target) -> bool {
        if !self.is_at(Bracket::Curly) {
            return target.read(self);
        }
        let mut open = self.open(Bracket::Curly);
        let Some(key) = self.next_member(&mut open).then(|| self.key()).flatten() else { return false };
        self.note(Coercion::Wrapper, &key.text);
        target.read(self) & !self.next_member(&mut open)
    }
}
