//! The ways of combining two numbers that atomic updates and parallel reductions name.

use super::signless::with_sign;
use crate::dialects::op::*;

/// In the order that the generic form numbers them: each with its op, and the value that leaves the other as it is.
const KINDS: [(&str, &str, f64); 16] = [
    ("addf", "addf", 0.0),
    ("addi", "addi", 0.0),
    ("andi", "andi", -1.0),
    ("assign", "", 0.0),
    ("maximumf", "maximumf", f64::NEG_INFINITY),
    ("maxnumf", "maxnumf", f64::NAN),
    ("maxs", "maxsi", f64::NEG_INFINITY),
    ("maxu", "maxui", 0.0),
    ("minimumf", "minimumf", f64::INFINITY),
    ("minnumf", "minnumf", f64::NAN),
    ("mins", "minsi", f64::INFINITY),
    ("minu", "minui", -1.0),
    ("mulf", "mulf", 1.0),
    ("muli", "muli", 1.0),
    ("ori", "ori", 0.0),
    ("xori", "xori", 0.0),
];

fn row(kind: &Attr) -> Result<(&'static str, f64)> {
    let found =
        (0..).zip(KINDS).find(|&(number, (name, ..))| kind.as_int() == Some(number) || kind.as_str() == Some(name));
    found.map(|(_, (_, op, identity))| (op, identity)).ok_or_else(|| unsupported!("the kind {}", kind.summary(40)))
}

pub(in crate::dialects) fn combine_by_kind(cx: &mut Cx, kind: &Attr, total: &Datum, value: &Datum) -> Result<Datum> {
    match row(kind)?.0 {
        "" => Ok(value.clone()),
        op => Ok(cx.delegate(&format!("arith.{op}"), &[total.clone(), value.clone()], &[])?.swap_remove(0)),
    }
}

pub(in crate::dialects) fn identity_of_kind(kind: &Attr, dtype: DType) -> Result<Tensor> {
    kernels::convert(&Tensor::from_floats(with_sign(dtype, DType::Int), &[], &[row(kind)?.1])?, dtype)
}
