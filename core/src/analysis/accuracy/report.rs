//! A comparison as CSV and as JSON.

use std::io;

use serde::Serialize;

use super::causes::Harm;
use super::{Caveat, Column, Comparison, Cure, CureOutcome, Mix, MixCost, OutputMatches, TensorError};
use crate::analysis::contrast::{Deviation, PairedBy};
use crate::escaping::inert;
use crate::eval::Precision;
use crate::ir::Op;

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
    effect: Option<f64>,
    harm: Option<Harm>,
    why: Option<String>,
    zeroed: Option<f64>,
    clipped: Option<f64>,
    added: Option<Figures>,
    inherited: Option<Figures>,
    total: Option<Figures>,
}

#[derive(Serialize)]
struct OutputRecord {
    cosine: Option<f64>,
    top1_agreement: Option<f64>,
    #[serde(flatten)]
    figures: Figures,
}

fn output_records(outputs: &OutputMatches) -> Vec<Option<OutputRecord>> {
    let record = |it: super::OutputMatch| OutputRecord {
        cosine: it.cosine(),
        top1_agreement: it.top1_agreement(),
        figures: it.deviation.into(),
    };
    outputs.each.iter().map(|output| output.map(record)).collect()
}

#[derive(Serialize)]
struct MixRecord {
    #[serde(flatten)]
    price: MixCost,
    cost: f64,
    samples: usize,
    cosine: f64,
    outputs: Vec<Option<OutputRecord>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<Vec<String>>,
}

impl MixRecord {
    fn new(Mix { cost, outputs, .. }: &Mix, names: Option<Vec<String>>) -> Self {
        let cosine = outputs.similarity();
        Self {
            price: *cost,
            cost: cost.total(),
            samples: outputs.samples,
            cosine,
            outputs: output_records(outputs),
            names,
        }
    }
}

#[derive(Serialize)]
struct CureRecord {
    target: f64,
    outcome: CureOutcome,
    #[serde(flatten)]
    chosen: MixRecord,
    curve: Vec<MixRecord>,
}

#[derive(Serialize)]
struct AccuracyReport<'a> {
    entry: Option<&'a str>,
    samples: usize,
    precision: Option<Precision>,
    caveats: &'a [Caveat],
    outputs: Vec<Option<OutputRecord>>,
    in_float: Option<MixRecord>,
    keep_float: Option<CureRecord>,
    tensors: Vec<TensorRecord<'a>>,
}

impl Comparison {
    /// The name of a row's op, or `argument`.
    pub fn op_name(&self, row: &TensorError) -> &str {
        self.quantized().value(row.value).producer().map_or("argument", Op::name)
    }

    /// The name in the location of a row's value, or else in that of its twin.
    pub fn layer_name(&self, row: &TensorError) -> Option<String> {
        let twin = || Some(self.float()?.op(row.twin?.0)).filter(|op| !op.is_function())?.layer_name();
        self.quantized().value(row.value).layer_name().or_else(twin)
    }

    fn record(&self, row: &TensorError) -> TensorRecord<'_> {
        let op = self.quantized().op(row.op);
        TensorRecord {
            function: op.function().and_then(Op::symbol_name),
            value: format!("%{}", self.quantized().value(row.value).name()),
            op: self.op_name(row),
            line: op.line(),
            name: self.layer_name(row),
            float_line: self.float().zip(row.twin).map(|(float, (twin, _))| float.op(twin).line()),
            paired_by: row.twin.map(|(_, by)| by),
            effect: row.effect.map(|effect| effect.min(HUGE)),
            harm: row.cause.map(|cause| cause.harm),
            why: self.why(row),
            zeroed: Column::Zeroed.figure(row),
            clipped: Column::Clipped.figure(row),
            added: row.added.map(Figures::from),
            inherited: row.inherited.map(Figures::from),
            total: row.total.map(Figures::from),
        }
    }

    /// For JSON, which has no infinity: `sqnr_db` is `null` where `rmse` is 0.
    pub fn report(&self, tried: Option<&Mix>, cure: Option<&Cure>) -> impl Serialize + '_ {
        let named = |mix: &Mix| MixRecord::new(mix, Some(self.denylist(mix).names));
        AccuracyReport {
            entry: self.rig.entry().symbol_name(),
            samples: self.outputs.samples,
            precision: self.precision(),
            caveats: &self.caveats,
            outputs: output_records(&self.outputs),
            in_float: tried.map(named),
            keep_float: cure.map(|cure| CureRecord {
                target: cure.target,
                outcome: cure.outcome,
                chosen: named(&cure.chosen),
                curve: cure.curve.iter().map(|mix| MixRecord::new(mix, None)).collect(),
            }),
            tensors: self.rows.iter().map(|row| self.record(row)).collect(),
        }
    }

    /// A header and every row, with numbers in full. `made_up` says whether they rest on made-up values.
    pub fn write_csv(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        let named = ["function", "value", "op", "line", "name", "float_line", "clipped"].map(str::to_owned);
        let figures = |part| ["sqnr_db", "max_error", "rmse", "rmse_over_scale"].map(|name| format!("{part}_{name}"));
        let figures = ["added", "inherited", "total"].into_iter().flat_map(figures);
        csv.write_record(
            named.into_iter().chain(figures).chain(["made_up", "effect", "zeroed", "why"].map(str::to_owned)),
        )?;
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
            let why = record.why.unwrap_or_default();
            cells.extend([is_made_up.to_string(), number(record.effect), number(record.zeroed), inert(&why)]);
            csv.write_record(cells)?;
        }
        csv.flush()
    }
}
