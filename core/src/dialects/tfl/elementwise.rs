//! Arithmetic, comparisons and activation functions.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::{has_no_quantized_values, quantized_result, result_bounds, unquantized};
use crate::dialects::op::*;
use crate::kernels::float_functions::{self, map_f32};
use crate::kernels::nn::{Affine, Bounds, activations, arithmetic};

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("abs", |cx| unary(cx, Unary::Abs, &activations::abs)),
    OpDef::one("add", |cx| binary(cx, Binary::Add)),
    OpDef::one("add_n", add_n).only_if(has_no_quantized_values),
    unquantized("atan2", "Atan2"),
    unquantized("bitwise_xor", "BitwiseXor"),
    unquantized("ceil", "Ceil"),
    unquantized("complex_abs", "ComplexAbs"),
    unquantized("cos", "Cos"),
    OpDef::one("div", |cx| binary(cx, Binary::Div)),
    OpDef::one("elu", |cx| tabulated(cx, &|x| if x < 0.0 { x.exp_m1() } else { x })),
    OpDef::one("equal", |cx| compare(cx, Predicate::Eq)),
    OpDef::one("exp", |cx| unary(cx, Unary::Exp, &|input, result| activations::tabulated(input, result, &f32::exp))),
    unquantized("floor", "Floor"),
    OpDef::one("floor_div", floor_divide).only_if(has_no_quantized_values),
    unquantized("floor_mod", "FloorMod"),
    OpDef::one("gelu", gelu),
    OpDef::one("greater", |cx| compare(cx, Predicate::Gt)),
    OpDef::one("greater_equal", |cx| compare(cx, Predicate::Ge)),
    OpDef::one("hard_swish", |cx| either(cx, &|x| x * (x + 3.0).clamp(0.0, 6.0) / 6.0, &activations::hard_swish)),
    unquantized("imag", "Imag"),
    OpDef::one("leaky_relu", leaky_relu),
    OpDef::one("less", |cx| compare(cx, Predicate::Lt)),
    OpDef::one("less_equal", |cx| compare(cx, Predicate::Le)),
    OpDef::one("log", |cx| unary(cx, Unary::Log, &activations::log)),
    unquantized("logical_and", "LogicalAnd"),
    unquantized("logical_not", "LogicalNot"),
    unquantized("logical_or", "LogicalOr"),
    OpDef::one("logistic", |cx| {
        unary(cx, Unary::Logistic, &|input, result| activations::sigmoid(input, false, result))
    }),
    OpDef::one("maximum", |cx| extreme(cx, Binary::MaxOrFirst)),
    OpDef::one("minimum", |cx| extreme(cx, Binary::MinOrFirst)),
    OpDef::one("mul", |cx| binary(cx, Binary::Mul)),
    unquantized("neg", "Neg"),
    OpDef::one("not_equal", |cx| compare(cx, Predicate::Ne)),
    OpDef::one("pow", power).only_if(has_no_quantized_values),
    OpDef::one("prelu", prelu),
    unquantized("real", "Real"),
    OpDef::one("relu", |cx| relu(cx, Bounds(0.0, f32::INFINITY))),
    OpDef::one("relu6", |cx| relu(cx, Bounds(0.0, 6.0))),
    OpDef::one("relu_0_to_1", |cx| relu(cx, Bounds(0.0, 1.0))),
    OpDef::one("relu_n1_to_1", |cx| relu(cx, Bounds(-1.0, 1.0))),
    unquantized("right_shift", "RightShift"),
    unquantized("round", "Round"),
    OpDef::one("rsqrt", |cx| unary(cx, Unary::Rsqrt, &activations::rsqrt)),
    unquantized("sign", "Sign"),
    unquantized("sin", "Sin"),
    OpDef::one("sqrt", |cx| unary(cx, Unary::Sqrt, &activations::sqrt)),
    unquantized("square", "Square"),
    OpDef::one("squared_difference", squared_difference),
    OpDef::one("sub", |cx| binary(cx, Binary::Sub)),
    OpDef::one("tanh", |cx| unary(cx, Unary::Tanh, &|input, result| activations::sigmoid(input, true, result))),
];

type Quantized<'a> = &'a dyn Fn(&Tensor, &Affine) -> Result<Tensor>;

fn unary(cx: &Cx, op: Unary, quantized: Quantized) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    quantized_result(cx)?.map_or_else(|| kernels::unary(op, input), |result| quantized(input, &result))
}

fn float_type(tensor: &Tensor) -> Result<DType> {
    match tensor.dtype() {
        dtype @ DType::Float(_) if dtype.bits() <= 32 => Ok(dtype),
        other => Err(unsupported!("this op on {other}")),
    }
}

fn either(cx: &Cx, real: &dyn Fn(f32) -> f32, quantized: Quantized) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    match quantized_result(cx)? {
        Some(result) => quantized(input, &result),
        None => Tensor::from_f32s(float_type(input)?, input.shape(), input.f32s().iter().map(|&x| real(x)).collect()),
    }
}

fn tabulated(cx: &Cx, function: &dyn Fn(f32) -> f32) -> Result<Tensor> {
    either(cx, function, &|input, result| activations::tabulated(input, result, function))
}

