//! One entry of one snapshot, with the sets of inputs that it is run on. Each run is made when it is first wanted.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use super::draws::{Argument, Draw};
use super::findings::{BisectOptions, EntryInputs};
use super::needs::{self, Needs};
use super::outputs::Outputs;
use super::precedent::{Precedent, Unchanged};
use super::reasons::Hindrance;
use super::run::SnapshotRun;
use crate::Progress;
use crate::analysis::contrast::carry::{calibrated, carry_argument, pair_arguments};
use crate::analysis::contrast::recording::Recording;
use crate::analysis::diff::Diff;
use crate::eval::{Datum, Given, Limits, Machine, Program, Settings};
use crate::ir::{Op, OpId};
use crate::tensor::Tensor;

/// A program whose made-up inputs have so few elements, and which takes so few steps, gets several series of draws.
const TINY: (usize, u64) = (32, 500);
const SERIES_FOR_TINY: usize = 4;
/// A later draw may make a loop's count huge. It gets so many times the steps of the first, and so many more.
const STEPS_OF_A_DRAW: (u64, u64) = (100, 20_000);
/// A recording may take this share of the memory limit while two are compared, and this share between comparisons.
const ROOM: (usize, usize) = (2, 32);

/// What every part of a bisection is given.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub options: &'a BisectOptions,
    pub progress: &'a Progress,
}

pub(super) struct Attempt {
    pub draw: Draw,
    arguments: Vec<Argument>,
    run: OnceCell<Result<SnapshotRun, Hindrance>>,
    /// Until its first run.
    precedent: Cell<Option<Precedent>>,
}

impl Attempt {
    fn new(draw: Draw, arguments: Vec<Argument>) -> Self {
        Self { draw, arguments, run: OnceCell::new(), precedent: Cell::new(None) }
    }

    pub(super) fn values(&self) -> Vec<Datum> {
        self.arguments.iter().map(|argument| argument.datum.clone()).collect()
    }

    /// Whether its integers may be indices that are out of range, which runtimes treat in different ways.
    pub(super) fn has_wild_integers(&self) -> bool {
        let is_integer = |argument: &&Argument| argument.datum.as_tensor().is_some_and(|it| it.dtype().is_integer());
        let mut integers = self.arguments.iter().filter(is_integer);
        self.draw.spreads_integers() && integers.any(|it| it.is_made_up && it.needs.limit.is_none())
    }

    /// Its run, if that has been made and came to its end.
    pub(super) fn finished(&self) -> Option<&SnapshotRun> {
        self.run.get()?.as_ref().ok()
    }
}

pub(super) struct Subject {
    pub snapshot: usize,
    pub program: Arc<Program>,
    pub entry: OpId,
    pub attempts: Vec<Attempt>,
    wide: OnceCell<Arc<Program>>,
}

fn same(a: &Datum, b: &Datum) -> bool {
    a.as_tensor().zip(b.as_tensor()).is_none_or(|(a, b)| a.identity() == b.identity() || a == b)
}

impl Subject {
    fn new(snapshot: usize, program: &Arc<Program>, entry: OpId) -> Self {
        Self { snapshot, program: program.clone(), entry, attempts: Vec::new(), wide: OnceCell::new() }
    }

