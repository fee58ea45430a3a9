//! Loops whose bounds are affine maps.

use crate::dialects::arith::{combine_by_kind, identity_of_kind};
use crate::dialects::op::*;
use crate::dialects::scf::{Counters, counted_loop};
use crate::kernels::Steps;

/// The results of the two maps, whose operands come one after the other; and how many operands those are.
fn bounds(cx: &Cx, names: [&str; 2]) -> Result<([Steps; 2], usize)> {
    let mut results = [Steps::new(), Steps::new()];
    let mut taken = 0;
    for (results, name) in results.iter_mut().zip(names) {
        let map = cx.affine_map(name)?;
        *results = apply_map(map, &cx.scalars(taken, map.dimensions + map.symbols)?)?;
        taken += map.dimensions + map.symbols;
    }
    Ok((results, taken))
}

/// A counter starts at the greatest of its lower bounds, and stays below the least of its upper ones.
fn add_counter(counters: &mut Counters, lower: &[i64], upper: &[i64], step: i64) -> Result<()> {
    let (&low, &high) = lower.iter().max().zip(upper.iter().min()).ok_or_else(|| invalid!("a bound is missing"))?;
    counters.add(low.into(), high.into(), step.into())
}

pub(super) fn for_loop(cx: &mut Cx) -> Result<Next> {
    let ([lower, upper], taken) = bounds(cx, ["lowerBoundMap", "upperBoundMap"])?;
    let mut counters = Counters::over(&[]);
    add_counter(&mut counters, &lower, &upper, cx.int("step")?)?;
    counted_loop(counters, taken)
}

pub(super) fn parallel(cx: &mut Cx) -> Result<Next> {
    let ([lower, upper], _) = bounds(cx, ["lowerBoundsMap", "upperBoundsMap"])?;
    let mut left = [&lower[..], &upper[..]];
    let groups = cx.sizes("lowerBoundsGroups")?.into_iter().zip(cx.sizes("upperBoundsGroups")?);
    let mut counters = Counters::over(&[]);
    for (sizes, step) in groups.zip(cx.ints("steps")?) {
        let lower = left[0].split_off(..sizes.0).unwrap_or_default();
        add_counter(&mut counters, lower, left[1].split_off(..sizes.1).unwrap_or_default(), step)?;
    }
    let identity = |(index, kind)| identity_of_kind(kind, cx.result_dtype(index)?).map(Datum::from);
    let totals = kinds(cx).iter().enumerate().map(identity).collect::<Result<_>>()?;
    Next::start(AffineParallel { counters, totals })
}

fn kinds<'a>(cx: &Cx<'a>) -> &'a [Attr] {
    cx.find("reductions").and_then(Attr::as_array).unwrap_or_default()
}

/// Runs its iterations in order.
#[derive(Clone)]
struct AffineParallel {
    counters: Counters,
    totals: Values,
}

impl Control for AffineParallel {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        for ((total, value), kind) in self.totals.iter_mut().zip(&answer).zip(kinds(cx)) {
            *total = combine_by_kind(cx, kind, total, value)?;
        }
        let Some(counters) = self.counters.advance()? else { return Ok(Next::Done(self.totals.clone())) };
        Ok(Next::Region(cx.region(0)?, counters))
    }

    fn iteration(&self) -> Option<u64> {
        self.counters.iteration()
    }
}
