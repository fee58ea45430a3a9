//! Which beginning reaches each element of an op's result. The beginnings are numbered, and the op moves the numbers.

use super::holders::Holder;
use super::{NonFinite, Trails, gravity, tensors};
use crate::eval::{Datum, Event};
use crate::kernels::broadcast_to;
use crate::ops::Family;
use crate::tensor::{DType, Tensor};

/// So many beginnings are told apart within one op. Their numbers are exact in every float of 16 bits.
const MOST_BEGINNINGS: usize = 100;

impl Trails {
    /// Gives a result that is not finite its trail.
    pub(super) fn follow(&mut self, event: &Event, index: usize, result: &Tensor) {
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

    /// For each element of an operand, the number of its beginning in `list`, or 0 if it is finite.
    fn numbered(&self, operand: &Tensor, list: &mut Vec<NonFinite>) -> Option<Vec<u8>> {
        let trail = self.trails.get(&operand.identity())?;
        let own: Vec<u8> = [0].into_iter().chain(trail.beginnings.iter().map(|it| number_in(list, it))).collect();
        Some(match &trail.numbers {
            Some(numbers) => numbers.iter().map(|&number| own[usize::from(number)]).collect(),
            None => operand.reals().iter().map(|value| own[usize::from(!value.is_finite())]).collect(),
        })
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
        let written = event.operands.iter().filter_map(|operand| self.written_to(operand));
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
        let number = |&value: &f64| match value {
            0.0.. => up,
            ..0.0 => down,
            _ => nan,
        };
        result.reals().iter().map(number).collect()
    }
}

/// The number of a beginning in a list, from 1. It is added if there is room.
fn number_in(list: &mut Vec<NonFinite>, beginning: &NonFinite) -> u8 {
    let known = list.iter().position(|known| known == beginning);
    if known.is_none() && list.len() < MOST_BEGINNINGS {
        list.push(beginning.clone());
    }
    known.map_or(list.len(), |index| index + 1) as u8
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
