//! Walks through one value a token at a time, and can wait for more text between any two.

use super::broken::Balance;
use super::tape::{Span, SpanKind};
use crate::error::problem::SyntaxError;
use crate::syntax::lexer::{Bookmark, Halt, HaltCause, Lexer, TextEnd};
use crate::syntax::lookahead::{Bracket, LONGEST_KEY_AHEAD, Punct};
use crate::syntax::markup;
use crate::syntax::punctuation::Container;
use crate::syntax::string::decodable_end;
use crate::syntax::token::Token;

pub(super) struct Walker {
    at: Bookmark,
    next: Next,
    /// The containers around `at`, outermost first, each with where it starts.
    open: Vec<(Container, Bookmark)>,
    /// Spans are recorded for values inside fewer containers than this.
    levels: usize,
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

impl Walker {
    pub fn new(start: usize, levels: usize) -> Self {
        Self { at: Bookmark::root(start), next: Next::Value, open: Vec::new(), levels }
    }

    /// Where the next step starts.
    pub fn decided(&self) -> usize {
        if let Next::String(end) = self.next { end } else { self.at.pos }
    }

    /// The start of the string that is arriving, and the end of what can be decoded of it.
    pub fn open_string(&self) -> Option<(usize, usize)> {
        if let Next::String(end) = self.next { Some((self.at.pos, end)) } else { None }
    }

    #[inline]
    pub fn walk(&mut self, lexer: &mut Lexer<'_>, spans: &mut Vec<Span>) -> Outcome {
        lexer.restart(self.at);
        loop {
            let step = match self.next {
                Next::Separator if self.open.is_empty() => return Outcome::Whole(self.at.pos),
                Next::Separator => self.separator(lexer, spans),
                Next::Value | Next::String(_) => self.value(lexer, spans),
            };
            if let Err(outcome) = step {
                return outcome;
            }
            self.at = lexer.bookmark();
        }
    }

    fn record(&self, kind: SpanKind, at: Bookmark, end: usize, spans: &mut Vec<Span>) {
        if self.open.len() < self.levels {
            spans.push(Span { kind, at, end });
        }
    }

    fn waiting(&self, lexer: &Lexer<'_>) -> Outcome {
        Outcome::Waiting(lexer.text.len() - self.at.pos)
    }

    #[inline]
    fn value(&mut self, lexer: &mut Lexer<'_>, spans: &mut Vec<Span>) -> Result<(), Outcome> {
        let is_arriving = lexer.grammar.end == TextEnd::Open;
        if is_arriving && lexer.peek() == b'"' {
            let from = if let Next::String(end) = self.next { end } else { self.at.pos + 1 };
            let (end, is_cut) = decodable_end(lexer.text, from, lexer.grammar.repairs);
            self.next = Next::String(end);
            if is_cut {
                return Err(Outcome::Waiting(0));
            }
        }
        let token = lexer.token().ok_or_else(|| self.halted(lexer))?;
        if let Token::Container(bracket) = token {
            // The next brace may double this one.
            if is_arriving && lexer.grammar.repairs && lexer.pos + 1 == lexer.text.len() {
                return Err(Outcome::Waiting(0));
            }
            let container = lexer.open(bracket);
            if lexer.halt.is_some() {
                return Err(self.halted(lexer));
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
    fn see_end_of_scalar(&self, lexer: &mut Lexer<'_>) -> Result<(), Outcome> {
        let (end, next) = (lexer.bookmark(), lexer.past_blanks(lexer.pos));
        let Some(&(mut container, _)) = self.open.last() else {
            return if end.pos < lexer.text.len() { Ok(()) } else { Err(self.waiting(lexer)) };
        };
        let may_be_grouped = lexer.grammar.repairs
            && container.bracket == Bracket::Curly
            && lexer.byte(end.pos - 1).is_ascii_digit();
        match lexer.punct_at(next) {
            // `43,760` is no 43.
            Some((Punct::Comma, len)) if next + len == lexer.text.len() && may_be_grouped => {
                return Err(self.waiting(lexer));
            }
            Some((Punct::Comma, len))
                if container.bracket == Bracket::Square || !lexer.byte(next + len).is_ascii_digit() => {}
            Some((Punct::Close(_), _)) => {}
            _ => {
                let has_more = advance(lexer, &mut container).is_some();
                if lexer.halt.is_some() || has_more && lexer.pos == lexer.text.len() {
                    return Err(self.halted(lexer));
                }
                (lexer.pos, lexer.depth, lexer.position) = (end.pos, end.depth, end.position);
            }
        }
        Ok(())
    }

    #[inline]
    fn separator(&mut self, lexer: &mut Lexer<'_>, spans: &mut Vec<Span>) -> Result<(), Outcome> {
        let last = self.open.len() - 1;
        let (mut container, start) = self.open[last];
        let key = advance(lexer, &mut container);
        // A lone slash or hash may yet open a comment.
        let lacks_value =
            || lexer.grammar.end == TextEnd::Open && matches!(&lexer.bytes()[lexer.pos..], b"" | b"/" | b"#");
        if lexer.halt.is_some() || key.is_some() && lacks_value() {
            return Err(self.halted(lexer));
        }
        let Some(key) = key else {
            self.open.pop();
            self.record(SpanKind::Close, start, lexer.pos, spans);
            return Ok(());
        };
        if let Some((at, end)) = key {
            self.record(SpanKind::Key, at, end, spans);
        }
        (self.open[last].0, self.next) = (container, Next::Value);
        Ok(())
    }

    /// Gives up on the value, unless more text may yet make sense of it.
    fn halted(&self, lexer: &Lexer<'_>) -> Outcome {
        let is_arriving = lexer.grammar.end == TextEnd::Open;
        let Some(halt) = lexer.halt.filter(|halt| !is_arriving || halt.cause != HaltCause::Cut) else {
            return self.waiting(lexer);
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

/// Moves to the container's next value, and gives the span of its key if it has one. None at the
/// container's end.
#[inline]
fn advance(lexer: &mut Lexer<'_>, container: &mut Container) -> Option<Option<(Bookmark, usize)>> {
    if container.bracket == Bracket::Square {
        return lexer.next_item(container).then_some(None);
    }
    lexer.next_member(container).then_some(())?;
    let at = lexer.bookmark();
    lexer.key_text()?;
    let end = lexer.pos;
    lexer.colon().map(|()| Some((at, end)))
}
