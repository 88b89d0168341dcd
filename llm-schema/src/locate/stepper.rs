//! Follows a reply that is still arriving, one step at a time, with the reader's own lexical rules.
//!
//! A step that the end of the text leaves undecided is tried again later. Such tries are paid for
//! out of a credit that grows with the text, so the total work is linear.

use serde_json::Value;

use super::likeness::Likeness;
use super::scan::MARKS;
use crate::decode::any;
use crate::decode::codec::Codec;
use crate::decode::decoder::{Decoder, SchemaRef};
use crate::error::log::Log;
use crate::error::problem::{Problem, SyntaxError};
use crate::options::Options;
use crate::schema::shape::Shape;
use crate::syntax::lexer::{Halt, HaltCause, Position};
use crate::syntax::lookahead::{Bracket, Punct};
use crate::syntax::markup::{self, Enclosure, LONGEST_TAG, Markup, Reasoning};
use crate::syntax::punctuation::Container;
use crate::syntax::string::{decode_onto, next_special};
use crate::syntax::token::Token;

/// Where a value starts, and how much of the text it takes.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    start: usize,
    depth: usize,
    position: Position,
    pub len: usize,
}

pub(crate) enum Event {
    /// All that was shown is a draft: it was reasoning, or another answer begins.
    Discard,
    OpenObject,
    OpenList,
    Key(String),
    /// More of a string that has not ended.
    Text(String),
    Scalar(Value, Spot),
    Close(Spot),
    /// The answer is not JSON from here on.
    Broken(Problem, usize),
}

#[derive(Clone, Copy)]
enum State {
    Prose,
    /// None for reasoning that the prompt opened, which any closing tag ends.
    Reasoning(Option<Reasoning>),
    /// At a value. A string has been decoded up to the offset.
    Value(Option<usize>),
    /// After an opening bracket or a value.
    Between,
    /// In an answer that no repair reads, which began here.
    Broken(usize, Bracket),
}

pub(crate) struct Stepper {
    state: State,
    pos: usize,
    depth: usize,
    position: Position,
    open: Vec<(Container, Bracket, Spot)>,
    /// Only blanks and markup have come since the last fence or tag.
    is_region_start: bool,
    spent: usize,
}

/// How many times over the text may be read again, and a fixed amount besides.
const REREADS: usize = 16;
const SPARE_WORK: usize = 1 << 20;
/// How far a repair looks ahead for a key.
const LOOKAHEAD: usize = 200;

/// The step cannot be decided before more text has come.
struct Undecided;

type Step = Result<Option<Event>, Undecided>;

impl Stepper {
    pub fn new(options: &Options) -> Self {
        let state = if options.starts_in_reasoning { State::Reasoning(None) } else { State::Prose };
        Self {
            state,
            pos: 0,
            depth: 0,
            position: Position::Root,
            open: Vec::new(),
            is_region_start: true,
            spent: 0,
        }
    }

    /// Takes `bytes` of work from the credit, if there is any left.
    pub fn can_afford(&mut self, bytes: usize, text: &str) -> bool {
        let has_credit = self.spent < text.len() * REREADS + SPARE_WORK;
        self.spent += if has_credit { bytes } else { 0 };
        has_credit
    }

    /// Takes a pass over the text from the credit, if that leaves most of it for the steps.
    pub fn can_spare(&mut self, text: &str) -> bool {
        self.spent < text.len() * REREADS / 2 && self.can_afford(text.len(), text)
    }

    fn decoder<'a>(text: &'a str, options: &Options, schema: &'a dyn SchemaRef) -> Decoder<'a> {
        let mut decoder = Decoder::new(text, options, schema);
        decoder.lexer.grammar.is_complete = false;
        decoder.lexer.notes.mute();
        decoder
    }

    /// Reads a whole value with a codec. Issues' paths start at that value.
    pub fn read<C: Codec>(
        spot: Spot,
        text: &str,
        options: &Options,
        schema: &dyn SchemaRef,
        codec: &C,
    ) -> Result<C::Value, Log> {
        let mut decoder = Self::decoder(text, options, schema);
        (decoder.lexer.pos, decoder.lexer.depth, decoder.lexer.position) =
            (spot.start, spot.depth, spot.position);
        codec.read(&mut decoder, &[]).ok_or(decoder.log)
    }

