//! Which state of the earlier snapshot's site is which of the later one's.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::site::{Site, State};
use crate::analysis::bisect::Culprit;
use crate::analysis::contrast::carry::pair_arguments;
use crate::analysis::contrast::{Sample, Tolerances};
use crate::analysis::diff::Change;
use crate::analysis::slice::{is_constant_like, statement_in};
use crate::ir::{Definition, Op, OpId};

/// Ahead of the fault, the two results of one op may be this far apart by rounding, as a share of their RMS value.
const NEAR: f64 = 0.1;

/// Side 0 is the earlier snapshot, and side 1 the later.
pub(super) struct Kinship<'a> {
    pub sites: [&'a Site<'a>; 2],
    pub culprit: &'a Culprit,
    pub tolerances: Tolerances,
    /// The statement of the later site that is, holds or calls the wrong op.
    pub at_fault: Op<'a>,
    twins: RefCell<FxHashMap<(usize, State), Option<State>>>,
}

impl<'a> Kinship<'a> {
    /// `None` where lifting the two out of their loops and branches would leave the pass's work behind.
    pub(super) fn new(
        sites: [&'a Site<'a>; 2],
        at_fault: Op<'a>,
        culprit: &'a Culprit,
        tolerances: Tolerances,
    ) -> Option<Self> {
        let [old, new] = sites;
        let is_as_before = |(old, new): (&Op<'_>, &Op<'_>)| {
            old.name() == new.name() && culprit.diff.change_of_after(new.id()) != Change::Changed
        };
        if old.context.len() != new.context.len() || !old.context.iter().zip(&new.context).all(is_as_before) {
            return None;
        }
        let found = Self { sites, culprit, tolerances, at_fault, twins: RefCell::default() };
        let functions = sites.map(|site| site.block.parent().function());
        if let [Some(from), Some(to)] = functions
            && [from.id(), to.id()] == culprit.runs.each_ref().map(|(entry, _)| *entry)
        {
            let sources = pair_arguments(from, to).unwrap_or_default();
            let olds: Vec<State> = from.arguments().map(State::of).collect();
            for (old, new) in
                sources.iter().zip(to.arguments()).filter_map(|(it, new)| Some((olds[(*it)?], State::of(new))))
            {
                found.twins.borrow_mut().extend([((0, old), Some(new)), ((1, new), Some(old))]);
            }
        }
        Some(found)
    }

    /// The statements of the earlier site that a statement of the later one was made from, as far as the diff knows.
    pub(super) fn sources(&self, statement: Op<'_>) -> BTreeSet<OpId> {
        let diff = &self.culprit.diff;
        let computes = |op: &Op<'_>| op.operands().len() > 0 && op.regions().len() == 0 && !op.is_terminator();
        let inner = statement.descendants().filter(computes).filter_map(|op| diff.to_before(op.id()));
        let own = diff.follow_back(statement.id());
        let in_site = |id| statement_in(self.sites[0].block, self.sites[0].block.module().op(id)).map(Op::id);
        inner.chain(own).filter_map(in_site).collect()
    }

    fn stand_in_one_place(&self, [old, new]: [State; 2]) -> bool {
        let makers = self.sites[0].maker(old).zip(self.sites[1].maker(new));
        match [self.sites[0].value(old).definition(), self.sites[1].value(new).definition()] {
            _ if let Some((old, new)) = makers => {
                self.culprit.diff.follow_back(new.unwrapped().id()) == Some(old.unwrapped().id())
            }
            [Definition::Argument(_, old_index), Definition::Argument(_, new_index)] => {
                old_index == new_index && old.writer.or(new.writer).is_none()
            }
            _ => false,
        }
    }

    /// The state of the other side that holds the same: the one in the same place, or else the first.
    pub(super) fn twin(&self, side: usize, state: State) -> Option<State> {
        *self.twins.borrow_mut().entry((side, state)).or_insert_with(|| self.find_twin(side, state))
    }

    fn find_twin(&self, side: usize, state: State) -> Option<State> {
        let own = self.sites[side].sample(state)?;
        let is_alike = |other: &Sample| {
            other.tensor.shape() == own.tensor.shape() && other.tensor.element() == own.tensor.element()
        };
        let mut alike = self.sites[1 - side].states.iter().filter(|(_, other)| is_alike(other));
        let is_in_its_place = |(other, sample): &&(State, Sample)| {
            let states = if side == 0 { [state, *other] } else { [*other, state] };
            let is_ahead = || self.sites[1].maker(states[1]).is_none_or(|op| op.id() < self.at_fault.id());
            self.stand_in_one_place(states)
                && (self.tolerances.agree(own, sample)
                    || is_ahead() && self.tolerances.deviation(own, sample).share() < NEAR)
        };
        let is_equal = |(_, sample): &&(State, Sample)| self.tolerances.strict().scaled().agree(own, sample);
        alike.clone().find(is_in_its_place).or_else(|| alike.find(is_equal)).map(|(twin, _)| *twin)
    }

    /// Whether both sides could take a state as an argument without losing anything that the pass did.
    pub(super) fn can_cut(&self, side: usize, state: State) -> bool {
        let value = self.sites[side].value(state);
        !is_constant_like(value) && self.twin(side, state).is_some_and(|twin| self.twin(1 - side, twin) == Some(state))
    }
}
