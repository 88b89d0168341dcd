//! The units of a schema's numbers, and whether another unit would change them.

mod basis;

use std::collections::HashSet;

pub(super) use self::basis::{ends_in_per, names_decimal, sums_periods};
use super::unit_names::{is_plain_chinese, is_symbol, possible_unit};
use crate::locale::currencies::other_currencies;
use crate::locale::figures::starts_with_word;
use crate::locale::unit_parts::spells_out;
use crate::locale::units::{
    Dimension, Mention, Unit, differ_by_case, is_mention, mentions, mentions_in_prose, whole_unit,
};
use crate::locale::words::{self, Sense, is_han};
use crate::schema::graph::{Graph, Type};
use crate::schema::names::alike;
use crate::schema::rule;
use crate::schema::shape::{Field, Shape};
use crate::syntax::lexer::Budget;

/// The units of the numbers that a remark may be about.
#[derive(Default)]
pub(crate) struct Quantities<'g> {
    /// Each distinct one once, as its field declares it or its description names it.
    declared: Vec<Declared>,
    texts: HashSet<&'g str>,
    /// The spans of time that their descriptions name, as 月租金 does.
    periods: HashSet<Unit>,
    /// What those descriptions call the amount: the 租 of 月租金.
    periodic_nouns: HashSet<char>,
    /// One of the descriptions calls its number a total.
    has_total: bool,
    /// One of them calls its number that for each of something: "energy per serving", 单价.
    has_rate: bool,
    /// One of the numbers has no unit that is understood.
    has_plain: bool,
}

#[derive(PartialEq)]
struct Declared {
    mention: Mention,
    /// It is one part of a unit such as 万元/平米.
    is_part: bool,
}

impl Declared {
    fn is_money(&self) -> bool {
        self.mention.is_of(Dimension::Money)
    }
}

/// The rules of the numbers that a field of this type holds, if it holds numbers.
fn number_rules<'g>(ty: Type<'g>, field: &'g Field) -> Option<Vec<&'g [rule::Rule]>> {
    let newtypes = |ty: Type<'g>| {
        ty.layers().filter(|layer| layer.shape().is_wrapper()).flat_map(|layer| layer.shape().bodies())
    };
    let mut rules: Vec<_> = newtypes(ty).map(|body| &*body.fields[0].rules).chain([&*field.rules]).collect();
    let mut holder = ty;
    if matches!(ty.core().shape(), Shape::List(_) | Shape::Map) {
        holder = ty.core().child(0);
        rules = rules
            .into_iter()
            .map(rule::for_items)
            .chain(newtypes(holder).map(|body| &*body.fields[0].rules))
            .collect();
    }
    holder.same_level().any(|ty| ty.shape().is_number()).then_some(rules)
}

fn period(mention: &Mention) -> Option<Unit> {
    mention.unit.filter(|unit| unit.dimension == Dimension::Time)
}

impl<'g> Quantities<'g> {
    pub fn of(fields: impl Iterator<Item = (Type<'g>, &'g Field)>) -> Self {
        let mut all = Self::default();
        for (ty, field) in fields {
            let Some(rules) = number_rules(ty, field) else { continue };
            let unit = rules.into_iter().find_map(rule::unit);
            let found: Vec<_> = match unit {
                Some(unit) => mentions(unit).chain(other_currencies(unit)).collect(),
                None => mentions_in_prose(&field.description)
                    .chain(mentions(&field.name).filter(|mention| mention.span.len() > 1))
                    .collect(),
            };
            all.texts.extend(unit.map(|unit| &**unit));
            for mention in mentions(&field.description).filter(|mention| period(mention).is_some()) {
                all.periods.extend(mention.unit);
                let noun = field.description[mention.span.end..].chars().next().filter(|c| is_han(*c));
                all.periodic_nouns.extend(noun.into_iter().chain((noun == Some('利')).then_some('息')));
            }
            all.has_total |=
                field.description.starts_with('总') || starts_with_word(&field.description, "total");
            all.has_rate |= [" per ", "unit price", "Unit price", "单价", "人均"]
                .iter()
                .any(|mark| field.description.contains(mark));
            all.has_plain |= found.is_empty();
            for mention in &found {
                let declared =
                    Declared { mention: Mention { span: 0..0, ..*mention }, is_part: found.len() > 1 };
                if !all.declared.contains(&declared) {
                    all.declared.push(declared);
                }
            }
        }
        all
    }

