//! A power of ten by which a remark would have a number multiplied or divided.

use super::quantities::multiplier;
use crate::locale::units::Mention;
use crate::locale::words::{self, Sense, has_words};
use crate::schema::graph::Graph;
use crate::syntax::lexer::Budget;

/// A figure with more characters is not tried as a power of ten.
const LONGEST_FIGURE: usize = 16;
/// A longer clause is not searched for each field's description, which keeps the time linear.
const LONGEST_CLAUSE: usize = 128;

/// A remark's only figure, with the text on each side. With a second one, the remark shows a calculation.
pub(super) struct Factor<'t> {
    pub scale: Mention,
    pub figure: &'t str,
    lead: &'t str,
    rest: &'t str,
}

impl<'t> Factor<'t> {
    /// None if the remark says that it has been applied, or need not be.
    pub fn of(remark: &'t str) -> Option<Self> {
        let starts_figure = |&(at, c): &(usize, char)| match c {
            '一' | '十' => words::scales().any(|(word, _)| remark[at + c.len_utf8()..].starts_with(word)),
            _ => c.is_ascii_digit(),
        };
        let (lead, from_figure) = remark.split_at(remark.char_indices().find(starts_figure)?.0);
        // Most figures are ruled out here, which spares parsing each of their prefixes.
        if from_figure.starts_with(|c| matches!(c, '2'..='9')) {
            return None;
        }
        let ends = from_figure.char_indices().take(LONGEST_FIGURE).map(|(at, c)| at + c.len_utf8());
        let (end, scale) = ends.filter_map(|end| Some((end, power_of_ten(&from_figure[..end])?))).last()?;
        let (figure, rest) = from_figure.split_at(end);
        let factor = Self { scale, figure: figure.trim_end_matches([' ', '.', ',']), lead, rest };
        // 已缩小1万倍 is done, but still leaves the number in another unit.
        let is_due = || factor.is_ratio() || !is_settled(lead);
        (!rest.contains(char::is_numeric) && is_due()).then_some(factor)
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
        is_large_factor(&self.scale) && (self.is_operand() || self.is_ratio())
    }

    /// Whether it scales the answer's numbers, in a remark that may be about anything.
    pub fn scales_answer<'g>(&self, graph: &dyn Fn() -> &'g Graph, budget: &Budget) -> bool {
        let clause = self.lead.rsplit([',', '，', ';', '；', '。']).next().unwrap_or_default();
        let is_key = |word: &str| words::means(word, Sense::Figure) || graph().knows_key(word);
        let has_description = || {
            let mut fields = graph().fields().inspect(|_| budget.spend(8));
            fields.any(|(_, field)| !field.description.is_empty() && clause.contains(&*field.description))
        };
        let names_number =
            || words::split(clause).any(is_key) || clause.len() <= LONGEST_CLAUSE && has_description();
        is_large_factor(&self.scale)
            && (self.is_whole_remark() || self.is_operand() && !has_words(self.rest) && names_number())
    }

    fn is_operand(&self) -> bool {
        self.follows_sign() || words::any_means(self.lead, Sense::Factor)
    }

    fn follows_sign(&self) -> bool {
        let lead = self.lead.trim_end();
        let last_word = lead.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        // Two asterisks are emphasis.
        lead.ends_with(['×', '÷', '乘', '*']) && !lead.ends_with("**") || matches!(last_word, "x" | "times")
    }

    fn is_ratio(&self) -> bool {
        self.figure.ends_with('倍')
    }
}

fn is_settled(lead: &str) -> bool {
    let lead = lead.to_ascii_lowercase();
    words::all(Sense::Settled).any(|phrase| lead.contains(phrase))
}

/// Whether a name is one such as `scale_factor`, and not `risk_factor`. It may also have words that `belongs` takes.
pub(super) fn names_factor(name: &str, belongs: &dyn Fn(&str) -> bool) -> bool {
    let senses = [Sense::Factor, Sense::FactorQualifier, Sense::Unit, Sense::UnitQualifier];
    words::any_means(name, Sense::Factor)
        && words::split(name).all(|word| words::senses(word).has_any(&senses) || belongs(word))
}

/// Whether the value is too large for a weight, so that any word for a factor in the key makes it a scale.
pub(super) fn is_large_factor_member(key: &str, value: &str) -> bool {
    let is_large = value.parse::<f64>().is_ok_and(|number| number >= 1000.0);
    is_large && words::any_means(key, Sense::Factor)
}

/// Whether a remark gives a scale as a count of zeros: 省略四个零.
pub(super) fn counts_zeros(remark: &str) -> bool {
    words::all(Sense::Zeros).any(|phrase| remark.contains(phrase))
}

/// The scale that a factor stands for: `10,000`, `0.001`, `10^4`, `10⁴`, `10k`, 一万倍.
/// 0.1 and 10 stand for none, since they are weights far more often.
pub(super) fn power_of_ten(text: &str) -> Option<Mention> {
    let figure = text.trim_end_matches('倍');
    let mut scales = words::scales().chain([("k", 3)]);
    let scaled = scales.find_map(|(word, scale)| Some((figure.strip_suffix(word)?, scale)));
    let (digits, of_word) = scaled.unwrap_or((figure, 0));
    let of_digits = || {
        let number: f64 = digits.replace([',', ' '], "").parse().ok()?;
        format!("{number:e}").strip_prefix("1e")?.parse::<i64>().ok()
    };
    let of_superscript = || {
        let exponent: char = digits.strip_prefix("10")?.parse().ok()?;
        "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip(0..).find_map(|(digit, power)| (digit == exponent).then_some(power))
    };
    let of_numeral = (of_word > 0 && matches!(digits, "" | "一")).then_some(0);
    let scale =
        of_numeral.or_else(of_digits).or_else(of_superscript).or_else(|| multiplier(digits)?.scale)?;
    ((scale + of_word).abs() > 1).then_some(Mention {
        span: 0..text.len(),
        scale: Some(scale + of_word),
        unit: None,
    })
}

/// Whether it is surely a scale, where 0.01 or 100 is more often a weight or a statistic.
pub(super) fn is_large_factor(factor: &Mention) -> bool {
    factor.scale >= Some(3)
}
