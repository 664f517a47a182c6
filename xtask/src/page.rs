//! Turns the compiled page into the module that a visit starts with, and the one behind app/src/extras.rs.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use walrus::Module;
use xshell::Shell;

use crate::{bindings, legacy_tables, packing, release};

const EXTRAS_START: &str = "app-";

/// Writes both to `folder`.
pub fn split(shell: &Shell, compiled: &Path, folder: &Path) -> Result<()> {
    let (wasm, scratch) =
        (legacy_tables::blanked(shell.read_binary_file(compiled)?)?, shell.create_temp_dir()?);
    // The library also writes a loader, one folder up from here. static/extras.ts takes its place.
    let (inner, first) = (scratch.path().join("modules"), scratch.path().join("first.wasm"));
    let mut options = wasm_split_cli_support::Options::new(&wasm);
    (options.output_dir, options.main_out_path, options.link_name) = (&inner, &first, "../extras.ts");
    let parts =
        wasm_split_cli_support::transform(options).map_err(|error| anyhow!("{error:#}"))?.split_modules;
    let [extras] = &parts[..] else {
        bail!("the page should have one further module, and has {}", parts.len())
    };
    let extras = packing::emit(Module::from_file(extras)?)?;
    shell.write_file(folder.join(format!("{EXTRAS_START}{}.wasm", release::short_hash(&extras))), extras)?;
    let module = bindings::generate(shell, &first, "app", bindings::Loader::GeneratedForParts)?;
    Ok(shell.write_file(folder.join("app.wasm"), packing::emit(module)?)?)
}

pub fn extras_file(shell: &Shell, folder: &Path) -> Result<String> {
    let mut names =
        shell.read_dir(folder)?.into_iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
    names.find(|name| name.starts_with(EXTRAS_START)).context("the page has not been built")
}
