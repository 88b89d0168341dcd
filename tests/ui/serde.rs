use llm_schema::LlmSchema;

#[derive(LlmSchema)]
#[serde(rename_all = "camelCase")]
#[llm(rename_all = "kebab-case")]
struct Disagreeing {
    #[serde(rename = "a")]
    #[llm(rename = "b")]
    name: u8,
    #[serde(default)]
    #[llm(default = 5)]
    count: u8,
    #[serde(with = "somewhere")]
    custom: u8,
}

#[derive(LlmSchema)]
#[serde(tag = "type", transparent)]
enum Variants {
    Tuple(u8, u8),
    #[serde(other)]
    Data {
        flag: bool,
    },
    #[serde(untagged)]
    Early(u8),
    Late,
}

#[derive(LlmSchema)]
#[serde(transparent, remote = "Other")]
struct Two(u8, u8);

#[derive(LlmSchema)]
enum Never {}

#[derive(LlmSchema)]
union Either {
    number: u8,
}

fn main() {}
