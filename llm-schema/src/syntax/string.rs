//! Strings and their escapes.

use std::borrow::Cow;

use super::escapes::{may_be_suspect, suspect_escape};
use super::lexer::{HaltCause, Lexer, Position};
use super::lookahead::Quote;
use super::specials::{Specials, next_special};
use crate::error::change::Repair;
use crate::error::problem::SyntaxError;

enum Escape {
    /// A character, and the length of its escape.
    Valid(char, usize),
    Invalid,
    LoneSurrogate,
    Cut,
}

/// The escape that `bytes` start with.
fn escape(bytes: &[u8]) -> Escape {
    match bytes.get(1).map(|&letter| (letter, ESCAPED[usize::from(letter)])) {
        None => Escape::Cut,
        Some((b'u', _)) => unicode_escape(bytes),
        Some((_, 0)) => Escape::Invalid,
        Some((_, meant)) => Escape::Valid(meant.into(), 2),
    }
}

fn unicode_escape(bytes: &[u8]) -> Escape {
    let first = match code_unit(bytes) {
        Ok(unit) => unit,
        Err(escape) => return escape,
    };
    if let Some(c) = char::from_u32(first) {
        return Escape::Valid(c, 6);
    }
    match (first, code_unit(&bytes[6..])) {
        (0xD800..0xDC00, Ok(second @ 0xDC00..0xE000)) => {
            char::from_u32(0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00))
                .map_or(Escape::LoneSurrogate, |c| Escape::Valid(c, 12))
        }
        (0xD800..0xDC00, Err(Escape::Cut)) => Escape::Cut,
        _ => Escape::LoneSurrogate,
    }
}

fn code_unit(bytes: &[u8]) -> Result<u32, Escape> {
    let mut unit = 0;
    for index in 0..6 {
        let byte = *bytes.get(index).ok_or(Escape::Cut)?;
        match (index, byte) {
            (0, b'\\') | (1, b'u') => {}
            (0 | 1, _) => return Err(Escape::Invalid),
            _ => unit = unit * 16 + char::from(byte).to_digit(16).ok_or(Escape::Invalid)?,
        }
    }
    Ok(unit)
}

/// Decodes a JSON string from `start`, given its first special byte. Gives its closing quote's
/// offset too.
fn decode(
    text: &str,
    start: usize,
    at: usize,
    is_suspect: &mut bool,
) -> Result<(String, usize), (HaltCause, usize)> {
    let mut decoded = String::with_capacity((at - start + 64).min(text.len() - start));
    match decode_onto(&mut decoded, text, start, at, is_suspect) {
        (end, None) => Ok((decoded, end)),
        (_, Some(HaltCause::Cut)) => Err((HaltCause::Cut, text.len())),
        (at, Some(cause)) => Err((cause, at)),
    }
}

/// What each letter after a backslash stands for, or 0.
const ESCAPED: [u8; 256] = {
    let (mut table, mut pairs) = ([0; 256], b"n\n\"\"\\\\t\tr\r//b\x08f\x0c".as_slice());
    while let [letter, meant, rest @ ..] = pairs {
        table[*letter as usize] = *meant;
        pairs = rest;
    }
    table
};

/// Decodes as far as it can, and says where it stopped: at the closing quote, or else why.
#[inline]
fn decode_onto(
    decoded: &mut String,
    text: &str,
    mut start: usize,
    mut at: usize,
    is_suspect: &mut bool,
) -> (usize, Option<HaltCause>) {
    let bytes = text.as_bytes();
    let mut specials = Specials::new(bytes, at);
    loop {
        decoded.push_str(&text[start..at]);
        match bytes[at..] {
            [b'\\', letter, next, ..] if ESCAPED[usize::from(letter)] != 0 => {
                let meant = ESCAPED[usize::from(letter)];
                // The mask shows the compiler that this is one byte.
                decoded.push(char::from(meant & 0x7F));
                if may_be_suspect(letter, next) {
                    *is_suspect = true;
                }
                start = at + 2;
            }
            [b'"', ..] => return (at, None),
            [b'\\', ..] => match escape(&bytes[at..]) {
                Escape::Valid(c, len) => {
                    decoded.push(c);
                    start = at + len;
                }
                Escape::Cut => return (at, Some(HaltCause::Cut)),
                Escape::Invalid | Escape::LoneSurrogate => {
                    return (at, Some(HaltCause::Syntax(SyntaxError::Escape)));
                }
            },
            [_, ..] => return (at, Some(HaltCause::Syntax(SyntaxError::ControlCharacter))),
            [] => return (at, Some(HaltCause::Cut)),
        }
        at = specials.next_from(start);
    }
}

