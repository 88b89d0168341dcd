//! Finding many members of a JSON tree by key.

use std::cell::RefCell;
use std::collections::HashMap;

use super::json::Json;

/// Up to this many members, a search is faster than an index.
const MAX_SEARCHED: usize = 16;

type Member = (String, Json);

/// Indexes each wide object when it is first asked about.
#[derive(Default)]
pub(crate) struct MemberIndex<'j>(RefCell<HashMap<*const [Member], HashMap<&'j str, &'j Json>>>);

impl<'j> MemberIndex<'j> {
    /// The first member with this key.
    pub fn get(&self, members: &'j [Member], key: &str) -> Option<&'j Json> {
        if members.len() <= MAX_SEARCHED {
            return members.iter().find(|(own, _)| own == key).map(|(_, value)| value);
        }
        let index = || members.iter().rev().map(|(key, value)| (key.as_str(), value)).collect();
        self.0.borrow_mut().entry(members).or_insert_with(index).get(key).copied()
    }
}
