//! Brackets and commas, and what stands between them.

use super::lexer::{HaltCause, Lexer, Position};
use super::lookahead::{self, Bracket, Punct, Quote, key_ahead, starts_with_ellipsis};
use super::markup::byte_set;
use crate::error::change::Repair;
use crate::error::problem::SyntaxError;

/// An object or a list that the lexer is inside.
#[derive(Clone, Copy)]
pub(crate) struct Container {
    pub bracket: Bracket,
    spelling: Spelling,
    before: Before,
}

impl Container {
    /// Whether no comma came before the member or the item that the lexer is at.
    pub(super) fn lacks_comma(self) -> bool {
        self.before == Before::MissingComma
    }
}

/// What came before the member or the item that the lexer is at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Before {
    /// None has been reached yet.
    Start,
    Separator,
    MissingComma,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Plain,
    /// `{{` and `}}`.
    Doubled,
    /// A list in parentheses, which has had a comma or not.
    Tuple(bool),
}

/// What follows a value in a container.
enum Next {
    Value,
    ValueWithoutComma,
    End,
}

impl Lexer<'_> {
    pub(crate) fn is_at(&self, bracket: Bracket) -> bool {
        self.punct_here().is_some_and(|(punct, _)| punct == Punct::Open(bracket))
            || bracket == Bracket::Square && self.opens_tuple()
    }

    fn opens_tuple(&self) -> bool {
        self.peek() == b'('
            && self.grammar.repairs
            && matches!(self.position, Position::Member | Position::Item)
    }

    /// Whether a parenthesis at `at` may end the tuple that the value before it is in.
    pub(super) fn closes_tuple(&self, at: usize) -> bool {
        let after = self.byte(self.past_space(at + 1));
        self.byte(at) == b')'
            && self.position == Position::Item
            && matches!(after, b',' | b'}' | b']' | b')' | b'`' | b'<' | 0)
    }

    #[inline]
    pub(super) fn punct_here(&self) -> Option<(Punct, usize)> {
        self.punct_at(self.pos).filter(|(_, len)| *len == 1 || self.grammar.repairs)
    }

    #[inline]
    pub(super) fn take_punct(&mut self, len: usize) {
        self.pos += len;
        if len > 1 {
            self.note(Repair::FullWidth, self.since(self.pos - len));
        }
    }

    /// Steps into the container that the lexer [is at](Self::is_at).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open(&mut self, bracket: Bracket) -> Container {
        let is_plain = match bracket {
            Bracket::Square => self.peek() == b'[',
            Bracket::Curly => self.peek() == b'{' && self.byte(self.pos + 1) != b'{',
        };
        if is_plain && self.depth < self.grammar.max_depth {
            self.pos += 1;
            self.depth += 1;
            return Container { bracket, before: Before::Start, spelling: Spelling::Plain };
        }
        self.open_slowly(bracket)
    }

    #[cold]
    fn open_slowly(&mut self, bracket: Bracket) -> Container {
        let mut spelling = Spelling::Plain;
        if self.depth >= self.grammar.max_depth {
            self.halt::<()>(HaltCause::TooDeep, self.pos);
        } else if self.grammar.repairs && self.rest(self.pos).starts_with("{{") {
            self.note(Repair::DoubledBraces, "{{");
            (self.pos, self.depth, spelling) = (self.pos + 2, self.depth + 1, Spelling::Doubled);
        } else if self.opens_tuple() {
            self.note(Repair::Tuple, "(");
            (self.pos, spelling) = (self.pos + 1, Spelling::Tuple(false));
        } else if let Some((_, len)) = self.punct_here() {
            self.take_punct(len);
        }
        self.depth += 1;
        Container { bracket, before: Before::Start, spelling }
    }

    /// Moves to the next key, or past the end of the object.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_member(&mut self, open: &mut Container) -> bool {
        self.next_in(open, b'}', |byte| byte == b'"' || byte == b'\'' || byte.is_ascii_lowercase())
    }

    /// As [`next_member`](Self::next_member) after a value, if a key in double quotes or the closing brace
    /// plainly comes next. Otherwise none, and nothing is consumed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_plain_member(&mut self, open: Container) -> Option<bool> {
        let rest = self.bytes().get(self.pos..).filter(|_| open.spelling == Spelling::Plain)?;
        let gap = match rest {
            [b',', b' ', b'"', ..] => 2,
            [b',', b'\n', line @ ..] => {
                let indent = line.iter().position(|byte| *byte != b' ')?;
                (line[indent] == b'"').then_some(2 + indent)?
            }
            [b',', b'"', ..] => 1,
            _ => {
                let has_comma = self.grammar.repairs && rest.starts_with(b",");
                let at = self.past_space(self.pos + usize::from(has_comma));
                (self.byte(at) == b'}').then_some(())?;
                self.close_plainly(at, has_comma);
                return Some(false);
            }
        };
        self.pos += gap;
        Some(true)
    }

    /// Moves to the next item, or past the end of the list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_item(&mut self, open: &mut Container) -> bool {
        let has_item = self.next_in(open, b']', starts_json_value);
        self.position = Position::Item;
        has_item
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_in(&mut self, open: &mut Container, closer: u8, starts_next: impl Fn(u8) -> bool) -> bool {
        let is_first = std::mem::replace(&mut open.before, Before::Separator) == Before::Start;
        // The usual separator takes one bounds check and no loop.
        if let Some(&[b',', b' ', next]) = self.bytes().get(self.pos..).and_then(<[u8]>::first_chunk)
            && !is_first
            && open.spelling == Spelling::Plain
            && starts_next(next)
        {
            self.pos += 2;
            return true;
        }
        let has_comma = !is_first && self.peek() == b',';
        let at = self.past_space(self.pos + usize::from(has_comma));
        if open.spelling == Spelling::Plain {
            if (is_first || has_comma) && starts_next(self.byte(at)) {
                self.pos = at;
                return true;
            }
            if self.byte(at) == closer && (!has_comma || self.grammar.repairs) {
                self.close_plainly(at, has_comma);
                return false;
            }
        }
        self.next_with_repairs(open, is_first)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close_plainly(&mut self, closer_at: usize, has_comma: bool) {
        if has_comma {
            self.note_extra_comma();
        }
        (self.pos, self.depth) = (closer_at + 1, self.depth - 1);
    }

    #[inline(never)]
    fn note_extra_comma(&mut self) {
        self.note(Repair::ExtraComma, "");
    }

    #[inline(never)]
    fn next_with_repairs(&mut self, open: &mut Container, is_first: bool) -> bool {
        let next = self.next_slowly(*open, is_first);
        if open.spelling == Spelling::Tuple(false) && !is_first {
            open.spelling = Spelling::Tuple(true);
        }
        if matches!(next, Some(Next::ValueWithoutComma)) {
            open.before = Before::MissingComma;
        }
        matches!(next, Some(Next::Value | Next::ValueWithoutComma))
    }

    fn next_slowly(&mut self, open: Container, is_first: bool) -> Option<Next> {
        let in_list = open.bracket == Bracket::Square;
        let value_end = self.pos;
        let mut comma = None;
        loop {
            if let Some(comment) = self.trivia(in_list, in_list)? {
                self.refuse_closing_comment(comment, open.bracket, is_first || comma.is_some())?;
            }
            match self.punct_here() {
                Some((Punct::Comma, len)) => {
                    if comma.replace(self.pos).is_some() || is_first {
                        self.extra_comma(self.pos)?;
                    }
                    self.take_punct(len);
                }
                _ if self.peek() == b')' && matches!(open.spelling, Spelling::Tuple(_)) => {
                    // `(500)` is no list, and in accounts it is negative.
                    if open.spelling == Spelling::Tuple(false) && !is_first && comma.is_none() {
                        return self.unexpected(SyntaxError::NoCommaOrBracket);
                    }
                    self.pos += 1;
                    return self.close(open);
                }
                Some((Punct::Close(bracket), len))
                    if self.is_closed_by(open, bracket, !is_first && comma.is_none()) =>
                {
                    if let Some(at) = comma.filter(|_| !is_first) {
                        self.extra_comma(at)?;
                    }
                    if bracket != open.bracket {
                        self.note(Repair::WrongBracket, &self.rest(self.pos)[..len]);
                    }
                    self.take_punct(len);
                    return self.close(open);
                }
                _ if is_first || comma.is_some() => return Some(Next::Value),
                _ => return self.without_comma(open, value_end),
            }
        }
    }

    /// Whether the closing bracket here ends the container. One of the wrong kind does only if it
    /// cannot as well belong to an outer container, after a missing one.
    fn is_closed_by(&self, open: Container, bracket: Bracket, follows_value: bool) -> bool {
        if matches!(open.spelling, Spelling::Tuple(_)) || bracket == open.bracket {
            return !matches!(open.spelling, Spelling::Tuple(_));
        }
        if !self.grammar.repairs || !follows_value || open.spelling == Spelling::Doubled {
            return false;
        }
        let (mut at, mut closed) = (self.pos, 0);
        while let Some((Punct::Close(_), len)) = self.punct_at(at).filter(|_| closed < self.depth) {
            (at, closed) = (self.past_blanks(at + len), closed + 1);
        }
        let next = self.rest(at).trim_start_matches([',', '，']).trim_start();
        let is_next_row = closed == 1 && open.bracket == Bracket::Curly && next.starts_with('{');
        self.depth - closed <= 1 || is_next_row || self.is_finished_at(at)
    }

    fn extra_comma(&mut self, at: usize) -> Option<()> {
        if !self.grammar.repairs {
            return self.halt(HaltCause::Syntax(SyntaxError::TrailingComma), at);
        }
        self.note(Repair::ExtraComma, "");
        Some(())
    }

    fn close(&mut self, open: Container) -> Option<Next> {
        if open.spelling == Spelling::Doubled {
            if self.peek() != b'}' {
                return self.unexpected(SyntaxError::NoCommaOrBrace);
            }
            self.pos += 1;
        }
        self.depth -= 1 + usize::from(open.spelling == Spelling::Doubled);
        Some(Next::End)
    }

    #[cold]
    fn without_comma(&mut self, open: Container, value_end: usize) -> Option<Next> {
        let was_inferred = self.inferred_end == Some(value_end);
        if self.grammar.repairs
            && !was_inferred
            && !matches!(open.spelling, Spelling::Tuple(_))
            && self.is_finished_at(self.pos)
        {
            self.note(Repair::MissingBracket, "");
            self.depth -= 1 + usize::from(open.spelling == Spelling::Doubled);
            self.pos = value_end;
            return Some(Next::End);
        }
        let rest = self.rest(self.pos);
        let (starts_next, error) = match open.bracket {
            Bracket::Curly => {
                (key_ahead(rest).is_some() || self.is_cut_key(rest), SyntaxError::NoCommaOrBrace)
            }
            Bracket::Square => {
                let starts_item = match lookahead::punct(rest) {
                    // Prose that opens a bracket and never closes it does not own the JSON after it.
                    Some((Punct::Open(_), _)) => !was_inferred,
                    _ => {
                        let starts = |c: char| c.is_alphanumeric() || c == '-' || Quote::of(c).is_some();
                        self.pos > value_end && rest.starts_with(starts)
                    }
                };
                (starts_item, SyntaxError::NoCommaOrBracket)
            }
        };
        if !(self.grammar.repairs && starts_next) {
            return self.unexpected(error);
        }
        self.note(Repair::MissingComma, "");
        Some(Next::ValueWithoutComma)
    }

    /// Whether the reply ends in a quoted key or just after it.
    fn is_cut_key(&self, rest: &str) -> bool {
        Quote::starting(rest).is_some_and(|(quote, open)| {
            quote.find(&rest[open..]).is_none_or(|(len, close)| open + len + close == rest.len())
        })
    }

    /// Halts on what stands here, naming the likeliest slip.
    #[cold]
    pub(crate) fn unexpected<T>(&mut self, otherwise: SyntaxError) -> Option<T> {
        let rest = self.rest(self.pos);
        let follows_digit = self.pos > 0 && self.byte(self.pos - 1).is_ascii_digit();
        let cause = if rest.is_empty() || self.grammar.repairs && rest == "/" {
            HaltCause::Cut
        } else if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with("# ") {
            HaltCause::Syntax(SyntaxError::Comment)
        } else if starts_with_ellipsis(rest) {
            HaltCause::Syntax(SyntaxError::Ellipsis)
        } else if follows_digit && rest.starts_with(|c: char| c.is_alphanumeric() || "%+-*/._".contains(c)) {
            HaltCause::Syntax(SyntaxError::Number)
        } else {
            HaltCause::Syntax(otherwise)
        };
        self.halt(cause, self.pos)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn starts_json_value(byte: u8) -> bool {
    const STARTS: [bool; 256] = byte_set(&[b"\"{[-0123456789tfn'"]);
    STARTS[usize::from(byte)]
}
