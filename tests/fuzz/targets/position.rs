#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| dekabes::lab::fuzz::position(bytes));
