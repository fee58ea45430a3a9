//! What every pass did to one op, as a worker traces it.

use mlirscope_core::analysis::history::HistoryEvent;
use mlirscope_core::ir::OpId;

use crate::window::context::host::Host;
use crate::window::context::jobs::Job;

#[derive(Default)]
pub(super) struct OpHistory {
    /// The snapshot and the op that it is of.
    pub subject: Option<(usize, OpId)>,
    pub events: Vec<HistoryEvent>,
    pub job: Option<Job<Vec<HistoryEvent>>>,
}

impl OpHistory {
    pub(super) fn update(&mut self, host: &mut Host) {
        if let Some(events) = host.result_of(&mut self.job) {
            self.events = events;
        }
    }
}
