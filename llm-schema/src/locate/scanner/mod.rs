//! The one pass over a reply. It records a [`Tape`], and can stop wherever the text so far leaves
//! a step undecided, so it serves whole replies and streams alike.

mod bare_markers;
mod echo;
mod fences;
mod focus;
mod reasoning;
mod values;

use self::bare_markers::{REGION, SIGIL_BYTES, may_be_shout, sigil};
use self::echo::Echoes;
use self::focus::Focus;
use self::reasoning::Reasoning;
use self::values::{Attempt, Broken};
use super::calls::opens_argument;
use super::content::Content;
use super::groups::skip_bracketed_draft;
use super::labels::{skip_labelled_reasoning, skip_open_reasoning};
use super::marker_lines::skip_marked_draft;
use super::notation::Notation;
use super::sections::{Ended, Sections, is_marked_as_answer};
use super::tape::{Candidate, Tape};
use crate::decode::decoder::SchemaRef;
use crate::error::problem::{Cut, Problem};
use crate::locale::words::{self, Sense};
use crate::options::{Leniency, Options};
use crate::schema::graph::Type;
use crate::syntax::lexer::{Guards, Lexer, TextEnd};
use crate::syntax::lookahead::{Punct, is_blank};
use crate::syntax::markup::{self, Edge, Enclosure, Marker, Markup, NoMatch, Style, byte_set};

pub(crate) struct Scanner {
    pub tape: Tape,
    /// All before this offset is dealt with.
    at: usize,
    state: State,
    leniency: Leniency,
    /// Spans are recorded for values inside fewer containers than this.
    levels: usize,
    nearby: Nearby,
    sections: Sections,
    notation: Notation,
    echoes: Echoes,
    focus: Option<Focus>,
}

enum State {
    ReplyStart,
    /// At the start of the content of the reply, a fence or a tag, where a scalar may stand alone.
    RegionStart,
    Prose,
    Reasoning(Reasoning),
    Value(Attempt),
    Broken(Broken),
}

/// What the prose so far means for the next value.
#[derive(Default)]
struct Nearby {
    enclosure: Enclosure,
    /// Where the content of the reply, or of the latest fence or tag, starts.
    region: usize,
    /// Brackets that the prose has opened and not closed.
    open_brackets: usize,
    /// The latest value. A bracket that closes nothing may show that it went on.
    previous: Option<Candidate>,
    /// The open fence holds YAML.
    is_yaml: bool,
    /// Where the open fence and its content start, if its name is not known.
    unknown_fence: Option<(usize, usize)>,
}

/// The text so far, and the schema that it answers.
pub(crate) struct Input<'i, 'a> {
    pub lexer: &'i mut Lexer<'a>,
    pub schema: &'a dyn SchemaRef,
    /// Tries to read the answer at an offset straight into its type, and says where it ends. That
    /// spares a valid answer a walk.
    pub read_directly: Option<&'i mut dyn FnMut(usize, Enclosure) -> Option<usize>>,
}

impl<'a> Input<'_, 'a> {
    fn target(&self) -> Type<'a> {
        self.schema.graph().root()
    }

    fn is_arriving(&self) -> bool {
        self.lexer.grammar.end == TextEnd::Open
    }

    /// Waits if more text may come, at the cost of reading on from `from` again.
    fn wait(&self, from: usize) -> Step {
        if self.is_arriving() {
            self.lexer.budget.spend(self.lexer.text.len() - from);
            return Err(Undecided);
        }
        Ok(())
    }

    /// Whether `word` stands at `at`.
    fn has(&self, at: usize, word: &str) -> Result<bool, Undecided> {
        let rest = self.lexer.rest(at);
        if rest.len() < word.len() && word.starts_with(rest) {
            self.wait(at)?;
        }
        Ok(rest.starts_with(word))
    }

    /// The run of such characters at `start`, up to `longest` bytes, once it has ended.
    fn run(&self, start: usize, longest: usize, belongs: fn(char) -> bool) -> Result<&'a str, Undecided> {
        let rest = self.lexer.rest(start);
        let near = markup::text_within(rest, longest);
        let len = near.len() - near.trim_start_matches(belongs).len();
        if len == rest.len() {
            self.wait(start)?;
        }
        Ok(&rest[..len])
    }

    fn markup_at(&self, at: usize) -> Result<Option<(Markup<'a>, usize)>, Undecided> {
        match markup::at(self.lexer.rest(at)) {
            // A fence's language may go on.
            Ok((Markup::Fence { .. }, len)) if at + len == self.lexer.text.len() && self.is_arriving() => {
                Err(Undecided)
            }
            Err(NoMatch::Cut) => self.wait(at).map(|()| None),
            found => Ok(found.ok()),
        }
    }
}

/// The step cannot be decided before more text has come.
struct Undecided;

type Step = Result<(), Undecided>;

