//! Plays the fuzzer's bytes as a script against the C API and the naive models.

#![no_main]

#[path = "../model/mod.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    model::play_with_failures(script);
});
