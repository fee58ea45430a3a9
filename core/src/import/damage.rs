//! What is wrong with a binary file, and where.

use std::borrow::Cow;

use crate::source::ByteRange;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at byte {at}: {cause}")]
pub(crate) struct Damage {
    /// Counts from the start of the file.
    pub at: u64,
    pub cause: String,
}

impl Damage {
    pub(crate) fn new(at: u64, cause: impl ToString) -> Self {
        Self { at, cause: cause.to_string() }
    }

    /// Fails if the file has changed.
    pub(crate) fn read(bytes: &ByteRange) -> Result<Cow<'_, [u8]>, Self> {
        bytes.read().map_err(|cause| Self::new(bytes.start(), cause))
    }

    /// Says what was being read.
    pub(crate) fn within(self, part: impl std::fmt::Display) -> Self {
        Self { cause: format!("{part}: {}", self.cause), ..self }
    }
}
