//! Markers with no brackets around their name: `BEGIN_PLAN` … `END_PLAN`, `:::plan` … `:::`, and `%%plan` … `%%end`.

use std::ops::Range;

use super::{Input, Scanner, State, Undecided};
use crate::locale::words::{self, Sense};
use crate::locate::content::Content;
use crate::locate::naming::{Holds, holds};
use crate::locate::prose::{ends_line, starts_line};
use crate::syntax::markup::{Edge, LONGEST_MARKER, Marker, Style, text_ending};

const SHOUTS: [&str; 5] = ["BEGIN", "START", "END", "Start of ", "End of "];
/// Longest first.
const SIGILS: [&str; 12] = [":::", "::", "@@", "%%", "++", "==", "$$", "!!", "??", "&&", "^^", "§§"];
pub(super) const REGION: &str = "#region";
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
        if rest.starts_with('#') && starts_line(before) && !self.nearby.enclosure.fenced {
            return self.region_marker(input);
        }
        if !may_be_shout(rest.as_bytes()) || before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        {
            return Ok(false);
        }
        let Some(span) = self.shout(input)? else { return Ok(false) };
        // Prose has such names too, as it has headings.
        let name = &input.lexer.text[span.clone()];
        self.at = span.start;
        self.marker(
            Marker { name, attributes: "", style: Style::Heading, edge: Edge::Either },
            span.end,
            input,
        );
        Ok(true)
    }

    /// Whether an editor's `#region` or `#endregion` stands here.
    fn region_marker(&mut self, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        let name = input.run(self.at + 1, LONGEST_MARKER, |c| c.is_ascii_lowercase())?;
        if !matches!(name, "region" | "endregion") {
            return Ok(false);
        }
        // Its title is no prose.
        let end =
            self.at + 1 + input.run(self.at + 1, LONGEST_MARKER, |c| c.is_alphabetic() || c == ' ')?.len();
        match name {
            "region" => self.sections.open(REGION, Content::Unknown, Style::Tag, self.at),
            _ => _ = self.sections.close_named(REGION, end, &mut self.tape),
        }
        self.go_to(State::RegionStart, end);
        Ok(true)
    }

    /// The shouted name that starts here, or the shouted line that this word is in: `BEGIN_PLAN`, `PLAN START`.
    fn shout(&self, input: &Input<'_, '_>) -> Result<Option<Range<usize>>, Undecided> {
        if input.has(self.at, "Start of ")? || input.has(self.at, "End of ")? {
            return self.title(input);
        }
        let name = input.run(self.at, LONGEST_MARKER, |c| c.is_ascii_uppercase() || c == '_')?;
        match SHOUTS.iter().find_map(|shout| name.strip_prefix(shout)) {
            Some(rest) if rest.len() > 1 && rest.starts_with('_') => {
                return Ok(Some(self.at..self.at + name.len()));
            }
            // SQL has such lines.
            Some("") if !self.nearby.enclosure.fenced => {}
            _ => return Ok(None),
        }
        let in_line = |c: char| c.is_ascii_uppercase() || c == ' ';
        let (text, end) = (input.lexer.text, self.at + input.run(self.at, LONGEST_MARKER, in_line)?.len());
        let near = text_ending(&text[..self.at], LONGEST_MARKER);
        let start = self.at - (near.len() - near.trim_end_matches(in_line).len());
        let is_line = starts_line(&text[..start]) && ends_line(&text[end..]);
        Ok((is_line && text[start..end].trim().contains(' ')).then_some(start..end))
    }

    /// The few words that start here, if only emphasis and a stop are with them on their line: `**End of notes**`.
    fn title(&self, input: &Input<'_, '_>) -> Result<Option<Range<usize>>, Undecided> {
        let name = input.run(self.at, LONGEST_MARKER, |c| c.is_ascii_alphabetic() || c == ' ')?;
        let end = self.at + name.len();
        let end = end + input.run(end, LONGEST_MARKER, |c| matches!(c, '*' | '.' | ':'))?.len();
        let (before, after) = (&input.lexer.text[..self.at], input.lexer.rest(end));
        let is_line = starts_line(before.trim_end_matches('*')) && ends_line(after);
        Ok((is_line && name.split(' ').count() <= 4).then_some(self.at..end))
    }

    /// Whether the sigil that starts this line is a marker's. Prose has the short ones too, with more on their line.
    fn sigil_marker(&mut self, sigil: &'static str, input: &Input<'_, '_>) -> Result<bool, Undecided> {
        let mut start = self.at + sigil.len();
        start += usize::from(sigil.len() == 3 && input.has(start, " ")?);
        let name = input.run(start, LONGEST_MARKER, |c| c.is_alphabetic() || c == '_')?;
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
