//! Running one op: what happens around its definition, whatever the op is.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::inputs::allows;
use super::{Program, Settings, Stop, StopKind};
use crate::dialects::op::*;
use crate::tensor::quant;

/// Runs a plain op, or starts a control op.
pub(super) fn start(definition: &OpDef, cx: &mut Cx) -> Result<Next> {
    let plain = |cx: &mut Cx| match definition.behaviour {
        Behaviour::One(run) => Ok(values![run(cx)?.into()]),
        Behaviour::Many(run) => run(cx),
        Behaviour::Control(_) | Behaviour::Terminator => Ok(cx.operands.into()),
    };
    if let Some(next) = crate::dialects::tf_device::over_replicas(cx) {
        return Ok(next);
    }
    if let Behaviour::Control(start) = definition.behaviour {
        return start(cx);
    }
    if !definition.is_lenient {
        cx.operands.iter().try_for_each(|operand| operand.known().map(drop))?;
    }
    let Some(ties) = definition.dequantizes.filter(|_| !cx.mode.as_float && touches_quantized(cx)) else {
        return plain(cx).map(Next::Done);
    };
    let operands = &dequantized(cx.operands)?;
    let mode = Mode { as_float: true, ..cx.mode };
    let mut results = plain(&mut Cx { operands, mode, world: cx.world, scope: cx.scope, ..*cx })?;
    for (datum, result) in results.iter_mut().zip(cx.op.results()) {
        if let (Datum::Tensor(tensor), Some(element)) = (datum, cx.table.element(result.id()))
            && element.quant().is_some()
        {
            *tensor = quant::quantize_with(tensor, element, ties)?;
        }
    }
    Ok(Next::Done(results))
}

fn touches_quantized(cx: &Cx) -> bool {
    cx.operands.iter().filter_map(Datum::as_tensor).any(|tensor| tensor.quant().is_some())
        || cx.op.results().any(|result| result.ty().uniform().is_some())
}

pub(super) fn dequantized(data: &[Datum]) -> Result<Values> {
    let real = |datum: &Datum| {
        datum.as_tensor().map_or(Ok(datum.clone()), |tensor| quant::dequantize(tensor).map(Datum::from))
    };
    data.iter().map(real).collect()
}

impl Program {
    /// A fault in a kernel is an error at its op, and does not take the caller down. `room` is in bytes.
    pub(super) fn guarded(&self, room: usize, as_float: bool, work: &mut dyn FnMut() -> Result<Next>) -> Result<Next> {
        let narrow = self.precision().filter(|it| it.narrow_accumulators && !as_float).map(|it| it.half);
        let caught = || {
            catch_unwind(AssertUnwindSafe(work))
                .unwrap_or_else(|_| Err(invalid!("the evaluator has a bug that this op brings out")))
        };
        crate::tensor::with_room(room, || kernels::accumulators::with(narrow, caught))
    }

    /// Gives results the quantization of their declared types, adds control tokens, and notes wrong types.
    pub(super) fn conform(
        &self,
        op: Op,
        results: &mut Values,
        as_float: bool,
        check_shapes: bool,
        world: &mut World,
    ) -> Result<()> {
        let computed = results.len();
        let declared = op.results().len();
        for _ in op.results().skip(computed).take_while(|result| result.ty().is_control()) {
            results.push(Datum::Token);
        }
        ensure!(results.len() == declared, "it gives {computed} results, but declares {declared}");
        for (datum, result) in results.iter_mut().zip(op.results()) {
            if !as_float || self.precision().is_none() {
                self.floats().hold(datum, &self.plan(op).rounded)?;
            }
            let (Datum::Tensor(tensor), Some(element)) = (datum, self.table().element(result.id())) else { continue };
            // Blockwise weights have scales that their type lacks.
            if tensor.element() != element && op.attr("tfl.scales").is_some() {
                continue;
            }
            let dtype = if as_float { element.expressed() } else { element.dtype() };
            if tensor.dtype() != dtype || check_shapes && !allows(result.ty(), tensor.shape()) {
                let message = || format!("it gives {}, but declares {}", tensor.type_text(), result.ty());
                world.note(op.id(), NoteKind::Mismatch, message);
            }
            if tensor.dtype() == element.dtype() && tensor.element() != element && !as_float {
                *tensor = tensor.retyped(element)?;
            }
        }
        Ok(())
    }

    /// Evaluates one op alone. With `as_float`, its operands are dequantized and its results are floats.
    ///
    /// If it is unsupported, needs a resource, or has a region that uses outer values, it is an error.
    pub fn evaluate(
        self: &std::sync::Arc<Self>,
        op: OpId,
        operands: &[Datum],
        as_float: bool,
    ) -> Result<Vec<Datum>, Stop> {
        let op = self.module().op(op);
        let settings = Settings { as_float, ..Settings::default() };
        let stop = |cause| Stop::from_error(op.id(), cause, &settings.limits);
        let operands = if as_float { dequantized(operands).map_err(stop)? } else { operands.into() };
        let definition = self.definition(op).map_err(stop)?;
        if operands.iter().any(|operand| matches!(operand, Datum::Resource(_) | Datum::Buffer(_))) {
            return Err(stop(unsupported!("evaluating an op on a resource or a buffer alone")));
        }
        if let Behaviour::Control(_) = definition.behaviour {
            let mut machine = super::Machine::for_op(self, op, operands, settings.clone());
            let results = machine.run(&Default::default(), &mut ())?;
            if let Some(note) = machine.poison() {
                return Err(Stop { op: note.op, kind: StopKind::Undefined, message: note.message.clone() });
            }
            let unknown = machine.notes().find(|note| note.kind == NoteKind::Unsupported);
            return unknown.map_or(Ok(results), |note| Err(stop(invalid!("{}", note.message))));
        }
        let cx = &mut Cx {
            op,
            name: op.name(),
            operands: &operands,
            attrs: op.attrs(),
            world: &mut World::default(),
            process: Process::default(),
            mode: Mode { as_float, ..Mode::default() },
            table: self.table(),
            scope: &mut Scope::empty(),
            cache: &self.plan(op).cache,
        };
        let next = self.guarded(settings.limits.memory, as_float, &mut || start(definition, cx)).map_err(stop)?;
        let mut results = if let Next::Done(results) = next { results } else { Values::new() };
        self.conform(op, &mut results, as_float, false, cx.world).map_err(stop)?;
        Ok(results.into_vec())
    }
}
