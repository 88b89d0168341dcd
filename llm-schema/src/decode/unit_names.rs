//! A comment that is only a name. Beside a measure that is where a unit stands, so the name counts as
//! one unless it is understood to be something else.

use crate::locale::currencies::NAMED_LIKE_OTHERS;
use crate::locale::en::common::is_no_unit;
use crate::locale::en::numerals;
use crate::locale::unit_parts::is_sized_unit;
use crate::locale::units::{Dimension, Mention, is_mention, leading_mention, mentions, whole_unit};
use crate::locale::words::{self, Sense, is_han, is_plural};
use crate::locale::zh::numerals::is_numeral;
use crate::locale::zh::words::{REMARK_CHARACTERS, UNIT_PREFIXES};
use crate::schema::shape::Field;

/// No unit's name has more bytes.
const LONGEST: usize = 32;

/// The name that the comment is, if that may be a unit's: `grand`, "Kenyan shillings", 石, 美分.
pub(super) fn possible_unit(comment: &str) -> Option<&str> {
    let name = (comment.len() <= LONGEST).then(|| comment.trim_matches(['(', ')', '（', '）', '.', '。']))?;
    if name.starts_with(is_han) {
        return (may_be_chinese_unit(name) || name.len() <= 12 && is_sized_unit(name)).then_some(name);
    }
    if name.ends_with(['²', '³']) && !name.contains(|c: char| c.is_ascii_digit()) {
        return Some(name);
    }
    let in_name = |c: char| c.is_alphabetic() && !is_han(c) || matches!(c, ' ' | '/');
    let may_be_unit = name.chars().all(in_name) && may_be_english_unit(name);
    // "Chinese yuan" says no more than "yuan".
    may_be_unit
        .then(|| last_mention(name).filter(|_| name.contains(' ')).map_or(name, |last| &name[last.span]))
}

/// The name that a comment's first clause gives as a unit's, whether or not that is known: the one word after
/// "in", or a kind such as "minor units" and "local currency".
pub(super) fn announced_unit(comment: &str) -> Option<&str> {
    let is_word = |word: &str| word.chars().all(char::is_alphabetic);
    let clause = comment.split([',', '，']).next()?;
    if let Some(name) = clause
        .strip_prefix('以')
        .and_then(|rest| ["计价", "结算", "支付"].iter().find_map(|verb| rest.strip_suffix(verb)))
    {
        return possible_unit(name);
    }
    let is_foreign = matches!(clause, "外币" | "当地货币" | "本地货币" | "外国货币");
    if is_foreign || clause != comment && NAMED_LIKE_OTHERS.contains(&clause) {
        return Some(clause);
    } else if clause != comment
        && clause.contains(' ')
        && last_mention(clause).is_some_and(|own| is_measure(&own))
    {
        return possible_unit(clause);
    }
    let (lead, last) = clause.rsplit_once(' ')?;
    if matches!(last, "units" | "unit" | "currency") {
        let kind = lead.trim_start_matches("in ").trim_start_matches("the ").trim_end_matches(" currency");
        // "Rental unit" is a flat.
        let is_of_measure = last != "unit" || lead.ends_with(" currency");
        return (is_of_measure && is_word(kind) && !words::means(kind, Sense::Standard)).then_some(clause);
    }
    // In "quoted in rand" too, but not in "priced in Tokyo" or "found in footer".
    let after_participle = || {
        let (verb, name) = clause.rsplit_once(" in ")?;
        let is_meant = words::means(verb.rsplit(' ').next()?, Sense::Measuring) && may_be_english_unit(name);
        is_meant.then_some(name)
    };
    let is_name = is_word(last) && !words::means(last, Sense::Circumstance);
    is_name.then(|| (lead == "in" && clause == comment).then_some(last).or_else(after_participle))?
}

/// Whether the text starts with spans of time as they are counted: "months", 个月, 月数. "Monthly" and 月租 only
/// say what a sum is for.
pub(super) fn starts_with_periods(text: &str) -> bool {
    let name = text.strip_prefix('个').unwrap_or(text);
    leading_mention(name).filter(is_period).is_some_and(|unit| {
        name != text || is_plural(&name[unit.span.clone()]) || name[unit.span.end..].starts_with('数')
    })
}

/// Whether the name is, or has, a word of the field's own name or description.
pub(super) fn describes(field: &Field, name: &str) -> bool {
    let own = || words::split(&field.name).chain(words::split(&field.description)).map(words::stem);
    match name.starts_with(is_han) {
        true => field.description.contains(name),
        false => name.split(' ').map(words::stem).any(|word| own().any(|own| own == word)),
    }
}

