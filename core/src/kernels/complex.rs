//! Complex functions that stay accurate near branch points and at the ends of the range, where the textbook
//! formulas cancel or overflow. The inverse functions follow Kahan's "Branch Cuts for Complex Elementary Functions".

use std::f64::consts::{FRAC_PI_2, LN_2};

use crate::tensor::Complex;

/// Above this, squares overflow and 1 is negligible.
const HUGE: f64 = 1e150;

fn times_i(z: Complex) -> Complex {
    Complex::new(-z.im, z.re)
}

fn over_i(z: Complex) -> Complex {
    Complex::new(z.im, -z.re)
}

fn largest_part(z: Complex) -> f64 {
    z.re.abs().max(z.im.abs())
}

/// Smith's method, which does not square the divisor.
pub(super) fn divide(a: Complex, b: Complex) -> Complex {
    if b == Complex::ZERO {
        return a / b.re;
    }
    if a.is_finite() && (b.re.is_infinite() || b.im.is_infinite()) {
        return Complex::ZERO;
    }
    let (a, b) = if b.re.abs() >= b.im.abs() { (a, b) } else { (over_i(a), over_i(b)) };
    let ratio = b.im / b.re;
    Complex::new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
}

pub(super) fn square(z: Complex) -> Complex {
    let real = if z.re.is_finite() && z.re.abs() == z.im.abs() { 0.0 } else { (z.re - z.im) * (z.re + z.im) };
    Complex::new(real, 2.0 * (z.re * z.im))
}

pub(super) fn sqrt(z: Complex) -> Complex {
    if z.im.is_infinite() || z == Complex::ZERO {
        return Complex::new(z.im.abs(), z.im);
    }
    let scale = match largest_part(z) {
        HUGE.. => 0.25,
        ..1e-150 => 2f64.powi(200),
        _ => 1.0,
    };
    let larger = ((z.re.abs() * scale + (z * scale).norm()) / 2.0).sqrt() / scale.sqrt();
    let smaller = z.im.abs() / (2.0 * larger);
    if z.re >= 0.0 {
        Complex::new(larger, smaller.copysign(z.im))
    } else {
        Complex::new(smaller, larger.copysign(z.im))
    }
}

pub(super) fn exp(z: Complex) -> Complex {
    let (sin, cos) = z.im.sin_cos();
    // The modulus may overflow where its product with a sine does not.
    let (first, second) = if z.re > 700.0 { ((z.re / 2.0).exp(), (z.re / 2.0).exp()) } else { (z.re.exp(), 1.0) };
    Complex::new(first * cos * second, if z.im == 0.0 { z.im } else { first * sin * second })
}

pub(super) fn expm1(z: Complex) -> Complex {
    Complex::new(z.re.exp_m1() * z.im.cos() - 2.0 * (z.im / 2.0).sin().powi(2), exp(z).im)
}

/// `x² + y² + rest`, with the rounding errors of every step carried along.
fn squares_plus(z: Complex, rest: f64) -> f64 {
    let (xx, yy) = (z.re * z.re, z.im * z.im);
    let (mut sum, mut lost) = (rest, 0.0);
    for term in [xx.max(yy), xx.min(yy), z.re.mul_add(z.re, -xx), z.im.mul_add(z.im, -yy)] {
        let next = sum + term;
        lost += if sum.abs() >= term.abs() { (sum - next) + term } else { (term - next) + sum };
        sum = next;
    }
    sum + lost
}

pub(super) fn log(z: Complex) -> Complex {
    let real = match largest_part(z) {
        0.5..2.0 => squares_plus(z, -1.0).ln_1p() / 2.0,
        HUGE.. => (z / 2.0).norm().ln() + LN_2,
        ..1e-150 => (z * 2f64.powi(200)).norm().ln() - 200.0 * LN_2,
        _ => z.norm().ln(),
    };
    Complex::new(real, z.arg())
}

pub(super) fn log1p(z: Complex) -> Complex {
    let plain = log(Complex::new(1.0 + z.re, z.im));
    // From -0.5 down, adding 1 is exact.
    if z.re > -0.5 && largest_part(z) < 4.0 {
        return Complex::new(squares_plus(z, 2.0 * z.re).ln_1p() / 2.0, plain.im);
    }
    plain
}

pub(super) fn power(base: Complex, exponent: Complex) -> Complex {
    match (base, exponent) {
        (_, Complex::ZERO) | (Complex::ONE, _) => Complex::ONE,
        (Complex::ZERO, _) if exponent.re > 0.0 => Complex::ZERO,
        _ => exp(exponent * log(base)),
    }
}

