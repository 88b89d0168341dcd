//! State that most replies never need.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

/// An optional box that costs one comparison to drop when it is empty. A bare one costs a call, which
/// shows in the time of a short reply.
pub(crate) struct Rare<T>(ManuallyDrop<Option<Box<T>>>);

impl<T> Default for Rare<T> {
    #[inline]
    fn default() -> Self {
        None.into()
    }
}

impl<T> From<Option<Box<T>>> for Rare<T> {
    #[inline]
    fn from(boxed: Option<Box<T>>) -> Self {
        Self(ManuallyDrop::new(boxed))
    }
}

impl<T> Deref for Rare<T> {
    type Target = Option<Box<T>>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Rare<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T> Drop for Rare<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_some() {
            clear(self);
        }
    }
}

#[cold]
#[inline(never)]
fn clear<T>(boxed: &mut Option<Box<T>>) {
    *boxed = None;
}
