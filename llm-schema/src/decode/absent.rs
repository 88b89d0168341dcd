//! The fields that an object lacks, and whether an unknown key may be one of them.

use std::collections::{HashMap, HashSet};

use crate::locale::synonyms::synonyms;
use crate::locale::units::is_mention;
use crate::locale::words::{Sense, is_han, senses, split, stem};
use crate::schema::graph::{Graph, Type};
use crate::schema::names::{folded, is_misspelling, shortenings};
use crate::schema::shape::Shape;
use crate::schema::shared::Text;

pub(super) struct Absent<'a> {
    keys: &'a [Text],
    /// The keys and short Chinese descriptions, each as one run of words.
    names: HashSet<String>,
    /// Every run of words in those.
    parts: HashSet<String>,
    /// The sorted words of each key that has several.
    unordered: HashSet<Vec<String>>,
    /// The other word of each key for a date: the "due" of `due_date`.
    dated: HashSet<String>,
    /// The keys of the objects that the absent fields would hold.
    inner: HashSet<String>,
    /// One of the fields may be a boolean, or hold one.
    pub may_take_flag: bool,
    /// The keys by what is left of them without up to two characters, if there are many.
    by_shortening: HashMap<String, Vec<&'a Text>>,
}

/// Up to this many keys, comparing with each is quicker than an index.
const FEW: usize = 24;
/// Only so many words of a name count, and so many in a run.
const MOST_WORDS: usize = 24;
const LONGEST_RUN: usize = 8;

/// A name's words, in a form that `price`, `prices` and `pricing` share. Each Chinese character is one.
fn words(name: &str) -> Vec<String> {
    let each = split(name).flat_map(|word| match word.starts_with(is_han) {
        true => word.chars().take(MOST_WORDS).map(String::from).collect(),
        false => vec![stem(word.strip_suffix("ing").filter(|verb| verb.len() > 3).unwrap_or(word))],
    });
    each.take(MOST_WORDS).collect()
}

/// A Latin name's telling words in the order of the alphabet, so that `number_of_employees` is `employee_count`.
fn sorted_words(name: &str) -> Vec<String> {
    let usual = |word: &str| match &*word.to_ascii_lowercase() {
        "of" | "the" | "in" | "for" => None,
        "number" | "num" | "no" => Some(stem("count")),
        word => word.is_ascii().then(|| stem(word)),
    };
    let mut words: Vec<_> = split(name).take(LONGEST_RUN).filter_map(usual).collect();
    words.sort();
    words
}

fn runs(words: &[String]) -> impl Iterator<Item = String> {
    (1..=LONGEST_RUN).flat_map(|len| words.windows(len)).map(<[_]>::concat)
}

/// The ways to spell the noun that a key such as `directed_by` stands for.
fn agents(key: &str) -> impl Iterator<Item = String> {
    let verb = folded(key).strip_suffix("edby").map(str::to_owned);
    verb.into_iter().flat_map(|verb| ["er", "or", ""].map(|ending| format!("{verb}{ending}")))
}

impl<'a> Absent<'a> {
    pub fn new(keys: &'a [Text], graph: &Graph) -> Self {
        let (mut names, mut parts, mut inner) = (HashSet::new(), HashSet::new(), HashSet::new());
        let mut by_shortening = HashMap::<_, Vec<_>>::new();
        let (mut unordered, mut dated) = (HashSet::new(), HashSet::new());
        for key in keys {
            let own = sorted_words(key);
            let is_date = |word: &String| *word == stem("date");
            if own.len() == 2 && own.iter().any(is_date) {
                dated.extend(own.iter().filter(|word| !is_date(word)).cloned());
            }
            unordered.extend((own.len() > 1).then_some(own));
            let fields = || graph.fields_named(key).take(FEW);
            let descriptions =
                fields().filter_map(|(_, field)| field.description.split(|c| !is_han(c)).next());
            for name in descriptions.filter(|name| name.chars().count() > 1).chain([&**key]).map(words) {
                parts.extend(runs(&name).filter(|run| run.chars().count() > 1));
                names.insert(name.concat());
            }
            let inside = fields().flat_map(|(ty, _)| Type::keyed_fields(ty.core()));
            inner.extend(inside.map(|(_, field)| folded(&field.name)));
            for shorter in (keys.len() > FEW).then(|| shortenings(key)).into_iter().flatten() {
                by_shortening.entry(shorter).or_default().push(key);
            }
        }
        let is_text_or_number =
            |ty: Type<'_>| ty.core().shape().is_number() || matches!(ty.core().shape(), Shape::Text(_));
        let may_take_flag = keys.iter().any(|key| {
            let mut fields = graph.fields_named(key).take(FEW).peekable();
            fields.peek().is_none() || !fields.all(|(ty, _)| is_text_or_number(ty))
        });
        Self { may_take_flag, keys, names, parts, unordered, dated, inner, by_shortening }
    }

