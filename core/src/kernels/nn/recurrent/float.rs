//! Cells whose state is in floats. Their weights may be quantized, as in a dynamic-range model.

use super::{Lstm, LstmGate, RecurrentCell, expect_batch};
use crate::kernels::nn::{Bounds, Form, Layer, Range, Weights};
use crate::tensor::quant::dequantize;
use crate::tensor::{DType, Result, Tensor, ensure, invalid};

#[derive(Clone, Copy)]
pub(crate) enum Activation {
    Clamp(Bounds),
    Tanh,
}

impl Activation {
    fn of(self, x: f32) -> f32 {
        match self {
            Self::Clamp(Bounds::NONE) => x,
            // Unlike other layers, these turn a NaN into the lower bound.
            Self::Clamp(Bounds(low, high)) => x.max(low).min(high),
            Self::Tanh => x.tanh(),
        }
    }
}

fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

fn clip(x: f32, bound: f32) -> f32 {
    if bound > 0.0 { x.clamp(-bound, bound) } else { x }
}

fn reals(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(dequantize(tensor)?.f32s().into_owned())
}

fn matrix(values: &[f32], columns: usize) -> Result<Tensor> {
    Tensor::new(DType::F32, &[values.len() / columns, columns], values.to_vec())
}

/// A matrix of weights that rows of floats are multiplied by.
struct Linear {
    layer: Layer,
    depth: usize,
    features: usize,
}

impl Linear {
    fn new(filter: &Tensor, bias: Option<&Tensor>, range: Range) -> Result<Self> {
        let &[features, depth] = filter.shape() else { return Err(invalid!("{} is not a matrix", filter.type_text())) };
        let weights = Weights { form: Form::Dense(range), filter, axes: &[1, 0], bias, bounds: Bounds::NONE };
        Ok(Self {
            layer: Layer::new(&weights, &Tensor::zeros(DType::F32, &[0, depth])?, &DType::F32.into())?,
            depth,
            features,
        })
    }

    fn of(&self, rows: &[f32]) -> Result<Vec<f32>> {
        reals(&self.layer.apply_to_rows(&matrix(rows, self.depth)?)?)
    }
}

/// The weighted sum of an input and of the last output.
struct Mixer {
    input: Linear,
    recurrent: Linear,
}

impl Mixer {
    fn of(&self, input: &Tensor, hidden: &[f32]) -> Result<Vec<f32>> {
        expect_batch(input, hidden.len() / self.recurrent.depth, self.input.depth)?;
        Ok(self.input.of(&input.f32s())?.iter().zip(self.recurrent.of(hidden)?).map(|(a, b)| a + b).collect())
    }
}

struct FloatGate {
    mixer: Mixer,
    /// These three are empty where the gate has none.
    peephole: Vec<f32>,
    gains: Vec<f32>,
    bias: Vec<f32>,
}

impl FloatGate {
    fn new(gate: &LstmGate, range: Range) -> Result<Self> {
        let vector = |tensor: Option<&Tensor>| tensor.map_or(Ok(Vec::new()), reals);
        let mixer = Mixer {
            input: Linear::new(gate.input, None, range)?,
            recurrent: Linear::new(&gate.recurrent, None, range)?,
        };
        Ok(Self { mixer, peephole: vector(gate.peephole)?, gains: vector(gate.gains)?, bias: vector(gate.bias)? })
    }

    fn of(&self, input: &Tensor, hidden: &[f32], cell: &[f32]) -> Result<Vec<f32>> {
        let (mut sums, cells) = (self.mixer.of(input, hidden)?, self.mixer.input.features);
        for (row, cell) in sums.chunks_mut(cells).zip(cell.chunks(cells)) {
            row.iter_mut().zip(cell).zip(&self.peephole).for_each(|((sum, cell), weight)| *sum += cell * weight);
            let mean = row.iter().sum::<f32>() / cells as f32;
            let deviation = (row.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / cells as f32 + 1e-8).sqrt();
            row.iter_mut().zip(&self.gains).for_each(|(sum, gain)| *sum = (*sum - mean) / deviation * gain);
            row.iter_mut().zip(&self.bias).for_each(|(sum, bias)| *sum += bias);
        }
        Ok(sums)
    }
}

pub(crate) struct FloatLstm {
    input_gate: Option<FloatGate>,
    /// The forget, cell and output gates.
    gates: [FloatGate; 3],
    projection: Option<Linear>,
    activation: Activation,
    cell_clip: f32,
    projection_clip: f32,
    hidden: Vec<f32>,
    cell: Vec<f32>,
    cells: usize,
    outputs: usize,
}

impl FloatLstm {
    pub(crate) fn new(lstm: &Lstm, activation: Activation, range: Range) -> Result<Self> {
        let ([_, cells, outputs], gate) = (lstm.sizes()?, |gate: &LstmGate| FloatGate::new(gate, range));
        Ok(Self {
            input_gate: lstm.input_gate.as_ref().map(gate).transpose()?,
            gates: [gate(&lstm.forget_gate)?, gate(&lstm.cell_gate)?, gate(&lstm.output_gate)?],
            projection: lstm.projection.map(|(weights, bias)| Linear::new(weights, bias, range)).transpose()?,
            activation,
            cell_clip: lstm.cell_clip,
            projection_clip: lstm.projection_clip,
            hidden: reals(&lstm.hidden)?,
            cell: reals(&lstm.cell)?,
            cells,
            outputs,
        })
    }
}

