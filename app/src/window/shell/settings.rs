//! What the window remembers between runs, as versioned JSON. Knows no widget.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use mlirscope_core::files::write_atomically;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const MOST_RECENT: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Appearance {
    #[default]
    System,
    Light,
    Dark,
}

/// How the panes are docked. A row or column gives each part with its share of the room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PaneLayout {
    /// Panes behind one another, with the index of the one in front.
    Tabs {
        panes: Vec<String>,
        front: usize,
    },
    Row(Vec<(f32, PaneLayout)>),
    Column(Vec<(f32, PaneLayout)>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowSettings {
    version: u32,
    pub appearance: Appearance,
    /// How much the whole interface is enlarged.
    pub scale: f32,
    /// The window's width and height when it was last closed.
    pub size: Option<[f32; 2]>,
    pub minimap: bool,
    pub watch_files: bool,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub panes: Option<PaneLayout>,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            version: VERSION,
            appearance: Appearance::System,
            scale: 1.0,
            size: None,
            minimap: true,
            watch_files: true,
            recent: Vec::new(),
            panes: None,
        }
    }
}

impl WindowSettings {
    pub(super) fn remember(&mut self, path: &Path) {
        // JSON cannot hold a name that is not Unicode.
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) else { return };
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }

    /// Makes in `stored` the changes that led from `before` to these. Another window may have made others there.
    fn carry_changes(&self, before: &Self, mut stored: Self) -> Self {
        fn newer<T: Clone + PartialEq>(own: &T, before: &T, stored: T) -> T {
            if own == before { stored } else { own.clone() }
        }
        let accounts_for_all = |&count: &usize| {
            let (opened, rest) = self.recent.split_at(count);
            before.recent.iter().filter(|path| !opened.contains(path)).take(rest.len()).eq(rest)
        };
        let opened = (0..self.recent.len()).find(accounts_for_all).unwrap_or(self.recent.len());
        self.recent[..opened].iter().rev().for_each(|path| stored.remember(path));
        Self {
            appearance: newer(&self.appearance, &before.appearance, stored.appearance),
            scale: newer(&self.scale, &before.scale, stored.scale),
            size: newer(&self.size, &before.size, stored.size),
            minimap: newer(&self.minimap, &before.minimap, stored.minimap),
            watch_files: newer(&self.watch_files, &before.watch_files, stored.watch_files),
            panes: newer(&self.panes, &before.panes, stored.panes),
            version: VERSION,
            recent: stored.recent,
        }
    }
}

/// The settings file, and this window's settings as they were when it last read or wrote there.
pub(super) struct Store {
    path: Option<PathBuf>,
    saved: WindowSettings,
}

/// `MLIRSCOPE_SETTINGS`, or else `settings.json` in the system's folder for configuration.
pub(super) fn usual_path() -> Option<PathBuf> {
    let folders = || directories::ProjectDirs::from("", "", "mlirscope");
    let chosen = std::env::var_os("MLIRSCOPE_SETTINGS").filter(|path| !path.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(folders()?.config_dir().join("settings.json")))
}

impl Store {
    /// Also returns a message for the user if the file could not be used.
    pub(super) fn load(path: Option<PathBuf>) -> (Self, Option<String>) {
        let mut store = Self { path, saved: WindowSettings::default() };
        let Some(path) = store.path.clone() else { return (store, None) };
        let cause = match read(&path) {
            Ok(settings) => return (Self { saved: settings, ..store }, None),
            Err(cause) if cause.kind() == ErrorKind::NotFound => return (store, None),
            Err(cause) => cause,
        };
        let outcome = match set_aside(&path) {
            Ok(aside) => format!("They were set aside as {}.", aside.display()),
            Err(_) => {
                store.path = None;
                format!("{} is left as it is, and changes will not be remembered.", path.display())
            }
        };
        (store, Some(format!("The settings could not be read: {cause}. {outcome}")))
    }

    pub(super) fn saved(&self) -> &WindowSettings {
        &self.saved
    }

    /// Writes those settings that have changed. After a failure it does not try again.
    pub(super) fn save(&mut self, settings: &WindowSettings) -> Result<(), String> {
        if *settings == self.saved {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.saved, settings.clone());
        let Some(path) = self.path.take() else { return Ok(()) };
        let merged = match read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(settings.clone()),
            stored => stored.map(|stored| settings.carry_changes(&before, stored)),
        };
        merged
            .and_then(|merged| write(&path, &merged))
            .map_err(|cause| format!("The settings cannot be saved to {}: {cause}", path.display()))?;
        self.path = Some(path);
        Ok(())
    }
}

fn read(path: &Path) -> io::Result<WindowSettings> {
    let stored: serde_json::Value = serde_json::from_slice(&std::fs::read(path)?)?;
    match stored["version"].as_u64() {
        Some(version) if version == u64::from(VERSION) => Ok(serde_json::from_value(stored)?),
        Some(version) => {
            Err(io::Error::other(format!("they are of version {version}, and this program reads {VERSION}")))
        }
        None => Err(io::Error::other("they have no version")),
    }
}

fn write(path: &Path, settings: &WindowSettings) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    write_atomically(path, |out| Ok(serde_json::to_writer_pretty(out, settings)?))
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..1000).map(|number| path.with_extension(format!("unreadable-{number}.json")));
    let aside = names.find(|name| !name.exists()).filter(|_| path.is_file()).ok_or(ErrorKind::InvalidInput)?;
    std::fs::rename(path, &aside)?;
    Ok(aside)
}
