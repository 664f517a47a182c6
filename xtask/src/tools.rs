//! The programs that the build needs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xshell::{Cmd, Shell, cmd};

pub const WASM: &str = "wasm32-unknown-unknown";
/// Always built together and with their tests' features: any other set would build RustPython again.
pub const NATIVE_PACKAGES: [&str; 4] =
    ["--workspace", "--exclude=blockwise-app", "--exclude=blockwise-worker", "--exclude=xtask"];
const OLDEST_NODE: u32 = 20;

/// Read when it runs, since one target folder may serve several checkouts.
pub fn root() -> Result<PathBuf> {
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
    Ok(Path::new(&xtask).parent().context("xtask is not in a workspace")?.to_owned())
}

pub fn target_folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The `blockwise` command, as a build with this profile leaves it.
pub fn command_in(shell: &Shell, profile: &str) -> PathBuf {
    target_folder(shell).join(profile).join(format!("blockwise{}", std::env::consts::EXE_SUFFIX))
}

pub fn cargo<'a>(shell: &'a Shell, subcommand: &str) -> Cmd<'a> {
    let mut command = cmd!(shell, "cargo {subcommand} --locked --ignore-rust-version");
    // Build scripts that watch these would otherwise run again, and rebuild all that depends on them.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        command = command.env_remove(name);
    }
    command
}

pub fn wasm_target(shell: &Shell) -> Result<()> {
    if Path::new(&cmd!(shell, "rustc --print target-libdir --target {WASM}").read()?).exists() {
        return Ok(());
    }
    cmd!(shell, "rustup target add {WASM}").run().with_context(|| {
        format!("Rust's {WASM} target is missing. Install Rust from https://rustup.rs and try again")
    })
}

pub fn rust_linters(shell: &Shell) -> Result<()> {
    if ["fmt", "clippy"]
        .iter()
        .all(|tool| cmd!(shell, "cargo {tool} --version").quiet().ignore_stderr().read().is_ok())
    {
        return Ok(());
    }
    Ok(cmd!(shell, "rustup component add rustfmt clippy").run()?)
}

/// `npm` itself, once the packages of the lock file are in place.
pub fn npm(shell: &Shell) -> Result<PathBuf> {
    let version = cmd!(shell, "node --version").quiet().read().unwrap_or_default();
    let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok());
    let (Some(OLDEST_NODE..), Ok(npm)) = (major, which::which("npm")) else {
        bail!(
            "Node.js {OLDEST_NODE} or newer, with npm, is needed. Get it with one of:\n  \
             sudo apt-get install nodejs npm\n  brew install node\n  winget install OpenJS.NodeJS.LTS"
        );
    };
    let (stamp, lock) = (Path::new("node_modules/.installed-lock"), shell.read_file("package-lock.json")?);
    make_if_changed(shell, stamp, &lock, || Ok(cmd!(shell, "{npm} ci").run()?))?;
    Ok(npm)
}

pub fn chromium() -> Result<PathBuf> {
    let installed = [
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ];
    if let Ok(chosen) = std::env::var("CHROMIUM") {
        return which::which(&chosen).with_context(|| format!("CHROMIUM is {chosen}, which is no program"));
    }
    installed.into_iter().find_map(|name| which::which(name).ok()).context(
        "The browser tests need Chromium or Chrome. Set CHROMIUM to its path, or get it with one of:\n  \
         sudo apt-get install chromium\n  brew install --cask google-chrome",
    )
}

/// One that is named is not looked for, so that a wrong name fails the test and does not skip it.
pub fn firefox() -> Option<PathBuf> {
    let installed = ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];
    std::env::var_os("FIREFOX")
        .map(PathBuf::from)
        .or_else(|| installed.iter().find_map(|name| which::which(name).ok()))
}

/// The folder that holds ruff and mypy, and a Python with pytest.
pub fn python_linters(shell: &Shell) -> Result<PathBuf> {
    let home = target_folder(shell).join("python-linters");
    let programs = home.join(if cfg!(windows) { "Scripts" } else { "bin" });
    make_if_changed(shell, &home.join("installed"), &shell.read_file("xtask/python-linters.txt")?, || {
        cmd!(shell, "python3 -m venv {home}").run().context(
            "Linting the engine's Python needs Python 3. Get it with one of:\n  \
             sudo apt-get install python3-venv\n  brew install python",
        )?;
        Ok(cmd!(shell, "{programs}/pip install --quiet --requirement xtask/python-linters.txt").run()?)
    })?;
    Ok(programs)
}

/// `stamp` holds the recipe by which something was last made.
pub fn make_if_changed(
    shell: &Shell,
    stamp: &Path,
    recipe: &str,
    make: impl FnOnce() -> Result<()>,
) -> Result<()> {
    if !shell.read_file(stamp).is_ok_and(|last| last == recipe) {
        make()?;
        shell.write_file(stamp, recipe)?;
    }
    Ok(())
}

/// This machine, as a target of Rust.
pub fn host(shell: &Shell) -> Result<String> {
    Ok(cmd!(shell, "rustc --print host-tuple").quiet().read()?)
}
