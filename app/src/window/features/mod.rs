//! The panes and tools. Each knows the context and the widgets, and neither another feature nor the shell.

pub(crate) mod accuracy;
pub(crate) mod call_stack;
pub(crate) mod debugger;
pub(crate) mod export;
pub(crate) mod flat_graphs;
pub(crate) mod graph;
pub(crate) mod inputs;
pub(crate) mod inspector;
pub(crate) mod outline;
pub(crate) mod problems;
pub(crate) mod quant_table;
pub(crate) mod reproducer;
pub(crate) mod search;
pub(crate) mod source;
pub(crate) mod through;
pub(crate) mod timeline;
pub(crate) mod verify;
