//! The snapshots of one text, as one list for each program in it.

use std::sync::Arc;

use super::nesting::has_inner_module;
use super::snapshot::Storage;
use super::text::{self, Printed};
use super::{Dump, Snapshot};
use crate::source::{Section, Source, When};

/// The sections of a test file are far smaller. Larger modules are told apart by their names alone, without parsing.
const MOST_SECTION_BYTES: u64 = 1 << 20;

pub(super) fn programs(source: &Arc<Source>, file: &str) -> Vec<Vec<Snapshot>> {
    if Dump::is_log(source) {
        return split_at_restarts(printed_snapshots(source, file));
    }
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let program = |(index, section): (usize, &Section)| {
        let label = if source.sections().len() > 1 { format!("{name} #{}", index + 1) } else { name.into() };
        let snapshot = Snapshot::new(file, label, Storage::Held(source.clone(), section.clone()));
        vec![Snapshot { printed: Printed::Module(None).into(), ..snapshot }]
    };
    source.sections().iter().enumerate().map(program).collect()
}

fn printed_snapshots(source: &Arc<Source>, file: &str) -> Vec<Snapshot> {
    let empty = source.empty_snapshots().iter().map(|section| (section, false));
    let mut sections: Vec<_> = source.sections().iter().map(|section| (section, true)).chain(empty).collect();
    sections.retain(|(section, _)| section.header.is_some());
    sections.sort_by_key(|(section, _)| section.span.start());
    let mut snapshots = Vec::new();
    let mut previous_start = 0;
    for (index, &(section, has_ir)) in sections.iter().enumerate() {
        let Some(header) = section.header.clone() else { continue };
        let storage = if has_ir { Storage::Held(source.clone(), section.clone()) } else { Storage::Nowhere };
        let mut snapshot = Snapshot { may_be_inner: true, ..Snapshot::new(file, String::new(), storage).under(header) };
        if snapshot.failed {
            snapshot.diagnostic = text::errors(&source.text()[previous_start..section.span.start()]);
        }
        if index + 1 == sections.len() {
            let last = source.slice(section.span);
            snapshot.diagnostic = snapshot.diagnostic.or_else(|| text::errors(last));
            snapshot.cut_off = !has_ir || text::is_cut_off(last);
        }
        previous_start = section.span.start();
        snapshots.push(snapshot);
    }
    snapshots
}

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

/// A tool prints nothing between the sections of a split file, or between two jits. But its pipeline starts again,
/// on IR that cannot be what the last pass left.
fn split_at_restarts(mut snapshots: Vec<Snapshot>) -> Vec<Vec<Snapshot>> {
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
