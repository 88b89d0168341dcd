//! How a reply is read.

use crate::error::log::DEFAULT_MAX_ISSUES;

/// The mode and the limits for [`parse_with`](crate::LlmSchema::parse_with).
///
/// ```
/// use llm_schema::{Finish, LlmSchema, Options};
///
/// #[derive(LlmSchema)]
/// struct Count {
///     total: u32,
/// }
///
/// // Repair the syntax, but take no "3" for 3. The server said that the model had finished.
/// let options = Options::lenient().coerce(false).finish(Finish::Complete);
/// assert_eq!(Count::parse_with("{total: 3", &options)?.value.total, 3);
/// assert!(Count::parse_with(r#"{total: "3"}"#, &options).is_err());
/// # Ok::<(), llm_schema::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Options {
    pub(crate) leniency: Leniency,
    pub(crate) finish: Finish,
    pub(crate) dialect: Option<Dialect>,
    pub(crate) starts_in_reasoning: bool,
    pub(crate) refuses_suspect_escapes: bool,
    pub(crate) refuses_copied_descriptions: bool,
    pub(crate) max_bytes: usize,
    pub(crate) max_depth: usize,
    pub(crate) max_issues: usize,
    pub(crate) max_notes: usize,
}

/// What the server said about the end of a reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Finish {
    /// Nothing, so only the text can show that it is whole.
    #[default]
    Unknown,
    /// The model stopped by itself. Syntax repair may then supply missing closing brackets.
    Complete,
    /// The server cut the reply. It is `truncated`, however whole it looks.
    Cut,
}

/// A provider's subset of JSON Schema. A constraint that it lacks moves into the description.
///
/// Every dialect wants an object at the root, so any other value goes under the key `value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// OpenAI's strict mode. Every field is required, and null stands for one that is absent.
    OpenAi,
    /// As [`OpenAi`](Self::OpenAi), with every constraint in the description. A server that
    /// enforces a bound does so by bending a wrong value into range, where no check can find it.
    OpenAiShapeOnly,
    /// Anthropic's structured output and strict tools.
    Anthropic,
    /// Gemini's `responseJsonSchema` and tools. Every constraint is in the description, as in
    /// [`OpenAiShapeOnly`](Self::OpenAiShapeOnly), and a type recurses only through optional fields.
    Gemini,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Leniency {
    pub repair: bool,
    pub coerce: bool,
    pub drop_unknown: bool,
}

impl Leniency {
    pub const NONE: Self = Self { repair: false, coerce: false, drop_unknown: false };
    pub const ALL: Self = Self { repair: true, coerce: true, drop_unknown: true };
}

/// Readers recurse, and this many levels fit a thread's default stack in a debug build.
const DEEPEST: usize = 256;

impl Options {
    /// RFC 8259 JSON with the type's own keys and types, as in [`parse`](crate::LlmSchema::parse).
    pub const fn strict() -> Self {
        Self {
            leniency: Leniency::NONE,
            finish: Finish::Unknown,
            dialect: None,
            starts_in_reasoning: false,
            refuses_suspect_escapes: true,
            refuses_copied_descriptions: true,
            max_bytes: 16 << 20,
            max_depth: 128,
            max_issues: DEFAULT_MAX_ISSUES,
            max_notes: 10_000,
        }
    }

    /// For JSON that a program wrote, in which everything is meant as it stands.
    pub(crate) const fn literal() -> Self {
        Self::strict().refuse_suspect_escapes(false).refuse_copied_descriptions(false)
    }

    /// Syntax repair, coercion and the dropping of unknown keys, as in
    /// [`parse_lenient`](crate::LlmSchema::parse_lenient).
    pub const fn lenient() -> Self {
        Self { leniency: Leniency::ALL, ..Self::strict() }
    }

    /// Whether to repair slips such as trailing commas, comments and single quotes.
    pub const fn repair_syntax(mut self, on: bool) -> Self {
        self.leniency.repair = on;
        self
    }

    /// Whether to take a value or a name in another form: `"30"` for 30, `GDP` for `gdp`.
    pub const fn coerce(mut self, on: bool) -> Self {
        self.leniency.coerce = on;
        self
    }

    /// Whether to drop a key that the type lacks, unless it may hold a field or change a value.
    pub const fn drop_unknown_keys(mut self, on: bool) -> Self {
        self.leniency.drop_unknown = on;
        self
    }

    /// Whether to refuse a valid escape that was likely meant as a backslash and a letter, as in
    /// `"$\frac{2}{5}$"` or `"D:\backup"`. This is on in both modes.
    pub const fn refuse_suspect_escapes(mut self, on: bool) -> Self {
        self.refuses_suspect_escapes = on;
        self
    }

    /// Whether to refuse text that only repeats its field's description. This is on in both modes.
    pub const fn refuse_copied_descriptions(mut self, on: bool) -> Self {
        self.refuses_copied_descriptions = on;
        self
    }

    /// What the server said about the end of the reply.
    pub const fn finish(mut self, finish: Finish) -> Self {
        self.finish = finish;
        self
    }

    /// The reply follows the [JSON Schema in this dialect](crate::Schema::json_schema_for), which
    /// may have put the answer under a key.
    pub const fn dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = Some(dialect);
        self
    }

    /// Whether the prompt ends in `<think>`, so that the reply is reasoning up to its first closing
    /// tag. Without this, a stream shows a draft in that reasoning until the tag arrives.
    pub const fn starts_in_reasoning(mut self, on: bool) -> Self {
        self.starts_in_reasoning = on;
        self
    }

    /// The longest reply, in bytes. The default is 16 MiB.
    pub const fn max_bytes(mut self, bytes: usize) -> Self {
        self.max_bytes = bytes;
        self
    }

    /// The deepest nesting. The default is 128, which needs at most 1 MiB of stack. More than 256,
    /// which needs 2 MiB, counts as 256.
    pub const fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = if levels < DEEPEST { levels } else { DEEPEST };
        self
    }

    /// How many issues an error holds; the rest are counted. The default is 100, the least 1.
    pub const fn max_issues(mut self, count: usize) -> Self {
        self.max_issues = if count > 0 { count } else { 1 };
        self
    }

    /// How many notes a result holds; the rest are counted. The default is 10,000.
    pub const fn max_notes(mut self, count: usize) -> Self {
        self.max_notes = count;
        self
    }
}

impl Default for Options {
    /// [`Options::strict`].
    fn default() -> Self {
        Self::strict()
    }
}
