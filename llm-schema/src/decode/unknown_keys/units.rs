//! Whether an unknown member gives a number another unit or a scale.

use super::Object;
use crate::decode::factors::{Factor, is_large_factor_member, names_exponent, names_factor};
use crate::decode::powers::{is_large, is_near, leading_power, power_of_ten};
use crate::decode::quantities::{Quantities, multiplier, names_decimal};
use crate::decode::remarks::{Claim, claims, stated_unit};
use crate::decode::scalars::is_nothing;
use crate::decode::unit_names::{announced_unit, possible_unit, starts_with_periods};
use crate::locale::currencies::{NAMED_LIKE_OTHERS, other_currencies};
use crate::locale::units::{Dimension, is_mention, whole_mention};
use crate::locale::words::{self, Sense};
use crate::locale::zh::words::PERIODIC_NOUNS;
use crate::schema::graph::Graph;
use crate::schema::names::folded;
use crate::schema::shape::Shape;
use crate::syntax::lexer::Budget;

/// Whether a key is one such as `given_in`, and not `made_in`.
fn says_measured_in(key: &str) -> bool {
    key == "in" || key.strip_suffix("_in").is_some_and(|verb| words::means(verb, Sense::Measuring))
}

/// Whether the text under `unit` is one such as "4B" in an address, and no factor such as "10K" or "1e4".
fn is_door_number(text: &str) -> bool {
    let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    text.len() <= 4
        && text.starts_with(|c| matches!(c, '1'..='9'))
        && digits.trim_end_matches('0') != "1"
        && power_of_ten(text).is_none()
}

fn is_note(key: &str) -> bool {
    matches!(key, "note" | "notes" | "remark" | "comment" | "备注" | "说明")
}

/// The word by which a member names units other than the metric ones, in its text or as a flag.
fn other_system<'t>(key: &'t str, scalar: &'t str) -> Option<&'t str> {
    let flag = key.strip_prefix("is_").unwrap_or(key);
    let word = match scalar {
        "true" => flag,
        "false" if flag == "metric" => "imperial",
        _ => scalar,
    };
    words::means(word, Sense::OtherSystem).then_some(word)
}

/// Whether the text under a key such as `paid_in` may be another unit. Any word in lower case may, as in the
/// comment `// in doubloon`, unless it is known as a circumstance such as "cash".
fn may_be_unit_after_in<'q>(text: &str, quantities: &dyn Fn() -> &'q Quantities<'q>) -> bool {
    let is_word =
        text.bytes().all(|byte| byte.is_ascii_lowercase()) && !words::means(text, Sense::Circumstance);
    possible_unit(text).or(is_word.then_some(text)).is_some_and(|name| quantities().may_differ_from(name))
}

/// Whether a flag says what the comment `// minor units` does.
fn is_other_units_flag<'q>(key: &str, quantities: &dyn Fn() -> &'q Quantities<'q>) -> bool {
    let remark = key.trim_start_matches("is_").replace('_', " ");
    // `has_units` and `normalized_units` name no kind.
    let is_kind = |kind: &str| kind != "has" && !kind.ends_with("ed");
    remark.strip_suffix(" units").is_some_and(is_kind)
        && announced_unit(&remark).is_some_and(|name| quantities().may_differ_from(name))
}

/// An unknown member with a scalar value, at any depth.
struct Scalar<'m, 'q> {
    key: &'m str,
    text: &'m str,
    /// Its key has a field's name in it.
    names_field: bool,
    /// The units of that field, or else of the object's numbers.
    quantities: &'m dyn Fn() -> &'q Quantities<'q>,
}

