//! What is written under a quantized value. The scene keeps room for it whether the overlay is shown or not.

use crate::analysis::review::RealRange;
use crate::ir::{Granularity, QuantType, Type};
use crate::wording::short_number;

pub(crate) fn extremes(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    numbers.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), number| (low.min(number), high.max(number)))
}

pub(crate) fn spell_range(range: RealRange) -> String {
    format!("[{}, {}]", short_number(range.min), short_number(range.max))
}

pub(crate) fn parameters(ty: &Type) -> Option<String> {
    let uniform = match ty.quant()? {
        QuantType::Uniform(uniform) => uniform,
        QuantType::Calibrated { min, max, .. } => {
            return Some(format!("seen {}", spell_range(RealRange { min: *min, max: *max })));
        }
        QuantType::Any { .. } => return Some("no scale yet".into()),
    };
    let spread = |(low, high): (f64, f64)| {
        let [low, high] = [low, high].map(short_number);
        if low == high { low } else { format!("{low}…{high}") }
    };
    let scales = spread(extremes(uniform.scales.iter().copied()));
    let zeros = spread(extremes(uniform.zero_points.iter().map(|&zero| zero as f64)));
    let zeros_if_any = if zeros == "0" { String::new() } else { format!("  z {zeros}") };
    Some(match uniform.granularity {
        Granularity::PerTensor => format!("s {scales}  z {zeros}  {}", spell_range(RealRange::of_type(uniform))),
        Granularity::PerAxis(_) | Granularity::SubChannel { .. } => format!("s {scales}{zeros_if_any}"),
    })
}

pub(crate) fn has_plot(ty: &Type) -> bool {
    ty.uniform().is_some_and(|uniform| uniform.scales.len() > 1)
}
