//! The mistakes that show without knowing any type. The rest are assertions in the emitted code.

pub mod stale;
mod text;

use std::collections::HashSet;

use syn::LitStr;

use crate::mistakes::Mistakes;
use crate::model::{Body, Container, Data, Field, Form, Role, Rules, Tagging, Text, Variant};

pub fn container(container: &Container, mistakes: &Mistakes) {
    if let Some(pinned) = &container.fingerprint
        && !container.generics.params.is_empty()
    {
        mistakes.at(pinned, "a generic type has no one fingerprint; pin each use with `llm_schema::assert_fingerprint!(Type<Args>, \"…\")`");
    }
    match &container.data {
        Data::Enum { tagging, variants, .. } => enumeration(tagging, variants, mistakes),
        Data::Struct(body) | Data::Converted(body) => keys(body, None, mistakes),
    }
    for body in container.bodies() {
        if body.form == Form::Tuple {
            defaults_come_last(body, mistakes);
        }
        for field in &body.fields {
            text::field(field, mistakes);
            conversions(&field.rules, mistakes);
            if container.requires_descriptions && body.form != Form::Newtype {
                is_described(field, mistakes);
            }
        }
    }
}

fn enumeration(tagging: &Tagging, variants: &[Variant], mistakes: &Mistakes) {
    let tagged = variants.iter().filter(|variant| variant.role != Role::Untagged);
    distinct(tagged.flat_map(|variant| variant.names.all()), "variant", mistakes);
    if let Tagging::Adjacent { tag, content } = tagging {
        distinct([tag, content].into_iter(), "key", mistakes);
    }
    for second in variants.iter().filter(|variant| variant.role == Role::Other).skip(1) {
        mistakes.at(&second.ident, "only one variant can be `other`");
    }
    let after_untagged = variants.iter().skip_while(|variant| variant.role != Role::Untagged);
    for late in after_untagged.filter(|variant| variant.role != Role::Untagged) {
        mistakes.at(&late.ident, "untagged variants come last; move this one before them");
    }
    for variant in variants {
        let tag = match tagging {
            Tagging::Internal { tag } if variant.role != Role::Untagged => Some(tag),
            _ => None,
        };
        if tag.is_some() && variant.body.form == Form::Tuple {
            mistakes.at(
                &variant.ident,
                "a tuple has no place for the tag; name its fields, or add `content = \"…\"` beside `tag`",
            );
        }
        keys(&variant.body, tag, mistakes);
        for (key, _) in variant.body.fields.iter().filter_map(|field| field.fallback.as_ref()) {
            mistakes.at(key, "a pattern cannot tell which variant a reply is; `fallback` belongs on a plain struct's field");
        }
    }
}

fn keys(body: &Body, tag: Option<&LitStr>, mistakes: &Mistakes) {
    if body.form == Form::Object {
        let keyed = body.fields.iter().filter(|field| field.flatten.is_none());
        distinct(tag.into_iter().chain(keyed.flat_map(|field| field.names.all())), "key", mistakes);
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a LitStr>, what: &str, mistakes: &Mistakes) {
    let mut seen = HashSet::new();
    for name in names.filter(|name| !seen.insert(name.value())) {
        mistakes.at(
            name,
            format!("another {what} is already {:?} on the wire; rename one of them", name.value()),
        );
    }
}

fn defaults_come_last(body: &Body, mistakes: &Mistakes) {
    let after_default = body.fields.iter().skip_while(|field| field.default.is_none());
    for field in after_default.filter(|field| field.default.is_none()) {
        mistakes.at(&field.ty, "a tuple can only be cut short at its end; give this item a default too");
    }
}

fn conversions(rules: &Rules, mistakes: &Mistakes) {
    for rules in rules.levels().filter(|rules| rules.conversion.is_some()) {
        if let Some((key, _)) = rules.each.as_ref().filter(|(_, items)| items.has_code()) {
            mistakes.at(
                key,
                "a converted value has no items to check or convert; move its conversion into `each(...)`",
            );
        }
    }
}

fn is_described(field: &Field, mistakes: &Mistakes) {
    let is_blank = match &field.rules.description {
        Some(Text::Literal(text)) => text.value().trim().is_empty(),
        description => description.is_none(),
    };
    if is_blank && field.flatten.is_none() {
        let message = "the type has `require_desc`; give this field a doc comment or `#[llm(desc = \"…\")]`";
        match &field.member {
            syn::Member::Named(ident) => mistakes.at(ident, message),
            syn::Member::Unnamed(_) => mistakes.at(&field.ty, message),
        }
    }
}
