//! A member's key and its colon.

use std::borrow::Cow;

use super::lexer::{Lexer, Position};
use super::lookahead::{self, LONGEST_KEY_AHEAD, Punct, Quote, is_blank};
use super::markup::text_within;
use super::punctuation::{Container, starts_json_value};
use crate::error::change::Repair;
use crate::error::problem::SyntaxError;

pub(crate) struct Key<'a> {
    pub text: Cow<'a, str>,
    pub at: usize,
    /// It might as well be a part of the value before it, so it is never dropped.
    pub is_doubtful: bool,
}

impl<'a> Lexer<'a> {
    /// Consumes the key here if it is `name`, which needs no escape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_key(&mut self, name: &str) -> bool {
        let end = self.pos + name.len() + 2;
        let is_name = matches!(
            self.bytes().get(self.pos..end),
            Some([b'"', written @ .., b'"']) if written == name.as_bytes()
        );
        if is_name {
            self.pos = end;
        }
        is_name
    }

    /// As [`take_key`](Self::take_key) for any name, and with repairs also in single quotes or none.
    #[inline]
    pub(crate) fn take_key_in_any_quotes(&mut self, name: &str) -> bool {
        let (start, quote) = (self.pos, self.peek());
        let open = usize::from(matches!(quote, b'"' | b'\''));
        let end = start + name.len() + 2 * open;
        let is_simple =
            |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || open == 1 && *byte >= 0x80;
        let written = self.bytes().get(start + open..end - open).unwrap_or_default();
        let is_name = (quote == b'"' || self.grammar.repairs)
            && self.byte(end) == b':'
            && (open == 0 || self.byte(end - 1) == quote)
            && !written.is_empty()
            && written.iter().zip(name.as_bytes()).all(|(own, wanted)| own == wanted && is_simple(own));
        if is_name {
            self.pos = end;
            if quote != b'"' {
                self.note(Repair::Quotes, self.since(start));
            }
        }
        is_name
    }

    /// Reads a key of `object` and its colon, and moves to the value.
    pub(crate) fn key(&mut self, object: Container) -> Option<Key<'a>> {
        let at = self.pos;
        let text = self.key_text()?;
        if self.byte(at) != b'"' {
            self.note(Repair::Quotes, self.since(at));
        }
        self.colon()?;
        let is_bare = Quote::starting(self.rest(at)).is_none();
        // In `{a: 2,18 b: 3}`, the key may start with the rest of a number.
        let follows_digit =
            || self.text[..at].trim_end_matches([',', '，', ' ']).ends_with(|c: char| c.is_ascii_digit());
        let is_doubtful = is_bare
            && (object.lacks_comma() || self.byte(at).is_ascii_digit() && follows_digit())
            || self.inferred_end.is_some_and(|end| self.may_continue(end, at, &text, is_bare));
        Some(Key { text, at, is_doubtful })
    }

    /// Whether the key at `at` may be more of the value that was taken to stop at `end`, as `scale`
    /// may in `{query: ratio, scale: 2}`.
    fn may_continue(&self, end: usize, at: usize, key: &str, is_bare: bool) -> bool {
        let between = self.text.get(end..at).unwrap_or("?");
        let is_next = between.chars().all(|c| is_blank(c) || matches!(c, ',' | '，'));
        let follows_string = self.text[..end].ends_with(|c| Quote::of(c).is_some());
        is_next
            && match follows_string {
                true => self.grammar.vocabulary.knows_key(key),
                false => is_bare && !between.contains('\n'),
            }
    }

    pub(crate) fn key_text(&mut self) -> Option<Cow<'a, str>> {
        self.position = Position::Key;
        let rest = self.rest(self.pos);
        if self.peek() == b'"' || self.grammar.repairs && Quote::starting(rest).is_some() {
            return self.string();
        }
        let name = &rest[..if self.grammar.repairs { lookahead::bare_key_len(rest) } else { 0 }];
        let after = self.past_blanks(self.pos + name.len());
        let has_colon = matches!(self.punct_at(after), Some((Punct::Colon, _)));
        if name.is_empty() || !has_colon && after < self.text.len() {
            return self.unexpected(SyntaxError::NoKey);
        }
        self.pos += name.len();
        Some(if name.contains('\\') { name.replace("\\_", "_").into() } else { name.into() })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn colon(&mut self) -> Option<()> {
        self.position = Position::Member;
        match self.bytes().get(self.pos..).and_then(<[u8]>::first_chunk) {
            Some(&[b':', b' ', next]) if starts_json_value(next) => self.pos += 2,
            Some(&[b':', next, _]) if starts_json_value(next) => self.pos += 1,
            _ => return self.colon_slowly(),
        }
        Some(())
    }

    fn colon_slowly(&mut self) -> Option<()> {
        let key_end = self.pos;
        self.trivia(false, false)?;
        let Some((Punct::Colon, len)) = self.punct_here() else { return self.without_colon(key_end) };
        self.take_punct(len);
        self.trivia(false, true).map(drop)
    }

    /// Goes on without a colon after one of the schema's keys, if a value follows and no other key.
    #[cold]
    fn without_colon(&mut self, key_end: usize) -> Option<()> {
        let knows = |key: Option<&str>| key.is_some_and(|key| self.grammar.vocabulary.knows_key(key));
        let key = self.text[..key_end].strip_suffix('"').and_then(|before| before.rsplit('"').next());
        let rest = text_within(self.rest(self.pos), LONGEST_KEY_AHEAD);
        let is_value = starts_json_value(self.peek())
            && (self.pos > key_end || matches!(self.peek(), b'{' | b'[' | b'0'..=b'9'));
        let next = rest.strip_prefix('"').and_then(|string| string.split('"').next());
        if !(self.grammar.repairs && is_value && knows(key) && !knows(next)) {
            return self.unexpected(SyntaxError::NoColon);
        }
        self.note(Repair::MissingColon, "");
        Some(())
    }
}
