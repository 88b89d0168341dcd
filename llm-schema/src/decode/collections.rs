//! Lists, sets and maps.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::any::AnyValue;
use super::codec::{Codec, settle_repeat};
use super::decoder::{Decoder, Reporting, erased};
use super::reshape::{read_lone_item, read_reshaped, read_under_item};
use super::shared::each_unclaimed;
use crate::check::{self, Repeats};
use crate::error::path::Segment;
use crate::error::problem::{Counted, Problem, SyntaxError};
use crate::schema::json::Json;
use crate::schema::rule::{self, Length, Rule};
use crate::schema::shape::ListKind;
use crate::syntax::key::Key;
use crate::syntax::lexer::{HaltCause, Position};
use crate::syntax::lookahead::{Bracket, key_ahead};
use crate::syntax::numeral::lists_grouped_numbers;

type Entries<K, V> = Vec<(<K as Codec>::Value, <V as Codec>::Value)>;

#[inline]
pub(crate) fn read_list<C: Codec>(
    decoder: &mut Decoder<'_>,
    kind: ListKind,
    rules: &[Rule],
    item: &C,
) -> Option<Vec<C::Value>> {
    if decoder.lexer.peek() == b'[' {
        return read_items(decoder, kind, rules, item);
    }
    list_slowly(decoder, kind, rules, item)
}

#[cold]
fn list_slowly<C: Codec>(
    decoder: &mut Decoder<'_>,
    kind: ListKind,
    rules: &[Rule],
    item: &C,
) -> Option<Vec<C::Value>> {
    let start = decoder.lexer.pos;
    let mut lone = None;
    let mut read_lone = |decoder: &mut Decoder<'_>| {
        lone = item.read(decoder, rule::for_items(rules));
        lone.is_some()
    };
    let before = decoder.checkpoint();
    let has_item_key = decoder.lexer.is_at(Bracket::Curly)
        && key_ahead(decoder.lexer.rest(decoder.lexer.past_blanks(start + 1)))
            .is_some_and(|key| key.name == "item");
    // An item that is a map may have the key `item` itself.
    let is_lone = has_item_key
        && decoder.quietly(Reporting::Trial, |decoder| read_lone_item(decoder, &mut read_lone)) == Some(true);
    if has_item_key && !is_lone && decoder.rewind(&before) {
        let mut items = None;
        let mut read_inner = |decoder: &mut Decoder<'_>| {
            items = read_list(decoder, kind, rules, item);
            items.is_some()
        };
        if let Some(is_read) = read_under_item(decoder, &mut read_inner) {
            return items.filter(|_| is_read);
        }
    }
    if is_lone || !decoder.lexer.is_at(Bracket::Square) && read_lone_item(decoder, &mut read_lone).is_some() {
        return check_count(decoder, start, 1, kind, rules).and(lone).map(|item| vec![item]);
    }
    erased(
        |decoder| read_items(decoder, kind, rules, item),
        |read| read_reshaped(decoder, Bracket::Square, read),
    )
}

#[inline]
fn read_items<C: Codec>(
    decoder: &mut Decoder<'_>,
    kind: ListKind,
    rules: &[Rule],
    item: &C,
) -> Option<Vec<C::Value>> {
    decoder.check_stack()?;
    let start = decoder.lexer.pos;
    let item_rules = rule::for_items(rules);
    let mut repeats = (kind == ListKind::Set || rule::wants_unique(rules)).then(Repeats::default);
    let (mut items, mut count) = (Vec::new(), 0);
    let mut open = decoder.lexer.open(Bracket::Square);
    while decoder.lexer.next_item(&mut open) {
        let (mark, item_start) = (decoder.mark(), decoder.lexer.pos);
        if let Some(value) = item.read(decoder, item_rules) {
            // Pushed before the check for repeats, since borrowing it first makes the compiler copy each item.
            items.push(value);
            if let Some(repeats) = &mut repeats {
                items.pop_if(|value| !is_new(decoder, repeats, item_start, &item.json(value), count));
            }
        }
        decoder.nest(mark, || Segment::Index(count));
        count += 1;
    }
    let has_numbers = !C::TAKES_ANY
        && count > 2
        && matches!(decoder.lexer.byte(decoder.lexer.past_space(start + 1)), b'0'..=b'9' | b'-');
    if has_numbers && lists_grouped_numbers(decoder.lexer.since(start)) {
        return decoder.lexer.halt(HaltCause::Syntax(SyntaxError::Number), start + 1);
    }
    check_count(decoder, start, count, kind, rules)?;
    (items.len() == count && decoder.lexer.halt.is_none()).then_some(items)
}

