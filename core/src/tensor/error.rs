//! Why a computation gave no tensor, and the guard that refuses oversized ones before they are allocated.

use std::cell::Cell;

use super::{DType, count, shape_text};
use crate::ir::OpId;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The input is wrong: a shape, a type, an index.
    #[error("{0}")]
    Invalid(String),
    /// The input may be right, but we cannot compute it. Holds a noun phrase.
    #[error("no support for {0}")]
    Unsupported(String),
    #[error("{0} is past the memory limit")]
    TooLarge(String),
    /// The result is undefined, which does no harm until something depends on it.
    #[error("its result is undefined (poison): {0}")]
    Poison(String),
    /// Whatever the program does from here on is undefined.
    #[error("undefined behaviour: {0}")]
    UndefinedBehaviour(String),
    /// It needs a value that is unknown because of this op.
    #[error("it depends on an unknown value")]
    Unknown(OpId),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! invalid {
    ($($message:tt)*) => { $crate::tensor::Error::Invalid(format!($($message)*)) };
}

macro_rules! unsupported {
    ($($what:tt)*) => { $crate::tensor::Error::Unsupported(format!($($what)*)) };
}

macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::tensor::invalid!($($message)*));
        }
    };
}

pub(crate) use {ensure, invalid, unsupported};

thread_local! {
    /// Kernels are free functions, so the caller's remaining budget reaches them this way.
    static ROOM: Cell<usize> = const { Cell::new(u32::MAX as usize) };
}

/// Does `work` with [`room_for`] refusing anything over `bytes`.
pub(crate) fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let before = ROOM.replace(bytes);
    let result = work();
    ROOM.set(before);
    result
}

/// The element count of a tensor that may be allocated. Call it before allocating any size that the IR chose.
pub(crate) fn room_for(shape: &[usize], dtype: DType) -> Result<usize> {
    // An empty tensor with huge other sizes would still make loops over those sizes endless.
    let bound = shape.iter().fold(dtype.stored_bytes(), |bytes, &size| bytes.saturating_mul(size.max(1)));
    if bound > ROOM.get() {
        return Err(Error::TooLarge(format!("a tensor of {} {dtype}", shape_text(shape))));
    }
    Ok(count(shape))
}
