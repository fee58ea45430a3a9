//! What any part of the window may ask of the whole: messages, panes, other documents, files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui;
use mlirscope_core::Progress;
use mlirscope_core::files::write_atomically;
use mlirscope_core::ir::Module;

use super::chrome::notices::Notices;
use super::chrome::path_dialog::{OnChosen, PathDialog, Wanted};
use super::jobs::{Job, JobError, Jobs};
use super::origin::Origin;

pub struct Shell {
    pub ctx: egui::Context,
    /// Every open document's title and module, in the order of the tabs.
    pub documents: Vec<(String, Arc<Module>)>,
    pub(super) jobs: Jobs,
    pub(super) notices: Notices,
    pub(super) to_open: Vec<Origin>,
    pub(super) to_show: Vec<&'static str>,
    /// The files of the open documents, which nothing may overwrite.
    pub(super) inputs: Vec<PathBuf>,
    /// That of the document in front, where the files that go with it are likely to be.
    pub(super) folder: Option<PathBuf>,
    pub(super) system_dialogs: bool,
    pub(super) path_dialog: Option<PathDialog>,
    errands: Vec<Option<Job<String>>>,
}

/// A path that the user is being asked for.
pub struct PathAnswer(std::sync::mpsc::Receiver<PathBuf>);

impl PathAnswer {
    /// The path, once, if one has been chosen.
    pub fn take(&self) -> Option<PathBuf> {
        self.0.try_recv().ok()
    }
}

impl Shell {
    pub(super) fn new(ctx: &egui::Context, system_dialogs: bool) -> Self {
        Self {
            ctx: ctx.clone(),
            documents: Vec::new(),
            jobs: Jobs::new(ctx),
            notices: Notices::default(),
            to_open: Vec::new(),
            to_show: Vec::new(),
            inputs: Vec::new(),
            folder: None,
            system_dialogs,
            path_dialog: None,
            errands: Vec::new(),
        }
    }

    /// A message that goes away by itself.
    pub fn notify(&mut self, message: impl Into<String>) {
        self.notices.add(message.into(), false);
        self.ctx.request_repaint();
    }

    /// An error that stays until it is dismissed. A cancellation shows nothing, and a panic is shown elsewhere.
    pub fn report(&mut self, error: impl Into<JobError>) {
        if let JobError::Failed(message) = error.into() {
            self.notices.add(message, true);
            self.ctx.request_repaint();
        }
    }

    /// Opens a new tab, or goes to the one that has these files.
    pub fn open(&mut self, origin: Origin) {
        self.to_open.push(origin);
        self.ctx.request_repaint();
    }

    /// Opens a pane that is on offer, or brings it to the front.
    pub fn show_pane(&mut self, id: &'static str) {
        self.to_show.push(id);
        self.ctx.request_repaint();
    }

    /// Asks for a file to read: in the system's dialog, or in a path field where there is none.
    pub fn ask_for_file(&mut self, title: &str) -> PathAnswer {
        self.ask_for(title, Wanted::File(self.folder.clone().unwrap_or_default()))
    }

    pub(super) fn ask_for(&mut self, title: &str, wanted: Wanted) -> PathAnswer {
        let (sender, answer) = std::sync::mpsc::channel();
        self.ask(title, wanted, Box::new(move |path, _| _ = sender.send(path)));
        PathAnswer(answer)
    }

    /// Asks where to save, suggesting `name`, then runs `write` on a worker and says how it went.
    pub fn save_as(&mut self, name: &str, write: impl Fn(&mut dyn Write) -> io::Result<()> + Send + Sync + 'static) {
        let write = Arc::new(write);
        let chosen = move |path, shell: &mut Self| {
            let write = write.clone();
            shell.save(path, move |path, _| Ok(write_atomically(path, |out| write(out)).map(|()| String::new())?));
        };
        self.ask("Save as", Wanted::Destination(name.into()), Box::new(chosen));
    }

    pub(super) fn ask(&mut self, title: &str, wanted: Wanted, chosen: OnChosen) {
        self.path_dialog = Some(PathDialog::new(title, wanted, chosen, self.system_dialogs.then_some(&self.ctx)));
        self.ctx.request_repaint();
    }

    /// Runs `write` on a worker, unless `path` is an input. What it returns is added to the message.
    pub(super) fn save(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&Path, &Progress) -> Result<String, JobError> + Send + 'static,
    ) {
        let shown = path.display().to_string();
        if self.is_input(&path) {
            return self.report(format!("{shown} is open here, and is not overwritten; choose another name"));
        }
        self.errand(format!("Writing {shown}"), move |progress| match write(&path, progress) {
            Ok(detail) => Ok(format!("Saved {shown}{detail}")),
            Err(JobError::Failed(cause)) => Err(format!("{shown} was not written: {cause}").into()),
            Err(other) => Err(other),
        });
    }

    /// Runs work that outlives any tab, and shows the message that it returns.
    pub(super) fn errand(
        &mut self,
        label: String,
        work: impl FnOnce(&Progress) -> Result<String, JobError> + Send + 'static,
    ) {
        self.errands.push(Some(self.jobs.spawn(label, work)));
    }

    fn is_input(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| path.starts_with(input)))
    }

    pub(super) fn update(&mut self) {
        let outcomes: Vec<_> = self.errands.iter_mut().filter_map(Job::finished).collect();
        self.errands.retain(Option::is_some);
        for outcome in outcomes.into_iter().chain(self.jobs.take_panic().map(|panic| Err(panic.into()))) {
            match outcome {
                Ok(message) => self.notify(message),
                Err(cause) => self.report(cause),
            }
        }
    }
}
