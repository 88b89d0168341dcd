//! What a container needs to know of its children.

use super::decoder::Decoder;
use crate::error::change::{Change, Coercion};
use crate::error::log::Log;
use crate::error::problem::Problem;
use crate::options::Leniency;
use crate::schema::json::Json;
use crate::schema::rule::Rule;
use crate::schema::shape::{Field, Preset};

/// One type, or one field with its conversions and checks. Derived and run-time types implement
/// this, and share every container's reader.
pub trait Codec {
    type Value;

    /// None if anything was logged against the value.
    fn read(&self, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Self::Value>;

    /// The value of a field that is left out, if the type has one.
    fn absent(&self) -> Option<Self::Value>;

    fn json(&self, value: &Self::Value) -> Json;

    fn check(&self, value: &Self::Value, rules: &[Rule], log: &mut Log);
}

/// What has been read of a field.
pub enum FieldState<T> {
    Empty,
    /// A null that stands for the default.
    Null,
    Failed,
    Filled(T),
}

impl Decoder<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn slot<C: Codec>(&mut self, field: &Field, codec: &C) -> FieldState<C::Value> {
        if field.default.is_some() && matches!(self.lexer.peek(), b'n' | b'N' | b'u') {
            return self.slot_or_null(field, codec);
        }
        codec.read(self, &field.rules).map_or(FieldState::Failed, FieldState::Filled)
    }

    #[cold]
    fn slot_or_null<C: Codec>(&mut self, field: &Field, codec: &C) -> FieldState<C::Value> {
        let start = self.checkpoint();
        match codec.read(self, &field.rules) {
            Some(value) => FieldState::Filled(value),
            None if !self.rewind(start) => FieldState::Failed,
            None if self.take_null() => FieldState::Null,
            None => codec.read(self, &field.rules).map_or(FieldState::Failed, FieldState::Filled),
        }
    }

    /// Settles a key that came twice, with its second value read from `start`.
    #[cold]
    pub(crate) fn repeated(&mut self, start: usize, first: Option<Json>, second: Option<Json>) -> Option<()> {
        let identity = |value: Option<Json>| value?.identity();
        if self.leniency.coerce && identity(second).is_some_and(|second| Some(second) == identity(first)) {
            self.note(Coercion::RepeatedKey, self.lexer.since(start));
            return Some(());
        }
        self.reject(start, Problem::DuplicateField)
    }

    /// The default of a field that has one. It passes the field's checks like any other value.
    pub(crate) fn default<C: Codec>(
        &mut self,
        field: &Field,
        codec: &C,
        computed: Option<C::Value>,
        replaces: &str,
    ) -> Option<C::Value> {
        self.note(Change::Default, replaces);
        if let Some(value) = computed {
            let faults = self.log.tally.faults;
            codec.check(&value, &field.rules, &mut self.log);
            return (self.log.tally.faults == faults).then_some(value);
        }
        let mut value = None;
        self.read_preset(field.default.as_ref()?, &mut |decoder| {
            value = codec.read(decoder, &field.rules);
            value.is_some()
        });
        value
    }

    fn read_preset(&mut self, preset: &Preset, read: &mut dyn FnMut(&mut Decoder<'_>) -> bool) {
        let computed;
        let text = match preset {
            Preset::Written(text) => &**text,
            Preset::Computed { value, .. } => {
                computed = value().to_string();
                &computed
            }
        };
        let (mark, faults) = (self.mark(), self.log.tally.faults);
        let leniency = std::mem::replace(&mut self.leniency, Leniency::NONE);
        let depth = std::mem::take(&mut self.lexer.depth);
        let muted = self.lexer.notes.mute();
        let (is_read, _) = self.within(text, read);
        self.lexer.notes.unmute(muted);
        (self.leniency, self.lexer.depth) = (leniency, depth);
        if !is_read && self.log.tally.faults == faults {
            self.log.fault(Problem::Missing { description: "".into(), unit: None }, None, None);
        }
        self.log.pin(mark.issues, None);
    }
}

/// What a field without a computed default passes in its place.
pub fn no_default<T>() -> Option<T> {
    None
}
