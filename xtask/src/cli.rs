//! Builds the `blockwise` command, and runs it as if it had been typed.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::Shell;

use crate::tools;

/// Returns where the command is.
pub fn build(shell: &Shell) -> Result<PathBuf> {
    // Naming a test target, though not one that takes long to build, selects the tests' features.
    tools::cargo(shell, "build")
        .args(tools::NATIVE_PACKAGES)
        .args(["--bin=blockwise", "--test=formats"])
        .quiet()
        .run()?;
    Ok(tools::command_in(shell, "debug"))
}

pub fn run(shell: &Shell, arguments: &[OsString]) -> Result<()> {
    let program = build(shell)?;
    // The shell has moved to the project's root, and this process has not.
    let status =
        std::process::Command::new(program).args(arguments).status().context("cannot start blockwise")?;
    std::process::exit(status.code().unwrap_or(1))
}
