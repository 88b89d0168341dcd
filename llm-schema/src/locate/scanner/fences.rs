//! Markdown's fences. One whose name is no language's is a marker like any other.

use super::{Input, Scanner, State, Step, Undecided};
use crate::locale::words::{self, is_han};
use crate::locate::content::Content;
use crate::locate::naming::{Holds, holds};
use crate::syntax::markup::{Style, text_within};

const FENCE: &str = "```";
const LANGUAGES: &str = "\
    json jsonc json5 jsonl ndjson hjson geojson js javascript jsx ts typescript tsx node python py python3 java \
    kotlin kt scala groovy rust rs go golang c cpp cs csharp objc swift dart ruby rb php perl lua r julia elixir \
    haskell bash sh shell zsh powershell console sql graphql http yaml yml toml ini xml html css csv latex tex \
    text txt plain plaintext markdown md code none raw";
/// No name of a fence in Chinese has more bytes.
const LONGEST_NAME: usize = 24;

impl Scanner {
    /// A fence ends at `end`, with its language if that is in Latin letters.
    pub(super) fn fence(&mut self, language: &str, end: usize, input: &Input<'_, '_>) -> Step {
        let closes = language.is_empty() && self.nearby.enclosure.fenced;
        let name = if language.is_empty() && !closes { chinese_name(end, input)? } else { language };
        self.nearby.enclosure.fenced = !closes;
        self.nearby.is_yaml = matches!(language, "yaml" | "yml");
        if closes {
            self.sections.close_named(FENCE, end, &mut self.tape);
            self.go_to(State::Prose, end);
            return Ok(());
        }
        let is_language = || LANGUAGES.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        if !name.is_empty() && !is_language() {
            match holds(words::split(name), input.target()) {
                Holds::Answer => {}
                Holds::Aside => self.sections.open(FENCE, Content::Aside, Style::Tag, self.at),
                // In `tool_code` the name goes on, and the rest of it would count as prose.
                Holds::Unknown if input.lexer.rest(end).starts_with(['_', '-', '+', ':', '.']) => {}
                Holds::Unknown => self.sections.open(FENCE, Content::Unknown, Style::Tag, self.at),
            }
        }
        self.go_to(State::RegionStart, end + name.len() - language.len());
        Ok(())
    }
}

/// The Chinese word that fills the line from `start`, if one does.
fn chinese_name<'a>(start: usize, input: &Input<'_, 'a>) -> Result<&'a str, Undecided> {
    let rest = input.lexer.rest(start);
    let near = text_within(rest, LONGEST_NAME);
    let (name, after) = rest.split_at(near.len() - near.trim_start_matches(is_han).len());
    if after.is_empty() {
        input.wait(start)?;
    }
    Ok(if after.starts_with(['\n', '\r']) { name } else { "" })
}
