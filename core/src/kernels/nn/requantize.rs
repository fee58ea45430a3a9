//! From a layer's integer sums to its stored results, with a factor for each feature.

use super::affine::Affine;
use crate::kernels::fixed_point::Multiplier;
use crate::kernels::packed::vectorized;

/// The factors are repeated to at least this length, so that a layer with few features still fills the vectors.
const RUN: usize = 256;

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
    factors: Vec<f64>,
    mantissas: Vec<i32>,
    exponents: Vec<i32>,
    is_branchless: bool,
}

impl Requantizer {
    /// There must be at least one factor.
    pub(super) fn new(factors: Vec<f64>, rounding: Rounding, result: Affine) -> Self {
        let multipliers = || factors.iter().map(|&factor| Multiplier::new(factor));
        let is_branchless = rounding == Rounding::Twice && multipliers().all(Multiplier::is_fraction);
        let repeated = multipliers().cycle().take(RUN.next_multiple_of(factors.len()));
        let (mantissas, exponents) = repeated.map(|multiplier| (multiplier.mantissa, multiplier.exponent)).unzip();
        Self { result, rounding, factors, mantissas, exponents, is_branchless }
    }

    /// The steps from real zero of the sum at this index, counted from any first feature.
    pub(super) fn steps(&self, index: usize, sum: i64) -> i32 {
        let feature = index % self.factors.len();
        let multiplier = Multiplier { mantissa: self.mantissas[feature], exponent: self.exponents[feature] };
        match self.rounding {
            Rounding::Twice => multiplier.apply(sum as i32),
            Rounding::Wide => multiplier.apply_wide(sum),
            Rounding::Once => (sum as f64 * self.factors[feature]).round() as i32,
        }
    }

    /// The stored bytes of sums that start at a first feature.
    pub(super) fn store_bytes(&self, sums: &[i32], bytes: &mut [i8]) {
        let Self { result, mantissas, exponents, .. } = self;
        if !self.is_branchless {
            let steps = sums.iter().enumerate().map(|(index, &sum)| self.steps(index, sum.into()));
            return bytes.iter_mut().zip(steps).for_each(|(byte, steps)| *byte = result.store(steps) as i8);
        }
        vectorized(
            #[inline(always)]
            || {
                let (least, most, zero) = (result.least - result.zero, result.most - result.zero, result.zero);
                for (bytes, sums) in bytes.chunks_mut(mantissas.len()).zip(sums.chunks(mantissas.len())) {
                    for (((byte, &sum), &mantissa), &exponent) in
                        bytes.iter_mut().zip(sums).zip(mantissas).zip(exponents)
                    {
                        *byte =
                            (Multiplier { mantissa, exponent }.apply_fraction(sum).min(most).max(least) + zero) as i8;
                    }
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::nn::Bounds;
    use crate::tensor::Element;

    #[test]
    fn vectorized_bytes_equal_those_stored_one_by_one() {
        let module =
            crate::syntax::parse_text(r#"%0 = "a.b"() : () -> tensor<!quant.uniform<u8:f32, 0.05:100>>"#).unwrap();
        let element = Element::of(module.values().next().unwrap().ty()).unwrap();
        let mut random = fastrand::Rng::with_seed(3);
        for features in [1, 3, 24, 300] {
            let factors = (0..features).map(|_| 0.5f64.powf(1.0 + 16.0 * random.f64())).collect();
            let result = Affine::new(&element).unwrap().bounded(Bounds(-1.0, 6.0));
            let requantizer = Requantizer::new(factors, Rounding::Twice, result);
            assert!(requantizer.is_branchless);
            let sums: Vec<i32> = (0..900).map(|_| random.i32(..) >> random.u32(4..32)).collect();
            let mut bytes = vec![0; sums.len()];
            requantizer.store_bytes(&sums, &mut bytes);
            let plain = |(at, &sum): (usize, &i32)| requantizer.result.store(requantizer.steps(at, sum.into())) as i8;
            assert_eq!(bytes, sums.iter().enumerate().map(plain).collect::<Vec<_>>());
        }
    }
}
