//! `scf.forall`, whose iterations each insert their parts into shared tensors. They run in order.

use super::Counters;
use crate::dialects::op::*;

pub(super) fn start(cx: &mut Cx) -> Result<Next> {
    let [lower, upper, steps] = cx.lists(0, ["staticLowerBound", "staticUpperBound", "staticStep"])?;
    let mut counters = Counters::over(&[]);
    for ((low, high), step) in lower.into_iter().zip(upper).zip(steps) {
        counters.add(low.into(), high.into(), step.into())?;
    }
    let shared = cx.operands_from(cx.operands.len().saturating_sub(cx.op.results().len())).into();
    Next::start(Forall { counters, shared, inserted: 0 })
}

#[derive(Clone)]
struct Forall {
    counters: Counters,
    shared: Values,
    /// How many of the ops in the terminator have run in this iteration.
    inserted: usize,
}

impl Control for Forall {
    fn resume(&mut self, cx: &mut Cx, _: Values) -> Result<Next> {
        if self.counters.iteration().is_some() {
            let end = cx.op.sole_block().and_then(|body| body.ops().next_back());
            if let Some(insertion) = end.and_then(|end| end.children().nth(self.inserted)) {
                self.inserted += 1;
                return Ok(Next::Op(insertion.id()));
            }
            // An insertion leaves its result in place of its destination.
            for (shared, argument) in self.shared.iter_mut().rev().zip(cx.op.arguments().rev()) {
                cx.get(argument.id()).into_iter().for_each(|updated| shared.clone_from(updated));
            }
        }
        self.inserted = 0;
        let Some(counters) = self.counters.advance()? else { return Ok(Next::Done(self.shared.clone())) };
        Ok(Next::Region(cx.region(0)?, counters.into_iter().chain(self.shared.clone()).collect()))
    }

    fn iteration(&self) -> Option<u64> {
        self.counters.iteration()
    }
}
