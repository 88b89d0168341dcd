//! Enums whose variant has to be found by trying each.

use std::any::TypeId;

use super::cursor::{Checkpoint, Cursor, Position, Reporting};
use super::enums::ReadVariant;
use crate::error::problem::{Problem, Wanted};
use crate::options::Leniency;
use crate::schema::shape::{Enum, Field, Form, Role, Variant};
use crate::syntax::lexis::Bracket;

/// Which enum is being read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Type(TypeId),
    Node(usize),
}

/// A question whose verdict is remembered, since trying each variant at each level of a recursive
/// type would otherwise take exponential time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Trial {
    at: usize,
    identity: Identity,
    leniency: Leniency,
}

#[derive(Clone, Copy)]
pub(crate) enum Verdict {
    /// This variant is read with this leniency, whether it passes its checks or not.
    Take(usize, Leniency),
    /// None fits, or several do only with leniency.
    Refuse,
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

impl Cursor<'_> {
    pub(crate) fn untagged(&mut self, shape: &Enum, identity: Identity, read: ReadVariant<'_>) -> bool {
        if self.halt.is_some() {
            return false;
        }
        let start = self.checkpoint();
        let trial = Trial { at: self.pos, identity, leniency: self.leniency };
        // A scalar is quick to try again, and a shared object's verdict depends on its claims.
        let is_remembered =
            self.reporting != Reporting::Full && self.punct_at(self.pos).is_some() && self.shared.is_none();
        let remembered =
            self.memo.as_ref().filter(|_| self.shared.is_none()).and_then(|memo| memo.verdicts.get(&trial));
        let verdict = match remembered.copied() {
            Some(verdict) => verdict,
            None => {
                let Some((verdict, is_read)) = self.judge(shape, start, read) else { return false };
                if is_remembered {
                    self.memo.get_or_insert_default().verdicts.insert(trial, verdict);
                }
                if is_read {
                    return true;
                }
                verdict
            }
        };
        match verdict {
            Verdict::Take(index, leniency) => self.alternative(shape, index, leniency, read),
            Verdict::Refuse => match self.closest(shape, start, read) {
                Some(index) => self.alternative(shape, index, self.leniency, read),
                None => self.refuse::<()>(start.pos, Problem::mismatch(Wanted::Alternative)).is_some(),
            },
        }
    }

    /// The verdict, and whether its variant has been read already. None if the cursor halted.
    ///
    /// The first variant that fits as written wins, as in serde. One that needs leniency wins only
    /// if no other fits with the same, and never over one that merely fails its checks.
    fn judge(&mut self, shape: &Enum, start: Checkpoint, read: ReadVariant<'_>) -> Option<(Verdict, bool)> {
        let exact = Leniency { coerce: false, drop_unknown: false, ..self.leniency };
        let steps = [exact, Leniency { drop_unknown: false, ..self.leniency }, self.leniency];
        for (step, leniency) in steps.into_iter().enumerate() {
            if steps[..step].contains(&leniency) {
                continue;
            }
            let (mut valid, mut failing) = (Vec::new(), Vec::new());
            for index in alternatives(shape) {
                match self.attempt(shape, index, leniency, Reporting::Trial, read) {
                    Outcome::Valid if leniency == exact => {
                        return Some((Verdict::Take(index, leniency), true));
                    }
                    Outcome::Valid => valid.push(index),
                    Outcome::FailsChecks => failing.push(index),
                    Outcome::Mismatch => {}
                }
                self.rewind(start).then_some(())?;
            }
            match (&valid[..], &failing[..]) {
                ([], []) => {}
                // One variant's bounds would be a false account of what a scalar may be.
                ([], [_, _, ..]) if self.punct_at(start.pos).is_none() => break,
                (&[], &[index, ..]) | (&[index], []) => return Some((Verdict::Take(index, leniency), false)),
                _ => break,
            }
        }
        Some((Verdict::Refuse, false))
    }

    /// The variant whose errors say most, if one stands out. Only a full report asks.
    fn closest(&mut self, shape: &Enum, start: Checkpoint, read: ReadVariant<'_>) -> Option<usize> {
        if self.reporting != Reporting::Full {
            return None;
        }
        let mut scored = Vec::new();
        for index in alternatives(shape) {
            self.quietly(Reporting::Trial, |cursor| cursor.alternative(shape, index, cursor.leniency, read));
            let got_inside =
                self.halt.is_some_and(|halt| halt.at > start.pos) && self.punct_at(start.pos).is_some();
            self.rewind(start).then_some(())?;
            if got_inside || self.shared.is_some() {
                self.attempt(shape, index, self.leniency, Reporting::Counting, read);
                scored.push((self.log.tally.faults, index));
                self.rewind(start).then_some(())?;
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
        &mut self,
        shape: &Enum,
        index: usize,
        leniency: Leniency,
        how: Reporting,
        read: ReadVariant<'_>,
    ) -> Outcome {
        let mismatches = self.log.tally.mismatches;
        if how == Reporting::Trial && self.cannot_be(&shape.variants[index], leniency) {
            return Outcome::Mismatch;
        }
        if self.quietly(how, |cursor| cursor.alternative(shape, index, leniency, read)) {
            Outcome::Valid
        } else if self.log.tally.mismatches == mismatches && self.halt.is_none() {
            Outcome::FailsChecks
        } else {
            Outcome::Mismatch
        }
    }

    /// Whether an object's keys alone rule out a variant. A wrong key after a long value would
    /// otherwise have that value read once more at every level of nesting.
    fn cannot_be(&mut self, variant: &Variant, leniency: Leniency) -> bool {
        let is_struct = variant.role == Role::Untagged && variant.body.form == Form::Object;
        if !is_struct || leniency.coerce || leniency.drop_unknown || self.shared.is_some() {
            return false;
        }
        if self.peek() != b'{' {
            return matches!(self.peek(), b'-' | b'0'..=b'9' | b'[');
        }
        let start = self.checkpoint();
        self.memo.get_or_insert_default();
        let is_known =
            |key: &str| variant.body.fields.iter().flat_map(Field::keys).any(|name| **name == *key);
        let (mut open, mut has_unknown_key) = (self.open(Bracket::Curly), false);
        while !has_unknown_key && self.next_member(&mut open) {
            has_unknown_key = self.key().is_some_and(|key| !is_known(&key.text));
            self.skip();
        }
        // The ends of long values are remembered, so this look is not charged.
        self.seek(start.pos, Position::Member);
        self.rewind(start) && has_unknown_key
    }

    fn alternative(&mut self, shape: &Enum, index: usize, leniency: Leniency, read: ReadVariant<'_>) -> bool {
        let outer = std::mem::replace(&mut self.leniency, leniency);
        let is_read = self.through(|cursor| {
            let is_read = match shape.variants[index].body.form {
                _ if index < shape.tagged().len() => cursor.tagged(shape, read),
                Form::Unit => cursor.null().is_some() && read(cursor, index),
                _ => read(cursor, index),
            };
            is_read.then_some(())
        });
        self.leniency = outer;
        is_read.is_some()
    }
}
