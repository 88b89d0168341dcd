use llm_schema::{LlmSchema, assert_fingerprint, field};

#[derive(LlmSchema)]
#[llm(fingerprint = "0123456789abcdef")]
struct City {
    gdp: f64,
    #[llm(skip)]
    cache: u8,
}

#[derive(LlmSchema)]
#[llm(fingerprint = "0123456789abcdef")]
struct Page<T>(Vec<T>);

assert_fingerprint!(Vec<City>, "0123456789abcdef");

fn main() {
    let _ = field!(City, population);
    let _ = field!(City, cache);
}
