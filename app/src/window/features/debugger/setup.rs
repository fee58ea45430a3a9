//! What a run starts from: the function, its inputs, supplied values and limits. Knows no widget.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mlirscope_core::analysis::slice::RunStart;
use mlirscope_core::eval::{InputOrigin, Inputs, NonFinite, Precision, Program, Session};
use mlirscope_core::ir::{Module, OpId, ValueId};
use mlirscope_core::report::{Provenance, Reproducer};

use crate::window::context::inputs::LoadedInputs;
use crate::window::context::jobs::JobError;
use crate::window::context::reproducer::ReproducerRequest;

/// A module that the first worker to need it makes ready to run. Clones share the result.
#[derive(Clone)]
pub(super) struct Runnable {
    pub module: Arc<Module>,
    program: Arc<OnceLock<Arc<Program>>>,
    /// In the precision that was last asked for.
    rounded: Arc<Mutex<Option<Arc<Program>>>>,
}

impl Runnable {
    pub(super) fn new(module: Arc<Module>) -> Self {
        Self { module, program: Arc::default(), rounded: Arc::default() }
    }

    /// Slow the first time: call it on a worker.
    pub(super) fn program(&self) -> &Arc<Program> {
        self.program.get_or_init(|| Program::new(self.module.clone()))
    }

    fn program_in(&self, precision: Option<Precision>) -> Arc<Program> {
        let mut rounded = self.rounded.lock().unwrap_or_else(PoisonError::into_inner);
        rounded.take_if(|program| program.precision() != precision);
        rounded.get_or_insert_with(|| self.program().in_precision(precision)).clone()
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct RunSetup {
    /// The document's, as they were last seen.
    pub inputs: LoadedInputs,
    /// Literals or paths, for values that take the place of what ops compute. An empty one is not given.
    pub supplied: BTreeMap<ValueId, String>,
    pub precision: Option<Precision>,
}

pub(super) struct Started {
    pub session: Session,
    pub entry: OpId,
    /// How each input that nobody gave came about.
    pub made_up: Vec<String>,
    /// What was decided for the user about the others, such as the scaling of an image.
    pub details: Vec<String>,
}

impl RunSetup {
    /// Reads files, so call it on a worker.
    fn read(&self, runnable: &Runnable) -> Result<(RunStart, Inputs), JobError> {
        let program = &runnable.program_in(self.precision);
        let entry = self.inputs.entry_in(program.module())?;
        let inputs = self.inputs.bind(entry)?;
        let mut settings = self.inputs.settings();
        for (&id, text) in self.supplied.iter().filter(|(_, text)| !text.trim().is_empty()) {
            let value = program.module().value(id);
            let tensor = Inputs::parse(text, value.ty()).map_err(|cause| format!("%{}: {cause}", value.name()))?;
            settings.supplied.insert(id, tensor.into());
        }
        Ok((RunStart { program: program.clone(), entry: entry.id(), arguments: inputs.values(), settings }, inputs))
    }

    /// Likewise.
    pub(super) fn start(&self, runnable: &Runnable) -> Result<Started, JobError> {
        let (RunStart { program, entry, arguments, settings }, inputs) = self.read(runnable)?;
        let made_up = inputs.each().iter().filter(|input| input.is_made_up());
        let made_up = made_up.map(|input| format!("{} is {}.", input.name, input.origin)).collect();
        let details = inputs
            .each()
            .iter()
            .filter_map(|input| Some(format!("{}: {}", input.name, input.detail.as_ref()?)))
            .collect();
        Ok(Started { session: Session::new(&program, entry, arguments, settings), entry, made_up, details })
    }

    /// For the reproducer of a NaN or an infinity that began in a run from this.
    pub(super) fn request(self, runnable: Runnable, beginning: NonFinite) -> ReproducerRequest {
        ReproducerRequest::new("nan", move |progress| {
            let (start, inputs) = self.read(&runnable)?;
            let is_given = inputs.each().iter().any(|input| input.origin == InputOrigin::Given);
            let has_given_inputs = is_given || !start.settings.supplied.is_empty();
            let provenance = Provenance { name: runnable.module.source().name().into(), has_given_inputs };
            Ok(Reproducer::of_non_finite(&beginning, &start, provenance, progress)?)
        })
    }
}