    /// Those of the fields that a remark is surely about. An age is then in years, unless it has a unit.
    pub fn of_subject(fields: impl Iterator<Item = (Type<'g>, &'g Field)>) -> Self {
        let mut has_age = false;
        let mut own = Self::of(
            fields.inspect(|(_, field)| has_age |= *field.name == *"age" || *field.description == *"年龄"),
        );
        if has_age && own.has_plain && !own.has_unit() {
            own.declared.extend(mentions("years").map(|mention| Declared { mention, is_part: false }));
        }
        own
    }

    /// Those of the whole schema.
    pub fn all(graph: &'g Graph, budget: &Budget) -> Self {
        Self::of(graph.fields().inspect(|_| budget.spend(8)))
    }

    pub fn is_empty(&self) -> bool {
        self.declared.is_empty() && !self.has_plain
    }

    pub fn has_unit(&self) -> bool {
        !self.declared.is_empty()
    }

    pub fn are_money(&self) -> bool {
        self.has_unit() && self.declared.iter().all(Declared::is_money)
    }

    /// Whether each of them has a unit of another kind.
    pub fn are_no_money(&self) -> bool {
        !self.has_plain && self.declared.iter().all(|own| own.mention.unit.is_some() && !own.is_money())
    }

    fn are_percent(&self) -> bool {
        self.declared.iter().any(|own| own.mention.unit == Some(Unit::PERCENT))
    }

    /// Whether a name that is written where a unit stands may be another than theirs. Counts and scores have no other
    /// units, and shares and temperatures only those with symbols. Chinese has so few for time, length and data that
    /// each has a known character.
    pub fn may_differ_from(&self, name: &str) -> bool {
        let is_measure = |own: &Declared| match own.mention.unit.map(|unit| unit.dimension) {
            None | Some(Dimension::Count) => false,
            Some(Dimension::Time | Dimension::Length | Dimension::Data) => {
                own.is_part || !is_plain_chinese(name)
            }
            Some(Dimension::Ratio | Dimension::Temperature) => is_symbol(name),
            Some(_) => true,
        };
        let is_spelt_out = || self.texts.iter().any(|own| spells_out(name, own) == Some(true));
        // 分 is a point more often than a cent.
        let differs = || {
            self.declared.iter().any(is_measure)
                && !self.texts.contains("分")
                && !is_spelt_out()
                && self.differ_from(name)
        };
        self.have_other_case(name)
            || !self.texts.iter().any(|own| alike(own, name) || !name.is_ascii() && own.contains(name))
                && (self.texts.iter().any(|own| is_other_symbol(own, name)) || differs())
    }

    pub fn have_dimension(&self, dimension: Dimension) -> bool {
        self.declared.iter().any(|own| own.mention.is_of(dimension))
    }

    /// Whether only its case makes the symbol another than a declared one.
    pub fn have_other_case(&self, symbol: &str) -> bool {
        self.texts.iter().any(|own| differ_by_case(own, symbol))
    }

    /// Whether one of the numbers is money, and none is declared in this currency, which has no entry.
    pub fn has_other_currency(&self, name: &str) -> bool {
        self.declared.iter().any(Declared::is_money) && !self.texts.iter().any(|own| own.contains(name))
    }

    /// Whether one of the numbers has this unit, at any scale.
    pub fn include(&self, said: &Mention) -> bool {
        self.declared.iter().any(|own| own.mention.unit == said.unit)
    }

