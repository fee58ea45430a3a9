//! Applying a scalar function across tensors, with NumPy's broadcasting.

use super::movement::same_dtype;
use super::{broadcast_to, effort};
use crate::tensor::{Complex, DType, Data, Lane, Result, Shape, Stored, Tensor};
use crate::tensor::{each_storage, ensure, invalid, room_for, shape_text, unsupported};

/// Elements are widened this many at a time, on the stack.
const BATCH: usize = 64;

pub(crate) fn broadcast_shape(a: &[usize], b: &[usize]) -> Result<Shape> {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape = Shape::from_slice(long);
    for (size, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        ensure!(
            *size == other || *size == 1 || other == 1,
            "shapes {} and {} do not match",
            shape_text(a),
            shape_text(b)
        );
        *size = if *size == 1 { other } else { *size };
    }
    Ok(shape)
}

/// How many of `len` elements the batch from `start` has. Now and then it looks for a cancellation.
fn batch_size(start: usize, len: usize) -> Result<usize> {
    if (start + BATCH).is_multiple_of(BATCH << 8) {
        effort::check()?;
    }
    Ok(BATCH.min(len - start))
}

fn refuse_strings(tensor: &Tensor) -> Result<()> {
    if tensor.dtype() == DType::String { Err(unsupported!("arithmetic on strings")) } else { Ok(()) }
}

/// Applies `function` to each element widened to `I` (`f64`, `i64` or `Complex`), and converts to `dtype`.
pub(crate) fn map<I: Lane, O: Lane>(tensor: &Tensor, dtype: DType, function: &dyn Fn(I) -> O) -> Result<Tensor> {
    refuse_strings(tensor)?;
    let len = room_for(tensor.shape(), dtype)?;
    let mut data = Data::with_capacity(dtype, len);
    let (mut inputs, mut outputs) = ([I::default(); BATCH], [O::default(); BATCH]);
    for start in (0..len).step_by(BATCH) {
        let size = batch_size(start, len)?;
        I::load(tensor.data(), tensor.dtype(), start, &mut inputs[..size]);
        for index in 0..size {
            outputs[index] = function(inputs[index]);
        }
        O::store(&outputs[..size], dtype, &mut data);
    }
    Tensor::new(dtype, tensor.shape(), data)
}

/// Like [`map`], over two tensors that are broadcast against each other.
pub(crate) fn zip<I: Lane, O: Lane>(
    a: &Tensor,
    b: &Tensor,
    dtype: DType,
    function: &dyn Fn(I, I) -> O,
) -> Result<Tensor> {
    refuse_strings(a).and(refuse_strings(b))?;
    if a.rank() + b.rank() == 0 {
        return Tensor::from_lanes(dtype, &[], &[function(a.lane_at(0), b.lane_at(0))]);
    }
    let shape = broadcast_shape(a.shape(), b.shape())?;
    let len = room_for(&shape, dtype)?;
    let (a, b) = (spread(a, &shape)?, spread(b, &shape)?);
    let load = |tensor: &Tensor, start, out: &mut [I]| match tensor.len() {
        1 => out.fill(tensor.lane_at(0)),
        _ => I::load(tensor.data(), tensor.dtype(), start, out),
    };
    let mut data = Data::with_capacity(dtype, len);
    let (mut left, mut right, mut outputs) = ([I::default(); BATCH], [I::default(); BATCH], [O::default(); BATCH]);
    for start in (0..len).step_by(BATCH) {
        let size = batch_size(start, len)?;
        load(&a, start, &mut left[..size]);
        load(&b, start, &mut right[..size]);
        for index in 0..size {
            outputs[index] = function(left[index], right[index]);
        }
        O::store(&outputs[..size], dtype, &mut data);
    }
    Tensor::new(dtype, &shape, data)
}

/// Broadcasts, unless there is only one element.
fn spread(tensor: &Tensor, shape: &[usize]) -> Result<Tensor> {
    if tensor.len() == 1 { Ok(tensor.clone()) } else { broadcast_to(tensor, shape) }
}

