//! StableHLO as its specification defines it. MHLO and VHLO share its tables.
//!
//! Quantized arithmetic is dequantize, compute, quantize, which is not TFLite's integer arithmetic.

pub(super) mod call_module;
mod call_options;
mod callbacks;
mod channels;
mod collectives;
mod compiled;
mod contraction;
mod control;
pub(super) mod custom_call;
mod elementwise;
mod folds;
mod indexing;
mod lapack;
mod normalization;
mod operands;
mod random;
mod rounds;
mod shapes;
mod solvers;
mod sort;

pub(super) use channels::enqueue;
pub(crate) use collectives::{device_grid, is_collective};
pub(super) use contraction::dot_dimensions;
pub(super) use elementwise::compare;
pub(super) use operands::{DimensionNumbers, real};
use operands::{indices, moved, to_element, windows};
pub(crate) use rounds::has_scalar_regions;
pub(super) use sort::top_k;

use super::op::Dialect;

pub(super) const DIALECT: Dialect = Dialect {
    names: &["stablehlo", "mhlo", "vhlo"],
    tables: &[
        channels::OPS,
        collectives::OPS,
        compiled::OPS,
        contraction::OPS,
        control::OPS,
        custom_call::OPS,
        elementwise::OPS,
        folds::OPS,
        indexing::OPS,
        normalization::OPS,
        random::OPS,
        shapes::OPS,
        solvers::OPS,
        sort::OPS,
    ],
};
