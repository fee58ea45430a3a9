//! Holds a run against a reference: carries inputs over, pairs values, reruns an op on the reference's operands, and
//! measures error. Knows no policy: what is a fault, or a loss of accuracy, is for its users to say.

mod bands;
pub(super) mod carry;
pub(super) mod catalogue;
mod deviation;
pub(super) mod events;
mod grain;
pub(super) mod likeness;
pub(super) mod pairing;
pub(super) mod recording;
pub(super) mod rerun;
mod tolerance;
pub(super) mod twins;
mod wrong;
pub(super) mod yardstick;

pub use carry::CarryError;
pub use deviation::Deviation;
pub(super) use deviation::each_batch;
pub(super) use grain::Sample;
pub use pairing::PairedBy;
pub(super) use tolerance::Undefined;
pub use tolerance::{Dullness, Tolerances};
pub use wrong::WrongValue;
