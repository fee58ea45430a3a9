//! The boxes of one block as its groups see them: in order, with what each needs and the groups that it asks for.

use std::hash::BuildHasher;
use std::sync::Arc;

use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeReference, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{BlockUnit, BoxKind, NestingBuilder};
use crate::ir::{Block, Op};
use crate::ops::{Effect, Family};
use crate::view::graph::flow::{Dependency, op_node};
use crate::view::graph::{Container, DependencyRole, Flow, Grouping};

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
    pub needs: Vec<Vec<u32>>,
    /// The groups that each belongs to, outermost first, as indices of `names`.
    paths: Vec<Vec<u32>>,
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

impl Members<'_> {
    pub(super) fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    pub(super) fn label(&self, member: u32, depth: usize) -> Option<u32> {
        self.paths[member as usize].get(depth).copied()
    }

    /// The name that all `members` share at this depth. Unnamed sources, such as constants, have no say.
    pub(super) fn shared_label(&self, members: &[u32], depth: usize) -> Option<u32> {
        let counts =
            |&&member: &&u32| self.ops[member as usize].operands().len() > 0 || self.label(member, depth).is_some();
        let mut labels = members.iter().filter(counts).map(|&member| self.label(member, depth));
        labels.next().flatten().filter(|&first| labels.all(|label| label == Some(first)))
    }

    /// What a member is, shapes and attributes aside. No function is like another.
    pub(super) fn token(&self, member: u32) -> u64 {
        let op = self.ops[member as usize];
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

    pub(super) fn is_leaf(&self, member: u32) -> bool {
        self.units[member as usize].kind == BoxKind::Op
    }

    /// Whether it is a convolution, a product or their like.
    pub(super) fn is_layer(&self, member: u32) -> bool {
        self.ops[member as usize].family() == Family::Layer
    }
}

impl<'a> NestingBuilder<'a> {
    pub(super) fn by_name(&self) -> bool {
        matches!(self.grouping, Grouping::Auto | Grouping::NameScope)
    }

    /// By unit: the units whose edges end in it, or inside it.
    fn needs(&self, units: &[BlockUnit]) -> Vec<Vec<u32>> {
        let graph = self.graph;
        let positions: FxHashMap<NodeIndex, u32> = units.iter().map(|unit| unit.node).zip(0..).collect();
        let position = |node: NodeIndex| {
            let host = graph.flow.graph[node].as_op().map_or(node, |op| op_node(self.host(op)));
            positions.get(&host).copied()
        };
        let needs_of = |(&unit, at): (&BlockUnit, u32)| -> Vec<u32> {
            let op = is_op(unit).then(|| graph.module.op(graph.flow.graph[unit.node].op()));
            let outer = op.filter(|op| !op.is_function()).map(|op| graph.folding.wrapper(op).unwrap_or(op));
            let ops = outer.into_iter().flat_map(|op| std::iter::once(op).chain(op.descendants()));
            let edges = ops.flat_map(|op| graph.flow.graph.edges_directed(op_node(op.id()), Incoming));
            let operands =
                edges.filter(|edge| matches!(edge.weight().role, DependencyRole::Operand | DependencyRole::Forwarded));
            let unit_of = |edge: EdgeReference<'_, Dependency>| {
                let (source, _) = graph.drawn_source(edge, self.tree.is_quiet)?;
                // Unlike a value, a write may come from deep inside another unit.
                let writer =
                    (edge.weight().flow == Flow::Memory).then(|| graph.module.op(graph.flow.graph[source].op()));
                position(source).or_else(|| writer?.ancestors().find_map(|outer| position(op_node(outer.id()))))
            };
            operands.filter_map(unit_of).filter(|&from| from != at).collect()
        };
        units.iter().zip(0..).map(needs_of).collect()
    }

    /// By unit that only fetches something, such as an argument or the read of one: the first op that works with it.
    fn first_users(&self, units: &[BlockUnit], needs: &[Vec<u32>]) -> Vec<Option<usize>> {
        let mut fetches = vec![false; units.len()];
        for (at, unit) in units.iter().enumerate() {
            let op = self.graph.flow.graph[unit.node].as_op().map(|op| self.graph.module.op(op));
            let only_moves = op.is_some_and(|op| op.family() == Family::Movement || op.effect() == Effect::Reads);
            fetches[at] = needs[at].is_empty() || only_moves && needs[at].iter().all(|&need| fetches[need as usize]);
        }
        let mut first_users: Vec<Option<usize>> = vec![None; units.len()];
        for (user, sources) in needs.iter().enumerate().rev() {
            let worker = first_users[user].unwrap_or(user);
            for source in sources.iter().map(|&source| source as usize) {
                if fetches[source] {
                    first_users[source] = Some(first_users[source].map_or(worker, |other| other.min(worker)));
                }
            }
        }
        first_users
    }

    pub(super) fn members(&self, block: Block<'_>, units: &[BlockUnit]) -> Members<'a> {
        let needs = self.needs(units);
        let first_users = self.first_users(units, &needs);
        let (mut order, values): (Vec<usize>, Vec<usize>) = (0..units.len()).partition(|&at| is_op(units[at]));
        order.sort_by_key(|&at| (first_users[at].unwrap_or(at), first_users[at].is_none()));
        let mut moved = vec![None; units.len()];
        (0..).zip(&order).for_each(|(to, &from)| moved[from] = Some(to));

        let mut leaders = FxHashMap::default();
        for (member, &at) in (0..).zip(&order) {
            let values = needs[at].iter().filter(|&&need| !is_op(units[need as usize]));
            values.for_each(|&value| _ = leaders.entry(value as usize).or_insert(member));
        }
        let moves_arguments = block.arguments().len() > MOST_LOOSE_ARGUMENTS;
        let mut followers: FxHashMap<u32, Vec<BlockUnit>> = FxHashMap::default();
        let mut loose = Vec::new();
        for at in values {
            let leader = leaders.get(&at).filter(|_| moves_arguments || units[at].kind != BoxKind::Argument);
            leader.map_or(&mut loose, |&leader| followers.entry(leader).or_default()).push(units[at]);
        }

        let mut names = Vec::new();
        let mut known: FxHashMap<&str, u32> = FxHashMap::default();
        let mut paths = Vec::with_capacity(units.len());
        for &at in &order {
            let inherited = || self.path(block, units[first_users[at].filter(|_| self.by_name())?]);
            let path = self.path(block, units[at]).or_else(inherited);
            let parts =
                path.into_iter().flat_map(|path| path.splitn(if self.by_name() { DEEPEST_SCOPE } else { 1 }, '/'));
            let intern = |part| {
                *known.entry(part).or_insert_with(|| {
                    names.push(Arc::from(part));
                    names.len() as u32 - 1
                })
            };
            paths.push(parts.map(intern).collect());
        }
        let graph = self.graph;
        let ops: Vec<Op<'a>> = order.iter().map(|&at| graph.module.op(graph.flow.graph[units[at].node].op())).collect();
        let is_wanted = |op: &Op<'_>| Some(op.id()) == self.subject || self.kept.get(op.id().index()) == Some(&true);
        Members {
            wanted: ops.iter().map(is_wanted).collect(),
            ops,
            units: order.iter().map(|&at| units[at]).collect(),
            needs: order
                .iter()
                .map(|&at| needs[at].iter().filter_map(|&from| moved[from as usize]).collect())
                .collect(),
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
