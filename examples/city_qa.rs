//! The whole story: a question, its intent, a schema for that intent, a streamed answer, a table.
//!
//! ```text
//! cargo run --example city_qa --features openai,xlsx -- answer.xlsx "问题" ["another" ...]
//! ```
//!
//! The model is named as for the example `ask`. The workbook holds the last answer, and a question
//! that is asked twice comes from the cache.

#[path = "shared/intent.rs"]
mod intent;
#[path = "shared/model.rs"]
mod model;

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use llm_schema::ask::{Asker, Policy};
use llm_schema::table::Table;
use llm_schema::{Options, Progress};
use serde_json::Value;

use crate::intent::Intent;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match run().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

async fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let (path, questions) = match &arguments[..] {
        [path, questions @ ..] if path.ends_with(".xlsx") && !questions.is_empty() => (path, questions),
        _ => return Err("usage: city_qa FILE.xlsx QUESTION...".into()),
    };
    let asker = Asker::builder(model::from_environment()?)
        .policy(Policy::default().options(Options::lenient()))
        .build();
    for question in questions {
        let table = answer(&asker, question).await?;
        let mut workbook = Vec::new();
        table.write_xlsx(&mut workbook)?;
        fs::write(path, workbook).map_err(|error| format!("cannot write {path}: {error}"))?;
        println!("{table}\nWrote {path}");
    }
    Ok(())
}

async fn answer(asker: &Asker, question: &str) -> Result<Table, Box<dyn Error>> {
    let intent = asker.ask::<Intent>(format!("分析这个问题的意图，不要回答它。\n问题：{question}")).await?;
    println!("Intent ({:?}): {:?}", intent.source, intent.value);

    let row = intent.value.row_schema()?;
    let mut shown = String::new();
    let asking = asker.ask_with(&intent.value.answer_schema(&row)?, question).stream(|progress, stream| {
        if progress == Progress::Restarted {
            println!("  (starting again)");
        }
        let partial = stream.partial().to_string();
        if partial != shown {
            println!("  {partial}");
            shown = partial;
        }
    });
    let answer = asking.await?;
    println!("Answer ({:?}, {} replies)", answer.source, answer.attempts);

    let rows: Vec<&Value> = match answer.value["results"].as_array() {
        Some(ranked) => ranked.iter().collect(),
        None => {
            intent.value.city_keys().map(|(_, key)| &answer.value[key]).filter(|row| !row.is_null()).collect()
        }
    };
    Ok(Table::from_values(&row, rows)?)
}
