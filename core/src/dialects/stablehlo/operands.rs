//! What the tables of this dialect share: reading operands and attributes.

use crate::dialects::op::*;
use crate::tensor::quant;

/// A plain op that computes on real values.
pub(in crate::dialects) const fn real(name: &'static str, run: fn(&mut Cx) -> Result<Tensor>) -> OpDef {
    OpDef::one(name, run).dequantizing(Ties::ToEven)
}

/// An attribute of dimension numbers. VHLO has no such records, and puts their fields on the op itself.
#[derive(Clone, Copy)]
pub(in crate::dialects) struct DimensionNumbers<'a>(&'a [crate::ir::NamedAttr]);

impl<'a> DimensionNumbers<'a> {
    pub(in crate::dialects) fn of(cx: &Cx<'a>, attribute: &str) -> Result<Self> {
        match cx.find(attribute) {
            None if cx.op.dialect() == "vhlo" => Ok(Self(cx.attrs)),
            Some(record @ (Attr::Record(_) | Attr::Dict(_))) => Ok(Self(record.fields())),
            _ => Err(unsupported!("this form of `{attribute}`: {}", cx.attr(attribute)?.summary(40))),
        }
    }

    /// A list that is left out is empty.
    pub(in crate::dialects) fn axes(self, field: &str) -> Result<Shape> {
        let Some(attr) = crate::ir::NamedAttr::find(self.0, field) else { return Ok(Shape::new()) };
        let axes = attr.as_ints().or_else(|| Some(vec![attr.as_int()?]));
        crate::tensor::to_shape(&axes.ok_or_else(|| invalid!("`{field}` should be axes, not `{}`", attr.summary(40)))?)
    }

    /// An axis that is left out is 0.
    pub(super) fn axis(self, field: &str) -> Result<usize> {
        Ok(self.axes(field)?.first().copied().unwrap_or(0))
    }
}

/// The same real values in another element type.
pub(super) fn to_element(tensor: &Tensor, element: &Element) -> Result<Tensor> {
    match element.quant() {
        _ if tensor.element() == element => Ok(tensor.clone()),
        Some(_) => quant::quantize_with(tensor, element, Ties::ToEven),
        None => kernels::convert(&quant::dequantize(tensor)?, element.dtype()),
    }
}

/// An operand whose elements go to the result unchanged, requantized if the result has other parameters.
pub(super) fn moved(cx: &Cx, index: usize) -> Result<Tensor> {
    let tensor = cx.tensor(index)?;
    let Some(from) = tensor.quant() else { return Ok(tensor.clone()) };
    let element = cx.result_element(0)?;
    let differs = |to: &&crate::ir::Uniform| {
        to.scales.len() == 1
            && (&to.scales, &to.zero_points, element.dtype()) != (&from.scales, &from.zero_points, tensor.dtype())
    };
    if element.quant().filter(differs).is_some() { to_element(tensor, &element) } else { Ok(tensor.clone()) }
}

/// A tensor of indices, in which an unsigned one past `i64::MAX` saturates.
pub(super) fn indices(tensor: &Tensor) -> Result<Vec<i64>> {
    ensure!(tensor.dtype().is_integer(), "indices must be integers, not {}", tensor.element());
    let is_unsigned = matches!(tensor.dtype(), DType::UInt(_));
    Ok(tensor.ints().iter().map(|&index| if is_unsigned && index < 0 { i64::MAX } else { index }).collect())
}

/// The windows of a convolution or a pool. `names` are those of the strides and of the two dilations.
pub(super) fn windows(cx: &Cx, sizes: &[usize], names: [&str; 3], padding: &[i64]) -> Result<Vec<Window>> {
    let [strides, input_dilations, dilations] = names.map(|name| cx.ints_or(name, &vec![1; sizes.len()]));
    Window::listed(sizes, padding, [&strides?, &input_dilations?, &dilations?])
}