/// The bytes that can start something other than prose.
const MARKS: [bool; 256] = byte_set(&[markup::FIRST_BYTES, SIGIL_BYTES, b"}]\"J"]);

impl Scanner {
    pub fn new(options: &Options, levels: usize) -> Self {
        Self {
            tape: Tape::default(),
            at: 0,
            state: match options.starts_in_reasoning {
                true => State::Reasoning(Reasoning::opened_by_prompt()),
                false => State::ReplyStart,
            },
            leniency: options.leniency,
            levels,
            nearby: Nearby::default(),
            sections: Sections::default(),
            notation: Notation::default(),
            echoes: Echoes::default(),
            focus: None,
        }
    }

    /// Scans a reply that is all there.
    pub fn scan(mut self, input: &mut Input<'_, '_>) -> Tape {
        self.advance(input);
        let reply = input.lexer.text;
        if input.lexer.budget.is_spent() {
            self.tape.problem = Some(Problem::TooMuchWork);
        } else if let State::Reasoning(reasoning) = self.state {
            self.tape.skip(reasoning.start..reply.len());
            self.tape.problem = Some(Problem::Truncated(Cut::InReasoning));
        } else {
            self.sections.finish(reply, &mut self.tape);
            skip_labelled_reasoning(reply, &mut self.tape);
            skip_marked_draft(reply, input.target(), &mut self.tape);
            skip_bracketed_draft(reply, input.schema, &mut self.tape);
            skip_open_reasoning(reply, &mut self.tape);
        }
        self.tape
    }

    /// Goes as far as the text decides, or the lexer's budget allows.
    #[inline]
    pub fn advance(&mut self, input: &mut Input<'_, '_>) {
        input.lexer.grammar.guards = Guards::default();
        while !input.lexer.budget.is_spent() {
            input.lexer.grammar.enclosure = self.nearby.enclosure;
            let step = match self.state {
                State::Value(_) => self.value(input),
                State::Broken(broken) => self.broken(broken, input),
                _ if self.at == input.lexer.text.len() => Err(Undecided),
                State::ReplyStart => self.reply_start(input),
                State::RegionStart => self.region_start(input),
                State::Prose => self.prose(input),
                State::Reasoning(reasoning) => self.reasoning(reasoning, input),
            };
            if let Some(skipped) = self.tape.skipped.last() {
                self.focus.take_if(|focus| skipped.contains(&focus.start));
                self.nearby.previous.take_if(|previous| skipped.contains(&previous.start));
            }
            if step.is_err() {
                return;
            }
        }
    }

    /// How much of the text the next step starts with.
    #[inline]
    pub fn decided(&self) -> usize {
        if let State::Value(attempt) = &self.state { attempt.walker.decided() } else { self.at }
    }

    fn go_to(&mut self, state: State, at: usize) {
        (self.state, self.at) = (state, at);
    }

    /// A server that strips special tokens leaves a channel's bare name at the start of the reply.
    fn reply_start(&mut self, input: &mut Input<'_, '_>) -> Step {
        let start = input.lexer.past_blanks(0);
        let rest = input.lexer.rest(start);
        let len = rest.bytes().take(16).take_while(u8::is_ascii_lowercase).count();
        if len == rest.len() {
            input.wait(0)?;
        }
        let (word, after) = rest.split_at(len);
        let is_glued =
            rest.strip_prefix("analysis").is_some_and(|after| after.starts_with(char::is_alphanumeric));
        if is_glued {
            self.go_to(State::Reasoning(Reasoning::glued(start)), start);
        } else if (after.starts_with(['\n', '\r']) || after.starts_with(char::is_uppercase))
            && (word == "analysis" || words::means(word, Sense::Reasoning))
        {
            self.sections.open(word, Content::Reasoning, Style::Heading, start);
            self.go_to(State::Prose, start + len);
        } else {
            self.go_to(State::RegionStart, start);
        }
        Ok(())
    }

    fn region_start(&mut self, input: &mut Input<'_, '_>) -> Step {
        self.at = input.lexer.past_blanks(self.at);
        self.nearby.region = self.at;
        match input.lexer.byte(self.at) {
            _ if self.at == input.lexer.text.len() => return Err(Undecided),
            b'{' | b'[' | b'`' | b'<' => self.state = State::Prose,
            _ if input.markup_at(self.at)?.is_some()
                || sigil(self.at, input)?.is_some()
                || input.has(self.at, REGION)?
                || input.lexer.punct_at(self.at).is_some() =>
            {
                self.state = State::Prose;
            }
            _ => self.begin_value(None, input),
        }
        Ok(())
    }

    /// Passes over prose up to `end`.
    fn pass(&mut self, end: usize, reply: &str) {
        let prose = reply[self.at..end].trim_end_matches(is_blank);
        if !prose.is_empty() {
            self.sections.prose(self.at + prose.len(), &mut self.tape);
        }
        self.go_to(State::Prose, end);
    }

