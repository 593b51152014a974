//! Loads the fuzzer's bytes, with their checksum made good.

#![no_main]

#[path = "../model/mod.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    model::loading::play(bytes);
});
