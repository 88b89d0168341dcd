//! Enums whose variant is named in the reply.

use super::codec::settle_repeat;
use super::collections::identity_of;
use super::decoder::Decoder;
use super::keys::may_respell_shared;
use super::objects::Tagged;
use super::scalars::{read_null, read_scalar};
use super::shared::{in_entry, read_shared};
use super::unknown_keys::Strays;
use super::untagged::{Identity, read_untagged};
use crate::error::change::{Coercion, Repair};
use crate::error::path::Segment;
use crate::error::problem::{Problem, Wanted};
use crate::locale::is_placeholder;
use crate::schema::json::{Json, quoted};
use crate::schema::names::{alike, only_alike};
use crate::schema::shape::{Enum, Form, Role, Tagging, Variant};
use crate::schema::shared::Text;
use crate::syntax::lexer::Position;
use crate::syntax::lookahead::Bracket;
use crate::syntax::token::Token;

/// Reads the body of the variant at an index, and keeps the value. A unit variant reads nothing.
pub(crate) type ReadVariant<'r> = &'r mut dyn FnMut(&mut Decoder<'_>, usize) -> bool;

/// Reads an enum in any representation. `read` reads the body of the variant at an index.
#[inline]
pub fn variant<T>(
    decoder: &mut Decoder<'_>,
    shape: &Enum,
    identity: Identity,
    read: impl Fn(&mut Decoder<'_>, usize) -> Option<T>,
) -> Option<T> {
    let mut slot = None;
    let mut keep = |decoder: &mut Decoder<'_>, index| {
        slot = read(decoder, index);
        slot.is_some()
    };
    let is_read = match (decoder.scope.variant.take(), shape.variants.last()) {
        (Some(index), _) => keep(decoder, index),
        (_, Some(last)) if last.role == Role::Untagged => read_untagged(decoder, shape, identity, &mut keep),
        _ => read_tagged(decoder, shape, &mut keep),
    };
    slot.filter(|_| is_read)
}

fn names(variants: &[Variant]) -> Vec<Text> {
    variants.iter().map(|variant| variant.name.clone()).collect()
}

pub(crate) fn read_tagged(decoder: &mut Decoder<'_>, shape: &Enum, read: ReadVariant<'_>) -> bool {
    let variants = shape.tagged();
    match &shape.tagging {
        Tagging::External => read_external(decoder, variants, read).is_some(),
        Tagging::Internal { tag } => read_after_tag(decoder, tag, variants, read).unwrap_or_else(|| {
            read_shared(decoder, &mut |decoder| {
                read_tag(decoder, tag, variants).is_some_and(|index| read(decoder, index))
            })
        }),
        Tagging::Adjacent { tag, content } => read_shared(decoder, &mut |decoder| {
            let index = read_tag(decoder, tag, variants);
            index.and_then(|index| read_content(decoder, content, variants, index, read)).is_some()
        }),
    }
}

/// Reads in one pass an object whose first member is its tag and names a plain struct. None, with
/// nothing consumed, for any other.
fn read_after_tag(
    decoder: &mut Decoder<'_>,
    tag: &Text,
    variants: &[Variant],
    read: ReadVariant<'_>,
) -> Option<bool> {
    let before = (decoder.lexer.peek() == b'{' && decoder.shared.is_none()).then(|| decoder.checkpoint())?;
    let lexer = &mut decoder.lexer;
    let mut open = lexer.open(Bracket::Curly);
    if lexer.next_member(&mut open) && lexer.take_key_in_any_quotes(tag) && lexer.colon().is_some() {
        let (mark, name) = (decoder.mark(), decoder.lexer.token());
        let (lexer, name) =
            (&decoder.lexer, if let Some(Token::Text(name)) = name { Some(name) } else { None });
        let is_named =
            |variant: &Variant| Some(&*variant.name) == name.as_deref() && variant.body.form == Form::Object;
        if let Some(index) =
            variants.iter().position(is_named).filter(|_| lexer.peek() != b'{' && lexer.halt.is_none())
        {
            decoder.nest(mark, || Segment::Key(tag.clone()));
            decoder.scope.tagged = Some(Tagged { start: before.at.pos, open, tag: tag.clone() });
            let is_read = read(decoder, index);
            if decoder.scope.tagged.take().is_none() {
                return Some(is_read);
            }
        }
    }
    (!decoder.rewind(&before)).then_some(false)
}

/// Reads a variant's name.
fn variant_name(decoder: &mut Decoder<'_>, variants: &[Variant]) -> Option<usize> {
    let start = decoder.lexer.pos;
    let text = match read_scalar(decoder)? {
        Token::Text(text) => text,
        Token::Bare(text) => {
            decoder.note(Repair::BareText, text);
            text.into()
        }
        Token::Number(_) | Token::Bool(_)
            if decoder.leniency.coerce
                && variants.iter().any(|v| v.names().any(|name| **name == *decoder.lexer.since(start))) =>
        {
            decoder.note(Coercion::Text, decoder.lexer.since(start));
            decoder.lexer.since(start).into()
        }
        _ => return decoder.refuse(start, Problem::mismatch(Wanted::Text)),
    };
    if let Some(index) = variants.iter().position(|v| v.names().any(|name| **name == *text)) {
        return Some(index);
    }
    if is_placeholder(&text, Wanted::Text) {
        return decoder.reject(start, Problem::Placeholder);
    }
    let respelt = only_alike(&text, variants.iter().map(Variant::names)).filter(|_| decoder.leniency.coerce);
    if respelt.is_some() {
        decoder.note(Coercion::Name, decoder.lexer.since(start));
        return respelt;
    }
    // A known name in another spelling does not mean "something else".
    let is_near = variants.iter().flat_map(Variant::names).any(|name| alike(&text, name));
    let other = variants.iter().position(|variant| variant.role == Role::Other).filter(|_| !is_near);
    other.or_else(|| decoder.reject(start, Problem::NotAmong(names(variants))))
}

fn read_external(decoder: &mut Decoder<'_>, variants: &[Variant], read: ReadVariant<'_>) -> Option<()> {
    let start = decoder.lexer.pos;
    if decoder.shared.is_some() {
        return flattened_external(decoder, variants, read);
    }
    if !decoder.lexer.is_at(Bracket::Curly) {
        let index = variant_name(decoder, variants)?;
        if variants[index].body.form != Form::Unit {
            return decoder.reject(start, Problem::mismatch(Wanted::Variant));
        }
        return read(decoder, index).then_some(());
    }
    let has_data = variants.iter().any(|variant| variant.body.form != Form::Unit);
    let mismatch = Problem::mismatch(if has_data { Wanted::Variant } else { Wanted::Text });
    let before = decoder.checkpoint();
    let mut open = decoder.lexer.open(Bracket::Curly);
    if decoder.lexer.next_member(&mut open) {
        let (key, value_at) = (decoder.lexer.key(open)?, decoder.lexer.pos);
        decoder.lexer.seek(key.at, Position::Key);
        let index = variant_name(decoder, variants);
        decoder.lexer.seek(value_at, Position::Member);
        let is_read = match index {
            Some(index) => read_body(decoder, &variants[index].name, variants, index, read),
            None => decoder.lexer.skip().and(None),
        };
        if !decoder.lexer.next_member(&mut open) && (has_data || is_read.is_some()) {
            Strays::lift(decoder, start);
            return is_read.filter(|()| decoder.lexer.halt.is_none());
        }
    }
    decoder.rewind(&before).then(|| decoder.refuse(start, mismatch))?
}

/// Reads a variant's body as the value of `key`.
fn read_body(
    decoder: &mut Decoder<'_>,
    key: &Text,
    variants: &[Variant],
    index: usize,
    read: ReadVariant<'_>,
) -> Option<()> {
    decoder.check_stack()?;
    let mark = decoder.mark();
    let is_ready = match (variants[index].role, variants[index].body.form) {
        (Role::Other, _) => decoder.lexer.skip().is_some(),
        (_, Form::Unit) => read_null(decoder).is_some(),
        _ => true,
    };
    let is_read = is_ready && read(decoder, index);
    decoder.nest(mark, || Segment::Key(key.clone()));
    is_read.then_some(())
}

fn flattened_external(decoder: &mut Decoder<'_>, variants: &[Variant], read: ReadVariant<'_>) -> Option<()> {
    let object = decoder.shared.as_mut()?;
    object.expected.known.extend(names(variants));
    let mut written =
        object.entries.iter().enumerate().filter(|(_, entry)| !entry.is_claimed).filter_map(|(at, entry)| {
            Some((at, variants.iter().position(|v| v.names().any(|name| **name == *entry.key.text))?))
        });
    match (written.next(), written.next()) {
        (Some((entry, index)), None) => in_entry(decoder, entry, |decoder| {
            read_body(decoder, &variants[index].name, variants, index, read)
        }),
        (_, Some((second, _))) => in_entry(decoder, second, |decoder| {
            decoder.refuse(decoder.lexer.pos, Problem::mismatch(Wanted::Alternative))
        }),
        (None, None) => {
            object.expected.absent.extend(names(variants));
            decoder.fault(missing_name(variants), decoder.lexer.pos, None)
        }
    }
}

/// Reads the shared object's tag.
fn read_tag(decoder: &mut Decoder<'_>, key: &Text, variants: &[Variant]) -> Option<usize> {
    let mark = decoder.mark();
    let index = match entry_for(decoder, key) {
        Ok(Some(entry)) => in_entry(decoder, entry, |decoder| variant_name(decoder, variants)),
        Ok(None) => decoder.fault(missing_name(variants), decoder.lexer.pos, None),
        Err(Conflict) => None,
    };
    decoder.nest(mark, || Segment::Key(key.clone()));
    decoder.shared.as_mut()?.ignores_rest |= index.is_none_or(|index| variants[index].role == Role::Other);
    index
}

fn read_content(
    decoder: &mut Decoder<'_>,
    key: &Text,
    variants: &[Variant],
    index: usize,
    read: ReadVariant<'_>,
) -> Option<()> {
    let before = decoder.checkpoint();
    let entry = entry_for(decoder, key);
    decoder.nest(before.mark, || Segment::Key(key.clone()));
    if let Some(entry) = entry.ok()? {
        let is_read = in_entry(decoder, entry, |decoder| read_body(decoder, key, variants, index, read));
        Strays::lift(decoder, decoder.lexer.pos);
        return is_read;
    }
    // A unit variant and an option can be read from nothing.
    if decoder.within("", &mut |nothing| read(nothing, index)).0 {
        return Some(());
    }
    decoder.forget(&before);
    let problem = Problem::Missing { description: variants[index].description.clone(), unit: None };
    decoder.fault::<()>(problem, decoder.lexer.pos, None);
    decoder.nest(before.mark, || Segment::Key(key.clone()));
    None
}

/// The shared object's entry with this key, after settling any repeats of it.
fn entry_for(decoder: &mut Decoder<'_>, key: &Text) -> Result<Option<usize>, Conflict> {
    let Some(object) = &*decoder.shared else { return Ok(None) };
    let fits = |written: &str| {
        *written == **key
            || alike(written, key) && may_respell_shared(written, decoder.leniency, decoder.schema.graph())
    };
    let found: Vec<_> = (0..object.entries.len())
        .filter(|&index| !object.entries[index].is_claimed && fits(&object.entries[index].key.text))
        .map(|index| (index, object.entries[index].key.text.clone(), object.value_range(index)))
        .collect();
    if let Some(object) = &mut *decoder.shared {
        object.expected.known.push(key.clone());
        object.expected.absent.extend(found.is_empty().then(|| key.clone()));
    }
    let Some(((first, written, first_value), repeats)) = found.split_first() else { return Ok(None) };
    if **written != **key {
        decoder.note(Coercion::Name, written);
    }
    for (index, _, value) in repeats {
        let [first, second] = [first_value, value]
            .map(|value| Json::Text(identity_of(decoder, &Json::Opaque, value.start, value.end)));
        let settled = in_entry(decoder, *index, |decoder| {
            decoder.lexer.skip().and_then(|()| settle_repeat(decoder, value.start, Some(first), Some(second)))
        });
        settled.ok_or(Conflict)?;
    }
    Ok(Some(*first))
}

/// A key came twice with values that differ, which has been logged.
struct Conflict;

fn missing_name(variants: &[Variant]) -> Problem {
    let names: Vec<_> = variants.iter().map(|variant| quoted(&variant.name)).collect();
    Problem::Missing { description: names.join(" / ").as_str().into(), unit: None }
}
