//! Running a graph one node at a time, and the iterations of each loop one after another.
//!
//! A node's control result says what became of it: a token if it ran, dead if its branch was not taken, and
//! unknown if that hangs on an unknown predicate.

use std::sync::Arc;

use super::schedule::{ExecutorNode, FrameItem, NodeRole, Schedule};
use crate::dialects::op::*;

pub(super) fn start(cx: &mut Cx) -> Result<Next> {
    let schedule = cx.prepared(&[], || Schedule::new(cx.op))?;
    Next::start(GraphRun { schedule, levels: vec![Level::default()], running: None })
}

/// One iteration of a frame.
#[derive(Clone, Default)]
struct Level {
    frame: usize,
    /// The index of its next item.
    next: usize,
    iteration: u64,
    /// What the loop's condition gave in this iteration.
    goes_on: Option<bool>,
    /// By source node: what the last iteration sent to this one, and what this one sends to the next.
    received: Vec<(usize, Datum)>,
    sent: Vec<(usize, Datum)>,
}

#[derive(Clone)]
struct GraphRun {
    schedule: Arc<Schedule>,
    /// The graph itself, then each loop under way inside it.
    levels: Vec<Level>,
    /// The node that the machine is running, and the op that leaves open whether it should.
    running: Option<(usize, Option<OpId>)>,
}

fn set_results(cx: &mut Cx, node: &ExecutorNode, datum: Option<Datum>) {
    cx.op.module().op(node.op).results().for_each(|result| cx.set(result.id(), datum.clone()));
}

fn result<'a>(cx: &'a Cx, node: &ExecutorNode, index: usize) -> Option<&'a Datum> {
    cx.get(cx.op.module().op(node.op).result(index)?.id())
}

fn operand<'a>(cx: &'a Cx, node: &ExecutorNode, index: usize) -> Option<&'a Datum> {
    cx.get(*cx.op.module().op(node.op).operand_ids().get(index)?)
}

fn control(cx: &Cx, node: &ExecutorNode) -> Option<crate::ir::ValueId> {
    cx.op.module().op(node.op).results().next_back().filter(|last| last.ty().is_control()).map(Value::id)
}

fn unknown_cause(datum: Option<&Datum>) -> Option<OpId> {
    if let Some(Datum::Unknown(cause)) = datum { Some(*cause) } else { None }
}

