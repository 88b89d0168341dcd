use llm_schema::LlmSchema;

#[derive(LlmSchema)]
#[llm(ge = 1, rename_all = "camel", tag = "type")]
struct Broken {
    #[llm(dsec = "人口", max_length = 5, nonsense)]
    misspelt: u32,
    #[llm(regex = "(", format = "url", trim = true, min_len)]
    malformed: String,
    #[llm(le = 1, le = 2, ge = 0, gt = 0, fingerprint = "0")]
    twice: u8,
    #[llm(each(default, from_str, from = u8), one_of = [1])]
    items: Vec<u8>,
    #[llm(skip, ge = 1)]
    skipped: u8,
    #[llm(lowercase, uppercase "x")]
    syntax: String,
}

// None of these uses adds an error.
#[derive(LlmSchema)]
#[llm(fingerprint = "0000000000000000")]
struct User {
    #[serde(flatten)]
    broken: Broken,
    list: Vec<Broken>,
}

fn main() {
    let _ = (Broken::parse(""), User::format_instructions(), llm_schema::field!(Broken, twice));
}
