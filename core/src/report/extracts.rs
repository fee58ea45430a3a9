//! The reproducers that are ops of one model, with the values of one run.

use std::sync::Arc;

use super::reductions::{op_title, shrinkage};
use super::{Arrays, Illustration, Provenance, Reproducer, ReproducerKind};
use crate::Progress;
use crate::analysis::slice::{Extract, ExtractError, RunStart, extract};
use crate::eval::{Datum, Event, NonFinite};
use crate::ir::{Module, OpId};
use crate::ops::{self, listed};
use crate::tensor::Tensor;
use crate::tool::shell_line;
use crate::view::graph::{BoxKey, Graph};
use crate::view::scene::Overlay;

const MOST_LISTED: usize = 8;

fn value_lines(tensors: &[(String, Tensor)]) -> Vec<String> {
    let line = |(name, tensor): &(String, Tensor)| format!("{name}: {} {tensor}", tensor.type_text());
    let rest = (tensors.len() > MOST_LISTED).then(|| format!("… and {} more", tensors.len() - MOST_LISTED));
    tensors.iter().take(MOST_LISTED).map(line).chain(rest).collect()
}

/// `mlirscope VERB model.mlir` on its inputs, in the precision of `start`.
pub(super) fn command(verb: &str, part: &Extract, start: Option<&RunStart>, more: &[&str]) -> String {
    let module = &part.excerpt.module;
    let mut words = vec!["mlirscope", verb, module.source().name(), "--inputs", "inputs.npz"];
    if !ops::find_entry(module, None).is_ok_and(|usual| usual.id() == part.entry) {
        words.extend(["--entry", module.op(part.entry).symbol_name().unwrap_or_default()]);
    }
    let precision = start.and_then(|start| start.program.precision());
    let half = precision.map(|it| it.half.to_string());
    words.extend(half.iter().flat_map(|half| ["--precision", half]));
    words.extend(precision.filter(|it| it.narrow_accumulators).map(|_| "--narrow-accumulators"));
    shell_line(words.into_iter().chain(more.iter().copied()))
}

/// Two ops, and those on the ways from the one to the other.
fn between(module: &Arc<Module>, [first, last]: [OpId; 2]) -> Vec<OpId> {
    let mut ops = vec![first, last];
    if first != last {
        let graph = Graph::new(module.clone());
        let ahead = graph.descendants(&[BoxKey::of_op(first)]);
        let behind = graph.ancestors(&[BoxKey::of_op(last)]).into_iter();
        ops.extend(behind.filter(|key| ahead.binary_search(key).is_ok()).filter_map(BoxKey::as_op));
    }
    ops
}

impl Reproducer {
    /// `whole` is the model, and `start` the run of it that the values are from.
    pub fn of_extract(part: Extract, whole: &Module, start: Option<&RunStart>, provenance: Provenance) -> Self {
        let module = &part.excerpt.module;
        let computing = part.chosen.iter().map(|&op| whole.op(op).unwrapped()).filter(|op| !op.is_constant());
        let mut names: Vec<String> = computing.clone().map(|op| op.name().to_owned()).collect();
        names.sort();
        names.dedup();
        let ops = match computing.take(2).collect::<Vec<_>>()[..] {
            [only] => ("Op", format!("{}, line {}", op_title(only), only.line())),
            _ => ("Ops", listed(&names)),
        };
        let facts = [ops, ("From", provenance.short_name()), ("Kept", shrinkage(whole, module))];
        let commands = vec![command("run", &part, start, &["--outputs", "found.npz"])];
        let finding = [value_lines(&part.inputs), value_lines(&part.expected)].concat();
        let mut arrays = vec![Arrays { file: "inputs.npz", about: "what flowed into the ops", tensors: part.inputs }];
        let expected = Arrays { file: "expected.npz", about: "what they gave", tensors: part.expected };
        arrays.extend(Some(expected).filter(|it| !it.tensors.is_empty()));
        Self {
            kind: ReproducerKind::Extract,
            title: "A part of a model",
            facts: facts.into_iter().filter(|(_, value)| !value.is_empty()).collect(),
            finding,
            caveats: part.caveats.iter().map(ToString::to_string).collect(),
            commands,
            modules: vec![module.clone()],
            arrays,
            illustration: Illustration::new(module, None, None),
            provenance,
        }
    }

    /// The op at which a NaN or an infinity began, with those through which it became a NaN.
    pub fn of_non_finite(
        beginning: &NonFinite,
        start: &RunStart,
        provenance: Provenance,
        progress: &Progress,
    ) -> Result<Self, ExtractError> {
        let whole = start.program.module();
        let ends = beginning.ends(whole);
        let chosen = between(whole, ends);
        let goes_wrong = |event: &Event<'_>| {
            let is_an_end = |&op: &OpId| event.op.contains(op) && !whole.op(op).is_constant();
            ends.iter().any(is_an_end) && !event.results.iter().all(Datum::is_finite)
        };
        let part = extract(whole, &chosen, Some(start), Some(&goes_wrong), progress)?;
        let (alone, _) = part.start(Some(start))?;
        let found = NonFinite::find(&alone.program, alone.entry, alone.arguments, alone.settings, progress);
        progress.report(1, 1)?;
        let found = found.ok().flatten();
        let commands = vec![command("run", &part, Some(start), &[])];
        let mut overlay = Overlay::new("Where it began");
        found.iter().for_each(|found| overlay.mark_beginning(found));
        let illustration = Illustration::new(&part.excerpt.module, Some(overlay), found.as_ref().map(|it| it.op));
        let mut finding = vec![format!("In the model: {}", beginning.sentences(&start.program))];
        finding.extend(found.as_ref().map(|found| format!("Here: {}", found.sentences(&alone.program))));
        let mut reproducer = Self::of_extract(part, whole, Some(start), provenance);
        reproducer.arrays.truncate(1);
        reproducer.finding.splice(..0, finding);
        reproducer.caveats.extend(found.is_none().then(|| "By themselves, the ops give finite results.".into()));
        reproducer.facts.extend(start.program.precision().map(|precision| ("Precision", precision.to_string())));
        let title = "A model gives a NaN or an infinity";
        Ok(Self { kind: ReproducerKind::NonFinite, title, commands, illustration, ..reproducer })
    }
}
