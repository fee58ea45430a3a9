//! Values of the past: the recent ones that are kept, and the others, which are computed again.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Session;
use crate::eval::{Datum, Event, Machine, Observer};
use crate::ir::{Block, ValueId};
use crate::tensor::{Stats, Tensor};
use crate::{Cancelled, Progress};

const MOST_ENTRIES: usize = 100_000;

/// One time that a value was given. [`Session::value_at`] has the value itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HistoryEntry {
    /// How many steps had been taken once it was given.
    pub step: u64,
    /// That of the innermost loop around it, from 0.
    pub iteration: Option<u64>,
    pub replica: Option<usize>,
    /// `None` if it was no tensor.
    pub stats: Option<Stats>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// Oldest first, up to the present.
    pub entries: Vec<HistoryEntry>,
    /// How many older ones are left out, of a very long history.
    pub omitted: u64,
}

fn weigh(datum: &Datum) -> usize {
    let mut bytes = 0;
    datum.visit_leaves(&mut |leaf| bytes += size_of::<Datum>() + leaf.as_tensor().map_or(0, Tensor::bytes));
    bytes
}

/// For each value, what it was last seen to hold, with the step and the size.
#[derive(Default)]
pub(super) struct Latest {
    values: FxHashMap<ValueId, (u64, usize, Datum)>,
    bytes: usize,
}

impl Latest {
    pub(super) fn keep(&mut self, value: ValueId, step: u64, datum: &Datum, budget: usize) {
        let bytes = weigh(datum);
        self.bytes += bytes;
        self.bytes -= self.values.insert(value, (step, bytes, datum.clone())).map_or(0, |(_, bytes, _)| bytes);
        if self.bytes <= budget {
            return;
        }
        let mut farthest: Vec<(u64, ValueId)> =
            self.values.iter().map(|(&value, kept)| (kept.0.abs_diff(step), value)).collect();
        farthest.sort_unstable();
        while let Some((_, value)) = farthest.pop().filter(|_| self.bytes > budget / 2) {
            self.bytes -= self.values.remove(&value).map_or(0, |(_, bytes, _)| bytes);
        }
    }
}

/// The history of the value that was last asked about, so that stepping on only adds to it.
pub(super) struct Watch {
    value: ValueId,
    entries: VecDeque<HistoryEntry>,
    omitted: u64,
    /// It is complete up to this step.
    until: u64,
}

/// Catches what one value is given.
struct Catcher(ValueId, Option<Datum>);

impl Observer for Catcher {
    fn finished(&mut self, event: &Event) {
        if let Some((_, datum)) = event.op.results().zip(event.results).find(|(result, _)| result.id() == self.0) {
            self.1 = Some(datum.clone());
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], _: usize) {
        if let Some((_, datum)) = block.arguments().zip(arguments).find(|(argument, _)| argument.id() == self.0) {
            self.1 = Some(datum.clone());
        }
    }
}

/// The innermost iteration and replica that a machine is in.
fn place(machine: &Machine) -> (Option<u64>, Option<usize>) {
    let stack = machine.stack();
    (stack.iter().find_map(|frame| frame.iteration), stack.iter().find_map(|frame| frame.replica))
}

impl Session {
    /// Replays the steps `from..=to`, where 0 is the start, and tells `given` each time that the value is given.
    fn replay(
        &self,
        value: ValueId,
        [from, to]: [u64; 2],
        progress: &Progress,
        given: &mut dyn FnMut(HistoryEntry, Datum),
    ) -> Result<(), Cancelled> {
        let program = self.machine().program();
        let producer = program.module().value(value).producer().map(|op| op.id());
        let mut catcher = Catcher(value, None);
        let mut machine = match from.checked_sub(1) {
            Some(before) => self.checkpoints.before(before).machine.clone(),
            None => Machine::new(program, self.entry, self.arguments.clone(), self.settings.clone()),
        };
        let start = machine.steps();
        let mut before = None;
        machine.begin(&mut catcher);
        loop {
            let step = machine.steps();
            if let Some(datum) = catcher.1.take().filter(|_| step >= from) {
                let (iteration, replica) = before.unwrap_or_else(|| place(&machine));
                given(HistoryEntry { step, iteration, replica, stats: datum.as_tensor().map(Tensor::stats) }, datum);
            }
            if step >= to || machine.end().is_some() {
                return Ok(());
            }
            progress.report((step - start) as usize, (to - start) as usize)?;
            before = (machine.current() == producer).then(|| place(&machine));
            machine.try_step(progress, &mut catcher)?;
        }
    }

    /// What the value last held, even in a function that has returned. `None` if it has not been given yet.
    pub fn value(&mut self, value: ValueId, progress: &Progress) -> Result<Option<Datum>, Cancelled> {
        let made = self.now.record.made(value);
        if made.times == 0 { Ok(None) } else { self.value_at(value, made.step, progress) }
    }

    /// What the value was given at the step of one of its history's entries.
    pub fn value_at(&mut self, value: ValueId, step: u64, progress: &Progress) -> Result<Option<Datum>, Cancelled> {
        if let Some((_, _, datum)) = self.latest.values.get(&value).filter(|kept| kept.0 == step) {
            return Ok(Some(datum.clone()));
        }
        let mut found = None;
        self.replay(value, [step; 2], progress, &mut |_, datum| found = Some(datum))?;
        if let Some(datum) = &found {
            self.latest.keep(value, step, datum, self.budget / 2);
        }
        Ok(found)
    }

    /// Each time so far that the value was given: in every iteration, call and replica.
    pub fn history(&mut self, value: ValueId, progress: &Progress) -> Result<History, Cancelled> {
        let made = self.now.record.made(value);
        if made.times == 0 {
            return Ok(History::default());
        }
        let reaches_back = |watch: &Watch| watch.omitted == 0 || watch.entries[0].step <= made.step;
        let (from, mut watch) = match self.watch.take().filter(|watch| watch.value == value && reaches_back(watch)) {
            Some(watch) => (watch.until + 1, watch),
            None => (
                if made.times == 1 { made.step } else { 0 },
                Watch { value, entries: VecDeque::new(), omitted: 0, until: 0 },
            ),
        };
        if from <= made.step {
            self.replay(value, [from, made.step], progress, &mut |entry, _| {
                watch.entries.push_back(entry);
                watch.omitted += u64::from(watch.entries.len() > MOST_ENTRIES && watch.entries.pop_front().is_some());
            })?;
            watch.until = made.step;
        }
        let entries = watch.entries.iter().copied().take_while(|entry| entry.step <= made.step).collect();
        Ok(History { entries, omitted: self.watch.insert(watch).omitted })
    }
}
