//! Discrete Fourier transforms of any length, in double precision.

use rustfft::{FftDirection, FftPlannerScalar};

use super::effort;
use crate::tensor::{Complex, DType, Result, Shape, Tensor, count, ensure, invalid, room_for, shape_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fourier {
    Forward,
    Inverse,
    /// Keeps the first `n / 2 + 1` frequencies of the last axis.
    FromReal,
    /// The inverse of `FromReal`.
    ToReal,
}

/// Replaces each line along `axis` with the first `len` values that `change` leaves in it.
fn along(
    values: &mut Vec<Complex>,
    shape: &mut [usize],
    axis: usize,
    len: usize,
    change: &dyn Fn(&mut Vec<Complex>),
) -> Result<()> {
    let run = count(&shape[axis + 1..]);
    let old = std::mem::replace(&mut shape[axis], len);
    let mut changed = vec![Complex::ZERO; count(shape)];
    for line in 0..values.len().min(changed.len() * old) / old.max(1) {
        effort::check()?;
        let at = |len: usize, index: usize| (line / run * len + index) * run + line % run;
        let mut points: Vec<Complex> = (0..old).map(|index| values[at(old, index)]).collect();
        change(&mut points);
        (0..len).for_each(|index| changed[at(len, index)] = points[index]);
    }
    *values = changed;
    Ok(())
}

/// Transforms the last axes, whose lengths in the signal's own domain are `lengths`.
pub(crate) fn fourier(kind: Fourier, tensor: &Tensor, lengths: &[usize]) -> Result<Tensor> {
    let (DType::Float(part), Some((&n, outer))) = (tensor.dtype().real(), lengths.split_last()) else {
        return Err(invalid!("a Fourier transform needs floats or complex numbers, and a length"));
    };
    let half = if n == 0 { 0 } else { n / 2 + 1 };
    let expected = [outer, &[if kind == Fourier::ToReal { half } else { n }]].concat();
    ensure!(tensor.shape().ends_with(&expected), "{} does not end in {}", tensor.type_text(), shape_text(&expected));
    room_for(&[tensor.len(), 4], DType::Complex(part))?;
    effort::spend(&[tensor.len(), count(lengths).max(2).ilog2() as usize, effort::ELEMENT])?;
    let mut values = tensor.lanes::<Complex>().into_owned();
    let mut shape = Shape::from_slice(tensor.shape());
    let last = shape.len() - 1;
    let is_forward = matches!(kind, Fourier::Forward | Fourier::FromReal);
    let direction = if is_forward { FftDirection::Forward } else { FftDirection::Inverse };
    let mut planner = FftPlannerScalar::new();
    // An empty tensor has no line to transform, however long its lines would be.
    let mut plan = |len: usize| planner.plan_fft(if tensor.is_empty() { 0 } else { len }, direction);
    for (axis, &len) in (last - outer.len()..).zip(outer).filter(|&(_, &len)| len > 1) {
        let transform = plan(len);
        along(&mut values, &mut shape, axis, len, &|line| transform.process(line))?;
    }
    let transform = plan(n);
    along(&mut values, &mut shape, last, if kind == Fourier::FromReal { half } else { n }, &|line| {
        (line.len()..n).for_each(|index| line.push(line[n - index].conj()));
        transform.process(line);
    })?;
    if !is_forward {
        values.iter_mut().for_each(|value| *value /= count(lengths) as f64);
    }
    Tensor::from_lanes(if kind == Fourier::ToReal { DType::Float(part) } else { DType::Complex(part) }, &shape, &values)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::tensor::Fill;

    #[test]
    fn every_length_agrees_with_the_definition_and_inverts() {
        for n in 1..20 {
            let signal = Tensor::made_up(DType::F64, &[n], Fill::Random, n as u64).unwrap();
            let spectrum = fourier(Fourier::FromReal, &signal, &[n]).unwrap();
            for (k, got) in spectrum.lanes::<Complex>().iter().enumerate() {
                let term = |at: usize| Complex::cis(-2.0 * PI * (k * at) as f64 / n as f64) * signal.float_at(at);
                assert!((got - (0..n).map(term).sum::<Complex>()).norm() < 1e-12);
            }
            let back = fourier(Fourier::ToReal, &spectrum, &[n]).unwrap();
            assert!((0..n).all(|at| (back.float_at(at) - signal.float_at(at)).abs() < 1e-12));
        }
    }
}
