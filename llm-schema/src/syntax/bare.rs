//! Unquoted values that JSON refuses: other languages' literals and numbers, and plain text.

use super::lexer::{HaltCause, Lexer, Position};
use super::lookahead::{Punct, Quote, comment_len, is_blank, key_ahead, punct, starts_with_ellipsis};
use super::markup::{text_ending, text_within};
use super::numeral::{is_json_number, respelled, ungrouped};
use super::omission::speaks_of_more;
use super::token::Token;
use crate::error::change::Repair;
use crate::error::problem::SyntaxError;

/// Outside any bracket a longer phrase is prose. One may start after every marker, so following
/// each to its end would be quadratic.
const LONGEST_AT_ROOT: usize = 256;

impl<'a> Lexer<'a> {
    pub(crate) fn loose_word(&mut self) -> Option<Token<'a>> {
        let rest = self.rest(self.pos);
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        let mut len = rest.bytes().take_while(in_word).count();
        while self.position == Position::Member && groups_digits(rest, len) {
            len += 1 + rest[len + 1..].bytes().take_while(in_word).count();
        }
        let word = &rest[..len];
        let (token, repair) = match literal(word) {
            Some(literal) => literal,
            _ if is_json_number(word) => (Token::Number(word.into()), None),
            _ => match ungrouped(word).or_else(|| respelled(word)) {
                Some(number) => (Token::Number(number.into()), Some(Repair::NumberSpelling)),
                None => return self.phrase(),
            },
        };
        if !self.word_ends(word, self.pos + word.len()) {
            return self.phrase();
        }
        if let Some(repair) = repair {
            self.note(repair, word);
        }
        self.pos += word.len();
        Some(token)
    }

    /// Whether a number or a literal is the whole value, and no first word of a phrase.
    fn word_ends(&self, word: &str, end: usize) -> bool {
        let at = self.past_blanks(end);
        let (gap, rest) = (&self.text[end..at], self.rest(at));
        // `10//2` may be a division.
        let divides = gap.is_empty() && self.byte(at + 2).is_ascii_digit();
        let is_comment = rest.starts_with("//") && !divides
            || rest.starts_with("/*")
            || rest.starts_with('#') && !gap.is_empty();
        if rest.is_empty()
            || gap.contains('\n')
            || is_comment
            || self.is_finished_at(at)
            || self.closes_tuple(at)
        {
            return true;
        }
        match (punct(rest), self.position) {
            (Some((Punct::Comma | Punct::Close(_), _)), _) | (_, Position::Root) => true,
            (Some((Punct::Open(_), _)), Position::Item) => !gap.is_empty(),
            (_, Position::Item) => {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                // `1 000` may be one number.
                let is_group = gap.chars().count() == 1 && word.len() <= 3 && digits == 3;
                let starts_literal = ["true", "false", "null"].iter().any(|word| rest.starts_with(word));
                !gap.is_empty()
                    && (digits > 0 && !is_group || starts_literal || Quote::starting(rest).is_some())
            }
            _ => {
                let is_next_key = |name: &str| {
                    !gap.is_empty() && !name.contains(' ') && !name.starts_with(char::is_numeric)
                };
                rest.starts_with('"')
                    || key_ahead(rest).is_some_and(|key| key.is_quoted || is_next_key(key.name))
            }
        }
    }

    fn phrase(&mut self) -> Option<Token<'a>> {
        let rest = self.rest(self.pos);
        let near = if self.position == Position::Root { text_within(rest, LONGEST_AT_ROOT) } else { rest };
        let len = phrase_len(near, self.position);
        if len == near.len() && len < rest.len() {
            return self.unexpected(SyntaxError::NoValue);
        }
        // `[12,500件]` may have one item or two.
        if self.position == Position::Item
            && (groups_digits(rest, len) || groups_digits(self.text, self.pos.saturating_sub(1)))
        {
            return self.halt(HaltCause::Syntax(SyntaxError::Number), self.pos);
        }
        let phrase = rest[..len].trim_end_matches(is_blank);
        if len == rest.len() && self.position != Position::Root {
            return self.halt(HaltCause::Cut, self.text.len());
        }
        let is_delimited = match rest[len..].chars().next() {
            Some('"') => self.position == Position::Member && key_ahead(&rest[len..]).is_some(),
            Some('<' | '`') => self.position == Position::Root || self.is_finished_at(self.pos + len),
            Some('{' | '[' | '｛' | '［' | ':' | '：') => false,
            _ => true,
        };
        let is_doubtful_item =
            self.position == Position::Item && is_doubtful_item(&self.text[..self.pos], phrase, &rest[len..]);
        if !is_delimited || is_doubtful_item || !is_text(phrase, self.position) {
            return self.unexpected(if is_arithmetic(phrase) {
                SyntaxError::Number
            } else {
                SyntaxError::NoValue
            });
        }
        self.pos += phrase.len();
        self.inferred_end = Some(self.pos);

        Some(Token::Bare(phrase))
    }
}

