//! Every box of a module under one grouping, open or not, as a tree in pre-order.

mod arrange;
mod edges;
mod members;
mod plan;
mod runs;

use std::sync::{Arc, PoisonError, Weak};

use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use self::edges::FiledEdges;
pub(super) use self::edges::NodeEdge;
use self::runs::RunFinder;
pub(super) use self::runs::RunRole;
use super::flow::{in_running_order, op_node};
use super::group::Group;
use super::key::BoxPart;
use super::subject::open_functions;
use super::{BoxKey, Container, Expansion, Graph, Grouping, View, device_labels, inlining};
use crate::ir::{Block, BlockId, Module, Op, OpId, Value};
use crate::view::parallel::both;

pub(super) const NOWHERE: u32 = u32::MAX;

/// A nested op that holds more starts closed, unless it is most of what its parent holds.
const MOST_OPS_OPEN: usize = 150;
/// From this many, a block's unused arguments share one box.
const UNUSED_TOGETHER: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoxKind {
    Op,
    Terminator,
    Argument,
    /// This many arguments in one box.
    Arguments(Bunch, u32),
    Undefined,
    /// Stands for a box beyond the view's scope.
    Outside,
    Container(Container),
}

/// Why arguments share a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bunch {
    Unused,
    /// Their users name them, and have no edge from them.
    Variables,
    /// Nothing uses them but the block's terminator.
    Returned,
}

pub(super) struct NestingNode {
    pub key: BoxKey,
    pub kind: BoxKind,
    pub parent: u32,
    /// One past the last node inside this one.
    pub end: u32,
    /// How many ops the boxes inside show.
    pub ops: u32,
    pub starts_open: bool,
    pub group: Option<Box<Group>>,
}

pub(super) struct BoxNesting {
    pub nodes: Vec<NestingNode>,
    /// By node of the flow graph: the box that shows it.
    pub homes: Vec<u32>,
    /// The boxes that the flow graph has no node for.
    parts: FxHashMap<BoxKey, u32>,
    edges: FiledEdges,
    /// Whether broadcasts, shared constants and reads of variables are rows of their users.
    pub is_quiet: bool,
    /// Whether it leaves out the counters, addresses and bare terminators of lowered code.
    pub is_brief: bool,
}

/// The nesting made last, for as long as a tree uses it, and all that it depends on.
#[derive(Default)]
pub(super) struct Last {
    grouping: Grouping,
    eases: bool,
    is_quiet: bool,
    is_brief: bool,
    nesting: Weak<BoxNesting>,
}

impl BoxNesting {
    /// Views that differ in which boxes are open share one.
    pub(super) fn of(graph: &Graph, view: &View) -> Arc<Self> {
        let scope_is_group = view.scope.keys().iter().any(|key| matches!(key.first_layer().part(), BoxPart::Group(_)));
        let is_brief = view.expansion != Expansion::All || scope_is_group;
        let eases = is_brief && view.grouping != Grouping::None;
        // In a diff, a broadcast or a constant may be the very thing that changed.
        let is_quiet = is_brief && !matches!(view.grouping, Grouping::Fold { .. }) && !graph.module.is_sketch();
        let mut last = graph.last_nesting.lock().unwrap_or_else(PoisonError::into_inner);
        let is_alike =
            last.grouping == view.grouping && (last.eases, last.is_quiet, last.is_brief) == (eases, is_quiet, is_brief);
        last.nesting.upgrade().filter(|_| is_alike).unwrap_or_else(|| {
            let nesting = Arc::new(Self::new(graph, &view.grouping, eases, is_quiet, is_brief));
            *last =
                Last { grouping: view.grouping.clone(), eases, is_quiet, is_brief, nesting: Arc::downgrade(&nesting) };
            nesting
        })
    }

