//! Enums whose variant is named in the reply.

use super::decoder::Decoder;
use super::untagged::Identity;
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
    let is_read = match shape.variants.last() {
        Some(last) if last.role == Role::Untagged => decoder.untagged(shape, identity, &mut keep),
        _ => decoder.tagged(shape, &mut keep),
    };
    slot.filter(|_| is_read)
}

fn names(variants: &[Variant]) -> Vec<Text> {
    variants.iter().map(|variant| variant.name.clone()).collect()
}

impl Decoder<'_> {
    pub(crate) fn tagged(&mut self, shape: &Enum, read: ReadVariant<'_>) -> bool {
        let variants = shape.tagged();
        match &shape.tagging {
            Tagging::External => self.external(variants, read).is_some(),
            Tagging::Internal { tag } => self
                .sharing(&mut |decoder| decoder.tag(tag, variants).is_some_and(|index| read(decoder, index))),
            Tagging::Adjacent { tag, content } => self.sharing(&mut |decoder| {
                let index = decoder.tag(tag, variants);
                index.and_then(|index| decoder.content(content, variants, index, read)).is_some()
            }),
        }
    }

    /// Reads a variant's name.
    fn name(&mut self, variants: &[Variant]) -> Option<usize> {
        let start = self.lexer.pos;
        let text = match self.scalar()? {
            Token::Text(text) => text,
            Token::Bare(text) => {
                self.note(Repair::BareText, text);
                text.into()
            }
            Token::Number(_) | Token::Bool(_)
                if self.leniency.coerce
                    && variants.iter().any(|v| v.names().any(|name| **name == *self.lexer.since(start))) =>
            {
                self.note(Coercion::Text, self.lexer.since(start));
                self.lexer.since(start).into()
            }
            _ => return self.refuse(start, Problem::mismatch(Wanted::Text)),
        };
        if let Some(index) = variants.iter().position(|v| v.names().any(|name| **name == *text)) {
            return Some(index);
        }
        if is_placeholder(&text, Wanted::Text) {
            return self.reject(start, Problem::Placeholder);
        }
        let respelt = only_alike(&text, variants.iter().map(Variant::names)).filter(|_| self.leniency.coerce);
        if respelt.is_some() {
            self.note(Coercion::Name, self.lexer.since(start));
            return respelt;
        }
        // A known name in another spelling does not mean "something else".
        let is_near = variants.iter().flat_map(Variant::names).any(|name| alike(&text, name));
        let other = variants.iter().position(|variant| variant.role == Role::Other).filter(|_| !is_near);
        other.or_else(|| self.reject(start, Problem::NotAmong(names(variants))))
    }

    fn external(&mut self, variants: &[Variant], read: ReadVariant<'_>) -> Option<()> {
        let start = self.lexer.pos;
        if self.shared.is_some() {
            return self.flattened_external(variants, read);
        }
        if !self.lexer.is_at(Bracket::Curly) {
            let index = self.name(variants)?;
            if variants[index].body.form != Form::Unit {
                return self.reject(start, Problem::mismatch(Wanted::Variant));
            }
            return read(self, index).then_some(());
        }
        let has_data = variants.iter().any(|variant| variant.body.form != Form::Unit);
        let mismatch = Problem::mismatch(if has_data { Wanted::Variant } else { Wanted::Text });
        let before = self.checkpoint();
        let mut open = self.lexer.open(Bracket::Curly);
        if self.lexer.next_member(&mut open) {
            let (key, value_at) = (self.lexer.key(open)?, self.lexer.pos);
            self.lexer.seek(key.at, Position::Key);
            let index = self.name(variants);
            self.lexer.seek(value_at, Position::Member);
            let is_read = match index {
                Some(index) => self.body(&variants[index].name, variants, index, read),
                None => self.lexer.skip().and(None),
            };
            if !self.lexer.next_member(&mut open) && (has_data || is_read.is_some()) {
                return is_read.filter(|()| self.lexer.halt.is_none());
            }
        }
        self.rewind(before).then(|| self.refuse(start, mismatch))?
    }

    /// Reads a variant's body as the value of `key`.
    fn body(&mut self, key: &Text, variants: &[Variant], index: usize, read: ReadVariant<'_>) -> Option<()> {
        let mark = self.mark();
        let is_ready = match (variants[index].role, variants[index].body.form) {
            (Role::Other, _) => self.lexer.skip().is_some(),
            (_, Form::Unit) => self.null().is_some(),
            _ => true,
        };
        let is_read = is_ready && read(self, index);
        self.nest(mark, || Segment::Key(key.clone()));
        is_read.then_some(())
    }

    fn flattened_external(&mut self, variants: &[Variant], read: ReadVariant<'_>) -> Option<()> {
        let object = self.shared.as_mut()?;
        object.expected.known.extend(names(variants));
        let mut written =
            object.entries.iter().enumerate().filter(|(_, entry)| !entry.is_claimed).filter_map(
                |(at, entry)| {
                    Some((at, variants.iter().position(|v| v.names().any(|name| **name == *entry.key.text))?))
                },
            );
        match (written.next(), written.next()) {
            (Some((entry, index)), None) => {
                self.in_entry(entry, |decoder| decoder.body(&variants[index].name, variants, index, read))
            }
            (_, Some((second, _))) => self.in_entry(second, |decoder| {
                decoder.refuse(decoder.lexer.pos, Problem::mismatch(Wanted::Alternative))
            }),
            (None, None) => {
                object.expected.absent.extend(names(variants));
                self.fault(missing_name(variants), self.lexer.pos, None)
            }
        }
    }

    /// Reads the shared object's tag.
    fn tag(&mut self, key: &Text, variants: &[Variant]) -> Option<usize> {
        let mark = self.mark();
        let index = match self.entry_for(key) {
            Ok(Some(entry)) => self.in_entry(entry, |decoder| decoder.name(variants)),
            Ok(None) => self.fault(missing_name(variants), self.lexer.pos, None),
            Err(Conflict) => None,
        };
        self.nest(mark, || Segment::Key(key.clone()));
        self.shared.as_mut()?.ignores_rest |= index.is_none_or(|index| variants[index].role == Role::Other);
        index
    }

    fn content(
        &mut self,
        key: &Text,
        variants: &[Variant],
        index: usize,
        read: ReadVariant<'_>,
    ) -> Option<()> {
        let before = self.checkpoint();
        let entry = self.entry_for(key);
        self.nest(before.mark, || Segment::Key(key.clone()));
        if let Some(entry) = entry.ok()? {
            return self.in_entry(entry, |decoder| decoder.body(key, variants, index, read));
        }
        // A unit variant and an option can be read from nothing.
        if self.within("", &mut |nothing| read(nothing, index)).0 {
            return Some(());
        }
        self.forget(before);
        let problem = Problem::Missing { description: variants[index].description.clone(), unit: None };
        self.fault::<()>(problem, self.lexer.pos, None);
        self.nest(before.mark, || Segment::Key(key.clone()));
        None
    }

    /// The shared object's entry with this key, after settling any repeats of it.
    fn entry_for(&mut self, key: &Text) -> Result<Option<usize>, Conflict> {
        let Some(object) = &self.shared else { return Ok(None) };
        let fits = |written: &str| *written == **key || alike(written, key) && self.may_respell(written);
        let found: Vec<_> = (0..object.entries.len())
            .filter(|&index| !object.entries[index].is_claimed && fits(&object.entries[index].key.text))
            .map(|index| (index, object.entries[index].key.text.clone(), object.value_range(index)))
            .collect();
        if let Some(object) = &mut self.shared {
            object.expected.known.push(key.clone());
            object.expected.absent.extend(found.is_empty().then(|| key.clone()));
        }
        let Some(((first, written, first_value), repeats)) = found.split_first() else { return Ok(None) };
        if **written != **key {
            self.note(Coercion::Name, written);
        }
        for (index, _, value) in repeats {
            let [first, second] = [first_value, value]
                .map(|value| Json::Text(self.identity(&Json::Opaque, value.start, value.end)));
            let settled = self.in_entry(*index, |decoder| {
                decoder.lexer.skip().and_then(|()| decoder.repeated(value.start, Some(first), Some(second)))
            });
            settled.ok_or(Conflict)?;
        }
        Ok(Some(*first))
    }
}

/// A key came twice with values that differ, which has been logged.
struct Conflict;

fn missing_name(variants: &[Variant]) -> Problem {
    let names: Vec<_> = variants.iter().map(|variant| quoted(&variant.name)).collect();
    Problem::Missing { description: names.join(" / ").as_str().into(), unit: None }
}
