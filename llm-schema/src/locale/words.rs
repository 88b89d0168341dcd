//! The words that are read: what each one means, in any language.
//!
//! A word that is missing here is not understood, and what is not understood is never trusted. So
//! the lists that make a reader accept something are the ones that matter.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::figures::starts_with_word;
use super::{en, zh};

/// What a word says. One word may have several senses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sense {
    /// There is no value: "N/A".
    NoValue,
    /// There is one, but it is not told: "negotiable".
    Withheld,
    /// There is none, which for a boolean may as well mean false: 无.
    Absent,
    Yes,
    No,
    /// Holds an answer: "result".
    Container,
    /// Does so even as a variable's name, where "body" holds any text: "result".
    Outcome,
    /// Does so only as a key: "analysis".
    Report,
    /// Stands beside such a word and changes nothing: "final".
    Qualifier,
    /// Says that what came before was not the answer yet.
    Final,
    /// Leads from reasons to their result: "therefore".
    Conclusion,
    /// Names a list's items, whatever their type: "records".
    Items,
    /// Beside such a name, says that these are the items that were asked for: "recommended".
    Chosen,
    /// Labels one word of a choice: "category".
    Class,
    /// Holds something other than the answer: "example".
    Aside,
    /// Labels what an answer is made from: "given".
    Source,
    /// Labels the shape of an answer: "template".
    Format,
    Reasoning,
    /// Holds one raw argument of a tool call.
    Parameter,
    /// Markup that says nothing of its content: HTML's formatting, and a chat template's tokens.
    Formatting,
    Begin,
    End,
    /// A list goes on: "etc".
    More,
    /// Beside a list's name, says that these are more of its items: "additional".
    Continuation,
    /// As a key that is true, says that the answer lacks a part: "truncated".
    Shortened,
    /// As a key, says why there is no answer: "error".
    Failure,
    /// Beside a field's name, makes a key one that tells of the field: "note".
    Annotation,
    /// Names what anything may have of its own: "id".
    Attribute,
    /// Joins a field's name to its value in a sentence: 是.
    Link,
    /// Beside a field's name, leaves it that field: "overall", "her".
    Overall,
    /// Names the unit of other values: "currency".
    Unit,
    /// Does so for sums of money only.
    Currency,
    /// May stand beside a word for a unit in a key: "code".
    UnitQualifier,
    /// Names a scale if its value is a power of ten, and anything else otherwise: "factor".
    Factor,
    /// May stand beside that in a key: "by".
    FactorQualifier,
    /// So may this, which also says that a small factor is no weight: "conversion".
    Scaling,
    /// As a whole key, names a scale if its value is a large power of ten: "times".
    Multiple,
    /// Beside a field's name or 10, names the exponent of a scale: "pow".
    Exponent,
    /// As a key, says where the point goes in a whole number: "decimals".
    DecimalPlaces,
    /// Says that a factor makes a number smaller: "divided".
    Division,
    /// Says that a factor has been applied: "already".
    Applied,
    /// Says that a factor need not be: "no need".
    Needless,
    /// Names a figure that stands for itself, and scales no other: "quantity".
    Amount,
    /// Stands for any of an answer's numbers: "figures".
    Figure,
    /// Speaks of digits that a number lacks: "zeros".
    Zeros,
    /// Comes just before a unit that other values are in: "in".
    UnitCue,
    /// Comes after "in" and is no unit: "stock".
    Circumstance,
    /// Comes before "in" and a unit: "quoted".
    Measuring,
    /// Stands for a minus sign: "below zero".
    Negative,
    /// Tells how sure a figure is or what it covers, and is no unit: "approx".
    Remark,
    /// Says that a value is only supposed: "maybe".
    Doubt,
    /// Opens a clause that what follows depends on: "unless".
    Condition,
    /// Does so for what is not the case: "suppose".
    Supposition,
    /// Makes a condition one on the act of answering: "mistaken".
    Answering,
    /// Opens a phrase that says when or for what something holds: "during".
    Preposition,
    /// Makes such a phrase one that only names a source, sums up or passes on: "reference".
    Discourse,
    /// Opens a clause about what was just said: "that was".
    BackReference,
    /// In such a clause, leaves a figure as it is: "included".
    Settled,
    /// Makes a number a bound: "at least".
    Bound,
    /// Takes back what was written: "actually".
    Correction,
    /// Does so whatever follows it: "wait".
    Retraction,
    /// Opens a sentence that offers another answer: "alternatively".
    SecondThought,
    /// Before a number or a letter, names one of several answers: "option".
    Alternative,
    /// Takes back all of an answer: "scratch that".
    Withdrawal,
    /// Says that a figure was put into another unit: "converted".
    Conversion,
    /// Before an answer, says that its figures will be: "need to convert".
    Plan,
    /// Makes such a plan doubtful, or leaves it to the reader: "if".
    Caveat,
    /// Opens an offer of another answer: "if you want".
    Offer,
    /// Says that what follows is not so, or not yet: "not".
    Negation,
    /// Comes before a value that is denied: "cannot".
    Denial,
    /// May stand between the two: "return".
    Stating,
    /// Comes before a value that only illustrates a point: "such as".
    Instance,
    /// May do so, or present the answer: "for example".
    Example,
    /// Opens a clause that asks for the input, or says that there was none: "please".
    Request,
    /// Says that a share is no percentage: "as a decimal".
    Fraction,
    /// Says that a figure is for all of something: "in total".
    Whole,
    /// Says that it is for one of them: "each".
    Each,
    /// As a key, names the span of time that a sum is for: "period".
    Period,
    /// Before "units", names those that a field would have anyway: "metric".
    Standard,
    /// Names units other than the metric ones: "imperial".
    OtherSystem,
    /// Labels what the model tells its user, apart from its reasoning: "response".
    Reply,
    /// Labels an answer, where "data" may label what it is made from: "result".
    Solution,
    /// Starts the name of a tool that does something else than answer: "write".
    Action,
    /// Says that a value only holds a place: "dummy".
    Placeholder,
    /// Stands for a value in a template: "string".
    TypeName,
}

