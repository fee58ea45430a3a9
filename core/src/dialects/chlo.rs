//! CHLO: the special functions and broadcasting ops that front ends print.

use super::op::*;
use super::stablehlo::{self, DimensionNumbers, real};

pub(super) const DIALECT: Dialect = Dialect { names: &["chlo"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    real("acos", |cx| cx.unary(Unary::Acos)),
    real("acosh", |cx| cx.unary(Unary::Acosh)),
    real("asin", |cx| cx.unary(Unary::Asin)),
    real("asinh", |cx| cx.unary(Unary::Asinh)),
    real("atan", |cx| cx.unary(Unary::Atan)),
    real("atanh", |cx| cx.unary(Unary::Atanh)),
    real("bessel_i1e", |cx| cx.unary(Unary::BesselI1e)),
    real("broadcast_add", |cx| binary(cx, Binary::Add)),
    real("broadcast_and", |cx| binary(cx, Binary::And)),
    real("broadcast_atan2", |cx| binary(cx, Binary::Atan2)),
    real("broadcast_compare", |cx| aligned(cx).and_then(|[a, b]| stablehlo::compare(cx, &a, &b))),
    real("broadcast_complex", |cx| aligned(cx).and_then(|[a, b]| kernels::make_complex(&a, &b))),
    real("broadcast_divide", |cx| binary(cx, Binary::Div)),
    real("broadcast_maximum", |cx| binary(cx, Binary::Max)),
    real("broadcast_minimum", |cx| binary(cx, Binary::Min)),
    real("broadcast_multiply", |cx| binary(cx, Binary::Mul)),
    real("broadcast_next_after", |cx| binary(cx, Binary::NextAfter)),
    real("broadcast_or", |cx| binary(cx, Binary::Or)),
    real("broadcast_polygamma", |cx| binary(cx, Binary::Polygamma)),
    real("broadcast_power", |cx| binary(cx, Binary::Pow)),
    real("broadcast_remainder", |cx| binary(cx, Binary::Rem)),
    real("broadcast_select", |cx| kernels::select(cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?)),
    real("broadcast_shift_left", |cx| binary(cx, Binary::ShiftLeft)),
    real("broadcast_shift_right_arithmetic", |cx| binary(cx, Binary::ShiftRightArithmetic)),
    real("broadcast_shift_right_logical", |cx| binary(cx, Binary::ShiftRightLogical)),
    real("broadcast_subtract", |cx| binary(cx, Binary::Sub)),
    real("broadcast_xor", |cx| binary(cx, Binary::Xor)),
    real("broadcast_zeta", |cx| binary(cx, Binary::Zeta)),
    real("conj", |cx| cx.unary(Unary::Conj)),
    OpDef::one("constant", |cx| cx.constant("value")),
    OpDef::one("constant_like", |cx| kernels::broadcast_to(&cx.constant("value")?, cx.tensor(0)?.shape())),
    real("cosh", |cx| hyperbolic(cx, Unary::Cosh)),
    real("digamma", |cx| cx.unary(Unary::Digamma)),
    real("erf", |cx| cx.unary(Unary::Erf)),
    real("erf_inv", |cx| cx.unary(Unary::ErfInv)),
    real("erfc", |cx| cx.unary(Unary::Erfc)),
    real("is_inf", |cx| cx.unary(Unary::IsInf)),
    real("is_neg_inf", |cx| equals(cx, f64::NEG_INFINITY)),
    real("is_pos_inf", |cx| equals(cx, f64::INFINITY)),
    real("lgamma", |cx| cx.unary(Unary::Lgamma)),
    real("mulhi", |cx| binary(cx, Binary::MulHigh)),
    real("next_after", |cx| binary(cx, Binary::NextAfter)),
    real("polygamma", |cx| binary(cx, Binary::Polygamma)),
    real("ragged_dot", ragged_dot),
    OpDef::control("scan", scan),
    real("sinh", |cx| hyperbolic(cx, Unary::Sinh)),
    real("square", |cx| cx.unary(Unary::Square)),
    real("tan", |cx| cx.unary(Unary::Tan)),
    OpDef::many("top_k", |cx| stablehlo::top_k(cx.tensor(0)?, cx.size("k")?, cx.flag_or("largest", true)?)),
    real("zeta", |cx| binary(cx, Binary::Zeta)),
];

/// Both operands at one rank, if `broadcast_dimensions` says where the axes of the smaller one go.
fn aligned(cx: &Cx) -> Result<[Tensor; 2]> {
    let (a, b, axes) =
        (cx.tensor(0)?, cx.tensor(1)?, crate::tensor::to_shape(&cx.ints_or("broadcast_dimensions", &[])?)?);
    let rank = a.rank().max(b.rank());
    let align = |tensor: &Tensor| {
        if axes.is_empty() || tensor.rank() == rank || tensor.rank() == 0 {
            return Ok(tensor.clone());
        }
        let size = |axis| axes.iter().zip(tensor.shape()).find(|&(&to, _)| to == axis).map_or(1, |(_, &size)| size);
        kernels::broadcast_in_dim(tensor, &(0..rank).map(size).collect::<Shape>(), &axes)
    };
    Ok([align(a)?, align(b)?])
}

fn binary(cx: &Cx, op: Binary) -> Result<Tensor> {
    aligned(cx).and_then(|[a, b]| kernels::binary(op, &a, &b))
}

/// In `f32` these follow the decomposition that defines them, whose rounding of `x + ln ½` costs a few bits.
fn hyperbolic(cx: &Cx, op: Unary) -> Result<Tensor> {
    if cx.tensor(0)?.dtype() != DType::F32 {
        return cx.unary(op);
    }
    let half_exp = |x: f64| f64::from(x as f32 - std::f32::consts::LN_2).exp();
    kernels::map(cx.tensor(0)?, DType::F32, &|x: f64| match op {
        Unary::Cosh => half_exp(x) + half_exp(-x),
        _ if x.abs() < 1.0 => x.sinh(),
        _ => half_exp(x) - half_exp(-x),
    })
}

fn equals(cx: &Cx, wanted: f64) -> Result<Tensor> {
    kernels::map(cx.tensor(0)?, DType::Bool, &|value: f64| i64::from(value == wanted))
}

/// One product for each group, of the left operand with all that is outside the group set to zero.
fn ragged_dot(cx: &mut Cx) -> Result<Tensor> {
    let (left, right, sizes, dtype) = (cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?, cx.result_dtype(0)?);
    let numbers = DimensionNumbers::of(cx, "ragged_dot_dimension_numbers")?;
    let (mut dimensions, grouped) = (stablehlo::dot_dimensions(numbers)?, numbers.axes("rhs_group_dimensions")?);
    let (&[ragged], Some(&groups)) = (&numbers.axes("lhs_ragged_dimensions")?[..], sizes.shape().last()) else {
        return Err(invalid!("it needs one ragged dimension, and a list of group sizes"));
    };
    let [batch, contracting] = [&dimensions.batch[0], &dimensions.contracting[0]].map(Shape::clone);
    if batch.contains(&ragged) {
        return kernels::dot_general(left, right, &dimensions, dtype);
    }
    // The group sizes may vary along the batch axes, and along the axes of the ragged one's kind that come before it.
    let kind = if contracting.contains(&ragged) {
        contracting.clone()
    } else {
        kernels::other_axes(&[&batch[..], &contracting].concat(), left.rank())?
    };
    let varying: Shape =
        batch.iter().chain(kind.iter().take_while(|&&axis| axis != ragged)).copied().take(sizes.rank() - 1).collect();
    let shape: Shape = std::iter::once(groups).chain(left.shape().iter().copied()).collect();
    let axes: Shape = varying.iter().map(|axis| axis + 1).chain([0]).collect();
    let bound = |exclusive| {
        let bounds = kernels::cumulative(
            Binary::Add,
            &kernels::convert(sizes, DType::I64)?,
            sizes.rank() - 1,
            exclusive,
            false,
        )?;
        kernels::broadcast_in_dim(&bounds, &shape, &axes)
    };
    let places = kernels::iota(DType::I64, &shape, ragged + 1)?;
    let (after, before) = (
        kernels::compare(Predicate::Ge, &places, &bound(true)?)?,
        kernels::compare(Predicate::Lt, &places, &bound(false)?)?,
    );
    let masked =
        kernels::select(&kernels::binary(Binary::And, &after, &before)?, left, &Tensor::zeros(left.dtype(), &[])?)?;
    dimensions.batch[0].iter_mut().chain(&mut dimensions.contracting[0]).for_each(|axis| *axis += 1);
    if let [axis] = grouped[..] {
        dimensions.contracting[0].push(0);
        dimensions.contracting[1].push(axis);
        return kernels::dot_general(&masked, right, &dimensions, dtype);
    }
    let product = kernels::dot_general(&masked, right, &dimensions, dtype)?;
    let order: Shape = [batch.len()].into_iter().chain(kernels::other_axes(&[batch.len()], product.rank())?).collect();
    kernels::transpose(&product, &order)
}

fn scan(cx: &mut Cx) -> Result<Next> {
    let segments = cx.sizes("operandSegmentSizes")?;
    let inputs = segments.first().copied().unwrap_or(0).min(cx.operands.len());
    let axis = cx.size("dimension")?;
    let len = match cx.tensors(0)?[..inputs].first() {
        Some(input) => input.shape()[kernels::axis_from(axis as i64, input.rank())?],
        None => cx.size("scan_dim_size")?,
    };
    Next::start(RegionScan {
        inputs,
        axis,
        len,
        is_reverse: cx.flag("is_reverse")?,
        started: 0,
        outputs: Default::default(),
    })
}

/// Runs its region on each slice of the inputs with the carried values, and stacks what it gives beside those.
#[derive(Clone)]
struct RegionScan {
    inputs: usize,
    axis: usize,
    len: usize,
    is_reverse: bool,
    started: usize,
    outputs: std::sync::Arc<Vec<Values>>,
}

impl RegionScan {
    fn stacked(&self, cx: &Cx, index: usize) -> Result<Datum> {
        let mut slices = Vec::new();
        for outputs in self.outputs.iter() {
            let slice = outputs.get(index).ok_or_else(|| invalid!("its region gives too few results"))?.tensor()?;
            let (before, after) = slice.shape().split_at(self.axis.min(slice.rank()));
            slices.push(slice.reshaped(&[before, &[1], after].concat())?);
        }
        if self.is_reverse {
            slices.reverse();
        }
        match slices.len() {
            0 => Tensor::zeros(cx.result_element(index)?, &cx.result_shape(index)?).map(Datum::from),
            _ => kernels::concatenate(&slices.iter().collect::<Vec<_>>(), self.axis).map(Datum::from),
        }
    }
}

impl Control for RegionScan {
    fn resume(&mut self, cx: &mut Cx, mut answer: Values) -> Result<Next> {
        let inits = &cx.operands[self.inputs..];
        let mut carried: Values = inits.into();
        if self.started > 0 {
            carried = answer.drain(answer.len().saturating_sub(inits.len())..).collect();
            std::sync::Arc::make_mut(&mut self.outputs).push(answer);
        }
        if self.started == self.len {
            let stacked = (0..cx.op.results().len().saturating_sub(inits.len())).map(|index| self.stacked(cx, index));
            return stacked.chain(carried.into_iter().map(Ok)).collect::<Result<_>>().map(Next::Done);
        }
        let at = if self.is_reverse { self.len - 1 - self.started } else { self.started };
        let at = size_scalar(DType::I64, at)?;
        self.started += 1;
        let slices =
            (0..self.inputs).map(|index| kernels::gather_axis(cx.tensor(index)?, &at, self.axis, 0).map(Datum::from));
        Ok(Next::Region(cx.region(0)?, slices.chain(carried.into_iter().map(Ok)).collect::<Result<_>>()?))
    }

    fn iteration(&self) -> Option<u64> {
        (self.started as u64).checked_sub(1)
    }
}
