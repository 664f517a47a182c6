//! Builds the static site.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::{bindings, engine, interpreter, notices, packing, page, release, tools};

pub const DIST: &str = "dist";
/// The finished modules, kept from build to build. They belong with the bindings beside them.
const MODULES: &str = "static/generated/modules";
/// Leptos then boxes its views, and does not compile each nesting of them apart. The page is a tenth smaller.
const ERASE_VIEW_TYPES: &str = "--config=target.wasm32-unknown-unknown.rustflags=['--cfg=erase_components']";
/// What static/llama.ts fetches.
const MODEL_RUNTIME: [(&str, &str); 3] = [
    ("llama.wasm", "wllama/esm/wasm/wllama.wasm"),
    ("llama-compat.wasm", "wllama-compat/wasm/wllama.wasm"),
    ("llama-compat.js", "wllama-compat/wasm/wllama.js"),
];

pub fn build(shell: &Shell) -> Result<()> {
    tools::wasm_target(shell)?;
    let npm = tools::npm(shell)?;
    // One at a time: built together they would share features, and the page would grow.
    let page = finish(shell, "app", "page", &[ERASE_VIEW_TYPES], &[], |compiled, folder| {
        page::split(shell, compiled, folder)
    })?;
    let interpreter = interpreter::edited(shell)?;
    let python = finish(shell, "worker", "worker", &[&interpreter], &engine::INPUTS, |compiled, folder| {
        engine::split(shell, compiled, folder)
    })?;
    let parquet = finish(shell, "parquet", "page", &[], &[], |compiled, folder| {
        let module = bindings::generate(shell, compiled, "parquet", bindings::Loader::Generated)?;
        Ok(shell.write_file(folder.join("parquet.wasm"), packing::emit(module)?)?)
    })?;
    for old in shell.read_dir(shell.create_dir(DIST)?)? {
        if release::is_part(&old) {
            shell.remove_path(old)?;
        }
    }
    let modules = [shell.read_dir(&page)?, shell.read_dir(parquet)?, shell.read_dir(&python)?].concat();
    let others = ["index.html", "icon.svg", "icon-512.png", "manifest.json"]
        .map(|file| Path::new("static").join(file));
    for file in modules.iter().chain(&others) {
        shell.copy_file(file, DIST)?;
    }
    for (name, source) in MODEL_RUNTIME {
        shell.copy_file(Path::new("node_modules/@wllama").join(source), Path::new(DIST).join(name))?;
    }
    shell.write_file(Path::new(DIST).join(notices::FILE), notices::of_site(shell)?)?;
    // A compressing host does not say how long the file is, and the progress bar must know.
    let size = format!("--define:ENGINE_BYTES={}", engine::first_file_length(&python)?);
    let bytes = modules.iter().map(|file| shell.read_binary_file(file)).collect::<Result<Vec<_>, _>>()?;
    let build = format!("--define:BUILD={:?}", release::integrity(&bytes.concat()));
    let examples = format!("--define:EXAMPLES={}", example_codes(shell)?);
    let extras = format!("--define:EXTRAS_FILE={:?}", page::extras_file(shell, &page)?);
    cmd!(shell, "{npm} run --silent bundle -- {size} {build} {examples} {extras}").quiet().run()?;
    release::seal(&shell.current_dir().join(DIST))
}

/// For static/early-code.ts.
fn example_codes(shell: &Shell) -> Result<Value> {
    let mut codes = Value::default();
    for path in shell.read_dir("engine/sharing/gallery")? {
        let (file, name): (Value, _) =
            (serde_json::from_str(&shell.read_file(&path)?)?, path.file_prefix().unwrap_or_default());
        codes[&*name.to_string_lossy()] = file["data"]["code"].clone();
    }
    Ok(codes)
}

/// Compiles a crate to wasm, and has `write` make its files unless they are up to date. Returns their folder.
fn finish(
    shell: &Shell,
    name: &str,
    profile: &str,
    flags: &[&str],
    input_folders: &[&str],
    write: impl Fn(&Path, &Path) -> Result<()>,
) -> Result<PathBuf> {
    let package = format!("blockwise-{name}");
    tools::cargo(shell, "build")
        .args(["--profile", profile, "--target", tools::WASM, "--package", &package])
        .args(flags)
        .run()?;
    let compiled =
        tools::target_folder(shell).join(tools::WASM).join(profile).join(format!("blockwise_{name}.wasm"));
    let mut inputs = vec![compiled.clone(), std::env::current_exe()?];
    for folder in input_folders {
        inputs.extend(shell.read_dir(folder)?);
    }
    let folder = shell
        .current_dir()
        .join(MODULES)
        .join(if packing::keeps_names() { "named" } else { "plain" })
        .join(name);
    if inputs.iter().any(|input| modified(input) >= modified(&folder)) {
        // Under another name until it is whole, should the build be interrupted.
        let draft = folder.with_extension("draft");
        [&folder, &draft].into_iter().try_for_each(|old| shell.remove_path(old))?;
        write(&compiled, &shell.create_dir(&draft)?)?;
        std::fs::rename(draft, &folder)?;
    }
    Ok(folder)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
