//! A comparison, and what to keep in float, for a person.

use mlirscope_core::analysis::accuracy::{
    CaveatKind, Column, Comparison, Cure, CureOutcome, Mix, OutputMatches, TensorError, cosine_text, percent,
};
use mlirscope_core::wording::{counted, short_number};

use crate::cli::Terminal;

/// How many rows get their sentence.
const MOST_EXPLAINED: usize = 5;
/// In characters, for a cosine of 1.
const BAR_WIDTH: f64 = 30.0;

fn print_outputs(outputs: &OutputMatches, terminal: &mut Terminal) {
    for (index, output) in outputs.each.iter().enumerate() {
        let figures =
            output.map(|output| format!("{output}, largest error {}", short_number(output.deviation.largest)));
        terminal.line(format_args!("  out{index}  {}", figures.as_deref().unwrap_or("could not be compared")));
    }
}

/// Every column but the last is aligned to the right.
fn print_table(table: &[Vec<String>], terminal: &mut Terminal) {
    let width = |column: usize| table.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table[0].len() - 1).map(width).collect();
    terminal.line("");
    for cells in table {
        let figures: String = cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  ")).collect();
        terminal.line(format!("  {figures}{}", cells[widths.len()]).trim_end());
    }
}

pub(super) fn print(comparison: &Comparison, top: usize, terminal: &mut Terminal) {
    let module = comparison.quantized();
    let rows = comparison.rows();
    let against = comparison.float().map_or("itself in float", |float| float.source().name());
    let precision = comparison.precision().map(|precision| format!(" in {precision}")).unwrap_or_default();
    let samples = counted(comparison.outputs().samples, "sample");
    terminal.line(format_args!("{}{precision} against {against}, on {samples}", module.source().name()));
    for caveat in comparison.caveats().iter().filter(|caveat| caveat.kind == CaveatKind::SameWeights) {
        terminal.line(format_args!("  note: {}", caveat.message));
    }
    print_outputs(comparison.outputs(), terminal);
    let title = |row: &TensorError| {
        let name = comparison.layer_name(row).unwrap_or_default();
        format!("%{} {} {name}", module.value(row.value).name(), comparison.op_name(row)).trim_end().to_owned()
    };
    let cells = |row: &TensorError| -> Vec<String> {
        let figures = Column::MAIN.iter().map(|it| it.text(row) + if it.warns(row) { "!" } else { " " });
        figures.chain([module.op(row.op).line().to_string(), title(row)]).collect()
    };
    let titles =
        Column::MAIN.iter().map(|column| format!("{} ", column.title())).chain(["Line".into(), "Tensor".into()]);
    print_table(&Vec::from_iter([titles.collect()].into_iter().chain(rows.iter().take(top).map(cells))), terminal);
    if rows.len() > top {
        terminal.line(format_args!("  … and {} more; --top, --csv and --json list them", rows.len() - top));
    }
    let ranked_by = comparison.ranked_by();
    terminal.line("");
    terminal.line(format_args!("Worst first. {}: {}", ranked_by.title(), ranked_by.meaning()));
    if ranked_by == Column::Effect {
        terminal.line("An op that only suffers from its input stands after the op that gave it.");
    }
    for (row, why) in rows.iter().take(top).filter_map(|row| Some((row, comparison.why(row)?))).take(MOST_EXPLAINED) {
        terminal.line(format_args!("  {}", title(row)));
        terminal.line(format_args!("    {why}"));
    }
}

pub(super) fn print_mix(mix: &Mix, terminal: &mut Terminal) {
    terminal.line("");
    terminal.line(format_args!("In float: {}", mix.cost));
    print_outputs(&mix.outputs, terminal);
}

pub(super) fn print_cure(cure: &Cure, terminal: &mut Terminal) {
    if cure.outcome != CureOutcome::NotNeeded {
        let mut mixes: Vec<&Mix> = cure.curve.iter().filter(|mix| mix.ops != cure.chosen.ops).collect();
        mixes.insert(mixes.partition_point(|mix| mix.cost.total() < cure.chosen.cost.total()), &cure.chosen);
        let cells = |mix: &&Mix| {
            let cosine = mix.outputs.similarity();
            let bar = "█".repeat((cosine.max(0.0) * BAR_WIDTH) as usize);
            let is_cheapest = cure.outcome == CureOutcome::Reached && mix.ops == cure.chosen.ops;
            let bar = bar + if is_cheapest { " ← cheapest" } else { "" };
            vec![percent(mix.cost.total()), mix.cost.to_string(), cosine_text(cosine), bar]
        };
        let titles = ["Cost", "In float", "Cosine", ""].map(str::to_owned).into();
        print_table(&Vec::from_iter([titles].into_iter().chain(mixes.iter().map(cells))), terminal);
        terminal.line("  Cost is the share of the ops in float, plus the share by which the weights grow.");
        print_mix(&cure.chosen, terminal);
    }
    terminal.line("");
    terminal.line(cure.verdict());
}
