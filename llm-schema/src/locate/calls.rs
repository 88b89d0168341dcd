//! Tool calls that a server left as text, with a tag around each argument. A string stands there
//! raw and anything else as JSON, so only the schema tells `007` or `null` from text.

use std::ops::Range;

use crate::schema::graph::Type;
use crate::schema::json::quoted;
use crate::schema::shape::{Shape, Tagging};
use crate::syntax::lexer::{Grammar, Lexer, Position};
use crate::syntax::markup::{self, Edge, Marker, Markup, NoMatch, Style};
use crate::syntax::raw::without_outer_breaks;
use crate::syntax::token::Token;

pub(super) struct Argument<'a> {
    key: &'a str,
    value: &'a str,
    /// Whether it is a string, where the notation says so.
    is_text: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// `<parameter=K>V</parameter>`, with a line break on either side of V.
    Assigned,
    /// `<parameter name="K">V</parameter>`.
    Named,
    /// `<arg_key>K</arg_key><arg_value>V</arg_value>`.
    Paired,
    /// `<|open|>argument key="K"<|sep|>V<|close|>argument<|sep|>`.
    Tokens,
}

pub(super) const SEPARATOR: &str = "<|sep|>";

fn form(marker: Marker<'_>) -> Option<Form> {
    match (marker.edge, marker.style, marker.name) {
        (Edge::Opens, Style::Tag, "parameter") if marker.attributes.starts_with('=') => Some(Form::Assigned),
        (Edge::Opens, Style::Tag, "parameter") if marker.attributes.contains("name=") => Some(Form::Named),
        (Edge::Opens, Style::Tag, "arg_key") => Some(Form::Paired),
        (Edge::Opens, Style::Token, "argument") => Some(Form::Tokens),
        _ => None,
    }
}

pub(super) fn opens_argument(marker: Marker<'_>) -> bool {
    form(marker).is_some()
}

pub(super) fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    let (_, value) = attributes.split_once(&format!(" {name}="))?;
    value.strip_prefix(['"', '\''])?.split(['"', '\'']).next()
}

/// The marker that `text` starts with after any spaces, and what follows it.
fn next_marker(text: &str) -> Result<(Marker<'_>, &str), NoMatch> {
    let text = text.trim_start();
    match markup::at(text)? {
        (Markup::Marker(marker), len) => Ok((marker, &text[len..])),
        _ => Err(NoMatch::Other),
    }
}

/// The arguments that `text` starts with, and their length. A marker has to close the call after them.
pub(super) fn arguments(text: &str) -> Result<(Vec<Argument<'_>>, usize), NoMatch> {
    let (mut all, mut rest) = (Vec::new(), text);
    loop {
        let (marker, after) = next_marker(rest)?;
        let Some(form) = form(marker) else {
            return if marker.ends() { Ok((all, text.len() - rest.len())) } else { Err(NoMatch::Other) };
        };
        let (key, is_text, after) = head(form, marker, after)?;
        let closer = closer(form, after)?;
        let value = &after[..closer.start];
        all.push(Argument {
            key,
            is_text,
            value: if form == Form::Assigned { without_outer_breaks(value) } else { value },
        });
        rest = &after[closer.end..];
    }
}

/// An argument's key, whether it is said to be a string, and the text from its value on.
fn head<'a>(
    form: Form,
    marker: Marker<'a>,
    after: &'a str,
) -> Result<(&'a str, Option<bool>, &'a str), NoMatch> {
    let (key, is_text, rest) = match form {
        Form::Assigned => (Some(marker.attributes[1..].trim_matches(['"', ' '])), None, after),
        Form::Named => (
            attribute(marker.attributes, "name"),
            attribute(marker.attributes, "string").map(|is| is == "true"),
            after,
        ),
        Form::Paired => {
            let (key, rest) = after.split_once("</arg_key>").ok_or(NoMatch::Cut)?;
            let (opener, rest) = next_marker(rest)?;
            (
                Some(key.trim()).filter(|_| opener.name == "arg_value" && opener.edge == Edge::Opens),
                None,
                rest,
            )
        }
        Form::Tokens => {
            let (attributes, rest) = after.split_once(SEPARATOR).ok_or(NoMatch::Cut)?;
            (attribute(attributes, "key"), attribute(attributes, "type").map(|kind| kind == "string"), rest)
        }
    };
    Ok((key.filter(|key| !key.contains('<')).ok_or(NoMatch::Other)?, is_text, rest))
}

/// Where the marker that closes a value stands. Another argument before it leaves two readings.
fn closer(form: Form, text: &str) -> Result<Range<usize>, NoMatch> {
    let name = match form {
        Form::Assigned | Form::Named => "parameter",
        Form::Paired => "arg_value",
        Form::Tokens => "argument",
    };
    let mut closes = false;
    let found = markup::find(text, |marker| {
        closes = marker.edge == Edge::Closes && marker.name == name && marker.style != Style::Heading;
        closes || opens_argument(marker)
    });
    let found = found.map_err(|_| NoMatch::Cut)?;
    let end = match &text[found.end..] {
        rest if form != Form::Tokens => text.len() - rest.len(),
        rest if rest.starts_with(SEPARATOR) => found.end + SEPARATOR.len(),
        _ => return Err(NoMatch::Cut),
    };
    if closes { Ok(found.start..end) } else { Err(NoMatch::Other) }
}

