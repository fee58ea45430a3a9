//! Numerics over whole tensors. Knows no dialect, no attribute and no machine.
//!
//! Every kernel checks its operands and returns an error instead of panicking. Kernels that move elements keep
//! the operand's quantization parameters; those that compute see stored integers and give plain ones.

pub(crate) mod accumulators;
#[cfg(test)]
mod agreement;
pub(crate) mod array;
mod binary;
mod casts;
mod complex;
mod convolution;
mod decompositions;
pub(crate) mod effort;
mod elementwise;
pub(crate) mod fixed_point;
pub(crate) mod float_functions;
mod fourier;
mod indexing;
mod linear_algebra;
mod matmul;
mod movement;
pub(crate) mod narrow_sums;
pub(crate) mod nn;
mod packed;
mod places;
pub(crate) mod random;
mod ranking;
mod reduction;
mod scatter;
pub(crate) mod special;
mod threads;
mod unary;
mod vector;
mod window;

pub(crate) use binary::{Binary, Predicate, binary, clamp, compare};
pub(crate) use casts::{bitcast, convert, convert_through_f32, truncate_as_x86};
pub(crate) use convolution::{ConvolutionAxes, convolution};
pub(crate) use decompositions::{hermitian_eigen, householder, householder_product, singular_values};
pub(crate) use elementwise::{broadcast_shape, fused_multiply_add, make_complex, map, select, zip};
pub(crate) use fourier::{Fourier, fourier};
pub(crate) use indexing::{NOWHERE, gather_axis, take};
pub(crate) use linear_algebra::{cholesky, lower_upper, transpose_matrices, triangular_solve, tridiagonal_solve};
pub(crate) use matmul::{DotDimensions, dot_general, matmul};
pub(crate) use movement::{
    axis_from, broadcast_in_dim, broadcast_to, clamped_starts, concatenate, inverse_permutation, iota, other_axes, pad,
    reverse, slice, strided_slice, swap_axes, transpose, update_slice,
};
pub(crate) use places::{Places, Steps, StridedLayout};
pub(crate) use ranking::{Ranking, arg_extreme, element_order, top_k, top_k_by};
pub(crate) use reduction::{IN_ORDER, cumulative, reduce, reduce_window};
pub(crate) use scatter::{put, put_in_place};
pub(crate) use unary::{Unary, unary};
pub(crate) use window::{Window, Windows};