/// How far a string's content can be decoded from `at`, and whether only the end of the text stops
/// that. Line breaks and tabs may be raw if syntax is repaired.
#[inline]
pub(crate) fn decodable_end(text: &str, mut at: usize, repairs: bool) -> (usize, bool) {
    let bytes = text.as_bytes();
    loop {
        at = next_special(bytes, at);
        at += match bytes.get(at) {
            None => return (at, true),
            Some(b'\n' | b'\r' | b'\t') if repairs => 1,
            Some(b'\\') => match escape(&bytes[at..]) {
                Escape::Valid(_, len) => len,
                other => return (at, matches!(other, Escape::Cut)),
            },
            Some(_) => return (at, false),
        };
    }
}

/// Decodes content that [`decodable_end`] has passed.
pub(crate) fn decode_part(decoded: &mut String, content: &str) {
    let mut at = 0;
    while at < content.len() {
        (at, _) = decode_onto(decoded, content, at, next_special(content.as_bytes(), at), &mut false);
        decoded.push_str(content.get(at..=at).unwrap_or_default());
        at += 1;
    }
}

impl<'a> Lexer<'a> {
    /// Reads the string whose opening quote, of any kind, is here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(&mut self) -> Option<Cow<'a, str>> {
        if self.peek() != b'"' {
            return self.string_in_other_quotes();
        }
        let start = self.pos + 1;
        let at = next_special(self.bytes(), start);
        if self.byte(at) == b'"' && self.plainly_ends(at) {
            self.pos = at + 1;
            return self.text.get(start..at).map(Cow::Borrowed);
        }
        self.escaped_string(start, at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plainly_ends(&self, quote: usize) -> bool {
        !self.grammar.repairs || self.byte(quote + 1) == b',' || self.position == Position::Key
    }

    /// Most are in single quotes, with nothing to repair inside and a comma after.
    fn string_in_other_quotes(&mut self) -> Option<Cow<'a, str>> {
        let start = self.pos;
        if self.peek() != b'\'' {
            return self.repaired_string();
        }
        let len = self.bytes()[start + 1..]
            .iter()
            .take_while(|byte| !matches!(byte, b'\'' | b'\\' | 0..0x20))
            .count();
        let end = start + len + 2;
        if !(self.byte(end - 1) == b'\'' && self.byte(end) == b',' && self.position != Position::Key) {
            return self.repaired_string();
        }
        self.pos = end;
        self.note(Repair::Quotes, self.since(start));
        Some(Cow::Borrowed(&self.text[start + 1..end - 1]))
    }

    fn escaped_string(&mut self, start: usize, at: usize) -> Option<Cow<'a, str>> {
        let mut is_suspect = false;
        let decoded = match self.byte(at) {
            b'"' => Ok((Cow::Borrowed(&self.text[start..at]), at)),
            _ => decode(self.text, start, at, &mut is_suspect).map(|(text, end)| (Cow::Owned(text), end)),
        };
        match decoded {
            Ok((text, end))
                if self.plainly_ends(end)
                    || self.added_string(end + 1).is_none() && self.first_quote_ends(end + 1) =>
            {
                if is_suspect {
                    self.refuse_suspect_escape(start, end)?;
                }
                self.pos = end + 1;
                Some(text)
            }
            Err((cause, at)) if !self.grammar.repairs => self.halt(cause, at),
            _ => self.repaired_string(),
        }
    }

    pub(super) fn refuse_suspect_escape(&mut self, start: usize, end: usize) -> Option<()> {
        match self.grammar.guards.escapes.then(|| suspect_escape(&self.text[start..end])).flatten() {
            Some(at) => self.halt(HaltCause::Syntax(SyntaxError::Escape), start + at),
            None => Some(()),
        }
    }

    #[cold]
    fn repaired_string(&mut self) -> Option<Cow<'a, str>> {
        if let Some(delimiter) = self.raw_delimiter() {
            return self.raw_string(delimiter).map(Cow::Owned);
        }
        let start = self.pos;
        let mut text = self.quoted_string()?;
        while let Some(next) = self.added_string(self.pos) {
            self.pos = next;
            let more = self.quoted_string()?;
            // `"1" + "2"` may be a sum.
            let is_numeral = |part: &str| {
                part.starts_with(|c: char| c.is_numeric() || "一二两三四五六七八九十".contains(c))
            };
            if is_numeral(&text) && is_numeral(&more) {
                return self.halt(HaltCause::Syntax(SyntaxError::Number), start);
            }
            text += &more;
            self.note(Repair::Concatenation, self.since(start));
        }
        Some(Cow::Owned(text))
    }

    /// Where the next string starts, if a `+` adds it to the one that ends at `end`.
    pub(super) fn added_string(&self, end: usize) -> Option<usize> {
        let plus = self.past_space(end);
        let is_added = self.byte(plus) == b'+' && matches!(self.position, Position::Member | Position::Item);
        is_added.then(|| self.past_space(plus + 1)).filter(|&next| matches!(self.byte(next), b'"' | b'\''))
    }

    fn quoted_string(&mut self) -> Option<String> {
        let start = self.pos;
        let (quote, open) = Quote::starting(self.rest(start))?;
        let extent = self.string_extent(quote, start + open)?;
        let written = &self.text[start..extent.end];
        let unescaped = match unescape(&self.text[start + open..extent.close], quote, self.position) {
            Ok(unescaped) => unescaped,
            Err((error, at)) => return self.halt(HaltCause::Syntax(error), start + open + at),
        };
        self.refuse_suspect_escape(start + open, extent.close)?;
        let repairs = [
            // A key's quotes are noted where it is read as a key.
            (Repair::Quotes, quote != Quote::Double && self.position != Position::Key),
            (Repair::InnerQuotes, extent.has_inner_quotes),
            (Repair::Escape, unescaped.has_invalid_escape),
            (Repair::RawBreak, unescaped.has_raw_break),
        ];
        for (repair, _) in repairs.into_iter().filter(|(_, was_made)| *was_made) {
            self.note(repair, written);
        }
        self.pos = extent.end;
        Some(unescaped.text)
    }
}

