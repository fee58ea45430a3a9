//! What a model, a layer or an op weighs: its parameters, their bytes, and its multiplications. Runs nothing.

mod amount;
mod parameters;
mod secrets;

pub use amount::{Amount, Unit};
pub(crate) use parameters::bytes_of;
use parameters::{parameter, parameter_behind};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use secrets::learned_numbers;

use crate::ir::{Module, Op, OpId};
use crate::ops::{self, Calling, Family, Structure};

/// Calls that nest deeper, as those of a recursion do, are not followed.
const DEEPEST: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Weight {
    pub parameters: Amount,
    pub bytes: Amount,
    /// In one run, with all that it calls. A branch counts as its heaviest arm.
    pub multiplications: Amount,
}

impl Weight {
    /// Such as `11.7 M parameters in 44.6 MiB, 1.81 G multiplications`.
    pub fn summary(&self) -> String {
        let parameters = match self.parameters.exact() {
            Some(0.0) => "no parameters".into(),
            Some(_) => format!("{} in {}", self.parameters.counted("parameter"), self.bytes.text(Unit::Bytes)),
            None => self.parameters.counted("parameter"),
        };
        format!("{parameters}, {}", self.multiplications.counted("multiplication"))
    }
}

/// Weighs parts of one module, and remembers what each function costs.
pub struct Weigher<'m> {
    module: &'m Module,
    functions: FxHashMap<OpId, Amount>,
    depth: usize,
}

impl<'m> Weigher<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, functions: FxHashMap::default(), depth: 0 }
    }

    /// Every parameter in the file, and one run of the first entry.
    pub fn whole(&mut self) -> Weight {
        let entry = ops::entries(self.module).first().copied();
        let multiplications = self.multiplications(entry.unwrap_or(self.module.root()));
        Weight { multiplications, ..self.held(self.module.own_ops().filter(|&op| parameter(op).is_some())) }
    }

    /// Of these ops, with all that they hold and call. A parameter that several of them use counts once.
    pub fn of(&mut self, ops: &[OpId]) -> Weight {
        let mut outermost: Vec<Op> = ops.iter().map(|&op| self.module.op(op)).collect();
        outermost.sort_by_key(|op| op.id());
        outermost.dedup_by(|later, earlier| later == earlier || earlier.contains(later.id()));
        let multiplications = outermost.iter().map(|&op| self.multiplications(op)).sum();
        let mut parameters = FxHashSet::default();
        let mut called = FxHashSet::default();
        while let Some(outer) = outermost.pop() {
            for op in std::iter::once(outer).chain(outer.descendants()) {
                let own = Some(op).filter(|&op| parameter(op).is_some());
                parameters.extend(op.operands().filter_map(parameter_behind).chain(own).map(Op::id));
                outermost
                    .extend(op.callees().into_iter().map(|(_, callee)| callee).filter(|it| called.insert(it.id())));
            }
        }
        Weight { multiplications, ..self.held(parameters.into_iter().map(|op| self.module.op(op))) }
    }

    fn held(&self, parameters: impl Iterator<Item = Op<'m>>) -> Weight {
        parameters.filter_map(parameter).fold(Weight::default(), |sum, (count, bytes)| Weight {
            parameters: sum.parameters + count,
            bytes: sum.bytes + bytes,
            ..sum
        })
    }

    /// For each op, its part of the parameters. One that is shared goes to its first user.
    pub(crate) fn parameters_by_user(&self) -> FxHashMap<OpId, Amount> {
        let mut users = FxHashMap::default();
        for op in self.module.ops().filter(|op| op.results().all(|result| parameter_behind(result).is_none())) {
            op.operands().filter_map(parameter_behind).for_each(|held| _ = users.entry(held.id()).or_insert(op.id()));
        }
        let mut amounts = FxHashMap::<OpId, Amount>::default();
        for (held, (count, _)) in self.module.ops().filter_map(|op| Some((op.id(), parameter(op)?))) {
            let amount = amounts.entry(users.get(&held).copied().unwrap_or(held)).or_default();
            *amount = *amount + count;
        }
        amounts
    }

    /// Those of one run of an op, with all that it holds and calls.
    pub(crate) fn multiplications(&mut self, op: Op<'m>) -> Amount {
        let own = Amount::from(op.multiplications());
        let may_call = matches!(op.family(), Family::Control | Family::Other) || op.calling().is_some();
        let callees = if may_call { op.callees() } else { Vec::new() };
        if op.regions().len() == 0 && callees.is_empty() {
            return own;
        }
        if self.depth >= DEEPEST {
            return Amount::UNKNOWN;
        }
        self.depth += 1;
        let of_region = |region: crate::ir::Region<'m>| {
            region.blocks().flat_map(|block| block.ops()).map(|op| self.multiplications(op)).sum()
        };
        let mut parts: Vec<Amount> = op.regions().map(of_region).collect();
        parts.extend(callees.into_iter().map(|(_, callee)| self.of_callee(callee)));
        self.depth -= 1;
        let is_branch = op.structure() == Structure::Branch
            || parts.len() > 1 && matches!(op.calling(), Some(Calling::Once { .. }));
        let once: Amount =
            if is_branch { parts.into_iter().fold(Amount::default(), Amount::larger) } else { parts.into_iter().sum() };
        let has_blocks = op.regions().any(|region| region.blocks().len() > 1);
        let repeats = op.is_structured()
            || matches!(op.structure(), Structure::Loop | Structure::Reduction)
            || op.calling() == Some(Calling::Loop);
        let may_loop = has_blocks || op.structure() == Structure::Graph && op.children().any(Op::is_loop_source);
        own + if repeats || may_loop { once.times(op.turns()) } else { once }
    }

    fn of_callee(&mut self, function: Op<'m>) -> Amount {
        if let Some(&known) = self.functions.get(&function.id()) {
            return known;
        }
        // What a recursion finds here.
        self.functions.insert(function.id(), Amount::UNKNOWN);
        let has_body = function.children().next().is_some();
        let amount = if has_body { self.multiplications(function) } else { Amount::UNKNOWN };
        self.functions.insert(function.id(), amount);
        amount
    }
}

/// The elements in a function's arguments. JAX and PyTorch pass a model's weights among them.
pub fn argument_elements(function: Op) -> Amount {
    let tensors = function.arguments().filter(|it| it.ty().shaped().is_some() && !it.ty().is_resource());
    tensors.map(|it| Amount::from(it.ty().element_count().map(|count| count as f64))).sum()
}
