//! What a reduced pair may end with.

use super::kinship::Kinship;
use super::site::{Site, State};
use crate::analysis::slice::{buffer_uses, root};
use crate::ir::{Op, OpId};
use crate::ops::Effect;
use crate::tensor::Tensor;

/// How many goals of one kind are tried at a pair of sites.
const MOST_OF_A_KIND: usize = 6;

/// How sure it is that a goal's results stand for each other, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Footing {
    /// They are the first wrong value, and the one that was expected in its place.
    FirstWrong,
    /// The same, but the earlier one lacks ops after it that the pass has taken in.
    Unfinished,
    /// The diff pairs their statements, or the entries return them.
    Later,
}

pub(super) struct Goal {
    pub footing: Footing,
    pub results: [Vec<State>; 2],
    /// Statements that are kept for their effects.
    pub effects: [Vec<OpId>; 2],
}

impl Goal {
    fn of(footing: Footing, old: State, new: State) -> Self {
        Self { footing, results: [vec![old], vec![new]], effects: Default::default() }
    }
}

pub(super) fn are_identical(a: &Tensor, b: &Tensor) -> bool {
    let is_same = |index| a.real_at(index).to_bits() == b.real_at(index).to_bits();
    a.shape() == b.shape()
        && a.element() == b.element()
        && (a == b || a.dtype().is_float() && (0..a.len()).all(is_same))
}

fn holding<'a>(site: &'a Site<'_>, tensor: &'a Tensor) -> impl Iterator<Item = State> {
    site.states.iter().filter(|(_, sample)| are_identical(&sample.tensor, tensor)).map(|(state, _)| *state)
}

fn returned(site: &Site<'_>) -> Vec<State> {
    let Some(end) = site.block.terminator() else { return Vec::new() };
    end.operands()
        .filter(|value| !value.ty().is_token())
        .map(|value| site.state_before(root(value), end.id()))
        .collect()
}

fn with_effects(site: &Site<'_>) -> Vec<OpId> {
    let acts = |op: Op<'_>| {
        let writes_state = buffer_uses(op).iter().any(|it| it.writes && it.root.ty().is_resource());
        writes_state || matches!(op.effect(), Effect::Sends | Effect::Checks | Effect::Unknown)
    };
    site.block.ops().filter(|&op| acts(op) || op.descendants().any(acts)).map(Op::id).collect()
}

impl Kinship<'_> {
    /// An earlier value after the ops that only it feeds, that the pass has taken in, and that make no odds to it:
    /// conversions, or a clamp that these inputs stay within.
    fn finished(&self, state: State) -> State {
        let site = self.sites[0];
        let next = |&state: &State| {
            let value = site.value(state);
            let user = value.uses().next().filter(|_| value.uses().len() == 1)?.op;
            let next = user.result(0).map(State::of).filter(|&next| site.place(next) > site.place(state))?;
            let is_idle =
                user.is_quantization_cast() || are_identical(&site.sample(state)?.tensor, &site.sample(next)?.tensor);
            let is_gone = self.culprit.diff.follow(user.id()).is_none_or(|new| new == self.at_fault.id());
            (is_idle && is_gone).then_some(next)
        };
        std::iter::successors(Some(state), next).last().unwrap_or(state)
    }

    fn differ(&self, old: State, new: State) -> bool {
        match (self.sites[0].sample(old), self.sites[1].sample(new)) {
            (Some(old), Some(new)) => !self.tolerances.agree(old, new),
            (old, _) => old.is_some(),
        }
    }

    fn first_wrong(&self) -> Vec<Goal> {
        let Some(wrong) = self.culprit.wrong_value() else { return Vec::new() };
        let is_late = |&state: &State| self.sites[1].maker(state).is_some_and(|op| op.id() >= self.at_fault.id());
        let Some(new) = holding(self.sites[1], &wrong.actual).find(is_late) else { return Vec::new() };
        let goals = |old: State| {
            let unfinished = Some(old).filter(|&old| self.finished(old) != old);
            let unfinished = unfinished.map(|old| Goal::of(Footing::Unfinished, old, new));
            unfinished.into_iter().chain([Goal::of(Footing::FirstWrong, self.finished(old), new)])
        };
        holding(self.sites[0], &wrong.expected).take(MOST_OF_A_KIND).flat_map(goals).collect()
    }

    /// For each thing that a statement gives, what the last of the statements that it was made from gave.
    fn made_alike(&self, statement: Op<'_>) -> Vec<Goal> {
        let [old, new] = self.sites;
        let sources = self.sources(statement);
        let is_simple = statement.unwrapped().regions().len() == 0 && statement.callees().is_empty();
        let is_renamed = self.culprit.diff.to_before(statement.id()).is_none();
        // An op that stands for several follows the first of them, whose result is not its own.
        if is_simple && is_renamed && self.culprit.wrong_value().is_some() {
            return Vec::new();
        }
        let written = buffer_uses(statement).into_iter().filter(|it| it.writes);
        let written = written.map(|it| State { value: it.root.id(), writer: Some(statement.id()) });
        let results = statement.results().filter(|value| !value.ty().is_token()).map(State::of);
        let position = |site: &Site<'_>, state: State| {
            site.maker(state).and_then(|op| op.results().position(|value| value.id() == state.value))
        };
        let goal = |state: State| {
            let shape = new.sample(state).map(|it| it.tensor.shape());
            let made =
                old.states.iter().rev().filter(|(it, _)| old.maker(*it).is_some_and(|op| sources.contains(&op.id())));
            let mut fitting = made.filter(|(it, sample)| {
                shape.is_none_or(|shape| sample.tensor.shape() == shape) && position(old, *it) == position(new, state)
            });
            fitting.next().filter(|(it, _)| self.differ(*it, state)).map(|(it, _)| Goal::of(Footing::Later, *it, state))
        };
        results.chain(written).filter_map(goal).collect()
    }

    pub(super) fn goals(&self) -> Vec<Goal> {
        let mut goals = self.first_wrong();
        let later = self.sites[1].block.ops().skip_while(|&op| op != self.at_fault);
        goals.extend(later.flat_map(|statement| self.made_alike(statement)).take(MOST_OF_A_KIND));
        let [olds, news] = self.sites.map(returned);
        if self.sites.iter().all(|site| site.calls == 1 && site.context.is_empty()) && olds.len() == news.len() {
            let wrong = olds.iter().zip(&news).filter(|&(&old, &new)| self.differ(old, new));
            goals.extend(wrong.take(MOST_OF_A_KIND).map(|(&old, &new)| Goal::of(Footing::Later, old, new)));
            goals.push(Goal { footing: Footing::Later, results: [olds, news], effects: self.sites.map(with_effects) });
        }
        goals
    }
}
