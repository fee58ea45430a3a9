//! The flags and messages shared by the subcommands that run a module.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use mlirscope_core::eval::{Given, InputError, Inputs, Limit, Limits, MadeUp, Precision, Program, Stop, StopKind};
use mlirscope_core::ir::Op;
use mlirscope_core::tensor::{Fill, Half, PixelScaling};

use super::input::{open_source, read_module};
use super::{Failure, Terminal};

#[derive(clap::Args)]
pub(super) struct EntryArgs {
    /// Which module of the file, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    module: usize,
    /// The function's name or exported name [default: @main, else the only public function]
    #[arg(long = "entry", value_name = "NAME")]
    pub(super) name: Option<String>,
}

impl EntryArgs {
    pub(super) fn open(&self, path: &Path, terminal: &mut Terminal) -> Result<Arc<Program>, Failure> {
        Ok(Program::new(read_module(&open_source(path)?, self.module, terminal)?.into()))
    }
}

#[derive(clap::Args)]
pub(super) struct GivenArgs {
    /// An .npz or safetensors file of arrays named as the arguments are, or arg0, arg1, …; or an .npy, PNG or JPEG for
    /// the first argument
    #[arg(long, value_name = "FILE")]
    pub(super) inputs: Option<PathBuf>,
    /// One argument, by its name or its position from 0, as a file or a literal such as `[1, 2]`
    #[arg(long, value_name = "NAME=VALUE", value_parser = named_value)]
    input: Vec<(String, String)>,
    /// What pixels become: a range such as 0..1, -1..1 or 0..255, imagenet, caffe, or MEAN/DEVIATION [default: 0..1
    /// for floats, else by the argument's type]
    #[arg(long, value_name = "HOW", allow_hyphen_values = true)]
    image_scale: Option<PixelScaling>,
}

#[derive(clap::Args)]
pub(super) struct InputArgs {
    #[command(flatten)]
    pub(super) given: GivenArgs,
    /// How to make up the inputs that are not given: random, zeros, ones or ramp [default: random]
    #[arg(long, value_name = "HOW")]
    pub(super) fill: Option<Fill>,
    /// The seed of random inputs
    #[arg(long, value_name = "N", default_value_t = MadeUp::default().seed)]
    seed: u64,
    /// The size of each dynamic dimension of a made-up input [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) dynamic_size: Option<usize>,
}

pub(super) fn named_value(pair: &str) -> Result<(String, String), &'static str> {
    let (name, value) = pair.split_once('=').ok_or("expected NAME=VALUE, such as 0=x.npy")?;
    Ok((name.into(), value.into()))
}

impl InputArgs {
    pub(super) fn given(&self) -> Result<Given, Failure> {
        self.given.given()
    }

    pub(super) fn made_up(&self, limits: &LimitArgs) -> MadeUp {
        MadeUp {
            fill: self.fill.unwrap_or_default(),
            seed: self.seed,
            dynamic_size: self.dynamic_size.unwrap_or(MadeUp::default().dynamic_size),
            memory: limits.limits().memory,
        }
    }

    /// A file of inputs must have them all, unless the rest are asked to be made up.
    pub(super) fn bind(&self, given: &Given, entry: Op, limits: &LimitArgs) -> Result<Inputs, Failure> {
        let bind = |given| Inputs::new(entry, given, &self.made_up(limits));
        let mut first = given.clone();
        first.takes_first_sample = true;
        let inputs = bind(given).map_err(|cause| {
            let are_samples = matches!(cause, InputError::Misfit { .. }) && bind(&first).is_ok();
            explain_input(&cause)
                + if are_samples { "; if it is a set of samples, --first-sample takes the first" } else { "" }
        })?;
        let lacking = inputs.each().iter().find(|input| input.is_made_up());
        if let (Some(path), Some(input), None) = (&self.given.inputs, lacking, self.fill) {
            let advice = "add it, or make it up with --fill random";
            return Err(format!("{} has no {}; {advice}", path.display(), input.name).into());
        }
        Ok(inputs)
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.given.files()
    }
}

impl GivenArgs {
    /// Reads the files.
    pub(super) fn given(&self) -> Result<Given, Failure> {
        let mut given = Given::default();
        given.scaling = self.image_scale;
        if let Some(path) = &self.inputs {
            given.add_file(path)?;
        }
        for (name, text) in &self.input {
            given.add(name, text)?;
        }
        Ok(given)
    }

    pub(super) fn has_any(&self) -> bool {
        self.inputs.is_some() || !self.input.is_empty()
    }

    /// The files that [`Self::given`] reads.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let named = self.input.iter().filter_map(|(_, text)| Given::path_in(text));
        self.inputs.iter().cloned().chain(named).flat_map(Given::files_of).collect()
    }
}

/// What is wrong with the inputs, with the flag that raises the limit if it was one.
pub(super) fn explain_input(cause: &InputError) -> String {
    let is_limit = matches!(cause, InputError::PastMemoryLimit { .. });
    format!("{cause}{}", if is_limit { "; raise it with --max-memory" } else { "" })
}

#[derive(clap::Args)]
pub(super) struct PrecisionArgs {
    /// Round every float input, weight and result to f16 or bf16, as a GPU does
    #[arg(long, value_name = "f16|bf16", value_parser = half)]
    precision: Option<Half>,
    /// Also round sums after each addition
    #[arg(long, requires = "precision")]
    narrow_accumulators: bool,
}

fn half(word: &str) -> Result<Half, &'static str> {
    match &*word.to_ascii_lowercase() {
        "f16" | "fp16" | "float16" | "half" => Ok(Half::F16),
        "bf16" | "bfloat16" => Ok(Half::BF16),
        _ => Err("expected f16 or bf16"),
    }
}

impl PrecisionArgs {
    pub(super) fn precision(&self) -> Option<Precision> {
        self.precision.map(|half| Precision { half, narrow_accumulators: self.narrow_accumulators })
    }
}

#[derive(clap::Args)]
pub(super) struct LimitArgs {
    /// Stop after this many ops have run; the work of large ops counts as more
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    max_steps: u64,
    /// Stop when calls nest deeper than this
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth)]
    max_depth: usize,
    /// Stop when live values take more than this many MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory.div_ceil(1 << 20))]
    max_memory: usize,
}

impl LimitArgs {
    pub(super) fn limits(&self) -> Limits {
        Limits { steps: self.max_steps, depth: self.max_depth, memory: self.max_memory.saturating_mul(1 << 20) }
    }
}

pub(super) fn limit_flag(limit: Limit) -> &'static str {
    match limit {
        Limit::Steps => "--max-steps",
        Limit::Depth => "--max-depth",
        Limit::Memory => "--max-memory",
    }
}

/// Where and why a run stopped, with the flag that raises the limit if it was one.
pub(super) fn explain(program: &Program, stop: &Stop) -> String {
    let advice = match stop.kind {
        StopKind::Limit(limit) => format!("; raise it with {}", limit_flag(limit)),
        _ => String::new(),
    };
    format!("{}: {stop}{advice}", program.describe(stop.op))
}

pub(super) fn tolerance(word: &str) -> Result<f64, &'static str> {
    word.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0).ok_or("expected a number from 0 up")
}

pub(super) fn seconds(word: &str) -> Result<f64, &'static str> {
    let is_fit = |&number: &f64| number > 0.0 && Duration::try_from_secs_f64(number).is_ok();
    word.trim_end_matches('s').parse().ok().filter(is_fit).ok_or("expected a number of seconds above 0")
}
