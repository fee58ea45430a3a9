//! Tells when a document's files have changed and then gone quiet. Knows nothing of their contents.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use eframe::egui;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// A compiler writes in many pieces; reading too early would show half a file.
const QUIET: Duration = Duration::from_millis(250);

enum WatchSignal {
    Changed,
    Stop,
}

pub(super) struct FileWatch {
    signals: Sender<WatchSignal>,
    has_settled: Arc<AtomicBool>,
}

impl FileWatch {
    pub(super) fn new(paths: &[PathBuf], ctx: &egui::Context) -> notify::Result<Self> {
        let paths = paths.iter().map(std::fs::canonicalize).collect::<Result<Vec<_>, _>>()?;
        let (signals, received) = mpsc::channel();
        let watch = Self { signals: signals.clone(), has_settled: Arc::default() };
        let mut watcher = watcher_of(&paths, signals.clone())?;
        let has_settled = watch.has_settled.clone();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            while wait_for_a_burst(&received) {
                // A watch ends with the folder that it is on, and one of that name may have been made since.
                match watcher_of(&paths, signals.clone()) {
                    Ok(next) => drop(std::mem::replace(&mut watcher, next)),
                    Err(cause) if matches!(cause.kind, notify::ErrorKind::PathNotFound) => {
                        _ = signals.send(WatchSignal::Changed)
                    }
                    Err(_) => {}
                }
                has_settled.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            }
        });
        Ok(watch)
    }

    /// True once for each burst of changes.
    pub(super) fn has_settled(&self) -> bool {
        self.has_settled.swap(false, Ordering::Relaxed)
    }
}

impl Drop for FileWatch {
    fn drop(&mut self) {
        _ = self.signals.send(WatchSignal::Stop);
    }
}

/// Returns false when it is time to stop.
fn wait_for_a_burst(signals: &Receiver<WatchSignal>) -> bool {
    let mut signal = signals.recv().ok();
    while let Some(WatchSignal::Changed) = signal {
        signal = signals.recv_timeout(QUIET).ok();
    }
    signal.is_none()
}

fn watcher_of(paths: &[PathBuf], signals: Sender<WatchSignal>) -> notify::Result<RecommendedWatcher> {
    let ours = paths.to_vec();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| concerns(&event, &ours)) {
            _ = signals.send(WatchSignal::Changed);
        }
    })?;
    for path in paths {
        // That a file or folder is replaced, or made again, is seen only from the nearest folder around it.
        let around = path.ancestors().skip(1).find(|folder| folder.is_dir());
        let outcome = around.map_or(Ok(()), |folder| watcher.watch(folder, RecursiveMode::NonRecursive));
        if path.is_dir() { watcher.watch(path, RecursiveMode::Recursive)? } else { outcome? }
    }
    Ok(watcher)
}

fn concerns(event: &Event, ours: &[PathBuf]) -> bool {
    let is_above = |path: &PathBuf| ours.iter().any(|ours| ours.starts_with(path));
    let is_within = |path: &PathBuf| ours.iter().any(|ours| path.starts_with(ours));
    match event.kind {
        EventKind::Access(_) => false,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
            event.paths.iter().any(|path| is_within(path) || is_above(path))
        }
        _ => event.paths.iter().any(is_within),
    }
}
