//! pytest and the packages that it imports, unchanged, with time zones, docstrings and the turtle's window,
//! as the interpreter's bytecode.

use rustpython_compiler_core::frozen::FrozenLib;

/// Each use of a constant, inlined ones too, can be another copy of it.
#[inline(never)]
pub fn modules() -> &'static FrozenLib {
    const MODULES: &FrozenLib = include!(concat!(env!("OUT_DIR"), "/frozen.rs"));
    std::hint::black_box(MODULES)
}
