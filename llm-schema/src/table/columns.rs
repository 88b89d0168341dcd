//! The columns that a schema's values fill.

use std::collections::HashMap;
use std::rc::Rc;

use super::Headers;
use super::outline::{Label, Outline, Outlines, Place};
#[cfg(feature = "xlsx")]
use super::workbook::style::Style;
use crate::error::path::{Path, Segment};
use crate::render::contract::Contract;
use crate::runtime::Schema;
use crate::schema::json::Json;
use crate::schema::members::MemberIndex;
use crate::schema::shared::Text;

/// As many as a worksheet has.
const MOST_COLUMNS: usize = 16_384;

/// An object nested deeper than this is a cell of JSON, which bounds the recursion.
const MAX_DEPTH: usize = 128;

#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    pub keys: Vec<Text>,
    /// One for each key.
    labels: Vec<Label>,
    unit: Option<Text>,
    /// The columns of its items, if it is a list of objects that was opened.
    #[cfg_attr(not(any(feature = "html", feature = "xlsx")), allow(dead_code))]
    pub items: Option<Vec<Column>>,
    #[cfg(feature = "xlsx")]
    pub style: Style,
}

impl Column {
    pub fn path(&self) -> Path {
        Path::of(&self.keys.iter().cloned().map(Segment::Key).collect::<Vec<_>>())
    }

    /// Its header without its unit; empty for a whole value.
    pub fn label(&self, kind: Headers) -> String {
        let parts = self.keys.iter().zip(&self.labels).map(|(key, label)| match kind {
            Headers::WireNames => &**key,
            Headers::Descriptions => &label.own,
            Headers::Titles => label.imported_title.as_ref().unwrap_or(&label.own),
        });
        parts.collect::<Vec<_>>().join(".")
    }

    /// This column of a list's items, named as a part of the list.
    #[cfg(feature = "xlsx")]
    pub fn under(&self, list: &Self) -> Self {
        let (keys, labels) =
            ([&list.keys[..], &self.keys].concat(), [&list.labels[..], &self.labels].concat());
        Self { keys, labels, ..self.clone() }
    }

    pub fn wire_name(&self) -> String {
        if self.keys.is_empty() {
            "value".to_owned()
        } else {
            self.keys.iter().map(|key| &**key).collect::<Vec<_>>().join(".")
        }
    }

    pub fn pick<'r>(&self, row: &'r Json, index: &MemberIndex<'r>) -> &'r Json {
        self.keys.iter().fold(row, |value, key| match value {
            Json::Object(members) => index.get(members, key).unwrap_or(&Json::Null),
            Json::Opaque => value,
            _ => &Json::Null,
        })
    }
}

/// A list is one column.
pub(super) fn of(schema: &Schema) -> Result<Vec<Column>, String> {
    laid_out(schema, 0)
}

/// A list of objects has columns for its items.
#[cfg(any(feature = "html", feature = "xlsx"))]
pub(super) fn with_lists(schema: &Schema) -> Result<Vec<Column>, String> {
    /// Each is a sheet with an open file. Any further list is a cell of JSON.
    const MOST_LISTS: usize = 64;
    laid_out(schema, MOST_LISTS)
}

fn laid_out(schema: &Schema, lists_left: usize) -> Result<Vec<Column>, String> {
    let contract = Contract::of(schema.graph());
    let outlines = Outlines::of(&contract);
    let mut layout = Layout { outlines, entered: Vec::new(), columns: Vec::new(), count: 0, lists_left };
    layout.add(&Place::of(vec![&contract.root]), &mut Column::default(), 0)?;
    Ok(layout.columns)
}

struct Layout<'c> {
    outlines: Outlines<'c>,
    /// The objects around the current column. One that comes again is a cell of JSON.
    entered: Vec<Rc<Outline<'c>>>,
    columns: Vec<Column>,
    /// How many columns there are, with those of lists.
    count: usize,
    /// How many more lists may be opened.
    lists_left: usize,
}

impl<'c> Layout<'c> {
    fn add(&mut self, place: &Place<'c>, column: &mut Column, depth: usize) -> Result<(), String> {
        let outline = self.outlines.at(place);
        if !self.has_columns(&outline) || depth >= MAX_DEPTH {
            return self.add_leaf(&outline, column, depth);
        }
        self.entered.push(Rc::clone(&outline));
        for field in &outline.fields {
            column.keys.push(field.key.clone());
            column.labels.push(field.label.clone());
            self.add(&field.place, column, depth + 1)?;
            column.keys.pop();
            column.labels.pop();
        }
        self.entered.pop();
        Ok(())
    }

    fn add_leaf(&mut self, outline: &Outline<'c>, column: &Column, depth: usize) -> Result<(), String> {
        if self.count == MOST_COLUMNS {
            return Err(format!("the schema has more than {MOST_COLUMNS} columns"));
        }
        self.count += 1;
        let items = self.items(outline, depth + 1)?;
        self.columns.push(Column {
            #[cfg(feature = "xlsx")]
            style: outline.style,
            unit: outline.unit.clone(),
            items,
            ..column.clone()
        });
        Ok(())
    }

    /// The columns of the items, if every form is a list of objects.
    fn items(&mut self, list: &Outline<'c>, depth: usize) -> Result<Option<Vec<Column>>, String> {
        let may_open = self.lists_left > 0 && depth < MAX_DEPTH;
        let Some(items) = list.items.as_ref().filter(|_| may_open) else { return Ok(None) };
        let outline = self.outlines.at(items);
        if !self.has_columns(&outline) {
            return Ok(None);
        }
        self.lists_left -= 1;
        let outer = std::mem::take(&mut self.columns);
        self.add(items, &mut Column::default(), depth)?;
        Ok(Some(std::mem::replace(&mut self.columns, outer)))
    }

    fn has_columns(&mut self, outline: &Outline<'c>) -> bool {
        !outline.fields.is_empty() && !self.entered.iter().any(|outer| self.outlines.overlap(outer, outline))
    }
}

pub(super) fn headers(columns: &[Column], kind: Headers) -> Vec<String> {
    let described = |column: &Column| {
        let label = if column.labels.is_empty() { column.wire_name() } else { column.label(kind) };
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
    let mut counts = HashMap::<_, usize>::new();
    all.iter().for_each(|header| *counts.entry(header).or_default() += 1);
    let distinct = |(header, column): (&String, &Column)| match counts[header] {
        1 => header.clone(),
        _ => format!("{header} [{}]", column.wire_name()),
    };
    all.iter().zip(columns).map(distinct).collect()
}
