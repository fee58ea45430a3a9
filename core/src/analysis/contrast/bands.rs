//! The sizes that a tensor's elements come in. A mask of -1e9 beside scores near 1 makes two bands, so that it does
//! not set the scores' tolerance.

use super::deviation::each_batch;
use crate::tensor::Tensor;

const EXPONENTS: usize = 2048;
/// A gap of so many powers of two ends a band of at least `FEWEST` elements. Among values from one distribution, a few
/// in a million tensors have such a gap by chance.
const GAP: usize = 7;
const FEWEST: usize = 3;
/// A gap of so many ends any band.
const WIDE_GAP: usize = 20;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Band {
    /// About the median size.
    pub typical: f64,
    /// More than any size in it, by at most a factor of two.
    pub top: f64,
}

/// Smallest first.
#[derive(Clone, Debug)]
pub(super) struct Bands(Vec<Band>);

fn power(exponent: usize) -> f64 {
    f64::from_bits((exponent as u64) << 52)
}

/// `members` are exponents with their counts.
fn band(members: &[(usize, usize)]) -> Band {
    let half = members.iter().map(|member| member.1).sum::<usize>().div_ceil(2);
    let mut running = members.iter().scan(0, |sum, &(exponent, count)| {
        *sum += count;
        Some((exponent, *sum))
    });
    let median = running.find(|&(_, sum)| sum >= half).map_or(0, |(exponent, _)| exponent);
    Band { typical: 1.5 * power(median), top: 2.0 * power(members[members.len() - 1].0) }
}

impl Bands {
    pub(super) fn of(tensor: &Tensor) -> Self {
        let exponents = |visit: &mut dyn FnMut(usize)| {
            each_batch(tensor, &mut |_, values| {
                values.iter().filter(|it| it.is_normal()).for_each(|it| visit((it.abs().to_bits() >> 52) as usize));
                true
            });
        };
        let mut counts = std::collections::BTreeMap::<usize, usize>::new();
        if tensor.len() < EXPONENTS / 8 {
            exponents(&mut |exponent| *counts.entry(exponent).or_default() += 1);
        } else {
            let mut all = [0; EXPONENTS];
            exponents(&mut |exponent| all[exponent] += 1);
            counts.extend(all.into_iter().enumerate().filter(|&(_, count)| count > 0));
        }
        let counts: Vec<(usize, usize)> = counts.into_iter().collect();
        let mut bands = Vec::new();
        let mut start = 0;
        let mut members = 0;
        for (index, &(exponent, count)) in counts.iter().enumerate() {
            members += count;
            let gap = counts.get(index + 1).map_or(WIDE_GAP, |next| next.0 - exponent);
            if gap >= WIDE_GAP || gap >= GAP && members >= FEWEST {
                bands.push(band(&counts[start..=index]));
                start = index + 1;
                members = 0;
            }
        }
        Self(bands)
    }

    /// The band that a value of the tensor lies in. Zero is in the lowest.
    pub(super) fn around(&self, value: f64) -> Band {
        self.0.iter().find(|band| value.abs() < band.top).copied().unwrap_or_default()
    }

    pub(super) fn top(&self) -> f64 {
        self.0.last().map_or(0.0, |band| band.top)
    }
}
