//! Which value depends on which, through regions, branches, calls and memory. Finer than the flow graph, and never drawn.
//!
//! An op's results depend on the op, and the op on its operands. But an operand that is only passed on, as to a
//! callee's argument, skips the op and leads straight to where it arrives.

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;

use super::flow::op_node;
use super::memory::{MemoryDependence, MemoryReach};
use crate::ir::{Module, Op, OpId, Region, Value, ValueId};
use crate::ops::{Calling, Structure};

#[derive(Clone, Copy)]
pub(super) enum DependenceStep {
    Within,
    /// Into a function that this op calls.
    Call(OpId),
    /// Back to this op.
    Return(OpId),
}

/// The nodes are the ops, then the values, then junctions that stand for neither.
pub(super) type Dependence = DiGraph<(), DependenceStep>;

pub(super) fn value_node(value: Value<'_>) -> NodeIndex {
    NodeIndex::new(value.module().ops().len() + value.id().index())
}

pub(super) fn node_value(module: &Module, node: NodeIndex) -> Option<Value<'_>> {
    let index = node.index().checked_sub(module.ops().len()).filter(|&index| index < module.values().len())?;
    Some(module.value(ValueId::new(index)))
}

pub(super) fn of(module: &Module, memory: &[MemoryDependence]) -> Dependence {
    let mut builder = DependenceBuilder::default();
    for _ in 0..module.ops().len() + module.values().len() {
        builder.graph.add_node(());
    }
    for op in module.ops() {
        if op.regions().len() == 0 {
            builder.add_branches(op);
            builder.add_call(op);
        } else if !op.is_function() {
            builder.add_regions(op);
        }
    }
    for op in module.ops() {
        builder.add_own(op);
    }
    builder.add_memory(module, memory);
    builder.graph
}

fn arguments(region: Region<'_>) -> Vec<NodeIndex> {
    region.entry().into_iter().flat_map(|entry| entry.arguments()).map(value_node).collect()
}

fn results(op: Op<'_>) -> Vec<NodeIndex> {
    op.results().map(value_node).collect()
}

