//! Lists, sets and maps.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::any::AnyValue;
use super::codec::Codec;
use super::decoder::{Decoder, erased};
use crate::check::{self, Repeats};
use crate::error::path::Segment;
use crate::error::problem::{Counted, Problem};
use crate::schema::json::Json;
use crate::schema::rule::{self, Length, Rule};
use crate::schema::shape::ListKind;
use crate::syntax::lexer::Position;
use crate::syntax::lookahead::Bracket;
use crate::syntax::punctuation::Key;

type Entries<K, V> = Vec<(<K as Codec>::Value, <V as Codec>::Value)>;

impl<'a> Decoder<'a> {
    #[inline]
    pub(crate) fn list<C: Codec>(
        &mut self,
        kind: ListKind,
        rules: &[Rule],
        item: &C,
    ) -> Option<Vec<C::Value>> {
        if self.lexer.peek() == b'[' {
            return self.items(kind, rules, item);
        }
        self.list_slowly(kind, rules, item)
    }

    #[cold]
    fn list_slowly<C: Codec>(&mut self, kind: ListKind, rules: &[Rule], item: &C) -> Option<Vec<C::Value>> {
        let start = self.lexer.pos;
        let mut lone = None;
        let mut read_lone = |decoder: &mut Decoder<'_>| {
            lone = item.read(decoder, rule::for_items(rules));
            lone.is_some()
        };
        if !self.lexer.is_at(Bracket::Square) && self.lone_item(&mut read_lone).is_some() {
            return self.counted(start, 1, kind, rules).and(lone).map(|item| vec![item]);
        }
        erased(|decoder| decoder.items(kind, rules, item), |read| self.reshaped(Bracket::Square, read))
    }

    #[inline]
    fn items<C: Codec>(&mut self, kind: ListKind, rules: &[Rule], item: &C) -> Option<Vec<C::Value>> {
        let start = self.lexer.pos;
        let item_rules = rule::for_items(rules);
        let mut repeats = (kind == ListKind::Set || rule::wants_unique(rules)).then(Repeats::default);
        let (mut items, mut count) = (Vec::new(), 0);
        let mut open = self.lexer.open(Bracket::Square);
        while self.lexer.next_item(&mut open) {
            let (mark, item_start) = (self.mark(), self.lexer.pos);
            if let Some(value) = item.read(self, item_rules) {
                let is_new = |repeats| self.is_new(repeats, item_start, &item.json(&value), count);
                if repeats.as_mut().is_none_or(is_new) {
                    items.push(value);
                }
            }
            self.nest(mark, || Segment::Index(count));
            count += 1;
        }
        self.counted(start, count, kind, rules)?;
        (items.len() == count && self.lexer.halt.is_none()).then_some(items)
    }

    fn is_new(&mut self, repeats: &mut Repeats, start: usize, item: &Json, index: usize) -> bool {
        let identity = self.identity(item, start, self.lexer.pos);
        repeats.check(identity, index).map_err(|problem| self.reject::<()>(start, problem)).is_ok()
    }

    /// What equal values share. A value with no way back to JSON is known by what was written.
    pub(crate) fn identity(&mut self, value: &Json, start: usize, end: usize) -> String {
        value.identity().unwrap_or_else(|| {
            let (written, before) = (self.lexer.text.get(start..end).unwrap_or_default(), self.checkpoint());
            let mut tree = None;
            self.within(written, &mut |inner| {
                tree = AnyValue.read(inner, &[]);
                true
            });
            self.forget(before);
            tree.and_then(|tree| Json::of(&tree).identity()).unwrap_or_else(|| format!("?{written}"))
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn counted(&mut self, start: usize, count: usize, kind: ListKind, rules: &[Rule]) -> Option<()> {
        let wanted = match kind {
            ListKind::Array(len) => Length::exactly(len),
            ListKind::Sequence | ListKind::Set => Length::of(rules),
        };
        (wanted.admits(count) || check::length(count, wanted, Counted::Items, &mut self.reporter(start)))
            .then_some(())
    }

    /// A map's entries in the reply's order, each key once.
    pub(crate) fn map<K: Codec, V: Codec>(
        &mut self,
        rules: &[Rule],
        keys: &K,
        values: &V,
    ) -> Option<Entries<K, V>> {
        erased(|decoder| decoder.entries(rules, keys, values), |read| self.reshaped(Bracket::Curly, read))
    }

    pub(crate) fn entries<K: Codec, V: Codec>(
        &mut self,
        rules: &[Rule],
        keys: &K,
        values: &V,
    ) -> Option<Entries<K, V>> {
        let (start, faults) = (self.lexer.pos, self.log.tally.faults);
        let mut entries: Entries<K, V> = Vec::new();
        let mut seen: HashMap<String, Option<usize>> = HashMap::new();
        self.each_member(&mut |decoder, written| {
            let (mark, value_at) = (decoder.mark(), decoder.lexer.pos);
            decoder.lexer.seek(written.at, Position::Key);
            let key = keys.read(decoder, &[]);
            decoder.lexer.seek(value_at, Position::Member);
            let value = values.read(decoder, rule::for_items(rules));
            let name = key.as_ref().map(|key| keys.json(key)).filter(|name| *name != Json::Opaque);
            match seen.entry(name.map_or_else(|| written.text.to_string(), Json::into_key)) {
                Entry::Vacant(free) => {
                    let entry = key.zip(value);
                    free.insert(entry.is_some().then_some(entries.len()));
                    entries.extend(entry);
                }
                Entry::Occupied(first) => {
                    let first = first.get().filter(|_| decoder.log.tally.faults == faults);
                    let first = first.map(|index| values.json(&entries[index].1));
                    decoder.repeated(value_at, first, value.map(|value| values.json(&value)));
                }
            }
            decoder.nest(mark, || Segment::written(&written.text));
        });
        self.counted(start, seen.len(), ListKind::Sequence, rules)?;
        (self.log.tally.faults == faults && self.lexer.halt.is_none()).then_some(entries)
    }

    /// Stops at each value of the object here, or at each that is left of a shared one.
    fn each_member(&mut self, read: &mut dyn FnMut(&mut Decoder<'a>, &Key<'a>)) {
        if self.shared.is_some() {
            return self.each_unclaimed(read);
        }
        let mut open = self.lexer.open(Bracket::Curly);
        while self.lexer.next_member(&mut open) {
            let Some(key) = self.lexer.key(open) else { return };
            read(self, &key);
        }
    }

    /// Refuses a collection that kept fewer entries than were read, because its own `Eq` or `Ord`
    /// finds some of them equal.
    pub(crate) fn kept_all<T>(&mut self, start: usize, collection: T, kept: usize, read: usize) -> Option<T> {
        if kept < read {
            return self.reject(start, Problem::Repeated { first: None });
        }
        Some(collection)
    }
}
