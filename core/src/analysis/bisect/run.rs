//! Runs one entry of one snapshot on one set of inputs, or says why it cannot be run.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::narrowing::loop_around;
use super::outputs::{Output, Outputs, Slot};
use super::precedent::Precedent;
use super::reasons::{Hindrance, OpPlace};
use crate::Progress;
use crate::analysis::contrast::events::{resources, runs_others, tensors};
use crate::analysis::contrast::recording::Recording;
use crate::eval::{
    BufferView, Datum, Event, Limits, Machine, Note, NoteKind, Observer, Program, Settings, Stop, StopKind,
};
use crate::ir::{Block, Op, OpId};
use crate::ops::{Effect, Family, argument_ports, result_ports};
use crate::tensor::Tensor;

/// Of the values that a run sends out, only the first so many are compared.
const MOST_SENT: usize = 1 << 12;
const CHANNEL_ATTRIBUTES: [&str; 5] = ["key", "send_key", "tensor_name", "channel_handle", "channel_id"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    NotRun,
    /// It is unsupported, or took a value that is unknown.
    Unknown,
    Ran,
}

/// A run that came to its end.
pub(super) struct SnapshotRun {
    pub outputs: Outputs,
    /// `None` once it has been let go for its size.
    pub recording: Option<Rc<Recording>>,
    pub fates: FxHashMap<OpId, Fate>,
    /// The ops that gave values which are neither inputs nor in the IR.
    pub borrowed: Vec<(OpId, Hindrance)>,
    /// The ops about which the run has a note.
    pub noted: FxHashSet<OpId>,
    pub failed_check: Option<Note>,
    /// It converted a float to an integer type that cannot hold it, which runtimes do in different ways.
    pub casts_out_of_range: bool,
    /// As the step limit counts them, with those that the earlier snapshot's run has spared it.
    pub steps: u64,
}

struct Watcher {
    precedent: Option<Precedent>,
    recording: Recording,
    entry: OpId,
    /// The resource that each argument of the entry is; `None` while initializers run.
    arguments: Option<Vec<Option<usize>>>,
    /// The entry's arguments that are buffers.
    buffers: Vec<(usize, BufferView)>,
    writers: FxHashMap<usize, OpId>,
    fates: FxHashMap<OpId, Fate>,
    outputs: Outputs,
    casts_out_of_range: bool,
}

fn is_cast_out_of_range(event: &Event<'_>) -> bool {
    let ([Datum::Tensor(from)], [Datum::Tensor(to), ..]) = (event.operands, event.results) else { return false };
    let is_cast = event.op.is_discontinuous() && event.op.family() == Family::Movement && from.shape() == to.shape();
    if !is_cast || !from.dtype().is_float() || !to.dtype().is_integer() || to.quant().is_some() {
        return false;
    }
    let (least, most) = to.dtype().int_range();
    from.floats().iter().any(|value| !(least as f64..=most as f64).contains(&value.trunc()))
}

impl Watcher {
    fn outputs_of(&mut self, event: &Event<'_>, slot: &Slot) -> Vec<Output> {
        let mut found = Vec::new();
        for (operand, &name) in event.operands.iter().zip(event.op.operand_ids()) {
            operand.visit_leaves(&mut |leaf| {
                let value = match leaf {
                    // Text that is printed has the last digits of its floats in it.
                    Datum::Tensor(tensor) if tensor.strings().is_err() => {
                        Some((self.recording.grains.sample(tensor), self.recording.find(tensor, Some(name))))
                    }
                    Datum::Unknown(_) => None,
                    _ => return,
                };
                found.push(Output { slot: slot.clone(), value, writer: Some(event.op.id()) });
            });
        }
        found
    }

    fn note_effect(&mut self, event: &Event<'_>) {
        let op = event.op;
        let effect = op.effect();
        if effect == Effect::Sends && self.outputs.sent.len() < MOST_SENT {
            let channel = CHANNEL_ATTRIBUTES.iter().find_map(|name| op.attr(name)).map(ToString::to_string);
            let sent = self.outputs_of(event, &Slot::Sent(channel.unwrap_or_default()));
            self.outputs.sent.extend(sent);
        }
        if !matches!(effect, Effect::Writes | Effect::Unknown) || runs_others(op) {
            return;
        }
        // What a store cannot write shows in its buffer.
        let is_store = event.operands.iter().any(|operand| operand.as_buffer().is_some());
        if event.is_unknown && !is_store && self.outputs.handed.len() < MOST_SENT {
            let handed = self.outputs_of(event, &Slot::Handed(op.name().to_owned()));
            self.outputs.handed.extend(handed);
        }
        let written = op.accesses().filter(|access| access.writes).filter_map(|it| event.operands.get(it.operand));
        for resource in written.flat_map(|operand| resources(std::slice::from_ref(operand))) {
            self.writers.insert(resource.index(), op.id());
        }
    }

