//! What stands between two tokens: spaces, and comments. A comment is skipped only if it neither
//! stands for content that was left out, nor changes a value.

use super::lexer::{HaltCause, Lexer};
use super::lookahead::{Bracket, LONGEST_KEY_AHEAD, Punct, comment_len, key_ahead, starts_with_ellipsis};
use super::omission::speaks_of_more;
use crate::error::change::Repair;
use crate::error::problem::SyntaxError;
use crate::locale::words::{self, Sense};

pub(crate) struct Comment<'a> {
    /// Without its slashes.
    pub text: &'a str,
    before: &'a str,
    after: &'a str,
}

impl<'a> Comment<'a> {
    fn at(text: &'a str, start: usize, len: usize) -> Self {
        let written = &text[start..start + len];
        let content = written.trim_start_matches(['/', '#']);
        let content =
            if written.starts_with("/*") { content.trim_end_matches('/').trim_matches('*') } else { content };
        Self { text: content.trim(), before: &text[..start], after: &text[start + len..] }
    }

    /// What stands before it on its line, as far as a member may reach.
    fn line(&self) -> &'a str {
        let near = self.before.char_indices().rev().take(LONGEST_KEY_AHEAD).take_while(|(_, c)| *c != '\n');
        near.last().map_or("", |(start, _)| self.before[start..].trim())
    }

    pub fn follows_number(&self) -> bool {
        self.before.trim_end_matches([' ', '\t', ',', '，']).ends_with(|c: char| c.is_ascii_digit())
    }

    /// Whether it may as well be the rest of the string before it, as in `"Pipe 2" #40 steel"`.
    fn may_end_string(&self) -> bool {
        self.before.trim_end_matches([' ', '\t']).ends_with('"')
            && self.text.matches('"').count() % 2 == 1
            && self.text.trim_end_matches([',', ' ']).ends_with('"')
    }

    /// Whether it counts on from the item before it, as in `3, /* 4 to 99 */ 100`.
    fn fills_gap(&self) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let Some(before) = self.before.trim_end().strip_suffix(',') else { return false };
        let rest = self.text.trim_start_matches(is_digit);
        let item = before[before.trim_end_matches(is_digit).len()..].parse::<u32>().map(u64::from);
        let first = self.text[..self.text.len() - rest.len()].parse::<u64>();
        item.is_ok_and(|item| first == Ok(item + 1))
            && matches!(
                rest.trim_end_matches(is_digit).trim(),
                "through" | "to" | "-" | "–" | "~" | "到" | "至"
            )
            && !self.after.starts_with(['\r', '\n'])
    }

    /// The key and the value that it stands after on its line, unless it leads up to the next key.
    pub fn member(&self) -> Option<(&'a str, &'a str)> {
        let leads = self.line().ends_with(',') && key_ahead(self.after.trim_start_matches(' ')).is_some();
        let Some((before, value)) = self.line().rsplit_once([':', '：']).filter(|_| !leads) else {
            return Some((key_ahead(self.after.trim_start())?.name, ""));
        };
        let key = before.trim_end().trim_end_matches(['"', '\'', '”']);
        let key = key.rsplit(['"', '\'', '“', ',', '，', '{']).next()?;
        Some((key.trim(), value.trim().trim_end_matches([',', '，', '}', ' '])))
    }
}

/// The start and the length of the last comment that was skipped.
pub(super) type Skipped = Option<(usize, usize)>;

impl Lexer<'_> {
    /// Skips spaces and, where syntax is repaired, comments.
    #[inline]
    pub(super) fn trivia(&mut self, in_list: bool, value_may_stand: bool) -> Option<Skipped> {
        self.pos = self.past_space(self.pos);
        match self.peek() {
            b'/' | b'#' | 0..0x20 | 0x80.. => self.odd_trivia(in_list, value_may_stand),
            _ => Some(None),
        }
    }

    #[cold]
    fn odd_trivia(&mut self, in_list: bool, value_may_stand: bool) -> Option<Skipped> {
        let mut skipped = None;
        while self.grammar.repairs {
            let start = self.pos;
            self.pos = self.past_blanks(start);
            if self.pos > start {
                self.note(Repair::Space, &self.since(start).escape_unicode().take(24).collect::<String>());
            }
            let Some(len) = comment_len(self.rest(self.pos), value_may_stand && !self.is_after_item()) else {
                break;
            };
            let comment = Comment::at(self.text, self.pos, len);
            let follows_list = || comment.before.trim_end_matches([' ', ',']).ends_with(']');
            if starts_with_ellipsis(comment.text)
                || in_list && comment.fills_gap()
                || (in_list || follows_list()) && speaks_of_more(comment.text)
            {
                return self.halt(HaltCause::Syntax(SyntaxError::Ellipsis), self.pos);
            }
            let cut_string = || comment.may_end_string().then_some(SyntaxError::InnerQuote);
            if self.grammar.guards.comments
                && let Some(error) =
                    cut_string().or_else(|| self.grammar.vocabulary.objection(&comment, &self.budget))
            {
                return self.halt(HaltCause::Syntax(error), self.pos);
            }
            self.note(Repair::Comment, &self.rest(self.pos)[..len]);
            skipped = Some((self.pos, len));
            self.pos = self.past_space(self.pos + len);
        }
        self.halt.is_none().then_some(skipped)
    }

    /// What the schema says against a comment that follows a whole value on its line.
    pub(crate) fn objection_after(&self, end: usize) -> Option<SyntaxError> {
        let rest = self.rest(end).trim_start_matches([' ', '\t']);
        let len = comment_len(rest, false).filter(|_| !rest.starts_with('#') || rest.starts_with("# "))?;
        self.grammar
            .vocabulary
            .objection(&Comment::at(self.text, self.text.len() - rest.len(), len), &self.budget)
    }

    /// Halts if the container ends here, and its last comment stands where another item would.
    /// Whatever its words, such a comment may be there in place of the rest.
    pub(super) fn refuse_closing_comment(
        &mut self,
        (start, len): (usize, usize),
        bracket: Bracket,
        is_due: bool,
    ) -> Option<()> {
        let ends =
            matches!(self.punct_at(self.pos), Some((Punct::Close(_), _))) || self.is_finished_at(self.pos);
        let comment = Comment::at(self.text, start, len);
        let stands_for_more = || match bracket {
            _ if !is_due && !comment.line().is_empty() => false,
            Bracket::Square => !words::senses(comment.text).has_any(&[Sense::NoValue, Sense::Absent]),
            // An object that is not a map has no more to come.
            Bracket::Curly => {
                speaks_of_more(comment.text)
                    && !comment.member().is_some_and(|(key, _)| self.grammar.vocabulary.knows_key(key))
            }
        };
        if ends && self.grammar.guards.comments && stands_for_more() {
            return self.halt(HaltCause::Syntax(SyntaxError::Ellipsis), start);
        }
        Some(())
    }

    /// Whether a `#` here stands after a list's item on its line, with no other item after it.
    fn is_after_item(&self) -> bool {
        let before = self.text[..self.pos].strip_suffix([' ', '\t']).filter(|_| self.peek() == b'#');
        let before = before.unwrap_or_default().trim_end_matches([' ', '\t']).trim_end_matches(',');
        before.ends_with(|c: char| c.is_ascii_digit() || matches!(c, '"' | '}' | ']')) && {
            let line = self.rest(self.pos).split(['\n', ',', ']']).next().unwrap_or_default();
            self.byte(self.pos + line.len()) == b'\n'
        }
    }
}
