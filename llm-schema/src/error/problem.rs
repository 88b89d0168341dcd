//! The causes of an issue, as data that each language words for itself.

use super::issue::Code;
use crate::schema::format::Format;
use crate::schema::number::Number;
use crate::schema::rule::{Length, Range};
use crate::schema::shape::TextKind;
use crate::schema::shared::{Shared, Text};

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    NoJson,
    /// The reply has the type's keys, but as YAML.
    Yaml,
    /// The reply calls a tool, and nothing shows that the arguments are the answer.
    OtherTool,
    Truncated(Cut),
    Syntax(SyntaxError),
    Ambiguous,
    TooLarge {
        limit: usize,
    },
    TooMuchWork,
    #[cfg_attr(not(feature = "retry"), allow(dead_code))]
    Calls(CallFault),
    TooDeep {
        limit: usize,
    },
    Missing {
        description: Text,
        unit: Option<Text>,
    },
    Placeholder,
    UnknownField {
        nearest: Option<Text>,
        known: Vec<Text>,
    },
    /// An unknown key says that a number is in another unit than its field's.
    UnitInKey,
    /// The prose around the answer says so.
    UnitInProse,
    /// An unknown key holds a power of ten, and nothing shows that it is no scale.
    PossibleScale,
    DuplicateField,
    Type {
        wanted: Wanted,
        unit: Option<Text>,
    },
    NotAmong(Vec<Text>),
    NotAmongNumbers {
        choices: Shared<[Number]>,
        value: Box<Number>,
    },
    OutOfRange {
        range: Box<Range>,
        unit: Option<Text>,
    },
    NotMultiple(Number),
    Zero,
    /// With the only boolean allowed.
    OtherThan(bool),
    /// The type would have to round the number, or has no such number at all.
    Unrepresentable,
    Length {
        wanted: Length,
        actual: usize,
        of: Counted,
    },
    Pattern(Text),
    Format(Format),
    Malformed(TextKind),
    /// A date comes with another day of the week than its own.
    Weekday {
        /// From 0 for Monday.
        actual: u8,
        kind: TextKind,
    },
    /// What `FromStr` or `TryFrom` said.
    Unconvertible(String),
    Repeated {
        first: Option<usize>,
    },
    Custom(String),
    Ungrounded(Box<Ungrounded>),
    /// The caller gave a grounded type no document.
    NoDocument,
    /// The caller gave no values for the list of this name.
    NoChoices(Text),
    DocumentTooLarge {
        limit: usize,
    },
    /// A list has nothing by which its items could be recognized in another piece.
    #[cfg(feature = "split")]
    Unsplittable,
    #[cfg(feature = "split")]
    Conflict(Box<Conflict>),
}

/// What two pieces of a document gave, and could not be made one.
#[cfg(feature = "split")]
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// As JSON, clipped.
    pub(crate) values: [String; 2],
    /// Each one's evidence, or else its piece.
    pub(crate) places: [std::ops::Range<usize>; 2],
    /// They are items that may be one or two.
    pub(crate) is_of_items: bool,
}

/// A value that the document lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct Ungrounded {
    pub(crate) sought: Sought,
    /// Of the item or the field that holds it. It may be empty.
    pub(crate) description: Text,
    pub(crate) unit: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sought {
    Text,
    Number,
    Moment,
}

/// What shows that a reply is not whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    InValue,
    InReasoning,
    ByServer,
}

/// A departure from JSON's grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxError {
    NoValue,
    NoKey,
    NoColon,
    NoCommaOrBrace,
    NoCommaOrBracket,
    TrailingComma,
    Comment,
    UnitInComment,
    ValueInComment,
    Ellipsis,
    Number,
    Escape,
    ControlCharacter,
    InnerQuote,
    ClosedEarly,
}

/// A kind of JSON value, as an instruction or a message names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Any,
    Null,
    Bool,
    Integer,
    Number,
    Text,
    Key,
    List,
    Object,
    /// An object whose only key names a variant.
    Variant,
    /// Exactly one of an untagged enum's forms.
    Alternative,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Characters,
    Items,
}

/// What is wrong with a turn's tool calls as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "retry"), allow(dead_code))]
pub enum CallFault {
    /// One was required.
    Absent,
    /// At most one was allowed.
    Several,
    /// The text has what may be a call, in a form or a place that leaves doubt.
    Unreadable,
}

impl Problem {
    pub(crate) fn mismatch(wanted: Wanted) -> Self {
        Self::Type { wanted, unit: None }
    }

    pub(crate) fn code(&self) -> Code {
        match self {
            Self::NoJson | Self::Yaml | Self::OtherTool => Code::NoJson,
            Self::Calls(CallFault::Absent) => Code::Missing,
            Self::Calls(CallFault::Several) => Code::Length,
            Self::Calls(CallFault::Unreadable) => Code::Syntax,
            Self::Truncated(_) => Code::Truncated,
            Self::Syntax(_) => Code::Syntax,
            Self::Ambiguous | Self::UnitInProse => Code::Ambiguous,
            Self::TooLarge { .. } | Self::TooMuchWork | Self::DocumentTooLarge { .. } => Code::TooLarge,
            Self::TooDeep { .. } => Code::TooDeep,
            Self::Missing { .. } | Self::Placeholder => Code::Missing,
            Self::UnknownField { .. } | Self::UnitInKey | Self::PossibleScale => Code::UnknownField,
            Self::DuplicateField => Code::DuplicateField,
            Self::Type { .. } => Code::Type,
            Self::NotAmong(_) | Self::NotAmongNumbers { .. } | Self::OtherThan(_) | Self::NoChoices(_) => {
                Code::Enum
            }
            Self::OutOfRange { .. } | Self::NotMultiple(_) | Self::Zero | Self::Unrepresentable => {
                Code::Range
            }
            Self::Length { .. } => Code::Length,
            Self::Pattern(_) => Code::Pattern,
            Self::Format(_) | Self::Malformed(_) | Self::Weekday { .. } | Self::Unconvertible(_) => {
                Code::Format
            }
            Self::Repeated { .. } => Code::Unique,
            Self::Ungrounded(_) | Self::NoDocument => Code::Ungrounded,
            Self::Custom(_) => Code::Custom,
            #[cfg(feature = "split")]
            Self::Unsplittable => Code::Ungrounded,
            #[cfg(feature = "split")]
            Self::Conflict(_) => Code::Conflict,
        }
    }
}
