//! Reading IR: exact forms, text as people hold it, and damage.

mod agreement;
mod attributes;
mod command;
mod damage;
mod forms;
mod interruptions;
mod lowered;
mod repeats;
mod wrappings;

use mlirscope_core::ir::{Definition, Module, Op};
use mlirscope_core::syntax::parse_text;

/// Parses text that must have nothing wrong with it.
fn exact(text: &str) -> Module {
    let module = parse_text(text).unwrap();
    assert_eq!(module.diagnostics(), [], "in {text}");
    module
}

fn find<'m>(module: &'m Module, name: &str) -> Op<'m> {
    module.ops().find(|op| op.name() == name).unwrap_or_else(|| panic!("no {name} in {:#?}", outline(module)))
}

/// One line for each op but the root: its depth, name, operands and result types.
/// `3.1` is result 1 of op 3, and `3^0` is argument 0 of a block of op 3.
fn outline(module: &Module) -> Vec<String> {
    let describe = |op: Op<'_>| {
        let operands = op.operands().map(|value| match value.definition() {
            Definition::Result(op, index) => format!("{}.{index}", op.id().index()),
            Definition::Argument(block, index) => format!("{}^{index}", block.parent().id().index()),
            Definition::Undefined => format!("?{}", value.name()),
        });
        let results: String = op.results().map(|value| format!(" {}", value.ty())).collect();
        let indent = " ".repeat(op.ancestors().count() - 1);
        format!("{indent}{}({}){results}", op.name(), operands.collect::<Vec<_>>().join(" "))
    };
    module.ops().skip(1).map(describe).collect()
}

/// Each diagnostic as `severity line:column message`.
fn problems(module: &Module) -> Vec<String> {
    let describe = |problem: &mlirscope_core::ir::Diagnostic| {
        let at = module.source().position(problem.span.start());
        format!("{:?} {}:{} {}", problem.severity, at.line, at.column, problem.message)
    };
    module.diagnostics().iter().map(describe).collect()
}
