//! Whether a pattern's match is the field's value. It is if the rest of its clause says no more
//! than which field that is: any other word, digit or sign may change it.

use std::ops::Range;

use super::neighbours::Clause;
use crate::decode::units::{narrow, quantity};
use crate::locale::units::leading_mention;
use crate::locale::words::{self, Sense, is_han, stem};
use crate::schema::rule::{self, Pattern};
use crate::schema::shape::Field;
use crate::syntax::lookahead::{is_blank, key_ahead};

/// A longer stretch on one side of a match says more than a label does.
pub(super) const LONGEST_SIDE: usize = 80;

/// What may stand around one field's value.
pub(super) struct Label<'f> {
    /// The stems of the Latin words in the field's keys and its description.
    stems: Vec<String>,
    /// The Chinese ones. Either end of one names the field too, as 人口 does for 常住人口.
    names: Vec<&'f str>,
    unit: Option<&'f str>,
    /// What the pattern spells out, in lower case.
    literals: String,
}

impl<'f> Label<'f> {
    pub fn new(field: &'f Field, pattern: &Pattern) -> Self {
        // The rest of a description may say 满分5星.
        let subject = field.description.split(|c: char| !c.is_alphanumeric() && c != ' ').next();
        let all = || field.keys().map(|key| &**key).chain(subject);
        Self {
            stems: all()
                .flat_map(words::split)
                .filter(|word| word.starts_with(char::is_alphabetic) && !word.starts_with(is_han))
                .map(stem)
                .collect(),
            names: all()
                .flat_map(|name| name.split(|c| !is_han(c)))
                .filter(|name| !name.is_empty())
                .collect(),
            unit: rule::unit(&field.rules).map(|unit| &**unit),
            literals: literals(&pattern.source),
        }
    }

    pub fn has_unit(&self) -> bool {
        self.unit.is_some()
    }

    /// Whether the text names the field anywhere.
    pub fn is_in(&self, text: &str) -> bool {
        let is_own = |word: &str| {
            word.len() > 2 && !words::means(word, Sense::Link) && self.stems.contains(&stem(word))
        };
        self.names.iter().any(|name| text.contains(name))
            || text.split(|c: char| !c.is_ascii_alphabetic()).any(is_own)
    }

    /// Whether the field is the number of these, as 入住晚数 is of 晚.
    fn counts(&self, things: &str) -> bool {
        !things.is_empty()
            && self.names.iter().filter_map(|name| name.strip_suffix('数')).any(|name| name.ends_with(things))
    }

    /// Whether the text at `value`, inside the pattern's `whole` match, is all that its clause says.
    pub fn admits(&self, text: &str, whole: Range<usize>, value: Range<usize>, is_number: bool) -> bool {
        let (head, tail) = (&text[whole.start..value.start], &text[value.end..whole.end]);
        let start = if head.starts_with(ends_clause) {
            Some(whole.start)
        } else {
            clause_start(text, whole.start, value.start)
        };
        let end = if tail.ends_with(ends_clause) { Some(whole.end) } else { clause_end(text, whole.end) };
        let unit_len =
            if is_number { self.unit_len(&text[value.clone()], &text[value.end..]) } else { Some(0) };
        let (Some(start), Some(end), Some(unit_len)) = (start, end, unit_len) else { return false };
        let after = (value.end + unit_len).min(end);
        let is_joined =
            |a: Option<char>, b: Option<char>| a.zip(b).is_some_and(|(a, b)| is_in_word(a) && is_in_word(b));
        let matched = &text[value.clone()];
        let splits_word = head.is_empty()
            && is_joined(text[..value.start].chars().next_back(), matched.chars().next())
            || tail.is_empty()
                && unit_len == 0
                && is_joined(matched.chars().next_back(), text[after..].chars().next());
        // The letters of `A$45` name a currency.
        let country =
            text[start..whole.start].rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let has_other_dollars = head.starts_with('$') && !matches!(country, "" | "US");
        let clause = Clause { text, span: start..end, value: value.clone(), tail, is_number };
        let has_name =
            self.is_in(&text[start..value.start]) || self.is_in(&text[whole.end..end]) || self.counts(tail);
        let understands = |part: &str, literals: &str| self.understands(part, literals, has_name);
        !splits_word
            && !matched.contains('\\')
            && !has_other_dollars
            && !clause.is_contradicted(self)
            && understands(text[start..whole.start].trim_start().trim_start_matches("- "), "")
            && understands(head, &self.literals)
            && understands(&text[after.min(whole.end)..whole.end], &self.literals)
            && understands(&text[after.max(whole.end)..end], "")
    }

    /// How much of the text after a number is its unit. None if that makes it another number.
    fn unit_len(&self, number: &str, after: &str) -> Option<usize> {
        let rest = after.trim_start_matches(is_decoration);
        let Some(unit) = self.unit else { return Some(0) };
        // `6.5万元` says as much as `6.5万元/平米`.
        let head = unit
            .split('/')
            .next()
            .filter(|head| !rest.strip_prefix(head).is_some_and(|rest| rest.starts_with('/')));
        if let Some(rest) = rest.strip_prefix(unit).or_else(|| rest.strip_prefix(head?)) {
            return Some(after.len() - rest.len());
        }
        let near = rest.char_indices().nth(12).map_or(rest, |(len, _)| &rest[..len]);
        let Some(written) = leading_mention(near) else {
            return Some(0);
        };
        let value = |text: &str| quantity(text, Some(unit))?.0.parse::<f64>().ok();
        let is_same = value(number)
            .is_some_and(|own| Some(own) == value(&format!("{number}{}", &near[written.span.clone()])));
        is_same.then_some(after.len() - rest.len() + written.span.end)
    }