/// The ops by which a region is left.
fn ends(region: Region<'_>) -> impl Iterator<Item = Op<'_>> {
    region.blocks().filter_map(|block| block.ops().next_back()).filter(|end| end.successors().len() == 0)
}

fn yields(region: Region<'_>, count: usize) -> bool {
    ends(region).all(|end| end.operands().len() == count && end.results().len() == 0)
}

#[derive(Default)]
struct DependenceBuilder {
    graph: Dependence,
    /// The operands that skip their ops.
    passed: FxHashSet<(OpId, usize)>,
}

impl DependenceBuilder {
    fn join(&mut self, from: NodeIndex, targets: &[NodeIndex], step: DependenceStep) {
        for &to in targets {
            self.graph.add_edge(from, to, step);
        }
    }

    /// The op's operands from `first` on arrive at `targets`, one at each.
    fn pass(&mut self, op: Op<'_>, first: usize, targets: &[NodeIndex], step: DependenceStep) {
        for (operand, &to) in (first..).zip(targets) {
            let Some(value) = op.operand(operand) else { return };
            self.passed.insert((op.id(), operand));
            self.graph.add_edge(value_node(value), to, step);
            self.graph.add_edge(op_node(op.id()), to, step);
        }
    }

    fn add_own(&mut self, op: Op<'_>) {
        let node = op_node(op.id());
        for (index, operand) in op.operands().enumerate() {
            match operand.producer() {
                // The data goes against the token that ties a sink to its source.
                Some(source) if index == 0 && op.is_loop_sink() => {
                    self.join(node, &[op_node(source.id())], DependenceStep::Within);
                }
                _ if self.passed.contains(&(op.id(), index)) => {}
                _ => self.join(value_node(operand), &[node], DependenceStep::Within),
            }
        }
        for result in op.results() {
            self.join(node, &[value_node(result)], DependenceStep::Within);
        }
    }

    /// What is written depends on the writer's own body too, and on the loops and branches around it.
    fn add_memory(&mut self, module: &Module, memory: &[MemoryDependence]) {
        let mut governed = FxHashSet::default();
        for &MemoryDependence { reader, writer, reach, .. } in memory {
            let step =
                if reach == MemoryReach::Callee { DependenceStep::Return(reader) } else { DependenceStep::Within };
            let writer = module.op(writer);
            for source in std::iter::once(writer).chain(writer.regions().flat_map(ends)) {
                self.join(op_node(source.id()), &[op_node(reader)], step);
            }
            let around = writer.ancestors().take_while(|outer| !outer.is_function() && !outer.is_module());
            for (inner, outer) in std::iter::once(writer).chain(writer.ancestors()).zip(around) {
                if !governed.insert(inner.id()) {
                    break;
                }
                self.join(op_node(outer.id()), &[op_node(inner.id())], DependenceStep::Within);
            }
        }
    }

    fn add_branches(&mut self, op: Op<'_>) {
        for (block, operands) in op.successors() {
            let targets: Vec<_> = block.arguments().map(value_node).collect();
            match operands.len() == targets.len() {
                true => self.pass(op, operands.start, &targets, DependenceStep::Within),
                false => self.join(op_node(op.id()), &targets, DependenceStep::Within),
            }
        }
    }

    fn add_regions(&mut self, op: Op<'_>) {
        let structure = op.structure();
        if structure == Structure::Loop && self.add_structured_loop(op) {
            return;
        }
        for (index, region) in op.regions().enumerate() {
            let arguments = arguments(region);
            let forwarded = op.forwarded_operands(index);
            let own = if forwarded.is_empty() { arguments.len() } else { op.counter_count().min(arguments.len()) };
            self.join(op_node(op.id()), &arguments[..own], DependenceStep::Within);
            for (operand, argument) in forwarded {
                self.pass(op, operand, &arguments[argument..=argument], DependenceStep::Within);
            }
        }
        let data = || op.results().filter(|result| !result.ty().is_control());
        let exits: Option<Vec<_>> = (0..data().count()).map(|result| op.exit(result)).collect();
        match exits {
            Some(exits) if structure != Structure::Loop => {
                for ((end, operand), result) in exits.into_iter().zip(data()) {
                    self.pass(end, operand, &[value_node(result)], DependenceStep::Within);
                }
            }
            _ if structure == Structure::Branch && op.regions().all(|region| yields(region, op.results().len())) => {
                op.regions().flat_map(ends).for_each(|end| self.pass(end, 0, &results(op), DependenceStep::Within));
            }
            _ => self.add_unknown_exits(op, structure),
        }
        if let Some(control) = op.results().next_back().filter(|result| result.ty().is_control()) {
            self.add_control(op, value_node(control));
        }
    }

    /// Whatever a region yields may be any result, and in a loop any argument of the next turn.
    fn add_unknown_exits(&mut self, op: Op<'_>, structure: Structure) {
        let junction = self.graph.add_node(());
        op.regions().flat_map(ends).for_each(|end| self.join(op_node(end.id()), &[junction], DependenceStep::Within));
        self.join(junction, &results(op), DependenceStep::Within);
        if structure == Structure::Loop {
            op.regions().for_each(|region| self.join(junction, &arguments(region), DependenceStep::Within));
        }
    }

    /// An island's control inputs hold back all that is in it, and its control result waits for all of that.
    fn add_control(&mut self, island: Op<'_>, control: NodeIndex) {
        for child in island.children() {
            self.join(op_node(island.id()), &[op_node(child.id())], DependenceStep::Within);
            for done in std::iter::once(op_node(child.id())).chain(results(child)) {
                self.join(done, &[control], DependenceStep::Within);
            }
        }
    }

    /// False, with nothing added, unless it is plain which values the loop carries.
    fn add_structured_loop(&mut self, op: Op<'_>) -> bool {
        let bounds = op.loop_bounds();
        let counters = usize::from(bounds > 0);
        let count = op.results().len();
        let mut regions = op.regions();
        let Some(body) = regions.next_back() else { return false };
        let condition = regions.next_back();
        let fits = op.operands().len() == bounds + count
            && op.regions().all(|region| arguments(region).len() == counters + count)
            && yields(body, count)
            && condition.is_none_or(|condition| yields(condition, 1));
        if fits {
            self.join(op_node(op.id()), &arguments(body)[..counters], DependenceStep::Within);
            self.add_loop(op, bounds, condition, body, [DependenceStep::Within; 2]);
        }
        fits
    }

    /// The operands from `first` on go round the loop, each through a junction of its own.
    fn add_loop(
        &mut self,
        op: Op<'_>,
        first: usize,
        condition: Option<Region>,
        body: Region,
        [into, out]: [DependenceStep; 2],
    ) {
        let results = results(op);
        let carried: Vec<_> = results.iter().map(|_| self.graph.add_node(())).collect();
        self.pass(op, first, &carried, DependenceStep::Within);
        ends(body).for_each(|end| self.pass(end, 0, &carried, out));
        let entries = condition.into_iter().chain([body]).map(|region| (arguments(region), into));
        for (targets, step) in entries.chain([(results.clone(), DependenceStep::Within)]) {
            for (&junction, &target) in carried.iter().rev().zip(targets.iter().rev()) {
                self.join(junction, &[target], step);
            }
        }
        // How many turns there are decides every result.
        let turns = self.graph.add_node(());
        condition.into_iter().flat_map(ends).for_each(|end| self.pass(end, 0, &[turns], out));
        self.join(turns, &results, DependenceStep::Within);
    }

    /// An op whose callees do not fit it, or have no body, stays an ordinary op.
    fn add_call(&mut self, op: Op<'_>) -> Option<()> {
        let callees = op.callees().into_iter();
        let callees: Vec<(&str, Region)> =
            callees.map(|(attr, callee)| Some((attr, callee.region(0)?))).collect::<Option<_>>()?;
        callees.first()?;
        let into = DependenceStep::Call(op.id());
        let out = DependenceStep::Return(op.id());
        let fits = |body: Region, taken: usize, given: usize| {
            body.entry().is_some_and(|entry| entry.arguments().len() == taken) && yields(body, given)
        };
        let given = op.results().filter(|result| !result.ty().is_control()).count();
        match op.calling()? {
            Calling::Loop => {
                let named = |name| callees.iter().find(|(attr, _)| *attr == name).map(|&(_, body)| body);
                let condition = named("cond")?;
                let body = named("body")?;
                let count = op.operands().len();
                (op.results().len() == count && fits(condition, count, 1) && fits(body, count, count))
                    .then(|| self.add_loop(op, 0, Some(condition), body, [into, out]))
            }
            Calling::Entry(name) => {
                let &(_, body) = callees.iter().find(|(attr, _)| *attr == name)?;
                let arguments = arguments(body);
                let taken = &arguments[arguments.len().checked_sub(op.operands().len())?..];
                let tokens = ends(body).next()?.operands().len().checked_sub(given)?;
                yields(body, tokens + given).then(|| {
                    self.pass(op, 0, taken, into);
                    ends(body).for_each(|end| self.pass(end, tokens, &results(op), out));
                })
            }
            Calling::Once { before, after } => {
                let taken = op.operands().len().checked_sub(before + after)?;
                callees.iter().all(|&(_, body)| fits(body, taken, given)).then(|| {
                    for &(_, body) in &callees {
                        self.pass(op, before, &arguments(body), into);
                        ends(body).for_each(|end| self.pass(end, 0, &results(op), out));
                    }
                })
            }
        }
    }
}
