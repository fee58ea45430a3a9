//! The figures that a row may have, and how each is written.

use super::TensorError;
use crate::analysis::review::RealRange;

/// In each, more is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Effect,
    Added,
    Total,
    Zeroed,
    Clipped,
    Inherited,
    Largest,
    Steps,
}

impl Column {
    /// Those that a table has room for.
    pub const MAIN: &[Self] = &[Self::Effect, Self::Added, Self::Total, Self::Zeroed, Self::Clipped];
    pub const OTHERS: &[Self] = &[Self::Inherited, Self::Largest, Self::Steps];

    pub fn title(self) -> &'static str {
        ["Effect", "Added", "Total", "Zeroed", "Clipped", "Inherited", "Largest error", "RMSE/scale"][self as usize]
    }

    pub fn meaning(self) -> &'static str {
        [
            "The error of the model's outputs when only this op is rounded.",
            "The error that this op adds to its own result, against the float op on the same inputs.",
            "The error of this tensor against the float model.",
            "The share of the float model's values, zeros aside, that the type rounds to zero.",
            "The share of the float op's values that lie outside the type's range.",
            "The error that came in with its inputs.",
            "The largest difference that this op adds to one value.",
            "The RMS error that this op adds, in quantization steps. Rounding alone gives 0.29.",
        ][self as usize]
    }

    /// Whether its figure is an RMS error as a share of the RMS value.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Effect | Self::Added | Self::Inherited | Self::Total)
    }

    pub fn figure(self, row: &TensorError) -> Option<f64> {
        match self {
            Self::Effect => row.effect,
            Self::Added => Some(row.added?.share()),
            Self::Inherited => Some(row.inherited?.share()),
            Self::Total => Some(row.total?.share()),
            Self::Zeroed => Some(row.rounding?.zeroed_share()),
            Self::Clipped => Some(row.clipped?.clipped_share()),
            Self::Largest => Some(row.added?.largest),
            Self::Steps => row.added?.rms_steps(),
        }
    }

    /// Whether so much is clipped or rounded to zero that the reader should be warned.
    pub fn warns(self, row: &TensorError) -> bool {
        match (self, self.figure(row)) {
            (Self::Zeroed, Some(share)) => share >= 0.5,
            (Self::Clipped, Some(share)) => share >= 0.01,
            _ => false,
        }
    }

    /// The row's figure, rounded for reading. A dash is not measured.
    pub fn text(self, row: &TensorError) -> String {
        let Some(figure) = self.figure(row) else { return "–".into() };
        match self {
            Self::Largest => {
                let rounded = format!("{figure:.2e}").parse().unwrap_or(figure);
                RealRange { min: rounded, max: rounded }.to_string()
            }
            Self::Steps => format!("{figure:.2}"),
            _ => percent(figure),
        }
    }

    /// The same, and for an error its SQNR: `1.2% (38.4 dB)`.
    pub fn long_text(self, row: &TensorError) -> String {
        match self.figure(row).filter(|&share| self.is_error() && share > 0.0 && share.is_finite()) {
            Some(share) => format!("{} ({})", percent(share), decibels(-20.0 * share.log10())),
            None => self.text(row),
        }
    }
}

/// A share to two digits, but never as none or all unless it is.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".into(),
        f64::INFINITY => "∞".into(),
        ..0.01 => "<0.01%".into(),
        part @ ..0.995 => format!("{part:.2}%"),
        part @ ..9.95 => format!("{part:.1}%"),
        part @ 99.0..100.0 => format!("{:.2}%", (part * 100.0).floor() / 100.0),
        part @ ..999.5 => format!("{part:.0}%"),
        _ => ">999%".into(),
    }
}

/// An SQNR, such as `38.2 dB`, or `exact`.
pub fn decibels(sqnr: f64) -> String {
    if sqnr == f64::INFINITY { "exact".into() } else { format!("{sqnr:.1} dB") }
}
