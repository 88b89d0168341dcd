//! Where a string ends when its inner quotes may be unescaped.
//!
//! The answer depends on the text and on the schema's keys, never on the field being read, so
//! skipping a value and reading it always agree.

use super::lexer::{HaltCause, Lexer, Position, TextEnd};
use super::lookahead::{Bracket, Punct, Quote, comment_len, is_blank, key_ahead, punct};
use super::markup;
use crate::error::problem::SyntaxError;

pub(crate) struct Extent {
    /// The closing quote's start and end.
    pub close: usize,
    pub end: usize,
    pub has_inner_quotes: bool,
}

/// Whether a quote that follows inner ones ends the string.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    No,
    /// It does if no later quote could.
    Perhaps,
    BeforeKnownKey,
}

impl Lexer<'_> {
    /// Finds the end of the string whose content starts at `start`, or halts.
    pub(crate) fn string_extent(&mut self, quote: Quote, start: usize) -> Option<Extent> {
        let (mut at, mut first_inner, mut inner_count) = (start, None, 0);
        let mut passed_closer = false;
        let extent = loop {
            let Some((close, end)) = self.next_quote(quote, at) else {
                let tail = self.text.trim_end_matches(|c| is_blank(c) || c == '`');
                return match first_inner {
                    _ if self.grammar.end == TextEnd::Open => self.halt(HaltCause::Cut, self.text.len()),
                    Some(inner) if passed_closer || tail.ends_with(['}', ']']) => self.inner_quote(inner),
                    _ => self.halt(HaltCause::Cut, self.text.len()),
                };
            };
            let Some(inner) = first_inner else {
                if self.position == Position::Key || self.first_quote_ends(end) {
                    break Extent { close, end, has_inner_quotes: false };
                }
                if !may_open_quotation(&self.text[start..close], self.rest(end), quote)
                    || self.starts_member(close)
                {
                    return self.inner_quote(close);
                }
                passed_closer = matches!(self.punct_at(end), Some((Punct::Close(_), _)));
                (first_inner, inner_count, at) = (Some(close), 1, end);
                continue;
            };
            match self.ending(end, inner_count) {
                Ending::No if self.starts_member(close) || self.budget.is_spent() => {
                    return self.inner_quote(inner);
                }
                Ending::No => (inner_count, at) = (inner_count + 1, end),
                Ending::Perhaps if self.has_later_ending(quote, end) => return self.inner_quote(inner),
                Ending::Perhaps | Ending::BeforeKnownKey => {
                    self.inferred_end = Some(end);
                    break Extent { close, end, has_inner_quotes: true };
                }
            }
        };
        let content = &self.text[start..extent.close];
        let is_suspect = extent.has_inner_quotes || matches!(quote, Quote::CurlyDouble | Quote::CurlySingle);
        if is_suspect && self.ran_over(content)
            || has_doubled_delimiter(content, quote, inner_count)
            || inner_count % 2 == 1 && lost_its_close(content, quote)
        {
            return self.inner_quote(first_inner.unwrap_or(self.pos));
        }
        Some(extent)
    }

    fn inner_quote<T>(&mut self, at: usize) -> Option<T> {
        self.halt(HaltCause::Syntax(SyntaxError::InnerQuote), at)
    }

    /// The next quote of this kind that is neither escaped nor an apostrophe inside a word.
    fn next_quote(&self, quote: Quote, mut at: usize) -> Option<(usize, usize)> {
        loop {
            let found = quote.find(self.rest(at));
            self.budget.spend(found.map_or(self.text.len() - at, |(offset, _)| offset));
            let (offset, len) = found?;
            let (before, after) = (&self.text[..at + offset], self.rest(at + offset + len));
            at += offset + len;
            if !(quote.is_single()
                && before.ends_with(char::is_alphanumeric)
                && after.starts_with(char::is_alphanumeric))
            {
                return Some((at - len, at));
            }
        }
    }

    /// Whether a string's first quote, which ends at `end`, can close it. That reading needs no
    /// inner quote, so it wins.
    pub(crate) fn first_quote_ends(&self, end: usize) -> bool {
        let blank_end = self.past_blanks(end);
        if self.position == Position::Root
            || self.text[end..blank_end].contains('\n')
            || self.added_string(end).is_some()
        {
            return true;
        }
        if let Some(len) =
            comment_len(self.rest(blank_end), self.position == Position::Item && blank_end == end)
        {
            self.budget.spend(len);
            // `"the colour "#fff" is white"` has no comment.
            return blank_end > end || !self.rest(end)[..len].contains(['"', '\'']);
        }
        let rest = self.rest(blank_end);
        match (punct(rest), self.position) {
            (Some((Punct::Comma, _)), _) => true,
            (Some((Punct::Close(_), _)), _) => self.closes_containers(blank_end, false),
            _ if rest.is_empty() || self.is_finished_at(blank_end) || self.closes_tuple(blank_end) => true,
            (_, Position::Item) => blank_end > end && Quote::starting(rest).is_some(),
            _ => key_ahead(rest).is_some_and(|key| {
                blank_end > end && key.is_quoted || (blank_end > end || key.is_quoted) && self.knows(&key)
            }),
        }
    }

    fn ending(&self, end: usize, inner_count: usize) -> Ending {
        let in_list = self.position == Position::Item;
        let mut at = self.past_trivia(end, true);
        let mut is_separated = at > end;
        while let Some((Punct::Comma, len)) = self.punct_at(at) {
            at = self.past_trivia(at + len, in_list);
            is_separated = true;
        }
        let rest = self.rest(at);
        let fits = match punct(rest) {
            Some((Punct::Close(_), _)) => self.closes_containers(at, true),
            _ if in_list => is_separated && starts_item(rest),
            _ => match key_ahead(rest) {
                Some(key)
                    if self.knows(&key)
                        && (key.is_quoted || is_separated && inner_count.is_multiple_of(2)) =>
                {
                    return Ending::BeforeKnownKey;
                }
                key => is_separated && key.is_some(),
            },
        };
        if fits { Ending::Perhaps } else { Ending::No }
    }

    /// Whether the brackets from `at` can close this string's container, and perhaps more.
    fn closes_containers(&self, mut at: usize, after_inner_quotes: bool) -> bool {
        let own = if self.position == Position::Item { Bracket::Square } else { Bracket::Curly };
        let (mut closed, mut end) = (0, at);
        while let Some((Punct::Close(bracket), len)) = self.punct_at(at) {
            // A bracket of the wrong kind is more often a part of the string.
            let after = self.rest(at + len).trim_start_matches(' ');
            if closed == 0
                && bracket != own
                && (after_inner_quotes
                    || !(after.is_empty() || after.starts_with(['\n', '\r', ',', '}', ']'])))
            {
                return false;
            }
            closed += 1;
            end = at + len;
            if closed >= self.depth {
                return !self.goes_on(end);
            }
            at = self.past_trivia(end, true);
        }
        match self.punct_at(at) {
            Some((Punct::Comma | Punct::Open(_), _)) => true,
            _ if at == self.text.len() || self.is_finished_at(at) => true,
            _ => at > end && (!after_inner_quotes || Quote::starting(self.rest(at)).is_some()),
        }
    }

    /// Whether the string could as well end at a later quote, before the next known key.
    fn has_later_ending(&self, quote: Quote, mut at: usize) -> bool {
        while let Some((close, end)) = self.next_quote(quote, at) {
            if key_ahead(self.rest(close)).is_some_and(|key| self.knows(&key)) {
                return false;
            }
            if self.budget.is_spent() || self.ending(end, 0) != Ending::No {
                return true;
            }
            at = end;
        }
        false
    }

    /// Whether the quote at `at` opens a key of the reply's own: a known one, or any after a comma.
    fn starts_member(&self, at: usize) -> bool {
        key_ahead(self.rest(at))
            .is_some_and(|key| self.knows(&key) || self.text[..at].trim_end_matches(is_blank).ends_with(','))
    }

    /// Whether a string's content shows that it ran past its real end.
    fn ran_over(&self, content: &str) -> bool {
        let has_key = |(at, _): (usize, &str)| key_ahead(&content[at..]).is_some_and(|key| self.knows(&key));
        content.match_indices(|c| Quote::of(c).is_some()).any(has_key)
            || markup::find(content, |marker| marker.ends_reasoning()).is_ok()
    }
}

