//! Walks through one value a token at a time, and can wait for more text between any two.

use std::ops::Range;

use super::broken::Balance;
use super::tape::{Span, SpanKind};
use crate::error::problem::SyntaxError;
use crate::syntax::lexer::{Bookmark, Halt, HaltCause, Lexer, TextEnd};
use crate::syntax::lookahead::{Bracket, LONGEST_KEY_AHEAD, Punct};
use crate::syntax::markup;
use crate::syntax::punctuation::Container;
use crate::syntax::specials::next_special;
use crate::syntax::string::decodable_end;
use crate::syntax::token::Token;

pub(super) struct Walker {
    at: Bookmark,
    next: Next,
    /// The containers around `at`, outermost first, each with where it starts.
    open: Vec<(Container, Bookmark)>,
    /// Spans are recorded for values inside fewer containers than this.
    levels: usize,
    /// What the text ended in, if more of the same decides nothing.
    ends_in: Option<Run>,
}

#[derive(Clone, Copy)]
enum Run {
    Key,
    Number,
}

#[derive(Clone, Copy)]
enum Next {
    Value,
    /// A string that has begun to arrive, and is valid up to this offset.
    String(usize),
    /// A comma and a key, or a closing bracket.
    Separator,
}

/// Why a walk does not go on.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    /// The value ends here.
    Whole(usize),
    Halted(Halt),
    /// More text must come. Trying again costs this many bytes.
    Waiting(usize),
}

/// Why a step failed. Unlike an outcome, it fits in registers.
enum Stop {
    Waiting(usize),
    /// The lexer has halted, or is at the end of the text.
    Lexer,
}

impl Walker {
    pub fn new(start: usize, levels: usize) -> Self {
        Self { at: Bookmark::root(start), next: Next::Value, open: Vec::new(), levels, ends_in: None }
    }

    /// Where the next step starts.
    pub fn decided(&self) -> usize {
        if let Next::String(end) = self.next { end } else { self.at.pos }
    }

    /// The start of the string that is arriving, and the end of what can be decoded of it.
    pub fn open_string(&self) -> Option<(usize, usize)> {
        if let Next::String(end) = self.next { Some((self.at.pos, end)) } else { None }
    }

    /// Takes in the text from `from` on, if it only lengthens a key, a number or a string. Most of a
    /// stream's chunks do, and need no lexer.
    #[inline]
    pub fn absorb(&mut self, text: &str, from: usize, repairs: bool) -> bool {
        match (self.next, self.ends_in) {
            (Next::String(end), _) => {
                let (end, is_cut) = decodable_end(text, end, repairs);
                self.next = Next::String(end);
                is_cut
            }
            (_, Some(Run::Key)) => next_special(text.as_bytes(), from) == text.len(),
            (_, Some(Run::Number)) => is_all_digits(&text.as_bytes()[from..]),
            (_, None) => false,
        }
    }

    #[inline]
    pub fn walk(&mut self, lexer: &mut Lexer<'_>, spans: &mut Vec<Span>) -> Outcome {
        lexer.restart(self.at);
        self.ends_in = None;
        loop {
            let step = match self.next {
                Next::Separator if self.open.is_empty() => return Outcome::Whole(self.at.pos),
                Next::Separator => self.separator(lexer, spans),
                Next::Value | Next::String(_) => self.value(lexer, spans),
            };
            match step {
                Ok(()) => self.at = lexer.bookmark(),
                Err(Stop::Waiting(cost)) => return Outcome::Waiting(cost),
                Err(Stop::Lexer) => return self.halted(lexer),
            }
        }
    }

    #[inline]
    fn record(&self, kind: SpanKind, at: Bookmark, end: usize, spans: &mut Vec<Span>) {
        if self.open.len() < self.levels {
            spans.push(Span::new(kind, at, end));
        }
    }

    fn undecided(&self, lexer: &Lexer<'_>) -> usize {
        lexer.text.len() - self.at.pos
    }

    #[inline]
    fn value(&mut self, lexer: &mut Lexer<'_>, spans: &mut Vec<Span>) -> Result<(), Stop> {
        let is_arriving = lexer.grammar.end == TextEnd::Open;
        if is_arriving && lexer.peek() == b'"' {
            let from = if let Next::String(end) = self.next { end } else { self.at.pos + 1 };
            let (end, is_cut) = decodable_end(lexer.text, from, lexer.grammar.repairs);
            self.next = Next::String(end);
            if is_cut {
                return Err(Stop::Waiting(0));
            }
        }
        if is_arriving && let Some((container, _)) = self.open.last() {
            let rest = &lexer.bytes()[lexer.pos..];
            // `43,` may go on as `43,760`.
            let may_be_grouped = lexer.grammar.repairs && container.bracket == Bracket::Curly;
            let digits = rest.strip_suffix(b",").filter(|digits| may_be_grouped && !digits.is_empty());
            if is_all_digits(digits.unwrap_or(rest)) {
                self.ends_in = digits.is_none().then_some(Run::Number);
                return Err(Stop::Waiting(self.undecided(lexer)));
            }
        }
        let token = lexer.token().ok_or(Stop::Lexer)?;
        if let Token::Container(bracket) = token {
            // The next brace may double this one.
            if is_arriving && lexer.grammar.repairs && lexer.pos + 1 == lexer.text.len() {
                return Err(Stop::Waiting(0));
            }
            let container = lexer.open(bracket);
            if lexer.halt.is_some() {
                return Err(Stop::Lexer);
            }
            self.record(SpanKind::Open(bracket), self.at, lexer.pos, spans);
            self.open.push((container, self.at));
        } else {
            let may_go_on = lexer.grammar.repairs || matches!(token, Token::Number(_));
            if is_arriving && may_go_on {
                self.see_end_of_scalar(lexer)?;
            }
            self.record(SpanKind::Scalar, self.at, lexer.pos, spans);
        }
        self.next = Next::Separator;
        Ok(())
    }

