//! What a run starts from: the function, its inputs, supplied values and limits. Knows no widget.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use mlirscope_core::eval::{Given, InputError, InputOrigin, Inputs, Limits, MadeUp, Program, Session, Settings};
use mlirscope_core::ir::{DYNAMIC, Module, Op, OpId, Type, ValueId};
use mlirscope_core::ops::{self, EntryError};

use crate::window::context::jobs::JobError;

/// A module that the first worker to need it makes ready to run. Clones share the result.
#[derive(Clone)]
pub(super) struct Runnable {
    pub module: Arc<Module>,
    program: Arc<OnceLock<Arc<Program>>>,
}

impl Runnable {
    pub(super) fn new(module: Arc<Module>) -> Self {
        Self { module, program: Arc::default() }
    }

    /// Slow the first time: call it on a worker.
    pub(super) fn program(&self) -> &Arc<Program> {
        self.program.get_or_init(|| Program::new(self.module.clone()))
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Setup {
    /// By name, so that it outlives a reload. Without one, the usual entry.
    pub entry: Option<String>,
    /// An `.npz` of `arg0`, `arg1` and so on.
    pub archive: Option<PathBuf>,
    /// By position: a literal or the path of an `.npy`. An empty one is not given.
    pub arguments: BTreeMap<usize, String>,
    /// By position and axis: the sizes of dynamic dimensions of made-up inputs.
    pub sizes: BTreeMap<(usize, usize), usize>,
    pub made_up: MadeUp,
    /// As `arguments`, for values that take the place of what ops compute.
    pub supplied: BTreeMap<ValueId, String>,
    pub limits: Limits,
}

pub(super) struct Started {
    pub session: Session,
    pub entry: OpId,
    /// How each input that nobody gave came about.
    pub made_up: Vec<String>,
}

/// The dimensions of a type, if some are dynamic. An unranked one is made up with a single dimension.
pub(super) fn dynamic_shape(ty: &Type) -> Option<&[i64]> {
    Some(ty.shaped()?.shape.as_deref().unwrap_or(&[DYNAMIC])).filter(|shape| shape.contains(&DYNAMIC))
}

impl Setup {
    /// The function chosen, else the usual entry, else the first.
    pub(super) fn entry_of<'p>(&self, program: &'p Program) -> Result<Op<'p>, EntryError> {
        let chosen = self.entry.as_deref().and_then(|name| program.entry(Some(name)).ok());
        chosen.or_else(|| ops::entries(program.module()).first().copied()).map_or_else(|| program.entry(None), Ok)
    }

    /// Runs another function, for which the inputs given mean nothing.
    pub(super) fn choose_entry(&mut self, name: &str) {
        *self = Self { entry: Some(name.into()), made_up: self.made_up, limits: self.limits, ..Self::default() };
    }

    /// Reads files, so call it on a worker.
    pub(super) fn start(&self, program: &Arc<Program>) -> Result<Started, JobError> {
        let entry = self.entry_of(program)?;
        let mut given = Given::default();
        for (index, argument) in entry.arguments().enumerate() {
            if let Some(shape) = dynamic_shape(argument.ty()).filter(|_| self.sizes.keys().any(|key| key.0 == index)) {
                let chosen = |axis| self.sizes.get(&(index, axis)).copied().unwrap_or(self.made_up.dynamic_size);
                let shape = (0..).zip(shape).map(|(axis, &size)| size.try_into().unwrap_or(chosen(axis)));
                given.add_shape(&index.to_string(), shape.collect());
            }
        }
        self.archive.iter().try_for_each(|path| given.add_file(path))?;
        for (index, text) in self.arguments.range(..entry.arguments().len()).filter(|(_, text)| !text.trim().is_empty())
        {
            given.add(&index.to_string(), text)?;
        }
        let within_limit = MadeUp { memory: self.limits.memory, ..self.made_up };
        let inputs = Inputs::new(entry, &given, &within_limit).map_err(|cause| match cause {
            InputError::PastMemoryLimit { .. } => format!("{cause}; raise it under Limits"),
            _ => cause.to_string(),
        })?;
        let made_up = inputs.each().iter().filter(|input| matches!(input.origin, InputOrigin::MadeUp { .. }));
        let made_up = made_up.map(|input| format!("{} is {}.", input.name, input.origin)).collect();
        let mut settings = Settings::default();
        settings.limits = self.limits;
        for (&id, text) in self.supplied.iter().filter(|(_, text)| !text.trim().is_empty()) {
            let value = program.module().value(id);
            let tensor = Inputs::parse(text, value.ty()).map_err(|cause| format!("%{}: {cause}", value.name()))?;
            settings.supplied.insert(id, tensor.into());
        }
        Ok(Started {
            session: Session::new(program, entry.id(), inputs.values(), settings),
            entry: entry.id(),
            made_up,
        })
    }
}
