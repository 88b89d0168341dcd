//! Objects with named fields.

use super::codec::{Codec, FieldState, default_value, is_plain, read_field, settle_repeat};
use super::decoder::{Decoder, erased};
use super::keys::{KeyResolver, may_respell_shared};
use super::rare::Rare;
use super::reshape::read_reshaped;
use super::shared::{SharedObject, lend, read_shared};
use super::unknown_keys::{Expected, UnknownMember, drop_or_refuse};
use crate::error::change::Coercion;
use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::schema::json::Json;
use crate::schema::names::alike;
use crate::schema::rule;
use crate::schema::shape::{Body, Field, Form};
use crate::schema::shared::Text;
use crate::syntax::lookahead::Bracket;
use crate::syntax::punctuation::Container;

/// The members of one object, matched to fields.
///
/// Derived code goes through its fields in order, again and again, and asks of each whether it
/// [is next](Self::is_at). Models write keys in the order that they were shown, so one pass of a few
/// comparisons with constants reads most objects.
pub struct Members<'a> {
    start: usize,
    stand: Stand,
    /// The field after the one that was read last; in a shared object, the entry to look at next.
    next: usize,
    keys: KeyResolver,
    input: Input<'a>,
}

/// Where in the object the lexer is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stand {
    /// At a key in double quotes, which every field's name has been tried on, or not.
    QuotedKey {
        is_tried: bool,
    },
    /// At any other key, or between the members of a shared object.
    OtherKey,
    /// At the value of the field before `next`.
    Value,
    End,
}

enum Input<'a> {
    /// Read in one pass. Most objects never have leftovers.
    Text { open: Container, tag: Option<Text>, leftovers: Rare<Leftovers<'a>> },
    /// None while a flattened field has it. The index is the field whose value is next.
    Shared(Rare<SharedObject<'a>>, usize),
}

#[derive(Default)]
struct Leftovers<'a> {
    unknown: Vec<UnknownMember<'a>>,
    expected: Expected,
}

/// An object whose first member, an enum's tag, has been read.
pub(crate) struct Tagged {
    pub start: usize,
    pub open: Container,
    pub tag: Text,
}

/// Reads an object. `read` fills a slot for each field that `Members` names, takes each
/// slot's value, calls `Members::finish` and builds the result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn object<T>(
    decoder: &mut Decoder<'_>,
    body: &Body,
    read: impl for<'a> Fn(&mut Decoder<'a>, &mut Members<'a>) -> Option<T>,
) -> Option<T> {
    if decoder.lexer.peek() == b'{' && decoder.shared.is_none() && body.form == Form::Object {
        return in_one_pass(decoder, None, &read);
    }
    object_slowly(decoder, body, &read)
}

type Read<'r, T> = &'r dyn for<'a> Fn(&mut Decoder<'a>, &mut Members<'a>) -> Option<T>;

#[cfg_attr(not(debug_assertions), inline(always))]
fn in_one_pass<'a, T>(
    decoder: &mut Decoder<'a>,
    tagged: Option<Tagged>,
    read: impl FnOnce(&mut Decoder<'a>, &mut Members<'a>) -> Option<T>,
) -> Option<T> {
    decoder.check_stack()?;
    let (start, open, tag) = match tagged {
        Some(Tagged { start, open, tag }) => (start, open, Some(tag)),
        None => (decoder.lexer.pos, decoder.lexer.open(Bracket::Curly), None),
    };
    read(decoder, &mut Members::new(start, Input::Text { open, tag, leftovers: Rare::default() }))
}

fn expect(expected: &mut Expected, body: &Body) {
    expected.known.extend(body.fields.iter().filter(|field| !field.flatten).map(|field| field.name.clone()));
    expected.denies_unknown |= body.denies_unknown;
}

#[inline(never)]
fn object_slowly<T>(decoder: &mut Decoder<'_>, body: &Body, read: Read<'_, T>) -> Option<T> {
    if let Some(tagged) = decoder.scope.tagged.take() {
        return in_one_pass(decoder, Some(tagged), read);
    }
    if decoder.shared.is_none() && body.form == Form::Object {
        return erased(
            |decoder| in_one_pass(decoder, None, read),
            |read| read_reshaped(decoder, Bracket::Curly, read),
        );
    }
    let from_shared = |decoder: &mut Decoder<'_>| {
        let mut object = decoder.shared.take()?;
        expect(&mut object.expected, body);
        let mut members = Members::new(object.start(), Input::Shared(Some(object).into(), 0));
        let value = read(decoder, &mut members);
        members.lend(decoder);
        value
    };
    erased(from_shared, |read| read_shared(decoder, read))
}

