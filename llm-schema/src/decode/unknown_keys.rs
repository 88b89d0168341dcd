//! Keys that no field took. What becomes of one is known only at the end of its object.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::absent::Absent;
use super::corrections::corrected_figure;
use super::decoder::Decoder;
use super::factors::{Factor, is_large_factor_member, names_exponent, names_factor};
use super::powers::{is_large, leading_power, power_of_ten};
use super::quantities::Quantities;
use super::remarks::{Claim, claims, stated_unit};
use super::scalars::is_nothing;
use crate::error::change::Change;
use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::locale::units::mentions;
use crate::locale::words::{self, Sense};
use crate::schema::graph::Graph;
use crate::schema::names::{folded, nearest};
use crate::schema::shape::Shape;
use crate::schema::shared::Text;
use crate::syntax::lexer::{Budget, Grammar, Guards, Lexer};
use crate::syntax::lookahead::Bracket;
use crate::syntax::markup::Enclosure;
use crate::syntax::punctuation::Key;
use crate::syntax::token::Token;

/// An unknown key, and the text of its value.
pub(crate) struct UnknownMember<'a> {
    pub key: Key<'a>,
    pub value: &'a str,
}

/// What an object's readers expected of it.
#[derive(Default)]
pub(crate) struct Expected {
    pub known: Vec<Text>,
    /// The keys of the fields that were not written.
    pub absent: Vec<Text>,
    pub denies_unknown: bool,
}

/// Drops or refuses each unknown member of the object that was read from `start`. `has_known`
/// says whether any of its keys was taken.
#[cold]
pub(crate) fn drop_or_refuse(
    decoder: &mut Decoder<'_>,
    start: usize,
    unknown: &[UnknownMember<'_>],
    expected: &Expected,
    has_known: bool,
) -> Option<()> {
    let may_drop = decoder.leniency.drop_unknown && has_known && !expected.denies_unknown;
    let object = Object {
        text: decoder.lexer.since(start),
        expected,
        unknown,
        graph: decoder.schema.graph(),
        grammar: Grammar {
            guards: Guards::default(),
            enclosure: Enclosure::default(),
            ..decoder.lexer.grammar
        },
        known: OnceCell::new(),
        unknown_keys: OnceCell::new(),
        absent: OnceCell::new(),
        quantities: OnceCell::new(),
        written: OnceCell::new(),
    };
    let mut all_dropped = true;
    for UnknownMember { key, value } in unknown {
        let (mark, is_reported) = (decoder.mark(), decoder.log.keeps_issues());
        let changes_unit =
            (may_drop || is_reported) && object.changes_unit(&key.text, value, &decoder.lexer.budget);
        let may_scale = may_drop && object.may_scale(&key.text, value, &decoder.lexer.budget);
        if may_drop
            && !changes_unit
            && !may_scale
            && !key.is_doubtful
            && !object.may_hold_field(&key.text, value, &decoder.lexer.budget)
            && !object.amends_field(&key.text, value, &decoder.lexer.budget)
        {
            decoder.note(Change::DroppedKey, value);
        } else {
            all_dropped = false;
            let problem = match is_reported {
                true if changes_unit => Problem::UnitInKey,
                true if may_scale => Problem::PossibleScale,
                true => Problem::UnknownField {
                    nearest: nearest(&key.text, &expected.absent)
                        .or(nearest(&key.text, &expected.known))
                        .cloned(),
                    known: expected.known.clone(),
                },
                false => Problem::UnknownField { nearest: None, known: Vec::new() },
            };
            decoder.fault::<()>(problem, key.at, Some(value));
        }
        decoder.nest(mark, || Segment::written(&key.text));
    }
    all_dropped.then_some(())
}

/// An object with unknown keys. What is known of it is worked out once, when a key needs it.
struct Object<'a> {
    text: &'a str,
    expected: &'a Expected,
    unknown: &'a [UnknownMember<'a>],
    graph: &'a Graph,
    grammar: Grammar<'a>,
    known: OnceCell<HashSet<String>>,
    unknown_keys: OnceCell<HashSet<String>>,
    absent: OnceCell<Absent<'a>>,
    quantities: OnceCell<Quantities<'a>>,
    written: OnceCell<Written>,
}

/// What an object has under its fields' keys.
#[derive(Default)]
struct Written {
    /// The key of each number, by its digits.
    numbers: HashMap<String, String>,
    /// The fields that were written as null.
    nulls: HashSet<String>,
}

impl<'a> Object<'a> {
    fn knows(&self, key: &str) -> bool {
        let known = || self.expected.known.iter().map(|name| folded(name)).collect();
        self.graph.knows_key(key) && self.known.get_or_init(known).contains(&folded(key))
    }

