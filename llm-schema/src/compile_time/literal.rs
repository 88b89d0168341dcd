//! Whether a literal default or example is a valid value, decided at compile time.

use super::contradiction::{Subject, applies, holds};
use super::outline::{Outline, same_text};
use crate::schema::moment::Moment;
use crate::schema::number::Number;
use crate::schema::rule::{Limit, Rule};
use crate::schema::shape::{Body, Enum, Form, ListKind, Role, Shape, Tagging, TextKind};
use crate::schema::shared::Text;

#[derive(Clone, Copy)]
pub enum Literal {
    Bool,
    Number(Number),
    /// Already trimmed and cased as the field asks.
    Text(&'static str),
    List(&'static [Literal]),
}

/// Whether the literal is a value of the type at all.
pub const fn is_of_type(outline: Outline, literal: Literal) -> bool {
    let core = outline.core();
    let Some(shape) = core.shape else { return true };
    match (shape, literal) {
        (Shape::Any, _) | (Shape::Bool, Literal::Bool) | (Shape::Decimal, Literal::Text(_)) => true,
        (Shape::Integer(_) | Shape::Float(_) | Shape::Decimal, Literal::Number(number)) => {
            holds(core.shape, Limit::Number(number))
        }
        (Shape::Text(TextKind::Char), Literal::Text(text)) => characters(text) == 1,
        (Shape::Text(TextKind::Moment(kind)), Literal::Text(text)) => {
            matches!(Moment::parse(text), Some(moment) if moment.kind() as u8 == *kind as u8)
        }
        (Shape::Text(_), Literal::Text(_)) => true,
        (Shape::List(kind), Literal::List(mut items)) => {
            if matches!(kind, ListKind::Array(len) if *len != items.len()) {
                return false;
            }
            while let [item, rest @ ..] = items {
                if !is_of_type(core.children[0], *item) {
                    return false;
                }
                items = rest;
            }
            true
        }
        (Shape::Record(record), Literal::List(items)) => is_tuple(core, &record.body, items),
        (Shape::Enum(shape), _) => is_variant(shape, literal),
        _ => false,
    }
}

const fn is_tuple(outline: Outline, body: &Body, items: &[Literal]) -> bool {
    let mut fits = matches!(body.form, Form::Tuple) && items.len() == outline.children.len();
    let mut index = 0;
    while fits && index < items.len() {
        fits = is_of_type(outline.children[index], items[index]);
        index += 1;
    }
    fits
}

const fn is_variant(shape: &Enum, literal: Literal) -> bool {
    let mut variants = shape.variants.constant();
    while let [variant, rest @ ..] = variants {
        let by_name = matches!((&shape.tagging, variant.body.form), (Tagging::External, Form::Unit))
            && matches!(literal, Literal::Text(name) if same_text(name, variant.name.constant()));
        if by_name || matches!(variant.role, Role::Untagged) {
            return true;
        }
        variants = rest;
    }
    false
}

/// Whether the literal meets the rules, and those that newtypes declare inside. Patterns and
/// formats are left to the derive, which can run them.
pub const fn meets(outline: Outline, mut rules: &[Rule], literal: Literal) -> bool {
    while let [rule, rest @ ..] = rules {
        if !meets_rule(outline, rule, literal) {
            return false;
        }
        rules = rest;
    }
    match (outline.shape, outline.unwrapped(), literal) {
        (Some(Shape::Record(record)), Some(inner), _) => {
            let own = record.body.fields.constant()[0].rules.constant();
            // The text was not put through this newtype's own trimming or casing.
            normalizes(own) || meets(inner, own, literal)
        }
        (_, Some(inner), _) => meets(inner, &[], literal),
        (Some(Shape::List(_)), _, Literal::List(items)) => all_meet(outline.items(), &[], items),
        _ => true,
    }
}

/// Whether a number in `one_of` is a value that the field can have. It passes on a field that is no
/// number, which is another mistake.
pub const fn can_choose(outline: Outline, rules: &[Rule], choice: Limit) -> bool {
    let shape = outline.core().shape;
    !applies(shape, Subject::Number)
        || holds(shape, choice) && meets(outline, rules, Literal::Number(choice.number()))
}

/// Whether `Default::default()` meets the rules, for the types whose default is known: zero or empty.
pub const fn default_meets(outline: Outline, rules: &[Rule]) -> bool {
    let default = match outline.shape {
        Some(Shape::Integer(_) | Shape::Float(_) | Shape::Decimal) => Literal::Number(Number::Int(0)),
        Some(Shape::Text(TextKind::Plain)) => Literal::Text(""),
        Some(Shape::List(ListKind::Sequence | ListKind::Set) | Shape::Map) => Literal::List(&[]),
        _ => return true,
    };
    meets(outline, rules, default)
}

const fn normalizes(rules: &[Rule]) -> bool {
    match rules {
        [] => false,
        [Rule::Trim | Rule::Lowercase | Rule::Uppercase, ..] => true,
        [_, rest @ ..] => normalizes(rest),
    }
}

const fn all_meet(outline: Outline, rules: &[Rule], mut items: &[Literal]) -> bool {
    while let [item, rest @ ..] = items {
        if !meets(outline, rules, *item) {
            return false;
        }
        items = rest;
    }
    true
}

const fn meets_rule(outline: Outline, rule: &Rule, literal: Literal) -> bool {
    match (rule, literal) {
        (Rule::Bound(side, Limit::Number(limit)), Literal::Number(number)) => {
            side.admits(number.compare_constant(*limit))
        }
        (Rule::Bound(side, Limit::Moment(limit)), Literal::Text(text)) => match Moment::parse(text) {
            Some(moment) => side.admits(moment.compare(*limit)),
            None => true,
        },
        (Rule::MultipleOf(step), Literal::Number(number)) => is_multiple(number, *step, 1e-6),
        (Rule::DecimalPlaces(places), Literal::Number(number)) => {
            is_multiple(number, Number::last_place(*places), 1e-14)
        }
        (Rule::OneOfNumbers(choices), Literal::Number(number)) => {
            is_among_numbers(number, choices.constant())
        }
        (Rule::NonZero, Literal::Number(number)) => number.approximate() != 0.0,
        (Rule::MinLen(min), Literal::Text(text)) => characters(text) >= *min,
        (Rule::MaxLen(max), Literal::Text(text)) => characters(text) <= *max,
        (Rule::MinLen(min), Literal::List(items)) => items.len() >= *min,
        (Rule::MaxLen(max), Literal::List(items)) => items.len() <= *max,
        (Rule::OneOf(choices), Literal::Text(text)) => is_among(text, choices.constant()),
        (Rule::Each(rules), Literal::List(items)) => all_meet(outline.items(), rules.constant(), items),
        _ => true,
    }
}

const fn is_among(text: &str, mut choices: &[Text]) -> bool {
    while let [choice, rest @ ..] = choices {
        if same_text(choice.constant(), text) {
            return true;
        }
        choices = rest;
    }
    false
}

const fn is_among_numbers(number: Number, mut choices: &[Number]) -> bool {
    while let [choice, rest @ ..] = choices {
        if number.compare_constant(*choice).is_eq() {
            return true;
        }
        choices = rest;
    }
    false
}

const fn is_multiple(number: Number, step: Number, precision: f64) -> bool {
    if let (Some(number), Some(step)) = (number.whole(), step.whole()) {
        return step.magnitude == 0 || number.magnitude % step.magnitude == 0;
    }
    // Without decimal printing, only a clear miss can be told. The reader checks exactly.
    let ratio = (number.approximate() / step.approximate()).abs();
    let miss = if ratio < u64::MAX as f64 { (ratio - (ratio + 0.5) as u128 as f64).abs() } else { 0.0 };
    let precision = if matches!(number, Number::Single(_)) { precision.max(1e-6) } else { precision };
    !ratio.is_finite() || miss <= precision * ratio
}

const fn characters(text: &str) -> usize {
    let (mut bytes, mut count) = (text.as_bytes(), 0);
    while let [byte, rest @ ..] = bytes {
        count += (*byte & 0xC0 != 0x80) as usize;
        bytes = rest;
    }
    count
}
