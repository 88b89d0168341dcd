//! Reading what is not, or not yet, a whole answer: streams and fallback patterns.

mod fallback;
pub(crate) mod stream;
