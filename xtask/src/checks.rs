//! Everything that must pass before a change lands.

use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::{browser, site, tools};

/// So many generated projects are graded here and by CPython with pytest.
const GENERATED_SUITES: &str = "100";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Stage {
    /// Formatting, lints and types, for Rust, TypeScript and Python
    Lint,
    /// The Rust tests, and verdicts beside those of the real pytest
    Rust,
    /// Playwright, against the built site
    Browser,
}

pub fn run(shell: &Shell, only: &[Stage]) -> Result<()> {
    let wants = |stage| only.is_empty() || only.contains(&stage);
    // What cannot be installed is named first, not after a long build.
    let npm = tools::npm(shell)?;
    wants(Stage::Browser).then(tools::chromium).transpose()?;
    let python_linters =
        (wants(Stage::Lint) || wants(Stage::Rust)).then(|| tools::python_linters(shell)).transpose()?;
    if wants(Stage::Lint) || wants(Stage::Browser) {
        // The scripts' types include the generated bindings.
        build_site(shell, wants(Stage::Rust))?;
    }
    if let Some(programs) = python_linters.as_ref().filter(|_| wants(Stage::Lint)) {
        tools::rust_linters(shell)?;
        cmd!(shell, "cargo fmt --all --check").run()?;
        cmd!(shell, "{programs}/ruff format --check").run()?;
        cmd!(shell, "{programs}/ruff check").run()?;
        cmd!(shell, "{programs}/mypy").run()?;
        cmd!(shell, "{npm} run --silent lint").run()?;
        tools::cargo(shell, "clippy")
            .args(["--workspace", "--all-targets", "--", "--deny", "warnings"])
            .run()?;
        // The client's browser side is compiled for this target only.
        tools::cargo(shell, "clippy")
            .args(["--package", "blockwise-llm", "--target", tools::WASM, "--", "--deny", "warnings"])
            .run()?;
    }
    if wants(Stage::Rust) {
        // A Rust test cannot skip itself once it runs, so those that need the corpus are marked as ignored.
        let has_corpus = std::env::var_os("BLOCKWISE_CORPUS").is_some_and(|folder| !folder.is_empty());
        let corpus_tests = has_corpus.then_some("--include-ignored");
        tools::cargo(shell, "test").args(tools::NATIVE_PACKAGES).arg("--").args(corpus_tests).run()?;
    }
    if let Some(programs) = python_linters.filter(|_| wants(Stage::Rust)) {
        let command = tools::command_in(shell, "debug");
        cmd!(shell, "{programs}/python -B engine/tests/suites/compare.py {command} {GENERATED_SUITES}")
            .run()?;
    }
    if wants(Stage::Browser) {
        browser::run(shell, "tests", &[])?;
    }
    Ok(())
}

/// A cold build of the site leaves a core idle for minutes, in which the Rust tests can be compiled.
fn build_site(shell: &Shell, with_rust_tests: bool) -> Result<()> {
    let compile = tools::cargo(shell, "test").args(tools::NATIVE_PACKAGES).args(["--no-run", "--quiet"]);
    let compiling = with_rust_tests.then(|| Command::from(compile).spawn()).transpose()?;
    let built = site::build(shell);
    if let Some(mut compiling) = compiling {
        if built.is_err() {
            compiling.kill()?;
        }
        // If it failed, so will the stage that runs them.
        compiling.wait()?;
    }
    built
}
