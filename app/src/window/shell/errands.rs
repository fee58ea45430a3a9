//! Work that outlives any tab, such as writing a file.

use std::path::PathBuf;

use eframe::egui;
use mlirscope_core::Progress;
use mlirscope_core::files::{FileKind, check_outputs};

use crate::window::context::host::{Errand, FileWriter, Host};
use crate::window::context::jobs::{Job, JobError, Jobs};

pub(super) struct Errands {
    pub jobs: Jobs,
    under_way: Vec<Option<Job<String>>>,
}

impl Errands {
    pub(super) fn new(ctx: &egui::Context) -> Self {
        Self { jobs: Jobs::new(ctx), under_way: Vec::new() }
    }

    pub(super) fn start(&mut self, label: String, errand: Errand) {
        self.under_way.push(Some(self.jobs.spawn(label, errand)));
    }

    /// Refuses what the command line would: to write over one of `inputs`, or a file that is read-only or of another kind.
    pub(super) fn save(&mut self, path: PathBuf, kind: FileKind, write: FileWriter, inputs: Vec<PathBuf>) {
        let shown = path.display().to_string();
        let label = format!("Writing {shown}");
        let errand = move |progress: &Progress| {
            check_outputs(&[(&path, kind)], &inputs)?;
            match write(&path, progress) {
                Ok(detail) => Ok(format!("Saved {shown}{detail}")),
                Err(JobError::Failed(cause)) => Err(format!("{shown} was not written: {cause}").into()),
                Err(other) => Err(other),
            }
        };
        self.start(label, Box::new(errand));
    }

    /// Tells the user of those that have ended.
    pub(super) fn update(&mut self, host: &mut Host) {
        let outcomes: Vec<_> = self.under_way.iter_mut().filter_map(Job::finished).collect();
        self.under_way.retain(Option::is_some);
        for outcome in outcomes.into_iter().chain(self.jobs.take_panic().map(|panic| Err(panic.into()))) {
            match outcome {
                Ok(message) => host.notify(message),
                Err(cause) => host.report(cause),
            }
        }
    }
}
