//! Word-for-word repeats of the format instruction. Every instruction names JSON, so one is looked
//! for only where the prose has that word.

use super::{Input, Scanner, State, Undecided};

const ANCHOR: &str = "JSON";

/// For each instruction, where it has the anchor. Empty until a reply has one.
#[derive(Default)]
pub(super) struct Echoes(Vec<Vec<usize>>);

impl Scanner {
    /// Whether an echo is here. If so, it is passed over from its start.
    pub(super) fn echo(&mut self, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        if !input.has(self.at, ANCHOR)? {
            return Ok(false);
        }
        let instructions = input.schema.all_instructions();
        if self.echoes.0.is_empty() {
            let anchors = |text: &&str| text.match_indices(ANCHOR).map(|(at, _)| at).collect();
            self.echoes.0 = instructions.iter().map(anchors).collect();
        }
        for (instruction, anchors) in instructions.iter().zip(&self.echoes.0) {
            for start in anchors.iter().filter_map(|&anchor| self.at.checked_sub(anchor)) {
                if input.lexer.text.is_char_boundary(start) && input.has(start, instruction)? {
                    self.tape.skip(start..start + instruction.len());
                    self.sections.forget_from(start);
                    self.go_to(State::RegionStart, start + instruction.len());
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
