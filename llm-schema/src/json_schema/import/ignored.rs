//! The keywords that an import leaves without effect.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::document::{Keyword, Place};
use crate::error::clipped_to;
use crate::runtime::Schema;
use crate::schema::json::Json;
use crate::schema::shape::Preset;
use crate::schema::shared::Text;

/// A keyword that has no effect on an imported schema: an annotation, an unknown `format`, a
/// constraint for another type, or a default or an example that its field refuses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ignored {
    /// A JSON Pointer to the schema that has the keyword, clipped if it is very long.
    pub place: String,
    /// Its name, such as `readOnly`.
    pub keyword: String,
    /// Its value as JSON text.
    pub value: String,
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ignored `{}`: {}", self.place, self.keyword, self.value)
    }
}

/// In characters. Each entry copies its place, which a long key would make quadratic.
const LONGEST_PLACE: usize = 1000;

/// A value of the document, by its address.
pub(super) type Address = *const Json;

#[derive(Default)]
pub(super) struct Annotations {
    pub ignored: Vec<Ignored>,
    /// A schema that is imported twice is listed once.
    listed: HashSet<Address>,
    /// The source of each preset, by the address of its text. Holding the text keeps that unique.
    presets: HashMap<*const u8, (Text, Address)>,
    /// The presets that an earlier pass found invalid.
    invalid: HashSet<Address>,
}

impl Annotations {
    pub fn without(invalid: HashSet<Address>) -> Self {
        Self { invalid, ..Self::default() }
    }

    pub fn ignore(&mut self, pointer: &str, keyword: &str, value: &Json) {
        if self.listed.insert(value) {
            self.ignored.push(Ignored {
                place: clipped_to(pointer, LONGEST_PLACE),
                keyword: keyword.into(),
                value: value.to_string(),
            });
        }
    }

    pub fn ignore_all(&mut self, pointer: &str, keywords: Vec<Keyword<'_>>) {
        keywords.iter().for_each(|keyword| self.ignore(pointer, keyword.name, keyword.value));
    }

    /// A default or an example, unless it is known to be invalid.
    pub fn preset(&mut self, place: &Place<'_>, keyword: &str, value: &Json) -> Option<Preset> {
        if self.invalid.contains(&std::ptr::from_ref(value)) {
            self.ignore(&place.pointer, keyword, value);
            return None;
        }
        let text = Text::from(value.to_string().as_str());
        self.presets.insert(text.as_ptr(), (text.clone(), value));
        Some(Preset::Written(text))
    }

    /// The defaults and examples that their own fields refuse.
    pub fn invalid_in(&self, schema: &Schema) -> HashSet<Address> {
        let mut invalid = HashSet::new();
        for id in 0..schema.graph().nodes.len() {
            schema.each_invalid_preset(id, |_, _, text, _| {
                invalid.extend(self.presets.get(&text.as_ptr()).map(|(_, source)| *source));
            });
        }
        invalid
    }
}
