//! Strings of other notations, such as a YAML block or a call's `content='…'`. JSON inside one is
//! that string's text, and never the answer.

use crate::locale::words::{self, Sense};
use crate::schema::graph::Type;
use crate::schema::shape::Shape;
use crate::syntax::markup::text_within;

/// Follows the prose of a reply, line by line.
#[derive(Default)]
pub(super) struct Notation {
    /// How far the prose has been followed.
    at: usize,
    line_start: usize,
    /// The line before this one starts with one of the target's keys and a colon.
    follows_field: bool,
    /// The indentation of the line that opened a block with `|` or `>`.
    block: Option<usize>,
    /// It assigns to any name, or has an entry of any key.
    follows_entry: bool,
    /// The last line that is not indented is a key, with its value on the lines below.
    is_under_key: bool,
    /// The word that will end a shell's here-document.
    terminator: Option<String>,
    /// What will close the open string.
    quote: Option<&'static str>,
    /// That string opened at the end of a line, so it goes on over lines.
    is_multiline: bool,
}

/// No key of another notation is looked for further back than this many characters.
const LONGEST_LABEL: usize = 64;

impl Notation {
    /// A value ends at `end`. Its own text says nothing of notations.
    pub fn pass(&mut self, end: usize) {
        (self.at, self.line_start) = (self.at.max(end), self.line_start.max(end));
    }

    /// Whether the value at `start` is inside a string.
    pub fn holds(&mut self, reply: &str, start: usize, target: Type<'_>) -> bool {
        // An encoded value's own quote may be the one that opens the string.
        let end = start + usize::from(reply[start..].starts_with('"'));
        while self.at < end {
            self.at += self.step(reply, target);
        }
        let is_plain_value = self.follows_field
            && starts_with_field(reply.get(self.line_start..start).unwrap_or_default(), target);
        let is_in_block = self.block.is_some_and(|outer| indentation(&reply[self.line_start..]) > outer);
        self.quote.is_some()
            || self.terminator.is_some()
            || is_in_block
            || is_plain_value
            || self.is_in_plain_text(text_within(
                reply.get(self.line_start..start).unwrap_or_default(),
                4 * LONGEST_LABEL,
            ))
    }

    /// Whether the line has begun a text without quotes: in nested YAML, a ReAct action's input, a URL or `%q(`.
    fn is_in_plain_text(&self, line: &str) -> bool {
        let entry = line.trim_start().trim_start_matches("- ");
        let is_nested = self.is_under_key && line.starts_with(' ') && is_entry(entry);
        let is_query = line.rsplit(' ').next().is_some_and(|url| url.contains("://") && url.ends_with('='));
        let is_in_literal = ["%q(", "%Q(", "($$", ", $$"].iter().any(|opener| line.ends_with(opener));
        is_query
            || is_in_literal
            || (is_nested || line.starts_with("Action Input:"))
                && entry.split_once(':').is_some_and(|(_, text)| words::has_words(text))
    }

    /// Follows the next bytes, and says how many.
    fn step(&mut self, reply: &str, target: Type<'_>) -> usize {
        let rest = &reply.as_bytes()[self.at..];
        match (rest[0], self.quote) {
            (b'\n', _) => self.end_line(reply, target),
            (b'\\', Some(_)) if rest.get(1).is_some_and(u8::is_ascii_punctuation) => return 2,
            (_, Some(quote)) if rest.starts_with(quote.as_bytes()) => {
                self.quote = None;
                return quote.len();
            }
            (b'"', None) if reply[..self.at].ends_with("r#") => self.quote = Some("\"#"),
            (b'"', None) if reply[..self.at].ends_with('R') && rest.get(1) == Some(&b'(') => {
                self.quote = Some(")\"");
            }
            (mark @ (b'"' | b'\'' | b'`'), None) if self.opens_string(mark, reply, target) => {
                let quotes = ["`", "\"\"\"", "\'\'\'", "\"", "'"];
                self.quote = quotes.into_iter().find(|quote| rest.starts_with(quote.as_bytes()));
                return self.quote.map_or(1, str::len);
            }
            _ => {}
        }
        1
    }

    /// Whether the quote here stands where code has a string. Prose has quotes too.
    fn opens_string(&self, mark: u8, reply: &str, target: Type<'_>) -> bool {
        let line = &reply[self.line_start..self.at];
        let near = line.char_indices().rev().take(LONGEST_LABEL).last().map_or("", |(at, _)| &line[at..]);
        let code = near.trim_end_matches(' ');
        let is_argument = || {
            let last_word = code.rsplit(' ').next().unwrap_or_default();
            code.ends_with('(')
                && code[..code.len() - 1].trim_end().ends_with(|c: char| c.is_ascii_alphabetic())
                || code.ends_with(',') && code.matches('(').count() > code.matches(')').count()
                || last_word.starts_with('-') && last_word.ends_with(|c: char| c.is_ascii_alphabetic())
        };
        let is_among_entries = || {
            let next_line =
                || reply[self.at..].split_once('\n').map_or("", |(_, next)| text_within(next, LONGEST_LABEL));
            let is_reply = || words::split(line).any(|word| words::means(word, Sense::Reply));
            is_entry(line) && (self.follows_entry || is_entry(next_line())) && !is_reply()
        };
        match mark {
            b'`' if !code.ends_with('=') || reply[self.at..].starts_with("``") => false,
            b'\'' if is_argument() => true,
            // Only code has triple quotes, whatever it assigns them to.
            b'\'' | b'"' if code.ends_with('=') && reply.as_bytes()[self.at..].starts_with(&[mark; 3]) => {
                true
            }
            b'\'' | b'"' if near == line && is_among_entries() => true,
            _ => is_assigned(near, self.follows_entry, target),
        }
    }

