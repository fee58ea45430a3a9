//! Rearranging elements along regular strides.

use smallvec::SmallVec;

use crate::tensor::{DType, Data, Result, Shape, Stored, Tensor};
use crate::tensor::{count, each_storage, ensure, invalid, room_for, shape_text, strides};

/// A walk over a buffer: from `start`, `size` steps of `stride` along each axis, the last one fastest.
pub(super) struct StridedView {
    start: usize,
    axes: SmallVec<[(usize, isize); 6]>,
}

impl StridedView {
    /// Joins axes that continue each other, so that runs are long.
    pub(super) fn new(start: usize, axes: impl IntoIterator<Item = (usize, isize)>) -> Self {
        let mut joined = SmallVec::<[(usize, isize); 6]>::new();
        for (size, stride) in axes.into_iter().filter(|&(size, _)| size != 1) {
            match joined.last_mut() {
                Some(outer) if outer.1 == stride.wrapping_mul(size as isize) => {
                    *outer = (outer.0.saturating_mul(size), stride);
                }
                _ => joined.push((size, stride)),
            }
        }
        Self { start, axes: joined }
    }

    /// The box of `sizes` from `starts` in a tensor of this shape, which must hold it.
    fn of_box(shape: &[usize], starts: &[usize], sizes: &[usize], steps: &[i64]) -> Result<Self> {
        let ranks = [starts.len(), sizes.len(), steps.len()];
        ensure!(ranks == [shape.len(); 3], "a slice of {} needs {} of each bound", shape_text(shape), shape.len());
        for (axis, &size) in shape.iter().enumerate() {
            let (first, taken) = (starts[axis] as i128, sizes[axis] as i128);
            let last = first + (taken - 1).saturating_mul(steps[axis].into());
            let inside = taken == 0 || first < size as i128 && (0..size as i128).contains(&last);
            ensure!(inside, "indices {first} to {last} are outside axis {axis} of {}", shape_text(shape));
        }
        if sizes.contains(&0) {
            return Ok(Self::new(0, [(0, 1)]));
        }
        let strides = strides(shape);
        let start = starts.iter().zip(&strides).map(|(start, stride)| start * stride).sum();
        let stride = |axis: usize| (strides[axis] as isize).wrapping_mul(steps[axis] as isize);
        Ok(Self::new(start, (0..shape.len()).map(|axis| (sizes[axis], stride(axis)))))
    }

    /// Whether it takes each of so many elements, in order.
    pub(super) fn is_whole(&self, len: usize) -> bool {
        self.start == 0 && (self.axes[..] == [(len, 1)] || self.axes.is_empty() && len == 1)
    }

    /// Calls `visit` with the start, length and stride of each innermost run.
    pub(super) fn runs(&self, visit: &mut dyn FnMut(usize, usize, isize)) {
        let (&(len, stride), outer) = self.axes.split_last().unwrap_or((&(1, 1), &[]));
        if self.axes.iter().any(|&(size, _)| size == 0) {
            return;
        }
        let (mut index, mut at) = (Shape::from_elem(0, outer.len()), self.start as isize);
        'runs: loop {
            visit(at as usize, len, stride);
            for (index, &(size, stride)) in index.iter_mut().zip(outer).rev() {
                *index += 1;
                if *index < size {
                    at += stride;
                    continue 'runs;
                }
                *index = 0;
                at -= stride * (size as isize - 1);
            }
            return;
        }
    }

    pub(super) fn read(&self, tensor: &Tensor, shape: &[usize]) -> Result<Tensor> {
        fn read<T: Stored>(view: &StridedView, values: &[T], len: usize) -> Vec<T> {
            let mut out = Vec::with_capacity(len);
            view.runs(&mut |start, len, stride| match stride {
                0 => out.resize(out.len() + len, values[start].clone()),
                1 => out.extend_from_slice(&values[start..start + len]),
                _ => out.extend((0..len as isize).map(|at| values[start.wrapping_add_signed(at * stride)].clone())),
            });
            out
        }
        if count(shape) == tensor.len() && self.is_whole(tensor.len()) {
            return tensor.reshaped(shape);
        }
        let len = room_for(shape, tensor.dtype())?;
        let data: Data = each_storage!(tensor.data(), values => read(self, values, len).into());
        Tensor::new(tensor.element(), shape, data)
    }

    /// `source` has as many elements as the view.
    pub(super) fn write(&self, target: &mut Tensor, source: &Tensor) -> Result<()> {
        fn write<T: Stored>(view: &StridedView, out: &mut [T], mut rest: &[T]) {
            view.runs(&mut |start, len, stride| {
                let run;
                (run, rest) = rest.split_at(len);
                if stride == 1 {
                    return out[start..start + len].clone_from_slice(run);
                }
                for at in 0..len {
                    out[start.wrapping_add_signed(at as isize * stride)] = run[at].clone();
                }
            });
        }
        same_dtype(target, source)?;
        each_storage!(target.data_mut(), out => write(self, out, source.stored()?));
        Ok(())
    }
}

