//! From JSON text to a typed value.
//!
//! One [`decoder::Decoder`] reads straight into the typed value. Each read starts on a value's first
//! byte and consumes exactly that value, also when it fails. Repairs live on the cold paths.
//!
//! Inlining is forced in optimized builds only: in others it would multiply the size of each stack
//! frame, and readers recurse.

#![allow(missing_docs, reason = "public only to generated code")]

mod absent;
pub(crate) mod any;
pub(crate) mod codec;
pub(crate) mod collections;
mod comments;
mod copies;
pub(crate) mod corrections;
pub(crate) mod dates;
pub(crate) mod decoder;
pub(crate) mod enums;
mod factors;
pub(crate) mod grounding;
pub(crate) mod keys;
pub(crate) mod numbers;
pub(crate) mod objects;
mod powers;
mod quantities;
mod rare;
pub(crate) mod remarks;
mod reshape;
pub(crate) mod scalars;
pub(crate) mod shared;
pub(crate) mod stack;
pub(crate) mod tuple;
mod unit_names;
pub(crate) mod units;
mod unknown_keys;
pub(crate) mod untagged;
