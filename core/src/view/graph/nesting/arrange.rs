//! Puts the boxes of one block into groups: by device, by name scope, by the caller's folds, or in runs.

use std::sync::Arc;

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::{BlockUnit, BoxKind, NestingBuilder};
use crate::ir::{Block, Op};
use crate::view::graph::flow::op_node;
use crate::view::graph::groups::{GroupPiece, convex_pieces};
use crate::view::graph::key::BoxPart;
use crate::view::graph::{BoxKey, Container, DependencyRole, Grouping};

/// More boxes than this side by side are broken into runs.
const MOST_BOXES: usize = 400;
const RUN: usize = 100;
const MOST_RUNS: usize = 30;
/// More arguments than this go into the groups of their first users.
const MOST_LOOSE_ARGUMENTS: usize = 16;
const DEEPEST_SCOPE: usize = 12;
/// In a large block, a name scope inside another starts open up to this many boxes.
const SMALL_SCOPE: usize = 24;

/// A block's boxes in an order that respects their dependencies, each source just before its first user.
struct Members {
    units: Vec<BlockUnit>,
    needs: Vec<Vec<u32>>,
    /// The groups that each belongs to, outermost first, as indices of `names`.
    paths: Vec<Vec<u32>>,
    names: Vec<Arc<str>>,
    is_large: bool,
}

/// Where in a block's groups we are.
#[derive(Clone, Copy)]
struct GroupPlace {
    parent: u32,
    /// How many groups are around.
    groups: u32,
    /// How many names of a path they account for.
    depth: usize,
}

fn is_op(unit: BlockUnit) -> bool {
    matches!(unit.kind, BoxKind::Op | BoxKind::Container(_))
}

impl Members {
    fn op_count(&self, members: &[u32]) -> usize {
        members.iter().filter(|&&member| is_op(self.units[member as usize])).count()
    }

    fn noun(&self, members: &[u32]) -> &'static str {
        let mut ops = members.iter().map(|&member| self.units[member as usize]).filter(|&unit| is_op(unit));
        if ops.all(|unit| unit.kind == BoxKind::Container(Container::Function)) { "functions" } else { "ops" }
    }

    fn label(&self, member: u32, depth: usize) -> Option<u32> {
        self.paths[member as usize].get(depth).copied()
    }

    /// The name that all ops among `members` share at this depth. Unnamed sources, such as constants, have no say.
    fn shared_label(&self, members: &[u32], depth: usize) -> Option<u32> {
        let counts = |&&member: &&u32| !self.needs[member as usize].is_empty() || self.label(member, depth).is_some();
        let mut labels = members.iter().filter(counts).map(|&member| self.label(member, depth));
        labels.next().flatten().filter(|&first| labels.all(|label| label == Some(first)))
    }
}

impl<'a> NestingBuilder<'a> {
    pub(super) fn arrange(&mut self, block: Block<'_>, units: Vec<BlockUnit>, parent: u32) {
        let is_large = self.eases && units.len() > MOST_BOXES;
        if !is_large && matches!(self.grouping, Grouping::Auto | Grouping::None) {
            return units.into_iter().for_each(|unit| self.add_unit(unit, parent));
        }
        let members = self.members(block, &units, is_large);
        let all: Vec<u32> = (0..units.len() as u32).collect();
        let mut place = GroupPlace { parent, groups: 0, depth: 0 };
        while self.by_name() && members.shared_label(&all, place.depth).is_some() {
            place.depth += 1;
        }
        self.add_members(&members, &all, place);
    }

    fn by_name(&self) -> bool {
        matches!(self.grouping, Grouping::Auto | Grouping::NameScope)
    }

    /// The op of a unit with the island that wraps it, if any, and all inside.
    fn ops_of(&self, unit: BlockUnit) -> impl Iterator<Item = Op<'a>> + use<'a> {
        let graph = self.graph;
        let op = is_op(unit).then(|| graph.module.op(graph.flow.graph[unit.node].op()));
        let outer = op.map(|op| graph.folding.wrapper(op).unwrap_or(op));
        outer.into_iter().flat_map(|op| std::iter::once(op).chain(op.descendants()))
    }

