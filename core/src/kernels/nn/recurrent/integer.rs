//! The LSTM with 8-bit inputs, weights and outputs, and with 16-bit gates and cell state.

use super::{Lstm, LstmGate, RecurrentCell, expect_batch};
use crate::kernels::effort;
use crate::kernels::fixed_point::{Multiplier, Q15, inverse_sqrt, round_shift};
use crate::kernels::nn::affine::Affine;
use crate::tensor::{DType, Element, Result, Tensor, ensure, unsupported};

/// Gates enter their activations with this many whole bits.
const GATE_BITS: i32 = 3;

/// Weights, and the factor from their products to the scale of the sums.
struct ScaledWeights {
    weights: Vec<i32>,
    multiplier: Multiplier,
}

impl ScaledWeights {
    fn new(weights: &Tensor, from: f32, to: f32) -> Result<Self> {
        let affine = Affine::new(weights.element())?;
        Ok(Self { weights: affine.steps(weights), multiplier: Multiplier::new(affine.scale * from / to) })
    }

    /// The matrix times one row. A `bias` that is empty is zero.
    fn times(&self, row: &[i32], bias: &[i64]) -> impl Iterator<Item = i64> {
        self.weights.chunks(row.len()).enumerate().map(move |(index, weights)| {
            let sum: i64 = weights.iter().zip(row).map(|(&weight, &x)| i64::from(weight) * i64::from(x)).sum();
            self.multiplier.apply((sum + bias.get(index).copied().unwrap_or(0)) as i32).into()
        })
    }
}

struct IntegerGate {
    input: ScaledWeights,
    recurrent: ScaledWeights,
    peephole: Option<ScaledWeights>,
    /// With the variance that stands in for none.
    gains: Option<(ScaledWeights, i32)>,
    bias: Vec<i64>,
}

fn stored_bias(bias: Option<&Tensor>) -> Result<Vec<i64>> {
    match bias {
        Some(bias) if bias.dtype() != DType::I32 => {
            Err(unsupported!("a bias of {} in a quantized LSTM", bias.element()))
        }
        _ => Ok(bias.map(|bias| bias.ints().into_owned()).unwrap_or_default()),
    }
}

impl IntegerGate {
    /// `scales` are those of the input, the output and the cell. Only a normalized gate has a scale of its own.
    fn new(gate: &LstmGate, scales: [f32; 3], own: Option<&Element>, lstm: &Lstm) -> Result<Self> {
        let [batch, cells, outputs] = lstm.sizes()?;
        let scale = match (gate.gains, own) {
            (None, _) => 0.5f32.powi(15 - GATE_BITS),
            (Some(_), Some(own)) => Affine::new(own)?.scale,
            (Some(_), None) => return Err(unsupported!("a normalized gate without a quantized intermediate type")),
        };
        let gains = |gains: &Tensor| -> Result<_> {
            Ok((ScaledWeights::new(gains, 1.0, 1.0)?, ((10000.0 * Affine::new(gains.element())?.scale) as i32).max(1)))
        };
        // The runtime lays these over the flattened cells with the output's width, which a projection makes another.
        let peephole = |weights: &Tensor| {
            if outputs > cells {
                return Err(unsupported!("quantized peepholes with a projection that widens"));
            }
            let ScaledWeights { mut weights, multiplier } = ScaledWeights::new(weights, scales[2], scale)?;
            weights.truncate(outputs);
            weights.resize(if lstm.is_time_major { outputs } else { cells }, 0);
            Ok(ScaledWeights { weights: weights.repeat(batch), multiplier })
        };
        Ok(Self {
            input: ScaledWeights::new(gate.input, scales[0], scale)?,
            recurrent: ScaledWeights::new(&gate.recurrent, scales[1], scale)?,
            peephole: gate.peephole.map(peephole).transpose()?,
            gains: gate.gains.map(gains).transpose()?,
            bias: stored_bias(gate.bias)?,
        })
    }

