//! Activation functions, losses and their gradients.

use super::operands::*;

const SELU_SCALE: f64 = 1.050_700_987_355_480_5;
const SELU_ALPHA: f64 = 1.673_263_242_354_377_2;

pub(super) const OPS: &[OpDef] = &[
    real("Elu", |cx| each(cx.tensor(0)?, &|x| if x < 0.0 { x.exp_m1() } else { x })),
    real("EluGrad", |cx| each_pair(cx, &|gradient, y| if y < 0.0 { gradient * (y + 1.0) } else { gradient })),
    real("L2Loss", l2_loss),
    real("LeakyRelu", |cx| leaky_relu(cx.tensor(0)?, cx.float_or("alpha", 0.2)?)),
    real("LeakyReluGrad", leaky_relu_gradient),
    real("LogSoftmax", |cx| array::log_softmax(cx.tensor(0)?)),
    real("Relu", |cx| relu(cx.tensor(0)?)),
    real("Relu6", |cx| relu6(cx.tensor(0)?)),
    real("Relu6Grad", relu6_gradient),
    real("ReluGrad", |cx| masked(cx.tensor(0)?, &features_are(cx, Predicate::Gt, 0.0)?)),
    real("Selu", |cx| each(cx.tensor(0)?, &|x| SELU_SCALE * if x < 0.0 { SELU_ALPHA * x.exp_m1() } else { x })),
    real("SeluGrad", |cx| each_pair(cx, &|by, y| by * if y >= 0.0 { SELU_SCALE } else { y + SELU_SCALE * SELU_ALPHA })),
    real("Sigmoid", |cx| cx.unary(Unary::Logistic)),
    real("SigmoidGrad", |cx| each_pair(cx, &|y, gradient| gradient * y * (1.0 - y))),
    real("Softmax", |cx| array::softmax(cx.tensor(0)?, 1.0)),
    reals("SoftmaxCrossEntropyWithLogits", |cx| cross_entropy(cx.tensor(0)?, cx.tensor(1)?, |label, log| -label * log)),
    real("Softplus", |cx| each(cx.tensor(0)?, &|x| x.max(0.0) + (-x.abs()).exp().ln_1p())),
    real("SoftplusGrad", |cx| each_pair(cx, &|gradient, x| gradient / (1.0 + (-x).exp()))),
    real("Softsign", |cx| each(cx.tensor(0)?, &|x| x / (1.0 + x.abs()))),
    real("SoftsignGrad", |cx| div(cx.tensor(0)?, &each(cx.tensor(1)?, &|x| (1.0 + x.abs()).powi(2))?)),
    reals("SparseSoftmaxCrossEntropyWithLogits", sparse_cross_entropy),
    real("Tanh", |cx| cx.unary(Unary::Tanh)),
    real("TanhGrad", |cx| mul(cx.tensor(1)?, &each(cx.tensor(0)?, &|y| 1.0 - y * y)?)),
];

fn relu(tensor: &Tensor) -> Result<Tensor> {
    kernels::binary(Binary::MaxOrFirst, tensor, &array::real_zero(tensor)?)
}

fn relu6(tensor: &Tensor) -> Result<Tensor> {
    kernels::binary(Binary::MinOrFirst, &relu(tensor)?, &array::scalar_like(tensor, 6.0)?)
}

/// Compares the second operand of a gradient op with a number.
fn features_are(cx: &Cx, comparison: Predicate, bound: f64) -> Result<Tensor> {
    kernels::compare(comparison, cx.tensor(1)?, &array::scalar_like(cx.tensor(1)?, bound)?)
}

fn relu6_gradient(cx: &mut Cx) -> Result<Tensor> {
    masked(&masked(cx.tensor(0)?, &features_are(cx, Predicate::Gt, 0.0)?)?, &features_are(cx, Predicate::Lt, 6.0)?)
}

fn leaky_relu(tensor: &Tensor, alpha: f64) -> Result<Tensor> {
    each(tensor, &|x| if x > 0.0 { x } else { f64::from(alpha as f32) * x })
}

fn leaky_relu_gradient(cx: &mut Cx) -> Result<Tensor> {
    let alpha = f64::from(cx.float_or("alpha", 0.2)? as f32);
    each_pair(cx, &|gradient, x| if x > 0.0 { gradient } else { alpha * gradient })
}

/// Applies the `fused_ops` of a `_FusedConv2D` or a `_FusedMatMul`, whose arguments follow its two operands.
pub(super) fn fused(
    cx: &mut Cx,
    mut value: Tensor,
    add_bias: &dyn Fn(&Tensor, &Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    for name in cx.attr("fused_ops")?.as_array().unwrap_or_default() {
        value = match name.as_str().unwrap_or_default() {
            "BiasAdd" => add_bias(&value, cx.tensor(2)?)?,
            "LeakyRelu" => leaky_relu(&value, cx.float_or("leakyrelu_alpha", 0.2)?)?,
            name @ ("Elu" | "Relu" | "Relu6" | "Sigmoid" | "Tanh") => {
                delegate(cx, &format!("tf.{name}"), &[&value], vec![])?
            }
            _ => return Err(unsupported!("the fused op {name}")),
        };
    }
    Ok(value)
}

fn l2_loss(cx: &mut Cx) -> Result<Tensor> {
    let halves = each(&cx.unary(Unary::Square)?, &|square| square / 2.0)?;
    sum(&array::reshape(&halves, &[-1])?, &[0])
}

/// The loss of each row, and its gradient by the logits.
fn cross_entropy(logits: &Tensor, labels: &Tensor, surprise: fn(f64, f64) -> f64) -> Result<Values> {
    let logits = &kernels::broadcast_to(logits, &kernels::broadcast_shape(logits.shape(), labels.shape())?)?;
    let losses = kernels::zip(labels, &array::log_softmax(logits)?, logits.dtype(), &surprise)?;
    results([sum(&losses, &[-1])?, sub(&array::softmax(logits, 1.0)?, labels)?])
}

fn sparse_cross_entropy(cx: &mut Cx) -> Result<Values> {
    let logits = cx.tensor(0)?;
    let classes = logits.shape().last().copied().unwrap_or(0);
    ensure!(ints(cx, 1)?.iter().all(|label| (0..classes as i64).contains(label)), "a label is not below {classes}");
    let (on, off) = (array::scalar_like(logits, 1.0)?, array::scalar_like(logits, 0.0)?);
    let labels = array::one_hot(cx.tensor(1)?, classes, &on, &off, -1)?;
    cross_entropy(logits, &labels, |label, log| if label == 0.0 { 0.0 } else { -log })
}
