//! Asks a real model for a `CityData`, with the default retries.
//!
//! ```text
//! OPENAI_BASE_URL=http://127.0.0.1:8080/v1 cargo run --example ask --features openai -- "问题"
//! ```

#[path = "shared/model.rs"]
mod model;

use std::env;
use std::process::ExitCode;

use llm_schema::LlmSchema;
use llm_schema::ask::Asker;

/// 一座城市的经济数据。
#[derive(Debug, LlmSchema)]
struct CityData {
    #[llm(desc = "城市全称，如北京市、上海市", min_len = 1)]
    city: String,
    #[llm(desc = "GDP总量", unit = "亿元", ge = 0, le = 1_000_000)]
    gdp: f64,
    #[llm(desc = "常住人口", unit = "万人", ge = 100, le = 5000)]
    population: u32,
    #[llm(desc = "商品房均价", unit = "万元/平米", ge = 0.5, le = 20)]
    avg_house_price: f64,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let (model, question) = match (model::from_environment(), &env::args().skip(1).collect::<Vec<_>>()[..]) {
        (Ok(model), [question]) => (model, question.clone()),
        (model, _) => {
            eprintln!("{}", model.err().unwrap_or_else(|| "usage: ask QUESTION".to_owned()));
            return ExitCode::from(2);
        }
    };
    match Asker::new(model).ask::<CityData>(question).await {
        Ok(answer) => {
            println!("{:#?}", answer.value);
            eprintln!("{:?} after {} replies, {:?}", answer.source, answer.attempts, answer.usage);
            ExitCode::SUCCESS
        }
        Err(error) => {
            println!("{}", serde_json::to_string_pretty(&error).expect("an error serializes"));
            ExitCode::FAILURE
        }
    }
}
