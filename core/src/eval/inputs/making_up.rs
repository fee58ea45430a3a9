//! Inputs that nobody gave.

use super::fitting::allows;
use super::{Input, InputOrigin};
use crate::eval::{Datum, Limits};
use crate::ir::{DYNAMIC, Op, Type, TypeKind, Value};
use crate::tensor::{DType, Element, Fill, Result, Tensor, ensure, shape_text};

/// How to make up the inputs that nobody gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl MadeUp {
    /// The input of the argument at this position, in `shape` if one was chosen.
    pub(super) fn input(&self, function: Op, index: usize, argument: Value, shape: Option<&[usize]>) -> Result<Input> {
        if let Some(input) = platform_index(function, index, argument.ty()) {
            return input;
        }
        let seed = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add((index as u64) << 32);
        let mut input = make_up(function, argument.ty(), shape, Self { seed, ..*self })?;
        if self.fill == Fill::Random {
            crate::dialects::tf::fit_to_use(argument, &mut input.value);
        }
        Ok(input)
    }
}

/// False for a type whose input is [`InputOrigin::Missing`].
pub(in crate::eval) fn takes_input(ty: &Type) -> bool {
    let ty = ty.contents();
    match ty.kind() {
        TypeKind::Tuple(parts) => parts.iter().all(takes_input),
        kind => DType::of(ty).is_some() || matches!(kind, TypeKind::None) || ty.is_resource() || ty.is_token(),
    }
}

/// A `jax.export` for several platforms takes the index of one first. Ours is the CPU, or else the first.
fn platform_index(function: Op, argument: usize, ty: &Type) -> Option<Result<Input>> {
    let role = function.attr("arg_attrs")?.as_array()?.get(argument)?.field("jax.global_constant")?.as_str()?;
    let platforms = function.parent()?.attr("jax.platforms")?.as_array().filter(|_| role == "_platform_index")?;
    let index = platforms.iter().position(|platform| platform.as_str() == Some("cpu")).unwrap_or(0);
    let detail = Some(format!("the index of the platform {}", platforms.get(index)?));
    let tensor = Tensor::from_ints(Element::of(ty)?, &[], &[index as i64]);
    Some(tensor.map(|tensor| Input { detail, ..Input::new(tensor.into(), InputOrigin::Implied) }))
}

fn make_up(function: Op, ty: &Type, chosen: Option<&[usize]>, how: MadeUp) -> Result<Input> {
    let ty = ty.contents();
    let made_up = |value, chose_sizes| Input::new(value, InputOrigin::MadeUp { fill: how.fill, chose_sizes });
    if let Some(element) = Element::of(ty) {
        let sizes = if ty.shaped().is_some() { ty.shape().unwrap_or(&[DYNAMIC]) } else { &[] };
        let usual: Vec<usize> = sizes.iter().map(|&size| size.try_into().unwrap_or(how.dynamic_size)).collect();
        let shape = chosen.unwrap_or(&usual);
        ensure!(allows(ty, shape), "{ty} cannot have the shape {}", shape_text(shape));
        return Ok(made_up(Tensor::made_up(element, shape, how.fill, how.seed)?.into(), sizes.contains(&DYNAMIC)));
    }
    Ok(match ty.kind() {
        TypeKind::Tuple(parts) if takes_input(ty) => {
            let part =
                |(index, ty)| make_up(function, ty, None, MadeUp { seed: how.seed.wrapping_mul(31) ^ index, ..how });
            let parts: Vec<Input> = (1..).zip(parts).map(part).collect::<Result<_>>()?;
            let chose = parts.iter().any(|part| matches!(part.origin, InputOrigin::MadeUp { chose_sizes: true, .. }));
            made_up(Datum::Tuple(parts.into_iter().map(|part| part.value).collect()), chose)
        }
        TypeKind::None => Input::new(Datum::None, InputOrigin::Empty),
        _ if ty.is_resource() => Input::new(Datum::None, InputOrigin::Empty),
        _ if ty.is_token() => Input::new(Datum::Token, InputOrigin::Empty),
        _ => Input::new(Datum::Unknown(function.id()), InputOrigin::Missing),
    })
}