    fn prose(&mut self, input: &mut Input<'_, '_>) -> Step {
        let (reply, bytes) = (input.lexer.text, input.lexer.bytes());
        let is_mark = |&at: &usize| {
            MARKS[usize::from(bytes[at])]
                || may_be_shout(&bytes[at..])
                || bytes[at] == b'a' && bytes[at..].iter().zip(b"assi").all(|(a, b)| a == b)
        };
        let at = (self.at..bytes.len()).find(is_mark).unwrap_or(bytes.len());
        self.pass(at, reply);
        let rest = &reply[at..];
        let Some(first) = rest.chars().next() else { return Ok(()) };
        let punct = input.lexer.punct_at(at).map(|(punct, _)| punct);
        // No repair reads more than two, so the first of a longer run is the prose's own.
        if rest.starts_with("{{{{") {
            self.nearby.open_brackets += 1;
            self.pass(at + 1, reply);
            return Ok(());
        }
        match (input.markup_at(at)?, punct) {
            (Some((Markup::Fence { language }, len)), _) => self.fence(language, at + len, input)?,
            (Some((Markup::Marker(marker), _)), _) if opens_argument(marker) => self.call(input)?,
            (Some((Markup::Marker(marker), len)), _)
                if punct.is_none() || marker.style != Style::Heading || marker.edge == Edge::Closes =>
            {
                self.marker(marker, at + len, input);
            }
            (_, Some(Punct::Open(bracket))) => {
                self.judge_fence(reply);
                self.begin_value(Some(bracket), input);
            }
            (_, Some(Punct::Close(_))) => {
                self.closing_bracket(input)?;
                self.pass(at + first.len_utf8(), reply);
            }
            _ if self.is_encoded_value(input)? => self.begin_value(None, input),
            _ if self.comment(input)?
                || self.character_data(input)?
                || self.bare_marker(input)?
                || self.glued_channel(input)?
                || self.echo(input)? => {}
            _ => self.pass(at + first.len_utf8(), reply),
        }
        Ok(())
    }

    fn is_encoded_value(&self, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        Ok(input.has(self.at, "\"{\\")? || input.has(self.at, "\"[{\\")? || input.has(self.at, "\"[\\")?)
    }

    /// Whether an HTML comment opens or closes here.
    fn comment(&mut self, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        const OPEN: &str = "<!--";
        if input.has(self.at, OPEN)? {
            self.sections.open(OPEN, Content::Aside, Style::Tag, self.at);
            self.at += OPEN.len();
        } else if input.has(self.at, "-->")? && self.sections.close_named(OPEN, self.at + 3, &mut self.tape) {
            self.go_to(State::RegionStart, self.at + 3);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether XML's CDATA starts here. It is a string, unless the tag around it holds answers.
    fn character_data(&mut self, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        const OPEN: &str = "<![CDATA[";
        const CLOSE: &str = "]]>";
        let (before, rest) = input.lexer.text.split_at(self.at);
        if !input.has(self.at, OPEN)? {
            return Ok(false);
        } else if before.trim().is_empty() || is_marked_as_answer(before) {
            self.nearby.open_brackets += 2;
            self.go_to(State::RegionStart, self.at + OPEN.len());
            return Ok(true);
        }
        let len = match rest.find(CLOSE) {
            Some(len) => len + CLOSE.len(),
            None => input.wait(self.at).map(|()| rest.len())?,
        };
        self.sections.more_follows(&mut self.tape);
        self.tape.skip(self.at..self.at + len);
        self.notation.pass(self.at + len);
        self.go_to(State::Prose, self.at + len);
        Ok(true)
    }

    fn marker(&mut self, marker: Marker<'_>, end: usize, input: &Input<'_, '_>) {
        let (reply, start) = (input.lexer.text, self.at);
        if let Some(reasoning) = Reasoning::opened_by(marker, start) {
            self.sections.more_follows(&mut self.tape);
            return self.go_to(State::Reasoning(reasoning), end);
        }
        let ended = self.sections.marker(marker, start..end, reply, input.target(), &mut self.tape);
        match (marker.style, marker.edge) {
            _ if ended == Ended::Everything => {
                self.nearby = Nearby { previous: self.nearby.previous, ..Nearby::default() };
            }
            (Style::Tag, Edge::Opens) => {
                let name = reply[start..end].find(marker.name).map(|at| start + at);
                self.nearby.enclosure.tag = name.map(|at| (at, at + marker.name.len()));
            }
            (Style::Tag, _) => self.nearby.enclosure.tag = None,
            _ => {}
        }
        let starts_region =
            ended != Ended::Nothing || marker.style != Style::Heading && marker.edge != Edge::Closes;
        self.go_to(if starts_region { State::RegionStart } else { State::Prose }, end);
    }
}
