//! The petgraph of a module: a node for each op, argument, undefined value and branch target.

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeRef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::key::BoxPart;
use super::memory::{self, MemoryDependence, MemoryReach};
use super::{BoxKey, Graph};
use crate::ir::{Block, BlockId, Module, Op, OpId, Region, Value, ValueId};
use crate::ops::Structure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flow {
    Data,
    /// From an op that writes a buffer or a global to one that may read what it wrote.
    Memory,
    /// Into the next turn of a loop.
    Back,
    /// From a terminator to a block that may run next.
    Branch,
    Control,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DependencyRole {
    /// From a value to the op that uses it, in the same block or captured by a nested one.
    Operand,
    /// An operand that becomes a block argument. Its [`DependencyRole::Feed`] edges are drawn in its place.
    Forwarded,
    Feed,
    /// From a `NextIteration.Sink` to its source: against the token that ties them, and with the data.
    Token,
    Successor,
    /// From a terminator to the arguments that its values become. Walked, but not drawn.
    Implied,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dependency {
    pub flow: Flow,
    pub role: DependencyRole,
    pub value: Option<ValueId>,
    pub user: OpId,
    /// Which of the user's operands, or of its successors.
    pub operand: u32,
}

/// Node `n` is op `n`. The other nodes follow the ops.
pub(super) struct FlowGraph {
    pub graph: DiGraph<BoxKey, Dependency>,
    others: FxHashMap<BoxKey, NodeIndex>,
    inputs: FxHashMap<ValueId, NodeIndex>,
    /// Sorted by reader. Only those that reach forward are edges.
    pub memory: Vec<MemoryDependence>,
}

pub(super) fn op_node(op: OpId) -> NodeIndex {
    NodeIndex::new(op.index())
}

/// A region's blocks with their positions in it, in an order in which only the branch that closes a loop goes back.
pub(super) fn in_running_order(region: Region<'_>) -> Vec<(u32, Block<'_>)> {
    let blocks: Vec<(u32, Block<'_>)> = (0..).zip(region.blocks()).collect();
    if blocks.len() < 2 {
        return blocks;
    }
    let mut branches = DiGraph::<(), ()>::new();
    let nodes: FxHashMap<BlockId, NodeIndex> =
        region.blocks().map(|block| (block.id(), branches.add_node(()))).collect();
    for block in region.blocks() {
        for target in block.ops().flat_map(Op::successors).filter_map(|(target, _)| nodes.get(&target.id())) {
            branches.add_edge(nodes[&block.id()], *target, ());
        }
    }
    let mut search = DfsPostOrder::empty(&branches);
    let mut order = Vec::with_capacity(blocks.len());
    // Blocks that the entry never reaches come before it, so that their branches go forwards too.
    for start in branches.node_indices() {
        search.move_to(start);
        order.extend(std::iter::from_fn(|| search.next(&branches)).map(|node| blocks[node.index()]));
    }
    order.reverse();
    order
}

impl FlowGraph {
    pub(super) fn new(module: &Module) -> Self {
        let graph = DiGraph::with_capacity(module.ops().len(), 2 * module.ops().len());
        let memory = memory::dependences(module);
        let mut this = Self { graph, others: FxHashMap::default(), inputs: FxHashMap::default(), memory };
        for op in module.ops() {
            this.graph.add_node(BoxKey::of_op(op.id()));
        }
        let mut blocks = FxHashMap::default();
        for op in module.ops() {
            this.add_blocks(op, &mut blocks);
        }
        for value in module.values().filter(|value| value.is_undefined()) {
            if value.uses().len() > 0 {
                let node = this.add_other(BoxKey::of_value(value));
                this.inputs.insert(value.id(), node);
            }
        }
        for op in module.ops() {
            this.add_operands(op);
            this.add_successors(op, &blocks);
            this.add_next_turn(op);
        }
        this
    }

    fn add_other(&mut self, key: BoxKey) -> NodeIndex {
        let node = self.graph.add_node(key);
        self.others.insert(key, node);
        node
    }

    fn add_blocks(&mut self, op: Op<'_>, blocks: &mut FxHashMap<BlockId, NodeIndex>) {
        for (region, content) in (0..).zip(op.regions()) {
            for (block, body) in in_running_order(content) {
                if content.blocks().len() > 1 || body.ops().any(|op| op.successors().len() > 0) {
                    blocks.insert(body.id(), self.add_other(BoxKey::new(op.id(), BoxPart::Block { region, block })));
                }
                for (index, argument) in (0..).zip(body.arguments()) {
                    let node = self.add_other(BoxKey::new(op.id(), BoxPart::Argument { region, block, index }));
                    self.inputs.insert(argument.id(), node);
                }
            }
        }
    }

    fn add_operands(&mut self, op: Op<'_>) {
        let mut feeds = Vec::new();
        for (index, entry) in op.regions().enumerate().filter_map(|(index, region)| Some((index, region.entry()?))) {
            let arguments: Vec<Value<'_>> = entry.arguments().collect();
            let pairs = op.forwarded_operands(index).into_iter();
            let used = pairs.filter(|&(_, argument)| arguments[argument].uses().len() > 0);
            feeds.extend(used.filter_map(|(operand, argument)| Some((operand, self.source(arguments[argument])?))));
        }
        feeds.sort();
        let mut feeds = feeds.into_iter().peekable();
        let user = op_node(op.id());
        self.add_contents(op, None, user, DependencyRole::Operand);
        for (index, value) in op.operands().enumerate() {
            let Some(source) = self.source(value) else { continue };
            let flow = if value.ty().is_control() { Flow::Control } else { Flow::Data };
            let mut edge = Dependency {
                flow,
                role: DependencyRole::Operand,
                value: Some(value.id()),
                user: op.id(),
                operand: index as u32,
            };
            if index == 0 && op.is_loop_sink() && value.producer().is_some() {
                let carried = op.operand_ids().get(1).copied();
                self.graph.add_edge(
                    user,
                    source,
                    Dependency { flow: Flow::Back, role: DependencyRole::Token, value: carried, ..edge },
                );
                continue;
            }
            while let Some((_, argument)) = feeds.next_if(|&(operand, _)| operand == index) {
                self.graph.add_edge(source, argument, Dependency { role: DependencyRole::Feed, ..edge });
                self.add_contents(op, Some(edge.operand), argument, DependencyRole::Feed);
                edge.role = DependencyRole::Forwarded;
            }
            self.graph.add_edge(source, user, edge);
            self.add_contents(op, Some(edge.operand), user, edge.role);
        }
    }

    /// Whether an earlier write in its function has filled the buffer that is this operand.
    pub(super) fn has_contents(&self, user: OpId, operand: usize) -> bool {
        let is_earlier = |it: &MemoryDependence| matches!(it.reach, MemoryReach::Forward | MemoryReach::ThroughLoad);
        memory::of_operand(&self.memory, user, Some(operand as u32)).any(is_earlier)
    }

    /// The edges from the writes that an op may see in an operand, or in the global that it names.
    fn add_contents(&mut self, reader: Op<'_>, operand: Option<u32>, target: NodeIndex, role: DependencyRole) {
        for dependence in memory::of_operand(&self.memory, reader.id(), operand) {
            if dependence.reach == MemoryReach::Forward {
                let edge = Dependency {
                    flow: Flow::Memory,
                    role,
                    value: operand.map_or(reader.result(0), |operand| reader.operand(operand as usize)).map(Value::id),
                    user: reader.id(),
                    operand: operand.unwrap_or(u32::MAX),
                };
                self.graph.add_edge(op_node(dependence.writer), target, edge);
            }
        }
    }

    fn add_successors(&mut self, op: Op<'_>, blocks: &FxHashMap<BlockId, NodeIndex>) {
        for (operand, (block, _)) in (0..).zip(op.successors()) {
            let Some(&target) = blocks.get(&block.id()) else { continue };
            // Blocks were added in running order.
            let is_earlier = op.block().and_then(|own| blocks.get(&own.id())).is_some_and(|&own| target <= own);
            let flow = if is_earlier { Flow::Back } else { Flow::Branch };
            let edge = Dependency { flow, role: DependencyRole::Successor, value: None, user: op.id(), operand };
            self.graph.add_edge(op_node(op.id()), target, edge);
            block.arguments().for_each(|argument| self.imply(op, self.source(argument)));
        }
    }

    /// What a loop's body yields becomes the next turn's arguments.
    fn add_next_turn(&mut self, op: Op<'_>) {
        let body = op.regions().next_back().and_then(|region| region.entry());
        if let Some(end) = body.and_then(Block::terminator).filter(|_| op.structure() == Structure::Loop) {
            let arguments = op.regions().filter_map(|region| region.entry()).flat_map(|entry| entry.arguments());
            arguments.for_each(|argument| self.imply(end, self.source(argument)));
        }
    }

    fn imply(&mut self, from: Op<'_>, to: Option<NodeIndex>) {
        let edge =
            Dependency { flow: Flow::Data, role: DependencyRole::Implied, value: None, user: from.id(), operand: 0 };
        if let Some(to) = to {
            self.graph.add_edge(op_node(from.id()), to, edge);
        }
    }

    /// The node that a value comes from.
    pub(super) fn source(&self, value: Value<'_>) -> Option<NodeIndex> {
        value.producer().map(|op| op_node(op.id())).or_else(|| self.inputs.get(&value.id()).copied())
    }

    pub(super) fn node(&self, key: BoxKey) -> Option<NodeIndex> {
        match key.as_op() {
            Some(op) => Some(op_node(op)).filter(|&node| self.graph.node_weight(node) == Some(&key)),
            None => self.others.get(&key).copied(),
        }
    }
}

impl Graph {
    /// What the box of `key` takes values from, in operand order.
    pub fn producers(&self, key: BoxKey) -> Vec<BoxKey> {
        self.neighbours(key, Incoming)
    }

    /// What takes values from the box of `key`, in source order.
    pub fn users(&self, key: BoxKey) -> Vec<BoxKey> {
        self.neighbours(key, Outgoing)
    }

    /// A wrapped op and its island count as one.
    fn nodes_of(&self, key: BoxKey) -> Vec<NodeIndex> {
        let Some(node) = self.flow.node(key) else { return Vec::new() };
        let Some(op) = key.as_op().map(|op| self.module.op(op)) else { return vec![node] };
        let other = self.folding.wrapped(op).or(self.folding.wrapper(op));
        std::iter::once(node).chain(other.map(|op| op_node(op.id()))).collect()
    }

    fn neighbours(&self, key: BoxKey, direction: Direction) -> Vec<BoxKey> {
        let graph = &self.flow.graph;
        let own = self.nodes_of(key);
        let edges = own.iter().flat_map(|&node| graph.edges_directed(node, direction));
        let is_direct = |role| {
            matches!(role, DependencyRole::Operand | DependencyRole::Forwarded | DependencyRole::Token)
                || key.as_op().is_none()
        };
        let mut edges: Vec<_> = edges.filter(|edge| is_direct(edge.weight().role)).collect();
        edges.sort_by_key(|edge| (edge.weight().flow, edge.id()));
        let mut seen: FxHashSet<BoxKey> = own.iter().map(|&node| graph[node]).collect();
        let ends = edges.iter().map(|edge| graph[if direction == Outgoing { edge.target() } else { edge.source() }]);
        let unwrap =
            |key: BoxKey| key.as_op().map_or(key, |op| BoxKey::of_op(self.folding.principal(self.module.op(op)).id()));
        ends.map(unwrap).filter(|&key| seen.insert(key)).collect()
    }
}
