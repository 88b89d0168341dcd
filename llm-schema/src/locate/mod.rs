//! Finding the answer in a reply, and deciding among several.

mod broken;
mod likeness;
mod scan;
pub(crate) mod stepper;
pub(crate) mod survey;

use scan::{Candidate, Findings, State};

use crate::decode::codec::Codec;
use crate::decode::collections::identity_of;
use crate::decode::decoder::{Decoder, Reporting, SchemaRef};
use crate::error::Error;
use crate::error::change::Coercion;
use crate::error::log::Log;
use crate::error::note::Parsed;
use crate::error::problem::{Cut, Problem, SyntaxError};
use crate::options::{Finish, Leniency, Options};
use crate::schema::json::Json;
use crate::schema::shape::{Shape, Tagging};
use crate::syntax::lexer::{Bookmark, Halt, HaltCause};
use crate::syntax::lookahead::Bracket;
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
    let mut decoder = Decoder::new(reply, options, schema);
    let mut target = Typed { codec, value: None };
    let opener = opener(root);
    if reply.len() > options.max_bytes {
        decoder.fail(Problem::TooLarge { limit: options.max_bytes }, None);
    } else if options.finish == Finish::Cut {
        decoder.fail(Problem::Truncated(Cut::ByServer), None);
    } else if options.starts_in_reasoning || !decoder.is_bare_answer(opener, &mut target) {
        decoder.decide(opener, options, &mut target);
    }
    match target.value {
        Some(value) if decoder.log.tally.faults == 0 => Ok(decoder.lexer.notes.attach(value)),
        _ => Err(decoder.log.into_error(reply)),
    }
}

/// Reads a text that is one JSON value and nothing else, strictly.
pub(crate) fn exact<C: Codec>(text: &str, schema: &dyn SchemaRef, codec: &C) -> Result<C::Value, Error> {
    let options = Options::strict().max_notes(0).max_depth(usize::MAX);
    let mut decoder = Decoder::new(text, &options, schema);
    (decoder.lexer.pos, decoder.is_value) = (decoder.lexer.past_blanks(0), true);
    if text.len() > options.max_bytes {
        decoder.fail(Problem::TooLarge { limit: options.max_bytes }, None);
        return Err(decoder.log.into_error(text));
    }
    let value = codec.read(&mut decoder, &[]);
    if decoder.lexer.past_blanks(decoder.lexer.pos) < text.len() {
        decoder.lexer.halt::<()>(HaltCause::Syntax(SyntaxError::ClosedEarly), decoder.lexer.pos);
    }
    if let Some(halt) = decoder.lexer.halt {
        decoder.fail(decoder.problem(halt.cause), Some(halt.at));
    }
    value.filter(|_| decoder.log.tally.faults == 0).ok_or_else(|| decoder.log.into_error(text))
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
    fn read(&mut self, decoder: &mut Decoder<'_>) -> bool;
    fn json(&self) -> Json;
}

struct Typed<'c, C: Codec> {
    codec: &'c C,
    value: Option<C::Value>,
}

impl<C: Codec> Target for Typed<'_, C> {
    #[inline]
    fn read(&mut self, decoder: &mut Decoder<'_>) -> bool {
        self.value = self.codec.read(decoder, &[]);
        self.value.is_some() && decoder.lexer.halt.is_none()
    }

    fn json(&self) -> Json {
        self.value.as_ref().map_or(Json::Opaque, |value| self.codec.json(value))
    }
}

