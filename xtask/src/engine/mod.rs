//! Turns the compiled engine into the files that the worker loads.
//!
//! The engine is started here, once, and its memory is shipped, so no visitor waits for Python to
//! start. It then rehearses some programs, and what they used becomes the first download. The rest
//! is cut into parts, which the worker fetches when a run reaches for one.

mod branches;
mod code;
mod memory;
mod parts;
mod recursion;
mod rehearsal;
mod watchdog;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use parts::{FIRST, Parts, WHOLE};
pub use rehearsal::INPUTS;
use serde_json::json;
use walrus::{Module, ModuleConfig, RawCustomSection};
use xshell::Shell;

use crate::constants::Constants;
use crate::{bindings, packing, release};

/// A module in zstd, which is a fifth smaller than a host's gzip would make it. Every host serves a `.bin` as it is.
const FIRST_FILE: &str = "python.bin";
const ZSTD_LEVEL: i32 = 19;

/// Writes the engine's files to `folder`.
pub fn split(shell: &Shell, compiled: &Path, folder: &Path) -> Result<()> {
    let constants = Constants::read(&shell.read_binary_file(compiled)?)?;
    let mut module = bindings::generate(shell, compiled, "worker", bindings::Loader::Ours)?;
    watchdog::install(&mut module)?;
    recursion::install(&mut module)?;
    memory::import(&mut module)?;
    let linked = module.emit_wasm();
    let rehearsed = rehearsal::run(shell, Module::from_buffer(&linked)?)?;

    let kept = code::with_callees(&module, &rehearsed.run_later);
    let named: HashSet<&str> = module.funcs.iter().filter_map(|function| function.name.as_deref()).collect();
    // One that wasm-bindgen has renamed cannot be told to be unused.
    let has_run = |name: &str| {
        rehearsed.run_at_start.contains(name) || rehearsed.run_later.contains(name) || !named.contains(name)
    };
    let parts = Parts::divide(&constants, &rehearsed, has_run, |name| has_run(name) || kept.contains(name));
    let guards = constants.readers_of(&parts.tables);

    let finish = |part: usize| -> Result<Module> {
        let mut module = match part {
            FIRST | WHOLE => {
                let mut config = ModuleConfig::new();
                let mut module = config.generate_producers_section(false).parse(&linked)?;
                code::guard(&mut module, &guards)?;
                code::size_object_table(&mut module, rehearsed.object_table_length);
                module
            }
            _ => memory::bare_module(),
        };
        if part == FIRST {
            code::stub_all_but(&mut module, &kept, parts::WHOLE_ADDRESS)?;
        }
        memory::fill(&mut module, &rehearsed.memory, parts.ranges(part))?;
        Ok(module)
    };
    let emit = |module| {
        let (wasm, names) = packing::emit_with_names(module)?;
        branches::with_hints(&wasm, &names, &rehearsed.habits)
    };
    let mut listed = Vec::new();
    for part in WHOLE..parts.count() {
        let bytes = emit(finish(part)?)?;
        // By its hash, so that a part of one release can never be loaded into another.
        let file = format!("python-{}.wasm", release::short_hash(&bytes));
        listed.push(json!({ "file": file, "bytes": bytes.len(), "addresses": parts.addresses(part) }));
        shell.write_file(folder.join(file), bytes)?;
    }
    let mut first = finish(FIRST)?;
    let of_pytest = Vec::from_iter(parts.of_pytest(&rehearsed).map(|part| &listed[part - WHOLE]["file"]));
    let layout = json!({ "pytestParts": of_pytest, "writableFrom": constants.range.end, "heapEnd": rehearsed.memory.len(), "warmUp": rehearsed.warm_up, "parts": listed });
    first.customs.add(RawCustomSection { name: "layout".to_owned(), data: layout.to_string().into_bytes() });
    Ok(shell.write_file(folder.join(FIRST_FILE), zstd::bulk::compress(&emit(first)?, ZSTD_LEVEL)?)?)
}

pub fn first_file_length(folder: &Path) -> Result<u64> {
    Ok(folder.join(FIRST_FILE).metadata().context("the engine has not been built")?.len())
}
