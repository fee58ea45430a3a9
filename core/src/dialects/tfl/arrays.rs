//! Constants, casts, and ops that move elements. Most are TensorFlow's under another name.

use super::{has_no_quantized_values, quantized_result, refuse_fused_activation, sparse, stored, unquantized};
use crate::dialects::op::*;
use crate::dialects::{quant, tf};
use crate::kernels::array;
use crate::kernels::nn::{Affine, arithmetic};

pub(super) const OPS: &[OpDef] = &[
    stored("batch_to_space_nd", "BatchToSpaceND"),
    stored("bitcast", "Bitcast"),
    stored("broadcast_args", "BroadcastArgs"),
    stored("broadcast_to", "BroadcastTo"),
    unquantized("bucketize", "Bucketize"),
    OpDef::one("cast", cast),
    OpDef::one("concatenation", concatenate),
    OpDef::identity("densify"),
    stored("depth_to_space", "DepthToSpace"),
    OpDef::one("dequantize", quant::cast),
    OpDef::one("dilate", dilate),
    stored("dynamic_update_slice", "XlaDynamicUpdateSlice"),
    OpDef::one("embedding_lookup", look_up_rows),
    stored("expand_dims", "ExpandDims"),
    OpDef::one("external_const", external_constant),
    OpDef::one("fake_quant", |cx| quant::fake_quantize(cx, cx.tensor(0)?, array::Stepping::FromLowEnd)),
    stored("fill", "Fill"),
    stored("gather", "Gather"),
    stored("gather_nd", "GatherNd"),
    OpDef::many("matrix_diag", diagonal_matrices),
    stored("matrix_set_diag", "MatrixSetDiag"),
    stored("mirror_pad", "MirrorPad"),
    unquantized("multinomial", "Multinomial"),
    OpDef::many("no_value", |_| Ok(values![Datum::None])),
    unquantized("non_max_suppression_v4", "NonMaxSuppressionV4"),
    unquantized("non_max_suppression_v5", "NonMaxSuppressionV5"),
    stored("one_hot", "OneHot"),
    stored("pack", "Pack"),
    stored("pad", "Pad"),
    stored("padv2", "PadV2"),
    OpDef::one("pseudo_const", super::blockwise::constant),
    OpDef::one("pseudo_qconst", |cx| cx.constant("value")),
    OpDef::one("pseudo_sparse_const", sparse::constant),
    OpDef::one("pseudo_sparse_qconst", sparse::constant),
    OpDef::one("quantize", quantize),
    unquantized("random_standard_normal", "RandomStandardNormal"),
    unquantized("random_uniform", "RandomUniform"),
    OpDef::one("range", range).only_if(has_no_quantized_values),
    stored("rank", "Rank"),
    stored("reshape", "Reshape"),
    stored("resize_nearest_neighbor", "ResizeNearestNeighbor"),
    stored("reverse_sequence", "ReverseSequence"),
    stored("reverse_v2", "ReverseV2"),
    unquantized("rfft2d", "RFFT2D"),
    stored("scatter_nd", "ScatterNd"),
    stored("select", "Select"),
    stored("select_v2", "SelectV2"),
    stored("shape", "Shape"),
    stored("slice", "Slice"),
    stored("space_to_batch_nd", "SpaceToBatchND"),
    stored("space_to_depth", "SpaceToDepth"),
    stored("sparse_to_dense", "SparseToDense"),
    stored("split", "Split"),
    stored("split_v", "SplitV"),
    stored("squeeze", "Squeeze"),
    stored("strided_slice", "StridedSlice"),
    stored("tile", "Tile"),
    stored("transpose", "Transpose"),
    stored("unique", "Unique"),
    stored("unpack", "Unpack"),
    stored("where", "Where"),
    tf::alias("zeros_like", "ZerosLike"),
];

