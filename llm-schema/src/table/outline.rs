//! What a value's forms say of its columns, worked out once however many fields have those forms.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ptr;
use std::rc::Rc;

#[cfg(feature = "xlsx")]
use super::workbook::style::Style;
use crate::locale::{Remark, one_line};
use crate::render::contract::forms::FormCache;
use crate::render::contract::{Contract, Kind, Property, Spec};
use crate::schema::shape::Title;
use crate::schema::shared::Text;

/// What the value at one place may be: the variants of an enum share its columns.
pub(super) struct Place<'c> {
    specs: Vec<&'c Spec>,
    /// The index of its outline. It is found late, since a type may hold itself.
    outline: OnceCell<usize>,
}

impl<'c> Place<'c> {
    pub fn of(specs: Vec<&'c Spec>) -> Self {
        Self { specs, outline: OnceCell::new() }
    }
}

#[derive(Default)]
pub(super) struct Outline<'c> {
    forms: HashSet<*const Spec>,
    /// There are none unless every form is an object with known keys.
    pub fields: Vec<Field<'c>>,
    /// The items, if every form is a list.
    pub items: Option<Place<'c>>,
    pub unit: Option<Text>,
    #[cfg(feature = "xlsx")]
    pub style: Style,
}

pub(super) struct Field<'c> {
    pub key: Text,
    pub label: Label,
    pub place: Place<'c>,
}

#[derive(Clone, Debug)]
pub(super) struct Label {
    /// The field's given title, its description, or its key.
    pub own: String,
    pub imported_title: Option<String>,
}

pub(super) struct Outlines<'c> {
    cache: FormCache<'c>,
    all: Vec<Rc<Outline<'c>>>,
    /// The index of each outline, by the addresses of its lists of forms.
    by_forms: HashMap<Vec<*const [&'c Spec]>, usize>,
    overlaps: HashMap<[*const Outline<'c>; 2], bool>,
    /// How many forms of wide unions were mixed with other variants' so far.
    mixed: usize,
}

/// Fields that each mix one wide union with a type of their own have a square's worth of forms in all.
/// Past this many, such a field is one cell.
const MOST_MIXED: usize = 1 << 17;

/// A union with more forms is wide.
const FEW_FORMS: usize = 16;

impl<'c> Outlines<'c> {
    pub fn of(contract: &'c Contract) -> Self {
        let cache = FormCache::of(contract);
        Self { cache, all: Vec::new(), by_forms: HashMap::new(), overlaps: HashMap::new(), mixed: 0 }
    }

    pub fn at(&mut self, place: &Place<'c>) -> Rc<Outline<'c>> {
        let index = *place.outline.get_or_init(|| self.index_of(&place.specs));
        Rc::clone(&self.all[index])
    }

    fn index_of(&mut self, specs: &[&'c Spec]) -> usize {
        let mut seen = HashSet::new();
        let lists = specs.iter().map(|spec| self.cache.forms(spec, self.cache.affordable()).all);
        let lists: Vec<_> = lists.filter(|list| seen.insert(Rc::as_ptr(list))).collect();
        *self.by_forms.entry(lists.iter().map(Rc::as_ptr).collect()).or_insert_with(|| {
            let count: usize = lists.iter().map(|list| list.len()).sum();
            let is_wide_mix = lists.len() > 1 && count > FEW_FORMS * lists.len();
            let outline = if is_wide_mix && self.mixed >= MOST_MIXED {
                Outline::default()
            } else {
                Outline::of(&lists.concat())
            };
            self.mixed += if is_wide_mix { count } else { 0 };
            self.all.push(Rc::new(outline));
            self.all.len() - 1
        })
    }

    /// Whether the two have a form in common.
    pub fn overlap(&mut self, one: &Outline<'c>, other: &Outline<'c>) -> bool {
        *self.overlaps.entry([one, other]).or_insert_with(|| !one.forms.is_disjoint(&other.forms))
    }
}

impl<'c> Outline<'c> {
    fn of(forms: &[&'c Spec]) -> Self {
        let item = |form: &&'c Spec| if let Kind::List(item) = &form.kind { Some(&**item) } else { None };
        let field = |alike: Vec<&'c Property>| Field {
            key: alike[0].name.clone(),
            label: Label::of(&alike),
            place: Place::of(alike.iter().map(|property| &property.spec).collect()),
        };
        let unit = shared_unit(forms);
        Self {
            forms: forms.iter().copied().map(ptr::from_ref).collect(),
            fields: properties_by_name(forms).into_iter().map(field).collect(),
            items: forms.iter().map(item).collect::<Option<_>>().map(Place::of),
            #[cfg(feature = "xlsx")]
            style: Style::of(forms, unit.as_deref()),
            unit,
        }
    }
}

impl Label {
    /// The properties have one name, in several variants. They lend the label only what they agree on.
    fn of(alike: &[&Property]) -> Self {
        let shared = |text: fn(&Property) -> Option<&str>| {
            let first = text(alike[0]).filter(|first| alike.iter().all(|other| text(other) == Some(first)));
            first.filter(|first| !first.is_empty())
        };
        let given = shared(|property| match &property.title {
            Some(Title::Given(title)) => Some(title.trim()),
            _ => None,
        });
        let imported = shared(|property| match &property.title {
            Some(Title::Imported(title)) => Some(title.trim()),
            _ => None,
        });
        let description =
            shared(|property| Some(&property.spec.description)).and_then(|text| text.lines().next());
        let own = given.or(description.map(|text| text.trim_end_matches(['。', '.'])));
        Self { own: one_line(own.unwrap_or(&alike[0].name)), imported_title: imported.map(one_line) }
    }
}

fn properties_by_name<'c>(forms: &[&'c Spec]) -> Vec<Vec<&'c Property>> {
    let (mut fields, mut positions, mut seen) = (Vec::new(), HashMap::new(), HashSet::new());
    for form in forms.iter().copied().filter(|form| seen.insert(ptr::from_ref(*form))) {
        let Kind::Object(object) = &form.kind else { return Vec::new() };
        if object.rest.is_some() {
            return Vec::new();
        }
        for property in &object.properties {
            let at = *positions.entry(&*property.name).or_insert_with(|| {
                fields.push(Vec::new());
                fields.len() - 1
            });
            fields[at].push(property);
        }
    }
    fields
}

fn shared_unit(forms: &[&Spec]) -> Option<Text> {
    let mut units = forms.iter().map(|form| match form.remarks.first() {
        Some(Remark::Unit(unit)) => Some(unit),
        _ => None,
    });
    let first = units.next()??;
    units.all(|unit| unit == Some(first)).then(|| first.clone())
}
