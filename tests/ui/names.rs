use std::collections::HashMap;

use llm_schema::LlmSchema;

#[derive(LlmSchema)]
#[llm(rename_all = "camelCase")]
struct Fields {
    house_price: u8,
    #[llm(rename = "housePrice")]
    price: u8,
    #[serde(alias = "housePrice")]
    cost: u8,
}

#[derive(LlmSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Variants {
    Ab,
    AB,
    Data { kind: u8 },
}

#[derive(LlmSchema)]
struct Inner {
    id: u8,
}

#[derive(LlmSchema)]
struct Flattened {
    id: u8,
    #[serde(flatten)]
    inner: Inner,
    #[serde(flatten)]
    number: u8,
}

#[derive(LlmSchema)]
struct MapFirst {
    #[serde(flatten)]
    rest: HashMap<String, u8>,
    #[serde(flatten)]
    inner: Inner,
}

fn main() {}
