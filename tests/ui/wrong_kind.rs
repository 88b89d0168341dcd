use llm_schema::LlmSchema;

#[derive(LlmSchema)]
struct Kinds {
    #[llm(ge = 1, le = 5)]
    text: String,
    #[llm(min_len = 1)]
    number: Option<u8>,
    #[llm(format = "email")]
    list: Vec<String>,
    #[llm(unit = "元")]
    flag: bool,
    #[llm(unique)]
    word: String,
    #[llm(each(ge = 1))]
    one: u8,
}

fn main() {}