    /// One row, before its activation. Each term saturates as it is added.
    fn of(&self, row: usize, input: &[i32], hidden: &[i32], cell: &[i32]) -> Vec<i64> {
        let terms = self.input.times(input, if self.gains.is_some() { &[] } else { &self.bias });
        let add = |(first, second): (i64, i64)| Q15.saturate(Q15.saturate(first) + second);
        let mut sums: Vec<i64> = terms.zip(self.recurrent.times(hidden, &[])).map(add).collect();
        if let Some(ScaledWeights { weights, multiplier }) = &self.peephole {
            for ((sum, weight), &cell) in sums.iter_mut().zip(weights.iter().skip(row * cell.len())).zip(cell) {
                *sum = Q15.saturate(*sum + i64::from(multiplier.apply(weight.saturating_mul(cell))));
            }
        }
        if let Some((gains, least_variance)) = &self.gains {
            self.normalize(&mut sums, gains, *least_variance);
        }
        sums
    }

    /// Works with 10 extra bits of fraction.
    fn normalize(&self, sums: &mut [i64], gains: &ScaledWeights, least_variance: i32) {
        let size = sums.len() as i64;
        let mean = sums.iter().sum::<i64>() * 1024 / size;
        let variance = (sums.iter().map(|x| x * x).sum::<i64>() * ((1 << 20) / size) - mean * mean) / (1 << 20);
        let inverse = inverse_sqrt(if variance < 1 { least_variance } else { variance as i32 });
        for (index, (sum, &gain)) in sums.iter_mut().zip(&gains.weights).enumerate() {
            let normal = i64::from(inverse.apply((1024 * *sum - mean) as i32));
            let scaled = round_shift(normal * i64::from(gain) + self.bias.get(index).copied().unwrap_or(0), 10);
            *sum = Q15.saturate(gains.multiplier.shifted(15 - GATE_BITS).apply(scaled as i32).into());
        }
    }
}

pub(crate) struct IntegerLstm {
    input_gate: Option<IntegerGate>,
    /// The forget, cell and output gates.
    gates: [IntegerGate; 3],
    projection: Option<(ScaledWeights, Vec<i64>)>,
    /// The types of the input, of the output before any projection, of the output, and of the cell.
    types: [Affine; 4],
    /// The cell's scale is two to this power.
    cell_exponent: i32,
    cell_clip: i64,
    /// Steps from real zero.
    hidden: Vec<i32>,
    cell: Vec<i32>,
    sizes: [usize; 3],
}

impl IntegerLstm {
    /// `intermediates` are the types of the input, forget, cell and output gates, and of the unprojected output.
    pub(crate) fn new(lstm: &Lstm, input: &Element, intermediates: &[Option<Element>; 5]) -> Result<Self> {
        let (sizes, input) = (lstm.sizes()?, Affine::new(input)?);
        let (mut output, cell) = (Affine::new(lstm.hidden.element())?, Affine::new(lstm.cell.element())?);
        let unprojected =
            intermediates[4].as_ref().ok_or_else(|| unsupported!("a quantized LSTM without intermediate types"));
        let mut unprojected = Affine::new(unprojected?)?;
        // Before a projection the runtime negates the zero point, which shows only in where values saturate.
        if lstm.projection.is_some() {
            unprojected.zero = -unprojected.zero;
        }
        if [&input, &unprojected, &output, &cell].map(Affine::dtype) != [DType::I8, DType::I8, DType::I8, DType::I16] {
            return Err(unsupported!("a quantized LSTM other than that from i8 to i8 with a cell of i16"));
        }
        let cell_exponent = cell.scale.log2().round() as i32;
        let is_power = (cell.scale.log2() - cell_exponent as f32).abs() < 1e-3 && (-15..=-9).contains(&cell_exponent);
        ensure!(is_power && cell.zero == 0, "the cell's scale must be a power of two from 2^-15 to 2^-9, around zero");
        let scales = [input.scale, output.scale, 2f32.powi(cell_exponent)];
        let gate = |gate: &LstmGate, index: usize| IntegerGate::new(gate, scales, intermediates[index].as_ref(), lstm);
        let project = |(weights, bias)| -> Result<_> {
            Ok((ScaledWeights::new(weights, unprojected.scale, output.scale)?, stored_bias(bias)?))
        };
        let projection = lstm.projection.map(project).transpose()?;
        // The runtime clips the stored integers, whatever their zero point.
        if let (Some(_), clip @ 1..) = (&projection, (lstm.projection_clip / output.scale) as i8) {
            (output.least, output.most) = ((-clip).into(), clip.into());
        }
        Ok(Self {
            input_gate: lstm.input_gate.as_ref().map(|input_gate| gate(input_gate, 0)).transpose()?,
            gates: [gate(&lstm.forget_gate, 1)?, gate(&lstm.cell_gate, 2)?, gate(&lstm.output_gate, 3)?],
            projection,
            cell_exponent,
            cell_clip: ((lstm.cell_clip / cell.scale) as i16).into(),
            hidden: output.steps(&lstm.hidden),
            cell: cell.steps(&lstm.cell),
            types: [input, unprojected, output, cell],
            sizes,
        })
    }
}

