//! The desktop window.
//!
//! [`App`] holds tabs, each with a [`document::Document`] and one value of each [`plugin::Plugin`]. Anything slow is a
//! [`jobs::Job`]. Only `launch` knows that there is a real window, so tests drive the rest without a display.

pub mod accuracy;
mod actions;
mod app;
pub mod canvas;
mod chrome;
pub mod command;
pub mod debugger;
mod dock;
pub mod document;
pub mod flat_graphs;
mod fonts;
pub mod icons;
pub mod jobs;
mod launch;
mod lines;
pub mod origin;
mod panes;
pub mod plugin;
pub mod quant_table;
pub mod settings;
pub mod shell;
mod survey;
mod tab;
pub mod theme;
pub mod timeline;
mod watch;
pub mod widgets;

pub use app::{App, Surroundings};
pub use fonts::FallbackFonts;
pub use launch::open;
