//! Which of the allowed values feedback lists. The instruction has them all.

use crate::schema::json::quoted;
use crate::schema::names::closest;
use crate::schema::number::Number;
use crate::schema::shared::Text;

const MOST_LISTED: usize = 30;
const MOST_NEAREST: usize = 10;

/// Values as JSON.
pub(super) enum Shortlist {
    /// All of them, or the first and an ellipsis.
    InOrder(Vec<String>),
    Nearest {
        values: Vec<String>,
        total: usize,
    },
}

impl Shortlist {
    /// `found` is the model's value as it stood in the reply.
    pub fn of_names(names: &[Text], found: Option<&str>) -> Self {
        let written = found.filter(|_| names.len() > MOST_LISTED).map(|found| {
            serde_json::from_str(found)
                .unwrap_or_else(|_| found.trim_matches(['"', '\'', '“', '”']).to_owned())
        });
        let nearest = written.map(|written| closest(&written, names)).unwrap_or_default();
        if nearest.is_empty() {
            return Self::InOrder(first_names(names));
        }
        let values = nearest.into_iter().take(MOST_NEAREST).map(|name| quoted(name)).collect();
        Self::Nearest { values, total: names.len() }
    }

    pub fn of_numbers(choices: &[Number], value: Number) -> Self {
        if choices.len() <= MOST_LISTED {
            return Self::InOrder(choices.iter().map(Number::to_string).collect());
        }
        let distance = |choice: &Number| (choice.approximate() - value.approximate()).abs();
        let mut sorted = choices.to_vec();
        sorted.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        Self::Nearest {
            values: sorted.iter().take(MOST_NEAREST).map(Number::to_string).collect(),
            total: choices.len(),
        }
    }
}

/// Names in quotes. A long list is cut.
pub(super) fn first_names(names: &[Text]) -> Vec<String> {
    let cut = (names.len() > MOST_LISTED).then(|| "…".to_owned());
    names.iter().take(MOST_LISTED).map(|name| quoted(name)).chain(cut).collect()
}
