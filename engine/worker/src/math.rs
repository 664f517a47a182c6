//! A correctly rounded `**`, in place of the one that Rust links into wasm. The `math` module's
//! functions are replaced by the engine itself; the operator can be reached only here.

// SAFETY: it has the C function's signature, and the symbol that it overrides is weak.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    pxfm::f_pow(base, exponent)
}