    fn new(graph: &Graph, grouping: &Grouping, eases: bool, is_quiet: bool, is_brief: bool) -> Self {
        let module = &*graph.module;
        if is_quiet && eases && *grouping == Grouping::Auto {
            both(module.ops().len(), || graph.asides(), || graph.name_scopes());
        }
        let homes = vec![NOWHERE; graph.flow.graph.node_count()];
        let mut builder = NestingBuilder {
            graph,
            grouping,
            eases,
            tree: Self {
                nodes: Vec::with_capacity(module.ops().len()),
                homes,
                parts: FxHashMap::default(),
                edges: FiledEdges::default(),
                is_quiet,
                is_brief,
            },
            open_functions: open_functions(graph),
            undefined: undefined_by_block(graph),
            devices: if *grouping == Grouping::Device { group_devices(module) } else { Vec::new() },
            kept: kept_ops(graph, grouping),
            positions: Vec::new(),
            finder: RunFinder::default(),
        };
        builder.add_regions(module.root(), NOWHERE);
        for op in module.ops() {
            builder.tree.homes[op.id().index()] = builder.tree.homes[builder.host(op.id()).index()];
        }
        let mut tree = builder.tree;
        for node in graph.flow.graph.node_indices().skip(module.ops().len()) {
            if tree.homes[node.index()] == NOWHERE {
                tree.homes[node.index()] = tree.homes[graph.flow.graph[node].op().index()];
            }
        }
        tree.count_ops(graph);
        tree.edges = FiledEdges::new(&tree, graph);
        tree
    }

    fn count_ops(&mut self, graph: &Graph) {
        let mut own = vec![0; self.nodes.len()];
        for &home in self.homes[..graph.module.ops().len()].iter().filter(|&&home| home != NOWHERE) {
            own[home as usize] += 1;
        }
        for index in (0..self.nodes.len()).rev() {
            let NestingNode { parent, end, ops, .. } = self.nodes[index];
            if let Some(parent) = self.nodes.get_mut(parent as usize) {
                parent.ops += ops + own[index];
                parent.end = parent.end.max(end);
            }
        }
    }

    pub(super) fn find(&self, graph: &Graph, key: BoxKey) -> Option<u32> {
        let home = graph.flow.node(key).map(|node| self.homes[node.index()]);
        home.or_else(|| self.parts.get(&key.first_layer()).copied()).filter(|&home| home != NOWHERE)
    }

    /// The node that a key names, or the nodes of its layers.
    pub(super) fn find_all(&self, graph: &Graph, key: BoxKey) -> impl Iterator<Item = u32> {
        let next = |&node: &u32| {
            let NestingNode { parent, end, .. } = self.nodes[node as usize];
            Some(end).filter(|&end| self.nodes.get(end as usize).is_some_and(|next| next.parent == parent))
        };
        std::iter::successors(self.find(graph, key), next).take(key.count())
    }

    /// The ops with a box of their own inside a node, terminators aside, each with that box.
    pub(super) fn boxed_ops<'g>(&self, graph: &'g Graph, node: u32) -> impl Iterator<Item = (u32, Op<'g>)> {
        (node + 1..self.nodes[node as usize].end).filter_map(move |inner| {
            let NestingNode { key, kind, .. } = self.nodes[inner as usize];
            Some((inner, graph.module.op(key.as_op().filter(|_| kind != BoxKind::Terminator)?)))
        })
    }

    /// A box and those around it, innermost first.
    pub(super) fn lineage(&self, node: u32) -> impl Iterator<Item = u32> {
        let parent = |&node: &u32| Some(self.nodes[node as usize].parent).filter(|&parent| parent != NOWHERE);
        std::iter::successors(Some(node), parent)
    }

    pub(super) fn has_children(&self, node: u32) -> bool {
        self.nodes[node as usize].end > node + 1
    }
}

/// By op: the device to group it under. An island or a loop with none of its own goes where all that it holds is.
fn group_devices(module: &Module) -> Vec<Option<Arc<str>>> {
    let mut devices = device_labels(module);
    for op in
        module.ops().rev().filter(|op| op.regions().len() > 0 && op.function().is_some_and(|around| around != *op))
    {
        let mut inside = op.children().filter_map(|child| devices[child.id().index()].as_ref());
        let shared = inside.next().filter(|&first| inside.all(|other| other == first));
        let is_mixed = || op.children().any(|child| child.regions().len() > 0 && devices[child.id().index()].is_none());
        if devices[op.id().index()].is_none() && Container::of(op) != Container::Graph && !is_mixed() {
            devices[op.id().index()] = shared.cloned();
        }
    }
    devices
}

