//! Reads any schema's values into JSON, through the readers that derived code calls.

use super::Schema;
use super::blueprint::Verify;
use super::parts::{Extra, Origin};
use crate::context::Context;
use crate::decode::any::AnyValue;
use crate::decode::codec::{Audit, Codec, FieldState};
use crate::decode::collections::{read_list, read_map};
use crate::decode::dates::read_moment;
use crate::decode::decoder::Decoder;
use crate::decode::enums::variant;
use crate::decode::numbers::{read_decimal, read_f32, read_f64, read_integer};
use crate::decode::objects::{Members, object};
use crate::decode::scalars::{read_bool, read_null, read_option, read_text};
use crate::decode::tuple::tuple;
use crate::decode::untagged::Identity;
use crate::error::problem::Problem;
use crate::options::Options;
use crate::schema::assembly::assembled;
use crate::schema::graph::{NodeId, Type};
use crate::schema::json::Json;
use crate::schema::number::Number;
use crate::schema::rule::{self, Rule};
use crate::schema::shape::{Body, Field, FloatWidth, Form, Preset, Shape, TextKind};

#[derive(Clone, Copy)]
pub(crate) struct Interpreter<'s> {
    schema: &'s Schema,
    id: NodeId,
    /// Inside a value that its typed reader has accepted, so that no check need run again.
    is_accepted: bool,
    /// The typed reader of the field that holds this value.
    field: Option<Verify>,
    /// The rules of a field that is read on its own.
    rules: &'s [Rule],
}

impl<'s> Interpreter<'s> {
    pub fn of(schema: &'s Schema) -> Self {
        Self { schema, id: 0, is_accepted: false, field: None, rules: &[] }
    }

    /// The reader of one child of a node, under these rules.
    pub fn of_child(schema: &'s Schema, owner: NodeId, child: usize, rules: &'s [Rule]) -> Self {
        Self { rules, ..Self { id: owner, ..Self::of(schema) }.child(child) }
    }

    /// Reads a value for its issues alone. A derived type's own reader does that quickest.
    pub fn verify(&self, decoder: &mut Decoder<'_>) -> bool {
        let extra = &self.schema.0.extras[self.id];
        let typed = self.field.or(extra.reader).filter(|_| matches!(extra.origin, Origin::Type(_)));
        match typed {
            Some(read) if self.is_grounded(self.rules) => {
                decoder.grounded(|decoder| read(decoder, self.rules))
            }
            Some(read) => read(decoder, self.rules),
            None => self.read(decoder, &[]).is_some(),
        }
    }

    fn is_grounded(&self, rules: &[Rule]) -> bool {
        self.schema.is_grounded() && rule::is_grounded(rules)
    }

