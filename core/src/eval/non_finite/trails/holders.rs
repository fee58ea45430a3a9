//! Trails through variables and buffers, each of which keeps only the worst that has been written to it.

use super::{NonFinite, NonFiniteCause, Trails, gravity};
use crate::eval::{BufferId, Datum, Event, ResourceId};
use crate::ir::Op;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Variable(ResourceId),
    Buffer(BufferId),
}

impl Holder {
    pub(super) fn of(datum: &Datum) -> Option<Self> {
        datum.as_resource().map(Self::Variable).or_else(|| Some(Self::Buffer(datum.as_buffer()?.id)))
    }
}

impl Trails {
    /// `None` for a value that is no variable or buffer, or to which nothing but finite values has been written.
    pub(super) fn written_to(&self, datum: &Datum) -> Option<&NonFinite> {
        self.written.get(&Holder::of(datum)?)
    }

    pub(super) fn note_writes(&mut self, event: &Event) {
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
            let read = event.operands.iter().filter_map(|operand| self.written_to(operand));
            if let Some(worst) = read.chain(self.worst(event.operands)).max_by_key(|it| gravity(it)).cloned() {
                self.written.insert(resource, worst);
            }
        }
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
        let read = read.filter_map(|operand| self.written_to(operand));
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
}
