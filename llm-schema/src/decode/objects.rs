//! Objects with named fields.

use super::codec::{Codec, FieldState, default_value, read_field, settle_repeat};
use super::decoder::{Decoder, erased};
use super::keys::{KeyResolver, may_respell_shared};
use super::reshape::read_reshaped;
use super::shared::{SharedObject, lend, read_shared};
use super::unknown_keys::{Expected, UnknownMember, drop_or_refuse};
use crate::error::change::Coercion;
use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::schema::json::Json;
use crate::schema::rule;
use crate::schema::shape::{Body, Field, Form};
use crate::syntax::lookahead::Bracket;
use crate::syntax::punctuation::Container;
use crate::syntax::string::next_special;

/// The members of one object, matched to fields.
pub struct Members<'a> {
    start: usize,
    /// The field whose key is tried first; in a shared object, the entry to look at next.
    next: usize,
    keys: KeyResolver,
    input: Input<'a>,
}

enum Input<'a> {
    /// Read in one pass. Most objects never have leftovers.
    Text { open: Container, leftovers: Option<Box<Leftovers<'a>>> },
    /// None while a flattened field has it.
    Shared(Option<Box<SharedObject<'a>>>),
}

#[derive(Default)]
struct Leftovers<'a> {
    unknown: Vec<UnknownMember<'a>>,
    expected: Expected,
}

/// Reads an object. `read` fills a slot for each field that `Members` names, takes each
/// slot's value, and builds the result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn object<T>(
    decoder: &mut Decoder<'_>,
    body: &Body,
    read: impl for<'a> Fn(&mut Decoder<'a>, &mut Members<'a>) -> Option<T>,
) -> Option<T> {
    if decoder.lexer.peek() == b'{' && decoder.shared.is_none() && body.form == Form::Object {
        return in_one_pass(decoder, body, &read);
    }
    object_slowly(decoder, body, &read)
}

type Read<'r, T> = &'r dyn for<'a> Fn(&mut Decoder<'a>, &mut Members<'a>) -> Option<T>;

#[cfg_attr(not(debug_assertions), inline(always))]
fn in_one_pass<'a, T>(
    decoder: &mut Decoder<'a>,
    body: &Body,
    read: impl FnOnce(&mut Decoder<'a>, &mut Members<'a>) -> Option<T>,
) -> Option<T> {
    decoder.check_stack()?;
    let start = decoder.lexer.pos;
    let input = Input::Text { open: decoder.lexer.open(Bracket::Curly), leftovers: None };
    let mut members = Members { start, next: 0, keys: KeyResolver::default(), input };
    let value = read(decoder, &mut members);
    if let Input::Text { leftovers: Some(leftovers), .. } = &mut members.input {
        settle(decoder, start, body, leftovers, members.next > 0)?;
    }
    if decoder.lexer.halt.is_some() {
        return None;
    }
    value
}

#[cold]
fn settle(
    decoder: &mut Decoder<'_>,
    start: usize,
    body: &Body,
    leftovers: &mut Leftovers<'_>,
    has_known: bool,
) -> Option<()> {
    expect(&mut leftovers.expected, body);
    drop_or_refuse(decoder, start, &leftovers.unknown, &leftovers.expected, has_known)
}

fn expect(expected: &mut Expected, body: &Body) {
    expected.known.extend(body.fields.iter().filter(|field| !field.flatten).map(|field| field.name.clone()));
    expected.denies_unknown |= body.denies_unknown;
}

#[inline(never)]
fn object_slowly<T>(decoder: &mut Decoder<'_>, body: &Body, read: Read<'_, T>) -> Option<T> {
    if decoder.shared.is_none() && body.form == Form::Object {
        return erased(
            |decoder| in_one_pass(decoder, body, read),
            |read| read_reshaped(decoder, Bracket::Curly, read),
        );
    }
    let from_shared = |decoder: &mut Decoder<'_>| {
        let mut object = decoder.shared.take()?;
        expect(&mut object.expected, body);
        let mut members = Members {
            start: object.start(),
            next: 0,
            keys: KeyResolver::default(),
            input: Input::Shared(Some(object)),
        };
        let value = read(decoder, &mut members);
        members.lend(decoder);
        value
    };
    erased(from_shared, |read| read_shared(decoder, read))
}

impl<'a> Members<'a> {
    /// Moves to the next value that belongs to a field, and gives that field's index.
    pub(crate) fn next(&mut self, decoder: &mut Decoder<'a>, fields: &[Field]) -> Option<usize> {
        self.next_expecting(decoder, fields, |decoder, index| {
            let is_plain = |name: &str| next_special(name.as_bytes(), 0) == name.len();
            fields.get(index).is_some_and(|field| is_plain(&field.name) && decoder.take_key(&field.name))
        })
    }

    /// As `next`. `take_key` tries one field's key; derived code knows each as a
    /// constant, which makes the comparison a few instructions.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_expecting(
        &mut self,
        decoder: &mut Decoder<'a>,
        fields: &[Field],
        take_key: impl Fn(&mut Decoder<'a>, usize) -> bool,
    ) -> Option<usize> {
        let Input::Text { open, leftovers } = &mut self.input else {
            return self.next_shared(decoder, fields);
        };
        while decoder.lexer.next_member(open) {
            // Models write keys in the order that they were shown.
            let index = match take_key(decoder, self.next) {
                true => decoder.lexer.colon().map(|()| self.next),
                false => other_key(decoder, *open, &mut self.keys, fields, leftovers),
            };
            if let Some(index) = index {
                self.next = index + 1;
                return Some(index);
            }
        }
        None
    }