    fn note_results(&mut self, results: &[Datum]) {
        let result = |(index, tensor): (usize, &Tensor)| {
            let value = (self.recording.grains.sample(tensor), self.recording.result(index, tensor));
            Output { slot: Slot::Result(index), value: Some(value), writer: None }
        };
        self.outputs.results = tensors(results).into_iter().enumerate().map(result).collect();
    }

    /// The buffers that outlive the run: its arguments, and the globals that it may write.
    fn note_buffers(&mut self, machine: &Machine) {
        let module = machine.program().module();
        let arguments = self.buffers.iter().map(|(position, view)| (format!("the buffer in input {position}"), view));
        let globals = machine.memory().globals().iter().map(|(&global, view)| (module.op(global), &**view));
        let globals = globals.filter(|(global, _)| global.attr("constant").is_none());
        let globals =
            globals.map(|(global, view)| (format!("the global @{}", global.symbol_name().unwrap_or_default()), view));
        for (name, view) in arguments.chain(globals) {
            let Some(state) = machine.buffer(view).filter(|state| state.holes == 0) else { continue };
            let value = self.recording.read_from(view.id, &state.tensor, state.last_writer.unwrap_or(self.entry));
            let value = Some((self.recording.grains.sample(&state.tensor), value));
            self.outputs.buffers.push(Output { slot: Slot::Variable(name), value, writer: state.last_writer });
        }
    }

    fn note_variables(&mut self, machine: &Machine, entry: Op<'_>) {
        // Arguments that are bound to globals come and go, and their variables have names.
        let ports = argument_ports(entry);
        let free = self.arguments.iter().flatten().zip(&ports).filter(|(_, port)| !port.is_bound);
        let positions: FxHashMap<usize, usize> = free.zip(0..).filter_map(|((id, _), at)| Some(((*id)?, at))).collect();
        for (index, resource) in machine.resources().iter().enumerate().filter(|(_, it)| it.kind == "variable") {
            let name = match positions.get(&index) {
                Some(position) => format!("the variable in input {position}"),
                // One that is named after its SSA value belongs to this run alone.
                None if resource.name.starts_with('%') => continue,
                None => format!("the variable {:?}", resource.name),
            };
            let value = match &resource.value {
                Datum::Tensor(tensor) => {
                    Some((self.recording.grains.sample_of_variable(index, tensor), self.recording.held(index, tensor)))
                }
                Datum::Unknown(_) => None,
                _ => continue,
            };
            let writer = self.writers.get(&index).copied();
            self.outputs.variables.push(Output { slot: Slot::Variable(name), value, writer });
        }
    }
}

impl Observer for Watcher {
    fn recall(&mut self, op: Op, operands: &[Datum]) -> Option<Vec<Datum>> {
        self.precedent.as_ref()?.results(op, operands)
    }

    fn finished(&mut self, event: &Event<'_>) {
        self.recording.finished(event);
        if event.is_dead {
            return;
        }
        let fate = self.fates.entry(event.op.id()).or_insert(Fate::NotRun);
        *fate = (*fate).max(if event.is_unknown { Fate::Unknown } else { Fate::Ran });
        self.casts_out_of_range |= is_cast_out_of_range(event);
        if self.arguments.is_some() && !event.is_elementwise && !event.op.is_terminator() {
            self.note_effect(event);
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], depth: usize) {
        self.recording.entered(block, arguments, depth);
        if self.arguments.is_none() && block.parent().id() == self.entry {
            let resource = |argument| resources(std::slice::from_ref(argument)).first().map(|id| id.index());
            self.arguments = Some(arguments.iter().map(resource).collect());
            self.buffers = (0..).zip(arguments).filter_map(|(at, it)| Some((at, it.as_buffer()?.clone()))).collect();
        }
    }
}

/// What it means for a comparison that an op's values were made up.
fn stand_in(op: Op<'_>, note: &Note) -> Hindrance {
    let lacking = op.attrs().iter().filter_map(|attr| attr.value.as_elements()).find(|elements| elements.is_elided());
    let place = OpPlace::of(op);
    match lacking.map(ToString::to_string) {
        _ if note.kind == NoteKind::Random => Hindrance::Random(place),
        Some(text) if text.starts_with("dense_resource") && !text.contains("__elided__") => {
            Hindrance::MissingResource(place)
        }
        Some(_) => Hindrance::Elided(place),
        None => Hindrance::StandIn { op: place, message: note.message.clone() },
    }
}

