//! `cargo xtask fuzz` builds and runs this.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| blockwise_fuzz::check(input));
