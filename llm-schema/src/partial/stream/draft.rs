//! The answer so far: the value to show, its finished items, and its first violation.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::slot::Slot;
use crate::error::Error;
use crate::error::log::Log;
use crate::error::path::{Path, Segment};
use crate::error::problem::Problem;
use crate::locate::stepper::{Event, Spot, Stepper};
use crate::options::Options;
use crate::runtime::Schema;

pub(super) struct Draft {
    schema: Schema,
    /// A dialect has put the answer under a key.
    is_wrapped: bool,
    /// None before the answer starts.
    value: Option<Value>,
    /// The way from the root to the value that is being written, which is the last.
    way: Vec<Place>,
    pub items: HashMap<String, Vec<Result<Value, Error>>>,
    pub violation: Option<Error>,
}

struct Place {
    /// None for the root.
    step: Option<Step>,
    /// None where the type is not known until a value around this one is whole.
    slot: Option<Slot>,
    is_in_collection: bool,
    /// For a list whose items can be taken, its path.
    list: Option<String>,
    /// The value has been put into the one around it.
    is_shown: bool,
}

enum Step {
    /// The key as it was written, and as an issue names it.
    Key(String, Segment),
    Index(Segment),
}

fn segments(way: &[Place]) -> impl DoubleEndedIterator<Item = &Segment> {
    way.iter()
        .filter_map(|place| place.step.as_ref())
        .map(|(Step::Key(_, segment) | Step::Index(segment))| segment)
}

/// Finding an issue's line takes a pass over the text, so a flood of issues goes without.
fn error(log: Log, text: &str, stepper: &mut Stepper) -> Error {
    if stepper.can_spare(text) { log.into_error(text) } else { log.into_error("").without_places() }
}

/// The value at the end of a way, all of whose places are shown.
fn reach<'v>(root: &'v mut Option<Value>, way: &[Place]) -> Option<&'v mut Value> {
    way.iter().try_fold(root.as_mut()?, |value, place| match &place.step {
        None => Some(value),
        Some(Step::Key(key, _)) => value.get_mut(key),
        Some(Step::Index(_)) => value.as_array_mut()?.last_mut(),
    })
}

