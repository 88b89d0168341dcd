//! Text, booleans, null and options.

use std::borrow::Cow;

use super::copies::is_copy;
use super::decoder::{Checkpoint, Decoder};
use super::shared::forgive_absent_group;
use crate::check;
use crate::error::change::{Coercion, Repair};
use crate::error::problem::{Problem, Sought, Wanted};
use crate::locale::words::{self, Sense};
use crate::locale::{is_placeholder, is_type_name};
use crate::schema::rule::Rule;
use crate::schema::shape::TextKind;
use crate::syntax::lexer::Position;
use crate::syntax::lookahead::{Bracket, is_blank};
use crate::syntax::token::Token;

/// Whether `text` is a way to say that there is no value.
pub(crate) fn is_nothing(text: &str) -> bool {
    let text = text.trim_matches(is_blank);
    text.is_empty() || words::senses(text.trim_end_matches('。')).has_any(&[Sense::NoValue, Sense::Absent])
}

pub(crate) fn boolean_word(text: &str) -> Option<bool> {
    let senses = words::senses(text.trim().trim_end_matches('。'));
    senses.has_any(&[Sense::Yes, Sense::No]).then(|| senses.has(Sense::Yes))
}

/// The token here; with coercion, the only item of a list of one.
pub(crate) fn read_scalar<'a>(decoder: &mut Decoder<'a>) -> Option<Token<'a>> {
    let token = decoder.lexer.token()?;
    if !(decoder.leniency.coerce && matches!(token, Token::Container(Bracket::Square))) {
        return Some(token);
    }
    let start = decoder.checkpoint();
    let mut open = decoder.lexer.open(Bracket::Square);
    if decoder.lexer.next_item(&mut open) {
        let item = decoder.lexer.token()?;
        // A bare word in brackets is a placeholder or a tag more often than a list.
        let is_value = matches!(item, Token::Text(_) | Token::Number(_) | Token::Bool(_));
        if is_value && !decoder.lexer.next_item(&mut open) && decoder.lexer.halt.is_none() {
            decoder.note(Coercion::Unwrapped, decoder.lexer.since(start.at.pos));
            return Some(item);
        }
    }
    decoder.rewind(&start).then_some(token)
}

/// Refuses text that stands for a number or a boolean.
pub(crate) fn refuse_text<T>(
    decoder: &mut Decoder<'_>,
    start: usize,
    text: &str,
    mismatch: Problem,
) -> Option<T> {
    // For a boolean, 没有 and "none" may as well mean false. "None" is Python's null.
    let may_be_false = matches!(mismatch, Problem::Type { wanted: Wanted::Bool, .. })
        && (words::means(text.trim(), Sense::Absent) || text.trim() == "none");
    decoder.log.tally.blanks += usize::from(decoder.leniency.coerce && is_nothing(text) && !may_be_false);
    match mismatch {
        Problem::Type { wanted, .. } if is_placeholder(text, wanted) => {
            decoder.reject(start, Problem::Placeholder)
        }
        _ => decoder.reject(start, mismatch),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_text<'a>(decoder: &mut Decoder<'a>, rules: &[Rule]) -> Option<Cow<'a, str>> {
    let start = decoder.lexer.pos;
    let is_quoted = decoder.lexer.peek() == b'"' || decoder.lexer.peek() == b'\'' && decoder.leniency.repair;
    if is_quoted && decoder.lexer.position != Position::Key {
        let text = decoder.lexer.string()?;
        if !text.starts_with('<')
            && decoder.scope.description.is_none()
            && !decoder.is_grounding()
            && check::text_plainly_passes(&text, rules)
        {
            return Some(text);
        }
        return checked_text(decoder, start, text, rules);
    }
    let text = unchecked_text(decoder)?;
    checked_text(decoder, start, text, rules)
}

/// The text that the value here stands for, unchecked.
pub(crate) fn unchecked_text<'a>(decoder: &mut Decoder<'a>) -> Option<Cow<'a, str>> {
    let start = decoder.lexer.pos;
    let mismatch = Problem::mismatch(Wanted::Text);
    match read_scalar(decoder)? {
        Token::Text(text) => Some(text),
        // Unquoted, these may be a null of some language or a copy of the format.
        Token::Bare(text) if is_type_name(text, Wanted::Text) => decoder.reject(start, Problem::Placeholder),
        Token::Bare(text) if text.is_ascii() && is_nothing(text) => decoder.reject(start, mismatch),
        Token::Bare(text) => {
            decoder.note(Repair::BareText, text);
            Some(text.into())
        }
        Token::Number(_) | Token::Bool(_) if decoder.leniency.coerce && is_word(decoder, start) => {
            decoder.note(Coercion::Text, decoder.lexer.since(start));
            Some(decoder.lexer.since(start).into())
        }
        _ => decoder.refuse(start, mismatch),
    }
}

/// Whether the scalar read from `start` stood outside a list.
pub(crate) fn is_word(decoder: &Decoder<'_>, start: usize) -> bool {
    decoder.lexer.punct_at(start).is_none() && decoder.lexer.byte(start) != b'('
}

