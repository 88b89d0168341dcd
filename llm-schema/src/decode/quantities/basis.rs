//! What a number is counted for or out of: a span of time, a measure, a whole or a hundred.

use std::borrow::Cow;

use super::{Quantities, period};
use crate::decode::units::quantity;
use crate::locale::figures::before_word;
use crate::locale::measures::{Label, Measure, leading_label};
use crate::locale::units::{Dimension, Mention, leading_unit, mentions};
use crate::locale::words::{self, Sense, is_han};
use crate::locale::zh::numerals::is_numeral;
use crate::locale::zh::words::PERIODIC_NOUNS;

/// Whether the text before a unit makes a rate of it.
pub(in crate::decode) fn ends_in_per(before: &str) -> bool {
    before.ends_with(['/', '每']) || before_word(before.trim_end(), &["per"]).is_some()
}

/// Whether a remark is just a count of periods and a word for their sum: 三个月合计, "12-month total".
pub(in crate::decode) fn sums_periods(remark: &str) -> bool {
    let span = remark.trim_start_matches(|c: char| c.is_ascii_digit() || is_numeral(c));
    let count = &remark[..remark.len() - span.len()];
    !matches!(count, "" | "1" | "一") && {
        let span = span.trim_start_matches([' ', '-']);
        leading_unit(span).is_some_and(|(unit, len)| {
            let rest = span[len..].trim_start_matches([' ', '的']);
            unit.dimension == Dimension::Time && (rest == "total" || words::means(rest, Sense::Whole))
        })
    }
}

/// Whether a remark is one such as "per dozen", "per case of 24" or "for 12 units".
fn names_batch(remark: &str) -> bool {
    let counted = || {
        Some(
            remark
                .strip_prefix("for ")?
                .split_once(' ')
                .filter(|(_, noun)| matches!(*noun, "units" | "items" | "pieces"))?
                .0,
        )
    };
    remark.strip_prefix("per ").or_else(counted).is_some_and(|batch| {
        let count = batch.rsplit(" of ").next().unwrap_or_default();
        batch == "dozen" || count.parse::<u32>().is_ok_and(|count| count > 1)
    })
}

pub(in crate::decode) fn names_decimal(remark: &str) -> bool {
    matches!(remark, "decimal" | "ratio" | "小数")
}

impl Quantities<'_> {
    pub fn is_own_period(&self, mention: &Mention) -> bool {
        period(mention).is_some_and(|period| self.periods.contains(&period))
    }

    /// Whether a remark says that a sum or a rate is for another span of time than its field's: 年薪 or "per hour" beside 月薪.
    pub fn are_for_other_period(&self, remark: &str) -> bool {
        // Only before such a noun is 时 an hour.
        let remark =
            &*remark.strip_prefix('时').map_or(Cow::from(remark), |rest| format!("小时{rest}").into());
        let is_basis = |mention: &Mention| {
            let (before, after) = (&remark[..mention.span.start], &remark[mention.span.end..]);
            let is_all = before.ends_with(['全', '整'])
                || [" whole ", " full ", " entire "].iter().any(|word| before.ends_with(word));
            let is_rate = ends_in_per(before) || is_all || matches!(before, "按" | "一" | "半");
            let after = after.strip_prefix('的').unwrap_or(after);
            let is_noun = |c| self.periodic_nouns.contains(&c) || PERIODIC_NOUNS.contains(c);
            !after.starts_with(is_han) && (is_rate || before.is_empty() && after.is_empty())
                || before == "按" && after.starts_with(['计', '算'])
                || after.starts_with(is_noun) && after.chars().take_while(|c| is_han(*c)).nth(2).is_none()
        };
        // With a figure or the field's own span, it shows the working.
        let is_other = || {
            !remark.contains(char::is_numeric)
                && !mentions(remark).any(|mention| self.is_own_period(&mention))
                && mentions(remark).any(|mention| period(&mention).is_some() && is_basis(&mention))
        };
        (self.are_money() || self.are_percent())
            && !self.periods.is_empty()
            && (is_other() || sums_periods(remark))
    }

    /// Whether a remark calls a total the price for each measure, as 每平米单价 does beside 总价, or a rate the total.
    pub fn have_other_basis(&self, remark: &str) -> bool {
        let names_total = words::starts_with(remark, Sense::Whole) && !remark.contains(['/', '÷']);
        let is_other = self.are_money() && self.are_at_other_rate(remark)
            || self.has_rate && !self.has_total && names_total;
        // With a figure, it shows the working.
        is_other && !remark.contains(char::is_numeric)
            || self.has_rate && self.are_money() && names_batch(remark)
    }

    fn are_at_other_rate(&self, remark: &str) -> bool {
        let rate = remark.strip_prefix(['每', '按']).or(remark.strip_prefix("per "));
        let rate = rate.or(remark.split_once('/').map(|(_, measure)| measure));
        let measure = rate.and_then(leading_unit).map(|(unit, _)| unit.dimension);
        let names_rate =
            measure.is_some_and(|kind| kind != Dimension::Time) || words::means(remark, Sense::Each);
        // A rent for the month is one for the whole area, for every night and for everyone.
        let is_for_part = measure == Some(Dimension::Area) && !self.has_rate
            || rate.is_some_and(|span| span == "night" || span.ends_with('晚'))
            || matches!(rate, Some("人" | "person")) && !self.has_rate;
        self.has_total && names_rate || !self.periods.is_empty() && is_for_part
    }

    /// Whether a unit counts other things than a declared one does: 万户 beside 万人.
    pub fn count_other_things(&self, unit: &str) -> bool {
        // 个 and 件 count anything.
        let kind = |unit: &str| match leading_label(unit) {
            (Label { measure: Some(kind @ Measure::Count(_)), .. }, len)
                if len == unit.len() && !unit.ends_with(['个', '件']) =>
            {
                Some(kind)
            }
            _ => None,
        };
        // Visits are loosely called people.
        let is_for_visits = || {
            self.texts.iter().any(|own| {
                own.strip_suffix('次').is_some_and(|people| people.ends_with('人') && unit.ends_with('人'))
            })
        };
        let mut declared = self.texts.iter().filter_map(|own| kind(own)).peekable();
        !self.has_plain
            && declared.peek().is_some()
            && !is_for_visits()
            && kind(unit).is_some_and(|said| declared.all(|own| own != said))
    }

    /// Whether a remark says that a percentage is written as another kind of fraction.
    pub fn are_other_fraction(&self, remark: &str, value: &str) -> bool {
        // 千分之五 explains 0.5, and changes 5.
        let figure = remark.split_once("分之").and_then(|(_, figure)| quantity(figure, None));
        let is_converted = figure.is_some_and(|(figure, _)| figure.parse::<f64>().ok() != value.parse().ok());
        // Beside a larger number, "decimal" only tells its type.
        let is_decimal = value.starts_with("0.") && names_decimal(remark);
        !is_converted && self.are_percent() && (is_decimal || words::starts_with(remark, Sense::Fraction))
    }
}
