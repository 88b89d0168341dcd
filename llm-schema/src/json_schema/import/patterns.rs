//! The patterns that pydantic and zod write, respelt where the `regex` crate lacks their look-ahead.

use std::borrow::Cow;

use crate::schema::number::Number;
use crate::schema::rule::{Limit, Rule, Side};

const ZOD_CALENDAR: &str = concat!(
    r"^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-",
    r"(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|",
    r"(?:02)-(?:0[1-9]|1\d|2[0-8])))",
);

const ZOD_DURATION: &str =
    r"^P(?:(\d+W)|(?!.*W)(?=\d|T\d)(\d+Y)?(\d+M)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+([.,]\d+)?S)?)?)$";

/// How zod's older pattern for an email address starts.
const ZOD_MAILBOX: &str = r"^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@";
const ZOD_DOMAIN: &str = r"([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$";

/// A pattern that matches no more than `source` does.
pub(super) fn without_look_ahead(source: &str) -> Cow<'_, str> {
    if let Some(digits) = Digits::of(source) {
        digits.pattern().into()
    } else if source == ZOD_DURATION {
        let seconds = r"\d+([.,]\d+)?S";
        let time = format!(r"T(\d+H(\d+M)?({seconds})?|\d+M({seconds})?|{seconds})");
        format!(r"^P(\d+W|(\d+Y(\d+M)?(\d+D)?|\d+M(\d+D)?|\d+D)({time})?|{time})$").into()
    } else if source.strip_prefix(ZOD_MAILBOX) == Some(ZOD_DOMAIN) {
        format!(r"^([A-Za-z0-9_'+\-]+\.)*[A-Za-z0-9_'+\-]*[A-Za-z0-9_+-]@{ZOD_DOMAIN}").into()
    } else {
        source.into()
    }
}

/// The pattern of a value that is known to be a date, for which zod's calendar only costs tokens.
pub(super) fn without_calendar(source: &str) -> Cow<'_, str> {
    match source.strip_prefix(ZOD_CALENDAR) {
        Some(rest) if rest.starts_with(['$', 'T']) => format!(r"^\d{{4}}-\d\d-\d\d{rest}").into(),
        _ => source.into(),
    }
}

/// The most digits that a limit can have and still be a number here.
const MOST_DIGITS: u32 = 38;

/// What pydantic's pattern for a `Decimal` says of its digits.
#[derive(Clone, Copy)]
pub(super) enum Digits {
    Any,
    /// `decimal_places`, and how many digits `max_digits` leaves before the point.
    Fixed {
        whole: Option<u32>,
        places: u32,
    },
    /// `max_digits` alone.
    Total(u32),
}

impl Digits {
    pub fn of(source: &str) -> Option<Self> {
        let rest = source.strip_prefix(r"^(?!^[-+.]*$)[+-]?0*")?;
        let count = |part: &str| part.split_once('}')?.0.parse().ok().filter(|count| *count <= MOST_DIGITS);
        let counts: Vec<u32> = rest.split("{0,").skip(1).map(count).collect::<Option<_>>()?;
        let limited = |whole: u32, total: u32, fraction: &str| {
            format!(r"(?:\d{{0,{whole}}}|(?=[\d.]{{1,{}}}0*$){fraction}0*$)", total + 1)
        };
        match counts[..] {
            [] if rest == r"\d*\.?\d*$" => Some(Self::Any),
            [places] if rest == format!(r"\d*\.?\d{{0,{places}}}0*$") => {
                Some(Self::Fixed { whole: None, places })
            }
            [total] if rest == limited(total, total, r"\d*\.\d*") => Some(Self::Total(total)),
            [whole, _, places]
                if rest == limited(whole, whole + places, &format!(r"\d{{0,{whole}}}\.\d{{0,{places}}}")) =>
            {
                Some(Self::Fixed { whole: Some(whole), places })
            }
            _ => None,
        }
    }

    /// The same limits on a number. No rule limits the digits on both sides of the point together.
    pub fn rules(self) -> Option<Vec<Rule>> {
        let (whole, places) = match self {
            Self::Any => return Some(Vec::new()),
            Self::Fixed { whole, places } => (whole, places),
            Self::Total(_) => return None,
        };
        let bounds = whole.map(|whole| 10i128.pow(whole)).into_iter().flat_map(|limit| {
            [(Side::Gt, -limit), (Side::Lt, limit)]
                .map(|(side, end)| Rule::Bound(side, Limit::Number(Number::signed(end))))
        });
        let step = Number::Decimal { negative: false, digits: 1, scale: places };
        Some(bounds.chain([Rule::MultipleOf(step)]).collect())
    }

    fn pattern(self) -> String {
        let fixed = |whole: Option<u32>, places: u32| {
            let before = match whole {
                None => "[0-9]+".into(),
                Some(0) => "0".into(),
                Some(whole) => format!("[0-9]{{1,{whole}}}"),
            };
            format!(r"{before}(\.[0-9]{{0,{places}}}0*)?")
        };
        let digits = match self {
            Self::Any => return r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)$".into(),
            Self::Fixed { whole, places } => fixed(whole, places),
            Self::Total(total) => {
                (0..=total).map(|whole| fixed(Some(whole), total - whole)).collect::<Vec<_>>().join("|")
            }
        };
        format!("^[+-]?0*({digits})$")
    }
}
