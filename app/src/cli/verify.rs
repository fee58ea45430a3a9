//! `mlirscope verify`: the first op at which another runtime's tensors go wrong.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use mlirscope_core::analysis::verify::{
    Capture, CheckVerdict, ErrorSign, TensorCheck, Verification, VerifyError, VerifyOptions, verify,
};

use mlirscope_core::files;
use mlirscope_core::ir::FloatKind;
use mlirscope_core::report::{Illustration, Reproducer, ReproducerKind};
use mlirscope_core::view::graph::{BoxKey, View, ViewScope};
use mlirscope_core::view::scene::Overlay;

use super::evaluation::{EntryArgs, GivenArgs, LimitArgs, explain, explain_input, tolerance};

use super::picture::{Style, draw, picture_output};
use super::reproducer::ReproducerArgs;
use super::{CommandOutcome, Failure, Terminal};

/// Rows of each list in the report; `--all` and JSON have the rest.
const MOST_LISTED: usize = 10;

const EXAMPLES: &str = "\
Examples:
  mlirscope verify model.tflite --against device.npz              the capture has the inputs too
  mlirscope verify model.tflite --against dump/ --inputs in.npz   a folder of .npy or raw .bin files
  mlirscope verify model.tflite --against out0.bin --inputs in.npz --precision f16
  mlirscope verify model.tflite --against device.npz -o fault.png --crop
  mlirscope verify model.tflite --against device.npz --reproducer bug/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The model that the device ran
    file: PathBuf,
    /// The device's tensors: an .npz or safetensors file, or .npy or raw .bin files or a folder of them, named by tensor
    /// name, TFLite index, SSA name or outN
    #[arg(long, value_name = "CAPTURE", required = true)]
    against: Vec<PathBuf>,
    #[command(flatten)]
    entry: EntryArgs,
    #[command(flatten)]
    inputs: GivenArgs,
    /// What the device computes floats in [default: what its values show, else f32]
    #[arg(long, value_name = "TYPE", value_parser = precision())]
    precision: Option<FloatKind>,
    /// How many steps one op may move a quantized result
    #[arg(long, value_name = "X", default_value_t = VerifyOptions::default().steps, value_parser = tolerance)]
    steps: f64,
    /// How far one op may move a float, as a share of its size [default: 1e-4 for f32, 6 roundings for narrower types]
    #[arg(long, value_name = "X", value_parser = tolerance)]
    rtol: Option<f64>,
    /// The capture has NCHW where the model has NHWC, and its files do not show that
    #[arg(long)]
    channels_first: bool,
    #[command(flatten)]
    limits: LimitArgs,
    /// List every captured tensor
    #[arg(long)]
    all: bool,
    /// Draw the model with each op's verdict; the extension picks png or svg
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Draw only the ops that may be at fault, and their neighbours
    #[arg(long, requires = "output")]
    crop: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    reproducer: ReproducerArgs,
    /// Print JSON instead of a report
    #[arg(long)]
    json: bool,
}

fn precision() -> impl TypedValueParser<Value = FloatKind> {
    let named =
        |name: String| VerifyOptions::PRECISIONS.into_iter().find(|kind| kind.name() == name).ok_or("no such type");
    PossibleValuesParser::new(VerifyOptions::PRECISIONS.map(FloatKind::name)).try_map(named)
}

fn list(title: &str, rows: Vec<String>, most: usize, terminal: &mut Terminal) {
    if !rows.is_empty() {
        terminal.line(format_args!("\n{title}"));
    }
    terminal.list(rows.into_iter(), most, "--all");
}

