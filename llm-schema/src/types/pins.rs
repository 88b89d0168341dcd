//! Ties a hand-written prompt or a stored contract to a type, at compile time.

use super::LlmSchema;
use crate::compile_time::fingerprint::Drift;
use crate::compile_time::outline::{FingerprintDepth, Unrolled, same_text};

/// A field's wire name, as a `&'static str` that stops compiling when the field goes.
///
/// ```
/// use llm_schema::{LlmSchema, field};
///
/// #[derive(LlmSchema)]
/// #[llm(rename_all = "camelCase")]
/// struct City {
///     house_price: f64,
/// }
///
/// assert_eq!(field!(City, house_price), "housePrice");
/// ```
#[macro_export]
macro_rules! field {
    // A constant item cannot name `Self`.
    (Self, $field:ident $(,)?) => {
        const { $crate::__wire_name!(Self, $field) }
    };
    ($ty:ty, $field:ident $(,)?) => {{
        const __WIRE_NAME: &str = $crate::__wire_name!($ty, $field);
        __WIRE_NAME
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __wire_name {
    ($ty:ty, $field:ident) => {{
        let _ = |value: &$ty| {
            let _ = &value.$field;
        };
        match $crate::__private::wire_name::<$ty>(::core::stringify!($field)) {
            ::core::option::Option::Some(name) => name,
            ::core::option::Option::None => {
                ::core::panic!("this field has no key of its own: it is skipped, flattened or transparent")
            }
        }
    }};
}

/// None for a field that has no key.
pub const fn wire_name<T: LlmSchema>(field: &str) -> Option<&'static str> {
    let Some(mut names) = T::__NAMES else { return Some("") };
    while let [(rust, wire), rest @ ..] = names {
        if same_text(rust, field) {
            return Some(wire);
        }
        names = rest;
    }
    None
}

/// Pins the fingerprint of an instantiated generic type, as `#[llm(fingerprint = "…")]` does for
/// other types. A change fails the build, and the error gives the new value.
///
/// ```compile_fail
/// #[derive(llm_schema::LlmSchema)]
/// struct Page<T> {
///     items: Vec<T>,
/// }
///
/// llm_schema::assert_fingerprint!(Page<String>, "0000000000000000");
/// ```
#[macro_export]
macro_rules! assert_fingerprint {
    ($ty:ty, $pinned:expr $(,)?) => {
        const _: () = if let ::core::option::Option::Some(drift) = $crate::__private::drift::<$ty>($pinned) {
            ::core::panic!("{}", drift.message())
        };
    };
}

/// None if the pin holds.
pub const fn drift<T: LlmSchema>(pinned: &str) -> Option<Drift> {
    Drift::between(pinned, <T::__Seen<FingerprintDepth>>::HASH)
}
