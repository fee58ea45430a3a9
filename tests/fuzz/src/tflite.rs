//! A `.tflite` file, with the FlatBuffers and FlexBuffers inside it.
#![no_main]

mod imported;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| imported::check(bytes, 4, b"TFL3"));
