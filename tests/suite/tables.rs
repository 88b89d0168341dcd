//! CSV and xlsx.

mod review;
mod titles;
pub mod workbooks;

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use llm_schema::table::{Headers, Table};
use llm_schema::{LlmSchema, Schema};
use llm_schema_tests::types::{Action, CityData};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::export::chain;

#[derive(LlmSchema)]
struct Row {
    /// 编号。
    code: String,
    id: u64,
    #[llm(desc = "金额", unit = "元")]
    amount: Decimal,
    /// 地点
    place: Option<Place>,
    tags: Vec<String>,
    paid: bool,
}

#[derive(LlmSchema)]
struct Place {
    /// 城市
    city: String,
    #[llm(unit = "km")]
    distance: f32,
    parent: Option<Box<Place>>,
}

pub fn table() -> Table {
    let rows = json!([
        {"code": "007", "id": 110101199003074518u64, "amount": "-1.10", "place": {"city": "=1+1", "distance": 0.1}, "tags": ["a", "b"], "paid": true},
        {"code": " @SUM(A1)", "id": 123456789012u64, "amount": "0.1234567890123456789", "tags": [], "paid": false},
        {"code": "北京,\"市\";=2+2\n二行", "id": 0, "amount": 5, "tags": [], "paid": false},
    ]);
    Table::new(&Vec::<Row>::parse_value(&rows).unwrap()).unwrap()
}

fn csv(table: &Table) -> String {
    let mut bytes = Vec::new();
    table.write_csv(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn cells(workbook: &[u8]) -> Vec<Vec<String>> {
    let mut workbook = Xlsx::new(Cursor::new(workbook)).unwrap();
    let name = workbook.sheet_names().remove(0);
    assert!(workbook.worksheet_formula(&name).unwrap().is_empty());
    let cell = |cell: &Data| match cell {
        Data::String(text) => format!("text {text}"),
        Data::Float(number) => format!("number {number}"),
        other => other.to_string(),
    };
    workbook.worksheet_range(&name).unwrap().rows().map(|row| row.iter().map(cell).collect()).collect()
}

#[test]
fn csv_has_a_bom_dotted_columns_and_no_formulas() {
    let lines = [
        "\u{feff}\"编号\",\"id\",\"金额（元）\",\"地点.城市\",\"地点.distance（km）\",\"地点.parent\",\"tags\",\"paid\"",
        r#"007,110101199003074518,-1.10,"'=1+1",0.1,"","[""a"", ""b""]","true""#,
        r#""' @SUM(A1)",123456789012,0.1234567890123456789,"","","","[]","false""#,
        "\"北京,\"\"市\"\";=2+2\n二行\",0,5,\"\",\"\",\"\",\"[]\",\"false\"",
        "",
    ];
    assert_eq!(csv(&table()), lines.join("\r\n"));
    assert!(csv(&table().headers(Headers::WireNames)).contains(r#""amount","place.city","place.distance""#));
}

#[test]
fn a_workbook_keeps_text_as_text_and_every_digit() {
    let mut bytes = Vec::new();
    table().write_xlsx(&mut bytes).unwrap();
    let cells = cells(&bytes);
    assert_eq!(
        cells[1],
        [
            "text 007",
            "text 110101199003074518",
            "number -1.1",
            "text =1+1",
            "number 0.1",
            "",
            "text [\"a\", \"b\"]",
            "true"
        ]
    );
    assert_eq!(cells[2][..3], ["text  @SUM(A1)", "number 123456789012", "text 0.1234567890123456789"]);
}

#[test]
fn variants_share_their_columns() {
    let rows =
        [Action::Search { query: "a|b".into(), limit: None }, Action::Finish { answer: "好\n了".into() }];
    let expected = "| type | 搜索词 | 最多返回几条 | 文件路径 | 文件内容 | 回答 |\n| --- | --- | --- | --- | --- | --- |\n| search | a\\|b |  |  |  |  |\n| finish |  |  |  |  | 好 了 |\n";
    assert_eq!(Table::new(&rows).unwrap().to_string(), expected);
    assert_eq!(Table::new(&[1u8]).unwrap().to_string(), "| value |\n| --- |\n| 1 |\n");
}

#[test]
fn what_cannot_be_written_names_its_cell() {
    let schema = CityData::llm_schema().pick(["city", "gdp"]).unwrap();
    let error = Table::from_values(&schema, &[json!({"city": "北京", "gdp": 1}), json!({"city": "上海"})])
        .unwrap_err();
    assert!(error.to_string().starts_with("row 2: gdp: missing"), "{error}");
    let long = Table::from_values(&schema, &[json!({"city": "长".repeat(32_768), "gdp": 1})]).unwrap();
    assert!(long.write_xlsx(Vec::new()).unwrap_err().to_string().starts_with("row 1, city: "));
}

#[test]
fn the_alternatives_of_nested_unions_share_their_columns() {
    let document = chain(
        20,
        json!({"type": "integer"}),
        |inner| json!({"anyOf": vec![json!({"properties": {"a": inner}}); 4]}),
    );
    let table = Table::from_values(&Schema::from_json_schema(document).unwrap(), []).unwrap();
    assert_eq!(table.to_string(), format!("| {} |\n| --- |\n", ["a"; 20].join(".")));
}

#[test]
fn a_shared_union_has_columns_wherever_it_holds_no_object_around_it() {
    let to = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let document = json!({
        "properties": {"a": to("either"), "b": to("left"), "c": to("right"), "d": to("either")},
        "$defs": {
            "either": {"anyOf": [to("left"), to("right")]},
            "left": {"properties": {"next": to("either")}},
            "right": {"properties": {"size": {"type": "integer"}}},
        },
    });
    let text = Table::from_values(&Schema::from_json_schema(document).unwrap(), []).unwrap().to_string();
    assert_eq!(text.lines().next(), Some("| a.next | a.size | b.next | c.size | d.next | d.size |"));
}

#[test]
fn fields_that_mix_a_wide_union_with_their_own_types_become_cells_and_lose_nothing() {
    let holder = |minimum: usize| json!({"properties": {"a": {"type": "integer", "minimum": minimum}}});
    let object = |field: Value| json!({"properties": Value::from_iter((100..500).map(|at| (format!("f{at}"), field.clone())))});
    let document = json!({
        "anyOf": [object(json!({"$ref": "#/$defs/wide"})), object(holder(0))],
        "$defs": {"wide": {"anyOf": Value::from_iter((0..400).map(holder))}},
    });
    let row = json!({"f100": {"a": 7}, "f499": {"a": 8}});
    let text = Table::from_values(&Schema::from_json_schema(document).unwrap(), [&row]).unwrap().to_string();
    assert!(text.starts_with("| f100.a | f101.a |") && text.contains("| f499 |\n"), "{text}");
    assert!(text.contains("\n| 7 |") && text.ends_with("| {\"a\": 8} |\n"), "{text}");
}

#[test]
fn a_wide_row_has_each_cell_under_its_header() {
    let keys = || (100..200).map(|number| (format!("k{number}"), number));
    let fields = keys().map(|(key, _)| (key, json!({"type": "integer", "description": "n"})));
    let schema = Schema::from_json_schema(json!({"properties": Value::from_iter(fields)})).unwrap();
    let text = Table::from_values(&schema, [&Value::from_iter(keys().skip(1))]).unwrap().to_string();
    assert!(text.starts_with("| n [k100] | n [k101] |") && text.contains("\n|  | 101 | 102 |"), "{text}");
    assert!(text.ends_with("| 198 | 199 |\n"), "{text}");
}
