//! What the tables of this dialect share: ops that are TensorFlow's, and reading types and attributes.

use crate::dialects::op::*;
use crate::dialects::tf;
use crate::kernels::nn::{Affine, Bounds, Range};

/// The `tf` op, on the stored integers of quantized values. The runtime does not rescale what it only moves or picks.
pub(super) const fn stored(name: &'static str, original: &str) -> OpDef {
    OpDef { dequantizes: None, ..tf::alias(name, original) }
}

/// The `tf` op, for which the runtime has no quantized kernel.
pub(super) const fn unquantized(name: &'static str, original: &str) -> OpDef {
    stored(name, original).only_if(has_no_quantized_values)
}

pub(super) fn has_no_quantized_values(op: Op) -> Result<()> {
    match op.operands().chain(op.results()).any(|value| value.ty().uniform().is_some()) {
        true => Err(unsupported!("{} on quantized values", op.name())),
        false => Ok(()),
    }
}

/// The first result's parameters, if the op is to compute in integers.
pub(super) fn quantized_result(cx: &Cx) -> Result<Option<Affine>> {
    let result = cx.result_element(0)?;
    match cx.operands.iter().filter_map(Datum::as_tensor).find(|operand| operand.quant().is_some()) {
        Some(operand) if result.quant().is_none() => {
            Err(unsupported!("{result} from an operand of {}", operand.element()))
        }
        _ => result.quant().map(|_| Affine::new(&result)).transpose(),
    }
}

pub(super) const FUSED: &str = "fused_activation_function";

pub(super) fn fused_bounds(cx: &Cx) -> Result<Bounds> {
    match cx.text_or(FUSED, "NONE")? {
        "NONE" => Ok(Bounds::NONE),
        "RELU" => Ok(Bounds(0.0, f32::INFINITY)),
        "RELU6" => Ok(Bounds(0.0, 6.0)),
        "RELU_N1_TO_1" => Ok(Bounds(-1.0, 1.0)),
        other => Err(unsupported!("the fused activation {other} on this op")),
    }
}

/// The bounds that a kernel clamps its result to. Even with no activation, they keep a float finite.
pub(super) fn result_bounds(cx: &Cx) -> Result<Bounds> {
    Ok(fused_bounds(cx)?.finite_in(cx.result_dtype(0)?))
}

/// For ops that carry the attribute, though the runtime cannot apply it.
pub(super) fn refuse_fused_activation(cx: &Cx) -> Result<()> {
    if fused_bounds(cx)? == Bounds::NONE { Ok(()) } else { Err(unsupported!("a fused activation on this op")) }
}

pub(super) fn dynamic_range(cx: &Cx) -> Result<Range> {
    Ok(if cx.flag("asymmetric_quantize_inputs")? { Range::Asymmetric } else { Range::Symmetric })
}

/// The windows over the spatial axes of a channels-last `shape`, which the attributes call depth, height and width.
pub(super) fn windows(cx: &Cx, shape: &[usize], sizes: &[usize]) -> Result<Vec<Window>> {
    const STRIDES: [&str; 3] = ["stride_d", "stride_h", "stride_w"];
    const DILATIONS: [&str; 3] = ["dilation_d_factor", "dilation_h_factor", "dilation_w_factor"];
    ensure!(shape.len() == sizes.len() + 2, "expected a tensor of rank {}, not {}", sizes.len() + 2, shape.len());
    let window = |(axis, (&size, &extent)): (usize, (&usize, &usize))| {
        let dilation = cx.size_or(DILATIONS[axis], 1)?;
        let window = Window { size, stride: cx.size(STRIDES[axis])?, dilation, ..Window::default() };
        ensure!(
            [size, window.stride, dilation].iter().all(|step| (1..1 << 31).contains(step)),
            "a window's size, stride and dilation must be positive"
        );
        match cx.text("padding")? {
            "SAME" => Ok(window.padded_same(extent)),
            "VALID" => Ok(window),
            other => Err(invalid!("the padding should be SAME or VALID, not {other:?}")),
        }
    };
    (3 - sizes.len()..).zip(sizes.iter().zip(&shape[1..])).map(window).collect()
}
