//! The state of a run that outlives its ops: resources, checks and notes. Clones share it until one changes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Datum, Memory, ResourceId};
use crate::ir::OpId;
use crate::tensor::Tensor;

/// A variable, a table, a queue or a future.
#[derive(Clone, Debug)]
pub struct Resource {
    /// Such as `variable`.
    pub kind: &'static str,
    pub name: Arc<str>,
    pub value: Datum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteKind {
    /// The op's results are unknown.
    Unsupported,
    /// The op's results are poison, and so unknown. That is a fault only if they matter: see `Machine::poison`.
    Undefined,
    CheckFailed,
    /// The op gave a shape or type other than the one that it declares.
    Mismatch,
    /// The op's values are made up, as for elided weights.
    StandIn,
    /// The op drew random numbers that a runtime would not. Every run here draws the same ones.
    Random,
    /// The user gave the op's results.
    Supplied,
}

/// Something that whoever reads a run's results must be told. An op gets one note of each kind at most.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub op: OpId,
    pub kind: NoteKind,
    pub message: String,
}

/// A place in the grid of simulated devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Process {
    pub replica: usize,
    pub replicas: usize,
    pub partition: usize,
    pub partitions: usize,
}

impl Default for Process {
    fn default() -> Self {
        Self { replica: 0, replicas: 1, partition: 0, partitions: 1 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct World {
    resources: Arc<Vec<Resource>>,
    named: Arc<BTreeMap<(&'static str, Arc<str>), ResourceId>>,
    notes: Arc<BTreeMap<(NoteKind, OpId), Note>>,
    /// An op that could not run may have changed any resource, even one that is first named later.
    spoiled_by: Option<OpId>,
    /// The large constants met so far. The program keeps them, so they count as live for the rest of the run.
    constants: Arc<BTreeMap<OpId, Datum>>,
    seeds: u64,
    pub checks: u64,
    pub memory: Memory,
}

/// The notes of a run at one moment.
#[derive(Clone)]
pub(crate) struct NoteMark(Arc<BTreeMap<(NoteKind, OpId), Note>>);

impl World {
    /// The resource of this kind and name, created with `initial` on first use.
    pub(crate) fn resource(&mut self, kind: &'static str, name: &str, initial: impl FnOnce() -> Datum) -> ResourceId {
        let key = (kind, Arc::from(name));
        if let Some(&id) = self.named.get(&key) {
            return id;
        }
        let id = self.new_resource(kind, name, self.spoiled_by.map_or_else(initial, Datum::Unknown));
        Arc::make_mut(&mut self.named).insert(key, id);
        id
    }

    /// A resource that is shared with no other, whatever its name.
    pub(crate) fn new_resource(&mut self, kind: &'static str, name: &str, value: Datum) -> ResourceId {
        Arc::make_mut(&mut self.resources).push(Resource { kind, name: name.into(), value });
        ResourceId(self.resources.len() - 1)
    }

    pub(crate) fn resources(&self) -> &[Resource] {
        &self.resources
    }

    pub(crate) fn read(&self, id: ResourceId) -> &Datum {
        self.resources.get(id.0).map_or(&Datum::None, |resource| &resource.value)
    }

    pub(crate) fn write(&mut self, id: ResourceId, value: Datum) {
        if let Some(resource) = Arc::make_mut(&mut self.resources).get_mut(id.0) {
            resource.value = value;
        }
    }

    pub(super) fn count_constant(&mut self, op: OpId, tensor: &Tensor) {
        if tensor.bytes() >= 1 << 20 && !self.constants.contains_key(&op) {
            Arc::make_mut(&mut self.constants).insert(op, tensor.clone().into());
        }
    }

    /// All that takes memory here.
    pub(crate) fn data(&self) -> impl Iterator<Item = &Datum> {
        self.resources.iter().map(|resource| &resource.value).chain(self.constants.values())
    }

    /// A seed for random numbers: each draw of a run gets another, and a replay gets the same ones.
    pub(crate) fn next_seed(&mut self) -> u64 {
        self.seeds += 1;
        self.seeds.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// Makes every resource and buffer unknown.
    pub(crate) fn spoil(&mut self, cause: OpId) {
        self.memory.spoil(None, cause);
        self.spoiled_by = Some(cause);
        Arc::make_mut(&mut self.resources).iter_mut().for_each(|resource| resource.value = Datum::Unknown(cause));
    }

    pub(crate) fn note(&mut self, op: OpId, kind: NoteKind, message: impl FnOnce() -> String) {
        if !self.notes.contains_key(&(kind, op)) {
            Arc::make_mut(&mut self.notes).insert((kind, op), Note { op, kind, message: message() });
        }
    }

    pub(crate) fn note_mark(&self) -> NoteMark {
        NoteMark(self.notes.clone())
    }

    /// For an attempt whose results are dropped.
    pub(crate) fn forget_notes_since(&mut self, mark: NoteMark) {
        self.notes = mark.0;
    }

    /// The note of an op that has made poison.
    pub(crate) fn poison(&self, op: OpId) -> Option<&Note> {
        self.notes.get(&(NoteKind::Undefined, op))
    }

    /// By kind, then in source order.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &Note> + Clone {
        self.notes.values()
    }
}
