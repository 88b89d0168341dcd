//! The last way to read a reply: patterns that fill the root's fields from its text.

mod clause;
mod neighbours;
mod search;

use serde::de::IgnoredAny;
use serde_json::Value;

use self::clause::Label;
use self::search::{Match, Search};
use crate::context::{self, Context};
use crate::decode::codec::Codec;
use crate::decode::decoder::Decoder;
use crate::decode::keys::KeyResolver;
use crate::decode::remarks::{Side, prose_changes_unit, speaks_of_units};
use crate::error::Error;
use crate::error::change::Change;
use crate::error::issue::{Code, Layer};
use crate::error::log::Log;
use crate::error::note::{Notes, Parsed};
use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::locale::units::mentions_in_prose;
use crate::locale::words::{self, Sense};
use crate::locate;
use crate::locate::survey::{Survey, survey};
use crate::options::{Finish, Leniency, Options};
use crate::runtime::Schema;
use crate::runtime::interpreter::Interpreter;
use crate::schema::graph::Type;
use crate::schema::json::{Json, quoted};
use crate::schema::shape::Field;
use crate::syntax::lexer::{Bookmark, Budget, Position};

pub(crate) type Parse<'p, T> = &'p dyn Fn(&str, &Options) -> Result<Parsed<T>, Error>;

impl Schema {
    /// Reads a reply as [`LlmSchema::parse_with_fallback`](crate::LlmSchema::parse_with_fallback) does.
    ///
    /// # Errors
    ///
    /// The reply's own error, or what is wrong with the patterns' matches.
    pub fn parse_with_fallback(&self, reply: &str, options: &Options) -> Result<Parsed<Value>, Error> {
        self.parse_with_fallback_in(reply, options, context::EMPTY)
    }

    /// As [`parse_with_fallback`](Self::parse_with_fallback), in a context.
    ///
    /// # Errors
    ///
    /// The reply's own error, or what is wrong with the patterns' matches.
    pub fn parse_with_fallback_in(
        &self,
        reply: &str,
        options: &Options,
        context: &Context,
    ) -> Result<Parsed<Value>, Error> {
        self.check_context(context)?;
        self.degrade(reply, options, &|reply, options| self.parse_in(reply, options, context))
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
            drops_unknown: options.leniency.drop_unknown,
            written: Vec::new(),
            log: Log::new(options.max_issues),
            notes: Notes::new(fields.len()),
        };
        let text = &mending.survey.text;
        let clauses = text.replace('，', "\n").replace(", ", "\n");
        let is_in_doubt = mending.survey.is_reshaped
            || mending.survey.may_hide_more && !mending.is_cut
            // A clause of its own may give the unit: 租金是300元，以港币计。
            || prose_changes_unit(&clauses, Side::After, &|| self.graph(), &Budget::for_text(text));
        let is_mended = !is_in_doubt && mending.mend(&fields);
        let Mending { written, log, mut notes, .. } = mending;
        if log.tally.faults > 0 {
            return Err(log.into_error(""));
        } else if !is_mended || notes.len() == 0 {
            return Err(error);
        }
        let mended = format!("{{{}}}", written.join(", "));
        let whole = options.clone().finish(Finish::Unknown).starts_in_reasoning(false);
        let mut parsed = parse(&mended, &whole).map_err(Error::without_places)?;
        let leniently = |text, options: &Options| {
            self.read(text, &Options { leniency: Leniency::ALL, ..options.clone() }, None)
                .map(|parsed| parsed.value)
        };
        if leniently(reply, options).is_ok_and(|value| leniently(&mended, &whole) != Ok(value)) {
            return Err(error);
        }
        parsed.notes.splice(0..0, notes.attach(()).notes);
        Ok(parsed)
    }
}

/// Writes the object that the reply should have been.
struct Mending<'a> {
    schema: &'a Schema,

    survey: Survey<'a>,
    /// The reply has an answer that is not JSON in this mode, so no value can be taken from it.
    is_broken: bool,
    is_cut: bool,
    drops_unknown: bool,
    written: Vec<String>,
    log: Log,
    notes: Notes,
}

