#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mergelog::fuzz::cache(bytes));
