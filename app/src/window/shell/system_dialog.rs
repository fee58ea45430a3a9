//! The system's own file dialog.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use eframe::egui;
use mlirscope_core::eval::Given;
use rfd::{AsyncFileDialog, FileHandle};

use crate::window::context::paths::Wanted;

const MODEL_ENDINGS: [&str; 9] = ["mlir", "mlirbc", "hlo", "tflite", "task", "litertlm", "bin", "log", "txt"];

pub(super) enum SystemAnswer {
    /// None, if the user cancelled.
    Paths(Vec<PathBuf>),
    NoDialog,
}

/// rfd answers alike when the user cancels and when it finds no dialog. But then it logs that zenity, its last resort,
/// has failed.
struct DialogErrors(AtomicBool);

static ERRORS: DialogErrors = DialogErrors(AtomicBool::new(false));

impl log::Log for DialogErrors {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Error && metadata.target().starts_with("rfd")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) && record.args().to_string().contains("zenity") {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    fn flush(&self) {}
}

/// Call it on the main thread: macOS wants a dialog opened there, and awaited elsewhere.
pub(super) fn ask(title: &str, wanted: &Wanted, ctx: &egui::Context) -> mpsc::Receiver<SystemAnswer> {
    if log::set_logger(&ERRORS).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
    let chosen = open(AsyncFileDialog::new().set_title(title), wanted);
    let (sender, answer) = mpsc::channel();
    let ctx = ctx.clone();
    std::thread::spawn(move || {
        let paths: Vec<_> = pollster::block_on(chosen).iter().flatten().map(|file| file.path().to_owned()).collect();
        let has_failed = ERRORS.0.swap(false, Ordering::Relaxed) && paths.is_empty();
        _ = sender.send(if has_failed { SystemAnswer::NoDialog } else { SystemAnswer::Paths(paths) });
        ctx.request_repaint();
    });
    answer
}

type Choosing = Pin<Box<dyn Future<Output = Option<Vec<FileHandle>>> + Send>>;

fn open(dialog: AsyncFileDialog, wanted: &Wanted) -> Choosing {
    fn one(file: impl Future<Output = Option<FileHandle>> + Send + 'static) -> Choosing {
        Box::pin(async { Some(vec![file.await?]) })
    }
    let starting_in =
        |dialog: AsyncFileDialog, folder: &Path| if folder.is_dir() { dialog.set_directory(folder) } else { dialog };
    // A model is told by its contents, and some kinds have no usual ending, so that filter is not the first.
    let any = ("All files", &["*"][..]);
    match wanted {
        Wanted::Files => Box::pin(filtered(dialog, [any, ("Models and pass logs", &MODEL_ENDINGS)]).pick_files()),
        Wanted::File(folder) => one(starting_in(dialog, folder).pick_file()),
        Wanted::Input(folder) => {
            one(filtered(starting_in(dialog, folder), [("Arrays and images", &Given::FILE_ENDINGS), any]).pick_file())
        }
        Wanted::Folder => one(dialog.pick_folder()),
        Wanted::Destination(name) => one(dialog.set_file_name(name).save_file()),
    }
}

/// macOS has no choice of filters, and would never offer a file with another ending.
fn filtered(dialog: AsyncFileDialog, filters: [(&str, &[&str]); 2]) -> AsyncFileDialog {
    let filters = filters.into_iter().filter(|_| !cfg!(target_os = "macos"));
    filters.fold(dialog, |dialog, (name, endings)| dialog.add_filter(name, endings))
}
