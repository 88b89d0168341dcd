//! Objects that only frame the answer: a tool call's name and arguments, and a JSON Schema whose
//! `properties` hold values. Every other key of a frame has to be one of its own.

use super::template::is_template;
use crate::locale::words::{self, Sense};
use crate::schema::graph::Type;
use crate::schema::shape::Shape;
use crate::syntax::lexer::{Bookmark, Lexer, TextEnd};
use crate::syntax::lookahead::Bracket;
use crate::syntax::token::Token;

pub(super) struct Frame<'a> {
    pub key: String,
    /// The value under that key.
    pub content: Bookmark,
    /// The tool's name, as it was written.
    pub name: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Call,
    Schema,
}

fn kind_holding(key: &str) -> Option<Kind> {
    match key {
        "arguments" | "parameters" | "args" | "input" | "function" => Some(Kind::Call),
        "properties" => Some(Kind::Schema),
        _ => None,
    }
}

fn belongs_to(key: &str, kind: Kind) -> bool {
    match kind {
        Kind::Call => matches!(key, "name" | "id" | "type" | "index"),
        Kind::Schema => {
            matches!(key, "$schema" | "type" | "title" | "description" | "required" | "additionalProperties")
        }
    }
}

/// No frame has more keys.
const MOST_KEYS: usize = 7;

/// The frame that the object at the lexer is, if it is one. The lexer is left anywhere.
pub(super) fn frame<'a>(lexer: &mut Lexer<'a>, target: Type<'_>) -> Option<Frame<'a>> {
    let takes_any_key = target.same_level().any(|ty| matches!(ty.shape(), Shape::Map | Shape::Any));
    // A frame has to close by itself.
    let end = std::mem::replace(&mut lexer.grammar.end, TextEnd::Unknown);
    let frame = (!takes_any_key).then(|| read(lexer, target)).flatten();
    lexer.grammar.end = end;
    frame
}

fn read<'a>(lexer: &mut Lexer<'a>, target: Type<'_>) -> Option<Frame<'a>> {
    let mut open = (lexer.depth < 2 && lexer.is_at(Bracket::Curly)).then(|| lexer.open(Bracket::Curly))?;
    let (mut others, mut holder, mut name) = (Vec::new(), None, None);
    while lexer.next_member(&mut open) {
        let (key, value) = (lexer.key(open)?.text, lexer.bookmark());
        let kind = kind_holding(&key).filter(|_| holder.is_none() && !target.has_key(&key));
        let may_belong = belongs_to(&key, Kind::Call) || belongs_to(&key, Kind::Schema);
        (kind.is_some() || may_belong && others.len() < MOST_KEYS).then(|| lexer.skip())??;
        name = name.or((key == "name").then(|| lexer.since(value.pos)));
        match kind {
            Some(kind) => holder = Some((kind, key.into_owned(), value, lexer.since(value.pos))),
            None => others.push(key),
        }
    }
    let (kind, key, content, text) = holder?;
    (lexer.halt.is_none() && others.iter().all(|other| belongs_to(other, kind)) && lexer.rewind(content))
        .then_some(())?;
    match kind {
        Kind::Call if key == "function" => read(lexer, target),
        Kind::Call => {
            (name.is_some() && text.starts_with(['{', '[', '"'])).then_some(Frame { key, content, name })
        }
        Kind::Schema => (!is_template(text, target.graph) && has_values(lexer, target)?).then_some(Frame {
            key,
            content,
            name,
        }),
    }
}

/// Whether the object at the lexer has one of the target's keys, and no type's name for a value.
fn has_values(lexer: &mut Lexer<'_>, target: Type<'_>) -> Option<bool> {
    const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "array", "object", "null"];
    let (mut open, mut has_key) = (lexer.is_at(Bracket::Curly).then(|| lexer.open(Bracket::Curly))?, false);
    while lexer.next_member(&mut open) {
        has_key |= target.has_key(&lexer.key(open)?.text);
        let value = lexer.bookmark();
        let names_type = match lexer.token()? {
            Token::Text(text) => text == "null" || words::means(&text, Sense::TypeName),
            Token::Container(Bracket::Curly) => {
                let first = lexer.rest(value.pos).trim_start_matches(|c: char| c == '{' || c.is_whitespace());
                let after =
                    first.strip_prefix("\"type\"").unwrap_or_default().trim_start_matches([':', ' ', '"']);
                TYPES.iter().any(|name| after.strip_prefix(name).is_some_and(|rest| rest.starts_with('"')))
            }
            _ => false,
        };
        (!names_type && lexer.rewind(value)).then(|| lexer.skip())??;
    }
    Some(has_key)
}
