//! Keys that no field took. What becomes of one is known only at the end of its object.

mod answers;
mod fields;
mod levels;
mod units;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use self::answers::is_blank;
use self::levels::Inner;
pub(crate) use self::levels::Strays;
use super::absent::Absent;
use super::corrections::is_year;
use super::decoder::Decoder;
use super::quantities::Quantities;
use crate::error::change::Change;
use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::schema::graph::Graph;
use crate::schema::names::{folded, nearest};
use crate::schema::shared::Text;
use crate::syntax::key::Key;
use crate::syntax::lexer::{Budget, Grammar, Guards, Lexer};
use crate::syntax::lookahead::Bracket;
use crate::syntax::markup::Enclosure;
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
        has_numbered_answer: OnceCell::new(),
        is_flat: OnceCell::new(),
        inner: OnceCell::new(),
    };
    let mut all_dropped = true;
    for UnknownMember { key, value } in unknown {
        let (mark, is_reported) = (decoder.mark(), decoder.log.keeps_issues());
        let changes_unit =
            (may_drop || is_reported) && object.changes_unit(&key.text, value, &decoder.lexer.budget);
        let may_scale =
            may_drop && !changes_unit && object.may_scale(&key.text, value, &decoder.lexer.budget);
        // Another variant may have failed on this member, and a poorer one must not win by dropping it.
        let is_other_variants = || {
            decoder.scope.alternative == Some(start)
                && value.starts_with(['{', '['])
                && object.graph.knows_key(&key.text)
        };
        if may_drop
            && !changes_unit
            && !may_scale
            && !key.is_doubtful
            && !is_other_variants()
            && !object.may_hold_field(&key.text, value, &decoder.lexer.budget)
            && !object.belongs_inside(&key.text, value, &decoder.lexer.budget)
            && !object.amends_field(&key.text, value, &decoder.lexer.budget)
            && !object.holds_other_answer(&key.text, value)
            && !object.reports_failure(&key.text, value, &decoder.lexer.budget)
        {
            decoder.note(Change::DroppedKey, value);
            Strays::keep(decoder, start, &key.text, value);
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
    has_numbered_answer: OnceCell<bool>,
    is_flat: OnceCell<bool>,
    inner: OnceCell<Vec<Inner>>,
}

/// What an object has under its fields' keys.
#[derive(Default)]
struct Written {
    /// The key of each number, by its digits.
    numbers: HashMap<String, String>,
    /// The fields that were written as null.
    nulls: HashSet<String>,
    has_year: bool,
    has_fraction: bool,
    /// One of the values is no zero or blank.
    has_data: bool,
}

impl<'a> Object<'a> {
    fn knows(&self, key: &str) -> bool {
        let known = || self.expected.known.iter().map(|name| folded(name)).collect();
        self.graph.knows_key(key) && self.known.get_or_init(known).contains(&folded(key))
    }

    fn written(&self, budget: &Budget) -> &Written {
        self.written.get_or_init(|| {
            let mut written = Written::default();
            budget.spend(self.text.len());
            self.any_member("", self.text, &mut |key, scalar| {
                let scalar = scalar.filter(|_| self.graph.knows_key(key));
                written.has_data |= scalar.is_some_and(|scalar| !is_blank(scalar));
                match scalar.filter(|_| self.knows(key)) {
                    Some("null") => _ = written.nulls.insert(folded(key)),
                    Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => {
                        written.has_year |= is_year(number);
                        written.has_fraction |= number.contains('.');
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
