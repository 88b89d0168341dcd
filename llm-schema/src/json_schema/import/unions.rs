//! `anyOf`, `oneOf`, `enum` and `const`, as options and enums.

use std::collections::{HashMap, HashSet};

use super::document::{Imported, Place, resolve};
use super::rules::integer_range;
use super::{Draft, Importer, Node, record};
use crate::schema::graph::NodeId;
use crate::schema::json::Json;
use crate::schema::number::Number;
use crate::schema::rule::{Limit, Rule, Side};
use crate::schema::shape::{Body, Enum, Field, FloatWidth, Form, Role, Shape, Tagging, TextKind, Variant};
use crate::schema::shared::Text;

/// Pydantic's pattern for a decimal in a string. The `regex` crate has no look-ahead.
const PYDANTIC_DECIMAL: &str = r"^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$";

fn variant(name: &str, description: Text, role: Role, body: Body) -> Variant {
    Variant {
        name: name.into(),
        aliases: [].into_iter().collect(),
        description,
        role,
        is_default: false,
        body,
    }
}

fn enumeration(tagging: Tagging, variants: Vec<Variant>) -> Shape {
    Shape::Enum(Enum {
        name: "".into(),
        description: "".into(),
        tagging,
        variants: variants.into_iter().collect(),
    })
}

fn between(low: Number, high: Number) -> Draft {
    let integer = integer_range(None).filter(|_| low.whole().is_some());
    let rules =
        [(Side::Ge, low), (Side::Le, high)].map(|(side, end)| Rule::Bound(side, Limit::Number(end))).into();
    Draft { rules, ..Draft::of(integer.map_or(Shape::Float(FloatWidth::Double), Shape::Integer), Vec::new()) }
}

/// The strings that are all that the place allows.
fn names<'d>(place: &Place<'d>) -> Option<Vec<&'d str>> {
    match (place.peek("const"), place.peek("enum")) {
        (Some(only), _) => Some(vec![only.as_text()?]),
        (_, Some(Json::List(all))) => all.iter().map(Json::as_text).collect(),
        _ => None,
    }
}

/// Gives the variants what our own export says of their names.
fn annotate(variants: &mut [Variant], place: &mut Place<'_>) -> Imported<()> {
    let (aliases, other) =
        (place.members("x-value-aliases")?.unwrap_or_default(), place.text("x-otherwise")?);
    let mut by_name = HashMap::<_, Vec<_>>::new();
    aliases.iter().for_each(|(alias, name)| by_name.entry(name.as_text()).or_default().push(alias));
    for variant in variants {
        let own = by_name.get(&Some(&*variant.name)).into_iter().flatten();
        variant.aliases = own.map(|alias| alias.as_str().into()).collect();
        if other == Some(&variant.name) {
            variant.role = Role::Other;
        }
    }
    Ok(())
}

/// Whether the place is allowed strings and nothing else of consequence.
fn is_choice(place: &Place<'_>) -> bool {
    let mut rest = place.clone();
    let has_no_rules =
        ["x-trim", "x-lowercase", "x-uppercase"].iter().all(|keyword| rest.peek(keyword).is_none());
    let is_text = rest.take("type").is_none_or(|name| name.as_text() == Some("string"));
    rest.take("const").or_else(|| rest.take("enum"));
    has_no_rules && is_text && names(place).is_some_and(|names| !names.is_empty()) && rest.finish().is_ok()
}

impl<'d> Importer<'d> {
    pub fn plain_text(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        match names(place).filter(|_| is_choice(place)) {
            Some(names) => {
                place.take("const").or_else(|| place.take("enum"));
                Self::choice(names.into_iter().map(|name| (name, "")), place)
            }
            None => Ok(Draft::of(Shape::Text(TextKind::Plain), Vec::new())),
        }
    }

