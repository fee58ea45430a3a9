//! What is open, what features share about it, and how they reach the shell. Draws nothing, and knows no feature.

pub(crate) mod canvas;
pub(crate) mod clipboard;
pub(crate) mod command;
pub(crate) mod derived;
pub(crate) mod document;
pub(crate) mod host;
pub(crate) mod icon;
pub(crate) mod inputs;
pub(crate) mod jobs;
pub(crate) mod limits;
pub(crate) mod lines;
pub(crate) mod naming;
pub(crate) mod origin;
pub(crate) mod pane;
pub(crate) mod paths;
pub(crate) mod per_module;
pub(crate) mod plugin;
pub(crate) mod reproducer;
pub(crate) mod survey;
