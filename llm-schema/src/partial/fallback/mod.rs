//! The last way to read a reply: patterns that fill the root's fields from its text.

mod extent;

use serde_json::Value;

use crate::decode::any::Tree;
use crate::decode::scalars::boolean_word;
use crate::decode::units::quantity;
use crate::error::Error;
use crate::error::change::Change;
use crate::error::issue::{Code, Layer};
use crate::error::log::Log;
use crate::error::note::Notes;
use crate::error::note::Parsed;
use crate::error::path::Segment;
use crate::error::problem::{Cut, Problem, Wanted};
use crate::locate;
use crate::locate::survey::{Survey, survey};
use crate::options::{Finish, Options};
use crate::runtime::Schema;
use crate::runtime::interpreter::Interpreter;
use crate::schema::graph::Type;
use crate::schema::json::{Json, quoted};
use crate::schema::names::alike;
use crate::schema::rule::{self, Pattern};
use crate::schema::shape::{Field, Shape};

pub(crate) type Parse<'p, T> = &'p dyn Fn(&str, &Options) -> Result<Parsed<T>, Error>;

impl Schema {
    /// Reads a reply as [`LlmSchema::parse_with_fallback`](crate::LlmSchema::parse_with_fallback) does.
    ///
    /// # Errors
    ///
    /// The reply's own error, or what is wrong with the patterns' matches.
    pub fn parse_with_fallback(&self, reply: &str, options: &Options) -> Result<Parsed<Value>, Error> {
        self.degrade(reply, options, &|reply, options| self.parse_with(reply, options))
    }

    pub(crate) fn degrade<T>(
        &self,
        reply: &str,
        options: &Options,
        parse: Parse<'_, T>,
    ) -> Result<Parsed<T>, Error> {
        let error = match parse(reply, options) {
            Ok(parsed) => return Ok(parsed),
            Err(error) => error,
        };
        let fields = self.graph().root().core().keyed_fields();
        let has = |code| error.issues().iter().any(|issue| issue.code() == code);
        let is_hopeless =
            has(Code::Ambiguous) || has(Code::TooLarge) || has(Code::TooDeep) || has(Code::DuplicateField);
        if is_hopeless || fields.iter().all(|(_, field)| field.fallback.is_none()) {
            return Err(error);
        }
        let mut mending = Mending {
            schema: self,
            survey: survey(reply, options, self),
            is_broken: has(Code::Syntax) || has(Code::Truncated),
            is_cut: has(Code::Truncated),
            written: Vec::new(),
            log: Log::new(options.max_issues),
            notes: Notes::new(fields.len()),
        };
        let is_mended = !mending.survey.is_reshaped
            && fields.iter().all(|&(owner, field)| mending.field(owner, field))
            && mending.others();
        let Mending { written, log, mut notes, .. } = mending;
        if log.tally.faults > 0 {
            return Err(log.into_error(""));
        } else if !is_mended || notes.len() == 0 {
            return Err(error);
        }
        let options = options.clone().finish(Finish::Unknown).starts_in_reasoning(false);
        let mut parsed =
            parse(&format!("{{{}}}", written.join(", ")), &options).map_err(Error::without_places)?;
        parsed.notes.splice(0..0, notes.attach(()).notes);
        Ok(parsed)
    }
}

/// Writes the object that the reply should have been.
struct Mending<'a> {
    schema: &'a Schema,
    /// Members are taken out as they are dealt with.
    survey: Survey<'a>,
    /// The reply has an answer that is not JSON in this mode, so no value can be taken from it.
    is_broken: bool,
    is_cut: bool,
    written: Vec<String>,
    log: Log,
    notes: Notes,
}

