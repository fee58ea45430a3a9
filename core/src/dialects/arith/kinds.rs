//! The ways of combining two numbers that atomic updates and parallel reductions name.

use super::signless::with_sign;
use crate::dialects::op::*;

/// In the order that the generic form numbers them since MLIR 22: each with its op, and the value that leaves the
/// other as it is.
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

const EARLIER_ORDER: &str = "addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi maxnumf minnumf";

/// A file does not say which order its numbers follow, so only the type of the values can tell.
fn name_of_number(number: usize, dtype: DType) -> Result<Option<&'static str>> {
    let suits = |name: &&str| *name == "assign" || name.ends_with('f') == dtype.is_float();
    match [KINDS.get(number).map(|kind| kind.0), EARLIER_ORDER.split(' ').nth(number)].map(|name| name.filter(suits)) {
        [Some(now), Some(earlier)] if now != earlier => Err(unsupported!(
            "the kind {number}, which is {now} since MLIR 22 and was {earlier} before; the op's custom form names it"
        )),
        [now, earlier] => Ok(now.or(earlier)),
    }
}

fn row(kind: &Attr, dtype: DType) -> Result<(&'static str, f64)> {
    let name = kind.as_int().map_or(Ok(kind.as_str()), |number| name_of_number(number as usize, dtype))?;
    let found = KINDS.into_iter().find(|kind| Some(kind.0) == name);
    found.map(|(_, op, identity)| (op, identity)).ok_or_else(|| unsupported!("the kind {}", kind.summary(40)))
}

pub(in crate::dialects) fn combine_by_kind(cx: &mut Cx, kind: &Attr, total: &Datum, value: &Datum) -> Result<Datum> {
    match row(kind, value.tensor()?.dtype())?.0 {
        "" => Ok(value.clone()),
        op => Ok(cx.delegate(&format!("arith.{op}"), &[total.clone(), value.clone()], &[])?.swap_remove(0)),
    }
}

pub(in crate::dialects) fn identity_of_kind(kind: &Attr, dtype: DType) -> Result<Tensor> {
    kernels::convert(&Tensor::from_floats(with_sign(dtype, DType::Int), &[], &[row(kind, dtype)?.1])?, dtype)
}
