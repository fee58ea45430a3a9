//! What each column of the table says, and how it sorts. Knows no widget.

use mlirscope_core::analysis::review::{QuantEntry, RealRange, Review, Warning};
use mlirscope_core::ir::{Module, Op};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum QuantColumn {
    #[default]
    Line,
    Function,
    Value,
    Op,
    Layer,
    Storage,
    Scale,
    ZeroPoint,
    Real,
    Observed,
    Axis,
    Warnings,
}

use QuantColumn::{Axis, Function, Layer, Line, Observed, Real, Scale, Storage, Value, Warnings, ZeroPoint};

const ALL: [QuantColumn; 12] =
    [Line, Function, Value, QuantColumn::Op, Layer, Storage, Scale, ZeroPoint, Real, Observed, Axis, Warnings];

impl QuantColumn {
    /// Leaves out those that would say nothing of this module.
    pub(super) fn worth_showing(module: &Module, review: &Review) -> Vec<Self> {
        let entries = review.entries();
        let function = |entry: Option<&QuantEntry>| entry.map(|entry| module.op(entry.op).function());
        let says_something = |column: &Self| match column {
            Function => function(entries.first()) != function(entries.last()),
            Layer => entries.iter().step_by(entries.len() / 16 + 1).any(|entry| review.layer(module, entry).is_some()),
            Observed => entries.iter().any(|entry| entry.observed.is_some()),
            Axis => entries.iter().any(|entry| !entry.axes.is_empty()),
            Warnings => entries.iter().any(|entry| !warnings(module, review, entry).is_empty()),
            _ => true,
        };
        ALL.into_iter().filter(says_something).collect()
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Line => "Line",
            Function => "Function",
            Value => "Value",
            Self::Op => "Op",
            Layer => "Layer",
            Storage => "Storage",
            Scale => "Scale",
            ZeroPoint => "Zero point",
            Real => "Real range",
            Observed => "Observed",
            Axis => "Axis",
            Warnings => "Warnings",
        }
    }

    pub(super) fn width(self) -> f32 {
        match self {
            Line | Value => 52.0,
            ZeroPoint => 76.0,
            Function | Storage | Axis => 88.0,
            Real | Observed | Warnings => 132.0,
            Self::Op | Layer | Scale => 152.0,
        }
    }

    fn range(self, entry: &QuantEntry) -> Option<RealRange> {
        match self {
            Scale => entry.scale,
            ZeroPoint => entry.zero_point,
            Real => entry.real,
            Observed => entry.observed,
            _ => None,
        }
    }

    pub(super) fn text(self, module: &Module, review: &Review, entry: &QuantEntry) -> String {
        let op = module.op(entry.op);
        let prefixed = |sigil: char, name: &str| if name.is_empty() { String::new() } else { format!("{sigil}{name}") };
        match self {
            Line => op.line().to_string(),
            Function => prefixed('@', op.function().and_then(Op::symbol_name).unwrap_or_default()),
            Value => prefixed('%', &module.value(entry.value).name()),
            Self::Op => entry.origin(module).to_owned(),
            Layer => review.layer(module, entry).unwrap_or_default(),
            Storage => entry.storage.clone(),
            Scale | ZeroPoint | Real | Observed => self.range(entry).map(|range| range.to_string()).unwrap_or_default(),
            Axis if entry.axes.is_empty() => String::new(),
            Axis => {
                let axes: Vec<String> = entry.axes.iter().map(usize::to_string).collect();
                format!("{} · {} scales", axes.join(", "), entry.scales)
            }
            Warnings => {
                let labels: Vec<_> =
                    warnings(module, review, entry).iter().map(|warning| warning.kind.label()).collect();
                labels.join(", ")
            }
        }
    }

    /// What is amiss in this cell.
    pub(super) fn concern(self, module: &Module, review: &Review, entry: &QuantEntry) -> Option<String> {
        match self {
            Observed if entry.clips() => Some("Calibration saw values that this type cannot hold.".to_owned()),
            Warnings => {
                let messages: Vec<_> =
                    warnings(module, review, entry).iter().map(|warning| &*warning.message).collect();
                (!messages.is_empty()).then(|| messages.join("\n"))
            }
            _ => None,
        }
    }

    /// Scales and zero points sort by their greatest, ranges by their width, and `%9` before `%10`. Blanks have none.
    fn sort_key(self, module: &Module, review: &Review, entry: &QuantEntry) -> Option<(f64, String)> {
        let number = match self {
            Line => entry.op.index() as f64,
            Scale | ZeroPoint => self.range(entry)?.max,
            Real | Observed => self.range(entry).map(|range| range.max - range.min)?,
            Axis => *entry.axes.first()? as f64,
            Function | Value | Self::Op | Layer | Storage | Warnings => {
                let text = Some(self.text(module, review, entry)).filter(|text| !text.is_empty())?;
                return Some((if self == Value { text.len() as f64 } else { 0.0 }, text));
            }
        };
        Some((number, String::new()))
    }
}

fn warnings<'r>(module: &Module, review: &'r Review, entry: &QuantEntry) -> &'r [Warning] {
    module.value(entry.value).producer().map_or(&[], |op| review.warnings_at(op.id()))
}

/// The entries that hold every word of `filter` in some column, sorted. Blanks come last either way.
pub(super) fn arranged(
    module: &Module,
    review: &Review,
    filter: &str,
    by: QuantColumn,
    descending: bool,
) -> Vec<usize> {
    let words: Vec<String> = filter.split_whitespace().map(str::to_lowercase).collect();
    let matches = |entry: &QuantEntry| {
        words
            .iter()
            .all(|word| ALL.iter().any(|column| column.text(module, review, entry).to_lowercase().contains(word)))
    };
    let mut rows: Vec<_> = (review.entries().iter().enumerate().filter(|(_, entry)| matches(entry)))
        .map(|(row, entry)| (by.sort_key(module, review, entry), row))
        .collect();
    rows.sort_by(|(a, _), (b, _)| match (a, b) {
        (Some(a), Some(b)) => {
            let order = a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
            if descending { order.reverse() } else { order }
        }
        _ => a.is_none().cmp(&b.is_none()),
    });
    rows.into_iter().map(|(_, row)| row).collect()
}
