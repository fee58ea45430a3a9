//! The boxes of one block as its groups see them: in order, with what each needs and the groups that it asks for.

use std::hash::BuildHasher;
use std::sync::Arc;

use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{BlockUnit, BoxKind, NOWHERE, NestingBuilder};
use crate::ir::{Block, Op, OpId};
use crate::ops::{Effect, Family};
use crate::view::buckets::Buckets;
use crate::view::graph::flow::{Dependency, op_node};
use crate::view::graph::{Container, DependencyRole, Flow, Grouping};
use crate::view::parallel::{both, each_of};

/// More arguments than this go into the groups of their first users.
pub(super) const MOST_LOOSE_ARGUMENTS: usize = 16;
const DEEPEST_SCOPE: usize = 12;
/// An op with a region is told from its like by this many of the ops inside.
const TELLING_CHILDREN: usize = 4;

/// A block's ops in an order that respects their dependencies, each source just before its first user.
pub(super) struct Members<'m> {
    pub ops: Vec<Op<'m>>,
    pub units: Vec<BlockUnit>,
    /// The other members that each takes values from.
    pub needs: Buckets,
    /// What each is, shapes and attributes aside.
    pub tokens: Vec<u64>,
    /// Whether each is a convolution, a product or their like.
    pub is_layer: Vec<bool>,
    /// The groups that each belongs to, outermost first, as indices of `names`.
    paths: Buckets,
    pub names: Vec<Arc<str>>,
    /// The arguments and undefined values that go where a member goes, and those that stay outside every group.
    pub followers: FxHashMap<u32, Vec<BlockUnit>>,
    pub loose: Vec<BlockUnit>,
    /// By member: whether it must be seen at first.
    pub wanted: Vec<bool>,
}

pub(super) fn is_op(unit: BlockUnit) -> bool {
    matches!(unit.kind, BoxKind::Op | BoxKind::Container(_))
}

/// A hash of a name that is the same for `block_1` and `block_12`.
pub(super) fn without_numbers(name: &str) -> u64 {
    FxBuildHasher.hash_one(name.chars().filter(|c| c.is_alphabetic()).collect::<String>())
}

/// The distinct names in some paths, and each path as at most `deepest` of their indices.
fn interned<'p>(paths: impl Iterator<Item = Option<&'p str>>, deepest: usize) -> (Vec<Arc<str>>, Buckets) {
    let mut names = Vec::new();
    let mut known: FxHashMap<&str, u32> = FxHashMap::default();
    let mut intern = |name: &'p str| {
        *known.entry(name).or_insert_with(|| {
            names.push(Arc::from(name));
            names.len() as u32 - 1
        })
    };
    let mut last: (Option<&str>, SmallVec<[u32; DEEPEST_SCOPE]>) = Default::default();
    let indices = |path: Option<&'p str>| {
        if path != last.0 {
            last = (path, path.into_iter().flat_map(|path| path.splitn(deepest, '/')).map(&mut intern).collect());
        }
        last.1.clone()
    };
    let paths = paths.map(indices).collect();
    (names, paths)
}

/// No function is like another.
fn token(op: Op<'_>) -> u64 {
    let mut token = FxBuildHasher.hash_one((op.name_index(), op.is_function().then_some(op.id())));
    for child in op.children().take(TELLING_CHILDREN) {
        token = FxBuildHasher.hash_one((token, child.name_index()));
    }
    if op.calling().is_some() {
        let mut add = |name: &str| token = FxBuildHasher.hash_one((token, without_numbers(name)));
        op.attrs().iter().for_each(|attr| attr.value.visit_symbols(&mut add));
    }
    token
}

impl Members<'_> {
    pub(super) fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    pub(super) fn label(&self, member: u32, depth: usize) -> Option<u32> {
        self.paths[member].get(depth).copied()
    }

    /// The name that all `members` share at this depth. Unnamed sources, such as constants, have no say.
    pub(super) fn shared_label(&self, members: &[u32], depth: usize) -> Option<u32> {
        let counts =
            |&&member: &&u32| self.ops[member as usize].operands().len() > 0 || self.label(member, depth).is_some();
        let mut labels = members.iter().filter(counts).map(|&member| self.label(member, depth));
        labels.next().flatten().filter(|&first| labels.all(|label| label == Some(first)))
    }

    pub(super) fn is_leaf(&self, member: u32) -> bool {
        self.units[member as usize].kind == BoxKind::Op
    }
}

impl<'a> NestingBuilder<'a> {
    pub(super) fn by_name(&self) -> bool {
        matches!(self.grouping, Grouping::Auto | Grouping::NameScope)
    }

