//! What each provider's structured output accepts of JSON Schema.

use crate::error::problem::Counted;
use crate::error::schema::{Flaws, joined};
use crate::locale::Remark;
use crate::options::Dialect;
use crate::render::contract::{Contract, Kind, Spec};
use crate::schema::moment::MomentKind;
use crate::schema::rule::Limit;
use crate::schema::shape::TextKind;

impl Dialect {
    /// Whether the remark can be a keyword.
    pub(super) fn has(self, remark: &Remark) -> bool {
        let is_openai = self == Self::OpenAi;
        match remark {
            Remark::OneOf(_) => true,
            _ if self == Self::OpenAiShapeOnly => false,
            Remark::Range(range) => {
                is_openai && !matches!(range.lower.or(range.upper), Some((_, Limit::Moment(_))))
            }
            Remark::MultipleOf(_) => is_openai,
            Remark::Length(length, Counted::Items) => is_openai || length.min <= 1 && length.max.is_none(),
            Remark::Pattern(source) => is_portable(source),
            Remark::Spelling(TextKind::Url) => !is_openai,
            Remark::Spelling(TextKind::Moment(kind)) => {
                matches!(kind, MomentKind::Date | MomentKind::Timestamp)
            }
            Remark::Email | Remark::Spelling(TextKind::Uuid | TextKind::Duration) => true,
            _ => false,
        }
    }

    pub(super) fn requires_all(self) -> bool {
        self != Self::Anthropic
    }

    /// Reports what the dialect cannot express.
    pub(super) fn check(self, contract: &Contract, flaws: &mut Flaws) {
        let mut survey = Survey {
            dialect: self,
            contract,
            flaws,
            seen: vec![Visit::No; contract.definitions.len()],
            counts: [0; 4],
        };
        survey.spec(&contract.root, "", 0);
    }
}

/// Whether a pattern keeps to the syntax that every regex engine shares.
fn is_portable(source: &str) -> bool {
    let source = source.replace("\\\\", "").replace("(?:", "(");
    !["(?", "[[", "&&", "\\p", "\\P", "\\b", "\\B", "\\A", "\\z", "\\x{", "\\u{"]
        .iter()
        .any(|special| source.contains(special))
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    No,
    Under,
    Done,
}

/// What a dialect has a most of.
#[derive(Clone, Copy)]
enum Quota {
    Properties,
    Choices,
    Optionals,
    Unions,
}

const OPENAI_DEPTH: usize = 10;

struct Survey<'a> {
    dialect: Dialect,
    contract: &'a Contract,
    flaws: &'a mut Flaws,
    seen: Vec<Visit>,
    counts: [usize; 4],
}

impl Survey<'_> {
    fn refuse(&mut self, path: &str, what: &str) {
        self.flaws.add(path, format!("the {:?} dialect cannot express {what}", self.dialect));
    }

    fn count(&mut self, quota: Quota, amount: usize, path: &str) {
        let (most, what) = match (quota, self.dialect == Dialect::Anthropic) {
            (Quota::Properties, false) => (5000, "fields"),
            (Quota::Choices, false) => (1000, "allowed values"),
            (Quota::Optionals, true) => (24, "optional fields"),
            (Quota::Unions, true) => (16, "unions"),
            _ => return,
        };
        let before = self.counts[quota as usize];
        self.counts[quota as usize] += amount;
        if before <= most && before + amount > most {
            self.refuse(path, &format!("more than {most} {what}"));
        }
    }

    fn spec(&mut self, spec: &Spec, path: &str, depth: usize) {
        self.count(Quota::Choices, spec.choices().map_or(0, <[_]>::len), path);
        self.count(Quota::Unions, usize::from(spec.is_nullable || matches!(spec.kind, Kind::Union(_))), path);
        self.inside(spec, path, depth);
    }

    fn inside(&mut self, spec: &Spec, path: &str, depth: usize) {
        match &spec.kind {
            Kind::Any => self.refuse(path, "a value of any type; give it a type"),
            Kind::Tuple(_) => self.refuse(path, "a tuple; use a struct with named fields"),
            Kind::Object(object) if object.rest.is_some() => {
                self.refuse(path, "a map; use a list of structs with a key and a value")
            }
            Kind::Object(_) if depth == OPENAI_DEPTH && self.dialect.requires_all() => {
                self.refuse(path, &format!("more than {OPENAI_DEPTH} levels of objects"));
            }
            Kind::Object(object) => {
                for property in &object.properties {
                    let path = joined(path, &property.name);
                    self.count(Quota::Properties, 1, &path);
                    self.count(Quota::Optionals, usize::from(!property.is_required), &path);
                    let is_nullable = property.spec.is_nullable && !property.can_leave_out_null();
                    self.spec(&Spec { is_nullable, ..property.spec.clone() }, &path, depth + 1);
                }
            }
            Kind::List(item) => self.spec(item, &format!("{path}[]"), depth),
            Kind::Union(alternatives) => alternatives.iter().for_each(|each| self.spec(each, path, depth)),
            Kind::Reference(index) => match self.seen[*index] {
                Visit::No => {
                    self.seen[*index] = Visit::Under;
                    self.spec(&self.contract.definitions[*index].1, path, depth);
                    self.seen[*index] = Visit::Done;
                }
                Visit::Under if self.dialect == Dialect::Anthropic => self.refuse(path, "a recursive type"),
                Visit::Under | Visit::Done => {}
            },
            _ => {}
        }
    }
}
