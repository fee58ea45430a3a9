//! A set of ops in float as the converter's `denylisted_nodes`, and a search's outcome in words.

use std::io;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outputs::cosine_text;
use super::{Comparison, Cure, CureOutcome, Mix, OutputMatch, percent};
use crate::escaping::is_unsafe;
use crate::ir::{Op, OpId};
use crate::wording::counted;

/// A cosine that is good enough may hide a top-1 agreement below this.
const AGREEING: f64 = 0.9;

pub struct Denylist {
    /// Each op's first output tensor, as the float model calls it.
    pub names: Vec<String>,
    /// The ops that have no name which a line can hold.
    pub unnamed: Vec<OpId>,
}

impl Denylist {
    pub fn write(&self, out: &mut dyn io::Write) -> io::Result<()> {
        self.names.iter().try_for_each(|name| writeln!(out, "{name}"))
    }

    /// What must be said if the list lacks some ops.
    pub fn shortfall(&self) -> Option<String> {
        let count = counted(self.unnamed.len(), "op");
        (!self.unnamed.is_empty()).then(|| format!("the list lacks {count} without a layer name"))
    }
}

/// The converter gives the name of a model's output to the dequantize op after it, and numbers the op's own.
fn own_name(op: Op) -> Option<String> {
    let name = op.layer_name()?;
    let is_stem =
        |stem: &String| name.strip_prefix(stem).is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()));
    let casts = op.result(0)?.uses().filter(|used| used.op.is_quantization_cast());
    casts.filter_map(|used| used.op.layer_name()).find(is_stem).or(Some(name))
}

impl Comparison {
    pub fn denylist(&self, mix: &Mix) -> Denylist {
        let twins: FxHashMap<OpId, OpId> = self.rows.iter().filter_map(|row| Some((row.op, row.twin?.0))).collect();
        let mut list = Denylist { names: Vec::new(), unnamed: Vec::new() };
        let mut seen = FxHashSet::default();
        for op in mix.ops.iter().map(|&op| self.quantized().op(op)) {
            let twin = self.float().zip(twins.get(&op.id())).map(|(float, &twin)| float.op(twin));
            let name = twin.filter(|twin| twin.name() == op.name()).and_then(Op::layer_name).or_else(|| own_name(op));
            match name.filter(|name| !name.is_empty() && !name.contains(is_unsafe)) {
                Some(name) => list.names.extend(seen.insert(name.clone()).then_some(name)),
                None => list.unnamed.push(op.id()),
            }
        }
        list
    }
}

impl Cure {
    pub fn verdict(&self) -> String {
        let Self { target, chosen, .. } = self;
        let cosine = cosine_text(chosen.outputs.similarity());
        match self.outcome {
            CureOutcome::NotNeeded => {
                let agreement =
                    chosen.outputs.worst().and_then(OutputMatch::top1_agreement).filter(|&it| it < AGREEING);
                let doubt =
                    agreement.map(|it| format!(" Yet top-1 agrees on only {}; try a higher target.", percent(it)));
                format!(
                    "Nothing needs to be in float: the cosine is {cosine}, and the target {target}.{}",
                    doubt.unwrap_or_default()
                )
            }
            CureOutcome::Reached => {
                format!("The target of {target} is reached with {} in float.", counted(chosen.cost.ops, "op"))
            }
            CureOutcome::Unreachable => format!(
                "The target of {target} cannot be reached: with every op in float the cosine is {cosine}. What is left \
                 is the rounding of the inputs and outputs, or a difference between the two models."
            ),
        }
    }
}
