//! The `cf` and `scf` dialects: branches, and structured loops.

mod forall;

use super::op::*;
use crate::tensor::{count, strides};

pub(super) const BRANCHES: Dialect = Dialect { names: &["cf"], tables: &[BRANCH_OPS] };
pub(super) const DIALECT: Dialect = Dialect { names: &["scf"], tables: &[OPS] };

const BRANCH_OPS: &[OpDef] = &[
    OpDef::many("assert", |cx| require(cx, cx.tensor(0)?.to_bool()?).map(|()| Values::new())),
    OpDef::control("br", |_| Ok(Next::Branch(0))),
    OpDef::control("cond_br", |cx| Ok(Next::Branch(usize::from(!cx.tensor(0)?.to_bool()?)))),
    OpDef::control("switch", |cx| case(cx, "case_values").map(Next::Branch)),
];

const OPS: &[OpDef] = &[
    OpDef::terminator("condition"),
    OpDef::control("execute_region", |cx| Ok(Next::Region(cx.region(0)?, Values::new()))),
    OpDef::control("for", |cx| counted_loop(Counters::from_bounds(cx, 1)?, 3)),
    OpDef::control("forall", forall::start),
    OpDef::terminator("forall.in_parallel"),
    OpDef::control("if", |cx| cx.conditional()),
    OpDef::control("index_switch", |cx| Ok(Next::Region(cx.region(case(cx, "cases")?)?, Values::new()))),
    OpDef::control("parallel", parallel),
    OpDef::terminator("reduce"),
    OpDef::terminator("reduce.return"),
    OpDef::control("while", |_| Next::start(While { turns: 0 })),
    OpDef::terminator("yield"),
];

/// Fails with the op's own message.
pub(super) fn require(cx: &Cx, holds: bool) -> Result<()> {
    ensure!(holds, "the assertion fails: {}", cx.text_or("msg", "its condition is false")?);
    Ok(())
}

/// 0 for the default, and the others from 1.
fn case(cx: &Cx, attribute: &str) -> Result<usize> {
    let value = cx.tensor(0)?;
    let (dtype, value) = (value.dtype(), value.to_int()?);
    Ok(cx.ints_or(attribute, &[])?.iter().position(|&case| dtype.wrap(case) == value).map_or(0, |index| index + 1))
}

/// Unlike other loops, its condition forwards values that need not be of the carried types.
#[derive(Clone)]
struct While {
    turns: u64,
}

impl Control for While {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        self.turns += 1;
        if self.turns % 2 == 1 {
            return Ok(Next::Region(cx.region(0)?, if self.turns == 1 { cx.operands.into() } else { answer }));
        }
        let (verdict, forwarded) = answer.split_first().ok_or_else(|| invalid!("the condition has no result"))?;
        Ok(if verdict.tensor()?.to_bool()? {
            Next::Region(cx.region(1)?, forwarded.into())
        } else {
            Next::Done(forwarded.into())
        })
    }

    fn iteration(&self) -> Option<u64> {
        Some(self.turns.checked_sub(1)? / 2)
    }
}

/// Every combination of some counters, the last one fastest.
#[derive(Clone)]
pub(super) struct Counters {
    dtype: DType,
    /// The first value and the step of each.
    ranges: Vec<(i64, i64)>,
    sizes: Shape,
    started: usize,
}

impl Counters {
    pub(super) fn over(shape: &[usize]) -> Self {
        Self { dtype: DType::I64, ranges: vec![(0, 1); shape.len()], sizes: shape.into(), started: 0 }
    }