    #[inline(never)]
    fn next_shared(&mut self, decoder: &mut Decoder<'a>, fields: &[Field]) -> Option<usize> {
        let Input::Shared(Some(object)) = &mut self.input else { return None };
        while let Some(entry) = object.entries.get(self.next).filter(|_| decoder.lexer.halt.is_none()) {
            self.next += 1;
            if !entry.is_claimed
                && let Some(index) = field_for(decoder, &mut self.keys, fields, &entry.key.text, true)
            {
                object.enter(decoder, self.next - 1);
                return Some(index);
            }
        }
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<C: Codec>(
        &mut self,
        decoder: &mut Decoder<'a>,
        field: &Field,
        codec: &C,
        slot: &mut FieldState<C::Value>,
    ) {
        let mark = decoder.mark();
        match slot {
            FieldState::Empty => *slot = read_field(decoder, field, codec),
            _ => refill(decoder, field, codec, slot),
        }
        decoder.nest(mark, || Segment::Key(field.name.clone()));
    }

    /// The field's value. `default` computes its default, where that is a Rust expression.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take<C: Codec>(
        &mut self,
        decoder: &mut Decoder<'a>,
        field: &Field,
        codec: &C,
        slot: FieldState<C::Value>,
        default: impl FnOnce() -> Option<C::Value>,
    ) -> Option<C::Value> {
        let is_null = match slot {
            FieldState::Filled(value) => return Some(value),
            FieldState::Failed => return None,
            FieldState::Null => true,
            FieldState::Empty => false,
        };
        if !is_null && let Some(expected) = self.expected() {
            expected.absent.extend(field.keys().cloned());
        }
        unwritten(decoder, self.start, field, codec, default(), is_null)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expected(&mut self) -> Option<&mut Expected> {
        match &mut self.input {
            Input::Text { leftovers, .. } => Some(&mut leftovers.as_mut()?.expected),
            Input::Shared(object) => Some(&mut object.as_mut()?.expected),
        }
    }

    /// Reads a flattened field from the members that are left.
    pub fn flattened<C: Codec>(
        &mut self,
        decoder: &mut Decoder<'a>,
        field: &Field,
        codec: &C,
    ) -> Option<C::Value> {
        self.lend(decoder);
        let value = codec.read(decoder, &field.rules);
        self.input = Input::Shared(decoder.shared.take());
        value
    }

    fn lend(&mut self, decoder: &mut Decoder<'a>) {
        if let Input::Shared(object) = &mut self.input
            && let Some(object) = object.take()
        {
            lend(decoder, object);
        }
    }
}

#[inline(never)]
fn other_key<'a>(
    decoder: &mut Decoder<'a>,
    open: Container,
    keys: &mut KeyResolver,
    fields: &[Field],
    leftovers: &mut Option<Box<Leftovers<'a>>>,
) -> Option<usize> {
    let key = decoder.lexer.key(open)?;
    let index = field_for(decoder, keys, fields, &key.text, false);
    if index.is_none() {
        let value_at = decoder.lexer.pos;
        decoder.lexer.skip();
        leftovers
            .get_or_insert_default()
            .unknown
            .push(UnknownMember { key, value: decoder.lexer.since(value_at) });
    }
    index
}

fn field_for(
    decoder: &mut Decoder<'_>,
    keys: &mut KeyResolver,
    fields: &[Field],
    key: &str,
    is_shared: bool,
) -> Option<usize> {
    let resolved = keys.resolve(fields, key, || match is_shared {
        true => may_respell_shared(key, decoder.leniency, decoder.schema.graph()),
        false => decoder.leniency.coerce,
    })?;
    if resolved.is_respelt {
        let mark = decoder.mark();
        decoder.note(Coercion::Name, key);
        decoder.nest(mark, || Segment::Key(fields[resolved.field].name.clone()));
    }
    Some(resolved.field)
}

#[cold]
fn refill<C: Codec>(decoder: &mut Decoder<'_>, field: &Field, codec: &C, slot: &mut FieldState<C::Value>) {
    let json = |slot: &FieldState<C::Value>| match slot {
        FieldState::Filled(value) => Some(codec.json(value)),
        FieldState::Null => Some(Json::Null),
        FieldState::Empty | FieldState::Failed => None,
    };
    let start = decoder.lexer.pos;
    let second = read_field(decoder, field, codec);
    if settle_repeat(decoder, start, json(slot), json(&second)).is_none() {
        *slot = FieldState::Failed;
    }
}

#[inline(never)]
fn unwritten<C: Codec>(
    decoder: &mut Decoder<'_>,
    object_at: usize,
    field: &Field,
    codec: &C,
    computed: Option<C::Value>,
    is_null: bool,
) -> Option<C::Value> {
    if decoder.lexer.halt.is_some() {
        return None;
    }
    let mark = decoder.mark();
    let value = match field.default {
        Some(_) => default_value(decoder, field, codec, computed, if is_null { "null" } else { "" }),
        None => codec.absent().or_else(|| decoder.fault(missing(field), object_at, None)),
    };
    decoder.nest(mark, || Segment::Key(field.name.clone()));
    value
}

fn missing(field: &Field) -> Problem {
    Problem::Missing { description: field.description.clone(), unit: rule::unit(&field.rules).cloned() }
}