fn starts_item(text: &str) -> bool {
    Quote::starting(text).is_some()
        || text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '{' | '[' | '-'))
}

/// Whether a string's first inner quote reads as the start of a quotation, an inch mark or the
/// end of a curly quotation, and not as the string's real end with some other slip after it.
fn may_open_quotation(before: &str, after: &str, quote: Quote) -> bool {
    const BETWEEN_VALUES: [&str; 13] =
        ["、", ";", "；", "/", "|", "+", "-", "~", "和", "或", "或者", "or", "and"];
    let near = after.char_indices().nth(8).map_or(after, |(len, _)| &after[..len]);
    if let Some((len, close)) = quote.find(near) {
        let is_doubled = len == 0 && after[close..].starts_with(char::is_alphanumeric);
        if is_doubled || BETWEEN_VALUES.contains(&near[..len].trim()) {
            return false;
        }
    }
    let is_inches =
        before.ends_with(|c: char| c.is_ascii_digit()) && after.trim_start().starts_with(char::is_alphabetic);
    let closes_curly = quote == Quote::Double && before.rfind('“') > before.rfind('”');
    let looks_closing =
        after.starts_with([' ', '\t', ';', '；', '.', ':']) && !before.ends_with([' ', '(', '=']);
    is_inches || closes_curly || !looks_closing
}

/// Whether the content's first quote may be a second opening one, as in `""hi""`, and not the start
/// of a quotation, as in `""Hi" he said"`.
fn has_doubled_delimiter(content: &str, quote: Quote, inner_count: usize) -> bool {
    let is_quote = |c| Quote::of(c) == Some(quote);
    let Some(rest) = content.strip_prefix(is_quote) else { return false };
    inner_count % 2 == 1 || rest.starts_with(is_quote) || inner_count == 2 && rest.ends_with(is_quote)
}

/// Whether content with an unpaired quote looks like two values, the first without its close.
fn lost_its_close(content: &str, quote: Quote) -> bool {
    let mut at = 0;
    while let Some((offset, len)) = quote.find(&content[at..]) {
        let before = content[..at + offset].trim_end_matches(is_blank);
        at += offset + len;
        let is_stray_last =
            at == content.len() && !before.ends_with(|c: char| c.is_ascii_digit()) && !before.contains('“');
        if is_stray_last
            || before.ends_with([',', ':', '[', '{', '，', '、'])
            || before.ends_with('：') && before.contains('，')
        {
            return true;
        }
    }
    false
}