    fn may_hold_field(&self, key: &str, value: &str, budget: &Budget) -> bool {
        // `{"name": "tool", "arguments": {"name": "甲"}}` has its answer inside.
        let holds_answer = || {
            value.contains('{')
                && words::means(key, Sense::Container)
                && self.any_member(key, value, &mut |inner, _| self.knows(inner))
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
            let takes_text = |word: &str| self.graph.never_has_number(&word.to_lowercase());
            is_figure(scalar)
                || !is_nothing(scalar)
                    && !words::any_means(key, Sense::Annotation)
                    && (!words::split(key).take(8).any(|word| self.graph.knows_key(word))
                        || words::split(key).take(8).any(takes_text))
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
        let has_entry = |text: &str| {
            let mut entries =
                text.split([',', '，', ';', '；']).filter_map(|part| part.split_once([':', '：', '=']));
            entries.any(|(name, given)| absent.has(name) && !is_nothing(given.trim()))
        };
        // A key with markup in it may have swallowed its value.
        let is_empty = matches!(value, "null" | "[]" | "{}") && !key.contains('<');
        // `page` is a word of its own, and no slip for `age`.
        absent.has_misspelt(key) && !words::means(key, Sense::Amount)
            || !is_empty && absent.is_like(key)
            || self.any_member(key, value, &mut |inner, scalar| match scalar {
                Some("null") => false,
                // A list of pairs, such as `{"key": "price", "value": 8}`.
                Some(scalar)
                    if matches!(inner, "key" | "name") && value.starts_with('[') && absent.has(scalar) =>
                {
                    true
                }
                Some(scalar) if has_entry(scalar) => true,
                Some(scalar) if may_be_value(inner, scalar) => absent.is_named_in(inner),
                _ => absent.has(inner),
            })
    }

    /// Whether the member corrects a field, as `corrected_price` does, or goes on with a list, as
    /// `more_tags` does, or says that the answer is short.
    fn amends_field(&self, key: &str, value: &str, budget: &Budget) -> bool {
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
        match value {
            "null" | "[]" | "false" => false,
            "true" => words::any_means(key, Sense::Shortened),
            _ if value.starts_with('[') => is_field_with(&corrects) || is_field_with(&goes_on),
            _ if is_field_with(&corrects) => is_new(text),
            _ => {
                let remark = if corrects(key) { &format!("{key}: {text}") } else { text };
                corrected_figure(remark, &|| self.graph)
                    .is_some_and(|figure| text != figure && is_new(figure))
            }
        }
    }

    fn changes_unit(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let is_for_units = self.names_unit(key);
        if !is_for_units && self.is_unit_of_unknown(key) {
            return false;
        }
        let is_nested = value.starts_with(['{', '[']);
        self.any_member(key, value, &mut |key, scalar| {
            let Some(scalar) = scalar.filter(|scalar| !is_nothing(scalar)) else { return false };
            let mut named = words::split(key).take(8).chain([key]).filter(|word| self.knows(word)).peekable();
            let own = named
                .peek()
                .is_some()
                .then(|| Quantities::of(named.flat_map(|word| self.graph.fields_named(word))));
            let quantities = || own.as_ref().unwrap_or_else(|| self.quantities(budget));
            if is_for_units || self.names_unit(key) {
                return quantities().differ_from(scalar);
            } else if words::means(scalar, Sense::OtherSystem) {
                return quantities().are_in_other_system(scalar);
            } else if words::any_means(key, Sense::Period) && quantities().are_for_other_period(scalar) {
                return true;
            } else if names_factor(key, &|word| self.knows(word))
                && let Some(factor) = power_of_ten(scalar)
            {
                // A small "coefficient" inside another member is that member's.
                let is_for_answer = !is_nested || own.is_some() || words::any_means(key, Sense::Scaling);
                let is_scale = is_large(&factor) || is_for_answer && quantities().has_unit();
                return is_scale && quantities().conflict_with(&factor, false);
            }
            if is_large_factor_member(key, scalar) {
                return quantities().has_unit();
            }
            let says_unit = || words::split(key).last().is_some_and(|word| words::means(word, Sense::Unit));
            if let Some(unit) = stated_unit(scalar) {
                return quantities().differ_from(unit);
            } else if let Some(factor) = Factor::of(scalar)
                && factor.scales_answer(&|| self.graph, budget)
            {
                return quantities().conflict_with(&factor.scale, false);
            } else if scalar.len() == 1 && says_unit() {
                let units = [scalar.to_owned(), format!("°{scalar}")];
                return units
                    .iter()
                    .flat_map(|unit| claims(unit))
                    .any(|claim| claim.conflicts_with(quantities()));
            }
            // `"in_thousands": true` says it in its key, and so does `"rent_usd": 3` beside `"rent": 3`.
            let repeats_field = own.is_some() && self.written(budget).numbers.contains_key(scalar);
            let remark = if scalar == "true" || repeats_field { &key.replace('_', " ") } else { scalar };
            // One letter is a size or a grade more often, and 万 alone a surname.
            let is_letter = remark.chars().count() == 1
                && remark.starts_with(char::is_alphabetic)
                && (remark.is_ascii() || !quantities().has_unit());
            // In a list, `CAD` is a skill more often.
            let is_abbreviation =
                value.starts_with('[') && remark.bytes().all(|byte| byte.is_ascii_uppercase());
            let with_letter = Claim::of_multiplier(remark)
                .filter(|claim| claim.number.is_some() && quantities().has_unit());
            !is_letter
                && !is_abbreviation
                && claims(remark).into_iter().chain(with_letter).any(|claim| match claim.number {
                    None => claim.conflicts_with(quantities()),
                    Some(number) => self.written(budget).numbers.get(number).is_some_and(|key| {
                        claim.conflicts_with(&Quantities::of(self.graph.fields_named(key)))
                    }),
                })
        })
    }

    /// Whether the member may be a factor or an exponent for a number with a unit. A power of ten under
    /// that number's name is one, unless the rest of the key says what it is an amount of.
    fn may_scale(&self, key: &str, value: &str, budget: &Budget) -> bool {
        let is_number_field = |word: &str| self.knows(word) && !self.graph.never_has_number(word);
        let is_amount = |word: &str| {
            let is_unit = mentions(word).any(|unit| unit.span.len() == word.len() && word.len() > 1);
            words::names_amount(word) || is_unit || self.graph.knows_key(word)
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
            let Some(power) = leading_power(scalar).filter(is_large) else { return false };
            // The noun of `price_per_ton` comes first.
            let noun = words::split(key).take_while(|word| !matches!(*word, "per" | "of" | "in")).last();
            let is_unexplained = words::split(key).any(is_number_field) && !noun.is_some_and(is_amount);
            let is_multiple = words::split(key).all(|word| words::means(word, Sense::Multiple));
            let quantities = self.quantities(budget);
            (is_unexplained || is_multiple || words::any_means(key, Sense::Scaling))
                && quantities.has_unit()
                && quantities.conflict_with(&power, false)
                && !self.written(budget).numbers.contains_key(scalar)
        })
    }

