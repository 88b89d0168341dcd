//! Reading a reply while it arrives.

mod draft;
mod slot;

use std::fmt;

use serde_json::Value;

use self::draft::Draft;
use crate::error::Error;
use crate::error::note::Parsed;
use crate::error::problem::Problem;
use crate::locate::stepper::{Event, Stepper};
use crate::options::{Finish, Options};
use crate::runtime::Schema;

/// Reads a whole reply into a stream's result.
pub(crate) type Finisher<T> = fn(&Schema, &str, &Options) -> Result<T, Error>;

/// A reply that is arriving in chunks, which may be split anywhere.
///
/// All that it shows is provisional: [`finish`](Self::finish) decides.
///
/// ```
/// use llm_schema::LlmSchema;
///
/// #[derive(LlmSchema)]
/// struct Note {
///     text: String,
///     stars: u8,
/// }
///
/// let mut stream = Note::stream();
/// stream.push(r#"{"text": "很好"#);
/// assert_eq!(stream.partial()["text"], "很好");
/// stream.push(r#"用", "stars": 1"#);
/// assert!(stream.partial().get("stars").is_none());
/// stream.push("0}");
/// assert_eq!(stream.finish()?.stars, 10);
/// # Ok::<(), llm_schema::Error>(())
/// ```
pub struct Stream<T> {
    schema: Schema,
    options: Options,
    finisher: Finisher<T>,
    text: String,
    stepper: Stepper,
    draft: Draft,
}

/// What a chunk did to a [`Stream`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Progress {
    /// There is nothing new to show.
    Unchanged,
    /// The answer grew, or a violation showed.
    Advanced,
    /// What was shown or taken so far was a draft. Drop it, and show the answer afresh.
    Restarted,
}

impl Schema {
    /// Reads a reply as it arrives, strictly.
    pub fn stream(&self) -> Stream<Value> {
        Stream::new(self, Options::strict().max_notes(0), |schema, reply, options| {
            schema.parse_with(reply, options).map(|parsed| parsed.value)
        })
    }

    /// Reads a reply as it arrives, with the mode and the limits of `options`.
    pub fn stream_with(&self, options: &Options) -> Stream<Parsed<Value>> {
        Stream::new(self, options.clone(), Self::parse_with)
    }
}

impl<T> Stream<T> {
    pub(crate) fn new(schema: &Schema, options: Options, finisher: Finisher<T>) -> Self {
        let followed = if options.dialect.is_some() { schema.as_object() } else { schema };
        let draft = Draft::new(followed, !std::ptr::eq(followed, schema));
        Self {
            schema: schema.clone(),
            stepper: Stepper::new(&options),
            options,
            finisher,
            text: String::new(),
            draft,
        }
    }

    /// Takes the next chunk.
    pub fn push(&mut self, chunk: &str) -> Progress {
        let limit = self.options.max_bytes;
        if self.text.len() > limit {
            return Progress::Unchanged;
        }
        self.text.push_str(chunk);
        if self.text.len() > limit {
            self.draft.refuse(Problem::TooLarge { limit }, None, "", &mut self.stepper);
            return Progress::Advanced;
        }
        let mut progress = Progress::Unchanged;
        while let Some(event) = self.stepper.next(&self.text, &self.options, self.draft.schema()) {
            let is_shown = !matches!(event, Event::Key(_) | Event::Discard);
            if matches!(event, Event::Discard) && !self.draft.is_empty() {
                progress = Progress::Restarted;
            } else if is_shown && progress == Progress::Unchanged {
                progress = Progress::Advanced;
            }
            self.draft.apply(event, &self.text, &self.options, &mut self.stepper);
        }
        progress
    }

    /// What has arrived of the answer, as the model wrote it; null before any has.
    ///
    /// Strings grow. A number shows only once it is whole, and reasoning never does.
    pub fn partial(&self) -> &Value {
        self.draft.partial()
    }

    /// The first thing that is wrong with the answer so far. A value is checked once it is whole.
    pub fn violation(&self) -> Option<&Error> {
        self.draft.violation.as_ref()
    }

    pub(crate) fn take_values(&mut self, list: &str) -> Vec<Result<Value, Error>> {
        self.draft.items.get_mut(list).map(std::mem::take).unwrap_or_default()
    }

    /// Exactly what parsing the whole text gives.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the reply.
    pub fn finish(self) -> Result<T, Error> {
        (self.finisher)(&self.schema, &self.text, &self.options)
    }

    /// As [`finish`](Self::finish), with what the server said about the end of the reply.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the reply.
    pub fn finish_with(mut self, finish: Finish) -> Result<T, Error> {
        self.options.finish = finish;
        self.finish()
    }
}

impl<T> fmt::Debug for Stream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("bytes", &self.text.len()).finish_non_exhaustive()
    }
}
