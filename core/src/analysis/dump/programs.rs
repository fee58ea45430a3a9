//! Sorts the snapshots of several files into the programs that they show.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp};

use super::snapshot::Storage;
use super::{Snapshot, restarts, text};
use crate::source::When;

#[derive(Default)]
pub(super) struct Programs {
    /// Each program's snapshots, with its name where the files' names give one.
    all: Vec<(Option<String>, Vec<Snapshot>)>,
    named: FxHashMap<String, usize>,
    /// The programs that the last file without such a name showed.
    latest: Vec<usize>,
}

/// Which section of one file is which of another, as pairs of positions, in order. Where the counts differ, as when a
/// tool printed nothing for a section that failed, they are known by the names of their symbols, and some have no partner.
pub(super) fn pair_sections(before: &[&Snapshot], after: &[&Snapshot]) -> Vec<[Option<usize>; 2]> {
    if before.len() == after.len() || before.is_empty() {
        return (0..after.len()).map(|index| [before.get(index).map(|_| index), Some(index)]).collect();
    }
    let pairs = |run: DiffOp| {
        let [mut old, mut new] = [run.old_range(), run.new_range()];
        std::iter::repeat_with(move || [old.next(), new.next()]).take_while(|pair| *pair != [None; 2])
    };
    let [old, new] = [before, after].map(|side| side.iter().map(|snapshot| snapshot.symbols()).collect::<Vec<_>>());
    similar::capture_diff_slices(Algorithm::Myers, &old, &new).into_iter().flat_map(pairs).collect()
}

/// For each program that a file shows, the earlier one that it surely goes on from. A guess would blame a pass for the
/// difference between two programs.
fn continued(before: &[&Snapshot], after: &[&Snapshot]) -> Vec<Option<usize>> {
    let is_in_order = before.len() == after.len();
    let mut namesakes = FxHashMap::<_, usize>::default();
    for snapshot in before.iter().filter(|_| !is_in_order) {
        *namesakes.entry(snapshot.symbols()).or_default() += 1;
    }
    let is_sure = |old: usize, new: usize| {
        is_in_order
            || namesakes[&before[old].symbols()] == 1
                && before[old].outline().shares_a_symbol_with(after[new].outline())
    };
    let pairs = pair_sections(before, after).into_iter().filter_map(|[old, new]| Some((old, new?)));
    pairs.map(|(old, new)| old.filter(|&old| is_sure(old, new))).collect()
}

impl Programs {
    fn start(&mut self, name: Option<String>) -> usize {
        self.all.push((name, Vec::new()));
        self.all.len() - 1
    }

    /// Adds the programs that one file shows. Without a name, they go on from those of the last file.
    pub(super) fn add(&mut self, name: Option<&str>, shown: Vec<Vec<Snapshot>>) {
        if let Some(name) = name {
            let known = self.named.get(name).copied();
            let program = known.unwrap_or_else(|| self.start(Some(name.to_owned())));
            self.named.insert(name.to_owned(), program);
            return self.all[program].1.extend(shown.into_iter().flatten());
        }
        let before: Vec<&Snapshot> = self.latest.iter().filter_map(|&program| self.all[program].1.last()).collect();
        let shown = restarts::split_as(&before, shown);
        let after: Vec<&Snapshot> = shown.iter().filter_map(|snapshots| snapshots.first()).collect();
        let earlier: Vec<_> =
            continued(&before, &after).into_iter().map(|old| old.map(|old| self.latest[old])).collect();
        self.latest = earlier.into_iter().map(|program| program.unwrap_or_else(|| self.start(None))).collect();
        for (&program, snapshots) in self.latest.iter().zip(shown) {
            self.all[program].1.extend(snapshots);
        }
    }

    /// Notes that a crash handler left this file beside the snapshots.
    pub(super) fn add_crash(&mut self, file: &str) -> bool {
        let Some(last) = self.all.last_mut().and_then(|(_, snapshots)| snapshots.last_mut()) else { return false };
        let is_pipeline = last.pass.is_some();
        if is_pipeline {
            last.diagnostic.get_or_insert_with(|| format!("the compiler left the crash reproducer {file}"));
        }
        is_pipeline
    }

    pub(super) fn finish(self) -> impl Iterator<Item = (String, Vec<Snapshot>)> {
        self.all.into_iter().zip(1..).map(|((name, mut snapshots), number)| {
            mark_unfinished(&mut snapshots);
            let symbol = || snapshots.iter().find_map(|snapshot| text::first_symbol(snapshot.held_text()?));
            let made_up = || format!("#{number}{}", symbol().map(|symbol| format!(" @{symbol}")).unwrap_or_default());
            (name.unwrap_or_else(made_up), snapshots)
        })
    }
}

/// Marks the last pass as failed if its IR is printed before it, but not after it as that of the other passes is.
fn mark_unfinished(snapshots: &mut [Snapshot]) {
    let Some((last, earlier)) = snapshots.split_last_mut() else { return };
    if last.when != When::Before || last.pass.is_none() || last.cut_off && last.diagnostic.is_none() {
        return;
    }
    let count = |when: When| earlier.iter().filter(|it| it.pass.is_some() && it.when == when).count();
    // A log may be printed after only the passes that change something. A folder has the passes that run others too.
    let prints_every_end = match last.storage {
        Storage::File(..) => count(When::After) > 0,
        _ => count(When::After) >= count(When::Before).max(1),
    };
    last.failed = prints_every_end || last.diagnostic.is_some();
}
