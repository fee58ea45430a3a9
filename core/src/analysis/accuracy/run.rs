//! Runs both models in step, so that a float tensor is kept only until its twin has been computed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::distribution::{Distribution, clipped};
use super::{AccuracyError, AccuracyOptions, Comparison, TensorError, inputs};
use crate::analysis::contrast::Deviation;
use crate::analysis::contrast::carry::by_names;
use crate::analysis::contrast::events::is_constant;
use crate::analysis::contrast::likeness::{Likeness, Sketches};
use crate::analysis::contrast::pairing::{self, PairedBy, Pairing};
use crate::analysis::contrast::rerun::{Arithmetic, rerun};
use crate::eval::{Datum, Event, Limit, Machine, Observer, Program, Settings, Stop, StopKind};
use crate::ir::{Block, Op, Value, ValueId};
use crate::ops::result_ports;
use crate::tensor::{Tensor, quant};
use crate::{Cancelled, Progress};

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
    /// How many values were clipped, and of how many.
    clipped: (usize, usize),
    /// The SQNR of the time that the row's distribution shows.
    worst: f64,
}

/// Watches the quantized run, and measures each tensor as it is made.
struct Meter<'a> {
    quantized: &'a Arc<Program>,
    entry: Op<'a>,
    float: Machine,
    twins: Pairing,
    queues: Queues,
    tallies: BTreeMap<ValueId, Tally>,
    /// A region has just ended, so the op that finishes next is the one that ran it.
    region_ended: bool,
    memory: usize,
    progress: &'a Progress,
}

fn is_real(tensor: &&Tensor) -> bool {
    (tensor.quant().is_some() || tensor.dtype().is_float()) && !tensor.is_empty()
}

impl Meter<'_> {
    /// Runs the float model until it has computed the value's twin once more.
    fn reference(&mut self, value: Value, replica: usize) -> Option<Reference> {
        self.twins[value.id().index()]?;
        loop {
            let found = self.queues.take(value.id(), replica);
            let is_over = self.float.end().is_some() || self.progress.is_cancelled() || self.queues.bytes > self.memory;
            if found.is_some() || is_over {
                return found;
            }
            self.float.try_step(self.progress, &mut self.queues).ok()?;
        }
    }

    /// What the op would give in float from the inputs that it really got, with the float model's weights.
    fn ideal(&self, event: &Event, value: Value, reference: Option<&Reference>) -> Option<Vec<Datum>> {
        let op = event.op;
        let float = self.float.program();
        let twin = self.twins[value.id().index()].filter(|(_, by)| *by != PairedBy::Itself);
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
        on_twin().or_else(|| rerun(self.quantized, op.id(), event.operands, &|_| None, Arithmetic::Float))
    }

    fn measure(&mut self, value: Value, tensor: &Tensor, ideal: Option<&Tensor>, reference: Option<&Tensor>) {
        let fits = |other: &&Tensor| other.shape() == tensor.shape();
        let ideal = ideal.filter(fits);
        let reference = reference.filter(fits);
        let (Some(float), Some(op)) = (ideal.or(reference), value.owner()) else { return };
        // Rounded as a dequantize op rounds, so that such an op is seen to add nothing.
        let real = |tensor: &Tensor| quant::dequantize(tensor).unwrap_or_else(|_| tensor.clone());
        let got = real(tensor);
        let ideal = ideal.map(real);
        let between = |values: Option<&Tensor>, other: Option<&Tensor>| Deviation::between(other?, values?, tensor);
        let added = between(Some(&got), ideal.as_ref());
        let total = between(Some(&got), reference);
        let sqnr = added.or(total).map_or(f64::INFINITY, |noise| noise.sqnr());
        let twin = self.twins[value.id().index()];
        let twin = twin.and_then(|(twin, by)| Some((self.float.program().module().value(twin).owner()?.id(), by)));
        let tally = self.tallies.entry(value.id()).or_insert_with(|| {
            let value = value.id();
            let op = op.id();
            let distribution = Distribution::new(float, tensor);
            let row =
                TensorError { value, op, twin, added: None, inherited: None, total: None, clipped: None, distribution };
            Tally { row, clipped: (0, 0), worst: sqnr }
        });
        if sqnr < tally.worst {
            tally.worst = sqnr;
            tally.row.distribution = Distribution::new(float, tensor);
        }
        Deviation::gather(&mut tally.row.added, added);
        Deviation::gather(&mut tally.row.inherited, between(ideal.as_ref(), reference));
        Deviation::gather(&mut tally.row.total, total);
        if let Some(count) = clipped(float, tensor) {
            tally.clipped = (tally.clipped.0 + count, tally.clipped.1 + tensor.len());
            tally.row.clipped = Some(tally.clipped.0 as f64 / tally.clipped.1 as f64);
        }
    }
}

