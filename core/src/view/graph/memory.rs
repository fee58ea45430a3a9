//! Which writes each read of a buffer or a global may see.
//!
//! Views of a buffer count as the whole of it. Only a write that covers all of it hides the earlier ones.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::flow::in_running_order;
use crate::ir::{Module, Op, OpId, TypeKind, Value, ValueId};
use crate::ops::{Access, Effect, Structure};

/// Past so many writes that a read may see, the next write stands for those before it.
const MOST_WRITERS: usize = 4;
/// How many ops behind a stored value are searched for a load from the same buffer.
const MOST_SEARCHED: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MemoryReach {
    /// The write comes first, in the same function and the same turn of any loop.
    Forward,
    /// The same, but the reader is a store, and sees the write by way of a load that its value comes from.
    ThroughLoad,
    /// The write is in an earlier turn, or in another function.
    Around,
    /// The write is in a function that the reader calls.
    Callee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MemoryDependence {
    pub reader: OpId,
    /// Which of the reader's operands is the buffer. `None` for a global that it names.
    pub operand: Option<u32>,
    pub writer: OpId,
    pub reach: MemoryReach,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Storage<'m> {
    Buffer(ValueId),
    /// As one function sees it.
    Global(Option<OpId>, &'m str),
}

type Writers = SmallVec<[OpId; 2]>;

#[derive(Clone, Copy)]
struct MemoryRead<'m> {
    storage: Storage<'m>,
    reader: OpId,
    operand: Option<u32>,
}

#[derive(Default)]
struct MemoryWalk<'m> {
    found: Vec<MemoryDependence>,
    /// What each view is of, and the buffer at the start of that chain.
    views: FxHashMap<ValueId, (Storage<'m>, Value<'m>)>,
    /// The writes that a read would see here.
    writers: FxHashMap<Storage<'m>, Writers>,
    /// For a read or a view, the writes that it came after.
    seen: FxHashMap<(OpId, Storage<'m>), Writers>,
    /// Those of the function under way.
    reads: Vec<MemoryRead<'m>>,
    global_reads: Vec<MemoryRead<'m>>,
    /// What each write replaced, so that a branch can be undone.
    trail: Vec<(Storage<'m>, Writers)>,
    /// Whether the walk of each function that has been begun is over.
    finished: FxHashMap<OpId, bool>,
}

fn is_buffer(value: Value<'_>) -> bool {
    matches!(value.ty().kind(), TypeKind::MemRef(_))
}

/// Sorted by reader.
pub(super) fn dependences(module: &Module) -> Vec<MemoryDependence> {
    let has_globals = || module.ops().any(|op| op.is_global());
    if !module.values().any(is_buffer) && !has_globals() {
        return Vec::new();
    }
    let mut walk = MemoryWalk::default();
    walk.visit_regions(module.root());
    walk.join_globals();
    walk.found.sort_unstable();
    walk.found.dedup_by_key(|it| (it.reader, it.operand, it.writer));
    walk.found
}

/// Those of the sorted `dependences` that concern one operand.
pub(super) fn of_operand(
    dependences: &[MemoryDependence],
    reader: OpId,
    operand: Option<u32>,
) -> impl Iterator<Item = &MemoryDependence> {
    let first = dependences.partition_point(|it| (it.reader, it.operand) < (reader, operand));
    dependences[first..].iter().take_while(move |it| (it.reader, it.operand) == (reader, operand))
}

impl<'m> MemoryWalk<'m> {
    fn storage(&self, buffer: Value<'m>) -> (Storage<'m>, Value<'m>) {
        self.views.get(&buffer.id()).copied().unwrap_or((Storage::Buffer(buffer.id()), buffer))
    }

    fn writers_of(&self, storage: Storage<'m>) -> Writers {
        self.writers.get(&storage).cloned().unwrap_or_default()
    }

    fn set_writers(&mut self, storage: Storage<'m>, writers: Writers) {
        let before = self.writers.insert(storage, writers).unwrap_or_default();
        self.trail.push((storage, before));
    }

    fn depend(&mut self, reader: OpId, operand: Option<u32>, writers: &[OpId], reach: MemoryReach) {
        let others = writers.iter().filter(|&&writer| writer != reader);
        self.found.extend(others.map(|&writer| MemoryDependence { reader, operand, writer, reach }));
    }

    fn visit_regions(&mut self, op: Op<'m>) {
        let reads = self.reads.len();
        let writes = self.trail.len();
        let mut outcomes: Vec<(Storage, Writers)> = Vec::new();
        for region in op.regions() {
            for inner in in_running_order(region).into_iter().flat_map(|(_, block)| block.ops()) {
                stacker::maybe_grow(128 << 10, 2 << 20, || self.visit(inner));
            }
            if op.structure() == Structure::Branch {
                self.undo(writes, &mut outcomes);
            }
        }
        for (storage, writers) in outcomes {
            self.add_writers(storage, &writers);
        }
        let repeats = op.structure() == Structure::Loop || op.regions().any(|region| region.blocks().len() > 1);
        if repeats && self.trail.len() > writes {
            for at in reads..self.reads.len() {
                let MemoryRead { storage, reader, operand } = self.reads[at];
                let mut later = self.writers_of(storage);
                later.retain(|writer| op.contains(*writer));
                self.depend(reader, operand, &later, MemoryReach::Around);
            }
        }
    }

    /// Takes back the writes of one branch, as the next does not see them, and notes what they came to.
    fn undo(&mut self, to: usize, outcomes: &mut Vec<(Storage<'m>, Writers)>) {
        let undone = self.trail.split_off(to);
        outcomes.extend(undone.iter().map(|&(storage, _)| (storage, self.writers_of(storage))));
        self.writers.extend(undone.into_iter().rev());
    }

    fn add_writers(&mut self, storage: Storage<'m>, more: &[OpId]) {
        let mut writers = self.writers_of(storage);
        writers.extend_from_slice(more);
        writers.sort_unstable();
        writers.dedup();
        self.set_writers(storage, writers);
    }

    fn visit_function(&mut self, function: Op<'m>) {
        if !self.finished.contains_key(&function.id()) {
            self.finished.insert(function.id(), false);
            // A callee is walked at its first call, and its accesses are not those of the loops and branches there.
            let reads = std::mem::take(&mut self.reads);
            let trail = std::mem::take(&mut self.trail);
            self.visit_regions(function);
            let own = std::mem::replace(&mut self.reads, reads);
            self.global_reads.extend(own.into_iter().filter(|read| matches!(read.storage, Storage::Global(..))));
            self.trail = trail;
            self.finished.insert(function.id(), true);
        }
    }

    fn visit(&mut self, op: Op<'m>) {
        if op.is_function() {
            return self.visit_function(op);
        }
        let global = op.state_name().map(|name| Storage::Global(op.function().map(Op::id), name));
        match (op.result(0).filter(|&result| is_buffer(result)), op.viewed(), global) {
            (Some(view), Some(viewed), _) => {
                let (storage, whole) = self.storage(viewed);
                self.views.insert(view.id(), (storage, whole));
                self.seen.insert((op.id(), storage), self.writers_of(storage));
                return;
            }
            (Some(buffer), _, Some(global)) => {
                self.views.insert(buffer.id(), (global, buffer));
                return;
            }
            (_, _, Some(global)) if op.effect() == Effect::Reads => return self.read(op, None, global),
            (_, _, Some(global)) if op.effect() == Effect::Writes => return self.write(op, None, global, true),
            _ => {}
        }
        let buffer =
            |operand: usize| op.operand(operand).filter(|&value| is_buffer(value) && operand < op.own_operands().len());
        // A buffer that is handed on has another name from there, to which its contents go.
        let hands_on = op.is_terminator() || op.calling().is_some() || op.regions().len() > 0;
        let mut accesses: SmallVec<[Access; 4]> = op.accesses().collect();
        if hands_on && accesses.is_empty() {
            accesses.extend((0..op.operands().len()).map(|operand| Access { operand, reads: true, writes: true }));
        }
        let accesses: SmallVec<[_; 4]> =
            accesses.into_iter().filter_map(|it| Some((it, buffer(it.operand)?))).collect();
        for (access, buffer) in accesses.iter().filter(|(access, _)| access.reads || op.frees()) {
            self.read(op, Some(access.operand as u32), self.storage(*buffer).0);
        }
        self.visit_regions(op);
        let passes_on = op.is_terminator() || op.frees();
        for (access, buffer) in accesses.into_iter().filter(|(access, _)| access.writes && !passes_on) {
            let (storage, whole) = self.storage(buffer);
            if self.follow_inside(op, access.operand, storage) {
                continue;
            }
            let size = buffer.ty().element_count();
            let is_all = buffer == whole || size.is_some() && size == whole.ty().element_count();
            let covers = !access.reads && is_all && (op.first_subscript().is_none() || size == Some(1));
            self.write(op, Some(access.operand as u32), storage, covers);
        }
    }

    /// A buffer that a loop carries or a call passes is written where the argument that it becomes is.
    /// False if that is not known.
    fn follow_inside(&mut self, op: Op<'m>, operand: usize, storage: Storage<'m>) -> bool {
        let of_argument = |walk: &Self, argument: Option<Value>| Some(walk.writers_of(Storage::Buffer(argument?.id())));
        if let Some(&(_, argument)) = op.forwarded_operands(0).iter().find(|pair| pair.0 == operand) {
            // With a second region, it has another name there.
            let inside = of_argument(self, op.arguments().nth(argument)).filter(|_| op.regions().len() == 1);
            return inside.map(|inside| self.add_writers(storage, &inside)).is_some();
        }
        let [(_, callee)] = op.callees()[..] else { return false };
        self.visit_function(callee);
        let is_known = self.finished[&callee.id()] && callee.arguments().len() == op.operands().len();
        let Some(inside) = of_argument(self, callee.arguments().nth(operand)).filter(|_| is_known) else {
            return false;
        };
        if !inside.is_empty() {
            self.depend(op.id(), Some(operand as u32), &inside, MemoryReach::Callee);
            self.write(op, Some(operand as u32), storage, false);
        }
        true
    }

    fn read(&mut self, op: Op<'m>, operand: Option<u32>, storage: Storage<'m>) {
        let writers = self.writers_of(storage);
        // A view that was taken after the same writes passes their contents on, as a reshape of a tensor does.
        let producer = |value: Value<'m>| value.producer().filter(|view| view.viewed().is_some());
        let views = std::iter::successors(operand.and_then(|at| producer(op.operand(at as usize)?)), |view| {
            producer(view.viewed()?)
        });
        match views.take(MOST_SEARCHED).take_while(|view| self.seen.get(&(view.id(), storage)) == Some(&writers)).last()
        {
            Some(view) => self.depend(view.id(), Some(0), &writers, MemoryReach::Forward),
            None => self.depend(op.id(), operand, &writers, MemoryReach::Forward),
        }
        self.seen.insert((op.id(), storage), writers);
        self.reads.push(MemoryRead { storage, reader: op.id(), operand });
    }

    fn write(&mut self, op: Op<'m>, operand: Option<u32>, storage: Storage<'m>, covers: bool) {
        let mut writers = self.writers_of(storage);
        // A write within a branch or a loop may not happen, so it hides only what was written beside it.
        let is_beside = |writer: &OpId| {
            let writer = op.module().op(*writer);
            std::iter::once(writer).chain(writer.ancestors()).any(|outer| outer.block() == op.block())
        };
        // A merged diff holds the writes of two programs, and those of one do not hide the other's.
        let covers = covers && !op.module().is_sketch();
        if self.follows_read(op, storage, &writers) {
            self.depend(op.id(), operand, &writers, MemoryReach::ThroughLoad);
            writers.clear();
        } else if covers {
            writers.retain(|writer| !is_beside(writer));
        }
        if writers.len() >= MOST_WRITERS {
            self.depend(op.id(), operand, &writers, MemoryReach::Forward);
            writers.clear();
        }
        writers.push(op.id());
        self.set_writers(storage, writers);
    }

    /// Whether the op, or one that its operands come from, has read these writes. It then stands for them.
    fn follows_read(&self, op: Op<'m>, storage: Storage<'m>, writers: &Writers) -> bool {
        let mut behind: SmallVec<[Op; 16]> = smallvec![op];
        for at in 0..MOST_SEARCHED {
            let Some(&next) = behind.get(at) else { break };
            if self.seen.get(&(next.id(), storage)) == Some(writers) {
                return true;
            }
            behind.extend(
                next.operands().filter(|&value| !is_buffer(value)).filter_map(Value::producer).take(MOST_SEARCHED),
            );
        }
        false
    }

    /// A function may see what any other has left in a global.
    fn join_globals(&mut self) {
        let mut left = FxHashMap::<&str, Vec<(Option<OpId>, OpId)>>::default();
        for (storage, writers) in &self.writers {
            if let Storage::Global(function, name) = *storage {
                left.entry(name).or_default().extend(writers.iter().map(|&writer| (function, writer)));
            }
        }
        left.values_mut().for_each(|writers| writers.sort_unstable());
        for MemoryRead { storage, reader, operand } in std::mem::take(&mut self.global_reads) {
            let Storage::Global(function, name) = storage else { continue };
            let others = left.get(name).into_iter().flatten().filter(|(other, _)| *other != function);
            let writers: Writers = others.take(MOST_SEARCHED).map(|&(_, writer)| writer).collect();
            self.depend(reader, operand, &writers, MemoryReach::Around);
        }
    }
}
