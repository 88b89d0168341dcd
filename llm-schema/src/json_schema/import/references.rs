//! Finding what a `$ref` points at, and merging that with the keywords beside it.

use std::cell::Cell;
use std::collections::HashSet;

use super::document::{Imported, Place};
use super::ignored::Address;
use super::vocabulary::subject;
use super::{DEEPEST, Importer};
use crate::schema::json::Json;

/// Merging copies schemas, and copies within copies grow exponentially. This much work, and a
/// multiple of the document's size, is allowed.
const BASE_BUDGET: usize = 1_000_000;
const BUDGET_PER_BYTE: usize = 16;

pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub fn for_size(bytes: usize) -> Self {
        Self(Cell::new(BASE_BUDGET.saturating_add(bytes.saturating_mul(BUDGET_PER_BYTE))))
    }

    pub fn spend(&self, work: usize, place: &Place<'_>) -> Imported<()> {
        let left = self.0.get().checked_sub(work);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
            .ok_or_else(|| place.error("the schema is too large once its `allOf` and `oneOf` are merged"))
    }
}

/// The texts that stand within a schema with an address of its own. A reference among them starts
/// from that schema, and not from the document.
pub(super) fn rebased(document: &Json) -> HashSet<Address> {
    let Json::Object(root) = document else { return HashSet::new() };
    let is_old = |uri: &str| uri.contains("draft-04") || uri.contains("draft-03");
    let has_bare_id = root.iter().any(|(key, value)| key == "$schema" && value.as_text().is_some_and(is_old));
    let is_address = |(key, value): &(String, Json)| {
        (key == "$id" || has_bare_id && key == "id")
            && value.as_text().is_some_and(|id| !id.is_empty() && !id.starts_with('#'))
    };
    let mut found = HashSet::new();
    let mut pending: Vec<_> = root.iter().map(|(_, value)| (value, false)).collect();
    while let Some((value, is_inside)) = pending.pop() {
        match value {
            Json::Object(members) => {
                let is_inside = is_inside || members.iter().any(is_address);
                pending.extend(members.iter().map(|(_, value)| (value, is_inside)));
            }
            Json::List(items) => pending.extend(items.iter().map(|item| (item, is_inside))),
            Json::Text(_) if is_inside => drop(found.insert(std::ptr::from_ref(value))),
            _ => {}
        }
    }
    found
}

impl<'d> Importer<'d> {
    /// What a local reference points at, and the last step of its way.
    pub fn resolve(&self, from: &Place<'d>, reference: &'d Json) -> Imported<(&'d Json, String)> {
        let text = reference.as_text().ok_or_else(|| from.invalid("$ref", "a string"))?;
        if self.rebased.contains(&std::ptr::from_ref(reference)) {
            return Err(from.error("cannot follow `$ref` within a schema that has an `$id` of its own"));
        }
        self.pointed_at(text).ok_or_else(|| {
            from.error(format!(
                "cannot follow `$ref` to {text:?}: only a JSON Pointer into this document is read"
            ))
        })
    }

    fn pointed_at(&self, reference: &str) -> Option<(&'d Json, String)> {
        let pointer =
            percent_encoding::percent_decode_str(reference.strip_prefix('#')?).decode_utf8().ok()?;
        let mut steps = pointer.split('/');
        steps.next().filter(|first| first.is_empty())?;
        steps.try_fold((self.document, String::new()), |(parent, _), step| {
            let step = step.replace("~1", "/").replace("~0", "~");
            let child = match parent {
                Json::Object(members) => self.members.get(members, &step),
                Json::List(items) => items.get(step.parse::<usize>().ok()?),
                _ => None,
            };
            Some((child?, step))
        })
    }

    /// The place with the keywords of all that it refers to, in place of the references.
    pub fn followed(&self, place: &Place<'d>) -> Imported<Place<'d>> {
        let (mut place, mut seen) = (place.clone(), HashSet::new());
        self.budget.spend(place.len(), &place)?;
        while let Some(reference) = place.take_keyword("$ref") {
            let (target, _) = self.resolve(&place, reference.value)?;
            if seen.insert(std::ptr::from_ref(target)) {
                place.absorb(target, Some(reference.branch))?;
            }
            self.budget.spend(place.len(), &place)?;
        }
        Ok(place)
    }

    /// Copies in what the place refers to, if the keywords beside the reference change its shape.
    /// Any other reference stays, so that its type is shared and may be recursive.
    pub fn merge_references(&self, place: &mut Place<'d>) -> Imported<()> {
        const SHAPING: [&str; 11] = [
            "type",
            "enum",
            "const",
            "format",
            "items",
            "prefixItems",
            "properties",
            "required",
            "additionalProperties",
            "unevaluatedProperties",
            "propertyNames",
        ];
        let references = place.all("$ref").count();
        let is_shaping = |name: &&str| place.all(name).any(|own| subject(name, own.value).is_some());
        let shaping: Vec<_> = SHAPING.into_iter().filter(|name| references > 0 && is_shaping(name)).collect();
        if references < 2 && shaping.is_empty() {
            return Ok(());
        }
        let merged = self.followed(place)?;
        let repeats_type = merged.all("type").count() > place.all("type").count()
            && merged.all("type").all(|own| Some(own.value) == place.peek("type"));
        if references == 1 && shaping == ["type"] && repeats_type {
            place.take_all("type");
        } else {
            *place = merged;
        }
        Ok(())
    }

    /// Whether no value meets the schema, as with zod's `{"not": {}}`.
    pub fn is_never(&self, place: &Place<'d>) -> Imported<bool> {
        let mut next = place.peek("$ref");
        let mut is_never = place.is_never();
        for _ in 0..DEEPEST {
            let Some(reference) = next.filter(|_| !is_never) else { break };
            let target = place.child("$ref", self.resolve(place, reference)?.0)?;
            self.budget.spend(target.len(), place)?;
            (next, is_never) = (target.peek("$ref"), target.is_never());
        }
        Ok(is_never && !place.is_nullable())
    }
}
