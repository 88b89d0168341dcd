//! The trait, and its implementations for the standard library and other crates.

/// The hidden items of a type with this shape and these children.
macro_rules! shaped {
    ($shape:expr $(, $child:ty)*) => {
        const __SHAPE: &'static $crate::schema::shape::Shape = &$shape;
        const __EDGES: &'static [$crate::runtime::blueprint::Edge] = &[$(<$child as $crate::LlmSchema>::__EDGE),*];
        type __Seen<D: $crate::compile_time::outline::Depth> = D::Child<Self>;
    };
}

/// Lets the compiler see into a type with these children.
macro_rules! unrolled {
    ([$($generics:tt)*] $ty:ty $(, $child:ty)*) => {
        const _: () = {
            use $crate::compile_time::fingerprint::{fold, of_shape};
            use $crate::compile_time::outline::{Depth, Outline, Unroll, Unrolled};

            impl<$($generics)*> Unroll for $ty {
                type At<Fuel: Depth> = Self;
            }

            impl<Fuel: Depth, $($generics)*> Unrolled<Fuel> for $ty {
                const OUTLINE: Outline =
                    Outline { shape: Some(Self::__SHAPE), children: &[$(<Fuel::Child<$child>>::OUTLINE),*] };
                const HASH: u64 = fold(of_shape(Self::__SHAPE), &[$(<Fuel::Child<$child>>::HASH),*]);
                const NEEDS_CONTEXT: bool = false $(|| <Fuel::Child<$child>>::NEEDS_CONTEXT)*;
            }
        };
    };
}

pub(crate) mod checks;
mod collections;
mod constrained;
pub(crate) mod conversion;
#[cfg(any(feature = "chrono", feature = "jiff"))]
mod dates;
#[cfg(feature = "rust_decimal")]
mod decimal;
pub(crate) mod holder;
mod items;
pub(crate) mod partials;
pub(crate) mod pins;
mod scalars;
mod text;
mod tuples;
pub(crate) mod via_serde;
pub(crate) mod walk;
mod wrappers;

use std::any::TypeId;
use std::marker::PhantomData;

use serde_json::Value;

use self::walk::Walk;
use crate::compile_time::outline::{Depth, FingerprintDepth, Unroll, Unrolled};
use crate::context::{self, Context};
use crate::decode::codec::{Audit, Codec};
use crate::decode::decoder::{Decoder, SchemaRef};
use crate::error::Error;
use crate::error::log::{DEFAULT_MAX_ISSUES, Log};
use crate::error::note::Parsed;
use crate::locate;
use crate::options::Options;
use crate::partial::salvage::Salvage;
use crate::partial::stream::Stream;
use crate::runtime::Schema;
use crate::runtime::blueprint::{self, Blueprint, Edge};
use crate::schema::graph::Graph;
use crate::schema::json::Json;
use crate::schema::rule::Rule;
use crate::schema::shape::Shape;

