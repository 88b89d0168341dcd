use llm_schema::LlmSchema;

#[derive(LlmSchema)]
struct Choices {
    #[llm(one_of = [1, 300])]
    too_large: u8,
    #[llm(le = 0.1, one_of = [0.06, 0.13])]
    out_of_range: f64,
    #[llm(one_of = [1, 2], default = 3)]
    default: u8,
    #[llm(one_of = [1, 2], default)]
    zero: u8,
    #[llm(one_of = [1, 2])]
    text: String,
}

#[derive(LlmSchema)]
struct Lists {
    #[llm(one_of = [1, "2"])]
    mixed: u8,
    #[llm(one_of = [1, 1.0])]
    repeated: f64,
}

#[derive(LlmSchema)]
struct Places {
    #[llm(decimal_places = 2)]
    integer: u8,
    #[llm(decimal_places = 29)]
    too_many: f64,
    #[llm(each(decimal_places = 2), example = [12000.505])]
    example: Vec<f64>,
}

fn main() {}
