use llm_schema::LlmSchema;

#[derive(LlmSchema)]
struct Yi(#[llm(unit = "亿元", le = 5)] f64);

#[derive(LlmSchema)]
struct Outer {
    #[llm(unit = "万元")]
    other_unit: Yi,
    #[llm(ge = 10)]
    no_room: Option<Yi>,
    #[llm(unit = "亿元", ge = 1)]
    agrees: Yi,
}

fn main() {}
