//! The `linalg` dialect. A named op runs as the `linalg.generic` that it stands for.
//!
//! `body` says what an op's region computes, `domain` where its loops read and write, and `sweep` takes the loops a
//! tile at a time.

mod body;
mod domain;
mod packing;
mod product;
mod sweep;

use super::op::*;
pub(super) use packing::{PACK, UNPACK};

pub(super) const DIALECT: Dialect = Dialect { names: &["linalg"], tables: &[OPS, STRUCTURED] };

const OPS: &[OpDef] =
    &[OpDef::many("index", index), PACK, OpDef::many("softmax", softmax).writing(), UNPACK, OpDef::terminator("yield")];

macro_rules! structured {
    ($($name:ident)*) => { &[$(OpDef::control(stringify!($name), sweep::start).writing()),*] };
}

const STRUCTURED: &[OpDef] = structured! {
    generic map reduce transpose broadcast fill copy elementwise elemwise_unary elemwise_binary
    abs ceil erf exp floor log negf reciprocal round rsqrt sqrt square tanh
    add div div_unsigned max min mul powf select sub
    contract dot matvec vecmat matmul mmt4d matmul_transpose_a matmul_transpose_b quantized_matmul
    batch_matvec batch_vecmat batch_matmul batch_mmt4d batch_matmul_transpose_a batch_matmul_transpose_b
    batch_reduce_matmul quantized_batch_matmul
    conv_1d conv_1d_ncw_fcw conv_1d_nwc_wcf conv_2d conv_2d_nchw_fchw conv_2d_nchw_fchw_q conv_2d_ngchw_fgchw
    conv_2d_ngchw_gfchw conv_2d_ngchw_gfchw_q conv_2d_nhwc_fhwc conv_2d_nhwc_fhwc_q conv_2d_nhwc_hwcf
    conv_2d_nhwc_hwcf_q conv_2d_nhwgc_gfhwc conv_2d_nhwgc_gfhwc_q conv_3d conv_3d_ncdhw_fcdhw conv_3d_ndhwc_dhwcf
    conv_3d_ndhwc_dhwcf_q
    depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wc depthwise_conv_1d_nwc_wcm depthwise_conv_2d_nchw_chw
    depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwc_q depthwise_conv_2d_nhwc_hwcm depthwise_conv_2d_nhwc_hwcm_q
    depthwise_conv_3d_ncdhw_cdhw depthwise_conv_3d_ndhwc_dhwc depthwise_conv_3d_ndhwc_dhwcm
    pooling_ncw_max pooling_ncw_sum pooling_nwc_max pooling_nwc_max_unsigned pooling_nwc_min pooling_nwc_min_unsigned
    pooling_nwc_sum pooling_nchw_max pooling_nchw_sum pooling_nhwc_max pooling_nhwc_max_unsigned pooling_nhwc_min
    pooling_nhwc_min_unsigned pooling_nhwc_sum pooling_ndhwc_max pooling_ndhwc_min pooling_ndhwc_sum
};

/// The op around it has left the indices of the current tile in its result's place.
fn index(cx: &mut Cx) -> Result<Values> {
    let indices =
        cx.get(cx.result(0)?.id()).ok_or_else(|| invalid!("it names no loop of a structured op around it"))?;
    Ok(values![indices.clone()])
}

fn softmax(cx: &mut Cx) -> Result<Values> {
    let axis = cx.int("dimension")?;
    let rows = kernels::swap_axes(&cx.elements(0)?, axis, -1)?;
    cx.deliver(1, kernels::swap_axes(&kernels::array::softmax(&rows, 1.0)?, axis, -1)?.into())
}
