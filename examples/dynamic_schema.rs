//! A schema put together from what a question asks for.

#[path = "shared/intent.rs"]
mod intent;

use std::error::Error;

use llm_schema::LlmSchema;

use crate::intent::{CityData, Intent};

/// An intent as a model might write it, and a reply to the schema that follows from it.
const SAMPLES: [(&str, &str); 3] = [
    (
        r#"{"query_type": "single_city", "cities": ["深圳"], "metrics": ["gdp", "population", "avg_house_price"]}"#,
        r#"{"深圳_data": {"city": "深圳市", "gdp": 34606.4, "population": 1779, "avg_house_price": 6.5}}"#,
    ),
    (
        r#"{"query_type": "comparison", "cities": ["北京", "上海"], "metrics": ["gdp"]}"#,
        r#"{"北京_data": {"city": "北京市", "gdp": "4.37万亿"}, "上海_data": {"city": "上海市", "gdp": 47218.7}}"#,
    ),
    (
        r#"{"query_type": "ranking", "cities": [], "metrics": ["population"], "filters": {"population": "超过2000万"}}"#,
        r#"{"results": [{"city": "重庆市", "population": 3191}, {"city": "上海市", "population": 24870000}]}"#,
    ),
];

fn main() -> Result<(), Box<dyn Error>> {
    for (intent, reply) in SAMPLES {
        let parsed = Intent::parse(intent)?;
        let schema = parsed.answer_schema(&parsed.row_schema()?)?;
        println!("== Intent\n{intent}\n== Instruction\n{}\n== Reply\n{reply}", schema.format_instructions());
        match schema.parse_lenient(reply) {
            Ok(parsed) => {
                println!("== Value\n{}", parsed.value);
                // A part that has every field of a derived type can be had as that type.
                if let Some(part) = parsed.value.get("深圳_data") {
                    println!("== Typed\n{:?}", CityData::parse_value(part)?);
                }
            }
            Err(error) => println!("== Feedback\n{}", error.feedback()),
        }
        println!();
    }
    Ok(())
}
