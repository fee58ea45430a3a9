//! The optimizers' updates. The first operands are the variable and its slots, and the settings are scalars.

use super::operands::*;
use super::variables::{current, modify};

pub(super) const OPS: &[OpDef] = &[
    update("ResourceApplyAdagrad", |cx| adagrad(cx, 0.0, 3)),
    update("ResourceApplyAdagradV2", |cx| adagrad(cx, float(cx, 3)?, 4)),
    update("ResourceApplyAdam", adam),
    update("ResourceApplyGradientDescent", |cx| blend(cx, 0, 1.0, -float(cx, 1)?, cx.tensor(2)?).map(|_| values![])),
    update("ResourceApplyKerasMomentum", |cx| momentum(cx, -float(cx, 2)?, 1.0)),
    update("ResourceApplyMomentum", |cx| momentum(cx, 1.0, -float(cx, 2)?)),
    update("ResourceApplyRMSProp", rms_prop),
];

fn combined(a: &Tensor, b: &Tensor, function: &dyn Fn(f64, f64) -> f64) -> Result<Tensor> {
    ensure!(a.shape() == b.shape() && a.dtype().is_float(), "cannot update {} with {}", a.type_text(), b.type_text());
    kernels::zip(a, b, a.dtype(), function)
}

/// Sets the variable in this operand to `kept` of itself and `added` of `step`, and returns it.
fn blend(cx: &mut Cx, operand: usize, kept: f64, added: f64, step: &Tensor) -> Result<Tensor> {
    modify(cx, operand, &|_, old| combined(old, step, &|old, step| kept * old + added * step))?;
    current(cx, operand)
}

/// Moves the variable in this operand towards `target`, keeping `decay` of the gap, and returns it.
fn average(cx: &mut Cx, operand: usize, decay: f64, target: &Tensor) -> Result<Tensor> {
    modify(cx, operand, &|_, old| combined(old, target, &|old, target| old + (target - old) * (1.0 - decay)))?;
    current(cx, operand)
}

fn squared(tensor: &Tensor) -> Result<Tensor> {
    kernels::unary(Unary::Square, tensor)
}

fn over_root(step: &Tensor, squares: &Tensor, epsilon: f64) -> Result<Tensor> {
    combined(step, squares, &|step, square| step / (square.sqrt() + epsilon))
}

/// The learning rate is in one of the two factors: that of the gradient, or that of the step.
fn momentum(cx: &mut Cx, of_gradient: f64, of_step: f64) -> Result<Values> {
    let (gradient, decay) = (cx.tensor(3)?, float(cx, 4)?);
    let mut step = blend(cx, 1, decay, of_gradient, gradient)?;
    if cx.flag("use_nesterov")? {
        step = combined(&step, gradient, &|step, gradient| decay * step + of_gradient * gradient)?;
    }
    blend(cx, 0, 1.0, of_step, &step).map(|_| values![])
}

fn adagrad(cx: &mut Cx, epsilon: f64, gradient: usize) -> Result<Values> {
    let (gradient, added) = (cx.tensor(gradient)?, f64::from(cx.flag_or("update_slots", true)?));
    let squares = blend(cx, 1, 1.0, added, &squared(gradient)?)?;
    blend(cx, 0, 1.0, -float(cx, 2)?, &over_root(gradient, &squares, epsilon)?).map(|_| values![])
}

fn adam(cx: &mut Cx) -> Result<Values> {
    let rate = float(cx, 5)? * (1.0 - float(cx, 4)?).sqrt() / (1.0 - float(cx, 3)?);
    let (beta1, beta2, gradient) = (float(cx, 6)?, float(cx, 7)?, cx.tensor(9)?);
    let mut step = average(cx, 1, beta1, gradient)?;
    let squares = average(cx, 2, beta2, &squared(gradient)?)?;
    if cx.flag("use_nesterov")? {
        step = combined(&step, gradient, &|step, gradient| beta1 * step + (1.0 - beta1) * gradient)?;
    }
    blend(cx, 0, 1.0, -rate, &over_root(&step, &squares, float(cx, 8)?)?).map(|_| values![])
}

fn rms_prop(cx: &mut Cx) -> Result<Values> {
    let (decay, epsilon, gradient) = (float(cx, 4)?, float(cx, 6)?, cx.tensor(7)?);
    let squares = average(cx, 1, decay, &squared(gradient)?)?;
    let scaled = combined(gradient, &squares, &|gradient, square| gradient / (square + epsilon).sqrt())?;
    let step = blend(cx, 2, float(cx, 5)?, float(cx, 3)?, &scaled)?;
    blend(cx, 0, 1.0, -1.0, &step).map(|_| values![])
}
