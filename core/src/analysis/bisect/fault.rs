//! Turns two runs that do different things into a report on one op.

use super::locate::Located;
use super::narrowing::Narrowed;
use super::outputs::{Matched, Shared};
use super::reasons::OpPlace;
use crate::analysis::contrast::recording::Execution;
use crate::analysis::contrast::twins::Twins;
use crate::analysis::contrast::{Sample, Tolerances, WrongValue};
use crate::analysis::diff::{Change, Diff, Difference};
use crate::eval::Stop;
use crate::ir::{Op, OpId, Value};
use crate::ops::Structure;
use crate::wording::first_few;

/// How the culprit shows.
#[derive(Clone, Debug)]
pub enum Symptom {
    Wrong(Box<WrongValue>),
    /// The op's result or behaviour is undefined, for this reason.
    Undefined(String),
    /// The op leaves elements of a buffer unwritten that a later one reads, with this message.
    Unwritten {
        reader: OpPlace,
        message: String,
    },
    /// The op fails with this message, on inputs that the earlier snapshot runs on.
    Fails(String),
    /// What this op of the earlier snapshot wrote or sent, nothing does any more.
    Lost {
        what: String,
        by: OpPlace,
    },
    /// The op writes or sends what the earlier snapshot did not.
    Gained {
        what: String,
    },
}

/// An op that goes wrong.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub op: OpId,
    pub symptom: Symptom,
    pub differences: Vec<Difference>,
    pub notes: Vec<String>,
}

/// What the pass did to the op of an execution and to the constants that reach it, less the operands that still
/// have their old values.
fn what_changed(twins: &Twins<'_>, execution: &Execution) -> Vec<Difference> {
    let diff = twins.diff;
    let own = |op: OpId| diff.differences(op).into_iter().filter(|it| it.subject != "inside");
    let mut found: Vec<Difference> = own(execution.op).collect();
    let old = twins.same_execution(execution);
    for (index, input) in execution.named_inputs() {
        let is_innocent = old.and_then(|old| old.input_at(index)).is_some_and(|old| twins.equals(old, input));
        found.retain(|it| !is_innocent || it.subject != format!("operand {index}"));
        let constant = twins.new.maker(twins.new.values[input].origin).filter(|maker| maker.operands.is_empty());
        if let Some(constant) = constant.filter(|it| diff.change_of_after(it.op) == Change::Changed) {
            let of_operand =
                |it: Difference| Difference { subject: format!("{} of operand {index}", it.subject), ..it };
            found.extend(own(constant.op).map(of_operand));
        }
    }
    found
}

/// The values in the scalar region of an op like `reduce` are not recorded. If nothing else about the op has
/// changed, the fault is the first change in there.
fn inside_region<'a>(twins: &Twins<'a>, execution: &Execution) -> Option<Op<'a>> {
    let diff = twins.diff;
    let old = twins.same_execution(execution).filter(|_| !execution.hands_on)?;
    let takes_the_same = old.inputs.iter().zip(&execution.inputs).all(|(&old, &new)| twins.equals(old, new));
    if !takes_the_same || diff.change_of_after(execution.op) == Change::Changed {
        return None;
    }
    // An op that was given other attributes is a likelier fault than those that a rewrite added around it.
    let holder = diff.after().op(execution.op);
    let is_altered = |op: &Op<'_>| op.operands().len() > 0 && diff.change_of_after(op.id()) == Change::Changed;
    if let Some(altered) = holder.descendants().find(is_altered).filter(|_| holder.structure() != Structure::Loop) {
        return Some(altered);
    }
    let is_touched = |op: &Op<'_>| diff.touches(op.id());
    let inner = holder.descendants().filter(|op| op.operands().len() > 0);
    let takes_new_constant = |op: &Op<'_>| {
        op.operands().filter_map(|it| it.producer()).any(|it| it.operands().len() == 0 && is_touched(&it))
    };
    let mut changed = inner.filter(|op| is_touched(op) || takes_new_constant(op));
    // Where a pass has reworked a loop nest, its first change is no likelier the fault than any other.
    let is_loop = holder.structure() == Structure::Loop;
    changed.next().filter(|op| !(op.is_implicit() || is_loop && changed.next().is_some()))
}

