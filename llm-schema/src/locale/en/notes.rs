//! The wording of notes. They are for logs, so they have no other language.

use crate::error::change::{Change, Coercion, Repair};

pub(in crate::locale) fn change(change: Change) -> &'static str {
    match change {
        Change::Repair(repair) => match repair {
            Repair::ExtraComma => "dropped an extra comma",
            Repair::MissingComma => "supplied a missing comma",
            Repair::Quotes => "took other quotes, or none, for double quotes",
            Repair::FullWidth => "took full-width punctuation for ASCII",
            Repair::Space => "skipped a Unicode space",
            Repair::Comment => "skipped a comment",
            Repair::Literal => "read a Python or JavaScript literal",
            Repair::RawBreak => "kept a raw line break or tab",
            Repair::Escape => "read an invalid escape",
            Repair::InnerQuotes => "kept unescaped quotes",
            Repair::BareText => "read unquoted text",
            Repair::NumberSpelling => "read a number that JSON spells otherwise",
            Repair::DoubledBraces => "took doubled braces for single ones",
            Repair::Encoded => "decoded JSON from a string",
            Repair::MissingBracket => "supplied a missing closing bracket",
            Repair::WrongBracket => "took a closing bracket of the wrong kind",
            Repair::StrayOpening => "dropped a stray opening brace",
            Repair::MissingColon => "supplied a missing colon",
            Repair::Tuple => "took a tuple for a list",
            Repair::Concatenation => "joined strings that were added",
            Repair::Lines => "took one object after another for a list",
            Repair::ToolCall => "read a tool call's arguments from their tags",
        },
        Change::Coercion(coercion) => match coercion {
            Coercion::Name => "matched a name despite its case or separators",
            Coercion::RepeatedKey => "took a repeated key with an equal value once",
            Coercion::Number => "read a number from text",
            Coercion::Unit => "converted to the declared unit",
            Coercion::Nothing => "took a word for no value as null",
            Coercion::Bool => "read a boolean from text",
            Coercion::Date => "read a date or time in another format",
            Coercion::Text => "took a number or boolean as text",
            Coercion::Wrapped => "took one item as a list",
            Coercion::Unwrapped => "took a list of one as its item",
            Coercion::Wrapper => "took the answer from under a wrapper key",
        },
        Change::DroppedKey => "dropped an unknown key",
        Change::Fallback => "filled by its fallback pattern",
        Change::Default => "used the default",
    }
}
