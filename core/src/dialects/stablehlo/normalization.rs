//! The three batch normalization ops.

use super::real;
use crate::dialects::op::*;
use crate::kernels::binary;

pub(super) const OPS: &[OpDef] = &[
    OpDef::many("batch_norm_grad", gradient).dequantizing(Ties::ToEven),
    real("batch_norm_inference", |cx| Features::of(cx)?.normalize(cx, cx.tensor(3)?, cx.tensor(4)?)),
    OpDef::many("batch_norm_training", training).dequantizing(Ties::ToEven),
];

/// The feature axis of the first operand.
struct Features<'a> {
    operand: &'a Tensor,
    axis: usize,
}

impl<'a> Features<'a> {
    fn of(cx: &Cx<'a>) -> Result<Self> {
        let operand = cx.tensor(0)?;
        Ok(Self { operand, axis: kernels::axis_from(cx.int("feature_index")?, operand.rank())? })
    }

    fn number(&self, value: f64) -> Result<Tensor> {
        Tensor::from_floats(self.operand.dtype(), &[], &[value])
    }

    /// Combines a whole tensor with one value for each feature.
    fn apply(&self, op: Binary, tensor: &Tensor, per_feature: &Tensor) -> Result<Tensor> {
        binary(op, tensor, &kernels::broadcast_in_dim(per_feature, self.operand.shape(), &[self.axis])?)
    }

    fn sum(&self, tensor: &Tensor) -> Result<Tensor> {
        kernels::reduce(Binary::Add, tensor, &kernels::other_axes(&[self.axis], self.operand.rank())?, None)
    }

    fn mean(&self, tensor: &Tensor) -> Result<Tensor> {
        let samples = self.operand.len() / self.operand.shape()[self.axis].max(1);
        binary(Binary::Div, &self.sum(tensor)?, &self.number(samples as f64)?)
    }

    fn deviation(&self, cx: &Cx, variance: &Tensor) -> Result<Tensor> {
        kernels::unary(Unary::Sqrt, &binary(Binary::Add, variance, &self.number(cx.float("epsilon")?)?)?)
    }

    fn standardize(&self, cx: &Cx, mean: &Tensor, variance: &Tensor) -> Result<Tensor> {
        self.apply(Binary::Div, &self.apply(Binary::Sub, self.operand, mean)?, &self.deviation(cx, variance)?)
    }

    fn normalize(&self, cx: &Cx, mean: &Tensor, variance: &Tensor) -> Result<Tensor> {
        let scaled = self.apply(Binary::Mul, &self.standardize(cx, mean, variance)?, cx.tensor(1)?)?;
        self.apply(Binary::Add, &scaled, cx.tensor(2)?)
    }
}

fn training(cx: &mut Cx) -> Result<Values> {
    let features = Features::of(cx)?;
    let mean = features.mean(features.operand)?;
    let variance = features.mean(&features.apply(Binary::SquaredDifference, features.operand, &mean)?)?;
    Ok(data([features.normalize(cx, &mean, &variance)?, mean, variance]))
}

fn gradient(cx: &mut Cx) -> Result<Values> {
    let (features, scale, variance, incoming) = (Features::of(cx)?, cx.tensor(1)?, cx.tensor(3)?, cx.tensor(4)?);
    let standard = features.standardize(cx, cx.tensor(2)?, variance)?;
    let weighted = binary(Binary::Mul, incoming, &standard)?;
    let centred = features.apply(Binary::Sub, incoming, &features.mean(incoming)?)?;
    let residual = binary(Binary::Sub, &centred, &features.apply(Binary::Mul, &standard, &features.mean(&weighted)?)?)?;
    let gain = binary(Binary::Div, scale, &features.deviation(cx, variance)?)?;
    Ok(data([features.apply(Binary::Mul, &residual, &gain)?, features.sum(&weighted)?, features.sum(incoming)?]))
}
