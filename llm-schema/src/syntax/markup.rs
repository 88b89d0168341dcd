//! The shapes of what models put around an answer: fences, and markers such as `<json>`,
//! `<|end|>`, `◁think▷` and `【思考】`. A marker is known by its shape, whatever its name.

use std::ops::Range;

use crate::locale::words::{self, Sense, is_han};

#[derive(Clone, Copy)]
pub(crate) enum Markup<'a> {
    Fence { language: &'a str },
    Marker(Marker<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct Marker<'a> {
    pub name: &'a str,
    /// What follows the name in a tag: ` name="city"`, or `=city`.
    pub attributes: &'a str,
    pub style: Style,
    pub edge: Edge,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// `<name>`, `[NAME]`, or a pair of rare symbols.
    Tag,
    /// `<|name|>`, a chat template's special token.
    Token,
    /// `<|channel|>name`, which holds the answer only if the name is "final".
    Channel,
    /// `【name】`, `[name]` or `=== name ===`, which prose has too.
    Heading,
}

/// What a marker's punctuation says. Its name may say more, as in `<|end_of_plan|>`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edge {
    Opens,
    Closes,
    Either,
}

/// The fence and the tag that are open around a value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Enclosure {
    pub fenced: bool,
    /// The start and end of the tag's name in the reply.
    pub tag: Option<(usize, usize)>,
}

impl Enclosure {
    /// `end` is where the markup ends in the reply.
    pub fn is_closed_by(self, markup: Markup<'_>, reply: &str, end: usize) -> bool {
        match markup {
            Markup::Fence { language: "" } => {
                let after = reply[end..].trim_start_matches([' ', '\t']);
                self.fenced && (after.is_empty() || after.starts_with(['\n', '\r', '<']))
            }
            Markup::Marker(Marker { name, edge: Edge::Closes, .. }) => {
                self.tag.is_some_and(|(start, end)| reply[start..end].eq_ignore_ascii_case(name))
            }
            _ => false,
        }
    }
}

/// No marker has more bytes.
pub(crate) const LONGEST_MARKER: usize = 120;

/// The bytes that may start markup. Those beyond ASCII start the blocks of symbols.
pub(crate) const FIRST_BYTES: &[u8] = b"\\`~<[({%=-#*@:$+\xC2\xE2\xE3\xEF";

/// Why the text does not start with what was looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NoMatch {
    Other,
    /// The text ends in what may yet become it.
    Cut,
}

/// The markup that `text` starts with, and its length.
pub(crate) fn at(text: &str) -> Result<(Markup<'_>, usize), NoMatch> {
    match text.as_bytes() {
        [mark @ (b'`' | b'~'), ..] => fence(text, char::from(*mark)),
        _ => {
            let near = text_within(text, LONGEST_MARKER);
            match marker(near) {
                Ok((marker, rest)) => Ok((Markup::Marker(marker), near.len() - rest.len())),
                Err(NoMatch::Cut) if near.len() == text.len() => Err(NoMatch::Cut),
                Err(_) => Err(NoMatch::Other),
            }
        }
    }
}

/// As much of `text` as has at most this many bytes.
pub(crate) fn text_within(text: &str, bytes: usize) -> &str {
    (0..=text.len().min(bytes)).rev().find_map(|len| text.get(..len)).unwrap_or_default()
}

/// The end of `text`: this many bytes, and the rest of a character that they would split.
pub(crate) fn text_ending(text: &str, bytes: usize) -> &str {
    &text[text_within(text, text.len().saturating_sub(bytes)).len()..]
}

fn fence(text: &str, mark: char) -> Result<(Markup<'_>, usize), NoMatch> {
    let after = text.trim_start_matches(mark);
    if text.len() - after.len() < 3 {
        return Err(why_not(after));
    }
    let rest = match after.starts_with(|c: char| c.is_ascii_alphabetic()) {
        true => after.trim_start_matches(|c: char| c.is_ascii_alphanumeric()),
        false => after,
    };
    Ok((Markup::Fence { language: &after[..after.len() - rest.len()] }, text.len() - rest.len()))
}

fn why_not(rest: &str) -> NoMatch {
    if rest.is_empty() { NoMatch::Cut } else { NoMatch::Other }
}

