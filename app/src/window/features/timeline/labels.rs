//! How passes and their changes are named and coloured.

use mlirscope_core::analysis::diff::{Change, Counts};
use mlirscope_core::analysis::dump::Snapshot;

pub(super) use crate::window::widgets::diff_lines::colour;

/// Such as `+3 −1 Δ2`.
pub(super) fn signed(counts: Counts) -> String {
    counts.nonzero().map(|(change, count)| format!("{}{count}", change.sign())).collect::<Vec<_>>().join(" ")
}

pub(super) fn meaning(change: Change) -> &'static str {
    match change {
        Change::Added => "Ops that the snapshot before does not have",
        Change::Removed => "Ops of the snapshot before that are gone",
        Change::Changed => "Ops with another attribute or type",
        Change::Rewired => "Ops that take an operand from elsewhere, or whose order of effects has changed",
        Change::Moved => "Ops that are now in another function, region or block",
        Change::Same => "Ops that are as they were",
    }
}

/// A pass's name where room is short, without its namespace and the word that nearly all end in.
pub(super) fn short_title(snapshot: &Snapshot) -> &str {
    let title = snapshot.title().rsplit("::").next().unwrap_or_default();
    title.strip_suffix("Pass").filter(|rest| !rest.is_empty()).unwrap_or(title)
}
