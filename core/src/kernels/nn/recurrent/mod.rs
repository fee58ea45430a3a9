//! Recurrent layers. A cell takes one step, and [`scan`] takes it along a sequence.

mod float;
mod integer;

pub(crate) use float::{Activation, FloatLstm, Rnn, Svdf};
pub(crate) use integer::IntegerLstm;

use crate::kernels::{self, array};
use crate::tensor::{Result, Tensor, ensure, invalid, shape_text};

pub(crate) trait RecurrentCell {
    /// The output for `[batch, depth]`. The cell keeps its state.
    fn step(&mut self, input: &Tensor) -> Result<Tensor>;

    fn state(&self) -> Result<Vec<Tensor>>;
}

/// Steps along `time_axis` of a tensor of rank 3, and stacks the outputs along it. A matrix is one step.
pub(crate) fn scan(cell: &mut dyn RecurrentCell, input: &Tensor, time_axis: i64, is_backward: bool) -> Result<Tensor> {
    if input.rank() == 2 {
        return cell.step(input);
    }
    ensure!(input.rank() == 3 && !input.is_empty(), "{} is not a sequence", input.type_text());
    let ordered = |tensor: &Tensor| kernels::reverse(tensor, &[time_axis as usize][..usize::from(is_backward)]);
    let outputs =
        array::unstack(&ordered(input)?, time_axis)?.iter().map(|x| cell.step(x)).collect::<Result<Vec<_>>>()?;
    ordered(&array::stack(&outputs.iter().collect::<Vec<_>>(), time_axis)?)
}

pub(crate) struct LstmGate<'a> {
    pub input: &'a Tensor,
    pub recurrent: Tensor,
    pub peephole: Option<&'a Tensor>,
    pub bias: Option<&'a Tensor>,
    /// The gains of a layer normalization, which comes before the bias.
    pub gains: Option<&'a Tensor>,
}

pub(crate) struct Lstm<'a> {
    /// Without one, the cell admits as much as it forgets.
    pub input_gate: Option<LstmGate<'a>>,
    pub forget_gate: LstmGate<'a>,
    pub cell_gate: LstmGate<'a>,
    pub output_gate: LstmGate<'a>,
    /// Weights and a bias.
    pub projection: Option<(&'a Tensor, Option<&'a Tensor>)>,
    /// Zero is no clipping.
    pub cell_clip: f32,
    pub projection_clip: f32,
    /// The runtime steps the whole batch at once if so, and else each item alone.
    pub is_time_major: bool,
    pub hidden: Tensor,
    pub cell: Tensor,
}

impl Lstm<'_> {
    /// The sizes of the batch, the cell and the output, once all shapes are known to agree with them.
    fn sizes(&self) -> Result<[usize; 3]> {
        let (&[cells, depth], &[_, outputs]) = (self.cell_gate.input.shape(), self.cell_gate.recurrent.shape()) else {
            return Err(invalid!("the weights must be matrices"));
        };
        ensure!(cells > 0 && depth > 0 && outputs > 0, "the weights are empty");
        let fits = |tensor: &Tensor, shape: &[usize]| tensor.shape() == shape || [tensor.len()] == shape;
        let expect = |tensor: Option<&Tensor>, shape: &[usize]| match tensor.filter(|tensor| !fits(tensor, shape)) {
            Some(wrong) => Err(invalid!("expected {}, found {}", shape_text(shape), wrong.type_text())),
            None => Ok(()),
        };
        for gate in self.input_gate.iter().chain([&self.forget_gate, &self.cell_gate, &self.output_gate]) {
            expect(Some(gate.input), &[cells, depth])?;
            expect(Some(&gate.recurrent), &[cells, outputs])?;
            [gate.peephole, gate.bias, gate.gains].into_iter().try_for_each(|vector| expect(vector, &[cells]))?;
        }
        expect(self.projection.map(|(weights, _)| weights), &[outputs, cells])?;
        expect(self.projection.and_then(|(_, bias)| bias), &[outputs])?;
        ensure!(self.projection.is_some() || cells == outputs, "{cells} cells need a projection to {outputs} outputs");
        let batch = self.cell.len() / cells;
        let fits = self.cell.len() == batch * cells && self.hidden.len() == batch * outputs;
        ensure!(fits, "states of {} and {} do not fit the weights", self.hidden.type_text(), self.cell.type_text());
        Ok([batch, cells, outputs])
    }
}

fn expect_batch(input: &Tensor, batch: usize, depth: usize) -> Result<()> {
    ensure!(
        input.shape() == [batch, depth],
        "the state and weights need steps of {batch}x{depth}, not {}",
        input.type_text()
    );
    Ok(())
}