impl RecurrentCell for IntegerLstm {
    fn step(&mut self, input: &Tensor) -> Result<Tensor> {
        let Self { gates: [forget_gate, cell_gate, output_gate], types: [from, unprojected, output, _], .. } = &*self;
        let [batch, cells, outputs] = self.sizes;
        let depth = cell_gate.input.weights.len() / cells;
        expect_batch(input, batch, depth)?;
        effort::spend(&[batch, 4 * cells, depth + outputs, 2])?;
        let logistic = |sum: i64| Q15.logistic(sum, GATE_BITS);
        let to_output = Multiplier::new((0.5f64.powi(30) / f64::from(unprojected.scale)) as f32);
        let (mut next_hidden, mut next_cell) = (Vec::new(), self.cell.clone());
        let rows = self.hidden.chunks(outputs).zip(next_cell.chunks_mut(cells));
        for (row, (input, (hidden, cell))) in from.steps(input).chunks(depth).zip(rows).enumerate() {
            let admitted = self.input_gate.as_ref().map(|gate| gate.of(row, input, hidden, cell));
            let (kept, offered) = (forget_gate.of(row, input, hidden, cell), cell_gate.of(row, input, hidden, cell));
            for (index, cell) in cell.iter_mut().enumerate() {
                let kept = logistic(kept[index]);
                let admitted = admitted.as_ref().map_or(32767 - kept, |gate| logistic(gate[index]));
                let added = round_shift(admitted * Q15.tanh(offered[index], GATE_BITS), 30 + self.cell_exponent);
                let sum = Q15.saturate(round_shift(kept * i64::from(*cell), 15) + added);
                *cell = if self.cell_clip > 0 { sum.clamp(-self.cell_clip, self.cell_clip) } else { sum } as i32;
            }
            let show = |(&shown, &cell): (&i64, &i32)| {
                let product = logistic(shown) * Q15.tanh(cell.into(), 15 + self.cell_exponent);
                unprojected.store(to_output.apply(product as i32))
            };
            let shown = output_gate.of(row, input, hidden, cell);
            let stored = shown.iter().zip(&*cell).map(show);
            match &self.projection {
                Some((weights, bias)) => {
                    let steps: Vec<i32> = stored.map(|stored| stored - unprojected.zero).collect();
                    next_hidden.extend(weights.times(&steps, bias).map(|sum| output.store(sum as i32) - output.zero));
                }
                None => next_hidden.extend(stored.map(|stored| stored - output.zero)),
            }
        }
        let result = output.tensor(&[batch, outputs], &next_hidden);
        (self.hidden, self.cell) = (next_hidden, next_cell);
        result
    }

    fn state(&self) -> Result<Vec<Tensor>> {
        let ([.., output, cell], [batch, cells, outputs]) = (&self.types, self.sizes);
        Ok(vec![output.tensor(&[batch, outputs], &self.hidden)?, cell.tensor(&[batch, cells], &self.cell)?])
    }
}
