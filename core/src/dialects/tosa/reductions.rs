//! Reductions along an axis, and pools.

use super::parameters::{centred, ignores_nan, nan_replaced, saturating, spatial_windows, stored, zero_point};
use super::scaling::divide_by_count;
use crate::dialects::op::*;
use crate::kernels::array;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("argmax", argmax),
    OpDef::one("avg_pool2d", average_pool),
    OpDef::one("max_pool2d", max_pool),
    OpDef::one("reduce_all", |cx| reduce(cx, Binary::And)),
    OpDef::one("reduce_any", |cx| reduce(cx, Binary::Or)),
    OpDef::one("reduce_max", |cx| reduce(cx, Binary::Max)),
    OpDef::one("reduce_min", |cx| reduce(cx, Binary::Min)),
    OpDef::one("reduce_prod", |cx| reduce(cx, Binary::Mul)),
    OpDef::one("reduce_product", |cx| reduce(cx, Binary::Mul)),
    OpDef::one("reduce_sum", |cx| reduce(cx, Binary::Add)),
];

/// Has `gather` combine elements of the first operand by `op`. If NaN is ignored, it comes out only where all are NaN.
fn combined(cx: &Cx, op: Binary, gather: &dyn Fn(Binary, &Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    if !ignores_nan(cx)? {
        return gather(op, tensor);
    }
    let loser = array::scalar_like(tensor, if op == Binary::Max { f64::NEG_INFINITY } else { f64::INFINITY })?;
    let has_number = gather(Binary::Or, &kernels::compare(Predicate::Eq, tensor, tensor)?)?;
    kernels::select(&has_number, &gather(op, &nan_replaced(tensor, &loser)?)?, &array::scalar_like(tensor, f64::NAN)?)
}

fn reduce(cx: &Cx, op: Binary) -> Result<Tensor> {
    let axis = cx.int("axis")?;
    // A scalar has no axis 0, and is its own reduction along it.
    if axis == 0 && cx.tensor(0)?.rank() == 0 {
        return cx.tensor(0).cloned();
    }
    combined(cx, op, &|op, tensor| array::reduce_axes(op, tensor, &[axis], true))
}

fn argmax(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    let axis = cx.size("axis")?;
    let dtype = cx.result_dtype(0)?;
    let largest = kernels::arg_extreme(tensor, axis, true, dtype)?;
    if ignores_nan(cx)? || !tensor.dtype().is_float() {
        return Ok(largest);
    }
    let is_nan = cx.unary(Unary::IsNan)?;
    let first_nan = kernels::arg_extreme(&is_nan, axis, true, dtype)?;
    kernels::select(&kernels::reduce(Binary::Or, &is_nan, &[axis], None)?, &first_nan, &largest)
}

fn pool_windows(cx: &Cx) -> Result<Vec<Window>> {
    let spatial = spatial_windows(cx, &cx.sizes("kernel")?)?;
    let covers_input = |window: &Window| window.padding.iter().all(|edge| (0..window.size as i64).contains(edge));
    ensure!(spatial.iter().all(covers_input), "a pool's padding must be less than its kernel, and not negative");
    Ok([&[Window::default()], &spatial[..], &[Window::default()]].concat())
}

fn max_pool(cx: &mut Cx) -> Result<Tensor> {
    let windows = pool_windows(cx)?;
    combined(cx, Binary::Max, &|op, tensor| {
        let least = match (op, tensor.dtype()) {
            (Binary::Or, _) => truth(false)?,
            // The least element will do for a float type that has no infinity.
            (_, DType::Float(_)) if array::scalar_like(tensor, f64::NEG_INFINITY)?.to_float()?.is_nan() => {
                array::finite_extreme(tensor.dtype(), false)?
            }
            _ => array::scalar_like(tensor, f64::NEG_INFINITY)?,
        };
        kernels::reduce_window(op, tensor, &windows, &least)
    })
}

fn average_pool(cx: &mut Cx) -> Result<Tensor> {
    let tensor = stored(cx, 0)?;
    let windows = pool_windows(cx)?;
    let dtype = cx.result_dtype(0)?;
    let before = zero_point(cx, "input_zp", 1, tensor.dtype())?;
    let after = zero_point(cx, "output_zp", 2, dtype)?;
    let (true, &[_, height, width, _]) = (dtype.is_integer(), tensor.shape()) else {
        return array::average_pool(tensor, &windows);
    };
    let zero = Tensor::zeros(DType::I64, &[])?;
    let sums = |tensor: &Tensor| kernels::reduce_window(Binary::Add, tensor, &windows, &zero);
    let counts = sums(&kernels::broadcast_to(&size_scalar(DType::I64, 1)?, &[1, height, width, 1])?)?;
    ensure!(counts.ints().iter().all(|count| (1..1 << 31).contains(count)), "a window covers no element");
    let saturate = saturating(dtype);
    let mean = |sum: i64, count: i64| saturate(divide_by_count(sum, count).wrapping_add(after));
    kernels::zip(&sums(&centred(tensor, before)?)?, &counts, dtype, &mean)
}
