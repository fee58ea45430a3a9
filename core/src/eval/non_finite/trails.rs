//! Follows each NaN and infinity through a run, element by element where an op allows it.
//!
//! Tensors are known by their identity, so a trail passes through calls, loops, tuples and variables by itself.

use std::cmp::Reverse;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::{NonFinite, NonFiniteCause, NonFiniteKind};
use crate::eval::{BufferId, Datum, Event, Observer, Program, ResourceId};
use crate::ir::{Block, Op, OpId};
use crate::kernels::broadcast_to;
use crate::ops::Family;
use crate::tensor::{DType, Data, Tensor};

/// So many beginnings are told apart within one op. Their numbers are exact in every float of 16 bits.
const MOST_BEGINNINGS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Variable(ResourceId),
    Buffer(BufferId),
}

impl Holder {
    fn of(datum: &Datum) -> Option<Self> {
        datum.as_resource().map(Self::Variable).or_else(|| Some(Self::Buffer(datum.as_buffer()?.id)))
    }
}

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

/// The number of a beginning in a list, from 1. It is added if there is room.
fn number_in(list: &mut Vec<NonFinite>, beginning: &NonFinite) -> u8 {
    let known = list.iter().position(|known| known == beginning);
    if known.is_none() && list.len() < MOST_BEGINNINGS {
        list.push(beginning.clone());
    }
    known.map_or(list.len(), |index| index + 1) as u8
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

    /// For each element of an operand, the number of its beginning in `list`, or 0 if it is finite.
    fn numbered(&self, operand: &Tensor, list: &mut Vec<NonFinite>) -> Option<Vec<u8>> {
        let trail = self.trails.get(&operand.identity())?;
        let own: Vec<u8> = [0].into_iter().chain(trail.beginnings.iter().map(|it| number_in(list, it))).collect();
        Some(match &trail.numbers {
            Some(numbers) => numbers.iter().map(|&number| own[usize::from(number)]).collect(),
            None => operand.reals().iter().map(|value| own[usize::from(!value.is_finite())]).collect(),
        })
    }

    /// For each element of a result, the number in `list` of what reached it, or 0 for nothing.
    fn reached(&self, event: &Event, index: usize, result: &Tensor, list: &mut Vec<NonFinite>) -> Vec<u8> {
        let operands = tensors(event.operands);
        let numbers: Vec<_> = operands.iter().map(|operand| self.numbered(operand, list)).collect();
        let is_choice = operands.iter().any(|operand| operand.dtype() == DType::Bool);
        let exactly = match event.op.family() {
            _ if list.is_empty() => None,
            Family::Movement if list.len() > 1 => self.moved(event, index, &numbers),
            Family::Elementwise if is_choice => self.moved(event, index, &numbers),
            Family::Elementwise => side_by_side(&operands, &numbers, result, list),
            _ => None,
        };
        let fits = |numbers: &Vec<u8>| {
            numbers.len() == result.len() && numbers.iter().all(|&it| usize::from(it) <= list.len())
        };
        exactly.filter(fits).unwrap_or_else(|| self.mixed(event, result, list))
    }

    /// Runs an op that only moves elements on their numbers instead.
    fn moved(&self, event: &Event, index: usize, numbers: &[Option<Vec<u8>>]) -> Option<Vec<u8>> {
        let stand_in = |(operand, numbers): (&Datum, &Option<Vec<u8>>)| {
            let tensor =
                operand.as_tensor().filter(|tensor| !tensor.dtype().is_float() || tensor.dtype().bits() >= 16)?;
            let stand_in = match numbers {
                Some(numbers) => Tensor::from_ints(
                    tensor.dtype(),
                    tensor.shape(),
                    &Vec::from_iter(numbers.iter().map(|&it| it.into())),
                ),
                None if tensor.dtype().is_float() => Tensor::zeros(tensor.dtype(), tensor.shape()),
                None => Ok(tensor.clone()),
            };
            stand_in.ok().map(Datum::from)
        };
        let operands: Vec<Datum> = event.operands.iter().zip(numbers).map(stand_in).collect::<Option<_>>()?;
        let results = self.program.evaluate(event.op.id(), &operands, false).ok()?;
        Some(tensors(&results).get(index)?.floats().iter().map(|&number| number.ceil() as u8).collect())
    }

    /// For an op that may mix any elements. An infinity that is meant accounts only for one of its own sign.
    fn mixed(&self, event: &Event, result: &Tensor, list: &mut Vec<NonFinite>) -> Vec<u8> {
        let written = event.operands.iter().filter_map(|operand| self.written.get(&Holder::of(operand)?));
        written.for_each(|beginning| _ = number_in(list, beginning));
        let is_in_operands = |value: f64| {
            let mut tainted = tensors(event.operands).into_iter().filter(|it| self.trails.contains_key(&it.identity()));
            event.operands.iter().any(|it| Holder::of(it).is_some()) || tainted.any(|it| it.reals().contains(&value))
        };
        let [nan, up, down] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(|value| {
            let may_be_meant = value.is_nan() || is_in_operands(value);
            let could_give = |it: &NonFinite| (value.is_nan() || !it.is_nan()) && (may_be_meant || !it.is_meant);
            let found = list.iter().zip(1..).filter(|(it, _)| could_give(it)).max_by_key(|(it, _)| gravity(it));
            found.map_or(0, |(_, number)| number)
        });
        result
            .reals()
            .iter()
            .map(|&value| {
                if value.is_nan() {
                    nan
                } else if value > 0.0 {
                    up
                } else {
                    down
                }
            })
            .collect()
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
            NonFinite { began_as_nan: true, is_meant: true, .. } if !is_copy => {
                let chosen = NonFinite { spoiled_by: Some(op.id()), is_meant: false, ..reached.clone() };
                self.fresh.get_or_insert_with(|| chosen.clone());
                chosen
            }
            _ if reached.is_nan() || !value.is_nan() => reached.clone(),
            NonFinite { is_meant: true, .. } => self.begin(op.id(), NonFiniteCause::Mask(reached.op), value, false),
            _ => {
                let spoiled = NonFinite { spoiled_by: Some(op.id()), ..reached.clone() };
                self.fresh.get_or_insert_with(|| spoiled.clone());
                spoiled
            }
        }
    }

    fn follow(&mut self, event: &Event, index: usize, result: &Tensor) {
        let mut arrivals = Vec::new();
        let mut numbers = self.reached(event, index, result, &mut arrivals);
        let mut beginnings = Vec::new();
        // By what reached an element, and by whether that is a NaN now.
        let mut renumbered = [[0; 2]; MOST_BEGINNINGS + 1];
        for (at, (number, value)) in numbers.iter_mut().zip(result.reals()).enumerate() {
            let arrival = usize::from(std::mem::take(number));
            if value.is_finite() {
                continue;
            }
            let known = &mut renumbered[arrival][usize::from(value.is_nan())];
            if *known == 0 {
                let beginning = match arrival.checked_sub(1) {
                    Some(arrival) => self.passed_on(event.op, &arrivals[arrival], value),
                    None => self.own_beginning(event, index, result, at),
                };
                *known = number_in(&mut beginnings, &beginning);
            }
            *number = *known;
        }
        self.keep(result, beginnings, numbers);
    }

    /// For an op that has written many elements of a buffer at once, or has made one that holds some.
    fn note_filled(&mut self, event: &Event, buffer: &Datum) -> Option<()> {
        let view = buffer.as_buffer()?;
        let contents = &event.memory.get(view.id)?.contents;
        let filled = view.places().read(contents, view.shape()).ok()?;
        let holder = Holder::Buffer(view.id);
        if filled.is_finite() {
            return (filled.len() == contents.len()).then(|| _ = self.written.remove(&holder));
        }
        let value =
            filled.reals().into_iter().filter(|it| !it.is_finite()).max_by_key(|it| (it.is_nan(), *it > 0.0))?;
        let read = event.op.accesses().filter(|access| access.reads).filter_map(|it| event.operands.get(it.operand));
        let read = read.filter_map(|operand| self.written.get(&Holder::of(operand)?));
        let outer = event
            .op
            .descendants()
            .flat_map(Op::operands)
            .filter_map(|it| it.producer())
            .find(|it| it.is_constant() && it.attr("value").and_then(|value| value.as_float()) == Some(value));
        let may_be_meant = value != f64::INFINITY || event.op.descendants().len() <= 1;
        let reached = read.chain(self.worst(event.operands)).filter(|it| !it.is_meant || may_be_meant);
        let beginning = match reached.max_by_key(|it| gravity(it)).cloned() {
            Some(reached) => self.passed_on(event.op, &reached, value),
            None if event.operands.is_empty() || outer.is_some() => {
                self.begin(outer.unwrap_or(event.op).id(), NonFiniteCause::Constant, value, !value.is_nan())
            }
            None => self.begin(event.op.id(), NonFiniteCause::Computed(Vec::new()), value, false),
        };
        let earlier = self.written.remove(&holder).filter(|_| filled.len() < contents.len());
        self.written.extend(earlier.into_iter().chain([beginning]).max_by_key(gravity).map(|worst| (holder, worst)));
        Some(())
    }

    fn note_writes(&mut self, event: &Event) {
        if event.op.is_terminator() && event.op.parent().is_some_and(|parent| parent.id() == self.entry) {
            self.returned.extend(event.operands.iter().filter_map(Holder::of));
        }
        for made in event.results.iter().filter(|_| event.op.viewed().is_none() && !event.memory.uses.is_empty()) {
            self.note_filled(event, made);
        }
        for access in event.op.accesses().filter(|access| access.writes && !event.op.frees()) {
            let is_of_one_element =
                event.operands.first().is_some_and(|it| it.as_tensor().is_some()) && !event.op.is_structured();
            if let Some(buffer @ Datum::Buffer(_)) = event.operands.get(access.operand).filter(|_| !is_of_one_element) {
                self.note_filled(event, buffer);
                continue;
            }
            let Some(resource) = event.operands.get(access.operand).and_then(Holder::of) else { continue };
            self.last_writers.insert(resource, event.op.id());
            let read = event.operands.iter().filter_map(|operand| self.written.get(&Holder::of(operand)?));
            if let Some(worst) = read.chain(self.worst(event.operands)).max_by_key(|it| gravity(it)).cloned() {
                self.written.insert(resource, worst);
            }
        }
    }

    fn is_new(&self, tensor: &Tensor) -> bool {
        !self.trails.contains_key(&tensor.identity()) && !tensor.is_finite()
    }
}

/// For an op whose elements each come from those in the same place: the worst that is there.
fn side_by_side(
    operands: &[&Tensor],
    numbers: &[Option<Vec<u8>>],
    result: &Tensor,
    list: &[NonFinite],
) -> Option<Vec<u8>> {
    let gravity_of = |number: u8| number.checked_sub(1).map(|index| gravity(&list[usize::from(index)]));
    let mut worst = vec![0; result.len()];
    for (operand, numbers) in operands.iter().zip(numbers) {
        let Some(numbers) = numbers else { continue };
        let spread =
            broadcast_to(&Tensor::new(DType::U8, operand.shape(), numbers.clone()).ok()?, result.shape()).ok()?;
        for (worst, &number) in worst.iter_mut().zip(spread.stored::<u8>().ok()?) {
            if *worst != number && gravity_of(number) > gravity_of(*worst) {
                *worst = number;
            }
        }
    }
    Some(worst)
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