impl<'a> Object<'a> {
    pub(super) fn changes_unit(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let is_for_units = self.names_unit(key);
        let is_anothers = || self.is_unit_of_unknown(key) || self.has_own_figure(key, value, budget);
        if folded(key) == "convertedfrom" || !is_for_units && is_anothers() {
            return false;
        }
        let names_quantity = |noun| words::names_amount(noun) && !words::means(noun, Sense::Container);
        let is_other_quantity = value.starts_with('{')
            && words::split(key).last().is_some_and(names_quantity)
            || value.starts_with('[') && value.contains('{');
        let is_list_of_words =
            value.starts_with('[') && !value.contains('{') && value.matches('"').nth(3).is_some();
        self.any_member(key, value, &mut |key, scalar| {
            let Some(scalar) = scalar.filter(|scalar| !is_nothing(scalar)) else { return false };
            let mut named = words::split(key).take(8).chain([key]).filter(|word| self.knows(word)).peekable();
            let own = named
                .peek()
                .is_some()
                .then(|| Quantities::of_subject(named.flat_map(|word| self.graph.fields_named(word))));
            let quantities = || own.as_ref().unwrap_or_else(|| self.quantities(budget));
            if is_for_units || self.names_unit(key) {
                // In `"size": {"length": 30, "unit": "cm"}`, the unit is that object's own.
                let is_anothers =
                    is_other_quantity && !is_for_units && quantities().are_of_other_kind(scalar);
                let is_for_no_field = words::any_means(key, Sense::Currency) && quantities().are_no_money();
                let is_address = !is_for_units && is_door_number(scalar);
                return !is_address && !is_anothers && !is_for_no_field && quantities().differ_from(scalar);
            }
            let member = Scalar { key, text: scalar, names_field: own.is_some(), quantities: &quantities };
            self.verdict_of_key(&member, budget)
                .or_else(|| self.verdict_of_text(&member, budget))
                .unwrap_or_else(|| self.claims_other_unit(&member, is_list_of_words, budget))
        })
    }

    /// Whether the member changes a unit, if its key says what its text is: a system, a period or a factor.
    fn verdict_of_key(&self, member: &Scalar<'_, '_>, budget: &Budget) -> Option<bool> {
        let Scalar { key, text, quantities, .. } = *member;
        let is_currency = || {
            let name = other_currencies(text).next();
            NAMED_LIKE_OTHERS.contains(&text) || name.is_some_and(|name| name.span.len() == text.len())
        };
        if says_measured_in(key) && may_be_unit_after_in(text, quantities) {
            Some(true)
        } else if let Some(scale) = multiplier(text).filter(|_| matches!(key, "suffix" | "后缀")) {
            Some(quantities().has_unit() && quantities().conflict_with(&scale, false))
        } else if let Some(system) = other_system(key, text) {
            Some(quantities().are_in_other_system(system))
        } else if self.gives_other_basis(member) || text == "true" && is_other_units_flag(key, quantities) {
            Some(true)
        } else if self.names_period(key)
            && whole_mention(text).is_some_and(|own| quantities().is_own_period(&own))
        {
            Some(false)
        } else if names_factor(key, &|word| self.knows(word))
            && let Some(factor) = power_of_ten(text)
        {
            let is_scale = quantities().has_unit() || is_large(&factor);
            Some(is_scale && quantities().conflict_with(&factor, false))
        } else if is_note(key) && is_currency() {
            Some(quantities().has_other_currency(text))
        } else if self.makes_fraction(key, text, budget) {
            Some(true)
        } else {
            is_large_factor_member(key, text).then(|| quantities().has_unit())
        }
    }

    /// Whether the member changes a unit, if its text is just a unit or a factor.
    fn verdict_of_text(&self, member: &Scalar<'_, '_>, budget: &Budget) -> Option<bool> {
        let Scalar { key, text, quantities, .. } = *member;
        let says_unit = |word| words::means(word, Sense::Unit) || word == "granularity";
        if let Some(unit) = stated_unit(text) {
            Some(quantities().differ_from(unit))
        } else if let Some(factor) = Factor::of(text)
            && factor.scales_answer(&|| self.graph, budget)
        {
            Some(quantities().conflict_with(&factor.scale, false))
        } else if text.len() == 1 && words::split(key).last().is_some_and(says_unit) {
            let units = [text.to_owned(), format!("°{text}")];
            Some(units.iter().flat_map(|unit| claims(unit)).any(|claim| claim.conflicts_with(quantities())))
        } else {
            None
        }
    }

