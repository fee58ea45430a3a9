//! All that a run does: its results, what it leaves in variables, and what it sends out or hands to an op that
//! cannot be run.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::locate::Pair;
use super::reasons::Hindrance;
use crate::analysis::contrast::Sample;
use crate::analysis::contrast::carry::by_names;
use crate::ir::OpId;
use crate::ops::Port;

/// Names an output in a way that passes keep.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Result(usize),
    /// Such as `the variable "step"`.
    Variable(String),
    /// With the channel or key, which may be empty.
    Sent(String),
    /// To an op of this name that has an effect and cannot be run.
    Handed(String),
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Result(index) => write!(f, "result {index}"),
            Self::Variable(name) => f.write_str(name),
            Self::Sent(_) => f.write_str("a value that leaves the program"),
            Self::Handed(op) => write!(f, "an operand of {op}"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Output {
    pub slot: Slot,
    /// With its index in the run's recording. `None` if an op that cannot be run has made it unknown.
    pub value: Option<(Sample, usize)>,
    /// The op by which the entry last wrote or sent it.
    pub writer: Option<OpId>,
}

#[derive(Clone, Default)]
pub(super) struct Outputs {
    pub results: Vec<Output>,
    pub ports: Vec<Port>,
    /// Those that hold something.
    pub variables: Vec<Output>,
    /// Those that a caller can see, other than results.
    pub buffers: Vec<Output>,
    pub sent: Vec<Output>,
    pub handed: Vec<Output>,
}

/// An output of two runs.
pub(super) struct Shared<'a> {
    pub slot: &'a Slot,
    pub old: &'a (Sample, usize),
    pub new: &'a (Sample, usize),
    pub writer: Option<OpId>,
}

impl Shared<'_> {
    pub(super) fn pair(&self) -> Pair {
        Pair { old: self.old.1, new: self.new.1 }
    }

    pub(super) fn is_result(&self) -> bool {
        matches!(self.slot, Slot::Result(_))
    }
}

#[derive(Default)]
pub(super) struct Matched<'a> {
    pub shared: Vec<Shared<'a>>,
    /// What only the old run writes or sends, and what only the new one does.
    pub one_sided: [Vec<&'a Output>; 2],
    pub has_other_channels: bool,
}

impl<'a> Matched<'a> {
    fn join(&mut self, old: &'a Output, new: &'a Output) {
        let values = old.value.as_ref().zip(new.value.as_ref());
        self.shared.extend(values.map(|(old, value)| Shared { slot: &new.slot, old, new: value, writer: new.writer }));
    }

    /// Pairs in order. What is left over is one-sided.
    fn join_in_order(&mut self, [old, new]: [Vec<&'a Output>; 2]) {
        old.iter().zip(&new).for_each(|(old, new)| self.join(old, new));
        self.one_sided[0].extend(old.iter().skip(new.len()));
        self.one_sided[1].extend(new.iter().skip(old.len()));
    }

    /// By name. A pass may rename a variable, and may freeze one that the entry does not write.
    fn join_variables(&mut self, sides: [&'a [Output]; 2]) {
        let [olds, news] = sides.map(|side| side.iter().map(|it| (&it.slot, it)).collect::<FxHashMap<_, _>>());
        for old in sides[0] {
            news.get(&old.slot).into_iter().for_each(|new| self.join(old, new));
        }
        let written = |side: &'a [Output], others: &FxHashMap<&Slot, &Output>| {
            let lacks_a_twin = |it: &&Output| it.value.is_some() && !others.contains_key(&it.slot);
            side.iter().filter(|it| it.writer.is_some()).filter(lacks_a_twin).collect()
        };
        self.join_in_order([written(sides[0], &news), written(sides[1], &olds)]);
    }

    /// Those that both have, and either writes. Bufferization may use an argument's memory as it likes.
    fn join_buffers(&mut self, [olds, news]: [&'a [Output]; 2]) {
        for (old, new) in olds.iter().filter_map(|old| Some((old, news.iter().find(|new| new.slot == old.slot)?))) {
            if old.writer.or(new.writer).is_some() {
                self.join(old, new);
            }
        }
    }

    /// Each channel in its own order, unless the pass has renamed them.
    fn join_sent(&mut self, sides: [&'a [Output]; 2]) {
        let in_order = sides.map(|side| side.iter().collect::<Vec<_>>());
        let mut by_channel = in_order.clone();
        let channel = |sent: &&'a Output| if let Slot::Sent(channel) = &sent.slot { channel.as_str() } else { "" };
        by_channel.iter_mut().for_each(|side| side.sort_by_key(channel));
        let has_same_channels = by_channel[0].iter().map(channel).eq(by_channel[1].iter().map(channel));
        self.has_other_channels = !has_same_channels && in_order[0].len() == in_order[1].len();
        self.join_in_order(if has_same_channels { by_channel } else { in_order });
    }

    /// Only where both runs hand as many values to ops of one name.
    fn join_handed(&mut self, sides: [&'a [Output]; 2]) {
        let to = |side: &'a [Output], slot: &'a Slot| side.iter().filter(move |it| it.slot == *slot);
        let mut seen = FxHashSet::default();
        for slot in sides[0].iter().map(|it| &it.slot) {
            if seen.insert(slot) && to(sides[0], slot).count() == to(sides[1], slot).count() {
                to(sides[0], slot).zip(to(sides[1], slot)).for_each(|(old, new)| self.join(old, new));
            }
        }
    }
}

impl Outputs {
    pub(super) fn matched_with<'a>(&'a self, later: &'a Self) -> Result<Matched<'a>, Hindrance> {
        let returned = self.results.len();
        let returns = later.results.len();
        if returned != returns {
            return Err(Hindrance::Results { returned, returns });
        }
        let mut matched = Matched::default();
        let is_flat = self.ports.len() == returned && later.ports.len() == returns;
        let named = by_names(&self.ports, &later.ports).filter(|_| is_flat).unwrap_or_default();
        for (index, new) in later.results.iter().enumerate() {
            matched.join(&self.results[named.get(index).copied().flatten().unwrap_or(index)], new);
        }
        matched.join_variables([&self.variables, &later.variables]);
        matched.join_buffers([&self.buffers, &later.buffers]);
        matched.join_sent([&self.sent, &later.sent]);
        matched.join_handed([&self.handed, &later.handed]);
        let is_empty = matched.shared.is_empty() && matched.one_sided.iter().all(Vec::is_empty);
        if is_empty { Err(Hindrance::NothingToCompare) } else { Ok(matched) }
    }
}