    fn end_line(&mut self, reply: &str, target: Type<'_>) {
        let line = reply[self.line_start..self.at].trim_end();
        self.line_start = self.at + 1;
        self.is_multiline = self
            .quote
            .is_some_and(|quote| self.is_multiline && !line.starts_with("```") || line.ends_with(quote));
        self.quote.take_if(|quote| quote.len() == 1 && !self.is_multiline);
        if self.terminator.is_some() {
            self.terminator
                .take_if(|word| word == line.trim_start().trim_end_matches(';') || line.starts_with("```"));
            return;
        }
        if line.is_empty() || self.block.is_some_and(|outer| indentation(line) > outer) {
            return;
        }
        let header = line.trim_end_matches(['+', '-']).strip_suffix(['|', '>']);
        let opens_block = header.is_some_and(|header| header.ends_with(": ") || header.trim_start() == "- ");
        self.block = opens_block.then(|| indentation(line));
        self.follows_field = starts_with_field(line, target);
        self.follows_entry = is_entry(line) || is_table_header(line);
        let is_key = line
            .strip_suffix(':')
            .is_some_and(|key| key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_'));
        self.is_under_key = is_key || self.is_under_key && line.starts_with(' ');
        self.terminator = terminator(line).map(str::to_owned);
    }
}

/// Whether the line starts as `name: ` or `name = ` does.
fn is_entry(line: &str) -> bool {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
    rest.len() < line.trim_start().len() && (rest.starts_with(": ") || rest.trim_start().starts_with('='))
}

/// Whether the line is one such as TOML's `[request]`.
fn is_table_header(line: &str) -> bool {
    let name = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or_default();
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || matches!(byte, b'_' | b'.'))
}

/// The `EOF` of `cat <<EOF`.
fn terminator(line: &str) -> Option<&str> {
    let (command, rest) = line.split_once(" <<")?;
    let word = rest.trim_start_matches(['-', '~', '<', ' ']).split(' ').next()?.trim_matches(['"', '\'']);
    (!command.is_empty() && word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase()))
        .then_some(word)
}

/// Whether a reply without JSON has the target's fields as YAML.
pub(super) fn is_yaml(reply: &str, target: Type<'_>) -> bool {
    let record =
        if matches!(target.core().shape(), Shape::List(_)) { target.core().child(0) } else { target };
    let is_field = |line: &&str| starts_with_field(line.trim_start().trim_start_matches("- "), record);
    let fields = reply.lines().filter(is_field).take(2).count();
    let is_entry = |line: &&str| {
        let key = line.split_once(':').filter(|(_, value)| value.is_empty() || value.starts_with(' '));
        *line == "---"
            || line.trim_start().starts_with("- ")
            || key.is_some_and(|(key, _)| !key.trim().contains(' '))
    };
    let (entries, lines) = (reply.lines().filter(is_entry).count(), reply.trim().lines().count());
    reply.contains("```yaml")
        || reply.contains("```yml")
        || fields == 2
        || fields == lines.max(1)
        || entries > 1 && (fields > 0 || entries == lines)
}

/// Whether the value at `start` stands where code has a subscript, or in a fence an argument or a result.
pub(super) fn may_be_code(reply: &str, start: usize, is_fenced: bool) -> bool {
    let (before, value) = reply.split_at(start);
    if !value.starts_with('[') {
        return is_fenced && value.starts_with('{') && (before.ends_with('(') || before.ends_with("return "));
    }
    // A fence's language, a role or a channel's name may be glued to an answer.
    before.ends_with(|c: char| c.is_ascii_alphanumeric())
        && !["json", "assistant", "final"].iter().any(|name| before.ends_with(name))
}

/// Whether a value in such a place is code and no data, as in `row["name"]` and `print({"total": total})`.
pub(super) fn is_code(value: &str) -> bool {
    let is_variable = |value: &str| {
        let value = value.trim_start();
        value.starts_with(|c: char| c.is_ascii_lowercase())
            && !["true", "false", "null"].iter().any(|literal| value.starts_with(literal))
    };
    match value.starts_with('[') {
        true => !value.contains(','),
        false => value.contains(':') && value.split(':').skip(1).all(is_variable),
    }
}

fn indentation(line: &str) -> usize {
    line.bytes().take(LONGEST_LABEL).take_while(|byte| *byte == b' ').count()
}

fn starts_with_field(line: &str, target: Type<'_>) -> bool {
    let colon = line.char_indices().take(LONGEST_LABEL).find(|(_, c)| *c == ':');
    colon.is_some_and(|(at, _)| target.has_key(&line[..at]))
}

/// Whether the line so far ends in `name=` or a field's `name:`. `result=` announces the answer,
/// if it is no argument or attribute, and no entry among others.
fn is_assigned(line: &str, follows_entry: bool, target: Type<'_>) -> bool {
    let line = line.trim_end_matches([' ', '@']);
    let Some(before) = line.strip_suffix(":=").or(line.strip_suffix(['=', ':'])).map(str::trim_end) else {
        return false;
    };
    let in_name = |(_, c): &(usize, char)| c.is_alphanumeric() || *c == '_';
    let start = before.char_indices().rev().take(LONGEST_LABEL).take_while(in_name).last();
    let Some(name) = start.map(|(at, _)| &before[at..]) else { return false };
    let is_first = !follows_entry && !before.contains(['(', '<', '=']);
    let announces = || is_first && words::split(name).any(|word| words::means(word, Sense::Outcome));
    target.has_key(name) || line.ends_with('=') && !announces()
}
