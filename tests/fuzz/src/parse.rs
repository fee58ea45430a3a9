//! Any bytes either are refused or give modules whose every part can be visited.
#![no_main]

use std::hint::black_box;

use mlirscope_core::syntax::parse;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = mlirscope_core::import::from_bytes("fuzz", bytes.to_vec()) else { return };
    for section in source.sections() {
        let module = parse(&source, section);
        for problem in module.diagnostics() {
            black_box((source.position(problem.span.start()), source.slice(problem.span)));
        }
        for op in module.ops() {
            assert!(op.parent().map_or(op == module.root(), |parent| parent.contains(op.id())));
            assert!(op.successors().all(|(_, operands)| operands.end <= op.operands().len()));
            black_box((op.line(), op.text(), op.location(), op.children().count()));
            for value in op.operands().chain(op.results()) {
                black_box((value.name(), value.definition(), value.uses().len(), value.ty().element_count()));
            }
            for attr in op.attrs() {
                black_box((attr.value.summary(64), attr.value.as_ints(), attr.value.as_floats()));
            }
        }
    }
});
