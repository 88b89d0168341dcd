//! Reading a reply while it arrives.

mod checker;
pub(crate) mod edit;
mod filler;
mod growing;
mod reparse;
mod typed;
mod view;

use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use serde_json::Value;

use self::checker::{Checker, Reader};
use self::reparse::Reparse;
use self::view::View;
use crate::context::Context;
use crate::decode::decoder::Decoder;
use crate::error::Error;
use crate::error::note::Parsed;
use crate::error::problem::Problem;
use crate::locate::scanner::{Input, Scanner};
use crate::locate::tape::{Span, SpanKind};
use crate::options::{Finish, Options};
use crate::runtime::Schema;
use crate::syntax::lexer::{Bookmark, Budget, Grammar, Guards, Lexer, TextEnd};
use crate::syntax::markup::Enclosure;

/// Reads a whole reply into a stream's result.
pub(crate) type Finisher<T> = fn(&Schema, &str, &Options, &Context) -> Result<T, Error>;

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
    context: Context,
    /// Why no reply could pass in the context.
    refusal: Option<Error>,
    finisher: Finisher<T>,
    text: String,
    scanner: Scanner,
    /// How many bytes the scanner has read again.
    spent: usize,
    /// And the checks.
    spent_on_checks: AtomicUsize,
    /// The scanner is out of credit, so it has not seen all the text.
    is_behind: bool,
    reparse: Mutex<Reparse>,
    draft: Draft,
}

/// The value that the stream follows.
#[derive(Default)]
struct Draft {
    /// Where its spans start on the tape. None while there is nothing to follow.
    first_span: Option<usize>,
    /// Where it starts in the text.
    start: usize,
    enclosure: Enclosure,
    /// How many of its spans have come.
    spans: usize,
    /// How many containers those leave open.
    depth: usize,
    /// Its root has ended.
    is_whole: bool,
    /// The start and the end so far of a string that is arriving.
    string: Option<(usize, usize)>,
    /// It catches up with the spans only when someone asks what it knows.
    checker: Mutex<Checker>,
    violation: OnceLock<Error>,
    /// The view and its value, until [`Stream::partial`] moves the value to `shown`.
    view: Mutex<(View, Value)>,
    shown: OnceLock<Value>,
    /// The typed partial value with its filler, once someone has asked. The lock only keeps a stream `Sync`.
    typed: Mutex<Option<Box<dyn Any + Send>>>,
}

/// Steps that the text leaves undecided are tried again, and whole values are read once more for
/// each level above them. Both are paid from a credit that grows with the text.
fn credit(text: &str, spent: usize) -> usize {
    (text.len() * 16 + (1 << 20)).saturating_sub(spent)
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
        Stream::new(
            self,
            Options::strict().max_notes(0),
            Context::new(),
            |schema, reply, options, context| {
                schema.parse_in(reply, options, context).map(|parsed| parsed.value)
            },
        )
    }

    /// Reads a reply as it arrives, with the mode and the limits of `options`.
    pub fn stream_with(&self, options: &Options) -> Stream<Parsed<Value>> {
        self.stream_in(options, &Context::new())
    }

    /// As [`stream_with`](Self::stream_with), in a context.
    pub fn stream_in(&self, options: &Options, context: &Context) -> Stream<Parsed<Value>> {
        Stream::new(self, options.clone(), context.clone(), Self::parse_in)
    }
}

impl<T> Stream<T> {
    pub(crate) fn new(schema: &Schema, options: Options, context: Context, finisher: Finisher<T>) -> Self {
        Self {
            schema: schema.clone(),
            scanner: Scanner::new(&options, usize::MAX),
            options,
            refusal: schema.check_context(&context).err(),
            context,
            finisher,
            text: String::new(),
            spent: 0,
            spent_on_checks: AtomicUsize::new(0),
            is_behind: false,
            reparse: Mutex::default(),
            draft: Draft::default(),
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
            self.refuse(Problem::TooLarge { limit }, None);
            return Progress::Advanced;
        }
        if !self.is_behind && self.scanner.absorb(&self.text, self.text.len() - chunk.len()) {
            let has_grown = self.scanner.open_string().is_some() && self.follow();
            return if has_grown { Progress::Advanced } else { Progress::Unchanged };
        }
        self.scan();
        let has_restarted = self.refocus();
        match self.follow() {
            _ if has_restarted => Progress::Restarted,
            true => Progress::Advanced,
            false => Progress::Unchanged,
        }
    }

