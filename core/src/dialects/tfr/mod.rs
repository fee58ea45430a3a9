//! The ops of the `tfr` dialect, in which TensorFlow ops are composed of others. A list of tensors is a tuple.

mod call;

use call::attribute;

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["tfr"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::many("build_list", build_list),
    OpDef::control("call", call::start).only_if(call::is_runnable),
    OpDef::one("cast", cast),
    OpDef::many("constant", |cx| Ok(values![Datum::Attr(cx.attr("value")?.clone())])),
    OpDef::one("constant_tensor", constant_tensor),
    OpDef::one("equal", |cx| truth(attribute(cx.operand(0)?)?.to_string() == attribute(cx.operand(1)?)?.to_string())),
    OpDef::many("get_element", element),
    OpDef::many("get_element_type", element_type),
    OpDef::one("get_length", |cx| size_scalar(DType::I64, cx.operand(0)?.items().len())),
    OpDef::one("get_shape", |cx| size_list(DType::I64, cx.tensor(0)?.shape())),
    OpDef::many("quant_act_range", activation_range),
    OpDef::many("quant_qparam", parameters),
    OpDef::many("quant_raw_data", raw_data),
    OpDef::one("quant_rescale", rescale),
    OpDef::one("quant_scale_factor", scale_factor),
    OpDef::terminator("return"),
];

fn build_list(cx: &mut Cx) -> Result<Values> {
    if cx.result_type(0)?.dialect_name() != Some("tfr.attr") {
        return Ok(values![Datum::Tuple(cx.operands.into())]);
    }
    // Its items keep their type, which a `constant_tensor` of the list needs.
    let typed = |(datum, operand): (&Datum, Value)| {
        Ok(match attribute(datum)? {
            Attr::Int(value, None) => Attr::Int(value, Some(operand.ty().clone())),
            Attr::Float(value, None) => Attr::Float(value, Some(operand.ty().clone())),
            other => other,
        })
    };
    Ok(values![Datum::Attr(Attr::Array(cx.operands.iter().zip(cx.op.operands()).map(typed).collect::<Result<_>>()?))])
}

/// Lowering turns a change of element type into a `tf.Cast`.
fn cast(cx: &mut Cx) -> Result<Tensor> {
    match cx.result_element(0) {
        Ok(element) if element.dtype() != cx.tensor(0)?.dtype() => kernels::convert(cx.tensor(0)?, element.dtype()),
        _ => cx.tensor(0).cloned(),
    }
}

fn constant_tensor(cx: &mut Cx) -> Result<Tensor> {
    match cx.operand(0)? {
        Datum::Attr(Attr::Array(items)) => {
            let items = items.iter().map(Tensor::from_attr).collect::<Result<Vec<_>>>()?;
            kernels::array::stack(&items.iter().collect::<Vec<_>>(), 0)
        }
        Datum::Attr(attr) => Tensor::from_attr(attr),
        other => other.tensor().cloned(),
    }
}

fn element(cx: &mut Cx) -> Result<Values> {
    let (items, index) = (cx.operand(0)?.items(), cx.tensor(1)?.to_int()?);
    let item = items
        .get(index as usize)
        .ok_or_else(|| invalid!("index {index} is out of range for a list of {}", items.len()))?;
    Ok(values![item.clone()])
}

fn element_type(cx: &mut Cx) -> Result<Values> {
    use crate::ir::{Signedness, Type, TypeKind};
    let dtype = cx.tensor(0)?.dtype();
    let kind = match dtype {
        DType::Float(kind) => TypeKind::Float(kind),
        DType::UInt(_) => TypeKind::Int { bits: dtype.bits(), signedness: Signedness::Unsigned },
        DType::Bool | DType::Int(_) => TypeKind::Int { bits: dtype.bits(), signedness: Signedness::Signless },
        _ => return Err(unsupported!("{dtype} as an attribute")),
    };
    Ok(values![Datum::Attr(Attr::Type(Type::new(dtype.to_string(), kind)))])
}

fn raw_data(cx: &mut Cx) -> Result<Values> {
    let raw = |datum: &Datum| Ok(Datum::from(datum.tensor()?.retyped(datum.tensor()?.dtype())?));
    Ok(values![match cx.operand(0)? {
        Datum::Tuple(items) => Datum::Tuple(items.iter().map(raw).collect::<Result<_>>()?),
        tensor => raw(tensor)?,
    }])
}

fn parameters(cx: &mut Cx) -> Result<Values> {
    let uniform = cx.tensor(0)?.quant().ok_or_else(|| invalid!("the tensor is not quantized"))?;
    let shape =
        if uniform.granularity == crate::ir::Granularity::PerTensor { vec![] } else { vec![uniform.scales.len()] };
    let scales = Tensor::from_floats(DType::F32, &shape, &uniform.scales)?;
    Ok(values![scales.into(), Tensor::from_ints(DType::I32, &shape, &uniform.zero_points)?.into()])
}

/// The product of the input's and the filter's scales, over the output's.
fn scale_factor(cx: &mut Cx) -> Result<Tensor> {
    let [input, filter] = cx.operand(1)?.items() else { return Err(invalid!("the list should hold two scales")) };
    kernels::binary(Binary::Div, &kernels::binary(Binary::Mul, input.tensor()?, filter.tensor()?)?, cx.tensor(0)?)
}

fn rescale(cx: &mut Cx) -> Result<Tensor> {
    let zero_point = cx.tensor(2)?.to_float()? as f32;
    let stored = |steps: f64, scale: f64| f64::from((steps as f32 * scale as f32).round_ties_even() + zero_point);
    kernels::zip(cx.tensor(0)?, cx.tensor(1)?, DType::I32, &stored)
}

/// The `i8` values that a fused activation clamps to.
fn activation_range(cx: &mut Cx) -> Result<Values> {
    let (activation, scale, zero_point) =
        (attribute(cx.operand(0)?)?, cx.tensor(1)?.to_float()?, cx.tensor(2)?.to_float()?);
    let ends = match activation.as_str().unwrap_or_default() {
        "NONE" => [f64::NEG_INFINITY, f64::INFINITY],
        "RELU" => [0.0, f64::INFINITY],
        "RELU6" => [0.0, 6.0],
        "RELU_N1_TO_1" => [-1.0, 1.0],
        _ => return Err(unsupported!("the range of the activation {activation}")),
    };
    let stored =
        |end: &f64| Tensor::from_floats(DType::I32, &[], &[((end / scale).round() + zero_point).clamp(-128.0, 127.0)]);
    ends.iter().map(|end| stored(end).map(Datum::from)).collect()
}
