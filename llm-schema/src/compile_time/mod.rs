//! The constant functions that the compiler runs on a derived type: its contradictions and its
//! fingerprint. The builder calls the same ones at run time.

#![allow(missing_docs, reason = "public only to generated code")]

pub(crate) mod contradiction;
pub(crate) mod fingerprint;
pub(crate) mod literal;
pub(crate) mod outline;
