//! Branches, loops and variables.

use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[
    OpDef::control("cond_if", branch),
    OpDef::many("variable", |_| Ok(Values::new())),
    OpDef::many("variable.read", read),
    OpDef::many("variable.write", write).lenient().writing(),
    OpDef::many("variable_read", read),
    OpDef::many("variable_write", write).lenient().writing(),
    OpDef::control("while_loop", |cx| {
        WhileLoop::start(Body::Region(cx.region(0)?), Body::Region(cx.region(1)?), Datum::holds)
    }),
    OpDef::terminator("yield"),
];

/// A region takes the operands after the condition as arguments, unless it uses the values around it instead.
fn branch(cx: &mut Cx) -> Result<Next> {
    Ok(match cx.conditional()? {
        Next::Region(region, _) => {
            let wanted = cx.op.module().region(region).entry().map_or(0, |block| block.arguments().len());
            Next::Region(region, cx.operands[1..].iter().take(wanted).cloned().collect())
        }
        nothing_to_run => nothing_to_run,
    })
}

fn variable(cx: &mut Cx) -> Result<ResourceId> {
    let name = cx.text("name")?;
    Ok(cx.world.resource("variable", name, || Datum::None))
}

fn write(cx: &mut Cx) -> Result<Values> {
    let id = variable(cx)?;
    cx.world.write(id, cx.operands.first().cloned().ok_or_else(|| invalid!("the value is missing"))?);
    Ok(Values::new())
}

fn read(cx: &mut Cx) -> Result<Values> {
    let id = variable(cx)?;
    if matches!(cx.world.read(id), Datum::None) {
        let initial = initial_value(cx)?;
        cx.world.write(id, initial.into());
    }
    Ok(values![cx.world.read(id).known()?.clone()])
}

fn initial_value(cx: &mut Cx) -> Result<Tensor> {
    let name = cx.text("name")?;
    // Older versions declare a variable by `name`, and within a function too.
    let declares = |op: &Op| op.is_global() && op.symbol_name().or_else(|| op.attr("name")?.as_str()) == Some(name);
    let declaration = cx.op.ancestors().find_map(|outer| outer.children().find(declares));
    let attrs = declaration.ok_or_else(|| invalid!("the variable @{name} is not declared"))?.attrs();
    let cx = &mut Cx { attrs, world: cx.world, scope: cx.scope, ..*cx };
    if !cx.has("initial_value") {
        return Err(Error::Poison(format!("the variable @{name} is read before it is written")));
    }
    cx.constant("initial_value")
}
