//! Where one program of a log ends and the next begins. A tool prints nothing between the sections of a split file, or
//! between two jits.

use rustc_hash::FxHashSet;

use super::nesting::has_inner_module;
use super::snapshot::Storage;
use super::text::Printed;
use super::{Dump, Snapshot};
use crate::source::When;

/// The sections of a test file are far smaller. Larger modules are told apart by their names alone, without parsing.
const MOST_SECTION_BYTES: u64 = 1 << 20;

fn same_moment(a: &Snapshot, b: &Snapshot) -> bool {
    a.pass == b.pass && a.when == b.when
}

fn is_module(snapshot: &&Snapshot) -> bool {
    matches!(snapshot.printed(), Printed::Module(_)) && !snapshot.cut_off
}

fn are_small(a: &Snapshot, b: &Snapshot) -> bool {
    a.bytes().max(b.bytes()) <= MOST_SECTION_BYTES
}

/// No pass renames a module and all of its functions.
fn are_strangers(old: &Snapshot, new: &Snapshot) -> bool {
    if let (Printed::Module(Some(old)), Printed::Module(Some(new))) = (old.printed(), new.printed())
        && old != new
    {
        return true;
    }
    let has_functions = |snapshot: &Snapshot| snapshot.outline().children.iter().any(|child| child.is_function);
    are_small(old, new)
        && has_functions(old)
        && has_functions(new)
        && !old.outline().shares_a_symbol_with(new.outline())
}

/// Whether a function of the same name is not what the last snapshot left. `prints_all` says that no pass can have
/// run between the two.
fn breaks_off(old: &Snapshot, new: &Snapshot, prints_all: bool) -> bool {
    if !are_small(old, new) || !old.outline().shares_a_symbol_with(new.outline()) {
        return false;
    }
    let outline = old.outline();
    let takes_other_types = new.outline().children.iter().any(|function| {
        outline.children_like(function).any(|position| outline.children[position].signature != function.signature)
    });
    takes_other_types || prints_all && old.printed() == new.printed() && !old.reads_like(new)
}

/// Whether another program starts at `at`. `rest` runs from the start of the last one to the end of the log.
fn restarts(rest: &[Snapshot], at: usize) -> bool {
    if !same_moment(&rest[0], &rest[at]) {
        return false;
    }
    let next_module = || rest[at..].iter().find(is_module);
    if is_module(&&rest[at - 1]) && next_module().is_some_and(|next| are_strangers(&rest[at - 1], next)) {
        return true;
    }
    let is_periodic = || rest.len().is_multiple_of(at) && rest[at..].iter().zip(rest).all(|(a, b)| same_moment(a, b));
    let is_seam = rest[at - 1].when == When::After && rest[at].when == When::Before;
    let prints_all = is_seam && rest[at - 1].pass != rest[at].pass;
    breaks_off(&rest[at - 1], &rest[at], prints_all) && is_periodic()
}

/// Cuts where the pipeline starts again, on IR that cannot be what the last pass left.
pub(super) fn split_at_restarts(mut snapshots: Vec<Snapshot>) -> Vec<Vec<Snapshot>> {
    let mut starts = vec![0];
    for index in 1..snapshots.len() {
        let start = starts[starts.len() - 1];
        if restarts(&snapshots[start..], index - start) {
            starts.push(index);
        }
    }
    // Modules inside one module look like strangers too.
    if starts.len() > 1 && snapshots.iter().any(has_inner_module) {
        starts.truncate(1);
    }
    let mut programs: Vec<_> = starts.into_iter().rev().map(|start| snapshots.split_off(start)).collect();
    programs.reverse();
    programs
}

/// Cuts a log into one part for each of its input's `sections`, if it has the same passes so many times. Sections that
/// share a name cannot have been run as one module.
pub(super) fn split_as(sections: &[&Snapshot], log: Vec<Vec<Snapshot>>) -> Vec<Vec<Snapshot>> {
    let all: Vec<&Snapshot> = log.iter().flatten().collect();
    if sections.len() <= log.len() || !all.len().is_multiple_of(sections.len()) {
        return log;
    }
    let each = all.len() / sections.len();
    let is_periodic = all.iter().zip(&all[each..]).all(|(a, b)| a.pass.is_some() && same_moment(a, b));
    let share_a_name = || {
        let mut seen = FxHashSet::default();
        sections.iter().flat_map(|section| section.symbols()).flatten().any(|symbol| !seen.insert(symbol))
    };
    // A pass on functions prints once for each.
    let print_as_often = || {
        all.iter().all(|snapshot| snapshot.symbol().is_none())
            || sections.iter().all(|section| section.symbols().len() == sections[0].symbols().len())
    };
    if !(is_periodic && share_a_name() && print_as_often()) {
        return log;
    }
    let mut snapshots = log.into_iter().flatten();
    sections.iter().map(|_| snapshots.by_ref().take(each).collect()).collect()
}

/// Each once, in the order in which they first come.
fn moments(snapshots: &[Snapshot]) -> Vec<String> {
    let mut seen = FxHashSet::default();
    snapshots.iter().map(Snapshot::moment).filter(|moment| seen.insert(moment.clone())).collect()
}

impl Dump {
    /// Whether the passes of a log all come again from this snapshot on. Nothing in the text then tells a pipeline that
    /// repeats from a section with the same function as the last.
    pub(crate) fn may_restart_at(&self, index: usize) -> bool {
        let program = &self.program_of(index).snapshots;
        let earlier = &self.snapshots[program.start..index];
        let next = &self.snapshots[index];
        let begins_the_log =
            |first: &Snapshot| first.pass.is_some() && first.file == next.file && same_moment(first, next);
        matches!(next.storage, Storage::Held(..))
            && earlier.first().is_some_and(begins_the_log)
            && earlier.iter().any(|it| same_moment(it, next) && it.symbol() == next.symbol())
            && moments(earlier) == moments(&self.snapshots[index..program.end])
    }
}
