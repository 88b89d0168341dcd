//! A comment that is only a name. Beside a measure that is where a unit stands, so the name counts as
//! one unless it is understood to be something else.

use crate::locale::en::words::ENDINGS_OF_NO_UNIT;
use crate::locale::units::{Dimension, mentions};
use crate::locale::words::{self, Sense, is_han, is_plural};
use crate::schema::shape::Field;

/// No unit's name has more bytes.
const LONGEST: usize = 32;

/// The name that the comment is, if that may be a unit's: `grand`, "Kenyan shillings", 石, 美分.
pub(super) fn possible_unit(comment: &str) -> Option<&str> {
    let name = (comment.len() <= LONGEST).then(|| comment.trim_matches(['(', ')', '（', '）', '.', '。']))?;
    if name.starts_with(is_han) {
        return may_be_chinese_unit(name).then_some(name);
    }
    let may_be_unit = name.chars().all(|c| c.is_ascii_alphabetic() || c == ' ') && may_be_english_unit(name);
    // "Chinese yuan" says no more than "yuan".
    may_be_unit.then(|| last_unit(name).unwrap_or(name))
}

/// The name that a comment gives as a unit's, whether or not that is known: the one word after "in", or
/// a kind such as "minor units" and "local currency".
pub(super) fn announced_unit(comment: &str) -> Option<&str> {
    let is_word = |word: &str| word.chars().all(char::is_alphabetic);
    let (lead, last) = comment.rsplit_once(' ')?;
    if matches!(last, "units" | "currency") {
        return (is_word(lead) && !words::means(lead, Sense::Standard)).then_some(comment);
    }
    // In "quoted in rand" too, but not in "priced in Tokyo" or "found in footer".
    let follows_participle = || {
        let verb = lead.strip_suffix(" in").filter(|verb| is_word(verb));
        verb.is_some_and(|verb| words::means(verb, Sense::Measuring)) && may_be_english_unit(last)
    };
    (is_word(last) && !words::means(last, Sense::Circumstance) && (lead == "in" || follows_participle()))
        .then_some(last)
}

/// Whether the name is, or has, a word of the field's own name or description.
pub(super) fn describes(field: &Field, name: &str) -> bool {
    let own = || words::split(&field.name).chain(words::split(&field.description)).map(words::stem);
    match name.starts_with(is_han) {
        true => field.description.contains(name),
        false => name.split(' ').map(words::stem).any(|word| own().any(|own| own == word)),
    }
}

/// Most units are one character, and the others put a place or a size before one.
fn may_be_chinese_unit(name: &str) -> bool {
    let has_figure = || name.contains(|c| "半一二两三四五六七八九十几".contains(c));
    match name.chars().take(3).count() {
        1 => !is_known(name) && !words::names_amount(name),
        2 => last_unit(name).is_some() && !has_figure() && !is_known(name),
        _ => false,
    }
}

fn may_be_english_unit(name: &str) -> bool {
    match name.split_once(' ') {
        None if name.is_empty() => false,
        None if mentions(name).next().is_some() => last_unit(name).is_some(),
        // With a capital it is a proper name, or an abbreviation that is no currency's code.
        None if name.len() > 2 && name.starts_with(char::is_uppercase) && !is_plural(name) => false,
        None => !is_known(name) && !has_ending_of_no_unit(name),
        Some((first, last)) => {
            (is_plural(last) || last_unit(name).is_some())
                && !last.contains(' ')
                && !is_known(first)
                && !is_known(last)
        }
    }
}

/// The known unit that the name ends in. A span of time is left out, since 全年 and "monthly" only say what a figure covers.
fn last_unit(name: &str) -> Option<&str> {
    let last = mentions(name).last().filter(|mention| mention.span.end == name.len())?;
    (last.unit?.dimension != Dimension::Time).then(|| &name[last.span])
}

fn is_known(word: &str) -> bool {
    let has_other_sense = |word: &str| !words::senses(word).is_empty() && !words::means(word, Sense::Unit);
    has_other_sense(word) || word.strip_suffix('s').is_some_and(has_other_sense)
}

fn has_ending_of_no_unit(word: &str) -> bool {
    ENDINGS_OF_NO_UNIT.iter().any(|ending| word.len() > ending.len() + 2 && word.ends_with(ending))
}
