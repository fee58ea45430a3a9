//! Combining many elements into few.

use super::binary::maximum_f32;
use super::movement::same_dtype;
use super::{Binary, NOWHERE, Window, Windows, broadcast_to, concatenate, effort, other_axes, pad, take, transpose};
use crate::tensor::{Complex, DType, Data, FloatFormat, Lane, Result, Shape, Stored, Tensor, count, ensure, room_for};

/// Up to this many elements are combined strictly in order. Longer runs go in blocks, which keeps sums accurate.
pub(crate) const IN_ORDER: usize = 256;

/// What a run of elements is combined with.
#[derive(Clone, Copy)]
pub(super) enum Join {
    /// A run of updates goes into one total.
    Together,
    /// Each of a run of updates goes into a total of its own.
    Apart,
    /// Each of a run of totals goes into another total, as the left operand.
    Onwards,
}

/// `combine(join, to, from, len)` folds the `len` elements at `from` into the totals at `to`.
type Combine<'a> = &'a mut dyn FnMut(Join, usize, usize, usize);
type FoldOrder<'a> = &'a dyn Fn(Combine) -> Result<()>;

/// Folds updates into a copy of `totals` as `walk` directs, rounding to the element type after each one.
pub(super) fn fold(op: Binary, totals: &Tensor, updates: &Tensor, walk: FoldOrder) -> Result<Tensor> {
    fn run<T: Copy>(mut totals: Vec<T>, updates: &[T], walk: FoldOrder, op: impl Fn(T, T) -> T) -> Result<Vec<T>> {
        walk(&mut |join, to, from, len| match join {
            Join::Together => {
                totals[to] = updates[from..from + len].iter().fold(totals[to], |total, &update| op(total, update))
            }
            Join::Apart => totals[to..].iter_mut().zip(&updates[from..from + len]).for_each(|(a, &b)| *a = op(*a, b)),
            Join::Onwards => (0..len).for_each(|at| totals[to + at] = op(totals[from + at], totals[to + at])),
        })?;
        Ok(totals)
    }
    fn stored<T: Stored + Copy>(
        totals: &Tensor,
        updates: &Tensor,
        walk: FoldOrder,
        op: impl Fn(T, T) -> T,
    ) -> Result<Tensor>
    where
        Vec<T>: Into<Data>,
    {
        Tensor::new(totals.element(), totals.shape(), run(totals.stored()?.to_vec(), updates.stored()?, walk, op)?)
    }
    fn wide<L: Lane>(totals: &Tensor, updates: &Tensor, walk: FoldOrder, op: &dyn Fn(L, L) -> L) -> Result<Tensor> {
        let values = run(totals.lanes().into_owned(), &updates.lanes(), walk, op)?;
        Tensor::from_lanes(totals.element(), totals.shape(), &values)
    }
    same_dtype(totals, updates)?;
    let dtype = totals.dtype();
    let undefined = || op.undefined_for(dtype);
    match dtype {
        DType::Float(_) if let (Binary::Add, Some(half)) = (op, super::accumulators::narrow()) => {
            let format = half.format();
            wide(totals, updates, walk, &|a: f64, b| format.round(a + b))
        }
        DType::F32 => match (op, op.on_float().ok_or_else(undefined)?) {
            (Binary::Add, _) => stored(totals, updates, walk, |a: f32, b| a + b),
            (Binary::Max, _) => stored(totals, updates, walk, maximum_f32),
            (Binary::MaxOrFirst, _) => stored(totals, updates, walk, |a: f32, b| if b > a { b } else { a }),
            (_, function) => stored(totals, updates, walk, |a: f32, b| function(a.into(), b.into()) as f32),
        },
        DType::Float(kind) => {
            let (format, function) = (FloatFormat::of(kind), op.on_float().ok_or_else(undefined)?);
            wide(totals, updates, walk, &|a, b| format.round(function(a, b)))
        }
        DType::Complex(kind) => {
            let (format, function) = (FloatFormat::of(kind), op.on_complex().ok_or_else(undefined)?);
            let round = |z: Complex| Complex::new(format.round(z.re), format.round(z.im));
            wide(totals, updates, walk, &|a, b| round(function(a, b)))
        }
        DType::String => Err(undefined()),
        // What a quantized mean takes.
        DType::I32 if op == Binary::Add => stored(totals, updates, walk, i32::wrapping_add),
        _ => {
            let function = op.on_integer().ok_or_else(undefined)?;
            wide(totals, updates, walk, &|a, b| dtype.wrap(function(a, b, dtype)))
        }
    }
}

