//! The reproducers that come of reducing.

use std::path::Path;

use super::{Arrays, Illustration, Provenance, Reproducer, ReproducerKind};
use crate::analysis::bisect::{BisectOptions, Culprit};
use crate::analysis::contrast::Tolerances;
use crate::analysis::dump::Dump;
use crate::analysis::reduce::{Effort, ReducedFailure, ReducedPair, working_ops};
use crate::ir::{Module, Op};
use crate::ops::LayerNamer;
use crate::wording::{clipped, counted};

/// Of what a tool said, a report quotes so many lines, and so much of each.
const MOST_QUOTED: (usize, usize) = (15, 200);

/// Such as `tfl.add (block_2/add)`.
pub(super) fn op_title(op: Op<'_>) -> String {
    op.name().to_owned() + &LayerNamer::new(op.module()).of_op(op).map(|name| format!(" ({name})")).unwrap_or_default()
}

pub(super) fn shrinkage(from: &Module, to: &Module) -> String {
    format!("{} of {}", working_ops(to), counted(working_ops(from), "op"))
}

fn effort_caveats(effort: &Effort) -> impl Iterator<Item = String> {
    let stopped = format!("It was stopped after {} tries, and may shrink further.", effort.tries);
    let late =
        format!("{} of the {} tries were stopped at the time limit, and taken to pass.", effort.timeouts, effort.tries);
    effort.is_interrupted.then_some(stopped).into_iter().chain((effort.timeouts > 0).then_some(late))
}

/// The flags for those that are not the usual ones.
fn tolerance_flags(tolerances: Tolerances) -> String {
    let each = |it: Tolerances| [("rtol", it.relative), ("atol", it.absolute), ("steps", it.steps)];
    let own = each(tolerances).into_iter().zip(each(Tolerances::default())).filter(|(own, usual)| own != usual);
    own.map(|((flag, value), _)| format!(" --{flag} {value}")).collect()
}

impl Reproducer {
    /// `culprit` is what bisecting the dump found with these options.
    pub fn of_pair(pair: ReducedPair, dump: &Dump, culprit: &Culprit, options: &BisectOptions) -> Self {
        let provenance = Provenance { name: dump.name().into(), has_given_inputs: !options.given.is_empty() };
        let small = &pair.culprit;
        let author = culprit.author.map(|author| &dump.snapshots()[author]);
        let pass = author.map_or("one that printed nothing", |it| it.title());
        let flag = author.and_then(|it| it.argument.as_ref()).map(|it| format!(" ({it})")).unwrap_or_default();
        let wrong = if pair.effort.is_some() { small } else { culprit };
        let snapshots = format!("snapshots {} and {}", culprit.reference + 1, culprit.snapshot + 1);
        let facts = vec![
            ("Pass", format!("{pass}{flag}")),
            ("Op", op_title(wrong.diff.after().op(wrong.op))),
            ("From", format!("{}, {snapshots}", provenance.short_name())),
            ("Kept", shrinkage(culprit.diff.before(), small.diff.before())),
        ];
        let mut finding = small.sentences(&pair.dump);
        finding.extend(small.differences.iter().map(|difference| format!("  {difference}")));
        finding.extend(small.wrong_value().into_iter().flat_map(|value| value.lines()));
        let mut commands = vec![format!(
            "mlirscope bisect before.mlir after.mlir --inputs inputs.npz{}",
            tolerance_flags(options.tolerances)
        )];
        let caveats = match &pair.effort {
            Some(effort) => {
                commands.insert(0, format!("{} > after.mlir", effort.tool.line_for(Path::new("before.mlir"))));
                let drift = "The tool made after.mlir. This may be another of its faults than the one in the dump.";
                effort_caveats(effort).chain([drift.to_owned()]).collect()
            }
            None => {
                let cut = "Both modules are cut from the dump. The pass has not been run on before.mlir.";
                culprit.doubts_on_the_pass().into_iter().chain([cut.into()]).collect()
            }
        };
        Self {
            kind: ReproducerKind::Pair,
            title: "A pass changes the results",
            facts,
            finding,
            caveats,
            commands,
            modules: vec![small.diff.before().clone(), small.diff.after().clone()],
            illustration: Illustration::of_culprit(small, pass),
            arrays: vec![Arrays {
                file: "inputs.npz",
                about: "the inputs on which the two differ",
                tensors: pair.inputs,
            }],
            provenance,
        }
    }

    /// `whole` is the module that was reduced.
    pub fn of_failure(failure: ReducedFailure, whole: &Module) -> Self {
        let provenance = Provenance { name: whole.source().name().into(), has_given_inputs: false };
        let mut facts = vec![("Tool", failure.effort.tool.to_string()), ("Ends with", failure.status.to_string())];
        facts.extend(failure.complaint.map(|line| ("Says", line)));
        facts.extend([("From", provenance.short_name()), ("Kept", shrinkage(whole, &failure.module))]);
        Self {
            kind: ReproducerKind::Failure,
            title: "A tool fails on a module",
            facts,
            finding: failure.said.lines().take(MOST_QUOTED.0).map(|line| clipped(line, MOST_QUOTED.1)).collect(),
            caveats: effort_caveats(&failure.effort).collect(),
            commands: vec![failure.effort.tool.line_for(Path::new(failure.module.source().name()))],
            illustration: Illustration::new(&failure.module, None, None),
            modules: vec![failure.module],
            arrays: Vec::new(),
            provenance,
        }
    }
}
