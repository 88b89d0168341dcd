//! Which value a stream shows.

use super::values::probe;
use super::{Input, Scanner, State};
use crate::locate::frames::frame;
use crate::locate::likeness::{Likeness, likeness};
use crate::locate::tape::Packing;
use crate::locate::walker::Outcome;
use crate::schema::shape::Shape;
use crate::syntax::lexer::Halt;
use crate::syntax::lookahead::Bracket;
use crate::syntax::markup::Enclosure;

/// The latest value that may be the answer, which is what a stream shows.
#[derive(Clone, Copy)]
pub(crate) struct Focus {
    pub start: usize,
    /// Where its spans start on the tape. None if they are not to be shown.
    pub first_span: Option<usize>,
    /// Where they end, once the value has.
    pub spans_end: Option<usize>,
    /// It is not JSON from here on.
    pub halt: Option<Halt>,
    pub enclosure: Enclosure,
}

impl Scanner {
    #[inline]
    pub fn focus(&self) -> Option<&Focus> {
        self.focus.as_ref()
    }

    /// Takes in the text from `from` on, if it decides nothing in the value that is shown.
    #[inline]
    pub fn absorb(&mut self, text: &str, from: usize) -> bool {
        let is_in_focus = self.is_in_focus();
        let State::Value(attempt) = &mut self.state else { return false };
        is_in_focus && attempt.walker.absorb(text, from, self.leniency.repair || attempt.is_second_walk)
    }

    /// The string that is arriving in the focus: its start, and the end of what can be decoded.
    #[inline]
    pub fn open_string(&self) -> Option<(usize, usize)> {
        let State::Value(attempt) = &self.state else { return None };
        attempt.walker.open_string().filter(|_| self.is_in_focus() && attempt.halt.is_none())
    }

    /// Whether a later value is arriving, which may yet take the focus.
    pub fn has_later_value(&self, text: &str) -> bool {
        let State::Value(attempt) = &self.state else { return false };
        (attempt.bracket.is_some() || text[self.at..].starts_with('"')) && !self.is_in_focus()
    }

    #[inline]
    pub(super) fn is_in_focus(&self) -> bool {
        self.focus.is_some_and(|focus| focus.start == self.at)
    }

    /// Puts a value that is still arriving in focus, if it looks like the answer already.
    pub(super) fn try_focus(&mut self, outcome: Outcome, input: &mut Input<'_, '_>) {
        let (start, text, target) = (self.at, input.lexer.text, input.target());
        let State::Value(attempt) = &mut self.state else { return };
        // Judging anew only after growth by a share keeps the total work linear.
        let arrived = text.len() - start;
        if matches!(outcome, Outcome::Waiting(_)) && arrived < attempt.judged + attempt.judged / 64 {
            return;
        }
        attempt.judged = arrived;
        let (mut first_span, halt, is_region_start) =
            (attempt.first_span, attempt.halt, start == self.nearby.region);
        let is_answer = match attempt.bracket {
            None => {
                let takes_text = matches!(target.core().shape(), Shape::Text(_) | Shape::Enum(_));
                takes_text
                    && is_region_start
                    && text[start..].starts_with('"')
                    && self.tape.alike.last.is_none()
            }
            Some(bracket) => match probe(input.lexer, start, |lexer| likeness(lexer, target)) {
                // `[1` may be a citation.
                Likeness::Alike(Packing::Direct) if bracket == Bracket::Square => {
                    is_region_start || input.lexer.pos < text.len()
                }
                // One object after another may be a list's items.
                Likeness::Alike(Packing::Direct) => {
                    self.tape.alike.last.is_none() || !matches!(target.core().shape(), Shape::List(_))
                }
                Likeness::Alike(Packing::Wrapped) if self.leniency.coerce => {
                    // The wrapper's brace and key are not shown, nor is an answer in a string.
                    first_span += 2;
                    self.tape.spans.get(first_span).is_some_and(|span| !text[span.start..].starts_with('"'))
                }
                Likeness::Weak | Likeness::Citation => is_region_start && arrived > 1,
                _ => false,
            },
        };
        if is_answer
            && self.sections.drafting().is_none()
            && !self.is_in_other_notation(input)
            && !self.may_be_code(input)
        {
            self.focus = Some(Focus {
                start,
                first_span: Some(first_span),
                spans_end: None,
                halt,
                enclosure: self.nearby.enclosure,
            });
        }
    }

    /// A whole value may turn out to be a frame around the answer, and is then shown no more.
    pub(super) fn hide_frame(&mut self, input: &mut Input<'_, '_>) {
        let (start, target) = (self.at, input.target());
        if let Some(focus) =
            self.focus.as_mut().filter(|focus| focus.start == start && focus.first_span.is_some())
            && self.leniency.coerce
            && probe(input.lexer, start, |lexer| frame(lexer, target)).is_some()
        {
            focus.first_span = None;
        }
    }
}