    /// By unit: the units whose edges end in it, or inside it.
    fn needs(&self, units: &[BlockUnit]) -> Buckets {
        let graph = self.graph;
        let position = |node: NodeIndex| {
            let is_op = node.index() < graph.module.ops().len();
            let host = if is_op { op_node(self.host(OpId::new(node.index()))) } else { node };
            Some(self.positions[host.index()]).filter(|&at| units.get(at as usize).is_some_and(|it| it.node == host))
        };
        let unit_of = |edge: EdgeReference<'_, Dependency>| {
            let (source, _) = graph.drawn_source(edge.source(), edge.weight(), self.tree.is_quiet)?;
            // Unlike a value, a write may come from deep inside another unit.
            let writer = (edge.weight().flow == Flow::Memory).then(|| graph.module.op(graph.flow.graph[source].op()));
            position(source).or_else(|| writer?.ancestors().find_map(|outer| position(op_node(outer.id()))))
        };
        let needs_of = |at: usize| -> SmallVec<[u32; 4]> {
            let op = is_op(units[at]).then(|| graph.module.op(OpId::new(units[at].node.index())));
            let outer = op.filter(|op| !op.is_function()).map(|op| graph.folding.wrapper(op).unwrap_or(op));
            let ops = outer.into_iter().flat_map(|op| std::iter::once(op).chain(op.descendants()));
            let edges = ops.flat_map(|op| graph.flow.graph.edges_directed(op_node(op.id()), Incoming));
            let operands =
                edges.filter(|edge| matches!(edge.weight().role, DependencyRole::Operand | DependencyRole::Forwarded));
            operands.filter_map(unit_of).filter(|&from| from as usize != at).collect()
        };
        each_of(units.len(), units.len(), needs_of).into_iter().collect()
    }

    /// By unit that only fetches something, such as an argument or the read of one: the first op that works with it.
    fn first_users(&self, units: &[BlockUnit], needs: &Buckets) -> Vec<Option<u32>> {
        let mut fetches = vec![false; units.len()];
        for (at, unit) in (0..).zip(units) {
            let only_moves = || {
                let op = self.graph.flow.graph[unit.node].as_op().map(|op| self.graph.module.op(op));
                op.is_some_and(|op| op.family() == Family::Movement || op.effect() == Effect::Reads)
            };
            fetches[at as usize] =
                needs[at].is_empty() || needs[at].iter().all(|&need| fetches[need as usize]) && only_moves();
        }
        let mut first_users: Vec<Option<u32>> = vec![None; units.len()];
        for user in (0..units.len() as u32).rev() {
            let worker = first_users[user as usize].unwrap_or(user);
            for source in needs[user].iter().map(|&source| source as usize).filter(|&source| fetches[source]) {
                first_users[source] = Some(first_users[source].map_or(worker, |other| other.min(worker)));
            }
        }
        first_users
    }

    pub(super) fn members(&mut self, block: Block<'_>, units: &[BlockUnit]) -> Members<'a> {
        self.positions.resize(self.graph.flow.graph.node_count(), NOWHERE);
        (0..).zip(units).for_each(|(at, unit)| self.positions[unit.node.index()] = at);
        let needs = self.needs(units);
        let first_users = self.first_users(units, &needs);
        let unit = |at: u32| units[at as usize];
        let first_user = |at: u32| first_users[at as usize];
        let (mut order, values): (Vec<u32>, Vec<u32>) = (0..units.len() as u32).partition(|&at| is_op(unit(at)));
        order.sort_by_key(|&at| (first_user(at).unwrap_or(at), first_user(at).is_none()));
        let mut moved = vec![None; units.len()];
        (0..).zip(&order).for_each(|(to, &from)| moved[from as usize] = Some(to));

        let mut leaders = FxHashMap::default();
        for (member, &at) in (0..).zip(&order) {
            let values = needs[at].iter().filter(|&&need| !is_op(unit(need)));
            values.for_each(|&value| _ = leaders.entry(value).or_insert(member));
        }
        let moves_arguments = block.arguments().len() > MOST_LOOSE_ARGUMENTS;
        let mut followers: FxHashMap<u32, Vec<BlockUnit>> = FxHashMap::default();
        let mut loose = Vec::new();
        for at in values {
            let leader = leaders.get(&at).filter(|_| moves_arguments || unit(at).kind != BoxKind::Argument);
            leader.map_or(&mut loose, |&leader| followers.entry(leader).or_default()).push(unit(at));
        }

        let path_of = |&at: &u32| {
            let inherited = || self.path(block, unit(first_user(at).filter(|_| self.by_name())?));
            self.path(block, unit(at)).or_else(inherited)
        };
        let deepest = if self.by_name() { DEEPEST_SCOPE } else { 1 };
        let moved_needs = |&at: &u32| needs[at].iter().filter_map(|&from| moved[from as usize]);
        let ((names, paths), needs) = both(
            units.len(),
            || interned(order.iter().map(path_of), deepest),
            || order.iter().map(moved_needs).collect(),
        );
        let graph = self.graph;
        let ops: Vec<Op<'a>> = order.iter().map(|&at| graph.module.op(OpId::new(unit(at).node.index()))).collect();
        let is_wanted = |op: &Op<'_>| Some(op.id()) == graph.subject() || self.kept.get(op.id().index()) == Some(&true);
        let (tokens, is_layer) =
            each_of(ops.len(), ops.len(), |at| (token(ops[at]), ops[at].family() == Family::Layer)).into_iter().unzip();
        Members {
            wanted: ops.iter().map(is_wanted).collect(),
            ops,
            units: order.iter().copied().map(unit).collect(),
            needs,
            tokens,
            is_layer,
            paths,
            names,
            followers,
            loose,
        }
    }

    fn path(&self, block: Block<'_>, unit: BlockUnit) -> Option<&str> {
        let op = self.graph.flow.graph[unit.node].as_op()?;
        match self.grouping {
            Grouping::Device => {
                let around = self.devices[block.parent().id().index()].as_deref();
                self.devices[op.index()].as_deref().filter(|&device| Some(device) != around)
            }
            Grouping::Fold { label, .. } => (!self.kept[op.index()]).then_some(label),
            _ if unit.kind == BoxKind::Container(Container::Function) => None,
            _ => self.graph.name_scopes()[op.index()].as_deref(),
        }
    }
}
