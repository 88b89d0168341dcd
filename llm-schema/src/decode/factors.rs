//! A power of ten by which a remark would have a number multiplied or divided.

use super::powers::{figure_starts, is_large, is_near, leading_power};
use super::quantities::Quantities;
use crate::locale::figures::{HEDGES_BEFORE, before_word};
use crate::locale::units::{Dimension, Mention, leading_mention, whole_unit};
use crate::locale::words::{self, Sense, has_words};
use crate::schema::graph::Graph;
use crate::syntax::lexer::Budget;
use crate::syntax::markup::{text_ending, text_within};

/// No more bytes on each side of a figure are searched, which keeps the time linear.
const LONGEST_CLAUSE: usize = 128;
const CLAUSE_ENDS: [char; 9] = [',', '，', ';', '；', '。', '(', '（', ')', '）'];

/// A power of ten in a remark, with the text on each side.
pub(super) struct Factor<'t> {
    pub scale: Mention,
    pub figure: &'t str,
    lead: &'t str,
    rest: &'t str,
}

impl<'t> Factor<'t> {
    fn at(remark: &'t str, start: usize) -> Option<Self> {
        let (lead, from_figure) = remark.split_at(start);
        let scale = leading_power(from_figure)?;
        let (figure, rest) = from_figure.split_at(scale.span.end);
        Some(Self { scale, figure, lead, rest })
    }

    /// A remark's only figure, since with a second one it shows a calculation. None if the remark says
    /// that it has been applied, or need not be.
    pub fn of(remark: &'t str) -> Option<Self> {
        let factor = Self::at(remark, figure_starts(remark).next()?)?;
        let is_settled = || factor.is_said(Sense::Applied) || factor.is_said(Sense::Needless);
        // 已缩小1万倍 is done, but still leaves the number in another unit.
        (!factor.rest.contains(char::is_numeric) && (factor.is_ratio() || !is_settled())).then_some(factor)
    }

    /// Each one that is large enough to be a scale, with only the text near it.
    pub fn all_large(remark: &'t str) -> impl Iterator<Item = Self> {
        let near = |Self { scale, figure, lead, rest }| Self {
            scale,
            figure,
            lead: text_ending(lead, LONGEST_CLAUSE),
            rest: text_within(rest, LONGEST_CLAUSE),
        };
        let factors = figure_starts(remark).filter_map(|start| Self::at(remark, start));
        factors.filter(|factor| is_large(&factor.scale)).map(near)
    }

    /// Whether the remark says nothing else: `conversion factor: 10000`, 需乘以1万。
    pub fn is_whole_remark(&self) -> bool {
        let belongs = |word: &str| words::senses(word).has_any(&[Sense::Link, Sense::Negation]);
        !has_words(self.rest)
            && (names_factor(self.lead, &belongs) || self.follows_sign() && !has_words(self.lead))
    }

    /// Whether it stands under a label, as a step of the working does not.
    pub fn is_labelled(&self) -> bool {
        self.lead.contains([':', '：', '=', '|'])
    }

    /// Whether it scales a number that the remark is known to be about, whatever else that says.
    pub fn scales_its_subject(&self) -> bool {
        is_large(&self.scale) && (self.is_operand() || self.is_ratio())
    }

    /// Whether it may scale the number that a comment is about, which is `value` if that is known. Beside
    /// a number with a unit it does, unless the comment shows what else it is.
    pub fn may_scale(&self, value: Option<f64>, quantities: &Quantities<'_>, graph: &Graph) -> bool {
        let conflicts = quantities.conflict_with(&self.scale, false);
        if value == Some(self.size()) && !self.is_whole_remark() || self.is_working_for(value) {
            false
        } else if self.is_ratio() {
            conflicts
        } else if !self.is_operand() {
            conflicts && quantities.has_unit() && !self.is_amount(value, quantities, graph)
        } else if self.is_said(Sense::Applied) {
            // Grams divided by 1,000 are kilograms, but no coin is so small.
            conflicts && self.divides() && quantities.are_money()
        } else {
            !self.is_said(Sense::Needless) && (conflicts || self.divides() && quantities.has_unit())
        }
    }

