//! The arguments of a run: given, bound to a global, or made up.

use std::fmt;

use super::{Datum, Limits};
use crate::dialects::op::{is_resource, is_token};
use crate::dialects::tf_saved_model;
use crate::ir::{DYNAMIC, FloatKind, Op, Type, TypeKind, Value};
use crate::kernels;
use crate::tensor::quant;
use crate::tensor::{DType, Element, Error, Fill, Tensor, ensure, invalid, with_room};

/// How to make up the inputs that nobody gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MadeUp {
    pub fill: Fill,
    pub seed: u64,
    /// The size of each `?` dimension, and of the one dimension of an unranked tensor.
    pub dynamic_size: usize,
    /// How many bytes they may take together.
    pub memory: usize,
}

impl Default for MadeUp {
    fn default() -> Self {
        Self { fill: Fill::Random, seed: 0, dynamic_size: 1, memory: Limits::default().memory }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    Given,
    /// The machine takes it from a saved model's global.
    Bound,
    /// It carries no data, like a token.
    Empty,
    MadeUp {
        fill: Fill,
        chose_sizes: bool,
    },
    /// Nothing of its type can be made up, so it is unknown.
    Missing,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given => f.write_str("given"),
            Self::Bound => f.write_str("bound to a global"),
            Self::Empty => f.write_str("carries no data"),
            Self::MadeUp { fill, chose_sizes: false } => write!(f, "made up ({})", fill.name()),
            Self::MadeUp { fill, chose_sizes: true } => write!(f, "made up ({}, with chosen sizes)", fill.name()),
            Self::Missing => f.write_str("unknown"),
        }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// For a resource argument, what the variable holds.
    pub value: Datum,
    pub origin: Origin,
}

/// One input for each argument of a function.
#[derive(Clone, Debug)]
pub struct Inputs(Vec<Input>);

/// The type of the tensor that stands for a value of this type: for a variable, what it holds.
fn tensor_type(ty: &Type) -> &Type {
    match ty.element().kind() {
        TypeKind::Dialect { parameters, .. } if is_resource(ty) && parameters.len() == 1 => &parameters[0],
        _ => ty,
    }
}

impl Inputs {
    /// `given` tensors are named `arg0`, `arg1` and so on by position, and must [`fit`]. The others are made up.
    pub fn new(function: Op, given: &[(String, Tensor)], made_up: &MadeUp) -> Result<Self, Error> {
        let names: Vec<String> = (0..function.arguments().len()).map(|index| format!("arg{index}")).collect();
        if let Some((stray, _)) = given.iter().find(|(name, _)| !names.contains(name)) {
            let (function, count) = (function.symbol_name().unwrap_or_default(), names.len());
            return Err(invalid!("`{stray}` names no argument: @{function} has {count}, named arg0, arg1 and so on"));
        }
        let mut room = made_up.memory;
        let input = |(index, argument): (usize, Value)| {
            let name = &names[index];
            if let Some((_, tensor)) = given.iter().rfind(|(other, _)| other == name) {
                let tensor = fit(tensor, argument.ty()).map_err(|cause| invalid!("{name}: {cause}"))?;
                return Ok(Input { value: tensor.into(), origin: Origin::Given });
            }
            if tf_saved_model::bound_global(function, index).is_some() {
                return Ok(Input { value: Datum::None, origin: Origin::Bound });
            }
            let seed = made_up.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add((index as u64) << 32);
            let mut input = with_room(room, || make_up(function, argument.ty(), MadeUp { seed, ..*made_up }))?;
            if made_up.fill == Fill::Random {
                crate::dialects::tf::fit_to_use(argument, &mut input.value);
            }
            room = room.saturating_sub(input.value.as_tensor().map_or(0, Tensor::bytes));
            Ok(input)
        };
        function.arguments().enumerate().map(input).collect::<Result<_, _>>().map(Self)
    }

    /// Reads a literal such as `[1, 2]` as a value of this type. One number fills a static shape.
    pub fn parse(literal: &str, ty: &Type) -> Result<Tensor, Error> {
        let ty = tensor_type(ty);
        let tensor = Tensor::parse(literal, element_of(ty)?)?;
        match ty.shape().and_then(|sizes| crate::tensor::to_shape(sizes).ok()) {
            Some(shape) if tensor.rank() == 0 => kernels::broadcast_to(&tensor, &shape),
            _ => fit(&tensor, ty),
        }
    }

    pub fn each(&self) -> &[Input] {
        &self.0
    }