pub(super) fn atan2(y: Complex, x: Complex) -> Complex {
    over_i(log(divide(x + times_i(y), sqrt(x * x + y * y))))
}

/// A product in which an exact zero wins over an infinity or a NaN.
fn times(a: f64, b: f64) -> f64 {
    if (a == 0.0 || b == 0.0) && (a * b).is_nan() { 0.0 } else { a * b }
}

pub(super) fn sinh(z: Complex) -> Complex {
    if z.re.is_infinite() && !z.im.is_finite() {
        return Complex::new(f64::INFINITY, f64::NAN);
    }
    Complex::new(times(z.re.sinh(), z.im.cos()), times(z.re.cosh(), z.im.sin()))
}

pub(super) fn cosh(z: Complex) -> Complex {
    if z.re.is_infinite() && !z.im.is_finite() {
        return Complex::new(f64::INFINITY, f64::NAN);
    }
    Complex::new(times(z.re.cosh(), z.im.cos()), times(z.re.sinh(), z.im.sin()))
}

pub(super) fn sin(z: Complex) -> Complex {
    if z.im.is_infinite() && !z.re.is_finite() {
        Complex::new(f64::NAN, f64::INFINITY)
    } else {
        over_i(sinh(times_i(z)))
    }
}

pub(super) fn cos(z: Complex) -> Complex {
    cosh(times_i(z))
}

pub(super) fn tanh(z: Complex) -> Complex {
    if z.im == 0.0 || z.re.is_infinite() {
        return Complex::new(z.re.tanh(), 0f64.copysign(z.im));
    }
    if !z.im.is_finite() {
        return Complex::new(times(z.re, f64::NAN), f64::NAN);
    }
    if z.re.abs() > 40.0 {
        return Complex::new(z.re.signum(), 2.0 * (2.0 * z.im).sin() * (-2.0 * z.re.abs()).exp());
    }
    let (tan, sinh) = (z.im.tan(), z.re.sinh());
    let secant_squared = 1.0 + tan * tan;
    Complex::new(secant_squared * z.re.cosh() * sinh, tan) / (1.0 + secant_squared * sinh * sinh)
}

pub(super) fn tan(z: Complex) -> Complex {
    over_i(tanh(times_i(z)))
}

/// For `asin` and `acos`: the real part is the angle between `z.re` and the first result; the second is the
/// size of the imaginary part.
fn inverse_sine_parts(z: Complex) -> (f64, f64) {
    if largest_part(z) > HUGE {
        return (z.im.abs(), log(z).re + LN_2);
    }
    let (x, y) = (z.re.abs(), z.im.abs());
    let (below, above) = (sqrt(Complex::new(1.0 - x, -y)), sqrt(Complex::new(1.0 + x, y)));
    (below.re * above.re - below.im * above.im, libm::asinh(below.re * above.im - below.im * above.re))
}

pub(super) fn asin(z: Complex) -> Complex {
    let (adjacent, imaginary) = inverse_sine_parts(z);
    Complex::new(z.re.atan2(adjacent), imaginary.copysign(z.im))
}

pub(super) fn acos(z: Complex) -> Complex {
    let (opposite, imaginary) = inverse_sine_parts(z);
    Complex::new(opposite.atan2(z.re), -imaginary.copysign(z.im))
}

pub(super) fn asinh(z: Complex) -> Complex {
    over_i(asin(times_i(z)))
}

pub(super) fn acosh(z: Complex) -> Complex {
    let angle = acos(z);
    Complex::new(angle.im.abs(), angle.re.copysign(z.im))
}

pub(super) fn atanh(z: Complex) -> Complex {
    let (x, y) = (z.re.abs(), z.im.abs());
    let (real, imaginary) = if x.max(y) > HUGE {
        let half = (z / 2.0).norm();
        (if half.is_infinite() { 0.0 } else { x / 4.0 / half / half }, FRAC_PI_2)
    } else if x == 1.0 && y < 1e-150 {
        ((LN_2 - y.ln()) / 2.0, (2.0 * y).atan2(0.0) / 2.0)
    } else {
        let real = (4.0 * x / ((1.0 - x) * (1.0 - x) + y * y)).ln_1p() / 4.0;
        (real, (2.0 * y).atan2((1.0 - x) * (1.0 + x) - y * y) / 2.0)
    };
    Complex::new(real.copysign(z.re), imaginary.copysign(z.im))
}

pub(super) fn atan(z: Complex) -> Complex {
    over_i(atanh(times_i(z)))
}