impl<'a> Decoder<'a> {
    /// Reads a reply that is nothing but a valid answer, which is the usual one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_bare_answer(&mut self, opener: Option<u8>, target: &mut impl Target) -> bool {
        self.lexer.pos = self.lexer.past_space(0);
        // A word in brackets may be a remark.
        let may_be_aside = || matches!(self.lexer.byte(self.lexer.past_space(self.lexer.pos + 1)), b'A'..=b'Z' | b'a'..=b'z' | 0x80..);
        Some(self.lexer.peek()) == opener
            && !(opener == Some(b'[') && may_be_aside())
            && matches!(self.lexer.bytes().trim_ascii_end(), [.., b'}' | b']'])
            && self.quietly(Reporting::Trial, |decoder| target.read(decoder))
            && self.lexer.past_space(self.lexer.pos) == self.lexer.text.len()
    }

    /// Moves to a top-level value. The log is left as it is.
    fn move_to(&mut self, at: usize, enclosure: Enclosure<'a>) {
        self.lexer.restart(Bookmark::root(at));
        self.lexer.grammar.enclosure = enclosure;
        (self.shared, self.verdicts) = (None, None);
    }

    fn clear_log(&mut self) {
        self.log = Log::new(self.log.max_issues);
        self.lexer.notes.roll_back(Default::default());
    }

    /// Looks at the value at `at` with every repair, whatever the mode, and logs nothing.
    fn probe<T>(&mut self, at: usize, enclosure: Enclosure<'a>, look: impl FnOnce(&mut Self) -> T) -> T {
        self.move_to(at, enclosure);
        let leniency = std::mem::replace(&mut self.leniency, Leniency::ALL);
        self.lexer.grammar.repairs = true;
        let muted = self.lexer.notes.mute();
        let result = look(self);
        self.lexer.notes.unmute(muted);
        (self.leniency, self.lexer.grammar.repairs) = (leniency, leniency.repair);
        self.lexer.budget.spend(self.lexer.halt.map_or(self.lexer.pos, |halt| halt.at).saturating_sub(at));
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
        let identity = identity_of(self, &target.json(), last.start, last.end);
        for candidate in earlier.iter().filter(|candidate| candidate.state == State::Whole) {
            let is_valid =
                self.quietly(Reporting::Trial, |decoder| decoder.read_candidate(candidate, false, target));
            let differs = match is_valid {
                true => identity_of(self, &target.json(), candidate.start, candidate.end) != identity,
                false => self.log.tally.mismatches == 0,
            };
            if self.lexer.budget.is_spent() {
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
        if !names_json(&self.lexer.text[..start]) && !names_json(self.lexer.rest(end)) {
            return Vec::new();
        }
        let mut echoes = Vec::new();
        for instruction in self.schema.all_instructions() {
            echoes.extend(
                memchr::memmem::find_iter(self.lexer.bytes(), instruction)
                    .map(|at| at..at + instruction.len()),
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
            (Problem::NoJson, _) => Some(self.lexer.text.trim()),
            (Problem::Truncated(Cut::InValue), _) => {
                let tail = self.lexer.text.char_indices().nth_back(30).map_or(0, |(at, _)| at);
                Some(self.lexer.rest(tail).trim())
            }
            (_, at) => at.map(|at| self.lexer.rest(at)),
        };
        self.log.fault(problem, at, found.filter(|found| !found.is_empty()));
    }

    /// Whether the candidate is valid; if not, its issues are the log's.
    fn read_candidate(&mut self, candidate: &Candidate<'a>, is_only: bool, target: &mut dyn Target) -> bool {
        self.clear_log();
        self.move_to(candidate.start, candidate.enclosure);
        // One of several objects is no list of one: the others may be the list's other items.
        self.scope.lone_item = (!is_only).then_some(candidate.start);
        let is_read = match candidate.state {
            State::Whole | State::ClosedEarly if candidate.is_wrapped && self.leniency.coerce => {
                self.unwrap(target)
            }
            State::Whole | State::ClosedEarly => target.read(self),
            State::Broken { .. } => self.lexer.skip().is_some(),
        };
        let halt = match (self.lexer.halt, candidate.state) {
            (Some(halt), _) => halt,
            // Without repairs, a quote in a string may have closed the value before its real end.
            (None, State::Whole) if self.lexer.pos >= candidate.end => return is_read,
            (None, _) => Halt {
                cause: HaltCause::Syntax(SyntaxError::ClosedEarly),
                at: self.lexer.pos,
                from: self.lexer.pos,
            },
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
            self.add_failure(Problem::Truncated(Cut::InValue), Some(self.lexer.text.len()));
        }
        self.add_failure(self.problem(halt.cause), Some(halt.at));
        false
    }

    fn problem(&self, cause: HaltCause) -> Problem {
        cause.problem(self.lexer.grammar.max_depth)
    }

    /// Reads the answer from under an object's only key.
    fn unwrap(&mut self, target: &mut dyn Target) -> bool {
        if !self.lexer.is_at(Bracket::Curly) {
            return target.read(self);
        }
        let mut open = self.lexer.open(Bracket::Curly);
        let Some(key) = self.lexer.next_member(&mut open).then(|| self.lexer.key(open)).flatten() else {
            return false;
        };
        self.note(Coercion::Wrapper, &key.text);
        target.read(self) & !self.lexer.next_member(&mut open)
    }
}
