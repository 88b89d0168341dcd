//! A reply's candidates as trees of byte ranges, so that a part can be kept or replaced as it is written.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::scanner::{Input, Scanner};
use super::tape::{Candidate, Condition, Span, SpanKind};
use super::template::is_template;
use crate::decode::decoder::SchemaRef;
use crate::options::{Finish, Leniency, Options};
use crate::schema::json::quoted;
use crate::syntax::lexer::{Bookmark, Grammar, Guards, Lexer};
use crate::syntax::lookahead::Bracket;
use crate::syntax::markup::Enclosure;
use crate::syntax::numeral::Numeral;
use crate::syntax::token::Token;

#[derive(Default)]
pub(crate) struct Outline {
    pub text: String,
    /// In the reply's order.
    entries: Vec<Entry>,
    /// One for each candidate that has a value.
    roots: Vec<usize>,
    /// The last candidate, unless the reply as a whole is at fault or another answer differs from it.
    answer: Option<usize>,
    pub enclosure: Enclosure,
    /// The last candidate ends in the value of this key, which is no null.
    pub begun_key: Option<String>,
}

struct Entry {
    parent: Option<usize>,
    name: Name,
    /// Where its key starts, or without one, the value.
    key_start: usize,
    at: Bookmark,
    /// Where a container's opening bracket ends.
    inside_start: usize,
    /// For a container that does not close, the end of its opening bracket.
    end: usize,
    kind: Kind,
    /// A scalar as JSON.
    json: String,
    children: Vec<usize>,
    /// How many scalars it has, at any depth.
    size: usize,
    /// Its closing bracket has not come.
    is_open: bool,
    /// It is open, or the last value before a break that may have changed it.
    is_partial: bool,
}

/// A key as it is written, or an index. A root is item 0.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Key(String),
    Index(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Scalar,
    List,
    Object,
}

/// One value of an outline.
#[derive(Clone, Copy)]
pub(crate) struct Node<'o> {
    pub outline: &'o Outline,
    pub id: usize,
}

impl Outline {
    /// With every repair, whatever the mode, but with no bracket supplied on the server's word.
    pub fn of(reply: &str, options: &Options, schema: &dyn SchemaRef) -> Self {
        if reply.len() > options.max_bytes {
            return Self::default();
        }
        let options = Options { leniency: Leniency::ALL, finish: Finish::Unknown, ..options.clone() };
        let mut lexer = Lexer::new(reply, Grammar::new(&options, schema), 0);
        let tape = Scanner::new(&options, usize::MAX).scan(&mut Input {
            lexer: &mut lexer,
            schema,
            read_directly: None,
        });
        let (candidates, mut outline) =
            (tape.candidates(), Self { text: reply.to_owned(), ..Self::default() });
        let mut add = |candidate: &Candidate| {
            let grammar = Grammar {
                enclosure: candidate.enclosure,
                guards: Guards::default(),
                ..Grammar::new(&options, schema)
            };
            let spans = tape.spans.get(candidate.spans.0..candidate.spans.1).unwrap_or_default();
            let root = outline.add(spans, &mut Lexer::new(reply, grammar, 0));
            root.filter(|_| candidate.condition != Condition::ClosedEarly)
        };
        let is_answer = |rival: &&Candidate| !is_template(&reply[rival.start..rival.end], schema.graph());
        let rivals: Vec<_> = candidates.earlier.iter().filter(is_answer).map(&mut add).collect();
        let Some(last) = candidates.last else { return outline };
        let answer =
            add(&last).filter(|_| tape.problem.is_none() && tape.rival_draft(reply, &last).is_none());
        let identity = |id: Option<usize>| {
            id.map(|id| outline.node(id)).filter(|root| root.is_whole()).map(Node::identity)
        };
        let own = identity(answer.filter(|_| !rivals.is_empty()));
        let is_only = rivals.into_iter().all(|rival| own.is_some() && identity(rival) == own);
        Self { answer: answer.filter(|_| is_only), enclosure: last.enclosure, ..outline }
    }