/// One language's words. Each list is in lower case, with commas between its entries.
pub(super) struct Words {
    pub senses: &'static [(Sense, &'static str)],
    /// Each scale word and its power of ten, longest first.
    pub scales: &'static [(&'static str, i64)],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Senses(u128);

// The last sense has to fit.
const _: () = assert!((Sense::TypeName as u32) < u128::BITS);

impl Senses {
    pub fn has(self, sense: Sense) -> bool {
        self.0 & 1 << sense as u32 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has_any(self, senses: &[Sense]) -> bool {
        senses.iter().any(|&sense| self.has(sense))
    }
}

/// Before a field's description, these ask for its value, name its type or are an article. They are no sense,
/// since the fast path for text compares their first bytes as constants.
pub(crate) const FILL_IN: [&str; 14] = [
    "填写",
    "请填写",
    "此处填写",
    "此处为",
    "在此填写",
    "这里填写",
    "这里是",
    "Insert ",
    "The ",
    "the ",
    "string: ",
    "string, ",
    "字符串：",
    "字符串，",
];

/// What leads up to a figure that is said to be the value.
pub(crate) const EQUATIONS: [&str; 12] = [
    "=",
    "i.e.",
    "that is",
    "which is",
    "meaning",
    "equals",
    "即",
    "就是",
    "也就是",
    "也即",
    "等于",
    "意思是",
];

const LANGUAGES: [&Words; 2] = [&zh::words::WORDS, &en::words::WORDS];
/// No entry has more bytes, and no Chinese one more characters.
const LONGEST: usize = 24;
const LONGEST_HAN: usize = 4;

fn entries() -> impl Iterator<Item = (Sense, &'static str)> {
    let lists = LANGUAGES.iter().flat_map(|words| words.senses);
    lists.flat_map(|&(sense, list)| list.split(',').map(move |word| (sense, word.trim())))
}

/// The senses of a word or a phrase as a whole, in any case.
pub(crate) fn senses(word: &str) -> Senses {
    static LEXICON: LazyLock<HashMap<&str, Senses>> = LazyLock::new(|| {
        let mut lexicon = HashMap::<_, Senses>::new();
        entries().for_each(|(sense, word)| lexicon.entry(word).or_default().0 |= 1 << sense as u32);
        lexicon
    });
    let known = (word.len() <= LONGEST).then(|| LEXICON.get(&*lowercase(word)));
    known.flatten().copied().unwrap_or_default()
}

pub(crate) fn means(word: &str, sense: Sense) -> bool {
    senses(word).has(sense)
}

/// Every word that has this sense.
pub(crate) fn all(sense: Sense) -> impl Iterator<Item = &'static str> {
    static LISTS: LazyLock<[Vec<&str>; u128::BITS as usize]> = LazyLock::new(|| {
        let mut lists = [const { Vec::new() }; u128::BITS as usize];
        entries().for_each(|(sense, word)| lists[sense as usize].push(word));
        lists
    });
    LISTS[sense as usize].iter().copied()
}