    fn scan(&mut self) {
        let credit = credit(&self.text, self.spent);
        self.is_behind = credit / 4 < self.text.len() - self.scanner.decided();
        if self.is_behind {
            return;
        }
        let schema = self.schema.followed(&self.options);
        let mut lexer =
            Lexer::new(&self.text, Grammar { end: TextEnd::Open, ..Grammar::new(&self.options, schema) }, 0);
        lexer.budget = Budget::new(credit);
        self.scanner.advance(&mut Input { lexer: &mut lexer, schema, read_directly: None });
        self.spent += credit - lexer.budget.left();
        self.is_behind = lexer.budget.is_spent();
    }

    /// Follows the scanner to another value. True if that takes back something that was shown.
    fn refocus(&mut self) -> bool {
        let focus = self.scanner.focus().filter(|focus| focus.first_span.is_some());
        let (start, first_span) = focus.map_or((0, None), |focus| (focus.start, focus.first_span));
        if (start, first_span) == (self.draft.start, self.draft.first_span) {
            return false;
        }
        let enclosure = focus.map(|focus| focus.enclosure).unwrap_or_default();
        let draft =
            std::mem::replace(&mut self.draft, Draft { first_span, start, enclosure, ..Draft::default() });
        draft.spans > 0 || draft.string.is_some() || draft.violation.get().is_some()
    }

    /// Takes in what is new of the value. True if there is more to show.
    fn follow(&mut self) -> bool {
        let Some((focus, first)) = self.scanner.focus().zip(self.draft.first_span) else { return false };
        let (halt, mut has_grown) = (focus.halt, false);
        let new = first + self.draft.spans..focus.spans_end.unwrap_or(self.scanner.tape.spans.len());
        let (spans, string) =
            (self.scanner.tape.spans.get(new).unwrap_or_default(), self.scanner.open_string());
        let draft = &mut self.draft;
        for span in spans {
            if draft.is_whole {
                break;
            }
            match span.kind {
                SpanKind::Open(_) => draft.depth += 1,
                SpanKind::Close => draft.depth = draft.depth.saturating_sub(1),
                SpanKind::Key | SpanKind::Scalar => {}
            }
            (draft.spans, draft.is_whole) = (draft.spans + 1, draft.depth == 0);
            has_grown |= span.kind != SpanKind::Key;
        }
        // A number in quotes is no more shown half-written than any other.
        let is_shown = |(start, _): &(usize, usize)| {
            self.draft.string.is_some_and(|(shown, _)| shown == *start)
                || !self.draft.is_whole && !self.is_at_number()
        };
        let string = string.filter(is_shown);
        has_grown |= std::mem::replace(&mut self.draft.string, string) != string && string.is_some();
        if let Some(halt) = halt.filter(|_| self.first_issue().is_none()) {
            self.refuse(halt.cause.problem(self.options.max_depth), Some(halt.at));
            has_grown = true;
        }
        if has_grown && let Some(value) = self.draft.shown.take() {
            self.draft.view.get_mut().unwrap_or_else(PoisonError::into_inner).1 = value;
        }
        has_grown
    }

    fn spans(&self) -> &[Span] {
        self.draft.first_span.map_or(&[], |first| &self.scanner.tape.spans[first..first + self.draft.spans])
    }

    /// Whether the value that is being written is a number's. Most keys show that it cannot be.
    fn is_at_number(&self) -> bool {
        let schema = self.schema.followed(&self.options);
        let key = self.spans().last().filter(|span| span.kind == SpanKind::Key);
        let key = key.and_then(|key| self.text[key.start..key.end].strip_prefix('"')?.strip_suffix('"'));
        !key.is_some_and(|key| schema.graph().never_has_number(key))
            && self.checking(|checker, _| checker.slot().is_some_and(|slot| slot.is_number(schema)))
    }

