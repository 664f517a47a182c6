//! Archives to hand to someone: the site, or the command for this kind of machine.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use flate2::Compression;
use flate2::write::GzEncoder;
use xshell::Shell;

use crate::{notices, release, site, tools};

#[derive(Clone, Copy, ValueEnum)]
pub enum Product {
    /// The static site
    Site,
    /// The `blockwise` command
    Cli,
}

pub fn package(shell: &Shell, product: Product) -> Result<()> {
    let folder = shell.create_dir(tools::target_folder(shell).join("packages"))?;
    let (kind, mut files) = match product {
        Product::Site => {
            site::build(shell)?;
            (
                "site".to_owned(),
                shell.read_dir(site::DIST)?.into_iter().filter(|path| release::is_part(path)).collect(),
            )
        }
        Product::Cli => {
            tools::cargo(shell, "build").args(["--release", "--package=blockwise-cli"]).run()?;
            let target = tools::host(shell)?;
            let notices = tools::target_folder(shell).join("release").join(notices::FILE);
            shell.write_file(&notices, notices::of_command(shell, &target)?)?;
            (target, vec![tools::command_in(shell, "release"), notices])
        }
    };
    files.push(shell.current_dir().join("LICENSE"));
    let name = format!("blockwise-{}-{kind}", env!("CARGO_PKG_VERSION"));
    let archive = folder.join(format!("{name}.tar.gz"));
    write_archive(&archive, &name, &files)?;
    println!("Wrote {}", archive.display());
    Ok(())
}

fn write_archive(path: &Path, folder: &str, files: &[PathBuf]) -> Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(File::create(path)?, Compression::default()));
    // With no owner or time of this machine's.
    archive.mode(tar::HeaderMode::Deterministic);
    for file in files {
        archive.append_path_with_name(
            file,
            Path::new(folder).join(file.file_name().context("a file has no name")?),
        )?;
    }
    archive.into_inner()?.finish()?;
    Ok(())
}