impl Draft {
    pub fn new(schema: &Schema, is_wrapped: bool) -> Self {
        Self {
            schema: schema.clone(),
            is_wrapped,
            value: None,
            way: Vec::new(),
            items: HashMap::new(),
            violation: None,
        }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub fn is_empty(&self) -> bool {
        self.value.is_none() && self.violation.is_none()
    }

    pub fn partial(&self) -> &Value {
        let value = self.value.as_ref().unwrap_or(&Value::Null);
        if self.is_wrapped { &value["value"] } else { value }
    }

    pub fn refuse(&mut self, problem: Problem, at: Option<usize>, text: &str, stepper: &mut Stepper) {
        let mut log = Log::new(1);
        log.fault(problem, at, at.and_then(|at| text.get(at..)));
        self.violation.get_or_insert_with(|| error(log, text, stepper));
    }

    pub fn apply(&mut self, event: Event, text: &str, options: &Options, stepper: &mut Stepper) {
        match event {
            Event::Discard => *self = Self::new(&self.schema, self.is_wrapped),
            Event::Key(key) => self.enter_member(key, options),
            Event::OpenObject => self.open(Map::new().into()),
            Event::OpenList => self.open_list(),
            Event::Text(more) => self.grow(more),
            Event::Scalar(value, spot) => {
                let is_null = value.is_null();
                match self.current() {
                    Some(shown @ Value::String(_)) => *shown = value,
                    _ => self.open(value),
                }
                self.close(spot, is_null, text, options, stepper);
            }
            Event::Close(spot) => self.close(spot, false, text, options, stepper),
            Event::Broken(problem, at) => self.refuse(problem, Some(at), text, stepper),
        }
    }

    /// The last value on the way, if it has been shown.
    fn current(&mut self) -> Option<&mut Value> {
        reach(&mut self.value, &self.way).filter(|_| self.way.last().is_some_and(|place| place.is_shown))
    }

    fn grow(&mut self, more: String) {
        let count = match self.current() {
            Some(Value::String(shown)) => return shown.push_str(&more),
            Some(Value::Array(items)) => Some(items.len()),
            _ => None,
        };
        let own = self.way.last().and_then(|place| place.slot.clone());
        let slot = count.map_or(own.clone(), |count| own?.item(&self.schema, count));
        // A number in quotes is no more shown half-written than any other.
        if !slot.is_some_and(|slot| slot.is_number(&self.schema)) {
            self.open(more.into());
        }
    }

    fn open_list(&mut self) {
        self.open(Value::Array(Vec::new()));
        if self.way.last().is_some_and(|place| !place.is_in_collection) {
            let mut path = Path::default();
            let steps: Vec<_> = segments(&self.way).skip(usize::from(self.is_wrapped)).collect();
            steps.into_iter().rev().for_each(|segment| path.prepend(segment.clone()));
            self.way.last_mut().into_iter().for_each(|place| place.list = Some(path.to_string()));
        }
    }

    fn enter_member(&mut self, key: String, options: &Options) {
        let (Some(object), Some(so_far)) = (self.way.last(), reach(&mut self.value, &self.way)) else {
            return;
        };
        let known = object
            .slot
            .as_ref()
            .and_then(|slot| slot.member(&self.schema, &key, so_far, options.leniency.coerce));
        let is_in_collection =
            object.is_in_collection || object.slot.as_ref().is_none_or(|slot| slot.is_map(&self.schema));
        let (slot, segment) =
            known.map_or_else(|| (None, Segment::written(&key)), |(slot, segment)| (Some(slot), segment));
        self.way.push(Place {
            step: Some(Step::Key(key, segment)),
            slot,
            is_in_collection,
            list: None,
            is_shown: false,
        });
    }

    /// Shows a new value: the root, the member whose key has come, or a list's next item.
    fn open(&mut self, value: Value) {
        let place =
            |step, slot, is_in_collection| Place { step, slot, is_in_collection, list: None, is_shown: true };
        match self.way.split_last_mut() {
            None => {
                self.value = Some(value);
                self.way.push(place(None, Some(Slot::ROOT), false));
            }
            Some((Place { step: Some(Step::Key(key, _)), is_shown: is_shown @ false, .. }, outer)) => {
                *is_shown = true;
                reach(&mut self.value, outer)
                    .and_then(Value::as_object_mut)
                    .map(|object| object.insert(key.clone(), value));
            }
            Some((list, _)) => {
                let slot = list.slot.clone();
                let Some(Value::Array(items)) = reach(&mut self.value, &self.way) else { return };
                let slot = slot.and_then(|slot| slot.item(&self.schema, items.len()));
                self.way.push(place(Some(Step::Index(Segment::Index(items.len()))), slot, true));
                items.push(value);
            }
        }
    }

    /// Checks the value that has just become whole, and leaves it.
    fn close(&mut self, spot: Spot, is_null: bool, text: &str, options: &Options, stepper: &mut Stepper) {
        let list = self.way.iter().rev().nth(1).and_then(|outer| outer.list.as_ref());
        let slot = self
            .way
            .last()
            .and_then(|place| place.slot.as_ref())
            .filter(|slot| !(is_null && slot.has_default));
        // A container is read once more for each level above it, so deep ones may go unchecked.
        if let Some(slot) =
            slot.filter(|_| list.is_some() || self.violation.is_none() && stepper.can_afford(spot.len, text))
        {
            let outcome = Stepper::read(spot, text, options, &self.schema, &slot.codec(&self.schema));
            let item = match outcome {
                Ok(json) => list.map(|_| Ok(json.into_value())),
                Err(mut log) if log.tally.faults > 0 => {
                    log.nest_all(segments(&self.way));
                    let error = error(log, text, stepper);
                    self.violation.get_or_insert_with(|| error.clone());
                    Some(Err(error))
                }
                Err(_) => None,
            };
            if let (Some(list), Some(item)) = (list, item) {
                self.items.entry(list.clone()).or_default().push(item);
            }
        }
        self.check_key(options);
        self.way.pop();
    }

    /// Finds an unknown key or an unknown variant without waiting for the end of the object.
    fn check_key(&mut self, options: &Options) -> Option<()> {
        let [.., Place { slot: Some(object), .. }, Place { step: Some(Step::Key(key, _)), slot: None, .. }] =
            &self.way[..]
        else {
            return None;
        };
        let value = reach(&mut self.value, &self.way).filter(|_| self.violation.is_none())?;
        let unknown = || object.refuses_key(&self.schema, key).filter(|_| !options.leniency.drop_unknown);
        let mut log = Log::new(1);
        log.fault(
            object.refuses_tag(&self.schema, key, value).or_else(unknown)?,
            None,
            Some(&value.to_string()),
        );
        log.nest_all(segments(&self.way));
        self.violation = Some(log.into_error(""));
        Some(())
    }
}
