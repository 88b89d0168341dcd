//! One place in a JSON Schema document, with the keywords that are still to be understood there.

use std::collections::HashSet;

use crate::error::schema::SchemaError;
use crate::schema::json::Json;
use crate::schema::members::MemberIndex;

pub(super) type Imported<T> = Result<T, SchemaError>;

/// Keywords that constrain nothing.
const ANNOTATIONS: [&str; 15] = [
    "$schema",
    "$comment",
    "$defs",
    "definitions",
    "title",
    "description",
    "default",
    "examples",
    "example",
    "deprecated",
    "readOnly",
    "writeOnly",
    "discriminator",
    "contentMediaType",
    "contentEncoding",
];

#[derive(Clone)]
pub(super) struct Place<'d> {
    pub pointer: String,
    /// Those of `allOf` are among them, so a keyword may come twice.
    keywords: Vec<(&'d str, &'d Json)>,
}

impl<'d> Place<'d> {
    pub fn new(pointer: String, schema: &'d Json) -> Imported<Self> {
        let mut place = Self { pointer, keywords: Vec::new() };
        place.absorb(schema)?;
        Ok(place)
    }

    fn absorb(&mut self, schema: &'d Json) -> Imported<()> {
        let members = match schema {
            Json::Bool(true) => return Ok(()),
            Json::Object(members) => members,
            _ => return Err(self.error("expected a schema that some value can meet: an object, or `true`")),
        };
        for (keyword, value) in members {
            match (keyword.as_str(), value) {
                ("allOf", Json::List(all)) => all.iter().try_for_each(|each| self.absorb(each))?,
                _ => self.keywords.push((keyword, value)),
            }
        }
        Ok(())
    }

    pub fn child(&self, step: &str, schema: &'d Json) -> Imported<Self> {
        Self::new(format!("{}/{step}", self.pointer), schema)
    }

    pub fn error(&self, message: impl Into<String>) -> SchemaError {
        SchemaError::at(&self.pointer, message)
    }

    pub fn invalid(&self, keyword: &str, wanted: &str) -> SchemaError {
        self.error(format!("`{keyword}` must be {wanted}"))
    }

    pub fn peek(&self, keyword: &str) -> Option<&'d Json> {
        self.keywords.iter().find(|(known, _)| *known == keyword).map(|(_, value)| *value)
    }

    pub fn take(&mut self, keyword: &str) -> Option<&'d Json> {
        let index = self.keywords.iter().position(|(known, _)| *known == keyword)?;
        Some(self.keywords.remove(index).1)
    }

    pub fn text(&mut self, keyword: &str) -> Imported<Option<&'d str>> {
        self.take(keyword)
            .map(|value| value.as_text().ok_or_else(|| self.invalid(keyword, "a string")))
            .transpose()
    }

    pub fn list(&mut self, keyword: &str) -> Imported<Option<&'d [Json]>> {
        match self.take(keyword) {
            None => Ok(None),
            Some(Json::List(items)) => Ok(Some(items)),
            Some(_) => Err(self.invalid(keyword, "an array")),
        }
    }

    pub fn texts(&mut self, keyword: &str) -> Imported<Vec<&'d str>> {
        let items = self.list(keyword)?.unwrap_or_default();
        items
            .iter()
            .map(|item| item.as_text().ok_or_else(|| self.invalid(keyword, "an array of strings")))
            .collect()
    }

    pub fn members(&mut self, keyword: &str) -> Imported<Option<&'d [(String, Json)]>> {
        match self.take(keyword) {
            None => Ok(None),
            Some(Json::Object(members)) => Ok(Some(members)),
            Some(_) => Err(self.invalid(keyword, "an object")),
        }
    }

    pub fn flag(&mut self, keyword: &str) -> Imported<bool> {
        match self.take(keyword) {
            None => Ok(false),
            Some(Json::Bool(value)) => Ok(*value),
            Some(_) => Err(self.invalid(keyword, "true or false")),
        }
    }

    pub fn count(&mut self, keyword: &str) -> Imported<Option<usize>> {
        let count = |value: &Json| match value {
            Json::Number(number) => number.whole().filter(|whole| !whole.negative)?.magnitude.try_into().ok(),
            _ => None,
        };
        self.take(keyword)
            .map(|value| count(value).ok_or_else(|| self.invalid(keyword, "a whole number")))
            .transpose()
    }

    /// Keeps only the keywords that were taken from neither.
    pub fn retain_untaken(&mut self, other: &Self) {
        let kept: HashSet<_> = other.keywords.iter().map(|(_, value)| std::ptr::from_ref(*value)).collect();
        self.keywords.retain(|(_, value)| kept.contains(&std::ptr::from_ref(*value)));
    }

    /// Refuses any keyword that nothing has taken.
    pub fn finish(self) -> Imported<()> {
        let is_harmless = |keyword: &str| {
            ANNOTATIONS.contains(&keyword)
                || keyword.starts_with("x-")
                || keyword == "$id" && self.pointer == "#"
        };
        match self.keywords.iter().find(|(keyword, _)| !is_harmless(keyword)) {
            Some((keyword, _)) => Err(self.error(format!("cannot enforce the keyword `{keyword}` here"))),
            None => Ok(()),
        }
    }
}

/// What a local reference points at, and the last step of its way.
pub(super) fn resolve<'d>(
    document: &'d Json,
    index: &MemberIndex<'d>,
    reference: &str,
) -> Option<(&'d Json, String)> {
    let pointer = percent_encoding::percent_decode_str(reference.strip_prefix('#')?).decode_utf8().ok()?;
    let mut steps = pointer.split('/');
    steps.next().filter(|first| first.is_empty())?;
    steps.try_fold((document, String::new()), |(parent, _), step| {
        let step = step.replace("~1", "/").replace("~0", "~");
        let child = match parent {
            Json::Object(members) => index.get(members, &step),
            Json::List(items) => items.get(step.parse::<usize>().ok()?),
            _ => None,
        };
        Some((child?, step))
    })
}
