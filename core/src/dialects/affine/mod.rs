//! The `affine` dialect.

mod loops;

use super::memref::{load, store};
use super::op::*;
use crate::kernels::Steps;

pub(super) const DIALECT: Dialect = Dialect { names: &["affine"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::many("apply", |cx| of_map(cx, |results| results.first())),
    OpDef::many("delinearize_index", delinearize),
    OpDef::control("for", loops::for_loop),
    OpDef::control("if", branch),
    OpDef::many("linearize_index", linearize),
    OpDef::one("load", |cx| load(cx, 0, Some(cx.affine_map("map")?))),
    OpDef::many("max", |cx| of_map(cx, |results| results.iter().max())),
    OpDef::many("min", |cx| of_map(cx, |results| results.iter().min())),
    OpDef::control("parallel", loops::parallel),
    OpDef::many("prefetch", |_| Ok(Values::new())).lenient(),
    OpDef::many("store", |cx| store(cx, Some(cx.affine_map("map")?))).lenient().writing(),
    OpDef::terminator("yield"),
];

/// The op's results, which `compute` gives for the operands of each lane.
fn by_lanes(cx: &Cx, compute: &dyn Fn(&[i64]) -> Result<Steps>) -> Result<Values> {
    let mut columns = vec![Vec::new(); cx.op.results().len()];
    let shape = each_lane(cx.operands, &mut |lane| {
        compute(lane).map(|results| columns.iter_mut().zip(results).for_each(|(column, result)| column.push(result)))
    })?;
    columns.iter().map(|column| Tensor::from_ints(DType::I64, &shape, column).map(Datum::from)).collect()
}

fn of_map(cx: &Cx, choose: fn(&[i64]) -> Option<&i64>) -> Result<Values> {
    let map = cx.affine_map("map")?;
    by_lanes(cx, &|inputs| Ok(choose(&apply_map(map, inputs)?).into_iter().copied().collect()))
}

fn branch(cx: &mut Cx) -> Result<Next> {
    let set = cx.affine_map("condition")?;
    let values = apply_map(set, &cx.scalars(0, usize::MAX)?)?;
    let mut constraints = values.iter().zip(set.equalities.iter().flatten());
    Ok(cx.either_region(constraints.all(|(&value, &is_equality)| value == 0 || value > 0 && !is_equality)))
}

/// The size of each of so many digits but the first, the last digit first.
fn basis(written: &[i64], mut dynamic: &[i64], digits: usize) -> Result<Steps> {
    let size = |&size: &i64| if size == i64::MIN { dynamic.split_off_first().copied() } else { Some(size) };
    let sizes = written.iter().map(size).collect::<Option<Steps>>().filter(|sizes| sizes.len() + 1 >= digits);
    let sizes = sizes.ok_or_else(|| invalid!("the basis is too short"))?;
    if sizes.iter().any(|&size| size <= 0) {
        return Err(Error::UndefinedBehaviour(format!("the basis {sizes:?} is not all positive")));
    }
    Ok(sizes.into_iter().rev().take(digits.saturating_sub(1)).collect())
}

fn delinearize(cx: &mut Cx) -> Result<Values> {
    let written = cx.ints("static_basis")?;
    by_lanes(cx, &|operands| {
        let (&(mut rest), dynamic) = operands.split_first().ok_or_else(|| invalid!("operand 0 is missing"))?;
        let mut digits = Steps::new();
        for size in basis(&written, dynamic, cx.op.results().len())? {
            digits.push(rest.rem_euclid(size));
            rest = rest.div_euclid(size);
        }
        Ok(digits.into_iter().chain([rest]).rev().collect())
    })
}

fn linearize(cx: &mut Cx) -> Result<Values> {
    let written = cx.ints("static_basis")?;
    let dynamic = written.iter().filter(|&&size| size == i64::MIN).count();
    by_lanes(cx, &|operands| {
        let (digits, dynamic) = operands.split_at(operands.len().saturating_sub(dynamic));
        let sizes = [1].into_iter().chain(basis(&written, dynamic, digits.len())?.into_iter().rev());
        let sum = digits.iter().zip(sizes).fold(0i64, |sum, (&digit, size)| sum.wrapping_mul(size).wrapping_add(digit));
        Ok(Steps::from_slice(&[sum]))
    })
}
