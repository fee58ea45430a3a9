//! Finds the first op at which another runtime's tensors go wrong. Knows no picture, window or command line.
//!
//! The model runs with each captured tensor put in the place of ours, so an op is judged on the device's own operands
//! and inherits no error. Where that leaves doubt, more runs with rounding noise added tell how far a sound device may
//! be off there.

mod capture;
mod conclusion;
mod findings;
mod json;
mod judge;
mod naming;
mod reading;
mod report;
mod rounding;
mod runs;
mod signs;
mod stretch;
mod verifying;

pub use capture::Capture;
pub use findings::{CheckVerdict, DeviceFinding, Obstruction, TensorCheck, Unpaired, UnpairedReason, Verification};
pub use signs::{AxisErrors, ErrorSign};
pub use verifying::verify;

use crate::eval::{Given, InputError, Limits, Stop};
use crate::ir::FloatKind;
use crate::ops::EntryError;

#[derive(Clone, Debug)]
pub struct VerifyOptions {
    pub entry: Option<String>,
    /// An input that is neither here nor in the capture is never made up: what depends on it goes unchecked.
    pub inputs: Given,
    /// What the device computes floats in. `None` tells it from the captured values.
    pub precision: Option<FloatKind>,
    /// How many steps one op may move a quantized result.
    pub steps: f64,
    /// How far one op may move a float, as a share of its size. `None` follows from the precision.
    pub relative: Option<f64>,
    /// Tensors whose shape does not say otherwise have their last axis second, as NCHW is to NHWC.
    pub channels_first: bool,
    pub limits: Limits,
}

impl VerifyOptions {
    /// What a device may be said to compute in.
    pub const PRECISIONS: [FloatKind; 4] = [FloatKind::F32, FloatKind::TF32, FloatKind::F16, FloatKind::BF16];
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self {
            entry: None,
            inputs: Given::default(),
            precision: None,
            steps: 2.0,
            relative: None,
            channels_first: false,
            limits: Limits::default(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    #[error("the capture is past the memory limit of {} MiB", .0.div_ceil(1 << 20))]
    PastMemoryLimit(usize),
    #[error(transparent)]
    Entry(#[from] EntryError),
    #[error(transparent)]
    Inputs(#[from] InputError),
    #[error("no captured tensor matches one of the model's: the capture has {captured}, and the model {own}")]
    NothingPaired { captured: String, own: String },
    /// A captured tensor has the wrong size, shape or type.
    #[error("{key}: {cause}")]
    Misfit { key: String, cause: String },
    #[error("{place}: {stop}")]
    Stopped { place: String, stop: Stop },
}
