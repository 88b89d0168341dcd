//! The kinds of change that a note records.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Repair(Repair),
    Coercion(Coercion),
    DroppedKey,
    Default,
    Fallback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repair {
    ExtraComma,
    MissingComma,
    Quotes,
    FullWidth,
    Space,
    Comment,
    Literal,
    RawBreak,
    Escape,
    InnerQuotes,
    BareText,
    NumberSpelling,
    DoubledBraces,
    Encoded,
    MissingBracket,
    WrongBracket,
    StrayOpening,
    MissingColon,
    Tuple,
    Concatenation,
    Lines,
    ToolCall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coercion {
    Name,
    RepeatedKey,
    Number,
    Unit,
    Nothing,
    Bool,
    Date,
    Text,
    Wrapped,
    Unwrapped,
    Wrapper,
}

impl From<Repair> for Change {
    fn from(repair: Repair) -> Self {
        Self::Repair(repair)
    }
}

impl From<Coercion> for Change {
    fn from(coercion: Coercion) -> Self {
        Self::Coercion(coercion)
    }
}
