//! What of a model's learned numbers an op's text gives away. It errs towards too many, where the count of parameters
//! does not: a table of indices is no parameter, and must be disclosed all the same.

use crate::ir::{Attr, ElementData, Elements, Op, TypeKind};

/// A list of no more integers may be a shape, a permutation or a padding.
const MOST_SETTINGS: u64 = 8;
/// Of the widest element.
const MOST_SPLAT_BYTES: u64 = 8;

fn is_varied(data: &ElementData) -> bool {
    match data {
        ElementData::Literal(text) => text.literals().any(|literal| Some(literal) != text.literals().next()),
        ElementData::Hex(text) => text.as_str().len() as u64 > 2 * MOST_SPLAT_BYTES,
        ElementData::Stored(_) | ElementData::Sparse { .. } => true,
        ElementData::Elided => false,
    }
}

/// How many numbers its attributes hold that may have been learned.
pub(crate) fn learned_numbers(op: Op<'_>) -> u64 {
    let is_quantized = op.results().any(|result| result.ty().quant().is_some());
    let of_elements = |elements: &Elements| {
        let count = elements.ty().element_count().unwrap_or(0);
        let is_integer = matches!(elements.ty().element().kind(), TypeKind::Int { .. } | TypeKind::Index);
        let is_setting = is_integer && !is_quantized && count <= MOST_SETTINGS;
        if is_setting || count < 2 || !is_varied(&elements.data) { 0 } else { count }
    };
    let of_attr = |attr: &Attr| match attr.bare() {
        Attr::Elements(elements) => of_elements(elements),
        Attr::Blob(_) => op.result(0).and_then(|result| result.ty().element_count()).unwrap_or(1),
        _ => 0,
    };
    op.attrs().iter().map(|attr| of_attr(&attr.value)).sum()
}
