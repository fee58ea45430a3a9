//! The calls of LAPACK that JAX makes on a CPU.
//!
//! A routine named `…_ffi` has its options in an attribute. The older ones take options and sizes as their first
//! operands, and give their workspaces as their last results.

use super::call_options::{self, operands_and_shapes};
use super::solvers::System;
use crate::dialects::op::*;
use crate::ir::TypeKind;
use crate::kernels::array;
use crate::tensor::to_shape;

struct Routine {
    /// Without the letter of the operands' type.
    names: &'static [&'static str],
    /// Each option of the older form with the letters that its numbers stand for, in the order of its operands.
    options: &'static [(&'static str, &'static str)],
    /// How many operands of the older form come before the arrays.
    scalars: usize,
    run: fn(&Call) -> Result<Values>,
}

const UPLO: (&str, &str) = ("uplo", "UL");

const ROUTINES: &[Routine] = &[
    Routine { names: &["getrf"], options: &[], scalars: 3, run: |call| kernels::lower_upper(call.array(0)?).map(data) },
    Routine { names: &["geqrf"], options: &[], scalars: 4, run: |call| kernels::householder(call.array(0)?).map(data) },
    Routine { names: &["orgqr", "ungqr"], options: &[], scalars: 5, run: orgqr },
    Routine { names: &["potrf"], options: &[UPLO], scalars: 3, run: potrf },
    Routine { names: &["syevd", "heevd"], options: &[UPLO], scalars: 3, run: syevd },
    Routine { names: &["gesdd", "gesvd"], options: &[("mode", "SA")], scalars: 6, run: gesdd },
    Routine { names: &["gtsv"], options: &[], scalars: 0, run: gtsv },
    Routine {
        names: &["trsm"],
        options: &[("side", "RL"), UPLO, ("trans_x", "NTC"), ("diag", "NU")],
        scalars: 7,
        run: trsm,
    },
];

/// The routine of a name such as `lapack_sgetrf_ffi` or `blas_ztrsm`, and whether it has the older form.
fn routine(target: &str) -> Option<(&'static Routine, bool)> {
    let typed = target.strip_prefix("lapack_").or_else(|| target.strip_prefix("blas_"))?;
    let name = typed.strip_prefix(['s', 'd', 'c', 'z'])?;
    let (name, is_old) = name.strip_suffix("_ffi").map_or((name, true), |name| (name, false));
    Some((ROUTINES.iter().find(|routine| routine.names.contains(&name))?, is_old))
}

pub(super) fn is_routine(target: &str) -> bool {
    routine(target).is_some()
}

struct Call<'c, 'a> {
    cx: &'c Cx<'a>,
    routine: &'static Routine,
    is_old: bool,
    arrays: Vec<&'a Tensor>,
}

impl Call<'_, '_> {
    fn array(&self, index: usize) -> Result<&Tensor> {
        self.arrays.get(index).copied().ok_or_else(|| invalid!("it has too few operands"))
    }

    /// An option, which is one of these letters.
    fn letter(&self, option: &str, letters: &str) -> Result<char> {
        let mut options = self.routine.options.iter().enumerate();
        let code = match options.find(|(_, (name, _))| self.is_old && *name == option) {
            Some((operand, (_, numbered))) => {
                let number = usize::try_from(self.cx.tensor(operand)?.to_int()?).ok();
                number.and_then(|number| numbered.as_bytes().get(number)).map(|&letter| letter.into())
            }
            None => call_options::option(self.cx, option)?.as_int(),
        };
        let letter = letters.chars().find(|&letter| code == Some(letter as i64));
        letter.ok_or_else(|| invalid!("`{option}` should be one of {letters}"))
    }
}

