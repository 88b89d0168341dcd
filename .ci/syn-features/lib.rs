//! Only the manifest matters.
