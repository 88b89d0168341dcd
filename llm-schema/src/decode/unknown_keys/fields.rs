//! Whether an unknown member holds a field's value, or amends one.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::{Expected, Object};
use crate::decode::absent::Absent;
use crate::decode::corrections::{LastFigure, is_year};
use crate::decode::scalars::is_nothing;
use crate::locale::words::{self, Sense};
use crate::schema::names::folded;
use crate::schema::shape::Shape;
use crate::syntax::lexer::Budget;

/// Whether a key with text under it says something about a field, as `email_comments` and `company_size` do.
fn tells_of_field(key: &str) -> bool {
    let is_annotation = |word: &str| {
        [word, word.trim_end_matches('s')].iter().any(|word| words::means(word, Sense::Annotation))
    };
    words::split(key).any(is_annotation)
}

/// Whether the text starts with a year and goes on.
fn is_date(text: &str) -> bool {
    text.split_at_checked(4).is_some_and(|(year, rest)| is_year(year) && rest.starts_with(['-', '/', '年']))
}

impl Object<'_> {
    pub(super) fn may_hold_field(&self, key: &str, value: &str, budget: &Budget) -> bool {
        // `{"name": "tool", "arguments": {"name": "甲"}}` has its answer inside.
        let holds_answer = || {
            value.contains('{')
                && words::means(key, Sense::Container)
                && self.any_member(key, value, &mut |inner, _| self.knows(inner))
                && !self.has_line_items(key, value)
        };
        // Beside a call's arguments, `name` is the tool's, whatever the type's fields.
        let is_call = || {
            let Expected { known, absent, .. } = self.expected;
            matches!(key, "arguments" | "parameters" | "args" | "input")
                && value.trim_start_matches('"').starts_with('{')
                && known.len() <= absent.len() + 3
                && known.iter().any(|own| **own == *"name" && !absent.contains(own))
                && known.iter().filter(|own| !matches!(&***own, "name" | "id" | "type")).count()
                    == absent.iter().filter(|own| !matches!(&***own, "id" | "type")).count()
        };
        if self.knows(key) || holds_answer() || is_call() {
            return true;
        }
        // `"price": null, "price_cny": 8` has its value under the other key.
        let is_figure =
            |scalar: &str| scalar.starts_with(|c: char| c.is_ascii_digit()) && !scalar.contains(['-', ' ']);
        // `"email_note": "none given"` only tells of a field, and so does any text beside a number.
        let may_be_value = |key: &str, scalar: &str| {
            let is_flag = matches!(scalar, "true" | "false");
            let fits_field = |word: &str| {
                let is_bool = || {
                    self.graph
                        .fields_named(word)
                        .take(8)
                        .any(|(ty, _)| matches!(ty.core().shape(), Shape::Bool))
                };
                self.graph.never_has_number(&word.to_lowercase()) && is_bool() == is_flag
            };
            is_figure(scalar)
                || !is_nothing(scalar)
                    && !tells_of_field(key)
                    && (!words::split(key).take(8).any(|word| self.graph.knows_key(word))
                        || words::split(key).take(8).any(fits_field))
        };
        let is_for_null = || {
            let mut named = words::split(key).take(8).filter(|word| self.knows(word));
            named.any(|word| self.written(budget).nulls.contains(&folded(word)))
        };
        if !matches!(value, "null" | "[]" | "{}")
            && may_be_value(key, value.trim_matches('"'))
            && is_for_null()
        {
            return true;
        } else if self.expected.absent.is_empty() {
            return false;
        }
        let absent = self.absent.get_or_init(|| Absent::new(&self.expected.absent, self.graph));
        // `"details": "age: 31"` holds the field as text.
        let is_datum = |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) || text.contains('@');
        let has_entry = |text: &str| {
            text.split([',', '，', ';', '；']).any(|part| {
                let entry = part.split_once([':', '：', '=']);
                let figure = part.find(|c: char| c.is_ascii_digit());
                entry.is_some_and(|(name, given)| absent.has(name) && is_datum(given.trim()))
                    || figure.is_some_and(|at| absent.has(part[..at].trim_end_matches(words::is_link_char)))
            })
        };
        // Without a value, `{"field": "email", "reason": …}` only tells of the field.
        let has_value = LazyCell::new(|| value.contains("\"value\"") || value.contains("\"name\""));
        let has_datum = LazyCell::new(|| {
            self.any_member(key, value, &mut |inner, scalar| {
                scalar.is_some_and(is_datum)
                    && !tells_of_field(inner)
                    && !words::means(inner, Sense::Attribute)
            })
        });
        let names_pair = |inner: &str| {
            matches!(inner, "key" | "name")
                || *has_datum
                || matches!(inner, "field" | "label" | "role" | "type") && *has_value
        };
        // `"tax_exempt": true` cannot be an absent number.
        let is_flag = matches!(value, "true" | "false") && !absent.may_take_flag;
        // A key with markup in it may have swallowed its value.
        let is_empty = (is_flag || matches!(value, "null" | "[]" | "{}")) && !key.contains('<');
        // `page` is a word of its own, and no slip for `age`.
        absent.has_misspelt(key) && !words::means(key, Sense::Amount)
            || !is_empty && absent.is_like(key)
            || matches!(key, "contact" | "联系方式") && value.contains('@') && absent.has("email")
            || is_date(value.trim_matches('"')) && absent.has_date_of(key)
            || self.any_member(key, value, &mut |inner, scalar| match scalar {
                Some("null") => false,
                // A list of pairs, such as `{"key": "price", "value": 8}`.
                Some(scalar) if names_pair(inner) && value.starts_with('[') && absent.has(scalar) => true,
                Some(scalar) if has_entry(scalar) => true,
                Some(scalar) if may_be_value(inner, scalar) => absent.is_named_in(inner),
                _ => absent.has(inner),
            })
    }

    /// Whether the member is a list of smaller things, which have keys of their own and under half of the fields.
    fn has_line_items(&self, key: &str, value: &str) -> bool {
        if !value.starts_with('[') || words::means(key, Sense::Outcome) {
            return false;
        }
        let (mut shared, mut has_own) = (HashSet::new(), false);
        self.any_member("", value, &mut |inner, _| {
            match self.knows(inner) {
                true => _ = shared.insert(folded(inner)),
                false => has_own |= !inner.is_empty(),
            }
            false
        });
        has_own && 2 * shared.len() < self.expected.known.len()
    }

    /// Whether a count of what is left can only be of a list's items, going by the first fields.
    fn has_only_lists(&self) -> bool {
        let mut fields =
            self.expected.known.iter().take(8).flat_map(|key| self.graph.fields_named(key).take(8));
        fields.all(|(ty, _)| matches!(ty.core().shape(), Shape::List(_)))
    }

    /// Whether the member corrects a field, as `corrected_price` does, or goes on with a list, as
    /// `more_tags` does, or says that the answer is short.
    pub(super) fn amends_field(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let text = value.trim_matches(['"', '\'']);
        let is_new = |figure: &str| !self.written(budget).numbers.contains_key(figure);
        let is_field_with = |is_mark: &dyn Fn(&str) -> bool| {
            let rest: Vec<_> = words::split(key).take(8).filter(|word| !is_mark(word)).collect();
            rest.len() < words::split(key).take(8).count() && self.knows(&rest.concat())
        };
        let corrects = |word: &str| words::means(word, Sense::Correction);
        let goes_on = |word: &str| {
            words::senses(word).has_any(&[Sense::More, Sense::Continuation])
                || word.bytes().all(|byte| byte.is_ascii_digit())
        };
        let says_more = || {
            let mut rest = words::split(key).skip_while(|word| *word == "has");
            rest.next().is_some_and(|word| words::means(word, Sense::More)) && rest.next().is_none()
        };
        match value {
            "null" | "[]" | "false" => false,
            "true" => {
                words::means(key, Sense::Shortened)
                    || says_more() && self.has_only_lists()
                    || is_field_with(&|word| words::means(word, Sense::Shortened))
            }
            _ if value.starts_with('[') => is_field_with(&corrects) || is_field_with(&goes_on),
            _ if is_field_with(&corrects) => is_new(text),
            _ if words::means(key, Sense::More) && value.parse::<u32>().is_ok_and(|count| count > 0) => {
                self.has_only_lists()
            }
            _ => {
                let remark = if corrects(key) { &format!("{key}: {text}") } else { text };
                LastFigure::of(remark).is_some_and(|last| {
                    last.is_correction(&|| self.graph)
                        && is_new(&last.digits)
                        && (!last.may_be_date() || self.written(budget).has_year)
                })
            }
        }
    }
}
