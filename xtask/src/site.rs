//! Builds the static site.

use std::path::{Path, PathBuf};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::{release, tools, watchdog};

pub const DIST: &str = "dist";
/// wasm-bindgen's output, which the scripts in static/ import.
const BINDINGS: &str = "static/generated";

pub fn build(shell: &Shell) -> Result<()> {
    tools::wasm_target(shell)?;
    let npm = tools::npm(shell)?;
    // One at a time: built together they would share features, and the page would grow.
    let app = bind(shell, "app", |_| Ok(()))?;
    let engine = bind(shell, "worker", watchdog::install)?;
    shell.remove_path(DIST)?;
    shell.create_dir(DIST)?;
    shell.copy_file(&app, Path::new(DIST).join("app.wasm"))?;
    shell.copy_file(&engine, Path::new(DIST).join("python.wasm"))?;
    for file in ["index.html", "icon.svg", "icon-512.png", "manifest.json"] {
        shell.copy_file(Path::new("static").join(file), DIST)?;
    }
    // A compressing host does not say how long the file is, and the progress bar must know.
    let size = format!("--define:ENGINE_BYTES={}", engine.metadata()?.len());
    let modules = [shell.read_binary_file(app)?, shell.read_binary_file(engine)?].concat();
    let build = format!("--define:BUILD={:?}", release::integrity(&modules));
    cmd!(shell, "{npm} run --silent bundle -- {size} {build}").run()?;
    release::seal(&shell.current_dir().join(DIST))
}

/// Compiles a crate to wasm and writes its bindings. Returns the finished module.
fn bind(shell: &Shell, name: &str, edit: fn(&mut walrus::Module) -> Result<()>) -> Result<PathBuf> {
    let package = format!("blockwise-{name}");
    tools::cargo(shell, "build").args(["--release", "--target", tools::WASM, "--package", &package]).run()?;
    let compiled =
        tools::target_folder(shell).join(tools::WASM).join(format!("release/blockwise_{name}.wasm"));
    let folder = shell.current_dir().join(BINDINGS);
    let finished = folder.join(format!("{name}_bg.wasm"));
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    if modified(&finished) > modified(&compiled).max(modified(&std::env::current_exe()?)) {
        return Ok(finished);
    }
    let mut output = Bindgen::new()
        .input_path(compiled)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(true)
        .generate_output()?;
    edit(output.wasm_mut())?;
    output.emit(folder)?;
    Ok(finished)
}