/// The name of the tool whose first argument follows `before`, with the markup around it.
pub(super) fn tool_name(before: &str) -> &str {
    let before = before.trim_end();
    before.strip_suffix(SEPARATOR).unwrap_or(before).rsplit('<').next().unwrap_or_default()
}

/// The same where special tokens frame a call whose arguments are JSON, without the call's number.
pub(super) fn name_between_tokens(before: &str) -> Option<&str> {
    let near = before.char_indices().rev().take(2 * markup::LONGEST_MARKER).take_while(|(_, c)| *c != '}');
    let near = &before[near.last()?.0..];
    let (_, name) = near.rsplit_once("call_begin").or_else(|| near.rsplit_once("call▁begin"))?;
    name.split(':').next().map(str::trim_end)
}

/// The same where the text ends in `tool_name(`, or in ReAct's `Action: tool` and `Action Input:`.
pub(super) fn name_in_prose(before: &str) -> Option<&str> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
    if let Some(code) = before.strip_suffix('(') {
        return Some(&code[code.trim_end_matches(in_name).len()..]).filter(|name| name.contains('_'));
    }
    let action = before.trim_end().strip_suffix("Action Input:")?.trim_end().lines().next_back()?;
    action.strip_prefix("Action:")
}

/// Whether a section with this subject is a tool call, or the part of one that names its tool.
pub(super) fn is_call(subject: &str) -> bool {
    ["toolcall", "functioncall", "invoke"].iter().any(|word| subject.contains(word)) || subject == "function"
}

/// Whether the reply is one whole call that names a tool and has nothing else.
pub(super) fn is_without_arguments(reply: &str) -> bool {
    let (mut rest, mut names, mut open) = (reply.trim(), 0, 0);
    let in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-');
    while !rest.is_empty() {
        match next_marker(rest) {
            Ok((marker, after)) if is_call(&marker.words().collect::<String>().to_lowercase()) => {
                names += usize::from(!marker.attributes.is_empty());
                open += if marker.ends() { -1 } else { 1 };
                rest = after;
            }
            Err(_) if open > 0 && rest.starts_with(in_name) => {
                (names, rest) = (names + 1, rest.trim_start_matches(in_name));
            }
            _ => return false,
        }
        rest = rest.trim_start();
    }
    names == 1 && open == 0
}

/// The JSON object that the arguments stand for.
pub(super) fn object(arguments: &[Argument<'_>], target: Type<'_>, grammar: Grammar<'_>) -> String {
    let named = |tag: &str| {
        arguments.iter().find(|argument| argument.key == tag).map(|argument| argument.value.trim())
    };
    let variant = match target.core().shape() {
        Shape::Enum(shape) => match &shape.tagging {
            Tagging::Internal { tag } => {
                named(tag).and_then(|name| shape.variants.iter().find(|variant| *variant.name == *name))
            }
            _ => None,
        },
        _ => None,
    };
    let member = |argument: &Argument<'_>| {
        // Variants, and objects further down, may give one key different types.
        let own =
            |ty: &Type<'_>| {
                variant.is_none_or(|variant| {
                    variant.body.fields.iter().any(|field| {
                        field.has_key(argument.key) && target.core().child(field.child).id == ty.id
                    })
                })
            };
        let all: Vec<_> = target.fields_with_key(argument.key).collect();
        let field = all.iter().copied().find(own).or(all.first().copied());
        let is_text =
            argument.is_text.unwrap_or_else(|| field.is_some_and(|ty| is_meant_as_text(argument.value, ty)));
        let is_json = !is_text && is_one_value(argument.value.trim(), grammar);
        format!(
            "{}: {}",
            quoted(argument.key),
            if is_json { argument.value.trim().to_owned() } else { quoted(argument.value) }
        )
    };
    format!("{{{}}}", arguments.iter().map(member).collect::<Vec<_>>().join(", "))
}

fn is_meant_as_text(value: &str, ty: Type<'_>) -> bool {
    let takes_only_text = match ty.core().shape() {
        Shape::Text(_) | Shape::Decimal => true,
        Shape::Enum(shape) => shape.is_choice(),
        _ => false,
    };
    takes_only_text && !(ty.is_optional() && value.trim() == "null")
}

/// Whether the text is exactly one value, so that it cannot pass for more members.
fn is_one_value(text: &str, grammar: Grammar<'_>) -> bool {
    let member = format!("{text}}}");
    let mut lexer = Lexer::new(&member, Grammar { enclosure: Default::default(), ..grammar }, 0);
    (lexer.depth, lexer.position) = (1, Position::Member);
    let start = lexer.bookmark();
    !matches!(lexer.token(), None | Some(Token::Bare(_)))
        && lexer.rewind(start)
        && lexer.skip().is_some()
        && lexer.pos == text.len()
}