fn checked_text<'a>(
    decoder: &mut Decoder<'a>,
    start: usize,
    text: Cow<'a, str>,
    rules: &[Rule],
) -> Option<Cow<'a, str>> {
    let wanted = if decoder.lexer.position == Position::Key { Wanted::Key } else { Wanted::Text };
    if is_placeholder(&text, wanted) || repeats_description(decoder, &text, rules) {
        return decoder.reject(start, Problem::Placeholder);
    }
    let text = check::normalized(text, rules);
    check::text(&text, rules, &mut decoder.reporter(start)).then_some(())?;
    if let Some(Err(problem)) = decoder.context.map(|context| context.check_choice(&text, rules)) {
        return decoder.reject(start, problem);
    }
    decoder.ground(start, Sought::Text, rules, &|document| document.find_text(&text))?;
    Some(text)
}

/// Whether the text of a field, or of one of its items, is just the field's description, or a call to fill that in.
fn repeats_description(decoder: &Decoder<'_>, text: &str, rules: &[Rule]) -> bool {
    let Some((description, depth)) = &decoder.scope.description else { return false };
    (decoder.lexer.depth == *depth || decoder.lexer.position == Position::Item)
        && text.len() <= description.len() + 20
        && is_copy(text, description)
        && !rules.iter().any(Rule::lists_texts)
}

/// Text that another type parses.
pub(crate) fn read_spelled<T>(
    decoder: &mut Decoder<'_>,
    kind: TextKind,
    rules: &[Rule],
    parse: impl FnOnce(&str) -> Option<T>,
) -> Option<T> {
    let start = decoder.lexer.pos;
    let text = read_text(decoder, rules)?;
    parse(&text).or_else(|| decoder.reject(start, Problem::Malformed(kind)))
}

#[inline]
pub(crate) fn read_bool(decoder: &mut Decoder<'_>) -> Option<bool> {
    let start = decoder.lexer.pos;
    let is_key = decoder.lexer.position == Position::Key;
    let text = match read_scalar(decoder)? {
        Token::Bool(value) => return Some(value),
        Token::Text(text) if is_key && matches!(&*text, "true" | "false") => return Some(text == "true"),
        Token::Text(text) => text,
        Token::Bare(text) => text.into(),
        _ => return decoder.refuse(start, Problem::mismatch(Wanted::Bool)),
    };
    boolean_in_words(decoder, start, &text)
}

#[cold]
fn boolean_in_words(decoder: &mut Decoder<'_>, start: usize, text: &str) -> Option<bool> {
    if let Some(value) = boolean_word(text).filter(|_| decoder.leniency.coerce) {
        decoder.note(Coercion::Bool, decoder.lexer.since(start));
        return Some(value);
    }
    refuse_text(decoder, start, text, Problem::mismatch(Wanted::Bool))
}

pub fn read_null(decoder: &mut Decoder<'_>) -> Option<()> {
    let start = decoder.lexer.pos;
    if decoder.shared.is_some() || take_null(decoder) {
        return Some(());
    }
    decoder.refuse(start, Problem::mismatch(Wanted::Null))
}

/// Consumes a null, if one is here.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn take_null(decoder: &mut Decoder<'_>) -> bool {
    if !matches!(decoder.lexer.peek(), b'n' | b'N' | b'u') || decoder.lexer.position == Position::Key {
        return false;
    }
    if let [b'n', b'u', b'l', b'l', b',' | b'}' | b']' | b'\n', ..] =
        decoder.lexer.bytes()[decoder.lexer.pos..]
    {
        decoder.lexer.pos += 4;
        return true;
    }
    take_null_slowly(decoder)
}

fn take_null_slowly(decoder: &mut Decoder<'_>) -> bool {
    let start = decoder.checkpoint();
    matches!(decoder.lexer.token(), Some(Token::Null)) || {
        decoder.rewind(&start);
        false
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_option<T>(
    decoder: &mut Decoder<'_>,
    read: impl Fn(&mut Decoder<'_>) -> Option<T>,
) -> Option<Option<T>> {
    // An empty text stands for a value that is absent.
    if take_null(decoder) || decoder.lexer.text.is_empty() {
        return Some(None);
    }
    if !decoder.leniency.coerce && decoder.shared.is_none() {
        return read(decoder).map(Some);
    }
    optional_slowly(decoder, &read)
}

fn optional_slowly<T>(
    decoder: &mut Decoder<'_>,
    read: &dyn Fn(&mut Decoder<'_>) -> Option<T>,
) -> Option<Option<T>> {
    let start = decoder.checkpoint();

    match read(decoder) {
        Some(value) => Some(Some(value)),
        None => forgive_absence(decoder, start).then_some(None),
    }
}

/// Whether a failed read only found that there is no value: a word for none, or none of a
/// flattened type's keys.
#[cold]
fn forgive_absence(decoder: &mut Decoder<'_>, start: Checkpoint) -> bool {
    if decoder.shared.is_some() {
        return forgive_absent_group(decoder, start);
    }
    let is_blank = decoder.log.tally.blanks > start.tally.blanks
        && is_word(decoder, start.at.pos)
        && decoder.log.tally.faults == start.tally.faults + 1;
    if !is_blank || !decoder.rewind(&start) {
        return false;
    }
    decoder.lexer.skip();
    decoder.note(Coercion::Nothing, decoder.lexer.since(start.at.pos));
    true
}
