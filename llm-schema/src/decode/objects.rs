//! Objects with named fields.

use super::codec::{Codec, Slot};
use super::cursor::{Cursor, erased};
use super::shared::Table;
use super::unknown_keys::{Expected, Stray};
use crate::error::note::Coercion;
use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::schema::json::Json;
use crate::schema::names::only_alike;
use crate::schema::rule;
use crate::schema::shape::{Body, Field, Form};
use crate::syntax::lexis::Bracket;
use crate::syntax::punctuation::{Key, Open};
use crate::syntax::string::next_special;

/// The members of one object, matched to fields.
pub struct Members<'a> {
    start: usize,
    /// The field whose key is tried first; in a shared object, the entry to look at next.
    next: usize,
    source: Source<'a>,
}

enum Source<'a> {
    /// Read in one pass. Most objects never have leftovers.
    Text { open: Open, leftovers: Option<Box<Leftovers<'a>>> },
    /// None while a flattened field has it.
    Shared(Option<Box<Table<'a>>>),
}

#[derive(Default)]
struct Leftovers<'a> {
    strays: Vec<Stray<'a>>,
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
    let source = Source::Text { open: cursor.open(Bracket::Curly), leftovers: None };
    let mut members = Members { start, next: 0, source };
    let value = read(cursor, &mut members);
    if let Source::Text { leftovers: Some(leftovers), .. } = &mut members.source {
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
    cursor.settle(&leftovers.strays, &leftovers.expected, has_known)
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
    let from_table = |cursor: &mut Cursor<'_>| {
        let mut table = cursor.shared.take()?;
        expect(&mut table.expected, body);
        let mut members = Members { start: table.start(), next: 0, source: Source::Shared(Some(table)) };
        let value = read(cursor, &mut members);
        members.lend(cursor);
        value
    };
    erased(from_table, |read| cursor.sharing(read))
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
        let Source::Text { open, leftovers } = &mut self.source else {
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
        let Source::Shared(Some(table)) = &mut self.source else { return None };
        while let Some(entry) = table.entries.get(self.next).filter(|_| cursor.halt.is_none()) {
            self.next += 1;
            if !entry.is_claimed
                && let Some(index) = field_for(cursor, fields, &entry.key, Cursor::may_respell)
            {
                table.enter(cursor, self.next - 1);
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
        slot: &mut Slot<C::Value>,
    ) {
        let mark = cursor.log.mark();
        match slot {
            Slot::Empty => *slot = cursor.slot(field, codec),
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
        slot: Slot<C::Value>,
        default: impl FnOnce() -> Option<C::Value>,
    ) -> Option<C::Value> {
        let is_null = match slot {
            Slot::Filled(value) => return Some(value),
            Slot::Failed => return None,
            Slot::Null => true,
            Slot::Empty => false,
        };
        if !is_null && let Some(expected) = self.expected() {
            expected.absent.extend(field.keys().cloned());
        }
        unwritten(cursor, self.start, field, codec, default(), is_null)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expected(&mut self) -> Option<&mut Expected> {
        match &mut self.source {
            Source::Text { leftovers, .. } => Some(&mut leftovers.as_mut()?.expected),
            Source::Shared(table) => Some(&mut table.as_mut()?.expected),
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
        self.source = Source::Shared(cursor.shared.take());
        value
    }

    fn lend(&mut self, cursor: &mut Cursor<'a>) {
        if let Source::Shared(table) = &mut self.source
            && let Some(table) = table.take()
        {
            cursor.lend(table);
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
    let index = field_for(cursor, fields, &key, |cursor, _| cursor.leeway.coerce);
    if index.is_none() {
        let value_at = cursor.pos;
        cursor.skip();
        leftovers.get_or_insert_default().strays.push(Stray { key, value: cursor.since(value_at) });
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
fn refill<C: Codec>(cursor: &mut Cursor<'_>, field: &Field, codec: &C, slot: &mut Slot<C::Value>) {
    let json = |slot: &Slot<C::Value>| match slot {
        Slot::Filled(value) => Some(codec.json(value)),
        Slot::Null => Some(Json::Null),
        Slot::Empty | Slot::Failed => None,
    };
    let start = cursor.pos;
    let second = cursor.slot(field, codec);
    if cursor.repeated(start, json(slot), json(&second)).is_none() {
        *slot = Slot::Failed;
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
