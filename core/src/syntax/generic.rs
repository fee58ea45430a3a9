//! What a few ops' generic forms leave to their definitions, so that both forms give the same op.

use super::builder::Draft;
use crate::ir::storage::IndexRun;
use crate::ir::{Attr, NamedAttr};
use crate::source::Span;

const INTEGER_PREDICATES: &str = "eq ne slt sle sgt sge ult ule ugt uge";
const FLOAT_PREDICATES: &str = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";

pub(super) fn align_with_custom_form(name: &str, draft: &mut Draft) {
    match name {
        "arith.cmpi" => name_predicate(&mut draft.attrs, INTEGER_PREDICATES),
        "arith.cmpf" => name_predicate(&mut draft.attrs, FLOAT_PREDICATES),
        _ => assign_branch_operands(name, &draft.attrs, draft.operands.len(), &mut draft.successors),
    }
}

fn name_predicate(attrs: &mut [NamedAttr], cases: &str) {
    for attr in attrs.iter_mut().filter(|attr| &*attr.name == "predicate") {
        if let Some(case) = attr.value.as_int().and_then(|number| cases.split(' ').nth(number.try_into().ok()?)) {
            attr.value = Attr::Enum(case.into());
        }
    }
}

/// The generic form lists a branch's operands flat; the op's definition says which go where.
fn assign_branch_operands(name: &str, attrs: &[NamedAttr], operands: usize, successors: &mut [(Span, IndexRun)]) {
    if successors.is_empty() {
        return;
    }
    let ints = |name| NamedAttr::find(attrs, name).and_then(Attr::as_ints);
    let segments = || ints("operandSegmentSizes").or_else(|| ints("operand_segment_sizes"));
    let (mut next, sizes) = match (name, segments().as_deref()) {
        ("cf.br", _) => (0, vec![operands as i64]),
        ("cf.cond_br", Some(&[_, then, otherwise])) => (1, vec![then, otherwise]),
        ("cf.switch", Some(&[_, default, _])) => {
            (1, [vec![default], ints("case_operand_segments").unwrap_or_default()].concat())
        }
        _ => return,
    };
    for ((_, run), size) in successors.iter_mut().zip(sizes) {
        let start = next.min(operands);
        next = start.saturating_add(size.max(0) as usize).min(operands);
        *run = IndexRun::new(start, next);
    }
}
