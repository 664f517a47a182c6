//! The Playwright projects in e2e/, which drive the built site.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{cli, site, tools};

pub fn run(shell: &Shell, project: &str, files: &[String]) -> Result<()> {
    let (npm, chromium) = (tools::npm(shell)?, tools::chromium()?);
    let tests =
        cmd!(shell, "{npm} test --workspace e2e -- {files...} --project {project}").env("CHROMIUM", chromium);
    // The benchmarks have no use for it.
    let command = (project == "tests").then(|| cli::build(shell)).transpose()?;
    let tests = tests.envs(command.map(|path| ("BLOCKWISE_COMMAND", path)));
    let firefox = tools::firefox();
    if firefox.is_none() {
        eprintln!(
            "Firefox was not found, so its one test is skipped. Install it, or set FIREFOX to its path."
        );
    }
    Ok(tests.envs(firefox.map(|path| ("FIREFOX", path))).run()?)
}

pub fn build_and_run(shell: &Shell, project: &str, files: &[String]) -> Result<()> {
    // A missing browser is named first, not after a long build.
    tools::chromium()?;
    site::build(shell)?;
    run(shell, project, files)
}
