//! Text to IR. Parsing gives a module and its problems, never one or the other, and verifies nothing.
//!
//! The generic form and the custom forms in `forms` are read exactly. Any other custom form is
//! scanned by `fallback` and marked approximate.

mod affine;
mod aliases;
mod attrs;
mod builder;
mod constants;
mod cursor;
mod dialect_attrs;
mod fallback;
mod fault;
mod forms;
mod generic;
mod imported;
mod line;
mod linking;
mod locations;
mod ops;
mod parser;
mod quant_types;
mod regions;
mod repeats;
mod scopes;
mod top_level;
mod type_cache;
mod types;
mod value_names;

use std::sync::Arc;

pub(crate) use constants::resource_blobs;
use parser::{Braces, Parser};

use crate::ir::{Module, Severity};
use crate::source::{OpenError, Section, Source};
use crate::{Cancelled, Progress};

/// Reads one section of `source`. What could not be read is in the module's diagnostics.
pub fn parse(source: &Arc<Source>, section: &Section) -> Module {
    let mut module = read(source, section, &Progress::default());
    imported::add_problems(&mut module);
    module
}

pub fn parse_with_progress(source: &Arc<Source>, section: &Section, progress: &Progress) -> Result<Module, Cancelled> {
    let mut module = read(source, section, progress);
    imported::add_problems(&mut module);
    progress.report(1, 1).map(|()| module)
}

/// The first module of a text.
pub fn parse_text(text: &str) -> Result<Module, OpenError> {
    let source = Source::from_text("<text>", text)?;
    Ok(parse(&source, &source.sections()[0]))
}

fn read(source: &Arc<Source>, section: &Section, progress: &Progress) -> Module {
    let (module, balanced) = Parser::new(source, section, progress, Braces::Trusted).module();
    if balanced {
        return module;
    }
    // A brace is missing or stray. The indentation usually tells which.
    let (guided, _) = Parser::new(source, section, progress, Braces::CheckedAgainstIndent).module();
    let errors =
        |module: &Module| module.diagnostics().iter().filter(|found| found.severity == Severity::Error).count();
    if errors(&guided) <= errors(&module) { guided } else { module }
}
