//! Saving the module on screen as MLIR text, with the weights that a binary model left in its file.

use mlirscope_core::files::{FileKind, write_atomically};
use mlirscope_core::import;

use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::paths::Wanted;

pub(crate) fn command(document: &Document) -> UiCommand {
    UiCommand::stateless(Menu::File, "Export as MLIR…", |document, host| ask(document, host))
        .enabled(document.claim.is_none())
}

fn ask(document: &Document, host: &mut Host) {
    let source = document.module().source().clone();
    let (index, _) = document.module_number();
    let chosen = move |path, host: &mut Host| {
        let source = source.clone();
        host.save(path, FileKind::Mlir, move |path, progress| {
            write_atomically(path, |out| import::write_mlir(&source, &source.sections()[index], out, progress))?;
            Ok(String::new())
        });
    };
    host.ask("Export as MLIR", Wanted::Destination(format!("{}.mlir", document.stem())), Box::new(chosen));
}