    /// Makes sure that no later text can lengthen the scalar that was just read.
    fn see_end_of_scalar(&self, lexer: &mut Lexer<'_>) -> Result<(), Stop> {
        let (end, next) = (lexer.bookmark(), lexer.past_blanks(lexer.pos));
        let Some(&(mut container, _)) = self.open.last() else {
            return if end.pos < lexer.text.len() {
                Ok(())
            } else {
                Err(Stop::Waiting(self.undecided(lexer)))
            };
        };
        let may_be_grouped = lexer.grammar.repairs
            && container.bracket == Bracket::Curly
            && lexer.byte(end.pos - 1).is_ascii_digit();
        match lexer.punct_at(next) {
            // `43,760` is no 43.
            Some((Punct::Comma, len)) if next + len == lexer.text.len() && may_be_grouped => {
                return Err(Stop::Waiting(self.undecided(lexer)));
            }
            Some((Punct::Comma, len))
                if container.bracket == Bracket::Square || !lexer.byte(next + len).is_ascii_digit() => {}
            Some((Punct::Close(_), _)) => {}
            _ => {
                let has_more = advance(lexer, &mut container, &mut (0..0));
                if lexer.halt.is_some() || has_more && lexer.pos == lexer.text.len() {
                    return Err(Stop::Lexer);
                }
                (lexer.pos, lexer.depth, lexer.position) = (end.pos, end.depth, end.position);
            }
        }
        Ok(())
    }

    #[inline]
    fn separator(&mut self, lexer: &mut Lexer<'_>, spans: &mut Vec<Span>) -> Result<(), Stop> {
        let last = self.open.len() - 1;
        let (mut container, start) = self.open[last];
        if lexer.grammar.end == TextEnd::Open {
            self.see_next_value(lexer, container.bracket)?;
        }
        let mut key = 0..0;
        let has_more = advance(lexer, &mut container, &mut key);
        // A lone slash or hash may yet open a comment.
        let lacks_value =
            || lexer.grammar.end == TextEnd::Open && matches!(&lexer.bytes()[lexer.pos..], b"" | b"/" | b"#");
        if lexer.halt.is_some() || has_more && lacks_value() {
            return Err(Stop::Lexer);
        }
        if !has_more {
            self.open.pop();
            self.record(SpanKind::Close, start, lexer.pos, spans);
            return Ok(());
        }
        if !key.is_empty() {
            self.record(SpanKind::Key, Bookmark { pos: key.start, ..lexer.bookmark() }, key.end, spans);
        }
        (self.open[last].0, self.next) = (container, Next::Value);
        Ok(())
    }

    /// Waits if the text plainly ends before the next value, which spares the lexer a halt.
    #[inline]
    fn see_next_value(&mut self, lexer: &Lexer<'_>, bracket: Bracket) -> Result<(), Stop> {
        let (bytes, has_comma) = (lexer.bytes(), lexer.peek() == b',');
        let mut at = lexer.past_space(lexer.pos + usize::from(has_comma));
        if bracket == Bracket::Curly && lexer.byte(at) == b'"' && (has_comma || bytes[lexer.pos - 1] == b'{')
        {
            at = next_special(bytes, at + 1);
            self.ends_in = (at == bytes.len()).then_some(Run::Key);
            at = if matches!(bytes[at..], [b'"'] | [b'"', b':'] | [b'"', b':', b' ']) {
                bytes.len()
            } else {
                at
            };
        }
        if at == bytes.len() { Err(Stop::Waiting(self.undecided(lexer))) } else { Ok(()) }
    }

    /// Gives up on the value, unless more text may yet make sense of it.
    fn halted(&self, lexer: &Lexer<'_>) -> Outcome {
        let is_arriving = lexer.grammar.end == TextEnd::Open;
        let Some(halt) = lexer.halt.filter(|halt| !is_arriving || halt.cause != HaltCause::Cut) else {
            return Outcome::Waiting(self.undecided(lexer));
        };
        let (HaltCause::Syntax(error), true) = (halt.cause, is_arriving && lexer.grammar.repairs) else {
            return Outcome::Halted(halt);
        };
        let Some(&(outermost, start)) = self.open.first() else { return Outcome::Halted(halt) };
        let is_past_lookahead =
            error != SyntaxError::InnerQuote && lexer.text.len() - halt.at > 2 * LONGEST_KEY_AHEAD;
        if is_past_lookahead
            || markup::find(lexer.rest(self.at.pos), |marker| marker.ends_reasoning()).is_ok()
            || Balance::new(start.pos, outermost.bracket, 0).end(lexer).is_some_and(|end| end > halt.at)
        {
            return Outcome::Halted(halt);
        }
        Outcome::Waiting(lexer.text.len() - start.pos)
    }
}

/// Moves to the container's next value. False at its end, or if the lexer has halted. A key's span
/// is left in `key`.
#[inline]
fn advance(lexer: &mut Lexer<'_>, container: &mut Container, key: &mut Range<usize>) -> bool {
    if container.bracket == Bracket::Square {
        return lexer.next_item(container);
    }
    if !lexer.next_member(container) {
        return false;
    }
    key.start = lexer.pos;
    let is_read = lexer.key_text().is_some();
    key.end = lexer.pos;
    is_read && lexer.colon().is_some()
}

#[inline]
fn is_all_digits(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.')
}
