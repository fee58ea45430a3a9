//! Sums that are rounded to 16 bits after each addition, as on a GPU that has no wider accumulators.
//!
//! The choice reaches the kernels through the thread, as their allowance of work does. A kernel that adds up floats in
//! a way of its own must step aside while [`narrow`] names a type.

use std::cell::Cell;
use std::ops::{Add, Mul};

use super::matmul::Number;
use crate::tensor::{Half, round_to_bf16, round_to_f16};

thread_local! {
    static NARROW: Cell<Option<Half>> = const { Cell::new(None) };
}

/// `work` must not unwind.
pub(crate) fn with<T>(narrow: Option<Half>, work: impl FnOnce() -> T) -> T {
    let outer = NARROW.replace(narrow);
    let outcome = work();
    NARROW.set(outer);
    outcome
}

pub(super) fn narrow() -> Option<Half> {
    NARROW.get()
}

/// A product is exact until it is added, as in a fused multiply-add.
#[derive(Clone, Copy, Default)]
pub(super) struct NarrowSum<const IS_F16: bool>(pub f32);

impl<const IS_F16: bool> Add for NarrowSum<IS_F16> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(if IS_F16 { round_to_f16(self.0 + other.0) } else { round_to_bf16(self.0 + other.0) })
    }
}

impl<const IS_F16: bool> Mul for NarrowSum<IS_F16> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0)
    }
}

impl<const IS_F16: bool> Number for NarrowSum<IS_F16> {
    fn spend(multiplications: usize) -> crate::tensor::Result<()> {
        f32::spend(multiplications)
    }
}
