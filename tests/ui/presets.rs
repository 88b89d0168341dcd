use llm_schema::LlmSchema;

#[derive(LlmSchema)]
enum Level {
    Low,
}

#[derive(LlmSchema)]
struct Presets {
    #[llm(ge = 1, default = 0)]
    below: u8,
    #[llm(default = 300)]
    too_large: u8,
    #[llm(trim, min_len = 2, example = " a ")]
    short: String,
    #[llm(one_of = ["a", "long"], max_len = 1, default = "b")]
    choice: String,
    #[llm(default = "low")]
    level: Level,
    #[llm(each(le = 5), default = [1, 6])]
    items: Vec<u8>,
    #[llm(regex = "^[0-9]+$", default = "abc")]
    digits: String,
    #[llm(default, min_len = 1)]
    empty: String,
    #[llm(format = "email", example = "nobody")]
    mail: String,
    #[llm(lowercase, one_of = ["Low", "high", "high"])]
    cased: String,
}

#[derive(LlmSchema)]
struct Wrapper(#[llm(default = 1)] u8);

#[derive(LlmSchema)]
struct Pair(#[llm(default)] u8, u8);

fn main() {}
