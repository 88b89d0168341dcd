//! One place in a JSON Schema document, with the keywords that are still to be understood there.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::vocabulary::{gemini_type, is_structure, standard_name, subject, type_named};
use crate::error::schema::SchemaError;
use crate::schema::json::Json;

pub(super) type Imported<T> = Result<T, SchemaError>;

#[derive(Clone, Copy)]
pub(super) struct Keyword<'d> {
    pub name: &'d str,
    pub value: &'d Json,
    /// Which of the place's schemas has it. The place's own is 0.
    pub branch: usize,
}

/// A key that a union needs to tell its alternatives apart.
#[derive(Clone, Copy)]
pub(super) struct Tag<'d> {
    pub key: &'d str,
    /// The schema that a `discriminator` adds to the key's own.
    pub values: Option<&'d Json>,
}

#[derive(Clone)]
pub(super) struct Place<'d> {
    pub pointer: String,
    /// Those of `allOf` are among them, so a keyword may come twice.
    keywords: Vec<Keyword<'d>>,
    /// For each branch, the one that it stands in.
    parents: Vec<Option<usize>>,
    /// Those of the unions around this place.
    pub required_tags: Vec<Tag<'d>>,
}

impl<'d> Place<'d> {
    pub fn new(pointer: String, schemas: impl IntoIterator<Item = &'d Json>) -> Imported<Self> {
        let mut place =
            Self { pointer, keywords: Vec::new(), parents: Vec::new(), required_tags: Vec::new() };
        schemas.into_iter().try_for_each(|schema| place.absorb(schema, None))?;
        Ok(place)
    }

    /// Adds a schema that the value has to meet too, as a branch within `parent`.
    pub fn absorb(&mut self, schema: &'d Json, parent: Option<usize>) -> Imported<()> {
        let branch = self.parents.len();
        self.parents.push(parent);
        let members = match schema {
            Json::Bool(is_met) => {
                self.keywords.extend((!is_met).then_some(Keyword {
                    name: "not",
                    value: &Json::Bool(true),
                    branch,
                }));
                return Ok(());
            }
            Json::Object(members) => members,
            _ => return Err(self.error("expected a schema: an object or a boolean")),
        };
        let get = |name: &str| members.iter().find(|(own, _)| own == name).map(|(_, value)| value);
        let has_gemini_type = get("type").and_then(Json::as_text).and_then(gemini_type).is_some();
        // In OpenAPI 3.0 and draft 4, a flag beside a bound makes it exclusive.
        let [lower, upper] = [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")]
            .map(|(bound, flag)| get(bound).is_some() && get(flag) == Some(&Json::Bool(true)));
        for (name, value) in members {
            let name = match (name.as_str(), value) {
                ("allOf", Json::List(all)) => {
                    all.iter().try_for_each(|each| self.absorb(each, Some(branch)))?;
                    continue;
                }
                ("exclusiveMinimum", Json::Bool(is_set)) if *is_set == lower => continue,
                ("exclusiveMaximum", Json::Bool(is_set)) if *is_set == upper => continue,
                ("minimum", _) if lower => "exclusiveMinimum",
                ("maximum", _) if upper => "exclusiveMaximum",
                (name, _) => standard_name(name, value, has_gemini_type),
            };
            self.keywords.push(Keyword { name, value, branch });
        }
        Ok(())
    }

    pub fn child(&self, step: &str, schema: &'d Json) -> Imported<Self> {
        self.child_of_all(step, [schema])
    }

    /// The place of a value that has to meet every one of the schemas.
    pub fn child_of_all(&self, step: &str, schemas: impl IntoIterator<Item = &'d Json>) -> Imported<Self> {
        Self::new(format!("{}/{step}", self.pointer), schemas)
    }

    pub fn branches(&self) -> usize {
        self.parents.len()
    }

    pub fn is_within(&self, branch: usize, outer: usize) -> bool {
        std::iter::successors(Some(branch), |inner| self.parents[*inner]).any(|own| own == outer)
    }

    /// The work of one pass over the keywords.
    pub fn len(&self) -> usize {
        self.keywords.len() + self.parents.len()
    }

    /// The work of importing the place, without the schemas inside it.
    pub fn size(&self) -> usize {
        self.len() + self.keywords.iter().map(|own| size(own.value)).sum::<usize>()
    }

    pub fn too_deep(&self) -> SchemaError {
        self.error(format!("the schema nests more than {} levels deep", super::DEEPEST))
    }

    pub fn error(&self, message: impl Into<String>) -> SchemaError {
        SchemaError::at(&self.pointer, message)
    }

    pub fn invalid(&self, keyword: &str, wanted: &str) -> SchemaError {
        self.error(format!("`{keyword}` must be {wanted}"))
    }

    pub fn all<'p>(&'p self, keyword: &'p str) -> impl Iterator<Item = Keyword<'d>> + 'p {
        self.keywords.iter().copied().filter(move |own| own.name == keyword)
    }

