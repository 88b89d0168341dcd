//! What is wrong with a schema, as opposed to a reply.

use std::fmt;

/// Why a schema cannot be built, imported or exported. It lists every problem with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError(Vec<(String, String)>);

impl SchemaError {
    /// Each problem's place and message. The place is a field's path, or a JSON Pointer into an
    /// imported document; it is empty for the schema as a whole.
    pub fn problems(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(place, message)| (place.as_str(), message.as_str()))
    }

    pub(crate) fn at(place: &str, message: impl Into<String>) -> Self {
        Self(vec![(place.to_owned(), message.into())])
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.problems().map(|(place, message)| match place {
            "" => message.to_owned(),
            _ => format!("{}: {message}", super::clipped_to(place, 200)),
        });
        f.write_str(&each.collect::<Vec<_>>().join("; "))
    }
}

impl std::error::Error for SchemaError {}

/// Collects a schema's problems.
#[derive(Default)]
pub(crate) struct Flaws(Vec<(String, String)>);

impl Flaws {
    pub fn add(&mut self, place: &str, message: impl Into<String>) {
        self.0.push((place.to_owned(), message.into()));
    }

    pub fn or<T>(self, value: T) -> Result<T, SchemaError> {
        if self.0.is_empty() { Ok(value) } else { Err(SchemaError(self.0)) }
    }
}

/// The path of a field inside the value at `path`.
pub(crate) fn joined(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}
