//! How far a value reaches when no repair can read it. What is inside it is never the answer.

use crate::decode::decoder::Decoder;
use crate::syntax::lexer::{Halt, HaltCause};
use crate::syntax::lookahead::{Bracket, Punct, Quote, is_blank, key_ahead, punct, starts_with_ellipsis};
use crate::syntax::markup;

impl Decoder<'_> {
    /// Whether the bracket at `start`, where reading halted, opens JSON and not an aside.
    pub(super) fn opens_like_json(&self, start: usize, halt: Halt) -> bool {
        if halt.cause == HaltCause::TooDeep {
            return true;
        }
        let (mut at, mut innermost) = (start, Bracket::Square);
        while at <= halt.at
            && let Some((Punct::Open(bracket), len)) = self.lexer.punct_at(at)
        {
            (at, innermost) = (self.lexer.past_trivia(at + len, true), bracket);
        }
        let rest = self.lexer.rest(at);
        let has_key = innermost == Bracket::Curly
            && (key_ahead(rest).is_some() || halt.cause == HaltCause::Cut && Quote::starting(rest).is_some());
        let holds_object = self.lexer.text.get(at..halt.from).is_some_and(|read| read.contains('{'));
        rest.is_empty()
            || rest.starts_with('"')
            || rest.starts_with("\\\"")
            || starts_with_ellipsis(rest)
            || has_key
            || holds_object
    }

    /// Where brackets of one kind come even, counting from `at` with `open` of them open, or where
    /// the fence or tag around them closes. None if the reply ends first.
    pub(super) fn balance(&self, mut at: usize, bracket: Bracket, mut open: usize) -> Option<usize> {
        loop {
            let rest = self.lexer.rest(at);
            let first = rest.chars().next()?;
            let mut len = first.len_utf8();
            match (first, punct(rest)) {
                (_, Some((Punct::Open(kind), _))) if kind == bracket => open += 1,
                (_, Some((Punct::Close(kind), _))) if kind == bracket && open <= 1 => return Some(at + len),
                (_, Some((Punct::Close(kind), _))) if kind == bracket => open -= 1,
                ('"', _) => len = string_on_line(rest).unwrap_or(1),
                ('\\', _) => len += rest[1..].chars().next().map_or(0, char::len_utf8),
                ('/', _) if rest.starts_with("// ") => len = rest.find('\n').unwrap_or(rest.len()),
                ('`' | '~' | '<' | '[', _) => {
                    if let Some((markup, markup_len)) = markup::at(rest) {
                        if self.lexer.grammar.enclosure.is_closed_by(markup, &rest[markup_len..]) {
                            return Some(at);
                        }
                        len = markup_len;
                    }
                }
                _ => {}
            }
            at += len;
        }
    }

    /// Whether a quoted key and its colon stand just before `at`.
    pub(super) fn follows_key(&self, at: usize) -> bool {
        let before = self.lexer.text[..at].trim_end_matches(is_blank).strip_suffix(':');
        before.is_some_and(|before| before.trim_end_matches(is_blank).ends_with('"'))
    }

    /// Whether the words just before `at` announce a value.
    pub(super) fn is_introduced(&self, at: usize) -> bool {
        let before = self.lexer.text[..at].trim_end_matches(is_blank);
        before.ends_with([':', '：', '=', '是', '为']) || before.ends_with(" is") || before.ends_with(" are")
    }
}

/// The length of the string that `text` starts with, if it closes on its line.
fn string_on_line(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return Some(at + 1),
            b'\n' => return None,
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    None
}
