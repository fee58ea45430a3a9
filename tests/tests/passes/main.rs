//! Dumps, diffs, histories and bisecting, through the command line and the library.

mod bisect;
mod diff;
mod diff_edits;
mod diff_meaning;
mod dumps;
mod network;
mod wrong_op;
