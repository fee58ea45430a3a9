//! Array operations in the style of NumPy and TensorFlow, built from the general kernels. Knows no dialect.
//!
//! Axes may count from the end. Whatever only moves elements keeps their type and quantization parameters.

mod borders;
mod boxes;
mod einsum;
mod fake_quant;
mod gradients;
mod image_pools;
mod lookup;
mod matrices;
mod pooling;
mod resize;
mod shapes;
mod shuffles;
mod strided;
mod summaries;

pub(crate) use borders::{edge_pairs, mirror_pad, pad_edges};
pub(crate) use boxes::{Suppression, non_max_suppression};
pub(crate) use einsum::einsum;
pub(crate) use fake_quant::{FakeQuantizer, Stepping};
pub(crate) use gradients::{filter_gradient, transposed_convolution};
pub(crate) use lookup::{
    gather, gather_nd, key_at, one_hot, pick, reverse_sequence, scatter_nd, scatter_rows, segment, unique, where_true,
};
pub(crate) use matrices::{DiagonalBand, band_part, invert};
pub(crate) use pooling::{
    average_pool, average_pool_gradient, dilate, local_response_norm, max_pool, max_pool_offsets,
};
pub(crate) use resize::{
    Sampling, crop_and_resize, resize_bicubic, resize_bilinear, resize_bilinear_by_weights, resize_nearest,
};
pub(crate) use shapes::{
    expand_dims, range, reshape, roll, slice_sized, split, split_evenly, squeeze, stack, tile, unstack,
};
pub(crate) use shuffles::{batch_to_space, depth_to_space, space_to_batch, space_to_depth};
pub(crate) use strided::Strided;
pub(crate) use summaries::{
    finite_extreme, in_wide_floats, log_softmax, mean, real_zero, reduce_axes, scalar_like, softmax,
};
