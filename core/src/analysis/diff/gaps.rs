//! What a diff could not compare, and so must not be taken to have found equal.

use super::Diff;
use crate::ir::{Op, OpId, Severity};
use crate::wording::counted;

const MOST_LINES: usize = 5;

/// Why a part of an op, or of the text, could not be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    /// The values of a constant are not in the file.
    Elided,
    UndefinedAlias,
    /// One side has text that could not be read. It is put down to the root.
    Unread,
}

impl Diff {
    pub(super) fn find_gaps(&self) -> Vec<(OpId, Gap)> {
        let mut problems = self.before.diagnostics().iter().chain(self.after.diagnostics());
        let is_damaged = problems.any(|problem| problem.severity == Severity::Error);
        let matched = self.alignment.gaps.iter().copied().filter(|&(op, _)| self.to_before(op).is_some());
        is_damaged.then(|| (self.after.root().id(), Gap::Unread)).into_iter().chain(matched).collect()
    }

    /// The ops of `after` that both sides have, but that may differ in what neither file holds.
    pub fn gaps(&self) -> impl Iterator<Item = (Op<'_>, Gap)> {
        self.gaps.iter().map(|&(op, gap)| (self.after.op(op), gap))
    }

    /// A sentence for each kind of gap that there is.
    pub fn caveats(&self) -> Vec<String> {
        let describe = |kind: Gap| {
            let ops: Vec<Op<'_>> = self.gaps().filter(|&(_, gap)| gap == kind).map(|(op, _)| op).collect();
            let lines: Vec<String> = ops.iter().take(MOST_LINES).map(|op| op.line().to_string()).collect();
            let lines = match ops.len() {
                0 => return None,
                1 => format!("line {}", lines[0]),
                count => format!("lines {}{}", lines.join(", "), if count > MOST_LINES { ", …" } else { "" }),
            };
            Some(match kind {
                Gap::Elided => {
                    format!("not compared: the values of {} ({lines})", counted(ops.len(), "elided constant"))
                }
                Gap::UndefinedAlias => {
                    format!("not compared: what undefined aliases stand for in {} ({lines})", counted(ops.len(), "op"))
                }
                Gap::Unread => "not compared: the text that could not be read".into(),
            })
        };
        [Gap::Elided, Gap::UndefinedAlias, Gap::Unread].into_iter().filter_map(describe).collect()
    }
}
