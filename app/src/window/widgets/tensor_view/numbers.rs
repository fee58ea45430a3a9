//! Numbers as text.

use mlirscope_core::analysis::review::RealRange;
use mlirscope_core::tensor::Tensor;

/// A number to so many significant digits.
pub(crate) fn figure(number: f64, digits: usize) -> String {
    let rounded = format!("{number:.*e}", digits.max(1) - 1).parse().unwrap_or(number);
    RealRange { min: rounded, max: rounded }.to_string()
}

/// One element in full. For a quantized one: its real value, then its stored integer.
pub(super) fn element_text(tensor: &Tensor, index: usize) -> String {
    match tensor.quant() {
        Some(_) => format!("{} (stored {})", figure(tensor.real_at(index), 5), tensor.text_at(index)),
        None => tensor.text_at(index),
    }
}
