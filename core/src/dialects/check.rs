//! StableHLO's `check` dialect, with which its test programs check themselves.

use super::interpreter::probe_name;
use super::op::*;
use crate::tensor::{Complex, FloatFormat, strides};

pub(super) const DIALECT: Dialect = Dialect { names: &["check"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::many("expect_almost_eq", |cx| expect(cx, stated_tolerance(cx)?)),
    OpDef::many("expect_almost_eq_const", |cx| expect_constant(cx, stated_tolerance(cx)?)),
    OpDef::many("expect_close", expect_close),
    OpDef::many("expect_eq", |cx| expect(cx, Tolerance::Absolute(0.0))),
    OpDef::many("expect_eq_const", |cx| expect_constant(cx, Tolerance::Absolute(0.0))),
    OpDef::many("expect_serialized_eq", expect_probed),
];

/// How far floats may be apart. Other elements must be equal, and NaN equals NaN.
#[derive(Clone, Copy)]
pub(super) enum Tolerance {
    Absolute(f64),
    /// The least and the most units in the last place.
    Ulps(u64, u64),
}

impl Tolerance {
    fn allows(self, format: FloatFormat, got: Complex, expected: Complex) -> bool {
        let same = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan();
        let ulps = |a: f64, b: f64| match a.is_finite() && b.is_finite() {
            true => format.ordinal(a).abs_diff(format.ordinal(b)),
            false if same(a, b) => 0,
            false => u64::MAX,
        };
        let parts = [(got.re, expected.re), (got.im, expected.im)];
        match self {
            Self::Absolute(most) => parts.iter().all(|&(a, b)| same(a, b) || (a - b).abs() <= most),
            Self::Ulps(least, most) => {
                (least..=most).contains(&ulps(got.re, expected.re).max(ulps(got.im, expected.im)))
            }
        }
    }
}

/// Counts a check, and notes how it fails if it does.
fn check(cx: &mut Cx, got: &Tensor, expected: &Tensor, tolerance: Tolerance) -> Result<bool> {
    cx.world.checks += 1;
    if got.shape() != expected.shape() || got.dtype() != expected.dtype() {
        cx.note(NoteKind::CheckFailed, || {
            format!("got {} where {} was expected", got.type_text(), expected.type_text())
        });
        return Ok(false);
    }
    let wrong: Vec<usize> = if let DType::Float(kind) = got.dtype().real() {
        let (a, b) = (got.lanes(), expected.lanes());
        (0..got.len()).filter(|&at| !tolerance.allows(FloatFormat::of(kind), a[at], b[at])).collect()
    } else {
        let equal = kernels::compare(Predicate::Eq, got, expected)?;
        (0..got.len()).filter(|&at| equal.int_at(at) == 0).collect()
    };
    let Some(&first) = wrong.first() else { return Ok(true) };
    cx.note(NoteKind::CheckFailed, || {
        let index: Vec<usize> =
            strides(got.shape()).iter().zip(got.shape()).map(|(step, size)| first / step % size).collect();
        let (count, a, b) = (wrong.len(), got.text_at(first), expected.text_at(first));
        format!("{count} of {} elements differ; at {index:?}, got {a} where {b} was expected", got.len())
    });
    Ok(false)
}

/// Checks the first operand against the second.
pub(super) fn operands(cx: &mut Cx, tolerance: Tolerance) -> Result<bool> {
    check(cx, cx.tensor(0)?, cx.tensor(1)?, tolerance)
}

pub(super) fn expect(cx: &mut Cx, tolerance: Tolerance) -> Result<Values> {
    operands(cx, tolerance).map(|_| Values::new())
}

fn stated_tolerance(cx: &Cx) -> Result<Tolerance> {
    cx.float_or("tolerance", 1e-4).map(Tolerance::Absolute)
}

fn expect_constant(cx: &mut Cx, tolerance: Tolerance) -> Result<Values> {
    let expected = cx.constant("value")?;
    check(cx, cx.tensor(0)?, &expected, tolerance).map(|_| Values::new())
}

fn expect_close(cx: &mut Cx) -> Result<Values> {
    expect(cx, Tolerance::Ulps(cx.int_or("min_ulp_difference", 0)? as u64, cx.int_or("max_ulp_difference", 1)? as u64))
}

fn expect_probed(cx: &mut Cx) -> Result<Values> {
    let (name, iteration) = (probe_name(cx)?, cx.int_or("iteration", 0)?);
    let id = cx.world.resource("queue", &name, || Datum::Tuple([].into()));
    let probed = cx.world.read(id).known()?.items().get(iteration as usize).and_then(|values| values.items().first());
    let probed = probed.ok_or_else(|| invalid!("{name} has no iteration {iteration}"))?.tensor()?.clone();
    check(cx, cx.tensor(0)?, &probed, Tolerance::Absolute(0.0)).map(|_| Values::new())
}
