//! One test binary, with a module for each feature.

mod builder;
mod cases;
mod checks;
mod conversions;
mod damage;
mod dialects;
mod diff;
mod export;
mod foreign;
mod hygiene;
mod import;
mod instructions;
mod limits;
mod messages;
mod pins;
mod repairs;
mod round_trip;
mod serde_attributes;
mod shapes;
mod support;
mod ui;
