//! How the constraints on one value changed.

use std::collections::{BTreeSet, HashSet};

use super::{Changes, Impact, breaking_if};
use crate::locale::{Language, Remark};
use crate::render::contract::{Kind, Spec};
use crate::schema::json::quoted;
use crate::schema::number::Number;
use crate::schema::rule::{Length, Limit, Range, Side};

pub(super) fn compare(old: &Spec, new: &Spec, changes: &mut Changes) {
    let (before, after) = (range(old), range(new));
    if before != after {
        let narrowed = [after.lower, after.upper]
            .into_iter()
            .flatten()
            .fold(before, |range, (side, limit)| range.within(side, limit));
        let [from, to] =
            [before, after].map(|range| words((range != Range::default()).then_some(&Remark::Range(range))));
        changes.add(breaking_if(narrowed != before), format!("range changed from {from} to {to}"));
    }
    let [before, after] =
        [old, new].map(|spec| spec.remarks.iter().find(|remark| matches!(remark, Remark::Length(..))));
    if before != after {
        let [was, is] = [before, after].map(|remark| {
            if let Some(Remark::Length(length, _)) = remark { *length } else { Length::default() }
        });
        let is_narrower =
            is.min > was.min || is.max.is_some_and(|max| was.max.is_none_or(|before| max < before));
        changes.add(
            breaking_if(is_narrower),
            format!("length changed from {} to {}", words(before), words(after)),
        );
    }
    let [before, after] =
        [old, new].map(|spec| spec.remarks.iter().find(|remark| matches!(remark, Remark::Unit(_))));
    if before != after {
        changes.add(Impact::Breaking, format!("unit changed from {} to {}", words(before), words(after)));
    }
    choices(old, new, changes);
    numbers(old, new, changes);
    others(old, new, changes);
}

pub(super) fn words(remark: Option<&Remark>) -> String {
    remark
        .map_or("none".to_owned(), |remark| format!("[{}]", Language::English.locale().remark(remark).trim()))
}

/// An integer's range has closed ends, within its type's.
fn range(spec: &Spec) -> Range {
    let Kind::Integer(limits) = spec.kind else { return spec.range() };
    let closed = |end: Option<(Side, Limit)>| match end? {
        (side @ (Side::Gt | Side::Lt), Limit::Number(number)) => {
            let inside = number.whole().and_then(|whole| whole.step(side.is_lower()));
            inside
                .map(|inside| {
                    (if side.is_lower() { Side::Ge } else { Side::Le }, Limit::Number(inside.number()))
                })
                .or(end)
        }
        _ => end,
    };
    let range = spec.integer_range(limits);
    Range { lower: closed(range.lower), upper: closed(range.upper) }
}

/// Every text that names an allowed value; none if any text is allowed.
pub(super) fn allowed(spec: &Spec) -> Option<Vec<&str>> {
    let Kind::Text { aliases } = &spec.kind else { return None };
    let lists = spec.remarks.iter().filter_map(|remark| match remark {
        Remark::OneOf(choices) => Some(choices.iter().map(|choice| &*choice.name).collect()),
        _ => None,
    });
    let others: Vec<HashSet<_>> = lists.skip(1).collect();
    let names = spec.choices()?.iter().map(|choice| &*choice.name);
    let names = names.filter(|name| others.iter().all(|list| list.contains(name)));
    Some(names.chain(aliases.iter().map(|(alias, _)| &**alias)).collect())
}

fn choices(old: &Spec, new: &Spec, changes: &mut Changes) {
    let takes_others = new.remarks.iter().any(|remark| matches!(remark, Remark::Otherwise(_)));
    let (before, after) = match (allowed(old), allowed(new)) {
        (None, None) => return,
        (None, Some(_)) => return changes.add(breaking_if(!takes_others), "now limited to a list of values"),
        (Some(_), None) => return changes.add(Impact::Compatible, "no longer limited to a list of values"),
        (Some(before), Some(after)) => (before, after),
    };
    let [was_allowed, is_allowed] =
        [&before, &after].map(|names| names.iter().copied().collect::<HashSet<_>>());
    for name in before.iter().filter(|name| !is_allowed.contains(*name)) {
        changes.add(breaking_if(!takes_others), format!("value {} removed", quoted(name)));
    }
    for name in after.iter().filter(|name| !was_allowed.contains(*name)) {
        changes.add(Impact::Compatible, format!("value {} added", quoted(name)));
    }
    let [kept_before, kept_after] = [(old, &is_allowed), (new, &was_allowed)].map(|(spec, other)| {
        spec.choices()
            .into_iter()
            .flatten()
            .filter(|choice| other.contains(&*choice.name))
            .collect::<Vec<_>>()
    });
    if kept_before.len() == kept_after.len() && kept_before != kept_after {
        changes.add(Impact::Wording, "the order or the descriptions of the values changed");
    }
}

fn numbers(old: &Spec, new: &Spec, changes: &mut Changes) {
    let (before, after) = match (old.numbers(), new.numbers()) {
        (None, None) => return,
        (None, Some(_)) => return changes.add(Impact::Breaking, "now limited to a list of values"),
        (Some(_), None) => return changes.add(Impact::Compatible, "no longer limited to a list of values"),
        (Some(before), Some(after)) => (before, after),
    };
    for (own, other, impact, verb) in
        [(&before, &after, Impact::Breaking, "removed"), (&after, &before, Impact::Compatible, "added")]
    {
        let other = sorted(other);
        for number in own.iter().filter(|number| !other.contains(&number.canonical())) {
            changes.add(impact, format!("value {number} {verb}"));
        }
    }
    if before.len() == after.len() && before != after && sorted(&before) == sorted(&after) {
        changes.add(Impact::Wording, "the order of the values changed");
    }
}

fn sorted(numbers: &[Number]) -> BTreeSet<String> {
    numbers.iter().map(|number| number.canonical()).collect()
}

/// The constraints that are either there or not.
fn others(old: &Spec, new: &Spec, changes: &mut Changes) {
    let is_normalizing =
        |remark: &Remark| matches!(remark, Remark::Trimmed | Remark::Lowercased | Remark::Uppercased);
    let is_compared = |remark: &&Remark| {
        !matches!(
            remark,
            Remark::Range(_)
                | Remark::InUtc
                | Remark::Length(..)
                | Remark::Unit(_)
                | Remark::OneOf(_)
                | Remark::OneOfNumbers(_)
        )
    };
    // Text that is changed in another way may fail a check that it passed.
    let is_checked = new.remarks.iter().any(|remark| !is_normalizing(remark));
    for added in new.remarks.iter().filter(is_compared).filter(|remark| !old.remarks.contains(remark)) {
        let breaks = match added {
            Remark::MultipleOf(step) => !old
                .remarks
                .iter()
                .any(|before| matches!(before, Remark::MultipleOf(before) if before.is_multiple_of(*step))),
            Remark::Otherwise(_) => false,
            _ => !is_normalizing(added) || is_checked,
        };
        changes.add(breaking_if(breaks), format!("{} added", words(Some(added))));
    }
    let takes_others =
        new.choices().is_none() || new.remarks.iter().any(|remark| matches!(remark, Remark::Otherwise(_)));
    for removed in old.remarks.iter().filter(is_compared).filter(|remark| !new.remarks.contains(remark)) {
        let breaks =
            matches!(removed, Remark::Otherwise(_)) && !takes_others || is_normalizing(removed) && is_checked;
        changes.add(breaking_if(breaks), format!("{} removed", words(Some(removed))));
    }
}
