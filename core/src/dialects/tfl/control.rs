//! Regions, calls, variables and tables.

use super::stored;
use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[
    stored("assign_variable", "AssignVariableOp"),
    OpDef::control("call_once", call_once),
    OpDef::control("control_node", |cx| Ok(Next::Region(cx.region(0)?, Values::new()))),
    OpDef::control("custom_tf", run_first_region),
    stored("hashtable", "HashTableV2"),
    stored("hashtable_find", "LookupTableFindV2"),
    stored("hashtable_import", "LookupTableImportV2"),
    stored("hashtable_size", "LookupTableSizeV2"),
    OpDef::control("if", |cx| cx.conditional()),
    // Its regions are alternatives that compute the same.
    OpDef::control("poly_call", run_first_region),
    stored("read_variable", "ReadVariableOp"),
    stored("var_handle", "VarHandleOp"),
    OpDef::control("while", |cx| {
        WhileLoop::start(Body::Region(cx.region(0)?), Body::Region(cx.region(1)?), Datum::holds)
    }),
    OpDef::terminator("yield"),
];

/// A region may take the op's operands as arguments, or use them from outside.
fn run_first_region(cx: &mut Cx) -> Result<Next> {
    let takes_operands = cx.op.arguments().len() > 0;
    Ok(Next::Region(cx.region(0)?, if takes_operands { cx.operands.into() } else { Values::new() }))
}

fn call_once(cx: &mut Cx) -> Result<Next> {
    const CALLEE: &str = "session_init_function";
    let done = cx.world.resource("initializer", cx.text(CALLEE)?, || Datum::None);
    if matches!(cx.world.read(done), Datum::Token) {
        return Ok(Next::Done(Values::new()));
    }
    cx.world.write(done, Datum::Token);
    cx.call(CALLEE, &[])
}