    /// From the op's first operands: the lower bounds, the upper bounds and the steps of `rank` counters.
    fn from_bounds(cx: &Cx, rank: usize) -> Result<Self> {
        let (mut counters, is_unsigned) =
            (Self { dtype: cx.tensor(0)?.dtype(), ..Self::over(&[]) }, cx.flag("unsignedCmp")?);
        for axis in 0..rank {
            let bound = |which: usize| -> Result<i128> {
                let value = cx.tensor(which * rank + axis)?.to_int()?;
                let mask = if is_unsigned { (1 << counters.dtype.bits().min(64)) - 1 } else { -1 };
                Ok(i128::from(value) & mask)
            };
            counters.add(bound(0)?, bound(1)?, bound(2)?)?;
        }
        Ok(counters)
    }

    /// Adds a counter that runs faster than the others.
    pub(super) fn add(&mut self, low: i128, high: i128, step: i128) -> Result<()> {
        ensure!(step > 0, "the step is {step}, and must be positive");
        self.ranges.push((low as i64, step as i64));
        self.sizes.push(((high - low + step - 1) / step).clamp(0, usize::MAX as i128) as usize);
        Ok(())
    }

    pub(super) fn advance(&mut self) -> Result<Option<Values>> {
        if self.started == count(&self.sizes) {
            return Ok(None);
        }
        let counter = |((&(first, step), size), stride): ((&(i64, i64), &usize), usize)| {
            let value = first.wrapping_add(step.wrapping_mul((self.started / stride % size) as i64));
            Tensor::from_ints(self.dtype, &[], &[value]).map(Datum::from)
        };
        let values =
            self.ranges.iter().zip(&self.sizes).zip(strides(&self.sizes)).map(counter).collect::<Result<_>>()?;
        self.started += 1;
        Ok(Some(values))
    }

    pub(super) fn iteration(&self) -> Option<u64> {
        (self.started as u64).checked_sub(1)
    }
}

/// Carries the operands that follow so many bounds from each iteration to the next.
pub(super) fn counted_loop(counters: Counters, bounds: usize) -> Result<Next> {
    #[derive(Clone)]
    struct For(Counters, usize);
    impl Control for For {
        fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
            let carried = if self.0.started == 0 { cx.operands_from(self.1).into() } else { answer };
            let Some(counters) = self.0.advance()? else { return Ok(Next::Done(carried)) };
            Ok(Next::Region(cx.region(0)?, counters.into_iter().chain(carried).collect()))
        }

        fn iteration(&self) -> Option<u64> {
            self.0.iteration()
        }
    }
    Next::start(For(counters, bounds))
}

fn parallel(cx: &mut Cx) -> Result<Next> {
    let bounds = cx.operands.len().saturating_sub(cx.op.results().len());
    let counters = Counters::from_bounds(cx, bounds / 3)?;
    Next::start(ParallelLoop { counters, totals: cx.operands[bounds..].into(), yielded: None, reduced: 0 })
}

/// Runs its iterations in order. After each, the regions of its terminator fold what it gave into the totals.
#[derive(Clone)]
struct ParallelLoop {
    counters: Counters,
    totals: Values,
    yielded: Option<Values>,
    reduced: usize,
}

impl Control for ParallelLoop {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        if self.yielded.is_none() {
            (self.yielded, self.reduced) = (Some(answer), 0);
        } else {
            self.totals[self.reduced] =
                answer.into_iter().next().ok_or_else(|| invalid!("a reduction has no result"))?;
            self.reduced += 1;
        }
        let value = self.yielded.as_ref().and_then(|yielded| yielded.get(self.reduced));
        if let (Some(total), Some(value)) = (self.totals.get(self.reduced), value) {
            let region = cx.op.children().last().and_then(|reduce| reduce.region(self.reduced));
            let region = region.ok_or_else(|| invalid!("a reduction has no region"))?;
            return Ok(Next::Region(region.id(), values![total.clone(), value.clone()]));
        }
        self.yielded = None;
        let Some(counters) = self.counters.advance()? else { return Ok(Next::Done(self.totals.clone())) };
        Ok(Next::Region(cx.region(0)?, counters))
    }

    fn iteration(&self) -> Option<u64> {
        self.counters.iteration()
    }
}
