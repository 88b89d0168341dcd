//! Fingerprints and `field!`. Users commit fingerprints, so the values here must never change.

use llm_schema::__private::drift;
use llm_schema::{LlmSchema, assert_fingerprint, field};
use llm_schema_tests::types::{Action, CityData, EmailAction, Intent};

use crate::instructions::Constraints;
use crate::shapes::*;

type Dates = (jiff::civil::Date, jiff::civil::Time, jiff::civil::DateTime, jiff::ZonedDateTime, jiff::Span);
type Foreign = (Dates, uuid::Uuid, url::Url, rust_decimal::Decimal);
type Serde = (crate::serde_attributes::Settings, crate::serde_attributes::Event);
// The width of `usize` is a part of the fingerprint, so `Integers` would differ between machines.
type Numbers = (i8, i16, i32, i64, i128, u8, u16, u32, u64, u128);

assert_fingerprint!(CityData, "309c4b4f5f47d65b");
assert_fingerprint!((EmailAction, Action, Intent), "ef6c76532d0e3a7d");
assert_fingerprint!(Constraints, "6ce87705b0d4d2a0");
assert_fingerprint!((Numbers, Scalars, Pointers, Collections), "1ee86fe1cac7d06f");
assert_fingerprint!((External, Adjacent, Untagged, PartlyTagged, Flattened), "4366a22d111aed19");
assert_fingerprint!((Renamed, Transparent, TaggedStruct, Converted, Unit), "3f1542377ba6c33e");
assert_fingerprint!(Page<Folder>, "b2733ee118a89169");
assert_fingerprint!(Foreign, "a068043e1c620af6");
assert_fingerprint!(Serde, "15ccbae34c139794");

#[derive(LlmSchema)]
#[llm(fingerprint = "7ded4af92dba1b85")]
struct Tree {
    children: Vec<Tree>,
    left: Option<Box<Tree>>,
}

fn fingerprint<T: LlmSchema>() -> String {
    drift::<T>("").unwrap().message().to_owned()
}

/// The fingerprint of a list of structs with these fields.
macro_rules! of {
    ($(#[$outer:meta])* { $($fields:tt)* }) => {{
        #[derive(LlmSchema)]
        $(#[$outer])*
        struct Nested { $($fields)* }
        fingerprint::<Vec<Nested>>()
    }};
}

#[test]
fn every_change_to_the_contract_changes_the_fingerprint() {
    const FIVE: u8 = 5;
    let mut all = vec![
        of!({ a: u8, b: String }),
        of!({ b: String, a: u8 }),
        of!({ c: u8, b: String }),
        of!({ a: u16, b: String }),
        of!({ a: Option<u8>, b: String }),
        of!(#[doc = "说明"] { a: u8, b: String }),
        of!(#[serde(deny_unknown_fields)] { a: u8, b: String }),
        of!({ #[llm(desc = "数")] a: u8, b: String }),
        of!({ #[llm(unit = "个")] a: u8, b: String }),
        of!({ #[llm(le = 4)] a: u8, b: String }),
        of!({ #[llm(le = FIVE)] a: u8, b: String }),
        of!({ #[llm(lt = 5)] a: u8, b: String }),
        of!({ #[llm(default)] a: u8, b: String }),
        of!({ #[llm(default = 1)] a: u8, b: String }),
        of!({ #[llm(default = 2)] a: u8, b: String }),
        of!({ #[llm(default = FIVE)] a: u8, b: String }),
        of!({ #[llm(example = 1)] a: u8, b: String }),
        of!({ #[llm(alias = "c")] a: u8, b: String }),
        of!({ a: u8, #[llm(regex = "x")] b: String }),
        of!({ a: u8, #[llm(one_of = ["x"])] b: String }),
        of!({ a: u8, #[llm(trim)] b: String }),
    ];
    let count = all.len();
    all.sort();
    all.dedup();
    assert_eq!(all.len(), count);
}

#[test]
fn the_rust_form_of_a_type_does_not() {
    const FIVE: u8 = 5;
    let plain = of!({ #[llm(ge = 1, le = 5, default = String::new().len() as u8)] a: u8, b: Vec<Tree> });
    assert_eq!(
        plain,
        of!({ #[llm(default = std::string::String::new( ).len() as u8, le = FIVE, ge = 1.0)] a: u8, b: Vec<std::rc::Rc<Tree>> })
    );
    assert_eq!(of!({ a: u8 }), of!({ #[llm(rename = "a")] other: std::rc::Rc<u8>, #[llm(skip)] _cache: u8 }));
}

#[test]
fn field_gives_the_wire_name() {
    #[derive(LlmSchema)]
    #[serde(rename_all = "camelCase")]
    struct Named<T> {
        house_price: T,
        #[serde(rename = "类型")]
        r#type: u8,
    }

    impl<T: LlmSchema> Named<T> {
        const PRICE: &str = field!(Self, house_price);
    }
    assert_eq!(
        [field!(CityData, gdp), field!(Named<u8>, r#type), Named::<u8>::PRICE],
        ["gdp", "类型", "housePrice"]
    );
}
