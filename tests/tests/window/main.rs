//! The window, driven through its accessibility tree. Needs no display and no GPU.
#![cfg(feature = "window")]

mod accuracy;
mod compiling;
mod debugger;
mod exporting;
mod flat_graphs;
mod formats;
mod harness;
mod inputs;
mod layers;
mod modules;
mod navigating;
mod opening;
mod panes;
mod quant_table;
mod remembering;
mod repeats;
mod reproducers;
mod room;
mod source;
mod timeline;
mod tracing;
mod verifying;
mod watching;