    /// Whether the member, read as a remark, names a unit that a number does not have.
    fn claims_other_unit(&self, member: &Scalar<'_, '_>, is_among_words: bool, budget: &Budget) -> bool {
        let Scalar { key, text, names_field, quantities } = *member;
        // `"in_thousands": true` says it in its key, and so does `"rent_usd": 3` beside `"rent": 3`.
        let repeats_field = names_field && self.written(budget).numbers.contains_key(text);
        let remark = if text == "true" || repeats_field { &key.replace('_', " ") } else { text };
        // One letter is a size or a grade more often, and 万 alone a surname.
        let is_letter = remark.chars().count() == 1
            && remark.starts_with(char::is_alphabetic)
            && (remark.is_ascii() || !quantities().has_unit());
        // Among other words, `CAD` is a skill more often.
        let is_abbreviation = is_among_words && remark.bytes().all(|byte| byte.is_ascii_uppercase());
        let with_letter =
            Claim::of_multiplier(remark).filter(|claim| claim.number.is_some() && quantities().has_unit());
        !is_letter
            && !is_abbreviation
            && claims(remark).into_iter().chain(with_letter).any(|claim| match claim.number {
                None => claim.conflicts_with(quantities()),
                Some(number) => {
                    self.written(budget).numbers.get(number).is_some_and(|key| {
                        claim.conflicts_with(&Quantities::of(self.graph.fields_named(key)))
                    })
                }
            })
    }

    /// Whether the member may be a factor or an exponent for a number with a unit. A power of ten under
    /// that number's name is one, unless the rest of the key says what it is an amount of.
    pub(super) fn may_scale(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let is_number_field = |word: &str| self.knows(word) && !self.graph.never_has_number(word);
        let is_amount = |word: &str| {
            let is_unit = word.len() > 1 && is_mention(word);
            let is_year = word.len() == 4 && word.starts_with(['1', '2']) && !word.ends_with("000");
            words::names_amount(word) || is_unit || is_year || self.graph.knows_key(word)
        };
        // `"revenue": 1200, "revenue_prev": 1000` has two amounts.
        let is_near_value = |figure: &str| {
            let numbers = &self.written(budget).numbers;
            budget.spend(numbers.len());
            !budget.is_spent()
                && numbers.keys().any(|own| {
                    own.parse().is_ok_and(|own| figure.parse().is_ok_and(|figure| is_near(own, figure)))
                })
        };
        self.any_member(key, value, &mut |key, scalar| {
            let Some(scalar) =
                scalar.filter(|scalar| scalar.parse::<f64>().is_ok_and(|number| number != 0.0))
            else {
                return false;
            };
            if names_exponent(key, &|word| self.knows(word)) {
                return self.quantities(budget).has_unit();
            }
            // `"price": 1999, "decimals": 2` is 19.99.
            if words::means(key, Sense::DecimalPlaces) {
                return self.quantities(budget).are_money() && !self.written(budget).has_fraction;
            }
            let Some(power) = leading_power(scalar).filter(is_large) else { return false };
            // The noun of `price_per_ton` comes first.
            let noun = words::split(key).take_while(|word| !matches!(*word, "per" | "of" | "in")).last();
            let is_unexplained = words::split(key).any(is_number_field)
                && !noun.is_some_and(is_amount)
                && !is_near_value(scalar);
            // Inside another member, `x` is a coordinate.
            let is_multiple = words::split(key).all(|word| words::means(word, Sense::Multiple))
                && (key.len() > 1 || !value.starts_with(['{', '[']));
            let quantities = self.quantities(budget);
            (is_unexplained || is_multiple || words::any_means(key, Sense::Scaling))
                && quantities.has_unit()
                && quantities.conflict_with(&power, false)
                && !self.written(budget).numbers.contains_key(scalar)
        })
    }