const ESCAPED_OPEN: &str = "\\u003c";
const ESCAPED_CLOSE: &str = "\\u003e";
const BARS: [char; 2] = ['|', '｜'];

/// A marker, and the text after it.
fn marker(text: &str) -> Result<(Marker<'_>, &str), NoMatch> {
    let open = text.chars().next().ok_or(NoMatch::Cut)?;
    if let Some(rest) = text.strip_prefix(ESCAPED_OPEN) {
        return escaped_tag(rest);
    } else if ESCAPED_OPEN.starts_with(text) {
        return Err(NoMatch::Cut);
    } else if open == '\\' {
        return environment(text);
    }
    if let Some(rest) = text.strip_prefix("{%") {
        return template_tag(rest);
    }
    let (style, needs_edge) = delimiter(open).ok_or(NoMatch::Other)?;
    let mut rest = text.trim_start_matches(open);
    let count = (text.len() - rest.len()) / open.len_utf8();
    let is_rule = open == '—' || open.is_ascii() && !matches!(open, '<' | '[' | '(' | '{');
    if is_rule && count < 2 {
        return Err(why_not(rest));
    }
    let mut has_slash = take(&mut rest, &['/']);
    let has_first_bar = take(&mut rest, &BARS);
    has_slash |= take(&mut rest, &['/']);
    if is_rule {
        take(&mut rest, &[' ']);
        has_slash |= take(&mut rest, &['/']);
    }
    if !rest.starts_with(char::is_alphabetic) {
        return Err(why_not(rest));
    } else if needs_edge && !has_slash {
        // Bold text and headings may start with "begin" or "end" too.
        if is_rule {
            return Err(NoMatch::Other);
        }
        if rest.starts_with(is_han) { ends_with_edge(rest)? } else { starts_with_edge(rest)? }
    }
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '▁' | ':') || c == '-' && open != '-';
    let mut name = span(&mut rest, |c| in_name(c) && c != open || c == ' ' && open != '<').trim_end();
    let mut has_last_bar = take(&mut rest, &BARS);
    // What stood between the bars was a namespace, as in `<｜DSML｜invoke>`.
    let has_namespace = has_last_bar && rest.starts_with(char::is_alphabetic);
    if has_namespace {
        (name, has_last_bar) = (span(&mut rest, in_name), false);
    }
    let has_attributes = open == '<' && rest.starts_with([' ', '=']);
    let attributes = span(&mut rest, |c| has_attributes && !matches!(c, '>' | '<' | '{' | '[' | '\n'));
    let mut close = open;
    for _ in 0..count {
        close = rest.chars().next().filter(|&close| mirrors(open, close)).ok_or(why_not(rest))?;
        rest = &rest[close.len_utf8()..];
    }
    let is_shouted = name.len() >= 4 && name.bytes().all(|b| b.is_ascii_uppercase() || b"_ ".contains(&b));
    let (style, edge) = match (has_first_bar && !has_namespace, has_last_bar) {
        (true, true) => (Style::Token, Edge::Either),
        (true, false) => (Style::Token, Edge::Opens),
        (false, true) => (Style::Token, Edge::Closes),
        _ if open == '[' && is_shouted => (Style::Tag, Edge::Opens),
        _ if open == close => (Style::Heading, Edge::Opens),
        _ => (style, Edge::Opens),
    };
    labelled(Marker { name, attributes, style, edge: if has_slash { Edge::Closes } else { edge } }, rest)
}

/// A tag whose brackets were left as JSON's escapes, from after the first of those.
fn escaped_tag(mut rest: &str) -> Result<(Marker<'_>, &str), NoMatch> {
    let edge = if take(&mut rest, &['/']) { Edge::Closes } else { Edge::Opens };
    let name = span(&mut rest, |c| c.is_alphanumeric() || c == '_');
    let failure = if ESCAPED_CLOSE.starts_with(rest) { NoMatch::Cut } else { NoMatch::Other };
    let rest = rest.strip_prefix(ESCAPED_CLOSE).filter(|_| !name.is_empty()).ok_or(failure)?;
    Ok((Marker { name, attributes: "", style: Style::Tag, edge }, rest))
}