fn note_on_doubt(doubtful: &[Op<'_>]) -> Option<String> {
    let opening = "Its operands come from new ops with no old value to be checked against, and the fault may be there";
    (!doubtful.is_empty()).then(|| format!("{opening}: {}.", first_few(doubtful.iter().map(|op| op.mention()))))
}

/// `reader` still needed what the buffer held.
fn note_on_buffer(allocation: Op<'_>, reader: Option<Op<'_>>) -> String {
    let named = |buffer: Value<'_>| format!("%{} (line {})", buffer.name(), allocation.line());
    let buffer = allocation.result(0).map_or("an argument".into(), named);
    match reader.map(Op::mention) {
        Some(reader) => format!("It overwrites {buffer}, whose earlier contents {reader} still needs."),
        None => format!("The value is what {buffer} holds afterwards."),
    }
}

fn end_of(entry: Op<'_>) -> OpId {
    entry.children().last().unwrap_or(entry).id()
}

impl Fault {
    pub(super) fn at(op: OpId, symptom: Symptom, diff: &Diff) -> Self {
        Self { op, symptom, differences: diff.differences(op), notes: Vec::new() }
    }

    /// If its op is a loop nest, names the op inside it that `narrow` finds.
    pub(super) fn narrow(&mut self, diff: &Diff, narrow: impl FnOnce(Op<'_>) -> Option<Narrowed>) {
        let nest = diff.after().op(self.op);
        let Some(narrowed) = narrow(nest) else { return };
        let nest = nest.mention();
        self.op = narrowed.op();
        self.notes.insert(
            0,
            match narrowed {
                Narrowed::Store(_) => format!(
                    "In the nest of {nest}, it is the first to store a number that the earlier snapshot never does."
                ),
                Narrowed::ShortLoop(_) => {
                    format!("In the nest of {nest}, it ends where the earlier snapshot goes on storing.")
                }
                Narrowed::Innermost(_) => {
                    format!("It is the innermost loop of the nest of {nest}, and the fault may be in any of them.")
                }
            },
        );
    }

    /// Of a run that has become undefined. If it read what was never written, that is the writers' fault.
    pub(super) fn of_undefined(stop: &Stop, short_writers: &[OpId], diff: &Diff) -> Self {
        let module = diff.after();
        let has_changed = |&op: &OpId| {
            let writer = module.op(op);
            let loops = writer.ancestors().filter(|outer| outer.structure() == Structure::Loop);
            loops.chain([writer]).chain(writer.descendants()).any(|op| diff.touches(op.id()))
        };
        let changed: Vec<OpId> = short_writers.iter().copied().filter(has_changed).collect();
        let message = stop.message.clone();
        let Some((&writer, others)) = changed.split_first() else {
            return Self::at(stop.op, Symptom::Undefined(message), diff);
        };
        let mut fault = Self::at(writer, Symptom::Unwritten { reader: OpPlace::of(module.op(stop.op)), message }, diff);
        let others: Vec<String> = others.iter().map(|&op| module.op(op).mention()).collect();
        fault.notes.extend(
            (!others.is_empty())
                .then(|| format!("The fault may also be in another that writes the buffer: {}.", others.join(", "))),
        );
        fault
    }

    /// Of something that only one of two runs writes or sends.
    pub(super) fn of_one_side(matched: &Matched<'_>, diff: &Diff, entry: Op<'_>) -> Option<Self> {
        if let Some(lost) = matched.one_sided[0].first() {
            let writer = lost.writer?;
            let symptom = Symptom::Lost { what: lost.slot.to_string(), by: OpPlace::of(diff.before().op(writer)) };
            return Some(Self::at(diff.follow(writer).unwrap_or(end_of(entry)), symptom, diff));
        }
        let gained = matched.one_sided[1].first()?;
        Some(Self::at(gained.writer?, Symptom::Gained { what: gained.slot.to_string() }, diff))
    }

    /// Where no op was `located`, the run ends with another value than it did, though it computes the same ones.
    pub(super) fn of_value(
        twins: &Twins<'_>,
        located: Option<Located>,
        output: &Shared<'_>,
        entry: Op<'_>,
        tolerances: Tolerances,
    ) -> Self {
        let module = twins.diff.after();
        let execution = located.as_ref().and_then(|located| twins.new.maker(located.pair.new));
        let Located { pair, doubtful, reader } =
            located.unwrap_or(Located { pair: output.pair(), doubtful: Vec::new(), reader: None });
        let expected = &twins.old.values[pair.old];
        let mut actual = twins.new.values[pair.new].sample.clone();
        let version = twins.new.version(pair.new);
        if let Some(reshaped) = version.and_then(|_| actual.tensor.reshaped(expected.sample.tensor.shape()).ok()) {
            actual = Sample::new(reshaped, actual.grain);
        }
        let wrong = WrongValue {
            actual: actual.tensor.clone(),
            expected: expected.sample.tensor.clone(),
            deviation: tolerances.scaled().deviation(&expected.sample, &actual),
        };
        let op = execution.map(|it| it.op).or(output.writer).unwrap_or(end_of(entry));
        let mut fault = Self::at(op, Symptom::Wrong(Box::new(wrong)), twins.diff);
        if let Some(execution) = execution {
            fault.differences = what_changed(twins, execution);
        }
        if let Some(inner) =
            execution.filter(|_| reader.is_none()).and_then(|execution| inside_region(twins, execution))
        {
            let around = module.op(op).mention();
            let shown = if version.is_some() { "" } else { ", whose result is the value shown" };
            fault.notes.push(format!("It is the first change inside {around}{shown}."));
            fault.op = inner.id();
            fault.differences = twins.diff.differences(inner.id());
        }
        fault
            .notes
            .extend(version.map(|it| note_on_buffer(module.op(it.allocated_by), reader.map(|op| module.op(op)))));
        fault.notes.extend(note_on_doubt(&doubtful.into_iter().map(|op| module.op(op)).collect::<Vec<_>>()));
        fault
    }
}
