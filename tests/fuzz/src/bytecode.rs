//! MLIR bytecode and StableHLO's portable artifacts.
#![no_main]

mod imported;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| imported::check(bytes, 0, b"ML\xEFR"));
