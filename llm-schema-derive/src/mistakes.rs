//! Collects a type's mistakes, so that one build reports them all.

use std::cell::RefCell;
use std::fmt::Display;

use quote::ToTokens;

#[derive(Default)]
pub struct Mistakes(RefCell<Vec<syn::Error>>);

impl Mistakes {
    pub fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.0.borrow_mut().push(syn::Error::new_spanned(tokens, message));
    }

    pub fn ok<T>(&self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.borrow_mut().push(error)).ok()
    }

    pub fn combined(self) -> Option<syn::Error> {
        self.0.into_inner().into_iter().reduce(|mut all, next| {
            all.combine(next);
            all
        })
    }
}
