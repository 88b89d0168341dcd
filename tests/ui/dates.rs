use jiff::civil::Date;
use llm_schema::LlmSchema;

#[derive(LlmSchema)]
struct Dates {
    #[llm(ge = "2024-01-01", le = "2023-12-31")]
    empty: Date,
    #[llm(ge = 2020)]
    number: Date,
    #[llm(ge = "2023-02-29", le = "2030-01-01")]
    no_such_day: Date,
}

fn main() {}
