//! From a reply to a value.
//!
//! One [`cursor::Cursor`] reads straight into the typed value. Each read starts on a value's first
//! byte and consumes exactly that value, also when it fails. Repairs live on the cold paths.
//!
//! Inlining is forced in optimized builds only: in others it would multiply the size of each stack
//! frame, and readers recurse.

#![allow(missing_docs, reason = "public only to generated code")]

// The grammar, and its repairs.
mod bare;
pub(crate) mod cursor;
mod lexis;
mod markup;
mod omission;
mod punctuation;
mod quotes;
mod string;
mod token;

// Values.
pub(crate) mod any;
pub(crate) mod codec;
pub(crate) mod collections;
mod dates;
pub(crate) mod members;
pub(crate) mod numbers;
mod numeral;
mod reshape;
pub(crate) mod scalars;
mod strays;
mod table;
pub(crate) mod tuple;
pub(crate) mod units;
pub(crate) mod untagged;
pub(crate) mod variants;

// The reply as a whole.
pub(crate) mod locate;
