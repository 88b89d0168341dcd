//! Values as a table for people: CSV with the feature `csv`, a workbook with `xlsx`, a page with `html`.

mod columns;
#[cfg(feature = "csv")]
mod csv;
#[cfg(any(feature = "html", feature = "xlsx"))]
mod file;
#[cfg(feature = "html")]
mod html;
mod outline;
mod quotations;
#[cfg(feature = "html")]
mod review;
#[cfg(feature = "xlsx")]
mod workbook;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::borrow::Cow;
use std::fmt;

use serde_json::Value;

use self::columns::Column;
use self::quotations::Quotations;
#[cfg(feature = "html")]
pub use self::review::ReviewPage;
#[cfg(feature = "xlsx")]
pub use self::workbook::{Workbook, WorkbookBuilder};
use crate::LlmSchema;
use crate::locale::words::is_han;
use crate::locate;
use crate::runtime::Schema;
use crate::runtime::interpreter::Interpreter;
use crate::schema::json::Json;
use crate::schema::members::MemberIndex;
use crate::schema::number::Number;

/// One row for each value, and one column for each field. A nested object's fields are dotted
/// columns, and a list or a map is one cell of JSON.
#[derive(Clone, Debug)]
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<Cell>>,
    headers: Headers,
    schema: Schema,
    quotations: Option<Quotations>,
}

/// What stands above the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Headers {
    /// Each field's `title`, or else its description, or else its wire name; and its unit.
    #[default]
    Descriptions,
    /// Each field's wire name.
    WireNames,
    /// As `Descriptions`, but a property's `title` in an imported JSON Schema counts too.
    Titles,
}

#[derive(Clone, Debug)]
enum Cell {
    Empty,
    Bool(bool),
    Number(Number),
    Text(String),
}

/// Why a table could not be made or written.
#[derive(Debug)]
pub struct TableError {
    /// What is to blame, such as a row from 1 and a column's wire name. It ends in a colon.
    place: String,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl TableError {
    fn new(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { place: String::new(), cause: cause.into() }
    }

    fn at(mut self, row: usize, column: Option<&Column>) -> Self {
        self.place = format!(
            "row {}{}: ",
            row + 1,
            column.map(|column| format!(", {}", column.wire_name())).unwrap_or_default()
        );
        self
    }

    /// Puts a place before the one that is there.
    #[cfg(any(feature = "html", feature = "xlsx"))]
    fn within(mut self, place: impl fmt::Display) -> Self {
        let place = place.to_string();
        if !place.is_empty() {
            self.place = format!("{place}: {}", self.place);
        }
        self
    }

    #[cfg(any(feature = "html", feature = "xlsx"))]
    fn under_key(self, key: &str) -> Self {
        const LONGEST: usize = 255;
        self.within(crate::error::clipped_to(key, LONGEST))
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place, self.cause)
    }
}

impl std::error::Error for TableError {}

impl Table {
    /// The table of derived values.
    ///
    /// # Errors
    ///
    /// A value was converted from its wire form and has no `Display` or `Into` to go back.
    pub fn new<'a, T: LlmSchema>(rows: impl IntoIterator<Item = &'a T>) -> Result<Self, TableError> {
        Self::of(T::llm_schema(), rows.into_iter().map(|row| Ok(row.__json())))
    }

    /// The table of run-time values, each of which follows `row_schema`.
    ///
    /// # Errors
    ///
    /// A value does not follow the schema.
    pub fn from_values<'a>(
        row_schema: &Schema,
        rows: impl IntoIterator<Item = &'a Value>,
    ) -> Result<Self, TableError> {
        Self::of(row_schema, rows.into_iter().map(|row| read(row_schema, &row.to_string())))
    }

    fn of(schema: &Schema, rows: impl Iterator<Item = Result<Json, TableError>>) -> Result<Self, TableError> {
        let columns = columns::of(schema).map_err(TableError::new)?;
        let rows = rows.enumerate().map(|(index, row)| {
            let row = row.map_err(|error| error.at(index, None))?;
            let members = MemberIndex::default();
            let cell = |column: &Column| {
                Cell::of(column.pick(&row, &members)).map_err(|error| error.at(index, Some(column)))
            };
            columns.iter().map(cell).collect()
        });
        Ok(Self {
            rows: rows.collect::<Result<_, _>>()?,
            columns,
            headers: Headers::default(),
            schema: schema.clone(),
            quotations: None,
        })
    }

    /// Chooses the headers.
    #[must_use]
    pub fn headers(mut self, headers: Headers) -> Self {
        self.headers = headers;
        self
    }

    fn header_row(&self) -> Vec<String> {
        let headers = columns::headers(&self.columns, self.headers);
        let header = |(column, quoted): (usize, Option<_>)| match &headers[column] {
            header if quoted.is_none() => header.clone(),
            header if header.contains(is_han) => format!("{header}原文"),
            header => format!("{header} (quotation)"),
        };
        self.layout().map(header).collect()
    }

    /// Each row as it is written: its cells and their quotations, each with its column.
    fn written_rows(&self) -> impl Iterator<Item = impl Iterator<Item = (Cow<'_, Cell>, &Column)>> {
        self.rows.iter().enumerate().map(move |(row, cells)| {
            self.layout().map(move |(column, path)| {
                let quotation = self.quotations.as_ref().zip(path).map(|(all, path)| all.cell(row, path));
                (quotation.map_or(Cow::Borrowed(&cells[column]), Cow::Owned), &self.columns[column])
            })
        })
    }
}

const NO_WAY_BACK: &str = "the value has no way back to its wire form";

/// Reads a run-time value again, which checks it and gives its decimals their digits back.
fn read(schema: &Schema, text: &str) -> Result<Json, TableError> {
    let json = locate::exact(text, schema, &Interpreter::of(schema));
    json.map(Json::without_opaque).map_err(|error| TableError::new(error.without_places()))
}

/// The value as one of the schema's, which it is already if the schema is its type's.
#[cfg(any(feature = "html", feature = "xlsx"))]
fn json_of<T: LlmSchema>(schema: &Schema, value: &T) -> Result<Json, TableError> {
    match value.__json() {
        json if std::ptr::eq(T::llm_schema().graph(), schema.graph()) => Ok(json),
        json => read(schema, &json.to_string()),
    }
}

/// The items of a list that may be absent.
#[cfg(any(feature = "html", feature = "xlsx"))]
fn items_of(list: &Json) -> Result<&[Json], TableError> {
    match list {
        Json::List(items) => Ok(items),
        Json::Opaque => Err(TableError::new(NO_WAY_BACK)),
        _ => Ok(&[]),
    }
}

impl Cell {
    fn of(value: &Json) -> Result<Self, TableError> {
        Ok(match value {
            Json::Null => Self::Empty,
            Json::Bool(value) => Self::Bool(*value),
            Json::Number(number) if number.is_finite() => Self::Number(*number),
            Json::Text(text) => Self::Text(text.clone()),
            other if other.identity().is_some() => Self::Text(other.to_string()),
            _ => return Err(TableError::new(NO_WAY_BACK)),
        })
    }

    fn text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

/// A Markdown table, with each cell on one line.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rule = vec!["---".to_owned(); self.layout().count()];
        let rows = self.written_rows().map(|row| row.map(|(cell, _)| cell.text()).collect());
        [self.header_row(), rule].into_iter().chain(rows).try_for_each(|cells| {
            let cells: Vec<_> =
                cells.iter().map(|cell| crate::locale::one_line(cell).replace('|', "\\|")).collect();
            writeln!(f, "| {} |", cells.join(" | "))
        })
    }
}
