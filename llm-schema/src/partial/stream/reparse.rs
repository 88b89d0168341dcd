//! Parsing a growing text again and again, in linear time.

#[derive(Default)]
pub(super) struct Reparse {
    /// How long the text was when it was last parsed.
    len: usize,
    has_passed: bool,
    /// How many bytes have been parsed in all.
    spent: usize,
}

impl Reparse {
    /// The verdict on the text; or the latest on a shorter one, while the credit is used up.
    pub fn passes(&mut self, text: &str, parse: impl FnOnce(&str) -> bool) -> bool {
        if text.len() != self.len && self.spent <= 2 * text.len() + (1 << 16) {
            *self = Self { len: text.len(), has_passed: parse(text), spent: self.spent + text.len() };
        }
        self.has_passed
    }
}
