//! Reading signless integers as signed or unsigned.

use crate::dialects::op::*;

/// `DType::Int` or `DType::UInt`.
pub(super) type Sign = fn(u8) -> DType;

pub(super) fn with_sign(dtype: DType, sign: Sign) -> DType {
    if dtype.is_integer() || dtype == DType::Bool { sign(dtype.bits() as u8) } else { dtype }
}

pub(super) fn read(cx: &Cx, index: usize, sign: Sign) -> Result<Tensor> {
    let tensor = cx.tensor(index)?;
    kernels::convert(tensor, with_sign(tensor.dtype(), sign))
}
