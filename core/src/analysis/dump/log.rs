//! The snapshots of one text, as one list for each program in it.

use std::sync::Arc;

use super::restarts::split_at_restarts;
use super::snapshot::Storage;
use super::text::{self, Printed};
use super::{Dump, Snapshot};
use crate::source::{Section, Source};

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
