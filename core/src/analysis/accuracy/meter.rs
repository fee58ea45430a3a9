//! Runs both models in step, so that a float tensor is kept only until its twin has been computed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::distribution::Distribution;
use super::rig::{Rig, SharedInputs, stopped};
use super::rounding::RoundingTally;
use super::{AccuracyError, TensorError};
use crate::Progress;
use crate::analysis::contrast::Deviation;
use crate::analysis::contrast::events::is_constant;
use crate::analysis::contrast::pairing::{PairedBy, Pairing};
use crate::analysis::contrast::rerun::{Arithmetic, rerun};
use crate::eval::{Datum, Event, Limit, Machine, Observer, Stop, StopKind};
use crate::ir::{Block, OpId, Value, ValueId};
use crate::tensor::{Tensor, quant};

/// A float twin is the same weights if it is within a step of them, or failing that within this share.
const SAME_WEIGHTS: f64 = 0.5;
/// What a queued tensor costs beside its elements.
const OVERHEAD: usize = 256;

/// A float tensor, and what its op made it from.
#[derive(Clone)]
struct Reference {
    tensor: Tensor,
    operands: Arc<[Datum]>,
}

/// Watches the float run, and queues each tensor for the quantized values that are its twins.
#[derive(Default)]
struct Queues {
    wanted_by: FxHashMap<ValueId, Vec<ValueId>>,
    /// By quantized value and replica.
    waiting: FxHashMap<(ValueId, usize), VecDeque<Reference>>,
    bytes: usize,
}

impl Queues {
    fn offer(&mut self, value: Value, datum: &Datum, operands: &[Datum], replica: usize) {
        let (Some(twins), Some(tensor)) = (self.wanted_by.get(&value.id()), datum.as_tensor()) else { return };
        let reference = Reference { tensor: tensor.clone(), operands: operands.into() };
        for &twin in twins {
            self.waiting.entry((twin, replica)).or_default().push_back(reference.clone());
            self.bytes += tensor.bytes() + OVERHEAD;
        }
    }

    fn take(&mut self, value: ValueId, replica: usize) -> Option<Reference> {
        let reference = self.waiting.get_mut(&(value, replica))?.pop_front()?;
        self.bytes -= reference.tensor.bytes() + OVERHEAD;
        Some(reference)
    }
}

impl Observer for Queues {
    fn finished(&mut self, event: &Event) {
        for (value, datum) in event.op.results().zip(event.results).filter(|_| !event.is_elementwise) {
            self.offer(value, datum, event.operands, event.replica);
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], _depth: usize) {
        block.arguments().zip(arguments).for_each(|(value, datum)| self.offer(value, datum, &[], 0));
    }
}

struct Tally {
    row: TensorError,
    /// The SQNR of the time that the row's distribution shows.
    worst: f64,
}

/// What the runs so far have shown.
pub(super) struct Measurements<'a> {
    rig: &'a Rig,
    twins: Pairing,
    queues: Queues,
    tallies: BTreeMap<ValueId, Tally>,
    /// The real constants, each as the float model has it, or else dequantized.
    weights: FxHashMap<ValueId, Tensor>,
    /// The ops in the order in which they first ran, and for each op of the module whether it is among them.
    ran: Vec<OpId>,
    has_run: Vec<bool>,
}

/// Watches one quantized run, and measures each tensor as it is made.
struct Meter<'a, 'm> {
    all: &'m mut Measurements<'a>,
    float: Machine,
    /// A region has just ended, so the op that finishes next is the one that ran it.
    region_ended: bool,
    progress: &'m Progress,
}

fn is_real(tensor: &&Tensor) -> bool {
    (tensor.quant().is_some() || tensor.dtype().is_float()) && !tensor.is_empty()
}

/// Rounded as a dequantize op rounds, so that such an op is seen to add nothing.
fn real(tensor: &Tensor) -> Tensor {
    quant::dequantize(tensor).unwrap_or_else(|_| tensor.clone())
}

impl Meter<'_, '_> {
    /// Runs the float model until it has computed the value's twin once more.
    fn reference(&mut self, value: Value, replica: usize) -> Option<Reference> {
        let Measurements { rig, twins, queues, .. } = self.all;
        twins[value.id().index()]?;
        loop {
            let found = queues.take(value.id(), replica);
            let is_full = queues.bytes > rig.options.limits.memory;
            if found.is_some() || is_full || self.float.end().is_some() || self.progress.is_cancelled() {
                return found;
            }
            self.float.try_step(self.progress, queues).ok()?;
        }
    }

