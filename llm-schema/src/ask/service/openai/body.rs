//! The body of a request.

use serde_json::json;

use super::{Mode, OpenAi, TokenCap};
use crate::ask::{ModelError, Request};
use crate::schema::json::Json;

/// Providers allow only ASCII in this name, and a model gains nothing from it.
const NAME: &str = "answer";

fn object<const N: usize>(members: [(&str, Json); N]) -> Json {
    Json::Object(members.map(|(key, value)| (key.to_owned(), value)).into())
}

impl OpenAi {
    /// Our own tree, since a model writes fields in the order of the schema that it is sent.
    pub(super) fn body(&self, request: &Request, streams: bool) -> Result<Json, ModelError> {
        let messages = request.messages.iter().map(|message| {
            object([("role", Json::text(message.role.as_str())), ("content", Json::text(&message.content))])
        });
        let mut fields =
            vec![("model", Json::text(&self.model)), ("messages", Json::List(messages.collect()))];
        let cap = Json::of(&request.max_tokens.into());
        match self.token_cap {
            TokenCap::MaxTokens => fields.push(("max_tokens", cap)),
            TokenCap::MaxCompletionTokens => fields.push(("max_completion_tokens", cap)),
            TokenCap::Omitted => {}
        }
        let schema = || match request.schema.json_schema_for(self.dialect, request.language) {
            Ok(schema) => Ok(schema.0),
            Err(error) => {
                Err(ModelError::permanent(format!("{error}; or ask in the prompt or json_object mode")))
            }
        };
        match self.mode {
            Mode::Prompt => {}
            Mode::JsonObject => {
                fields.push(("response_format", object([("type", Json::text("json_object"))])))
            }
            Mode::JsonSchema => {
                let format =
                    object([("name", Json::text(NAME)), ("strict", Json::Bool(true)), ("schema", schema()?)]);
                fields.push((
                    "response_format",
                    object([("type", Json::text("json_schema")), ("json_schema", format)]),
                ));
            }
            Mode::Tool | Mode::OptionalTool => {
                let function = object([("name", Json::text(NAME)), ("parameters", schema()?)]);
                fields.push((
                    "tools",
                    Json::List(vec![object([("type", Json::text("function")), ("function", function)])]),
                ));
                let choice = if self.mode == Mode::Tool {
                    json!({"type": "function", "function": {"name": NAME}})
                } else {
                    json!("auto")
                };
                fields.push(("tool_choice", Json::of(&choice)));
            }
        }
        if streams {
            fields.extend([
                ("stream", Json::Bool(true)),
                ("stream_options", object([("include_usage", Json::Bool(true))])),
            ]);
        }
        fields.retain(|(name, _)| !self.extra.contains_key(*name));
        let extra = self
            .extra
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| (name.as_str(), Json::of(value)));
        Ok(Json::Object(
            fields.into_iter().chain(extra).map(|(name, value)| (name.to_owned(), value)).collect(),
        ))
    }
}
