//! `reduce`, `reduce_window` and `map`.

use std::sync::Arc;

use super::rounds::{Round, Rounds, common_shape, expect_results, finished, pick, promoted, shortcut};
use crate::dialects::op::*;
use crate::kernels::{IN_ORDER, NOWHERE, Windows, narrow_sums};
use crate::tensor::{count, room_for};

pub(super) const OPS: &[OpDef] =
    &[OpDef::control("map", map), OpDef::control("reduce", reduce), OpDef::control("reduce_window", reduce_window)];

/// The inputs and their initial values, in the types of the region.
fn inputs_and_inits(cx: &Cx) -> Result<(Vec<Tensor>, Vec<Tensor>)> {
    let operands = cx.tensors(0)?;
    let (inputs, inits) = operands.split_at(operands.len() / 2);
    common_shape(inputs)?;
    Ok((promoted(cx, 0, inputs)?, promoted(cx, 0, inits)?))
}

fn each(tensors: &[Tensor], change: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Vec<Tensor>> {
    tensors.iter().map(change).collect()
}

fn spread(inits: &[Tensor], shape: &[usize]) -> Result<Vec<Tensor>> {
    each(inits, |init| kernels::broadcast_to(&init.reshaped(&[])?, &[count(shape)]))
}

/// Whether the op adds up `len` narrow floats at a time, and so many that their order shows in the result. The
/// debugger does not step through those.
fn is_long_narrow_sum(cx: &Cx, input: &Tensor, len: usize) -> bool {
    let is_narrow = input.dtype().is_float() && input.dtype().bits() < 32 && !input.is_empty();
    is_narrow && len > narrow_sums::LEAST_BLOCK && shortcut(cx, 0, &|| usize::MAX) == Some(Some(Binary::Add))
}

fn reduce(cx: &mut Cx) -> Result<Next> {
    let (inputs, inits) = inputs_and_inits(cx)?;
    let (from, axes) = (inputs[0].shape(), cx.sizes("dimensions")?);
    let kept = kernels::other_axes(&axes, from.len())?;
    let shape: Shape = kept.iter().map(|&axis| from[axis]).collect();
    let rows = inputs[0].len() / count(&shape).max(1);
    if is_long_narrow_sum(cx, &inputs[0], rows) {
        return finished(cx, &[narrow_sums::sum(&inputs[0], &axes, &inits[0])?], &shape);
    }
    if let Some(Some(op)) = shortcut(cx, 0, &|| rows) {
        return finished(cx, &[kernels::reduce(op, &inputs[0], &axes, Some(&inits[0]))?], &shape);
    }
    let order = [kernels::other_axes(&kept, from.len())?, kept].concat();
    let inputs = each(&inputs, |input| kernels::transpose(input, &order))?;
    Reduction::new(inputs, spread(&inits, &shape)?, &shape, finished).start()
}

/// Folds the rows of its inputs into totals, first to last.
#[derive(Clone)]
pub(super) struct Reduction {
    inputs: Vec<Tensor>,
    totals: Vec<Tensor>,
    shape: Shape,
    rows: usize,
    next_row: usize,
    /// While there are many rows, a round joins each with its neighbour instead.
    is_halving: bool,
    finish: fn(&Cx, &[Tensor], &[usize]) -> Result<Next>,
}

impl Reduction {
    /// The totals are vectors, and each input is a whole number of rows of that length.
    pub(super) fn new(
        inputs: Vec<Tensor>,
        totals: Vec<Tensor>,
        shape: &[usize],
        finish: fn(&Cx, &[Tensor], &[usize]) -> Result<Next>,
    ) -> Self {
        let rows = inputs[0].len() / count(shape).max(1);
        Self { inputs, totals, shape: shape.into(), rows, next_row: 0, is_halving: false, finish }
    }

    fn rows(&self, rows: impl Iterator<Item = usize>) -> Result<Vec<Tensor>> {
        let width = count(&self.shape);
        let offsets: Vec<usize> = rows.map(|row| row * width).collect();
        each(&self.inputs, |input| kernels::take(input, &offsets, width, &[offsets.len() * width]))
    }
}

impl Rounds for Reduction {
    fn next(&mut self, cx: &Cx, results: Vec<Tensor>) -> Result<Round> {
        if self.is_halving {
            expect_results(&results, self.inputs.len())?;
            let odd = self.rows(self.rows / 2 * 2..self.rows)?;
            self.inputs = results
                .iter()
                .zip(&odd)
                .map(|(joined, odd)| kernels::concatenate(&[joined, odd], 0))
                .collect::<Result<_>>()?;
            self.rows = self.rows.div_ceil(2);
        } else if self.next_row > 0 {
            expect_results(&results, self.inputs.len())?;
            self.totals = results;
        }
        self.is_halving = self.rows > IN_ORDER;
        if self.is_halving {
            let [even, odd] = [0, 1].map(|parity| self.rows((0..self.rows / 2).map(|pair| 2 * pair + parity)));
            return Ok(Round::Apply(0, [even?, odd?].concat()));
        }
        if self.next_row == self.rows {
            return (self.finish)(cx, &self.totals, &self.shape).map(Round::Then);
        }
        self.next_row += 1;
        Ok(Round::Apply(0, [self.totals.clone(), self.rows(self.next_row - 1..self.next_row)?].concat()))
    }
}

pub(super) fn pool_windows(cx: &Cx) -> Result<Vec<Window>> {
    let names = ["window_strides", "base_dilations", "window_dilations"];
    super::windows(cx, &cx.sizes("window_dimensions")?, names, &cx.ints_or("padding", &[])?)
}

fn reduce_window(cx: &mut Cx) -> Result<Next> {
    let (inputs, inits) = inputs_and_inits(cx)?;
    let axes = pool_windows(cx)?;
    let windows = Windows::new(inputs[0].shape(), &axes)?;
    if is_long_narrow_sum(cx, &inputs[0], windows.taps()) {
        return finished(cx, &[narrow_sums::window_sums(&inputs[0], &axes, &inits[0])?], windows.output());
    }
    if let Some(Some(op)) = shortcut(cx, 0, &|| windows.taps()) {
        return finished(cx, &[kernels::reduce_window(op, &inputs[0], &axes, &inits[0])?], windows.output());
    }
    let with_padding = |(input, init): (&Tensor, &Tensor)| {
        kernels::concatenate(&[&input.reshaped(&[input.len()])?, &init.reshaped(&[1])?], 0)
    };
    let sources = inputs.iter().zip(&inits).map(with_padding).collect::<Result<_>>()?;
    Pool { sources, totals: spread(&inits, windows.output())?, windows: Arc::new(windows), tap: 0 }.start()
}

#[derive(Clone)]
struct Pool {
    /// Each input flattened, then its initial value, which is what the padding holds.
    sources: Vec<Tensor>,
    totals: Vec<Tensor>,
    windows: Arc<Windows>,
    tap: usize,
}

impl Rounds for Pool {
    fn next(&mut self, cx: &Cx, results: Vec<Tensor>) -> Result<Round> {
        if self.tap > 0 {
            expect_results(&results, self.totals.len())?;
            self.totals = results;
        }
        if self.tap == self.windows.taps() || self.totals[0].is_empty() {
            return finished(cx, &self.totals, self.windows.output()).map(Round::Then);
        }
        kernels::effort::spend(&[self.totals[0].len(), 2 * kernels::effort::ELEMENT])?;
        let mut offsets = self.windows.offsets(self.tap);
        offsets.iter_mut().filter(|offset| **offset == NOWHERE).for_each(|offset| *offset = self.sources[0].len() - 1);
        self.tap += 1;
        Ok(Round::Apply(0, [self.totals.clone(), pick(&self.sources, &offsets)?].concat()))
    }
}

fn map(cx: &mut Cx) -> Result<Next> {
    #[derive(Clone)]
    struct Map(Option<Vec<Tensor>>);
    impl Rounds for Map {
        fn next(&mut self, cx: &Cx, results: Vec<Tensor>) -> Result<Round> {
            match self.0.take() {
                Some(inputs) => Ok(Round::Apply(0, inputs)),
                None => finished(cx, &results, cx.tensor(0)?.shape()).map(Round::Then),
            }
        }
    }
    let inputs = cx.tensors(0)?;
    let shape = common_shape(&inputs)?;
    match room_for(shape, cx.result_dtype(0)?)? {
        0 => finished(cx, &[Tensor::zeros(cx.result_element(0)?, shape)?], shape),
        len => Map(Some(inputs.iter().map(|input| input.reshaped(&[len])).collect::<Result<_>>()?)).start(),
    }
}
