//! HLO text and XLA's dump folders.

mod damage;
mod dumps;
mod reading;
mod values;

use mlirscope_core::ir::{Module, Op};
use mlirscope_core::{import, syntax};

/// Uses most of what the text can say.
const TOUR: &str = include_str!("tour.hlo");

fn read(text: &str) -> Module {
    let source = import::from_bytes("case", text.into()).unwrap();
    syntax::parse(&source, &source.sections()[0])
}

fn find<'m>(module: &'m Module, name: &str) -> Op<'m> {
    module.ops().find(|op| op.name() == name).unwrap_or_else(|| panic!("no {name} in {}", module.source().text()))
}

/// Each with its line.
fn problems(module: &Module) -> Vec<(usize, &str)> {
    module.diagnostics().iter().map(|it| (module.source().line_of(it.span.start()), &*it.message)).collect()
}
