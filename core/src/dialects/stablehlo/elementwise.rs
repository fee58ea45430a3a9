//! Ops on each element by itself.

use super::{moved, real};
use crate::dialects::op::*;
use crate::tensor::{FloatFormat, shape_text};

/// Each of these gives the same on many scalars at once as on one at a time.
pub(super) const OPS: &[OpDef] = &[
    real("abs", |cx| unary(cx, Unary::Abs)),
    real("acos", |cx| unary(cx, Unary::Acos)),
    real("acosh", |cx| unary(cx, Unary::Acosh)),
    real("add", |cx| binary(cx, Binary::Add)),
    real("and", |cx| binary(cx, Binary::And)),
    real("asin", |cx| unary(cx, Unary::Asin)),
    real("asinh", |cx| unary(cx, Unary::Asinh)),
    real("atan2", |cx| binary(cx, Binary::Atan2)),
    real("atanh", |cx| unary(cx, Unary::Atanh)),
    OpDef::one("bitcast_convert", bitcast_convert),
    real("cbrt", |cx| unary(cx, Unary::Cbrt)),
    real("ceil", |cx| unary(cx, Unary::Ceil)),
    real("clamp", |cx| with_scalars(cx, &[0, 2]).and_then(|[low, tensor, high]| kernels::clamp(low, tensor, high))),
    real("compare", |cx| with_scalars(cx, &[]).and_then(|[a, b]| compare(cx, a, b))),
    real("complex", |cx| with_scalars(cx, &[]).and_then(|[real, imaginary]| kernels::make_complex(real, imaginary))),
    OpDef::one("constant", |cx| cx.constant("value")),
    real("convert", |cx| kernels::convert_through_f32(cx.tensor(0)?, cx.result_dtype(0)?)),
    real("cosh", |cx| unary(cx, Unary::Cosh)),
    real("cosine", |cx| unary(cx, Unary::Cos)),
    real("count_leading_zeros", |cx| unary(cx, Unary::CountLeadingZeros)),
    real("divide", |cx| binary(cx, Binary::Div)),
    real("erf", |cx| unary(cx, Unary::Erf)),
    real("exp2", |cx| unary(cx, Unary::Exp2)),
    real("exponential", |cx| unary(cx, Unary::Exp)),
    real("exponential_minus_one", |cx| unary(cx, Unary::Expm1)),
    real("floor", |cx| unary(cx, Unary::Floor)),
    real("fma", |cx| with_scalars(cx, &[]).and_then(|[a, b, c]| kernels::fused_multiply_add(a, b, c))),
    real("imag", |cx| unary(cx, Unary::Imag)),
    real("is_finite", |cx| unary(cx, Unary::IsFinite)),
    real("log", |cx| unary(cx, Unary::Log)),
    real("log2", |cx| unary(cx, Unary::Log2)),
    real("log_plus_one", |cx| unary(cx, Unary::Log1p)),
    real("logistic", |cx| unary(cx, Unary::Logistic)),
    real("maximum", |cx| binary(cx, Binary::Max)),
    real("minimum", |cx| binary(cx, Binary::Min)),
    real("multiply", |cx| binary(cx, Binary::Mul)),
    real("negate", |cx| unary(cx, Unary::Neg)),
    real("not", |cx| unary(cx, Unary::Not)),
    real("or", |cx| binary(cx, Binary::Or)),
    real("popcnt", |cx| unary(cx, Unary::PopCount)),
    real("power", |cx| binary(cx, Binary::Pow)),
    real("real", |cx| unary(cx, Unary::Real)),
    real("reduce_precision", reduce_precision),
    real("remainder", |cx| binary(cx, Binary::Rem)),
    real("round_nearest_afz", |cx| unary(cx, Unary::RoundHalfAway)),
    real("round_nearest_even", |cx| unary(cx, Unary::RoundHalfEven)),
    real("rsqrt", |cx| unary(cx, Unary::Rsqrt)),
    OpDef::one("select", select),
    real("shift_left", |cx| binary(cx, Binary::ShiftLeft)),
    real("shift_right_arithmetic", |cx| binary(cx, Binary::ShiftRightArithmetic)),
    real("shift_right_logical", |cx| binary(cx, Binary::ShiftRightLogical)),
    real("sign", |cx| unary(cx, Unary::Sign)),
    real("sine", |cx| unary(cx, Unary::Sin)),
    real("sinh", |cx| unary(cx, Unary::Sinh)),
    real("sqrt", |cx| unary(cx, Unary::Sqrt)),
    real("subtract", |cx| binary(cx, Binary::Sub)),
    real("tan", |cx| unary(cx, Unary::Tan)),
    real("tanh", |cx| unary(cx, Unary::Tanh)),
    real("uniform_dequantize", |cx| cx.tensor(0).cloned()),
    real("uniform_quantize", |cx| cx.tensor(0).cloned()),
    real("xor", |cx| binary(cx, Binary::Xor)),
];

