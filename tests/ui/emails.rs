use llm_schema::LlmSchema;

#[derive(LlmSchema)]
struct Addresses {
    #[llm(format = "email", default = "a@[1.2.3.4]")]
    domain_literal: String,
    #[llm(format = "email", example = "\"a b\"@example.com")]
    quoted: String,
    #[llm(format = "email", one_of = ["a@example.com", "b@example.com。"])]
    full_stop: String,
    #[llm(format = "email", default = "张三@例子.中国")]
    chinese: String,
}

#[derive(LlmSchema)]
struct Identities {
    #[llm(format = "id_card", example = "110105194912310021")]
    person: String,
    #[llm(each(format = "uscc"), default = ["91350100M000100Y44"])]
    companies: Vec<String>,
    #[llm(format = "mobile")]
    phone: u64,
}

fn main() {}
