//! An object or a list that was written as something else: encoded in a string, inside a list of
//! one, or as a lone item.

use super::decoder::{Decoder, Erased};
use super::scalars::is_nothing;
use super::unknown_keys::Strays;
use crate::error::change::{Coercion, Repair};
use crate::error::path::Segment;
use crate::error::problem::{Problem, Wanted};
use crate::locale::words::is_han;
use crate::syntax::lexer::{HaltCause, Position};
use crate::syntax::lookahead::{Bracket, is_blank};
use crate::syntax::markup::unfenced;
use crate::syntax::token::Token;

/// Runs `read` on the opening bracket of the container that the value here stands for.
pub(crate) fn read_reshaped(decoder: &mut Decoder<'_>, bracket: Bracket, read: Erased<'_>) -> bool {
    if decoder.lexer.is_at(bracket) {
        return read(decoder);
    }
    let start = decoder.checkpoint();
    let outcome = match decoder.lexer.token() {
        Some(Token::Text(text)) if decoder.leniency.repair => {
            read_encoded(decoder, start.at.pos, &text, bracket, read)
        }
        Some(Token::Container(Bracket::Square)) if decoder.leniency.coerce => only_object(decoder, read),
        _ => None,
    };
    outcome.unwrap_or_else(|| {
        let wanted = if bracket == Bracket::Curly { Wanted::Object } else { Wanted::List };
        decoder.rewind(&start) && decoder.refuse::<()>(start.at.pos, Problem::mismatch(wanted)).is_some()
    })
}

/// None if the text is no JSON of the wanted kind.
fn read_encoded(
    decoder: &mut Decoder<'_>,
    start: usize,
    text: &str,
    bracket: Bracket,
    read: Erased<'_>,
) -> Option<bool> {
    let mark = decoder.mark();
    decoder.note(Repair::Encoded, decoder.lexer.since(start));
    let blanks = decoder.log.tally.blanks;
    let (mut has_bracket, mut strays) = (false, Vec::new());
    let (is_read, halt) = decoder.within(unfenced(text), &mut |inner| {
        // `[urgent]` is a label as likely as a list, so decoded items must be JSON values.
        let first = inner.lexer.rest(inner.lexer.past_blanks(inner.lexer.pos + 1));
        let is_label = bracket == Bracket::Square
            && first.starts_with(char::is_alphabetic)
            && !["true", "false", "null"].iter().any(|word| first.starts_with(word));
        has_bracket = inner.lexer.is_at(bracket) && !is_label;
        let is_read = has_bracket && read(inner);
        strays.extend(inner.findings.iter().flat_map(|found| found.strays.keys_at(0, 0)));
        is_read
    });
    Strays::keep_all(decoder, start, strays);
    decoder.log.pin(mark.issues, Some(start));
    // A word for no value inside the text does not make the whole of it one.
    decoder.log.tally.blanks = blanks;
    (has_bracket && matches!(halt, None | Some(HaltCause::Mismatch))).then_some(is_read)
}

/// None unless the list holds exactly one object.
fn only_object(decoder: &mut Decoder<'_>, read: Erased<'_>) -> Option<bool> {
    let start = decoder.lexer.pos;
    let mut open = decoder.lexer.open(Bracket::Square);
    if !(decoder.lexer.next_item(&mut open) && decoder.lexer.is_at(Bracket::Curly)) {
        return None;
    }
    let is_read = read(decoder);
    if decoder.lexer.next_item(&mut open) {
        return None;
    }
    Strays::lift(decoder, start);
    decoder.note(Coercion::Unwrapped, decoder.lexer.since(start));
    Some(is_read)
}

/// Reads the value here as a list's only item; none, with nothing consumed, if it cannot be one.
pub(crate) fn read_lone_item(decoder: &mut Decoder<'_>, read: Erased<'_>) -> Option<bool> {
    if !decoder.leniency.coerce
        || decoder.scope.lone_item == Some(decoder.lexer.pos)
        || decoder.shared.is_some()
    {
        return None;
    }
    // `[1, 2]` for a list of lists may be one row or two.
    if decoder.lexer.position == Position::Item {
        return None;
    }
    let start = decoder.checkpoint();
    let token = decoder.lexer.token()?;
    let is_object = matches!(token, Token::Container(_));
    let may_be_item = match token {
        Token::Text(text) => is_one_thing(&text),
        Token::Bare(text) => is_one_thing(text),
        // `80,443` may be two items.
        Token::Number(_) => !decoder.lexer.since(start.at.pos).contains(','),
        Token::Container(_) => decoder.lexer.byte(decoder.lexer.past_blanks(decoder.lexer.pos + 1)) != b'}',
        Token::Null | Token::Bool(_) => false,
    };
    if !(decoder.rewind(&start) && may_be_item) {
        return None;
    }
    let outer = decoder.scope.lone_item.replace(start.at.pos);
    let is_read = read(decoder);
    decoder.scope.lone_item = outer;
    if !is_object && decoder.log.tally.mismatches > start.tally.mismatches {
        decoder.rewind(&start);
        return None;
    }
    decoder.nest(start.mark, || Segment::Index(0));
    decoder.note(Coercion::Wrapped, decoder.lexer.since(start.at.pos));
    Some(is_read)
}

/// Reads a list from under `item`, as XML would have it. None, with nothing consumed, unless the
/// value here is an object with that key alone.
pub(super) fn read_under_item(decoder: &mut Decoder<'_>, read: Erased<'_>) -> Option<bool> {
    let may_be = decoder.leniency.coerce && decoder.shared.is_none() && decoder.lexer.is_at(Bracket::Curly);
    let start = may_be.then(|| decoder.checkpoint())?;
    let mut open = decoder.lexer.open(Bracket::Curly);
    let key = decoder.lexer.next_member(&mut open).then(|| decoder.lexer.key(open)).flatten();
    if key.is_some_and(|key| key.text == "item") && !decoder.schema.graph().knows_key("item") {
        decoder.note(Coercion::Wrapper, "item");
        let is_read = decoder.through(|decoder| read(decoder).then_some(())).is_some();
        if !decoder.lexer.next_member(&mut open) {
            return Some(is_read);
        }
    }
    decoder.rewind(&start);
    None
}

/// Whether text can only be one item, and neither several nor none.
fn is_one_thing(text: &str) -> bool {
    let text = text.trim_matches(is_blank);

    let spaces_han = text.match_indices(is_blank).any(|(at, _)| {
        text[..at].ends_with(is_han) && text[at..].trim_start_matches(is_blank).starts_with(is_han)
    });
    let has_separator = text.contains([',', '，', '、', ';', '；', '|', '｜', '\n', '\r', '\t'])
        || text.contains(['/', '／']) && !text.contains("://");
    !(is_nothing(text) || has_separator || spaces_han || unfenced(text).starts_with(['[', '［', '{']))
}