impl Observer for Meter<'_> {
    fn finished(&mut self, event: &Event) {
        if event.is_elementwise {
            return;
        }
        let op = event.op;
        let ran_a_region = self.region_ended;
        self.region_ended = op.is_terminator() && op.successors().len() == 0;
        let mut ideal = None;
        for (index, (value, datum)) in op.results().zip(event.results).enumerate() {
            let reference = datum.as_tensor().and_then(|_| self.reference(value, event.replica));
            let Some(tensor) = datum.as_tensor().filter(is_real) else { continue };
            let is_alone = matches!(self.twins[value.id().index()], Some((_, PairedBy::Itself)));
            if is_constant(value) && op.converted().is_none() && (is_alone || reference.is_none()) {
                continue;
            }
            let ideal =
                ideal.get_or_insert_with(|| (!ran_a_region).then(|| self.ideal(event, value, reference.as_ref()))?);
            let ideal = ideal.as_ref().and_then(|results| results.get(index)?.as_tensor());
            self.measure(value, tensor, ideal, reference.as_ref().map(|reference| &reference.tensor));
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], depth: usize) {
        self.region_ended = false;
        let is_entry = depth == 0 && self.entry.region(0).and_then(|body| body.entry()) == Some(block);
        for (value, datum) in block.arguments().zip(arguments).filter(|_| is_entry) {
            let reference = self.reference(value, 0).map(|reference| reference.tensor);
            if let Some(tensor) = datum.as_tensor().filter(is_real) {
                self.measure(value, tensor, reference.as_ref(), reference.as_ref());
            }
        }
    }
}

fn stopped(in_float: bool, program: &Program, stop: Stop) -> AccuracyError {
    match stop.kind {
        StopKind::Cancelled => Cancelled.into(),
        _ => AccuracyError::Stopped { in_float, place: program.describe(stop.op), stop },
    }
}

pub(super) fn compare(
    float: Option<&Arc<Program>>,
    quantized: &Arc<Program>,
    options: &AccuracyOptions,
    progress: &Progress,
) -> Result<Comparison, AccuracyError> {
    let module = quantized.module();
    let reference = float.unwrap_or(quantized);
    let is_quantized = |program: &Program| program.module().values().any(|value| value.ty().uniform().is_some());
    match float {
        _ if is_quantized(quantized) => {}
        None => {
            return Err(AccuracyError::Misfit("it has no quantized value to compare with its float version".into()));
        }
        Some(float) if is_quantized(float) => {
            return Err(AccuracyError::Misfit("the float model is quantized and the other is not; swap them".into()));
        }
        Some(_) => {}
    }
    let in_model = |model: &str, cause| AccuracyError::Misfit(format!("in the {model} model, {cause}"));
    let entry = quantized.entry(options.entry.as_deref()).map_err(|cause| in_model("quantized", cause))?;
    let float_entry = match reference.entry(options.entry.as_deref().or(entry.symbol_name())) {
        Err(_) if options.entry.is_none() => reference.entry(None),
        found => found,
    };
    let float_entry = float_entry.map_err(|cause| in_model("float", cause))?;
    let shared = inputs::share(float_entry, entry, options)?;
    let settings = |as_float| Settings { limits: options.limits, as_float, ..Settings::default() };
    // A run that stops here stops again below, where that is reported.
    let sketch = |program: &Arc<Program>, entry: Op, inputs: &[Datum], as_float| {
        let mut sketches = Sketches::default();
        let _ = Machine::new(program, entry.id(), inputs.into(), settings(as_float)).run(progress, &mut sketches);
        sketches
    };
    // Run in float, the quantized model still looks like the other behind a layer whose range is wrong.
    let likeness = || {
        let runs = [false, true].map(|as_float| sketch(quantized, entry, &shared.quantized, as_float));
        Likeness::new(sketch(reference, float_entry, &shared.float, true), runs.into())
    };
    let twins = match float {
        Some(float) => pairing::pair(float.module(), module, [float_entry.id(), entry.id()], &likeness),
        None => pairing::itself(module),
    };
    let mut queues = Queues::default();
    for (value, twin) in module.values().zip(&twins) {
        let is_measured = value.producer().is_some() || value.owner() == Some(entry);
        if let Some((twin, _)) = twin.filter(|_| is_measured) {
            queues.wanted_by.entry(twin).or_default().push(value.id());
        }
    }
    let mut meter = Meter {
        quantized,
        entry,
        float: Machine::new(reference, float_entry.id(), shared.float, settings(true)),
        twins,
        queues,
        tallies: BTreeMap::new(),
        region_ended: false,
        memory: options.limits.memory,
        progress,
    };
    let mut machine = Machine::new(quantized, entry.id(), shared.quantized, settings(false));
    let results = machine.run(progress, &mut meter).map_err(|stop| stopped(false, quantized, stop))?;
    if meter.queues.bytes > meter.memory {
        let op = meter.float.current().unwrap_or(float_entry.id());
        let message =
            format!("tensors waiting for their twins are past the memory limit of {} MiB", meter.memory >> 20);
        return Err(stopped(true, reference, Stop { op, kind: StopKind::Limit(Limit::Memory), message }));
    }
    let wanted = meter.float.run(progress, &mut ()).map_err(|stop| stopped(true, reference, stop))?;
    let named = by_names(&result_ports(float_entry), &result_ports(entry)).unwrap_or_default();
    let output = |(index, got): (usize, &Datum)| {
        let got = got.as_tensor()?;
        Deviation::between(wanted.get(named.get(index).copied().flatten().unwrap_or(index))?.as_tensor()?, got, got)
    };

    let mut rows: Vec<TensorError> = meter.tallies.into_values().map(|tally| tally.row).collect();
    let sqnr = |noise: Option<Deviation>| noise.map_or(f64::INFINITY, |noise| noise.sqnr());
    rows.sort_by(|a, b| sqnr(a.added).total_cmp(&sqnr(b.added)).then(a.op.cmp(&b.op)));
    let mut comparison = Comparison {
        quantized: module.clone(),
        float: float.map(|float| float.module().clone()),
        entry: entry.id(),
        rows,
        outputs: results.iter().enumerate().map(output).collect(),
        caveats: Vec::new(),
    };
    comparison.take_notes(&shared.bound, [("quantized", &machine), ("float", &meter.float)]);
    Ok(comparison)
}
