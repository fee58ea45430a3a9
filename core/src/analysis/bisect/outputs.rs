//! What a run leaves behind: its results, and the variables that a later run could read.

use rustc_hash::FxHashMap;

use super::closeness::Sample;
use super::events::tensors;
use super::recording::Recording;
use crate::eval::{Datum, Resource};
use crate::ir::Op;
use crate::ops::bound_global;

/// Names an output in a way that passes keep.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Result(usize),
    /// Such as `the variable "step"`.
    Variable(String),
}

#[derive(Clone)]
pub(super) struct Output {
    pub slot: Slot,
    pub sample: Sample,
    /// The index of the resource that holds it.
    pub resource: Option<usize>,
}

/// The results come first.
#[derive(Clone, Default)]
pub(super) struct Outputs {
    all: Vec<Output>,
    places: FxHashMap<Slot, usize>,
    results: usize,
}

impl Outputs {
    pub(super) fn new(
        entry: Op<'_>,
        results: &[Datum],
        resources: &[Resource],
        recording: &Recording,
    ) -> Result<Self, String> {
        let grains = &recording.grains;
        let result =
            |(index, tensor)| Output { slot: Slot::Result(index), sample: grains.sample(tensor), resource: None };
        let mut all: Vec<Output> = tensors(results).into_iter().enumerate().map(result).collect();
        let results = all.len();
        // Arguments that are bound to globals come and go, and their variables have names.
        let free = recording.arguments.iter().enumerate().filter(|&(index, _)| bound_global(entry, index).is_none());
        let positions: FxHashMap<usize, usize> =
            free.zip(0..).filter_map(|((_, id), position)| Some((id.as_ref()?.index(), position))).collect();
        for (index, resource) in resources.iter().enumerate().filter(|(_, it)| it.kind == "variable") {
            let name = match positions.get(&index) {
                Some(position) => format!("the variable in input {position}"),
                // One that is named after its SSA value belongs to this run alone.
                None if resource.name.starts_with('%') => continue,
                None => format!("the variable {:?}", resource.name),
            };
            let sample = resource.value.as_tensor().map(|tensor| grains.sample_of_variable(index, tensor));
            all.extend(sample.map(|sample| Output { slot: Slot::Variable(name), sample, resource: Some(index) }));
        }
        if all.is_empty() {
            return Err("its entry returns no tensor to compare, and leaves none in a variable".into());
        }
        Ok(Self { places: all.iter().map(|output| output.slot.clone()).zip(0..).collect(), all, results })
    }

    pub(super) fn get(&self, slot: &Slot) -> Option<&Output> {
        self.places.get(slot).map(|&place| &self.all[place])
    }

    /// Each output with that of a later run. A variable that only one has is left out, as a pass may freeze it.
    pub(super) fn shared_with<'a>(&'a self, later: &'a Self) -> Result<Vec<[&'a Output; 2]>, String> {
        if self.results != later.results {
            return Err(format!("it returns {} tensors, not {}", later.results, self.results));
        }
        let shared: Vec<_> = self.all.iter().filter_map(|old| Some([old, later.get(&old.slot)?])).collect();
        if shared.is_empty() { Err("it has no result or variable in common".into()) } else { Ok(shared) }
    }
}