impl<'a> Members<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(start: usize, input: Input<'a>) -> Self {
        Self { start, stand: Stand::OtherKey, next: 0, keys: KeyResolver::default(), input }
    }

    /// Moves on from the start of the object, or from the end of a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn advance(&mut self, decoder: &mut Decoder<'a>) {
        self.stand = match &mut self.input {
            Input::Text { open, .. } => match decoder.lexer.next_member(open) {
                true if decoder.lexer.peek() == b'"' => Stand::QuotedKey { is_tried: false },
                true => Stand::OtherKey,
                false => Stand::End,
            },
            Input::Shared(..) => Stand::OtherKey,
        };
    }

    /// As [`advance`](Self::advance), from the end of a value. Derived code has this for each field, so
    /// it holds only the usual cases.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leave_value(&mut self, decoder: &mut Decoder<'a>) {
        if let Input::Text { open, .. } = self.input
            && let Some(has_key) = decoder.lexer.next_plain_member(open)
        {
            self.stand = if has_key { Stand::QuotedKey { is_tried: false } } else { Stand::End };
        } else {
            self.advance_slowly(decoder);
        }
    }

    #[cold]
    #[inline(never)]
    fn advance_slowly(&mut self, decoder: &mut Decoder<'a>) {
        self.advance(decoder);
    }

    /// Whether to go through the fields once more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_more(&mut self, decoder: &mut Decoder<'a>, fields: &[Field]) -> bool {
        match self.stand {
            Stand::End => false,
            Stand::QuotedKey { is_tried: false } => {
                self.stand = Stand::QuotedKey { is_tried: true };
                true
            }
            _ => self.resolve(decoder, fields).is_some(),
        }
    }

    /// Whether the value of the field at `index` is next; if so, the lexer is at it. `name` is
    /// none if it has to be escaped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_at(&mut self, decoder: &mut Decoder<'a>, index: usize, name: Option<&str>) -> bool {
        if !matches!(self.stand, Stand::QuotedKey { .. }) {
            return self.stand == Stand::Value && self.field() == index;
        }
        if !name.is_some_and(|name| decoder.lexer.take_key(name)) {
            return false;
        }
        self.next = index + 1;
        decoder.lexer.colon().is_some() || {
            self.stand = Stand::End;
            false
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field(&self) -> usize {
        if let Input::Shared(_, field) = self.input { field } else { self.next - 1 }
    }

    /// Moves to the next value that belongs to a field, and gives that field's index.
    pub(crate) fn next(&mut self, decoder: &mut Decoder<'a>, fields: &[Field]) -> Option<usize> {
        self.advance(decoder);
        self.resolve(decoder, fields)
    }

    /// As `next`, from a key.
    #[inline(never)]
    fn resolve(&mut self, decoder: &mut Decoder<'a>, fields: &[Field]) -> Option<usize> {
        while self.stand != Stand::End {
            let Input::Text { open, tag, leftovers } = &mut self.input else {
                return self.resolve_shared(decoder, fields);
            };
            let expected =
                fields.get(self.next).filter(|field| decoder.lexer.take_key_in_any_quotes(&field.name));
            let index = match expected {
                Some(_) => decoder.lexer.colon().map(|()| self.next),
                None => other_key(decoder, *open, &mut self.keys, fields, tag.is_some(), leftovers),
            };
            if let Some(index) = index {
                (self.next, self.stand) = (index + 1, Stand::Value);
                return Some(index);
            }
            self.advance(decoder);
        }
        None
    }

    fn resolve_shared(&mut self, decoder: &mut Decoder<'a>, fields: &[Field]) -> Option<usize> {
        let Input::Shared(object, field) = &mut self.input else { return None };
        let object = object.as_mut()?;
        while let Some(entry) = object.entries.get(self.next).filter(|_| decoder.lexer.halt.is_none()) {
            self.next += 1;
            if !entry.is_claimed
                && let Some(index) = field_for(decoder, &mut self.keys, fields, &entry.key.text, true)
            {
                object.enter(decoder, self.next - 1);
                (*field, self.stand) = (index, Stand::Value);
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
            FieldState::Empty if is_plain(decoder, field) => match codec.read(decoder, &field.rules) {
                Some(value) => *slot = FieldState::Filled(value),
                None => *slot = FieldState::Failed,
            },
            _ => fill_slowly(decoder, field, codec, slot),
        }
        decoder.nest_field(mark, field);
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
        // A match on all four states would be a jump through a table for every field.
        if let FieldState::Filled(value) = slot {
            return Some(value);
        }
        self.take_unfilled(decoder, field, codec, slot, default)
    }

    #[cold]
    #[inline(never)]
    fn take_unfilled<C: Codec>(
        &mut self,
        decoder: &mut Decoder<'a>,
        field: &Field,
        codec: &C,
        slot: FieldState<C::Value>,
        default: impl FnOnce() -> Option<C::Value>,
    ) -> Option<C::Value> {
        let is_null = match slot {
            FieldState::Filled(_) | FieldState::Failed => return None,
            FieldState::Null => true,
            FieldState::Empty => false,
        };
        if !is_null && let Some(expected) = self.expected() {
            expected.absent.extend(field.keys().cloned());
        }
        unwritten(decoder, self.start, field, codec, default(), is_null)
    }

    fn expected(&mut self) -> Option<&mut Expected> {
        match &mut self.input {
            Input::Text { leftovers, .. } => Some(&mut leftovers.as_mut()?.expected),
            Input::Shared(object, _) => Some(&mut object.as_mut()?.expected),
        }
    }

    /// Drops or refuses the unknown keys, and says whether the object is valid. Since this comes before
    /// the value is built, that can be built where the caller wants it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(&mut self, decoder: &mut Decoder<'a>, body: &Body) -> Option<()> {
        if matches!(&self.input, Input::Text { leftovers, .. } if leftovers.is_some()) {
            self.settle_leftovers(decoder, body)?;
        }
        decoder.lexer.halt.is_none().then_some(())
    }

    #[cold]
    fn settle_leftovers(&mut self, decoder: &mut Decoder<'a>, body: &Body) -> Option<()> {
        let Input::Text { open, tag, leftovers } = &mut self.input else { return Some(()) };
        let Some(leftovers) = &mut **leftovers else { return Some(()) };
        let has_known = self.next > 0 || tag.is_some();
        if let Some(tag) = tag.take() {
            // The enum's reader takes the object back, to compare its tags.
            if leftovers.unknown.iter().any(|member| alike(&member.key.text, &tag)) {
                decoder.scope.tagged = Some(Tagged { start: self.start, open: *open, tag });
                return None;
            }
            leftovers.expected.known.push(tag);
        }
        expect(&mut leftovers.expected, body);
        drop_or_refuse(decoder, self.start, &leftovers.unknown, &leftovers.expected, has_known)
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
        self.input = Input::Shared(decoder.shared.take().into(), 0);
        value
    }

    fn lend(&mut self, decoder: &mut Decoder<'a>) {
        if let Input::Shared(object, _) = &mut self.input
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
    has_tag: bool,
    leftovers: &mut Option<Box<Leftovers<'a>>>,
) -> Option<usize> {
    let key = decoder.lexer.key(open)?;
    let index = field_for(decoder, keys, fields, &key.text, has_tag);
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

/// Reads a value that needs care, or one for a field that has had one.
#[inline(never)]
fn fill_slowly<C: Codec>(
    decoder: &mut Decoder<'_>,
    field: &Field,
    codec: &C,
    slot: &mut FieldState<C::Value>,
) {
    if matches!(slot, FieldState::Empty) {
        return *slot = read_field(decoder, field, codec);
    }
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
    let is_astray = decoder
        .findings
        .as_ref()
        .is_some_and(|found| found.strays.have(field, object_at, decoder.lexer.depth));
    let value = match field.default {
        _ if is_astray => decoder.fault(missing(field), object_at, None),
        Some(_) => default_value(decoder, field, codec, computed, if is_null { "null" } else { "" }),
        None => codec.absent(decoder.context).or_else(|| decoder.fault(missing(field), object_at, None)),
    };
    decoder.nest(mark, || Segment::Key(field.name.clone()));
    value
}

fn missing(field: &Field) -> Problem {
    Problem::Missing { description: field.description.clone(), unit: rule::unit(&field.rules).cloned() }
}
