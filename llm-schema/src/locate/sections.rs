//! Which marked sections of a reply are open, and which of them hold drafts.
//!
//! A section that is not known to hold the answer is taken for reasoning if it has prose in it,
//! and either never closes or has more of the reply after it.

use std::ops::Range;

use super::calls::is_call;
use super::content::{Content, content, has_class, names_other_tool};
use super::prose::{ends_sentence, introduces, is_inside_line, is_labelled_as_answer, starts_line};
use super::tape::{Candidate, Tape};
use crate::error::problem::{Cut, Problem};
use crate::locale::words::{self, Sense};
use crate::schema::graph::Type;
use crate::syntax::lookahead::is_blank;
use crate::syntax::markup::{Edge, LONGEST_MARKER, Marker, Style, text_ending};

/// What a marker brings to an end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ended {
    Nothing,
    Section,
    /// All of the reply so far.
    Everything,
}

struct Section {
    /// The marker's words, without those for its beginning or its end.
    subject: String,
    content: Content,
    style: Style,
    start: usize,
    /// Prose stands directly inside it.
    has_prose: bool,
    /// It opened in the middle of a sentence, as `Vec<City>` does, so it counts only once it closes.
    is_mention: bool,
    /// Its marker says that it begins, so another will end it.
    awaits_end: bool,
    /// It is a call such as `<write_file>`, so the tags in it are arguments.
    is_other_tool: bool,
}

#[derive(Default)]
pub(super) struct Sections {
    /// Outermost first.
    open: Vec<Section>,
    /// A closed section that holds drafts if anything follows it.
    undecided: Option<Range<usize>>,
    /// The first tag that is named like a field, and where it starts.
    field_tag: Option<(String, usize)>,
    /// Where the latest prose ends.
    prose_end: usize,
}

/// More open sections than this are not told apart.
const MOST_OPEN: usize = 16;

impl Section {
    fn holds_drafts(&self) -> bool {
        match self.content {
            Content::Answer => false,
            Content::Reasoning | Content::Aside => true,
            Content::Unknown => self.has_prose,
        }
    }
}

impl Sections {
    /// Prose has come, up to `end`.
    pub fn prose(&mut self, end: usize, tape: &mut Tape) {
        self.more_follows(tape);
        self.prose_end = end;
        for section in self.open.iter_mut().rev() {
            section.has_prose = true;
            if !section.is_mention && section.style != Style::Heading {
                break;
            }
        }
    }

    #[inline]
    pub fn more_follows(&mut self, tape: &mut Tape) {
        if let Some(stretch) = self.undecided.take() {
            skip_drafts(stretch, Content::Unknown, tape);
        }
    }

    /// What a value that starts now is in, if that makes it a draft as things stand.
    pub fn drafting(&self) -> Option<Content> {
        let counts = |section: &&Section| {
            let is_title =
                section.style == Style::Heading && section.content == Content::Unknown && !section.awaits_end;
            section.holds_drafts() && !section.is_mention && !is_title
        };
        let section = self.open.iter().find(counts)?;
        Some(if section.style == Style::Heading { Content::Unknown } else { section.content })
    }

    /// Whether the marker closes a section that may hold a draft, which may break off anywhere.
    pub fn is_draft_ended_by(&self, marker: Marker<'_>) -> bool {
        let is_own = |section: &Section| {
            section.content != Content::Answer
                && marker.words().any(|word| section.subject.eq_ignore_ascii_case(word))
        };
        marker.ends_reasoning() || marker.ends() && self.open.iter().any(is_own)
    }

    /// Forgets the sections that opened at `start` or later.
    pub fn forget_from(&mut self, start: usize) {
        self.open.retain(|section| section.start < start);
    }

