//! Batched matrix products in every scheme of quantization.

use super::affine::Affine;
use super::dynamic_range::Range;
use crate::kernels::fixed_point::{Multiplier, rescale};
use crate::kernels::matmul;
use crate::tensor::{DType, Element, Result, Tensor, unsupported};

fn steps(tensor: &Tensor) -> Result<(Tensor, f32)> {
    let affine = Affine::new(tensor.element())?;
    Ok((Tensor::new(DType::I32, tensor.shape(), affine.steps(tensor))?, affine.scale))
}

/// Float rows that meet a quantized right operand get this kind of `range`.
pub(crate) fn batch_matmul(a: &Tensor, b: &Tensor, range: Range, result: &Element) -> Result<Tensor> {
    match (a.quant(), b.quant(), result.quant()) {
        (None, None, None) => matmul(a, b, result.dtype()),
        (None, Some(_), None) if a.dtype() == DType::F32 && b.dtype() == DType::I8 => {
            let ((left, scales), (right, scale)) = (range.quantize(a, a.shape().last().map_or(1, |&k| k))?, steps(b)?);
            let sums = crate::kernels::convert(&matmul(&left, &right, DType::I32)?, DType::F32)?;
            let scales: Vec<f32> = scales.iter().map(|row_scale| row_scale * scale).collect();
            let scales = Tensor::new(DType::F32, &[&a.shape()[..a.rank() - 1], &[1]].concat(), scales)?;
            crate::kernels::binary(crate::kernels::Binary::Mul, &sums, &scales)
        }
        (Some(_), Some(_), _) if result.dtype() == DType::I32 => matmul(&steps(a)?.0, &steps(b)?.0, DType::I32),
        (Some(_), Some(_), Some(_)) => {
            let (left, left_scale) = steps(a)?;
            let (right, right_scale) = steps(b)?;
            let result = Affine::new(result)?;
            let multiplier = Multiplier::new(result.factor(&[left_scale, right_scale]));
            if result.operand(a)?.is_wide() {
                let sums = matmul(&left, &right, DType::I64)?;
                let steps: Vec<_> = sums.ints().iter().map(|&sum| multiplier.apply_wide(sum)).collect();
                return result.tensor(sums.shape(), &steps);
            }
            let sums = matmul(&left, &right, DType::I32)?;
            let mut steps = sums.stored()?.to_vec();
            rescale(&mut steps, 0, multiplier);
            result.tensor(sums.shape(), &steps)
        }
        _ => Err(unsupported!("{result} from a product of {} and {}", a.element(), b.element())),
    }
}
