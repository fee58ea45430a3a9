//! What a reviewer of a quantized model looks for: every quantized value, and the usual mistakes.
//! It reads types and attributes only, and evaluates nothing.

mod casts;
mod ranges;
mod scales;
mod table;
#[cfg(test)]
mod tests;

pub use ranges::RealRange;
pub use table::QuantEntry;

use crate::ir::{Module, Op, OpId};
use crate::ops::LayerNamer;

/// The quantized and observed values of a module, and its warnings. Takes time linear in the module.
#[derive(Clone, Debug, Default)]
pub struct Review {
    entries: Vec<QuantEntry>,
    warnings: Vec<Warning>,
    namer: LayerNamer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub op: OpId,
    pub kind: WarningKind,
    /// One sentence, with the figures.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WarningKind {
    /// An op computes in float between a dequantize and a quantize.
    StrandedFloat,
    /// A conversion undoes the one before it, or does nothing.
    RedundantPair,
    /// A bias scale is not the input scale times the weight scale.
    BiasScale,
    /// An op that only moves or picks stored integers has another scale or zero point on its result.
    ChangedScale,
}

impl WarningKind {
    /// A few words, for a badge or a legend.
    pub fn label(self) -> &'static str {
        match self {
            Self::StrandedFloat => "stranded float",
            Self::RedundantPair => "redundant pair",
            Self::BiasScale => "bias scale",
            Self::ChangedScale => "scale changed",
        }
    }
}

impl Review {
    pub fn of(module: &Module) -> Self {
        let entries = table::entries(module);
        let mut warnings = Vec::new();
        // A sketch wires old and new ops together, so its mismatches are no one's mistake.
        if !entries.is_empty() && !module.is_sketch() {
            let mut warn = |op: Op, kind, message| warnings.push(Warning { op: op.id(), kind, message });
            casts::check(module, &mut warn);
            module.ops().for_each(|op| scales::check(op, &mut warn));
        }
        warnings.sort_by_key(|warning| (warning.op, warning.kind));
        let namer = if entries.is_empty() { LayerNamer::default() } else { LayerNamer::new(module) };
        Self { entries, warnings, namer }
    }

    /// The name of an entry's layer, shortened.
    pub fn layer(&self, module: &Module, entry: &QuantEntry) -> Option<String> {
        self.namer.of_value(module.value(entry.value))
    }

    /// In source order.
    pub fn entries(&self) -> &[QuantEntry] {
        &self.entries
    }

    /// In source order.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub fn warnings_at(&self, op: OpId) -> &[Warning] {
        let rest = &self.warnings[self.warnings.partition_point(|warning| warning.op < op)..];
        &rest[..rest.partition_point(|warning| warning.op == op)]
    }
}

type Warn<'a> = &'a mut dyn FnMut(Op, WarningKind, String);

/// Five significant digits, without trailing zeros.
fn figure(number: f64) -> String {
    let rounded: f64 = format!("{number:.4e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}
