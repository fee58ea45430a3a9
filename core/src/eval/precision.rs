//! Running a program in other floats than its own: in `f64`, where rounding is all but gone, or in 16 bits.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::Program;
use super::inputs::allows;
use crate::dialects::op::*;
use crate::ir::FloatKind;
use crate::tensor::Half;

const F64: DType = DType::Float(FloatKind::F64);

/// How a device computes that rounds every float input, weight and result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Precision {
    #[serde(rename = "type")]
    pub half: Half,
    /// Sums are rounded after each addition too, and not only when they are complete.
    pub narrow_accumulators: bool,
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.half, if self.narrow_accumulators { " with narrow accumulators" } else { "" })
    }
}

#[derive(Clone)]
pub(super) enum Floats {
    Declared,
    /// Held as `f64`. This is the program in its own types.
    Wide(Arc<Program>),
    /// Held in their own types, and rounded.
    Narrow(Arc<Program>, Precision),
}

/// The last constant that an op gave, and its rounded form. Rounding it anew would have its users pack it anew.
#[derive(Default)]
pub(super) struct RoundedConstant(Mutex<Option<Box<[Tensor; 2]>>>);

impl RoundedConstant {
    fn round(&self, tensor: &Tensor, half: Half) -> Result<Option<Tensor>> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some([source, rounded]) = kept.as_deref()
            && source.identity() == tensor.identity()
        {
            return rounded.reshaped(tensor.shape()).map(Some);
        }
        let rounded = half.round(tensor)?;
        *kept = rounded.clone().map(|rounded| Box::new([tensor.clone(), rounded]));
        Ok(rounded)
    }
}

impl Floats {
    pub(super) fn element(&self, element: Element) -> Element {
        if matches!(self, Self::Wide(_)) && element.dtype().is_float() { F64.into() } else { element }
    }

    /// Makes an input, or a result of the op that `kept` belongs to, what the run holds of it.
    pub(super) fn hold(&self, datum: &mut Datum, kept: &RoundedConstant) -> Result<()> {
        match (self, datum) {
            (Self::Declared, _) => {}
            (Self::Wide(_), Datum::Tensor(tensor)) if tensor.dtype().is_float() => {
                *tensor = kernels::convert(tensor, F64)?;
            }
            (Self::Narrow(_, Precision { half, .. }), Datum::Tensor(tensor)) => {
                let rounded = if tensor.is_shared() { kept.round(tensor, *half)? } else { half.round(tensor)? };
                rounded.into_iter().for_each(|rounded| *tensor = rounded);
            }
            (_, Datum::Tuple(parts)) => Arc::make_mut(parts).iter_mut().try_for_each(|part| self.hold(part, kept))?,
            _ => {}
        }
        Ok(())
    }
}

impl Program {
    /// The same program, with `f64` for every type of float.
    pub(crate) fn widened(self: &Arc<Self>) -> Arc<Self> {
        Self::with_floats(self.module().clone(), Floats::Wide(self.declared().clone()))
    }

    /// The same program as a device of that precision runs it; with `None`, in its own types.
    pub fn in_precision(self: &Arc<Self>, precision: Option<Precision>) -> Arc<Self> {
        let declared = self.declared().clone();
        match precision {
            Some(precision) => Self::with_floats(self.module().clone(), Floats::Narrow(declared, precision)),
            None => declared,
        }
    }

    pub fn precision(&self) -> Option<Precision> {
        if let Floats::Narrow(_, precision) = self.floats() { Some(*precision) } else { None }
    }

    /// Rounds the buffers that a step has written many elements of at once. Single ones were rounded as results.
    pub(super) fn round_stores(&self, memory: &mut Memory) -> Result<()> {
        let Some(Precision { half, .. }) = self.precision() else { return Ok(()) };
        for used in memory.uses.clone().into_iter().filter(|used| used.written > 1) {
            let Some(allocation) = memory.get_mut(used.id) else { continue };
            half.round(&allocation.contents)?.into_iter().for_each(|rounded| allocation.contents = rounded);
        }
        Ok(())
    }

    /// The program in its own types.
    pub(super) fn declared(self: &Arc<Self>) -> &Arc<Self> {
        match self.floats() {
            Floats::Declared => self,
            Floats::Wide(declared) | Floats::Narrow(declared, _) => declared,
        }
    }

    /// Takes what an op of a widened program has asked for. An op that has failed or given another shape, as a
    /// bitcast does, is run in its declared types instead.
    pub(super) fn mend_wide(&self, op: Op, operands: &[Datum], request: Result<Next>) -> Result<Next> {
        let Floats::Wide(declared) = self.floats() else { return request };
        let is_of_lanes =
            |it: &Tensor| operands.iter().filter_map(Datum::as_tensor).any(|lanes| lanes.shape() == it.shape());
        let fits = |(datum, result): (&Datum, Value)| {
            datum.as_tensor().is_none_or(|it| allows(result.ty(), it.shape()) || is_of_lanes(it))
        };
        match &request {
            Ok(Next::Done(results)) if !results.iter().zip(op.results()).all(fits) => {}
            Ok(_) | Err(Error::Unknown(_)) => return request,
            Err(_) => {}
        }
        let narrow = |(datum, value): (&Datum, Value)| match (datum, declared.table().element(value.id())) {
            (Datum::Tensor(tensor), Some(element)) if tensor.dtype() == F64 => {
                kernels::convert(tensor, element.dtype()).map(Datum::from)
            }
            _ => Ok(datum.clone()),
        };
        let operands = operands.iter().zip(op.operands()).map(narrow).collect::<Result<Vec<_>>>()?;
        declared.evaluate(op.id(), &operands, false).map_or(request, |results| Ok(Next::Done(results.into())))
    }
}
