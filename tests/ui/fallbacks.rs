use llm_schema::LlmSchema;

#[derive(LlmSchema)]
struct Patterns {
    #[llm(fallback = "([0-9]+")]
    invalid: u32,
    #[llm(fallback = "(.+)")]
    list: Vec<String>,
}

#[derive(LlmSchema)]
enum Variants {
    Search {
        #[llm(fallback = "(.+)")]
        query: String,
    },
}

fn main() {}