/// The scalar that leaves the other operand of `op` as it is.
fn identity(op: Binary, dtype: DType) -> Result<Tensor> {
    match op {
        Binary::Add | Binary::Or | Binary::Xor => Tensor::zeros(dtype, &[]),
        Binary::Mul => Tensor::from_ints(dtype, &[], &[1]),
        Binary::And => Tensor::from_ints(dtype, &[], &[-1]),
        Binary::Max if dtype == DType::Bool => Tensor::zeros(dtype, &[]),
        Binary::Max => Tensor::from_floats(dtype, &[], &[f64::NEG_INFINITY]),
        Binary::Min => Tensor::from_floats(dtype, &[], &[f64::INFINITY]),
        _ => Err(op.undefined_for(dtype)),
    }
}

/// Removes `axes` by an associative `op`. Each result starts from the scalar `init`, or from the identity of `op`.
pub(crate) fn reduce(op: Binary, tensor: &Tensor, axes: &[usize], init: Option<&Tensor>) -> Result<Tensor> {
    let kept = other_axes(axes, tensor.rank())?;
    let shape: Shape = kept.iter().map(|&axis| tensor.shape()[axis]).collect();
    let mut rows = transpose(tensor, &[&kept[..], &other_axes(&kept, tensor.rank())?].concat())?;
    let results = room_for(&shape, tensor.dtype())?;
    let mut len = tensor.len() / results.max(1);
    while len > IN_ORDER {
        // A block starts from its first element, as a type without infinities has no identity of a maximum.
        let blocks = len.div_ceil(IN_ORDER);
        let within = |block: usize| block % blocks * IN_ORDER;
        let starts: Vec<usize> = (0..results * blocks).map(|block| block / blocks * len + within(block)).collect();
        rows = fold(op, &take(&rows, &starts, 1, &[results, blocks])?, &rows, &|combine| {
            starts.iter().enumerate().try_for_each(|(block, start)| {
                combine(Join::Together, block, start + 1, IN_ORDER.min(len - within(block)) - 1);
                effort::check()
            })
        })?;
        len = blocks;
    }
    let init = init.map_or_else(|| identity(op, tensor.dtype()), |init| init.reshaped(&[]))?;
    fold(op, &broadcast_to(&init, &shape)?, &rows, &|combine| {
        (0..results).for_each(|row| combine(Join::Together, row, row * len, len));
        Ok(())
    })
}

/// One window for each axis. Each result starts from the scalar `init`, which also fills the padding.
pub(crate) fn reduce_window(op: Binary, tensor: &Tensor, windows: &[Window], init: &Tensor) -> Result<Tensor> {
    let whole = windows.iter().rev().take_while(|&&window| window == Window::default()).count();
    ensure!(windows.len() == tensor.rank(), "the window has {} axes for {}", windows.len(), tensor.type_text());
    let (sliding, channels) = tensor.shape().split_at(tensor.rank() - whole);
    let (windows, run) = (Windows::new(sliding, &windows[..sliding.len()])?, count(channels));
    let (init, padding) = (init.reshaped(&[])?, tensor.len());
    let source = concatenate(&[&tensor.reshaped(&[padding])?, &broadcast_to(&init, &[run])?], 0)?;
    fold(op, &broadcast_to(&init, &[windows.output(), channels].concat())?, &source, &|combine| {
        windows.for_each_tap(run, &mut |_, offsets| {
            for (position, offset) in offsets.into_iter().enumerate() {
                combine(Join::Apart, position * run, if offset == NOWHERE { padding } else { offset * run }, run);
            }
            Ok(())
        })
    })
}

/// Running totals along `axis`. If `exclusive`, each leaves out its own element.
pub(crate) fn cumulative(op: Binary, tensor: &Tensor, axis: usize, exclusive: bool, reverse: bool) -> Result<Tensor> {
    other_axes(&[axis], tensor.rank())?;
    let mut totals = tensor.retyped(tensor.dtype())?;
    if tensor.is_empty() {
        return Ok(totals);
    }
    if exclusive {
        let mut shift = vec![[0; 3]; tensor.rank()];
        shift[axis] = if reverse { [-1, 1, 0] } else { [1, -1, 0] };
        totals = pad(&totals, &identity(op, tensor.dtype())?, &shift)?;
    }
    let (len, run) = (tensor.shape()[axis], count(&tensor.shape()[axis + 1..]));
    fold(op, &totals, &totals, &|combine| {
        (0..tensor.len()).step_by(len * run).try_for_each(|start| {
            let at = |index: usize| start + run * if reverse { len - 1 - index } else { index };
            (1..len).for_each(|index| combine(Join::Onwards, at(index), at(index - 1), run));
            effort::check()
        })
    })
}