    pub fn peek(&self, keyword: &str) -> Option<&'d Json> {
        self.all(keyword).next().map(|own| own.value)
    }

    pub fn take_keyword(&mut self, keyword: &str) -> Option<Keyword<'d>> {
        let index = self.keywords.iter().position(|own| own.name == keyword)?;
        Some(self.keywords.remove(index))
    }

    pub fn take(&mut self, keyword: &str) -> Option<&'d Json> {
        self.take_keyword(keyword).map(|own| own.value)
    }

    pub fn take_if(&mut self, is_taken: impl Fn(&Keyword<'d>) -> bool) -> Vec<Keyword<'d>> {
        self.keywords.extract_if(.., |own| is_taken(own)).collect()
    }

    pub fn take_all(&mut self, keyword: &str) -> Vec<Keyword<'d>> {
        self.take_if(|own| own.name == keyword)
    }

    /// Takes the keyword, and its repeats in other branches.
    pub fn take_with_repeats(&mut self, keyword: &str) -> Option<&'d Json> {
        let first = self.peek(keyword)?;
        self.take_if(|own| own.name == keyword && own.value == first);
        Some(first)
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
        match self.take_with_repeats(keyword) {
            None => Ok(false),
            Some(Json::Bool(value)) => Ok(*value),
            Some(_) => Err(self.invalid(keyword, "true or false")),
        }
    }

    pub fn count(&mut self, keyword: &str) -> Imported<Option<usize>> {
        let count = |value: &Json| match value {
            Json::Number(number) => number.whole().filter(|whole| !whole.negative)?.magnitude.try_into().ok(),
            // Gemini's API writes a 64-bit integer as a string.
            Json::Text(digits) => digits.parse().ok(),
            _ => None,
        };
        self.take_with_repeats(keyword)
            .map(|value| count(value).ok_or_else(|| self.invalid(keyword, "a whole number")))
            .transpose()
    }

    /// Takes the types that every branch allows. There are none if no branch names any.
    pub fn types(&mut self) -> Imported<Vec<&'d str>> {
        let mut common: Option<Vec<_>> = None;
        for keyword in self.take_all("type") {
            let all = match keyword.value {
                Json::List(all) if !all.is_empty() => &all[..],
                only => std::slice::from_ref(only),
            };
            let mut names = Vec::new();
            for name in all {
                let name = name
                    .as_text()
                    .ok_or_else(|| self.invalid("type", "a type's name, or an array of them"))?;
                let name = type_named(name).ok_or_else(|| self.error(format!("{name:?} is no `type`")))?;
                let shared = match &common {
                    Some(before) if !before.contains(&name) => {
                        let is_numeric = |name: &&str| matches!(*name, "integer" | "number");
                        (is_numeric(&name) && before.iter().any(is_numeric)).then_some("integer")
                    }
                    _ => Some(name),
                };
                // Each name imports what is inside, so a repeat would double the work at every level.
                names.extend(shared.filter(|name| !names.contains(name)));
            }
            if names.is_empty() {
                return Err(self.error("no value has the `type` of every branch"));
            }
            common = Some(names);
        }
        Ok(common.unwrap_or_default())
    }

    /// The same, where `properties` alone means an object.
    pub fn value_types(&mut self) -> Imported<Vec<&'d str>> {
        let types = self.types()?;
        Ok(if types.is_empty() && self.peek("properties").is_some() { vec!["object"] } else { types })
    }

    /// A map's keys are text without saying so.
    pub fn assume_text(&mut self) {
        static TEXT: LazyLock<Json> = LazyLock::new(|| Json::text("string"));
        self.keywords.push(Keyword { name: "type", value: &TEXT, branch: 0 });
    }

    /// The values that every `enum` and `const` allows, if there is such a keyword.
    pub fn constants(&self) -> Option<Vec<&'d Json>> {
        let mut lists = self.keywords.iter().filter_map(|own| match (own.name, own.value) {
            ("const", only) => Some(std::slice::from_ref(only)),
            ("enum", Json::List(all)) => Some(&all[..]),
            _ => None,
        });
        let mut common: Vec<_> = lists.next()?.iter().collect();
        for list in lists {
            let allowed: HashSet<_> = list.iter().map(Json::identity).collect();
            common.retain(|value| allowed.contains(&value.identity()));
        }
        Some(common)
    }

    /// The `properties` of each branch.
    pub fn properties(&self) -> impl Iterator<Item = &'d [(String, Json)]> {
        self.all("properties")
            .filter_map(|own| if let Json::Object(all) = own.value { Some(&all[..]) } else { None })
    }

    pub fn required(&self) -> impl Iterator<Item = &'d str> {
        let lists = self
            .all("required")
            .filter_map(|own| if let Json::List(all) = own.value { Some(all) } else { None });
        lists.flatten().filter_map(Json::as_text)
    }

    pub fn union_keyword(&self) -> Option<&'static str> {
        ["anyOf", "oneOf"].into_iter().find(|keyword| self.peek(keyword).is_some())
    }

    /// Whether a `not` refuses every value.
    pub fn is_never(&self) -> bool {
        self.all("not")
            .any(|own| matches!(own.value, Json::Bool(true)) || *own.value == Json::Object(Vec::new()))
    }

    /// OpenAPI's `nullable`, on the place itself or beside the `type` of every branch.
    pub fn is_nullable(&self) -> bool {
        let branches: HashSet<_> =
            self.all("nullable").filter(|own| *own.value == Json::Bool(true)).map(|own| own.branch).collect();
        let is_own = |branch: &usize| self.parents[*branch].is_none();
        let is_alone = self.parents.iter().filter(|parent| parent.is_none()).count() == 1;
        let mut typed = self.keywords.iter().filter(|own| matches!(own.name, "type" | "$ref" | "not"));
        is_alone && branches.iter().any(is_own)
            || !branches.is_empty() && typed.all(|own| branches.contains(&own.branch))
    }

    /// Keeps only the keywords that were taken from neither.
    pub fn retain_untaken(&mut self, other: &Self) {
        let kept: HashSet<_> = other.keywords.iter().map(|own| std::ptr::from_ref(own.value)).collect();
        self.keywords.retain(|own| kept.contains(&std::ptr::from_ref(own.value)));
    }

    /// Takes every keyword that constrains, as a place of their own.
    pub fn take_constraints(&mut self) -> Self {
        let keywords = self.take_if(|own| subject(own.name, own.value).is_some());
        Self { keywords, ..self.clone() }
    }

    /// The first keyword left that constrains.
    pub fn constraint(&self) -> Option<Keyword<'d>> {
        self.keywords.iter().copied().find(|own| subject(own.name, own.value).is_some())
    }

    /// Refuses any constraint that nothing has taken, and gives the annotations.
    pub fn finish(&mut self) -> Imported<Vec<Keyword<'d>>> {
        match self.constraint() {
            Some(Keyword { name: "format", value, .. }) => {
                Err(self.error(format!("cannot enforce the `format` {value} here")))
            }
            Some(own) => Err(self.error(format!("cannot enforce the keyword `{}` here", own.name))),
            None => Ok(self.take_if(|own| !is_structure(own.name))),
        }
    }
}

/// The work of copying a value, without the objects inside it.
pub(super) fn size(value: &Json) -> usize {
    match value {
        Json::Text(text) => text.len() / 8,
        Json::List(items) => items.iter().map(|item| 1 + size(item)).sum(),
        Json::Object(members) => members.len(),
        _ => 0,
    }
}
