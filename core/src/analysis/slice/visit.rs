//! The values of one run through a block.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dependence::{buffer_uses, free_values};
use crate::eval::{Datum, Event, Machine, NoteKind, Observer, Program, Settings};
use crate::ir::{Block, BlockId, Module, Op, OpId, ValueId};
use crate::ops::Structure;
use crate::tensor::Tensor;
use crate::{Cancelled, Progress};

/// All that decides a run.
#[derive(Clone)]
pub struct RunStart {
    pub program: Arc<Program>,
    pub entry: OpId,
    pub arguments: Vec<Datum>,
    pub settings: Settings,
}

/// What a buffer or variable held before a statement, and after it.
type Held = FxHashMap<ValueId, [Option<Tensor>; 2]>;

pub(in crate::analysis) struct Visit {
    pub block: BlockId,
    /// Its arguments, the results of its ops, and what those take from around it.
    pub values: FxHashMap<ValueId, Datum>,
    held: FxHashMap<OpId, Held>,
}

impl Visit {
    pub(in crate::analysis) fn tensor(&self, value: ValueId) -> Option<&Tensor> {
        self.values.get(&value)?.as_tensor()
    }

    pub(in crate::analysis) fn held_before(&self, statement: OpId, root: ValueId) -> Option<&Tensor> {
        self.held.get(&statement)?.get(&root)?[0].as_ref()
    }

    pub(in crate::analysis) fn held_after(&self, statement: OpId, root: ValueId) -> Option<&Tensor> {
        self.held.get(&statement)?.get(&root)?[1].as_ref()
    }
}

/// `name0`, `name1` and so on, with the parts of a tuple or a list as `name0.0`. What holds no tensor is left out.
pub(in crate::analysis) fn named_tensors(name: &str, data: &[Datum]) -> Vec<(String, Tensor)> {
    let named = |(index, datum): (usize, &Datum)| match datum.as_tensor() {
        Some(tensor) => vec![(format!("{name}{index}"), tensor.clone())],
        None => named_tensors(&format!("{name}{index}."), datum.items()),
    };
    data.iter().enumerate().flat_map(named).collect()
}

fn contents(machine: &Machine, datum: &Datum) -> Option<Tensor> {
    match datum {
        Datum::Resource(id) => machine.resources().get(id.index())?.value.as_tensor().cloned(),
        Datum::Buffer(view) => {
            machine.buffer(view).filter(|state| state.spoiled_by.is_none()).map(|state| state.tensor)
        }
        _ => None,
    }
}

/// Which values are kept, and in which blocks the contents of buffers.
pub(in crate::analysis) type KeptValues = Option<(BlockId, FxHashSet<ValueId>)>;

struct Visitor<'a> {
    module: &'a Module,
    wanted: &'a KeptValues,
    is_the_moment: &'a dyn Fn(&Event<'_>) -> bool,
    latest: FxHashMap<ValueId, Datum>,
    held: FxHashMap<OpId, Held>,
    /// The statement that was begun last in each block.
    begun: FxHashMap<BlockId, OpId>,
    /// The blocks that were being run at the moment, innermost first.
    around: Vec<BlockId>,
    visits: FxHashMap<BlockId, Visit>,
}

impl Visitor<'_> {
    fn keep(&mut self, values: impl Iterator<Item = ValueId>, data: &[Datum]) {
        let is_wanted = |(id, _): &(ValueId, &Datum)| self.wanted.as_ref().is_none_or(|(_, ids)| ids.contains(id));
        self.latest.extend(values.zip(data).filter(is_wanted).map(|(id, datum)| (id, datum.clone())));
    }

    fn note_around(&mut self, op: Op<'_>) {
        for block in std::iter::once(op).chain(op.ancestors()).take_while(|op| !op.is_function()).filter_map(Op::block)
        {
            if !self.around.contains(&block.id()) {
                self.around.push(block.id());
            }
        }
    }

    fn end_visit(&mut self, block: Block<'_>) {
        if self.visits.contains_key(&block.id()) {
            return;
        }
        let named = block.arguments().chain(block.ops().flat_map(|op| op.results().chain(free_values(op))));
        let values = named.filter_map(|value| Some((value.id(), self.latest.get(&value.id())?.clone()))).collect();
        let held = block.op_ids().iter().filter_map(|op| self.held.remove_entry(op)).collect();
        self.visits.insert(block.id(), Visit { block: block.id(), values, held });
    }

    fn between_steps(&mut self, machine: &Machine) {
        let Some((op, block)) = machine.current().map(|id| self.module.op(id)).and_then(|op| Some((op, op.block()?)))
        else {
            return;
        };
        let is_outermost = matches!(block.parent().structure(), Structure::Function | Structure::Graph);
        if !self.wanted.as_ref().map_or(is_outermost, |(wanted, _)| *wanted == block.id()) {
            return;
        }
        let now = |root: &ValueId| contents(machine, self.latest.get(root)?);
        let earlier = self.begun.insert(block.id(), op.id()).filter(|&earlier| earlier != op.id());
        for (root, [_, after]) in earlier.and_then(|earlier| self.held.get_mut(&earlier)).into_iter().flatten() {
            *after = now(root);
        }
        let held: Held = buffer_uses(op).iter().map(|it| (it.root.id(), [now(&it.root.id()), None])).collect();
        if !held.is_empty() {
            self.held.insert(op.id(), held);
        }
    }
}

