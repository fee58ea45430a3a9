//! The arguments of a run: given, bound to a global, or made up.

mod fitting;
mod folder;
mod given;
mod making_up;
mod samples;
mod series;

use std::fmt;
use std::path::{Path, PathBuf};

pub(super) use fitting::allows;
pub(crate) use fitting::{cast, fit};
pub use given::Given;
use given::GivenValue;
pub use making_up::MadeUp;
pub(super) use making_up::takes_input;
pub(crate) use samples::Samples;

use super::Datum;
use crate::ir::{Op, Type, Value};
use crate::ops::{Port, argument_ports, listed, position_named};
use crate::tensor::{Error, Fill, Tensor, with_room};

/// Why inputs could not be read, or bound to a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("cannot read {}: {cause}", .path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("`{name}` names no argument: @{function} takes {}", if .arguments.is_empty() { "none".into() } else { listed(.arguments) })]
    NoSuchArgument { name: String, function: String, arguments: Vec<String> },
    #[error("`{name}` is ambiguous: it names {}; give the input by one of those positions", listed(.arguments))]
    Ambiguous { name: String, arguments: Vec<String> },
    #[error("{argument} is given twice, as `{}` and as `{}`", .names[0], .names[1])]
    Twice { argument: String, names: [String; 2] },
    /// The value does not suit its type. There is no argument for a value that [`Inputs::parse`] read.
    #[error("{}{cause}", heading(.argument))]
    Misfit { argument: Option<String>, cause: Error },
    /// Past [`MadeUp::memory`].
    #[error("{}{what} is past the memory limit", heading(.argument))]
    PastMemoryLimit { argument: Option<String>, what: String },
}

fn heading(argument: &Option<String>) -> String {
    argument.as_ref().map_or_else(String::new, |name| format!("{name}: "))
}

impl InputError {
    fn unreadable(path: &Path, cause: impl ToString) -> Self {
        Self::Unreadable { path: path.into(), cause: cause.to_string() }
    }

    fn about(argument: Option<&str>, cause: Error) -> Self {
        let argument = argument.map(str::to_owned);
        match cause {
            Error::TooLarge(what) => Self::PastMemoryLimit { argument, what },
            cause => Self::Misfit { argument, cause },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputOrigin {
    Given,
    /// The machine takes it from a saved model's global.
    Bound,
    /// The file says what it must be.
    Implied,
    /// It carries no data, like a token.
    Empty,
    MadeUp {
        fill: Fill,
        chose_sizes: bool,
    },
    /// Nothing of its type can be made up, so it is unknown.
    Missing,
}

impl fmt::Display for InputOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given => f.write_str("given"),
            Self::Bound => f.write_str("bound to a global"),
            Self::Implied => f.write_str("implied by the file"),
            Self::Empty => f.write_str("carries no data"),
            Self::MadeUp { fill, chose_sizes: false } => write!(f, "made up ({})", fill.name()),
            Self::MadeUp { fill, chose_sizes: true } => write!(f, "made up ({}, with chosen sizes)", fill.name()),
            Self::Missing => f.write_str("unknown"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    /// The argument's own name, or else `arg0` and so on.
    pub name: String,
    /// For a resource argument, what the variable holds.
    pub value: Datum,
    pub origin: InputOrigin,
    /// The real values that were given, if they had to be quantized.
    pub(crate) real: Option<Tensor>,
    /// What was decided on the user's behalf, such as an image's scaling. Reports must show it.
    pub detail: Option<String>,
}

impl Input {
    pub fn is_made_up(&self) -> bool {
        matches!(self.origin, InputOrigin::MadeUp { .. })
    }

    fn new(value: Datum, origin: InputOrigin) -> Self {
        Self { name: String::new(), value, origin, real: None, detail: None }
    }
}

/// One input for each argument of a function.
#[derive(Clone, Debug)]
pub struct Inputs(Vec<Input>);

impl Inputs {
    /// Binds what was given to the arguments that it names, and makes up the others.
    pub fn new(function: Op, given: &Given, made_up: &MadeUp) -> Result<Self, InputError> {
        if given.takes_first_sample
            && let Some(first) = Samples::new(function, given)?.batches(made_up).next()
        {
            return Ok(first?.inputs);
        }
        let ports = argument_ports(function);
        let bound = given.bind(function, &ports)?;
        let mut room = made_up.memory;
        let input = |(index, argument): (usize, Value)| {
            let port = &ports[index];
            let make = || match bound[index].map(|named| &named.value) {
                None if port.is_bound => Ok(Input::new(Datum::None, InputOrigin::Bound)),
                None => made_up.input(function, index, argument, None),
                Some(GivenValue::Shape(shape)) => made_up.input(function, index, argument, Some(shape)),
                Some(GivenValue::Data(data)) => data.to_input(argument.ty(), given.scaling),
            };
            let mut input = with_room(room, make).map_err(|cause| InputError::about(Some(&port.name), cause))?;
            if input.origin != InputOrigin::Given {
                room = room.saturating_sub(input.value.as_tensor().map_or(0, Tensor::bytes));
            }
            input.name.clone_from(&port.name);
            input.detail = input.detail.or_else(|| namesake(&bound[index]?.name, index, &ports));
            Ok(input)
        };
        function.arguments().enumerate().map(input).collect::<Result<_, _>>().map(Self)
    }

    /// Reads a file's path, or a literal such as `[1, 2]`, as a value of this type.
    pub fn parse(text: &str, ty: &Type) -> Result<Tensor, InputError> {
        let input = given::GivenData::read(None, text)?.to_input(ty, None);
        match input.map_err(|cause| InputError::about(None, cause))?.value {
            Datum::Tensor(tensor) => Ok(tensor),
            _ => unreachable!("given data is a tensor"),
        }
    }

    pub fn each(&self) -> &[Input] {
        &self.0
    }

    /// The arguments for a [`super::Machine`].
    pub fn values(&self) -> Vec<Datum> {
        self.0.iter().map(|input| input.value.clone()).collect()
    }
}

/// `arg1` is always a position, though a converter may have moved the argument that its signature calls so.
fn namesake(name: &str, index: usize, ports: &[Port]) -> Option<String> {
    position_named(name)
        .filter(|_| name.starts_with("arg") && !ports[index].own_names.iter().any(|own| own == name))?;
    let other = ports.iter().position(|port| port.own_names.first().is_some_and(|own| own == name))?;
    Some(format!("taken by position; the argument that the model itself calls {name} is at position {other}"))
}