/// An axis that may count from the end.
pub(crate) fn axis_from(axis: i64, rank: usize) -> Result<usize> {
    let counted = if axis < 0 { axis + rank as i64 } else { axis };
    ensure!((0..rank as i64).contains(&counted), "there is no axis {axis} in a tensor of rank {rank}");
    Ok(counted as usize)
}

/// The axes that are not listed, in order. Fails if one is listed twice or does not exist.
pub(crate) fn other_axes(axes: &[usize], rank: usize) -> Result<Shape> {
    let others: Shape = (0..rank).filter(|axis| !axes.contains(axis)).collect();
    ensure!(others.len() + axes.len() == rank, "{axes:?} are not distinct axes of a tensor of rank {rank}");
    Ok(others)
}

/// The permutation that undoes this one.
pub(crate) fn inverse_permutation(permutation: &[usize]) -> Shape {
    let mut inverse: Shape = (0..permutation.len()).collect();
    inverse.sort_by_key(|&axis| permutation[axis]);
    inverse
}

/// Axis `i` of the result is axis `permutation[i]` of the operand.
pub(crate) fn transpose(tensor: &Tensor, permutation: &[usize]) -> Result<Tensor> {
    let is_whole = other_axes(permutation, tensor.rank())?.is_empty();
    ensure!(is_whole, "{permutation:?} does not permute the axes of {}", shape_text(tensor.shape()));
    let strides = strides(tensor.shape());
    let shape: Shape = permutation.iter().map(|&axis| tensor.shape()[axis]).collect();
    StridedView::new(0, permutation.iter().map(|&axis| (tensor.shape()[axis], strides[axis] as isize)))
        .read(tensor, &shape)
}

/// Either axis may count from the end.
pub(crate) fn swap_axes(tensor: &Tensor, first: i64, second: i64) -> Result<Tensor> {
    let mut permutation: Shape = (0..tensor.rank()).collect();
    permutation.swap(axis_from(first, tensor.rank())?, axis_from(second, tensor.rank())?);
    transpose(tensor, &permutation)
}

/// Axis `i` of the operand becomes axis `axes[i]` of `shape`.
pub(crate) fn broadcast_in_dim(tensor: &Tensor, shape: &[usize], axes: &[usize]) -> Result<Tensor> {
    other_axes(axes, shape.len())?;
    let fits = |(&size, &axis): (&usize, &usize)| size == 1 || size == shape[axis];
    let fits = axes.len() == tensor.rank() && tensor.shape().iter().zip(axes).all(fits);
    ensure!(fits, "cannot broadcast {} to {} along {axes:?}", shape_text(tensor.shape()), shape_text(shape));
    let mut steps = Shape::from_elem(0, shape.len());
    for ((&axis, &size), stride) in axes.iter().zip(tensor.shape()).zip(strides(tensor.shape())) {
        steps[axis] = if size == 1 { 0 } else { stride };
    }
    StridedView::new(0, shape.iter().zip(steps).map(|(&size, step)| (size, step as isize))).read(tensor, shape)
}

/// As NumPy does, matching the last axes.
pub(crate) fn broadcast_to(tensor: &Tensor, shape: &[usize]) -> Result<Tensor> {
    if tensor.shape() == shape {
        return Ok(tensor.clone());
    }
    broadcast_in_dim(tensor, shape, &(shape.len().saturating_sub(tensor.rank())..shape.len()).collect::<Shape>())
}

fn unit_steps(rank: usize) -> SmallVec<[i64; 6]> {
    SmallVec::from_elem(1, rank)
}

pub(crate) fn slice(tensor: &Tensor, starts: &[usize], sizes: &[usize]) -> Result<Tensor> {
    strided_slice(tensor, starts, sizes, &unit_steps(tensor.rank()))
}

/// `sizes` is the result's shape. A step may be negative.
pub(crate) fn strided_slice(tensor: &Tensor, starts: &[usize], sizes: &[usize], steps: &[i64]) -> Result<Tensor> {
    StridedView::of_box(tensor.shape(), starts, sizes, steps)?.read(tensor, sizes)
}

