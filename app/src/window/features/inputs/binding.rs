//! What the loaded inputs come to for one module, as a worker finds out. Knows no widget.

use std::path::PathBuf;

use mlirscope_core::eval::{Input, InputError, InputOrigin, Inputs, MadeUp};
use mlirscope_core::ir::{Module, OpId};
use mlirscope_core::ops::{self, Port};
use mlirscope_core::tensor::Fill;

use crate::window::context::inputs::{LoadedInputs, inputs_beside};
use crate::window::context::jobs::JobError;

pub(super) struct Binding {
    pub entry: OpId,
    pub ports: Vec<Port>,
    /// For each argument, its input if it was given.
    pub given: Result<Vec<Option<Input>>, InputError>,
    /// An archive that lies beside the model, to be offered.
    pub nearby: Option<PathBuf>,
}

impl Binding {
    /// `files` are those that the module was read from.
    pub(super) fn new(module: &Module, inputs: &LoadedInputs, files: &[PathBuf]) -> Result<Self, JobError> {
        let entry = inputs.entry_in(module)?;
        // Nobody sees what is made up here, and zeros cost least.
        let cheap = MadeUp { fill: Fill::Zeros, ..inputs.made_up() };
        let bound = inputs.given().and_then(|given| Inputs::new(entry, &given, &cheap));
        let if_given = |input: &Input| (input.origin == InputOrigin::Given).then(|| input.clone());
        let given = bound.map(|bound| bound.each().iter().map(if_given).collect());
        Ok(Self { entry: entry.id(), ports: ops::argument_ports(entry), given, nearby: inputs_beside(files) })
    }

    pub(super) fn input(&self, index: usize) -> Option<&Input> {
        self.given.as_ref().ok()?[index].as_ref()
    }

    /// The argument whose value does not suit it, and why.
    pub(super) fn misfit(&self) -> Option<(&str, String)> {
        match &self.given {
            Err(InputError::Misfit { argument: Some(name), cause }) => Some((name, cause.to_string())),
            _ => None,
        }
    }
}