    /// The arguments for a [`super::Machine`].
    pub fn values(&self) -> Vec<Datum> {
        self.0.iter().map(|input| input.value.clone()).collect()
    }
}

fn make_up(function: Op, ty: &Type, how: MadeUp) -> Result<Input, Error> {
    let ty = tensor_type(ty);
    let made_up = |value, chose_sizes| Input { value, origin: Origin::MadeUp { fill: how.fill, chose_sizes } };
    if let Some(element) = Element::of(ty) {
        let sizes = if ty.shaped().is_some() { ty.shape().unwrap_or(&[DYNAMIC]) } else { &[] };
        let shape: Vec<usize> = sizes.iter().map(|&size| size.try_into().unwrap_or(how.dynamic_size)).collect();
        return Ok(made_up(Tensor::made_up(element, &shape, how.fill, how.seed)?.into(), sizes.contains(&DYNAMIC)));
    }
    Ok(match ty.kind() {
        TypeKind::Tuple(parts) => {
            let part = |(index, ty)| make_up(function, ty, MadeUp { seed: how.seed.wrapping_mul(31) ^ index, ..how });
            let parts: Vec<Input> = (1..).zip(parts).map(part).collect::<Result<_, _>>()?;
            let chose_sizes = parts.iter().any(|part| matches!(part.origin, Origin::MadeUp { chose_sizes: true, .. }));
            made_up(Datum::Tuple(parts.into_iter().map(|part| part.value).collect()), chose_sizes)
        }
        TypeKind::None => Input { value: Datum::None, origin: Origin::Empty },
        _ if is_resource(ty) => Input { value: Datum::None, origin: Origin::Empty },
        _ if is_token(ty) => Input { value: Datum::Token, origin: Origin::Empty },
        _ => Input { value: Datum::Unknown(function.id()), origin: Origin::Missing },
    })
}

fn element_of(ty: &Type) -> Result<Element, Error> {
    Element::of(ty).ok_or_else(|| invalid!("a tensor cannot stand for {ty}"))
}

/// Whether a run-time shape is one that this type allows.
pub(super) fn allows(ty: &Type, shape: &[usize]) -> bool {
    let same = |(&declared, &size): (&i64, &usize)| declared == DYNAMIC || declared == size as i64;
    match ty.shaped() {
        Some(_) => ty.shape().is_none_or(|sizes| sizes.len() == shape.len() && sizes.iter().zip(shape).all(same)),
        None => shape.is_empty(),
    }
}

/// Checks a tensor from a file against a type, and gives it the type's quantization.
///
/// A quantized type takes its stored integers, or floats to be quantized. A type that NumPy lacks takes any floats,
/// or any integers that are in its range. Otherwise the element types must be the same.
pub fn fit(tensor: &Tensor, ty: &Type) -> Result<Tensor, Error> {
    let ty = tensor_type(ty);
    if is_resource(ty) {
        return Ok(tensor.clone());
    }
    let (element, given) = (element_of(ty)?, tensor.dtype());
    let misfit = || invalid!("expected {ty}, but the value is {}", tensor.type_text());
    if !allows(ty, tensor.shape()) {
        return Err(misfit());
    }
    match element.dtype() {
        wanted if wanted == given => tensor.retyped(element),
        _ if element.quant().is_some() && given.is_float() => quant::quantize(tensor, &element),
        DType::Float(FloatKind::F16 | FloatKind::F32 | FloatKind::F64) => Err(misfit()),
        wanted @ DType::Float(_) if given.is_float() => kernels::convert(tensor, wanted),
        wanted if wanted.is_integer() && given.is_integer() && !matches!(wanted.bits(), 8 | 16 | 32 | 64) => {
            let narrowed = kernels::convert(tensor, wanted)?;
            ensure!(narrowed.ints() == tensor.ints(), "some values are out of range for {wanted}");
            narrowed.retyped(element)
        }
        _ => Err(misfit()),
    }
}

/// The same real values in another element type, dequantized, converted or quantized as needed.
pub fn cast(tensor: &Tensor, ty: &Type) -> Result<Tensor, Error> {
    let ty = tensor_type(ty);
    let element = element_of(ty)?;
    ensure!(allows(ty, tensor.shape()), "expected {ty}, but the value is {}", tensor.type_text());
    match element.quant() {
        _ if *tensor.element() == element => Ok(tensor.clone()),
        Some(_) => quant::quantize(tensor, &element),
        None => kernels::convert(&quant::dequantize(tensor)?, element.dtype()),
    }
}
