//! The order of a graph's nodes, and the loop frames that they lie in. Knows no run-time value.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::dialects::op::*;
use crate::ir::ValueId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeRole {
    /// Whether it feeds every iteration, or only the first.
    Enter {
        is_constant: bool,
    },
    Exit,
    LoopCond,
    Merge,
    Sink,
    Source,
    Switch,
    /// Runs even on dead inputs.
    Trigger,
    Fetch,
    Other,
}

impl NodeRole {
    fn of(op: Op) -> Self {
        match op.name().strip_prefix("tf_executor.").unwrap_or_default() {
            "Enter" => Self::Enter { is_constant: op.attr("is_constant").and_then(Attr::as_bool).unwrap_or(false) },
            "Exit" => Self::Exit,
            "LoopCond" => Self::LoopCond,
            "Merge" => Self::Merge,
            "NextIteration.Sink" => Self::Sink,
            "NextIteration.Source" => Self::Source,
            "Switch" | "SwitchN" | "_SwitchN" => Self::Switch,
            "ControlTrigger" => Self::Trigger,
            "fetch" => Self::Fetch,
            _ => Self::Other,
        }
    }
}

pub(super) struct ExecutorNode {
    pub op: OpId,
    pub role: NodeRole,
    /// The results of other nodes that it or anything inside it uses, each with its node. A sink's token is first.
    pub inputs: Vec<(ValueId, usize)>,
}

#[derive(Clone, Copy)]
pub(super) enum FrameItem {
    ExecutorNode(usize),
    /// All the iterations of a loop inside this one.
    LoopFrame(usize),
}

#[derive(Default)]
pub(super) struct LoopFrame {
    parent: usize,
    depth: usize,
    /// What one iteration runs, in order.
    pub items: Vec<FrameItem>,
    /// The nodes outside it that feed its first iteration only.
    pub first_inputs: Vec<usize>,
}

/// Frame 0 is the graph itself.
pub(super) struct Schedule {
    pub nodes: Vec<ExecutorNode>,
    pub frames: Vec<LoopFrame>,
}

/// An order in which each edge leads forwards, and which otherwise follows `places`.
fn ordered(places: &[usize], edges: &[(usize, usize)]) -> Result<Vec<usize>> {
    let (mut waiting, mut users) = (vec![0; places.len()], vec![Vec::new(); places.len()]);
    for &(from, to) in edges {
        waiting[to] += 1;
        users[from].push(to);
    }
    let entry = |vertex: usize| Reverse((places[vertex], vertex));
    let mut ready: BinaryHeap<_> = (0..places.len()).filter(|&vertex| waiting[vertex] == 0).map(entry).collect();
    let mut order = Vec::with_capacity(places.len());
    while let Some(Reverse((_, vertex))) = ready.pop() {
        order.push(vertex);
        for &user in &users[vertex] {
            waiting[user] -= 1;
            ready.extend((waiting[user] == 0).then(|| entry(user)));
        }
    }
    ensure!(order.len() == places.len(), "the graph has a cycle that does not pass through a NextIteration");
    Ok(order)
}

impl Schedule {
    pub(super) fn new(graph: Op) -> Result<Self> {
        let indices: FxHashMap<OpId, usize> = graph.children().map(Op::id).zip(0..).collect();
        let node = |op: Op| {
            let used = std::iter::once(op).chain(op.descendants()).flat_map(Op::operands);
            let inputs = used.filter_map(|value| Some((value.id(), *indices.get(&value.producer()?.id())?)));
            ExecutorNode { op: op.id(), role: NodeRole::of(op), inputs: inputs.collect() }
        };
        let mut schedule = Self { nodes: graph.children().map(node).collect(), frames: vec![LoopFrame::default()] };
        let inputs =
            schedule.nodes.iter().enumerate().flat_map(|(to, node)| node.inputs.iter().map(move |input| (input.1, to)));
        let edges: Vec<(usize, usize)> = inputs.collect();
        let homes = schedule.find_frames(graph, &edges)?;
        schedule.order_items(&homes, &edges)?;
        Ok(schedule)
    }

    /// The frame of each node: the innermost one that its inputs come out in. An Enter lies outside the frame
    /// that it feeds, and an Exit inside the one that it leaves.
    fn find_frames(&mut self, graph: Op, edges: &[(usize, usize)]) -> Result<Vec<usize>> {
        let Self { nodes, frames } = self;
        let (mut homes, mut outputs, mut named) = (vec![0; nodes.len()], vec![0; nodes.len()], FxHashMap::default());
        for index in ordered(&(0..nodes.len()).collect::<Vec<_>>(), edges)? {
            let ExecutorNode { op, role, inputs } = &nodes[index];
            let home = inputs.iter().map(|input| outputs[input.1]).max_by_key(|&frame: &usize| frames[frame].depth);
            let home = home.filter(|_| *role != NodeRole::Fetch).unwrap_or(0);
            (homes[index], outputs[index]) = (home, if *role == NodeRole::Exit { frames[home].parent } else { home });
            if let NodeRole::Enter { is_constant } = *role {
                let name = graph.module().op(*op).attr("frame_name").and_then(Attr::as_str);
                outputs[index] = *named.entry((home, name)).or_insert_with(|| {
                    frames.push(LoopFrame { parent: home, depth: frames[home].depth + 1, ..LoopFrame::default() });
                    frames.len() - 1
                });
                frames[outputs[index]].first_inputs.extend((!is_constant).then_some(index));
            }
            if let (NodeRole::Sink, Some(&(_, source))) = (role, inputs.first()) {
                homes[source] = if nodes[source].role == NodeRole::Source { home } else { homes[source] };
            }
        }
        Ok(homes)
    }

    /// Orders nodes and whole frames together. Vertices from `nodes.len()` on are the frames.
    fn order_items(&mut self, homes: &[usize], edges: &[(usize, usize)]) -> Result<()> {
        let count = self.nodes.len();
        let home = |vertex: usize| homes.get(vertex).copied().unwrap_or_else(|| self.frames[vertex - count].parent);
        let between_siblings = |&(mut from, mut to): &(usize, usize)| {
            while home(from) != home(to) {
                let deeper =
                    if self.frames[home(from)].depth > self.frames[home(to)].depth { &mut from } else { &mut to };
                *deeper = count + home(*deeper);
            }
            (from != to).then_some((from, to))
        };
        let mut places: Vec<usize> = (0..count).chain(self.frames.iter().map(|_| count)).collect();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            places[count + homes[index]] = index;
            places[index] = if node.role == NodeRole::Fetch { usize::MAX } else { index };
        }
        let order = ordered(&places, &edges.iter().filter_map(between_siblings).collect::<Vec<_>>())?;
        let item = |vertex: usize| {
            if vertex < count { FrameItem::ExecutorNode(vertex) } else { FrameItem::LoopFrame(vertex - count) }
        };
        let items: Vec<_> =
            order.into_iter().filter(|&vertex| vertex != count).map(|vertex| (home(vertex), item(vertex))).collect();
        items.into_iter().for_each(|(frame, item)| self.frames[frame].items.push(item));
        Ok(())
    }
}
