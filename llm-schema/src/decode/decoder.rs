//! What every typed reader shares: the lexer, the issues so far, and how to go back.

use super::comments;
use super::grounding::Grounding;
use super::objects::Tagged;
use super::rare::Rare;
use super::shared::{Claims, SharedObject};
use super::stack::{SHALLOW, Stack};
use super::unknown_keys::Strays;
use super::untagged::Verdicts;
use crate::context::{self, Context};
use crate::error::change::Change;
use crate::error::issue::Layer;
use crate::error::log::{Log, Tally};
use crate::error::note::NoteCount;
use crate::error::path::Segment;
use crate::error::problem::{Problem, SyntaxError};
use crate::options::{Leniency, Options};
use crate::schema::graph::Graph;
use crate::schema::shape::Field;
use crate::schema::shared::Text;
use crate::syntax::comments::Comment;
use crate::syntax::lexer::{Bookmark, Budget, Grammar, HaltCause, Lexer, Vocabulary};

/// The schema being read. A clean reply never asks for it.
pub(crate) trait SchemaRef: Vocabulary {
    fn graph(&self) -> &Graph;
    /// The format instruction in every style and language.
    fn all_instructions(&self) -> Vec<&str>;
}

impl<S: SchemaRef> Vocabulary for S {
    fn knows_key(&self, key: &str) -> bool {
        self.graph().knows_key(key)
    }

    fn objection(&self, comment: &Comment<'_>, budget: &Budget) -> Option<SyntaxError> {
        comments::objection(comment, &|| self.graph(), budget)
    }
}

pub struct Decoder<'a> {
    pub(crate) lexer: Lexer<'a>,
    pub(crate) log: Log,
    pub(crate) leniency: Leniency,
    pub(crate) schema: &'a dyn SchemaRef,
    /// None for a value that has been checked against its context already, or is the schema's own.
    pub(crate) context: Option<&'a Context>,
    pub(crate) reporting: Reporting,
    /// The object here, where several readers share its members.
    pub(crate) shared: Rare<SharedObject<'a>>,
    pub(crate) findings: Rare<Findings>,
    pub(crate) scope: Scope,
    pub(crate) stack: Stack,
    /// The text is a `serde_json::Value`, which holds integers beyond 64 bits as strings.
    pub(crate) is_value: bool,
    pub(crate) refuses_copied_descriptions: bool,
}

/// What one part of a reply shows that another needs. Most replies have none, and then pay for one pointer.
#[derive(Default)]
pub(crate) struct Findings {
    pub verdicts: Verdicts,
    pub strays: Strays,
}

/// What a reader tells those inside it. Whoever sets a part puts it back afterwards.
#[derive(Default)]
pub(crate) struct Scope {
    /// The description of the field that is being read, which no text may repeat, and its depth.
    pub description: Option<(Text, usize)>,
    /// The value here is being read as a list of one already.
    pub lone_item: Option<usize>,
    /// The value here is being tried as a variant of an untagged enum.
    pub alternative: Option<usize>,
    /// The object here has been opened by its enum, for the reader of its variant to go on with.
    pub tagged: Option<Tagged>,
    /// The enum here has its variant from a tool's name, so the value is only that variant's body.
    pub variant: Option<usize>,
    pub grounding: Grounding,
    /// How many readers are open that consume nothing.
    wrappers: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reporting {
    Full,
    /// Issues are only counted.
    Counting,
    /// Issues are only counted, and the first that is more than a failed check halts the lexer.
    Trial,
}

/// How many issues and notes there were.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mark {
    pub issues: usize,
    notes: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    pub at: Bookmark,
    pub mark: Mark,
    pub tally: Tally,
    notes: NoteCount,
    pub claims: Option<Claims>,
}

