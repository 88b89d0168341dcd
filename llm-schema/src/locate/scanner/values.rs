//! The scanner at a top-level value: how far it reaches, and whether it is a candidate.

use super::focus::Focus;
use super::{Input, Scanner, State, Step, Undecided};
use crate::locale::words::Sense;
use crate::locate::broken::{Balance, opens_like_json};
use crate::locate::calls;
use crate::locate::content::Content;
use crate::locate::frames::frame;
use crate::locate::likeness::{Likeness, assigns_field, encodes_answer, likeness, mentions_key};
use crate::locate::notation::{is_code, may_be_code};
use crate::locate::prose::{ends_in_key, ends_line, introduces, is_labelled_as_answer, starts_line};
use crate::locate::tape::{Candidate, Condition, Packing};
use crate::locate::unpack::stray_opening;
use crate::locate::walker::{Outcome, Walker};
use crate::syntax::lexer::{Bookmark, Halt, HaltCause, Lexer};
use crate::syntax::lookahead::{Bracket, LONGEST_KEY_AHEAD, Quote, key_ahead};
use crate::syntax::markup::{self, Edge, Markup, NoMatch, Style};
use crate::syntax::string::unescaped_once;
use crate::syntax::token::Token;

/// A value that is being walked. It starts at the scanner's offset.
pub(super) struct Attempt {
    pub walker: Walker,
    /// None for a scalar.
    pub bracket: Option<Bracket>,
    pub first_span: usize,
    /// The first walk failed, or the value went on after it. This one has every repair.
    pub is_second_walk: bool,
    /// Where the first walk halted.
    pub halt: Option<Halt>,
    /// How much of the value had come when its likeness was last judged.
    pub judged: usize,
    /// It is whole, and only blanks follow it up to here.
    pub blanks_end: Option<usize>,
}

/// A value that no repair reads, and whose end has not come. It starts at the scanner's offset.
#[derive(Clone, Copy)]
pub(super) struct Broken {
    halt: Halt,
    is_alike: bool,
    first_span: usize,
    balance: Balance,
    /// No marker that ends a draft stands before this offset.
    searched: usize,
}

/// Looks at the value at `start` with every repair, whatever the mode.
pub(super) fn probe<'a, T>(lexer: &mut Lexer<'a>, start: usize, look: impl FnOnce(&mut Lexer<'a>) -> T) -> T {
    lexer.restart(Bookmark::root(start));
    lexer.grammar.repairs = true;
    let seen = look(lexer);
    lexer.budget.spend(lexer.halt.map_or(lexer.pos, |halt| halt.at).saturating_sub(start));
    seen
}

impl Scanner {
    pub(super) fn begin_value(&mut self, bracket: Option<Bracket>, input: &mut Input<'_, '_>) {
        let (start, first_span) = (self.at, self.tape.spans.len());
        let may_be_first = self.tape.alike.last.is_none() && !ends_in_key(&input.lexer.text[..start]);
        if let Some(read) = input.read_directly.as_mut().filter(|_| may_be_first && bracket.is_some())
            && let Some(end) = read(start, self.nearby.enclosure).filter(|&end| !input.lexer.goes_on(end))
        {
            return self.accept(self.found(end, Condition::Whole, first_span), true, input);
        }
        let walker = Walker::new(start, self.levels);
        let is_second_walk = bracket.is_none();
        self.state = State::Value(Attempt {
            walker,
            bracket,
            first_span,
            is_second_walk,
            halt: None,
            judged: 0,
            blanks_end: None,
        });
    }

