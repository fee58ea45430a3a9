//! One entry for each quantized or observed value, and the table as CSV.

use std::io;

use super::{RealRange, Review};
use crate::escaping::inert;
use crate::ir::{Definition, Granularity, Module, Op, OpId, QuantType, Value, ValueId};

/// A value with a quantized type, or a float whose range was recorded.
#[derive(Clone, Debug, PartialEq)]
pub struct QuantEntry {
    pub value: ValueId,
    /// The op that defines it, owns it as an argument or, if it is undefined, first uses it.
    pub op: OpId,
    /// Such as `i8`, with the stored range if that is narrow: `i8<-127:127>`. For a float, its type.
    pub storage: String,
    /// The least and the greatest of the type's scales. Only a uniform type has these three.
    pub scale: Option<RealRange>,
    pub zero_point: Option<RealRange>,
    pub real: Option<RealRange>,
    /// How many scales there are, and the axes along which they vary.
    pub scales: usize,
    pub axes: Vec<usize>,
    pub observed: Option<RealRange>,
}

impl QuantEntry {
    /// Whether calibration saw values more than a step outside what the type can hold.
    pub fn clips(&self) -> bool {
        let (Some(real), Some(observed), Some(scale)) = (self.real, self.observed, self.scale) else { return false };
        observed.min < real.min - scale.max || observed.max > real.max + scale.max
    }

    fn of(value: Value) -> Option<Self> {
        let storage = match value.ty().quant() {
            Some(QuantType::Uniform(uniform)) => Some(&uniform.storage),
            Some(QuantType::Any { storage, .. }) => Some(storage),
            _ => RealRange::stated(value).map(|_| None)?,
        };
        let storage = match (storage, value.ty().quant()) {
            (Some(storage), _) if i128::from(storage.max) - i128::from(storage.min) + 1 < 1 << storage.bits.min(64) => {
                format!("{}<{}:{}>", storage.name, storage.min, storage.max)
            }
            (Some(storage), _) => storage.name.to_string(),
            (None, Some(QuantType::Calibrated { expressed, .. })) => expressed.name().to_owned(),
            (None, _) => value.ty().element().text().to_owned(),
        };
        let op = value.owner().or_else(|| Some(value.uses().next()?.op))?;
        let uniform = value.ty().uniform();
        Some(Self {
            value: value.id(),
            op: op.id(),
            storage,
            scale: uniform.map(|uniform| RealRange::around(uniform.scales.iter().copied())),
            zero_point: uniform.map(|uniform| RealRange::around(uniform.zero_points.iter().map(|&point| point as f64))),
            real: uniform.map(RealRange::of_type),
            scales: uniform.map_or(0, |uniform| uniform.scales.len()),
            axes: match uniform.map(|uniform| &uniform.granularity) {
                Some(Granularity::PerAxis(axis)) => vec![*axis],
                Some(Granularity::SubChannel { blocks, .. }) => blocks.iter().map(|block| block.0).collect(),
                _ => Vec::new(),
            },
            observed: RealRange::observed(value),
        })
    }

    /// The name of the op whose result it is, or else `argument` or `undefined`.
    pub fn origin<'m>(&self, module: &'m Module) -> &'m str {
        match module.value(self.value).definition() {
            Definition::Result(op, _) => op.name(),
            Definition::Argument(..) => "argument",
            Definition::Undefined => "undefined",
        }
    }
}

pub(super) fn entries(module: &Module) -> Vec<QuantEntry> {
    let mut entries: Vec<QuantEntry> = module.values().filter_map(QuantEntry::of).collect();
    entries.sort_by_key(|entry| entry.op);
    entries
}

const HEADER: &str = "function,value,op,line,name,storage,axis,scales,scale_min,scale_max,zero_point_min,\
    zero_point_max,real_min,real_max,observed_min,observed_max,warnings";

impl Review {
    /// Writes a header and a row for each of `entries`, with numbers in full. `module` is the one reviewed.
    pub fn write_csv<'a>(
        &self,
        module: &Module,
        entries: impl IntoIterator<Item = &'a QuantEntry>,
        out: &mut dyn io::Write,
    ) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(HEADER.split(','))?;
        for entry in entries {
            csv.write_record(self.row(module, entry))?;
        }
        csv.flush()
    }

    fn row(&self, module: &Module, entry: &QuantEntry) -> Vec<String> {
        let op = module.op(entry.op);
        let value = module.value(entry.value);
        let warnings = value.producer().map_or(&[][..], |op| self.warnings_at(op.id()));
        let mut row = vec![
            inert(op.function().and_then(Op::symbol_name).unwrap_or_default()),
            Some(value.name()).filter(|name| !name.is_empty()).map(|name| format!("%{name}")).unwrap_or_default(),
            inert(entry.origin(module)),
            op.line().to_string(),
            inert(&value.layer_name().unwrap_or_default()),
            inert(&entry.storage),
            entry.axes.iter().map(usize::to_string).collect::<Vec<_>>().join(" "),
            entry.scales.to_string(),
        ];
        for range in [entry.scale, entry.zero_point, entry.real, entry.observed] {
            row.extend(range.map(|range| [range.min, range.max].map(|end| end.to_string())).unwrap_or_default());
        }
        row.push(warnings.iter().map(|warning| warning.kind.label()).collect::<Vec<_>>().join(" and "));
        row
    }
}