impl Mending<'_> {
    /// False if the field's value cannot be known.
    fn field(&mut self, owner: Type<'_>, field: &Field) -> bool {
        let Some(pattern) = &field.fallback else {
            // Broken text may hold a value that was never reached.
            return !self.is_broken;
        };
        let is_own = |(key, _): &mut (String, &str)| field.keys().any(|name| alike(key, name));
        let own: Vec<_> = self.survey.members.extract_if(.., is_own).collect();
        let codec = Interpreter::of_child(self.schema, owner.id, field.child, &field.rules);
        let read = |text: &str| locate::exact(text, self.schema, &codec);
        let shape = owner.child(field.child).core().shape();
        let (mut given, mut is_elsewhere) = (None, false);
        for (key, text) in &own {
            match read(text) {
                Ok(value) => given = Some((value, *text)),
                Err(error) if error.issues().iter().any(|issue| issue.layer() == Layer::Business) => {
                    return false;
                }
                Err(_) if text.starts_with(['[', '{']) => return false,
                // A pattern may read the value that the model wrote, but not put another in its place.
                Err(_) => {
                    let member = format!("{}: {text}, ", quoted(key));
                    is_elsewhere |= matches!(self.only_match(&member, shape, field, pattern), Ok(None));
                }
            }
        }
        if let Some((_, text)) = given.as_ref().filter(|_| !self.is_broken && own.len() == 1) {
            self.written.push(format!("{}: {text}", quoted(&field.name)));
            return true;
        }
        let mark = self.log.mark();
        let found = self.only_match(&self.survey.text, shape, field, pattern);
        let is_known = match found {
            Ok(Some((value, matched)))
                if !is_elsewhere
                    && given.is_none_or(|(given, _)| read(&value).is_ok_and(|value| value == given)) =>
            {
                self.notes.add(Change::Fallback, &matched);
                self.notes.nest(self.notes.len() - 1, || Segment::Key(field.name.clone()));
                self.written.push(format!("{}: {value}", quoted(&field.name)));
                true
            }
            Ok(Some((_, matched))) => {
                self.log.fault(Problem::Ambiguous, None, Some(&matched));
                true
            }
            Err((problem, found)) => {
                self.log.fault(problem, None, Some(&found));
                true
            }
            // A value that is there and unreadable never turns into `None` or the default.
            Ok(None) => own.is_empty() && !self.is_broken,
        };
        self.log.nest(mark, || Segment::Key(field.name.clone()));
        is_known
    }

    /// The one value that the pattern finds, as JSON text, and the text that it matched.
    fn only_match(
        &self,
        text: &str,
        shape: &Shape,
        field: &Field,
        pattern: &Pattern,
    ) -> Result<Option<(String, String)>, (Problem, String)> {
        let mut only: Option<(Json, String, String)> = None;
        for captures in pattern.regex().captures_iter(text) {
            let found =
                captures.iter().skip(1).flatten().next().or(captures.get(0).filter(|_| captures.len() == 1));
            let Some(found) = found.filter(|found| !found.is_empty()) else { continue };
            let (before, matched, after) = (&text[..found.start()], found.as_str(), &text[found.end()..]);
            let context = || matched.chars().chain(after.chars().take(8)).collect::<String>();
            let unit = rule::unit(&field.rules);
            let mismatch = |wanted| (Problem::Type { wanted, unit: unit.cloned() }, context());
            if self.is_cut && extent::reaches_the_cut(after) {
                return Err((Problem::Truncated(Cut::InValue), context()));
            }
            let value = match shape {
                Shape::Integer(_) | Shape::Float(_) | Shape::Decimal => {
                    let unit = unit.map(|unit| &**unit);
                    let number = quantity(matched, unit)
                        .filter(|_| extent::is_whole_number(before, matched, after, unit));
                    number.ok_or_else(|| mismatch(Wanted::Number))?.0
                }
                Shape::Bool => boolean_word(matched).ok_or_else(|| mismatch(Wanted::Bool))?.to_string(),
                _ if !extent::is_whole_text(before, matched, after) => return Err(mismatch(Wanted::Text)),
                _ => quoted(matched),
            };
            let identity = locate::exact(&value, self.schema, &Tree).unwrap_or(Json::Opaque);
            if only.as_ref().is_some_and(|(first, ..)| *first != identity) {
                return Err((Problem::Ambiguous, context()));
            }
            only.get_or_insert((identity, value, matched.to_owned()));
        }
        Ok(only.map(|(_, value, matched)| (value, matched)))
    }

    /// Passes on the members that no pattern is for, to be read as usual.
    fn others(&mut self) -> bool {
        let members = &self.survey.members;
        self.written.extend(members.iter().map(|(key, text)| format!("{}: {text}", quoted(key))));
        // In broken text, an unknown key may be a field misspelt, or say what unit a value has.
        !self.is_broken || members.is_empty()
    }
}
