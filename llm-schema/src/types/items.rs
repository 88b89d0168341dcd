//! Typed access to what a stream has finished.

use super::LlmSchema;
use crate::error::Error;
use crate::partial::stream::Stream;

impl<T> Stream<T> {
    /// The items of a list that were completed since the last call, each checked and typed.
    ///
    /// `list` is the list's path: `""` for the answer itself, `"results"` for a field. A list
    /// inside another list or a map is not followed.
    pub fn take_items<Item: LlmSchema>(&mut self, list: &str) -> Vec<Result<Item, Error>> {
        self.take_values(list).into_iter().map(|item| Item::parse_value(&item?)).collect()
    }
}
