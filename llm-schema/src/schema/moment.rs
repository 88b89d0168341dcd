//! Dates and times in ISO 8601, read alike at compile time and at run time.

use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    pub(crate) year: i32,
    pub(crate) month: u32,
    pub(crate) day: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub(crate) seconds: u32,
    pub(crate) nanos: u32,
}

/// A date, a time of day or both, perhaps with an offset from UTC in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub(crate) day: Option<Day>,
    pub(crate) clock: Option<Clock>,
    pub(crate) offset: Option<i32>,
}

/// Which parts a moment has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MomentKind {
    Date,
    Time,
    DateTime,
    Timestamp,
}

/// `?` for constant functions.
macro_rules! some {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return None,
        }
    };
}

struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    const fn eat(&mut self, byte: u8) -> bool {
        match self.0 {
            [first, rest @ ..] if *first == byte => {
                self.0 = rest;
                true
            }
            _ => false,
        }
    }

    /// Up to `most` digits, and how many there were.
    const fn digits(&mut self, most: u32) -> (u32, u32) {
        let (mut value, mut count) = (0, 0);
        while count < most {
            let [digit @ b'0'..=b'9', rest @ ..] = self.0 else { break };
            value = value * 10 + (*digit - b'0') as u32;
            count += 1;
            self.0 = rest;
        }
        (value, count)
    }

    const fn two_digits(&mut self, max: u32) -> Option<u32> {
        match self.digits(2) {
            (value, 2) if value <= max => Some(value),
            _ => None,
        }
    }

    const fn part(&mut self, separator: u8, max: u32) -> Option<u32> {
        if self.eat(separator) { self.two_digits(max) } else { None }
    }

    const fn day(&mut self) -> Option<Day> {
        let negative = self.eat(b'-');
        let longest = if negative || self.eat(b'+') { 6 } else { 4 };
        let (year, 4..) = self.digits(longest) else { return None };
        let month = some!(self.part(b'-', 12));
        let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let last = match month {
            0 => return None,
            2 => 28 + leap as u32,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        let Some(day @ 1..) = self.part(b'-', last) else { return None };
        Some(Day { year: if negative { -(year as i32) } else { year as i32 }, month, day })
    }

    const fn clock(&mut self) -> Option<Clock> {
        let hour = some!(self.two_digits(23));
        let seconds = hour * 3600 + some!(self.part(b':', 59)) * 60 + some!(self.part(b':', 59));
        if !self.eat(b'.') {
            return Some(Clock { seconds, nanos: 0 });
        }
        let (fraction, count @ 1..) = self.digits(9) else { return None };
        Some(Clock { seconds, nanos: fraction * 10u32.pow(9 - count) })
    }

    const fn offset(&mut self) -> Option<i32> {
        if self.eat(b'Z') || self.eat(b'z') {
            return Some(0);
        }
        let negative = self.eat(b'-');
        if !negative && !self.eat(b'+') {
            return None;
        }
        let seconds = (some!(self.two_digits(23)) * 3600 + some!(self.part(b':', 59)) * 60) as i32;
        Some(if negative { -seconds } else { seconds })
    }
}

impl Moment {
    pub(crate) const fn parse(text: &str) -> Option<Self> {
        let mut scanner = Scanner(text.as_bytes());
        let mut moment = Self { day: None, clock: None, offset: None };
        if let [_, _, b':', ..] = scanner.0 {
            moment.clock = Some(some!(scanner.clock()));
        } else {
            moment.day = Some(some!(scanner.day()));
            if scanner.eat(b'T') || scanner.eat(b't') {
                moment.clock = Some(some!(scanner.clock()));
                if !scanner.0.is_empty() {
                    moment.offset = Some(some!(scanner.offset()));
                }
            }
        }
        if scanner.0.is_empty() { Some(moment) } else { None }
    }

    pub(crate) const fn kind(self) -> MomentKind {
        match (self.day, self.clock, self.offset) {
            (None, _, _) => MomentKind::Time,
            (_, None, _) => MomentKind::Date,
            (_, _, None) => MomentKind::DateTime,
            _ => MomentKind::Timestamp,
        }
    }

    /// Seconds since 1970 began, in UTC where there is an offset.
    pub(crate) const fn seconds(self) -> i64 {
        let mut seconds = 0;
        if let Some(day) = self.day {
            seconds += day.since_1970() * 86_400;
        }
        if let Some(clock) = self.clock {
            seconds += clock.seconds as i64;
        }
        if let Some(offset) = self.offset {
            seconds -= offset as i64;
        }
        seconds
    }

    pub(crate) const fn nanos(self) -> u32 {
        match self.clock {
            Some(clock) => clock.nanos,
            None => 0,
        }
    }

    /// A plain date on either side stands for its whole day.
    pub(crate) const fn compare(self, other: Self) -> Ordering {
        let difference = if self.clock.is_none() || other.clock.is_none() {
            self.seconds().div_euclid(86_400) - other.seconds().div_euclid(86_400)
        } else if self.seconds() != other.seconds() {
            self.seconds() - other.seconds()
        } else {
            self.nanos() as i64 - other.nanos() as i64
        };
        match difference {
            ..0 => Ordering::Less,
            0 => Ordering::Equal,
            1.. => Ordering::Greater,
        }
    }
}

impl Day {
    pub(crate) const fn since_1970(self) -> i64 {
        // Years that start in March have their leap day last.
        let year = self.year as i64 - (self.month < 3) as i64;
        let month = (self.month as i64 + 9) % 12;
        let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
        year * 365 + leap_days + (month * 153 + 2) / 5 + self.day as i64 - 719_469
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Day { year, month, day }) = self.day {
            match year {
                0..=9999 => write!(f, "{year:04}-{month:02}-{day:02}")?,
                _ => write!(f, "{year:+07}-{month:02}-{day:02}")?,
            }
        }
        if let Some(Clock { seconds, nanos }) = self.clock {
            let mark = if self.day.is_some() { "T" } else { "" };
            write!(f, "{mark}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
            if nanos > 0 {
                write!(f, ".{}", format!("{nanos:09}").trim_end_matches('0'))?;
            }
        }
        match self.offset {
            None => Ok(()),
            Some(0) => f.write_str("Z"),
            Some(offset) => {
                let sign = if offset < 0 { '-' } else { '+' };
                write!(f, "{sign}{:02}:{:02}", offset.abs() / 3600, offset.abs() / 60 % 60)
            }
        }
    }
}