    #[inline]
    pub(super) fn value(&mut self, input: &mut Input<'_, '_>) -> Step {
        let is_in_focus = self.is_in_focus();
        let State::Value(attempt) = &mut self.state else { return Ok(()) };
        // A model may write blanks without end, and they decide nothing.
        attempt.blanks_end = attempt.blanks_end.map(|end| input.lexer.past_blanks(end));
        if attempt.blanks_end == Some(input.lexer.text.len()) && input.is_arriving() {
            return Err(Undecided);
        }
        let has_repairs = self.leniency.repair || attempt.is_second_walk;
        input.lexer.grammar.repairs = has_repairs;
        let outcome = attempt.walker.walk(input.lexer, &mut self.tape.spans);
        if let (Outcome::Waiting(cost), Some(_), true) = (outcome, attempt.bracket, is_in_focus) {
            input.lexer.budget.spend(cost);
            return Err(Undecided);
        }
        if let (Outcome::Whole(end), None, true) = (outcome, attempt.blanks_end, input.is_arriving()) {
            attempt.blanks_end = Some(input.lexer.past_blanks(end));
        }
        let (bracket, first_span, is_second_walk, next) =
            (attempt.bracket, attempt.first_span, attempt.is_second_walk, attempt.blanks_end);
        if input.is_arriving() && !is_in_focus {
            self.try_focus(outcome, input);
        }
        let start = self.at;
        match (outcome, bracket) {
            // A quote in prose may never close.
            (Outcome::Waiting(_), None)
                if input.lexer.byte(start) != b'"' && input.lexer.rest(start).contains(['{', '[']) =>
            {
                self.leave_to_prose(first_span, input);
            }
            (Outcome::Waiting(cost), _) => {
                input.lexer.budget.spend(cost);
                return Err(Undecided);
            }
            (Outcome::Halted(halt), _) if halt.cause == HaltCause::TooMuchWork => return Err(Undecided),
            (Outcome::Halted(halt), Some(_)) if !has_repairs => self.walk_again(Some(halt), input),
            (Outcome::Halted(halt), Some(bracket)) => self.begin_broken(halt, bracket, first_span, input),
            (Outcome::Halted(halt), None) => self.broken_scalar(halt, first_span, input),
            (Outcome::Whole(end), _) => {
                self.hide_frame(input);
                next.map_or(Ok(()), |next| see_what_follows(next, input))?;
                // Without repairs, or without the text after it, a quote may have closed it early.
                if !is_second_walk && (!has_repairs || input.is_arriving()) && input.lexer.goes_on(end) {
                    self.walk_again(None, input);
                } else if bracket.is_some() {
                    self.whole_container(self.found(end, Condition::Whole, first_span), input);
                } else {
                    self.whole_scalar(self.found(end, Condition::Whole, first_span), input);
                }
            }
        }
        Ok(())
    }

    fn walk_again(&mut self, halt: Option<Halt>, input: &Input<'_, '_>) {
        let is_in_focus = self.is_in_focus();
        let State::Value(attempt) = &mut self.state else { return };
        input.lexer.budget.spend(attempt.walker.decided() - self.at);
        // In a mode without repairs, what was shown stays, and only the value's end is sought.
        let levels = if self.leniency.repair { self.levels } else { 0 };
        (attempt.walker, attempt.is_second_walk, attempt.halt) = (Walker::new(self.at, levels), true, halt);
        attempt.blanks_end = None;
        if self.leniency.repair {
            (attempt.first_span, attempt.judged) = (self.tape.spans.len(), 0);
            self.focus.take_if(|_| is_in_focus);
        } else if let Some(focus) = self.focus.as_mut().filter(|_| is_in_focus) {
            focus.halt = halt;
        }
    }

    pub(super) fn is_in_other_notation(&mut self, input: &Input<'_, '_>) -> bool {
        self.at > 0 && self.notation.holds(input.lexer.text, self.at, input.target())
            || self.nearby.is_yaml && self.at != self.nearby.region
    }

    pub(super) fn may_be_code(&self, input: &Input<'_, '_>) -> bool {
        self.at != self.nearby.region && may_be_code(input.lexer.text, self.at, self.nearby.enclosure.fenced)
    }

    fn found(&self, end: usize, condition: Condition, first_span: usize) -> Candidate {
        let (enclosure, spans) = (self.nearby.enclosure, (first_span, self.tape.spans.len()));
        Candidate { start: self.at, end, condition, packing: Packing::Direct, enclosure, spans }
    }

    /// Records a candidate, and goes on after it.
    fn accept(&mut self, found: Candidate, is_alike: bool, input: &Input<'_, '_>) {
        self.sections.more_follows(&mut self.tape);
        if self.is_in_other_notation(input)
            || self.may_be_code(input) && is_code(&input.lexer.text[found.start..found.end])
        {
            self.tape.skip(found.start..found.end);
        } else {
            let is_sure_draft = matches!(self.sections.drafting(), Some(Content::Reasoning | Content::Aside));
            if !self.is_in_focus() && !is_sure_draft && (is_alike || self.tape.alike.last.is_none()) {
                self.focus = Some(Focus {
                    start: found.start,
                    first_span: None,
                    spans_end: None,
                    halt: None,
                    enclosure: found.enclosure,
                });
            }
            if let Some(focus) = self.focus.as_mut().filter(|focus| focus.start == found.start) {
                focus.spans_end = Some(found.spans.1);
            }
            if is_alike { &mut self.tape.alike } else { &mut self.tape.alone }.push(found);
            self.nearby.previous = Some(found);
        }
        self.notation.pass(found.end);
        self.go_to(State::Prose, found.end);
    }

