//! Follows each NaN and infinity through a run, element by element where an op allows it.
//!
//! Tensors are known by their identity, so a trail passes through calls, loops, tuples and variables by itself.

mod elements;
mod holders;

use std::cmp::Reverse;
use std::sync::{Arc, Weak};

use holders::Holder;
use rustc_hash::FxHashMap;

use super::{NonFinite, NonFiniteCause, NonFiniteKind};
use crate::eval::{Datum, Event, Observer, Program};
use crate::ir::{Block, Op, OpId};
use crate::kernels::broadcast_to;
use crate::ops::Family;
use crate::tensor::{Data, Tensor};

/// Where the elements of one tensor that are not finite began.
struct Trail {
    tensor: Weak<Data>,
    beginnings: Vec<NonFinite>,
    /// Which of several each element has, from 1.
    numbers: Option<Vec<u8>>,
}

#[derive(Clone)]
pub(in crate::eval) struct Trails {
    program: Arc<Program>,
    entry: OpId,
    /// As they were before any rounding.
    arguments: Arc<[Datum]>,
    trails: FxHashMap<usize, Arc<Trail>>,
    /// When there are so many trails, those of dead tensors are dropped.
    crowd: usize,
    /// The worst that has been written to each variable or buffer.
    written: FxHashMap<Holder, NonFinite>,
    last_writers: FxHashMap<Holder, OpId>,
    /// The buffers that the entry has taken or returned.
    returned: Vec<Holder>,
    begun: u64,
    /// What the last op began, unless it is meant.
    pub fresh: Option<NonFinite>,
}

fn gravity(beginning: &NonFinite) -> (NonFiniteKind, Reverse<u64>) {
    (beginning.kind(), Reverse(beginning.order))
}

fn tensors(data: &[Datum]) -> Vec<&Tensor> {
    let mut tensors = Vec::new();
    data.iter().for_each(|datum| datum.visit_leaves(&mut |leaf| tensors.extend(leaf.as_tensor())));
    tensors
}

impl Trails {
    pub(in crate::eval) fn new(program: &Arc<Program>, entry: OpId, arguments: &[Datum]) -> Self {
        Self {
            program: program.clone(),
            entry,
            arguments: arguments.into(),
            trails: FxHashMap::default(),
            crowd: 64,
            written: FxHashMap::default(),
            last_writers: FxHashMap::default(),
            returned: Vec::new(),
            begun: 0,
            fresh: None,
        }
    }

    pub(in crate::eval) fn worst(&self, data: &[Datum]) -> Option<&NonFinite> {
        if self.trails.is_empty() {
            return None;
        }
        let trails = tensors(data).into_iter().filter_map(|tensor| self.trails.get(&tensor.identity()));
        trails.flat_map(|trail| &trail.beginnings).max_by_key(|beginning| gravity(beginning))
    }

    /// Like [`Self::worst`] for the entry's results, which may have been read from its buffers.
    pub(in crate::eval) fn worst_result(&self, results: &[Datum]) -> Option<&NonFinite> {
        let written = self.returned.iter().filter_map(|buffer| self.written.get(buffer));
        let written = written.filter(|_| !results.iter().all(Datum::is_finite));
        written.chain(self.worst(results)).max_by_key(|beginning| gravity(beginning))
    }

    fn keep(&mut self, tensor: &Tensor, beginnings: Vec<NonFinite>, numbers: Vec<u8>) {
        if self.trails.len() >= self.crowd {
            self.trails.retain(|_, trail| trail.tensor.strong_count() > 0);
            self.crowd = 64 + 2 * self.trails.len();
        }
        let numbers = (beginnings.len() > 1).then_some(numbers);
        self.trails
            .insert(tensor.identity(), Arc::new(Trail { tensor: tensor.reserve_identity(), beginnings, numbers }));
    }

    fn begin(&mut self, op: OpId, cause: NonFiniteCause, value: f64, is_meant: bool) -> NonFinite {
        self.begun += 1;
        let beginning =
            NonFinite { op, cause, began_as_nan: value.is_nan(), spoiled_by: None, is_meant, order: self.begun };
        if !is_meant && self.fresh.is_none() {
            self.fresh = Some(beginning.clone());
        }
        beginning
    }