fn is_new(decoder: &mut Decoder<'_>, repeats: &mut Repeats, start: usize, item: &Json, index: usize) -> bool {
    let identity = identity_of(decoder, item, start, decoder.lexer.pos);
    repeats.check(identity, index).map_err(|problem| decoder.reject::<()>(start, problem)).is_ok()
}

/// What equal values share. A value with no way back to JSON is known by what was written.
pub(crate) fn identity_of(decoder: &mut Decoder<'_>, value: &Json, start: usize, end: usize) -> String {
    value.identity().unwrap_or_else(|| {
        let (written, before) =
            (decoder.lexer.text.get(start..end).unwrap_or_default(), decoder.checkpoint());
        let mut tree = None;
        decoder.within(written, &mut |inner| {
            tree = AnyValue.read(inner, &[]);
            true
        });
        decoder.forget(&before);
        tree.and_then(|tree| Json::of(&tree).identity()).unwrap_or_else(|| format!("?{written}"))
    })
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn check_count(
    decoder: &mut Decoder<'_>,
    start: usize,
    count: usize,
    kind: ListKind,
    rules: &[Rule],
) -> Option<()> {
    let wanted = match kind {
        ListKind::Array(len) => Length::exactly(len),
        ListKind::Sequence | ListKind::Set => Length::of(rules),
    };
    (wanted.admits(count) || check::length(count, wanted, Counted::Items, &mut decoder.reporter(start)))
        .then_some(())
}

/// A map's entries in the reply's order, each key once.
pub(crate) fn read_map<K: Codec, V: Codec>(
    decoder: &mut Decoder<'_>,
    rules: &[Rule],
    keys: &K,
    values: &V,
) -> Option<Entries<K, V>> {
    erased(
        |decoder| read_entries(decoder, rules, keys, values),
        |read| read_reshaped(decoder, Bracket::Curly, read),
    )
}

pub(crate) fn read_entries<K: Codec, V: Codec>(
    decoder: &mut Decoder<'_>,
    rules: &[Rule],
    keys: &K,
    values: &V,
) -> Option<Entries<K, V>> {
    decoder.check_stack()?;
    let (start, faults) = (decoder.lexer.pos, decoder.log.tally.faults);
    let mut entries: Entries<K, V> = Vec::new();
    let mut seen: HashMap<String, Option<usize>> = HashMap::new();
    each_member(decoder, &mut |decoder, written| {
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
                settle_repeat(decoder, value_at, first, value.map(|value| values.json(&value)));
            }
        }
        decoder.nest(mark, || Segment::written(&written.text));
    });
    check_count(decoder, start, seen.len(), ListKind::Sequence, rules)?;
    (decoder.log.tally.faults == faults && decoder.lexer.halt.is_none()).then_some(entries)
}

/// Stops at each value of the object here, or at each that is left of a shared one.
fn each_member<'a>(decoder: &mut Decoder<'a>, read: &mut dyn FnMut(&mut Decoder<'a>, &Key<'a>)) {
    if decoder.shared.is_some() {
        return each_unclaimed(decoder, read);
    }
    let mut open = decoder.lexer.open(Bracket::Curly);
    while decoder.lexer.next_member(&mut open) {
        let Some(key) = decoder.lexer.key(open) else { return };
        read(decoder, &key);
    }
}

/// Refuses a collection that kept fewer entries than were read, because its own `Eq` or `Ord`
/// finds some of them equal.
pub(crate) fn kept_all<T>(
    decoder: &mut Decoder<'_>,
    start: usize,
    collection: T,
    kept: usize,
    read: usize,
) -> Option<T> {
    if kept < read {
        return decoder.reject(start, Problem::Repeated { first: None });
    }
    Some(collection)
}
