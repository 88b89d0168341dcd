//! One pass over a reply that lists its candidates.

use std::ops::Range;

use super::Target;
use super::likeness::Likeness;
use crate::decode::decoder::{Decoder, Reporting};
use crate::error::problem::{Cut, Problem};
use crate::options::Options;
use crate::syntax::lexer::HaltCause;
use crate::syntax::lookahead::{Bracket, Punct, is_blank};
use crate::syntax::markup::{self, Enclosure, Markup, Reasoning};
use crate::syntax::token::Token;

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub start: usize,
    pub end: usize,
    pub state: State,
    pub enclosure: Enclosure<'a>,
    /// The answer is under the object's only key.
    pub is_wrapped: bool,
    /// The target and the log hold its value and notes already.
    pub is_read: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Whole, at least after repairs.
    Whole,
    ClosedEarly,
    Broken {
        is_unclosed: bool,
    },
}

#[derive(Default)]
pub(super) struct Findings<'a> {
    pub earlier: Vec<Candidate<'a>>,
    pub last: Option<Candidate<'a>>,
    /// What is wrong with the reply as a whole.
    pub problem: Option<Problem>,
    /// Reasoning and echoes of the instruction, in order.
    pub passed_over: Vec<Range<usize>>,
}

impl<'a> Findings<'a> {
    fn push(&mut self, candidate: Candidate<'a>) {
        self.earlier.extend(self.last.replace(candidate));
    }
}

struct Scanner<'s, 'a> {
    decoder: &'s mut Decoder<'a>,
    target: &'s mut dyn Target,
    opener: Option<u8>,
    /// Values with the target's shape.
    alike: Findings<'a>,
    /// Values that merely stand alone.
    alone: Findings<'a>,
    enclosure: Enclosure<'a>,
    /// Where the content of the reply, or of the latest fence or tag, starts.
    region: usize,
    /// Brackets that the prose has opened and not closed.
    open_in_prose: usize,
    /// A value that may have more to it than was seen. A stray closing bracket proves it.
    suspect: Option<Candidate<'a>>,
}

/// `echoes` are sorted stretches to pass over.
pub(super) fn scan<'a>(
    decoder: &mut Decoder<'a>,
    opener: Option<u8>,
    options: &Options,
    target: &mut dyn Target,
    mut echoes: &[Range<usize>],
) -> Findings<'a> {
    let mut scanner = Scanner {
        decoder,
        target,
        opener,
        alike: Findings::default(),
        alone: Findings::default(),
        enclosure: Enclosure::default(),
        region: 0,
        open_in_prose: 0,
        suspect: None,
    };
    let mut at = match options.starts_in_reasoning {
        true => {
            scanner.pass_reasoning(0, markup::reasoning_close(scanner.decoder.lexer.text).map(|tag| tag.end))
        }
        false => scanner.enter_region(0),
    };
    while let Some(offset) =
        scanner.decoder.lexer.bytes()[at..].iter().position(|byte| MARKS[usize::from(*byte)])
    {
        at += offset;
        echoes = &echoes[echoes.iter().take_while(|echo| echo.end <= at).count()..];
        at = match echoes.first() {
            Some(echo) if echo.start <= at => {
                scanner.alike.passed_over.push(echo.clone());
                scanner.enter_region(echo.end)
            }
            _ => scanner.step(at),
        };
        if scanner.decoder.lexer.budget.is_spent() {
            scanner.alike.problem = Some(Problem::TooMuchWork);
            break;
        }
    }
    let Scanner { alike, alone, .. } = scanner;
    if alike.last.is_some() || alike.problem.is_some() {
        alike
    } else {
        Findings { passed_over: alike.passed_over, ..alone }
    }
}

/// The bytes that can start something other than prose. The last starts full-width brackets.
pub(super) const MARKS: [bool; 256] = {
    let mut table = [false; 256];
    let mut bytes = b"{}[]<`~\"\xEF".as_slice();
    while let [byte, rest @ ..] = bytes {
        table[*byte as usize] = true;
        bytes = rest;
    }
    table
};