    /// What the op would give in float from the inputs that it really got, with the float model's weights.
    fn ideal(&self, event: &Event, value: Value, reference: Option<&Reference>) -> Option<Vec<Datum>> {
        let op = event.op;
        let float = self.float.program();
        let twin = self.all.twins[value.id().index()].filter(|(_, by)| *by != PairedBy::Itself);
        if op.converted().is_some() {
            return Some(event.operands[..1].to_vec());
        }
        if is_constant(value) {
            return Some(vec![reference?.tensor.clone().into()]);
        }
        let on_twin = || {
            let twin = float.module().value(twin?.0).producer()?;
            let theirs = &reference?.operands;
            let is_alike = twin.name() == op.name() && theirs.len() == event.operands.len();
            let ours =
                |at: usize| event.operands[at].as_tensor().filter(|_| !twin.operand(at).is_some_and(is_constant));
            is_alike.then(|| rerun(float, twin.id(), theirs, &ours, Arithmetic::Float))?
        };
        // Without a float model these are the same values, and a layer has them packed already.
        let weights = |at: usize| self.all.weights.get(&op.operand_ids()[at]).filter(|_| !self.all.rig.has_twin);
        on_twin().or_else(|| rerun(&self.all.rig.quantized, op.id(), event.operands, &weights, Arithmetic::Float))
    }
}

impl<'a> Measurements<'a> {
    pub(super) fn new(rig: &'a Rig, twins: Pairing) -> Self {
        let module = rig.quantized.module();
        let mut queues = Queues::default();
        for (value, twin) in module.values().zip(&twins) {
            let is_measured = value.producer().is_some() || value.owner() == Some(rig.entry());
            if let Some((twin, _)) = twin.filter(|_| is_measured) {
                queues.wanted_by.entry(twin).or_default().push(value.id());
            }
        }
        let has_run = vec![false; module.ops().len()];
        Self { rig, twins, queues, tallies: BTreeMap::new(), weights: FxHashMap::default(), ran: Vec::new(), has_run }
    }

    /// Gives the quantized model's results, and both machines. The float one may have steps left.
    pub(super) fn run(
        &mut self,
        shared: &SharedInputs,
        progress: &Progress,
    ) -> Result<(Vec<Datum>, [Machine; 2]), AccuracyError> {
        let rig = self.rig;
        self.queues.waiting.clear();
        self.queues.bytes = 0;
        let mut meter = Meter { all: self, float: rig.float_machine(shared), region_ended: false, progress };
        let mut machine = rig.machine(&shared.quantized, rig.settings(false));
        let results = machine.run(progress, &mut meter).map_err(|stop| stopped(false, &rig.quantized, stop))?;
        let float = meter.float;
        let memory = rig.options.limits.memory;
        if self.queues.bytes > memory {
            let op = float.current().unwrap_or(rig.float_entry().id());
            let message = format!("tensors waiting for their twins are past the memory limit of {} MiB", memory >> 20);
            return Err(stopped(true, &rig.reference, Stop { op, kind: StopKind::Limit(Limit::Memory), message }));
        }
        Ok((results, [machine, float]))
    }

    /// The rows, by the error that each op adds; the ops that ran; and the weights in float.
    pub(super) fn finish(self) -> (Vec<TensorError>, Vec<OpId>, FxHashMap<ValueId, Tensor>) {
        let mut rows: Vec<TensorError> = self.tallies.into_values().map(|tally| tally.row).collect();
        let added = |row: &TensorError| row.added.map_or(0.0, |added| added.share());
        rows.sort_by(|a, b| added(b).total_cmp(&added(a)).then(a.op.cmp(&b.op)));
        (rows, self.ran, self.weights)
    }

