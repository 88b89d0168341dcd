//! A value's forms, with references followed and unions opened.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Contract, Kind, Spec};

#[derive(Clone)]
pub(crate) struct Forms<'c> {
    /// The values that refer to one definition share this list, so its address tells them.
    pub all: Rc<[&'c Spec]>,
    pub takes_null: bool,
    /// The lines that describe the value itself, and not one of its forms.
    descriptions: Vec<&'c str>,
}

/// Opens a union once, however many fields refer to it.
pub(crate) struct FormCache<'c> {
    contract: &'c Contract,
    known: HashMap<*const Spec, Forms<'c>>,
}

impl<'c> FormCache<'c> {
    pub fn of(contract: &'c Contract) -> Self {
        Self { contract, known: HashMap::new() }
    }

    pub fn forms(&mut self, spec: &'c Spec) -> Forms<'c> {
        let Kind::Reference(index) = spec.kind else { return self.cached(spec) };
        let mut forms = self.cached(&self.contract.definitions[index].1);
        forms.takes_null |= spec.is_nullable;
        forms.descriptions.splice(..0, spec.description.lines());
        forms
    }

    fn cached(&mut self, spec: &'c Spec) -> Forms<'c> {
        self.known.entry(spec).or_insert_with(|| Forms::of(self.contract, spec)).clone()
    }
}

impl<'c> Forms<'c> {
    fn of(contract: &'c Contract, spec: &'c Spec) -> Self {
        let (mut all, mut descriptions, mut takes_null) = (Vec::new(), Vec::new(), false);
        let (mut seen, mut pending) = (HashSet::new(), vec![spec]);
        while let Some(spec) = pending.pop() {
            if !seen.insert(std::ptr::from_ref(spec)) {
                continue;
            }
            takes_null |= spec.is_nullable || matches!(spec.kind, Kind::Null | Kind::Any);
            match &spec.kind {
                Kind::Union(alternatives) => pending.extend(alternatives.iter().rev()),
                Kind::Reference(index) => pending.push(&contract.definitions[*index].1),
                Kind::Null => {}
                _ => {
                    all.push(spec);
                    continue;
                }
            }
            descriptions.extend(spec.description.lines());
        }
        Self { all: all.into(), takes_null, descriptions }
    }

    /// With the description of an only form, which is as much the value's own.
    pub fn description(&self) -> String {
        let only = if let [only] = self.all[..] { only.description.as_str() } else { "" };
        let mut lines: Vec<_> = self.descriptions.iter().copied().chain(only.lines()).collect();
        lines.dedup();
        lines.join("\n")
    }
}