    /// A marker stands at `span` of the reply.
    pub fn marker(
        &mut self,
        marker: Marker<'_>,
        span: Range<usize>,
        reply: &str,
        target: Type<'_>,
        tape: &mut Tape,
    ) -> Ended {
        let is_edge = |word: &&str| words::senses(word).has_any(&[Sense::Begin, Sense::End]);
        let subject: Vec<_> = marker.words().filter(|word| !is_edge(word)).collect();
        let is_argument = marker.style == Style::Tag
            && marker.edge == Edge::Opens
            && self.open.last().is_some_and(|outer| outer.is_other_tool);
        let content = if is_argument { Some(Content::Aside) } else { content(marker, &subject, target) };
        let is_other_tool = content == Some(Content::Unknown) && names_other_tool(marker, target);
        let subject = subject.concat().to_lowercase();
        let same = self.open.iter().rposition(|section| section.subject == subject);
        let in_doubt = self.open.iter().rposition(|section| section.content != Content::Answer);
        let in_doubt = in_doubt.filter(|&index| !self.open[index].is_mention);
        let Some(content) = content else { return self.formatting(marker, &subject, span, reply, tape) };
        // `<end_date>` may be a field, so a word for the end counts only where something can end.
        let ends = marker.edge == Edge::Closes
            || marker.says(Sense::End)
                && (marker.style == Style::Token
                    || content == Content::Reasoning
                    || same.is_some()
                    || in_doubt.is_some_and(|index| self.open[index].style == marker.style));
        let repeats = |index: &usize| {
            let open = &self.open[*index];
            let may_close =
                open.subject == subject || marker.edge == Edge::Either && open.style == Style::Token;
            may_close && !marker.says(Sense::Begin) && marker.attributes.is_empty()
        };
        if ends {
            match same.or(in_doubt.filter(|_| content != Content::Answer)) {
                Some(index) => self.close(index, span.end, tape),
                None => self.lone_closer(content, span.end, tape),
            }
        } else if let Some(index) = in_doubt.filter(repeats).filter(|&index| self.open[index].has_prose) {
            // `<|plan|>…<|speak|>`, and `<unused94>…<unused95>`.
            self.close(index, span.end, tape)
        } else if content == Content::Unknown && self.may_end_unopened(marker, reply, target, tape) {
            self.undecided = Some(0..span.end);
            Ended::Section
        } else {
            self.open_marker(
                Section {
                    subject,
                    content,
                    style: marker.style,
                    start: span.start,
                    has_prose: false,
                    is_mention: false,
                    awaits_end: marker.says(Sense::Begin),
                    is_other_tool,
                },
                marker,
                reply,
                target,
                tape,
            );
            Ended::Nothing
        }
    }

    /// A tag such as `<div>` says nothing. One with a class may, so a value in the middle of its sentence is a draft.
    fn formatting(
        &mut self,
        marker: Marker<'_>,
        subject: &str,
        span: Range<usize>,
        reply: &str,
        tape: &mut Tape,
    ) -> Ended {
        if marker.edge != Edge::Closes {
            if has_class(marker) {
                self.open(subject, Content::Unknown, Style::Tag, span.start);
                if let Some(own) = self.open.last_mut() {
                    own.is_mention = true;
                }
            }
            return Ended::Nothing;
        }
        let Some(index) = self.open.iter().rposition(|section| section.subject == subject) else {
            return Ended::Nothing;
        };
        let is_in_sentence = |last: Candidate| {
            let (before, after) = (&reply[..last.start], reply.get(last.end..span.start).unwrap_or_default());
            !introduces(before) && is_inside_line(before, after.split('<').next().unwrap_or_default())
        };
        let own = tape.alike.last.filter(|last| last.start > self.open[index].start);
        if self.open[index].is_mention && !own.is_some_and(is_in_sentence) {
            self.open.remove(index);
            return Ended::Nothing;
        }
        self.close(index, span.end, tape)
    }

