//! Fast 2-D convolutions over weights that are laid out once. Knows no scale: it only sums products.
//!
//! Each sum is taken by one thread in one fixed order, so results do not depend on the number of threads.

mod blocks;
mod convolve;
mod finishing;
mod results;
mod staging;
mod tensors;
#[cfg(test)]
mod tests;
mod tiles;
mod weights;

pub(super) use finishing::FinishedSums;
pub(super) use staging::PackedInput;
pub(super) use tensors::{float_sums, integer_sums, packed_convolution, packed_products};
pub(super) use weights::{FilterLayout, Packed};
