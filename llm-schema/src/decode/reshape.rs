//! An object or a list that was written as something else: encoded in a string, inside a list of
//! one, or as a lone item.

use super::decoder::{Decoder, Erased};
use super::scalars::is_nothing;
use crate::error::change::{Coercion, Repair};
use crate::error::path::Segment;
use crate::error::problem::{Problem, Wanted};
use crate::syntax::lexer::{HaltCause, Position};
use crate::syntax::lookahead::{Bracket, is_blank};
use crate::syntax::token::Token;

impl Decoder<'_> {
    /// Runs `read` on the opening bracket of the container that the value here stands for.
    pub(crate) fn reshaped(&mut self, bracket: Bracket, read: Erased<'_>) -> bool {
        if self.lexer.is_at(bracket) {
            return read(self);
        }
        let start = self.checkpoint();
        let outcome = match self.lexer.token() {
            Some(Token::Text(text)) if self.leniency.repair => {
                self.decoded(start.at.pos, &text, bracket, read)
            }
            Some(Token::Container(Bracket::Square)) if self.leniency.coerce => self.only_object(read),
            _ => None,
        };
        outcome.unwrap_or_else(|| {
            let wanted = if bracket == Bracket::Curly { Wanted::Object } else { Wanted::List };
            self.rewind(start) && self.refuse::<()>(start.at.pos, Problem::mismatch(wanted)).is_some()
        })
    }

    /// None if the text is no JSON of the wanted kind.
    fn decoded(&mut self, start: usize, text: &str, bracket: Bracket, read: Erased<'_>) -> Option<bool> {
        let mark = self.mark();
        self.note(Repair::Encoded, self.lexer.since(start));
        let blanks = self.log.tally.blanks;
        let mut has_bracket = false;
        let (is_read, halt) = self.within(text, &mut |inner| {
            // `[urgent]` is a label as likely as a list, so decoded items must be JSON values.
            let first = inner.lexer.rest(inner.lexer.past_blanks(inner.lexer.pos + 1));
            let is_label = bracket == Bracket::Square
                && first.starts_with(char::is_alphabetic)
                && !["true", "false", "null"].iter().any(|word| first.starts_with(word));
            has_bracket = inner.lexer.is_at(bracket) && !is_label;
            has_bracket && read(inner)
        });
        self.log.pin(mark.issues, Some(start));
        // A word for no value inside the text does not make the whole of it one.
        self.log.tally.blanks = blanks;
        (has_bracket && matches!(halt, None | Some(HaltCause::Mismatch))).then_some(is_read)
    }

    /// None unless the list holds exactly one object.
    fn only_object(&mut self, read: Erased<'_>) -> Option<bool> {
        let start = self.lexer.pos;
        let mut open = self.lexer.open(Bracket::Square);
        if !(self.lexer.next_item(&mut open) && self.lexer.is_at(Bracket::Curly)) {
            return None;
        }
        let is_read = read(self);
        if self.lexer.next_item(&mut open) {
            return None;
        }
        self.note(Coercion::Unwrapped, self.lexer.since(start));
        Some(is_read)
    }

    /// Reads the value here as a list's only item; none, with nothing consumed, if it cannot be one.
    pub(crate) fn lone_item(&mut self, read: Erased<'_>) -> Option<bool> {
        if !self.leniency.coerce || self.scope.lone_item == Some(self.lexer.pos) || self.shared.is_some() {
            return None;
        }
        // `[1, 2]` for a list of lists may be one row or two.
        if self.lexer.position == Position::Item {
            return None;
        }
        let start = self.checkpoint();
        let token = self.lexer.token()?;
        let is_object = matches!(token, Token::Container(_));
        let may_be_item = match token {
            Token::Text(text) => is_one_thing(&text),
            Token::Bare(text) => is_one_thing(text),
            Token::Number(_) => true,
            Token::Container(_) => self.lexer.byte(self.lexer.past_blanks(self.lexer.pos + 1)) != b'}',
            Token::Null | Token::Bool(_) => false,
        };
        if !(self.rewind(start) && may_be_item) {
            return None;
        }
        let outer = self.scope.lone_item.replace(start.at.pos);
        let is_read = read(self);
        self.scope.lone_item = outer;
        if !is_object && self.log.tally.mismatches > start.tally.mismatches {
            self.rewind(start);
            return None;
        }
        self.nest(start.mark, || Segment::Index(0));
        self.note(Coercion::Wrapped, self.lexer.since(start.at.pos));
        Some(is_read)
    }
}

/// Whether text can only be one item, and neither several nor none.
fn is_one_thing(text: &str) -> bool {
    let text = text.trim_matches(is_blank);
    let is_han = |c: char| ('\u{4e00}'..='\u{9fff}').contains(&c);
    let spaces_han = text.match_indices(is_blank).any(|(at, _)| {
        text[..at].ends_with(is_han) && text[at..].trim_start_matches(is_blank).starts_with(is_han)
    });
    let has_separator = text.contains([',', '，', '、', ';', '；', '|', '｜', '\n', '\r', '\t'])
        || text.contains(['/', '／']) && !text.contains("://");
    !(is_nothing(text) || has_separator || spaces_han || text.starts_with(['[', '［', '{']))
}