    /// Whether a marker such as `<end_of_plan>` follows a value. Prose has such headings too, so `END_OF_PLAN`
    /// counts only after a value amid prose.
    fn may_end_unopened(&self, marker: Marker<'_>, reply: &str, target: Type<'_>, tape: &Tape) -> bool {
        let is_field =
            marker.words().any(|word| words::senses(word).has_any(&[Sense::Attribute, Sense::Amount]));
        let follows = |last: Candidate| {
            marker.style == Style::Tag
                || self.prose_end > last.end
                    && !starts_line(text_ending(&reply[..last.start], LONGEST_MARKER))
        };
        marker.says(Sense::End)
            && !is_field
            && !target.has_key(marker.name)
            && tape.alike.last.is_some_and(follows)
    }

    fn open_marker(
        &mut self,
        mut section: Section,
        marker: Marker<'_>,
        reply: &str,
        target: Type<'_>,
        tape: &mut Tape,
    ) {
        let before = reply[..section.start].trim_end_matches('*');
        let is_in_sentence = self.prose_end >= before.trim_end_matches(is_blank).len().max(1)
            && !starts_line(before)
            && !ends_sentence(before);
        // `x<y and y>4` has no attribute.
        let is_inequality = before.ends_with(|c: char| c.is_ascii_alphanumeric())
            && (marker.name.len() <= 2
                || [" and ", " or ", ","].iter().any(|link| marker.attributes.contains(link)));
        let has_attribute = !marker.attributes.is_empty() && !is_inequality;
        section.is_mention = is_in_sentence && section.style != Style::Token && !has_attribute;
        if section.style == Style::Heading {
            if section.is_mention && section.content == Content::Unknown && !section.awaits_end {
                return;
            }
            // A heading's section lasts until the next one.
            if let Some(previous) = self.open.pop_if(|open| open.style == Style::Heading) {
                end_heading(&previous, section.start, reply, tape);
            }
        }
        self.more_follows(tape);
        // Some formats mark only where the answer begins.
        let is_amid_prose = |last: Candidate| self.prose_end > last.end && !starts_line(&reply[..last.start]);
        if section.content == Content::Answer
            && !section.is_mention
            && marker.says(Sense::Final)
            && tape.alike.last.is_some_and(is_amid_prose)
        {
            skip_drafts(0..section.start, Content::Unknown, tape);
        }
        // Two tags that are named like fields are a notation of their own, whose values are text.
        if section.style == Style::Tag && target.has_key(marker.name) {
            let (name, start) =
                self.field_tag.get_or_insert_with(|| (section.subject.clone(), section.start));
            if *name != section.subject {
                tape.skip(std::mem::replace(start, section.start)..section.start);
                (section.content, *name) = (Content::Aside, String::new());
            }
        }
        self.push(section);
    }

    /// Opens a section that no marker's shape announces.
    pub fn open(&mut self, subject: &str, content: Content, style: Style, start: usize) {
        self.push(Section {
            subject: subject.to_owned(),
            content,
            style,
            start,
            has_prose: false,
            is_mention: false,
            awaits_end: false,
            is_other_tool: false,
        });
    }

    fn push(&mut self, section: Section) {
        if self.open.len() == MOST_OPEN {
            let harmless =
                self.open.iter().position(|open| open.is_mention || open.content == Content::Answer);
            self.open.remove(harmless.unwrap_or(MOST_OPEN - 1));
        }
        self.open.push(section);
    }

    /// Closes the latest section with this subject, if there is one.
    pub fn close_named(&mut self, subject: &str, end: usize, tape: &mut Tape) -> bool {
        let index = self.open.iter().rposition(|section| section.subject == subject);
        index.map(|index| self.close(index, end, tape)).is_some()
    }

    /// Closes a section, and those left open inside it.
    fn close(&mut self, index: usize, end: usize, tape: &mut Tape) -> Ended {
        for (inner, section) in self.open.drain(index..).enumerate().rev() {
            let counts = inner == 0 || !section.is_mention && section.style != Style::Heading;
            if !(counts && section.holds_drafts()) {
                continue;
            }
            if section.content == Content::Unknown {
                let start =
                    self.undecided.as_ref().map_or(section.start, |other| other.start.min(section.start));
                self.undecided = Some(start..end);
            } else {
                self.undecided.take_if(|inner| inner.start >= section.start);
                skip_drafts(section.start..end, section.content, tape);
            }
        }
        Ended::Section
    }

