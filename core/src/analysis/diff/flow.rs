//! One side of a diff as pure dataflow. Islands, clusters and outlined functions are seen through, so an op has
//! the same neighbours inside one as outside.

use rustc_hash::FxHashMap;

use super::Gap;
use super::fingerprint::{Fingerprints, hash, mix};
use crate::ir::{Block, Definition, Module, Op, OpId, Value, ValueId};

/// How many producers back [`Dataflow::near`] sees.
const NEAR_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MatchKind {
    /// Known by its neighbours.
    Plain,
    /// Only holds other ops and hands on their values. Known by what it holds.
    Wrapper,
    /// The root, a function or a global. Known by its name.
    Symbol,
    /// Known by its parent.
    Terminator,
}

/// Which of its op's regions a block is in, and which of that region's blocks it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct BlockPosition {
    pub region: u32,
    pub block: u32,
}

pub(super) struct Dataflow<'m> {
    pub module: &'m Module,
    pub kind: Vec<MatchKind>,
    /// For each value, the one that it merely hands on, or itself.
    pub origin: Vec<ValueId>,
    /// For each op, a hash of: its name; all that it is by itself; that and its nearest producers; that and all
    /// that it depends on; that and its users; that and all that depends on it.
    pub name: Vec<u64>,
    pub label: Vec<u64>,
    pub near: Vec<u64>,
    pub up: Vec<u64>,
    pub next: Vec<u64>,
    pub down: Vec<u64>,
    /// For each op, whether it depends on an argument. What doesn't is the same in every layer.
    pub varies: Vec<bool>,
    /// For each block.
    pub positions: Vec<BlockPosition>,
    pub gaps: Vec<(OpId, Gap)>,
    user_starts: Vec<u32>,
    users: Vec<(OpId, u32)>,
}

fn positions(module: &Module) -> Vec<BlockPosition> {
    let mut positions = vec![BlockPosition::default(); module.blocks.len()];
    for (region, body) in module.ops().flat_map(|op| (0..).zip(op.regions())) {
        (0..).zip(body.blocks()).for_each(|(block, it)| positions[it.id().index()] = BlockPosition { region, block });
    }
    positions
}

/// The block and the terminator of an op with just one of each.
fn body(op: Op<'_>) -> Option<(Block<'_>, Op<'_>)> {
    let block = op.sole_block()?;
    Some((block, block.terminator()?))
}

fn kind(op: Op<'_>) -> MatchKind {
    let is_bare = |(block, _): (Block<'_>, _)| block.arguments().len() == 0;
    if op.parent().is_none() || op.symbol_name().is_some() {
        MatchKind::Symbol
    } else if op.is_terminator() && op.successors().len() == 0 {
        MatchKind::Terminator
    } else if body(op).is_some_and(is_bare) && op.operands().all(|operand| operand.ty().is_control()) {
        MatchKind::Wrapper
    } else {
        MatchKind::Plain
    }
}

/// Each function that only this side has and that just one op calls, with that op.
fn sole_calls<'m>(module: &'m Module, paired: &FxHashMap<OpId, u64>) -> Vec<(Op<'m>, Op<'m>)> {
    let unpaired = module.functions().filter(|function| !paired.contains_key(&function.id()));
    let mut callers: FxHashMap<&str, (Op<'m>, Vec<Op<'m>>)> =
        unpaired.filter_map(|function| Some((function.symbol_name()?, (function, Vec::new())))).collect();
    if callers.is_empty() {
        return Vec::new();
    }
    for op in module.ops() {
        let mut named = Vec::new();
        op.attrs().iter().for_each(|attr| attr.value.visit_symbols(&mut |name| named.push(name)));
        // An op that names several functions is a loop or a branch, and counts as calling each many times.
        for name in &named {
            if let Some((_, sites)) = callers.get_mut(name) {
                sites.extend(std::iter::repeat_n(op, named.len().min(2)));
            }
        }
    }
    let sole = callers.into_values().filter(|(function, sites)| sites.len() == 1 && !function.contains(sites[0].id()));
    sole.map(|(function, sites)| (function, sites[0])).collect()
}

