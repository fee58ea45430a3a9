//! Dumps, diffs, histories and bisecting, through the command line and the library.

mod bisect;
mod claims;
mod diff;
mod diff_edits;
mod diff_meaning;
mod dumps;
mod heavy;
mod lowerings;
mod mutants;
mod network;
mod programs;
mod wrong_op;
