//! Standard types that are a plainer one with a constraint: `NonZero`, IP addresses and `Duration`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::time::Duration;

use super::LlmSchema;
use super::walk::Walk;
use crate::decode::decoder::Decoder;
use crate::schema::format::Format;
use crate::schema::number::Number;
use crate::schema::rule::{self, Limit, Rule, Side};
use crate::schema::shape::{Body, Field, Form, Record, Shape};
use crate::schema::shared::Shared;

/// A nameless newtype around `$inner`. Its rule admits just the values that `$convert` takes.
macro_rules! constrained {
    ($ty:ty, $inner:ty, $rule:expr, $convert:expr, $revert:expr) => {
        unrolled!([] $ty, $inner);

        impl LlmSchema for $ty {
            shaped!(
                Shape::Record(Record {
                    name: Shared::Static(""),
                    description: Shared::Static(""),
                    body: Body {
                        form: Form::Newtype,
                        fields: Shared::Static(const { &[Field::with_rules("", "", 0, const { &[$rule] })] }),
                        denies_unknown: false,
                    },
                }),
                $inner
            );

            fn __read(decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Self> {
                let rules = rule::merged(rules, &Self::__SHAPE.fields(0)[0].rules);
                <$inner>::__read(decoder, &rules).and_then($convert)
            }

            fn __walk(&self, walk: &mut Walk<'_>) {
                walk.field(&<$inner>::__CODEC, &$revert(*self));
            }
        }
    };
}

macro_rules! non_zero {
    ($rule:expr, $($inner:ty),+) => {$(
        constrained!(NonZero<$inner>, $inner, $rule, Self::new, Self::get);
    )+};
}

non_zero!(Rule::Bound(Side::Ge, Limit::Number(Number::Int(1))), u8, u16, u32, u64, u128, usize);
non_zero!(Rule::NonZero, i8, i16, i32, i64, i128, isize);

macro_rules! addresses {
    ($($ty:ty: $format:ident),+) => {$(
        constrained!($ty, String, Rule::Format(Format::$format), |text| text.parse().ok(), |address: Self| address.to_string());
    )+};
}

addresses!(Ipv4Addr: Ipv4, Ipv6Addr: Ipv6, IpAddr: Ip);

mod wire {
    // The form that serde gives a `Duration`. An unknown key such as `millis` would change its value.
    #[derive(llm_schema_derive::LlmSchema)]
    #[llm(crate = "crate")]
    #[serde(deny_unknown_fields)]
    pub struct Duration {
        pub secs: u64,
        #[llm(le = 999_999_999)]
        pub nanos: u32,
    }
}

unrolled!([] Duration, u64, u32);

impl LlmSchema for Duration {
    shaped!(*wire::Duration::__SHAPE, u64, u32);

    fn __read(decoder: &mut Decoder<'_>, rules: &[Rule]) -> Option<Self> {
        wire::Duration::__read(decoder, rules).map(|wire| Self::new(wire.secs, wire.nanos))
    }

    fn __walk(&self, walk: &mut Walk<'_>) {
        wire::Duration { secs: self.as_secs(), nanos: self.subsec_nanos() }.__walk(walk);
    }
}
