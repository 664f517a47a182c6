//! Starts the engine under Node.js and runs the programs of `xtask/rehearsal`, noting what they use.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Context, Result};
use serde::Deserialize;
use walrus::ir::{MemArg, StoreKind, Value};
use walrus::{FunctionKind, Module};
use xshell::{Shell, cmd};

use super::branches::{Counters, Habits};
use crate::tools;

/// The engine is split again when a file in any of these changes.
pub const INPUTS: [&str; 4] =
    ["static/engine", "xtask/rehearsal", "engine/sharing/gallery", "static/examples"];

pub struct Rehearsed {
    /// All of it, just after the start.
    pub memory: Vec<u8>,
    pub object_table_length: u64,
    /// A short request that goes through most of what any run does.
    pub warm_up: String,
    pub run_at_start: HashSet<String>,
    pub run_later: HashSet<String>,
    pub habits: Habits,
    /// Where the code of each library module lies, in the order of their names.
    pub library: Vec<Range<u32>>,
    /// The addresses that were asked for, by the first programs, by the common imports, and by pytest.
    pub needed_first: HashSet<u32>,
    pub needed_often: HashSet<u32>,
    pub needed_by_pytest: HashSet<u32>,
}

/// Written by rehearse.ts. Functions go by their numbers.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    object_table_length: u64,
    warm_up: String,
    run_at_start: Vec<usize>,
    run_later: Vec<usize>,
    library: Vec<u32>,
    needed_first: HashSet<u32>,
    needed_often: HashSet<u32>,
    needed_by_pytest: HashSet<u32>,
}

pub fn run(shell: &Shell, mut module: Module) -> Result<Rehearsed> {
    let (names, folder) = (flag_calls(&mut module)?, shell.create_temp_dir()?);
    let counts_start = names.len().next_multiple_of(8);
    let counters = Counters::install(&mut module, counts_start)?;
    let counts = [counts_start, counters.end].map(|address| address.to_string());
    let (npm, folder) = (tools::npm(shell)?, folder.path());
    let pages = module.memories.get(module.get_memory_id()?).initial.to_string();
    let (script, functions) = (folder.join("rehearse.mjs"), names.len().to_string());
    module.emit_wasm_file(folder.join("engine.wasm"))?;
    cmd!(shell, "{npm} run --silent bundle-rehearsal -- --outfile={script}").quiet().run()?;
    cmd!(shell, "node {script} {folder} {pages} {functions} {counts...}")
        .env("TZ", "UTC")
        .quiet()
        .run()
        .context("the engine's rehearsal failed")?;
    let report: Report = serde_json::from_str(&shell.read_file(folder.join("report.json"))?)?;
    let named = |numbers: Vec<usize>| numbers.into_iter().map(|number| names[number].clone()).collect();
    Ok(Rehearsed {
        memory: shell.read_binary_file(folder.join("memory"))?,
        object_table_length: report.object_table_length,
        warm_up: report.warm_up,
        run_at_start: named(report.run_at_start),
        run_later: named(report.run_later),
        habits: counters.habits(&shell.read_binary_file(folder.join("counts"))?),
        library: report.library.chunks(2).map(|code| code[0]..code[0] + code[1]).collect(),
        needed_first: report.needed_first,
        needed_often: report.needed_often,
        needed_by_pytest: report.needed_by_pytest,
    })
}

/// Has each function set the byte at its number, at the far end of the stack. Returns their names in that order.
fn flag_calls(module: &mut Module) -> Result<Vec<String>> {
    let (memory, mut names) = (module.get_memory_id()?, Vec::new());
    for function in module.funcs.iter_mut() {
        let (Some(name), FunctionKind::Local(body)) = (&function.name, &mut function.kind) else { continue };
        body.builder_mut()
            .func_body()
            .const_at(0, Value::I32(names.len() as i32))
            .const_at(1, Value::I32(1))
            .store_at(2, memory, StoreKind::I32_8 { atomic: false }, MemArg { align: 1, offset: 0 });
        names.push(name.clone());
    }
    Ok(names)
}
