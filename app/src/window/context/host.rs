//! What a feature may ask of the window as a whole. Each request is a message, which the shell takes up.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use eframe::egui;
use mlirscope_core::Progress;
use mlirscope_core::files::{FileKind, write_atomically};
use mlirscope_core::ir::Module;

use super::jobs::{Job, JobError};
use super::origin::DocumentOrigin;
use super::paths::Wanted;

/// Work for a worker, which returns what to tell the user.
pub(crate) type Errand = Box<dyn FnOnce(&Progress) -> Result<String, JobError> + Send>;
/// Writes a file, and returns what to add to the news of it.
pub(crate) type FileWriter = Box<dyn FnOnce(&Path, &Progress) -> Result<String, JobError> + Send>;
pub(crate) type OnChosen = Box<dyn Fn(PathBuf, &mut Host)>;

pub(crate) enum HostMessage {
    Notify(String),
    Report(String),
    Open(DocumentOrigin),
    /// Shows only the function of this name, in the tab that has just been opened.
    Focus(String),
    ShowPane(&'static str),
    Search(String),
    ChooseFunction,
    /// Carries out the command with this title, whoever offers it.
    Command(&'static str),
    AskForPath {
        title: String,
        wanted: Wanted,
        chosen: OnChosen,
    },
    Save(PathBuf, FileKind, FileWriter),
    Errand {
        label: String,
        errand: Errand,
    },
}

pub(crate) struct Host {
    pub ctx: egui::Context,
    /// Every open document's title and module, in the order of the tabs.
    pub documents: Vec<(String, Arc<Module>)>,
    /// That of the document in front, where the files that go with it are likely to be.
    pub folder: Option<PathBuf>,
    messages: Vec<HostMessage>,
}

/// A path that the user is being asked for.
pub(crate) struct PathAnswer(mpsc::Receiver<PathBuf>);

impl PathAnswer {
    /// The path, once, if one has been chosen.
    pub(crate) fn take(&self) -> Option<PathBuf> {
        self.0.try_recv().ok()
    }
}

impl Host {
    pub(crate) fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), documents: Vec::new(), folder: None, messages: Vec::new() }
    }

    pub(crate) fn send(&mut self, message: HostMessage) {
        self.messages.push(message);
        self.ctx.request_repaint();
    }

    /// For the shell: what has been asked since it last looked.
    pub(crate) fn take_messages(&mut self) -> Vec<HostMessage> {
        std::mem::take(&mut self.messages)
    }

    /// A message that goes away by itself.
    pub(crate) fn notify(&mut self, message: impl Into<String>) {
        self.send(HostMessage::Notify(message.into()));
    }

    /// An error that stays until it is dismissed. A cancellation shows nothing, and a panic is shown elsewhere.
    pub(crate) fn report(&mut self, error: impl Into<JobError>) {
        if let JobError::Failed(message) = error.into() {
            self.send(HostMessage::Report(message));
        }
    }

    /// The result of the job in `slot`, once, when it has ended. A failure is reported.
    pub(crate) fn result_of<T>(&mut self, slot: &mut Option<Job<T>>) -> Option<T> {
        Job::finished(slot)?.map_err(|cause| self.report(cause)).ok()
    }

    /// Opens a new tab, or goes to the one that has these files.
    pub(crate) fn open(&mut self, origin: DocumentOrigin) {
        self.send(HostMessage::Open(origin));
    }

    /// Opens a pane that is on offer, or brings it to the front.
    pub(crate) fn show_pane(&mut self, id: &'static str) {
        self.send(HostMessage::ShowPane(id));
    }

    /// Asks for a file to read: in the system's dialog, or in a path field where there is none.
    pub(crate) fn ask_for_file(&mut self, title: &str) -> PathAnswer {
        self.ask_for(title, Wanted::File(self.folder.clone().unwrap_or_default()))
    }

    /// The same, offering only arrays and images at first.
    pub(crate) fn ask_for_input(&mut self, title: &str) -> PathAnswer {
        self.ask_for(title, Wanted::Input(self.folder.clone().unwrap_or_default()))
    }

    pub(crate) fn ask_for(&mut self, title: &str, wanted: Wanted) -> PathAnswer {
        let (sender, answer) = mpsc::channel();
        self.ask(title, wanted, Box::new(move |path, _| _ = sender.send(path)));
        PathAnswer(answer)
    }

    pub(crate) fn ask(&mut self, title: &str, wanted: Wanted, chosen: OnChosen) {
        self.send(HostMessage::AskForPath { title: title.into(), wanted, chosen });
    }

    /// Asks where to save, suggesting `name`, then runs `write` on a worker and says how it went.
    pub(crate) fn save_as(
        &mut self,
        name: &str,
        write: impl Fn(&mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) {
        let kind = FileKind::of_name(name.as_ref()).expect("the name that we suggest tells its kind");
        let write = Arc::new(write);
        let chosen = move |path, host: &mut Self| {
            let write = write.clone();
            host.save(path, kind, move |path, _| Ok(write_atomically(path, |out| write(out)).map(|()| String::new())?));
        };
        self.ask("Save as", Wanted::Destination(name.into()), Box::new(chosen));
    }

    /// Runs `write` on a worker, unless `path` must not be replaced. What it returns is added to the message.
    pub(crate) fn save(
        &mut self,
        path: PathBuf,
        kind: FileKind,
        write: impl FnOnce(&Path, &Progress) -> Result<String, JobError> + Send + 'static,
    ) {
        self.send(HostMessage::Save(path, kind, Box::new(write)));
    }

    /// Runs work that outlives any tab, and shows the message that it returns.
    pub(crate) fn errand(
        &mut self,
        label: String,
        work: impl FnOnce(&Progress) -> Result<String, JobError> + Send + 'static,
    ) {
        self.send(HostMessage::Errand { label, errand: Box::new(work) });
    }
}