/// The meaning of a raw string of one line, whose escapes are those of any other.
pub(super) fn unescaped_line(content: &str) -> Option<String> {
    unescape(content, Quote::Double, Position::Member).ok().map(|unescaped| unescaped.text)
}

/// Text that was escaped as for a string, but has no quotes around it: `{\"a\": 1}`.
pub(crate) fn unescaped_once(text: &str) -> Option<String> {
    let is_escaped = text.contains("\\\"") && decodable_end(text, 0, true) == (text.len(), true);
    is_escaped.then(|| {
        let mut decoded = String::new();
        decode_part(&mut decoded, text);
        decoded
    })
}

#[derive(Default)]
struct Unescaped {
    text: String,
    has_invalid_escape: bool,
    has_raw_break: bool,
}

/// The meaning of a string's content that JSON refuses; or the slip, and its offset.
fn unescape(content: &str, quote: Quote, position: Position) -> Result<Unescaped, (SyntaxError, usize)> {
    let mut out = Unescaped::default();
    let in_code = !quote.is_single() && Quote::Single.find(content).is_some();
    let (mut kept_backslash, mut may_be_literal) = (None, content.starts_with("\\\\"));
    let mut at = 0;
    while let Some(c) = content[at..].chars().next() {
        let (meant, len) = match c {
            '\\' => match (escape(&content.as_bytes()[at..]), content.as_bytes().get(at + 1)) {
                (Escape::Valid(meant, len), _) => {
                    may_be_literal |= len == 2 && meant.is_control();
                    (meant, len)
                }
                (Escape::LoneSurrogate, _) => return Err((SyntaxError::Escape, at)),
                (Escape::Cut, _) if content.len() - at >= 6 => return Err((SyntaxError::Escape, at)),
                (_, Some(b'\'')) if quote.is_single() => ('\'', 2),
                (_, next) => {
                    out.has_invalid_escape = true;
                    match next {
                        Some(b'\'') if !in_code => ('\'', 2),
                        Some(b'_') if position == Position::Key => ('_', 2),
                        Some(b'\'') => ('\\', 1),
                        _ => {
                            kept_backslash.get_or_insert(at);
                            ('\\', 1)
                        }
                    }
                }
            },
            '\n' | '\r' | '\t' if position != Position::Key => {
                out.has_raw_break = true;
                (c, 1)
            }
            '\0'..' ' => return Err((SyntaxError::ControlCharacter, at)),
            _ => (c, c.len_utf8()),
        };
        out.text.push(meant);
        at += len;
    }
    match kept_backslash {
        // In `D:\Work\new`, nobody can tell whether `\n` is a line break.
        Some(at) if may_be_literal => Err((SyntaxError::Escape, at)),
        _ => Ok(out),
    }
}