    /// Adds one candidate, and gives its root.
    fn add(&mut self, spans: &[Span], lexer: &mut Lexer<'_>) -> Option<usize> {
        let (root, mut open, mut key) = (self.entries.len(), Vec::<usize>::new(), None);
        for span in spans {
            lexer.restart(span.at());
            let (kind, json) = match span.kind {
                SpanKind::Key => {
                    key = Some((lexer.key_text().unwrap_or_default().into_owned(), span.start));
                    continue;
                }
                SpanKind::Close => {
                    let closed = &mut self.entries[open.pop()?];
                    (closed.end, closed.is_open, closed.is_partial) = (span.end, false, false);
                    continue;
                }
                SpanKind::Open(Bracket::Curly) => (Kind::Object, String::new()),
                SpanKind::Open(_) => (Kind::List, String::new()),
                SpanKind::Scalar => (Kind::Scalar, scalar_json(lexer, span.end)),
            };
            let (id, parent, is_scalar) = (self.entries.len(), open.last().copied(), kind == Kind::Scalar);
            let index = parent.map_or(0, |parent| self.entries[parent].children.len());
            let (name, key_start) =
                key.take().map_or((Name::Index(index), span.start), |(key, start)| (Name::Key(key), start));
            parent.into_iter().for_each(|parent| self.entries[parent].children.push(id));
            open.extend((!is_scalar).then_some(id));
            let (at, end, size) = (span.at(), span.end, usize::from(is_scalar));
            self.entries.push(Entry {
                parent,
                name,
                key_start,
                at,
                inside_start: end,
                end,
                kind,
                json,
                children: Vec::new(),
                size,
                is_open: !is_scalar,
                is_partial: !is_scalar,
            });
        }
        // A colon, and then the start of a value.
        let rest = spans.last().map_or("", |span| lexer.text[span.end..].trim_start());
        let has_begun = rest.chars().skip(1).find(|c| !c.is_whitespace()).is_some_and(|c| c != 'n');
        self.begun_key = key.filter(|_| has_begun).map(|(key, _)| key);
        for id in (root..self.entries.len()).rev() {
            let Entry { parent, size, .. } = self.entries[id];
            parent.into_iter().for_each(|parent| self.entries[parent].size += size);
        }
        if let Some(&last) = open.last().and_then(|innermost| self.entries[*innermost].children.last()) {
            self.entries[last].is_partial = !self.node(last).ends_before_break();
        }
        self.roots.extend((root < self.entries.len()).then_some(root));
        self.roots.last().copied().filter(|last| *last == root)
    }

    pub fn node(&self, id: usize) -> Node<'_> {
        Node { outline: self, id }
    }

    pub fn answer(&self) -> Option<Node<'_>> {
        self.answer.map(|id| self.node(id))
    }
}

fn scalar_json(lexer: &mut Lexer<'_>, end: usize) -> String {
    let written = &lexer.text[lexer.pos..end];
    match lexer.token() {
        Some(Token::Null) => "null".to_owned(),
        Some(Token::Bool(value)) => value.to_string(),
        Some(Token::Number(digits)) => digits.into_owned(),
        Some(Token::Text(text)) => quoted(&text),
        _ => quoted(written),
    }
}

impl<'o> Node<'o> {
    fn entry(self) -> &'o Entry {
        &self.outline.entries[self.id]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn name(self) -> &'o Name {
        &self.entry().name
    }

    pub fn is_whole(self) -> bool {
        !self.entry().is_partial
    }

    pub fn is_open(self) -> bool {
        self.entry().is_open
    }

    /// Where to read it from.
    pub fn at(self) -> Bookmark {
        self.entry().at
    }

    pub fn bytes(self) -> Range<usize> {
        self.at().pos..self.entry().end
    }

    /// A scalar as JSON.
    pub fn json(self) -> &'o str {
        &self.entry().json
    }

    pub fn is_number(self) -> bool {
        self.json().starts_with(|c: char| c.is_ascii_digit() || c == '-')
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.entry().children.iter().map(move |&id| Self { id, ..self })
    }

    /// Whether the last value before a cut, or before broken syntax, is all there. `12` may go on as
    /// `123`, a member's `12,` as `12,000`, and a comment may be about it.
    fn ends_before_break(self) -> bool {
        let rest = self.outline.text[self.bytes().end..].trim_start();
        let has_comma =
            rest.strip_prefix([',', '，']).is_some_and(|rest| !rest.trim_start().starts_with(['/', '#']));
        match self.kind() {
            Kind::Scalar => has_comma && matches!(self.name(), Name::Index(_)),
            _ => has_comma || rest.is_empty(),
        }
    }

    /// What values share that differ only in spelling, in the order of keys or in members that are null.
    pub fn identity(self) -> String {
        let mut parts: Vec<_> = match self.kind() {
            Kind::Scalar => {
                let number = self.is_number().then(|| Numeral::of(self.json()).decimal()).flatten();
                return number.map_or_else(|| self.json().to_owned(), |number| number.canonical());
            }
            Kind::List => {
                return format!("[{}]", Vec::from_iter(self.children().map(Self::identity)).join(","));
            }
            Kind::Object => self
                .children()
                .filter(|member| member.json() != "null")
                .map(|member| member.key() + &member.identity())
                .collect(),
        };
        parts.sort_unstable();
        format!("{{{}}}", parts.join(","))
    }

    /// Its key and a colon, as JSON; nothing for an item.
    pub fn key(self) -> String {
        match self.name() {
            Name::Key(key) => format!("{}: ", quoted(key)),
            Name::Index(_) => String::new(),
        }
    }
}

