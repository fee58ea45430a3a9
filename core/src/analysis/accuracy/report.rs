//! A comparison as a table for people, as CSV and as JSON.

use std::io;

use serde::Serialize;

use super::{Caveat, Comparison, TensorError};
use crate::analysis::contrast::{Deviation, PairedBy};
use crate::analysis::review::{RealRange, inert};
use crate::ir::Op;

/// A figure that every row may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Added,
    Inherited,
    Total,
    Largest,
    Steps,
    Clipped,
}

impl Column {
    pub const ALL: &[Self] = &[Self::Added, Self::Inherited, Self::Total, Self::Largest, Self::Steps, Self::Clipped];

    pub fn title(self) -> &'static str {
        ["Added", "Inherited", "Total", "Largest error", "RMSE/scale", "Clipped"][self as usize]
    }

    pub fn meaning(self) -> &'static str {
        [
            "SQNR against the float op on the same inputs: the error that this op adds. Lower is worse.",
            "SQNR of the error that came in with its inputs. Lower is worse.",
            "SQNR against the float model. Lower is worse.",
            "The largest difference that this op adds to one value.",
            "The RMS error that this op adds, in quantization steps. Rounding alone gives 0.29.",
            "The share of the float op's values that lie outside the type's range.",
        ][self as usize]
    }

    fn figure(self, row: &TensorError) -> Option<f64> {
        match self {
            Self::Added => Some(row.added?.sqnr()),
            Self::Inherited => Some(row.inherited?.sqnr()),
            Self::Total => Some(row.total?.sqnr()),
            Self::Largest => Some(row.added?.largest),
            Self::Steps => row.added?.rms_steps(),
            Self::Clipped => row.clipped,
        }
    }

    /// Grows as the row gets worse.
    pub fn badness(self, row: &TensorError) -> Option<f64> {
        let is_sqnr = matches!(self, Self::Added | Self::Inherited | Self::Total);
        self.figure(row).map(|figure| if is_sqnr { -figure } else { figure })
    }

    /// The row's figure, rounded for reading. `exact` is no error, and a dash is not measured.
    pub fn text(self, row: &TensorError) -> String {
        let Some(figure) = self.figure(row) else { return "–".into() };
        match self {
            Self::Added | Self::Inherited | Self::Total => decibels(figure),
            Self::Largest => {
                let rounded = format!("{figure:.2e}").parse().unwrap_or(figure);
                RealRange { min: rounded, max: rounded }.to_string()
            }
            Self::Steps => format!("{figure:.2}"),
            Self::Clipped if figure == 0.0 => "0%".into(),
            Self::Clipped if figure < 0.001 => "<0.1%".into(),
            Self::Clipped => format!("{:.1}%", figure * 100.0),
        }
    }
}

/// An SQNR, such as `38.2 dB`, or `exact`.
pub fn decibels(sqnr: f64) -> String {
    if sqnr == f64::INFINITY { "exact".into() } else { format!("{sqnr:.1} dB") }
}

/// Stands for an infinite error, which neither JSON nor a spreadsheet has a number for.
const HUGE: f64 = 1e308;

#[derive(Serialize)]
struct Figures {
    sqnr_db: f64,
    max_error: f64,
    rmse: f64,
    rmse_over_scale: Option<f64>,
    exact: bool,
}

impl From<Deviation> for Figures {
    fn from(deviation: Deviation) -> Self {
        Self {
            sqnr_db: deviation.sqnr().max(-HUGE),
            max_error: deviation.largest.min(HUGE),
            rmse: deviation.rmse().min(HUGE),
            rmse_over_scale: deviation.rms_steps().map(|steps| steps.min(HUGE)),
            exact: deviation.largest == 0.0,
        }
    }
}

#[derive(Serialize)]
struct TensorRecord<'a> {
    function: Option<&'a str>,
    value: String,
    op: &'a str,
    line: usize,
    name: Option<String>,
    float_line: Option<usize>,
    paired_by: Option<PairedBy>,
    clipped: Option<f64>,
    added: Option<Figures>,
    inherited: Option<Figures>,
    total: Option<Figures>,
}

#[derive(Serialize)]
struct AccuracyReport<'a> {
    entry: Option<&'a str>,
    caveats: &'a [Caveat],
    outputs: Vec<Option<Figures>>,
    tensors: Vec<TensorRecord<'a>>,
}

impl Comparison {
    /// The name of a row's op, or `argument`.
    pub fn op_name(&self, row: &TensorError) -> &str {
        self.quantized.value(row.value).producer().map_or("argument", Op::name)
    }

    /// The name in the location of a row's value, or else in that of its twin.
    pub fn layer_name(&self, row: &TensorError) -> Option<String> {
        let twin = || Some(self.float.as_ref()?.op(row.twin?.0)).filter(|op| !op.is_function())?.layer_name();
        self.quantized.value(row.value).layer_name().or_else(twin)
    }

    fn record(&self, row: &TensorError) -> TensorRecord<'_> {
        let op = self.quantized.op(row.op);
        TensorRecord {
            function: op.function().and_then(Op::symbol_name),
            value: format!("%{}", self.quantized.value(row.value).name()),
            op: self.op_name(row),
            line: op.line(),
            name: self.layer_name(row),
            float_line: self.float.as_ref().zip(row.twin).map(|(float, (twin, _))| float.op(twin).line()),
            paired_by: row.twin.map(|(_, by)| by),
            clipped: row.clipped,
            added: row.added.map(Figures::from),
            inherited: row.inherited.map(Figures::from),
            total: row.total.map(Figures::from),
        }
    }

    /// For JSON, which has no infinity: `sqnr_db` is `null` where `rmse` is 0.
    pub fn report(&self) -> impl Serialize + '_ {
        AccuracyReport {
            entry: self.quantized.op(self.entry).symbol_name(),
            caveats: &self.caveats,
            outputs: self.outputs.iter().map(|noise| noise.map(Figures::from)).collect(),
            tensors: self.rows.iter().map(|row| self.record(row)).collect(),
        }
    }

    /// A header and every row, with numbers in full. The last column says whether they rest on made-up values.
    pub fn write_csv(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        let named = ["function", "value", "op", "line", "name", "float_line", "clipped"].map(str::to_owned);
        let figures = |part| ["sqnr_db", "max_error", "rmse", "rmse_over_scale"].map(|name| format!("{part}_{name}"));
        let figures = ["added", "inherited", "total"].into_iter().flat_map(figures);
        csv.write_record(named.into_iter().chain(figures).chain(["made_up".to_owned()]))?;
        let is_made_up = self.caveats.iter().any(|caveat| caveat.kind == super::CaveatKind::MadeUp);
        let number = |number: Option<f64>| match number {
            Some(number) if number.abs() == HUGE => format!("{number:e}"),
            _ => number.map(|number| number.to_string()).unwrap_or_default(),
        };
        for record in self.rows.iter().map(|row| self.record(row)) {
            let mut cells = vec![
                inert(record.function.unwrap_or_default()),
                inert(&record.value),
                inert(record.op),
                record.line.to_string(),
                inert(&record.name.unwrap_or_default()),
                number(record.float_line.map(|line| line as f64)),
                number(record.clipped),
            ];
            for part in [record.added, record.inherited, record.total] {
                let each =
                    |part: Figures| [Some(part.sqnr_db), Some(part.max_error), Some(part.rmse), part.rmse_over_scale];
                cells.extend(part.map(each).unwrap_or_default().map(number));
            }
            cells.push(is_made_up.to_string());
            csv.write_record(cells)?;
        }
        csv.flush()
    }
}
