//! Enums whose variant has to be found by trying each.

use std::any::TypeId;
use std::collections::HashMap;

use super::decoder::{Checkpoint, Decoder, Reporting};
use super::enums::{ReadVariant, read_tagged};
use super::keys::KeyResolver;
use super::scalars::{is_nothing, read_null};
use crate::error::problem::{Problem, Wanted};
use crate::locale::words::{self, Sense};
use crate::options::Leniency;
use crate::schema::number::Number;
use crate::schema::shape::{Enum, Form, Role, Variant};
use crate::syntax::lexer::Position;
use crate::syntax::lookahead::Bracket;
use crate::syntax::token::Token;

/// Which enum is being read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Type(TypeId),
    Node(usize),
}

/// A question whose verdict is remembered, since trying each variant at each level of a recursive
/// type would otherwise take exponential time.
#[derive(PartialEq, Eq, Hash)]
struct Trial {
    at: usize,
    identity: Identity,
    leniency: Leniency,
    is_lone_item: bool,
    /// The members that other readers have taken, if the object is shared.
    claimed: Option<Vec<usize>>,
}

#[derive(Clone, Copy)]
enum Verdict {
    /// This variant is read with this leniency, whether it passes its checks or not.
    Take(usize, Leniency),
    /// None fits, or several do only with leniency.
    Refuse,
}

#[derive(Default)]
pub(crate) struct Verdicts {
    of_containers: HashMap<Trial, Verdict>,
    /// Of the latest scalar only, as there may be millions. They are asked for again only by enums
    /// that hold one another directly.
    of_scalar: HashMap<Trial, Verdict>,
}

/// Tagged variants are one alternative together, and stand at index 0.
fn alternatives(shape: &Enum) -> impl Iterator<Item = usize> {
    let tagged = shape.tagged().len();
    (0..tagged.min(1)).chain(tagged..shape.variants.len())
}

enum Outcome {
    Valid,
    FailsChecks,
    Mismatch,
}

pub(crate) fn read_untagged(
    decoder: &mut Decoder<'_>,
    shape: &Enum,
    identity: Identity,
    read: ReadVariant<'_>,
) -> bool {
    if decoder.lexer.halt.is_some() {
        return false;
    }
    let start = decoder.checkpoint();
    let verdict = match remembered(decoder, identity) {
        Some(verdict) => verdict,
        None => {
            let Some((verdict, is_read)) = judge(decoder, shape, &start, read) else { return false };
            remember(decoder, identity, &start, verdict);
            if is_read {
                return true;
            }
            verdict
        }
    };
    let (index, leniency) = match verdict {
        Verdict::Take(index, leniency) => (index, leniency),
        Verdict::Refuse => match closest(decoder, shape, &start, read) {
            Some(index) => (index, decoder.leniency),
            None => return refuse_every_variant(decoder, shape, &start),
        },
    };
    let is_read = read_alternative(decoder, shape, index, leniency, read);
    if decoder.lexer.punct_at(start.at.pos).is_some() {
        // Else each enum around this one would read it all again.
        decoder.log.tally.whole_floats = start.tally.whole_floats;
    }
    is_read
}

fn trial(decoder: &Decoder<'_>, identity: Identity, start: &Checkpoint) -> Trial {
    let at = start.at.pos;
    let claimed =
        decoder.shared.as_ref().zip(start.claims).map(|(object, claims)| object.claimed(claims).to_vec());
    Trial {
        at,
        identity,
        leniency: decoder.leniency,
        is_lone_item: decoder.scope.lone_item == Some(at),
        claimed,
    }
}

fn remembered(decoder: &Decoder<'_>, identity: Identity) -> Option<Verdict> {
    let verdicts = &decoder.findings.as_ref()?.verdicts;
    let is_scalar = decoder.lexer.punct_at(decoder.lexer.pos).is_none();
    let known = if is_scalar { &verdicts.of_scalar } else { &verdicts.of_containers };
    (!known.is_empty()).then(|| known.get(&trial(decoder, identity, &decoder.checkpoint())).copied())?
}

