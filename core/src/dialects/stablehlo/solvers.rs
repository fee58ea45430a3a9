//! Triangular systems and factors.

use super::real;
use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[
    real("cholesky", |cx| kernels::cholesky(cx.tensor(0)?, cx.flag("lower")?).map(|[factors, _]| factors)),
    real("triangular_solve", triangular_solve),
];

pub(super) struct System {
    pub is_left: bool,
    pub is_lower: bool,
    pub unit_diagonal: bool,
    pub is_transposed: bool,
    pub is_conjugated: bool,
}

impl System {
    pub(super) fn solve(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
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
    let is_left = cx.flag("left_side")?;
    let is_lower = cx.flag("lower")?;
    let unit_diagonal = cx.flag("unit_diagonal")?;
    System { is_left, is_lower, unit_diagonal, is_transposed, is_conjugated }.solve(cx.tensor(0)?, cx.tensor(1)?)
}