    /// Says whether the constant is new.
    fn keep_weights(&mut self, value: Value, tensor: &Tensor, twin: Option<&Tensor>) -> bool {
        let std::collections::hash_map::Entry::Vacant(place) = self.weights.entry(value.id()) else { return false };
        let is_same = |twin: &&Tensor| {
            let found =
                Deviation::between(twin, tensor, tensor).filter(|_| twin.dtype() == tensor.element().expressed());
            found
                .is_some_and(|found| found.rms_steps().is_some_and(|steps| steps < 1.0) || found.share() < SAME_WEIGHTS)
        };
        place.insert(twin.filter(is_same).cloned().unwrap_or_else(|| real(tensor)));
        true
    }

    fn measure(&mut self, value: Value, tensor: &Tensor, ideal: Option<&Tensor>, reference: Option<&Tensor>) {
        let fits = |other: &&Tensor| other.shape() == tensor.shape();
        let ideal = ideal.filter(fits);
        let reference = reference.filter(fits);
        let (Some(float), Some(op)) = (ideal.or(reference), value.owner()) else { return };
        let got = real(tensor);
        let ideal = ideal.map(real);
        let between = |values: Option<&Tensor>, other: Option<&Tensor>| Deviation::between(other?, values?, tensor);
        let added = between(Some(&got), ideal.as_ref());
        let total = between(Some(&got), reference);
        let sqnr = added.or(total).map_or(f64::INFINITY, |noise| noise.sqnr());
        let twin = self.twins[value.id().index()];
        let twin = twin.and_then(|(twin, by)| Some((self.rig.reference.module().value(twin).owner()?.id(), by)));
        let tally = self.tallies.entry(value.id()).or_insert_with(|| {
            let row = TensorError {
                value: value.id(),
                op: op.id(),
                twin,
                effect: None,
                added: None,
                inherited: None,
                total: None,
                clipped: None,
                rounding: None,
                cause: None,
                distribution: Distribution::new(float, tensor),
            };
            Tally { row, worst: sqnr }
        });
        if sqnr < tally.worst {
            tally.worst = sqnr;
            tally.row.distribution = Distribution::new(float, tensor);
        }
        Deviation::gather(&mut tally.row.added, added);
        Deviation::gather(&mut tally.row.inherited, between(ideal.as_ref(), reference));
        Deviation::gather(&mut tally.row.total, total);
        let half = self.rig.options.precision.map(|precision| precision.half);
        RoundingTally::gather(&mut tally.row.clipped, RoundingTally::new(float, tensor, half));
        RoundingTally::gather(&mut tally.row.rounding, RoundingTally::new(reference.unwrap_or(float), tensor, half));
    }
}

impl Observer for Meter<'_, '_> {
    fn finished(&mut self, event: &Event) {
        if event.is_elementwise {
            return;
        }
        let op = event.op;
        if !std::mem::replace(&mut self.all.has_run[op.id().index()], true) {
            self.all.ran.push(op.id());
        }
        let ran_a_region = self.region_ended;
        self.region_ended = op.is_terminator() && op.successors().len() == 0;
        let mut ideal = None;
        for (index, (value, datum)) in op.results().zip(event.results).enumerate() {
            let reference = datum.as_tensor().and_then(|_| self.reference(value, event.replica));
            let Some(tensor) = datum.as_tensor().filter(is_real) else { continue };
            let twin = reference.as_ref().map(|reference| &reference.tensor);
            if is_constant(value) {
                let is_as_given = !self.all.rig.has_twin && self.all.rig.options.precision.is_none();
                let has_no_error = op.converted().is_none() && (is_as_given || twin.is_none());
                if !self.all.keep_weights(value, tensor, twin) || has_no_error {
                    continue;
                }
            }
            let ideal =
                ideal.get_or_insert_with(|| (!ran_a_region).then(|| self.ideal(event, value, reference.as_ref()))?);
            let ideal = ideal.as_ref().and_then(|results| results.get(index)?.as_tensor());
            self.all.measure(value, tensor, ideal, twin);
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], depth: usize) {
        self.region_ended = false;
        let is_entry = depth == 0 && self.all.rig.entry().region(0).and_then(|body| body.entry()) == Some(block);
        for (value, datum) in block.arguments().zip(arguments).filter(|_| is_entry) {
            let reference = self.reference(value, 0).map(|reference| reference.tensor);
            if let Some(tensor) = datum.as_tensor().filter(is_real) {
                self.all.measure(value, tensor, reference.as_ref(), reference.as_ref());
            }
        }
    }
}
