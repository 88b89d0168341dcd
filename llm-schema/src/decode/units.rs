//! Numbers written as text, with Chinese numerals, scale words and units. Conversion only moves the
//! decimal point, so it is exact.

use crate::error::change::Coercion;
use crate::locale::units::{Dimension, Mention, Unit, is_mention, leading_unit, mentions, whole_unit};
use crate::locale::zh::money;
use crate::locale::zh::numerals::{self, Figure, Form, Measure};
use crate::locale::zh::words::SCALES;
use crate::syntax::lookahead::is_blank;
use crate::syntax::numeral::{Numeral, is_json_number, respelled};

/// The number that `text` gives in the declared unit, in JSON's spelling.
pub(crate) fn quantity(text: &str, declared: Option<&str>) -> Option<(String, Coercion)> {
    let text = narrow(text.trim_matches(is_blank));
    // After a digit, a point may be what is left of a fraction.
    let is_point =
        text.strip_suffix('.').is_some_and(|rest| rest.trim_end().ends_with(|c: char| c.is_ascii_digit()));
    in_unit(&text, declared).or_else(|| in_unit(before_full_stop(&text).filter(|_| !is_point)?, declared))
}

/// Chinese numerals as the plain digits that a model would write for them.
pub(crate) fn numerals_in_digits(text: &str) -> Option<String> {
    Some(quantity(text, None)?.0.parse::<f64>().ok()?.to_string())
}

/// The text before a closing full stop. Several stops are an ellipsis.
pub(super) fn before_full_stop(text: &str) -> Option<&str> {
    const STOPS: [char; 3] = ['。', '｡', '.'];
    Some(text.strip_suffix(STOPS)?.trim_end()).filter(|rest| !rest.ends_with(STOPS))
}

fn in_unit(text: &str, declared: Option<&str>) -> Option<(String, Coercion)> {
    let alone = figure(text);
    if let Some(Figure { number, scale: 0, form: Form::Digits, measure: Measure::Unstated }) = alone {
        return Some((number, Coercion::Number));
    }
    let Some(declared) = declared else {
        // "4万" may be 4 in a unit that the field does not state. In 四万, the 万 is part of the numeral.
        let figure =
            alone.filter(|figure| figure.measure == Measure::Unstated && figure.form != Form::Digits)?;
        return Some((in_power(&figure, 0), Coercion::Number));
    };
    let declared = narrow(declared.trim());
    if may_group_by_point(text, &declared) {
        return None;
    }
    let (power, base) = scale_and_base(&declared);
    let number = with_base(text, power, base)
        .or_else(|| alone.as_ref().and_then(|figure| without_base(figure, power, base)))
        .or_else(|| alone.as_ref().and_then(|figure| ratio(figure, &declared)))
        .or_else(|| in_currency(text, &declared))?;
    Some((number, Coercion::Unit))
}

/// Whether the text is a sum such as `12.500 €`, which is 12,500 where that currency is at home.
fn may_group_by_point(text: &str, declared: &str) -> bool {
    let digits = text.trim_matches(|c: char| !c.is_ascii_digit());
    let has_group = digits.split_once('.').is_some_and(|(whole, group)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && group.len() == 3
    });
    let is_point_decimal = |unit| ["CNY", "USD", "GBP"].iter().any(|name| whole_unit(name) == unit);
    // Only a currency's name leaves the scale open.
    let is_currency = |mention: Mention| mention.scale.is_none() && !is_point_decimal(mention.unit);
    has_group && is_mention(declared) && mentions(declared).chain(mentions(text)).all(is_currency)
}

/// The figure that is all of `text`. Digits may be in any spelling that a bare number may.
fn figure(text: &str) -> Option<Figure> {
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (digits, suffix) = unsigned.split_at(number_len(unsigned));
    if let Some(scale) = power(suffix.trim_start()).filter(|_| !digits.is_empty()) {
        let number = plain_number(&format!("{sign}{digits}"))?;
        return Some(Figure { number, scale, form: Form::Digits, measure: Measure::Unstated });
    }
    let figure = numerals::read(unsigned)?;
    if sign == "-" { negated(figure) } else { Some(figure) }
}

/// None if the figure has a minus already.
fn negated(figure: Figure) -> Option<Figure> {
    (!figure.number.starts_with('-')).then(|| Figure { number: format!("-{}", figure.number), ..figure })
}

/// How many times the figure holds ten to the power of `power`.
fn in_power(figure: &Figure, power: i64) -> String {
    Numeral::of(&figure.number).shifted(figure.scale - power)
}

