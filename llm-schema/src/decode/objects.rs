//! Objects with named fields.

use super::codec::{Codec, FieldState};
use super::cursor::{Cursor, erased};
use super::shared::SharedObject;
use super::unknown_keys::{Expected, UnknownMember};
use crate::error::note::Coercion;
use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::schema::json::Json;
use crate::schema::names::only_alike;
use crate::schema::rule;
use crate::schema::shape::{Body, Field, Form};
use crate::syntax::lexis::Bracket;
use crate::syntax::punctuation::{Container, Key};
use crate::syntax::string::next_special;

/// The members of one object, matched to fields.
pub struct Members<'a> {
    start: usize,
    /// The field whose key is tried first; in a shared object, the entry to look at next.
    next: usize,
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
    cursor: &mut Cursor<'_>,
    body: &Body,
    read: impl for<'a> Fn(&mut Cursor<'a>, &mut Members<'a>) -> Option<T>,
) -> Option<T> {
    if cursor.peek() == b'{' && cursor.shared.is_none() && body.form == Form::Object {
        return in_one_pass(cursor, body, &read);
    }
    object_slowly(cursor, body, &read)
}

type Read<'r, T> = &'r dyn for<'a> Fn(&mut Cursor<'a>, &mut Members<'a>) -> Option<T>;

#[cfg_attr(not(debug_assertions), inline(always))]
fn in_one_pass<'a, T>(
    cursor: &mut Cursor<'a>,
    body: &Body,
    read: impl FnOnce(&mut Cursor<'a>, &mut Members<'a>) -> Option<T>,
) -> Option<T> {
    let start = cursor.pos;
    let input = Input::Text { open: cursor.open(Bracket::Curly), leftovers: None };
    let mut members = Members { start, next: 0, input };
    let value = read(cursor, &mut members);
    if let Input::Text { leftovers: Some(leftovers), .. } = &mut members.input {
        settle(cursor, body, leftovers, members.next > 0)?;
    }
    if cursor.halt.is_some() {
        return None;
    }
    value
}

#[cold]
fn settle(
    cursor: &mut Cursor<'_>,
    body: &Body,
    leftovers: &mut Leftovers<'_>,
    has_known: bool,
) -> Option<()> {
    expect(&mut leftovers.expected, body);
    cursor.settle(&leftovers.unknown, &leftovers.expected, has_known)
}

fn expect(expected: &mut Expected, body: &Body) {
    expected.known.extend(body.fields.iter().filter(|field| !field.flatten).map(|field| field.name.clone()));
    expected.denies_unknown |= body.denies_unknown;
}

#[inline(never)]
fn object_slowly<T>(cursor: &mut Cursor<'_>, body: &Body, read: Read<'_, T>) -> Option<T> {
    if cursor.shared.is_none() && body.form == Form::Object {
        return erased(
            |cursor| in_one_pass(cursor, body, read),
            |read| cursor.reshaped(Bracket::Curly, read),
        );
    }
    let from_shared = |cursor: &mut Cursor<'_>| {
        let mut object = cursor.shared.take()?;
        expect(&mut object.expected, body);
        let mut members = Members { start: object.start(), next: 0, input: Input::Shared(Some(object)) };
        let value = read(cursor, &mut members);
        members.lend(cursor);
        value
    };
    erased(from_shared, |read| cursor.sharing(read))
}

impl<'a> Members<'a> {
    /// Moves to the next value that belongs to a field, and gives that field's index.
    pub(crate) fn next(&mut self, cursor: &mut Cursor<'a>, fields: &[Field]) -> Option<usize> {
        self.next_expecting(cursor, fields, |cursor, index| {
            let is_plain = |name: &str| next_special(name.as_bytes(), 0) == name.len();
            fields.get(index).is_some_and(|field| is_plain(&field.name) && cursor.take_key(&field.name))
        })
    }

    /// As `next`. `take_key` tries one field's key; derived code knows each as a
    /// constant, which makes the comparison a few instructions.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_expecting(
        &mut self,
        cursor: &mut Cursor<'a>,
        fields: &[Field],
        take_key: impl Fn(&mut Cursor<'a>, usize) -> bool,
    ) -> Option<usize> {
        let Input::Text { open, leftovers } = &mut self.input else {
            return self.next_shared(cursor, fields);
        };
        while cursor.next_member(open) {
            // Models write keys in the order that they were shown.
            let index = match take_key(cursor, self.next) {
                true => cursor.colon().map(|()| self.next),
                false => other_key(cursor, fields, leftovers),
            };
            if let Some(index) = index {
                self.next = index + 1;
                return Some(index);
            }
        }
        None
    }