/// A type that is its own format instruction, parser and validator.
///
/// Get it from [the derive](macro@crate::LlmSchema): its required items are private to this crate.
#[diagnostic::on_unimplemented(
    message = "a model cannot be asked for `{Self}`: it does not implement `LlmSchema`",
    label = "no schema for this type",
    note = "derive `LlmSchema` on a type of your own",
    note = "read another crate's type with `#[llm(from_str)]`, `#[llm(from = Type)]` or `#[llm(via_serde = Type)]`, \
            or turn on its feature: chrono, indexmap, jiff, rust_decimal, url, uuid"
)]
pub trait LlmSchema: Unroll + Sized + 'static {
    /// The Chinese instruction that tells a model what to write, rendered once.
    fn format_instructions() -> &'static str {
        Self::llm_schema().format_instructions()
    }

    /// Finds the answer in a reply, reads it as strict JSON, and runs every check.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the reply.
    #[inline]
    fn parse(reply: &str) -> Result<Self, Error> {
        check_context::<Self>(context::EMPTY)?;
        let (options, codec) = (&const { Options::strict().max_notes(0) }, &Self::__CODEC);
        locate::answer_as(reply, options, Some(context::EMPTY), codec, Self::__SHAPE, codec, |_, value| value)
    }

    /// As [`parse`](Self::parse), but repairs the slips that leave one reading, with a note for each.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the reply and has no safe repair.
    fn parse_lenient(reply: &str) -> Result<Parsed<Self>, Error> {
        Self::parse_with(reply, &Options::lenient())
    }

    /// Reads a reply with the mode and the limits of `options`.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the reply under these options.
    #[inline]
    fn parse_with(reply: &str, options: &Options) -> Result<Parsed<Self>, Error> {
        Self::parse_in(reply, options, context::EMPTY)
    }

    /// As [`parse_with`](Self::parse_with), in a [`Context`]. A type with `grounded` fields needs one
    /// with a document, and the result says where that has each value.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the reply under these options and in this context.
    #[inline]
    fn parse_in(reply: &str, options: &Options, context: &Context) -> Result<Parsed<Self>, Error> {
        check_context::<Self>(context)?;
        if options.dialect.is_some() {
            return Self::llm_schema().read_in_dialect(reply, options, Some(context), &Self::__CODEC);
        }
        locate::answer(reply, options, Some(context), &Self::__CODEC, Self::__SHAPE, &Self::__CODEC)
    }

    /// As [`parse_with`](Self::parse_with), but if that fails, fills the root's fields that have a
    /// `fallback` pattern from the reply's text. Each gets a note, and every check still runs.
    ///
    /// # Errors
    ///
    /// The reply's own error, or what is wrong with the patterns' matches.
    fn parse_with_fallback(reply: &str, options: &Options) -> Result<Parsed<Self>, Error> {
        Self::parse_with_fallback_in(reply, options, context::EMPTY)
    }

    /// As [`parse_with_fallback`](Self::parse_with_fallback), in a context.
    ///
    /// # Errors
    ///
    /// The reply's own error, or what is wrong with the patterns' matches.
    fn parse_with_fallback_in(
        reply: &str,
        options: &Options,
        context: &Context,
    ) -> Result<Parsed<Self>, Error> {
        check_context::<Self>(context)?;
        Self::llm_schema().degrade(reply, options, &|reply, options| Self::parse_in(reply, options, context))
    }

    /// The valid items of the reply's lists and its issues, apart, for a reply that may be cut or
    /// have faulty items. It never gives a value of this type.
    fn salvage(reply: &str, options: &Options) -> Salvage {
        Self::llm_schema().salvage(reply, options)
    }

    /// As [`salvage`](Self::salvage), in a context.
    fn salvage_in(reply: &str, options: &Options, context: &Context) -> Salvage {
        Self::llm_schema().salvage_in(reply, options, context)
    }

    /// Reads a JSON value strictly, such as a part of what a [`Schema`] has read.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the value.
    fn parse_value(value: &Value) -> Result<Self, Error> {
        check_context::<Self>(context::EMPTY)?;
        locate::exact_in(&value.to_string(), Some(context::EMPTY), &Self::__CODEC, &Self::__CODEC)
            .map_err(Error::without_places)
    }

    /// Reads a reply as it arrives, strictly.
    fn stream() -> Stream<Self> {
        Stream::new(
            Self::llm_schema(),
            Options::strict().max_notes(0),
            Context::new(),
            |_, reply, options, context| Self::parse_in(reply, options, context).map(|parsed| parsed.value),
        )
    }

    /// Reads a reply as it arrives, with the mode and the limits of `options`.
    fn stream_with(options: &Options) -> Stream<Parsed<Self>> {
        Self::stream_in(options, &Context::new())
    }

    /// As [`stream_with`](Self::stream_with), in a context.
    fn stream_in(options: &Options, context: &Context) -> Stream<Parsed<Self>> {
        Stream::new(Self::llm_schema(), options.clone(), context.clone(), |_, reply, options, context| {
            Self::parse_in(reply, options, context)
        })
    }

    /// Runs the checks of [`parse`](Self::parse) on a value that came from elsewhere.
    ///
    /// # Errors
    ///
    /// Every constraint that the value breaks.
    fn check_constraints(&self) -> Result<(), Error> {
        self.check_constraints_in(context::EMPTY)
    }

    /// Runs the checks of [`parse_in`](Self::parse_in) on a value that came from elsewhere.
    ///
    /// # Errors
    ///
    /// Every constraint that the value breaks, or else each part of it that the document lacks.
    fn check_constraints_in(&self, context: &Context) -> Result<(), Error> {
        check_context::<Self>(context)?;
        let mut log = Log::new(DEFAULT_MAX_ISSUES);
        self.__check(&[], &mut Audit { log: &mut log, context: Some(context) });
        match log.tally.faults {
            0 if <Self::__Seen<FingerprintDepth>>::NEEDS_CONTEXT => {
                Self::llm_schema().check_grounding(self.__json(), context)
            }
            0 => Ok(()),
            _ => Err(log.into_error("")),
        }
    }

    /// The type as data, for other styles and languages and for JSON Schema.
    fn llm_schema() -> &'static Schema {
        blueprint::schema(&Self::__blueprint())
    }

    #[doc(hidden)]
    const __SHAPE: &'static Shape;
    #[doc(hidden)]
    const __EDGES: &'static [Edge];
    /// Whether reading runs code that the shape cannot express.
    #[doc(hidden)]
    const __HAS_CODE: bool = false;
    /// Each field's Rust name and wire name; none after a derive that failed.
    #[doc(hidden)]
    const __NAMES: Option<&'static [(&'static str, &'static str)]> = Some(&[]);
    /// How a field of this type is shown while it arrives.
    #[doc(hidden)]
    const __ROUTE: u8 = partials::WHOLE;
    /// What generated code passes to [`Gate`].
    #[doc(hidden)]
    const __OPEN: bool = true;
    // Generated code reaches a field's type through this trait alone, so that a missing
    // implementation gives one error.
    #[doc(hidden)]
    const __EDGE: Edge = Edge { target: Self::__blueprint, verify: None };
    #[doc(hidden)]
    const __CODEC: Plain<Self> = Plain(PhantomData);
    #[doc(hidden)]
    type __Seen<D: Depth>: Unrolled<()>;

    #[doc(hidden)]
    #[inline]
    fn __codec() -> impl Codec<Value = Self> {
        Self::__CODEC
    }

    #[doc(hidden)]
    fn __blueprint() -> Blueprint {
        Blueprint {
            id: TypeId::of::<Self>(),
            shape: Self::__SHAPE,
            edges: Self::__EDGES,
            reader: |decoder, rules| Self::__read(decoder, rules).is_some(),
            has_code: Self::__HAS_CODE,
        }
    }

    #[doc(hidden)]
    fn __read(decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Self>;

    #[doc(hidden)]
    fn __absent(_: Option<&Context>) -> Option<Self> {
        None
    }

    /// Shows each field of a struct or a variant to `walk`. Other types have the next two instead.
    #[doc(hidden)]
    fn __walk(&self, _: &mut Walk<'_>) {}

    #[doc(hidden)]
    fn __json(&self) -> Json {
        Walk::json(Self::__SHAPE, &|walk| self.__walk(walk))
    }

    #[doc(hidden)]
    fn __check(&self, rules: &[Rule], log: &mut Audit<'_>) {
        Walk::check(Self::__SHAPE, rules, log, &|walk| self.__walk(walk));
    }
}

/// Refuses a context that no reply could pass in. For most types the compiler removes this. A field
/// that lies too deep for it to see is refused where it is read.
#[inline]
fn check_context<T: LlmSchema>(context: &Context) -> Result<(), Error> {
    if <T::__Seen<FingerprintDepth>>::NEEDS_CONTEXT { T::llm_schema().check_context(context) } else { Ok(()) }
}

/// Names a type by way of a constant, so that the name is silently invalid if the constant is.
pub trait Gate<const OPEN: bool> {
    /// The same type.
    type Itself: ?Sized;
}

impl<T: ?Sized> Gate<true> for T {
    type Itself = T;
}

/// A type's own way to be read.
pub struct Plain<T>(PhantomData<fn() -> T>);

impl<T: LlmSchema> Codec for Plain<T> {
    type Value = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(&self, decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<T> {
        T::__read(decoder, rules)
    }

    fn absent(&self, context: Option<&Context>) -> Option<T> {
        T::__absent(context)
    }

    fn json(&self, value: &T) -> Json {
        value.__json()
    }

    fn check(&self, value: &T, rules: &[Rule], log: &mut Audit<'_>) {
        value.__check(rules, log);
    }
}

impl<T: LlmSchema> SchemaRef for Plain<T> {
    fn graph(&self) -> &Graph {
        T::llm_schema().graph()
    }

    fn all_instructions(&self) -> Vec<&str> {
        T::llm_schema().all_instructions()
    }
}
