//! From a layer's integer sums to its stored results, with a factor for each feature.

use super::affine::Affine;
use crate::kernels::fixed_point::{LineRescale, Multiplier};
use crate::kernels::packed::FinishedSums;
use crate::kernels::vector::{LANES, VectorLine, small_f64_to_int};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rounding {
    /// See [`Multiplier::apply`].
    Twice,
    /// See [`Multiplier::apply_wide`].
    Wide,
    /// In `f64`, with ties away from zero.
    Once,
}

pub(super) struct Requantizer {
    pub result: Affine,
    rounding: Rounding,
    /// With zeros to fill the last line.
    factors: Vec<f64>,
    multipliers: Vec<Multiplier>,
    lines: Option<Vec<LineRescale>>,
}

impl Requantizer {
    /// There must be at least one factor, and none that is negative.
    pub(super) fn new(mut factors: Vec<f64>, rounding: Rounding, result: Affine) -> Self {
        let multipliers: Vec<_> = factors.iter().map(|&factor| Multiplier::new(factor)).collect();
        let lines = multipliers.chunks(LANES).map(LineRescale::new).collect();
        factors.resize(factors.len().next_multiple_of(LANES), 0.0);
        Self { result, rounding, factors, multipliers, lines }
    }

    /// The steps from real zero of the sum at this index, counted from any first feature.
    pub(super) fn steps(&self, index: usize, sum: i64) -> i32 {
        let feature = index % self.multipliers.len();
        match self.rounding {
            Rounding::Twice => self.multipliers[feature].apply(sum as i32),
            Rounding::Wide => self.multipliers[feature].apply_wide(sum),
            Rounding::Once => (sum as f64 * self.factors[feature]).round() as i32,
        }
    }

    /// Stores bytes, for which the rounding is never the wide one.
    pub(super) fn store_bytes(&self, mut sums: FinishedSums<i8>) {
        let Affine { least, most, zero, .. } = self.result;
        let [least, most] = [least - zero, most - zero];
        if self.rounding == Rounding::Once {
            return sums.store(|line| {
                let factors = self.factors.as_chunks::<LANES>().0[line];
                #[inline(always)]
                move |sums| {
                    let mut bytes = [0; LANES];
                    for (lane, byte) in bytes.iter_mut().enumerate() {
                        let steps = f64::from(sums.0[lane] as i32) * factors[lane];
                        let steps = if steps < most.into() { steps } else { most.into() };
                        let steps = if steps > least.into() { steps } else { least.into() };
                        *byte = (small_f64_to_int(steps.round()) + zero) as i8;
                    }
                    bytes
                }
            });
        }
        let Some(lines) = &self.lines else { return sums.store(|line| move |sums| self.bytes_one_by_one(line, sums)) };
        match least {
            0.. => multiply::<false>(&mut sums, lines),
            _ => multiply::<true>(&mut sums, lines),
        }
        sums.store(|line| {
            let rescale = lines[line];
            #[inline(always)]
            move |products| {
                let mut bytes = [0; LANES];
                for (lane, byte) in bytes.iter_mut().enumerate() {
                    *byte = (rescale.shift(products, lane).min(most).max(least) + zero) as i8;
                }
                bytes
            }
        });
    }

    /// For factors from a half up, which few layers have.
    #[inline(never)]
    fn bytes_one_by_one(&self, line: usize, sums: VectorLine) -> [i8; LANES] {
        let steps = |lane: usize| self.steps(line * LANES + lane, (sums.0[lane] as i32).into());
        std::array::from_fn(|lane| self.result.store(steps(lane)) as i8)
    }
}

fn multiply<const SIGNED: bool>(sums: &mut FinishedSums<i8>, lines: &[LineRescale]) {
    sums.rewrite(|line| {
        let rescale = lines[line];
        #[inline(always)]
        move |sums| rescale.multiply::<SIGNED>(sums)
    });
}
