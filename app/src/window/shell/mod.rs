//! Tabs, bars, menus, dialogs and the dock: what holds the features, and does what they ask.
//!
//! Only `launch` knows that there is a real window, so tests drive the rest without a display.

pub(super) mod app;
mod chrome;
mod commands;
mod dock;
mod dock_look;
mod dock_tiles;
mod errands;
mod filler;
mod frame;
mod keys;
pub(super) mod launch;
mod notices;
mod palette;
mod panes;
mod path_dialog;
mod reading;
pub(super) mod settings;
mod shortcuts;
mod status_bar;
mod system_dialog;
mod tab;
mod top_bar;
mod watch;
mod welcome;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11_drops;
