//! What a program needs of its inputs to stay defined, learned from a run of it.

use rustc_hash::FxHashMap;

use crate::analysis::contrast::events::tensors;
use crate::analysis::contrast::recording::{Execution, Recording};
use crate::eval::Datum;
use crate::ir::Module;
use crate::tensor::Tensor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Needs {
    /// A root or a logarithm is taken of it, as of a variance.
    pub is_positive: bool,
    /// It indexes a table of this many rows.
    pub limit: Option<u64>,
}

fn lesser(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    a.into_iter().chain(b).min()
}

fn has_nan(tensor: &Tensor) -> bool {
    tensor.dtype().is_float() && tensor.stats().nans > 0
}

/// The values that an execution takes as indices, each with the size of its table.
fn indices(module: &Module, run: &Recording, execution: &Execution) -> Vec<(usize, u64)> {
    let limited = module.op(execution.op).index_operands().into_iter().filter_map(|index| {
        let in_this_run = || {
            let table = run.tensor(execution.input_at(index.table?)?).shape();
            let along = index.axes.iter().filter_map(|&axis| table.get(axis)).min();
            Some(*along.or_else(|| table.iter().min())? as u64)
        };
        Some((execution.input_at(index.operand)?, index.limit.or_else(in_this_run)?))
    });
    limited.collect()
}

/// One for each argument. A need goes back from the op that has it through all that its operand was computed from.
pub(super) fn learn(module: &Module, run: &Recording, arguments: &[Datum]) -> Vec<Needs> {
    let mut needs = vec![Needs::default(); run.values.len()];
    let origin = |value: usize| run.values[value].origin;
    for execution in run.executions.iter().rev().filter(|execution| !execution.hands_on) {
        let outputs = || run.computed_by(execution);
        let makes_nan = outputs().any(|output| has_nan(run.tensor(output)))
            && !execution.inputs.iter().any(|&input| has_nan(run.tensor(input)));
        let is_positive = makes_nan || outputs().any(|output| needs[output].is_positive);
        let limit = outputs().filter_map(|output| needs[output].limit).min();
        for &input in &execution.inputs {
            let dtype = run.tensor(input).dtype();
            let needs = &mut needs[origin(input)];
            needs.is_positive |= is_positive;
            needs.limit = lesser(needs.limit, limit.filter(|_| dtype.is_integer()));
        }
        for (input, limit) in indices(module, run, execution) {
            needs[origin(input)].limit = lesser(needs[origin(input)].limit, Some(limit));
        }
    }
    let unmade = (0..run.values.len()).filter(|&value| run.maker(value).is_none());
    let by_identity: FxHashMap<usize, Needs> = unmade.map(|it| (run.tensor(it).identity(), needs[it])).collect();
    let of_argument = |argument: &Datum| {
        let parts = tensors(std::slice::from_ref(argument));
        parts.iter().filter_map(|part| by_identity.get(&part.identity())).fold(Needs::default(), |all, part| Needs {
            is_positive: all.is_positive || part.is_positive,
            limit: lesser(all.limit, part.limit),
        })
    };
    arguments.iter().map(of_argument).collect()
}
