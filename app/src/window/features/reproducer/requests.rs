//! The reproducers that need no finding.

use std::sync::Arc;

use mlirscope_core::analysis::reduce::reduce_failure;
use mlirscope_core::analysis::slice::{RunStart, extract};
use mlirscope_core::eval::Program;
use mlirscope_core::ir::OpId;
use mlirscope_core::report::{Provenance, Reproducer};

use crate::window::context::document::Document;
use crate::window::context::reproducer::{ReproducerRequest, ToolRole};

/// With the values that the document's inputs give them.
fn of_ops(document: &Document, chosen: Vec<OpId>) -> ReproducerRequest {
    let module = document.module().clone();
    let inputs = document.inputs.clone();
    let name = document.origin.title();
    ReproducerRequest::new("part", move |progress| {
        let has_given_inputs = !inputs.given()?.is_empty();
        let start = match inputs.entry_in(&module) {
            Err(_) => None,
            Ok(entry) => Some(RunStart {
                program: Program::new(module.clone()),
                entry: entry.id(),
                arguments: inputs.bind(entry)?.values(),
                settings: inputs.settings(),
            }),
        };
        let part = extract(&module, &chosen, start.as_ref(), None, progress)?;
        let provenance = Provenance { name: name.clone(), has_given_inputs };
        Ok(Reproducer::of_extract(part, &module, start.as_ref(), provenance))
    })
}

pub(super) fn of_selection(document: &Document) -> ReproducerRequest {
    of_ops(document, document.selected_ops())
}

pub(super) fn of_trace(document: &Document) -> ReproducerRequest {
    let traced = document.canvas.look().traced.iter().flat_map(|keys| keys.iter());
    of_ops(document, traced.filter_map(|key| key.as_op()).collect())
}

pub(super) fn of_matches(document: &Document) -> ReproducerRequest {
    of_ops(document, document.canvas.look().matches.to_vec())
}

pub(super) fn of_failure(document: &Document) -> ReproducerRequest {
    let module = document.module().clone();
    ReproducerRequest {
        noun: "reduced",
        tool: ToolRole::Test,
        make: Arc::new(move |test, progress| {
            let reduced = reduce_failure(&module, &test.ok_or("there is no command")?, progress)?;
            Ok(Reproducer::of_failure(reduced, &module))
        }),
    }
}
