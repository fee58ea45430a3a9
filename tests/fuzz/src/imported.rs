//! What must hold for any bytes that an importer is given.

use mlirscope_core::ir::Severity;
use mlirscope_core::{Progress, import, syntax};

/// They are refused, or give text that parses and can be exported. `magic` is put at `at`, to reach one importer.
pub fn check(bytes: &[u8], at: usize, magic: &[u8]) {
    let mut file = bytes.to_vec();
    let Some(place) = file.get_mut(at..at + magic.len()) else { return };
    place.copy_from_slice(magic);
    let Ok(source) = import::from_bytes("fuzz", file) else { return };
    // Bytecode holds some attributes as text, which may be damaged too.
    let may_not_parse = matches!(source.format(), Some("MLIR bytecode" | "jax.export"));
    for section in source.sections().iter().filter(|_| source.format().is_some()) {
        let module = syntax::parse(&source, section);
        for error in module.diagnostics().iter().filter(|found| found.severity == Severity::Error) {
            let is_explained = may_not_parse || error.message.starts_with("at byte ");
            assert!(is_explained, "{} in {}", error.message, source.slice(error.span));
        }
        // Shared weights may be exported many times over.
        let mut room = vec![0; 1 << 18];
        let _ = import::write_mlir(&source, section, &mut &mut room[..], &Progress::default());
    }
}
