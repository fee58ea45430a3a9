//! `sdy.manual_computation`, which is JAX's `shard_map`: its body runs on each device's own part of the operands.
//!
//! Every device of the mesh is simulated. Along an axis that is not manual, they all do the same.

use std::sync::Arc;

use super::shardings::read_sharing;
use super::sharing::Sharing;
use crate::dialects::op::*;

struct ManualPlan {
    operands: Sharing,
    results: Sharing,
}

impl ManualPlan {
    fn of(op: Op) -> Result<Self> {
        let text = |name: &str| op.attr(name).map(Attr::to_string).unwrap_or_default();
        let read = |name: &str| read_sharing(op, &text(name), &text("manual_axes"));
        let plan = Self { operands: read("in_shardings")?, results: read("out_shardings")? };
        if plan.operands.splits.len() != op.operands().len() || plan.results.splits.len() != op.results().len() {
            return Err(unsupported!("a manual computation without a sharding for each value"));
        }
        Ok(plan)
    }
}

pub(super) fn is_readable(op: Op) -> Result<()> {
    ManualPlan::of(op).map(drop)
}

#[derive(Clone)]
enum ManualStage {
    Start,
    /// Within another manual computation the devices exist already, and this one has run the body alone.
    RanAlone,
    /// The answer has the results of these devices.
    Gathered(Vec<usize>),
}

#[derive(Clone)]
struct ManualComputation {
    plan: Arc<ManualPlan>,
    stage: ManualStage,
}

pub(super) fn start(cx: &mut Cx) -> Result<Next> {
    Next::start(ManualComputation { plan: cx.prepared(&[], || ManualPlan::of(cx.op))?, stage: ManualStage::Start })
}

impl Control for ManualComputation {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let ManualPlan { operands, results } = &*self.plan;
        let check_devices = |process| operands.check_devices(process).and(results.check_devices(process));
        match &self.stage {
            ManualStage::Start if cx.process.partitions == 1 => {
                let partitions = operands.teams.len().max(results.teams.len()).max(1);
                check_devices(Process { partitions, ..cx.process })?;
                let body = Body::Region(cx.region(0)?);
                let task = |partition| {
                    let arguments = operands.parts(cx.operands, partition)?;
                    Ok(Task { body, arguments, process: Process { partition, partitions, ..cx.process } })
                };
                self.stage = ManualStage::Gathered((0..partitions).collect());
                (0..partitions).map(task).collect::<Result<_>>().map(Next::Parallel)
            }
            ManualStage::Start => {
                check_devices(cx.process)?;
                self.stage = ManualStage::RanAlone;
                Ok(Next::Region(cx.region(0)?, operands.parts(cx.operands, cx.process.partition)?))
            }
            ManualStage::RanAlone if results.splits.is_empty() => Ok(Next::Done(answer)),
            ManualStage::RanAlone => {
                self.stage = ManualStage::Gathered(results.team(cx.process));
                Ok(results.exchange(cx, answer))
            }
            ManualStage::Gathered(devices) => results.wholes(devices, &answer).map(Next::Done),
        }
    }
}
