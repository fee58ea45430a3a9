//! What a run may do, and why one ends early.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Datum, Mixture};
use crate::ir::{OpId, ValueId};
use crate::tensor::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How many ops may run. Each 4 KiB that they compute, or work that takes as long, counts as one more.
    pub steps: u64,
    /// How deeply calls may nest.
    pub depth: usize,
    /// How many bytes of values may be alive at once.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 10_000_000, depth: 10_000, memory: 1 << 31 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub limits: Limits,
    /// Treats every quantized type as the float type that it stands for, and rounds no result to 16 bits.
    pub as_float: bool,
    /// The same for some ops only.
    pub(crate) mixture: Option<Arc<Mixture>>,
    /// Values that take the place of what ops compute. An op whose results are all here is not run.
    pub supplied: BTreeMap<ValueId, Datum>,
    /// Runs the small regions that a kernel would otherwise stand in for. The results are the same.
    pub(crate) steps_small_regions: bool,
}

impl Settings {
    pub(super) fn is_in_float(&self, op: OpId) -> bool {
        self.as_float || self.mixture.as_ref().is_some_and(|mixture| mixture.in_float[op.index()])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Depth,
    Memory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopKind {
    /// The op is wrong, or its operands are.
    Error,
    /// The op's behaviour is undefined for its operands.
    Undefined,
    Limit(Limit),
    Cancelled,
}

/// Why a run ended before its entry returned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Stop {
    pub op: OpId,
    pub kind: StopKind,
    /// Does not say which op: see [`super::Program::describe`].
    pub message: String,
}

impl Stop {
    pub(super) fn past(limit: Limit, op: OpId, limits: &Limits) -> Self {
        let message = match limit {
            Limit::Steps => format!("the run is past the limit of {} steps", limits.steps),
            Limit::Depth => format!("calls nest past the limit of {} deep", limits.depth),
            Limit::Memory => {
                format!("live values are past the memory limit of {} MiB", limits.memory.div_ceil(1 << 20))
            }
        };
        Self { op, kind: StopKind::Limit(limit), message }
    }

    pub(super) fn too_much_work(op: OpId, steps: u64, limits: &Limits) -> Self {
        let message = format!("its work of {steps} steps would take the run past the limit of {} steps", limits.steps);
        Self { op, kind: StopKind::Limit(Limit::Steps), message }
    }

    pub(crate) fn cancelled(op: OpId) -> Self {
        Self { op, kind: StopKind::Cancelled, message: "cancelled".into() }
    }

    pub(super) fn from_error(op: OpId, error: Error, limits: &Limits) -> Self {
        let (kind, message) = match error {
            Error::TooLarge(_) => {
                (StopKind::Limit(Limit::Memory), format!("{error} of {} MiB", limits.memory.div_ceil(1 << 20)))
            }
            Error::Poison(_) | Error::UndefinedBehaviour(_) => (StopKind::Undefined, error.to_string()),
            _ => (StopKind::Error, error.to_string()),
        };
        Self { op, kind, message }
    }
}
