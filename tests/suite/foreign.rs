//! The types behind features.

use indexmap::{IndexMap, IndexSet};
use jiff::civil;
use llm_schema::LlmSchema;
use proptest::prelude::*;
use rust_decimal::Decimal;
use serde::Serialize;

use crate::support::{lenient, lenient_errors, property, strict, strict_errors, summary};

#[derive(Debug, PartialEq, Serialize, LlmSchema)]
struct Everything {
    jiff: (
        civil::Date,
        civil::Time,
        civil::DateTime,
        jiff::Timestamp,
        jiff::ZonedDateTime,
        jiff::SignedDuration,
    ),
    chrono: (
        chrono::NaiveDate,
        chrono::NaiveTime,
        chrono::NaiveDateTime,
        chrono::DateTime<chrono::Utc>,
        chrono::DateTime<chrono::FixedOffset>,
    ),
    id: uuid::Uuid,
    link: url::Url,
    price: Decimal,
    map: IndexMap<String, u8>,
    set: IndexSet<i8>,
}

#[test]
fn what_serde_writes_parses_back() {
    let parts = (
        -70_000_000_000i64..250_000_000_000,
        0u32..1_000_000_000,
        -12i8..13,
        any::<u128>(),
        any::<i64>(),
        0u32..29,
    );
    property(128, parts, |(seconds, nanos, hours, id, digits, scale)| {
        let timestamp = jiff::Timestamp::new(seconds, nanos as i32).unwrap();
        let zoned = jiff::ZonedDateTime::new(timestamp, jiff::tz::TimeZone::fixed(jiff::tz::offset(hours)));
        let utc = chrono::DateTime::from_timestamp(seconds, nanos).unwrap();
        let offset = chrono::FixedOffset::east_opt(i32::from(hours) * 3600).unwrap();
        let value = Everything {
            jiff: (
                zoned.date(),
                zoned.time(),
                zoned.datetime(),
                timestamp,
                zoned,
                jiff::SignedDuration::new(seconds, nanos as i32),
            ),
            chrono: (utc.date_naive(), utc.time(), utc.naive_utc(), utc, utc.with_timezone(&offset)),
            id: uuid::Uuid::from_u128(id),
            link: format!("https://example.com/路径?q={digits}").parse().unwrap(),
            price: Decimal::new(digits, scale),
            map: [("z".into(), 1), ("a".into(), 2)].into(),
            set: [hours, 100].into(),
        };
        let read: Everything = strict(&serde_json::to_string(&value).unwrap());
        prop_assert!(read.map.keys().eq(value.map.keys()));
        prop_assert_eq!(read, value);
        Ok(())
    });
}

#[derive(Debug, Default, LlmSchema)]
#[serde(default)]
struct Booking {
    #[llm(ge = "2020-01-01", lt = "2030-01-01")]
    day: Option<civil::Date>,
    #[llm(le = "2024-03-05T00:00:00Z")]
    at: Option<chrono::DateTime<chrono::Utc>>,
    #[llm(unit = "万元", ge = 0.01, le = Decimal::ONE_HUNDRED, multiple_of = 0.01)]
    price: Option<Decimal>,
    link: Option<url::Url>,
    id: Option<uuid::Uuid>,
}

#[test]
fn dates_have_bounds_and_one_spelling() {
    assert_eq!(
        strict::<Booking>(r#"{"at": "2024-03-05T08:00:00+08:00"}"#).at.unwrap().timestamp(),
        1_709_596_800
    );
    assert_eq!(
        strict_errors::<Booking>(r#"{"day": "2030-01-01", "at": "2024-03-05T08:00:01+08:00"}"#),
        "range day, range at"
    );
    assert_eq!(
        strict_errors::<Booking>(r#"{"day": "2024年3月5日", "at": "2024-03-05T00:00:00"}"#),
        "format day, format at"
    );
    assert_eq!(lenient::<Booking>(r#"{"day": "2024年3月5日"}"#).day, Some(civil::date(2024, 3, 5)));
    for doubtful in ["3/5/2024", "2023-02-29", "2024-03-05T10:00:00", "24-03-05"] {
        assert_eq!(lenient_errors::<Booking>(&format!(r#"{{"day": "{doubtful}"}}"#)), "format day");
    }
    let early = Booking { day: Some(civil::date(2019, 12, 31)), ..Booking::default() };
    assert_eq!(summary(&early.check_constraints().unwrap_err()), "range day");
}

#[test]
fn decimals_are_exact() {
    for (written, read) in [("1.10", "1.10"), ("\"0.07\"", "0.07"), ("1e2", "100")] {
        assert_eq!(strict::<Booking>(&format!(r#"{{"price": {written}}}"#)).price.unwrap().to_string(), read);
    }
    assert_eq!(lenient::<Booking>(r#"{"price": "12300元"}"#).price, Some(Decimal::new(123, 2)));
    for wrong in ["0.015", "100.01", "0.0100000000000000000000000000001"] {
        assert_eq!(strict_errors::<Booking>(&format!(r#"{{"price": {wrong}}}"#)), "range price");
    }
}

#[test]
fn malformed_text_is_a_format_issue() {
    assert_eq!(
        strict_errors::<Booking>(r#"{"link": "https://a.cn/x https://b.cn", "id": "123"}"#),
        "format link, format id"
    );
}