fn print(found: &Verification, all: bool, terminal: &mut Terminal) {
    terminal.line(found.headline().1);
    if let Some(culprit) = &found.culprit {
        terminal.line(format_args!(
            "  {}, line {}",
            found.short_name(&found.checks[culprit.check]),
            found.module.op(culprit.op).line()
        ));
        found.sentences(culprit).iter().for_each(|sentence| terminal.line(sentence));
        culprit.wrong.lines().iter().for_each(|line| terminal.line(line));
    }
    let most = if all { usize::MAX } else { MOST_LISTED };
    let what = |check: &TensorCheck| format!("{} {}", found.op_name(check), found.short_name(check));
    let row = |check: &TensorCheck| {
        let [own, total] = [check.own, check.total].map(|it| it.map_or("–".into(), |error| error.to_string()));
        let line = found.module.op(check.op).line();
        format!("{:9}  {own:>24}  {total:>24}  {line:>5}  {}", check.verdict.name(), what(check))
    };
    let shown: Vec<String> =
        found.checks.iter().filter(|it| all || it.verdict == CheckVerdict::Wrong).map(row).collect();
    if all || shown.len() > 1 {
        list(
            &format!("  {:9}  {:>24}  {:>24}  {:>5}  Tensor", "Verdict", "Own error", "In all", "Line"),
            shown,
            most,
            terminal,
        );
    }
    let unchecked = |check: &TensorCheck| match &check.verdict {
        CheckVerdict::Unchecked(why) => Some(format!("{}: {}", what(check), found.reason(why))),
        _ => None,
    };
    list("Not checked:", found.checks.iter().filter_map(unchecked).collect(), most, terminal);
    list("Not paired:", found.unpaired.iter().map(|it| format!("{}: {}", it.key, it.reason)).collect(), most, terminal);
    terminal.line("");
    found.closing().iter().for_each(|sentence| terminal.line(sentence));
    for sign in found.culprit.iter().flat_map(|culprit| &culprit.signs) {
        match sign {
            ErrorSign::Slight => terminal.note("note: --precision gives the device's precision"),
            ErrorSign::Transposed { has_channels_first: true } => {
                terminal.note("note: --channels-first reads the capture so")
            }
            _ => {}
        }
    }
}

fn illustration(found: &Verification, args: &Args) -> Illustration {
    let mut view = View::default();
    let fault = found.culprit.as_ref().map(|culprit| BoxKey::of_value(found.module.value(culprit.value)));
    if let Some(culprit) = found.culprit.as_ref().filter(|_| args.crop) {
        let before = culprit.starts.iter().map(|(value, _)| BoxKey::of_value(found.module.value(*value)));
        let after = found.module.value(culprit.value).uses().map(|used| used.op.id());
        let ops = culprit.stretch.iter().copied().chain(after).map(BoxKey::of_op);
        view.scope = ViewScope::Selection(before.chain(ops).chain(fault).collect());
    }

    let capture = args.against[0].file_name().unwrap_or_default().to_string_lossy();
    let overlay = Overlay::of_verification(found, &capture);
    Illustration::new(&found.module, Some(overlay), fault.map(BoxKey::op)).in_view(view)
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let outputs = Vec::from_iter(args.output.as_deref().map(picture_output).transpose()?);
    let inputs = [vec![args.file.clone()], args.against.clone(), args.inputs.files()].concat();
    files::check_outputs(&outputs, &inputs)?;
    let folder = args.reproducer.check(ReproducerKind::Device, inputs)?;
    let program = args.entry.open(&args.file, terminal)?;
    let options = VerifyOptions {
        entry: args.entry.name.clone(),
        inputs: args.inputs.given()?,
        precision: args.precision,
        steps: args.steps,
        relative: args.rtol,
        channels_first: args.channels_first,
        limits: args.limits.limits(),
    };
    let found = Capture::open(&args.against, options.limits.memory)
        .and_then(|capture| {
            terminal.with_progress("Verifying", |progress| verify(&program, &capture, &options, progress))
        })
        .map_err(|cause| match cause {
            VerifyError::Stopped { stop, .. } => explain(&program, &stop),
            VerifyError::Inputs(cause) => explain_input(&cause),
            VerifyError::PastMemoryLimit(_) => format!("{cause}; raise it with --max-memory"),
            cause => cause.to_string(),
        })?;
    if args.json {
        terminal.json(&found.report());
    } else {
        print(&found, args.all, terminal);
    }
    if let Some(path) = &args.output {
        draw(&illustration(&found, &args), path, &args.style, terminal)?;
    }
    match (folder, found.culprit.as_ref().filter(|culprit| !culprit.stretch.is_empty())) {
        (None, _) => {}
        (Some(folder), None) => folder.note_unwritten("no op is blamed", terminal),
        (Some(folder), Some(culprit)) => {
            let made = terminal.with_progress("Extracting", |it| Reproducer::of_device(&found, culprit, &options, it));
            folder.write(&made?, terminal)?;
        }
    }
    if found.lacks_inputs() {
        terminal.note("note: --inputs gives the inputs that the device ran on");
    }
    match () {
        _ if found.culprit.is_some() => Ok(CommandOutcome::Finding),
        _ if found.is_conclusive() => Ok(CommandOutcome::Clean),
        _ => Err("no tensor that the device computed could be checked".into()),
    }
}
