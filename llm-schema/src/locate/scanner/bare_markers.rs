//! Markers with no brackets around their name: `BEGIN_PLAN` … `END_PLAN`, `:::plan` … `:::`, and `%%plan` … `%%end`.

use super::{Input, Scanner, State, Undecided};
use crate::locale::words::{self, Sense};
use crate::locate::naming::{Holds, holds};
use crate::locate::prose::starts_line;
use crate::locate::sections::Content;
use crate::syntax::markup::{Edge, LONGEST_MARKER, Marker, Style, text_within};

const SHOUTS: [&str; 3] = ["BEGIN_", "START_", "END_"];
/// Longest first.
const SIGILS: [&str; 12] = [":::", "::", "@@", "%%", "++", "==", "$$", "!!", "??", "&&", "^^", "§§"];
pub(super) const SIGIL_BYTES: &[u8] = b":@%+=$!?&^\xC2";

/// Whether a shouted marker may start here, as far as the bytes go.
pub(super) fn may_be_shout(bytes: &[u8]) -> bool {
    bytes[0].is_ascii_uppercase()
        && SHOUTS.iter().any(|shout| bytes.iter().zip(shout.as_bytes()).all(|(a, b)| a == b))
}

/// The signs at `at` that may stand before a marker's name.
pub(super) fn sigil(at: usize, input: &Input<'_, '_>) -> Result<Option<&'static str>, Undecided> {
    if !SIGIL_BYTES.contains(&input.lexer.byte(at)) {
        return Ok(None);
    }
    for sigil in SIGILS {
        if input.has(at, sigil)? {
            return Ok(Some(sigil));
        }
    }
    Ok(None)
}

impl Scanner {
    /// Whether such a marker stands here.
    pub(super) fn bare_marker(&mut self, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        let (before, rest) = input.lexer.text.split_at(self.at);
        if let Some(sigil) = sigil(self.at, input)?.filter(|_| starts_line(before)) {
            return self.sigil_marker(sigil, input);
        }
        if !may_be_shout(rest.as_bytes()) || before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        {
            return Ok(false);
        }
        let name = word(self.at, |c| c.is_ascii_uppercase() || c == '_', input)?;
        let is_shout = SHOUTS.iter().any(|shout| name.len() > shout.len() && name.starts_with(shout));
        if is_shout {
            // Prose has such names too, as it has headings.
            let marker = Marker { name, attributes: "", style: Style::Heading, edge: Edge::Either };
            self.marker(marker, self.at + name.len(), input);
        }
        Ok(is_shout)
    }

    /// Whether the sigil that starts this line is a marker's. Prose has the short ones too, with more on their line.
    fn sigil_marker(&mut self, sigil: &'static str, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        let mut start = self.at + sigil.len();
        start += usize::from(sigil.len() == 3 && input.has(start, " ")?);
        let name = word(start, |c| c.is_alphabetic() || c == '_', input)?;
        let end = start + name.len();
        if sigil.len() < 3 && input.lexer.rest(end).starts_with(|c| c != '\n' && c != '\r') {
            return Ok(false);
        }
        if name.is_empty() || words::any_means(name, Sense::End) {
            if !self.sections.close_named(sigil, end, &mut self.tape) && sigil.len() < 3 {
                return Ok(false);
            }
        } else if name.len() < 3 || self.nearby.enclosure.fenced && sigil == "%%" {
            // A formula may start so, and a notebook's cell.
            return Ok(false);
        } else if holds(words::split(name), input.target()) != Holds::Answer {
            self.sections.more_follows(&mut self.tape);
            self.sections.open(sigil, Content::Unknown, Style::Tag, self.at);
        }
        self.go_to(State::RegionStart, end);
        Ok(true)
    }
}

/// The run of such characters at `start`, once it has ended.
fn word<'a>(start: usize, belongs: fn(char) -> bool, input: &Input<'_, 'a>) -> Result<&'a str, Undecided> {
    let rest = input.lexer.rest(start);
    let near = text_within(rest, LONGEST_MARKER);
    let len = near.len() - near.trim_start_matches(belongs).len();
    if len == rest.len() {
        input.wait(start)?;
    }
    Ok(&rest[..len])
}