    /// The end of a section that began before the reply did.
    pub fn lone_closer(&mut self, content: Content, end: usize, tape: &mut Tape) -> Ended {
        let ends_in_prose = tape.candidates().last.is_some_and(|last| self.prose_end > last.end);
        match content {
            Content::Answer => return Ended::Nothing,
            Content::Unknown | Content::Aside if !ends_in_prose => self.undecided = Some(0..end),
            _ => {
                self.undecided = None;
                skip_drafts(0..end, content, tape);
            }
        }
        self.open.clear();
        Ended::Everything
    }

    /// The reply is over, and the sections that are open never close.
    pub fn finish(&mut self, reply: &str, tape: &mut Tape) {
        let last_end = tape.candidates().last.map(|last| last.end);
        let is_cut_call = |section: &Section| {
            !section.is_mention
                && is_call(&section.subject)
                && last_end.is_some_and(|end| section.start >= end)
        };
        if self.open.iter().any(is_cut_call) {
            tape.problem = Some(Problem::Truncated(Cut::InValue));
        }
        let last = tape.candidates().last.filter(|last| last.end >= self.prose_end);
        let is_inside_answer = |from: usize| {
            last.is_some_and(|last| last.start > from && is_marked_as_answer(&reply[from..last.start]))
        };
        for section in self.open.iter().filter(|section| !section.is_mention && section.holds_drafts()) {
            let is_concluded = match section.style {
                Style::Heading => last.is_some_and(|last| concludes(&reply[..last.start])),
                _ => is_inside_answer(section.start),
            };
            if is_concluded && section.content != Content::Aside {
                if let Some(last) = tape.alike.last.filter(|last| last.start > section.start) {
                    tape.skip(section.start..last.start);
                    tape.alike.push(last);
                }
            } else if section.style == Style::Heading {
                end_heading(section, reply.len(), reply, tape);
            } else {
                let had_draft = tape.skip(section.start..reply.len()).is_some();
                if section.content == Content::Reasoning || had_draft && section.content == Content::Unknown {
                    tape.problem = Some(Problem::Truncated(Cut::InReasoning));
                }
            }
        }
    }
}

fn skip_drafts(stretch: Range<usize>, content: Content, tape: &mut Tape) {
    if let Some(draft) = tape.skip(stretch).filter(|_| content == Content::Unknown) {
        tape.last_draft = Some(draft);
    }
}

/// Under a heading that is not understood, only a value in the middle of a line is a draft.
fn end_heading(section: &Section, end: usize, reply: &str, tape: &mut Tape) {
    let is_draft = match section.content {
        Content::Unknown => tape.alike.last.is_some_and(|last| {
            last.start > section.start && is_inside_line(&reply[..last.start], &reply[last.end..end])
        }),
        _ => section.holds_drafts() && !section.is_mention,
    };
    if is_draft {
        skip_drafts(section.start..end, section.content, tape);
    }
}

/// Whether the text before a reply's last value sets that value apart from the reasoning.
fn concludes(before: &str) -> bool {
    let is_glued = !before.ends_with(is_blank) && ends_sentence(before);
    starts_line(before) || is_glued || is_labelled_as_answer(before)
}

/// Whether the text ends in a marker that holds answers, such as `<answer>`, and perhaps a fence.
pub(super) fn is_marked_as_answer(before: &str) -> bool {
    let before = before.trim_end_matches(is_blank);
    let before = before.trim_end_matches("json").trim_end_matches(|c| c == '`' || is_blank(c));
    let ends_in_marker = before.ends_with(['>', ']', '】']);
    let name = before.rsplit(['<', '[', '【']).next().filter(|name| name.len() < before.len());
    let is_container =
        |word| words::senses(word).has_any(&[Sense::Container, Sense::Qualifier, Sense::Begin]);
    ends_in_marker && name.is_some_and(|name| !name.starts_with('/') && words::split(name).all(is_container))
}
