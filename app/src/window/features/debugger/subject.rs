//! Which value the Tensor pane shows, and finding out what that holds. Draws nothing.

use std::sync::Arc;

use mlirscope_core::eval::{BufferState, BufferView, Datum, History};
use mlirscope_core::ir::{Attr, Module, Op, OpId, Value, ValueId};
use mlirscope_core::view::graph::BoxKey;

use super::run::DebugRun;
use super::setup::Runnable;
use crate::window::context::derived::Derived;
use crate::window::context::document::Document;
use crate::window::context::jobs::{Job, JobError, Jobs};
use crate::window::widgets::tensor_view::TensorView;

/// Reading a buffer takes as long as it is large, so it is done once for each pause.
pub(super) struct ShownBuffer {
    pub view: Arc<BufferView>,
    pub state: Option<BufferState>,
    /// The element that was stored last, until the view has gone to it.
    pub unmarked: Option<usize>,
}

/// How many of an op's results, and of its operands, are listed.
pub(super) const MOST_RELATED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TensorSubject {
    Value(ValueId),
    /// By its place among the run's resources.
    Resource(usize),
    /// One of the entry's results.
    Output(usize),
    /// An op that holds a tensor and has no result, as a saved model's global does.
    Global(OpId),
}

/// What takes a worker to find out about a value.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    value: ValueId,
    /// The step that the run is at; none for a constant that no run has reached.
    now: Option<u64>,
    /// The step of an earlier entry of its history.
    past: Option<u64>,
}

pub(super) struct Answer {
    datum: Result<Datum, String>,
    pub history: History,
}

#[derive(Default)]
pub(super) struct Inspection {
    pub subject: Option<TensorSubject>,
    pub is_pinned: bool,
    /// The run is on its way to where the subject can be seen, so it stays the subject on arrival.
    pub is_awaited: bool,
    /// The step of the entry of its history that is shown, if not the last.
    pub past: Option<u64>,
    /// The part of a tuple or a list, at each depth.
    pub parts: Vec<usize>,
    /// The selection that the subject was last taken from.
    followed: Option<BoxKey>,
    asked: Option<Question>,
    asking: Option<Job<Answer>>,
    /// The last answer, which stays on screen until the next about the same value has come.
    answer: Option<(Question, Arc<Answer>)>,
    pub global: Option<(OpId, Derived<Result<Datum, String>>)>,
    pub buffer: Option<ShownBuffer>,
    pub view: TensorView,
}

/// The results and then the operands of a box's op, or the argument that the box is.
pub(super) fn related(key: BoxKey, module: &Module) -> Vec<Value<'_>> {
    let Some(op) = key.as_op().map(|op| module.op(op).unwrapped()) else {
        return key.value(module).into_iter().collect();
    };
    let has_data = |value: &Value| !value.ty().is_control() && value.ty().text() != "none";
    let mut values: Vec<Value> = op.results().filter(has_data).take(MOST_RELATED).collect();
    for operand in op.operands().filter(has_data).take(MOST_RELATED) {
        values.extend((!values.contains(&operand)).then_some(operand));
    }
    values
}

pub(super) fn global(key: BoxKey, module: &Module) -> Option<OpId> {
    let holds = |op: Op| op.is_global() && matches!(op.attr("value"), Some(Attr::Elements(_)));
    key.as_op().filter(|&op| holds(module.op(op)))
}

