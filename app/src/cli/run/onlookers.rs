//! What the flags ask to have taken down while the model runs.

use std::time::{Duration, Instant};

use mlirscope_core::analysis::headroom::Headroom;
use mlirscope_core::eval::{Datum, Event, Observer, Program, Trace};
use mlirscope_core::ir::{Block, Op};
use mlirscope_core::tensor::Half;

use super::RunArgs;

pub(super) struct Onlookers {
    pub trace: Option<Trace>,
    pub headroom: Option<Headroom>,
    /// What the headroom has cost, which is no part of the model's time.
    pub time_measuring: Duration,
}

impl Onlookers {
    pub(super) fn new(args: &RunArgs, program: &Program, entry: Op) -> Self {
        let half = program.precision().map_or(Half::F16, |precision| precision.half);
        Self {
            trace: args.trace.is_some().then(|| Trace::new(entry.id())),
            headroom: (args.headroom || args.output.is_some()).then(|| Headroom::new(program.module(), half)),
            time_measuring: Duration::ZERO,
        }
    }
}

impl Observer for Onlookers {
    fn finished(&mut self, event: &Event) {
        self.trace.iter_mut().for_each(|trace| trace.finished(event));
        if let Some(headroom) = &mut self.headroom {
            let began = Instant::now();
            headroom.finished(event);
            self.time_measuring += began.elapsed();
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], depth: usize) {
        self.trace.iter_mut().for_each(|trace| trace.entered(block, arguments, depth));
    }
}
