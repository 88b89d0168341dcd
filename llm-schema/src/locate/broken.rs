//! How far a value reaches when no repair can read it. What is inside it is never the answer.

use crate::syntax::lexer::{Halt, HaltCause, Lexer, TextEnd};
use crate::syntax::lookahead::{Bracket, Punct, Quote, key_ahead, punct, starts_with_ellipsis};
use crate::syntax::markup::{self, NoMatch};

/// Whether the bracket at `start`, where reading halted, opens JSON and not an aside.
pub(super) fn opens_like_json(lexer: &Lexer<'_>, start: usize, halt: Halt) -> bool {
    if halt.cause == HaltCause::TooDeep {
        return true;
    }
    let (mut at, mut innermost) = (start, Bracket::Square);
    while at <= halt.at
        && let Some((Punct::Open(bracket), len)) = lexer.punct_at(at)
    {
        (at, innermost) = (lexer.past_trivia(at + len, true), bracket);
    }
    let rest = lexer.rest(at);
    let rest = rest.strip_prefix("\\n").map_or(rest, str::trim_start);
    let has_key = innermost == Bracket::Curly
        && (key_ahead(rest).is_some() || halt.cause == HaltCause::Cut && Quote::starting(rest).is_some());
    let holds_object = lexer.text.get(at..halt.from).is_some_and(|read| read.contains('{'));
    rest.is_empty()
        || rest.starts_with('"')
        || rest.starts_with("\\\"")
        || starts_with_ellipsis(rest)
        || has_key
        || holds_object
}

/// Counts brackets of one kind, and can go on when more text has come.
#[derive(Clone, Copy)]
pub(super) struct Balance {
    pub at: usize,
    bracket: Bracket,
    open: usize,
}

impl Balance {
    pub fn new(at: usize, bracket: Bracket, open: usize) -> Self {
        Self { at, bracket, open }
    }

    /// Where the brackets come even, or where the fence or tag around them closes. None if the
    /// text ends first.
    pub fn end(&mut self, lexer: &Lexer<'_>) -> Option<usize> {
        let is_arriving = lexer.grammar.end == TextEnd::Open;
        loop {
            let rest = lexer.rest(self.at);
            let first = rest.chars().next()?;
            let mut len = first.len_utf8();
            match (first, punct(rest)) {
                (_, Some((Punct::Open(kind), _))) if kind == self.bracket => self.open += 1,
                (_, Some((Punct::Close(kind), _))) if kind == self.bracket => match self.open {
                    0 | 1 => return Some(self.at + len),
                    _ => self.open -= 1,
                },
                ('"', _) => match string_on_line(rest) {
                    Ok(string) => len = string,
                    Err(NoMatch::Cut) if is_arriving => return None,
                    Err(_) => {}
                },
                ('\\', _) => len += rest[1..].chars().next()?.len_utf8(),
                ('/', _) if rest.starts_with("// ") => len = rest.find('\n')?,
                ('/', _) if is_arriving && "// ".starts_with(rest) => return None,
                ('`' | '~' | '<' | '[', _) => match markup::at(rest) {
                    Ok((markup, markup_len)) => {
                        if lexer.grammar.enclosure.is_closed_by(markup, lexer.text, self.at + markup_len) {
                            return Some(self.at);
                        }
                        len = markup_len;
                    }
                    Err(NoMatch::Cut) if is_arriving => return None,
                    Err(_) => {}
                },
                _ => {}
            }
            self.at += len;
        }
    }
}

/// The length of the string that `text` starts with, if it closes on its line.
fn string_on_line(text: &str) -> Result<usize, NoMatch> {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return Ok(at + 1),
            b'\n' => return Err(NoMatch::Other),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    Err(NoMatch::Cut)
}
