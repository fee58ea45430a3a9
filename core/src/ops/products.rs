//! How many multiplications an op makes by itself, and how often it runs its body, as far as the types say.

use crate::ir::{Attr, Op, TypeKind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Multiplying {
    Never,
    /// Once for each element of its result.
    Elements,
    /// Each element of its result meets one feature's share of the filter or the weights.
    Filter,
    /// Each element of its input meets one channel's share of the filter.
    TransposedFilter,
    Matrices,
    /// Over the axes that its dimension numbers list.
    Contraction,
    Einsum,
    Unknown,
}

/// `None` if any is dynamic.
fn sizes(value: Value) -> Option<Vec<f64>> {
    let shape = if value.ty().shaped().is_some() { value.ty().shape()? } else { &[] };
    shape.iter().map(|&size| (size >= 0).then_some(size as f64)).collect()
}

fn elements(value: Value) -> Option<f64> {
    Some(sizes(value)?.iter().product())
}

fn constant_int(value: Value) -> Option<i64> {
    value.producer().filter(|op| op.is_constant())?.attr("value")?.as_int()
}

impl Op<'_> {
    /// `None` where a shape or the op is not known. Its regions and callees are not counted.
    pub(crate) fn multiplications(self) -> Option<f64> {
        let result = || elements(self.result(0)?);
        match self.facts().multiplying {
            _ if self.is_structured() => Some(0.0),
            Multiplying::Never => Some(0.0),
            Multiplying::Elements if self.result(0).is_some_and(|it| matches!(it.ty().kind(), TypeKind::Index)) => {
                Some(0.0)
            }
            Multiplying::Elements => result(),
            Multiplying::Filter => self.meetings(self.result(0)?, self.operand(1)?),
            Multiplying::TransposedFilter => self.meetings(self.operand_named("input")?, self.operand_named("filter")?),
            Multiplying::Matrices => {
                let is_set = |flag| self.attr(flag).and_then(Attr::as_bool) == Some(true);
                let from_end = usize::from(is_set("adj_x") || is_set("transpose_a"));
                Some(result()? * sizes(self.operand(0)?)?.iter().nth_back(from_end)?)
            }
            Multiplying::Contraction => {
                let left = sizes(self.operand(0)?)?;
                let axes = self.setting("lhs_contracting_dimensions").map_or(Some(Vec::new()), Attr::as_ints)?;
                Some(result()? * axes.iter().map(|&axis| left.get(axis as usize)).product::<Option<f64>>()?)
            }
            Multiplying::Einsum => Some(result()? * self.summed_by_equation()?),
            Multiplying::Unknown => Some(0.0)
                .filter(|_| !self.callees().is_empty() || self.regions().len() > 0 || self.results().len() == 0),
        }
    }

    /// The elements of `image`, each times its channel's share of `filter`.
    fn meetings(self, image: Value, filter: Value) -> Option<f64> {
        let shape = sizes(image)?;
        let is_channels_first = self.attr("data_format").and_then(Attr::as_str).is_some_and(|it| it.starts_with("NC"));
        let numbered = self.setting("output_feature_dimension").and_then(Attr::as_int).map(|axis| axis as usize);
        let axis = numbered.or(is_channels_first.then_some(1)).or(shape.len().checked_sub(1))?;
        Some(elements(image)? / shape.get(axis)?.max(1.0) * elements(filter)?)
    }

    /// How many products meet in each element of an einsum's result.
    fn summed_by_equation(self) -> Option<f64> {
        let equation = ["equation", "einsum_config"].into_iter().find_map(|name| self.attr(name)?.as_str())?;
        let (inputs, output) = equation.split_once("->")?;
        let Some((left, right)) = inputs.split_once(',') else { return Some(0.0) };
        let mut summed = std::collections::BTreeMap::new();
        for (labels, operand) in [left, right].into_iter().zip(self.operands()) {
            let shape = sizes(operand)?;
            let (front, back) = labels.trim().split_once("...").unwrap_or((labels.trim(), ""));
            let labelled = front.chars().zip(&shape).chain(back.chars().rev().zip(shape.iter().rev()));
            summed.extend(labelled.filter(|(label, _)| !output.contains(*label)).map(|(label, &size)| (label, size)));
        }
        Some(summed.values().product())
    }

    /// How often a structured op, or a loop over constant bounds, runs its body.
    pub(crate) fn turns(self) -> Option<f64> {
        if let Some(space) = self.iteration_space() {
            let mut loops = vec![None; space.reduces.len()];
            for (map, operand) in space.maps.iter().zip(self.operands()) {
                for (index, size) in map.results.iter().zip(sizes(operand)?) {
                    index.as_dimension().and_then(|it| loops.get_mut(it)).into_iter().for_each(|it| *it = Some(size));
                }
            }
            return loops.into_iter().product();
        }
        let bound = |name| match &self.attr(name)?.as_affine()?.results[..] {
            [only] => only.value(&[], &[]),
            _ => None,
        };
        let operand = |index| constant_int(self.operand(index).filter(|_| self.loop_bounds() == 3)?);
        let from = bound("lowerBoundMap").or_else(|| operand(0))?;
        let to = bound("upperBoundMap").or_else(|| operand(1))?;
        let step = self.attr("step").and_then(Attr::as_int).or_else(|| operand(2)).filter(|&step| step > 0)?;
        Some(((to as f64 - from as f64) / step as f64).ceil().max(0.0))
    }
}
