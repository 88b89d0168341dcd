//! The columns that a schema's values fill.

use super::Headers;
use crate::locale::{Remark, one_line};
use crate::render::contract::{Contract, Kind, Spec};
use crate::runtime::Schema;
use crate::schema::json::Json;
use crate::schema::shared::Text;

/// As many as a worksheet has.
const MOST_COLUMNS: usize = 16_384;

#[derive(Clone, Debug)]
pub(super) struct Column {
    keys: Vec<Text>,
    /// One for each key: its description, or the key itself.
    labels: Vec<String>,
    unit: Option<Text>,
}

impl Column {
    pub fn wire_name(&self) -> String {
        if self.keys.is_empty() {
            "value".to_owned()
        } else {
            self.keys.iter().map(|key| &**key).collect::<Vec<_>>().join(".")
        }
    }

    pub fn pick<'r>(&self, row: &'r Json) -> &'r Json {
        self.keys.iter().fold(row, |value, key| match value {
            Json::Object(members) => {
                members.iter().find(|(name, _)| **name == **key).map_or(&Json::Null, |(_, member)| member)
            }
            Json::Opaque => value,
            _ => &Json::Null,
        })
    }
}

pub(super) fn of(schema: &Schema) -> Result<Vec<Column>, String> {
    let contract = Contract::of(schema.graph());
    let mut layout = Layout { contract: &contract, entered: Vec::new(), columns: Vec::new() };
    layout.add(&[&contract.root], Column { keys: Vec::new(), labels: Vec::new(), unit: None });
    if layout.columns.len() > MOST_COLUMNS {
        Err(format!("the schema has more than {MOST_COLUMNS} columns"))
    } else {
        Ok(layout.columns)
    }
}

struct Layout<'c> {
    contract: &'c Contract,
    /// The objects around the current column. One that comes again is a cell of JSON.
    entered: Vec<&'c Spec>,
    columns: Vec<Column>,
}

impl<'c> Layout<'c> {
    /// `specs` are what the value at this place may be: the variants of an enum share its columns.
    fn add(&mut self, specs: &[&'c Spec], column: Column) {
        let forms: Vec<_> = specs.iter().flat_map(|spec| self.contract.forms(spec).all).collect();
        let is_entered = |form: &Spec| self.entered.iter().any(|outer| std::ptr::eq(*outer, form));
        let objects = forms.iter().map(|form| match &form.kind {
            Kind::Object(object) if object.rest.is_none() && !is_entered(form) => Some(&object.properties),
            _ => None,
        });
        let properties: Vec<_> =
            objects.collect::<Option<Vec<_>>>().into_iter().flatten().flatten().collect();
        if properties.is_empty() || self.columns.len() > MOST_COLUMNS {
            let unit = |form: &&Spec| {
                if let Some(Remark::Unit(unit)) = form.remarks.first() { Some(unit.clone()) } else { None }
            };
            let shared = forms
                .first()
                .and_then(unit)
                .filter(|first| forms.iter().all(|form| unit(form).as_ref() == Some(first)));
            return self.columns.push(Column { unit: shared, ..column });
        }
        let depth = self.entered.len();
        self.entered.extend(&forms);
        for (index, property) in properties.iter().enumerate() {
            if properties[..index].iter().any(|earlier| earlier.name == property.name) {
                continue;
            }
            let alike: Vec<_> = properties
                .iter()
                .filter(|other| other.name == property.name)
                .map(|other| &other.spec)
                .collect();
            let description = property
                .spec
                .description
                .lines()
                .next()
                .filter(|_| alike.iter().all(|spec| spec.description == property.spec.description));
            let mut inner = column.clone();
            inner.keys.push(property.name.clone());
            inner.labels.push(one_line(
                description.map_or(&property.name, |text| text.trim_end_matches(['。', '.'])),
            ));
            self.add(&alike, inner);
        }
        self.entered.truncate(depth);
    }
}

pub(super) fn headers(columns: &[Column], kind: Headers) -> Vec<String> {
    let described = |column: &Column| {
        let label = if column.labels.is_empty() { column.wire_name() } else { column.labels.join(".") };
        match &column.unit {
            Some(unit) if label.is_ascii() && unit.is_ascii() => format!("{label} ({unit})"),
            Some(unit) => format!("{label}（{unit}）"),
            None => label,
        }
    };
    let all: Vec<_> = columns
        .iter()
        .map(|column| if kind == Headers::WireNames { column.wire_name() } else { described(column) })
        .collect();
    let distinct =
        |(header, column): (&String, &Column)| match all.iter().filter(|other| *other == header).count() {
            1 => header.clone(),
            _ => format!("{header} [{}]", column.wire_name()),
        };
    all.iter().zip(columns).map(distinct).collect()
}