    fn decoder(&self) -> Decoder<'_> {
        let mut decoder = Decoder::new(&self.text, &self.options, self.schema.followed(&self.options));
        decoder.lexer.notes.mute();
        decoder.context = Some(&self.context);
        decoder.lexer.grammar.enclosure = self.draft.enclosure;
        decoder
    }

    /// Brings the checker up to date first.
    fn checking<R>(&self, check: impl FnOnce(&mut Checker, &mut Reader<'_, '_>) -> R) -> R {
        let checker = &mut *self.draft.checker.lock().unwrap_or_else(PoisonError::into_inner);
        let (schema, credit) = (
            self.schema.followed(&self.options),
            credit(&self.text, self.spent_on_checks.load(Ordering::Relaxed)),
        );
        let mut decoder = self.decoder();
        decoder.lexer.budget = Budget::new(credit);
        let reader = &mut Reader { schema, decoder: &mut decoder, violation: &self.draft.violation };
        checker.catch_up(self.spans(), reader);
        let result = check(checker, reader);
        self.spent_on_checks.fetch_add(credit - decoder.lexer.budget.left(), Ordering::Relaxed);
        result
    }

    fn first_issue(&self) -> Option<&Error> {
        let is_checked =
            || self.draft.checker.lock().is_ok_and(|checker| checker.followed == self.draft.spans);
        if self.draft.violation.get().is_none() && !is_checked() {
            self.checking(|_, _| {});
        }
        self.draft.violation.get()
    }

    fn refuse(&self, problem: Problem, at: Option<usize>) {
        self.checking(|_, Reader { decoder, violation, .. }| {
            decoder.restart(Bookmark::root(0));
            decoder.log.fault(problem, at, at.map(|at| decoder.lexer.rest(at)));
            violation.get_or_init(|| checker::error(decoder, [].iter()));
        });
    }

    fn is_wrapped(&self) -> bool {
        !std::ptr::eq(self.schema.followed(&self.options), &self.schema)
    }

    /// What has arrived of the answer, as the model wrote it; null before any has.
    ///
    /// Strings grow. A number shows only once it is whole, and reasoning never does.
    pub fn partial(&self) -> &Value {
        let Draft { string, enclosure, .. } = self.draft;
        let value = self.draft.shown.get_or_init(|| {
            let (view, value) = &mut *self.draft.view.lock().unwrap_or_else(PoisonError::into_inner);
            let grammar = Grammar {
                enclosure,
                guards: Guards::default(),
                ..Grammar::new(&self.options, self.schema.followed(&self.options))
            };
            view.update(value, self.spans(), string, &mut Lexer::new(&self.text, grammar, 0));
            value.take()
        });
        if self.is_wrapped() { &value["value"] } else { value }
    }

    /// The first thing that is wrong with the answer so far. A value is checked once it is whole.
    pub fn violation(&self) -> Option<&Error> {
        // What the scanner has not decided yet may show that all this was a draft.
        let is_final = || {
            self.text.len() > self.options.max_bytes
                || !self.is_behind && !self.scanner.has_later_value(&self.text) && !self.has_other_answer()
        };
        self.refusal.as_ref().or_else(|| self.first_issue().filter(|_| is_final()))
    }

    /// Whether the text so far parses all the same. Parsing sees it whole, so it may split damaged
    /// text into other values than the scanner had to, or choose another of them.
    fn has_other_answer(&self) -> bool {
        let is_only_value = self.draft.is_whole
            && self.spans().last().is_some_and(|last| (last.start, last.end) == (0, self.text.len()));
        let parse = |text: &str| {
            self.schema.parse_in(text, &self.options.clone().finish(Finish::Complete), &self.context).is_ok()
        };
        !is_only_value
            && self.reparse.lock().unwrap_or_else(PoisonError::into_inner).passes(&self.text, parse)
    }

    pub(crate) fn schema(&self) -> &Schema {
        &self.schema
    }

    pub(crate) fn take_values(&mut self, list: &str) -> Vec<Result<Value, Error>> {
        let skipped = usize::from(self.is_wrapped());
        self.checking(|checker, reader| checker.take_items(list, skipped, reader))
    }

    /// Exactly what parsing the whole text gives.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the reply.
    pub fn finish(self) -> Result<T, Error> {
        (self.finisher)(&self.schema, &self.text, &self.options, &self.context)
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
