//! Strings whose delimiters are not quotes of one character: `"""`, `'''`, backticks, and the token
//! that Gemma writes for a quote.

use super::lexer::{HaltCause, Lexer, Position};
use super::string::unescaped_line;
use crate::error::change::Repair;
use crate::error::problem::SyntaxError;

const QUOTE_TOKEN: &str = "<|\"|>";
const DELIMITERS: [&str; 5] = ["\"\"\"", "'''", "```", "`", QUOTE_TOKEN];

impl Lexer<'_> {
    /// The delimiter of the raw string that starts here, if one does. Outside a value, backticks
    /// are Markdown's.
    pub(super) fn raw_delimiter(&self) -> Option<&'static str> {
        let rest = self.rest(self.pos);
        let is_inside = matches!(self.position, Position::Member | Position::Item);
        let delimiter = DELIMITERS.into_iter().find(|delimiter| is_inside && rest.starts_with(delimiter))?;
        (!self.is_finished_at(self.pos)).then_some(delimiter)
    }

    pub(super) fn raw_string(&mut self, delimiter: &str) -> Option<String> {
        let start = self.pos + delimiter.len();
        let Some(len) = self.rest(start).find(delimiter) else {
            self.budget.spend(self.text.len() - start);
            return self.halt(HaltCause::Cut, self.text.len());
        };
        // In `"""a "b""""`, the delimiter is the last three.
        let longer =
            self.rest(start + len + delimiter.len()).starts_with(&delimiter[..1]) && delimiter.len() == 3;
        let end = start + len + usize::from(longer);
        let content = &self.text[start..end];
        let (text, doubt) = match content.split_once('\n') {
            _ if delimiter == QUOTE_TOKEN => (content.to_owned(), None),
            None => match unescaped_line(content) {
                Some(text) => {
                    self.refuse_suspect_escape(start, end)?;
                    (text, None)
                }
                None => (String::new(), Some(0)),
            },
            // A first line such as `python` may or may not be a part of the text.
            Some((first, _)) if delimiter == "```" && !first.trim().is_empty() => (String::new(), Some(0)),
            // Text with raw line breaks is written as it is meant, unless it escapes quotes too.
            Some(_) => {
                let escape = ["\\\"", "\\'", "\\`", "\\\\"].iter().find_map(|escape| content.find(escape));
                (without_outer_breaks(content).to_owned(), escape)
            }
        };
        if let Some(at) = doubt {
            return self.halt(HaltCause::Syntax(SyntaxError::Escape), start + at);
        }
        self.note(Repair::Quotes, &self.text[self.pos..end + delimiter.len()]);
        self.pos = end + delimiter.len();
        Some(text)
    }
}

/// `text` less one line break at each end.
pub(crate) fn without_outer_breaks(text: &str) -> &str {
    let text = text.strip_prefix("\r\n").or(text.strip_prefix('\n')).unwrap_or(text);
    text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text)
}