impl<'a> Scanner<'_, 'a> {
    /// Handles the mark at `at`, and says where to go on.
    fn step(&mut self, at: usize) -> usize {
        let rest = self.decoder.lexer.rest(at);
        if let Some((markup, len)) = markup::at(rest) {
            return self.markup(markup, at, at + len);
        }
        match self.decoder.lexer.punct_at(at) {
            // No repair reads more than two, so the first of a longer run is the prose's own.
            _ if rest.starts_with("{{{{") => {
                self.open_in_prose += 1;
                at + 1
            }
            Some((Punct::Open(bracket), len)) => self.container(at, bracket).unwrap_or_else(|| {
                self.open_in_prose += 1;
                at + len
            }),
            Some((Punct::Close(_), len)) => {
                self.closer(at);
                at + len
            }
            _ if ["\"{\\", "\"[{\\", "\"[\\"].iter().any(|start| rest.starts_with(start)) => {
                self.scalar(at).unwrap_or(at + 1)
            }
            _ => at + rest.chars().next().map_or(1, char::len_utf8),
        }
    }

    /// Goes past reasoning that ends at `end`, or never.
    fn pass_reasoning(&mut self, start: usize, end: Option<usize>) -> usize {
        self.alike.passed_over.push(start..end.unwrap_or(self.decoder.lexer.text.len()));
        if end.is_none() {
            self.alike.problem = Some(Problem::Truncated(Cut::InReasoning));
        }
        end.map_or(self.decoder.lexer.text.len(), |end| self.enter_region(end))
    }

    fn markup(&mut self, markup: Markup<'a>, start: usize, end: usize) -> usize {
        let after = self.decoder.lexer.rest(end);
        if let Some(reasoning) = Reasoning::opened_by(markup, after) {
            return self.pass_reasoning(start, reasoning.end(after).map(|len| end + len));
        }
        match markup {
            Markup::Close(tag) if Reasoning::named(tag).is_some() => {
                // All so far was reasoning, whose opening tag was a part of the prompt.
                (self.alike, self.alone) = Default::default();
                (self.enclosure, self.open_in_prose, self.suspect) = Default::default();
                return self.pass_reasoning(0, Some(end));
            }
            Markup::Close(_) => {
                self.enclosure.tag = None;
                return end;
            }
            Markup::Fence { has_language: false } if self.enclosure.fenced => {
                self.enclosure.fenced = false;
                return end;
            }
            Markup::Fence { .. } => self.enclosure.fenced = true,
            Markup::Open(tag) => self.enclosure.tag = Some(tag),
            Markup::Token(_) => {}
        }
        self.enter_region(end)
    }

    /// A scalar is looked for only where it could stand alone.
    fn enter_region(&mut self, at: usize) -> usize {
        self.region = self.decoder.lexer.past_blanks(at);
        match self.decoder.lexer.byte(self.region) {
            b'{' | b'[' | b'`' | b'<' | 0 => self.region,
            _ => self.scalar(self.region).unwrap_or(self.region),
        }
    }

    fn stands_alone(&self, start: usize, end: usize) -> bool {
        start == self.region && {
            let rest = self.decoder.lexer.rest(self.decoder.lexer.past_blanks(end));
            rest.is_empty()
                || markup::at(rest).is_some_and(|(markup, _)| match markup {
                    Markup::Fence { .. } => self.enclosure.fenced,
                    Markup::Open(tag) => Reasoning::named(tag).is_some(),
                    Markup::Close(_) | Markup::Token(_) => true,
                })
        }
    }

    fn has_own_line(&self, start: usize, end: usize) -> bool {
        let is_space = |c: char| is_blank(c) && c != '\n';
        let before = self.decoder.lexer.text[..start].trim_end_matches(is_space);
        let after = self.decoder.lexer.rest(end).trim_start_matches(is_space);
        (before.is_empty() || before.ends_with('\n') || start == self.region)
            && (after.is_empty() || after.starts_with('\n'))
    }

    fn found(&self, start: usize, end: usize, state: State) -> Candidate<'a> {
        Candidate { start, end, state, enclosure: self.enclosure, is_wrapped: false, is_read: false }
    }

    /// The end of the string, number or word at `start`, if it is a value and no prose.
    fn scalar(&mut self, start: usize) -> Option<usize> {
        let is_json_string = self.decoder.lexer.byte(start) == b'"';
        let Some(token) = self.decoder.probe(start, self.enclosure, |decoder| decoder.lexer.token()) else {
            let is_cut =
                is_json_string && self.decoder.lexer.halt.is_some_and(|halt| halt.cause == HaltCause::Cut);
            let cut = self.found(start, self.decoder.lexer.text.len(), State::Broken { is_unclosed: true });
            let rest = self.decoder.lexer.rest(start);
            return (is_cut && markup::reasoning_close(rest).is_none()).then(|| {
                let is_encoded = rest[1..].starts_with(['{', '[']);
                if is_encoded { &mut self.alike } else { &mut self.alone }.push(cut);
                cut.end
            });
        };
        let end = self.decoder.lexer.pos;
        let (is_alone, found) = (self.stands_alone(start, end), self.found(start, end, State::Whole));
        match token {
            Token::Container(_) => return None,
            Token::Text(text) if !is_json_string && text.contains(['{', '[']) => return None,
            Token::Text(text) if self.decoder.encodes_answer(&text) => self.alike.push(found),
            Token::Bare(word) if !(is_alone && self.decoder.names_variant(word)) => return None,
            _ if is_alone => self.alone.push(found),
            _ => return None,
        }
        Some(end)
    }

    /// The end of the object or list at `start`; none if the bracket is the prose's own.
    fn container(&mut self, start: usize, bracket: Bracket) -> Option<usize> {
        let follows_key = self.decoder.follows_key(start);
        if !follows_key && let Some(end) = self.read_at_once(start) {
            return Some(end);
        }
        if self.decoder.probe(start, self.enclosure, |decoder| decoder.lexer.skip()).is_none() {
            return self.broken(start, bracket);
        }
        let end = self.decoder.lexer.pos;
        if follows_key && self.open_in_prose > 0 {
            return Some(end);
        }
        let is_alone = self.stands_alone(start, end);
        let mut found = self.found(start, end, State::Whole);
        let is_alike = match self.decoder.probe(start, self.enclosure, Decoder::likeness) {
            Likeness::Aside => return Some(end),
            Likeness::Unlike => false,
            Likeness::Alike => true,
            Likeness::Weak => is_alone || self.has_own_line(start, end),
            Likeness::Citation => {
                is_alone || self.has_own_line(start, end) || self.decoder.is_introduced(start)
            }
            Likeness::Wrapped => {
                found.is_wrapped = true;
                true
            }
        };
        if self.decoder.lexer.has_more_members(end) {
            found.end = self.decoder.balance(end, Bracket::Curly, 1).unwrap_or(self.decoder.lexer.text.len());
        }
        if self.decoder.lexer.goes_on(end) {
            found.state = State::ClosedEarly;
        }
        if is_alike || found.end > end && self.decoder.mentions_key(end..found.end) {
            self.accept(found, follows_key);
        } else if is_alone || found.state == State::ClosedEarly && start == self.region {
            self.alone.push(found);
        }
        Some(found.end)
    }

    /// Reads the first likely answer straight away, which spares a valid one a second pass.
    fn read_at_once(&mut self, start: usize) -> Option<usize> {
        let first = self.decoder.lexer.byte(self.decoder.lexer.past_space(start + 1));
        let is_likely = Some(self.decoder.lexer.byte(start)) == self.opener
            && (first == b'"' || first == b'{' && self.opener == Some(b'['));
        if !is_likely || self.alike.last.is_some() {
            return None;
        }
        self.decoder.clear_log();
        self.decoder.move_to(start, self.enclosure);
        let is_read = self.decoder.quietly(Reporting::Trial, |decoder| self.target.read(decoder));
        let end = self.decoder.lexer.pos;
        (is_read && !self.decoder.lexer.goes_on(end)).then(|| {
            self.accept(Candidate { is_read: true, ..self.found(start, end, State::Whole) }, false);
            end
        })
    }

    fn accept(&mut self, candidate: Candidate<'a>, follows_key: bool) {
        let has_comma = self.decoder.lexer.byte(self.decoder.lexer.past_space(candidate.end)) == b',';
        if has_comma || follows_key || candidate.state != State::Whole {
            self.suspect = Some(candidate);
        }
        self.alike.push(candidate);
    }

    fn broken(&mut self, start: usize, bracket: Bracket) -> Option<usize> {
        let halt = self.decoder.lexer.halt?;
        let opens_like_json = self.decoder.opens_like_json(start, halt);
        let is_alike = match self.decoder.probe(start, self.enclosure, Decoder::likeness) {
            Likeness::Unlike | Likeness::Aside => false,
            Likeness::Alike | Likeness::Wrapped => true,
            Likeness::Weak | Likeness::Citation => halt.cause == HaltCause::Cut || start == self.region,
        };
        if !is_alike && !opens_like_json {
            return None;
        }
        let length = self.decoder.lexer.text.len();
        let closed_at =
            if halt.cause == HaltCause::Cut { None } else { self.decoder.balance(start, bracket, 0) };
        let end = closed_at.map_or(length, |end| end.max(halt.at));
        self.decoder.lexer.budget.spend(end - start);
        // Inside reasoning quotes mean nothing, so a draft may break off anywhere before the tag.
        if halt.cause != HaltCause::Cut
            && let Some(tag) = markup::reasoning_close(&self.decoder.lexer.text[halt.from..end])
        {
            return Some(halt.from + tag.start);
        }
        let found = self.found(start, end, State::Broken { is_unclosed: closed_at.is_none() });
        if is_alike || closed_at.is_none() || self.decoder.mentions_key(start..end) {
            self.accept(found, false);
        } else {
            self.suspect = Some(found);
            if start == self.region {
                self.alone.push(found);
            }
        }
        Some(end)
    }

    /// A bracket that closes nothing, right after a value, shows that the suspect went on to here.
    fn closer(&mut self, at: usize) {
        if self.open_in_prose > 0 {
            self.open_in_prose -= 1;
            return;
        }
        let Some(mut suspect) = self.suspect else { return };
        let before = self.decoder.lexer.text[..at].trim_end();
        let follows_value = match suspect.state {
            State::Whole => {
                before.ends_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '"' | '\'' | '}' | ']'))
            }
            _ => before.ends_with(['"', '}', ']']),
        };
        if follows_value {
            if suspect.state == State::Whole {
                (suspect.state, suspect.is_read) = (State::ClosedEarly, false);
            }
            self.alike.push(suspect);
            self.suspect = None;
        }
    }
}
