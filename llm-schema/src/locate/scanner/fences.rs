//! Markdown's fences. One with an unknown name is a marker like any other if it holds sentences, and not code.

use super::{Input, Scanner, State, Step, Undecided};
use crate::locale::words;
use crate::locate::content::Content;
use crate::locate::naming::{Holds, holds};
use crate::syntax::markup::{LONGEST_MARKER, Style, text_ending};

const FENCE: &str = "```";
const LANGUAGES: &str = "\
    json jsonc json5 jsonl ndjson hjson geojson js javascript jsx ts typescript tsx node python py python3 java \
    kotlin kt scala groovy rust rs go golang c cpp cs csharp objc swift dart ruby rb php perl lua r julia elixir \
    haskell bash sh shell zsh powershell console sql graphql http yaml yml toml ini xml html css csv latex tex \
    text txt plain plaintext markdown md code none raw";
/// No name goes on for more bytes.
const LONGEST_NAME: usize = 24;

impl Scanner {
    /// A fence ends at `end`, with its language if that is in Latin letters.
    pub(super) fn fence(&mut self, language: &str, end: usize, input: &Input<'_, '_>) -> Step {
        let closes = language.is_empty() && self.nearby.enclosure.fenced;
        let is_language =
            !language.is_empty() && LANGUAGES.split(' ').any(|known| known.eq_ignore_ascii_case(language));
        let more = if closes || is_language { 0 } else { rest_of_name(end, input)? };
        let name = &input.lexer.text[end - language.len()..end + more];
        (self.nearby.enclosure.fenced, self.nearby.unknown_fence) = (!closes, None);
        self.nearby.is_yaml = matches!(language, "yaml" | "yml");
        if closes {
            self.sections.close_named(FENCE, end, &mut self.tape);
            self.go_to(State::Prose, end);
            return Ok(());
        }
        if !name.is_empty() && !is_language {
            match holds(words::split(name), input.target()) {
                Holds::Answer => {}
                Holds::Aside => self.sections.open(FENCE, Content::Aside, Style::Tag, self.at),
                Holds::Unknown => self.nearby.unknown_fence = Some((self.at, end + more)),
            }
        }
        self.go_to(State::RegionStart, end + more);
        Ok(())
    }

    /// A value starts here. If a sentence leads up to it, the fence around it is one for drafts.
    pub(super) fn judge_fence(&mut self, reply: &str) {
        if let Some((start, content)) = self.nearby.unknown_fence
            && ends_in_sentence(text_ending(&reply[content..self.at], LONGEST_MARKER))
        {
            self.nearby.unknown_fence = None;
            self.sections.open(FENCE, Content::Unknown, Style::Tag, start);
            self.sections.prose(self.at, &mut self.tape);
        }
    }
}

/// Whether the last line is words, and neither a comment nor a statement.
fn ends_in_sentence(text: &str) -> bool {
    let line = text.trim_end().lines().next_back().unwrap_or_default().trim_start();
    let line = line.strip_prefix("- ").unwrap_or(line);
    line.starts_with(char::is_alphanumeric)
        && !line.contains(['=', '(', ';'])
        && !line.ends_with("return")
        && (line.contains(' ') || !line.is_ascii())
}

/// The length of what fills the line from `start`, if that is a name or more of one: 腹稿, or the `_code` of `tool_code`.
fn rest_of_name(start: usize, input: &Input<'_, '_>) -> Result<usize, Undecided> {
    let len =
        input.run(start, LONGEST_NAME, |c| c.is_alphabetic() || matches!(c, '_' | '-' | '/' | '+'))?.len();
    Ok(if input.lexer.rest(start + len).starts_with(['\n', '\r']) { len } else { 0 })
}