    fn choice<'n>(names: impl Iterator<Item = (&'n str, &'n str)>, place: &mut Place<'d>) -> Imported<Draft> {
        let mut variants: Vec<_> =
            names.map(|(name, meaning)| variant(name, meaning.into(), Role::Tagged, Body::UNIT)).collect();
        annotate(&mut variants, place)?;
        Ok(Draft::of(enumeration(Tagging::External, variants), Vec::new()))
    }

    /// An `enum` or a `const` of strings, numbers and null.
    pub fn constants(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let values = match place.take("const") {
            Some(only) => std::slice::from_ref(only),
            None => place
                .list("enum")?
                .filter(|values| !values.is_empty())
                .ok_or_else(|| place.invalid("enum", "an array with items"))?,
        };
        place.take("format");
        let texts: Vec<_> = values.iter().filter_map(Json::as_text).map(|name| (name, "")).collect();
        let mut drafts =
            if texts.is_empty() { Vec::new() } else { vec![Self::choice(texts.into_iter(), place)?] };
        let whole =
            |value: &Json| if let Json::Number(Number::Int(whole)) = value { Some(*whole) } else { None };
        let mut wholes: Vec<_> = values.iter().filter_map(whole).collect();
        wholes.sort_unstable();
        for run in wholes.chunk_by(|a, b| a.abs_diff(*b) <= 1) {
            drafts.push(between(Number::Int(run[0]), Number::Int(run[run.len() - 1])));
        }
        for value in values {
            drafts.push(match value {
                Json::Text(_) | Json::Number(Number::Int(_)) => continue,
                Json::Null => Draft::of(record(Form::Unit, Vec::new(), false), Vec::new()),
                Json::Number(number) => between(*number, *number),
                _ => {
                    return Err(place.error(
                        "cannot enforce an `enum` or a `const` of other than strings, numbers and null",
                    ));
                }
            });
        }
        Ok(self.untagged(drafts))
    }

    fn branches(&self, place: &mut Place<'d>) -> Imported<Vec<Place<'d>>> {
        let keyword = if place.peek("anyOf").is_some() { "anyOf" } else { "oneOf" };
        let schemas = place.list(keyword)?.unwrap_or_default();
        let each = schemas
            .iter()
            .enumerate()
            .map(|(index, schema)| place.child(&format!("{keyword}/{index}"), schema));
        let branches = each.collect::<Imported<Vec<_>>>()?;
        if branches.is_empty() {
            return Err(place.invalid(keyword, "an array with items"));
        }
        if keyword == "oneOf" && !self.are_disjoint(&branches) {
            return Err(
                place.error("cannot enforce `oneOf` where a value may fit two alternatives; use `anyOf`")
            );
        }
        Ok(branches)
    }

    pub fn union(&mut self, place: &mut Place<'d>) -> Imported<Draft> {
        let mut branches = self.branches(place)?;
        let count = branches.len();
        branches.retain(|branch| {
            count == 1
                || branch.peek("type").and_then(Json::as_text) != Some("null")
                || branch.peek("description").is_some()
        });
        let is_nullable = branches.len() < count;
        self.alternatives(branches, place).map(|draft| if is_nullable { self.optional(draft) } else { draft })
    }

    fn alternatives(&mut self, mut branches: Vec<Place<'d>>, place: &mut Place<'d>) -> Imported<Draft> {
        if branches.len() > 1 && branches.iter().all(is_choice)
            || place.peek("type").and_then(Json::as_text) == Some("string") && branches.iter().all(is_choice)
        {
            place.take("type");
            let meaning =
                |branch: &Place<'d>| branch.peek("description").and_then(Json::as_text).unwrap_or_default();
            let all = branches
                .iter()
                .flat_map(|branch| names(branch).into_iter().flatten().map(|name| (name, meaning(branch))));
            return Self::choice(all, place);
        }
        if let [_, text] = &branches[..]
            && text.peek("pattern").and_then(Json::as_text) == Some(PYDANTIC_DECIMAL)
        {
            let number = self.value(branches.swap_remove(0))?;
            return Ok(Draft { node: Node::New(Box::new(Shape::Decimal), Vec::new()), ..number });
        }
        let followed: Vec<_> = branches.iter().map(|branch| self.followed(branch)).collect();
        if place.peek("type").and_then(Json::as_text) == Some("object")
            && followed.iter().all(|branch| branch.peek("properties").is_some())
        {
            place.take("type");
        }
        // Following references copies their targets, which would not end on a recursive union.
        if let Some(tag) = self.tag_of(&branches).filter(|_| branches.len() > 1) {
            return self.tagged(tag, branches);
        }
        let mut drafts = Vec::new();
        for branch in branches {
            drafts.push(self.value(branch)?);
        }
        Ok(self.untagged(drafts))
    }

    fn tagged(&mut self, tag: &str, branches: Vec<Place<'d>>) -> Imported<Draft> {
        let (mut children, mut variants) = (Vec::new(), Vec::new());
        for branch in branches {
            let own = self.member(&branch, tag).ok_or_else(|| branch.error("expected the tag"))?;
            variants.push(tagged_variant(tag, own, self.value(branch)?, &mut children)?);
        }
        Ok(Draft::of(enumeration(Tagging::Internal { tag: tag.into() }, variants), children))
    }

    /// The first of the drafts that fits. Null among them makes the value optional.
    pub fn untagged(&mut self, mut drafts: Vec<Draft>) -> Draft {
        let is_null = |draft: &Draft| {
            matches!(&draft.node, Node::New(shape, _) if matches!(&**shape, Shape::Record(record) if record.body.form == Form::Unit))
                && draft.description.is_empty()
        };
        if drafts.len() == 1 {
            return drafts.remove(0);
        } else if drafts.iter().all(is_null) {
            return self.optional(drafts.swap_remove(0));
        } else if drafts.iter().any(is_null) {
            drafts.retain(|draft| !is_null(draft));
            let rest = self.untagged(drafts);
            return self.optional(rest);
        }
        let mut children = Vec::new();
        let variants = drafts.into_iter().map(|draft| {
            let body = Body {
                form: Form::Newtype,
                fields: [self.field(draft, &mut children)].into_iter().collect(),
                denies_unknown: false,
            };
            variant("", "".into(), Role::Untagged, body)
        });
        Draft::of(enumeration(Tagging::External, variants.collect()), children)
    }

    /// What a branch refers to, or the branch itself.
    fn followed(&self, branch: &Place<'d>) -> Place<'d> {
        let target = branch
            .peek("$ref")
            .and_then(Json::as_text)
            .and_then(|reference| resolve(self.document, &self.members, reference));
        target
            .and_then(|(target, _)| Place::new(branch.pointer.clone(), target).ok())
            .unwrap_or_else(|| branch.clone())
    }

    /// Whether each branch plainly takes values that no other does.
    fn are_disjoint(&self, branches: &[Place<'d>]) -> bool {
        let followed = branches.iter().map(|branch| self.followed(branch));
        let (objects, others): (Vec<_>, Vec<_>) =
            followed.partition(|branch| branch.peek("properties").is_some());
        let mut seen = HashSet::new();
        let mut whole_types = HashSet::<_>::from_iter((!objects.is_empty()).then_some("object"));
        let others_differ = others.iter().all(|branch| {
            match (names(branch), branch.peek("const"), branch.peek("type").and_then(Json::as_text)) {
                (Some(names), _, _) => {
                    names.into_iter().all(|name| seen.insert(Json::text(name).to_string()))
                }
                (_, Some(only), _) => seen.insert(only.to_string()),
                (_, _, Some(name)) => whole_types.insert(if name == "integer" { "number" } else { name }),
                _ => false,
            }
        });
        let overlaps = !seen.is_empty() && (whole_types.contains("string") || whole_types.contains("number"));
        others_differ
            && !overlaps
            && (objects.len() < 2 || self.tag_of(&objects).is_some() || have_own_keys(&objects))
    }

    /// The schema of one of an object's `properties`.
    fn member(&self, object: &Place<'d>, name: &str) -> Option<Place<'d>> {
        object.child(&format!("properties/{name}"), self.members.get(properties(object), name)?).ok()
    }

    /// The key under which each object has a string of its own.
    fn tag_of(&self, objects: &[Place<'d>]) -> Option<&'d str> {
        let is_tag = |key: &&str| {
            let mut seen = HashSet::new();
            let name = |object| self.member(object, key).filter(is_choice).and_then(|own| names(&own));
            objects.iter().all(|object| matches!(name(object).as_deref(), Some([only]) if seen.insert(*only)))
        };
        properties(objects.first()?).iter().map(|(key, _)| key.as_str()).find(is_tag)
    }
}

/// The variant that an object stands for. `own` is the schema of its tag.
fn tagged_variant(
    tag: &str,
    mut own: Place<'_>,
    object: Draft,
    children: &mut Vec<NodeId>,
) -> Imported<Variant> {
    let not_an_object = || own.error("expected an object with this tag");
    let Node::New(shape, inner) = object.node else { return Err(not_an_object()) };
    let Shape::Record(record) = *shape else { return Err(not_an_object()) };
    let fields =
        record.body.fields.iter().filter(|field| field.flatten || *field.name != *tag).map(|field| {
            children.push(inner[field.child]);
            Field { child: children.len() - 1, ..field.clone() }
        });
    let body = Body { fields: fields.collect(), ..record.body };
    let mut tagged = variant(names(&own).unwrap_or_default()[0], object.description, Role::Tagged, body);
    annotate(std::slice::from_mut(&mut tagged), &mut own).map(|()| tagged)
}

fn properties<'d>(object: &Place<'d>) -> &'d [(String, Json)] {
    match object.peek("properties") {
        Some(Json::Object(members)) => members,
        _ => &[],
    }
}

/// Whether each object requires a key that no other has, as serde's externally tagged variants do.
fn have_own_keys(objects: &[Place<'_>]) -> bool {
    let mut owners = HashMap::<_, usize>::new();
    objects.iter().flat_map(properties).for_each(|(key, _)| *owners.entry(key.as_str()).or_default() += 1);
    objects.iter().all(|object| {
        object
            .clone()
            .texts("required")
            .is_ok_and(|required| required.iter().any(|key| owners.get(key) == Some(&1)))
    })
}
