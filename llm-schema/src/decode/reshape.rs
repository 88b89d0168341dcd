//! An object or a list that was written as something else: encoded in a string, inside a list of
//! one, or as a lone item.

use super::cursor::{Cursor, Erased, HaltCause, Position};
use super::scalars::is_nothing;
use crate::error::note::{Coercion, Repair};
use crate::error::path::Segment;
use crate::error::problem::{Problem, Wanted};
use crate::syntax::lexis::{Bracket, is_blank};
use crate::syntax::token::Token;

impl Cursor<'_> {
    /// Runs `read` on the opening bracket of the container that the value here stands for.
    pub(crate) fn reshaped(&mut self, bracket: Bracket, read: Erased<'_>) -> bool {
        if self.is_at(bracket) {
            return read(self);
        }
        let start = self.checkpoint();
        let outcome = match self.token() {
            Some(Token::Text(text)) if self.leniency.repair => self.decoded(start.pos, &text, bracket, read),
            Some(Token::Container(Bracket::Square)) if self.leniency.coerce => self.only_object(read),
            _ => None,
        };
        outcome.unwrap_or_else(|| {
            let wanted = if bracket == Bracket::Curly { Wanted::Object } else { Wanted::List };
            self.rewind(start) && self.refuse::<()>(start.pos, Problem::mismatch(wanted)).is_some()
        })
    }

    /// None if the text is no JSON of the wanted kind.
    fn decoded(&mut self, start: usize, text: &str, bracket: Bracket, read: Erased<'_>) -> Option<bool> {
        let mark = self.log.mark();
        self.note(Repair::Encoded, self.since(start));
        let mut has_bracket = false;
        let (is_read, halt) = self.within(text, &mut |inner| {
            // `[urgent]` is a label as likely as a list, so decoded items must be JSON values.
            let first = inner.rest(inner.past_blanks(inner.pos + 1));
            let is_label = bracket == Bracket::Square
                && first.starts_with(char::is_alphabetic)
                && !["true", "false", "null"].iter().any(|word| first.starts_with(word));
            has_bracket = inner.is_at(bracket) && !is_label;
            has_bracket && read(inner)
        });
        self.log.pin(mark, Some(start));
        (has_bracket && matches!(halt, None | Some(HaltCause::Mismatch))).then_some(is_read)
    }

    /// None unless the list holds exactly one object.
    fn only_object(&mut self, read: Erased<'_>) -> Option<bool> {
        let start = self.pos;
        let mut open = self.open(Bracket::Square);
        if !(self.next_item(&mut open) && self.is_at(Bracket::Curly)) {
            return None;
        }
        let is_read = read(self);
        if self.next_item(&mut open) {
            return None;
        }
        self.note(Coercion::Unwrapped, self.since(start));
        Some(is_read)
    }

    /// Reads the value here as a list's only item; none, with nothing consumed, if it cannot be one.
    pub(crate) fn lone_item(&mut self, read: Erased<'_>) -> Option<bool> {
        if !self.leniency.coerce || self.hints.unwrappable == Some(self.pos) || self.shared.is_some() {
            return None;
        }
        // `[1, 2]` for a list of lists may be one row or two.
        if self.position == Position::Item {
            return None;
        }
        let start = self.checkpoint();
        let token = self.token()?;
        let is_object = matches!(token, Token::Container(_));
        let may_be_item = match token {
            Token::Text(text) => is_one_thing(&text),
            Token::Bare(text) => is_one_thing(text),
            Token::Number(_) => true,
            Token::Container(_) => self.byte(self.past_blanks(self.pos + 1)) != b'}',
            Token::Null | Token::Bool(_) => false,
        };
        if !(self.rewind(start) && may_be_item) {
            return None;
        }
        let outer = self.hints.unwrappable.replace(start.pos);
        let is_read = read(self);
        self.hints.unwrappable = outer;
        if !is_object && self.log.tally.mismatches > start.tally.mismatches {
            self.hints.nothing = None;
            self.rewind(start);
            return None;
        }
        self.log.nest(start.mark, || Segment::Index(0));
        self.note(Coercion::Wrapped, self.since(start.pos));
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
