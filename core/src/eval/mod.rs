//! The steppable machine. It knows how to run regions, calls and tasks, and no op's meaning.
//!
//! ```
//! use mlirscope_core::eval::{Given, Inputs, MadeUp, Machine, Program, Settings};
//!
//! let module = mlirscope_core::syntax::parse_text(
//!     "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }",
//! )?;
//! let program = Program::new(module.into());
//! let entry = program.entry(None)?;
//! let inputs = Inputs::new(entry, &Given::default(), &MadeUp::default())?;
//! let mut machine = Machine::new(&program, entry.id(), inputs.values(), Settings::default());
//! let results = machine.run(&Default::default(), &mut ())?;
//! assert_eq!(results[0].as_tensor().unwrap().shape(), [2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod constants;
mod entry_buffers;
mod execute;
mod inputs;
mod machine;
mod mixture;
mod non_finite;
mod observer;
mod obstacles;
mod precision;
mod program;
mod session;
mod settings;
mod startup;
mod task;

pub use inputs::{Given, Input, InputError, InputOrigin, Inputs, MadeUp};
pub(crate) use inputs::{Samples, cast, fit};
pub(crate) use machine::drive::LARGE;
pub use machine::{Machine, StackFrame};
pub(crate) use mixture::Mixture;
pub use non_finite::{NonFinite, NonFiniteKind};
pub use observer::{Event, Observer, Trace};
pub use obstacles::Obstacle;
pub use precision::Precision;
pub use program::Program;
pub use session::{Command, History, HistoryEntry, OpState, Pause, RunSnapshot, Session};
pub use settings::{Limit, Limits, Settings, Stop, StopKind};

pub use crate::dialects::op::{
    BufferId, BufferState, BufferView, Datum, Note, NoteKind, Resource, ResourceId, Variant,
};
