//! The reader's state: where it is, what it has logged, and how it goes back.

use std::cell::Cell;
use std::collections::HashMap;

use super::shared::{Claims, SharedObject};
use super::untagged::{Trial, Verdict};
use crate::error::issue::Layer;
use crate::error::log::{Log, Mark, Tally};
use crate::error::note::Change;
use crate::error::problem::{Problem, SyntaxError};
use crate::options::{Finish, Leniency, Options};
use crate::schema::graph::{Graph, MAX_WRAPPERS};
use crate::syntax::markup::Enclosure;

/// The schema being read. A clean reply never asks for it.
pub(crate) trait SchemaRef {
    fn graph(&self) -> &Graph;
    /// The format instruction in every style and language.
    fn all_instructions(&self) -> Vec<&str>;
}

pub struct Cursor<'a> {
    pub(crate) text: &'a str,
    pub(crate) pos: usize,
    pub(crate) depth: usize,
    pub(crate) max_depth: usize,
    pub(crate) position: Position,
    pub(crate) leniency: Leniency,
    pub(crate) finish: Finish,
    pub(crate) enclosure: Enclosure<'a>,
    pub(crate) schema: &'a dyn SchemaRef,
    pub(crate) halt: Option<Halt>,
    pub(crate) log: Log,
    pub(crate) reporting: Reporting,
    /// How many more bytes may be looked at again. This keeps the total work linear.
    budget: Cell<usize>,
    /// The object here, where several readers share its members.
    pub(crate) shared: Option<Box<SharedObject<'a>>>,
    pub(crate) memo: Option<Box<Memo>>,
    pub(crate) hints: Hints,
    /// The text is a `serde_json::Value`, which holds integers beyond 64 bits as strings.
    pub(crate) is_value: bool,
}

/// What the value under the cursor is a part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    Root,
    Key,
    Member,
    Item,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reporting {
    Full,
    /// Issues are only counted.
    Counting,
    /// Issues are only counted, and the first that is more than a failed check halts the cursor.
    Trial,
}

/// Why reading cannot go on. A halted cursor stands at the end of the text, so every loop ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Halt {
    pub cause: HaltCause,
    pub at: usize,
    /// The start of the token that failed; all before it was read.
    pub from: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HaltCause {
    Syntax(SyntaxError),
    Cut,
    TooDeep,
    TooMuchWork,
    Mismatch,
}

/// Results that would otherwise be worked out again at each level of nesting.
#[derive(Default)]
pub(crate) struct Memo {
    /// Where a long container ends, by its start.
    pub ends: HashMap<usize, usize>,
    pub verdicts: HashMap<Trial, Verdict>,
}

/// Offsets that a cold path leaves for a later one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints {
    /// The end of the last value whose extent was inferred: bare text, or a string with inner quotes.
    pub inferred_end: Option<usize>,
    /// A key that might as well be a part of the value before it.
    pub doubtful_key: Option<usize>,
    /// A word for "no value" that stood for a number or a boolean.
    pub nothing: Option<usize>,
    /// A value that must not be taken as a list of one.
    pub unwrappable: Option<usize>,
    /// A place, and how many wrappers are open on it.
    wrappers: (usize, usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    pub pos: usize,
    depth: usize,
    position: Position,
    pub mark: Mark,
    pub tally: Tally,
    pub claims: Option<Claims>,
}

/// Rereading is allowed this many times the reply's size, and a fixed amount besides.
const REREADS: usize = 32;
const SPARE_WORK: usize = 4 << 20;

impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn new(text: &'a str, options: &Options, schema: &'a dyn SchemaRef) -> Self {
        Self {
            text,
            pos: 0,
            depth: 0,
            max_depth: options.max_depth,
            position: Position::Root,
            leniency: options.leniency,
            finish: options.finish,
            enclosure: Enclosure::default(),
            schema,
            halt: None,
            log: Log::new(options.max_issues, options.max_notes),
            reporting: Reporting::Full,
            budget: Cell::new(text.len().saturating_mul(REREADS).saturating_add(SPARE_WORK)),
            shared: None,
            memo: None,
            hints: Hints::default(),
            is_value: false,
        }
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    /// The byte at `at`, or 0 past the end.
    #[inline(always)]
    pub(crate) fn byte(&self, at: usize) -> u8 {
        self.bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn peek(&self) -> u8 {
        self.byte(self.pos)
    }

    pub(crate) fn rest(&self, at: usize) -> &'a str {
        self.text.get(at..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.pos
    }

    /// The text read since `start`.
    pub(crate) fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.pos).unwrap_or_default()
    }

    pub(crate) fn seek(&mut self, pos: usize, position: Position) {
        if self.halt.is_none() {
            (self.pos, self.position) = (pos, position);
        }
    }

    #[cold]
    pub(crate) fn halt<T>(&mut self, cause: HaltCause, at: usize) -> Option<T> {
        let cause = if self.is_spent() { HaltCause::TooMuchWork } else { cause };
        self.halt.get_or_insert(Halt { cause, at, from: self.pos });
        self.pos = self.text.len();
        None
    }

    pub(crate) fn spend(&self, bytes: usize) {
        self.budget.set(self.budget.get().saturating_sub(bytes));
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.budget.get() == 0
    }

    /// Logs a problem with the value that was read from `start`.
    #[cold]
    pub(crate) fn reject<T>(&mut self, start: usize, problem: Problem) -> Option<T> {
        self.fault(problem, start, Some(self.since(start)))
    }

    #[cold]
    pub(crate) fn fault<T>(&mut self, problem: Problem, at: usize, found: Option<&str>) -> Option<T> {
        if self.halt.is_some() {
            return None;
        }
        let is_mismatch = problem.code().layer() != Layer::Business;
        self.log.fault(problem, Some(at), found);
        if is_mismatch && self.reporting == Reporting::Trial {
            return self.halt(HaltCause::Mismatch, self.pos);
        }
        None
    }

    /// Consumes the value at `start`, of which any part may have been read, and logs a problem.
    #[cold]
    pub(crate) fn refuse<T>(&mut self, start: usize, problem: Problem) -> Option<T> {
        if self.pos == start && self.reporting != Reporting::Trial {
            self.skip();
        }
        self.reject(start, problem)
    }

    pub(crate) fn note(&mut self, change: impl Into<Change>, original: &str) {
        self.log.note(change.into(), original);
    }

    /// Runs `read` and forgets its notes.
    pub(crate) fn unnoted<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let (most, omitted) = (std::mem::take(&mut self.log.max_notes), self.log.tally.omitted_notes);
        let result = read(self);
        (self.log.max_notes, self.log.tally.omitted_notes) = (most, omitted);
        result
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

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            pos: self.pos,
            depth: self.depth,
            position: self.position,
            mark: self.log.mark(),
            tally: self.log.tally,
            claims: self.shared.as_ref().map(|object| object.claims()),
        }
    }

    /// Goes back, forgetting what was logged. False if the cursor has halted for good.
    pub(crate) fn rewind(&mut self, to: Checkpoint) -> bool {
        let reached = match self.halt {
            None => self.pos,
            Some(Halt { cause: HaltCause::Mismatch, at, .. }) => at,
            Some(_) => return false,
        };
        self.halt = None;
        self.spend(reached.saturating_sub(to.pos));
        if self.is_spent() {
            self.halt::<()>(HaltCause::TooMuchWork, to.pos);
            return false;
        }
        (self.pos, self.depth, self.position) = (to.pos, to.depth, to.position);
        self.log.roll_back(to.mark, to.tally);
        if let (Some(object), Some(claims)) = (&mut self.shared, to.claims) {
            object.release(claims);
        }
        true
    }

    /// Reads the value here twice: with `verify` for its issues, then with `read` for itself.
    pub(crate) fn verified<T>(
        &mut self,
        verify: impl FnOnce(&mut Self) -> bool,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let start = self.checkpoint();
        (verify(self) && self.rewind(start)).then(|| read(self))?
    }

    /// Reads through a pointer or a conversion. These consume nothing, so a type that contains
    /// only itself would otherwise overflow the stack.
    #[inline]
    pub fn through<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = self.hints.wrappers;
        let open = if outer.0 == self.pos { outer.1 + 1 } else { 1 };
        if open > MAX_WRAPPERS {
            return self.halt(HaltCause::TooDeep, self.pos);
        }
        self.hints.wrappers = (self.pos, open);
        let value = read(self);
        self.hints.wrappers = outer;
        value
    }

    /// Reads from another text, such as a decoded string, into the same log. The result is false
    /// also if text is left over, and comes with the other cursor's halt.
    pub(crate) fn within(
        &mut self,
        text: &str,
        read: &mut dyn FnMut(&mut Cursor<'_>) -> bool,
    ) -> (bool, Option<HaltCause>) {
        let mut inner = Cursor::new(text, &Options::strict(), self.schema);
        (inner.leniency, inner.reporting) = (self.leniency, self.reporting);
        inner.max_depth = self.max_depth.saturating_sub(self.depth);
        inner.budget.set(self.budget.get().saturating_sub(text.len()));
        inner.log = std::mem::take(&mut self.log);
        inner.pos = text.len() - text.trim_start().len();
        let is_read = read(&mut inner);
        if !inner.rest(inner.pos).trim().is_empty() {
            inner.halt::<()>(HaltCause::Syntax(SyntaxError::ClosedEarly), inner.pos);
        }
        self.budget.set(inner.budget.get());
        self.log = inner.log;
        let halt = inner.halt.map(|halt| halt.cause);
        if let Some(cause @ (HaltCause::TooDeep | HaltCause::TooMuchWork)) = halt {
            self.halt::<()>(cause, self.pos);
        }
        (is_read && halt.is_none(), halt)
    }
}

/// A reader whose value goes into a slot of its own, so that what drives it need not be generic.
pub(crate) type Erased<'r> = &'r mut dyn FnMut(&mut Cursor<'_>) -> bool;

/// Lets `drive` run `read` as often as it likes, and keeps the last value if `drive` succeeds.
#[inline]
pub(crate) fn erased<T>(
    read: impl Fn(&mut Cursor<'_>) -> Option<T>,
    drive: impl FnOnce(Erased<'_>) -> bool,
) -> Option<T> {
    let mut slot = None;
    let succeeded = drive(&mut |cursor| {
        slot = read(cursor);
        slot.is_some()
    });
    slot.filter(|_| succeeded)
}
