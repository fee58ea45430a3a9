//! A verification as JSON.

use serde_json::{Value as Json, json};

use super::{CheckVerdict, DeviceFinding, ErrorSign, TensorCheck, Verification};
use crate::analysis::contrast::Deviation;
use crate::ir::OpId;

impl CheckVerdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Wrong => "wrong",
            Self::Input => "input",
            Self::Unchecked(_) => "unchecked",
        }
    }
}

impl ErrorSign {
    fn name(&self) -> &'static str {
        match self {
            Self::NotFinite(_) => "not-finite",
            Self::Overflow(_) => "overflow",
            Self::Constant(_) => "constant",
            Self::Transposed { .. } => "transposed",
            Self::Scaled(_) => "scaled",
            Self::Shifted(_) => "shifted",
            Self::ShiftedByChannel => "shifted-by-channel",
            Self::ScaledByChannel => "scaled-by-channel",
            Self::Unclamped => "unclamped",
            Self::Only { .. } => "some-indices",
            Self::Border(_) => "border",
            Self::Slight => "slight",
        }
    }
}

impl Verification {
    pub fn report(&self) -> Json {
        // JSON has no infinity: `largest` is null for a difference in shape or in NaNs.
        let error = |it: Deviation| json!({"largest": it.largest, "steps": it.steps});
        let op = |&op: &OpId| {
            let op = self.module.op(op);
            json!({"op": op.name(), "name": op.layer_name(), "line": op.line()})
        };
        let tensor = |check: &TensorCheck| {
            let reason = if let CheckVerdict::Unchecked(why) = &check.verdict { Some(self.reason(why)) } else { None };
            json!({
                "captured": check.key, "op": self.op_name(check), "name": self.layer_name(check),
                "value": self.module.value(check.value).name(), "line": self.module.op(check.op).line(),
                "verdict": check.verdict.name(), "reason": reason, "alone": check.is_alone,
                "error": check.own.map(error), "total_error": check.total.map(error),
            })
        };
        let culprit = |it: &DeviceFinding| {
            let check = &self.checks[it.check];
            let at = self.module.op(it.op);
            let name = at.layer_name().filter(|_| it.op != self.entry).or_else(|| self.layer_name(check));
            let axes = it.axes.iter().map(|axis| json!({"axis": axis.axis, "name": axis.name, "wrong": axis.counts}));
            json!({
                "op": self.op_name(check), "name": name, "line": at.line(), "value": self.module.value(it.value).name(),
                "captured": check.key, "message": self.headline().1, "notes": self.sentences(it),
                "error": error(it.wrong.deviation), "wrong": it.wrong.deviation.outliers, "count": it.wrong.actual.len(),
                "signs": it.signs.iter().map(ErrorSign::name).collect::<Vec<_>>(),
                "stretch": it.stretch.iter().map(op).collect::<Vec<_>>(), "axes": axes.collect::<Vec<_>>(),
            })
        };
        json!({
            "culprit": self.culprit.as_ref().map(culprit),
            "unpaired": self.unpaired.iter().map(|it| &it.key).collect::<Vec<_>>(),
            "unchecked": self.unchecked_ops.iter().map(op).collect::<Vec<_>>(),
            "tensors": self.checks.iter().map(tensor).collect::<Vec<_>>(),
            "precision": self.precision().name(),
            "notes": self.closing(),
        })
    }
}
