//! What cargo knows of the crates that Blockwise depends on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use xshell::{Shell, cmd};

use crate::tools;

/// A crate, or a package of npm or pip.
#[derive(Deserialize)]
pub struct Work {
    pub name: String,
    #[serde(default)]
    pub version: String,
    pub license: Option<String>,
    #[serde(default)]
    pub authors: Vec<String>,
    #[serde(default)]
    pub manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Work>,
}

/// Those that are linked in, so not build scripts and macros.
pub fn linked(shell: &Shell, packages: &[&str], target: &str) -> Result<Vec<Work>> {
    let linked = cmd!(
        shell,
        "cargo tree --locked {packages...} --target {target} --edges normal,no-proc-macro --prefix none"
    )
    .quiet()
    .read()?;
    let linked: BTreeSet<_> =
        linked.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect();
    let mut works = fetched(shell, target)?;
    works.retain(|work| linked.contains(&format!("{} v{}", work.name, work.version)));
    Ok(works)
}

fn fetched(shell: &Shell, target: &str) -> Result<Vec<Work>> {
    let metadata = cmd!(shell, "cargo metadata --locked --format-version 1 --filter-platform {target}")
        .quiet()
        .read()?;
    Ok(serde_json::from_str::<Metadata>(&metadata)?.packages)
}

/// Where cargo has put the source of one of the site's crates.
pub fn folder_of(shell: &Shell, name: &str) -> Result<PathBuf> {
    let work = fetched(shell, tools::WASM)?.into_iter().find(|work| work.name == name);
    work.and_then(|work| Some(work.manifest_path.parent()?.to_owned()))
        .with_context(|| format!("the site does not depend on {name}"))
}
