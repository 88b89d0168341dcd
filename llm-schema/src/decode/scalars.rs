//! Text, booleans, null and options.

use std::borrow::Cow;

use super::decoder::{Checkpoint, Decoder};
use crate::check;
use crate::error::change::{Coercion, Repair};
use crate::error::problem::{Problem, Wanted};
use crate::locale::{is_placeholder, is_type_name};
use crate::schema::rule::Rule;
use crate::schema::shape::TextKind;
use crate::syntax::lexer::Position;
use crate::syntax::lookahead::{Bracket, is_blank};
use crate::syntax::token::Token;

/// Whether `text` is a way to say that there is no value.
pub(crate) fn is_nothing(text: &str) -> bool {
    const WORDS: [&str; 21] = [
        "",
        "-",
        "--",
        "—",
        "——",
        "n/a",
        "na",
        "null",
        "none",
        "nil",
        "unknown",
        "undefined",
        "未知",
        "无",
        "暂无",
        "没有",
        "不详",
        "未提供",
        "未提及",
        "暂无数据",
        "无数据",
    ];
    let text = text.trim_matches(is_blank);
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub(crate) fn boolean_word(text: &str) -> Option<bool> {
    let is_any = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    let value = is_any(["true", "yes", "是"]);
    (value || is_any(["false", "no", "否"])).then_some(value)
}

impl<'a> Decoder<'a> {
    /// The token here; with coercion, the only item of a list of one.
    pub(crate) fn scalar(&mut self) -> Option<Token<'a>> {
        let token = self.lexer.token()?;
        if !(self.leniency.coerce && matches!(token, Token::Container(Bracket::Square))) {
            return Some(token);
        }
        let start = self.checkpoint();
        let mut open = self.lexer.open(Bracket::Square);
        if self.lexer.next_item(&mut open) {
            let item = self.lexer.token()?;
            // A bare word in brackets is a placeholder or a tag more often than a list.
            let is_value = matches!(item, Token::Text(_) | Token::Number(_) | Token::Bool(_));
            if is_value && !self.lexer.next_item(&mut open) && self.lexer.halt.is_none() {
                self.note(Coercion::Unwrapped, self.lexer.since(start.at.pos));
                return Some(item);
            }
        }
        self.rewind(start).then_some(token)
    }

    /// Refuses text that stands for a number or a boolean.
    pub(crate) fn refuse_text<T>(&mut self, start: usize, text: &str, mismatch: Problem) -> Option<T> {
        self.log.tally.blanks += usize::from(self.leniency.coerce && is_nothing(text));
        match mismatch {
            Problem::Type { wanted, .. } if is_placeholder(text, wanted) => {
                self.reject(start, Problem::Placeholder)
            }
            _ => self.reject(start, mismatch),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn text(&mut self, rules: &[Rule]) -> Option<Cow<'a, str>> {
        let start = self.lexer.pos;
        if self.lexer.peek() == b'"' && self.lexer.position != Position::Key {
            let text = self.lexer.string()?;
            if !text.starts_with('<') && check::text_plainly_passes(&text, rules) {
                return Some(text);
            }
            return self.checked_text(start, text, rules);
        }
        let text = self.any_text()?;
        self.checked_text(start, text, rules)
    }

    /// The text that the value here stands for, unchecked.
    pub(crate) fn any_text(&mut self) -> Option<Cow<'a, str>> {
        let start = self.lexer.pos;
        let mismatch = Problem::mismatch(Wanted::Text);
        match self.scalar()? {
            Token::Text(text) => Some(text),
            // Unquoted, these may be a null of some language or a copy of the format.
            Token::Bare(text) if is_type_name(text, Wanted::Text) => self.reject(start, Problem::Placeholder),
            Token::Bare(text) if text.is_ascii() && is_nothing(text) => self.reject(start, mismatch),
            Token::Bare(text) => {
                self.note(Repair::BareText, text);
                Some(text.into())
            }
            Token::Number(_) | Token::Bool(_) if self.leniency.coerce && self.is_word(start) => {
                self.note(Coercion::Text, self.lexer.since(start));
                Some(self.lexer.since(start).into())
            }
            _ => self.refuse(start, mismatch),
        }
    }

    /// Whether the scalar read from `start` stood outside a list.
    pub(crate) fn is_word(&self, start: usize) -> bool {
        self.lexer.punct_at(start).is_none()
    }

    fn checked_text(&mut self, start: usize, text: Cow<'a, str>, rules: &[Rule]) -> Option<Cow<'a, str>> {
        let wanted = if self.lexer.position == Position::Key { Wanted::Key } else { Wanted::Text };
        if is_placeholder(&text, wanted) {
            return self.reject(start, Problem::Placeholder);
        }
        let text = check::normalized(text, rules);
        check::text(&text, rules, &mut self.reporter(start)).then_some(text)
    }

    /// Text that another type parses.
    pub(crate) fn spelled<T>(
        &mut self,
        kind: TextKind,
        rules: &[Rule],
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let start = self.lexer.pos;
        let text = self.text(rules)?;
        parse(&text).or_else(|| self.reject(start, Problem::Malformed(kind)))
    }

    #[inline]
    pub(crate) fn boolean(&mut self) -> Option<bool> {
        let start = self.lexer.pos;
        let is_key = self.lexer.position == Position::Key;
        let text = match self.scalar()? {
            Token::Bool(value) => return Some(value),
            Token::Text(text) if is_key && matches!(&*text, "true" | "false") => return Some(text == "true"),
            Token::Text(text) => text,
            Token::Bare(text) => text.into(),
            _ => return self.refuse(start, Problem::mismatch(Wanted::Bool)),
        };
        self.boolean_in_words(start, &text)
    }

    #[cold]
    fn boolean_in_words(&mut self, start: usize, text: &str) -> Option<bool> {
        if let Some(value) = boolean_word(text).filter(|_| self.leniency.coerce) {
            self.note(Coercion::Bool, self.lexer.since(start));
            return Some(value);
        }
        self.refuse_text(start, text, Problem::mismatch(Wanted::Bool))
    }

    pub fn null(&mut self) -> Option<()> {
        let start = self.lexer.pos;
        if self.shared.is_some() || self.take_null() {
            return Some(());
        }
        self.refuse(start, Problem::mismatch(Wanted::Null))
    }

    /// Consumes a null, if one is here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_null(&mut self) -> bool {
        if !matches!(self.lexer.peek(), b'n' | b'N' | b'u') || self.lexer.position == Position::Key {
            return false;
        }
        if let [b'n', b'u', b'l', b'l', b',' | b'}' | b']' | b'\n', ..] = self.lexer.bytes()[self.lexer.pos..]
        {
            self.lexer.pos += 4;
            return true;
        }
        self.take_null_slowly()
    }

    fn take_null_slowly(&mut self) -> bool {
        let start = self.checkpoint();
        matches!(self.lexer.token(), Some(Token::Null)) || {
            self.rewind(start);
            false
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn optional<T>(&mut self, read: impl Fn(&mut Decoder<'_>) -> Option<T>) -> Option<Option<T>> {
        // An empty text stands for a value that is absent.
        if self.take_null() || self.lexer.text.is_empty() {
            return Some(None);
        }
        if !self.leniency.coerce && self.shared.is_none() {
            return read(self).map(Some);
        }
        self.optional_slowly(&read)
    }

    fn optional_slowly<T>(&mut self, read: &dyn Fn(&mut Decoder<'_>) -> Option<T>) -> Option<Option<T>> {
        let start = self.checkpoint();

        match read(self) {
            Some(value) => Some(Some(value)),
            None => self.forgive_absence(start).then_some(None),
        }
    }

    /// Whether a failed read only found that there is no value: a word for none, or none of a
    /// flattened type's keys.
    #[cold]
    fn forgive_absence(&mut self, start: Checkpoint) -> bool {
        if self.shared.is_some() {
            return self.forgive_absent_group(start);
        }
        let is_blank = self.log.tally.blanks > start.tally.blanks
            && self.is_word(start.at.pos)
            && self.log.tally.faults == start.tally.faults + 1;
        if !is_blank || !self.rewind(start) {
            return false;
        }
        self.lexer.skip();
        self.note(Coercion::Nothing, self.lexer.since(start.at.pos));
        true
    }
}
