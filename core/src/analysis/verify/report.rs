//! A verification in words, for the command line and the window alike.

use super::naming::results_of;
use super::reading::Form;
use super::{CheckVerdict, DeviceFinding, ErrorSign, Obstruction, TensorCheck, UnpairedReason, Verification};
use crate::analysis::bisect::Tone;
use crate::analysis::contrast::events::is_constant;
use crate::ir::{FloatKind, OpId};
use crate::ops::{argument_ports, listed};
use crate::wording::{counted, grouped, short_number};

const FORMS: [(Form, &str); 10] = [
    (Form::RawF16, "as f16"),
    (Form::RawBf16, "as bf16"),
    (Form::RawI32, "as i32"),
    (Form::StoredAsFloats, "as stored integers, though saved as floats"),
    (Form::OtherSign, "with the other sign, and so moved by 128"),
    (Form::SameBits, "as the same bits with the other sign"),
    (Form::Reshaped, "in the model's shape"),
    (Form::Padded, "with padding cut off"),
    (Form::ChannelsFirst, "as having the channels first (NCHW)"),
    (Form::ChannelsLast, "as having the channels last (NHWC)"),
];

impl std::fmt::Display for UnpairedReason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoSuchTensor => f.write_str("the model has no tensor of this name or number"),
            Self::Ambiguous(count) => write!(f, "{count} values have this name; use the index or the SSA name"),
            Self::Stale => {
                f.write_str("later tensors were not computed from it, so the device seems never to write it")
            }
            Self::Twice => f.write_str("the capture has this tensor under another name too, which was used"),
        }
    }
}

impl ErrorSign {
    fn sentence(&self, finding: &DeviceFinding) -> String {
        match self {
            Self::NotFinite(count) => format!("The device has NaN or infinity in {}.", counted(*count, "element")),
            Self::Overflow(kind) => format!("The right values there are too large for {}.", kind.name()),
            Self::Constant(value) => {
                format!("Every element is {}: the device may never have written this tensor.", short_number(*value))
            }
            Self::Transposed { has_channels_first } => format!(
                "The values are right, but have the channels {}: the op or the capture has the wrong layout.",
                if *has_channels_first { "first (NCHW)" } else { "last (NHWC)" }
            ),
            Self::Scaled(factor) if (factor + 1.0).abs() < 0.05 => {
                "The values have the wrong sign, as when the operands of a subtraction are swapped.".into()
            }
            Self::Scaled(factor) => {
                format!("The values are {factor:.4} times the right ones, as with a wrong scale.")
            }
            Self::Shifted(by) => match finding.wrong.expected.quant().map(|it| &it.scales[..]) {
                Some([step]) => {
                    format!("The values are all off by {:.1} steps, as with a wrong zero point.", by / step)
                }
                _ => format!("The values are all off by {}.", short_number(*by)),
            },
            Self::ShiftedByChannel => {
                "Each channel is off by a constant of its own, as with a wrong bias or input zero point.".into()
            }
            Self::ScaledByChannel => {
                "Each channel is off by a factor of its own, as with wrong per-channel scales.".into()
            }
            Self::Unclamped => {
                "Only values that should have been clamped are wrong, as when an activation is left out.".into()
            }
            Self::Only { axis, indices } => {
                let numbers = listed(&indices.iter().map(ToString::to_string).collect::<Vec<_>>());
                let plural = if indices.len() == 1 { "" } else { "s" };
                match finding.axes.iter().find(|it| it.axis == *axis).and_then(|it| it.name).filter(|_| *axis > 0) {
                    Some(name) => format!("The errors lie only in {name}{plural} {numbers}."),
                    None => format!("The errors lie only at {numbers} along axis {axis}."),
                }
            }
            Self::Border(edges) => {
                let named = ["top", "bottom", "left", "right"].into_iter().zip(edges).filter(|edge| *edge.1);
                let named: Vec<&str> = named.map(|edge| edge.0).collect();
                let which = if named.len() == 4 { String::new() } else { format!(" ({})", named.join(", ")) };
                format!("The errors lie only on the border{which}, as with wrong padding.")
            }
            Self::Slight => {
                "The errors are small and everywhere. If the device computes in f16, tf32 or bf16, give that as its precision."
                    .into()
            }
        }
    }
}

impl Verification {
    /// The tensor's whole name in the model, if it has one.
    pub fn layer_name(&self, check: &TensorCheck) -> Option<String> {
        let value = self.module.value(check.value);
        let position = || self.entry().arguments().position(|argument| argument == value);
        value.layer_name().or_else(|| Some(argument_ports(self.entry()).swap_remove(position()?).name))
    }

    /// The same, or else its SSA name.
    pub fn name(&self, check: &TensorCheck) -> String {
        self.layer_name(check).unwrap_or_else(|| format!("%{}", self.module.value(check.value).name()))
    }

    /// The same, as the graph shortens it.
    pub fn short_name(&self, check: &TensorCheck) -> String {
        self.namer.of_value(self.module.value(check.value)).unwrap_or_else(|| self.name(check))
    }

    /// Such as `tfl.add`, or `input`.
    pub fn op_name(&self, check: &TensorCheck) -> &str {
        if check.op == self.entry { "input" } else { self.module.op(check.op).name() }
    }

    fn place(&self, op: OpId) -> String {
        let op = self.module.op(op);
        let layer = self.namer.of_op(op).map(|name| format!(" {name}"));
        format!("{}{} (line {})", op.name(), layer.unwrap_or_default(), op.line())
    }

