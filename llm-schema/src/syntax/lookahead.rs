//! What a stretch of text looks like. Nothing here moves the lexer or logs.

use super::lexer::{Lexer, TextEnd};
use super::markup::byte_set;
use super::markup::{self, Markup};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bracket {
    Curly,
    Square,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Punct {
    Open(Bracket),
    Close(Bracket),
    Comma,
    Colon,
}

/// The punctuation that `text` starts with, and its length: 3 if it is full-width.
#[inline]
pub(crate) fn punct(text: &str) -> Option<(Punct, usize)> {
    let first = text.chars().next()?;
    let punct = match first {
        '{' | '｛' => Punct::Open(Bracket::Curly),
        '}' | '｝' => Punct::Close(Bracket::Curly),
        '[' | '［' => Punct::Open(Bracket::Square),
        ']' | '］' => Punct::Close(Bracket::Square),
        ',' | '，' => Punct::Comma,
        ':' | '：' => Punct::Colon,
        _ => return None,
    };
    Some((punct, first.len_utf8()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quote {
    Double,
    Single,
    CurlyDouble,
    CurlySingle,
}

impl Quote {
    /// Curly quotes often face the wrong way, so either one opens and closes.
    pub fn of(c: char) -> Option<Self> {
        match c {
            '"' => Some(Self::Double),
            '\'' => Some(Self::Single),
            '“' | '”' => Some(Self::CurlyDouble),
            '‘' | '’' => Some(Self::CurlySingle),
            _ => None,
        }
    }

    /// The quote that `text` starts with, and its length.
    pub fn starting(text: &str) -> Option<(Self, usize)> {
        let first = text.chars().next()?;
        Some((Self::of(first)?, first.len_utf8()))
    }

    pub fn is_single(self) -> bool {
        matches!(self, Self::Single | Self::CurlySingle)
    }

    /// The offset and length of the next such quote that no backslash escapes.
    pub fn find(self, text: &str) -> Option<(usize, usize)> {
        let mut chars = text.char_indices();
        while let Some((at, c)) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if Self::of(c) == Some(self) {
                return Some((at, c.len_utf8()));
            }
        }
        None
    }
}

/// Any space, including those without width.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

pub(crate) fn starts_with_ellipsis(text: &str) -> bool {
    ["..", "…", "⋯", "。。"].iter().any(|dots| text.starts_with(dots))
}

/// The length of the comment that `text` starts with. An unclosed one runs to the end.
///
/// `#fff` and `#tag` may be values, so where a value can stand a `#` needs a space after it.
pub(crate) fn comment_len(text: &str, value_may_stand: bool) -> Option<usize> {
    let line = || memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    match text.as_bytes() {
        [b'/', b'/', ..] | [b'#', b' ' | b'\t' | b'\n' | b'\r', ..] => Some(line()),
        [b'#', ..] if !value_may_stand => Some(line()),
        [b'/', b'*', ..] => Some(text[2..].find("*/").map_or(text.len(), |end| end + 4)),
        _ => None,
    }
}

/// A key and its colon, seen ahead of the lexer.
pub(crate) struct KeyAhead<'a> {
    pub name: &'a str,
    pub is_quoted: bool,
}

/// Looking ahead for a key gives up after this many bytes.
pub(crate) const LONGEST_KEY_AHEAD: usize = 160;

/// The length of the unquoted key that `text` starts with.
pub(crate) fn bare_key_len(text: &str) -> usize {
    let in_key = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '$' | '.' | ' ' | '\\');
    if !text.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '-')) {
        return 0;
    }
    text[..text.find(|c| !in_key(c)).unwrap_or(text.len())].trim_end().len()
}

pub(crate) fn key_ahead(text: &str) -> Option<KeyAhead<'_>> {
    let near = markup::text_within(text, LONGEST_KEY_AHEAD);
    let (name, after, is_quoted) = match Quote::starting(near) {
        Some((quote, open)) => {
            let (len, close) = quote.find(&near[open..])?;
            (&near[open..open + len], &near[open + len + close..], true)
        }
        None => {
            let (name, after) = near.split_at(bare_key_len(near));
            (name, after, false)
        }
    };
    let has_colon = matches!(punct(after.trim_start_matches(is_blank)), Some((Punct::Colon, _)));
    let is_key = has_colon && !name.contains('\n') && (is_quoted || !name.is_empty());
    is_key.then_some(KeyAhead { name, is_quoted })
}

impl<'a> Lexer<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn past_space(&self, mut at: usize) -> usize {
        const SPACES: [bool; 256] = byte_set(&[b" \n\r\t"]);
        while self.bytes().get(at).is_some_and(|&byte| SPACES[usize::from(byte)]) {
            at += 1;
        }
        at
    }

    pub(crate) fn past_blanks(&self, at: usize) -> usize {
        let at = self.past_space(at);
        match self.byte(at) {
            b'!'..=b'~' => at,
            _ => self.text.len() - self.rest(at).trim_start_matches(is_blank).len(),
        }
    }

    /// The next place that is neither blank nor comment.
    pub(crate) fn past_trivia(&self, mut at: usize, value_may_stand: bool) -> usize {
        loop {
            at = self.past_blanks(at);
            match comment_len(self.rest(at), value_may_stand) {
                Some(len) if !self.budget.is_spent() => {
                    self.budget.spend(len);
                    at += len;
                }
                _ => return at,
            }
        }
    }

    pub(crate) fn punct_at(&self, at: usize) -> Option<(Punct, usize)> {
        punct(self.rest(at))
    }

    pub(crate) fn knows(&self, key: &KeyAhead<'_>) -> bool {
        self.grammar.vocabulary.knows_key(&key.name.replace("\\_", "_"))
    }

    /// Whether what stands at `at` shows that the model had written all it meant to.
    pub(crate) fn is_finished_at(&self, at: usize) -> bool {
        if at == self.text.len() {
            return self.grammar.end == TextEnd::Complete;
        }
        match markup::at(self.rest(at)) {
            Ok((Markup::Marker(marker), _)) if marker.ends_turn() => true,
            Ok((markup, len)) => self.grammar.enclosure.is_closed_by(markup, self.text, at + len),
            Err(_) => false,
        }
    }

    /// Whether the text after a top-level value, which ends at `end`, goes on with that value.
    pub(crate) fn goes_on(&self, end: usize) -> bool {
        self.byte(end) == b'"' || self.has_more_members(end)
    }

    pub(crate) fn has_more_members(&self, end: usize) -> bool {
        let at = self.past_blanks(end);
        match self.punct_at(at) {
            Some((Punct::Comma, len)) => {
                key_ahead(self.rest(self.past_trivia(at + len, false))).is_some_and(|key| key.is_quoted)
            }
            _ => {
                self.byte(at) == b'"' && key_ahead(self.rest(at)).is_some_and(|key| self.knows(&key)) && {
                    let line = self.rest(at).lines().next().unwrap_or_default();
                    self.budget.spend(line.len());
                    // Prose may explain a field in this form too, but leaves no brace or comma after it.
                    line.trim_end().ends_with([',', '}'])
                        || !self.text[end..at].contains('\n')
                        || self.byte(self.past_blanks(at + line.len())) == b'}'
                }
            }
        }
    }
}
