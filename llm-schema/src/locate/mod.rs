//! Finding the answer in a reply.

mod broken;
mod calls;
mod choice;
mod content;
mod entries;
mod frames;
mod groups;
mod labels;
mod lead_in;
#[cfg(feature = "retry")]
pub(crate) mod left_calls;
#[cfg(feature = "retry")]
mod left_notation;
mod likeness;
mod lookalikes;
mod marker_lines;
mod naming;
mod notation;
mod other_lists;
pub(crate) mod outline;
mod plain;
mod prose;
pub(crate) mod scanner;
mod sections;
pub(crate) mod survey;
pub(crate) mod tape;
mod template;
mod unpack;
mod walker;

use self::choice::{Target, choose, fail};
use crate::context::Context;
use crate::decode::codec::Codec;
use crate::decode::decoder::{Decoder, Reporting, SchemaRef};
use crate::decode::stack::Stack;
use crate::error::Error;
use crate::error::note::Parsed;
use crate::error::problem::{Cut, Problem, SyntaxError};
use crate::options::{Finish, Options};
use crate::schema::json::Json;
use crate::schema::shape::{Shape, Tagging};
use crate::syntax::lexer::{HaltCause, Lexer};

/// Reads the one answer in a reply.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn answer<C: Codec>(
    reply: &str,
    options: &Options,
    context: Option<&Context>,
    schema: &dyn SchemaRef,
    root: &Shape,
    codec: &C,
) -> Result<Parsed<C::Value>, Error> {
    answer_as(reply, options, context, schema, root, codec, parsed)
}

/// As [`answer`], with `wrap` making the result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn answer_as<C: Codec, R>(
    reply: &str,
    options: &Options,
    context: Option<&Context>,
    schema: &dyn SchemaRef,
    root: &Shape,
    codec: &C,
    wrap: impl FnOnce(&mut Decoder<'_>, C::Value) -> R,
) -> Result<R, Error> {
    let mut decoder = Decoder::new(reply, options, schema);
    decoder.context = context;
    if let Some(problem) = refusal(reply, options) {
        fail(&mut decoder, problem, None);
        return Err(decoder.log.into_error(reply));
    }
    let opener = opener(root);
    if !options.starts_in_reasoning
        && let Some(end) = enter_plain_reply(&mut decoder.lexer, opener)
        && let Some(value) = decoder.quietly(Reporting::Trial, |decoder| codec.read(decoder, &[]))
        && decoder.lexer.pos == end
        && decoder.lexer.halt.is_none()
        && decoder.log.tally.faults == 0
    {
        return Ok(wrap(&mut decoder, value));
    }
    let mut target = Typed { codec, value: None };
    choose(&mut decoder, opener, options, &mut target);
    match target.value {
        Some(value) if decoder.log.tally.faults == 0 => Ok(wrap(&mut decoder, value)),
        _ => Err(decoder.log.into_error(reply)),
    }
}

/// Why the reply is not read at all.
#[cfg_attr(not(debug_assertions), inline(always))]
fn refusal(reply: &str, options: &Options) -> Option<Problem> {
    if reply.len() > options.max_bytes {
        return Some(Problem::TooLarge { limit: options.max_bytes });
    }
    if options.finish == Finish::Cut { Some(Problem::Truncated(Cut::ByServer)) } else { None }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn parsed<T>(decoder: &mut Decoder<'_>, value: T) -> Parsed<T> {
    let document = decoder.context.and_then(|context| context.document.as_ref());
    let evidence = document.map(|document| document.evidence(decoder.lexer.notes.claims()));
    decoder.lexer.notes.attach_with(value, evidence.unwrap_or_default())
}

/// Reads a text that is one JSON value and nothing else, strictly, without the checks that need a context.
pub(crate) fn exact<C: Codec>(text: &str, schema: &dyn SchemaRef, codec: &C) -> Result<C::Value, Error> {
    exact_in(text, None, schema, codec)
}

pub(crate) fn exact_in<C: Codec>(
    text: &str,
    context: Option<&Context>,
    schema: &dyn SchemaRef,
    codec: &C,
) -> Result<C::Value, Error> {
    let options = Options::literal().max_notes(0).max_depth(usize::MAX);
    let mut decoder = Decoder::new(text, &options, schema);
    decoder.context = context;
    (decoder.lexer.pos, decoder.is_value) = (decoder.lexer.past_blanks(0), true);
    // The caller did not ask for this depth, and may have no stack for it.
    decoder.stack = Stack::for_depth(0);
    if let Some(problem) = refusal(text, &options) {
        fail(&mut decoder, problem, None);
        return Err(decoder.log.into_error(text));
    }
    let value = codec.read(&mut decoder, &[]);
    if decoder.lexer.past_blanks(decoder.lexer.pos) < text.len() {
        decoder.lexer.halt::<()>(HaltCause::Syntax(SyntaxError::ClosedEarly), decoder.lexer.pos);
    }
    if let Some(halt) = decoder.lexer.halt {
        fail(&mut decoder, halt.cause.problem(options.max_depth), Some(halt.at));
    }
    value.filter(|_| decoder.log.tally.faults == 0).ok_or_else(|| decoder.log.into_error(text))
}

/// The bracket that every value of the shape starts with.
#[cfg_attr(not(debug_assertions), inline(always))]
fn opener(shape: &Shape) -> Option<u8> {
    match shape {
        Shape::List(_) => Some(b'['),
        Shape::Map => Some(b'{'),
        Shape::Record(record) if record.body.is_object() => Some(b'{'),
        Shape::Enum(shape) if shape.tagging != Tagging::External => Some(b'{'),
        _ => None,
    }
}

struct Typed<'c, C: Codec> {
    codec: &'c C,
    value: Option<C::Value>,
}

impl<C: Codec> Target for Typed<'_, C> {
    #[inline]
    fn read(&mut self, decoder: &mut Decoder<'_>) -> bool {
        self.value = self.codec.read(decoder, &[]);
        self.value.is_some() && decoder.lexer.halt.is_none()
    }

    fn json(&self) -> Json {
        self.value.as_ref().map_or(Json::Opaque, |value| self.codec.json(value))
    }
}

/// Moves to the start of the usual reply, which is an answer with at most a fence around it. Gives the
/// offset at which that answer has to end.
#[cfg_attr(not(debug_assertions), inline(always))]
fn enter_plain_reply(lexer: &mut Lexer<'_>, opener: Option<u8>) -> Option<usize> {
    let (mut start, mut content) = (lexer.past_space(0), lexer.bytes().trim_ascii_end());
    if lexer.byte(start) == b'`'
        && let Some(after) = lexer.rest(start).strip_prefix("```")
        && let Some(fenced) = content.strip_suffix(b"```")
    {
        start = lexer.past_space(lexer.text.len() - after.strip_prefix("json").unwrap_or(after).len());
        content = fenced.trim_ascii_end();
    }
    lexer.pos = start;
    // A word in brackets may be a remark.
    let may_be_aside =
        || matches!(lexer.byte(lexer.past_space(start + 1)), b'A'..=b'Z' | b'a'..=b'z' | 0x80..);
    let is_plain = Some(lexer.peek()) == opener
        && !(opener == Some(b'[') && may_be_aside())
        && matches!(content, [.., b'}' | b']']);
    is_plain.then_some(content.len())
}