fn remember(decoder: &mut Decoder<'_>, identity: Identity, start: &Checkpoint, verdict: Verdict) {
    let (at, is_scalar) = (start.at.pos, decoder.lexer.punct_at(start.at.pos).is_none());
    if decoder.reporting == Reporting::Full || is_scalar && decoder.scope.alternative != Some(at) {
        return;
    }
    let trial = trial(decoder, identity, start);
    let verdicts = &mut decoder.findings.get_or_insert_default().verdicts;
    if is_scalar && verdicts.of_scalar.keys().next().is_some_and(|earlier| earlier.at != at) {
        verdicts.of_scalar.clear();
    }
    if is_scalar { &mut verdicts.of_scalar } else { &mut verdicts.of_containers }.insert(trial, verdict);
}

fn refuse_every_variant(decoder: &mut Decoder<'_>, shape: &Enum, start: &Checkpoint) -> bool {
    let token = decoder.lexer.token();
    if let Some(Token::Number(number)) = &token
        && let Some((value, choices)) = number.parse().ok().map(Number::Float).zip(shape.listed_numbers())
    {
        decoder.reject::<()>(start.at.pos, Problem::NotAmongNumbers { choices, value: Box::new(value) });
        return false;
    }
    let is_blank =
        matches!(token, Some(Token::Text(text)) if is_nothing(&text) && !words::means(&text, Sense::Absent));
    if decoder.rewind(start) {
        decoder.log.tally.blanks += usize::from(is_blank && decoder.leniency.coerce);
        decoder.refuse::<()>(start.at.pos, Problem::mismatch(Wanted::Alternative));
    }
    false
}

/// The verdict, and whether its variant has been read already. None if the decoder halted.
///
/// The first variant that fits as written wins, as in serde. One that needs leniency wins only
/// if no other fits with the same, and never over one that merely fails its checks.
fn judge(
    decoder: &mut Decoder<'_>,
    shape: &Enum,
    start: &Checkpoint,
    read: ReadVariant<'_>,
) -> Option<(Verdict, bool)> {
    let mut leniency = Leniency { coerce: false, drop_unknown: false, ..decoder.leniency };
    loop {
        let (mut fits, mut as_integer) = (Fits::default(), None);
        for index in alternatives(shape) {
            match attempt(decoder, shape, index, leniency, Reporting::Trial, read) {
                Outcome::Valid if !leniency.coerce && !leniency.drop_unknown => {
                    if decoder.log.tally.whole_floats == start.tally.whole_floats {
                        return Some((Verdict::Take(index, leniency), true));
                    }
                    // Serde takes no `2.0` for an integer, so a later variant may have it.
                    as_integer.get_or_insert(index);
                }
                outcome => fits.add(index, outcome),
            }
            decoder.rewind(start).then_some(())?;
        }
        if let Some(index) = as_integer {
            return Some((Verdict::Take(index, leniency), false));
        }
        if fits.first.is_some() || leniency == decoder.leniency {
            return Some((fits.verdict(leniency, decoder.lexer.punct_at(start.at.pos).is_none()), false));
        }
        // Coercion is tried before keys are dropped.
        leniency.drop_unknown = decoder.leniency.drop_unknown && leniency.coerce == decoder.leniency.coerce;
        leniency.coerce = decoder.leniency.coerce;
    }
}

/// The variants that fit a value with one leniency.
#[derive(Default)]
struct Fits {
    first: Option<usize>,
    valid: usize,
    failing: usize,
}

impl Fits {
    fn add(&mut self, index: usize, outcome: Outcome) {
        match outcome {
            Outcome::Valid => self.valid += 1,
            Outcome::FailsChecks => self.failing += 1,
            Outcome::Mismatch => return,
        }
        self.first.get_or_insert(index);
    }

    fn verdict(&self, leniency: Leniency, is_scalar: bool) -> Verdict {
        match (self.first, self.valid, self.failing) {
            // One variant's bounds would be a false account of what a scalar may be.
            (_, 0, 2..) if is_scalar => Verdict::Refuse,
            (Some(index), 0, _) | (Some(index), 1, 0) => Verdict::Take(index, leniency),
            _ => Verdict::Refuse,
        }
    }
}