impl<'a> Decoder<'a> {
    #[inline]
    pub(crate) fn new(text: &'a str, options: &Options, schema: &'a dyn SchemaRef) -> Self {
        Self {
            lexer: Lexer::new(text, Grammar::new(options, schema), options.max_notes),
            log: Log::new(options.max_issues),
            leniency: options.leniency,
            schema,
            context: Some(context::EMPTY),
            reporting: Reporting::Full,
            shared: Rare::default(),
            findings: Rare::default(),
            scope: Scope::default(),
            stack: Stack::for_depth(options.max_depth),
            is_value: false,
            refuses_copied_descriptions: options.refuses_copied_descriptions,
        }
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.lexer.pos
    }

    pub fn context(&self) -> Option<&'a Context> {
        self.context
    }

    /// Logs a problem with the value that was read from `start`.
    #[cold]
    pub(crate) fn reject<T>(&mut self, start: usize, problem: Problem) -> Option<T> {
        self.fault(problem, start, Some(self.lexer.since(start)))
    }

    #[cold]
    pub(crate) fn fault<T>(&mut self, problem: Problem, at: usize, found: Option<&str>) -> Option<T> {
        if self.lexer.halt.is_some() {
            return None;
        }
        let is_mismatch = problem.code().layer() != Layer::Business;
        self.log.fault(problem, Some(at), found);
        if is_mismatch && self.reporting == Reporting::Trial {
            return self.lexer.halt(HaltCause::Mismatch, self.lexer.pos);
        }
        None
    }

    /// Consumes the value at `start`, of which any part may have been read, and logs a problem.
    #[cold]
    pub(crate) fn refuse<T>(&mut self, start: usize, problem: Problem) -> Option<T> {
        if self.lexer.pos == start && self.reporting != Reporting::Trial {
            self.lexer.skip();
        }
        self.reject(start, problem)
    }

    /// What a check hands its problems to.
    pub(crate) fn reporter(&mut self, start: usize) -> impl FnMut(Problem) {
        move |problem| {
            self.reject::<()>(start, problem);
        }
    }

    #[inline]
    pub(crate) fn note(&mut self, change: impl Into<Change>, original: &str) {
        self.lexer.note(change, original);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn mark(&self) -> Mark {
        Mark { issues: self.log.mark(), notes: self.lexer.notes.len() }
    }

    /// Puts everything logged since `mark` under a key or an index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn nest(&mut self, mark: Mark, segment: impl Fn() -> Segment) {
        self.log.nest(mark.issues, &segment);
        self.lexer.notes.nest(mark.notes, &segment);
    }

    /// Puts everything logged since `mark` under a field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn nest_field(&mut self, mark: Mark, field: &Field) {
        if mark.issues < self.log.mark() {
            self.log.nest_field(mark.issues, field);
        }
        self.lexer.notes.nest(mark.notes, || Segment::Key(field.name.clone()));
    }

    /// Runs `read` without keeping its issues.
    #[inline]
    pub(crate) fn quietly<T>(&mut self, how: Reporting, read: impl FnOnce(&mut Self) -> T) -> T {
        let reporting = std::mem::replace(&mut self.reporting, how);
        let most = std::mem::take(&mut self.log.max_issues);
        let result = read(self);
        (self.reporting, self.log.max_issues) = (reporting, most);
        result
    }

    #[inline]
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            at: self.lexer.bookmark(),
            mark: self.mark(),
            tally: self.log.tally,
            notes: self.lexer.notes.count(),
            claims: self.shared.as_ref().map(|object| object.claims()),
        }
    }

    /// Forgets what was logged since the checkpoint.
    pub(crate) fn forget(&mut self, since: &Checkpoint) {
        self.log.roll_back(since.mark.issues, since.tally);
        self.lexer.notes.roll_back(since.notes);
    }

    /// Goes back, forgetting what was logged. False if the lexer has halted for good.
    pub(crate) fn rewind(&mut self, to: &Checkpoint) -> bool {
        if let Some(findings) = &mut *self.findings {
            findings.strays.forget_from(to.at.pos);
        }
        if !self.lexer.rewind(to.at) {
            return false;
        }
        self.forget(to);
        if let (Some(object), Some(claims)) = (&mut *self.shared, to.claims) {
            object.release(claims);
        }
        true
    }

    /// Gives the leniency that was in force.
    pub(crate) fn set_leniency(&mut self, leniency: Leniency) -> Leniency {
        self.lexer.grammar.repairs = leniency.repair;
        std::mem::replace(&mut self.leniency, leniency)
    }

    /// Starts afresh at a bookmark, with nothing logged.
    pub(crate) fn restart(&mut self, at: Bookmark) {
        self.lexer.restart(at);
        self.lexer.notes.roll_back(NoteCount::default());
        self.log.roll_back(0, Tally::default());
        (*self.shared, *self.findings) = (None, None);
    }

    /// Reads through a pointer, a conversion or an untagged variant, which consume nothing.
    #[inline]
    pub fn through<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.check_stack()?;
        self.scope.wrappers += 1;
        let value = read(self);
        self.scope.wrappers -= 1;
        value
    }

    /// Halts before readers that call one another overflow the stack. The limit on depth cannot
    /// see to that alone, as a schema may put any number of readers on each level.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_stack(&mut self) -> Option<()> {
        if self.lexer.depth + self.scope.wrappers > SHALLOW && self.stack.is_used_up() {
            return self.lexer.halt(HaltCause::TooDeep, self.lexer.pos);
        }
        Some(())
    }

    /// Reads from another text, such as a decoded string, into the same log. The result is false
    /// also if text is left over, and comes with the cause of the other lexer's halt.
    pub(crate) fn within(&mut self, text: &str, read: Erased<'_>) -> (bool, Option<HaltCause>) {
        let options = Options {
            leniency: self.leniency,
            max_depth: self.lexer.grammar.max_depth.saturating_sub(self.lexer.depth),
            refuses_suspect_escapes: self.lexer.grammar.guards.escapes,
            refuses_copied_descriptions: self.refuses_copied_descriptions,
            ..Options::strict()
        };
        let mut inner = Decoder {
            reporting: self.reporting,
            stack: self.stack,
            context: self.context,
            ..Decoder::new(text, &options, self.schema)
        };
        inner.scope.grounding = self.scope.grounding;
        inner.scope.wrappers = self.scope.wrappers + self.lexer.depth;
        self.lexer.budget.spend(text.len());
        self.swap_logs(&mut inner);
        inner.lexer.pos = text.len() - text.trim_start().len();
        let is_read = read(&mut inner);
        if !inner.lexer.rest(inner.lexer.pos).trim().is_empty() {
            inner.lexer.halt::<()>(HaltCause::Syntax(SyntaxError::ClosedEarly), inner.lexer.pos);
        }
        self.swap_logs(&mut inner);
        let halt = inner.lexer.halt.map(|halt| halt.cause);
        if let Some(cause @ (HaltCause::TooDeep | HaltCause::TooMuchWork)) = halt {
            self.lexer.halt::<()>(cause, self.lexer.pos);
        }
        (is_read && halt.is_none(), halt)
    }

    fn swap_logs(&mut self, other: &mut Decoder<'_>) {
        std::mem::swap(&mut self.log, &mut other.log);
        std::mem::swap(&mut self.lexer.notes, &mut other.lexer.notes);
        std::mem::swap(&mut self.lexer.budget, &mut other.lexer.budget);
    }
}

/// A reader that keeps its value to itself, so that what drives it need not be generic.
pub(crate) type Erased<'r> = &'r mut dyn FnMut(&mut Decoder<'_>) -> bool;

/// Lets `drive` run `read` as often as it likes, and keeps the last value if `drive` succeeds.
#[inline]
pub(crate) fn erased<T>(
    read: impl Fn(&mut Decoder<'_>) -> Option<T>,
    drive: impl FnOnce(Erased<'_>) -> bool,
) -> Option<T> {
    let mut value = None;
    let succeeded = drive(&mut |decoder| {
        value = read(decoder);
        value.is_some()
    });
    value.filter(|_| succeeded)
}