/// An undefined value is drawn beside its first user.
fn undefined_by_block(graph: &Graph) -> FxHashMap<BlockId, Vec<NodeIndex>> {
    let mut found: FxHashMap<BlockId, Vec<NodeIndex>> = FxHashMap::default();
    for node in graph.flow.graph.node_indices().skip(graph.module.ops().len()) {
        let key = graph.flow.graph[node];
        let user = graph.module.op(graph.folding.host(key.op()));
        if let (BoxPart::Undefined(_), Some(block)) = (key.part(), graph.folding.wrapper(user).unwrap_or(user).block())
        {
            found.entry(block.id()).or_default().push(node);
        }
    }
    found
}

/// By op: whether its box shows or holds an op that must not be folded away. Empty for other groupings.
fn kept_ops(graph: &Graph, grouping: &Grouping) -> Vec<bool> {
    let Grouping::Fold { ops, .. } = grouping else { return Vec::new() };
    let mut kept = vec![true; graph.module.ops().len()];
    for op in ops.iter() {
        if let Some(kept) = kept.get_mut(op.index()) {
            *kept = false;
        }
    }
    for op in graph.module.ops().rev() {
        if kept[op.id().index()] {
            kept[graph.folding.host(op.id()).index()] = true;
            kept[op.parent().unwrap_or(op).id().index()] = true;
        }
    }
    kept
}

/// One box of a block, before grouping.
#[derive(Clone, Copy)]
struct BlockUnit {
    node: NodeIndex,
    kind: BoxKind,
}

struct NestingBuilder<'a> {
    graph: &'a Graph,
    grouping: &'a Grouping,
    /// Whether large blocks are broken up to be readable.
    eases: bool,
    tree: BoxNesting,
    open_functions: FxHashSet<OpId>,
    undefined: FxHashMap<BlockId, Vec<NodeIndex>>,
    devices: Vec<Option<Arc<str>>>,
    kept: Vec<bool>,
    /// By node of the flow graph: its place among the units of its block, once that has been arranged.
    positions: Vec<u32>,
    finder: RunFinder,
}

