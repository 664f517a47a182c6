//! The licences of other people's work that a built site or command holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::crates::{self, Work};
use crate::tools;

pub const FILE: &str = "licences.txt";

const PREAMBLE: &str = "\
Blockwise is under the MIT licence. It is built with the works below, each under its own.

The malachite crates are under the GNU LGPL, version 3, and are linked into the Python engine. Their
source is published under the names and versions given here. To use a changed copy, take Blockwise's
source, name that copy under [patch.crates-io] in Cargo.toml, and build it as its README says.
";
const LICENCE_FILES: [&str; 6] = ["licen", "copying", "copyright", "notice", "unlicense", "psf-license"];

pub fn of_site(shell: &Shell) -> Result<String> {
    let mut works = crates::linked(
        shell,
        &["--package=blockwise-app", "--package=blockwise-parquet", "--package=blockwise-worker"],
        tools::WASM,
    )?;
    let npm = tools::npm(shell)?;
    for folder in cmd!(shell, "{npm} ls --omit=dev --parseable --all").quiet().read()?.lines() {
        let manifest_path = Path::new(folder).join("package.json");
        works.push(Work {
            manifest_path: manifest_path.clone(),
            ..serde_json::from_str(&shell.read_file(manifest_path)?)?
        });
    }
    works.extend(python_packages(shell, &Path::new(tools::WASM).join("worker"))?);
    write(shell, works)
}

pub fn of_command(shell: &Shell, target: &str) -> Result<String> {
    let mut works = crates::linked(shell, &["--package=blockwise-cli"], target)?;
    works.extend(python_packages(shell, Path::new("release"))?);
    write(shell, works)
}

/// pytest and what it imports, where engine/packages's build script has left them in this profile's folder.
fn python_packages(shell: &Shell, profile: &Path) -> Result<Vec<Work>> {
    let builds = shell.read_dir(tools::target_folder(shell).join(profile).join("build"))?;
    let pinned = shell.read_file("engine/packages/requirements.txt")?;
    let pins = pinned.lines().filter_map(|line| line.split(' ').next()?.split_once("=="));
    pins.map(|(name, version)| {
        let mut places = builds
            .iter()
            .map(|build| build.join(format!("out/packages/{name}-{version}.dist-info/licenses")));
        let licences =
            places.find(|place| place.is_dir()).with_context(|| format!("{name} has not been fetched"))?;
        let (name, version) = (name.to_owned(), version.to_owned());
        Ok(Work {
            name,
            version,
            license: None,
            authors: Vec::new(),
            manifest_path: licences.join("LICENSE"),
        })
    })
    .collect()
}

/// Each text once, under the works that it covers.
fn write(shell: &Shell, works: Vec<Work>) -> Result<String> {
    let mut covered = BTreeMap::<String, BTreeSet<String>>::new();
    let mut add = |text: &str, title: &str| {
        covered.entry(text.trim().replace("\r\n", "\n")).or_default().insert(title.to_owned())
    };
    add(standard_text("MIT")?, "Rust's standard library (MIT OR Apache-2.0), by the Rust Project Developers");
    if works.iter().any(|work| work.name == "@wllama/wllama") {
        add(standard_text("MIT")?, "llama.cpp, inside wllama (MIT), by the ggml authors");
    }
    for work in works.iter().filter(|work| !work.name.starts_with("blockwise")) {
        let names: Vec<_> =
            work.authors.iter().map(|author| author.split('<').next().unwrap_or_default().trim()).collect();
        let by = if names.is_empty() { String::new() } else { format!(", by {}", names.join(", ")) };
        let licence = work.license.as_ref().map(|licence| format!(" ({licence})")).unwrap_or_default();
        for text in texts(shell, work)? {
            add(&text, &format!("{} {}{licence}{by}", work.name, work.version));
        }
    }
    let mut sections: Vec<_> =
        covered.into_iter().map(|(text, titles)| (Vec::from_iter(titles).join("\n"), text)).collect();
    sections.sort();
    let rule = "=".repeat(100);
    Ok(sections.iter().fold(PREAMBLE.to_owned(), |all, (titles, text)| {
        format!("{all}\n{rule}\n{titles}\n{rule}\n\n{text}\n")
    }))
}

/// The work's own files, or if it ships none, the standard text of each licence that it names.
fn texts(shell: &Shell, work: &Work) -> Result<Vec<String>> {
    let folder = work.manifest_path.parent().context("a manifest is in no folder")?;
    // Python's library keeps its licence among its modules.
    let files = [folder.to_owned(), folder.join("Lib")]
        .into_iter()
        .flat_map(|place| shell.read_dir(place).unwrap_or_default());
    let is_licence = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        path.is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start))
    };
    let mut texts = files
        .filter(is_licence)
        .map(|file| Ok(String::from_utf8_lossy(&shell.read_binary_file(file)?).into_owned()))
        .collect::<Result<Vec<_>>>()?;
    if let (true, Some(licence)) = (texts.is_empty(), &work.license) {
        for named in spdx::Expression::parse_mode(licence, spdx::ParseMode::LAX)?.requirements() {
            texts.extend(named.req.license.id().map(|id| id.text().to_owned()));
        }
    }
    ensure!(!texts.is_empty(), "{} {} has no licence that could be found", work.name, work.version);
    Ok(texts)
}

fn standard_text(licence: &str) -> Result<&'static str> {
    Ok(spdx::license_id(licence).context("an unknown licence")?.text())
}
