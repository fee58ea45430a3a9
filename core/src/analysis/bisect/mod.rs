//! Runs every snapshot of a dump on the same inputs, names the first pass and op that change what the program does,
//! and lists each change that no comparison could have caught.

mod conditions;
mod culprit;
mod draws;
mod evidence;
mod fault;
mod findings;
mod judge;
mod locate;
mod mending;
mod narrowing;
mod needs;
mod outputs;
mod precedent;
mod probes;
mod reasons;
mod report;
mod run;
mod step;
mod subject;
mod walk;

pub use culprit::Culprit;
pub use draws::Draw;
pub use fault::Symptom;
pub use findings::{BisectOptions, Bisection, EntryInputs, Trial, Unchecked, Verdict};
pub use reasons::{Doubt, Hindrance, OpPlace};
pub use report::{Stretch, Tone};
pub use walk::{bisect, bisect_watched};

pub use super::contrast::WrongValue;