/// Follows each chain to its end. A cycle ends where it was entered.
fn compress(next: &mut [ValueId]) {
    let mut is_done = vec![false; next.len()];
    let mut path = Vec::new();
    for start in 0..next.len() {
        let mut at = start;
        while !std::mem::replace(&mut is_done[at], true) {
            path.push(at);
            at = next[at].index();
        }
        let end = next[at];
        path.drain(..).for_each(|step| next[step] = end);
    }
}

impl<'m> Dataflow<'m> {
    /// `paired` gives each symbol that the other side has too a number that both sides share.
    pub(super) fn new(module: &'m Module, paired: &FxHashMap<OpId, u64>) -> Self {
        let mut prints = Fingerprints::new(module);
        let mut gaps = Vec::new();
        let label = |op: Op<'_>| {
            let label = prints.of_op(op);
            gaps.extend(prints.gap.take().map(|gap| (op.id(), gap)));
            label
        };
        let mut flow = Self {
            module,
            kind: module.ops().map(kind).collect(),
            origin: module.values().map(Value::id).collect(),
            name: module.ops().map(|op| hash(op.name())).collect(),
            label: module.ops().map(label).collect(),
            gaps,
            positions: positions(module),
            near: Vec::new(),
            up: Vec::new(),
            next: Vec::new(),
            down: Vec::new(),
            varies: Vec::new(),
            user_starts: Vec::new(),
            users: Vec::new(),
        };
        let hands_on = flow.see_through(paired);
        flow.index_users(&hands_on);
        flow.hash_neighbourhoods(paired);
        flow
    }

    /// Fills in `origin`, and tells for each op whether it only hands values on.
    fn see_through(&mut self, paired: &FxHashMap<OpId, u64>) -> Vec<bool> {
        let mut hands_on = vec![false; self.kind.len()];
        let mut forward = |from: Value<'_>, to: Value<'_>| {
            if !from.ty().is_control() {
                self.origin[from.id().index()] = to.id();
            }
        };
        let wrappers = self.module.ops().filter(|op| self.kind[op.id().index()] == MatchKind::Wrapper);
        for (holder, face) in wrappers.map(|op| (op, op)).chain(sole_calls(self.module, paired)) {
            let Some((block, end)) = body(holder) else { continue };
            let fits = block.arguments().len() == face.operands().len() && face.results().len() == end.operands().len();
            if holder == face || fits {
                block.arguments().zip(face.operands()).for_each(|(from, to)| forward(from, to));
                face.results().zip(end.operands()).for_each(|(from, to)| forward(from, to));
                hands_on[end.id().index()] = true;
                hands_on[holder.id().index()] = true;
            }
        }
        compress(&mut self.origin);
        hands_on
    }

    fn index_users(&mut self, hands_on: &[bool]) {
        let mut uses = Vec::new();
        for op in self.module.ops().filter(|op| !hands_on[op.id().index()]) {
            uses.extend(self.sources(op.id()).zip(0..).map(|(value, position)| (value, (op.id(), position))));
        }
        let mut starts = vec![0; self.origin.len() + 1];
        uses.iter().for_each(|(value, _)| starts[value.index()] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        self.users = vec![(OpId::new(0), 0); uses.len()];
        for &(value, user) in uses.iter().rev() {
            starts[value.index()] -= 1;
            self.users[starts[value.index()] as usize] = user;
        }
        self.user_starts = starts;
    }

    /// Where each operand comes from.
    pub(super) fn sources(&self, op: OpId) -> impl ExactSizeIterator<Item = ValueId> + Clone + '_ {
        self.module.op(op).operand_ids().iter().map(|value| self.origin[value.index()])
    }

    pub(super) fn source(&self, op: OpId, position: usize) -> Option<ValueId> {
        self.module.op(op).operand_ids().get(position).map(|value| self.origin[value.index()])
    }

    pub(super) fn producer(&self, value: ValueId) -> Option<OpId> {
        self.module.value(value).producer().map(Op::id)
    }

    /// Each op that uses a value, with the operand's position.
    pub(super) fn users(&self, value: ValueId) -> &[(OpId, u32)] {
        &self.users[self.user_starts[value.index()] as usize..self.user_starts[value.index() + 1] as usize]
    }

    pub(super) fn users_of_op(&self, op: OpId) -> impl Iterator<Item = (OpId, u32)> + '_ {
        // Results are neighbours, and so are their users: this skips any number of unused ones at once.
        let results = self.module.ops[op.index()].results.range();
        self.users[self.user_starts[results.start] as usize..self.user_starts[results.end] as usize].iter().copied()
    }

    /// The op that a value belongs to, and which of its values it is.
    fn owner(&self, value: ValueId) -> Option<(OpId, u64)> {
        match self.module.value(value).definition() {
            Definition::Result(op, index) => Some((op.id(), index as u64)),
            Definition::Argument(block, index) => {
                Some((block.parent().id(), mix(hash(self.positions[block.id().index()].region), index as u64)))
            }
            Definition::Undefined => None,
        }
    }

    /// Every op after those that it depends on, cycles aside.
    fn dependency_order(&self, owners: &[Option<(OpId, u64)>]) -> Vec<OpId> {
        let mut order = Vec::with_capacity(self.kind.len());
        let mut is_seen = vec![false; self.kind.len()];
        let mut stack = Vec::new();
        for start in self.module.ops().map(Op::id) {
            if !std::mem::replace(&mut is_seen[start.index()], true) {
                stack.push((start, 0));
            }
            while let Some((op, position)) = stack.pop() {
                let Some(source) = self.source(op, position) else {
                    order.push(op);
                    continue;
                };
                stack.push((op, position + 1));
                let owner = owners[source.index()].map(|(owner, _)| owner);
                stack.extend(owner.filter(|owner| !std::mem::replace(&mut is_seen[owner.index()], true)).zip(Some(0)));
            }
        }
        order
    }

    fn hash_neighbourhoods(&mut self, paired: &FxHashMap<OpId, u64>) {
        let owners: Vec<_> = self.module.values().map(|value| self.owner(value.id())).collect();
        let mut own = self.label.clone();
        paired.iter().for_each(|(op, shared)| own[op.index()] = *shared);
        let with_sources = |op: OpId, hashes: &[u64]| {
            let source = |value: ValueId| owners[value.index()].map_or(0, |(op, which)| mix(hashes[op.index()], which));
            self.sources(op).fold(own[op.index()], |all, value| mix(all, source(value)))
        };
        // An op that nothing uses is told from its like by its parent.
        let place = |op: OpId, hashes: &[u64]| self.module.op(op).parent().map_or(0, |it| hashes[it.id().index()]);
        let order = self.dependency_order(&owners);
        let mut near = own.clone();
        let mut up = own.clone();
        let mut down = own.clone();
        for _ in 0..NEAR_DEPTH {
            near = self.module.ops().map(|op| with_sources(op.id(), &near)).collect();
        }
        let mut varies = vec![false; own.len()];
        for &op in &order {
            up[op.index()] = with_sources(op, &up);
            varies[op.index()] = self.sources(op).any(|it| self.producer(it).is_none_or(|it| varies[it.index()]));
        }
        let with_users = |op: OpId, hashes: &[u64]| {
            let users = self.users_of_op(op).map(|(user, position)| mix(hashes[user.index()], position.into()));
            mix(own[op.index()], users.reduce(u64::wrapping_add).unwrap_or_else(|| place(op, &own)))
        };
        for &op in order.iter().rev() {
            down[op.index()] = with_users(op, &down);
        }
        self.next = self.module.ops().map(|op| with_users(op.id(), &own)).collect();
        (self.near, self.up, self.down, self.varies) = (near, up, down, varies);
    }
}