    fn members(&self, block: Block<'_>, units: &[BlockUnit], is_large: bool) -> Members {
        let flow = &self.graph.flow.graph;
        let positions: FxHashMap<NodeIndex, u32> = units.iter().map(|unit| unit.node).zip(0..).collect();
        let position = |node: NodeIndex| {
            let host = flow[node].as_op().map_or(node, |op| op_node(self.graph.folding.host(op)));
            positions.get(&host).copied()
        };
        let needs_of = |(&unit, at): (&BlockUnit, u32)| -> Vec<u32> {
            let edges = self.ops_of(unit).flat_map(|op| flow.edges_directed(op_node(op.id()), Incoming));
            let operands =
                edges.filter(|edge| matches!(edge.weight().role, DependencyRole::Operand | DependencyRole::Forwarded));
            operands.filter_map(|edge| position(edge.source())).filter(|&from| from != at).collect()
        };
        let needs: Vec<Vec<u32>> = units.iter().zip(0..).map(needs_of).collect();

        let moves_arguments = block.arguments().len() > MOST_LOOSE_ARGUMENTS;
        let mut first_users: Vec<Option<usize>> = vec![None; units.len()];
        for (user, sources) in needs.iter().enumerate().rev() {
            for source in sources.iter().map(|&source| source as usize) {
                if needs[source].is_empty() && (moves_arguments || units[source].kind != BoxKind::Argument) {
                    first_users[source] = Some(user);
                }
            }
        }
        let mut order: Vec<usize> = (0..units.len()).collect();
        order.sort_by_key(|&at| (first_users[at].unwrap_or(at), first_users[at].is_none()));
        let mut moved = vec![0; units.len()];
        (0..).zip(&order).for_each(|(to, &from)| moved[from] = to);

        let mut names = Vec::new();
        let mut known: FxHashMap<&str, u32> = FxHashMap::default();
        let mut paths = Vec::with_capacity(units.len());
        for &at in &order {
            let inherits = !is_op(units[at]) || self.by_name();
            let inherited = || self.path(block, units[first_users[at].filter(|_| inherits)?]);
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
        Members {
            units: order.iter().map(|&at| units[at]).collect(),
            needs: order.iter().map(|&at| needs[at].iter().map(|&from| moved[from as usize]).collect()).collect(),
            paths,
            names,
            is_large,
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
            _ => {
                let scope = |op: Op<'_>| self.graph.name_scopes()[op.id().index()].as_deref();
                let op = self.graph.module.op(op);
                scope(op).or_else(|| scope(self.graph.folding.wrapper(op)?))
            }
        }
    }

    fn add_members(&mut self, all: &Members, members: &[u32], place: GroupPlace) {
        let labels: Vec<Option<u32>> = members.iter().map(|&member| all.label(member, place.depth)).collect();
        let fewest = if *self.grouping == Grouping::Device { 1 } else { 2 };
        let mut pieces = Vec::with_capacity(members.len());
        for piece in convex_pieces(members, &labels, &all.needs) {
            if piece.label.is_none() || all.op_count(&piece.members) >= fewest {
                pieces.push(piece);
            } else {
                pieces.extend(piece.members.iter().map(|&member| GroupPiece {
                    label: None,
                    members: vec![member],
                    ..piece
                }));
            }
        }
        if self.eases && pieces.len() > MOST_BOXES {
            pieces.sort_by_key(|piece| piece.level);
            self.add_runs(all, &pieces, place, &mut 0);
        } else {
            pieces.iter().for_each(|piece| self.add_piece(all, piece, place));
        }
    }

    fn add_runs(&mut self, all: &Members, pieces: &[GroupPiece], place: GroupPlace, ops_before: &mut usize) {
        let mut length = RUN;
        while pieces.len() > length * MOST_RUNS {
            length *= 10;
        }
        for (index, run) in pieces.chunks(length).enumerate() {
            let members: Vec<u32> = run.iter().flat_map(|piece| piece.members.iter().copied()).collect();
            let count = all.op_count(&members);
            let units = || members.iter().map(|&member| all.units[member as usize]);
            let name = format!("{} {}–{}", all.noun(&members), *ops_before + 1, *ops_before + count);
            let is_wanted = |unit: BlockUnit| {
                let op = self.graph.flow.graph[unit.node].as_op();
                op.is_some_and(|op| Some(op) == self.entry || self.kept.get(op.index()) == Some(&true))
            };
            let opens = index == 0 || units().any(is_wanted);
            let inside = self.add_group(all, &members, Container::Run, name.into(), opens, place);
            if run.len() > RUN {
                self.add_runs(all, run, inside, ops_before);
            } else {
                run.iter().for_each(|piece| self.add_piece(all, piece, inside));
                *ops_before += count;
            }
        }
    }

    fn add_piece(&mut self, all: &Members, piece: &GroupPiece, place: GroupPlace) {
        let Some(label) = piece.label else { return self.add_unit(all.units[piece.members[0] as usize], place.parent) };
        let mut name = all.names[label as usize].to_string();
        let mut depth = place.depth + 1;
        while let Some(next) = all.shared_label(&piece.members, depth) {
            name = format!("{name}/{}", all.names[next as usize]);
            depth += 1;
        }
        let (container, opens) = match self.grouping {
            Grouping::Device => (Container::DeviceGroup, true),
            Grouping::Fold { .. } => {
                name = format!("{} {name} {}", all.op_count(&piece.members), all.noun(&piece.members));
                (Container::Fold, false)
            }
            _ => (Container::ScopeGroup, !all.is_large || place.groups > 0 && piece.members.len() <= SMALL_SCOPE),
        };
        let inside = self.add_group(all, &piece.members, container, name.into(), opens, GroupPlace { depth, ..place });
        self.add_members(all, &piece.members, inside);
    }

    /// Returns the place inside the new group. Members with no op among them get no group.
    fn add_group(
        &mut self,
        all: &Members,
        members: &[u32],
        kind: Container,
        name: Arc<str>,
        opens: bool,
        place: GroupPlace,
    ) -> GroupPlace {
        let ops = members.iter().filter_map(|&member| self.graph.flow.graph[all.units[member as usize].node].as_op());
        // A constant may stand far above its first user, so a group is named after another op if it has one.
        let first = ops.min_by_key(|&op| (self.graph.module.op(op).operands().len() == 0, op));
        let Some(first) = first else { return place };
        let key = BoxKey::new(first, BoxPart::Group(place.groups));
        let parent = self.push(key, BoxKind::Container(kind), place.parent, opens);
        self.tree.nodes[parent as usize].name = Some(name);
        GroupPlace { parent, groups: place.groups + 1, ..place }
    }
}
