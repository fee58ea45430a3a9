//! Knows a condition by the numbers that it tests, for when a pass has rebuilt the loop or the branch around it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::contrast::recording::Recording;
use crate::tensor::DType;

/// The bits of the tested numbers, in no particular order.
type Tested = SmallVec<[u64; 2]>;

/// For each set of numbers that a run tested, a value that was false and one that was true, if there were any.
pub(super) struct Tests(FxHashMap<Tested, [Option<usize>; 2]>);

/// If a value is one boolean that was computed from single numbers: those, and the outcome.
fn test(run: &Recording, value: usize) -> Option<(Tested, bool)> {
    let outcome = run.tensor(value);
    let maker = run.maker(value)?;
    let is_number = |&input: &usize| run.tensor(input).len() == 1 && run.tensor(input).dtype() != DType::Bool;
    if outcome.dtype() != DType::Bool || maker.inputs.is_empty() || !maker.inputs.iter().all(is_number) {
        return None;
    }
    let mut tested: Tested = maker.inputs.iter().map(|&input| run.tensor(input).real_at(0).to_bits()).collect();
    tested.sort_unstable();
    Some((tested, outcome.to_bool().ok()?))
}

impl Tests {
    pub(super) fn of(run: &Recording) -> Self {
        let mut tests = FxHashMap::<_, [Option<usize>; 2]>::default();
        for value in 0..run.values.len() {
            if let Some((tested, outcome)) = test(run, value) {
                tests.entry(tested).or_default()[usize::from(outcome)].get_or_insert(value);
            }
        }
        Self(tests)
    }

    /// An old test of the same numbers as `value` of the `new` run, if all of those came out the other way.
    pub(super) fn contradicted_by(&self, new: &Recording, value: usize) -> Option<usize> {
        let (tested, outcome) = test(new, value)?;
        let outcomes = self.0.get(&tested)?;
        outcomes[usize::from(!outcome)].filter(|_| outcomes[usize::from(outcome)].is_none())
    }
}
