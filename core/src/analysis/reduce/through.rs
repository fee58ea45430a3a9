//! Shrinks the earlier snapshot for as long as the user's compiler still makes something of it that differs.

use std::sync::Arc;

use super::ReduceError;
use super::failure::gist;
use super::pair::{NAMES, ReducedPair, entry_inputs, reduce_pair, start_on};
use super::shrink::{Trying, Workbench, shrink};
use crate::analysis::bisect::{BisectOptions, Culprit};
use crate::analysis::slice::{Rewrite, Slice};
use crate::eval::Event;
use crate::ir::Module;
use crate::tensor::Tensor;
use crate::{Progress, import};

struct Compiler<'a> {
    workbench: Workbench<'a>,
    culprit: &'a Culprit,
    options: &'a BisectOptions,
    progress: &'a Progress,
}

impl Compiler<'_> {
    /// A module with what the compiler makes of it, if that differs; else why not.
    fn pair(&self, before: &Module, inputs: &[(String, Tensor)]) -> Result<Result<ReducedPair, String>, ReduceError> {
        let run = self.workbench.run(before)?;
        if !run.status.success() {
            return Ok(Err(format!("it fails: {}", gist(&run))));
        }
        let after = match import::from_bytes(NAMES[1], run.out) {
            Ok(after) => after,
            Err(cause) => return Ok(Err(format!("its output {cause}"))),
        };
        let pair = ReducedPair::of([before.source(), &after], inputs, self.culprit, self.options, self.progress)?;
        Ok(pair.ok_or_else(|| "what it prints gives the same results, or cannot be run".into()))
    }

    /// What flows into a slice of the earlier module of `last`.
    fn inputs(&self, slice: &Slice<'_>, last: &ReducedPair) -> Result<Vec<(String, Tensor)>, ReduceError> {
        let module = last.culprit.diff.before();
        let is_own = |event: &Event<'_>| slice.ops.last() == Some(&event.op.id());
        let start = start_on(module, last.culprit.runs[0].0, &last.inputs, self.options);
        let visit = start.map(|start| slice.visit(&start, &is_own, self.progress)).transpose()?.flatten();
        Ok(visit.map(|visit| slice.inputs(&visit)).unwrap_or_default())
    }
}

/// The tool must run the faulty pass on the file that it is given, and print the result.
pub fn reduce_through(
    culprit: &Culprit,
    options: &BisectOptions,
    trying: &Trying,
    progress: &Progress,
) -> Result<ReducedPair, ReduceError> {
    let quiet = &progress.unseen();
    let compiler = Compiler { workbench: Workbench::new(trying, NAMES[0], quiet)?, culprit, options, progress: quiet };
    let cut = reduce_pair(culprit, options, quiet)?;
    let mut best = match compiler.pair(cut.culprit.diff.before(), &cut.inputs)? {
        Ok(pair) => pair,
        Err(_) => {
            let whole = Rewrite::new(culprit.diff.before()).whole(NAMES[0])?.module;
            let program = trying.tool.program().to_owned();
            compiler.pair(&whole, &entry_inputs(culprit))?.map_err(|why| ReduceError::NotByTheTool { program, why })?
        }
    };
    let start = best.culprit.diff.before().clone();
    let mut still_differs = |smaller: &Arc<Module>, slice: Option<&Slice<'_>>| {
        let inputs = slice.map_or_else(|| Ok(best.inputs.clone()), |slice| compiler.inputs(slice, &best))?;
        Ok(compiler.pair(smaller, &inputs)?.map(|pair| best = pair).is_ok())
    };
    let (_, effort) = shrink(start, &trying.tool, &mut still_differs, progress)?;
    Ok(ReducedPair { effort: Some(effort), ..best })
}
