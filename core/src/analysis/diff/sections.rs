//! Which module of one file is which of another.

use similar::{Algorithm, DiffOp};

use super::fingerprint::hash;
use crate::analysis::dump::Dump;
use crate::ir::Op;

fn symbol_keys(dump: &Dump) -> Vec<Option<u64>> {
    let key = |index| Some(hash(dump.module(index).ok()?.ops().filter_map(Op::symbol_name).collect::<Vec<_>>()));
    (0..dump.snapshots().len()).map(key).collect()
}

/// Pairs of snapshot indices, in order. Where the counts differ, as when a tool printed nothing for a section that
/// failed, the modules are known by the names of their symbols, and some have no partner.
pub fn pair_sections(before: &Dump, after: &Dump) -> Vec<[Option<usize>; 2]> {
    if before.snapshots().len() == after.snapshots().len() {
        return (0..before.snapshots().len()).map(|index| [Some(index); 2]).collect();
    }
    let pairs = |run: DiffOp| {
        let [mut old, mut new] = [run.old_range(), run.new_range()];
        std::iter::repeat_with(move || [old.next(), new.next()]).take_while(|pair| *pair != [None; 2])
    };
    let runs = similar::capture_diff_slices(Algorithm::Myers, &symbol_keys(before), &symbol_keys(after));
    runs.into_iter().flat_map(pairs).collect()
}
