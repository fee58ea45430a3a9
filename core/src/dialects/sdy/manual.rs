//! `sdy.manual_computation`, which is JAX's `shard_map`: its body runs on each device's own part of the operands.
//!
//! Every device of the mesh is simulated. Along an axis that is not manual, they all do the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::shardings::{Mesh, Splits, axis_names, read_shardings};
use crate::dialects::op::*;

struct ManualPlan {
    mesh: Mesh,
    manual: Vec<String>,
    operands: Vec<Splits>,
    results: Vec<Splits>,
}

impl ManualPlan {
    fn of(op: Op) -> Result<Self> {
        let manual = axis_names(&op.attr("manual_axes").map(Attr::to_string).unwrap_or_default());
        let mut mesh = None;
        let operands = read_shardings(op, "in_shardings", &manual, &mut mesh)?;
        let results = read_shardings(op, "out_shardings", &manual, &mut mesh)?;
        let mesh = mesh.filter(|_| operands.len() == op.operands().len() && results.len() == op.results().len());
        let mesh = mesh.ok_or_else(|| unsupported!("a manual computation without a sharding for each value"))?;
        Ok(Self { mesh, manual, operands, results })
    }

    fn own_operands(&self, operands: &[Datum], place: usize) -> Result<Values> {
        let part = |(operand, splits): (&Datum, &Splits)| {
            let Some(whole) = operand.as_tensor() else { return Ok(operand.clone()) };
            ensure!(whole.rank() == splits.len(), "a sharding does not fit {}", whole.type_text());
            let mut starts = Vec::new();
            let mut sizes = Vec::new();
            for (&size, axes) in whole.shape().iter().zip(splits) {
                let (index, count) = self.mesh.part(place, axes);
                ensure!(size.is_multiple_of(count), "{} cannot be split {count} ways", whole.type_text());
                starts.push(size / count * index);
                sizes.push(size / count);
            }
            Ok(kernels::slice(whole, &starts, &sizes)?.into())
        };
        operands.iter().zip(&self.operands).map(part).collect()
    }

    /// Joins what the devices at these places gave. Of those that hold the same part, the first is taken.
    fn whole_results(&self, places: &[usize], given: &[Datum]) -> Result<Values> {
        let whole = |(result, splits): (usize, &Splits)| {
            let mut parts = BTreeMap::new();
            for (&place, results) in places.iter().zip(given) {
                let part = results.items().get(result).ok_or_else(|| invalid!("its body gives too few results"))?;
                let Datum::Tensor(part) = part else { return Ok(part.clone()) };
                let position: Vec<usize> = splits.iter().map(|axes| self.mesh.part(place, axes).0).collect();
                parts.entry(position).or_insert_with(|| part.clone());
            }
            let mut parts: Vec<Tensor> = parts.into_values().collect();
            for (dimension, axes) in splits.iter().enumerate().rev() {
                let join = |row: &[Tensor]| kernels::concatenate(&row.iter().collect::<Vec<_>>(), dimension);
                parts = parts.chunks(self.mesh.part(0, axes).1).map(join).collect::<Result<_>>()?;
            }
            parts.pop().map(Datum::from).ok_or_else(|| invalid!("it ran on no device"))
        };
        self.results.iter().enumerate().map(whole).collect()
    }
}

pub(super) fn is_readable(op: Op) -> Result<()> {
    ManualPlan::of(op).map(drop)
}

#[derive(Clone)]
enum ManualStage {
    Start,
    /// Within another manual computation the devices exist already. The one at this place has run the body alone.
    RanAlone(usize),
    /// The answer has the results of the devices at these places.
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
        let ManualPlan { mesh, manual, .. } = &*self.plan;
        let partitions = mesh.devices.len();
        match &self.stage {
            ManualStage::Start if cx.process.partitions == 1 => {
                let body = Body::Region(cx.region(0)?);
                let task = |(place, &partition)| {
                    let arguments = self.plan.own_operands(cx.operands, place)?;
                    Ok(Task { body, arguments, process: Process { partition, partitions, ..cx.process } })
                };
                self.stage = ManualStage::Gathered((0..partitions).collect());
                mesh.devices.iter().enumerate().map(task).collect::<Result<_>>().map(Next::Parallel)
            }
            ManualStage::Start => {
                let place = mesh.devices.iter().position(|&id| id == cx.process.partition);
                let place = place.filter(|_| partitions == cx.process.partitions);
                let place = place.ok_or_else(|| unsupported!("a manual computation on a mesh of other devices"))?;
                self.stage = ManualStage::RanAlone(place);
                Ok(Next::Region(cx.region(0)?, self.plan.own_operands(cx.operands, place)?))
            }
            &ManualStage::RanAlone(place) => {
                let others: Vec<String> = mesh.axis_names().filter(|axis| !manual.contains(axis)).cloned().collect();
                let group = mesh.part(place, &others);
                let peers: Vec<usize> = (0..partitions).filter(|&peer| mesh.part(peer, &others) == group).collect();
                let key = format!("{:?} of replica {} in {group:?}", cx.op.id(), cx.process.replica).into();
                let size = peers.len();
                self.stage = ManualStage::Gathered(peers);
                Ok(Next::Meet { key, size, rank: place, values: answer })
            }
            ManualStage::Gathered(places) => self.plan.whole_results(places, &answer).map(Next::Done),
        }
    }
}
