//! How close each op's values come to the ends of a 16-bit float.

use crate::eval::{Datum, Event, Observer};
use crate::ir::{Module, OpId};
use crate::tensor::{Half, Stats};
use crate::wording::short_number;

/// The largest magnitude that each op has given, in every iteration and call. It watches a run to learn them.
#[derive(Clone, Debug)]
pub struct Headroom {
    pub half: Half,
    /// By op. Infinities are left out.
    peaks: Vec<Option<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    Overflows,
    /// Every element rounds to zero, though some are not.
    Vanishes,
    Fits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpHeadroom {
    pub op: OpId,
    pub peak: f64,
    /// How many times larger its values could be.
    pub factor: f64,
    pub fit: Fit,
}

impl OpHeadroom {
    /// Such as `×12 to spare`.
    pub fn text(&self) -> String {
        match self.fit {
            Fit::Overflows => format!("{} overflows", short_number(self.peak)),
            Fit::Vanishes => format!("{} rounds to 0", short_number(self.peak)),
            Fit::Fits => format!("×{} to spare", short_number(self.factor)),
        }
    }
}

impl Headroom {
    pub fn new(module: &Module, half: Half) -> Self {
        Self { half, peaks: vec![None; module.ops().len()] }
    }

    /// Takes in a magnitude that an op has given.
    pub fn add(&mut self, op: OpId, magnitude: f64) {
        let peak = &mut self.peaks[op.index()];
        *peak = Some(peak.map_or(magnitude, |peak| peak.max(magnitude)));
    }

    /// The ops that gave floats other than zero: those that overflow or vanish first, then the tightest.
    pub fn ops(&self) -> Vec<OpHeadroom> {
        let format = self.half.format();
        let of = |(index, peak): (usize, &Option<f64>)| {
            let peak = peak.filter(|&peak| peak > 0.0)?;
            let fit = match format.round(peak) {
                f64::INFINITY => Fit::Overflows,
                0.0 => Fit::Vanishes,
                _ => Fit::Fits,
            };
            Some(OpHeadroom { op: OpId::new(index), peak, factor: format.greatest() / peak, fit })
        };
        let mut ops: Vec<OpHeadroom> = self.peaks.iter().enumerate().filter_map(of).collect();
        // An overflow spreads, so among those the first matters, not the largest.
        let rank = |it: &OpHeadroom| (it.fit as u8, if it.fit == Fit::Fits { it.factor.to_bits() } else { 0 });
        ops.sort_by_key(rank);
        ops
    }
}

impl Observer for Headroom {
    fn finished(&mut self, event: &Event) {
        let floats = event.results.iter().filter_map(Datum::as_tensor).filter(|tensor| tensor.dtype().is_float());
        let peaks = floats.filter_map(|tensor| Stats::peak(&tensor.stats()));
        peaks.for_each(|peak| self.add(event.op.id(), peak));
    }
}
