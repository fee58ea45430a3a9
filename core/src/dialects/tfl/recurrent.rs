//! LSTMs, plain recurrent layers and SVDF.
//!
//! A state operand is a variable of the runtime, which the op updates in place. Where the IR has a constant for it,
//! that is a placeholder: the state starts from real zero, and lasts from one execution of the op to the next.

use super::{FUSED, dynamic_range, fused_bounds, has_no_quantized_values};
use crate::dialects::op::*;
use crate::dialects::quant::is_constant;
use crate::kernels::array;
use crate::kernels::nn::recurrent::{
    Activation, FloatLstm, IntegerLstm, Lstm, LstmGate, RecurrentCell, Rnn, Svdf, scan,
};

pub(super) const OPS: &[OpDef] = &[
    OpDef::many("basic_lstm", basic_lstm).only_if(has_no_quantized_values),
    OpDef::many("bidirectional_sequence_lstm", bidirectional_lstm),
    OpDef::one("lstm", |cx| lstm(cx, ONE_WAY, true)),
    OpDef::one("svdf", svdf),
    OpDef::one("unidirectional_sequence_lstm", |cx| lstm(cx, ONE_WAY, cx.flag("time_major")?)),
    OpDef::one("unidirectional_sequence_rnn", rnn),
];

/// Where the operands of one direction of an LSTM begin.
#[derive(Clone, Copy)]
struct LstmDirection {
    weights: usize,
    state: usize,
    gains: Option<usize>,
    is_backward: bool,
}

const ONE_WAY: LstmDirection = LstmDirection { weights: 1, state: 18, gains: Some(20), is_backward: false };
const FORWARD: LstmDirection = LstmDirection { weights: 1, state: 35, gains: None, is_backward: false };
const BACKWARD: LstmDirection = LstmDirection { weights: 18, state: 37, gains: None, is_backward: true };

const INTERMEDIATES: [&str; 5] = [
    "input_to_input_intermediate",
    "input_to_forget_intermediate",
    "input_to_cell_intermediate",
    "input_to_output_intermediate",
    "effective_hidden_scale_intermediate",
];

/// The variable behind a state operand, if that is a placeholder.
fn variable(cx: &mut Cx, operand: usize) -> Option<ResourceId> {
    let name = format!("operand {operand} of op {} at line {}", cx.op.id().index(), cx.op.line());
    cx.op.operand(operand).is_some_and(is_constant).then(|| cx.world.resource("state", &name, || Datum::None))
}

fn state(cx: &mut Cx, operand: usize) -> Result<Tensor> {
    let given = cx.tensor(operand)?;
    match variable(cx, operand).map(|id| cx.world.read(id)) {
        None => Ok(given.clone()),
        Some(Datum::None) => kernels::broadcast_to(&array::real_zero(given)?, given.shape())?.retyped(given.element()),
        Some(kept) => kept.tensor().cloned(),
    }
}

/// Runs a cell over the first operand, and keeps its state for the operands from `first_state` on.
fn run(
    cx: &mut Cx,
    cell: &mut dyn RecurrentCell,
    first_state: usize,
    is_time_major: bool,
    is_backward: bool,
) -> Result<Tensor> {
    let output = scan(cell, cx.tensor(0)?, i64::from(!is_time_major), is_backward)?;
    for (operand, value) in (first_state..).zip(cell.state()?) {
        if let Some(id) = variable(cx, operand) {
            cx.world.write(id, value.into());
        }
    }
    Ok(output)
}

/// For a cell that computes in floats.
fn activation(cx: &Cx) -> Result<Activation> {
    if cx.tensor(0)?.dtype() != DType::F32 {
        return Err(unsupported!("this recurrent layer on {}", cx.tensor(0)?.element()));
    }
    if cx.text_or(FUSED, "NONE")? == "TANH" { Ok(Activation::Tanh) } else { fused_bounds(cx).map(Activation::Clamp) }
}