    /// Whether a name is that of a plain unit for another kind of quantity than any of theirs.
    pub fn are_of_other_kind(&self, name: &str) -> bool {
        whole_unit(name).is_some_and(|unit| !self.have_dimension(unit.dimension))
    }

    /// Whether the numbers have one unit, which is this one.
    pub fn are_in(&self, said: &Mention) -> bool {
        let scale = |mention: &Mention| mention.scale.unwrap_or(0);
        matches!(&self.declared[..], [own] if own.mention.unit == said.unit && scale(&own.mention) == scale(said))
    }

    /// Whether a word such as "imperial" puts a measure in other units.
    pub fn are_in_other_system(&self, word: &str) -> bool {
        use Dimension::{Area, Length, Mass, Temperature, Volume};
        let is_measure = |own: &Declared| {
            own.mention
                .unit
                .is_some_and(|unit| matches!(unit.dimension, Mass | Length | Area | Volume | Temperature))
        };
        words::means(word, Sense::OtherSystem) && self.declared.iter().any(is_measure)
    }

    /// Whether the numbers would mean something else in this unit. `is_one_of_several` is for a
    /// remark that gives each number its own.
    pub fn conflict_with(&self, said: &Mention, is_one_of_several: bool) -> bool {
        let dimension = |mention: &Mention| mention.unit.map(|unit| unit.dimension);
        let is_comparable = |own: &&Declared| {
            said.unit.is_none() || dimension(&own.mention) == dimension(said) || own.mention.unit.is_none()
        };
        let agrees = |own: &Declared| {
            let is_same_unit = said.unit.is_none()
                || own.mention.unit.is_none()
                || own.mention.unit == said.unit
                || dimension(said) == Some(Dimension::Count);
            is_same_unit && said.scale.is_none_or(|scale| scale == own.mention.scale.unwrap_or(0))
        };
        let comparable: Vec<_> = self.declared.iter().filter(is_comparable).collect();
        if comparable.is_empty() {
            return self.has_plain && said.scale.is_some_and(|scale| scale != 0);
        }
        let must_agree = |own: &Declared| !is_one_of_several && !own.is_part;
        !comparable.iter().any(|own| agrees(own))
            || comparable.iter().any(|own| must_agree(own) && !agrees(own))
    }

    /// The name that the table of units has for one that means something only beside these numbers.
    fn spelled_out<'n>(&self, name: &'n str) -> &'n str {
        let has = |dimension| self.have_dimension(dimension);
        match &*name.to_ascii_lowercase() {
            "pound" | "pounds" if has(Dimension::Money) => "GBP",
            "c" if has(Dimension::Temperature) => "°C",
            "f" if has(Dimension::Temperature) => "°F",
            "kph" | "kmh" | "kmph" => "km/h",
            _ => name,
        }
    }

    /// Whether the value of a key such as `unit` is anything but these numbers' unit.
    pub fn differ_from(&self, unit: &str) -> bool {
        let unit = self.spelled_out(unit);
        let said: Vec<_> = mentions(unit).chain(multiplier(unit)).collect();
        if self.is_empty() || self.texts.iter().any(|own| alike(own, unit)) {
            return self.have_other_case(unit);
        }
        let is_understood = said.iter().map(|mention| mention.span.len()).sum::<usize>() * 2 > unit.len();
        let is_factor = unit.len() > 3 && unit.trim_end_matches(".0").trim_end_matches('0') == "1";
        let fits_none = |said: &Mention| {
            said.unit.is_some()
                && self.declared.iter().all(|own| {
                    own.mention.unit.map(|unit| unit.dimension) != said.unit.map(|unit| unit.dimension)
                })
        };
        // 单位 is also an employer or a flat, whose names are longer than a unit's.
        let is_name =
            mentions_in_prose(unit).next().is_none() && unit.contains(is_han) && unit.chars().count() > 4;
        if is_name && !unit.starts_with(|c: char| c.is_ascii_digit()) && possible_unit(unit).is_none() {
            return false;
        }
        // A price in 元 stays one when it is for each 件, or for the month that its description names.
        let is_measure = match &said[..] {
            [only] => {
                only.span.len() == unit.len()
                    && only.scale.is_none_or(|scale| scale == 0)
                    && (only.is_of(Dimension::Count) || self.is_own_period(only))
            }
            _ => unit.eq_ignore_ascii_case("each"),
        };
        if self.are_money() {
            let is_other_period =
                |mention: &Mention| period(mention).is_some() && !self.is_own_period(mention);
            if is_measure || !self.periods.is_empty() && said.iter().any(is_other_period) {
                return !is_measure;
            }
        }
        is_factor
            || self.count_other_things(unit)
            || (!is_understood || !self.has_plain && said.iter().all(fits_none)) && !self.texts.is_empty()
            || is_understood && said.iter().any(|mention| self.conflict_with(mention, said.len() > 1))
    }
}

