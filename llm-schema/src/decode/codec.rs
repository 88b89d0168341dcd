//! What a container needs to know of its children.

use std::ops::{Deref, DerefMut};

use super::copies::may_be_copy;
use super::decoder::Decoder;
use super::grounding::Grounding;
use super::scalars::take_null;
use crate::context::Context;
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

    /// It takes any JSON as it stands, so no guess at what was meant may refuse that.
    const TAKES_ANY: bool = false;

    /// None if anything was logged against the value.
    fn read(&self, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Self::Value>;

    /// The value of a field that is left out, if the type has one.
    fn absent(&self, context: Option<&Context>) -> Option<Self::Value>;

    fn json(&self, value: &Self::Value) -> Json;

    fn check(&self, value: &Self::Value, rules: &[Rule], log: &mut Audit<'_>);
}

/// The log of a pass over a finished value, with the context that its checks see.
pub struct Audit<'a> {
    pub(crate) log: &'a mut Log,
    /// As a decoder's.
    pub(crate) context: Option<&'a Context>,
}

impl Deref for Audit<'_> {
    type Target = Log;

    fn deref(&self) -> &Log {
        self.log
    }
}

impl DerefMut for Audit<'_> {
    fn deref_mut(&mut self) -> &mut Log {
        self.log
    }
}

/// What has been read of a field.
pub enum FieldState<T> {
    Empty,
    /// A null that stands for the default.
    Null,
    Failed,
    Filled(T),
}

/// Whether the value here is surely neither a null for the field's default nor a copy of its
/// description, so that its codec alone can read it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn is_plain(decoder: &Decoder<'_>, field: &Field) -> bool {
    if field.default.is_some() && decoder.has_document() {
        return false;
    }
    match decoder.lexer.peek() {
        b'0'..=b'9' | b'{' => true,
        b'"' | b'\'' => !may_be_copy(&decoder.lexer.bytes()[decoder.lexer.pos + 1..], &field.description),
        _ => field.description.is_empty() && field.default.is_none(),
    }
}

#[inline(never)]
pub(crate) fn read_field<C: Codec>(
    decoder: &mut Decoder<'_>,
    field: &Field,
    codec: &C,
) -> FieldState<C::Value> {
    if field.default.is_some() && matches!(decoder.lexer.peek(), b'n' | b'N' | b'u') {
        return read_field_or_null(decoder, field, codec);
    }
    let lexer = &decoder.lexer;
    let holds_objects = lexer.peek() == b'[' && lexer.byte(lexer.past_space(lexer.pos + 1)) == b'{';
    let is_guarded = decoder.refuses_copied_descriptions && !field.description.is_empty() && !holds_objects;
    let own = is_guarded.then(|| (field.description.clone(), lexer.depth));
    let outer = std::mem::replace(&mut decoder.scope.description, own);
    let start = (field.default.is_some() && decoder.has_document()).then(|| decoder.checkpoint());
    let value = codec.read(decoder, &field.rules);
    decoder.scope.description = outer;
    match value {
        Some(value) => FieldState::Filled(value),
        None if start.is_some_and(|start| decoder.forgives_default(field.default.as_ref(), &start)) => {
            FieldState::Null
        }
        None => FieldState::Failed,
    }
}

#[cold]
fn read_field_or_null<C: Codec>(decoder: &mut Decoder<'_>, field: &Field, codec: &C) -> FieldState<C::Value> {
    let start = decoder.checkpoint();
    match codec.read(decoder, &field.rules) {
        Some(value) => FieldState::Filled(value),
        None if !decoder.rewind(&start) => FieldState::Failed,
        None if take_null(decoder) => FieldState::Null,
        None => codec.read(decoder, &field.rules).map_or(FieldState::Failed, FieldState::Filled),
    }
}

/// Settles a key that came twice, with its second value read from `start`.
#[cold]
pub(crate) fn settle_repeat(
    decoder: &mut Decoder<'_>,
    start: usize,
    first: Option<Json>,
    second: Option<Json>,
) -> Option<()> {
    let identity = |value: Option<Json>| value?.identity();
    if decoder.leniency.coerce && identity(second).is_some_and(|second| Some(second) == identity(first)) {
        decoder.note(Coercion::RepeatedKey, decoder.lexer.since(start));
        return Some(());
    }
    decoder.reject(start, Problem::DuplicateField)
}

/// The default of a field that has one. It passes the field's checks like any other value.
pub(crate) fn default_value<C: Codec>(
    decoder: &mut Decoder<'_>,
    field: &Field,
    codec: &C,
    computed: Option<C::Value>,
    replaces: &str,
) -> Option<C::Value> {
    decoder.note(Change::Default, replaces);
    if let Some(value) = computed {
        let faults = decoder.log.tally.faults;
        codec.check(&value, &field.rules, &mut Audit { log: &mut decoder.log, context: decoder.context });
        return (decoder.log.tally.faults == faults).then_some(value);
    }
    let mut value = None;
    read_preset(decoder, field.default.as_ref()?, &mut |decoder| {
        value = codec.read(decoder, &field.rules);
        value.is_some()
    });
    value
}

fn read_preset(decoder: &mut Decoder<'_>, preset: &Preset, read: &mut dyn FnMut(&mut Decoder<'_>) -> bool) {
    let computed;
    let text = match preset {
        Preset::Written(text) => &**text,
        Preset::Computed { value, .. } => {
            computed = value().to_string();
            &computed
        }
    };
    let (mark, faults) = (decoder.mark(), decoder.log.tally.faults);
    let leniency = decoder.set_leniency(Leniency::NONE);
    let depth = std::mem::take(&mut decoder.lexer.depth);
    let (muted, guards) = (decoder.lexer.notes.mute(), std::mem::take(&mut decoder.lexer.grammar.guards));
    let grounding = std::mem::replace(&mut decoder.scope.grounding, Grounding::Exempt);
    let (is_read, _) = decoder.within(text, read);
    decoder.scope.grounding = grounding;
    decoder.lexer.notes.unmute(muted);
    decoder.lexer.grammar.guards = guards;
    decoder.set_leniency(leniency);
    decoder.lexer.depth = depth;
    if !is_read && decoder.log.tally.faults == faults {
        decoder.log.fault(Problem::Missing { description: "".into(), unit: None }, None, None);
    }
    decoder.log.pin(mark.issues, None);
}

/// What a field without a computed default passes in its place.
pub fn no_default<T>() -> Option<T> {
    None
}
