//! The `index` dialect, which is `arith` on integers of 64 bits.

use super::op::*;
use super::tensor::index;
use crate::ir::NamedAttr;

pub(super) const DIALECT: Dialect = Dialect { names: &["index"], tables: &[OPS] };

macro_rules! as_arith {
    ($name:literal, $twin:literal) => {
        OpDef::many($name, |cx| cx.delegate(concat!("arith.", $twin), cx.operands, &[]))
    };
}

const OPS: &[OpDef] = &[
    as_arith!("add", "addi"),
    as_arith!("and", "andi"),
    OpDef::one("bool.constant", |cx| truth(cx.flag("value")?)),
    as_arith!("casts", "index_cast"),
    as_arith!("castu", "index_castui"),
    as_arith!("ceildivs", "ceildivsi"),
    as_arith!("ceildivu", "ceildivui"),
    OpDef::many("cmp", |cx| {
        let predicate = NamedAttr { name: "predicate".into(), value: cx.attr("pred")?.clone() };
        cx.delegate("arith.cmpi", cx.operands, &[predicate])
    }),
    OpDef::one("constant", |cx| index(cx.int("value")? as usize)),
    as_arith!("divs", "divsi"),
    as_arith!("divu", "divui"),
    as_arith!("floordivs", "floordivsi"),
    as_arith!("maxs", "maxsi"),
    as_arith!("maxu", "maxui"),
    as_arith!("mins", "minsi"),
    as_arith!("minu", "minui"),
    as_arith!("mul", "muli"),
    as_arith!("or", "ori"),
    as_arith!("rems", "remsi"),
    as_arith!("remu", "remui"),
    as_arith!("shl", "shli"),
    as_arith!("shrs", "shrsi"),
    as_arith!("shru", "shrui"),
    OpDef::one("sizeof", |_| index(64)),
    as_arith!("sub", "subi"),
    as_arith!("xor", "xori"),
];
