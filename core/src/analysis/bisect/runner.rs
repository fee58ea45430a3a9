//! Runs one snapshot on the inputs that the one before it had, or says why it cannot be run.

use std::sync::Arc;

use super::BisectOptions;
use super::outputs::Outputs;
use super::recording::Recording;
use crate::Progress;
use crate::analysis::diff::Diff;
use crate::eval::{Datum, InputOrigin, Inputs, Machine, NoteKind, Program, Settings, cast, fit};
use crate::ir::{Module, Op, OpId, Severity, Value};
use crate::ops::bound_global;

/// A snapshot that ran to its end.
pub(super) struct Run {
    pub program: Arc<Program>,
    pub entry: OpId,
    arguments: Vec<Datum>,
    pub origins: Vec<InputOrigin>,
    pub outputs: Outputs,
}

/// The same real values in the argument's type; or the same integers, where quantized types were lowered to those.
fn carry(datum: &Datum, argument: Value<'_>) -> Result<Datum, crate::tensor::Error> {
    let Datum::Tensor(tensor) = datum else { return Ok(datum.clone()) };
    let keeps_integers = tensor.quant().is_some() != argument.ty().uniform().is_some();
    let stored = fit(tensor, argument.ty()).ok().filter(|_| keeps_integers);
    stored.map_or_else(|| cast(tensor, argument.ty()).or_else(|_| fit(tensor, argument.ty())), Ok).map(Datum::from)
}

impl Run {
    pub(super) fn entry(&self) -> Op<'_> {
        self.program.module().op(self.entry)
    }

    /// The function that this run's entry has become.
    fn follow_entry<'p>(&self, program: &'p Program) -> Result<Op<'p>, String> {
        program.entry(self.entry().symbol_name()).or_else(|missing| {
            let renamed = Diff::new(self.program.module().clone(), program.module().clone()).follow(self.entry);
            program.functions().find(|function| Some(function.id()) == renamed).ok_or(missing.to_string())
        })
    }

    /// This run's arguments for a later entry. Those bound to globals may come and go.
    fn carry_arguments(&self, entry: Op<'_>) -> Result<Vec<Datum>, String> {
        let is_free = |function: Op<'_>, index: usize| bound_global(function, index).is_none();
        let mut given = self.arguments.iter().enumerate().filter(|&(index, _)| is_free(self.entry(), index));
        let (had, wants) =
            (given.clone().count(), (0..entry.arguments().count()).filter(|&it| is_free(entry, it)).count());
        if had != wants {
            return Err(format!("its entry takes {wants} arguments, where the last that ran took {had}"));
        }
        let carried = |(index, argument)| match is_free(entry, index).then(|| given.next()).flatten() {
            Some((_, datum)) => carry(datum, argument).map_err(|cause| format!("argument {index}: {cause}")),
            None => Ok(Datum::None),
        };
        entry.arguments().enumerate().map(carried).collect()
    }

    pub(super) fn new(
        module: Arc<Module>,
        last: Option<&Self>,
        options: &BisectOptions,
        progress: &Progress,
    ) -> Result<Self, String> {
        if let Some(error) = module.diagnostics().iter().find(|problem| problem.severity == Severity::Error) {
            return Err(format!(
                "line {} cannot be read: {}",
                module.source().line_of(error.span.start()),
                error.message
            ));
        }
        let program = Program::new(module);
        let (entry, arguments, origins) = match last {
            Some(last) => {
                let entry = last.follow_entry(&program)?;
                (entry.id(), last.carry_arguments(entry)?, last.origins.clone())
            }
            None => {
                let entry = program.entry(options.entry.as_deref()).map_err(|cause| cause.to_string())?;
                let inputs =
                    Inputs::new(entry, &options.inputs, &options.made_up).map_err(|cause| cause.to_string())?;
                (entry.id(), inputs.values(), inputs.each().iter().map(|input| input.origin).collect())
            }
        };
        let mut run = Self { program, entry, arguments, origins, outputs: Outputs::default() };
        run.outputs = run.execute(&mut Recording::default(), options, progress)?;
        Ok(run)
    }

    pub(super) fn execute(
        &self,
        recording: &mut Recording,
        options: &BisectOptions,
        progress: &Progress,
    ) -> Result<Outputs, String> {
        let settings = Settings { limits: options.limits, ..Settings::default() };
        let mut machine = Machine::new(&self.program, self.entry, self.arguments.clone(), settings);
        machine.begin(recording);
        recording.between_steps(&machine);
        // `Machine::run` would report its own progress over that of the whole dump.
        while machine.end().is_none() && !progress.is_cancelled() {
            machine.try_step(progress, recording).map_err(|cause| cause.to_string())?;
            recording.between_steps(&machine);
        }
        let at = |op: OpId, message: &str| format!("{}: {message}", self.program.describe(op));
        let results = machine.end().ok_or("cancelled")?.as_ref().map_err(|stop| at(stop.op, &stop.message))?;
        let mut unknown = None;
        for result in results {
            result.visit_leaves(&mut |leaf| {
                unknown = unknown.or(if let Datum::Unknown(op) = leaf { Some(*op) } else { None })
            });
        }
        if let Some(op) = unknown {
            let note = machine.notes().find(|note| note.op == op && note.kind == NoteKind::Unsupported);
            return Err(at(op, note.map_or("a value is unknown", |note| &note.message)));
        }
        if let Some(note) = machine.notes().find(|note| note.kind == NoteKind::StandIn) {
            return Err(at(note.op, "its values are elided; dump again without eliding large constants"));
        }
        Outputs::new(self.entry(), results, machine.resources(), recording)
    }
}
