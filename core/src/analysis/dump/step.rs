//! A dump of one step, from two modules that are known to belong together.

use std::sync::Arc;

use super::snapshot::Storage;
use super::text::Printed;
use super::{Dump, Snapshot};
use crate::source::{Section, Source};

impl Dump {
    /// `step` names what made the later module of the earlier.
    pub(crate) fn of_step(step: &str, before: (&Arc<Source>, &Section), after: (&Arc<Source>, &Section)) -> Self {
        let snapshot = |(label, (source, section)): (&str, (&Arc<Source>, &Section))| {
            let storage = Storage::Held(source.clone(), section.clone());
            Snapshot { printed: Printed::Module(None).into(), ..Snapshot::new(source.name(), label.into(), storage) }
        };
        let snapshots = [("the input", before), (step, after)].map(snapshot).into();
        Self::new(before.0.name().into(), std::iter::once((step.into(), snapshots)), Vec::new())
    }
}
