//! What the tests, the benchmark and the fuzz targets share, and the manual's examples as doctests.

pub mod types;
