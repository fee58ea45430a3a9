//! Fast 2-D convolutions over weights that are laid out once. Knows no quantization: it only sums products.
//!
//! Each sum is taken by one thread in one fixed order, so results do not depend on the number of threads.

mod patches;
mod tensors;
#[cfg(test)]
mod tests;
mod tiles;
mod vector;

pub(super) use tensors::{float_sums, integer_sums, packed_convolution};
pub(super) use tiles::Packed;
pub(super) use vector::{PackedSample, vectorized};