fn lstm(cx: &mut Cx, direction: LstmDirection, is_time_major: bool) -> Result<Tensor> {
    if cx.text_or("kernel_type", "FULL")? != "FULL" {
        return Err(unsupported!("an LSTM whose kernel type is not FULL"));
    }
    let (hidden, cell) = (state(cx, direction.state)?, state(cx, direction.state + 1)?);
    let (first, is_diagonal) = (direction.weights, cx.flag("diagonal_recurrent_tensors")?);
    let gate = |index: usize, peephole: Option<usize>| -> Result<LstmGate> {
        let recurrent = cx.tensor(first + 4 + index)?;
        Ok(LstmGate {
            input: cx.tensor(first + index)?,
            recurrent: if is_diagonal { diagonal_matrix(recurrent)? } else { recurrent.clone() },
            peephole: peephole.map_or(Ok(None), |peephole| cx.optional(first + 8 + peephole))?,
            bias: cx.optional(first + 11 + index)?,
            gains: direction.gains.map_or(Ok(None), |gains| cx.optional(gains + index))?,
        })
    };
    let lstm = Lstm {
        input_gate: cx.optional(first)?.map(|_| gate(0, Some(0))).transpose()?,
        forget_gate: gate(1, Some(1))?,
        cell_gate: gate(2, None)?,
        output_gate: gate(3, Some(2))?,
        projection: cx.optional(first + 15)?.zip(Some(cx.optional(first + 16)?)),
        cell_clip: cx.float_or("cell_clip", 0.0)? as f32,
        projection_clip: cx.float_or("proj_clip", 0.0)? as f32,
        is_time_major,
        hidden,
        cell,
    };
    let input = cx.tensor(0)?;
    let mut cell: Box<dyn RecurrentCell> = if input.quant().is_none() {
        Box::new(FloatLstm::new(&lstm, activation(cx)?, dynamic_range(cx)?)?)
    } else if cx.text_or(FUSED, "TANH")? == "TANH" {
        let intermediates = INTERMEDIATES.map(|name| Element::of(cx.find(name)?.as_type()?));
        Box::new(IntegerLstm::new(&lstm, input.element(), &intermediates)?)
    } else {
        return Err(unsupported!("a quantized LSTM whose activation is not TANH"));
    };
    run(cx, &mut *cell, direction.state, is_time_major, direction.is_backward)
}

fn diagonal_matrix(diagonal: &Tensor) -> Result<Tensor> {
    let (size, reals) = (diagonal.len(), crate::tensor::quant::dequantize(diagonal)?);
    let spread = kernels::pad(&reals.reshaped(&[size])?, &array::real_zero(&reals)?, &[[0, 0, size as i64]])?;
    spread.reshaped(&[size, size])
}

fn bidirectional_lstm(cx: &mut Cx) -> Result<Values> {
    const AUXILIARY_INPUT: usize = 39;
    if cx.optional(AUXILIARY_INPUT)?.is_some_and(|input| !input.is_empty()) {
        return Err(unsupported!("a bidirectional LSTM with an auxiliary input"));
    }
    let is_time_major = cx.flag("time_major")?;
    let (forward, backward) = (lstm(cx, FORWARD, is_time_major)?, lstm(cx, BACKWARD, is_time_major)?);
    if !cx.flag("merge_outputs")? {
        return Ok(values![forward.into(), backward.into()]);
    }
    let mut results = values![kernels::concatenate(&[&forward, &backward], forward.rank() - 1)?.into()];
    results.resize(cx.op.results().len().max(1), Datum::None);
    Ok(results)
}

/// Takes the input, the last output, the weights of all four gates, their biases, and the cell. It also gives its
/// two workspaces: the joined inputs, and the gates before their activations.
fn basic_lstm(cx: &mut Cx) -> Result<Values> {
    if cx.text_or(FUSED, "TANH")? != "TANH"
        || cx.float_or("cell_clip", 0.0)? != 0.0
        || cx.float_or("proj_clip", 0.0)? != 0.0
    {
        return Err(unsupported!("a basic LSTM with clipping, or whose activation is not TANH"));
    }
    let joined = kernels::concatenate(&[cx.tensor(0)?, cx.tensor(1)?], 1)?;
    let products = kernels::matmul(&joined, &kernels::transpose(cx.tensor(2)?, &[1, 0])?, joined.dtype())?;
    let sums = kernels::binary(Binary::Add, &products, cx.tensor(3)?)?;
    let gates = array::split_evenly(&sums, -1, 4)?;
    let gated = |gate: usize, value: &Tensor| {
        kernels::binary(Binary::Mul, &kernels::unary(Unary::Logistic, &gates[gate])?, value)
    };
    let cell =
        kernels::binary(Binary::Add, &gated(0, &kernels::unary(Unary::Tanh, &gates[1])?)?, &gated(2, cx.tensor(4)?)?)?;
    Ok([gated(3, &kernels::unary(Unary::Tanh, &cell)?)?, cell, joined, sums].into_iter().map(Datum::from).collect())
}

fn rnn(cx: &mut Cx) -> Result<Tensor> {
    let operands = [cx.tensor(1)?, cx.tensor(2)?, cx.tensor(3)?, &state(cx, 4)?];
    let mut cell = Rnn::new(operands, activation(cx)?, dynamic_range(cx)?)?;
    run(cx, &mut cell, 4, cx.flag("time_major")?, false)
}

fn svdf(cx: &mut Cx) -> Result<Tensor> {
    let operands = [cx.tensor(1)?, cx.tensor(2)?, &state(cx, 4)?];
    let mut cell = Svdf::new(operands, cx.optional(3)?, cx.size("rank")?, activation(cx)?, dynamic_range(cx)?)?;
    run(cx, &mut cell, 4, true, false)
}