    fn ty(&self) -> Type<'s> {
        Type { graph: self.schema.graph(), id: self.id }
    }

    fn extra(&self) -> Option<&'s Extra> {
        (!self.is_accepted).then(|| &self.schema.0.extras[self.id])
    }

    fn child(&self, index: usize) -> Self {
        let field = self.extra().and_then(|extra| *extra.fields.get(index)?);
        Self { id: self.ty().child(index).id, field, rules: &[], ..*self }
    }

    // Readers recurse through the next functions, so each keeps few values on the stack.
    fn interpret(&self, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Json> {
        match self.ty().shape() {
            Shape::Any => AnyValue.read(decoder, rules).map(|value| Json::in_order(&value)),
            Shape::Optional => self.option(decoder, rules),
            Shape::List(kind) => read_list(decoder, *kind, rules, &self.child(0)).map(Json::List),
            Shape::Map => self.map(decoder, rules),
            Shape::Record(record) if record.body.form != Form::Unit => self.body(decoder, 0, rules),
            Shape::Enum(shape) => variant(decoder, shape, Identity::Node(self.id), |decoder, index| {
                self.body(decoder, index, &[])
            }),
            shape => scalar(shape, decoder, rules),
        }
    }

    fn option(&self, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Json> {
        let inner = |decoder: &mut Decoder<'_>| decoder.through(|decoder| self.child(0).read(decoder, rules));
        read_option(decoder, inner).map(|value| value.unwrap_or(Json::Null))
    }

    fn map(&self, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Json> {
        let entries = read_map(decoder, rules, &self.child(1), &self.child(0));
        entries.map(|entries| {
            Json::Object(entries.into_iter().map(|(key, value)| (key.into_key(), value)).collect())
        })
    }

    fn body(&self, decoder: &mut Decoder<'_>, index: usize, outer: &[Rule]) -> Option<Json> {
        let body = self.ty().shape().body(index);
        let values = match body.form {
            Form::Unit => Some(Vec::new()),
            Form::Newtype => self.newtype(decoder, &body.fields[0], outer),
            Form::Tuple => tuple(decoder, body, |decoder, items| {
                let read = |field: &Field| {
                    items.next(decoder, field, &self.child(field.child), || opaque_default(field))
                };
                body.fields.iter().map(read).collect::<Vec<_>>().into_iter().collect()
            }),
            Form::Object | Form::Flattening => {
                object(decoder, body, |decoder, members| self.members(decoder, members, body))
            }
        };
        values.map(|values| assembled(self.ty().shape(), index, values))
    }

    fn newtype(&self, decoder: &mut Decoder<'_>, field: &Field, outer: &[Rule]) -> Option<Vec<Json>> {
        let rules = rule::merged(outer, &field.rules);
        decoder.through(|decoder| self.child(field.child).read(decoder, &rules)).map(|value| vec![value])
    }

    /// Reads a value that has a conversion or a check.
    fn read_with_code(&self, decoder: &mut Decoder<'_>, rules: &[Rule], extra: &Extra) -> Option<Json> {
        let start = decoder.checkpoint();
        let json = match self.field.or(extra.verify) {
            Some(verify) if !(verify(decoder, rules) && decoder.rewind(&start)) => None,
            Some(_) => Self { is_accepted: true, field: None, ..*self }.interpret(decoder, rules),
            None => self.interpret(decoder, rules),
        };
        json.filter(|json| {
            let value = (!extra.checks.is_empty()).then(|| json.clone().into_value());
            let context = decoder.context;
            let refusals = extra.checks.iter().filter_map(|check| check(value.as_ref()?, context));
            refusals.map(|message| decoder.reject::<()>(start.at.pos, Problem::Custom(message))).count() == 0
        })
    }

    fn members<'a>(
        &self,
        decoder: &mut Decoder<'a>,
        members: &mut Members<'a>,
        body: &Body,
    ) -> Option<Vec<Json>> {
        let fields = &*body.fields;
        let mut slots: Vec<_> = fields.iter().map(|_| FieldState::Empty).collect();
        while let Some(index) = members.next(decoder, fields) {
            members.fill(decoder, &fields[index], &self.child(fields[index].child), &mut slots[index]);
        }
        let values = self.values(decoder, members, fields, slots);
        members.finish(decoder, body).and(values)
    }

    fn values<'a>(
        &self,
        decoder: &mut Decoder<'a>,
        members: &mut Members<'a>,
        fields: &[Field],
        slots: Vec<FieldState<Json>>,
    ) -> Option<Vec<Json>> {
        let take = |(field, slot): (&Field, _)| {
            let codec = self.child(field.child);
            (!field.flatten).then(|| members.take(decoder, field, &codec, slot, || opaque_default(field)))?
        };
        let mut values: Vec<_> = fields.iter().zip(slots).map(take).collect();
        for (field, value) in fields.iter().zip(&mut values).filter(|(field, _)| field.flatten) {
            *value = members.flattened(decoder, field, &self.child(field.child));
        }
        values.into_iter().collect()
    }
}

fn scalar(shape: &Shape, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Json> {
    match shape {
        Shape::Bool => read_allowed_bool(decoder, rules).map(Json::Bool),
        Shape::Integer(range) => {
            read_integer(decoder, *range, rules).map(|whole| Json::Number(whole.number()))
        }
        Shape::Float(FloatWidth::Single) => read_f32(decoder, rules).map(Number::Single).map(Json::Number),
        Shape::Float(FloatWidth::Double) => read_f64(decoder, rules).map(Number::Float).map(Json::Number),
        Shape::Decimal => read_decimal(decoder, rules).map(Json::Number),
        Shape::Text(kind @ (TextKind::Moment(_) | TextKind::Zoned)) => {
            read_moment(decoder, *kind, rules, |iso| Some(Json::text(iso)))
        }
        Shape::Text(_) => read_text(decoder, rules).map(|text| Json::Text(text.into_owned())),
        _ => read_null(decoder).map(|()| Json::Null),
    }
}

fn read_allowed_bool(decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<bool> {
    let (start, value) = (decoder.offset(), read_bool(decoder)?);
    match rules.contains(&Rule::Only(!value)) {
        true => decoder.reject(start, Problem::OtherThan(!value)),
        false => Some(value),
    }
}

/// A default that has no JSON is left out of the value, where a typed reader supplies it again.
fn opaque_default(field: &Field) -> Option<Json> {
    match field.default.as_ref()? {
        Preset::Computed { value, .. } if value().identity().is_none() => Some(Json::Opaque),
        _ => None,
    }
}

impl Codec for Interpreter<'_> {
    type Value = Json;

    fn read(&self, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Json> {
        let rules = if self.rules.is_empty() { rules } else { self.rules };
        if self.is_grounded(rules) && decoder.starts_grounding() {
            return decoder.grounded(|decoder| self.read(decoder, rules));
        }
        match self.extra() {
            Some(extra) if self.field.or(extra.verify).is_some() || !extra.checks.is_empty() => {
                self.read_with_code(decoder, rules, extra)
            }
            _ => self.interpret(decoder, rules),
        }
    }

    fn absent(&self, context: Option<&Context>) -> Option<Json> {
        // An option reads an empty text as none, and every check on the way sees that.
        let nothing = || Decoder { context, ..Decoder::new("", &Options::strict(), self.schema) };
        self.ty().is_optional().then(|| self.read(&mut nothing(), &[]))?
    }

    fn json(&self, value: &Json) -> Json {
        value.clone()
    }

    /// Only an opaque default comes here: every other value is checked as it is read.
    fn check(&self, _: &Json, _: &[Rule], _: &mut Audit<'_>) {}
}
