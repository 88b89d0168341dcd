//! Finding the bytes that a string cannot hold as they are: quotes, backslashes and control characters.

#[inline(always)]
fn is_special(byte: u8) -> bool {
    (byte == b'"') | (byte == b'\\') | (byte < 0x20)
}

/// A word's high bit in each special byte. Only the lowest one is exact.
#[cfg_attr(not(debug_assertions), inline(always))]
fn specials_in_word(word: u64) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    // Flipping one bit puts the quote next to the control characters.
    let low = (word ^ (ONES * 0x02)).wrapping_sub(ONES * 0x21);
    let backslash = (word ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
    (low | backslash) & !word & (ONES * 0x80)
}

/// The offset of the next special byte, or the length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn next_special(bytes: &[u8], at: usize) -> usize {
    let mut rest = bytes.get(at..).unwrap_or_default();
    while let Some((word, after)) = rest.split_first_chunk() {
        let found = specials_in_word(u64::from_le_bytes(*word));
        if found != 0 {
            return bytes.len() - rest.len() + found.trailing_zeros() as usize / 8;
        }
        rest = after;
    }
    bytes.len() - rest.len() + rest.iter().take_while(|byte| !is_special(**byte)).count()
}

const BLOCK: usize = u64::BITS as usize;

/// A bit for each special byte. The compiler makes vector instructions of the first loop.
#[cfg_attr(not(debug_assertions), inline(always))]
fn specials_in_block(block: &[u8; BLOCK]) -> u64 {
    // The product has the low bits of a word's eight bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(is_special(*byte));
    }
    let words = flags.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
    words.enumerate().fold(0, |bits, (place, word)| bits | (word.wrapping_mul(GATHER) >> 56) << (8 * place))
}

/// As [`next_special`] for one search after another. It is quicker at that, since it finds a block's
/// special bytes at once.
pub(super) struct Specials<'a> {
    bytes: &'a [u8],
    block_end: usize,
    /// The block's special bytes that have not been passed.
    found: u64,
}

impl<'a> Specials<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8], start: usize) -> Self {
        Self { bytes, block_end: start, found: 0 }
    }

    /// `from` is past the offset that was given last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_from(&mut self, from: usize) -> usize {
        loop {
            while self.found != 0 {
                let at = self.block_end - BLOCK + self.found.trailing_zeros() as usize;
                self.found &= self.found - 1;
                if at >= from {
                    return at;
                }
            }
            let Some(block) = self.bytes.get(self.block_end..).and_then(<[u8]>::first_chunk) else {
                return next_special(self.bytes, self.block_end.max(from));
            };
            (self.found, self.block_end) = (specials_in_block(block), self.block_end + BLOCK);
        }
    }
}