/// Why the results of a run that has ended are not all known.
fn unknown_result(machine: &Machine, results: &[Datum]) -> Option<Hindrance> {
    let module = machine.program().module();
    if let Some(note) = machine.poison() {
        let stop = Stop { op: note.op, kind: StopKind::Undefined, message: note.message.clone() };
        let writers = machine.memory().short_writers(note.op).into_iter().flatten();
        let loops = writers.map(|&writer| loop_around(module.op(writer))).filter(|writer| !writer.contains(note.op));
        let mut short_writers: Vec<OpId> = loops.map(Op::id).collect();
        short_writers.dedup();
        return Some(Hindrance::Stopped { op: OpPlace::of(module.op(note.op)), stop, short_writers });
    }
    let mut cause = None;
    for result in results {
        result.visit_leaves(&mut |leaf| cause = cause.or(if let Datum::Unknown(op) = leaf { Some(*op) } else { None }));
    }
    let cause = cause?;
    let unsupported = || machine.notes().filter(|note| note.kind == NoteKind::Unsupported);
    let message = unsupported().find(|note| note.op == cause).map_or("a value is unknown", |note| &note.message);
    let mut ops: Vec<String> = unsupported().map(|note| module.op(note.op).name().to_owned()).collect();
    ops.sort_unstable();
    ops.dedup();
    Some(Hindrance::Unsupported { op: OpPlace::of(module.op(cause)), message: message.to_owned(), ops })
}

impl SnapshotRun {
    /// Records up to `room` bytes of values.
    pub(super) fn new(
        program: &Arc<Program>,
        entry: OpId,
        arguments: Vec<Datum>,
        limits: Limits,
        room: usize,
        precedent: Option<Precedent>,
        progress: &Progress,
    ) -> Result<Self, Hindrance> {
        let module = program.module();
        let mut watcher = Watcher {
            precedent,
            recording: Recording::within(room),
            entry,
            arguments: None,
            buffers: Vec::new(),
            writers: FxHashMap::default(),
            fates: FxHashMap::default(),
            outputs: Outputs { ports: result_ports(module.op(entry)), ..Outputs::default() },
            casts_out_of_range: false,
        };
        let mut machine = Machine::new(program, entry, arguments, Settings { limits, ..Settings::default() });
        machine.begin(&mut watcher);
        watcher.recording.between_steps(&machine);
        // `Machine::run` would report its own progress over that of the whole dump.
        while machine.end().is_none() && !progress.is_cancelled() && machine.try_step(progress, &mut watcher).is_ok() {
            watcher.recording.between_steps(&machine);
        }
        let end = machine.end().cloned().unwrap_or_else(|| Err(Stop::cancelled(entry)));
        let results = end.map_err(|stop| Hindrance::Stopped {
            op: OpPlace::of(module.op(stop.op)),
            stop,
            short_writers: Vec::new(),
        })?;
        unknown_result(&machine, &results).map_or(Ok(()), Err)?;
        let made_up = machine.notes().filter(|note| matches!(note.kind, NoteKind::StandIn | NoteKind::Random));
        let borrowed: Vec<_> = made_up.map(|note| (note.op, stand_in(module.op(note.op), note))).collect();
        // Stand-ins for weights depend on their shapes alone, so that other weights would pass for the same.
        let weights =
            borrowed.iter().find(|(_, it)| matches!(it, Hindrance::Elided(_) | Hindrance::MissingResource(_)));
        weights.map_or(Ok(()), |(_, hindrance)| Err(hindrance.clone()))?;
        watcher.note_results(&results);
        watcher.note_variables(&machine, module.op(entry));
        watcher.note_buffers(&machine);
        Ok(Self {
            outputs: watcher.outputs,
            recording: Some(Rc::new(watcher.recording)),
            fates: watcher.fates,
            borrowed,
            noted: machine.notes().map(|note| note.op).collect(),
            failed_check: machine.notes().find(|note| note.kind == NoteKind::CheckFailed).cloned(),
            casts_out_of_range: watcher.casts_out_of_range,
            steps: machine.spent().max(watcher.precedent.map_or(0, |earlier| earlier.steps)),
        })
    }

    pub(super) fn fate(&self, op: OpId) -> Fate {
        self.fates.get(&op).copied().unwrap_or(Fate::NotRun)
    }
}
