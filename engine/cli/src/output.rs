//! Files that a command writes, which must never be those that it reads.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::terminal;

pub fn create_unless_input<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<File> {
    refuse_input(path, inputs)?;
    back_up(path).with_context(|| format!("cannot keep a copy of {}", path.display()))?;
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

/// It may hold a teacher's corrections, or results that were paid for. The copy is numbered as `cp` numbers one.
fn back_up(path: &Path) -> io::Result<()> {
    // A redirected `/dev/stdout` leads to a file too, which the shell has just emptied.
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(());
    }
    let (path, old) = (path.canonicalize()?, fs::read(path)?);
    for copy in (1..).map(|number| path.with_added_extension(format!("~{number}~"))) {
        if !copy.exists() {
            fs::copy(&path, &copy)?;
        } else if fs::read(&copy).ok().as_ref() != Some(&old) {
            continue;
        }
        terminal::tell(&format!("What was there before is kept as {}.", copy.display()));
        break;
    }
    Ok(())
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