impl RecurrentCell for FloatLstm {
    fn step(&mut self, input: &Tensor) -> Result<Tensor> {
        let Self { gates: [forget_gate, cell_gate, output_gate], hidden, cell, activation, .. } = self;
        let admitted = self.input_gate.as_ref().map(|gate| gate.of(input, hidden, cell)).transpose()?;
        let (kept, offered) = (forget_gate.of(input, hidden, cell)?, cell_gate.of(input, hidden, cell)?);
        for (index, cell) in cell.iter_mut().enumerate() {
            let kept = logistic(kept[index]);
            let admitted = admitted.as_ref().map_or(1.0 - kept, |gate| logistic(gate[index]));
            *cell = clip(*cell * kept + admitted * activation.of(offered[index]), self.cell_clip);
        }
        let shown = output_gate.of(input, hidden, cell)?;
        *hidden = shown.iter().zip(&*cell).map(|(&shown, &cell)| logistic(shown) * activation.of(cell)).collect();
        if let Some(projection) = &self.projection {
            *hidden = projection.of(hidden)?.iter().map(|&x| clip(x, self.projection_clip)).collect();
        }
        matrix(hidden, self.outputs)
    }

    fn state(&self) -> Result<Vec<Tensor>> {
        Ok(vec![matrix(&self.hidden, self.outputs)?, matrix(&self.cell, self.cells)?])
    }
}

pub(crate) struct Rnn {
    mixer: Mixer,
    activation: Activation,
    hidden: Vec<f32>,
}

impl Rnn {
    /// Takes the input weights, the recurrent weights, the bias and the state.
    pub(crate) fn new(
        [input, recurrent, bias, hidden]: [&Tensor; 4],
        activation: Activation,
        range: Range,
    ) -> Result<Self> {
        let mixer =
            Mixer { input: Linear::new(input, Some(bias), range)?, recurrent: Linear::new(recurrent, None, range)? };
        let units = mixer.input.features;
        let fits = recurrent.shape() == [units, units] && hidden.len().is_multiple_of(units);
        ensure!(fits, "{} and a state of {} do not fit {units} units", recurrent.type_text(), hidden.type_text());
        Ok(Self { mixer, activation, hidden: reals(hidden)? })
    }
}

impl RecurrentCell for Rnn {
    fn step(&mut self, input: &Tensor) -> Result<Tensor> {
        self.hidden = self.mixer.of(input, &self.hidden)?.iter().map(|&sum| self.activation.of(sum)).collect();
        matrix(&self.hidden, self.mixer.input.features)
    }

    fn state(&self) -> Result<Vec<Tensor>> {
        Ok(vec![matrix(&self.hidden, self.mixer.input.features)?])
    }
}

/// Filters the input's features, remembers the last few results, and filters those over time.
pub(crate) struct Svdf {
    features: Linear,
    time: Vec<f32>,
    bias: Vec<f32>,
    activation: Activation,
    /// `[batch, filters, memory]`, the newest last.
    history: Vec<f32>,
}

impl Svdf {
    /// Takes the feature weights, the time weights and the state. Each unit sums `rank` filters.
    pub(crate) fn new(
        [features, time, history]: [&Tensor; 3],
        bias: Option<&Tensor>,
        rank: usize,
        activation: Activation,
        range: Range,
    ) -> Result<Self> {
        let features = Linear::new(features, None, range)?;
        let filters = features.features;
        let fits =
            matches!(*time.shape(), [rows, (1..)] if rows == filters) && history.len().is_multiple_of(time.len());
        ensure!(fits, "{} and a state of {} do not fit {filters} filters", time.type_text(), history.type_text());
        ensure!(filters.is_multiple_of(rank), "{filters} filters do not divide by a rank of {rank}");
        let bias = bias.map_or(Ok(vec![0.0; filters / rank]), reals)?;
        ensure!(bias.len() == filters / rank, "{} biases do not fit {} units", bias.len(), filters / rank);
        Ok(Self { features, time: reals(time)?, bias, activation, history: reals(history)? })
    }
}

impl RecurrentCell for Svdf {
    fn step(&mut self, input: &Tensor) -> Result<Tensor> {
        expect_batch(input, self.history.len() / self.time.len(), self.features.depth)?;
        let (memory, per_unit) = (self.time.len() / self.features.features, self.time.len() / self.bias.len());
        for (past, newest) in self.history.chunks_mut(memory).zip(self.features.of(&input.f32s())?) {
            past.rotate_left(1);
            past[memory - 1] = newest;
        }
        let units = self.history.chunks(per_unit).zip(self.time.chunks(per_unit).zip(&self.bias).cycle());
        let sums =
            units.map(|(past, (weights, bias))| past.iter().zip(weights).map(|(x, w)| x * w).sum::<f32>() + bias);
        matrix(&sums.map(|sum| self.activation.of(sum)).collect::<Vec<_>>(), self.bias.len())
    }

    fn state(&self) -> Result<Vec<Tensor>> {
        Ok(vec![matrix(&self.history, self.time.len())?])
    }
}