/// A word for null or a boolean, with the repair that it needs.
fn literal(word: &str) -> Option<(Token<'static>, Option<Repair>)> {
    Some(match word {
        "null" => (Token::Null, None),
        "true" | "false" => (Token::Bool(word == "true"), None),
        "None" | "undefined" | "Null" | "NULL" => (Token::Null, Some(Repair::Literal)),
        "True" | "TRUE" => (Token::Bool(true), Some(Repair::Literal)),
        "False" | "FALSE" => (Token::Bool(false), Some(Repair::Literal)),
        _ => return None,
    })
}

/// Whether a phrase is literals, and perhaps numbers, that may be items without their commas: `null None`.
fn is_run_of_literals(phrase: &str) -> bool {
    let words = || phrase.split(is_blank).filter(|word| !word.is_empty());
    words().any(|word| literal(word).is_some())
        && words().all(|word| literal(word).is_some() || is_json_number(word) || respelled(word).is_some())
}

/// Whether a comma at `at` stands between a digit and three more, which are no key.
fn groups_digits(text: &str, at: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(at);
    let digits = after.iter().skip(1).take(4).take_while(|byte| byte.is_ascii_digit()).count();
    after.first() == Some(&b',')
        && before.last().is_some_and(u8::is_ascii_digit)
        && digits == 3
        && !text[at + 4..].trim_start_matches(' ').starts_with([':', '：'])
}

fn phrase_len(text: &str, position: Position) -> usize {
    let mut after_blank = false;
    for (at, c) in text.char_indices() {
        let rest = &text[at..];
        let ends = match c {
            ':' => !rest.starts_with("://"),
            ',' => position != Position::Member || !groups_digits(text, at),
            '\n' | '\r' | '"' | '`' | '<' => true,
            '/' | '#' => after_blank && rest.get(..2).is_some_and(|start| comment_len(start, true).is_some()),
            _ => punct(rest).is_some(),
        };
        if ends {
            return at;
        }
        after_blank = is_blank(c);
    }
    text.len()
}

/// Whether a phrase in a list may be a remark that ends it, or only a part of an item: `["a", you get the idea]`,
/// `[March 5, 2024]`, `[Acme, Inc.]`.
fn is_doubtful_item(before: &str, phrase: &str, after: &str) -> bool {
    let follows_string =
        text_ending(before, 64).trim_end().strip_suffix(',').is_some_and(|item| item.ends_with('"'));
    let is_remark = follows_string && after.starts_with(']') && phrase.split(' ').nth(2).is_some();
    let is_digits =
        |text: &str, most| (1..=most).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    let year = after.strip_prefix(", ").and_then(|rest| text_within(rest, 5).split([',', ']']).next());
    let is_day = phrase.split_once(' ').is_some_and(|(_, day)| is_digits(day, 2))
        && year.is_some_and(|year| year.len() == 4 && is_digits(year, 4));
    is_remark
        || is_day
        || is_in_wide_group(before, phrase)
        || matches!(phrase.trim_end_matches('.'), "Inc" | "Ltd" | "LLC" | "Jr" | "Sr")
}

/// Whether the phrase starts with three digits that a full-width comma joins to a figure: `12，000人`.
fn is_in_wide_group(before: &str, phrase: &str) -> bool {
    let follows_figure =
        before.strip_suffix('，').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    follows_figure && phrase.bytes().take(4).take_while(u8::is_ascii_digit).count() == 3
}

/// Whether marks that are not read as quotes stand around all of the phrase. They may be no part of the text.
fn is_marked_off(phrase: &str) -> bool {
    [("「", "」"), ("『", "』"), ("«", "»"), ("„", "“"), ("**", "**")].iter().any(|(open, close)| {
        phrase
            .strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close))
            .is_some_and(|text| !text.contains(open))
    })
}

/// Whether a phrase can only have been meant as text.
fn is_text(phrase: &str, position: Position) -> bool {
    let is_float_word = ["nan", "infinity", "inf"]
        .iter()
        .any(|word| phrase.trim_start_matches(['+', '-']).eq_ignore_ascii_case(word));
    let is_code = |c: char| c.is_control() || matches!(c, '(' | ')' | '|' | ';' | '=' | '>' | '\\');
    let is_url = phrase.contains("://") && !phrase.contains(char::is_whitespace);
    let lost_open_quote = phrase.ends_with(['\'', '’']) || phrase.ends_with('”') && !phrase.contains('“');
    phrase.contains(char::is_alphanumeric)
        && !(is_float_word || lost_open_quote || is_marked_off(phrase) || is_arithmetic(phrase))
        && (is_url || !phrase.contains(is_code))
        && !phrase.contains(" #")
        && !phrase.char_indices().any(|(at, _)| starts_with_ellipsis(&phrase[at..]))
        && !(position == Position::Item
            && (phrase.contains(['、', '；'])
                || phrase.starts_with('#')
                || speaks_of_more(phrase)
                || is_run_of_literals(phrase)))
}

fn is_arithmetic(phrase: &str) -> bool {
    let has_operator = phrase.contains(['+', '*', '/', '×', '÷', '~', '^']) || phrase.contains(" -");
    let is_signed = phrase.strip_prefix('+').is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit()));
    has_operator && !is_signed && phrase.contains(char::is_numeric) && !phrase.contains(char::is_alphabetic)
}
