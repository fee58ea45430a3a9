//! The reproducer of a device's wrong tensor.

use super::extracts::command;
use super::{Arrays, Illustration, Provenance, Reproducer, ReproducerKind};
use crate::Progress;
use crate::analysis::slice::{ExtractError, RunStart, extract};
use crate::analysis::verify::{Capture, DeviceFinding, Verification, VerifyOptions, verify};
use crate::eval::{Given, Program, Settings};
use crate::view::scene::Overlay;

const CAPTURE: &str = "device.npz";
const BACK_TO_TFLITE: &str = "To run it on a device, make a .tflite of model.mlir with read_mlir and write_flatbuffer, \
    from litert_converter.tools.model_utils.";

/// A run of the model in which the ops that may be at fault take what they took on the device.
fn as_on_the_device(found: &Verification, finding: &DeviceFinding, options: &VerifyOptions) -> RunStart {
    let mut arguments = found.arguments.clone();
    let mut settings = Settings { limits: options.limits, ..Settings::default() };
    for (value, tensor) in &finding.starts {
        match found.module.op(found.entry).arguments().position(|argument| argument.id() == *value) {
            Some(index) => arguments[index] = tensor.clone().into(),
            None => _ = settings.supplied.insert(*value, tensor.clone().into()),
        }
    }
    RunStart { program: Program::new(found.module.clone()), entry: found.entry, arguments, settings }
}

fn flags(options: &VerifyOptions) -> Vec<String> {
    let usual = VerifyOptions::default();
    let precision = options.precision.map(|it| it.name()).filter(|&name| name != "f32");
    let given = [
        ("--against", Some(CAPTURE.into())),
        ("--precision", precision.map(String::from)),
        ("--steps", (options.steps != usual.steps).then(|| options.steps.to_string())),
        ("--rtol", options.relative.map(|it| it.to_string())),
    ];
    given.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
}

impl Reproducer {
    /// The ops since the nearest captured tensors, with the device's operands and the device's result.
    pub fn of_device(
        found: &Verification,
        finding: &DeviceFinding,
        options: &VerifyOptions,
        progress: &Progress,
    ) -> Result<Self, ExtractError> {
        let whole = &found.module;
        let start = as_on_the_device(found, finding, options);
        let part = extract(whole, &finding.stretch, Some(&start), None, progress)?;
        let wrong = whole.value(finding.value).unwrapped();
        let result = part.results.iter().position(|&result| whole.value(result).unwrapped() == wrong);
        let captured = vec![(format!("out{}", result.ok_or(ExtractError::Empty)?), finding.wrong.actual.clone())];
        let options = VerifyOptions {
            entry: None,
            inputs: Given::of_tensors(&part.inputs),
            precision: Some(found.precision()),
            channels_first: false,
            ..options.clone()
        };
        let again =
            verify(&Program::new(part.excerpt.module.clone()), &Capture::of_tensors(&captured), &options, progress);
        progress.report(1, 1)?;
        let again = again.ok().filter(|again| again.culprit.is_some());
        let overlay = again.as_ref().map(|again| Overlay::of_verification(again, CAPTURE));
        let shown = part.excerpt.copy_of(finding.op).map(|op| op.id());
        let illustration = Illustration::new(&part.excerpt.module, overlay, shown);
        let flags = flags(&options);
        let commands = vec![command("verify", &part, None, &Vec::from_iter(flags.iter().map(String::as_str)))];
        let provenance = Provenance { name: whole.source().name().into(), has_given_inputs: true };
        let mut reproducer = Self::of_extract(part, whole, None, provenance);
        reproducer.arrays.push(Arrays { file: CAPTURE, about: "what the device gave", tensors: captured });
        reproducer
            .caveats
            .extend(again.is_none().then(|| "By itself, the device's result passes for rounding.".into()));
        if whole.root().attr("tfl.schema_version").is_some() {
            reproducer.caveats.push(BACK_TO_TFLITE.into());
        }
        Ok(Self {
            kind: ReproducerKind::Device,
            title: "A device gives a wrong tensor",
            finding: [found.sentences(finding), finding.wrong.lines()].concat(),
            commands,
            illustration,
            ..reproducer
        })
    }
}