    /// A tool call's arguments start here. They are a candidate whatever their keys, since
    /// a call of another tool is another answer.
    pub(super) fn call(&mut self, input: &Input<'_, '_>) -> Step {
        let (rest, first_span) = (input.lexer.rest(self.at), self.tape.spans.len());
        let (len, condition) = match calls::arguments(rest) {
            Ok((_, len)) => (len, Condition::Whole),
            Err(NoMatch::Cut) => {
                input.wait(self.at)?;
                // A draft may break off anywhere before its marker.
                let marker = markup::find(rest, |marker| marker.ends_reasoning());
                input.lexer.budget.spend(rest.len());
                (marker.map_or(rest.len(), |marker| marker.start), Condition::Broken { is_unclosed: true })
            }
            Err(NoMatch::Other) => {
                let end = markup::find(rest, |marker| {
                    marker.ends() && marker.says(Sense::Container) && !marker.says(Sense::Parameter)
                });
                if end.is_err() {
                    input.wait(self.at)?;
                }
                (end.map_or(rest.len(), |marker| marker.start), Condition::Broken { is_unclosed: false })
            }
        };

        self.accept(
            Candidate { packing: Packing::Call, ..self.found(self.at + len, condition, first_span) },
            true,
            input,
        );
        Ok(())
    }

    /// Forgets a value that is no candidate.
    fn discard(&mut self, first_span: usize) {
        self.focus.take_if(|focus| focus.start == self.at);
        self.tape.spans.truncate(first_span);
    }

    /// Takes what looked like the start of a value for prose, or for a heading such as `[分析]`.
    fn leave_to_prose(&mut self, first_span: usize, input: &Input<'_, '_>) {
        self.discard(first_span);
        let rest = input.lexer.rest(self.at);
        if let Ok((Markup::Marker(marker), len)) = markup::at(rest) {
            return self.marker(marker, self.at + len, input);
        }
        if !rest.starts_with(char::is_alphanumeric) {
            self.nearby.open_brackets += usize::from(input.lexer.punct_at(self.at).is_some());
            self.pass(self.at + rest.chars().next().map_or(0, char::len_utf8), input.lexer.text);
        }
        self.state = State::Prose;
    }

    fn stands_alone(&self, end: usize, lexer: &Lexer<'_>) -> bool {
        let rest = lexer.rest(lexer.past_blanks(end));
        self.at == self.nearby.region
            && (rest.is_empty()
                || markup::at(rest).is_ok_and(|(markup, _)| match markup {
                    Markup::Fence { .. } => self.nearby.enclosure.fenced,
                    Markup::Marker(marker) => match marker.style {
                        Style::Token | Style::Channel => true,
                        _ => marker.edge == Edge::Closes || super::Reasoning::opened_by(marker, 0).is_some(),
                    },
                }))
    }

    fn whole_scalar(&mut self, found: Candidate, input: &mut Input<'_, '_>) {
        let (is_alone, target) = (self.stands_alone(found.end, input.lexer), input.target());
        let is_json_string = input.lexer.byte(found.start) == b'"';
        let is_alike = match probe(input.lexer, found.start, Lexer::token) {
            Some(Token::Text(text)) if !is_json_string && text.contains(['{', '[']) => None,
            Some(Token::Text(text)) if encodes_answer(input.lexer, &text, target) => Some(true),
            Some(Token::Bare(word)) => (is_alone && target.names_choice(word)).then_some(false),
            _ => is_alone.then_some(false),
        };
        match is_alike {
            Some(is_alike) => self.accept(found, is_alike, input),
            None => self.leave_to_prose(found.spans.0, input),
        }
    }