    pub(super) fn entry(&self) -> Op<'_> {
        self.program.module().op(self.entry)
    }

    /// Draws the inputs that are not given. Only the draws on which it runs, and is defined, are kept.
    pub(super) fn first(
        snapshot: usize,
        program: &Arc<Program>,
        entry: Op<'_>,
        given: &Given,
        setup: Setup<'_>,
    ) -> Result<(Self, EntryInputs), Hindrance> {
        let options = setup.options;
        let mut subject = Self::new(snapshot, program, entry.id());
        let draw = Draw::as_asked(options);
        let asked = draw.inputs(entry, given, options).map_err(Hindrance::Inputs)?;
        let arguments = draw.arguments(entry, given, &[], options).map_err(Hindrance::Inputs)?;
        let made_up = || arguments.iter().filter(|argument| argument.is_made_up);
        let elements: usize = made_up().map(|it| it.datum.as_tensor().map_or(TINY.0, Tensor::len)).sum();
        let has_draws = made_up().next().is_some() && options.fill.is_none();
        subject.attempts.push(Attempt::new(draw, arguments));
        let outcome = subject.run(0, setup).map(|run| run.steps).map_err(Hindrance::clone);
        if has_draws && outcome.as_ref().err().is_none_or(|it| it.depends_on_values() && it.limit().is_none()) {
            let recording = subject.recording(0, setup);
            let needs = recording.map(|run| needs::learn(program.module(), &run, &subject.attempts[0].values()));
            let is_tiny = elements <= TINY.0 && outcome.as_ref().is_ok_and(|&steps| steps <= TINY.1);
            let plain = subject.attempts.split_off(0);
            for index in 0..Draw::SERIES * if is_tiny { SERIES_FOR_TINY } else { 1 } {
                subject.add_draw(
                    &Draw::forms(index, entry, options, &asked),
                    given,
                    needs.as_deref().unwrap_or(&[]),
                    setup,
                );
            }
            if subject.attempts.is_empty() {
                subject.attempts = plain;
            }
        }
        subject.run(0, setup).map_err(Hindrance::clone)?;
        let arguments = asked.each().iter().map(|it| (it.name.clone(), it.origin, it.detail.clone())).collect();
        let name = entry.symbol_name().unwrap_or_default().to_owned();
        let draws = subject.attempts.len();
        Ok((subject, EntryInputs { entry: name, arguments, draws }))
    }

    fn add_draw(&mut self, forms: &[Draw], given: &Given, needs: &[Needs], setup: Setup<'_>) {
        for &draw in forms {
            let Ok(arguments) = draw.arguments(self.entry(), given, needs, setup.options) else { continue };
            self.attempts.push(Attempt::new(draw, arguments));
            if self.run(self.attempts.len() - 1, setup).is_ok_and(|run| !run.casts_out_of_range) {
                return;
            }
            self.attempts.pop();
        }
    }

    /// The same entry in a later snapshot, on the same inputs. If that takes only rounded inputs or other shapes, it
    /// comes with this one again, on those.
    pub(super) fn followed_to(
        &self,
        snapshot: usize,
        program: &Arc<Program>,
        entry: Op<'_>,
        diff: &Diff,
        setup: Setup<'_>,
    ) -> Result<(Option<Self>, Self), Hindrance> {
        let unchanged = Unchanged::between([&self.program, program], diff);
        let sources = pair_arguments(self.entry(), entry).map_err(Hindrance::Arguments)?;
        let mut again = Self::new(self.snapshot, &self.program, self.entry);
        let mut later = Self::new(snapshot, program, entry.id());
        let mut has_changed = false;
        for attempt in &self.attempts {
            let [old, new] = self.carry(attempt, entry, &sources, setup)?;
            has_changed |= old.iter().zip(&attempt.arguments).any(|(a, b)| !same(&a.datum, &b.datum));
            again.attempts.push(Attempt::new(attempt.draw, old));
            let precedent = attempt.finished().and_then(|run| Precedent::new(&unchanged, run)).into();
            later.attempts.push(Attempt { precedent, ..Attempt::new(attempt.draw, new) });
        }
        Ok((has_changed.then_some(again), later))
    }

    /// The arguments for this entry and for the later one.
    fn carry(
        &self,
        attempt: &Attempt,
        entry: Op<'_>,
        sources: &[Option<usize>],
        setup: Setup<'_>,
    ) -> Result<[Vec<Argument>; 2], Hindrance> {
        let mut old = attempt.arguments.clone();
        let drawn_anew = std::cell::LazyCell::new(|| {
            let needs = sources.iter().map(|source| source.map(|it| attempt.arguments[it].needs).unwrap_or_default());
            attempt.draw.arguments(entry, &Given::default(), &needs.collect::<Vec<_>>(), setup.options).ok()
        });
        let mut new = Vec::new();
        for (index, (argument, &source)) in entry.arguments().zip(sources).enumerate() {
            let Some((source, former)) = source.and_then(|it| Some((it, self.entry().arguments().nth(it)?))) else {
                new.push(Argument { datum: Datum::None, is_made_up: false, needs: Needs::default() });
                continue;
            };
            let Argument { datum, is_made_up, .. } = &old[source];
            let carried = carry_argument(datum, entry, index);
            let gains_a_range =
                || !attempt.draw.is_as_asked() && calibrated(argument).is_some() && calibrated(former).is_none();
            let is_redrawn = *is_made_up && (carried.is_err() || gains_a_range());
            let redrawn = is_redrawn.then(|| drawn_anew.as_ref().map(|all| all[index].datum.clone())).flatten();
            let carried = redrawn.map_or(carried, Ok).map_err(Hindrance::Arguments)?;
            // A given integer that the new type cannot hold is the pass's doing.
            let is_real = datum.as_tensor().is_some_and(|it| it.element().expressed().is_float());
            if !same(&carried, datum) && (*is_made_up || is_real) {
                old[source].datum = carry_argument(&carried, self.entry(), source).map_err(Hindrance::Arguments)?;
            }
            new.push(Argument { datum: carried, ..old[source].clone() });
        }
        Ok([old, new])
    }

    fn execute(&self, index: usize, setup: Setup<'_>) -> Result<SnapshotRun, Hindrance> {
        let mut limits = setup.options.limits;
        if let Some(first) = (index > 0).then(|| self.run(0, setup).ok()).flatten() {
            limits.steps = limits.steps.min(first.steps.saturating_mul(STEPS_OF_A_DRAW.0) + STEPS_OF_A_DRAW.1);
        }
        let arguments = self.attempts[index].values();
        SnapshotRun::new(
            &self.program,
            self.entry,
            arguments,
            limits,
            limits.memory / ROOM.0,
            self.attempts[index].precedent.take(),
            setup.progress,
        )
    }

    pub(super) fn run(&self, index: usize, setup: Setup<'_>) -> Result<&SnapshotRun, &Hindrance> {
        let run = || {
            let mut run = self.execute(index, setup)?;
            run.recording.take_if(|recording| recording.bytes > setup.options.limits.memory / ROOM.1);
            Ok(run)
        };
        self.attempts[index].run.get_or_init(run).as_ref()
    }

    /// At the start of the run on one set of inputs.
    pub(super) fn machine(&self, index: usize, setup: Setup<'_>) -> Machine {
        let settings = Settings { limits: setup.options.limits, ..Settings::default() };
        Machine::new(&self.program, self.entry, self.attempts[index].values(), settings)
    }

    /// A run is deterministic, so one that was too large to keep is made again.
    pub(super) fn recording(&self, index: usize, setup: Setup<'_>) -> Option<Rc<Recording>> {
        self.run(index, setup).ok()?.recording.clone().or_else(|| self.execute(index, setup).ok()?.recording)
    }

    /// Whether it runs on the plainest inputs. If so, an error on others is the program's, and not the evaluator's.
    pub(super) fn runs_on_plain_inputs(&self, setup: Setup<'_>) -> bool {
        let Ok(inputs) = Draw::as_asked(setup.options).inputs(self.entry(), &Given::default(), setup.options) else {
            return false;
        };
        SnapshotRun::new(&self.program, self.entry, inputs.values(), setup.options.limits, 0, None, setup.progress)
            .is_ok()
    }

    /// What it does with every float in `f64`.
    pub(super) fn in_f64(&self, index: usize, setup: Setup<'_>) -> Option<Outputs> {
        let program = self.wide.get_or_init(|| self.program.widened());
        let Limits { steps, memory, depth } = setup.options.limits;
        let limits = Limits { steps: steps.saturating_mul(4), memory, depth };
        let run = SnapshotRun::new(program, self.entry, self.attempts[index].values(), limits, 0, None, setup.progress);
        Some(run.ok()?.outputs)
    }
}
