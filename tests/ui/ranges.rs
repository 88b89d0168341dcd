use llm_schema::LlmSchema;

type Small = Option<u8>;
const MOST: u32 = 5000;

#[derive(LlmSchema)]
struct Ranges {
    #[llm(ge = 5, le = 1)]
    empty: f64,
    #[llm(gt = 1, lt = 2)]
    no_integer: i32,
    #[llm(le = 5000)]
    too_large: u8,
    #[llm(ge = -1, le = MOST)]
    through_an_alias: Small,
    #[llm(ge = 0.5)]
    fraction: u8,
    #[llm(ge = 1, le = 9, multiple_of = 10)]
    no_multiple: u8,
    #[llm(multiple_of = 0)]
    no_step: u8,
    #[llm(min_len = 3, max_len = 2)]
    lengths: String,
    #[llm(each(le = 300))]
    items: Vec<u8>,
}

#[derive(LlmSchema)]
struct Generic<T> {
    #[llm(min_len = 3, max_len = 2)]
    items: Vec<T>,
}

fn main() {
    let _ = Ranges::parse("");
}