    /// The next event that the text so far decides.
    pub fn next(&mut self, text: &str, options: &Options, schema: &dyn SchemaRef) -> Option<Event> {
        while self.pos < text.len() {
            if let State::Value(decoded) = self.state
                && text.as_bytes()[self.pos] == b'"'
                && let Some(grown) = self.grow(text, decoded, options)
            {
                return grown;
            }
            self.can_afford(0, text).then_some(())?;
            let mut decoder = Self::decoder(text, options, schema);
            (decoder.lexer.pos, decoder.lexer.depth, decoder.lexer.position) =
                (self.pos, self.depth, self.position);
            let step = match self.state {
                State::Prose => self.prose(&mut decoder),
                State::Reasoning(kind) => self.reasoning(kind, text),
                State::Value(_) => self.value(&mut decoder),
                State::Between => self.between(&mut decoder),
                State::Broken(start, bracket) => self.past_broken(&decoder, start, bracket),
            };
            match step {
                Ok(None) => {}
                Ok(event) => return event,
                Err(Undecided) => {
                    let from = if let State::Broken(start, _) = self.state { start } else { self.pos };
                    self.spent += text.len() - from;
                    return None;
                }
            }
        }
        None
    }

    /// Decodes what is new of the string here. None once it may have ended.
    fn grow(&mut self, text: &str, decoded: Option<usize>, options: &Options) -> Option<Option<Event>> {
        let (mut more, mut at) = (String::new(), decoded.unwrap_or(self.pos + 1));
        let stop = loop {
            let (end, stop) = decode_onto(&mut more, text, at, next_special(text.as_bytes(), at));
            at = end;
            match text[end..].chars().next() {
                Some(raw @ ('\n' | '\r' | '\t')) if options.leniency.repair => more.push(raw),
                _ => break stop,
            }
            at += 1;
        };
        self.state = State::Value(Some(at));
        match stop {
            _ if !more.is_empty() || decoded.is_none() => Some(Some(Event::Text(more))),
            Some(HaltCause::Cut) => Some(None),
            _ => None,
        }
    }

    fn go_to(&mut self, state: State, pos: usize) {
        (self.state, self.pos) = (state, pos);
    }

    fn commit(&mut self, decoder: &Decoder<'_>, state: State) {
        (self.depth, self.position) = (decoder.lexer.depth, decoder.lexer.position);
        let is_over = self.open.is_empty() && matches!(state, State::Between);
        self.go_to(if is_over { State::Prose } else { state }, decoder.lexer.pos);
    }

    fn reasoning(&mut self, kind: Option<Reasoning>, text: &str) -> Step {
        let rest = &text[self.pos..];
        if let Some(len) =
            kind.map_or_else(|| markup::reasoning_close(rest).map(|tag| tag.end), |kind| kind.end(rest))
        {
            self.is_region_start = true;
            self.go_to(State::Prose, self.pos + len);
            return Ok(None);
        }
        self.pos += rest.rfind(['<', '[']).filter(|at| rest.len() - at <= LONGEST_TAG).unwrap_or(rest.len());
        Err(Undecided)
    }

    fn prose(&mut self, decoder: &mut Decoder<'_>) -> Step {
        let text = decoder.lexer.text;
        let len = text.as_bytes()[self.pos..].iter().position(|byte| MARKS[usize::from(*byte)]);
        let at = len.map_or(text.len(), |len| self.pos + len);
        self.is_region_start &= decoder.lexer.past_blanks(self.pos) >= at;
        self.pos = at;
        let rest = decoder.lexer.rest(at);
        let Some(first) = rest.chars().next() else { return Ok(None) };
        if let Some((markup, len)) = markup::at(rest) {
            return self.markup(markup, at + len, &rest[len..]);
        }
        let may_become_markup = match first {
            '<' => !rest[1..].contains(['>', '<', '{', '[', '\n']),
            '[' => rest[1..].bytes().all(|byte| byte.is_ascii_uppercase() || matches!(byte, b'_' | b'/')),
            '`' | '~' => rest.chars().all(|c| c == first),
            _ => false,
        };
        if rest.len() <= LONGEST_TAG && may_become_markup {
            return Err(Undecided);
        }
        let takes_text =
            || matches!(decoder.schema.graph().root().core().shape(), Shape::Text(_) | Shape::Enum(_));
        match decoder.lexer.punct_at(at) {
            Some((Punct::Open(bracket), len)) => return self.container(decoder, bracket, len),
            _ if first == '"' && self.is_region_start && takes_text() => return self.begin(at),
            _ => self.is_region_start &= first == '\u{feff}',
        }
        self.pos += first.len_utf8();
        Ok(None)
    }

