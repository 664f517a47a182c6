//! The compiled modules of the standard library and pytest, which a host may fetch only when they are imported.

use rustpython_vm::builtins::PyCode;
use rustpython_vm::frozen::{FrozenLib, FrozenModule};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{PyResult, VirtualMachine};

use crate::instrument::compile;
use crate::recorder::{self, inspect::text_of};

/// Each use of the constant, inlined ones too, can be another copy of its 8 MB.
#[inline(never)]
fn standard() -> &'static FrozenLib {
    std::hint::black_box(rustpython_pylib::FROZEN_STDLIB)
}

pub fn modules() -> impl Iterator<Item = (&'static str, FrozenModule)> {
    standard().into_iter().chain(blockwise_packages::modules())
}

/// The code of each module, in the order of their names.
pub fn library() -> Vec<&'static [u8]> {
    let mut modules: Vec<_> = modules().collect();
    modules.sort_by_key(|&(name, _)| name);
    modules.into_iter().map(|(_, module)| module.code.bytes).collect()
}

/// Tells the host before each of the functions that read a module's code, and has that code's stores watched.
pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let imports = vm.import("_imp", 0)?;
    for name in ["get_frozen_object", "init_frozen", "find_frozen"] {
        let stock = imports.get_attr(name, vm)?;
        let announcing = vm.new_function(name, move |args: FuncArgs, vm: &VirtualMachine| {
            let reads = name != "find_frozen" || !args.kwargs.is_empty();
            let module = args.args.first().and_then(|module| vm.state.frozen.get(text_of(module).as_str()));
            if let (true, Some(module), Some(writer)) = (reads, module, recorder::writer()) {
                writer.host.need(module.code.bytes);
            }
            match stock.call(args, vm)?.downcast::<PyCode>() {
                Ok(code) => compile::watched(code, vm).map(Into::into),
                Err(other) => PyResult::Ok(other),
            }
        });
        imports.set_attr(name, announcing, vm)?;
    }
    Ok(())
}
