//! How a sentence refers to an op or a value.

use crate::ir::{Op, Value};

impl Op<'_> {
    /// Such as `stablehlo.add at line 12`.
    pub fn mention(self) -> String {
        format!("{} at line {}", self.name(), self.line())
    }
}

impl Value<'_> {
    /// Its layer's name, or else such as `%12`.
    pub fn mention(self) -> String {
        self.layer_name().unwrap_or_else(|| format!("%{}", self.name()))
    }
}
