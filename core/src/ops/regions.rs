//! How values pass into and out of an op's regions.

use std::borrow::Cow;

use super::facts::Purpose;
use crate::ir::{Block, Definition, Op, Value};

/// What an op does with its regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Structure {
    Module,
    Function,
    /// Runs its ops as their operands become ready.
    Graph,
    Island,
    /// TFLite's island.
    ControlNode,
    Cluster,
    Launch,
    Replicate,
    Parallel,
    Loop,
    Branch,
    /// Combines elements two at a time.
    Reduction,
    /// It has no regions, or we do not know what it does with them.
    Other,
}

impl<'m> Op<'m> {
    pub fn structure(self) -> Structure {
        if self.regions().len() == 0 { Structure::Other } else { self.facts().structure }
    }

    /// What a region is to this op: `cond`, `body`, `then`, `else`.
    pub(crate) fn region_name(self, index: usize) -> Cow<'static, str> {
        match self.facts().branches.get(index) {
            Some(&name) => name.into(),
            None if self.structure() == Structure::Branch => format!("branch {index}").into(),
            None if self.regions().len() == 1 => "body".into(),
            None => format!("region {index}").into(),
        }
    }

    /// When a branch goes to this successor: `true` or `false`.
    pub(crate) fn successor_name(self, index: usize) -> Option<&'static str> {
        self.facts().branches.get(index).copied()
    }

    /// The only block of its only region.
    pub(crate) fn sole_block(self) -> Option<Block<'m>> {
        self.region(0).filter(|region| self.regions().len() == 1 && region.blocks().len() == 1)?.entry()
    }

    /// True for an island and its like, which only give the ops in them a place in an order.
    pub fn is_wrapper(self) -> bool {
        matches!(self.structure(), Structure::Island | Structure::ControlNode)
    }

    /// The op in its only block, if nothing follows but a terminator that hands on its results.
    fn sole_op(self) -> Option<Op<'m>> {
        let block = self.sole_block().filter(|block| block.op_ids().len() == 2)?;
        let inner = block.ops().next()?;
        block.terminator()?.operands().all(|value| value.producer() == Some(inner)).then_some(inner)
    }

    /// The op in a wrapper that holds just one.
    pub fn wrapped(self) -> Option<Op<'m>> {
        let is_bare = self.is_wrapper() && self.arguments().len() == 0;
        is_bare.then(|| self.sole_op()).flatten().filter(|inner| !inner.is_wrapper())
    }

    /// The op in a wrapper that holds just one. Any other op is itself.
    pub fn unwrapped(self) -> Op<'m> {
        self.wrapped().unwrap_or(self)
    }

    /// The wrapper that holds just this op.
    pub fn wrapper(self) -> Option<Op<'m>> {
        self.parent().filter(|parent| parent.wrapped() == Some(self))
    }

    /// The one op that a reduction applies to its two arguments.
    pub(crate) fn reducer(self) -> Option<Op<'m>> {
        let inner = (self.structure() == Structure::Reduction).then(|| self.sole_op())??;
        let applies = inner.regions().len() == 0
            && inner.attrs().is_empty()
            && inner.block()?.terminator()?.operands().len() == 1
            && inner.operands().len() == 2
            && inner.operands().eq(self.arguments());
        applies.then_some(inner)
    }

    /// How many of a loop's first operands are its bounds. If any are, its body's first argument is the counter.
    pub(crate) fn loop_bounds(self) -> usize {
        self.facts().bounds
    }

    /// Pairs of an operand and the argument of a region's entry block that it becomes. Empty where we do not know.
    pub(crate) fn forwarded_operands(self, region: usize) -> Vec<(usize, usize)> {
        let arguments = self.region(region).and_then(|region| region.entry()).map_or(0, |it| it.arguments().len());
        let operands = self.operands().len();
        let bounds = self.loop_bounds();
        let counters = self.counter_count();
        match self.structure() {
            // This one gets what the region before it hands on.
            Structure::Loop if self.facts().branches.get(region) == Some(&"after") => Vec::new(),
            Structure::Loop if counters > 0 && operands + counters >= arguments + bounds => {
                (counters..arguments).map(|index| (index + operands - arguments, index)).collect()
            }
            Structure::Loop if operands == arguments => (0..operands).map(|index| (index, index)).collect(),
            Structure::Replicate => {
                // Each replicated argument has an operand for every replica; the packed ones that follow have one.
                let replicas = self.replica_count();
                let replicated = operands.saturating_sub(arguments) / (replicas - 1).max(1);
                if replicated > arguments || replicated * (replicas - 1) + arguments != operands {
                    return Vec::new();
                }
                let split = replicated * replicas;
                let argument =
                    |operand| if operand < split { operand / replicas } else { operand - split + replicated };
                (0..operands).map(|operand| (operand, argument(operand))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The terminator through which a result leaves this op, and as which operand, if there is just one such place.
    pub(crate) fn exit(self, result: usize) -> Option<(Op<'m>, usize)> {
        use Structure::{Cluster, ControlNode, Graph, Island, Launch, Parallel, Replicate};
        if self.result(result)?.ty().is_control() {
            return None;
        }
        match self.structure() {
            Graph | Island | ControlNode | Cluster | Launch => Some((self.sole_block()?.terminator()?, result)),
            Replicate => Some((self.sole_block()?.terminator()?, result / self.replica_count())),
            Parallel => {
                let mut rest = result;
                for end in self.regions().filter_map(|region| region.entry()?.terminator()) {
                    match rest.checked_sub(end.operands().len()) {
                        Some(later) => rest = later,
                        None => return Some((end, rest)),
                    }
                }
                None
            }
            _ => None,
        }
    }

    /// The value inside this op that it hands on as a result.
    pub(crate) fn yielded(self, result: usize) -> Option<Value<'m>> {
        self.exit(result).and_then(|(end, operand)| end.operand(operand))
    }

    fn replica_count(self) -> usize {
        self.attr("n").and_then(|count| u32::try_from(count.as_int()?).ok()).unwrap_or(1).max(1) as usize
    }

    /// True for a `NextIteration.Source`, whose first result is what its sink was given in the turn before.
    pub(crate) fn is_loop_source(self) -> bool {
        self.facts().purpose == Purpose::LoopSource
    }

    /// True for a `NextIteration.Sink`. Its first operand is a token from its source, and its second the value.
    pub(crate) fn is_loop_sink(self) -> bool {
        self.facts().purpose == Purpose::LoopSink
    }
}

impl<'m> Value<'m> {
    /// The value that a wrapper hands on as this one. Any other value is itself.
    pub(crate) fn unwrapped(self) -> Value<'m> {
        match self.definition() {
            Definition::Result(op, index) if op.is_wrapper() => op.yielded(index).unwrap_or(self),
            _ => self,
        }
    }
}
