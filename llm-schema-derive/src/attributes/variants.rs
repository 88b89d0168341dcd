//! An enum's variants, and where their names stand.

use syn::{DataEnum, Ident};

use super::bag::Bag;
use super::description::description;
use super::fields::{Surroundings, body};
use super::keys::{Namespace, Place};
use super::names::Renaming;
use crate::case::Case;
use crate::model::{Data, Form, Role, Tagging, Variant};

pub fn tagging(serde: &mut Bag<'_>) -> Tagging {
    match (serde.string("tag"), serde.string("content")) {
        (None, None) => Tagging::External,
        (Some((_, tag)), None) => Tagging::Internal { tag },
        (Some((_, tag)), Some((_, content))) => Tagging::Adjacent { tag, content },
        (None, Some((key, _))) => {
            serde.mistakes.at(key, "`content` needs a `tag` beside it");
            Tagging::External
        }
    }
}

/// The renaming in `around` is the variants' own.
pub fn enumeration(ident: &Ident, data: &DataEnum, serde: &mut Bag<'_>, around: Surroundings<'_>) -> Data {
    let (tagging, untagged) = (tagging(serde), serde.flag("untagged"));
    if let (Tagging::Internal { .. } | Tagging::Adjacent { .. }, Some(key)) = (&tagging, &untagged) {
        around.mistakes.at(key, "an enum has a `tag` or is `untagged`; keep one");
    }
    let of_fields = Renaming::of_all_fields(serde);
    let variants: Vec<_> = data
        .variants
        .iter()
        .filter_map(|each| variant(each, untagged.is_some(), of_fields, around))
        .collect();
    if variants.is_empty() {
        around
            .mistakes
            .at(ident, "no reply can be a value of this enum; give it a variant that is not skipped");
    }
    Data::Enum { tagging, has_skipped: variants.len() < data.variants.len(), variants }
}

fn variant(
    variant: &syn::Variant,
    all_untagged: bool,
    of_fields: Renaming,
    around: Surroundings<'_>,
) -> Option<Variant> {
    let [mut llm, mut serde] = [Namespace::Llm, Namespace::Serde]
        .map(|namespace| Bag::of(&variant.attrs, namespace, Place::Variant, around.mistakes));
    if [llm.flag("skip"), serde.flag("skip"), serde.flag("skip_deserializing")].iter().any(Option::is_some) {
        llm.finish_because("a skipped variant is neither shown nor read");
        return None;
    }
    let names = around.renaming.names(&variant.ident, Case::of_variant, &mut llm, &mut serde);
    let description = description(&mut llm, &variant.attrs);
    let renaming = Renaming::of(&mut llm, &mut serde).or(of_fields);
    let body = body(&variant.fields, Surroundings { renaming, ..around });
    let role = match (serde.flag("other"), serde.flag("untagged").is_some() || all_untagged) {
        (None, false) => Role::Tagged,
        (None, true) => Role::Untagged,
        (Some(_), false) if body.form == Form::Unit => Role::Other,
        (Some(key), _) => {
            around.mistakes.at(key, "`other` belongs on a variant that has a name on the wire and no data");
            Role::Tagged
        }
    };
    llm.finish();
    serde.finish();
    let is_default = variant.attrs.iter().any(|attribute| attribute.path().is_ident("default"));
    Some(Variant { ident: Some(variant.ident.clone()), names, description, role, is_default, body })
}