/// [`zip`] for `f32`, compiled for each function so that it is vectorized.
pub(super) fn zip_f32(a: &Tensor, b: &Tensor, function: impl Fn(f32, f32) -> f32) -> Result<Tensor> {
    let (shape, a, b) = repeating_operands(a, b)?;
    let mut out = Vec::with_capacity(room_for(&shape, DType::F32)?);
    match (a.stored::<f32>()?, b.stored::<f32>()?) {
        ([], _) | (_, []) => {}
        (a, &[b]) => out.extend(a.iter().map(|&a| function(a, b))),
        (&[a], b) => out.extend(b.iter().map(|&b| function(a, b))),
        (a, b) => {
            let run = a.len().min(b.len());
            for start in (0..a.len().max(b.len())).step_by(run) {
                let (a, b) = (&a[start % a.len()..][..run], &b[start % b.len()..][..run]);
                out.extend(a.iter().zip(b).map(|(&a, &b)| function(a, b)));
            }
        }
    }
    Tensor::new(DType::F32, &shape, out)
}

/// The result's shape, and operands whose elements give the broadcast ones by being repeated whole.
fn repeating_operands(a: &Tensor, b: &Tensor) -> Result<(Shape, Tensor, Tensor)> {
    let shape = broadcast_shape(a.shape(), b.shape())?;
    let repeating = |tensor: &Tensor| {
        let leading = tensor.shape().iter().take_while(|&&size| size == 1).count();
        if shape.ends_with(&tensor.shape()[leading..]) { Ok(tensor.clone()) } else { broadcast_to(tensor, &shape) }
    };
    let (a, b) = (repeating(a)?, repeating(b)?);
    Ok((shape, a, b))
}

pub(crate) fn make_complex(real: &Tensor, imaginary: &Tensor) -> Result<Tensor> {
    let DType::Float(kind) = real.dtype() else {
        return Err(invalid!("the parts must be floats, not {}", real.dtype()));
    };
    zip(real, imaginary, DType::Complex(kind), &Complex::new)
}

/// All three are broadcast against each other.
pub(crate) fn select(condition: &Tensor, on_true: &Tensor, on_false: &Tensor) -> Result<Tensor> {
    fn choose<T: Stored>(flags: &[u8], on_true: &[T], on_false: &Tensor) -> Result<Vec<T>> {
        let choices = on_true.iter().zip(on_false.stored::<T>()?);
        Ok(flags.iter().zip(choices).map(|(&flag, (a, b))| if flag != 0 { a } else { b }.clone()).collect())
    }
    ensure!(condition.dtype() == DType::Bool, "the condition must be i1, not {}", condition.dtype());
    same_dtype(on_true, on_false)?;
    let shape = broadcast_shape(condition.shape(), &broadcast_shape(on_true.shape(), on_false.shape())?)?;
    if condition.len() == 1 {
        return broadcast_to(if condition.to_bool()? { on_true } else { on_false }, &shape);
    }
    let [flags, on_true, on_false] = [condition, on_true, on_false].map(|tensor| broadcast_to(tensor, &shape));
    let (flags, on_true, on_false) = (flags?, on_true?, on_false?);
    let data: Data = each_storage!(on_true.data(), values => choose(flags.stored()?, values, &on_false)?.into());
    Tensor::new(on_true.element(), &shape, data)
}

/// `a * b + c` of floats, without rounding the product.
pub(crate) fn fused_multiply_add(a: &Tensor, b: &Tensor, c: &Tensor) -> Result<Tensor> {
    same_dtype(a, b).and(same_dtype(a, c))?;
    ensure!(a.dtype().is_float(), "a fused multiply-add needs floats, not {}", a.element());
    let factors = zip(a, b, DType::Complex(crate::ir::FloatKind::F64), &Complex::new)?;
    zip(&factors, c, a.dtype(), &|factors: Complex, c| match a.dtype() {
        DType::F32 => (factors.re as f32).mul_add(factors.im as f32, c.re as f32).into(),
        _ => factors.re.mul_add(factors.im, c.re),
    })
}
