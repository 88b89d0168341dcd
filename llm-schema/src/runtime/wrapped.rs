//! A root that a dialect has put under the key `value`.

use super::Schema;
use crate::context::Context;
use crate::decode::codec::{Audit, Codec, FieldState, no_default};
use crate::decode::decoder::Decoder;
use crate::decode::objects::object;
use crate::error::Error;
use crate::error::note::Parsed;
use crate::locate;
use crate::options::Options;
use crate::render::contract::{Contract, Kind};
use crate::schema::json::Json;
use crate::schema::rule::Rule;
use crate::schema::shape::{Body, Field, Form, Record, Shape};
use crate::schema::shared::Shared;

const WRAPPER: &Shape = &Shape::Record(Record {
    name: Shared::Static(""),
    description: Shared::Static(""),
    body: Body {
        form: Form::Object,
        fields: Shared::Static(const { &[Field::plain("value", "", 0)] }),
        denies_unknown: false,
    },
});

impl Schema {
    /// The schema that a dialect's replies follow: this one if it is an object's.
    pub(crate) fn as_object(&self) -> &Self {
        let wrapped = self.0.wrapped.get_or_init(|| {
            let contract = Contract::of(&self.0.graph);
            let root = contract.resolved(&contract.root);
            let is_object =
                matches!(root.kind, Kind::Object(_)) && !root.is_nullable && !contract.root.is_nullable;
            (!is_object).then(|| self.inside(WRAPPER.clone()))
        });
        wrapped.as_ref().unwrap_or(self)
    }

    /// The schema that a reply follows, which under a dialect may have the answer under a key.
    pub(crate) fn followed(&self, options: &Options) -> &Self {
        if options.dialect.is_some() { self.as_object() } else { self }
    }

    /// Reads a reply that follows a dialect's schema, with the codec of this one's values.
    #[cold]
    pub(crate) fn read_in_dialect<C: Codec>(
        &self,
        reply: &str,
        options: &Options,
        context: Option<&Context>,
        codec: &C,
    ) -> Result<Parsed<C::Value>, Error> {
        let object = self.as_object();
        let codec = Rooted { codec, is_wrapped: !std::ptr::eq(object, self) };
        let mut parsed =
            locate::answer(reply, options, context, object, object.0.graph.root().shape(), &codec)?;
        if codec.is_wrapped {
            parsed.evidence = parsed.evidence.under("value");
        }
        Ok(parsed)
    }
}

struct Rooted<'c, C> {
    codec: &'c C,
    is_wrapped: bool,
}

impl<C: Codec> Codec for Rooted<'_, C> {
    type Value = C::Value;

    fn read(&self, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<C::Value> {
        if !self.is_wrapped {
            return self.codec.read(decoder, rules);
        }
        object(decoder, WRAPPER.body(0), |decoder, members| {
            let (fields, mut slot) = (WRAPPER.fields(0), FieldState::Empty);
            while members.next(decoder, fields).is_some() {
                members.fill(decoder, &fields[0], self.codec, &mut slot);
            }
            let value = members.take(decoder, &fields[0], self.codec, slot, no_default);
            members.finish(decoder, WRAPPER.body(0)).and(value)
        })
    }

    fn absent(&self, _: Option<&Context>) -> Option<C::Value> {
        None
    }

    fn json(&self, value: &C::Value) -> Json {
        self.codec.json(value)
    }

    fn check(&self, value: &C::Value, rules: &[Rule], log: &mut Audit<'_>) {
        self.codec.check(value, rules, log);
    }
}
