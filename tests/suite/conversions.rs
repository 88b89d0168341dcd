//! `from_str` and `from`.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU8;
use std::str::FromStr;

use llm_schema::LlmSchema;

use crate::support::{lenient, strict, strict_errors, summary};

/// Has no `Display`, and so no way back to its text.
#[derive(Debug, PartialEq)]
struct Length(usize);

impl FromStr for Length {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.is_empty() { Err("不能为空") } else { Ok(Self(text.len())) }
    }
}

#[derive(Debug, PartialEq, LlmSchema)]
struct Hosts {
    #[llm(from_str, trim, regex = r"^10\.")]
    main: IpAddr,
    #[llm(from_str)]
    backup: Option<Box<IpAddr>>,
    #[llm(each(from_str), default)]
    others: BTreeSet<Ipv4Addr>,
    #[llm(each(each(from_str)))]
    by_zone: Option<BTreeMap<String, Vec<IpAddr>>>,
    #[llm(from = u8, le = 9, default = 1)]
    weight: NonZeroU8,
    #[llm(from_str, default = Length(0))]
    label: Length,
}

#[test]
fn foreign_types_are_read_through_their_conversions() {
    let hosts: Hosts =
        strict(r#"{"main": " 10.0.0.1", "others": ["10.0.0.2"], "by_zone": {"a": ["::1"]}, "label": "abc"}"#);
    assert_eq!(
        (hosts.main.to_string(), hosts.backup, hosts.weight.get(), hosts.label),
        ("10.0.0.1".into(), None, 1, Length(3))
    );
    assert_eq!((hosts.others.len(), hosts.by_zone.unwrap()["a"][0].is_loopback()), (1, true));
    assert_eq!(lenient::<Hosts>("{main: '10.0.0.1', weight: '3'}").weight.get(), 3);
}

#[test]
fn a_failed_conversion_is_a_format_issue_with_its_message() {
    let reply = r#"{"main": "11.0.0.1", "backup": "x", "others": ["::1"], "by_zone": {"a": ["?"]}, "weight": 0, "label": ""}"#;
    assert_eq!(
        strict_errors::<Hosts>(reply),
        "pattern main, format backup, format others[0], format by_zone.a[0], format weight, format label"
    );
    assert!(Hosts::parse(reply).unwrap_err().feedback().contains("不能为空"));
}

#[test]
fn a_finished_value_is_checked_in_its_wire_form() {
    let hosts =
        Hosts { main: [11, 0, 0, 1].into(), weight: NonZeroU8::MAX, ..strict(r#"{"main": "10.0.0.1"}"#) };
    assert_eq!(summary(&hosts.check_constraints().unwrap_err()), "pattern main, range weight");
}

#[test]
fn answers_that_differ_only_in_an_opaque_value_are_ambiguous() {
    assert_eq!(
        summary(
            &Hosts::parse(r#"{"main": "10.0.0.1", "label": "a"} {"main": "10.0.0.1", "label": "bb"}"#)
                .unwrap_err()
        ),
        "ambiguous"
    );
}

#[derive(Debug, PartialEq, LlmSchema)]
#[serde(try_from = "String")]
struct Even(u8);

impl TryFrom<String> for Even {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().ok().filter(|number| number % 2 == 0).map(Self).ok_or(format!("{text}不是偶数"))
    }
}

#[test]
fn a_type_is_read_through_serdes_try_from() {
    assert_eq!(strict::<Vec<Even>>(r#"["2"]"#), [Even(2)]);
    assert_eq!(strict_errors::<Vec<Even>>(r#"["2", "3", 4]"#), "format [1], type [2]");
}

#[test]
fn a_type_parameter_can_be_converted() {
    #[derive(Debug, LlmSchema)]
    struct Parsed<T> {
        #[llm(from_str)]
        value: Option<T>,
    }
    assert_eq!(strict::<Parsed<Length>>(r#"{"value": "ab"}"#).value, Some(Length(2)));
}