    /// Why an op gave `value` at a place that nothing reached.
    fn own_beginning(&mut self, event: &Event, index: usize, result: &Tensor, at: usize) -> NonFinite {
        let op = event.op;
        let value = result.real_at(at);
        let unrounded = self.program.precision().and_then(|_| {
            let results = self.program.declared().evaluate(op.id(), event.operands, false).ok()?;
            Some(tensors(&results).get(index).filter(|it| it.len() == result.len())?.real_at(at))
        });
        if let Some(unrounded) = unrounded.filter(|unrounded| unrounded.is_finite()) {
            return self.begin(op.id(), NonFiniteCause::Overflow(unrounded), value, false);
        }
        if let Some(resource) = event.operands.iter().find_map(Holder::of) {
            return match self.last_writers.get(&resource) {
                Some(&writer) => self.begin(writer, NonFiniteCause::Computed(Vec::new()), value, false),
                None => self.begin(op.id(), NonFiniteCause::Constant, value, !value.is_nan()),
            };
        }
        if op.is_constant() {
            return self.begin(op.id(), NonFiniteCause::Constant, value, !value.is_nan() || result.len() == 1);
        }
        let operand_at = |operand: &Datum| Some(broadcast_to(operand.as_tensor()?, result.shape()).ok()?.real_at(at));
        let operands = (op.family() == Family::Elementwise).then(|| event.operands.iter().map(operand_at).collect());
        self.begin(op.id(), NonFiniteCause::Computed(operands.flatten().unwrap_or_default()), value, false)
    }

    /// What an op makes of a beginning that reached an element, which now is `value`.
    fn passed_on(&mut self, op: Op, reached: &NonFinite, value: f64) -> NonFinite {
        let is_copy = op.family() == Family::Movement && op.operands().len() == 1;
        match reached {
            NonFinite { began_as_nan: true, is_meant: true, .. } if !is_copy => self.spoil(op, reached),
            _ if reached.is_nan() || !value.is_nan() => reached.clone(),
            NonFinite { is_meant: true, .. } => self.begin(op.id(), NonFiniteCause::Mask(reached.op), value, false),
            _ => self.spoil(op, reached),
        }
    }

    fn spoil(&mut self, op: Op, reached: &NonFinite) -> NonFinite {
        let spoiled = NonFinite { spoiled_by: Some(op.id()), is_meant: false, ..reached.clone() };
        self.fresh.get_or_insert_with(|| spoiled.clone());
        spoiled
    }

    fn is_new(&self, tensor: &Tensor) -> bool {
        !self.trails.contains_key(&tensor.identity()) && !tensor.is_finite()
    }
}

impl Observer for Trails {
    fn finished(&mut self, event: &Event) {
        // The op around a scalar region speaks for it.
        if event.is_elementwise {
            return;
        }
        for (index, result) in tensors(event.results).into_iter().enumerate() {
            if self.is_new(result) {
                self.follow(event, index, result);
            }
        }
        self.note_writes(event);
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], _: usize) {
        if block.parent().id() != self.entry {
            return;
        }
        for (position, argument) in arguments.iter().enumerate() {
            let buffer = argument.as_buffer().map(|view| Holder::Buffer(view.id));
            let given = buffer.and(self.arguments.get(position).cloned());
            self.returned.extend(buffer.filter(|buffer| !self.returned.contains(buffer)));
            for (index, tensor) in
                tensors(std::slice::from_ref(given.as_ref().unwrap_or(argument))).into_iter().enumerate()
            {
                if !self.is_new(tensor) {
                    continue;
                }
                let values = tensor.reals();
                let harm = |value: f64| {
                    u8::from(value.is_nan()) * 3 + u8::from(value.is_infinite()) * if value > 0.0 { 2 } else { 1 }
                };
                let Some(at) = (0..values.len()).min_by_key(|&at| Reverse(harm(values[at]))) else { continue };
                let given = self
                    .arguments
                    .get(position)
                    .and_then(|it| Some(tensors(std::slice::from_ref(it)).get(index)?.real_at(at)));
                let unrounded = given.filter(|given| given.is_finite());
                let is_mask = values[at] == f64::NEG_INFINITY && unrounded.is_none();
                let beginning = self.begin(self.entry, NonFiniteCause::Input(position, unrounded), values[at], is_mask);
                self.written.extend(buffer.map(|buffer| (buffer, beginning.clone())));
                self.keep(tensor, vec![beginning], Vec::new());
            }
        }
    }
}
