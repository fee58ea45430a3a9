//! Carries an importer's problems over to the module that was parsed from its text.

use crate::ir::{Diagnostic, Fidelity, Module, Severity};
use crate::source::{Harm, ImportProblem};

pub(super) fn add_problems(module: &mut Module) {
    let source = module.source.clone();
    let spans = [module.span].into_iter().chain(source.embedded_in(module.span).iter().map(|it| it.section.span));
    let mut problems: Vec<_> = spans.flat_map(|span| source.imported().problems_in(span)).cloned().collect();
    problems.extend(ImportProblem::marked(source.text(), module.span));
    for problem in &problems {
        let (severity, fidelity) = match problem.harm {
            Harm::Damaged => (Severity::Error, Fidelity::Damaged),
            Harm::Unread => (Severity::Warning, Fidelity::Approximate),
            Harm::Harmless => (Severity::Warning, Fidelity::Exact),
        };
        let span = problem.line;
        if let Some(id) = module.op_at(span.start()).map(|op| op.id()) {
            let op = &mut module.ops[id.index()];
            if op.fidelity == Fidelity::Exact || fidelity == Fidelity::Damaged {
                op.fidelity = fidelity;
            }
        }
        module.diagnostics.push(Diagnostic { severity, span, message: problem.message.clone(), past_limit: false });
    }
    if !problems.is_empty() {
        module.diagnostics.sort_by_key(|found| found.span.start());
    }
}