/// Whether a declared unit that has no entry is a symbol, as `kPa` and 千帕 are and "stars" is not, and the name is
/// not that symbol spelt out.
fn is_other_symbol(declared: &str, name: &str) -> bool {
    let is_symbol = declared.is_ascii() && (declared.len() <= 3 || declared.contains(char::is_uppercase))
        || declared.starts_with(['千', '毫', '兆', '微']);
    let initial = |word: &str| word.chars().next().map(|c| c.to_ascii_lowercase());
    let is_spelt_out = spells_out(name, declared).unwrap_or_else(|| {
        name.len() >= 2 * declared.len() && initial(name) == initial(declared) && !is_mention(name)
    });
    is_symbol && mentions(declared).all(|mention| mention.unit.is_none()) && !is_spelt_out
}

/// `x1000`, `10^4`, `in 000s`, `RMB'000`, or a letter that stands for a scale: `K`, `$MM`, `K RMB`.
pub(super) fn multiplier(text: &str) -> Option<Mention> {
    if let [b'k' | b'K' | b'w' | b'W' | b'M', b' ', ..] = text.as_bytes()
        && whole_unit(&text[2..]).is_some_and(|unit| unit.dimension == Dimension::Money)
    {
        return multiplier(&text[..1]).map(|scale| Mention { span: 0..text.len(), ..scale });
    }
    // Most texts are ruled out by their end.
    text.ends_with(|c| matches!(c, '0'..='9' | ')' | 's' | 'k' | 'K' | 'w' | 'W' | 'M' | 'm' | 'B'))
        .then_some(())?;
    let factor = text.strip_prefix(['x', 'X', '×', '*']).map(str::trim_start);
    let power = ["10^", "10**", "1e"].iter().find_map(|base| factor.unwrap_or(text).strip_prefix(base));
    let zeros = text
        .trim_matches(['(', ')'])
        .trim_start_matches("in ")
        .trim_start_matches(|c: char| c.is_ascii_uppercase() || "$¥￥€£ '’".contains(c))
        .trim_end_matches('s');
    let after_sign = text.trim_start_matches("in ").strip_prefix(['$', '¥', '￥', '€', '£']);
    let scale = match after_sign.unwrap_or(text) {
        _ if power.is_some() => power?.parse::<u8>().ok()?.into(),
        _ if matches!(zeros, "000" | "0000" | "000000") => zeros.len() as i64,
        "k" | "K" => 3,
        "w" | "W" => 4,
        "M" | "MM" => 6,
        "m" | "mm" if after_sign.is_some() => 6,
        "B" if after_sign.is_some() => 9,
        _ => factor?.strip_prefix('1').filter(|zeros| zeros.bytes().all(|b| b == b'0'))?.len() as i64,
    };
    Some(Mention { span: 0..text.len(), scale: Some(scale), unit: None })
}
