//! From a schema to what a model is shown: an instruction, or JSON Schema.

pub(crate) mod contract;
pub(crate) mod dialect;
pub(crate) mod instruction;
pub(crate) mod json_schema;
pub(crate) mod keywords;
mod naming;
mod remarks;
mod skeleton;
mod sketch;
