//! Files that a command writes, which must never be those that it reads.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub fn create_unless_input<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<File> {
    refuse_input(path, inputs)?;
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

pub fn refuse_input<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let is_input = path.canonicalize().is_ok_and(|output| {
        inputs
            .into_iter()
            .flat_map(|input| input.canonicalize())
            .any(|input| is_or_has_program(&input, &output))
    });
    ensure!(!is_input, "{} would overwrite an input", path.display());
    Ok(())
}

fn is_or_has_program(input: &Path, output: &Path) -> bool {
    input == output
        || (output.starts_with(input) && output.extension().is_some_and(|extension| extension == "py"))
}
