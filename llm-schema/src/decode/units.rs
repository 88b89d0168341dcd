//! Numbers written as text, with Chinese scale words and units. Conversion only moves the decimal
//! point, so it is exact.

use crate::error::change::Coercion;
use crate::locale::units::mentions;
use crate::locale::zh::words::SCALES;
use crate::syntax::lookahead::is_blank;
use crate::syntax::numeral::{Numeral, is_json_number, respelled};

/// The number that `text` gives in the declared unit, in JSON's spelling.
pub(crate) fn quantity(text: &str, declared: Option<&str>) -> Option<(String, Coercion)> {
    let text = narrow(text.trim_matches(is_blank));
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (in_yuan, unsigned) = match unsigned.strip_prefix(['¥', '￥']) {
        Some(amount) => (true, amount.trim_start()),
        None => (false, unsigned),
    };
    let (digits, suffix) = unsigned.split_at(number_len(unsigned));
    let number = plain_number(&format!("{sign}{digits}"))?;
    let suffix = suffix.trim_start();
    if suffix.is_empty() && !in_yuan {
        return Some((number, Coercion::Number));
    }
    let places = places(suffix, in_yuan, &narrow(declared?.trim()))?;
    Some((Numeral::of(&number).shifted(places), Coercion::Unit))
}

/// `text` with full-width digits, letters and signs as ASCII.
pub(crate) fn narrow(text: &str) -> String {
    let narrowed = text.chars().map(|c| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        '−' => '-',
        _ => c,
    });
    narrowed.collect()
}

fn number_len(text: &str) -> usize {
    let sign = usize::from(text.starts_with('-'));
    let digits = |from: usize| {
        from + text[from..].bytes().take_while(|b| b.is_ascii_digit() || b"._,".contains(b)).count()
    };
    let mantissa = digits(sign);
    match text.as_bytes()[mantissa..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits(mantissa + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(mantissa + 2),
        _ => mantissa,
    }
}

fn plain_number(text: &str) -> Option<String> {
    let (sign, size) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (whole, fraction) = size.split_at(size.find(['.', 'e', 'E']).unwrap_or(size.len()));
    let mut groups = whole.split(',');
    let first = groups.next()?;
    let is_grouped =
        (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|group| group.len() == 3);
    if whole.contains(',') && (!is_grouped || whole.contains('_')) {
        return None;
    }
    let mut whole = whole.replace(',', "");
    // "03" is a month or a floor.
    let zeros = whole.len() - whole.trim_start_matches('0').len();
    whole.drain(..zeros.min(whole.len().saturating_sub(1)));
    let number = format!("{sign}{whole}{fraction}");
    if is_json_number(&number) { Some(number) } else { respelled(&number) }
}

/// How many places the point moves from what was written to the declared unit.
fn places(suffix: &str, in_yuan: bool, declared: &str) -> Option<i64> {
    let (declared_power, base) = scale_and_base(declared);
    // A leading ¥ stands for the 元 that a base unit starts with.
    let after_yuan = if in_yuan { Some(base.strip_prefix('元')?) } else { None };
    let with_base = [Some(base).filter(|base| !base.is_empty()), after_yuan]
        .into_iter()
        .flatten()
        .find_map(|base| power(suffix.strip_suffix(base)?.trim_end()));
    // "2.47万" where 亿元 is declared may be 2.47万元 or 2.47万亿元.
    // So may "5千" in 千克, or in any unit that has a scale in it which is not understood.
    let has_other_scale = || {
        mentions(base).any(|mention| mention.scale.is_some_and(|scale| scale != 0))
            || base.starts_with(['千', '百', '兆'])
    };
    let alone =
        || power(suffix).filter(|power| !suffix.is_empty() && *power >= declared_power && !has_other_scale());
    Some(with_base.or_else(alone)? - declared_power)
}

fn power(word: &str) -> Option<i64> {
    let scale = SCALES.iter().find(|(scale, _)| *scale == word);
    scale.map(|(_, power)| *power).or(word.is_empty().then_some(0))
}

fn scale_and_base(unit: &str) -> (i64, &str) {
    let split = SCALES.iter().find_map(|(word, power)| Some((*power, unit.strip_prefix(word)?)));
    // 千克 and 百分点 are base units.
    let is_scaled = mentions(unit)
        .next()
        .is_some_and(|first| first.span.start == 0 && first.unit.is_some() && first.scale != Some(0));
    split.filter(|(power, _)| *power > 3 || is_scaled).unwrap_or((0, unit))
}
