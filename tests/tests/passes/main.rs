//! Dumps, diffs, histories and bisecting, through the command line and the library.

mod bisect;
mod diff;
mod dumps;
mod network;
mod wrong_op;