pub(super) fn constant_of(value: Value<'_>) -> Option<Op<'_>> {
    value.producer().map(Op::unwrapped).filter(|&op| op.is_constant())
}

fn has_been_given(value: ValueId, run: Option<&DebugRun>) -> bool {
    run.and_then(|run| run.state.as_ref()).is_some_and(|state| state.snapshot.times(value) > 0)
}

pub(super) fn can_show(value: Value, run: Option<&DebugRun>) -> bool {
    constant_of(value).is_some() || has_been_given(value.id(), run)
}

fn read_constant(runnable: &Runnable, value: ValueId) -> Result<Datum, String> {
    let op = constant_of(runnable.module.value(value)).ok_or("It is no constant.")?;
    match runnable.program().constant(op.id()) {
        Ok(Some(Datum::Unknown(_))) => Err(format!("The values of a {} cannot be read.", op.name())),
        Ok(Some(datum)) => Ok(datum),
        Ok(None) => Err("Its values are not in the file. A run makes up a stand-in for them.".into()),
        Err(stop) => Err(format!("It cannot be read: {stop}.")),
    }
}

impl Inspection {
    pub(super) fn shows(&self, subject: TensorSubject) -> bool {
        self.subject == Some(subject)
    }

    pub(super) fn choose(&mut self, subject: TensorSubject) {
        if self.subject.replace(subject) != Some(subject) {
            self.past = None;
            self.parts = Vec::new();
        }
    }

    /// A question holds the session, which an order would have to wait for.
    pub(super) fn stop_asking(&mut self) {
        if self.asking.take().is_some() {
            self.asked = None;
        }
    }

    /// Drops all that came from a run.
    pub(super) fn forget(&mut self) {
        (self.asked, self.asking, self.answer, self.past) = Default::default();
        self.buffer = None;
        self.view.forget_tensor();
    }

    pub(super) fn arrive(&mut self, subject: Option<TensorSubject>, document: &Document) {
        self.followed = document.canvas.selected();
        self.past = None;
        self.buffer = None;
        let stays = std::mem::take(&mut self.is_awaited) || self.is_pinned;
        subject.filter(|_| !stays).into_iter().for_each(|subject| self.choose(subject));
    }

    pub(super) fn follow_selection(&mut self, run: Option<&DebugRun>, document: &Document) {
        let selected = document.canvas.selected();
        let is_new = std::mem::replace(&mut self.followed, selected) != selected;
        if let Some(key) = selected.filter(|_| is_new && !self.is_pinned) {
            let values = related(key, document.module());
            let best = values.iter().find(|&&value| can_show(value, run)).or(values.first());
            let subject = best
                .map(|value| TensorSubject::Value(value.id()))
                .or(global(key, document.module()).map(TensorSubject::Global));
            subject.into_iter().for_each(|subject| self.choose(subject));
        }
    }

    /// What the value holds, with its history if it has one. `None` while that is being worked out.
    pub(super) fn find(
        &mut self,
        value: ValueId,
        runnable: &Runnable,
        run: Option<&DebugRun>,
        jobs: &Jobs,
    ) -> (Option<Result<Datum, String>>, Option<Arc<Answer>>) {
        let run = run.filter(|_| has_been_given(value, run));
        let state = run.and_then(|run| run.state.as_ref());
        let at_hand = run.and_then(|run| run.peek(value)).filter(|_| self.past.is_none());
        if at_hand.is_some() && state.is_some_and(|state| state.snapshot.times(value) == 1) {
            return (at_hand.map(Ok), None);
        }
        let question = Question { value, now: state.map(|state| state.machine.steps()), past: self.past };
        if self.asked != Some(question) && !run.is_some_and(DebugRun::is_moving) {
            self.asked = Some(question);
            let runnable = runnable.clone();
            self.asking = Some(match run {
                None => jobs.spawn("Reading a constant", move |_| {
                    Ok(Answer { datum: read_constant(&runnable, value), history: History::default() })
                }),
                Some(run) => run.ask(jobs, move |session, progress| {
                    let datum = match question.past {
                        Some(step) => session.value_at(value, step, progress)?,
                        None => session.value(value, progress)?,
                    };
                    Ok(Answer {
                        datum: datum.ok_or("It has no value.".into()),
                        history: session.history(value, progress)?,
                    })
                }),
            });
        }
        if let Some((outcome, asked)) = Job::finished(&mut self.asking).zip(self.asked) {
            let unanswered = |_: JobError| Answer {
                datum: Err("Computing it again was cancelled.".into()),
                history: History::default(),
            };
            self.answer = Some((asked, Arc::new(outcome.unwrap_or_else(unanswered))));
        }
        let is_near = |asked: &Question| asked.value == value && (asked.now == question.now || at_hand.is_some());
        let answer = self.answer.as_ref().filter(|(asked, _)| is_near(asked)).map(|(_, answer)| answer.clone());
        (at_hand.map(Ok).or_else(|| Some(answer.as_ref()?.datum.clone())), answer)
    }
}
