//! Builds, serves and tests Blockwise, fetching what it can and naming what it cannot.

mod bindings;
mod browser;
mod checks;
mod cli;
mod constants;
mod crates;
mod engine;
mod fuzz;
mod interpreter;
mod legacy_tables;
mod notices;
mod package;
mod packing;
mod page;
mod release;
mod serve;
mod site;
mod tools;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Build the page and serve it on loopback
    Serve {
        #[arg(long, default_value_t = 8000)]
        port: u16,
        /// Serve dist/ as it is
        #[arg(long)]
        no_build: bool,
    },
    /// Write the static site to dist/
    Build,
    /// Make an archive, with the licences of all that is in it, in target/packages/
    Package {
        #[arg(default_value = "site")]
        product: package::Product,
    },
    /// List a built site's files for its service worker again, after changing one by hand
    Seal { folder: std::path::PathBuf },
    /// Build the `blockwise` command and run it with these arguments
    #[command(disable_help_flag = true)]
    Cli {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<std::ffi::OsString>,
    },
    /// Run the benchmarks, or only those named
    Bench {
        /// The name of a file in e2e/bench, such as `engine` or `views`
        only: Vec<String>,
    },
    /// Give the parsers of replies, claims, patches and links text that they may not expect
    Fuzz {
        #[arg(long, default_value_t = 60)]
        minutes: u32,
        /// For libFuzzer, such as a file that it has found
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Make the README's picture, and one of every view in e2e/screenshots/
    Screenshots,
    /// Run every check and test, or only those named
    Test { only: Vec<checks::Stage> },
}

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(tools::root()?);
    match Command::parse() {
        Command::Serve { port, no_build } => {
            if !no_build {
                site::build(&shell)?;
            }
            serve::serve(&shell.current_dir().join(site::DIST), port)
        }
        Command::Build => site::build(&shell),
        Command::Package { product } => package::package(&shell, product),
        Command::Seal { folder } => release::seal(&folder),
        Command::Cli { arguments } => cli::run(&shell, &arguments),
        Command::Bench { only } => browser::build_and_run(
            &shell,
            "bench",
            &only.iter().map(|name| format!("{name}.spec")).collect::<Vec<_>>(),
        ),
        Command::Fuzz { minutes, arguments } => fuzz::run(&shell, minutes, &arguments),
        Command::Screenshots => browser::build_and_run(&shell, "pictures", &[]),
        Command::Test { only } => checks::run(&shell, &only),
    }
}
