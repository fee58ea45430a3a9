//! Runs one op again on a reference's operands, to tell its own error from what it inherits.

use std::sync::Arc;

use super::carry::carry;
use crate::eval::{Datum, Program};
use crate::ir::OpId;
use crate::tensor::Tensor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::analysis) enum Arithmetic {
    /// In the op's own types, which the reference's operands are converted to.
    Declared,
    /// With every quantized type taken as the float that it stands for.
    Float,
}

/// `reference` gives what stands in for the operand at a position, where something does. `None` if that does not fit,
/// or the op cannot be run alone.
pub(in crate::analysis) fn rerun<'a>(
    program: &Arc<Program>,
    op: OpId,
    own: &[Datum],
    reference: &dyn Fn(usize) -> Option<&'a Tensor>,
    arithmetic: Arithmetic,
) -> Option<Vec<Datum>> {
    let operand = |(position, own): (usize, &Datum)| {
        let (Some(ours), Some(theirs)) = (own.as_tensor(), reference(position)) else { return Some(own.clone()) };
        if ours.shape() != theirs.shape() {
            return None;
        }
        let stays_real = arithmetic == Arithmetic::Float && ours.element().expressed() == theirs.element().expressed();
        match stays_real || ours.element() == theirs.element() {
            true => Some(theirs.clone().into()),
            false => carry(theirs, program.module().op(op).operand(position)?.ty()).ok().map(Datum::from),
        }
    };
    let operands: Vec<Datum> = own.iter().enumerate().map(operand).collect::<Option<_>>()?;
    program.evaluate(op, &operands, arithmetic == Arithmetic::Float).ok()
}