impl NestingBuilder<'_> {
    /// The op in whose box this one is.
    fn host(&self, op: OpId) -> OpId {
        if self.tree.is_quiet { self.graph.asides().host(op) } else { self.graph.folding.host(op) }
    }

    fn push(&mut self, key: BoxKey, kind: BoxKind, parent: u32, starts_open: bool) -> u32 {
        let index = self.tree.nodes.len() as u32;
        self.tree.nodes.push(NestingNode { key, kind, parent, end: index + 1, ops: 0, starts_open, group: None });
        match self.graph.flow.node(key) {
            Some(node) => self.tree.homes[node.index()] = index,
            None => drop(self.tree.parts.insert(key, index)),
        }
        index
    }

    /// Regions and blocks get boxes of their own only where there are several.
    fn add_regions(&mut self, op: Op<'_>, parent: u32) {
        for (region, content) in (0..).zip(op.regions()) {
            let mut around = parent;
            if op.regions().len() > 1 {
                let key = BoxKey::new(op.id(), BoxPart::Region(region));
                let has_kept =
                    content.blocks().flat_map(Block::op_ids).any(|op| self.kept.get(op.index()) != Some(&false));
                around = self.push(key, BoxKind::Container(Container::Region), parent, has_kept);
            }
            for (block, body) in in_running_order(content) {
                let key = BoxKey::new(op.id(), BoxPart::Block { region, block });
                let has_box = self.graph.flow.node(key).is_some();
                let parent =
                    if has_box { self.push(key, BoxKind::Container(Container::Block), around, true) } else { around };
                stacker::maybe_grow(128 << 10, 2 << 20, || self.add_block(body, parent));
            }
        }
    }

    fn is_only_named(&self, argument: Value<'_>) -> bool {
        self.tree.is_brief && inlining::is_only_named(argument)
    }

    /// The arguments that share boxes, by why they do.
    fn bunches(&self, block: Block<'_>) -> [(Bunch, Vec<NodeIndex>); 3] {
        let is_quiet = self.tree.is_quiet;
        let bunch_of = |value: Value<'_>| match value.uses().len() {
            _ if self.is_only_named(value) => None,
            0 => Some(Bunch::Unused),
            _ if is_quiet && self.graph.asides().is_variable(value) => Some(Bunch::Variables),
            _ => (is_quiet && value.uses().all(|used| Some(used.op) == block.terminator())).then_some(Bunch::Returned),
        };
        let fewest =
            [(Bunch::Unused, UNUSED_TOGETHER), (Bunch::Variables, 1), (Bunch::Returned, members::MOST_LOOSE_ARGUMENTS)];
        fewest.map(|(bunch, fewest)| {
            let values = block.arguments().filter(|&value| bunch_of(value) == Some(bunch));
            let nodes: Vec<NodeIndex> = values.filter_map(|value| self.graph.flow.source(value)).collect();
            (bunch, if nodes.len() < fewest { Vec::new() } else { nodes })
        })
    }

    fn add_block(&mut self, block: Block<'_>, parent: u32) {
        let flow = &self.graph.flow;
        let folding = &self.graph.folding;
        let bunches = self.bunches(block);
        let is_alone = |node: &NodeIndex| bunches.iter().all(|(_, nodes)| nodes.binary_search(node).is_err());
        let arguments = block.arguments().filter(|&value| !self.is_only_named(value));
        let arguments = arguments.filter_map(|value| flow.source(value)).filter(is_alone);
        let mut units: Vec<BlockUnit> = arguments.map(|node| BlockUnit { node, kind: BoxKind::Argument }).collect();
        for (bunch, nodes) in &bunches {
            units.extend(
                nodes.first().map(|&node| BlockUnit { node, kind: BoxKind::Arguments(*bunch, nodes.len() as u32) }),
            );
        }
        let undefined = self.undefined.remove(&block.id()).unwrap_or_default();
        units.extend(undefined.into_iter().map(|node| BlockUnit { node, kind: BoxKind::Undefined }));

        let end = block.terminator().filter(|end| end.regions().len() == 0);
        for op in block.ops().filter(|&op| Some(op) != end).map(|op| folding.wrapped(op).unwrap_or(op)) {
            if self.host(op.id()) == op.id() {
                let is_leaf = op.regions().len() == 0 || op.reducer().is_some();
                let kind = if is_leaf { BoxKind::Op } else { BoxKind::Container(Container::of(op)) };
                units.push(BlockUnit { node: op_node(op.id()), kind });
            }
        }
        self.arrange(block, units, parent);
        match end {
            Some(end) if self.tree.is_brief && inlining::is_silent(end) => self.tree.homes[end.id().index()] = parent,
            Some(end) => _ = self.push(BoxKey::of_op(end.id()), BoxKind::Terminator, parent, false),
            None => {}
        }
        for (_, nodes) in &bunches {
            nodes.iter().for_each(|node| self.tree.homes[node.index()] = self.tree.homes[nodes[0].index()]);
        }
    }

    fn add_unit(&mut self, unit: BlockUnit, parent: u32) {
        let key = self.graph.flow.graph[unit.node];
        if let BoxKind::Container(container) = unit.kind {
            let op = self.graph.module.op(key.op());
            let index = self.push(key, unit.kind, parent, self.starts_open(op, container));
            self.add_regions(op, index);
        } else {
            self.push(key, unit.kind, parent, false);
        }
    }

    fn starts_open(&self, op: Op<'_>, container: Container) -> bool {
        // In a diff, one that has changed only in part opens to show where.
        let is_one_piece = || op.descendants().all(|inside| self.kept.get(inside.id().index()) != Some(&false));
        if inlining::is_summarised(op) && is_one_piece() {
            return false;
        }
        if !self.kept.is_empty() {
            return op.children().any(|child| self.kept[child.id().index()]);
        }
        let size = op.descendants().len();
        match container {
            Container::Function => self.open_functions.contains(&op.id()),
            Container::Module => true,
            _ => size <= MOST_OPS_OPEN || op.parent().is_none_or(|parent| 2 * size >= parent.descendants().len()),
        }
    }
}