    /// Whether a key is one such as `salary_unit`, beside a `salary` that is unknown too.
    fn is_unit_of_unknown(&self, key: &str) -> bool {
        let owner: String = words::split(key).filter(|word| !words::means(word, Sense::Unit)).collect();
        let all = || self.unknown.iter().map(|member| folded(&member.key.text)).collect();
        folded(&owner) != folded(key) && self.unknown_keys.get_or_init(all).contains(&folded(&owner))
    }

    /// Whether a key is one such as `unit`, `currency_code` or `deposit_unit`.
    fn names_unit(&self, key: &str) -> bool {
        let is_understood =
            |word| words::senses(word).has_any(&[Sense::Unit, Sense::UnitQualifier]) || self.knows(word);
        // `unit_price` is a price.
        let is_price = key.to_lowercase().ends_with("price");
        let is_in = key.strip_suffix("_in").is_some_and(|field| self.knows(field));
        is_in || words::any_means(key, Sense::Unit) && words::split(key).all(is_understood) && !is_price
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

    fn written(&self, budget: &Budget) -> &Written {
        self.written.get_or_init(|| {
            let mut written = Written::default();
            budget.spend(self.text.len());
            self.any_member("", self.text, &mut |key, scalar| {
                match scalar.filter(|_| self.knows(key)) {
                    Some("null") => _ = written.nulls.insert(folded(key)),
                    Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => {
                        written.numbers.insert(number.to_owned(), key.to_owned());
                    }
                    _ => {}
                }
                false
            });
            written
        })
    }

    /// Whether `is_wanted` holds of a member or of any inside it. It gets each key, with the text of
    /// its value if that is a scalar.
    fn any_member(
        &self,
        key: &str,
        value: &str,
        is_wanted: &mut dyn FnMut(&str, Option<&str>) -> bool,
    ) -> bool {
        visit(&mut Lexer::new(value, self.grammar, 0), key, is_wanted) == Some(true)
    }
}

fn visit(
    lexer: &mut Lexer<'_>,
    key: &str,
    is_wanted: &mut dyn FnMut(&str, Option<&str>) -> bool,
) -> Option<bool> {
    let start = lexer.pos;
    let bracket = match lexer.token()? {
        Token::Container(bracket) => bracket,
        Token::Text(text) if text.starts_with('{') && lexer.depth == 0 => {
            let encoded = visit(&mut Lexer::new(&text, lexer.grammar, 0), key, is_wanted);
            return Some(encoded == Some(true) || is_wanted(key, Some(&text)));
        }
        Token::Text(text) => return Some(is_wanted(key, Some(text.trim()))),
        _ => return Some(is_wanted(key, Some(lexer.since(start)))),
    };
    let (mut open, mut is_found) = (lexer.open(bracket), is_wanted(key, None));
    while !is_found && bracket == Bracket::Square && lexer.next_item(&mut open) {
        is_found = visit(lexer, key, is_wanted)?;
    }
    while !is_found && bracket == Bracket::Curly && lexer.next_member(&mut open) {
        let inner = lexer.key(open)?;
        is_found = visit(lexer, &inner.text, is_wanted)?;
    }
    Some(is_found)
}
