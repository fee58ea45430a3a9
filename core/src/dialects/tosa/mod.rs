//! TOSA as its specification defines it. Its ops see the stored integers of a quantized type, never its scale.
//!
//! Where the specification calls a result unpredictable, it is that of MLIR's lowering, or poison if that has none.

mod block_scaled;
mod control;
mod elementwise;
mod layers;
mod layout;
mod parameters;
mod reductions;
mod resize;
mod scaling;
mod shapes;

use super::op::Dialect;

pub(super) const DIALECT: Dialect = Dialect {
    names: &["tosa"],
    tables: &[
        block_scaled::OPS,
        control::OPS,
        elementwise::OPS,
        layers::OPS,
        layout::OPS,
        reductions::OPS,
        resize::OPS,
        scaling::OPS,
        shapes::OPS,
    ],
};