    fn markup(&mut self, markup: Markup<'_>, end: usize, after: &str) -> Step {
        let is_open_ended = match markup {
            Markup::Fence { .. } => after.is_empty(),
            Markup::Token("channel") => after.len() < " commentary".len(),
            _ => false,
        };
        if is_open_ended {
            return Err(Undecided);
        }
        self.is_region_start = true;
        self.go_to(
            Reasoning::opened_by(markup, after).map_or(State::Prose, |kind| State::Reasoning(Some(kind))),
            end,
        );
        Ok(matches!(markup, Markup::Close(tag) if Reasoning::named(tag).is_some()).then_some(Event::Discard))
    }

    fn begin(&mut self, at: usize) -> Step {
        (self.depth, self.position, self.is_region_start) = (0, Position::Root, false);
        self.go_to(State::Value(None), at);
        Ok(Some(Event::Discard))
    }

    fn container(&mut self, decoder: &mut Decoder<'_>, bracket: Bracket, len: usize) -> Step {
        let (start, enclosure) = (self.pos, Enclosure::default());
        let likeness = decoder.probe(start, enclosure, Decoder::likeness);
        match likeness {
            // `[1` may be a citation.
            Likeness::Alike
                if bracket == Bracket::Square
                    && decoder.lexer.pos == decoder.lexer.text.len()
                    && !self.is_region_start =>
            {
                return Err(Undecided);
            }
            Likeness::Alike => return self.begin(start),
            Likeness::Weak | Likeness::Citation
                if self.is_region_start && decoder.lexer.text.len() > start + len =>
            {
                return self.begin(start);
            }
            Likeness::Wrapped if decoder.leniency.coerce => {
                decoder.move_to(start, enclosure);
                let mut open = decoder.lexer.open(bracket);
                if decoder.lexer.next_member(&mut open)
                    && decoder.lexer.key(open).is_some()
                    && decoder.lexer.peek() != b'"'
                {
                    return self.begin(decoder.lexer.pos);
                }
            }
            _ => {}
        }
        decoder.probe(start, enclosure, |decoder| decoder.lexer.skip());
        self.spent += decoder.lexer.halt.map_or(decoder.lexer.pos, |halt| halt.at) - start;
        match decoder.lexer.halt {
            None => self.pos = decoder.lexer.pos,
            Some(Halt { cause: HaltCause::Cut, .. }) => return Err(Undecided),
            Some(halt) if decoder.opens_like_json(start, halt) => {
                self.go_to(State::Broken(start, bracket), halt.from)
            }
            Some(_) => self.pos += len,
        }
        self.is_region_start = false;
        Ok(None)
    }

    fn past_broken(&mut self, decoder: &Decoder<'_>, start: usize, bracket: Bracket) -> Step {
        let end = decoder.balance(start, bracket, 0).map(|end| end.max(self.pos));
        let tag =
            markup::reasoning_close(&decoder.lexer.text[self.pos..end.unwrap_or(decoder.lexer.text.len())]);
        let next = tag.map(|tag| self.pos + tag.start).or(end).ok_or(Undecided)?;
        self.spent += end.unwrap_or(decoder.lexer.text.len()) - start;
        self.go_to(State::Prose, next);
        Ok(None)
    }

