//! Which type, and which rules, a place in a growing answer has.

use serde_json::Value;

use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::runtime::Schema;
use crate::runtime::interpreter::Interpreter;
use crate::schema::graph::{NodeId, Type};
use crate::schema::names::{alike, nearest, only_alike};
use crate::schema::rule::{self, Rule};
use crate::schema::shape::{Field, Form, Role, Shape, Tagging, Variant};
use crate::schema::shared::Shared;

#[derive(Clone)]
pub(super) struct Slot {
    /// The node that holds the value, and which of its children that is; none for the root.
    holder: Option<(NodeId, usize)>,
    rules: Shared<[Rule]>,
    pub has_default: bool,
}

impl Slot {
    pub const ROOT: Self = Self { holder: None, rules: Shared::Static(&[]), has_default: false };

    fn of(owner: Type<'_>, field: &Field) -> Self {
        Self {
            holder: Some((owner.id, field.child)),
            rules: field.rules.clone(),
            has_default: field.default.is_some(),
        }
    }

    fn ty<'s>(&self, schema: &'s Schema) -> Type<'s> {
        let graph = schema.graph();
        self.holder.map_or(graph.root(), |(id, child)| Type { graph, id }.child(child))
    }

    pub fn codec<'s>(&'s self, schema: &'s Schema) -> Interpreter<'s> {
        self.holder.map_or(Interpreter::of(schema), |(id, child)| {
            Interpreter::of_child(schema, id, child, &self.rules)
        })
    }

    pub fn is_number(&self, schema: &Schema) -> bool {
        matches!(self.ty(schema).core().shape(), Shape::Integer(_) | Shape::Float(_) | Shape::Decimal)
    }

    pub fn is_map(&self, schema: &Schema) -> bool {
        matches!(self.ty(schema).core().shape(), Shape::Map | Shape::Any)
    }

    /// The slot of a list's item. None where only the whole list can tell, as in an untagged enum.
    pub fn item(&self, schema: &Schema, index: usize) -> Option<Self> {
        let ty = self.ty(schema).core();
        match ty.shape() {
            Shape::List(_) => Some(self.each(schema)),
            Shape::Record(record) if record.body.form == Form::Tuple => {
                Some(Self::of(ty, record.body.fields.get(index)?))
            }
            _ => None,
        }
    }

    fn each(&self, schema: &Schema) -> Self {
        let ty = self.ty(schema);
        let of_newtypes =
            ty.layers().flat_map(|layer| layer.shape().bodies()).flat_map(|body| body.fields.iter());
        let rules = of_newtypes
            .fold(self.rules.to_vec(), |outer, field| rule::merged(&outer, &field.rules).into_owned());
        Self {
            holder: Some((ty.core().id, 0)),
            rules: rule::for_items(&rules).iter().cloned().collect(),
            has_default: false,
        }
    }

    /// What is wrong with a key, where the object's type alone can tell.
    pub fn refuses_key(&self, schema: &Schema, key: &str) -> Option<Problem> {
        let Shape::Record(record) = self.ty(schema).core().shape() else { return None };
        let known: Vec<_> = record.body.fields.iter().map(|field| field.name.clone()).collect();
        (record.body.form == Form::Object)
            .then(|| Problem::UnknownField { nearest: nearest(key, &known).cloned(), known })
    }

    /// What is wrong with a value under `key`, if that is the tag of this enum.
    pub fn refuses_tag(&self, schema: &Schema, key: &str, value: &Value) -> Option<Problem> {
        let Shape::Enum(shape) = self.ty(schema).core().shape() else { return None };
        let (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }) = &shape.tagging else { return None };
        let name = value.as_str().filter(|_| **tag == *key)?;
        let may_be = |variant: &Variant| {
            variant.role != Role::Tagged || variant.names().any(|known| alike(name, known))
        };
        (!shape.variants.iter().any(may_be))
            .then(|| Problem::NotAmong(shape.variants.iter().map(|variant| variant.name.clone()).collect()))
    }

    /// The slot of an object's member, and its wire name. `so_far` may hold a variant's tag.
    pub fn member(
        &self,
        schema: &Schema,
        key: &str,
        so_far: &Value,
        respells: bool,
    ) -> Option<(Self, Segment)> {
        let ty = self.ty(schema).core();
        let fields = match ty.shape() {
            Shape::Map => return Some((self.each(schema), Segment::written(key))),
            Shape::Record(_) => ty.keyed_fields(),
            Shape::Enum(shape) if shape.tagged().len() == shape.variants.len() => {
                let Tagging::Internal { tag } = &shape.tagging else { return None };
                let name = so_far.get(&**tag)?.as_str()?;
                let body = &shape
                    .variants
                    .iter()
                    .find(|variant| variant.names().any(|known| **known == *name))?
                    .body;
                match body.form {
                    Form::Newtype => ty.child(body.fields[0].child).core().keyed_fields(),
                    _ => body.fields.iter().map(|field| (ty, field)).collect(),
                }
            }
            _ => return None,
        };
        let exact = fields.iter().position(|(_, field)| field.keys().any(|name| **name == *key));
        let respelt = || only_alike(key, fields.iter().map(|(_, field)| field.keys())).filter(|_| respells);
        let (owner, field) = fields[exact.or_else(respelt)?];
        Some((Self::of(owner, field), Segment::Key(field.name.clone())))
    }
}
