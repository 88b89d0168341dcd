//! The sentences that are written and the words that are read, one folder a language.

pub(crate) mod currencies;
pub(crate) mod dates;
pub(crate) mod en;
pub(crate) mod figures;
pub(crate) mod kinds;
pub(crate) mod measures;
mod messages;
mod shortlist;
pub(crate) mod synonyms;
pub(crate) mod unit_parts;
pub(crate) mod units;
pub(crate) mod words;
pub(crate) mod zh;

use crate::error::problem::{Counted, Problem, Sought, Wanted};
use crate::schema::format::Format;
use crate::schema::number::Number;
use crate::schema::rule::{Length, Range};
use crate::schema::shape::TextKind;
use crate::schema::shared::Text;

/// The language of an instruction or of feedback.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Simplified Chinese.
    #[default]
    Chinese,
    /// English.
    English,
}

impl Language {
    pub(crate) const ALL: [Self; 2] = [Self::Chinese, Self::English];

    pub(crate) fn locale(self) -> &'static dyn Locale {
        match self {
            Self::Chinese => &zh::Chinese,
            Self::English => &en::English,
        }
    }
}

/// One thing that an instruction says of a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Remark {
    Description(String),
    Unit(Text),
    Range(Range),
    /// The dates in a timestamp's range are days in UTC.
    InUtc,
    MultipleOf(Number),
    NonZero,
    Length(Length, Counted),
    Trimmed,
    Lowercased,
    Uppercased,
    Pattern(Text),
    Format(Format),
    Spelling(TextKind),
    OneOf(Vec<Choice>),
    OneOfNumbers(Vec<Number>),
    /// One of a list that is not known yet, by its name.
    Choices(Text),
    /// The variant that stands for every name not listed.
    Otherwise(Text),
    Unique,
    Grounded,
    Only(bool),
    Nullable,
    /// JSON text, where the default can be shown.
    Default(Option<String>),
    Example(String),
    Each(Vec<Remark>),
    Keys(Vec<Remark>),
    Values(Vec<Remark>),
    /// Of a tuple's item, counted from 1.
    Position(usize, Vec<Remark>),
    /// The named type's keys stand at this level.
    Spread {
        optional: bool,
    },
    OtherKeys,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    pub name: Text,
    pub description: String,
}

/// A sentence around a skeleton or a list of issues.
#[derive(Clone, Copy)]
pub(crate) enum Frame<'a> {
    Opening(Wanted),
    /// The opening before several alternatives.
    OpeningOfForms(Wanted),
    ShortOpening,
    Closing,
    /// What it means that a value is grounded.
    Grounding,
    Definition {
        name: &'a str,
        description: &'a str,
        has_forms: bool,
    },
    /// The start of what is said of a whole value, which has no field's name.
    Whole,
    /// The start of what is said of one alternative, counted from 1.
    Form(usize),
    FieldList,
    /// The start of one field's line in that list.
    Entry(&'a str),
    Alternatives,
    OrNull,
    /// The result of a valid call, while another of its turn is asked for again.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    CallKept,
    /// Before the issues of a call.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    CallRefused,
    /// A call's arguments that are no JSON.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    Arguments(&'a str),
    FeedbackOpening,
    MoreIssues(usize),
    FeedbackClosing,
    /// Before a reply that is quoted inside a user's message.
    #[cfg_attr(not(feature = "openai"), expect(dead_code))]
    LastReply,
    /// Before a document in its tags.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    Document,
    /// The document is one piece of a longer one.
    #[cfg_attr(not(feature = "split"), expect(dead_code))]
    Piece,
    /// The description of a value that is asked for afresh.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    AsWritten {
        description: &'a str,
        sought: Sought,
    },
    /// A document of our own, with the JSON that quotes it.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    Example {
        json: &'a str,
        magnitude: Magnitude,
    },
    /// How that document writes a value of this kind.
    ExampleValue(Sought, Magnitude),
    /// A valid value beside those.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    Known {
        path: &'a str,
        json: &'a str,
    },
    /// Before the faulty parts of a reply whose other parts are kept.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    PatchOpening,
    /// Before the format of a patch.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    PatchClosing,
    /// The last reply to a patch's request was of no use.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    NoPatch,
    /// Asks for a cut list from one of its items on. `place` counts from 1.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    ResumeList {
        path: &'a str,
        place: usize,
        json: &'a str,
    },
    /// Asks for the fields that a cut reply did not reach.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    ResumeFields,
    /// The last reply to either could not be joined.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    NoJoin,
    /// What was given for one of those, and is not in the document.
    #[cfg_attr(not(feature = "retry"), expect(dead_code))]
    NotWritten {
        path: &'a str,
        json: &'a str,
    },
}

/// The parts of one line of feedback.
pub(crate) struct Complaint<'a> {
    pub path: &'a str,
    pub line_and_column: Option<(usize, usize)>,
    pub problem: &'a Problem,
    pub found: Option<&'a str>,
}

pub(crate) trait Locale {
    fn noun(&self, wanted: Wanted) -> &'static str;
    fn frame(&self, frame: Frame<'_>) -> String;
    fn remark(&self, remark: &Remark) -> String;
    fn remarks(&self, remarks: &[Remark]) -> String;
    /// What would have been right, in place of what was `found`.
    fn expectation(&self, problem: &Problem, found: Option<&str>) -> String;
    fn complaint(&self, complaint: &Complaint<'_>) -> String;

    fn placeholder(&self, wanted: Wanted) -> String {
        format!("<{}>", self.noun(wanted))
    }
}

/// Remarks in their words, one after another. A description in the middle loses its full stop.
fn joined<'r>(worded: impl Iterator<Item = (&'r Remark, String)>, separator: &str) -> String {
    let parts: Vec<_> = worded.collect();
    let unstopped = parts.iter().zip(1..).map(|((remark, text), place)| match remark {
        Remark::Description(_) if place < parts.len() && !text.ends_with("..") => {
            text.trim_end_matches(['。', '.'])
        }
        _ => text,
    });
    unstopped.collect::<Vec<_>>().join(separator)
}

/// Whether `text` only repeats an instruction's placeholder.
pub(crate) fn is_placeholder(text: &str, wanted: Wanted) -> bool {
    let noun = text.trim().strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    noun.is_some_and(|noun| is_type_name(noun, wanted))
}

pub(crate) fn is_type_name(text: &str, wanted: Wanted) -> bool {
    Language::ALL.iter().any(|language| language.locale().noun(wanted) == text)
}

fn listed(names: &[Text], separator: &str) -> String {
    shortlist::first_names(names).join(separator)
}

fn listed_numbers(numbers: &[Number], separator: &str) -> String {
    numbers.iter().map(Number::to_string).collect::<Vec<_>>().join(separator)
}

/// `text` on one line, with single spaces.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A pattern on one line, with the same meaning.
fn pattern_line(source: &str) -> String {
    source.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t")
}

/// Which amount a worked example has. A small model copies an amount that is written like the example's.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "retry"), expect(dead_code))]
pub(crate) enum Magnitude {
    /// In 亿, or in millions.
    Large,
    Small,
}
