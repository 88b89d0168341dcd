//! One struct as prompt, parser and validator.
//!
//! ```text
//! cargo run --example city_data                          the instruction and two sample replies
//! cargo run --example city_data -- [--lenient] FILE      one reply, from a file or from `-`
//! ```

use std::io::{self, Read};
use std::process::ExitCode;
use std::{env, fs};

use llm_schema::{LlmSchema, Options};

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

const GOOD: &str = r#"好的，数据如下：
```json
{"city": "深圳市", "gdp": 34606.4, "population": 1779, "avg_house_price": 6.5}
```"#;
const BAD: &str = r#"{"city": "深圳市", "gdp": "约3.5万亿", "population": 17790000}"#;

fn main() -> ExitCode {
    let (flags, paths): (Vec<_>, Vec<_>) =
        env::args_os().skip(1).partition(|argument| argument == "--lenient");
    let options = if flags.is_empty() { Options::strict() } else { Options::lenient() };
    match &paths[..] {
        [] => show_samples(&options),
        [path] if !path.as_encoded_bytes().starts_with(b"--") => {
            let input: io::Result<Box<dyn Read>> = if path == "-" {
                Ok(Box::new(io::stdin()))
            } else {
                fs::File::open(path).map(|file| Box::new(file) as _)
            };
            match input.and_then(io::read_to_string) {
                Ok(reply) => read(&reply, &options),
                Err(error) => {
                    eprintln!("cannot read {}: {error}", path.display());
                    ExitCode::FAILURE
                }
            }
        }
        _ => {
            eprintln!("usage: city_data [--lenient] [FILE | -]");
            ExitCode::from(2)
        }
    }
}

fn show_samples(options: &Options) -> ExitCode {
    println!("== Instruction\n{}", CityData::format_instructions());
    for reply in [GOOD, BAD] {
        println!("\n== Reply\n{reply}");
        match CityData::parse_with(reply, options) {
            Ok(parsed) => println!("== Value\n{:#?}", parsed.value),
            Err(error) => println!("== Feedback\n{}", error.feedback()),
        }
    }
    ExitCode::SUCCESS
}

fn read(reply: &str, options: &Options) -> ExitCode {
    match CityData::parse_with(reply, options) {
        Ok(parsed) => {
            println!("{:#?}", parsed.value);
            parsed.notes.iter().for_each(|note| println!("note[{}]: {note}", note.kind().as_str()));
            ExitCode::SUCCESS
        }
        Err(error) => {
            error.issues().iter().for_each(|issue| eprintln!("error[{}]: {issue}", issue.code()));
            ExitCode::FAILURE
        }
    }
}
