//! Keys that no field took. What becomes of one is known only at the end of its object.

use super::decoder::Decoder;
use crate::error::change::Change;
use crate::error::path::Segment;
use crate::error::problem::Problem;
use crate::schema::names::{alike, is_misspelling, nearest};
use crate::schema::shared::Text;
use crate::syntax::punctuation::Key;

/// An unknown key, and the text of its value.
pub(crate) struct UnknownMember<'a> {
    pub key: Key<'a>,
    pub value: &'a str,
}

/// What an object's readers expected of it.
#[derive(Default)]
pub(crate) struct Expected {
    pub known: Vec<Text>,
    /// The keys of the fields that were not written.
    pub absent: Vec<Text>,
    pub denies_unknown: bool,
}

/// Drops or refuses each unknown member. `has_known` says whether any key of the object was taken.
#[cold]
pub(crate) fn drop_or_refuse(
    decoder: &mut Decoder<'_>,
    unknown: &[UnknownMember<'_>],
    expected: &Expected,
    has_known: bool,
) -> Option<()> {
    let may_drop = decoder.leniency.drop_unknown && has_known && !expected.denies_unknown;
    let mut all_dropped = true;
    for UnknownMember { key, value } in unknown {
        let mark = decoder.mark();
        let stands_for_field = || {
            expected.absent.iter().any(|name| is_misspelling(&key.text, name))
                || expected.known.iter().any(|name| alike(&key.text, name))
        };
        if may_drop && !key.is_doubtful && !stands_for_field() {
            decoder.note(Change::DroppedKey, value);
        } else {
            all_dropped = false;
            let problem = match decoder.log.keeps_issues() {
                true => Problem::UnknownField {
                    nearest: nearest(&key.text, &expected.absent)
                        .or(nearest(&key.text, &expected.known))
                        .cloned(),
                    known: expected.known.clone(),
                },
                false => Problem::UnknownField { nearest: None, known: Vec::new() },
            };
            decoder.fault::<()>(problem, key.at, Some(value));
        }
        decoder.nest(mark, || Segment::written(&key.text));
    }
    all_dropped.then_some(())
}
