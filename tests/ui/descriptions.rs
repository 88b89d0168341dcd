use llm_schema::LlmSchema;

const MOST: u32 = 4000;

#[derive(LlmSchema)]
struct Stale {
    #[llm(desc = "人口，100-5000之间", ge = 100, le = 4000)]
    literal: u32,
    /// Between 1 and 5000.
    #[llm(ge = 1, le = MOST)]
    constant: u32,
    #[llm(desc = "2020-2023年的人口", le = 4000)]
    years: u32,
    #[llm(desc = "范围1-9", gt = 0, lt = 10)]
    open_ends: u32,
    #[llm(desc = "通常在100到500之间", unchecked_desc, le = 4000)]
    typical: u32,
}

#[derive(LlmSchema)]
#[llm(require_desc)]
struct Undescribed {
    /// 城市
    city: String,
    gdp: f64,
}

fn main() {}