    /// The captured results of ops that were compared. Inputs and constants say nothing of what the device computes.
    fn compared(&self) -> impl Iterator<Item = &TensorCheck> {
        let is_computed = |check: &&TensorCheck| check.op != self.entry && !is_constant(self.module.value(check.value));
        self.checks
            .iter()
            .filter(|check| matches!(check.verdict, CheckVerdict::Agrees | CheckVerdict::Wrong))
            .filter(is_computed)
    }

    /// Whether anything was compared that could have been wrong.
    pub fn is_conclusive(&self) -> bool {
        self.culprit.is_some() || self.compared().next().is_some()
    }

    pub fn headline(&self) -> (Tone, String) {
        let Some(culprit) = &self.culprit else {
            let has_gaps = !self.unchecked_ops.is_empty() || !self.unpaired.is_empty();
            return match () {
                _ if !self.is_conclusive() => (Tone::Doubtful, "Nothing could be checked".into()),
                _ if has_gaps => (Tone::Doubtful, "No fault in what could be checked".into()),
                _ => (Tone::Good, "The device agrees with the model, but for rounding".into()),
            };
        };
        let op = self.module.op(culprit.op);
        let text = match culprit.stretch.len() {
            0 => "The device was given another input".into(),
            _ if op.is_constant() => "The device has other weights".into(),
            _ if self.is_breakdown => format!("The device's NaN or infinity begins at {}", op.name()),
            1 => format!("The device goes wrong at {}", op.name()),
            count => format!("The device goes wrong within {}, up to {}", counted(count, "op"), op.name()),
        };
        (Tone::Bad, text)
    }

    /// Why a tensor has no verdict.
    pub fn reason(&self, obstruction: &Obstruction) -> String {
        match obstruction {
            Obstruction::MissingInput => format!("it depends on {}, which was not given", listed(&self.missing_inputs)),
            Obstruction::CannotRun(op, cause) => format!("{} cannot be run: {cause}", self.place(*op)),
            Obstruction::MadeUp(op) => format!("the values of {} are random or left out", self.place(*op)),
            Obstruction::NotReached => "the run did not come there".into(),
            Obstruction::Drowned => "it is far off, but rounding can do as much here; capture tensors before it".into(),
        }
    }

    /// What a wrong tensor says of its cause.
    pub fn sentences(&self, finding: &DeviceFinding) -> Vec<String> {
        let mut sentences: Vec<String> = finding.signs.iter().map(|sign| sign.sentence(finding)).collect();
        if self.checks[finding.check].verdict != CheckVerdict::Wrong {
            return sentences;
        }
        if self.is_breakdown {
            sentences.push(
                "No op is wrong on its own operands, but rounding or overflow leaves a result not finite.".into(),
            );
        }
        if let [first, .., _] = finding.stretch[..] {
            let middle = finding.stretch[(finding.stretch.len() - 1) / 2];
            sentences.push(format!(
                "Nothing was captured from {} up to here, so any of these {} may be at fault. To narrow it down, capture %{}, the result of {}.",
                self.place(first),
                counted(finding.stretch.len(), "op"),
                self.module.op(middle).result(0).map(|value| value.name()).unwrap_or_default(),
                self.place(middle)
            ));
        }
        sentences
    }

    fn results(&self) -> impl Iterator<Item = (usize, &TensorCheck)> {
        let results = results_of(self.entry()).into_iter().enumerate();
        results.filter_map(|(index, value)| Some((index, &self.checks[self.place_of(value.id())?])))
    }

    /// What was checked, what was not, and what was assumed.
    pub fn closing(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let compared = self.compared().count();
        let in_stretches = self.compared().filter(|check| !check.is_alone).count();
        let wrong = self.wrong().count();
        match in_stretches {
            _ if compared == 0 => {}
            0 => lines.push(format!("Checked {}, each on the device's own operands.", counted(compared, "tensor"))),
            _ => lines.push(format!(
                "Checked {}, {} of them across ops that were not captured, where a fault as small as their rounding passes.",
                counted(compared, "tensor"),
                grouped(in_stretches)
            )),
        }
        if wrong > 1 {
            lines.push(format!("Wrong too, and not because of the first: {}.", counted(wrong - 1, "later tensor")));
        }
        if let Some(&first) = self.unchecked_ops.first() {
            lines.push(format!(
                "Not checked: {}, from {}.",
                counted(self.unchecked_ops.len(), "op"),
                self.place(first)
            ));
        }
        let off = self.results().filter_map(|(index, check)| Some((index, check.total?)));
        if let Some((index, total)) =
            off.min_by(|a, b| a.1.sqnr().total_cmp(&b.1.sqnr())).filter(|it| it.1.largest > 0.0)
        {
            let is_rounding = self.culprit.is_none() && self.unchecked_ops.is_empty();
            let why = if is_rounding { ", which is rounding that has added up" } else { "" };
            lines.push(format!("In all, out{index} differs from the model's own by up to {total}{why}."));
        }
        match (self.rounded, self.precision()) {
            (_, FloatKind::F32) => {}
            (None, kind) => lines.push(format!("Floats may round as {} does.", kind.name())),
            (Some(count), kind) => lines.push(format!(
                "Floats may round as {0} does, since the capture has {1} rounded to {0}.",
                kind.name(),
                counted(count, "tensor")
            )),
        }
        for (form, how) in FORMS {
            let count = self.checks.iter().filter(|check| check.has_form(form)).count();
            lines.extend((count > 0).then(|| format!("Read {} {how}.", counted(count, "tensor"))));
        }
        if self.has_state {
            lines.push("The model keeps state, so the capture must be from the device's first run.".into());
        }
        lines.extend(self.input_details.iter().cloned());
        lines
    }
}
