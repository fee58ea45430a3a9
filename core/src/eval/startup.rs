//! The outermost frame of a run: it binds arguments, runs initializers and calls the entry.

use super::Program;
use super::entry_buffers::EntryBuffers;
use super::task::MOST_TASKS;
use crate::dialects::op::*;
use crate::dialects::{sdy, stablehlo, tf_saved_model};
use crate::ops;

#[derive(Clone)]
pub(super) struct Startup {
    /// The functions still to run, the next one last. The first is the entry.
    pending: Vec<OpId>,
    /// The replicas and partitions that the entry's collectives need.
    grid: [usize; 2],
    /// The entry shares its inputs out among the devices itself, so giving them all the same ones makes nothing up.
    shares_inputs: bool,
    buffers: EntryBuffers,
}

impl Startup {
    pub(super) fn new(program: &Program, entry: Op) -> Self {
        let mut ops = Vec::new();
        if program.module().names.iter().any(|name| stablehlo::is_collective(name) || name.contains(".custom_call")) {
            program.visit_reachable(vec![entry], &mut |op| {
                ops.push(op);
                !op.has_own_devices()
            });
        }
        let named = stablehlo::device_grid(&ops).unwrap_or([1, 1]);
        let at_borders = sdy::borders::devices_at_borders(&ops);
        let grid = at_borders.filter(|&devices| devices > named[1]).map_or(named, |devices| [1, devices]);
        let initializers = ops::initializers(entry).into_iter().rev();
        let pending = std::iter::once(entry).chain(initializers).map(Op::id).collect();
        Self { pending, grid, shares_inputs: at_borders.is_some(), buffers: EntryBuffers::default() }
    }
}

impl Control for Startup {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let Some(function) = self.pending.pop().map(|id| cx.op.module().op(id)) else {
            return self.buffers.results(cx, answer).map(Next::Done);
        };
        let given = if self.pending.is_empty() { cx.operands } else { &[] };
        let mut arguments = Values::new();
        for (index, argument) in function.arguments().enumerate() {
            let given = given.get(index).filter(|datum| !matches!(datum, Datum::None));
            arguments.push(match (given, ops::bound_global(function, index)) {
                (None, Some(global)) => {
                    let attrs = global.attrs();
                    let cache = &Prepared::default();
                    let cx = &mut Cx {
                        op: global,
                        name: global.name(),
                        attrs,
                        cache,
                        operands: &[],
                        world: cx.world,
                        scope: cx.scope,
                        ..*cx
                    };
                    tf_saved_model::bind(cx, argument)?
                }
                (given, _) if let Some(buffer) = self.buffers.bind(cx, argument, given)? => buffer,
                (given, _) if argument.ty().is_resource() => {
                    let name = format!("%{}", argument.name());
                    Datum::Resource(cx.world.new_resource("variable", &name, given.cloned().unwrap_or(Datum::None)))
                }
                (Some(Datum::Tensor(tensor)), _) if cx.mode.as_float => {
                    crate::tensor::quant::dequantize(tensor)?.into()
                }
                (Some(Datum::Unknown(cause)), _) => {
                    let message = || format!("no support for making up an input of type {}", argument.ty());
                    cx.world.note(*cause, NoteKind::Unsupported, message);
                    Datum::Unknown(*cause)
                }
                (given, _) => given.cloned().unwrap_or(Datum::None),
            });
        }
        let [replicas, partitions] = self.grid;
        if !self.pending.is_empty() || self.grid == [1, 1] {
            return Ok(Next::Call(function.id(), arguments));
        }
        ensure!(
            replicas.saturating_mul(partitions) <= MOST_TASKS,
            "{replicas} × {partitions} devices are too many to simulate"
        );
        if !self.shares_inputs {
            cx.note(NoteKind::StandIn, || {
                format!("it runs on {replicas} × {partitions} simulated devices with the same inputs; results are the first one's")
            });
        }
        let task = |index| {
            let process = Process { replica: index / partitions, replicas, partition: index % partitions, partitions };
            Task { body: Body::Function(function.id()), arguments: arguments.clone(), process }
        };
        Next::start(FirstOf(Some((0..replicas * partitions).map(task).collect())))
    }
}

/// Runs tasks, and gives the first one's results.
#[derive(Clone)]
struct FirstOf(Option<Vec<Task>>);

impl Control for FirstOf {
    fn resume(&mut self, _: &mut Cx, answer: Values) -> Result<Next> {
        Ok(self.0.take().map_or_else(|| Next::Done(answer[0].items().into()), Next::Parallel))
    }
}
