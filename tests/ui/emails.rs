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

fn main() {}
