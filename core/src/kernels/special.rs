//! Special functions that `libm` lacks, in double precision.

use std::f64::consts::{FRAC_2_SQRT_PI, PI, SQRT_2, TAU};

/// The Bernoulli numbers B2, B4, …, which the asymptotic series here share.
const BERNOULLI: [f64; 8] =
    [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0, -3617.0 / 510.0];
/// From here up, those series have converged to double precision.
const ASYMPTOTIC: f64 = 16.0;

pub(crate) fn digamma(x: f64) -> f64 {
    if x == 0.0 {
        return -x.recip();
    }
    if x < 0.0 {
        return if x == x.floor() { f64::NAN } else { digamma(1.0 - x) - PI / (PI * (x - x.round())).tan() };
    }
    let (mut x, mut sum) = (x, 0.0);
    while x < ASYMPTOTIC {
        sum -= x.recip();
        x += 1.0;
    }
    let tail: f64 = BERNOULLI.iter().zip(1..).map(|(b, k)| b / (f64::from(2 * k) * x.powi(2 * k))).sum();
    sum + (x.ln() - 0.5 / x - tail)
}

/// Hurwitz's zeta function, by Euler–Maclaurin summation.
pub(crate) fn zeta(s: f64, q: f64) -> f64 {
    let is_pole = q <= 0.0 && q == q.floor();
    if s == 1.0 || is_pole && s > 1.0 && s % 2.0 == 0.0 {
        return f64::INFINITY;
    }
    if s < 1.0 || is_pole || q < 0.0 && s != s.floor() || q < -1e6 {
        return f64::NAN;
    }
    let (mut q, mut sum) = (q, 0.0);
    while q < 2.0 * ASYMPTOTIC {
        sum += q.powf(-s);
        q += 1.0;
    }
    let power = q.powf(-s);
    let mut term = s * power / (2.0 * q);
    sum += q.powf(1.0 - s) / (s - 1.0) + power / 2.0;
    for (b, k) in BERNOULLI.iter().zip(1..) {
        let k = f64::from(2 * k);
        sum += b * term;
        term *= (s + k - 1.0) * (s + k) / ((k + 1.0) * (k + 2.0) * q * q);
    }
    sum
}

pub(crate) fn polygamma(n: f64, x: f64) -> f64 {
    match n {
        0.0 if x == 0.0 => f64::NAN,
        0.0 => digamma(x),
        _ if n < 0.0 || n != n.floor() => f64::NAN,
        _ => (if n % 2.0 == 0.0 { -1.0 } else { 1.0 }) * libm::tgamma(n + 1.0) * zeta(n + 1.0, x),
    }
}

pub(crate) fn erf_inv(y: f64) -> f64 {
    positive_erf_inv(y.abs(), 1.0 - y.abs()).copysign(y)
}

/// The inverse of the standard normal distribution's cumulative one.
pub(crate) fn normal_quantile(p: f64) -> f64 {
    let rest = 2.0 * p.min(1.0 - p);
    (SQRT_2 * positive_erf_inv(1.0 - rest, rest)).copysign(p - 0.5)
}

/// `rest` is `1 - size`, which in the tail has digits that `size` has lost.
fn positive_erf_inv(size: f64, rest: f64) -> f64 {
    if rest <= 0.0 {
        return if rest == 0.0 { f64::INFINITY } else { f64::NAN };
    }
    // Winitzki's approximation is good to three digits, and each step of Halley's method triples them.
    const A: f64 = 0.147;
    let log = if size < 0.5 { (-size * size).ln_1p() } else { (rest * (1.0 + size)).ln() };
    let middle = 2.0 / (PI * A) + log / 2.0;
    let mut x = ((middle * middle - log / A).sqrt() - middle).max(0.0).sqrt();
    // Far in the tail the function is so steep that the first steps gain less.
    for _ in 0..if rest < 1e-16 { 6 } else { 3 } {
        let miss = if size < 0.5 { libm::erf(x) - size } else { rest - libm::erfc(x) };
        let step = miss / (FRAC_2_SQRT_PI * (-x * x).exp());
        x -= step / (1.0 + x * step);
    }
    x
}

pub(crate) fn bessel_i1e(x: f64) -> f64 {
    let size = x.abs();
    let series = |first: f64, terms: u32, ratio: &dyn Fn(f64) -> f64| {
        let (mut term, mut sum) = (first, first);
        for k in 1..terms {
            term *= ratio(k.into());
            sum += term;
        }
        sum
    };
    let value = if size < 25.0 {
        series(size / 2.0, 60, &|k| size * size / (4.0 * k * (k + 1.0))) * (-size).exp()
    } else {
        series(1.0, 24, &|k| ((2.0 * k - 1.0).powi(2) - 4.0) / (8.0 * k * size)) / (TAU * size).sqrt()
    };
    value.copysign(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values_are_met() {
        let cases = [
            (digamma(1.0), -0.577_215_664_901_532_9),
            (zeta(2.0, 1.0), PI * PI / 6.0),
            (polygamma(1.0, 0.5), PI * PI / 2.0),
            (libm::erf(erf_inv(-0.999)), -0.999),
            (libm::erfc(-normal_quantile(1e-20) / SQRT_2) / 2e-18, 0.01),
            (normal_quantile(0.975), 1.959_963_984_540_054),
            (bessel_i1e(1.0), 0.207_910_415_349_708_4),
            (bessel_i1e(25.0), bessel_i1e(25.0f64.next_down())),
        ];
        for (got, expected) in cases {
            assert!((got - expected).abs() < 1e-14, "{got} for {expected}");
        }
    }
}