/// LaTeX's `\begin{name}` or `\end{name}`.
fn environment(text: &str) -> Result<(Marker<'_>, &str), NoMatch> {
    let commands = [("\\begin{", Edge::Opens), ("\\end{", Edge::Closes)];
    let is_cut = || commands.iter().any(|(command, _)| command.starts_with(text));
    let found = commands.iter().find_map(|(command, edge)| Some((text.strip_prefix(command)?, *edge)));
    let (mut rest, edge) = found.ok_or_else(|| if is_cut() { NoMatch::Cut } else { NoMatch::Other })?;
    let name = span(&mut rest, |c| c.is_alphanumeric() || c == '_');
    let rest = rest.strip_prefix('}').filter(|_| !name.is_empty()).ok_or(why_not(rest))?;
    Ok((Marker { name, attributes: "", style: Style::Tag, edge }, rest))
}

/// Jinja's `{% name %}` or `{% endname %}`, from after its opening signs.
fn template_tag(mut rest: &str) -> Result<(Marker<'_>, &str), NoMatch> {
    take(&mut rest, &[' ', '-']);
    let name = span(&mut rest, |c| c.is_alphanumeric() || c == '_');
    take(&mut rest, &[' ', '-']);
    let is_cut = "%}".starts_with(rest);
    let rest = rest.strip_prefix("%}").filter(|_| !name.is_empty());
    let rest = rest.ok_or(if is_cut { NoMatch::Cut } else { NoMatch::Other })?;
    let (name, edge) = name.strip_prefix("end").map_or((name, Edge::Opens), |name| (name, Edge::Closes));
    Ok((Marker { name, attributes: "", style: Style::Tag, edge }, rest))
}

/// Succeeds if a name starts as those of `(begin plan)` and `(end plan)` do.
fn starts_with_edge(name: &str) -> Result<(), NoMatch> {
    const EDGES: [&str; 3] = ["begin ", "start ", "end "];
    let agrees =
        |edge: &&str| edge.bytes().zip(name.bytes()).all(|(own, byte)| own == byte.to_ascii_lowercase());
    match EDGES.into_iter().find(agrees) {
        Some(edge) if name.len() < edge.len() => Err(NoMatch::Cut),
        found => found.map(drop).ok_or(NoMatch::Other),
    }
}

/// Succeeds if a name ends as those of 「腹稿开始」 and 「腹稿结束」 do.
fn ends_with_edge(text: &str) -> Result<(), NoMatch> {
    const LONGEST_NAME: usize = 24;
    let near = text_within(text, LONGEST_NAME);
    let after = near.trim_start_matches(is_han);
    match &near[..near.len() - after.len()] {
        name if name.len() == text.len() => Err(NoMatch::Cut),
        name if name.len() > 6 && (name.ends_with("开始") || name.ends_with("结束")) => Ok(()),
        _ => Err(NoMatch::Other),
    }
}

/// Some tokens only say what the word after them is: `<|channel|>analysis`, `<|close|>think`.
fn labelled<'a>(marker: Marker<'a>, mut rest: &'a str) -> Result<(Marker<'a>, &'a str), NoMatch> {
    let (style, edge) = match (marker.style, marker.name, marker.edge) {
        (Style::Token, "channel", Edge::Closes) => {
            return Ok((Marker { style: Style::Channel, ..marker }, rest));
        }
        (Style::Token, "channel", _) => (Style::Channel, Edge::Opens),
        (Style::Token, "open", _) => (Style::Token, Edge::Opens),
        (Style::Token, "close", _) => (Style::Token, Edge::Closes),
        _ => return Ok((marker, rest)),
    };
    take(&mut rest, &[' ']);
    let name = span(&mut rest, |c| c.is_ascii_lowercase() || c == '_');
    if rest.is_empty() { Err(NoMatch::Cut) } else { Ok((Marker { name, style, edge, ..marker }, rest)) }
}

fn take(text: &mut &str, marks: &[char]) -> bool {
    !span(text, |c| marks.contains(&c)).is_empty()
}

fn span<'a>(text: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()));
    taken
}

