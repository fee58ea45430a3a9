//! Running some ops of a quantized or 16-bit program in float, as a converter leaves those on its denylist.
//!
//! Such an op takes the float model's weights, and its results stay floats. They are rounded only for the users that
//! are not in float, each of which brings its operands to their declared types.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Program;
use crate::dialects::op::*;
use crate::ir::ValueId;
use crate::kernels::nn::{Affine, arithmetic};
use crate::tensor::quant;

#[derive(Clone, Debug)]
pub(crate) struct Mixture {
    /// By the index of an op.
    pub in_float: Vec<bool>,
    /// What an op in float takes for a constant.
    pub weights: Arc<FxHashMap<ValueId, Tensor>>,
    /// One operand that is rounded though its op is in float.
    pub rounded: Option<(OpId, usize)>,
}

impl Mixture {
    pub(super) fn adapt(&self, program: &Program, op: Op, operands: &mut [Datum]) -> Result<()> {
        let in_float = self.in_float[op.id().index()];
        for (position, (datum, value)) in operands.iter_mut().zip(op.operand_ids()).enumerate() {
            let Datum::Tensor(tensor) = datum else { continue };
            let is_exact = in_float && self.rounded != Some((op.id(), position));
            match self.weights.get(value) {
                Some(weights) if is_exact => *tensor = weights.clone(),
                None if !is_exact => round(program, *value, tensor)?,
                _ => {}
            }
            if in_float {
                *tensor = quant::dequantize(tensor)?;
            }
        }
        Ok(())
    }
}

/// Brings a float to the type that its value has in a plain run.
fn round(program: &Program, value: ValueId, tensor: &mut Tensor) -> Result<()> {
    let Some(element) = program.table().element(value).filter(|_| tensor.dtype().is_float()) else { return Ok(()) };
    if element.quant().is_some() {
        *tensor = match Affine::new(element) {
            Ok(affine) if tensor.dtype() == DType::F32 => arithmetic::quantize(tensor, &affine)?,
            _ => quant::quantize(tensor, element)?,
        };
    } else if let Some(precision) = program.precision() {
        precision.half.round(tensor)?.into_iter().for_each(|rounded| *tensor = rounded);
    }
    Ok(())
}
