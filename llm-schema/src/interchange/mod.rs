//! Schemas as files: importing JSON Schema, and comparing two schemas.

pub(crate) mod diff;
mod document;
pub(crate) mod file;
mod import;
mod rules;
mod unions;
