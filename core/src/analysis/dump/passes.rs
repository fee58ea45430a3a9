//! Which pass is answerable for a snapshot, and where the compiler broke down.

use super::{Breakdown, Dump, Snapshot};
use crate::source::When;

impl Dump {
    /// A sentence on how the compiler broke down at a snapshot, if it did.
    pub fn breakdown_at(&self, index: usize) -> Option<String> {
        let snapshot = self.snapshots.get(index)?;
        let pass = snapshot.title();
        let number = index + 1;
        Some(match snapshot.breakdown()? {
            Breakdown::Failed => format!("{pass} failed, and left the IR of snapshot {number}."),
            Breakdown::Unfinished => {
                format!("{pass} never finished: the dump ends with snapshot {number}, from before it.")
            }
            Breakdown::Later => format!("The compiler failed or crashed after {pass}, snapshot {number}."),
        })
    }

    /// The snapshot that the compiler was given when it first broke down.
    pub fn input_of_breakdown(&self) -> Option<usize> {
        let index = self.snapshots.iter().position(|snapshot| snapshot.breakdown().is_some())?;
        if self.snapshots[index].breakdown() == Some(Breakdown::Failed) { self.previous(index) } else { Some(index) }
    }

    /// Such as `CSE: snapshot 7 → 8`.
    pub fn step_title(pass: &str, from: usize, to: usize) -> String {
        format!("{pass}: snapshot {} → {}", from + 1, to + 1)
    }

    /// The snapshot whose header names the pass that made `function` what it is at `index`. That is `index` itself
    /// unless it was printed before a pass; `None` if the pass responsible printed nothing.
    pub fn author(&self, index: usize, function: Option<&str>) -> Option<usize> {
        let snapshot = self.snapshots.get(index)?;
        if snapshot.when == When::After {
            return Some(index);
        }
        let function = function.or(self.function(index));
        let shows = |&earlier: &usize| self.function(earlier).zip(function).is_none_or(|(a, b)| a == b);
        let earlier = (self.program_of(index).snapshots.start..index).rfind(shows)?;
        let candidate = &self.snapshots[earlier];
        (candidate.when == When::Before && candidate.pass.is_some())
            .then_some(earlier)
            .or_else(|| self.still_running(index))
    }

    /// The pass that has begun before this snapshot and not ended, as an inliner that runs others between its own steps.
    fn still_running(&self, index: usize) -> Option<usize> {
        let program = &self.program_of(index).snapshots;
        let mut ended = Vec::new();
        let is_unended = |&earlier: &usize| {
            let Snapshot { pass, when, .. } = &self.snapshots[earlier];
            if *when == When::After {
                ended.push(pass);
                return false;
            }
            pass.is_some() && ended.iter().rposition(|it| *it == pass).map(|place| ended.remove(place)).is_none()
        };
        let begun = (program.start..index).rfind(is_unended)?;
        let ends = |later: &Snapshot| later.when == When::After && later.pass == self.snapshots[begun].pass;
        self.snapshots[index..program.end].iter().any(ends).then_some(begun)
    }
}
