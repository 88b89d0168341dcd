//! A type as data. Derived and run-time schemas are made of the same parts.

#![allow(missing_docs, reason = "public only to generated code")]

pub(crate) mod assembly;
pub(crate) mod format;
pub(crate) mod graph;
pub(crate) mod json;
pub(crate) mod members;
pub(crate) mod moment;
pub(crate) mod names;
pub(crate) mod number;
pub(crate) mod rule;
pub(crate) mod shape;
pub(crate) mod shared;
