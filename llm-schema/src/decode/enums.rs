//! Enums whose variant is named in the reply.

use super::cursor::{Cursor, Position};
use super::untagged::Identity;
use crate::error::note::{Coercion, Repair};
use crate::error::path::Segment;
use crate::error::problem::{Problem, Wanted};
use crate::locale::is_placeholder;
use crate::schema::json::{Json, quoted};
use crate::schema::names::{alike, only_alike};
use crate::schema::shape::{Enum, Form, Role, Tagging, Variant};
use crate::schema::shared::Text;
use crate::syntax::lexis::Bracket;
use crate::syntax::token::Token;

/// Reads the body of the variant at an index, and keeps the value. A unit variant reads nothing.
pub(crate) type ReadVariant<'r> = &'r mut dyn FnMut(&mut Cursor<'_>, usize) -> bool;

/// Reads an enum in any representation. `read` reads the body of the variant at an index.
#[inline]
pub fn variant<T>(
    cursor: &mut Cursor<'_>,
    shape: &Enum,
    identity: Identity,
    read: impl Fn(&mut Cursor<'_>, usize) -> Option<T>,
) -> Option<T> {
    let mut slot = None;
    let mut keep = |cursor: &mut Cursor<'_>, index| {
        slot = read(cursor, index);
        slot.is_some()
    };
    let is_read = match shape.variants.last() {
        Some(last) if last.role == Role::Untagged => cursor.untagged(shape, identity, &mut keep),
        _ => cursor.tagged(shape, &mut keep),
    };
    slot.filter(|_| is_read)
}

fn names(variants: &[Variant]) -> Vec<Text> {
    variants.iter().map(|variant| variant.name.clone()).collect()
}

impl Cursor<'_> {
    pub(crate) fn tagged(&mut self, shape: &Enum, read: ReadVariant<'_>) -> bool {
        let variants = shape.tagged();
        match &shape.tagging {
            Tagging::External => self.external(variants, read).is_some(),
            Tagging::Internal { tag } => {
                self.sharing(&mut |cursor| cursor.tag(tag, variants).is_some_and(|index| read(cursor, index)))
            }
            Tagging::Adjacent { tag, content } => self.sharing(&mut |cursor| {
                let index = cursor.tag(tag, variants);
                index.and_then(|index| cursor.content(content, variants, index, read)).is_some()
            }),
        }
    }

    /// Reads a variant's name.
    fn name(&mut self, variants: &[Variant]) -> Option<usize> {
        let start = self.pos;
        let text = match self.scalar()? {
            Token::Text(text) => text,
            Token::Bare(text) => {
                self.note(Repair::BareText, text);
                text.into()
            }
            Token::Number(_) | Token::Bool(_)
                if self.leniency.coerce
                    && variants.iter().any(|v| v.names().any(|name| **name == *self.since(start))) =>
            {
                self.note(Coercion::Text, self.since(start));
                self.since(start).into()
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
            self.note(Coercion::Name, self.since(start));
            return respelt;
        }
        // A known name in another spelling does not mean "something else".
        let is_near = variants.iter().flat_map(Variant::names).any(|name| alike(&text, name));
        let other = variants.iter().position(|variant| variant.role == Role::Other).filter(|_| !is_near);
        other.or_else(|| self.reject(start, Problem::NotAmong(names(variants))))
    }

    fn external(&mut self, variants: &[Variant], read: ReadVariant<'_>) -> Option<()> {
        let start = self.pos;
        if self.shared.is_some() {
            return self.flattened_external(variants, read);
        }
        if !self.is_at(Bracket::Curly) {
            let index = self.name(variants)?;
            if variants[index].body.form != Form::Unit {
                return self.reject(start, Problem::mismatch(Wanted::Variant));
            }
            return read(self, index).then_some(());
        }
        let has_data = variants.iter().any(|variant| variant.body.form != Form::Unit);
        let mismatch = Problem::mismatch(if has_data { Wanted::Variant } else { Wanted::Text });
        let before = self.checkpoint();
        let mut open = self.open(Bracket::Curly);
        if self.next_member(&mut open) {
            let (key, value_at) = (self.key()?, self.pos);
            self.seek(key.at, Position::Key);
            let index = self.name(variants);
            self.seek(value_at, Position::Member);
            let is_read = match index {
                Some(index) => self.body(&variants[index].name, variants, index, read),
                None => self.skip().and(None),
            };
            if !self.next_member(&mut open) && (has_data || is_read.is_some()) {
                return is_read.filter(|()| self.halt.is_none());
            }
        }
        self.rewind(before).then(|| self.refuse(start, mismatch))?
    }

    /// Reads a variant's body as the value of `key`.
    fn body(&mut self, key: &Text, variants: &[Variant], index: usize, read: ReadVariant<'_>) -> Option<()> {
        let mark = self.log.mark();
        let is_ready = match (variants[index].role, variants[index].body.form) {
            (Role::Other, _) => self.skip().is_some(),
            (_, Form::Unit) => self.null().is_some(),
            _ => true,
        };
        let is_read = is_ready && read(self, index);
        self.log.nest(mark, || Segment::Key(key.clone()));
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
                self.in_entry(entry, |cursor| cursor.body(&variants[index].name, variants, index, read))
            }
            (_, Some((second, _))) => self
                .in_entry(second, |cursor| cursor.refuse(cursor.pos, Problem::mismatch(Wanted::Alternative))),
            (None, None) => {
                object.expected.absent.extend(names(variants));
                self.fault(missing_name(variants), self.pos, None)
            }
        }
    }

    /// Reads the shared object's tag.
    fn tag(&mut self, key: &Text, variants: &[Variant]) -> Option<usize> {
        let mark = self.log.mark();
        let index = match self.entry_for(key) {
            Ok(Some(entry)) => self.in_entry(entry, |cursor| cursor.name(variants)),
            Ok(None) => self.fault(missing_name(variants), self.pos, None),
            Err(Conflict) => None,
        };
        self.log.nest(mark, || Segment::Key(key.clone()));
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
        self.log.nest(before.mark, || Segment::Key(key.clone()));
        if let Some(entry) = entry.ok()? {
            return self.in_entry(entry, |cursor| cursor.body(key, variants, index, read));
        }
        // A unit variant and an option can be read from nothing.
        if self.within("", &mut |nothing| read(nothing, index)).0 {
            return Some(());
        }
        self.log.roll_back(before.mark, before.tally);
        let problem = Problem::Missing { description: variants[index].description.clone(), unit: None };
        self.fault::<()>(problem, self.pos, None);
        self.log.nest(before.mark, || Segment::Key(key.clone()));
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
            let settled = self.in_entry(*index, |cursor| {
                cursor.skip().and_then(|()| cursor.repeated(value.start, Some(first), Some(second)))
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