/// Operands of one shape, except that those listed may be scalars. So may any in a region run on many elements.
fn with_scalars<'a, const N: usize>(cx: &Cx<'a>, may_be_scalar: &[usize]) -> Result<[&'a Tensor; N]> {
    ensure!(cx.operands.len() == N, "it takes {N} operands, not {}", cx.operands.len());
    let (mut tensors, mut shape) = ([cx.tensor(0)?; N], None);
    for (index, tensor) in tensors.iter_mut().enumerate() {
        *tensor = cx.tensor(index)?;
        if tensor.rank() > 0 || !(cx.mode.is_elementwise || may_be_scalar.contains(&index)) {
            let (first, own) = (*shape.get_or_insert(tensor.shape()), tensor.shape());
            ensure!(first == own, "the operands' shapes differ: {} and {}", shape_text(first), shape_text(own));
        }
    }
    Ok(tensors)
}

fn unary(cx: &Cx, op: Unary) -> Result<Tensor> {
    with_scalars(cx, &[]).and_then(|[tensor]| kernels::unary(op, tensor))
}

fn binary(cx: &Cx, op: Binary) -> Result<Tensor> {
    with_scalars(cx, &[]).and_then(|[a, b]| kernels::binary(op, a, b))
}

fn select(cx: &mut Cx) -> Result<Tensor> {
    let [condition, _, _] = with_scalars(cx, &[0])?;
    kernels::select(condition, &moved(cx, 1)?, &moved(cx, 2)?)
}

fn bitcast_convert(cx: &mut Cx) -> Result<Tensor> {
    let touches_quantized = cx.op.operands().chain(cx.op.results()).any(|value| value.ty().uniform().is_some());
    if cx.mode.as_float && touches_quantized {
        return Err(unsupported!("the bits of a quantized tensor in a float run"));
    }
    kernels::bitcast(cx.tensor(0)?, cx.result_dtype(0)?)
}

pub(in crate::dialects) fn compare(cx: &Cx, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let comparison = match cx.text("comparison_direction")? {
        "EQ" => Predicate::Eq,
        "NE" => Predicate::Ne,
        "LT" => Predicate::Lt,
        "LE" => Predicate::Le,
        "GT" => Predicate::Gt,
        "GE" => Predicate::Ge,
        other => return Err(invalid!("`{other}` is not a direction of comparison")),
    };
    if a.dtype().is_float() && cx.text_or("compare_type", "")? == "TOTALORDER" {
        return kernels::zip(a, b, DType::Bool, &|a: f64, b| i64::from(comparison.holds(Some(a.total_cmp(&b)))));
    }
    kernels::compare(comparison, a, b)
}

fn reduce_precision(cx: &mut Cx) -> Result<Tensor> {
    let (tensor, exponent_bits, mantissa_bits) = (cx.tensor(0)?, cx.size("exponent_bits")?, cx.size("mantissa_bits")?);
    let (DType::Float(kind), 1..) = (tensor.dtype(), exponent_bits) else {
        return Err(invalid!("it needs floats and at least one exponent bit"));
    };
    let format = FloatFormat::of(kind);
    let dropped = (format.mantissa_bits() as usize).saturating_sub(mantissa_bits);
    let is_narrower = exponent_bits < format.exponent_bits() as usize;
    let bias = (1 << (exponent_bits.min(11) - 1)) - 1;
    kernels::map(tensor, tensor.dtype(), &|value: f64| {
        if !value.is_finite() {
            // Without a mantissa, NaN has no code of its own.
            return if value.is_nan() && mantissa_bits == 0 { f64::INFINITY } else { value };
        }
        let (code, half) = (format.encode(value.abs()), (1u64 << dropped) / 2);
        let rounded = if dropped == 0 { code } else { (code + half - 1 + (code >> dropped & 1)) >> dropped << dropped };
        let size = format.decode(rounded);
        let size = match size {
            _ if is_narrower && size >= 2f64.powi(bias + 1) => f64::INFINITY,
            _ if is_narrower && size < 2f64.powi(1 - bias) => 0.0,
            _ => size,
        };
        size.copysign(value)
    })
}
