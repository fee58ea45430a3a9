//! Batch and local response normalization.

use super::layout::DataFormat;
use super::operands::*;

pub(super) const OPS: &[OpDef] = &[
    real("BatchNormWithGlobalNormalization", global_normalization),
    reals("FusedBatchNorm", batch_norm),
    reals("FusedBatchNormGrad", batch_norm_gradient),
    reals("FusedBatchNormGradV2", batch_norm_gradient),
    reals("FusedBatchNormGradV3", batch_norm_gradient),
    reals("FusedBatchNormV2", batch_norm),
    reals("FusedBatchNormV3", batch_norm),
    real("LRN", local_response),
];

fn inverse_deviation(variance: &Tensor, epsilon: f64) -> Result<Tensor> {
    each(variance, &|variance| 1.0 / (variance + epsilon).sqrt())
}

/// A tensor in the type of its statistics, and how to go between it and one value for each channel.
struct Batch {
    values: Tensor,
    layout: DataFormat,
}

impl Batch {
    fn new(cx: &Cx, operand: usize, statistics: &Tensor) -> Result<Self> {
        Ok(Self { values: kernels::convert(cx.tensor(operand)?, statistics.dtype())?, layout: DataFormat::of(cx)? })
    }

    fn spread(&self, per_channel: &Tensor) -> Result<Tensor> {
        self.layout.per_channel(per_channel, self.values.rank())
    }

    fn axes(&self) -> Vec<i64> {
        self.layout.other_axes(self.values.rank())
    }

    fn mean(&self, of: &Tensor) -> Result<Tensor> {
        array::mean(of, &self.axes(), false)
    }

    fn centred(&self, mean: &Tensor) -> Result<Tensor> {
        sub(&self.values, &self.spread(mean)?)
    }

    fn normalized(&self, mean: &Tensor, factor: &Tensor, offset: &Tensor) -> Result<Tensor> {
        add(&mul(&self.centred(mean)?, &self.spread(factor)?)?, &self.spread(offset)?)
    }
}

/// Fills the op's remaining results, which reserve space and hold nothing. An unranked one gets `shape`.
fn with_reserves(cx: &Cx, mut tensors: Vec<Tensor>, shape: &[usize]) -> Result<Values> {
    for index in tensors.len()..cx.op.results().len() {
        let declared =
            cx.result_type(index)?.shape().map(|sizes| sizes.iter().map(|&size| size.max(0) as usize).collect());
        tensors.push(Tensor::zeros(cx.result_dtype(index)?, &declared.unwrap_or_else(|| shape.to_vec()))?);
    }
    results(tensors)
}

fn batch_norm(cx: &mut Cx) -> Result<Values> {
    let (batch, mut running) = (Batch::new(cx, 0, cx.tensor(1)?)?, [cx.tensor(3)?.clone(), cx.tensor(4)?.clone()]);
    let [mut mean, mut variance] = running.clone();
    if cx.flag_or("is_training", true)? {
        mean = batch.mean(&batch.values)?;
        variance = batch.mean(&kernels::unary(Unary::Square, &batch.centred(&mean)?)?)?;
        let (members, weight) =
            ((batch.values.len() / mean.len().max(1)) as f64, cx.float_or("exponential_avg_factor", 1.0)?);
        let unbiased = each(&variance, &|variance| variance * members / (members - 1.0).max(1.0))?;
        let blend = |old: f64, new: f64| (1.0 - weight) * old + weight * new;
        for (old, new) in running.iter_mut().zip([mean.clone(), unbiased]) {
            *old = if weight == 1.0 { new } else { kernels::zip(old, &new, new.dtype(), &blend)? };
        }
    }
    let factor = mul(cx.tensor(1)?, &inverse_deviation(&variance, cx.float_or("epsilon", 1e-4)?)?)?;
    let normalized = kernels::convert(&batch.normalized(&mean, &factor, cx.tensor(2)?)?, cx.tensor(0)?.dtype())?;
    with_reserves(cx, [&[normalized], &running[..], &[mean, variance]].concat(), &[])
}

fn batch_norm_gradient(cx: &mut Cx) -> Result<Values> {
    let scale = cx.tensor(2)?;
    let (gradient, batch) = (Batch::new(cx, 0, scale)?, Batch::new(cx, 1, scale)?);
    let inverse = inverse_deviation(cx.tensor(4)?, cx.float_or("epsilon", 1e-4)?)?;
    let standard = mul(&batch.centred(cx.tensor(3)?)?, &batch.spread(&inverse)?)?;
    let (weighted, mut passed) = (mul(&gradient.values, &standard)?, gradient.values.clone());
    if cx.flag_or("is_training", true)? {
        let through_variance = mul(&standard, &batch.spread(&batch.mean(&weighted)?)?)?;
        passed = sub(&gradient.centred(&batch.mean(&gradient.values)?)?, &through_variance)?;
    }
    let by_input = kernels::convert(&mul(&passed, &batch.spread(&mul(scale, &inverse)?)?)?, cx.tensor(0)?.dtype())?;
    with_reserves(cx, vec![by_input, sum(&weighted, &batch.axes())?, sum(&gradient.values, &batch.axes())?], &[0])
}

fn global_normalization(cx: &mut Cx) -> Result<Tensor> {
    let mut factor = inverse_deviation(cx.tensor(2)?, cx.float("variance_epsilon")?)?;
    if cx.flag("scale_after_normalization")? {
        factor = mul(&factor, cx.tensor(4)?)?;
    }
    Batch::new(cx, 0, &factor)?.normalized(cx.tensor(1)?, &factor, cx.tensor(3)?)
}

fn local_response(cx: &mut Cx) -> Result<Tensor> {
    let radius =
        ["depth_radius", "radius"].into_iter().find(|name| cx.has(name)).map_or(Ok(5), |name| cx.size(name))?;
    let constants = [cx.float_or("bias", 1.0)?, cx.float_or("alpha", 1.0)?, cx.float_or("beta", 0.5)?];
    array::local_response_norm(cx.tensor(0)?, radius, constants)
}