    pub fn has(&self, key: &str) -> bool {
        self.names.contains(&words(key).concat())
    }

    /// Whether an absent field's name is the key, or some of its words.
    pub fn is_named_in(&self, key: &str) -> bool {
        self.has(key) || runs(&words(key)).any(|run| self.names.contains(&run))
    }

    /// Whether the key has a word such as the "due" of an absent `due_date`.
    pub fn has_date_of(&self, key: &str) -> bool {
        sorted_words(key).iter().any(|word| self.dated.contains(word))
    }

    /// Whether the key has an absent field's words in another order, and at most one more.
    fn has_reordered(&self, key: &str) -> bool {
        let words = sorted_words(key);
        let without = |index: usize| [&words[..index], &words[index + 1..]].concat();
        self.unordered.contains(&words)
            || (0..words.len()).any(|index| self.unordered.contains(&without(index)))
    }

    /// Whether the word is an absent field's name run together with a known one, as `taxamount` is and `mileage` not.
    fn is_in_compound(&self, word: &str) -> bool {
        let word = word.to_ascii_lowercase();
        let is_name = |part: &str| part.len() > 2 && self.names.contains(&stem(part));
        let is_known = |part: &str| {
            let is_noun = |noun: &str| senses(noun).has_any(&[Sense::Amount, Sense::Overall, Sense::Items]);
            part.len() > 2 && (is_noun(part) || is_noun(&format!("{part}s")) || part == "sales")
        };
        word.char_indices().take(MOST_WORDS).map(|(at, _)| word.split_at(at)).any(|(head, tail)| {
            let is_unit = || tail.len() > 2 && is_mention(tail.strip_prefix("in").unwrap_or(tail));
            is_name(head) && (is_known(tail) || is_unit()) || is_name(tail) && is_known(head)
        })
    }

    pub fn has_misspelt(&self, key: &str) -> bool {
        match self.keys.len() > FEW {
            true => shortenings(key)
                .filter_map(|shorter| self.by_shortening.get(&shorter))
                .flatten()
                .any(|name| is_misspelling(key, name)),
            false => self.keys.iter().any(|name| is_misspelling(key, name)),
        }
    }

    /// Whether the key is an absent field's name with more around it or in another order, a part of that name,
    /// a synonym for it, or a key of the object that the field would hold.
    pub fn is_like(&self, key: &str) -> bool {
        let words = words(key);
        let glued = |word: &String| {
            let splits = word.char_indices().take(MOST_WORDS).map(|(at, _)| word.split_at(at));
            splits.flat_map(|(head, tail)| [head, tail]).any(|part| {
                part.len() > 3 && self.names.contains(part)
                    || part.len() > 4 && self.names.contains(&stem(part))
            })
        };
        runs(&words).any(|run| self.names.contains(&run))
            || self.parts.contains(&words.concat())
            || self.has_reordered(key)
            || self.inner.contains(&folded(key))
            || words.iter().any(glued)
            || split(key).take(MOST_WORDS).any(|word| self.is_in_compound(word))
            || agents(key).any(|agent| self.has(&agent))
            || synonyms(&folded(key)).any(|name| self.has(name))
    }
}
