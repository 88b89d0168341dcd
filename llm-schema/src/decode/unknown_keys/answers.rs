//! Whether an unknown member holds a second answer, or says that the object is none.

use std::collections::HashSet;

use super::Object;
use crate::decode::scalars::is_nothing;
use crate::locale::words::{self, Sense};
use crate::schema::names::folded;
use crate::syntax::lexer::Budget;

impl Object<'_> {
    /// Whether the member is part of another answer: every field comes again with a number after its
    /// name, or inside a member such as `other_jobs`.
    pub(super) fn holds_other_answer(&self, key: &str, value: &str) -> bool {
        let given = self.expected.known.len().saturating_sub(self.expected.absent.len());
        let are_all = |fields: &HashSet<String>| fields.len() >= given.max(2);
        if self.numbered_field(key).is_some() {
            let numbered = || self.unknown.iter().filter_map(|member| self.numbered_field(&member.key.text));
            return *self.has_numbered_answer.get_or_init(|| are_all(&numbered().collect()));
        }
        let mut inside = HashSet::new();
        value.contains('{')
            && words::any_means(key, Sense::Continuation)
            && self.any_member(key, value, &mut |inner, _| {
                inside.extend(self.knows(inner).then(|| folded(inner)));
                are_all(&inside)
            })
    }

    /// The field that a key such as `title2` or `title_2` numbers. A longer number is a year.
    fn numbered_field(&self, key: &str) -> Option<String> {
        let name = key.strip_suffix(|c: char| c.is_ascii_digit())?.trim_end_matches('_');
        self.knows(name).then(|| folded(name))
    }

    /// Whether the member reports a failure, and the fields have only zeros and blanks to fill their places.
    pub(super) fn reports_failure(&self, key: &str, value: &str, budget: &Budget) -> bool {
        words::means(key, Sense::Failure)
            && value != "false"
            && !is_blank(value.trim_matches('"'))
            && !self.written(budget).has_data
    }
}

/// Whether a value is what a model writes where it has nothing to give. `false` is a verdict.
pub(super) fn is_blank(value: &str) -> bool {
    matches!(value, "0" | "0.0" | "[]" | "{}") || is_nothing(value)
}
