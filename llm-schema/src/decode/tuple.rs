//! Lists whose items each have a type of their own.

use super::codec::{Codec, FieldState};
use super::cursor::{Cursor, erased};
use crate::check;
use crate::error::path::Segment;
use crate::error::problem::Counted;
use crate::schema::rule::Length;
use crate::schema::shape::{Body, Field};
use crate::syntax::lexis::Bracket;
use crate::syntax::punctuation::Container;

pub struct Items {
    /// None once the list has ended.
    open: Option<Container>,
    written: usize,
    asked: usize,
}

/// Reads a tuple: `read` asks for each item in order, and builds the value.
pub fn tuple<T>(
    cursor: &mut Cursor<'_>,
    body: &Body,
    read: impl Fn(&mut Cursor<'_>, &mut Items) -> Option<T>,
) -> Option<T> {
    let whole = |cursor: &mut Cursor<'_>| {
        let start = cursor.pos;
        let mut items = Items { open: Some(cursor.open(Bracket::Square)), written: 0, asked: 0 };
        let value = read(cursor, &mut items);
        items.close(cursor, start, body).and(value)
    };
    erased(whole, |read| cursor.reshaped(Bracket::Square, read))
}

impl Items {
    fn advance(&mut self, cursor: &mut Cursor<'_>) -> bool {
        self.open = self.open.and_then(|mut open| cursor.next_item(&mut open).then_some(open));
        self.written += usize::from(self.open.is_some());
        self.open.is_some()
    }

    /// `default` computes the field's default, where that is a Rust expression.
    pub fn next<C: Codec>(
        &mut self,
        cursor: &mut Cursor<'_>,
        field: &Field,
        codec: &C,
        default: impl FnOnce() -> Option<C::Value>,
    ) -> Option<C::Value> {
        let is_written = self.advance(cursor);
        let mark = cursor.log.mark();
        let value = match if is_written { cursor.slot(field, codec) } else { FieldState::Empty } {
            FieldState::Filled(value) => Some(value),
            FieldState::Null => cursor.default(field, codec, default(), "null"),
            FieldState::Empty if field.default.is_some() => cursor.default(field, codec, default(), ""),
            FieldState::Empty | FieldState::Failed => None,
        };
        cursor.log.nest(mark, || Segment::Index(self.asked));
        self.asked += 1;
        value
    }

    fn close(mut self, cursor: &mut Cursor<'_>, start: usize, body: &Body) -> Option<()> {
        while self.advance(cursor) {
            cursor.skip();
        }
        let wanted = Length { min: body.shortest(), max: Some(body.fields.len()) };
        let fits = check::length(self.written, wanted, Counted::Items, &mut cursor.reporter(start));
        // A list of another length is another shape, not this one with a failed check.
        cursor.log.tally.mismatches += usize::from(!fits);
        (fits && cursor.halt.is_none()).then_some(())
    }
}
