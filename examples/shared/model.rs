//! The model that the environment names.

use std::env;

use llm_schema::ask::OpenAi;

const SETTINGS: &str = "\
Set OPENAI_BASE_URL to an OpenAI-compatible server, such as https://api.deepseek.com, and
OPENAI_API_KEY and OPENAI_MODEL if it needs them. scripts/serve-model starts a small local model at
http://127.0.0.1:8080/v1.";

pub fn from_environment() -> Result<OpenAi, String> {
    let [base_url, model, key] =
        ["OPENAI_BASE_URL", "OPENAI_MODEL", "OPENAI_API_KEY"].map(|name| env::var(name).unwrap_or_default());
    if base_url.is_empty() {
        return Err(SETTINGS.to_owned());
    }
    OpenAi::new(&base_url, &model, &key).map_err(|error| error.to_string())
}
