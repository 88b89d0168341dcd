use llm_schema::LlmSchema;

struct Foreign;

fn is_short(_: &str) -> Result<(), String> {
    Ok(())
}

#[derive(LlmSchema)]
struct NoSchema {
    foreign: Foreign,
}

#[derive(LlmSchema)]
struct NoConversion {
    #[llm(from_str)]
    foreign: Foreign,
}

#[derive(LlmSchema)]
struct WrongCheck {
    #[llm(check = is_short)]
    number: u8,
}

fn main() {}
