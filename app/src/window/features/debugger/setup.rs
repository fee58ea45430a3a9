//! What a run starts from: the function, its inputs, supplied values and limits. Knows no widget.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use mlirscope_core::eval::{Inputs, Limits, MadeUp, Origin, Program, Session, Settings, fit};
use mlirscope_core::ir::{DYNAMIC, Module, Op, OpId, Type, Value, ValueId};
use mlirscope_core::tensor::{self, Element, Tensor, read_arrays};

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

/// `None` for an empty text.
fn given(text: &str, value: Value) -> Option<Result<Tensor, String>> {
    let text = Some(text.trim()).filter(|text| !text.is_empty())?;
    let read = || match text.ends_with(".npy") || text.ends_with(".npz") {
        false => Inputs::parse(text, value.ty()).map_err(|cause| cause.to_string()),
        true => match &read_arrays(Path::new(text)).map_err(|cause| cause.to_string())?[..] {
            [(_, only)] => fit(only, value.ty()).map_err(|cause| cause.to_string()),
            arrays => Err(format!("{text} holds {} arrays, and one is needed", arrays.len())),
        },
    };
    Some(read().map_err(|cause| format!("%{}: {cause}", value.name())))
}

/// The dimensions of a type, if some are dynamic. An unranked one is made up with a single dimension.
pub(super) fn dynamic_shape(ty: &Type) -> Option<&[i64]> {
    Some(ty.shaped()?.shape.as_deref().unwrap_or(&[DYNAMIC])).filter(|shape| shape.contains(&DYNAMIC))
}

impl Setup {
    /// The function chosen, else the usual entry, else the first.
    pub(super) fn entry_of<'p>(&self, program: &'p Program) -> Result<Op<'p>, tensor::Error> {
        let chosen = self.entry.as_deref().and_then(|name| program.entry(Some(name)).ok());
        chosen.or_else(|| program.entries().first().copied()).map_or_else(|| program.entry(None), Ok)
    }

    /// Runs another function, for which the inputs given mean nothing.
    pub(super) fn choose_entry(&mut self, name: &str) {
        *self = Self { entry: Some(name.into()), made_up: self.made_up, limits: self.limits, ..Self::default() };
    }

    /// Reads files, so call it on a worker.
    pub(super) fn start(&self, program: &Arc<Program>) -> Result<Started, JobError> {
        let entry = self.entry_of(program)?;
        let mut tensors = self.archive.as_deref().map(read_arrays).transpose()?.unwrap_or_default();
        let mut sized = Vec::new();
        for (index, argument) in entry.arguments().enumerate() {
            let name = format!("arg{index}");
            if let Some(tensor) = self.arguments.get(&index).and_then(|text| given(text, argument)) {
                tensors.push((name, tensor?));
            } else if let (Some(shape), Some(element)) = (dynamic_shape(argument.ty()), Element::of(argument.ty()))
                && self.sizes.keys().any(|key| key.0 == index)
                && tensors.iter().all(|(other, _)| *other != name)
            {
                let chosen = |axis| self.sizes.get(&(index, axis)).copied().unwrap_or(self.made_up.dynamic_size);
                let shape: Vec<usize> =
                    (0..).zip(shape).map(|(axis, &size)| size.try_into().unwrap_or(chosen(axis))).collect();
                let seed = self.made_up.seed.wrapping_mul(1021).wrapping_add(index as u64);
                tensors.push((name, Tensor::made_up(element, &shape, self.made_up.fill, seed)?));
                sized.push(index);
            }
        }
        let mut within_limit = self.made_up;
        within_limit.memory = self.limits.memory;
        let inputs = Inputs::new(entry, &tensors, &within_limit).map_err(|cause| match cause {
            tensor::Error::TooLarge(_) => format!("{cause}; raise it under Limits"),
            _ => cause.to_string(),
        })?;
        let mut made_up = Vec::new();
        for (index, (argument, input)) in entry.arguments().zip(inputs.each()).enumerate() {
            let is_sized = sized.contains(&index);
            let origin =
                if is_sized { Origin::MadeUp { fill: self.made_up.fill, chose_sizes: true } } else { input.origin };
            made_up
                .extend(matches!(origin, Origin::MadeUp { .. }).then(|| format!("%{} is {origin}.", argument.name())));
        }
        let mut settings = Settings::default();
        settings.limits = self.limits;
        for (&value, text) in &self.supplied {
            if let Some(tensor) = given(text, program.module().value(value)) {
                settings.supplied.insert(value, tensor?.into());
            }
        }
        Ok(Started {
            session: Session::new(program, entry.id(), inputs.values(), settings),
            entry: entry.id(),
            made_up,
        })
    }
}