fn external_constant(cx: &mut Cx) -> Result<Tensor> {
    let name = format!("buffer {}", cx.find("buffer_index").and_then(Attr::as_int).unwrap_or(0));
    tf::stand_in(cx, cx.result_type(0)?, &name, "the constant's buffer is outside the IR")
}

/// A float saturates an integer type, and NaN gives its greatest value.
fn cast(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    let dtype = cx.result_dtype(0)?;
    if dtype.is_integer() && tensor.dtype().real().is_float() {
        return kernels::map(tensor, dtype, &|value: f64| if value.is_nan() { f64::INFINITY } else { value });
    }
    kernels::convert_through_f32(tensor, dtype)
}

/// Each float is the one before it plus the step, so rounding adds up.
fn range(cx: &mut Cx) -> Result<Tensor> {
    let (start, step) = (cx.tensor(0)?, cx.tensor(2)?);
    let exact = array::range(start, cx.tensor(1)?, step)?;
    let Some(rest) = exact.len().checked_sub(1).filter(|_| exact.dtype().is_float()) else { return Ok(exact) };
    let terms = kernels::pad(&start.reshaped(&[1])?, &step.reshaped(&[])?, &[[0, rest as i64, 0]])?;
    kernels::cumulative(Binary::Add, &terms, 0, false, false)
}

/// A constant saturates, as it is the converter that quantizes it.
fn quantize(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    let result = cx.result_element(0)?;
    if let Some(requantized) = arithmetic::requantize(tensor, &result) {
        return requantized;
    }
    match Affine::new(&result) {
        Ok(result) if tensor.dtype() == DType::F32 && !cx.op.operand(0).is_some_and(quant::is_constant) => {
            arithmetic::quantize(tensor, &result)
        }
        _ => quant::cast(cx),
    }
}

fn concatenate(cx: &mut Cx) -> Result<Tensor> {
    refuse_fused_activation(cx)?;
    let (axis, element) = (kernels::axis_from(cx.int("axis")?, cx.tensor(0)?.rank())?, cx.result_element(0)?);
    let aligned = |part: &Tensor| match *part.element() == element {
        true => Ok(part.clone()),
        false => quantized_result(cx)?.map_or(Ok(part.clone()), |result| arithmetic::align_part(part, &result)),
    };
    let parts = cx.tensors(0)?.into_iter().map(aligned).collect::<Result<Vec<_>>>()?;
    kernels::concatenate(&parts.iter().collect::<Vec<_>>(), axis)
}

/// The runtime fills with stored zeros, whatever the zero point.
fn diagonal_matrices(cx: &mut Cx) -> Result<Values> {
    let diagonals = cx.tensor(0)?;
    cx.delegate("tf.MatrixDiag", &[diagonals.retyped(diagonals.dtype())?.into()], &[])
}

fn dilate(cx: &mut Cx) -> Result<Tensor> {
    let dilations = cx.tensor(1)?.ints();
    ensure!(dilations.iter().all(|&dilation| dilation > 0), "the dilations must be positive");
    let padding: Vec<[i64; 3]> = dilations.iter().map(|dilation| [0, 0, dilation - 1]).collect();
    kernels::pad(cx.tensor(0)?, &cx.tensor(2)?.reshaped(&[])?, &padding)
}

/// A float result from a quantized table is dequantized.
fn look_up_rows(cx: &mut Cx) -> Result<Tensor> {
    let (rows, table) = (cx.tensor(0)?, cx.tensor(1)?);
    match table.quant().filter(|_| cx.result_dtype(0).is_ok_and(DType::is_float)) {
        None => array::gather(table, rows, 0, 0),
        Some(uniform) if uniform.scales.len() == 1 => {
            crate::tensor::quant::dequantize(&array::gather(table, rows, 0, 0)?)
        }
        Some(_) => array::gather(&*cx.prepared(&[table], || crate::tensor::quant::dequantize(table))?, rows, 0, 0),
    }
}
