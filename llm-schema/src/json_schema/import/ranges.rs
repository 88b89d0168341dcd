//! Bounds and lengths that no value can meet.

use super::document::{Imported, Place};
use crate::compile_time::contradiction::{has_length, has_room, holds};
use crate::schema::number::{Number, Whole};
use crate::schema::rule::{Length, Limit, Range, Rule, Side};
use crate::schema::shape::Shape;
use crate::schema::shared::Shared;

/// The tightest of the rules on one value, wherever they were written.
#[derive(Clone, Default)]
pub(super) struct Bounds {
    range: Range,
    length: Length,
    steps: Vec<Number>,
    choices: Option<Shared<[Number]>>,
}

impl Bounds {
    pub fn with(mut self, rules: &[Rule]) -> Self {
        for rule in rules {
            match *rule {
                Rule::Bound(side, limit) => self.range = self.range.within(side, limit),
                Rule::MultipleOf(step) => self.steps.push(step),
                Rule::OneOfNumbers(ref choices) => self.choices = Some(choices.clone()),
                Rule::MinLen(min) => self.length.min = self.length.min.max(min),
                Rule::MaxLen(max) => self.length.max = Some(self.length.max.map_or(max, |old| old.min(max))),
                _ => {}
            }
        }
        self
    }

    pub fn check(&self, shape: &Shape, place: &Place<'_>) -> Imported<()> {
        let Length { min, max } = self.length;
        let max = max.unwrap_or(usize::MAX);
        if !has_length(Some(shape), min, max) {
            Err(place.error(format!("no value has a length of at least {min} and at most {max}")))
        } else if !self.has_value(shape) {
            Err(place.error("no value of this type is within its bounds"))
        } else {
            Ok(())
        }
    }

    fn admits(&self, shape: &Shape, number: Number) -> bool {
        let mut ends = self.range.lower.into_iter().chain(self.range.upper);
        holds(Some(shape), Limit::Number(number))
            && ends.all(|(side, limit)| {
                Limit::Number(number).compare(limit).is_some_and(|order| side.admits(order))
            })
            && self.steps.iter().all(|step| number.is_multiple_of(*step))
    }

    fn has_value(&self, shape: &Shape) -> bool {
        if let Some(choices) = &self.choices {
            return choices.iter().any(|choice| self.admits(shape, *choice));
        }
        let ends = [self.range.lower, self.range.upper].map(|end| match (shape, end) {
            (Shape::Integer(_), Some((side, Limit::Number(number)))) => Some(rounded_inwards(side, number)),
            _ => end,
        });
        // A limit beyond the type excludes all of its values or none, and zero shows which.
        let is_beyond = |&(_, limit): &(Side, Limit)| !holds(Some(shape), limit);
        let zero = Limit::Number(Number::Int(0));
        let excludes_zero =
            |(side, limit): (Side, Limit)| zero.compare(limit).is_some_and(|order| !side.admits(order));
        if ends.into_iter().flatten().filter(is_beyond).any(excludes_zero) {
            return false;
        }
        let [lower, upper] = ends.map(|end| end.filter(|end| !is_beyond(end)));
        let fits = |step| has_room(Some(shape), lower, upper, step);
        match shape {
            Shape::Integer(_) => fits(None) && self.steps.iter().all(|step| fits(Some(Limit::Number(*step)))),
            Shape::Float(_) | Shape::Decimal => {
                // `has_room` compares to a float's precision, and a decimal has more.
                let is_ordered = lower.zip(upper).is_some_and(|((_, low), (_, high))| {
                    low.compare(high).is_some_and(|order| order.is_lt())
                });
                is_ordered || fits(None)
            }
            _ => fits(None),
        }
    }
}

/// The bound on integers that a bound with a fraction amounts to: `> 0.5` is `>= 1`.
fn rounded_inwards(side: Side, number: Number) -> (Side, Limit) {
    let rounded = match number {
        _ if number.whole().is_some() => return (side, Limit::Number(number)),
        Number::Decimal { negative, digits, scale } => {
            let is_away_from_zero = negative != side.is_lower();
            Whole::new(negative, digits / 10u128.pow(scale) + u128::from(is_away_from_zero)).number()
        }
        _ if side.is_lower() => Number::Float(number.approximate().ceil()),
        _ => Number::Float(number.approximate().floor()),
    };
    (if side.is_lower() { Side::Ge } else { Side::Le }, Limit::Number(rounded))
}
