//! The layers of neural networks, in floats and in the integer arithmetic of LiteRT's reference kernels.
//! Knows no op and no attribute.

pub(crate) mod activations;
mod affine;
pub(crate) mod arithmetic;
pub(crate) mod averages;
pub(crate) mod detection;
mod dynamic_range;
mod layer;
mod matrices;
pub(crate) mod normalization;
pub(crate) mod recurrent;
mod requantize;
#[cfg(test)]
mod tests;

pub(crate) use affine::{Affine, Bounds};
pub(crate) use dynamic_range::Range;
pub(crate) use layer::{Form, Layer, Weights};
pub(crate) use matrices::batch_matmul;
