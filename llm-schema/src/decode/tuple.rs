//! Lists whose items each have a type of their own.

use super::codec::{Codec, FieldState, default_value, read_field};
use super::decoder::{Decoder, erased};
use super::reshape::read_reshaped;
use crate::check;
use crate::error::path::Segment;
use crate::error::problem::Counted;
use crate::schema::rule::Length;
use crate::schema::shape::{Body, Field};
use crate::syntax::lookahead::Bracket;
use crate::syntax::punctuation::Container;

pub struct Items {
    /// None once the list has ended.
    open: Option<Container>,
    written: usize,
    asked: usize,
}

/// Reads a tuple: `read` asks for each item in order, and builds the value.
pub fn tuple<T>(
    decoder: &mut Decoder<'_>,
    body: &Body,
    read: impl Fn(&mut Decoder<'_>, &mut Items) -> Option<T>,
) -> Option<T> {
    let whole = |decoder: &mut Decoder<'_>| {
        decoder.check_stack()?;
        let start = decoder.lexer.pos;
        let mut items = Items { open: Some(decoder.lexer.open(Bracket::Square)), written: 0, asked: 0 };
        let value = read(decoder, &mut items);
        items.close(decoder, start, body).and(value)
    };
    erased(whole, |read| read_reshaped(decoder, Bracket::Square, read))
}

impl Items {
    fn advance(&mut self, decoder: &mut Decoder<'_>) -> bool {
        self.open = self.open.and_then(|mut open| decoder.lexer.next_item(&mut open).then_some(open));
        self.written += usize::from(self.open.is_some());
        self.open.is_some()
    }

    /// `default` computes the field's default, where that is a Rust expression.
    pub fn next<C: Codec>(
        &mut self,
        decoder: &mut Decoder<'_>,
        field: &Field,
        codec: &C,
        default: impl FnOnce() -> Option<C::Value>,
    ) -> Option<C::Value> {
        let is_written = self.advance(decoder);
        let mark = decoder.mark();
        let value = match if is_written { read_field(decoder, field, codec) } else { FieldState::Empty } {
            FieldState::Filled(value) => Some(value),
            FieldState::Null => default_value(decoder, field, codec, default(), "null"),
            FieldState::Empty if field.default.is_some() => {
                default_value(decoder, field, codec, default(), "")
            }
            FieldState::Empty | FieldState::Failed => None,
        };
        decoder.nest(mark, || Segment::Index(self.asked));
        self.asked += 1;
        value
    }

    fn close(mut self, decoder: &mut Decoder<'_>, start: usize, body: &Body) -> Option<()> {
        while self.advance(decoder) {
            decoder.lexer.skip();
        }
        let wanted = Length { min: body.shortest(), max: Some(body.fields.len()) };
        let fits = check::length(self.written, wanted, Counted::Items, &mut decoder.reporter(start));
        // A list of another length is another shape, not this one with a failed check.
        decoder.log.tally.mismatches += usize::from(!fits);
        (fits && decoder.lexer.halt.is_none()).then_some(())
    }
}
