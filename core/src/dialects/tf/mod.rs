//! The ops of the `tf` dialect, as TensorFlow's CPU kernels compute them.

mod activations;
mod arrays;
mod collectives;
mod constants;
mod control;
mod convolutions;
mod fake_quant;
mod images;
mod indexing;
mod layout;
mod linear;
mod lists;
mod made_up;
mod math;
mod normalization;
mod operands;
mod proto;
mod random;
mod re2;
mod reductions;
mod shapes;
mod strings;
mod tables;
mod training;
mod uniform;
mod variables;
mod xla;

pub(super) use collectives::sees_all_replicas;
pub(super) use constants::stand_in;
pub(super) use images::{image_size, sampling};
pub(crate) use made_up::fit_to_use;
pub(super) use proto::hex_bytes;

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect {
    names: &["tf"],
    tables: &[
        shapes::OPS,
        indexing::OPS,
        reductions::OPS,
        math::OPS,
        images::OPS,
        variables::OPS,
        tables::OPS,
        constants::OPS,
        random::OPS,
        linear::OPS,
        activations::OPS,
        convolutions::OPS,
        normalization::OPS,
        control::OPS,
        lists::OPS,
        arrays::OPS,
        strings::OPS,
        fake_quant::OPS,
        uniform::OPS,
        training::OPS,
        collectives::OPS,
        xla::OPS,
    ],
};

/// An op of another dialect that means what the `tf` op `original` does. A wrong name fails to compile.
pub(super) const fn alias(name: &'static str, original: &str) -> OpDef {
    let mut tables = DIALECT.tables;
    while let [table, later_tables @ ..] = tables {
        let mut ops = *table;
        while let [op, later_ops @ ..] = ops {
            if op.name.eq_ignore_ascii_case(original) {
                return OpDef { name, ..*op };
            }
            ops = later_ops;
        }
        tables = later_tables;
    }
    panic!("there is no such tf op")
}
