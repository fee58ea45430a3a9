//! The function that a module is about, and which others are worth seeing beside it.

use rustc_hash::FxHashSet;

use super::Graph;
use crate::ir::{Module, Op, OpId};
use crate::ops::{Family, entries, session_initializers};

/// Functions open, in order, while they stay within this many ops, and this many functions.
const OPEN_FUNCTIONS: (usize, usize) = (1200, 40);
/// Beside a subject with more ops, the functions that it calls would only take its room.
const LARGE_SUBJECT: usize = 150;

/// The function that this one calls, if it does nothing else but hand values on.
fn wrapped(function: Op<'_>) -> Option<Op<'_>> {
    let is_work = |op: &Op<'_>| {
        let hands_on = op.family() == Family::Movement && op.converted().is_some();
        let is_idle = op.operands().len() + op.results().len() == 0 && op.calling().is_none();
        !(hands_on || is_idle || op.is_terminator() || op.is_handle() || op.is_constant() || op.is_wrapper())
    };
    let mut work = function.descendants().filter(is_work);
    match work.next().filter(|_| work.next().is_none())?.callees()[..] {
        [(_, callee)] => Some(callee).filter(|callee| callee.descendants().len() > 0),
        _ => None,
    }
}

pub(super) fn way_in(module: &Module) -> Vec<OpId> {
    let mut seen = FxHashSet::default();
    let way = std::iter::successors(entries(module).first().copied(), |&function| wrapped(function));
    way.map(Op::id).take_while(|&function| seen.insert(function)).collect()
}

impl Graph {
    /// The function to read first: the entry, or the one that does the work where the entry only wraps it.
    pub(crate) fn subject(&self) -> Option<OpId> {
        self.way_in.last().copied()
    }
}

pub(super) fn open_functions(graph: &Graph) -> FxHashSet<OpId> {
    let module = &*graph.module;
    let mut way: Vec<Op<'_>> = graph.way_in.iter().map(|&function| module.op(function)).collect();
    let subject = way.pop();
    way.extend(session_initializers(way.first().copied().or(subject).and_then(Op::parent)));
    let closed: FxHashSet<OpId> = way.into_iter().chain(subject).map(Op::id).collect();
    let (mut ops_left, most) = OPEN_FUNCTIONS;
    let is_crowded = subject.is_some_and(|subject| subject.descendants().len() > LARGE_SUBJECT);
    let has_room = |function: &Op<'_>| !is_crowded || function.descendants().len() > LARGE_SUBJECT;
    let fits =
        |function: &Op<'_>| ops_left.checked_sub(function.descendants().len()).map(|left| ops_left = left).is_some();
    let others = module.functions().filter(|function| !closed.contains(&function.id())).filter(has_room);
    others.filter(fits).take(most).chain(subject).map(Op::id).collect()
}
