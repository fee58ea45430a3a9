//! Which module each snapshot of an inner op belongs to, and which such snapshots can be taken together.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Snapshot;
use super::text::{self, Printed};

/// How much of a snapshot's module the compiler printed at that moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// All that is shown.
    Whole,
    /// One function or other inner op. The rest is as last printed, starting from the module of this earlier snapshot.
    Within(usize),
    /// One inner op, before any module was printed. What had not been printed yet is taken from later snapshots, up
    /// to this one, so it may show the work of later passes.
    Ahead(usize),
    /// One inner op of a program whose module is never printed. The others are those that the dump prints.
    AmongFunctions,
}

#[derive(Clone, Debug)]
pub(super) struct Nesting {
    pub standing: Standing,
    /// The snapshots between the module before it and the one after it.
    pub stretch: Range<usize>,
    /// Passes on different functions do not depend on each other, so each function's first pass can be taken to have
    /// run at once, then each one's second, and so on. Snapshots of one such round share this number.
    pub round: usize,
    /// The number of the first of these rounds, which is the index of their first snapshot.
    pub first_round: usize,
    /// The snapshot of the stretch that last showed the same function.
    pub last_shown: Option<usize>,
}

/// Whether it is known to print a whole module without a look at any other snapshot.
pub(super) fn is_plainly_whole(snapshot: &Snapshot) -> bool {
    match snapshot.printed() {
        Printed::Module(_) => !snapshot.may_be_inner,
        Printed::Inner { .. } => snapshot.cut_off,
        Printed::Nothing => true,
    }
}

pub(super) fn has_inner_module(snapshot: &Snapshot) -> bool {
    let read = || snapshot.read().is_ok_and(|(source, section)| text::has_inner_module(source.slice(section.span)));
    matches!(snapshot.printed(), Printed::Module(_)) && snapshot.held_text().map_or_else(read, text::has_inner_module)
}

/// For each snapshot of a program, whether it prints an op inside the program's module.
fn inner_ones(snapshots: &[Snapshot]) -> Vec<bool> {
    let has_doubt = snapshots.iter().any(|snapshot| snapshot.may_be_inner);
    let holds_modules = |snapshot: &Snapshot| has_doubt && has_inner_module(snapshot);
    let mut host = snapshots.iter().find(|snapshot| holds_modules(snapshot));
    let has_host = host.is_some();
    let mut inner = Vec::new();
    for snapshot in snapshots {
        let is_module = matches!(snapshot.printed(), Printed::Module(_));
        let is_held = || host.is_some_and(|host| host.outline().holds_module(snapshot.outline()));
        let is_inner = !is_plainly_whole(snapshot) && (!is_module || is_held());
        if has_host && is_module && !is_inner && holds_modules(snapshot) {
            host = Some(snapshot);
        }
        inner.push(is_inner);
    }
    inner
}

/// One entry for each snapshot in `program`.
pub(super) fn of_program(all: &[Snapshot], program: Range<usize>) -> Vec<Nesting> {
    let inner = inner_ones(&all[program.clone()]);
    let is_inner = |index: usize| inner[index - program.start];
    let is_frame =
        |index: usize| !is_inner(index) && !all[index].cut_off && matches!(all[index].printed(), Printed::Module(_));
    let mut found: Vec<Nesting> = Vec::new();
    let mut start = program.start;
    for end in program.clone().filter(|&index| is_frame(index)).chain([program.end]) {
        let standing = match (start > program.start, end < program.end) {
            (true, _) => Standing::Within(start - 1),
            (false, true) => Standing::Ahead(end),
            (false, false) => Standing::AmongFunctions,
        };
        let mut shown = FxHashMap::<&str, usize>::default();
        let mut first_round = start;
        for (index, snapshot) in (start..).zip(&all[start..end]) {
            let function = snapshot.printed().function().filter(|_| is_inner(index) && !snapshot.failed);
            let last_shown = function.and_then(|name| shown.insert(name, index));
            if function.is_none() {
                shown.clear();
                first_round = index;
            }
            let round = last_shown.map_or(first_round, |last| found[last - program.start].round + 1);
            let standing = if is_inner(index) { standing } else { Standing::Whole };
            found.push(Nesting { standing, stretch: start..end, round, first_round, last_shown });
            first_round += usize::from(function.is_none());
        }
        if end < program.end {
            let standing = Standing::Whole;
            found.push(Nesting { standing, stretch: end..end, round: end, first_round: end, last_shown: None });
        }
        start = end + 1;
    }
    found
}