/// The style of a marker that starts with `open`, and whether prose has that character so often
/// that only a marker with a slash, or a word for its edge, counts.
fn delimiter(open: char) -> Option<(Style, bool)> {
    match open {
        '<' | '＜' => Some((Style::Tag, false)),
        '[' | '［' | '【' | '〔' | '〖' | '%' | '=' | '-' | '—' | '@' | ':' | '+' => {
            Some((Style::Heading, false))
        }
        '(' | '（' | '{' | '*' | '#' | '$' | '《' | '〈' | '「' | '『' => Some((Style::Heading, true)),
        // Brackets, mathematical signs and geometric shapes.
        '«' | '§' | '‹' | '※' | '\u{2200}'..='\u{2bff}' | '\u{2e00}'..='\u{2e7f}' | '〘' | '〚' => {
            Some((Style::Tag, false))
        }
        _ => None,
    }
}

/// Unicode keeps the two halves of a pair close together.
fn mirrors(open: char, close: char) -> bool {
    match open {
        '<' => close == '>',
        '[' => close == ']',
        '(' => close == ')',
        '{' => close == '}',
        _ if open.is_ascii() || open == '—' => close == open,
        _ => !close.is_alphanumeric() && !close.is_ascii() && u32::from(open).abs_diff(close.into()) <= 16,
    }
}

impl Marker<'_> {
    /// The words of the name, without its namespace and its numbers.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let name = self.name.rsplit(':').next().unwrap_or_default();
        words::split(name).filter(|word| word.starts_with(char::is_alphabetic))
    }

    pub fn says(&self, sense: Sense) -> bool {
        self.words().any(|word| words::means(word, sense))
    }

    /// Whether the punctuation or the name says that something ends here.
    pub fn ends(&self) -> bool {
        self.edge == Edge::Closes || self.says(Sense::End)
    }

    /// Whether this is a special token that ends the model's output, or a part of it.
    pub fn ends_turn(&self) -> bool {
        self.style == Style::Token
            && (self.name.contains("end") || matches!(self.name, "return" | "call" | "eot_id" | "eom_id"))
    }

    pub fn ends_reasoning(&self) -> bool {
        let ends = if self.style == Style::Heading { self.edge == Edge::Closes } else { self.ends() };
        ends && (self.style == Style::Channel || self.says(Sense::Reasoning))
    }
}

/// The first marker in `text` that is wanted; or where to search on once more text has come.
pub(crate) fn find(text: &str, mut is_wanted: impl FnMut(Marker<'_>) -> bool) -> Result<Range<usize>, usize> {
    let mut resume = text.len();
    for (start, _) in text.bytes().enumerate().filter(|&(_, byte)| MAY_START_MARKER[usize::from(byte)]) {
        match at(&text[start..]) {
            Ok((Markup::Marker(marker), len)) if is_wanted(marker) => return Ok(start..start + len),
            Err(NoMatch::Cut) => resume = resume.min(start),
            _ => {}
        }
    }
    Err(resume)
}

const MAY_START_MARKER: [bool; 256] = {
    let mut table = byte_set(&[FIRST_BYTES]);
    (table[b'`' as usize], table[b'~' as usize]) = (false, false);
    table
};

pub(crate) const fn byte_set(mut lists: &[&[u8]]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [list, others @ ..] = lists {
        let mut bytes = *list;
        while let [byte, rest @ ..] = bytes {
            table[*byte as usize] = true;
            bytes = rest;
        }
        lists = others;
    }
    table
}

/// `text` without a fence around it, and without the closing markers that are left over after it.
pub(crate) fn unfenced(text: &str) -> &str {
    let mut text = text.trim();
    if let Ok((Markup::Fence { .. }, len)) = at(text) {
        text = text[len..].trim_start();
    }
    loop {
        let last = text.bytes().enumerate().rev().take(LONGEST_MARKER).find(|(_, byte)| *byte == b'<').map(|(start, _)| start).filter(|&start| {
            matches!(at(&text[start..]), Ok((Markup::Marker(marker), len)) if start + len == text.len() && marker.ends() && !marker.ends_reasoning())
        });
        match text.strip_suffix("```").or(last.map(|start| &text[..start])) {
            Some(rest) => text = rest.trim_end(),
            None => return text,
        }
    }
}
