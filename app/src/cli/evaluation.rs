//! The flags and messages shared by the subcommands that run a module.

use mlirscope_core::eval::{Limit, Limits, MadeUp, Program, Stop, StopKind};
use mlirscope_core::tensor::Fill;

#[derive(clap::Args)]
pub(super) struct MadeUpArgs {
    /// How to make up the inputs that are not given: random, zeros, ones or ramp [default: random]
    #[arg(long, value_name = "HOW")]
    pub(super) fill: Option<Fill>,
    /// The seed of random inputs
    #[arg(long, value_name = "N", default_value_t = MadeUp::default().seed)]
    seed: u64,
    /// The size of each dynamic dimension of a made-up input
    #[arg(long, value_name = "N", default_value_t = MadeUp::default().dynamic_size)]
    dynamic_size: usize,
}

impl MadeUpArgs {
    pub(super) fn within(&self, limits: &LimitArgs) -> MadeUp {
        let mut made_up = MadeUp::default();
        (made_up.fill, made_up.seed) = (self.fill.unwrap_or_default(), self.seed);
        (made_up.dynamic_size, made_up.memory) = (self.dynamic_size, limits.limits().memory);
        made_up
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
        let mut limits = Limits::default();
        (limits.steps, limits.depth) = (self.max_steps, self.max_depth);
        limits.memory = self.max_memory.saturating_mul(1 << 20);
        limits
    }
}

/// Where and why a run stopped, with the flag that raises the limit if it was one.
pub(super) fn explain(program: &Program, stop: &Stop) -> String {
    let advice = match stop.kind {
        StopKind::Limit(Limit::Steps) => "; raise it with --max-steps",
        StopKind::Limit(Limit::Depth) => "; raise it with --max-depth",
        StopKind::Limit(Limit::Memory) => "; raise it with --max-memory",
        _ => "",
    };
    format!("{}: {stop}{advice}", program.describe(stop.op))
}