    /// Whether it scales the answer's numbers, in a remark that may be about anything.
    pub fn scales_answer<'g>(&self, graph: &dyn Fn() -> &'g Graph, budget: &Budget) -> bool {
        let clause = self.clause_before();
        let is_key = |word: &str| words::means(word, Sense::Figure) || graph().knows_key(word);
        let has_description = || {
            let mut fields = graph().fields().inspect(|_| budget.spend(8));
            fields.any(|(_, field)| !field.description.is_empty() && clause.contains(&*field.description))
        };
        let names_number =
            || words::split(clause).any(is_key) || clause.len() <= LONGEST_CLAUSE && has_description();
        if !is_large(&self.scale) {
            return self.is_whole_remark() && words::any_means(self.lead, Sense::Scaling);
        }
        self.is_whole_remark() || self.is_operand() && !has_words(self.rest) && names_number()
    }

    fn size(&self) -> f64 {
        10f64.powf(self.scale.scale.unwrap_or(0) as f64)
    }

    fn clause_before(&self) -> &'t str {
        self.lead.rsplit(CLAUSE_ENDS).next().unwrap_or_default()
    }

    /// Whether the clause has a phrase of this sense before it.
    fn is_said(&self, sense: Sense) -> bool {
        let clause = self.clause_before().to_ascii_lowercase();
        words::all(sense).any(|phrase| clause.contains(phrase))
    }

    /// Whether it turns an earlier figure into the value, give or take rounding.
    fn is_working_for(&self, value: Option<f64>) -> bool {
        let mut earlier = figure_starts(self.lead).filter_map(|start| {
            let digits = self.lead[start..].split(|c| !matches!(c, '0'..='9' | '.' | ',')).next()?;
            digits.trim_end_matches(['.', ',']).replace(',', "").parse::<f64>().ok()
        });
        let is_value = |result: f64| value.is_none_or(|value| (result - value).abs() <= value / 100.0);
        !self.follows_one() && earlier.any(|own| is_value(own * self.size()) || is_value(own / self.size()))
    }

    /// Whether it is an amount of its own: one end of a range, a bound, one near the value, or what a
    /// noun or a unit names.
    fn is_amount(&self, value: Option<f64>, quantities: &Quantities<'_>, graph: &Graph) -> bool {
        let before = self.clause_before();
        let after = self.rest.split(CLAUSE_ENDS).next().unwrap_or_default().trim_start();
        let unit = leading_mention(after);
        let last = words::split(before).filter(|word| !words::means(word, Sense::Link)).last();
        let is_cued = last.is_some_and(|word| words::means(word, Sense::UnitCue));
        // "per 1000 pieces", "in 1000s", and 1000元 alone give a unit a scale.
        let is_in_own_unit = !has_words(before) && unit.as_ref().is_some_and(|unit| quantities.include(unit));
        if is_cued && unit.is_some() || is_in_own_unit || words::any_means(before, Sense::Unit) {
            return false;
        }
        let is_near_value = value.is_some_and(|value| is_near(value, self.size()));
        let is_named = |word: &str| {
            words::names_amount(word)
                || whole_unit(word).is_some_and(|unit| unit.dimension == Dimension::Count)
                || words::senses(word).has_any(&[Sense::No, Sense::Negation])
                || graph.knows_key(word)
        };
        let has_scale_word = self.figure.ends_with(|c: char| c.is_alphabetic());
        let is_in_word = before.ends_with(|c: char| c.is_ascii_alphabetic() || c == '#');
        unit.is_some()
            || (has_scale_word || is_near_value) && last.is_some() && !is_cued
            || before.ends_with(['$', '¥', '￥', '€', '£'])
            || is_in_word
            || before.contains(char::is_numeric)
            || after.contains(char::is_numeric)
            || before_word(before.trim_end(), HEDGES_BEFORE).is_some()
            || last.is_some_and(is_named)
            || words::split(after).next().is_some_and(words::names_amount)
    }

    fn is_operand(&self) -> bool {
        self.follows_sign() || words::any_means(self.lead, Sense::Factor)
    }

    fn divides(&self) -> bool {
        self.lead.trim_end().ends_with('÷') || words::any_means(self.clause_before(), Sense::Division)
    }

    fn follows_sign(&self) -> bool {
        let lead = self.lead.trim_end();
        let last_word = lead.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        // Two asterisks are emphasis.
        lead.ends_with(['×', '÷', '乘', '*']) && !lead.ends_with("**") || matches!(last_word, "x" | "times")
    }

    /// As in `1:10000`.
    fn follows_one(&self) -> bool {
        let left = self.lead.trim_end().strip_suffix([':', '：', '=']).map(str::trim_end);
        left.and_then(|left| left.strip_suffix('1')).is_some_and(|rest| !rest.ends_with(char::is_numeric))
    }

    fn is_ratio(&self) -> bool {
        self.figure.ends_with('倍') || self.follows_one()
    }
}

/// Whether a name is one such as `scale_factor`, and not `risk_factor`. It may also have words that `belongs` takes.
pub(super) fn names_factor(name: &str, belongs: &dyn Fn(&str) -> bool) -> bool {
    use Sense::{Factor, FactorQualifier, Scaling, Unit, UnitQualifier};
    let senses = [Factor, FactorQualifier, Scaling, Unit, UnitQualifier];
    words::any_means(name, Factor)
        && words::split(name).all(|word| words::senses(word).has_any(&senses) || belongs(word))
}

/// Whether a name is one such as `price_exp`, `pow10` or `zeros`, and not `power`, which has other senses.
pub(super) fn names_exponent(name: &str, is_field: &dyn Fn(&str) -> bool) -> bool {
    let is_exponent = |word: &&str| words::means(word, Sense::Exponent);
    let belongs = |word: &str| matches!(word, "10" | "ten" | "of" | "的") || is_field(word);
    let mut others = words::split(name).filter(|word| !is_exponent(word)).peekable();
    words::any_means(name, Sense::Exponent)
        && (others.peek().is_some() || words::means(name, Sense::Zeros))
        && others.all(belongs)
}

/// Whether the value is too large for a weight, so that any word for a factor in the key makes it a scale.
pub(super) fn is_large_factor_member(key: &str, value: &str) -> bool {
    let is_large = value.parse::<f64>().is_ok_and(|number| number >= 1000.0);
    is_large && words::any_means(key, Sense::Factor)
}
