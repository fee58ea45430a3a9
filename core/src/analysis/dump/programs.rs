//! Sorts the snapshots of several files into the programs that they show.

use rustc_hash::FxHashMap;

use super::snapshot::Storage;
use super::{Snapshot, text};
use crate::source::When;

#[derive(Default)]
pub(super) struct Programs {
    /// Each program's snapshots, with its name where the files' names give one.
    all: Vec<(Option<String>, Vec<Snapshot>)>,
    named: FxHashMap<String, usize>,
    /// The programs that the last file without such a name showed.
    latest: Vec<usize>,
}

fn symbols(snapshot: &Snapshot) -> impl Iterator<Item = &str> {
    snapshot.outline().children.iter().filter_map(|child| child.symbol.as_deref())
}

impl Programs {
    fn start(&mut self, name: Option<String>) -> usize {
        self.all.push((name, Vec::new()));
        self.all.len() - 1
    }

    /// Adds the programs that one file shows. They go on from those of the last file: in order if there are as many,
    /// and else by the names of their functions, as a tool leaves out the sections that it fails on.
    pub(super) fn add(&mut self, name: Option<&str>, shown: Vec<Vec<Snapshot>>) {
        if let Some(name) = name {
            let known = self.named.get(name).copied();
            let program = known.unwrap_or_else(|| self.start(Some(name.to_owned())));
            self.named.insert(name.to_owned(), program);
            return self.all[program].1.extend(shown.into_iter().flatten());
        }
        if shown.len() != self.latest.len() {
            let mut by_symbol = FxHashMap::<&str, Vec<usize>>::default();
            for &program in &self.latest {
                for symbol in self.all[program].1.last().into_iter().flat_map(symbols) {
                    by_symbol.entry(symbol).or_default().push(program);
                }
            }
            let only_one = |symbol: &str| by_symbol.get(symbol).filter(|programs| programs.len() == 1).map(|it| it[0]);
            let earlier = |snapshots: &Vec<Snapshot>| match by_symbol.is_empty() {
                true => None,
                false => symbols(snapshots.first()?).find_map(only_one),
            };
            let mut earlier: Vec<Option<usize>> = shown.iter().map(earlier).collect();
            let mut claims = vec![0; self.all.len()];
            earlier.iter().flatten().for_each(|&program| claims[program] += 1);
            earlier.iter_mut().for_each(|program| *program = program.filter(|&program| claims[program] == 1));
            self.latest = earlier.into_iter().map(|program| program.unwrap_or_else(|| self.start(None))).collect();
        }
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
