//! Makes a fault small: the two snapshots around a faulty pass, or one module on which a tool of the user's fails.
//! Knows no report.

mod cuts;
mod failure;
mod goals;
mod kinship;
mod mutators;
mod pair;
mod shrink;
mod site;
mod through;

pub use failure::{FailureTest, ReducedFailure, reduce_failure};
pub use pair::{ReducedPair, reduce_pair};
pub use shrink::{Effort, Trying, working_ops};
pub use through::reduce_through;

use crate::Cancelled;
use crate::source::OpenError;
use crate::tool::ToolError;

#[derive(Debug, thiserror::Error)]
pub enum ReduceError {
    #[error("the fault does not show between the two snapshots alone, so there is no pair to reduce")]
    NotInThePair,
    #[error("{program} does not fail on the module, so there is nothing to reduce")]
    Passes { program: String },
    #[error("{program} does not print `{text}` for the module; it says: {said}")]
    SaysOtherwise { program: String, text: String, said: String },
    #[error("{program} does not make the fault from the earlier snapshot: {why}")]
    NotByTheTool { program: String, why: String },
    #[error("the module {0}")]
    Open(#[from] OpenError),
    #[error("cannot write the module for a try: {0}")]
    Scratch(#[from] std::io::Error),
    #[error(transparent)]
    Tool(#[from] ToolError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
