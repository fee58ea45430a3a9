//! HLO text: whatever is wrong with it, the MLIR that is printed for it parses.
#![no_main]

use mlirscope_core::ir::Severity;
use mlirscope_core::{import, syntax};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = import::from_bytes("fuzz", [b"HloModule m\n", bytes].concat()) else { return };
    for section in source.sections() {
        syntax::parse(&source, section).ops().for_each(|op| _ = op.written_text());
    }
    let printed = syntax::parse_text(source.text()).expect("it holds a module");
    let error = printed.diagnostics().iter().find(|found| found.severity == Severity::Error);
    assert!(error.is_none(), "{error:?} in {}", source.text());
});
