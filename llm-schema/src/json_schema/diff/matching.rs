//! Which alternative of a newer union stands in for each one of an older union.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use super::constraints::{allowed, words};
use crate::render::contract::{Kind, Object, Spec};
use crate::schema::shape::FloatWidth;

/// Up to this many alternatives, every pair is scored.
const MAX_UNINDEXED: usize = 32;

/// How many of an object's keys are looked up, and how many alternatives each look-up offers.
const SAMPLE: usize = 4;

/// For each old form, the position of the most similar new one. Among equals it is the first that is
/// still unmatched.
pub(super) fn successors<'c>(old: &[&'c Spec], new: &[&'c Spec]) -> Vec<Option<usize>> {
    let mut index = (new.len() > MAX_UNINDEXED).then(|| Index::of(new));
    let mut is_matched = vec![false; new.len()];
    let successor = |form: &&'c Spec| {
        let candidates = match &mut index {
            Some(index) => index.candidates(form, &is_matched),
            None => (0..new.len()).collect(),
        };
        let score = |at: usize| Some((similarity(form, new[at])?, !is_matched[at], Reverse(at)));
        let (_, _, Reverse(best)) = candidates.into_iter().filter_map(score).max()?;
        is_matched[best] = true;
        Some(best)
    };
    old.iter().map(successor).collect()
}

/// How well a newer form stands in for an older one; none if it takes other values altogether.
pub(super) fn similarity(old: &Spec, new: &Spec) -> Option<usize> {
    match (&old.kind, &new.kind) {
        (Kind::Object(old), Kind::Object(new)) => {
            let has_tag = tag(old).filter(|_| tag(new).is_some()).is_none_or(|(key, name)| {
                let mut holders = new.properties.iter().filter(|after| after.keys().any(|own| own == key));
                holders.any(|after| allowed(&after.spec).is_some_and(|all| all.contains(&name)))
            });
            let keys: HashSet<_> = new.properties.iter().flat_map(|after| after.keys()).collect();
            let shared = old.properties.iter().filter(|before| keys.contains(&*before.name)).count();
            let is_same_size = old.properties.len() == new.properties.len();
            (has_tag && (shared > 0 || old.properties.is_empty()))
                .then_some(2 + 2 * shared + usize::from(is_same_size))
        }
        (before, after) if discriminant(before) == discriminant(after) => {
            Some(2 + usize::from(old.remarks == new.remarks))
        }
        (Kind::Integer(_), Kind::Float(_) | Kind::Decimal) => Some(1),
        (_, Kind::Any) => Some(0),
        _ => None,
    }
}

/// The field that holds a variant's name, and that name.
pub(super) fn tag(object: &Object) -> Option<(&str, &str)> {
    object.properties.iter().find_map(|property| match property.spec.choices()? {
        [only] => Some((&*property.name, &*only.name)),
        _ => None,
    })
}

/// Something that similar forms have in common.
#[derive(PartialEq, Eq, Hash)]
enum Feature<'c> {
    Kind(Discriminant<Kind>),
    /// A kind other than an object, with its constraints in words.
    Constraints(Discriminant<Kind>, Vec<String>),
    /// An object's tag, and all its keys in sorted order.
    Fields(Option<(&'c str, &'c str)>, Vec<&'c str>),
    /// A key of an object, and one of its allowed values.
    Choice(&'c str, &'c str),
    Key(&'c str),
    /// A tagged object can become an untagged one, but not one with another tag.
    KeyOfUntagged(&'c str),
}

impl<'c> Feature<'c> {
    /// What an unchanged form shares with its old self.
    fn signature(form: &'c Spec) -> Self {
        let Kind::Object(object) = &form.kind else {
            let remarks = form.remarks.iter().map(|remark| words(Some(remark)));
            return Self::Constraints(discriminant(&form.kind), remarks.collect());
        };
        let mut keys: Vec<_> = object.properties.iter().map(|property| &*property.name).collect();
        keys.sort_unstable();
        Self::Fields(tag(object), keys)
    }
}

/// The positions of a wide union's forms, by their features.
#[derive(Default)]
struct Index<'c>(HashMap<Feature<'c>, Group>);

struct Group {
    first: usize,
    size: usize,
    /// In order. Those that were matched since are dropped when they are next seen.
    unmatched: BTreeSet<usize>,
}

impl<'c> Index<'c> {
    fn of(forms: &[&'c Spec]) -> Self {
        let mut index = Self::default();
        for (at, form) in forms.iter().enumerate() {
            index.add(Feature::signature(form), at);
            index.add(Feature::Kind(discriminant(&form.kind)), at);
            let Kind::Object(object) = &form.kind else { continue };
            let is_untagged = tag(object).is_none();
            for property in &object.properties {
                let names = allowed(&property.spec).unwrap_or_default();
                for key in property.keys() {
                    index.add(Feature::Key(key), at);
                    if is_untagged {
                        index.add(Feature::KeyOfUntagged(key), at);
                    }
                    names.iter().for_each(|name| index.add(Feature::Choice(key, name), at));
                }
            }
        }
        index
    }

    fn add(&mut self, feature: Feature<'c>, at: usize) {
        let group = self.0.entry(feature).or_insert(Group { first: at, size: 0, unmatched: BTreeSet::new() });
        group.size += usize::from(group.unmatched.insert(at));
    }

    /// A few forms that are likely to be the most similar.
    fn candidates(&mut self, old: &'c Spec, is_matched: &[bool]) -> BTreeSet<usize> {
        let of_kind = |kind: &Kind| Feature::Kind(discriminant(kind));
        let mut features = vec![Feature::signature(old), of_kind(&old.kind), of_kind(&Kind::Any)];
        match &old.kind {
            Kind::Integer(_) => {
                features.extend([Kind::Float(FloatWidth::Double), Kind::Decimal].iter().map(of_kind))
            }
            Kind::Object(object) => {
                let tag = tag(object);
                features.extend(tag.map(|(key, name)| Feature::Choice(key, name)));
                let of_key = if tag.is_some() { Feature::KeyOfUntagged } else { Feature::Key };
                let keys = object.properties.iter().map(|property| of_key(&property.name));
                let mut known: Vec<_> = keys.filter_map(|key| Some((self.0.get(&key)?.size, key))).collect();
                // The rarest keys say most about which form this is.
                known.sort_by_key(|(size, _)| *size);
                features.extend(known.into_iter().take(SAMPLE).map(|(_, key)| key));
            }
            _ => {}
        }
        let mut candidates = BTreeSet::new();
        for feature in features {
            if let Some(group) = self.0.get_mut(&feature) {
                candidates.extend(group.sample(is_matched));
            }
        }
        candidates
    }
}

impl Group {
    /// The first few that are unmatched, and the first of all.
    fn sample(&mut self, is_matched: &[bool]) -> Vec<usize> {
        let in_order = std::iter::from_fn(|| self.unmatched.pop_first());
        let mut sample: Vec<_> = in_order.filter(|&at| !is_matched[at]).take(SAMPLE).collect();
        self.unmatched.extend(&sample);
        sample.push(self.first);
        sample
    }
}
