//! wasm-bindgen, as a library, so that there is no tool to install.

use std::path::Path;

use anyhow::Result;
use walrus::{Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;
use xshell::Shell;

/// Where the scripts in static/ import the bindings from.
const FOLDER: &str = "static/generated";
/// Only for the tools that come before us.
const LINKER_SECTIONS: [&str; 3] = ["linking", "reloc.CODE", "reloc.DATA"];
const SET_WASM: &str = "export function __wbg_set_wasm(exports: WebAssembly.Exports): void;\n";

/// Whose script instantiates the module.
#[derive(PartialEq)]
pub enum Loader {
    Generated,
    /// The same, for a module with a second part, which calls through its table.
    GeneratedForParts,
    /// Ours can swap one instance for another.
    Ours,
}

/// Writes a module's bindings, and returns it as they expect it.
pub fn generate(shell: &Shell, compiled: &Path, name: &str, loader: Loader) -> Result<Module> {
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(compiled)
        .out_name(name)
        .typescript(true)
        .demangle(false)
        .keep_lld_exports(loader == Loader::GeneratedForParts)
        .omit_default_module_path(true);
    match loader {
        Loader::Generated | Loader::GeneratedForParts => bindgen.web(true)?,
        Loader::Ours => bindgen.bundler(true)?,
    };
    let (mut output, folder) = (bindgen.generate_output()?, shell.current_dir().join(FOLDER));
    for section in LINKER_SECTIONS {
        output.wasm_mut().customs.remove_raw(section);
    }
    output.emit(&folder)?;
    if loader == Loader::Ours {
        let types = shell.read_file(folder.join(format!("{name}.d.ts")))?;
        shell.write_file(folder.join(format!("{name}_bg.d.ts")), types + SET_WASM)?;
    }
    let module = folder.join(format!("{name}_bg.wasm"));
    Module::from_file_with_config(module, ModuleConfig::new().generate_producers_section(false))
}