/// Whether the name is as short as a symbol, which even a share or a temperature may have: `F`, 厘.
pub(super) fn is_symbol(name: &str) -> bool {
    name.chars().count() <= if name.starts_with(is_han) { 1 } else { 2 }
}

/// Whether it is a Chinese word that has no unit in it.
pub(super) fn is_plain_chinese(name: &str) -> bool {
    name.starts_with(is_han) && !is_symbol(name) && !has_unit(name)
}

fn has_unit(name: &str) -> bool {
    mentions(name).any(|own| own.unit.is_some() && !own.is_of(Dimension::Count))
}

/// A unit has up to three characters, unless a country's name comes before it.
fn may_be_chinese_unit(name: &str) -> bool {
    let is_plain = || {
        name.chars().all(is_han)
            && !name.contains(|c| REMARK_CHARACTERS.contains(c))
            && !words::split(name).any(is_known)
    };
    // Points and vouchers are amounts, and also what a price may be in.
    let is_amount = || words::names_amount(name) && !name.ends_with(['分', '券']);
    match name.chars().take(7).count() {
        1 => !is_known(name) && !words::names_amount(name),
        2 | 3 if name.starts_with(UNIT_PREFIXES) && mentions(name).any(|own| is_measure(&own)) => true,
        // 两块 is an amount, and 万元 is judged as the unit that it is.
        2 | 3 => {
            !name.starts_with(is_numeral)
                && !is_mention(name)
                && !mentions(name).any(|own| is_period(&own))
                && !is_amount()
                && is_plain()
        }
        4..=6 => {
            let is_currency =
                |(at, _)| whole_unit(&name[at..]).is_some_and(|unit| unit.dimension == Dimension::Money);
            name.char_indices().rev().take(3).any(is_currency)
                && mentions(name).all(|own| own.scale <= Some(0) && own.span.start > 0)
                && is_plain()
        }
        _ => false,
    }
}

fn may_be_english_unit(name: &str) -> bool {
    let last_unit = last_mention(name);
    match name.split_once(' ') {
        _ if name.is_empty() => false,
        None if name.contains('/') => {
            mentions(name).count() == 2 && !mentions(name).any(|part| part.is_of(Dimension::Money))
        }
        // "Monthly" only says what a figure covers.
        _ if last_unit.as_ref().is_some_and(is_period) => false,
        None if last_unit.is_some() => true,
        None if is_symbol(name) => {
            !words::senses(name).has_any(&[Sense::Remark, Sense::Amount, Sense::NoValue])
        }
        None if NAMED_LIKE_OTHERS.contains(&name) || is_sized_unit(name) => true,
        // Beside a number, a longer name of a unit would be in the plural.
        None => (is_plural(name) || is_short_noun(name)) && !is_known(name) && !is_no_unit(name),
        Some((first, last)) => {
            (is_plural(last) || last_unit.is_some())
                && !last.contains(' ')
                && numerals::leading(first).is_none()
                // It would be a verb or an adverb.
                && !["es", "ed", "ing", "ly"].iter().any(|ending| first.ends_with(ending))
                && !is_known(first)
                && !is_known(last)
        }
    }
}

/// A capital makes a longer word a proper name, unless all are capitals.
fn is_short_noun(word: &str) -> bool {
    let is_name = word.starts_with(char::is_uppercase) && word.len() > 3 && word.contains(char::is_lowercase);
    word.chars().count() <= 5
        && !is_name
        && !["ed", "ly", "al", "ic"].iter().any(|ending| word.ends_with(ending))
}

fn last_mention(name: &str) -> Option<Mention> {
    let last = mentions(name).last().filter(|last| last.span.end == name.len() && last.unit.is_some())?;
    // The `s` of `µs` is none.
    (!name[..last.span.start].ends_with(char::is_lowercase)).then_some(last)
}

fn is_measure(mention: &Mention) -> bool {
    mention.unit.is_some() && !is_period(mention)
}

fn is_period(mention: &Mention) -> bool {
    mention.is_of(Dimension::Time)
}

fn is_known(word: &str) -> bool {
    let has_other_sense = |word: &str| {
        let senses = words::senses(word);
        !senses.is_empty() && !senses.has(Sense::Unit)
    };
    has_other_sense(word) || word.strip_suffix('s').is_some_and(has_other_sense)
}
