//! How many output tokens each try gets.

use super::message::Reply;
use super::policy::{Policy, of_try};

/// What earlier replies have shown to be needed. Neither part ever shrinks.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    answer: u32,
    reasoning: u32,
}

impl Needs {
    fn for_answer(self, policy: &Policy, try_index: u32) -> u32 {
        of_try(&policy.budgets, try_index).max(self.answer.min(policy.ceiling))
    }

    pub fn max_tokens(self, policy: &Policy, try_index: u32) -> u32 {
        let reasoning = policy.thinking_allowance.max(self.reasoning.min(policy.ceiling));
        self.for_answer(policy, try_index).saturating_add(reasoning)
    }

    pub fn learn(&mut self, reply: &Reply, was_cut: bool, policy: &Policy, try_index: u32) {
        let with_room = |tokens: u64| u32::try_from(tokens.saturating_mul(5).div_ceil(4)).unwrap_or(u32::MAX);
        let written = match reply.usage.output_tokens {
            // Few tokenizers get less than two bytes out of a token.
            0 => reply.text.len() as u64 / 2,
            output => output.saturating_sub(reply.usage.reasoning_tokens),
        };
        let doubled = if was_cut { self.for_answer(policy, try_index).saturating_mul(2) } else { 0 };
        self.answer = self.answer.max(with_room(written)).max(doubled);
        self.reasoning = self.reasoning.max(with_room(reply.usage.reasoning_tokens));
    }
}
