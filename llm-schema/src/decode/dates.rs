//! Dates and times.

use super::decoder::Decoder;
use super::scalars::unchecked_text;
use super::units::narrow;
use crate::check;
use crate::error::change::Coercion;
use crate::error::problem::{Problem, Wanted};
use crate::locale::is_placeholder;
use crate::schema::moment::{Moment, MomentKind};
use crate::schema::rule::Rule;
use crate::schema::shape::TextKind;

/// Reads a date or a time. `convert` gets the text in ISO 8601, and may find it beyond
/// its type.
pub(crate) fn read_moment<T>(
    decoder: &mut Decoder<'_>,
    kind: TextKind,
    rules: &[Rule],
    convert: impl FnOnce(&str) -> Option<T>,
) -> Option<T> {
    let start = decoder.lexer.pos;
    let text = checked_moment(decoder, kind, rules)?;
    convert(&text).or_else(|| decoder.reject(start, Problem::Malformed(kind)))
}

fn checked_moment(decoder: &mut Decoder<'_>, kind: TextKind, rules: &[Rule]) -> Option<String> {
    let start = decoder.lexer.pos;
    let written = unchecked_text(decoder)?;
    let (text, zone, wanted) = match kind {
        TextKind::Moment(wanted) => (&*written, "", wanted),
        _ => {
            let (text, zone) = written.split_at(written.find('[').unwrap_or(0));
            (text, zone, MomentKind::Timestamp)
        }
    };
    let parse = |text: &str| Moment::parse(text).filter(|moment| moment.kind() == wanted);
    if may_be_time_range(&narrow(text)) {
        return decoder.reject(start, Problem::Malformed(kind));
    }
    let moment = match parse(text) {
        Some(moment) => moment,
        None if is_placeholder(&written, Wanted::Text) => {
            return decoder.reject(start, Problem::Placeholder);
        }
        None => match in_iso(text).filter(|_| decoder.leniency.coerce).and_then(|iso| parse(&iso)) {
            Some(moment) => {
                decoder.note(Coercion::Date, decoder.lexer.since(start));
                moment
            }
            None => return decoder.reject(start, Problem::Malformed(kind)),
        },
    };
    let passes = check::moment(moment, rules, &mut decoder.reporter(start));
    passes.then(|| format!("{moment}{zone}"))
}

/// Whether what looks like an offset west of Greenwich may be the end of a range: `14:00-16:00`.
fn may_be_time_range(text: &str) -> bool {
    let Some((before, end)) = text.rsplit_once('-') else { return false };
    let before = before.trim_end();
    let start =
        before.rsplit(|c: char| !c.is_ascii_digit() && !matches!(c, ':' | '.')).next().unwrap_or_default();
    let hour = |clock: &str| clock.trim().split_once(':')?.0.parse::<u8>().ok();
    let (Some(from), Some(to)) = (hour(start), hour(end)) else { return false };
    let date = &before[..before.len() - start.len()];
    let is_iso = date.strip_suffix(['T', 't', ' ']).is_some_and(|date| Moment::parse(date).is_some());
    let has_seconds = start.matches(':').count() == 2;
    // No place is more than twelve hours behind.
    to > 12 && to >= from || !(is_iso && (has_seconds || !date.ends_with(' ') && to < from))
}

/// `2024年3月5日`, `2024/3/5 8:30` or `8:30` in ISO 8601. The year comes first, so the order of
/// month and day is not in doubt.
fn in_iso(text: &str) -> Option<String> {
    let text = narrow(text.trim());
    let (year, rest) = number(&text, 4)?;
    if rest.starts_with(':') {
        return clock(&text);
    }
    let (after_year, after_month) = match rest.chars().next()? {
        '年' => ('年', '月'),
        mark @ ('-' | '/' | '.') => (mark, mark),
        _ => return None,
    };
    let (month, rest) = number(rest.strip_prefix(after_year)?, 2)?;
    let (day, rest) = number(rest.strip_prefix(after_month)?, 2)?;
    let rest = if after_year == '年' { rest.strip_prefix(['日', '号']).unwrap_or(rest) } else { rest };
    let date = format!("{year}-{month:0>2}-{day:0>2}");
    match rest {
        "" => Some(date),
        _ => Some(format!("{date}T{}", clock(rest.strip_prefix('T').unwrap_or(rest))?)),
    }
}

fn clock(text: &str) -> Option<String> {
    let (hour, rest) = number(text, 2)?;
    let (minute, rest) = number(rest.strip_prefix(':')?, 2)?;
    let seconds = if rest.starts_with(':') { "" } else { ":00" };
    Some(format!("{hour:0>2}:{minute}{seconds}{}", rest.replace(" +", "+").replace(" -", "-")))
}

/// The leading run of at most `most` digits, and the rest.
fn number(text: &str, most: usize) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (1..=most).contains(&digits.len()).then(|| (digits, rest.trim_start_matches(' ')))
}
