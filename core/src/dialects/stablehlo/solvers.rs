//! Triangular systems and factors: the ops, and the calls of LAPACK that JAX prints in their place for a CPU.

use super::real;
use crate::dialects::op::*;
use crate::kernels::array;

pub(super) const OPS: &[OpDef] = &[
    real("cholesky", |cx| kernels::cholesky(cx.tensor(0)?, cx.flag("lower")?).map(|[factors, _]| factors)),
    real("triangular_solve", triangular_solve),
];

struct System {
    is_left: bool,
    is_lower: bool,
    unit_diagonal: bool,
    is_transposed: bool,
    is_conjugated: bool,
}

impl System {
    fn solve(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        let a = if self.is_conjugated { kernels::unary(Unary::Conj, a)? } else { a.clone() };
        // x·a = b is the transpose of aᵀ·xᵀ = bᵀ.
        let flip =
            |tensor: &Tensor, flips: bool| if flips { kernels::transpose_matrices(tensor) } else { Ok(tensor.clone()) };
        let flips = self.is_transposed == self.is_left;
        let (a, b) = (flip(&a, flips)?, flip(b, !self.is_left)?);
        flip(&kernels::triangular_solve(&a, &b, self.is_lower != flips, self.unit_diagonal)?, !self.is_left)
    }
}

fn triangular_solve(cx: &mut Cx) -> Result<Tensor> {
    let (is_transposed, is_conjugated) = match cx.text("transpose_a")? {
        "NO_TRANSPOSE" => (false, false),
        "TRANSPOSE" => (true, false),
        "ADJOINT" => (true, true),
        other => return Err(invalid!("`{other}` is not a kind of transposition")),
    };
    let (is_left, is_lower, unit_diagonal) = (cx.flag("left_side")?, cx.flag("lower")?, cx.flag("unit_diagonal")?);
    System { is_left, is_lower, unit_diagonal, is_transposed, is_conjugated }.solve(cx.tensor(0)?, cx.tensor(1)?)
}

/// The code of a routine such as `lapack_sgetrf_ffi`, whose first letter only repeats the operands' type.
pub(super) fn lapack_routine(target: &str) -> Option<fn(&mut Cx) -> Result<Values>> {
    let typed = target.strip_prefix("lapack_")?.strip_suffix("_ffi")?;
    match typed.strip_prefix(['s', 'd', 'c', 'z'])? {
        "getrf" => Some(|cx| kernels::lower_upper(cx.tensor(0)?).map(data)),
        "potrf" => Some(potrf),
        "trsm" => Some(trsm),
        _ => None,
    }
}

/// A routine's option, which is the code of one of these letters.
fn letter(cx: &Cx, option: &str, letters: &str) -> Result<char> {
    let code = super::custom_call::option(cx, option)?.as_int();
    letters
        .chars()
        .find(|&letter| code == Some(letter as i64))
        .ok_or_else(|| invalid!("`{option}` should be one of {letters}"))
}

/// The other triangle keeps the input's elements.
fn potrf(cx: &mut Cx) -> Result<Values> {
    let (matrices, is_lower) = (cx.tensor(0)?, letter(cx, "uplo", "LU")? == 'L');
    let [factors, failures] = kernels::cholesky(matrices, is_lower)?;
    let all = kernels::broadcast_to(&truth(true)?, matrices.shape())?;
    let triangle = array::band_part(&all, -i64::from(is_lower), -i64::from(!is_lower))?;
    Ok(data([kernels::select(&triangle, &factors, matrices)?, failures]))
}

/// Older versions of JAX pass a factor for the right side too.
fn trsm(cx: &mut Cx) -> Result<Values> {
    let transposition = letter(cx, "trans_x", "NTC")?;
    let system = System {
        is_left: letter(cx, "side", "LR")? == 'L',
        is_lower: letter(cx, "uplo", "LU")? == 'L',
        unit_diagonal: letter(cx, "diag", "NU")? == 'U',
        is_transposed: transposition != 'N',
        is_conjugated: transposition == 'C',
    };
    let sides = cx.tensor(1)?;
    let sides = cx.optional(2)?.map_or(Ok(sides.clone()), |factor| kernels::binary(Binary::Mul, sides, factor))?;
    Ok(data([system.solve(cx.tensor(0)?, &sides)?]))
}
