//! Ops that run regions or functions. They ask the machine to, and never recurse on the host's stack.

use std::sync::Arc;

use super::{Cx, Datum, Process, Values};
use crate::ir::{OpId, RegionId};
use crate::tensor::{Result, invalid};

/// What a control op asks of the machine.
///
/// From a [`Control`], each request but `Done` and `Branch` is answered by a call of [`Control::resume`]. From an
/// op's start function, the answer becomes the op's results.
pub(crate) enum Next {
    /// The op is over, with these results.
    Done(Values),
    /// Resumes this state at once, with no values. See [`Next::start`].
    Start(Box<dyn Control>),
    /// Runs a region on these arguments. The answer is its terminator's operands.
    Region(RegionId, Values),
    /// Like `Region`, but each scalar in the region is a whole tensor of them, so declared shapes do not apply.
    Lanes(RegionId, Values),
    Call(OpId, Values),
    /// Runs one op of this op's regions, for a region with its own schedule. The op reads its operands from the
    /// scope (see [`Cx::set`]) and leaves its results there. They are also the answer; a terminator's is its operands.
    Op(OpId),
    /// Like `Op`, but the op is not run and its results are dead.
    Dead(OpId),
    /// Runs the tasks side by side, each until it must wait. The answer is a tuple of results for each.
    Parallel(Vec<Task>),
    /// Waits until `size` tasks ask with the same key. The answer is a tuple of `values` for each, ordered by `rank`.
    /// If they never come, the op is unsupported.
    Meet {
        key: Arc<str>,
        size: usize,
        rank: usize,
        values: Values,
    },
    /// Lets other tasks run, then answers with no values. If all tasks only wait, the op is unsupported.
    Wait,
    /// Goes on at the op's successor with this index.
    Branch(usize),
}

impl Next {
    pub(crate) fn start(state: impl Control) -> Result<Self> {
        Ok(Self::Start(Box::new(state)))
    }
}

impl Cx<'_> {
    /// Runs the first region if the first operand holds, and else the second, which may be empty.
    pub(crate) fn conditional(&self) -> Result<Next> {
        Ok(self.either_region(self.operand(0)?.holds()?))
    }

    pub(crate) fn either_region(&self, holds: bool) -> Next {
        let region = self.op.region(usize::from(!holds)).filter(|region| region.entry().is_some());
        region.map_or(Next::Done(Values::new()), |region| Next::Region(region.id(), Values::new()))
    }

    pub(crate) fn call(&self, attribute: &str, arguments: &[Datum]) -> Result<Next> {
        Ok(Next::Call(self.function(attribute)?, arguments.into()))
    }
}

/// A control op's progress. It is cloned at each checkpoint, so anything large belongs in an `Arc`.
pub(crate) trait Control: CloneControl + Send + Sync + 'static {
    /// `cx` is the op's own, with the operands that it started with. An unknown or unsupported error makes the
    /// op's results unknown; any other stops the run.
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next>;

    /// The loop iteration under way, from 0, for the call stack.
    fn iteration(&self) -> Option<u64> {
        None
    }
}

pub(crate) trait CloneControl {
    fn clone_box(&self) -> Box<dyn Control>;
}

impl<T: Control + Clone> CloneControl for T {
    fn clone_box(&self) -> Box<dyn Control> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Control> {
    fn clone(&self) -> Self {
        (**self).clone_box()
    }
}

/// Something to run, for ops that come in both a functional and a region form.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    Region(RegionId),
    Function(OpId),
}

impl Body {
    pub(crate) fn run(self, arguments: Values) -> Next {
        match self {
            Self::Region(region) => Next::Region(region, arguments),
            Self::Function(function) => Next::Call(function, arguments),
        }
    }
}

/// A region sees the values around it, as they were when the task began.
#[derive(Clone)]
pub(crate) struct Task {
    pub body: Body,
    pub arguments: Values,
    pub process: Process,
}

/// Runs `body` on the carried values for as long as `condition` holds of them.
#[derive(Clone)]
pub(crate) struct WhileLoop {
    condition: Body,
    body: Body,
    holds: fn(&Datum) -> Result<bool>,
    /// The carried values, while the condition runs.
    tested: Option<Values>,
    tests: u64,
}

impl WhileLoop {
    /// The op's operands are the first carried values. `holds` reads the condition's first result; any further
    /// results replace the carried values.
    pub(crate) fn start(condition: Body, body: Body, holds: fn(&Datum) -> Result<bool>) -> Result<Next> {
        Next::start(Self { condition, body, holds, tested: None, tests: 0 })
    }
}

impl Control for WhileLoop {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let Some(carried) = self.tested.take() else {
            let carried = if self.tests == 0 { cx.operands.into() } else { answer };
            (self.tested, self.tests) = (Some(carried.clone()), self.tests + 1);
            return Ok(self.condition.run(carried));
        };
        let (verdict, forwarded) = answer.split_first().ok_or_else(|| invalid!("the condition has no result"))?;
        let carried = if forwarded.is_empty() { carried } else { forwarded.into() };
        Ok(if (self.holds)(verdict)? { self.body.run(carried) } else { Next::Done(carried) })
    }

    fn iteration(&self) -> Option<u64> {
        self.tests.checked_sub(1)
    }
}
