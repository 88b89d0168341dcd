//! From a schema to what a model is shown: its instruction, and the contract that JSON Schema states.

pub(crate) mod contract;
pub(crate) mod instruction;
mod naming;
pub(crate) mod remarks;
mod skeleton;
mod sketch;