pub(super) fn call(cx: &mut Cx) -> Result<Values> {
    let target = cx.text("call_target_name")?;
    let (routine, is_old) = routine(target).ok_or_else(|| unsupported!("the custom call @{target}"))?;
    let (operands, shapes) = operands_and_shapes(cx)?;
    let arrays = operands.iter().skip(if is_old { routine.scalars } else { 0 });
    let arrays = arrays.map(Datum::tensor).collect::<Result<_>>()?;
    let mut results = (routine.run)(&Call { cx, routine, is_old, arrays })?;
    let tuple = if let TypeKind::Tuple(types) = cx.result_type(0)?.kind() { Some(&types[..]) } else { None };
    let types: Vec<_> = tuple.map_or_else(|| cx.op.results().map(Value::ty).collect(), |types| types.iter().collect());
    for (index, ty) in types.into_iter().enumerate() {
        let declared = || to_shape(ty.shape().unwrap_or_default());
        let shape = shapes.get(index).map_or_else(declared, |shape| shape.tensor()?.to_shape());
        // Nothing reads a workspace, or vectors that were not asked for. A status that is left out is 0.
        if results.get(index).is_none_or(|made| matches!(made, Datum::None)) {
            let dtype = DType::of(ty).ok_or_else(|| unsupported!("the type {ty}"))?;
            results.resize(results.len().max(index + 1), Datum::None);
            results[index] = Tensor::zeros(dtype, &shape?)?.into();
        }
    }
    Ok(if tuple.is_some() { values![Datum::Tuple(results.into_iter().collect())] } else { results })
}

fn orgqr(call: &Call) -> Result<Values> {
    Ok(data([kernels::householder_product(call.array(0)?, call.array(1)?)?]))
}

/// The other triangle keeps the input's elements.
fn potrf(call: &Call) -> Result<Values> {
    let matrices = call.array(0)?;
    let is_lower = call.letter("uplo", "LU")? == 'L';
    let [factors, failures] = kernels::cholesky(matrices, is_lower)?;
    let all = kernels::broadcast_to(&truth(true)?, matrices.shape())?;
    let triangle = array::band_part(&all, -i64::from(is_lower), -i64::from(!is_lower))?;
    Ok(data([kernels::select(&triangle, &factors, matrices)?, failures]))
}

fn syevd(call: &Call) -> Result<Values> {
    kernels::hermitian_eigen(call.array(0)?, call.letter("uplo", "LU")? == 'L').map(data)
}

/// The first result is the input, as a workspace.
fn gesdd(call: &Call) -> Result<Values> {
    let matrices = call.array(0)?;
    let has_vectors = if call.is_old { call.cx.tensor(1)?.to_bool()? } else { call.letter("mode", "ASN")? != 'N' };
    let [values, left, right, failures] =
        kernels::singular_values(matrices, has_vectors && call.letter("mode", "AS")? == 'A')?;
    let [left, right] = [left, right].map(|vectors| if has_vectors { vectors.into() } else { Datum::None });
    Ok(values![matrices.clone().into(), values.into(), left, right, failures.into()])
}

fn gtsv(call: &Call) -> Result<Values> {
    kernels::tridiagonal_solve([call.array(0)?, call.array(1)?, call.array(2)?], call.array(3)?).map(data)
}

/// A factor for the right side comes first in the older form, and last in some releases of the newer.
fn trsm(call: &Call) -> Result<Values> {
    let transposition = call.letter("trans_x", "NTC")?;
    let system = System {
        is_left: call.letter("side", "LR")? == 'L',
        is_lower: call.letter("uplo", "LU")? == 'L',
        unit_diagonal: call.letter("diag", "NU")? == 'U',
        is_transposed: transposition != 'N',
        is_conjugated: transposition == 'C',
    };
    let [matrix, sides, factor] = if call.is_old { [1, 2, 0] } else { [0, 1, 2] };
    let sides = call.array(sides)?;
    let sides = call.arrays.get(factor).map_or(Ok(sides.clone()), |it| kernels::binary(Binary::Mul, sides, it))?;
    Ok(data([system.solve(call.array(matrix)?, &sides)?]))
}
