//! JSON's grammar and its repairs. Nothing here knows a type.

mod bare;
pub(crate) mod comments;
mod escapes;
pub(crate) mod key;
pub(crate) mod lexer;
pub(crate) mod lookahead;
pub(crate) mod markup;
pub(crate) mod numeral;
mod omission;
pub(crate) mod punctuation;
mod quotes;
pub(crate) mod raw;
pub(crate) mod specials;
pub(crate) mod string;
pub(crate) mod token;
