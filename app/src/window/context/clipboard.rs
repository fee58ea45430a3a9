//! Copying ops as text.

use mlirscope_core::wording::counted;

use super::document::Document;
use super::host::Host;

/// Copies the text of the selected ops, in the order of the source.
pub(crate) fn copy_selection(document: &Document, host: &mut Host) {
    let module = document.module();
    let mut ids = document.selected_ops();
    ids.sort();
    // The text of an op holds that of the ops inside it.
    ids.dedup_by(|inner, outer| module.op(*outer).contains(*inner));
    let mut texts: Vec<_> =
        ids.iter().map(|&id| module.op(id).written_text()).filter(|text| !text.is_empty()).collect();
    texts.dedup_by(|a, b| std::ptr::eq(*a, *b));
    if !texts.is_empty() {
        host.ctx.copy_text(texts.join("\n"));
    }
    host.notify(format!("Copied the text of {}", counted(texts.len(), "op")));
}
