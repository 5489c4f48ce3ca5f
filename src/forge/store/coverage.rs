//! How much of one of the forge's lists the store holds.

use crate::forge::records::Permission;

/// Every item that last changed before `mark` is stored, unless it lies in a gap.
///
/// That stays true whatever else is added to the store, so two syncs may overwrite each other's coverage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    pub mark: Option<i64>,
    /// What passes have left unread, or have read only in part.
    pub gaps: Vec<Gap>,
}

/// The part of a list from a cursor down to a time.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Gap {
    /// `None` is the top of the list.
    pub cursor: Option<String>,
    /// `None` is its end.
    pub since: Option<i64>,
    /// About how many items it holds.
    pub items: Option<u64>,
    /// It was read without this permission, and waits for a token that has it.
    pub needs: Option<Permission>,
}
