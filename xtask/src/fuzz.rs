//! Runs libFuzzer on the parsers of replies, claims, patches and links.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::tools;

/// The coverage that libFuzzer steers by. Unlike the sanitizers, it needs no nightly compiler.
const FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Copt-level=1";

/// `arguments` go to libFuzzer. Given a file, it runs only that.
pub fn run(shell: &Shell, minutes: u32, arguments: &[String]) -> Result<()> {
    let folder = tools::target_folder(shell).join("fuzz");
    // With a target named, the flags are kept from build scripts, which have no libFuzzer to link with.
    let host = tools::host(shell)?;
    tools::cargo(shell, "build")
        .args(["--package=blockwise-fuzz", "--features=libfuzzer", "--target", &host])
        .env("RUSTFLAGS", FLAGS)
        .env("CARGO_TARGET_DIR", &folder)
        .run()?;
    let (program, corpus) = (folder.join(host).join("debug/blockwise-fuzz"), folder.join("corpus"));
    seed(shell, &corpus)?;
    let corpus = arguments.iter().all(|argument| argument.starts_with('-')).then_some(corpus);
    let seconds = (60 * minutes).to_string();
    cmd!(shell, "{program} -max_total_time={seconds} -max_len=3000 -timeout=10 -artifact_prefix={folder}/ {arguments...} {corpus...}")
        .run()?;
    Ok(())
}

/// From the kept replies, and the stored links and files.
fn seed(shell: &Shell, corpus: &Path) -> Result<()> {
    let rows = |path: &str| -> Result<Vec<Value>> {
        Ok(shell.read_file(path)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
    };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let (bugs, mut seeds) = (rows("engine/tests/replies/bugs.jsonl")?, Vec::new());
    for reply in rows("engine/tests/replies/replies.jsonl")? {
        let bug = bugs.iter().find(|bug| bug["task_id"] == reply["task_id"]).context("a reply has no bug")?;
        seeds.extend([format!("{}\u{c}{}", text(&bug["code"]), text(&reply["text"])), text(&reply["text"])]);
    }
    seeds.extend(
        rows("engine/sharing/tests/fixtures/links-v1.jsonl")?.iter().map(|link| text(&link["fragment"])),
    );
    for file in shell.read_dir("engine/sharing/tests/fixtures")? {
        seeds.extend(shell.read_file(&file).ok().filter(|text| text.contains("\"format\"")));
        if file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("link-")) {
            seeds.extend(shell.read_file(file)?.trim().rsplit('#').next().map(str::to_owned));
        }
    }
    Ok(seeds
        .iter()
        .enumerate()
        .try_for_each(|(at, seed)| shell.write_file(corpus.join(format!("seed-{at}")), seed))?)
}
