//! A type of every supported shape, each with a generator of valid values.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use llm_schema::LlmSchema;
use proptest::prelude::*;
use proptest_derive::Arbitrary;
use serde::Serialize;

use crate::support::{finite, json_value, tricky_text};

macro_rules! shapes {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, LlmSchema, Arbitrary)]
        $item
    )+};
}

fn few<T: Arbitrary, C: FromIterator<T> + std::fmt::Debug>() -> impl Strategy<Value = C> {
    prop::collection::vec(any::<T>(), 0..4).prop_map(C::from_iter)
}

shapes! {
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct Text(#[proptest(strategy = "tricky_text()")] pub String);

    pub struct Integers {
        a: i8, b: i16, c: i32, d: i64, e: i128, f: isize,
        g: u8, h: u16, i: u32, j: u64, k: u128, l: usize,
    }

    pub struct Scalars {
        #[proptest(strategy = "finite()")]
        double: f64,
        #[proptest(strategy = "-1e30f32..1e30")]
        single: f32,
        flag: bool,
        letter: char,
        text: Text,
        nothing: (),
        #[proptest(strategy = "json_value()")]
        anything: serde_json::Value,
    }

    pub struct Pointers {
        maybe: Option<Text>,
        boxed: Box<i16>,
        counted: Rc<Text>,
        shared: Option<Arc<Point>>,
    }

    pub struct Collections {
        #[proptest(strategy = "few::<Option<Text>, _>()")]
        list: Vec<Option<Text>>,
        #[proptest(strategy = "few::<Point, _>()")]
        queue: VecDeque<Point>,
        array: [i8; 3],
        tuple: (u8, Text, (bool,)),
        #[proptest(strategy = "few::<Text, _>()")]
        sorted: BTreeSet<Text>,
        #[proptest(strategy = "few::<u8, _>()")]
        hashed: HashSet<u8>,
        #[proptest(strategy = "few::<(Text, Point), _>()")]
        by_name: HashMap<Text, Point>,
        #[proptest(strategy = "few::<(i32, bool), _>()")]
        by_number: BTreeMap<i32, bool>,
        #[proptest(strategy = "few::<(Colour, u8), _>()")]
        by_colour: BTreeMap<Colour, u8>,
    }

    /// 平面上的点。
    pub struct Point {
        x: i8,
        y: Option<i8>,
    }

    pub struct Pair(pub u8, pub Text);

    pub struct Unit;

    #[derive(Eq, PartialOrd, Ord)]
    #[serde(rename_all = "kebab-case")]
    pub enum Colour {
        /// 深红
        DarkRed,
        #[serde(rename = "绿")]
        Green,
    }

    pub enum External {
        Unit,
        Newtype(Text),
        Tuple(u8, bool),
        Struct { point: Point },
    }

    #[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
    pub enum Internal {
        UnitVariant,
        Newtype(Point),
        Struct { long_name: Text, colour: Colour },
    }

    #[serde(tag = "t", content = "c")]
    pub enum Adjacent {
        Unit,
        Newtype(Option<u8>),
        Tuple(u8, Text),
        Struct { inner: Internal },
    }

    #[serde(untagged)]
    pub enum Untagged {
        Unit,
        Number(i32),
        Text(Text),
        Tuple(u8, u8),
        Point(Point),
        Struct { name: Text },
    }

    pub enum PartlyTagged {
        Known,
        Data(u8),
        #[serde(untagged)]
        Number(i64),
    }

    pub struct Flattened {
        id: u8,
        #[serde(flatten)]
        point: Point,
        #[serde(flatten)]
        tagged: Adjacent,
        #[serde(flatten)]
        #[proptest(strategy = "prop::collection::btree_map(\"extra[0-9]\", any::<u8>(), 0..3)")]
        rest: BTreeMap<String, u8>,
    }

    pub struct MaybeFlattened {
        id: u8,
        #[serde(flatten)]
        optional: Option<Names>,
    }

    #[serde(rename_all = "SCREAMING_SNAKE_CASE", deny_unknown_fields)]
    pub struct Renamed {
        first_field: u8,
        #[serde(rename = "a \"quoted\".key\\", alias = "other")]
        second: Text,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        third: Option<u8>,
    }

    pub struct Names {
        r#type: u8,
        城市: Text,
    }

    #[serde(transparent)]
    pub struct Transparent {
        inner: Point,
    }

    #[serde(tag = "type")]
    pub struct TaggedStruct {
        value: u8,
    }

    #[serde(from = "(u8, u8)", into = "(u8, u8)")]
    pub struct Converted {
        low: u8,
        high: u8,
    }

    pub struct Page<T> {
        first: T,
        rest: [Option<T>; 2],
    }
}

impl From<(u8, u8)> for Converted {
    fn from((low, high): (u8, u8)) -> Self {
        Self { low, high }
    }
}

impl From<Converted> for (u8, u8) {
    fn from(value: Converted) -> Self {
        (value.low, value.high)
    }
}

/// 文件夹。
#[derive(Clone, Debug, PartialEq, Serialize, LlmSchema)]
pub struct Folder {
    pub name: Text,
    pub entries: Vec<Entry>,
    pub link: Option<Box<Self>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, LlmSchema)]
#[serde(untagged)]
pub enum Entry {
    File(Text),
    Folder(Folder),
}

impl proptest::arbitrary::Arbitrary for Folder {
    type Parameters = ();
    type Strategy = BoxedStrategy<Self>;

    fn arbitrary_with((): ()) -> Self::Strategy {
        let leaf = any::<Text>().prop_map(|name| Self { name, entries: Vec::new(), link: None });
        let nested = leaf.prop_recursive(4, 12, 3, |inner| {
            let entry =
                prop_oneof![any::<Text>().prop_map(Entry::File), inner.clone().prop_map(Entry::Folder)];
            (any::<Text>(), prop::collection::vec(entry, 0..3), prop::option::of(inner))
                .prop_map(|(name, entries, link)| Self { name, entries, link: link.map(Box::new) })
        });
        nested.boxed()
    }
}

/// Makes a test of `$property::<T>()` for each shape.
macro_rules! for_each_shape {
    ($property:ident) => {
        for_each_shape!($property:
            text Text, integers Integers, scalars Scalars, pointers Pointers, collections Collections, pair Pair,
            unit Unit, colour Colour, external External, internal Internal, adjacent Adjacent, untagged Untagged,
            partly_tagged PartlyTagged, flattened Flattened, maybe_flattened MaybeFlattened,
            renamed Renamed, names Names, transparent Transparent,
            tagged_struct TaggedStruct, converted Converted, generic Page<Internal>, recursive Folder,
            optional_root Option<Point>, number_root i64, array_root [Point; 2]
        );
    };
    ($property:ident: $($name:ident $ty:ty),+) => {
        mod $property {
            use crate::shapes::*;
            $(
                #[test]
                fn $name() {
                    super::$property::<$ty>();
                }
            )+
        }
    };
}
pub(crate) use for_each_shape;

pub trait Shape: LlmSchema + Serialize + proptest::arbitrary::Arbitrary + PartialEq + Clone {}

impl<T: LlmSchema + Serialize + proptest::arbitrary::Arbitrary + PartialEq + Clone> Shape for T {}
