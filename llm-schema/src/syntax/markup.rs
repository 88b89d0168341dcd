//! What models put around an answer: fences, tags, special tokens and reasoning.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Markup<'a> {
    Fence {
        has_language: bool,
    },
    Open(&'a str),
    Close(&'a str),
    /// `<|name|>`, which may open or close.
    Token(&'a str),
}

/// The fence and the tag that are open around a value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Enclosure<'a> {
    pub fenced: bool,
    pub tag: Option<&'a str>,
}

impl Enclosure<'_> {
    pub fn is_closed_by(self, markup: Markup<'_>, after: &str) -> bool {
        match markup {
            Markup::Fence { has_language: false } => {
                let after = after.trim_start_matches([' ', '\t']);
                self.fenced && (after.is_empty() || after.starts_with(['\n', '\r', '<']))
            }
            Markup::Close(name) => self.tag.is_some_and(|tag| tag.eq_ignore_ascii_case(name)),
            _ => false,
        }
    }
}

pub(crate) const LONGEST_TAG: usize = 120;

fn run(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|&byte| belongs(byte)).count()
}

/// The markup that `text` starts with, and its length.
pub(crate) fn at(text: &str) -> Option<(Markup<'_>, usize)> {
    match text.as_bytes() {
        [mark @ (b'`' | b'~'), second, third, ..] if second == mark && third == mark => {
            let marks = run(text, |byte| byte == *mark);
            let language = match text.as_bytes().get(marks) {
                Some(b'a'..=b'z' | b'A'..=b'Z') => run(&text[marks..], |b| b.is_ascii_alphanumeric()),
                _ => 0,
            };
            Some((Markup::Fence { has_language: language > 0 }, marks + language))
        }
        [b'<', ..] => token(text).or_else(|| angle_tag(text)),
        [b'[', ..] => square_tag(text),
        _ => None,
    }
}

fn token(text: &str) -> Option<(Markup<'_>, usize)> {
    let bar = ['|', '｜'];
    let inside = text[1..].strip_prefix(bar)?;
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '▁' | '-' | '/');
    let (len, _) = inside.char_indices().take(LONGEST_TAG).find(|(_, c)| !in_name(*c))?;
    let after = inside[len..].strip_prefix(bar)?.strip_prefix('>')?;
    Some((Markup::Token(&inside[..len]), text.len() - after.len()))
}

fn angle_tag(text: &str) -> Option<(Markup<'_>, usize)> {
    let closes = text[1..].starts_with('/');
    let inside = &text[1 + usize::from(closes)..];
    let is_end = |byte: u8| matches!(byte, b'>' | b'<' | b'{' | b'[' | b'\n');
    let len = inside.bytes().take(LONGEST_TAG).position(is_end)?;
    let name = inside[..len].split([' ', '=']).next()?;
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | ':');
    let is_tag =
        inside[len..].starts_with('>') && name.starts_with(char::is_alphabetic) && name.chars().all(in_name);
    let markup = if closes { Markup::Close(name) } else { Markup::Open(name) };
    is_tag.then_some((markup, text.len() - inside.len() + len + 1))
}

/// `[RESULT]` and `[/RESULT]`.
fn square_tag(text: &str) -> Option<(Markup<'_>, usize)> {
    let closes = text[1..].starts_with('/');
    let inside = &text[1 + usize::from(closes)..];
    let name = &inside[..run(inside, |byte| byte.is_ascii_uppercase() || byte == b'_')];
    let markup = if closes { Markup::Close(name) } else { Markup::Open(name) };
    let is_tag = name.len() >= 4 && inside[name.len()..].starts_with(']');
    is_tag.then_some((markup, text.len() - inside.len() + name.len() + 1))
}

/// Whether a special token's name says that the model's output, or a part of it, is over.
pub(crate) fn ends_turn(name: &str) -> bool {
    name.contains("end") || matches!(name, "return" | "call" | "eot_id" | "eom_id")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reasoning {
    Think,
    Reason,
    /// A channel of the harmony format that is not the final one.
    Channel,
}

impl Reasoning {
    pub fn named(tag: &str) -> Option<Self> {
        let name = tag.rsplit(':').next()?;
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        if is("think") || is("thinking") {
            Some(Self::Think)
        } else {
            is("reasoning").then_some(Self::Reason)
        }
    }

    pub fn opened_by(markup: Markup<'_>, after: &str) -> Option<Self> {
        match markup {
            Markup::Open(tag) => Self::named(tag),
            Markup::Token("channel") => {
                let channel = after.trim_start_matches(' ');
                (channel.starts_with("analysis") || channel.starts_with("commentary"))
                    .then_some(Self::Channel)
            }
            _ => None,
        }
    }

    /// The length of `text` up to the end of the first tag that closes this reasoning.
    pub fn end(self, text: &str) -> Option<usize> {
        first(text, |markup| match (self, markup) {
            (Self::Channel, Markup::Token(name)) => matches!(name, "end" | "call"),
            (_, Markup::Close(tag)) => Self::named(tag) == Some(self),
            _ => false,
        })
        .map(|found| found.end)
    }
}

/// The first tag in `text` that closes any reasoning.
pub(crate) fn reasoning_close(text: &str) -> Option<std::ops::Range<usize>> {
    first(text, |markup| matches!(markup, Markup::Close(tag) if Reasoning::named(tag).is_some()))
}

fn first(text: &str, is_wanted: impl Fn(Markup<'_>) -> bool) -> Option<std::ops::Range<usize>> {
    memchr::memchr2_iter(b'<', b'[', text.as_bytes()).find_map(|start| {
        at(&text[start..]).filter(|(markup, _)| is_wanted(*markup)).map(|(_, len)| start..start + len)
    })
}