    /// Whether a member makes a sum one for another period or measure: `"type": "年租"`, `"计价方式": "按平方米"`.
    fn gives_other_basis(&self, member: &Scalar<'_, '_>) -> bool {
        let Scalar { key, text, names_field, quantities } = *member;
        // `"parking": "年租"` is about something else.
        let is_about_fields = || {
            names_field
                || text.ends_with('薪')
                || words::senses(key).has_any(&[Sense::Class, Sense::Annotation])
        };
        let is_for_period = self.names_period(key);
        // `"deposit_type": "months"` and `"说明": "押金按月数计"` make a sum a number of months.
        let counts_periods = || {
            starts_with_periods(&text.rsplit('按').next().unwrap_or(text).replace('_', " "))
                && quantities().have_dimension(Dimension::Money)
                && !quantities().have_dimension(Dimension::Time)
        };
        if !is_for_period && is_about_fields() && counts_periods() {
            return true;
        }
        (is_for_period || text.ends_with(|c| PERIODIC_NOUNS.contains(c)) && is_about_fields())
            && quantities().are_for_other_period(text)
            || (is_for_period || key.starts_with('计')) && quantities().have_other_basis(text)
    }

    /// Whether the member is a quantity of its own, such as `"population": {"value": 1296, "unit": "万人"}`.
    fn has_own_figure(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let is_about_fields =
            |word| self.knows(word) || words::senses(word).has_any(&[Sense::Container, Sense::Figure]);
        value.starts_with('{')
            && !words::split(key).any(is_about_fields)
            && self.any_member(key, value, &mut |inner, scalar| {
                let figure =
                    scalar.filter(|scalar| scalar.parse::<f64>().is_ok() && power_of_ten(scalar).is_none());
                words::means(inner, Sense::Figure)
                    && figure.is_some_and(|figure| !self.written(budget).numbers.contains_key(figure))
            })
    }

    /// Whether a member says that a percentage is written as a fraction of one.
    fn makes_fraction(&self, key: &str, scalar: &str, budget: &Budget) -> bool {
        let remark = match (scalar, words::split(key).last()) {
            ("true", Some(word)) => word,
            ("false", Some("percent" | "percentage")) => "decimal",
            _ => scalar,
        };
        (names_decimal(remark) || words::starts_with(remark, Sense::Fraction)) && {
            let numbers = &self.written(budget).numbers;
            budget.spend(numbers.len());
            numbers.iter().any(|(number, key)| {
                !budget.is_spent()
                    && Quantities::of(self.graph.fields_named(key)).are_other_fraction(remark, number)
            })
        }
    }

    /// Whether a key is one such as `salary_unit`, beside a `salary` that is unknown too.
    fn is_unit_of_unknown(&self, key: &str) -> bool {
        let owner: String = words::split(key).filter(|word| !words::means(word, Sense::Unit)).collect();
        let all = || self.unknown.iter().map(|member| folded(&member.key.text)).collect();
        folded(&owner) != folded(key) && self.unknown_keys.get_or_init(all).contains(&folded(&owner))
    }

    /// Whether a key is one such as `period` or `salary_period`, and not `bonus_period`.
    fn names_period(&self, key: &str) -> bool {
        let belongs = |word| {
            words::means(word, Sense::Period) || word == "pay" || word.starts_with('计') || self.knows(word)
        };
        words::any_means(key, Sense::Period) && words::split(key).all(belongs)
    }

    /// Whether a key is one such as `unit`, `currency_code` or `deposit_unit`.
    fn names_unit(&self, key: &str) -> bool {
        let is_understood =
            |word| words::senses(word).has_any(&[Sense::Unit, Sense::UnitQualifier]) || self.knows(word);
        // `unit_price` is a price.
        let is_price = key.to_lowercase().ends_with("price");
        let is_in =
            key.strip_suffix("_in").is_some_and(|noun| self.knows(noun) || words::means(noun, Sense::Figure));
        is_in
            || words::means(key, Sense::Currency)
            || words::any_means(key, Sense::Unit) && words::split(key).all(is_understood) && !is_price
    }

    /// The units of the object's own numbers; or of all, if it has objects inside.
    fn quantities(&self, budget: &Budget) -> &Quantities<'a> {
        self.quantities.get_or_init(|| {
            let graph: &'a Graph = self.graph;
            let fields = || self.expected.known.iter().flat_map(|key| graph.fields_named(key));
            let is_nested = fields().any(|(ty, _)| match ty.core().shape() {
                Shape::List(_) | Shape::Map => ty.core().child(0).has_keys(),
                _ => ty.has_keys(),
            });
            if is_nested { Quantities::all(graph, budget) } else { Quantities::of(fields()) }
        })
    }
}
