//! Whether a value can fit two alternatives of a `oneOf`, which the reader would not notice.

use std::collections::{HashMap, HashSet};

use super::document::{Imported, Place, Tag};
use super::{DEEPEST, Importer};
use crate::schema::json::Json;

/// One form of an alternative, with references followed and inner unions opened.
pub(super) struct Leaf<'d> {
    /// The position of its alternative.
    branch: usize,
    pub place: Place<'d>,
}

/// Which alternative each thing belongs to.
#[derive(Default)]
struct Owners(HashMap<String, usize>);

impl Owners {
    /// False if another alternative has it.
    fn claim(&mut self, thing: impl Into<String>, branch: usize) -> bool {
        *self.0.entry(thing.into()).or_insert(branch) == branch
    }

    fn is_free(&self, thing: &str, branch: usize) -> bool {
        self.0.get(thing).is_none_or(|owner| *owner == branch)
    }
}

impl<'d> Importer<'d> {
    pub fn leaves(&self, branches: &[Place<'d>]) -> Imported<Vec<Leaf<'d>>> {
        let mut leaves = Vec::new();
        let mut pending: Vec<_> =
            branches.iter().cloned().enumerate().rev().map(|(at, own)| (at, own, 0)).collect();
        while let Some((branch, place, depth)) = pending.pop() {
            let mut place = self.followed(&place)?;
            if depth == DEEPEST {
                return Err(place.too_deep());
            } else if place.union_keyword().is_some() {
                pending.extend(
                    self.branches(&mut place)?.into_iter().rev().map(|inner| (branch, inner, depth + 1)),
                );
            } else {
                leaves.push(Leaf { branch, place });
            }
        }
        Ok(leaves)
    }

    /// Refuses alternatives that may overlap. Where only a tag keeps them apart, it becomes required.
    pub fn keep_apart(&self, branches: &mut [Place<'d>], place: &Place<'d>) -> Imported<()> {
        let overlap =
            || place.error("cannot enforce `oneOf` where a value may fit two alternatives; use `anyOf`");
        let leaves = self.leaves(branches)?;
        let objects = self.objects_among(&leaves)?.ok_or_else(overlap)?;
        if objects.iter().all(|object| object.branch == objects[0].branch) {
            return Ok(());
        }
        let tag = self.tag_among(&objects)?;
        let mut lacking = HashSet::new();
        for object in &objects {
            self.budget.spend(object.place.required().count(), place)?;
            lacking.extend(object.place.required().all(|key| Some(key) != tag).then_some(object.branch));
        }
        if lacking.len() < 2 || self.have_own_keys(&objects)? {
            return Ok(());
        }
        let tag = Tag { key: tag.ok_or_else(overlap)?, values: None };
        lacking.into_iter().for_each(|branch| branches[branch].required_tags.push(tag));
        Ok(())
    }

    /// The leaves that are objects; none if values of another type may overlap.
    fn objects_among<'l>(&self, leaves: &'l [Leaf<'d>]) -> Imported<Option<Vec<&'l Leaf<'d>>>> {
        let (mut types, mut values) = (Owners::default(), Owners::default());
        let (mut objects, mut constants, mut has_untyped) = (Vec::new(), Vec::new(), false);
        for leaf in leaves {
            let names = leaf.place.clone().types()?;
            if let Some(allowed) = self.allowed(&leaf.place)? {
                constants.extend(allowed.into_iter().map(|value| (value, leaf.branch)));
                continue;
            }
            if names.is_empty() && leaf.place.peek("properties").is_none() {
                return Ok(None);
            }
            has_untyped |= names.is_empty();
            objects.extend((names.is_empty() || names.contains(&"object")).then_some(leaf));
            let others = names.into_iter().filter(|name| *name != "object");
            if !others
                .map(|name| if name == "integer" { "number" } else { name })
                .all(|name| types.claim(name, leaf.branch))
            {
                return Ok(None);
            }
        }
        // `properties` without a `type` lets every value through that is no object.
        let is_apart = (!has_untyped || types.0.is_empty() && constants.is_empty())
            && constants.into_iter().all(|(value, branch)| {
                types.is_free(super::constants::type_of(value), branch)
                    && values.claim(identity(value), branch)
            });
        Ok(is_apart.then_some(objects))
    }

    fn allowed(&self, place: &Place<'d>) -> Imported<Option<Vec<&'d Json>>> {
        self.budget.spend(place.all("enum").map(|own| super::document::size(own.value)).sum(), place)?;
        Ok(place.constants())
    }

    /// The key under which each alternative has constants of its own.
    fn tag_among(&self, objects: &[&Leaf<'d>]) -> Imported<Option<&'d str>> {
        let first = &objects[0].place;
        let declared = first.properties().flatten().map(|(key, _)| key.as_str());
        for key in declared.chain(first.required_tags.iter().map(|tag| tag.key)) {
            if self.is_tag(key, objects)? {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }

    /// All that the object's value under the key has to meet.
    pub fn tag_schema(&self, place: &Place<'d>, key: &str) -> Imported<Place<'d>> {
        let mapped = place.required_tags.iter().filter(|tag| tag.key == key).filter_map(|tag| tag.values);
        let schemas = place.properties().filter_map(|all| self.members.get(all, key)).chain(mapped);
        self.followed(&place.child_of_all(&format!("properties/{key}"), schemas)?)
    }

    pub fn is_tag(&self, key: &str, objects: &[&Leaf<'d>]) -> Imported<bool> {
        let mut owners = Owners::default();
        for Leaf { branch, place } in objects {
            self.budget.spend(place.len(), &objects[0].place)?;
            let tag = self.tag_schema(place, key)?;
            let is_own =
                |values: Vec<_>| values.into_iter().all(|value| owners.claim(identity(value), *branch));
            if !self.allowed(&tag)?.is_some_and(is_own) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether each object requires a key that no other takes, as serde's externally tagged variants do.
    fn have_own_keys(&self, objects: &[&Leaf<'d>]) -> Imported<bool> {
        let mut owners = HashMap::<_, usize>::new();
        for Leaf { place, .. } in objects {
            let mut others = place.all("additionalProperties").chain(place.all("unevaluatedProperties"));
            if place.peek("properties").is_none() || others.any(|own| *own.value != Json::Bool(false)) {
                return Ok(false);
            }
            let keys: HashSet<_> =
                place.properties().flatten().map(|(key, _)| key.as_str()).chain(place.required()).collect();
            self.budget.spend(keys.len(), place)?;
            keys.into_iter().for_each(|key| *owners.entry(key).or_default() += 1);
        }
        Ok(objects.iter().all(|object| object.place.required().any(|key| owners[key] == 1)))
    }
}

fn identity(value: &Json) -> String {
    value.identity().unwrap_or_default()
}