    fn broken_scalar(&mut self, halt: Halt, first_span: usize, input: &Input<'_, '_>) {
        let rest = input.lexer.rest(self.at);
        let is_cut = rest.starts_with('"') && halt.cause == HaltCause::Cut;
        if !is_cut || markup::find(rest, |marker| self.sections.is_draft_ended_by(marker)).is_ok() {
            return self.leave_to_prose(first_span, input);
        }
        let found = self.found(input.lexer.text.len(), Condition::Broken { is_unclosed: true }, first_span);
        self.accept(found, rest[1..].starts_with(['{', '[']), input);
    }

    fn whole_container(&mut self, mut found: Candidate, input: &mut Input<'_, '_>) {
        let (Candidate { start, end, .. }, text, target) = (found, input.lexer.text, input.target());
        let (before, is_alone) = (&text[..start], self.stands_alone(end, input.lexer));
        let has_own_line = || (starts_line(before) || start == self.nearby.region) && ends_line(&text[end..]);
        let likeness = match self.nearby.open_brackets > 0 && ends_in_key(before) {
            true => Likeness::Aside,
            false if probe(input.lexer, start, |lexer| frame(lexer, target)).is_some() => {
                Likeness::Alike(Packing::Framed)
            }
            false => probe(input.lexer, start, |lexer| likeness(lexer, target)),
        };
        let is_alike = match likeness {
            Likeness::Unlike | Likeness::Aside => false,
            Likeness::Weak => {
                is_alone
                    || has_own_line()
                    || is_labelled_as_answer(before)
                        && ends_line(text[end..].trim_start_matches(['.', '。', '`']))
            }
            Likeness::Citation => is_alone || has_own_line() || introduces(before),
            Likeness::Alike(packing) => {
                found.packing = packing;
                true
            }
        };
        if likeness != Likeness::Aside && input.lexer.goes_on(end) {
            found.condition = Condition::ClosedEarly;
            if input.lexer.has_more_members(end) {
                found.end = Balance::new(end, Bracket::Curly, 1).end(input.lexer).unwrap_or(text.len());
            }
        }
        let is_alone = is_alone || found.condition == Condition::ClosedEarly && start == self.nearby.region;
        if is_alike || mentions_key(&text[end..found.end], target) {
            self.accept(found, true, input);
        } else if matches!(markup::at(&text[start..]), Ok((Markup::Marker(_), _))) && !is_alone {
            self.leave_to_prose(found.spans.0, input);
        } else if is_alone && likeness != Likeness::Aside {
            self.accept(found, false, input);
        } else {
            self.discard(found.spans.0);

            self.pass(found.end, text);
        }
    }

    fn begin_broken(&mut self, halt: Halt, bracket: Bracket, first_span: usize, input: &mut Input<'_, '_>) {
        let (start, target) = (self.at, input.target());
        input.lexer.budget.spend(halt.at - start);
        if let Some(inner) = after_stray_opening(input.lexer, start) {
            self.discard(first_span);
            self.nearby.region += if self.nearby.region == start { inner - start } else { 0 };
            return self.go_to(State::Prose, inner);
        }
        let is_alike = match probe(input.lexer, start, |lexer| likeness(lexer, target)) {
            Likeness::Unlike | Likeness::Aside => assigns_field(input.lexer.rest(start), target),
            Likeness::Alike(_) => true,
            Likeness::Weak | Likeness::Citation => {
                halt.cause == HaltCause::Cut || start == self.nearby.region
            }
        };
        if !is_alike && !opens_like_json(input.lexer, start, halt) {
            return self.leave_to_prose(first_span, input);
        }
        if let Some(focus) = self.focus.as_mut().filter(|focus| focus.start == start) {
            focus.halt.get_or_insert(halt);
        }
        let balance = Balance::new(start, bracket, 0);
        self.state = State::Broken(Broken { halt, is_alike, first_span, balance, searched: halt.from });
    }