/// A figure and the declared base unit: "21890000人" in 万人.
fn with_base(text: &str, power: i64, base: &str) -> Option<String> {
    let figure = figure(text.strip_suffix(base).filter(|_| !base.is_empty())?.trim_end())?;
    // 十万零五千克 may be 100005 千克 or 105000 克.
    let may_own_scale = base.starts_with(['千', '百'])
        && figure.scale == 0
        && matches!(figure.form, Form::Spelled { largest: 4.. });
    (figure.measure == Measure::Unstated && !may_own_scale).then(|| in_power(&figure, power))
}

/// A figure with no unit, which either counts the declared unit or brings its own scale.
fn without_base(figure: &Figure, power: i64, base: &str) -> Option<String> {
    // "5千" in 千克 may be 5 or 5000, as in any unit that has a scale in it which is not understood.
    let has_other_scale = mentions(base).any(|mention| mention.scale.is_some_and(|scale| scale != 0))
        || base.starts_with(['千', '百', '兆']);
    let is_scaled = power > 0 || has_other_scale;
    let power = match (figure.form, figure.scale) {
        _ if figure.measure != Measure::Unstated => return None,
        _ if !is_scaled => 0,
        // 三十八 is 38 of the unit, but 一万零五百一十 in 万元 may be 1.051.
        (Form::Spelled { largest }, 0) if largest < power.max(4) => 0,
        (Form::Digits, 0) => 0,
        // 五千 in 千元 may be 5 or 5000.
        (Form::Spelled { .. }, ..4) => return None,
        // "2.47万" in 亿元 may be 2.47万元 or 2.47万亿元.
        (_, scale) if scale >= power && !has_other_scale => power,
        _ => return None,
    };
    Some(in_power(figure, power))
}

/// 百分之十三 in % or ‰.
fn ratio(figure: &Figure, declared: &str) -> Option<String> {
    let power = match leading_unit(declared).filter(|(_, len)| *len == declared.len())?.0 {
        Unit::PERCENT => -2,
        Unit::PER_MILLE => -3,
        _ => return None,
    };
    (figure.measure == Measure::Ratio).then(|| in_power(figure, power))
}

/// A declared unit that starts with a currency: 万元/平米.
struct Price<'a> {
    declared: &'a str,
    power: i64,
    currency: Unit,
    /// What follows the currency.
    per: &'a str,
}

/// An amount of the declared currency, by any of its names. A contract gives it twice, as in
/// `壹万元整(¥10,000.00)`, and then both have to agree.
fn in_currency(text: &str, declared: &str) -> Option<String> {
    let first = mentions(declared).next().filter(|first| first.span.start == 0)?;
    let currency = first.unit.filter(|unit| unit.dimension == Dimension::Money)?;
    let price =
        Price { declared, power: first.scale.unwrap_or(0), currency, per: &declared[first.span.end..] };
    price.read(text).or_else(|| {
        let inner = text.strip_suffix(')')?;
        // A label may have parentheses of its own, so the last two are tried.
        inner.rmatch_indices('(').take(2).find_map(|(at, _)| {
            let (first, second) =
                (price.read(inner[..at].trim_end())?, price.read(inner[at + 1..].trim_end())?);
            let has_more_places = Numeral::of(&second).places() > Numeral::of(&first).places();
            Numeral::of(&first).equals(Numeral::of(&second)).then_some(if has_more_places {
                second
            } else {
                first
            })
        })
    })
}

impl Price<'_> {
    fn read(&self, text: &str) -> Option<String> {
        let stated = text.strip_suffix(self.per);
        let amount = money::amount(stated.unwrap_or(text).trim_end(), self.currency);
        let coin = money::coin(amount.number).map(|(count, scale)| Figure {
            number: count.to_string(),
            scale,
            form: Form::Digits,
            measure: Measure::Yuan,
        });
        let figure = coin.or_else(|| figure(amount.number))?;
        let figure = if amount.negative { negated(figure)? } else { figure };
        let is_named = match figure.measure {
            Measure::Unstated => amount.is_named_before || amount.is_named_after,
            Measure::Yuan if self.currency == Unit::YUAN => true,
            _ => return None,
        };
        let (power, base) = scale_and_base(self.declared);
        match stated {
            Some(_) if is_named => Some(in_power(&figure, self.power)),
            Some(_) if self.per.is_empty() => without_base(&figure, power, base),
            // "¥6.5万" says as much as "6.5万". "6.5万元" may be a total, where a rate is declared.
            None if figure.scale > 0 && !amount.is_named_after => without_base(&figure, power, base),
            _ => None,
        }
    }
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