    #[inline(never)]
    fn next_shared(&mut self, cursor: &mut Cursor<'a>, fields: &[Field]) -> Option<usize> {
        let Input::Shared(Some(object)) = &mut self.input else { return None };
        while let Some(entry) = object.entries.get(self.next).filter(|_| cursor.halt.is_none()) {
            self.next += 1;
            if !entry.is_claimed
                && let Some(index) = field_for(cursor, fields, &entry.key, Cursor::may_respell)
            {
                object.enter(cursor, self.next - 1);
                return Some(index);
            }
        }
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<C: Codec>(
        &mut self,
        cursor: &mut Cursor<'a>,
        field: &Field,
        codec: &C,
        slot: &mut FieldState<C::Value>,
    ) {
        let mark = cursor.log.mark();
        match slot {
            FieldState::Empty => *slot = cursor.slot(field, codec),
            _ => refill(cursor, field, codec, slot),
        }
        cursor.log.nest(mark, || Segment::Key(field.name.clone()));
    }

    /// The field's value. `default` computes its default, where that is a Rust expression.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take<C: Codec>(
        &mut self,
        cursor: &mut Cursor<'a>,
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
        unwritten(cursor, self.start, field, codec, default(), is_null)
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
        cursor: &mut Cursor<'a>,
        field: &Field,
        codec: &C,
    ) -> Option<C::Value> {
        self.lend(cursor);
        let value = codec.read(cursor, &field.rules);
        self.input = Input::Shared(cursor.shared.take());
        value
    }

    fn lend(&mut self, cursor: &mut Cursor<'a>) {
        if let Input::Shared(object) = &mut self.input
            && let Some(object) = object.take()
        {
            cursor.lend(object);
        }
    }
}

impl Cursor<'_> {
    /// Consumes the key here if it is `name`, which needs no escape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_key(&mut self, name: &str) -> bool {
        let end = self.pos + name.len() + 2;
        let is_name = matches!(
            self.bytes().get(self.pos..end),
            Some([b'"', written @ .., b'"']) if written == name.as_bytes()
        );
        if is_name {
            self.pos = end;
        }
        is_name
    }
}

#[inline(never)]
fn other_key<'a>(
    cursor: &mut Cursor<'a>,
    fields: &[Field],
    leftovers: &mut Option<Box<Leftovers<'a>>>,
) -> Option<usize> {
    let key = cursor.key()?;
    let index = field_for(cursor, fields, &key, |cursor, _| cursor.leniency.coerce);
    if index.is_none() {
        let value_at = cursor.pos;
        cursor.skip();
        leftovers.get_or_insert_default().unknown.push(UnknownMember { key, value: cursor.since(value_at) });
    }
    index
}

fn field_for<'a>(
    cursor: &mut Cursor<'a>,
    fields: &[Field],
    key: &Key<'_>,
    may_respell: fn(&Cursor<'a>, &str) -> bool,
) -> Option<usize> {
    let exact = fields.iter().position(|field| field.keys().any(|name| **name == *key.text));
    if exact.is_some() || !may_respell(cursor, &key.text) {
        return exact;
    }
    let index = only_alike(&key.text, fields.iter().map(Field::keys))?;
    let mark = cursor.log.mark();
    cursor.note(Coercion::Name, &key.text);
    cursor.log.nest(mark, || Segment::Key(fields[index].name.clone()));
    Some(index)
}

#[cold]
fn refill<C: Codec>(cursor: &mut Cursor<'_>, field: &Field, codec: &C, slot: &mut FieldState<C::Value>) {
    let json = |slot: &FieldState<C::Value>| match slot {
        FieldState::Filled(value) => Some(codec.json(value)),
        FieldState::Null => Some(Json::Null),
        FieldState::Empty | FieldState::Failed => None,
    };
    let start = cursor.pos;
    let second = cursor.slot(field, codec);
    if cursor.repeated(start, json(slot), json(&second)).is_none() {
        *slot = FieldState::Failed;
    }
}

#[inline(never)]
fn unwritten<C: Codec>(
    cursor: &mut Cursor<'_>,
    object_at: usize,
    field: &Field,
    codec: &C,
    computed: Option<C::Value>,
    is_null: bool,
) -> Option<C::Value> {
    if cursor.halt.is_some() {
        return None;
    }
    let mark = cursor.log.mark();
    let value = match field.default {
        Some(_) => cursor.default(field, codec, computed, if is_null { "null" } else { "" }),
        None => codec.absent().or_else(|| cursor.fault(missing(field), object_at, None)),
    };
    cursor.log.nest(mark, || Segment::Key(field.name.clone()));
    value
}

fn missing(field: &Field) -> Problem {
    Problem::Missing { description: field.description.clone(), unit: rule::unit(&field.rules).cloned() }
}
