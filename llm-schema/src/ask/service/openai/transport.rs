//! The HTTP layer under the client crate, in place of its own retries, and what each failure means.

use std::fmt;
use std::time::{Duration, SystemTime};

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use reqwest::Response;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use serde_json::Value;

use crate::ask::{ModelError, Reply};

/// Twice the default limit of a reply, for its escapes and its reasoning.
pub(super) const LONGEST_BODY: usize = 32 << 20;

#[derive(Clone)]
pub(super) struct Transport {
    http: reqwest::Client,
    key: String,
    authorization: Option<HeaderValue>,
}

impl Transport {
    pub fn new(key: &str) -> Result<Self, ModelError> {
        let mut header = HeaderValue::try_from(format!("Bearer {key}")).map_err(|_| {
            ModelError::permanent("the API key has a line break or another control character")
        })?;
        header.set_sensitive(true);
        // A redirect would send the prompt, and perhaps the key, somewhere that nobody configured.
        let http = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(Duration::from_secs(10))
            .build();
        let http =
            http.map_err(|error| ModelError::permanent(format!("cannot set up HTTP: {}", causes(&error))))?;
        Ok(Self { http, key: key.to_owned(), authorization: (!key.is_empty()).then_some(header) })
    }

    pub fn client(&self, config: OpenAIConfig, streams: bool) -> Client<OpenAIConfig> {
        let transport = self.clone();
        let send = move |factory: HttpRequestFactory| {
            let transport = transport.clone();
            async move {
                transport
                    .send(factory.build().await?, streams)
                    .await
                    .map_err(|fault| OpenAIError::Boxed(Box::new(fault)))
            }
        };
        Client::build(self.http.clone(), config).with_http_service(tower::service_fn(send))
    }

    /// Only JSON or an event stream gets through: the client crate would log any other body.
    async fn send(&self, mut request: reqwest::Request, streams: bool) -> Result<Response, Fault> {
        request.headers_mut().remove(AUTHORIZATION);
        request.headers_mut().extend(self.authorization.clone().map(|header| (AUTHORIZATION, header)));
        let mut response = self.http.execute(request).await?;
        let (status, wait) = (response.status(), retry_after(response.headers()));
        let is_stream = response
            .headers()
            .get(CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"));
        if status.is_success() && is_stream {
            return Ok(response);
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > LONGEST_BODY {
                return Err(Fault::too_long());
            }
        }
        let text = String::from_utf8_lossy(&body).into_owned();
        match serde_json::from_str::<Value>(&text) {
            Ok(json) if status.is_success() && json["error"].is_null() => {
                // A server that cannot stream sends the whole reply, which is as good as one event.
                Ok(http::Response::new(if streams { format!("data: {json}\n\n") } else { text }).into())
            }
            Err(_) if status.is_success() => {
                Err(Fault::passing("the response is not JSON; is the base URL that of the API?"))
            }
            json => Err(Fault::of_body(
                Some(status.as_u16()).filter(|_| !status.is_success()),
                &json.unwrap_or(text.into()),
                wait,
            )),
        }
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |name: &str, per_second: f64| {
        Duration::try_from_secs_f64(text(name)?.trim().parse::<f64>().ok()? / per_second).ok()
    };
    let until = || {
        Some(
            httpdate::parse_http_date(text("retry-after")?)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    seconds("retry-after-ms", 1000.0).or_else(|| seconds("retry-after", 1.0)).or_else(until)
}

fn causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source())
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}

/// A failed call, before it is judged.
#[derive(Debug, Default)]
pub(super) struct Fault {
    /// None if the connection or the stream failed.
    status: Option<u16>,
    /// The body's `code` and `type`, either of which may name the cause.
    labels: Vec<String>,
    message: String,
    wait: Option<Duration>,
    is_hopeless: bool,
}

impl Fault {
    pub fn passing(message: &str) -> Self {
        Self { message: message.to_owned(), ..Self::default() }
    }

    pub fn too_long() -> Self {
        Self { is_hopeless: true, ..Self::passing("the response is longer than 32 MiB") }
    }

    pub fn of_body(status: Option<u16>, body: &Value, wait: Option<Duration>) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let labels: Vec<_> = ["code", "type"].iter().filter_map(|key| error.get(key)).map(plain).collect();
        // An error inside a stream has its status, if any, as its code.
        let status = status
            .or(labels.first().and_then(|code| code.parse().ok()).filter(|code| (400..600).contains(code)));
        Self {
            status,
            labels,
            message: plain(error.get("message").unwrap_or(error)),
            wait,
            is_hopeless: false,
        }
    }

    /// Servers quote a key that they refuse.
    pub fn redacted(mut self, transport: &Transport) -> Self {
        if !transport.key.is_empty() {
            self.message = self.message.replace(&transport.key, "[key]");
        }
        self
    }

    pub fn judged(self, quota_errors_pass: bool) -> Result<Reply, ModelError> {
        let has = |known: &[&str]| {
            self.labels.iter().any(|label| known.iter().any(|known| label.eq_ignore_ascii_case(known)))
        };
        if has(&[
            "1301",
            "content_filter",
            "content_policy_violation",
            "data_inspection_failed",
            "DataInspectionFailed",
        ]) {
            return Ok(Reply::refusal(self.message));
        }
        let is_plan_spent = self
            .labels
            .iter()
            .any(|label| label.parse().is_ok_and(|code: u16| code == 1113 || (1308..=1321).contains(&code)));
        let is_spent = is_plan_spent
            || has(&["exceeded_current_quota_error", "Arrearage"])
            || !quota_errors_pass && has(&["insufficient_quota"]);
        let may_pass = match self.status {
            Some(status) => matches!(status, 408 | 409 | 429 | 500..),
            None => !has(&["invalid_request_error", "authentication_error", "invalid_api_key"]),
        };
        let error = if may_pass && !is_spent && !self.is_hopeless {
            ModelError::transient(self.message)
        } else {
            ModelError::permanent(self.message)
        };
        let error = self.status.into_iter().fold(error, ModelError::status);
        Err(self.wait.into_iter().fold(error, ModelError::retry_after))
    }
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        Self::passing(&causes(&error.without_url()))
    }
}

impl From<OpenAIError> for Fault {
    fn from(error: OpenAIError) -> Self {
        match error {
            OpenAIError::Boxed(error) => {
                error.downcast().map_or_else(|other| Self::passing(&other.to_string()), |fault| *fault)
            }
            OpenAIError::Reqwest(error) => error.into(),
            OpenAIError::JSONDeserialize(..) => Self::passing("the server sent an event that is not JSON"),
            _ => Self::passing("the connection broke during the reply"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the call failed")
    }
}

impl std::error::Error for Fault {}