    /// Whether the text has only the field's own words, linking words, and parts of `literals`. A word such as
    /// "overall" links only in a clause that `has_name`, the field's.
    pub fn understands(&self, text: &str, literals: &str, has_name: bool) -> bool {
        let text = narrow(text);
        let links = |word: &str| {
            let senses = words::senses(word);
            senses.has_any(&[Sense::Link, Sense::Reply, Sense::Final, Sense::Conclusion])
                || has_name && senses.has(Sense::Overall)
        };
        // Known words may overlap, so every place that some reading reaches is tried.
        let mut is_reached = vec![false; text.len() + 1];
        is_reached[0] = true;
        for (at, first) in text.char_indices() {
            if !is_reached[at] {
                continue;
            }
            let rest = &text[at..];
            let len = match first.is_ascii_alphanumeric() {
                true => words::split(rest).next().map_or(1, str::len),
                false => first.len_utf8(),
            };
            let word = &rest[..len];
            is_reached[at + len] |= is_decoration(first)
                || literals.contains(&word.to_lowercase())
                || first.is_ascii_alphabetic() && (self.stems.contains(&stem(word)) || links(word))
                || matches!(first, '¥' | '￥') && self.unit.is_some_and(|unit| unit == "元");
            if let Some(unit) = self.unit.filter(|unit| rest.starts_with(unit)) {
                is_reached[at + unit.len()] = true;
            }
            for (last, c) in rest.char_indices().take_while(|(_, c)| is_han(*c)).take(16) {
                let word = &rest[..last + c.len_utf8()];
                let is_name = |name: &&str| {
                    *name == word || last > 0 && (name.starts_with(word) || name.ends_with(word))
                };
                is_reached[at + word.len()] |= self.names.iter().any(is_name) || links(word);
            }
        }
        is_reached[text.len()]
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Spaces, quotes, brackets, emphasis, and what joins a key to its value.
fn is_decoration(c: char) -> bool {
    is_blank(c) || ":：=*_`#\"'“”‘’「」【】()（）".contains(c)
}

/// A question mark does not: what is asked is not said.
pub(super) fn ends_clause(c: char) -> bool {
    matches!(c, '\n' | '。' | '，' | '；' | '！' | ',' | ';' | '!' | '{' | '}')
}

/// Whether the character at `at` parts two clauses, and not the digits of a number or a name.
fn is_boundary(text: &str, at: usize, c: char) -> bool {
    let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
    let is_digit = |c: char| c.is_numeric();
    match c {
        ',' | '，' => {
            !(before.ends_with(is_digit) && after.strip_prefix(' ').unwrap_or(after).starts_with(is_digit))
        }
        '.' => !before.ends_with('.') && (after.is_empty() || after.starts_with(is_blank)),
        '!' => !after.starts_with('='),
        // A comma is missing between two members.
        ' ' => {
            before.ends_with(|c| c == '"' || is_digit(c))
                && after.starts_with('"')
                && key_ahead(after).is_some()
        }
        _ => ends_clause(c),
    }
}

fn clause_start(text: &str, from: usize, value: usize) -> Option<usize> {
    let mut chars = text[..from].char_indices().rev();
    let is_start = |&(at, c): &(usize, char)| match c {
        // A line that ends in a colon is the label of the next, and `max.` is no sentence.
        '\n' if text[..at].trim_end_matches(['\r', ' ', '*']).ends_with([':', '：']) => false,
        '.' if text[..at].ends_with(char::is_alphabetic) && text[at + 1..value].trim_start().is_empty() => {
            false
        }
        '?' | '？' => true,
        _ => is_boundary(text, at, c),
    };
    let boundary = chars.by_ref().take(LONGEST_SIDE).find(is_start);
    boundary.map(|(at, c)| at + c.len_utf8()).or_else(|| chars.next().is_none().then_some(0))
}

fn clause_end(text: &str, from: usize) -> Option<usize> {
    let mut chars = text[from..].char_indices().map(|(at, c)| (from + at, c));
    let boundary = chars.by_ref().take(LONGEST_SIDE).find(|&(at, c)| is_boundary(text, at, c));
    boundary.map(|(at, _)| at).or_else(|| chars.next().is_none().then_some(text.len()))
}

/// Where the end of a cut reply starts in which a value might have gone on.
pub(super) fn unfinished_from(text: &str) -> usize {
    let text = text.trim_end_matches(['\u{fffd}', ' ', '.', ',', '-', '~', '(', '（']);
    text.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '/' | ' ')).len()
}

/// The characters that a regular expression spells out, with a space for each other part of it.
fn literals(pattern: &str) -> String {
    let (mut literals, mut chars) = (String::new(), pattern.chars().peekable());
    while let Some(c) = chars.next() {
        let next = chars.peek().copied().unwrap_or_default();
        match c {
            '\\' if next.is_ascii_alphanumeric() => drop(chars.next()),
            '\\' => {
                literals.extend(chars.next());
                continue;
            }
            '{' => drop(chars.find(|c| *c == '}')),
            '(' if next == '?' => drop(chars.find(|c| matches!(c, ':' | ')' | '>'))),
            '[' => {
                let class: String = chars.by_ref().take_while(|c| *c != ']').collect();
                // A range, or all but some characters, spells out nothing.
                literals.extend(class.chars().filter(|c| next != '^' && !c.is_ascii()));
            }
            '(' | ')' | '|' | '?' | '*' | '+' | '.' | '^' | '$' => {}
            _ => {
                literals.push(c);
                continue;
            }
        }
        literals.push(' ');
    }
    narrow(&literals).to_lowercase()
}