/// A table is made with the runtime's own `erfc` and `tanh`, as their last bit can decide an entry.
fn gelu(cx: &mut Cx) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let is_approximate = cx.flag("approximate")?;
    if let Some(result) = quantized_result(cx)? {
        let entry = |x| if is_approximate { approximate_gelu(x, f32::tanh) } else { exact_gelu(x, libm::erfcf) };
        return activations::tabulated(input, &result, &entry);
    }
    float_type(input)?;
    match is_approximate {
        true => map_f32(
            input,
            #[inline(always)]
            |x| approximate_gelu(x, float_functions::tanh),
        ),
        false => map_f32(
            input,
            #[inline(always)]
            |x| exact_gelu(x, float_functions::erfc),
        ),
    }
}

#[inline(always)]
fn exact_gelu(x: f32, erfc: impl Fn(f32) -> f32) -> f32 {
    0.5 * x * erfc(x * -FRAC_1_SQRT_2)
}

#[inline(always)]
fn approximate_gelu(x: f32, tanh: impl Fn(f32) -> f32) -> f32 {
    const SQRT_2_OVER_PI: f32 = (FRAC_2_SQRT_PI as f64 * std::f64::consts::FRAC_1_SQRT_2) as f32;
    0.5 * x * (1.0 + tanh(SQRT_2_OVER_PI * (x + 0.044715 * x * x * x)))
}

fn relu(cx: &Cx, bounds: Bounds) -> Result<Tensor> {
    match quantized_result(cx)? {
        Some(result) => activations::rectify(cx.tensor(0)?, 1.0, &result.bounded(bounds)),
        None => bounds.clamp(cx.tensor(0)?.clone()),
    }
}

fn leaky_relu(cx: &mut Cx) -> Result<Tensor> {
    let slope = cx.float("alpha")? as f32;
    either(cx, &|x| if x > 0.0 { x } else { x * slope }, &|input, result| activations::rectify(input, slope, result))
}

fn prelu(cx: &mut Cx) -> Result<Tensor> {
    let (input, slope) = (cx.tensor(0)?, cx.tensor(1)?);
    match quantized_result(cx)? {
        Some(result) => arithmetic::prelu(input, slope, &result),
        None => kernels::zip(input, slope, float_type(input)?, &|x: f64, slope| if x >= 0.0 { x } else { x * slope }),
    }
}

fn binary(cx: &Cx, op: Binary) -> Result<Tensor> {
    let bounds = result_bounds(cx)?;
    if let Some(result) = quantized_result(cx)? {
        return arithmetic::binary(op, cx.tensor(0)?, cx.tensor(1)?, &result.bounded(bounds));
    }
    bounds.clamp(if op == Binary::Div { cx.divide(op)? } else { cx.binary(op)? })
}

fn add_n(cx: &mut Cx) -> Result<Tensor> {
    let bounds = result_bounds(cx)?;
    let add = |total: Tensor, part: &Tensor| bounds.clamp(kernels::binary(Binary::Add, &total, part)?);
    cx.tensors(1)?.into_iter().try_fold(cx.tensor(0)?.clone(), add)
}

fn squared_difference(cx: &mut Cx) -> Result<Tensor> {
    if quantized_result(cx)?.is_some() {
        binary(cx, Binary::SquaredDifference)
    } else {
        cx.binary(Binary::SquaredDifference)
    }
}

/// Gives the second operand if either is NaN. It compares stored integers, whatever their scales.
fn extreme(cx: &Cx, op: Binary) -> Result<Tensor> {
    let (a, b) = (cx.tensor(0)?, cx.tensor(1)?);
    if let Some(result) = quantized_result(cx)? {
        result.operand(a).and(result.operand(b))?;
    }
    kernels::binary(op, b, a)
}

/// The quotient of floats is floored in double precision, and a zero divisor is an error for them too.
fn floor_divide(cx: &mut Cx) -> Result<Tensor> {
    let (a, b) = (cx.tensor(0)?, cx.tensor(1)?);
    if !a.dtype().is_float() {
        return cx.divide(Binary::FloorDiv);
    }
    ensure!(!b.floats().contains(&0.0), "division by zero, which LiteRT refuses in this op");
    cx.of_floats(|a, b| (a / b).floor())
}

/// Integers go through double precision, unless one whole exponent is broadcast: that takes repeated products.
fn power(cx: &mut Cx) -> Result<Tensor> {
    let (base, exponent) = (cx.tensor(0)?, cx.tensor(1)?);
    if base.shape() != exponent.shape() && exponent.to_float().is_ok_and(|times| times >= 2.0 && times.fract() == 0.0) {
        return result_bounds(cx)?.clamp(cx.binary(Binary::Pow)?);
    }
    if !base.dtype().is_integer() {
        return cx.binary(Binary::Pow);
    }
    ensure!(exponent.ints().iter().all(|&exponent| exponent >= 0), "an integer is raised to a negative power");
    kernels::zip(base, exponent, base.dtype(), &|a: f64, b| kernels::truncate_as_x86(a.powf(b), base.dtype()))
}

fn compare(cx: &Cx, comparison: Predicate) -> Result<Tensor> {
    let (a, b) = (cx.tensor(0)?, cx.tensor(1)?);
    if a.quant().or(b.quant()).is_some() {
        arithmetic::compare(comparison, a, b)
    } else {
        kernels::compare(comparison, a, b)
    }
}
