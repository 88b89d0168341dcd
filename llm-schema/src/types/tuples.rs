//! Tuples of up to twelve items.

use super::LlmSchema;
use super::walk::Walk;
use crate::decode::decoder::Decoder;
use crate::decode::tuple::tuple;
use crate::schema::rule::Rule;
use crate::schema::shape::{Body, Field, Form, Record, Shape};
use crate::schema::shared::Shared;

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $index:tt $item:ident $($rest:tt)*) => {
        one_tuple!($($done)* $index $item);
        tuples!([$($done)* $index $item] $($rest)*);
    };
}

macro_rules! one_tuple {
    ($($index:tt $item:ident)+) => {
        unrolled!([$($item: LlmSchema),+] ($($item,)+) $(, $item)+);

        impl<$($item: LlmSchema),+> LlmSchema for ($($item,)+) {
            shaped!(
                Shape::Record(Record {
                    name: Shared::Static(""),
                    description: Shared::Static(""),
                    body: Body {
                        form: Form::Tuple,
                        fields: Shared::Static(const { &[$(Field::plain("", "", $index)),+] }),
                        denies_unknown: false,
                    },
                })
                $(, $item)+
            );

            fn __read(decoder: &mut Decoder<'_>, _: &[Rule]) -> Option<Self> {
                let body = Self::__SHAPE.body(0);
                tuple(decoder, body, |decoder, items| {
                    let values = ($(items.next(decoder, &body.fields[$index], &$item::__CODEC, || None),)+);
                    Some(($(values.$index?,)+))
                })
            }

            fn __walk(&self, walk: &mut Walk<'_>) {
                $(walk.field(&$item::__CODEC, &self.$index);)+
            }
        }
    };
}

tuples!([] 0 T0 1 T1 2 T2 3 T3 4 T4 5 T5 6 T6 7 T7 8 T8 9 T9 10 T10 11 T11);
