//! Reasoning that is known as such by its marker. Nothing inside it is looked at but its end.

use super::{Input, Nearby, Scanner, State, Step, Undecided};
use crate::locale::words::Sense;
use crate::locate::content::Content;
use crate::syntax::markup::{self, Edge, Marker, Style};

#[derive(Clone, Copy)]
pub(super) struct Reasoning {
    pub start: usize,
    opener: Opener,
    /// How many sections with other names for reasoning are open inside it.
    nested: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opener {
    Prompt,
    Think,
    Reasoning,
    /// A channel that is not the final one.
    Channel,
    /// The same, with its special tokens stripped: `analysisWe need…assistantfinal{…}`.
    Glued,
}

const GLUED_ANALYSIS: &str = "assistantanalysis";
const GLUED_ANSWERS: [&str; 2] = ["assistantfinal", "assistantcommentary"];

fn opener(marker: Marker<'_>) -> Option<Opener> {
    let name = marker.name.rsplit(':').next()?;
    let is = |known: &str| name.eq_ignore_ascii_case(known);
    match (marker.style, marker.edge) {
        (Style::Channel, Edge::Opens) if name != "final" => Some(Opener::Channel),
        (Style::Tag, Edge::Opens) if is("think") || is("thinking") => Some(Opener::Think),
        (Style::Tag, Edge::Opens) if is("reasoning") => Some(Opener::Reasoning),
        _ => None,
    }
}

impl Reasoning {
    pub fn opened_by_prompt() -> Self {
        Self { start: 0, opener: Opener::Prompt, nested: 0 }
    }

    pub fn glued(start: usize) -> Self {
        Self { start, opener: Opener::Glued, nested: 0 }
    }

    pub fn opened_by(marker: Marker<'_>, start: usize) -> Option<Self> {
        Some(Self { start, opener: opener(marker)?, nested: 0 })
    }

    fn is_ended_by(&mut self, marker: Marker<'_>) -> bool {
        match (self.opener, marker.style) {
            (Opener::Channel, Style::Token) => return matches!(marker.name, "end" | "call"),
            (Opener::Channel, style) => return style == Style::Channel && opener(marker).is_none(),
            _ => {}
        }
        if marker.ends_reasoning() {
            let is_own = opener(Marker { edge: Edge::Opens, ..marker }) == Some(self.opener);
            let is_nested = self.nested > 0 && !is_own;
            self.nested -= usize::from(is_nested);
            return !is_nested;
        }
        let opens_another = marker.style == Style::Tag && opener(marker) != Some(self.opener);
        self.nested +=
            usize::from(self.opener != Opener::Prompt && opens_another && marker.says(Sense::Reasoning));
        false
    }

    /// The length of `text` up to the end of this reasoning, or how much of it surely has none.
    fn end(&mut self, text: &str) -> Result<usize, usize> {
        if self.opener != Opener::Glued {
            return markup::find(text, |marker| self.is_ended_by(marker)).map(|marker| marker.end);
        }
        let answer =
            |(at, _)| Some(at + GLUED_ANSWERS.iter().find(|word| text[at..].starts_with(**word))?.len());
        let unfinished = markup::text_within(text, text.len().saturating_sub(GLUED_ANSWERS[1].len()));
        text.match_indices("assistant").find_map(answer).ok_or(unfinished.len())
    }
}

impl Scanner {
    pub(super) fn reasoning(&mut self, mut reasoning: Reasoning, input: &Input<'_, '_>) -> Step {
        match reasoning.end(input.lexer.rest(self.at)) {
            Ok(len) => {
                self.tape.skip(reasoning.start..self.at + len);
                self.notation.pass(self.at + len);
                self.go_to(State::RegionStart, self.at + len);
                Ok(())
            }
            Err(searched) => {
                self.go_to(State::Reasoning(reasoning), self.at + searched);
                Err(Undecided)
            }
        }
    }

    /// Whether a channel with its special tokens stripped starts here.
    pub(super) fn glued_channel(&mut self, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        if input.has(self.at, GLUED_ANALYSIS)? {
            self.state = State::Reasoning(Reasoning::glued(self.at));
            return Ok(true);
        }
        for word in GLUED_ANSWERS {
            if input.has(self.at, word)? {
                self.sections.lone_closer(Content::Reasoning, self.at + word.len(), &mut self.tape);
                self.nearby = Nearby::default();
                self.go_to(State::RegionStart, self.at + word.len());
                return Ok(true);
            }
        }
        Ok(false)
    }
}
