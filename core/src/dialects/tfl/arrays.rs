//! Constants, casts, and ops that move elements. Most are TensorFlow's under another name.

use super::{quantized_result, refuse_fused_activation, sparse, stored, unquantized};
use crate::dialects::op::*;
use crate::dialects::{quant, tf};
use crate::kernels::array;
use crate::kernels::nn::arithmetic;

pub(super) const OPS: &[OpDef] = &[
    stored("batch_to_space_nd", "BatchToSpaceND"),
    stored("bitcast", "Bitcast"),
    stored("broadcast_args", "BroadcastArgs"),
    stored("broadcast_to", "BroadcastTo"),
    unquantized("bucketize", "Bucketize"),
    stored("cast", "Cast"),
    OpDef::one("concatenation", concatenate),
    OpDef::identity("densify"),
    stored("depth_to_space", "DepthToSpace"),
    OpDef::one("dequantize", quant::cast),
    OpDef::one("dilate", dilate),
    stored("dynamic_update_slice", "XlaDynamicUpdateSlice"),
    OpDef::one("embedding_lookup", look_up_rows),
    stored("expand_dims", "ExpandDims"),
    OpDef::one("external_const", external_constant),
    OpDef::one("fake_quant", |cx| quant::fake_quantize(cx, cx.tensor(0)?)),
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
    unquantized("range", "Range"),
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

fn quantize(cx: &mut Cx) -> Result<Tensor> {
    arithmetic::requantize(cx.tensor(0)?, &cx.result_element(0)?).unwrap_or_else(|| quant::cast(cx))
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
