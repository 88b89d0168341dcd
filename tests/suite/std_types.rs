//! `NonZero`, `Duration`, IP addresses and untagged numbers read as they do in serde.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::{NonZeroI8, NonZeroU32};
use std::time::Duration;

use llm_schema::LlmSchema;
use serde::Deserialize;

use crate::support::{lenient, lenient_errors, strict, strict_errors, summary};

#[derive(Debug, PartialEq, Deserialize, LlmSchema)]
pub struct Server {
    #[llm(le = 64)]
    workers: NonZeroU32,
    step: Option<NonZeroI8>,
    timeout: Duration,
    v4: Ipv4Addr,
    v6: Ipv6Addr,
    weights: BTreeMap<IpAddr, NonZeroU32>,
}

const REPLY: &str = r#"{"workers": 4, "step": -128, "timeout": {"secs": 5, "nanos": 1}, "v4": "192.0.2.1",
    "v6": "2001:DB8::1", "weights": {"192.0.2.2": 1, "2001:db8::2": 2}}"#;

#[test]
fn values_equal_those_of_serde() {
    let server = strict::<Server>(REPLY);
    assert_eq!(server, serde_json::from_str(REPLY).unwrap());
    assert!(server.check_constraints().is_ok());
    let busy = Server { workers: NonZeroU32::MAX, ..server };
    assert_eq!(summary(&busy.check_constraints().unwrap_err()), "range workers");
}

#[test]
fn what_the_types_cannot_hold_is_refused() {
    let reply = r#"{"workers": 0, "step": 0, "timeout": {"secs": 18446744073709551615, "nanos": 1000000000},
        "v4": "2001:db8::1", "v6": "192.0.2.1", "weights": {"host": 1}}"#;
    assert_eq!(
        strict_errors::<Server>(reply),
        "range workers, range step, range timeout.nanos, format v4, format v6, format weights.host"
    );
    assert_eq!(lenient_errors::<Duration>(r#"{"secs": 1, "nanos": 0, "millis": 5}"#), "unknown_field millis");
}

#[test]
fn their_limits_are_stated() {
    let instruction = Server::format_instructions();
    for part in ["workers：1到64", "不能为0", "IPv4地址"] {
        assert!(instruction.contains(part), "{instruction}");
    }
}

#[test]
fn an_untagged_enum_takes_a_whole_float_as_serde_does() {
    #[derive(Debug, PartialEq, Deserialize, LlmSchema)]
    #[serde(untagged)]
    enum Number {
        Integer(i64),
        Integers(Vec<i64>),
        Float(f64),
        Floats(Vec<f64>),
    }
    for reply in ["2", "2.0", "2e3", "2.5", "[1, 2]", "[1, 2.0]"] {
        let reply = format!(r#"{{"a": {reply}}}"#);
        let expected: BTreeMap<String, Number> = serde_json::from_str(&reply).unwrap();
        assert_eq!([strict::<BTreeMap<_, _>>(&reply), lenient(&reply)].each_ref(), [&expected; 2]);
    }
}

#[test]
fn a_whole_float_is_an_integer_where_no_variant_takes_a_float() {
    #[derive(Debug, PartialEq, LlmSchema)]
    #[serde(untagged)]
    enum Tree {
        Leaf(u8),
        Branch(Vec<Tree>),
        Name(String),
    }
    let reply = format!("{}2.0{}", "[".repeat(100), "]".repeat(100));
    let expected = (0..100).fold(Tree::Leaf(2), |inner, _| Tree::Branch(vec![inner]));
    assert_eq!([strict::<Tree>(&reply), lenient(&reply)].each_ref(), [&expected; 2]);
}
