//! How much work the op under way may do, and whether anyone still wants its result. Knows no machine.
//!
//! Kernels are free functions, so both reach them through the thread. A kernel whose work grows faster than its
//! operands and its result [`spend`]s it beforehand, and one that may take long [`check`]s as it goes.
//! Work is counted in units that each take about as long as writing one byte of a result.

use std::cell::RefCell;

use crate::Progress;
use crate::tensor::{Result, count, invalid};

/// So many multiplications of the vectorized kernels make one unit.
const VECTORIZED_PER_UNIT: usize = 16;
/// The units in copying or combining one element by itself.
pub(crate) const ELEMENT: usize = 16;

/// Why work was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Cancelled,
    /// It needs at least so many units.
    TooMuch(u64),
}

struct WorkMeter {
    allowance: u64,
    spent: u64,
    progress: Option<Progress>,
    halt: Option<Halt>,
}

thread_local! {
    static METER: RefCell<Option<WorkMeter>> = const { RefCell::new(None) };
}

/// Gives the outcome of `work` and the units that it spent. After a halt the outcome is dropped, whatever `work`
/// made of the error. `work` must not unwind.
pub(crate) fn metered<T>(
    allowance: u64,
    progress: Option<&Progress>,
    work: impl FnOnce() -> T,
) -> Result<(T, u64), Halt> {
    let outer = METER.replace(Some(WorkMeter { allowance, spent: 0, progress: progress.cloned(), halt: None }));
    let outcome = work();
    let (halt, spent) = METER.replace(outer).map_or((None, 0), |meter| (meter.halt, meter.spent));
    halt.map_or(Ok((outcome, spent)), Err)
}

/// Counts the product of `factors` as units of work. Fails if that is more than is left, or as [`check`] does.
pub(crate) fn spend(factors: &[usize]) -> Result<()> {
    METER.with_borrow_mut(|meter| {
        let Some(meter) = meter else { return Ok(()) };
        meter.spent = meter.spent.saturating_add(count(factors) as u64);
        if meter.spent > meter.allowance {
            meter.halt = Some(Halt::TooMuch(meter.spent));
        } else if meter.progress.as_ref().is_some_and(Progress::is_cancelled) {
            meter.halt = Some(Halt::Cancelled);
        }
        meter.halt.map_or(Ok(()), |_| Err(invalid!("the work was cut short")))
    })
}

/// [`spend`] for a number of multiplications in a vectorized kernel.
pub(super) fn spend_vectorized(factors: &[usize]) -> Result<()> {
    spend(&[count(factors) / VECTORIZED_PER_UNIT])
}

/// Fails once the work has been cancelled.
pub(crate) fn check() -> Result<()> {
    spend(&[0])
}

/// Tells any thread whether this one's work has been cancelled. Work that is skipped for that must be followed
/// by a [`check`].
pub(super) fn cancellation() -> impl Fn() -> bool + Sync {
    let progress = METER.with_borrow(|meter| meter.as_ref()?.progress.clone());
    move || progress.as_ref().is_some_and(Progress::is_cancelled)
}
