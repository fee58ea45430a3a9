//! What to add to the message of a run that was past a limit.

use mlirscope_core::eval::{InputError, Stop, StopKind};

pub(crate) const RAISE: &str = "; raise it under Limits, in the Inputs pane";

pub(crate) fn advice_on_stop(stop: &Stop) -> &'static str {
    if matches!(stop.kind, StopKind::Limit(_)) { RAISE } else { "" }
}

pub(crate) fn explain_input(cause: &InputError) -> String {
    format!("{cause}{}", if matches!(cause, InputError::PastMemoryLimit { .. }) { RAISE } else { "" })
}
