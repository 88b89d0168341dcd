//! Wire names, on which `llm` and `serde` attributes have to agree.

use syn::ext::IdentExt;
use syn::{Ident, LitStr};

use super::bag::Bag;
use crate::case::Case;
use crate::model::Names;

/// A `rename_all` of each namespace.
#[derive(Clone, Copy, Default)]
pub struct Renaming {
    llm: Option<Case>,
    serde: Option<Case>,
}

fn case(bag: &mut Bag<'_>, key: &str) -> Option<(LitStr, Case)> {
    let name = bag.for_reading(key)?;
    let known = Case::NAMED.iter().find(|(known, _)| *known == name.value());
    if known.is_none() {
        bag.mistakes.at(
            &name,
            format!("unknown case; expected one of: {}", Case::NAMED.map(|(name, _)| name).join(", ")),
        );
    }
    Some((name, known?.1))
}

impl Renaming {
    pub fn of(llm: &mut Bag<'_>, serde: &mut Bag<'_>) -> Self {
        let (ours, theirs) = (case(llm, "rename_all"), case(serde, "rename_all"));
        if let (Some((name, ours)), Some((other, theirs))) = (&ours, &theirs)
            && ours != theirs
        {
            llm.mistakes.at(
                name,
                format!(
                    "serde renames to {:?}; remove this `rename_all`, as serde's is honoured",
                    other.value()
                ),
            );
        }
        Self { llm: ours.map(|(_, case)| case), serde: theirs.map(|(_, case)| case) }
    }

    pub fn of_all_fields(serde: &mut Bag<'_>) -> Self {
        Self { llm: None, serde: case(serde, "rename_all_fields").map(|(_, case)| case) }
    }

    pub fn or(self, outer: Self) -> Self {
        Self { llm: self.llm, serde: self.serde.or(outer.serde) }
    }

    pub fn names(
        self,
        ident: &Ident,
        apply: fn(Case, &str) -> String,
        llm: &mut Bag<'_>,
        serde: &mut Bag<'_>,
    ) -> Names {
        let plain = ident.unraw().to_string();
        let in_case = |case: Option<Case>| case.map(|case| LitStr::new(&apply(case, &plain), ident.span()));
        let (ours, theirs) = (llm.for_reading("rename"), serde.for_reading("rename").or(in_case(self.serde)));
        if let (Some(ours), Some(theirs)) = (&ours, &theirs)
            && ours.value() != theirs.value()
        {
            let message = format!(
                "serde names this {:?}; write `#[serde(rename = {:?})]` alone, which is honoured",
                theirs.value(),
                ours.value()
            );
            llm.mistakes.at(ours, message);
        }
        let wire = ours.or(theirs).or(in_case(self.llm)).unwrap_or_else(|| LitStr::new(&plain, ident.span()));
        let mut aliases = [llm.strings("alias"), serde.strings("alias")].concat();
        aliases.retain(|alias| alias.value() != wire.value());
        aliases.sort_by_key(LitStr::value);
        aliases.dedup_by_key(|alias| alias.value());
        Names { wire, aliases }
    }
}
