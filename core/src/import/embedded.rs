//! Finds the bytecode that each `tf.XlaCallModule` holds in a string, and prints it after the text.

use std::sync::Arc;

use memchr::{memchr2, memmem};

use super::Printout;
use super::bytecode::{self, ModuleSetting};
use crate::ir::unescape;
use crate::source::{Harm, ImportProblem, OpenError, Source, Span};

const ATTRIBUTE: &str = "module = \"";
const ESCAPED_MAGIC: &str = "ML\\EFR";

/// The inside of each string that holds a module, but for those in comments.
fn serialized_modules(source: &Source) -> Vec<Span> {
    let text = source.text();
    let is_module = |&at: &usize| {
        let line = || source.line_starts()[source.line_starts().partition_point(|&start| start as usize <= at) - 1];
        text[..at].ends_with(ATTRIBUTE) && !text[line() as usize..].trim_start().starts_with("//")
    };
    let inside = |at: usize| Some(Span::new(at, at + memchr2(b'"', b'\n', &text.as_bytes()[at..])?));
    memmem::find_iter(text.as_bytes(), ESCAPED_MAGIC).filter(is_module).filter_map(inside).collect()
}

/// Takes a source that has just been made.
pub(crate) fn with_embedded_modules(source: Arc<Source>) -> Result<Arc<Source>, OpenError> {
    let strings = serialized_modules(&source);
    if strings.is_empty() {
        return Ok(source);
    }
    let mut out = Printout::after(&source);
    let mut held_at = Vec::new();
    let mut unreadable = Vec::new();
    for string in strings {
        let name = format!("XlaCallModule of line {}", source.line_of(string.start()));
        let alias_suffix = &format!("_module{}", held_at.len() + 1);
        let setting = ModuleSetting { name: Some(&name), alias_suffix, ..ModuleSetting::default() };
        let before = out.len();
        let outcome = bytecode::print_module(&unescape(source.slice(string)).into(), &setting, &mut out);
        let is_printed = out.len() > before;
        held_at.extend(is_printed.then_some(string.start()));
        match outcome {
            Ok(()) => {}
            Err(damage) if is_printed => out.stop_at(damage),
            Err(damage) => {
                let line = Span::new(string.start(), string.start() + ESCAPED_MAGIC.len());
                let message = format!("this module cannot be read as MLIR bytecode: {damage}");
                unreadable.push(ImportProblem { line, harm: Harm::Harmless, message });
            }
        }
    }
    let printed = (!held_at.is_empty()).then(|| out.finish(String::new(), "")).transpose()?;
    let source = Arc::into_inner(source).expect("a new source has one owner");
    source.with_embedded(printed.as_deref(), &held_at, unreadable)
}
