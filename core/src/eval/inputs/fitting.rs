//! Gives a tensor the type that a value declares, or says why it cannot have it.

use crate::ir::{DYNAMIC, Type};
use crate::kernels;
use crate::tensor::{DType, Element, Error, Result, Tensor, ensure, invalid, quant};

pub(super) fn element_of(ty: &Type) -> Result<Element> {
    Element::of(ty).ok_or_else(|| invalid!("a tensor cannot stand for {ty}"))
}

/// Whether a run-time shape is one that this type allows.
pub(in crate::eval) fn allows(ty: &Type, shape: &[usize]) -> bool {
    let same = |(&declared, &size): (&i64, &usize)| declared == DYNAMIC || declared == size as i64;
    match ty.shaped() {
        Some(_) => ty.shape().is_none_or(|sizes| sizes.len() == shape.len() && sizes.iter().zip(shape).all(same)),
        None => shape.is_empty(),
    }
}

/// Checks a tensor from a file against a type, and gives it the type's elements.
///
/// Floats are rounded, or quantized. Nothing else may change a value: an integer is never wrapped or rounded, and no
/// finite number becomes infinite. Integers for a quantized type are its stored ones.
pub(crate) fn fit(tensor: &Tensor, ty: &Type) -> Result<Tensor, Error> {
    let ty = ty.contents();
    if ty.is_resource() {
        return Ok(tensor.clone());
    }
    let element = element_of(ty)?;
    let misfit = |hint: &str| invalid!("expected {ty}, but the value is {}{hint}", tensor.type_text());
    if !allows(ty, tensor.shape()) {
        return Err(misfit(""));
    }
    let is_quantized = element.quant().is_some();
    match (tensor.dtype(), element.dtype()) {
        (DType::Float(_), _) if is_quantized => quant::quantize(tensor, &element),
        (given, wanted) if given == wanted && !is_quantized => tensor.retyped(element),
        (DType::String, _) | (_, DType::String) => Err(misfit("")),
        (DType::Float(_) | DType::Complex(_), wanted @ DType::Complex(_))
        | (DType::Float(_), wanted @ DType::Float(_)) => rounded(tensor, wanted),
        (DType::Complex(_), _) => Err(misfit("")),
        // Narrower integers are pixels or another model's stored values, and nothing says how to scale them.
        (given, DType::Float(_) | DType::Complex(_)) if given != DType::I64 => {
            Err(misfit("; convert it to the real values that the model takes"))
        }
        (DType::UInt(given), DType::Int(wanted)) | (DType::Int(given), DType::UInt(wanted))
            if is_quantized && given == wanted =>
        {
            Err(misfit("; its stored integers have the other sign"))
        }
        (_, wanted) => exactly(tensor, wanted)?.retyped(element),
    }
}

fn out_of_range(tensor: &Tensor, index: usize, wanted: DType) -> Error {
    invalid!("element {index} is {}, which {wanted} cannot hold", tensor.text_at(index))
}

fn rounded(tensor: &Tensor, wanted: DType) -> Result<Tensor> {
    let converted = kernels::convert(tensor, wanted)?;
    let overflows = |&index: &usize| !converted.real_at(index).is_finite() && tensor.real_at(index).is_finite();
    (0..tensor.len()).find(overflows).map_or(Ok(()), |index| Err(out_of_range(tensor, index, wanted)))?;
    Ok(converted)
}

/// A whole number without loss, whatever its type. `None` for a fraction, NaN or an infinity.
fn whole_at(tensor: &Tensor, index: usize) -> Option<i128> {
    match tensor.dtype() {
        DType::Float(_) | DType::Complex(_) => {
            Some(tensor.float_at(index)).filter(|it| it.fract() == 0.0).map(|it| it as i128)
        }
        DType::UInt(_) => Some((tensor.int_at(index) as u64).into()),
        _ => Some(tensor.int_at(index).into()),
    }
}

fn exactly(tensor: &Tensor, wanted: DType) -> Result<Tensor> {
    let converted = kernels::convert(tensor, wanted)?;
    if tensor.dtype() != wanted {
        let changes = |&index: &usize| whole_at(tensor, index).is_none_or(|it| Some(it) != whole_at(&converted, index));
        (0..tensor.len()).find(changes).map_or(Ok(()), |index| Err(out_of_range(tensor, index, wanted)))?;
    }
    Ok(converted)
}

/// The same real values in another element type, dequantized, converted or quantized as needed.
pub(crate) fn cast(tensor: &Tensor, ty: &Type) -> Result<Tensor, Error> {
    let ty = ty.contents();
    let element = element_of(ty)?;
    ensure!(allows(ty, tensor.shape()), "expected {ty}, but the value is {}", tensor.type_text());
    match element.quant() {
        _ if *tensor.element() == element => Ok(tensor.clone()),
        Some(_) => quant::quantize(tensor, &element),
        None => kernels::convert(&quant::dequantize(tensor)?, element.dtype()),
    }
}
