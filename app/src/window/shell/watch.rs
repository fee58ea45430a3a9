//! Tells when a document's files have changed and then gone quiet. Knows nothing of their contents.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use eframe::egui;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// A compiler writes in many pieces; reading too early would show half a file.
const QUIET: Duration = Duration::from_millis(250);

pub(super) struct FileWatch {
    _watcher: RecommendedWatcher,
    last_change: Arc<Mutex<Option<Instant>>>,
}

impl FileWatch {
    pub(super) fn new(paths: &[PathBuf], ctx: &egui::Context) -> notify::Result<Self> {
        let paths = paths.iter().map(std::fs::canonicalize).collect::<Result<Vec<_>, _>>()?;
        let last_change = Arc::new(Mutex::new(None));
        let (watched, changed, ctx) = (paths.clone(), last_change.clone(), ctx.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let Ok(event) = event else { return };
            let is_ours = event.paths.iter().any(|path| watched.iter().any(|ours| path.starts_with(ours)));
            if is_ours && !matches!(event.kind, EventKind::Access(_)) {
                *changed.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
                ctx.request_repaint_after(QUIET);
            }
        })?;
        for path in &paths {
            // A file that is replaced by renaming is seen only by watching its folder.
            match path.parent().filter(|_| !path.is_dir()) {
                Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive)?,
                None => watcher.watch(path, RecursiveMode::Recursive)?,
            }
        }
        Ok(Self { _watcher: watcher, last_change })
    }

    /// True once for each burst of changes.
    pub(super) fn settled(&self, ctx: &egui::Context) -> bool {
        let mut last_change = self.last_change.lock().unwrap_or_else(PoisonError::into_inner);
        match last_change.map(|at| QUIET.saturating_sub(at.elapsed())) {
            Some(Duration::ZERO) => last_change.take().is_some(),
            Some(rest) => {
                ctx.request_repaint_after(rest);
                false
            }
            None => false,
        }
    }
}