impl Mending<'_> {
    /// False if the field's value cannot be known. `own` are the members that have its key.
    fn field(&mut self, owner: Type<'_>, field: &Field, own: &[(String, &str)]) -> bool {
        let Some(pattern) = &field.fallback else {
            self.pass_on(own);
            // Broken text may hold a value that was never reached.
            return !self.is_broken;
        };
        let codec = Interpreter::of_child(self.schema, owner.id, field.child, &field.rules);
        let read = |text: &str| locate::exact(text, self.schema, &codec);
        let search = Search {
            schema: self.schema,
            shape: owner.child(field.child).core().shape(),
            field,
            pattern,
            label: Label::new(field, pattern),
        };
        // A pattern may read the value that the model wrote, but not put another in its place.
        let (mut given, mut is_elsewhere) = (Vec::new(), false);
        for (key, text) in own {
            match read(text) {
                Ok(_) if !self.is_broken && own.len() == 1 => {
                    self.written.push(format!("{}: {text}", quoted(&field.name)));
                    return true;
                }
                Ok(value) => given.push(value),
                Err(error) if error.issues().iter().any(|issue| issue.layer() == Layer::Business) => {
                    return false;
                }
                Err(_) if text.starts_with(['[', '{']) => return false,
                Err(_) => {
                    given.extend(read_leniently(text, self.schema, &codec));
                    is_elsewhere |=
                        matches!(search.only_match(&format!("{}: {text}, ", quoted(key)), false), Ok(None));
                }
            }
        }
        let mark = self.log.mark();
        let is_known = match search.only_match(&self.survey.text, self.is_cut) {
            Ok(Some(Match { json, text }))
                if !is_elsewhere && given.iter().all(|given| read(&json).as_ref() == Ok(given)) =>
            {
                self.notes.add(Change::Fallback, &text);
                self.notes.nest(self.notes.len() - 1, || Segment::Key(field.name.clone()));
                self.written.push(format!("{}: {json}", quoted(&field.name)));
                true
            }
            Ok(Some(Match { text, .. })) => {
                self.log.fault(Problem::Ambiguous, None, Some(&text));
                true
            }
            Err((problem, found)) => {
                self.log.fault(problem, None, Some(&found));
                true
            }
            // A value that is there and unreadable never turns into `None` or the default.
            Ok(None) => own.is_empty() && !self.is_broken && !search.label.is_in(&self.survey.text),
        };
        self.log.nest(mark, || Segment::Key(field.name.clone()));
        is_known
    }

    /// Hands on members that no pattern is for, to be read as usual.
    fn pass_on(&mut self, members: &[(String, &str)]) {
        self.written.extend(members.iter().map(|(key, text)| format!("{}: {text}", quoted(key))));
    }

    /// False if some field's value cannot be known.
    fn mend(&mut self, fields: &[(Type<'_>, &Field)]) -> bool {
        let plain: Vec<_> = fields.iter().map(|(_, field)| Field::clone(field)).collect();
        let (mut keys, mut own, mut unknown) =
            (KeyResolver::default(), vec![Vec::new(); fields.len()], Vec::new());
        for member in std::mem::take(&mut self.survey.members) {
            match keys.resolve(&plain, &member.0, || true) {
                Some(resolved) => own[resolved.field].push(member),
                None => unknown.push(member),
            }
        }
        let is_each_known =
            fields.iter().zip(&own).all(|(&(owner, field), own)| self.field(owner, field, own));
        // A match inside an unknown key's object is that object's, as under `draft`.
        let is_each_flat = unknown.iter().all(|(_, text)| !text.contains('{'));
        let is_whole = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
        // In broken text, a key that was not reached, or whose value was not, may give a unit.
        let is_each_seen = || {
            let text = &self.survey.text;
            let may_give_unit = speaks_of_units(text)
                || words::any_means(text, Sense::Factor)
                || mentions_in_prose(text).next().is_some();
            !may_give_unit && text.matches([':', '：']).count() <= fields.len() + unknown.len()
        };
        let may_pass =
            unknown.is_empty() || !self.is_broken || self.drops_unknown && !self.is_cut && is_each_seen();
        for (key, text) in &unknown {
            let text = if self.is_broken && !is_whole(text) { &quoted(text).to_string() } else { *text };
            self.written.push(format!("{}: {text}", quoted(key)));
        }
        is_each_known && is_each_flat && may_pass
    }
}

/// What every repair makes of a member's value.
fn read_leniently(text: &str, schema: &Schema, codec: &Interpreter<'_>) -> Option<Json> {
    let member = format!("{text}}}");
    let mut decoder = Decoder::new(&member, &Options::lenient().max_notes(0), schema);
    decoder.context = None;
    decoder.restart(Bookmark { pos: 0, depth: 1, position: Position::Member });
    codec.read(&mut decoder, &[])
}