/// Whether the text starts with a word or a phrase of this sense, in any case.
pub(crate) fn starts_with(text: &str, sense: Sense) -> bool {
    all(sense).any(|phrase| starts_with_word(text, phrase))
}

/// Whether one of the text's words has this sense.
pub(crate) fn any_means(text: &str, sense: Sense) -> bool {
    split(text).any(|word| means(word, sense))
}

/// Whether a word says what a figure is an amount of, as "salary", "pages" and 库存 do.
pub(crate) fn names_amount(word: &str) -> bool {
    let senses = senses(word);
    let is_noun = || word.trim_end_matches(is_link_char).ends_with(|c| zh::words::AMOUNT_ENDINGS.contains(c));
    !senses.has_any(&[Sense::Factor, Sense::Scaling, Sense::Unit, Sense::Zeros])
        && (senses.has(Sense::Amount) || is_plural(word) && word != "times" || is_noun())
}

/// Whether the character is a linking word, as 是 is.
pub(crate) fn is_link_char(c: char) -> bool {
    means(c.encode_utf8(&mut [0; 4]), Sense::Link)
}

pub(crate) fn is_plural(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us") && !word.ends_with("is")
}

pub(crate) fn sentences(prose: &str) -> impl Iterator<Item = &str> {
    prose.split(['\n', '。']).flat_map(|line| line.split(". "))
}

pub(crate) fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// The scale words of every language, with their powers of ten.
pub(crate) fn scales() -> impl Iterator<Item = (&'static str, i64)> {
    LANGUAGES.iter().flat_map(|words| words.scales).copied()
}

fn lowercase(word: &str) -> Cow<'_, str> {
    if word.contains(|c: char| !is_han(c) && c.is_uppercase()) {
        word.to_lowercase().into()
    } else {
        word.into()
    }
}

pub(crate) fn is_han(c: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&c)
}

/// The words of a key or a tag: `finalAnswer_2` has three. Chinese is split at known words, and
/// what stands between two of those counts as one.
pub(crate) fn split(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        name = name.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = name.chars().next()?;
        let len = match is_han(first) {
            true => known_han_len(name).unwrap_or_else(|| {
                let ends = |&(at, c): &(usize, char)| !is_han(c) || known_han_len(&name[at..]).is_some();
                name.char_indices().find(ends).map_or(name.len(), |(at, _)| at)
            }),
            false => latin_len(name),
        };
        let word;
        (word, name) = name.split_at(len);
        Some(word)
    })
}

fn known_han_len(text: &str) -> Option<usize> {
    let ends = text.char_indices().take_while(|(_, c)| is_han(*c)).take(LONGEST_HAN);
    // A word such as 会 or 假 is no part of a name, and would split 会议 and 请假.
    const IN_SENTENCES: [Sense; 32] = [
        Sense::SecondThought,
        Sense::Supposition,
        Sense::Withdrawal,
        Sense::Withheld,
        Sense::Each,
        Sense::Answering,
        Sense::Preposition,
        Sense::Discourse,
        Sense::BackReference,
        Sense::Settled,
        Sense::Whole,
        Sense::Condition,
        Sense::Overall,
        Sense::Example,
        Sense::Request,
        Sense::Negative,
        Sense::Remark,
        Sense::Link,
        Sense::Yes,
        Sense::No,
        Sense::Absent,
        Sense::UnitCue,
        Sense::Negation,
        Sense::Applied,
        Sense::Needless,
        Sense::Denial,
        Sense::Stating,
        Sense::Instance,
        Sense::Plan,
        Sense::Caveat,
        Sense::Offer,
        Sense::Fraction,
    ];
    let others = IN_SENTENCES.iter().fold(u128::MAX, |others, &sense| others & !(1 << sense as u32));
    ends.map(|(at, c)| at + c.len_utf8()).filter(|&end| senses(&text[..end]).0 & others != 0).last()
}

fn latin_len(text: &str) -> usize {
    let mut pairs = text.chars().zip(text.char_indices().skip(1));
    let boundary = pairs.find(|&(before, (_, c))| {
        !c.is_alphanumeric()
            || is_han(c)
            || before.is_numeric() != c.is_numeric()
            || before.is_lowercase() && c.is_uppercase()
    });
    boundary.map_or(text.len(), |(_, (at, _))| at)
}

/// An English noun in lower case, with what its plural would change cut off: `citi` for `Cities`.
pub(crate) fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    let stem = word.trim_end_matches(['s', 'e']);
    let stem = if stem.len() < 2 { &word } else { stem };
    stem.strip_suffix('y').map_or_else(|| stem.to_owned(), |stem| format!("{stem}i"))
}