    /// Gives up on the answer, unless more text may yet make sense of it.
    fn halted(&mut self, decoder: &Decoder<'_>) -> Step {
        let halt = decoder.lexer.halt.filter(|halt| halt.cause != HaltCause::Cut).ok_or(Undecided)?;
        let may_mend = match halt.cause {
            HaltCause::Syntax(error) if decoder.leniency.repair => {
                error == SyntaxError::InnerQuote || decoder.lexer.text.len() - halt.at < LOOKAHEAD
            }
            _ => false,
        };
        if may_mend && markup::reasoning_close(decoder.lexer.rest(self.pos)).is_none() {
            return Err(Undecided);
        }
        match self.open.first() {
            Some(&(_, bracket, spot)) => self.state = State::Broken(spot.start, bracket),
            None => self.go_to(State::Prose, self.pos + 1),
        }
        self.open.clear();
        Ok(Some(Event::Broken(decoder.problem(halt.cause), halt.at)))
    }

    fn value(&mut self, decoder: &mut Decoder<'_>) -> Step {
        let spot = Spot { start: self.pos, depth: self.depth, position: self.position, len: 0 };
        let value = match decoder.lexer.token() {
            None => return self.halted(decoder),
            Some(Token::Container(bracket)) => {
                // The next brace may double this one.
                if decoder.leniency.repair && self.pos + 1 == decoder.lexer.text.len() {
                    return Err(Undecided);
                }
                let open = decoder.lexer.open(bracket);
                if decoder.lexer.halt.is_some() {
                    return self.halted(decoder);
                }
                self.open.push((open, bracket, spot));
                self.commit(decoder, State::Between);
                return Ok(Some(if bracket == Bracket::Curly { Event::OpenObject } else { Event::OpenList }));
            }
            Some(Token::Null) => Value::Null,
            Some(Token::Bool(value)) => value.into(),
            Some(Token::Number(digits)) => any::number(&digits).map_or_else(|| digits.into(), Value::Number),
            Some(Token::Text(text)) => text.into(),
            Some(Token::Bare(text)) => text.into(),
        };
        let end = decoder.lexer.pos;
        let has_surely_ended = !decoder.leniency.repair
            && !value.is_number()
            && decoder.lexer.byte(end - 1) >= b'"'
            && !decoder.lexer.byte(spot.start).is_ascii_digit();
        if let Some(&(mut open, bracket, _)) = self.open.last().filter(|_| !has_surely_ended) {
            let next = decoder.lexer.past_blanks(end);
            let is_delimited = match decoder.lexer.punct_at(next) {
                // `43,760` is no 43.
                Some((Punct::Comma, len)) => {
                    bracket == Bracket::Square || !decoder.lexer.byte(next + len).is_ascii_digit()
                }
                Some((Punct::Close(_), _)) => true,
                _ => false,
            };
            if !is_delimited {
                Self::advance(decoder, &mut open, bracket);
                if decoder.lexer.halt.is_some() || decoder.lexer.pos == decoder.lexer.text.len() {
                    return self.halted(decoder);
                }
                (decoder.lexer.pos, decoder.lexer.depth, decoder.lexer.position) =
                    (end, spot.depth, spot.position);
            }
        }
        self.commit(decoder, State::Between);
        Ok(Some(Event::Scalar(value, Spot { len: end - spot.start, ..spot })))
    }

    /// Moves to the container's next value, with its key if it has one; none at its end.
    fn advance(decoder: &mut Decoder<'_>, open: &mut Container, bracket: Bracket) -> Option<Option<String>> {
        match bracket {
            Bracket::Square => decoder.lexer.next_item(open).then_some(None),
            Bracket::Curly => decoder
                .lexer
                .next_member(open)
                .then(|| decoder.lexer.key(*open).map(|key| key.text.into_owned())),
        }
    }

    fn between(&mut self, decoder: &mut Decoder<'_>) -> Step {
        let Some(&(mut open, bracket, spot)) = self.open.last() else { return Err(Undecided) };
        let next = Self::advance(decoder, &mut open, bracket);
        // A lone slash or hash may yet open a comment.
        let has_no_value = next.is_some() && matches!(decoder.lexer.rest(decoder.lexer.pos), "" | "/" | "#");
        if decoder.lexer.halt.is_some() || has_no_value {
            return self.halted(decoder);
        }
        self.open.pop();
        let Some(key) = next else {
            self.commit(decoder, State::Between);
            return Ok(Some(Event::Close(Spot { len: decoder.lexer.pos - spot.start, ..spot })));
        };
        self.open.push((open, bracket, spot));
        self.commit(decoder, State::Value(None));
        Ok(key.map(Event::Key))
    }
}