impl Observer for Visitor<'_> {
    fn finished(&mut self, event: &Event<'_>) {
        if event.is_elementwise || event.replica > 0 {
            return;
        }
        let op = event.op;
        let is_graph = |op: Op<'_>| op.structure() == Structure::Graph;
        // The ops of a loop in a graph run again within one visit. Only their first values belong together.
        let is_live = |datum: &Datum| !matches!(datum, Datum::Dead);
        let is_repeated = op.parent().is_some_and(is_graph)
            && op.results().any(|value| !value.ty().is_token() && self.latest.get(&value.id()).is_some_and(is_live));
        if !is_repeated {
            self.keep(op.results().map(|value| value.id()), event.results);
        }
        if is_graph(op) && event.depth > 0 && self.around.is_empty() {
            op.children().flat_map(Op::results).for_each(|value| _ = self.latest.remove(&value.id()));
        }
        if self.around.is_empty() && !event.is_dead && (self.is_the_moment)(event) {
            self.note_around(event.op);
        }
        let ended = event.op.block().filter(|block| event.op.is_terminator() && self.around.contains(&block.id()));
        ended.into_iter().for_each(|block| self.end_visit(block));
    }

    fn entered(&mut self, block: Block<'_>, arguments: &[Datum], _: usize) {
        self.keep(block.arguments().map(|value| value.id()), arguments);
    }
}

impl RunStart {
    fn machine(&self) -> Machine {
        Machine::new(&self.program, self.entry, self.arguments.clone(), self.settings.clone())
    }

    /// Its results, or why it has none.
    pub(in crate::analysis) fn results(&self, progress: &Progress) -> Result<Result<Vec<Datum>, String>, Cancelled> {
        let mut machine = self.machine();
        let end = machine.run(progress, &mut ());
        progress.report(1, 1)?;
        let unknown = machine.notes().find(|note| matches!(note.kind, NoteKind::Unsupported | NoteKind::Undefined));
        let results = end.map_err(|stop| (stop.op, stop.message)).and_then(|results| match unknown {
            Some(note) if results.iter().any(|it| matches!(it, Datum::Unknown(_))) => {
                Err((note.op, note.message.clone()))
            }
            _ => Ok(results.into_iter().map(|it| contents(&machine, &it).map_or(it, Datum::from)).collect()),
        });
        Ok(results.map_err(|(op, message)| format!("{}: {message}", self.program.describe(op))))
    }

    /// One for each block that is being run at the first event that is the moment, innermost first. If none is, it
    /// is for those where the run stops. The entry's block, and the graphs in these, are always among them.
    pub(in crate::analysis) fn visits(
        &self,
        wanted: &KeptValues,
        is_the_moment: &dyn Fn(&Event<'_>) -> bool,
        progress: &Progress,
    ) -> Result<Vec<Visit>, Cancelled> {
        let module = &**self.program.module();
        let has_memory = module.values().any(|value| value.ty().is_memory());
        let mut visitor = Visitor {
            module,
            wanted,
            is_the_moment,
            latest: FxHashMap::default(),
            held: FxHashMap::default(),
            begun: FxHashMap::default(),
            around: Vec::new(),
            visits: FxHashMap::default(),
        };
        let mut machine = self.machine();
        machine.begin(&mut visitor);
        while machine.end().is_none() {
            if has_memory {
                visitor.between_steps(&machine);
            }
            let has_come = !visitor.around.is_empty();
            progress.check()?;
            machine.try_step(progress, &mut visitor)?;
            if !has_come && (!visitor.around.is_empty() || machine.end().is_some()) {
                machine.stack().iter().for_each(|frame| visitor.note_around(module.op(frame.op)));
            }
        }
        module.op(self.entry).children().take(1).for_each(|first| visitor.note_around(first));
        let mut blocks: Vec<Block<'_>> = Vec::new();
        for block in std::mem::take(&mut visitor.around).into_iter().map(|id| module.block(id)) {
            let graphs = block.ops().filter(|op| op.structure() == Structure::Graph).filter_map(Op::sole_block);
            blocks.extend(graphs.chain([block]).filter(|it| !blocks.contains(it)).collect::<Vec<_>>());
        }
        blocks.iter().for_each(|&block| visitor.end_visit(block));
        Ok(blocks.iter().filter_map(|block| visitor.visits.remove(&block.id())).collect())
    }
}