    pub(super) fn broken(&mut self, mut broken: Broken, input: &mut Input<'_, '_>) -> Step {
        let (start, text, is_cut) = (self.at, input.lexer.text, broken.halt.cause == HaltCause::Cut);
        let counted = broken.balance.at;
        let closed_at = if is_cut { None } else { broken.balance.end(input.lexer) };
        let mut end = closed_at.map_or(text.len(), |end| end.max(broken.halt.at).max(broken.searched));
        input.lexer.budget.spend(end.saturating_sub(counted));
        // Inside reasoning quotes mean nothing, so a draft may break off anywhere before its marker.
        let unsearched = if is_cut { "" } else { &text[broken.searched..end] };
        match markup::find(unsearched, |marker| self.sections.is_draft_ended_by(marker)) {
            Ok(marker) => end = broken.searched + marker.start,
            Err(searched) if closed_at.is_none() && input.is_arriving() => {
                self.state = State::Broken(Broken { searched: broken.searched + searched, ..broken });
                return Err(Undecided);
            }
            Err(_) => {}
        }
        let is_unclosed = closed_at.is_none();
        let found = self.found(end, Condition::Broken { is_unclosed }, broken.first_span);
        let unescaped = (!is_unclosed).then(|| unescaped_once(&text[start..end])).flatten();
        if unescaped.is_some_and(|json| encodes_answer(input.lexer, &json, input.target())) {
            self.accept(
                Candidate { condition: Condition::Whole, packing: Packing::Escaped, ..found },
                true,
                input,
            );
        } else if broken.is_alike || is_unclosed || mentions_key(&text[start..end], input.target()) {
            self.accept(found, true, input);
        } else if start == self.nearby.region {
            self.accept(found, false, input);
        } else {
            self.discard(broken.first_span);
            self.nearby.previous = Some(Candidate { spans: (0, 0), ..found });
            self.pass(end, text);
        }
        Ok(())
    }

    /// A bracket that closes nothing may show that the previous value went on to here.
    pub(super) fn closing_bracket(&mut self, input: &Input<'_, '_>) -> Step {
        if self.nearby.open_brackets > 0 {
            self.nearby.open_brackets -= 1;
            return Ok(());
        }
        let Some(mut previous) = self.nearby.previous else { return Ok(()) };
        let text = input.lexer.text;
        let between = text[previous.end..self.at].trim_end();
        input.lexer.budget.spend(between.len());
        let before = text[..self.at].trim_end();
        let follows_value =
            before.ends_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '"' | '\'' | '}' | ']'));
        // In `the "}" at the end`, the bracket is only named.
        let is_named = before.ends_with('"') && input.has(self.at + 1, "\"")?;
        let went_on = match previous.condition {
            Condition::Whole => {
                let is_a_part = between.trim_start().starts_with(',') || ends_in_key(&text[..previous.start]);
                follows_value && is_a_part
                    || !is_named && has_more_of_string(&text[previous.start..previous.end], between)
            }
            _ => before.ends_with(['"', '}', ']']),
        };
        if went_on {
            if previous.condition == Condition::Whole {
                previous.condition = Condition::ClosedEarly;
            }
            self.tape.alike.push(previous);
            self.nearby.previous = None;
        }
        Ok(())
    }
}

/// Whether the text between a value and a stray closing bracket reads as the rest of the value's
/// last string, as ` wide"` does in `{"a": "size 5"} wide"}`.
fn has_more_of_string(value: &str, between: &str) -> bool {
    let is_closing = |c: char| matches!(c, '}' | ']') || c.is_whitespace();
    let Some(quote) = value.trim_end_matches(is_closing).chars().next_back().and_then(Quote::of) else {
        return false;
    };
    let is_quote = |c| Quote::of(c) == Some(quote);
    between.trim_end_matches(is_closing).ends_with(is_quote) || between.matches(is_quote).count() % 2 == 1
}

/// Waits until the text after a value shows whether the value stands alone or goes on.
fn see_what_follows(next: usize, input: &Input<'_, '_>) -> Step {
    input.markup_at(next)?;
    let member = input.lexer.rest(next).trim_start_matches([',', '，']).trim_start();
    let may_become_key = Quote::starting(member).is_some()
        && member.len() < LONGEST_KEY_AHEAD
        && !member.contains(['\n', '{', '['])
        && key_ahead(member).is_none();
    if member.is_empty() || may_become_key { input.wait(next) } else { Ok(()) }
}

/// Where an object with one of the schema's keys starts, if only a stray `{` or `{"` at `start`
/// comes before it.
fn after_stray_opening(lexer: &Lexer<'_>, start: usize) -> Option<usize> {
    let quote = lexer.past_blanks(start + 1);
    let inner = quote + usize::from(lexer.byte(quote) == b'"');
    let is_stray = lexer.byte(start) == b'{'
        && lexer.byte(inner) == b'{'
        && stray_opening(&lexer.text[..start]).is_none();
    let key = key_ahead(lexer.rest(lexer.past_blanks(inner + 1)))?;
    (is_stray && key.is_quoted && lexer.knows(&key)).then_some(inner)
}
