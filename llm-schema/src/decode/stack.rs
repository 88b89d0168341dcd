//! How much of the thread's stack one read may use.

/// Up to this many open readers, the stack is not measured.
pub(super) const SHALLOW: usize = 24;

/// At the default depth this leaves 192 KiB of a 1 MiB stack, and at the greatest twice that of 2 MiB.
const BYTES_A_LEVEL: usize = 6656;
const FEWEST_LEVELS: usize = 128;

#[derive(Clone, Copy)]
pub(crate) struct Stack {
    base: usize,
    limit: usize,
}

#[inline(always)]
fn here() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

impl Stack {
    #[inline(always)]
    pub fn for_depth(max_depth: usize) -> Self {
        Self { base: here(), limit: max_depth.max(FEWEST_LEVELS) * BYTES_A_LEVEL }
    }

    pub(super) fn is_used_up(self) -> bool {
        here().abs_diff(self.base) > self.limit
    }
}