/// `starts`, moved so that a box of `sizes` lies inside `shape`.
pub(crate) fn clamped_starts(shape: &[usize], starts: &[i64], sizes: &[usize]) -> Result<Shape> {
    let rank = shape.len();
    ensure!(starts.len() == rank && sizes.len() == rank, "it needs {rank} start indices and sizes");
    let clamp = |axis: usize| starts[axis].clamp(0, shape[axis].saturating_sub(sizes[axis]) as i64) as usize;
    Ok((0..rank).map(clamp).collect())
}

pub(crate) fn update_slice(tensor: &Tensor, update: &Tensor, starts: &[usize]) -> Result<Tensor> {
    let mut result = tensor.clone();
    StridedView::of_box(tensor.shape(), starts, update.shape(), &unit_steps(tensor.rank()))?
        .write(&mut result, update)?;
    Ok(result)
}

pub(crate) fn reverse(tensor: &Tensor, axes: &[usize]) -> Result<Tensor> {
    other_axes(axes, tensor.rank())?;
    let (mut starts, mut steps) = (Shape::from_elem(0, tensor.rank()), unit_steps(tensor.rank()));
    for &axis in axes {
        (starts[axis], steps[axis]) = (tensor.shape()[axis].saturating_sub(1), -1);
    }
    strided_slice(tensor, &starts, tensor.shape(), &steps)
}

/// Each axis has `[low, high, interior]`. Negative edges remove elements.
pub(crate) fn pad(tensor: &Tensor, value: &Tensor, padding: &[[i64; 3]]) -> Result<Tensor> {
    ensure!(padding.len() == tensor.rank(), "{} needs {} paddings", shape_text(tensor.shape()), tensor.rank());
    let (mut shape, mut kept_from, mut kept, mut starts) = (Shape::new(), Shape::new(), Shape::new(), Shape::new());
    for (&size, &[low, high, interior]) in tensor.shape().iter().zip(padding) {
        let (size, low, step) = (size as i128, i128::from(low), i128::from(interior) + 1);
        let padded = low + ((size - 1) * step + 1).max(0) + i128::from(high);
        let possible = (0..1 << 62).contains(&padded) && (1..1 << 62).contains(&step);
        ensure!(possible, "cannot pad a size of {size} by {low}, {high} and {interior} inside");
        // How many elements land before this position.
        let before = |position: i128| (position - low + step - 1).div_euclid(step).clamp(0, size);
        shape.push(padded as usize);
        kept_from.push(before(0) as usize);
        kept.push((before(padded) - before(0)) as usize);
        starts.push((low + before(0) * step).max(0) as usize);
    }
    let steps: Vec<i64> = padding.iter().map(|[.., interior]| interior + 1).collect();
    let mut result = broadcast_to(&value.reshaped(&[])?, &shape)?;
    StridedView::of_box(&shape, &starts, &kept, &steps)?.write(&mut result, &slice(tensor, &kept_from, &kept)?)?;
    result.retyped(tensor.element())
}

pub(crate) fn concatenate(parts: &[&Tensor], axis: usize) -> Result<Tensor> {
    let first = parts.first().ok_or_else(|| invalid!("there is nothing to concatenate"))?;
    let others = other_axes(&[axis], first.rank())?;
    let mut shape = Shape::from_slice(first.shape());
    shape[axis] = 0;
    for part in parts {
        let fits = part.rank() == first.rank() && others.iter().all(|&other| part.shape()[other] == shape[other]);
        ensure!(fits, "cannot join {} and {} along axis {axis}", shape_text(first.shape()), shape_text(part.shape()));
        shape[axis] = shape[axis].saturating_add(part.shape()[axis]);
    }
    let mut result = Tensor::zeros(first.element(), &shape)?;
    let (mut starts, steps) = (Shape::from_elem(0, shape.len()), unit_steps(shape.len()));
    for part in parts {
        StridedView::of_box(&shape, &starts, part.shape(), &steps)?.write(&mut result, part)?;
        starts[axis] += part.shape()[axis];
    }
    Ok(result)
}

/// Each element is its own index along `axis`.
pub(crate) fn iota(dtype: DType, shape: &[usize], axis: usize) -> Result<Tensor> {
    other_axes(&[axis], shape.len())?;
    room_for(shape, dtype)?;
    let indices: Vec<i64> = (0..room_for(&[shape[axis]], DType::I64)? as i64).collect();
    broadcast_in_dim(&Tensor::from_ints(dtype, &[shape[axis]], &indices)?, shape, &[axis])
}

pub(super) fn same_dtype(a: &Tensor, b: &Tensor) -> Result<()> {
    ensure!(a.dtype() == b.dtype(), "element types {} and {} do not match", a.element(), b.element());
    Ok(())
}
