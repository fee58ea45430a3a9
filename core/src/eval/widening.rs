//! Running a program with every float in `f64`, where rounding is all but gone.

use std::sync::Arc;

use super::Program;
use super::inputs::allows;
use crate::dialects::op::*;
use crate::ir::FloatKind;

const F64: DType = DType::Float(FloatKind::F64);

pub(super) fn wide_element(element: Element) -> Element {
    if element.dtype().is_float() { F64.into() } else { element }
}

pub(super) fn widen(datum: &Datum) -> Result<Datum> {
    Ok(match datum {
        Datum::Tensor(tensor) if tensor.dtype().is_float() => kernels::convert(tensor, F64)?.into(),
        Datum::Tuple(parts) => Datum::Tuple(parts.iter().map(widen).collect::<Result<_>>()?),
        other => other.clone(),
    })
}

impl Program {
    /// The same program, with `f64` for every type of float.
    pub(crate) fn widened(self: &Arc<Self>) -> Arc<Self> {
        Self::standing_for(self.module().clone(), Some(self.clone()))
    }

    /// Takes what an op of a widened program has asked for. An op that has failed or given another shape, as a
    /// bitcast does, is run in its declared types instead.
    pub(super) fn mend_wide(&self, op: Op, operands: &[Datum], request: Result<Next>) -> Result<Next> {
        let Some(declared) = self.declared() else { return request };
        let fits =
            |(datum, result): (&Datum, Value)| datum.as_tensor().is_none_or(|it| allows(result.ty(), it.shape()));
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