/// The variant whose errors say most, if one stands out. Only a full report asks.
fn closest(
    decoder: &mut Decoder<'_>,
    shape: &Enum,
    start: &Checkpoint,
    read: ReadVariant<'_>,
) -> Option<usize> {
    if decoder.reporting != Reporting::Full {
        return None;
    }
    let mut scored = Vec::new();
    for index in alternatives(shape) {
        decoder.quietly(Reporting::Trial, |decoder| {
            read_alternative(decoder, shape, index, decoder.leniency, read)
        });
        let got_inside = decoder.lexer.halt.is_some_and(|halt| halt.at > start.at.pos)
            && decoder.lexer.punct_at(start.at.pos).is_some();
        decoder.rewind(start).then_some(())?;
        if got_inside || decoder.shared.is_some() {
            attempt(decoder, shape, index, decoder.leniency, Reporting::Counting, read);
            scored.push((decoder.log.tally.faults, index));
            decoder.rewind(start).then_some(())?;
        }
    }
    scored.sort_unstable();
    match scored[..] {
        [(faults, _), ..] if faults == start.tally.faults => None,
        [(_, only)] => Some(only),
        [(best, index), (next, _), ..] if best < next => Some(index),
        _ => None,
    }
}

fn attempt(
    decoder: &mut Decoder<'_>,
    shape: &Enum,
    index: usize,
    leniency: Leniency,
    how: Reporting,
    read: ReadVariant<'_>,
) -> Outcome {
    let mismatches = decoder.log.tally.mismatches;
    if how == Reporting::Trial && cannot_be(decoder, &shape.variants[index], leniency) {
        return Outcome::Mismatch;
    }
    if decoder.quietly(how, |decoder| read_alternative(decoder, shape, index, leniency, read)) {
        Outcome::Valid
    } else if decoder.log.tally.mismatches == mismatches && decoder.lexer.halt.is_none() {
        Outcome::FailsChecks
    } else {
        Outcome::Mismatch
    }
}

/// Whether an object's keys alone rule out a variant. A wrong key after a long value would
/// otherwise have that value read once more at every level of nesting.
fn cannot_be(decoder: &mut Decoder<'_>, variant: &Variant, leniency: Leniency) -> bool {
    let is_struct = variant.role == Role::Untagged && variant.body.form == Form::Object;
    if !is_struct || leniency.coerce || leniency.drop_unknown || decoder.shared.is_some() {
        return false;
    }
    if decoder.lexer.peek() != b'{' {
        return matches!(decoder.lexer.peek(), b'-' | b'0'..=b'9' | b'[');
    }
    let start = decoder.checkpoint();
    decoder.lexer.remember_ends();
    let mut keys = KeyResolver::default();
    let mut is_known = |key: &str| keys.resolve(&variant.body.fields, key, || false).is_some();
    let (mut open, mut has_unknown_key) = (decoder.lexer.open(Bracket::Curly), false);
    while !has_unknown_key && decoder.lexer.next_member(&mut open) {
        has_unknown_key = decoder.lexer.key(open).is_some_and(|key| !is_known(&key.text));
        decoder.lexer.skip();
    }
    // The ends of long values are remembered, so this look is not charged.
    decoder.lexer.seek(start.at.pos, Position::Member);
    decoder.rewind(&start) && has_unknown_key
}

fn read_alternative(
    decoder: &mut Decoder<'_>,
    shape: &Enum,
    index: usize,
    leniency: Leniency,
    read: ReadVariant<'_>,
) -> bool {
    let outer = (decoder.set_leniency(leniency), decoder.scope.alternative.replace(decoder.lexer.pos));
    let is_read = decoder.through(|decoder| {
        let is_read = match shape.variants[index].body.form {
            _ if index < shape.tagged().len() => read_tagged(decoder, shape, read),
            Form::Unit => read_null(decoder).is_some() && read(decoder, index),
            _ => read(decoder, index),
        };
        is_read.then_some(())
    });
    decoder.set_leniency(outer.0);
    decoder.scope.alternative = outer.1;
    is_read.is_some()
}