/// What mending needs beyond that.
#[cfg_attr(not(feature = "retry"), expect(dead_code))]
impl Outline {
    /// A reply may give its answer more than once.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.roots.iter().map(|&id| self.node(id))
    }

    /// The value that starts at an offset, or whose key does.
    pub fn starting_at(&self, offset: usize) -> Option<Node<'_>> {
        let id = self.entries.partition_point(|entry| entry.at.pos < offset);
        let entry = self.entries.get(id)?;
        [entry.key_start, entry.at.pos].contains(&offset).then(|| self.node(id))
    }
}

#[cfg_attr(not(feature = "retry"), expect(dead_code))]
impl<'o> Node<'o> {
    /// How many scalars it has, at any depth.
    pub fn size(self) -> usize {
        self.entry().size
    }

    pub fn inside_start(self) -> usize {
        self.entry().inside_start
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|id| Self { id, ..self })
    }

    /// This value and those around it, innermost first.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// The values before it in the reply, nearest first, and it and those after it.
    pub fn surroundings(self) -> (impl Iterator<Item = Self>, impl Iterator<Item = Self>) {
        let root = self.outwards().last().unwrap_or(self).id;
        let next_root = self.outline.roots.iter().find(|id| **id > root).copied();
        let node = move |id| Self { id, ..self };
        (
            (root..self.id).rev().map(node),
            (self.id..next_root.unwrap_or(self.outline.entries.len())).map(node),
        )
    }

    pub fn child(self, name: &Name) -> Option<Self> {
        match name {
            Name::Index(index) => self
                .entry()
                .children
                .get(*index)
                .map(|&id| Self { id, ..self })
                .filter(|item| item.name() == name),
            Name::Key(_) => self.children().find(|member| member.name() == name),
        }
    }

    /// As it is written. One that does not close reaches to the end of the reply.
    pub fn text(self) -> &'o str {
        let end = if self.is_open() { self.outline.text.len() } else { self.bytes().end };
        &self.outline.text[self.bytes().start..end]
    }

    /// As it is written, if that reads the same wherever it is put. A bare `1,000` does not in a list.
    pub fn movable_text(self) -> &'o str {
        if self.kind() == Kind::Scalar && !self.is_json() { self.json() } else { self.text() }
    }

    /// As JSON, in which no text of the model's can pass for a part of a prompt.
    pub fn on_one_line(self, is_shown: &dyn Fn(Self) -> bool) -> String {
        if self.kind() == Kind::Scalar {
            return self.json().to_owned();
        }
        let inside = self.children().filter(|inner| is_shown(*inner));
        self.bracketed(inside.map(|inner| inner.key() + &inner.on_one_line(is_shown)))
    }

    /// Items or members in this container's brackets.
    pub fn bracketed(self, inside: impl Iterator<Item = String>) -> String {
        let inside = inside.collect::<Vec<_>>().join(", ");
        if self.kind() == Kind::List { format!("[{inside}]") } else { format!("{{{inside}}}") }
    }

    pub fn is_json(self) -> bool {
        serde_json::from_str::<IgnoredAny>(self.text()).is_ok()
    }
}
