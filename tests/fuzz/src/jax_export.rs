//! A `jax.export` file. It has no magic, but the offset of its root is small.
#![no_main]

mod imported;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| imported::check(bytes, 2, &[0, 0]));
