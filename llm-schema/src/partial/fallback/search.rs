//! The one value that a field's pattern finds in a text.

use super::clause::{Label, unfinished_from};
use crate::decode::any::Tree;
use crate::decode::scalars::boolean_word;
use crate::decode::units::quantity;
use crate::error::problem::{Cut, Problem, Wanted};
use crate::locate;
use crate::runtime::Schema;
use crate::schema::json::quoted;
use crate::schema::rule::{self, Pattern};
use crate::schema::shape::{Field, Shape};

pub(super) struct Search<'a> {
    pub schema: &'a Schema,
    pub shape: &'a Shape,
    pub field: &'a Field,
    pub pattern: &'a Pattern,
    pub label: Label<'a>,
}

pub(super) struct Match {
    pub json: String,
    /// As it was written.
    pub text: String,
}

impl Search<'_> {
    /// Every match has to count and agree: one that does not count may be a correction of another.
    /// An error comes with the text that caused it.
    pub fn only_match(&self, text: &str, is_cut: bool) -> Result<Option<Match>, (Problem, String)> {
        let unfinished = if is_cut { unfinished_from(text) } else { usize::MAX };
        let unit = rule::unit(&self.field.rules);
        let (mut only, mut doubtful) = (None::<Match>, None);
        for captures in self.pattern.regex().captures_iter(text) {
            let whole = captures.get(0);
            let value = captures.iter().skip(1).flatten().next().or(whole.filter(|_| captures.len() == 1));
            let Some((whole, value)) = whole.zip(value).filter(|(_, value)| !value.is_empty()) else {
                continue;
            };
            let context = || text[value.start()..].chars().take(value.len() + 8).collect::<String>();
            if value.end() >= unfinished {
                return Err((Problem::Truncated(Cut::InValue), context()));
            }
            let (json, wanted) = match self.shape {
                shape if shape.is_number() => (
                    quantity(value.as_str(), unit.map(|unit| &**unit)).map(|(number, _)| number),
                    Wanted::Number,
                ),
                Shape::Bool => (boolean_word(value.as_str()).map(|value| value.to_string()), Wanted::Bool),
                _ => (Some(quoted(value.as_str())), Wanted::Text),
            };
            let mismatch = || (Problem::Type { wanted, unit: unit.cloned() }, context());
            let json = json.ok_or_else(mismatch)?;
            let identity =
                |json: &str| locate::exact(json, self.schema, &Tree).ok().and_then(|tree| tree.identity());
            if only
                .as_ref()
                .is_some_and(|first| first.json != json && identity(&first.json) != identity(&json))
            {
                return Err((Problem::Ambiguous, context()));
            }
            if doubtful.is_none()
                && !self.label.admits(text, whole.range(), value.range(), self.shape.is_number())
            {
                doubtful = Some(mismatch());
            }
            only.get_or_insert_with(|| Match { json, text: value.as_str().to_owned() });
        }
        doubtful.map_or(Ok(only), Err)
    }
}