impl GraphRun {
    fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("the graph's own level stays")
    }

    fn is_dead(&self, cx: &Cx, node: &ExecutorNode) -> bool {
        let is_dead = |value| matches!(cx.get(value), Some(Datum::Dead));
        match node.role {
            NodeRole::Trigger | NodeRole::Fetch => false,
            NodeRole::Merge => {
                let mut data = cx.op.module().op(node.op).operands().filter(|operand| !operand.ty().is_control());
                data.all(|operand| is_dead(operand.id()))
            }
            role => node.inputs.iter().skip(usize::from(role == NodeRole::Sink)).any(|input| is_dead(input.0)),
        }
    }

    /// The op whose unknown value leaves open whether this node runs.
    fn doubt(&self, cx: &Cx, node: &ExecutorNode) -> Option<OpId> {
        let of_input = |&(_, from): &(_, usize)| unknown_cause(cx.get(control(cx, &self.schedule.nodes[from])?));
        let own = unknown_cause(operand(cx, node, 1)).filter(|_| node.role == NodeRole::Switch);
        own.or_else(|| node.inputs.iter().find_map(of_input)).filter(|_| node.role != NodeRole::Trigger)
    }

    /// Whether a dead node is only a loop's way of going on or of ending, and no branch that was left out.
    fn is_routinely_dead(&self, node: &ExecutorNode) -> bool {
        let is_ending = |level: &Level| level.goes_on == Some(false) && level.iteration > 0;
        let is_looping = self.levels.last().is_some_and(|level| level.goes_on == Some(true));
        node.role == NodeRole::Exit && is_looping || self.levels.iter().any(is_ending)
    }

    /// What the machine should do about this node; `None` if it has been dealt with.
    fn visit(&mut self, cx: &mut Cx, index: usize, node: &ExecutorNode) -> Option<Next> {
        if node.role == NodeRole::Source {
            let value = self.level().received.iter().find(|entry| entry.0 == index).map(|entry| entry.1.clone());
            set_results(cx, node, Some(value.clone().unwrap_or(Datum::Dead)));
            return value.map(|_| Next::Op(node.op));
        }
        if self.is_dead(cx, node) {
            let has_left = node.role == NodeRole::Exit && !matches!(result(cx, node, 0), None | Some(Datum::Dead));
            if has_left {
                return None;
            }
            set_results(cx, node, Some(Datum::Dead));
            return (!self.is_routinely_dead(node)).then_some(Next::Dead(node.op));
        }
        let doubt = self.doubt(cx, node);
        if let Some(control) = control(cx, node) {
            cx.set(control, doubt.map(Datum::Unknown));
        }
        self.running = Some((index, doubt));
        Some(Next::Op(node.op))
    }

    fn record(&mut self, cx: &mut Cx, node: &ExecutorNode, doubt: Option<OpId>) -> Result<()> {
        match (node.role, doubt) {
            (_, Some(cause)) => set_results(cx, node, Some(Datum::Unknown(cause))),
            (NodeRole::LoopCond, _) => {
                self.level().goes_on = result(cx, node, 0).and_then(|verdict| verdict.as_tensor()?.to_bool().ok())
            }
            (NodeRole::Sink, _) if self.levels.len() == 1 => {
                return Err(unsupported!("a NextIteration outside any frame"));
            }
            (NodeRole::Sink, _) => {
                let source = node.inputs.first().map(|token| token.1);
                self.level().sent.extend(source.zip(operand(cx, node, 1).cloned()));
            }
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, cx: &mut Cx, frame: usize) {
        for &item in &self.schedule.frames[frame].items {
            if let FrameItem::ExecutorNode(index) = item {
                set_results(cx, &self.schedule.nodes[index], None);
            }
        }
        self.levels.push(Level { frame, ..Level::default() });
    }

    /// Starts the next iteration if anything was sent to it, or else leaves the frame.
    fn end_iteration(&mut self, cx: &mut Cx) {
        let Some(Level { frame, iteration, sent: received, .. }) = self.levels.pop() else { return };
        if !received.is_empty() {
            for &enter in &self.schedule.frames[frame].first_inputs {
                set_results(cx, &self.schedule.nodes[enter], Some(Datum::Dead));
            }
            self.levels.push(Level { frame, iteration: iteration + 1, received, ..Level::default() });
        }
    }
}

impl Control for GraphRun {
    fn resume(&mut self, cx: &mut Cx, mut answer: Values) -> Result<Next> {
        let schedule = self.schedule.clone();
        if let Some((index, doubt)) = self.running.take() {
            if schedule.nodes[index].role == NodeRole::Fetch {
                answer.truncate(cx.op.results().len());
                return Ok(Next::Done(answer));
            }
            self.record(cx, &schedule.nodes[index], doubt)?;
        }
        while let Some(level) = self.levels.last_mut() {
            level.next += 1;
            match schedule.frames[level.frame].items.get(level.next - 1) {
                Some(&FrameItem::ExecutorNode(index))
                    if let Some(next) = self.visit(cx, index, &schedule.nodes[index]) =>
                {
                    return Ok(next);
                }
                Some(FrameItem::ExecutorNode(_)) => {}
                Some(&FrameItem::LoopFrame(frame)) => self.enter(cx, frame),
                None => self.end_iteration(cx),
            }
        }
        Ok(Next::Done(Values::new()))
    }

    fn iteration(&self) -> Option<u64> {
        self.levels.get(1..)?.last().map(|level| level.iteration)
    }
}
