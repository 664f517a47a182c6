//! `blockwise link`: a failing run as a link, with no more of the project than that run needs.

mod needs;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use blockwise_analysis::anchor::Anchor;
use blockwise_analysis::slice;
use blockwise_project::task::Task;
use blockwise_project::text::thousands;
use blockwise_running::runner::Entry;
use blockwise_sharing::bundle::{Bookmark, Bundle, FILE_SUFFIX};
use blockwise_sharing::link;
use clap::Args;
use needs::Run;

use crate::arguments::Program;
use crate::engine::Python;
use crate::{Status, input, inspection, secrets, terminal};

/// Chats, issue trackers and terminals cut a longer one.
const LONGEST_LINK: usize = 32_000;
const OWN_SITE: &str = "http://127.0.0.1:8000/";

#[derive(Args)]
pub struct Arguments {
    /// Which test to open, by its number from 1 or its name [default: the first that fails]
    #[arg(long, value_name = "NUMBER|ID")]
    test: Option<String>,
    #[command(flatten)]
    site: Site,
    /// Write a file for the page to open, in place of a link
    #[arg(long, value_name = "NAME.blockwise.json")]
    out: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
}

#[derive(Args, Clone)]
pub struct Site {
    /// The address of a Blockwise page
    #[arg(long, value_name = "URL", default_value = OWN_SITE, value_parser = web_address)]
    base: String,
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let address =
        text.split('#').next().filter(|text| text.starts_with("http://") || text.starts_with("https://"));
    address.map(str::to_owned).ok_or("it must start with https:// or http://")
}

pub struct Packed {
    bundle: Bundle,
    /// None if it would be too long.
    pub link: Option<String>,
    /// What it holds and where it opens, a sentence to a line.
    pub account: String,
}

pub async fn pack(python: &Python, task: &Task, wanted: Option<&str>, site: &Site) -> Result<Packed> {
    let whole = Run::of(python, task.clone(), |report| inspection::chosen_or_failing(report, wanted)).await?;
    let needed = needs::pared_down(python, &whole).await?;
    let (clean, mut remarks) = secrets::removed_from(&needed);
    let run =
        whole.again(python, clean).await?.context("without its keys, the project no longer has that test")?;
    if run.failure.summary != whole.failure.summary {
        remarks.push("Without those, the run ends differently from yours.".to_owned());
    }
    if site.base == OWN_SITE {
        remarks.push(
            "The link is to the page that `cargo xtask serve` serves. Give `--base URL` for another copy."
                .to_owned(),
        );
    }
    let recording = &run.failure.recording;
    let step = slice::result_step(recording);
    let place = Bookmark {
        entry: Some(run.failure.entry.test().map_or(Entry::Interactive, Entry::Test)),
        test: run.failure.test.as_ref().map(|test| test.name.clone()).unwrap_or_default(),
        at: step.map(|step| Anchor::at(recording, step)),
        ..Bookmark::default()
    };
    let files = Vec::from_iter(run.task.project.files().map(|file| file.path)).join(", ");
    let opening = step.map(|step| {
        let span = recording.span(step);
        format!("It opens at step {}, {}:{}.", step + 1, recording.program().path(span.file), span.line)
    });
    let account = [inspection::title(&run.failure), format!("It holds {files}.")]
        .into_iter()
        .chain(opening)
        .chain(remarks);
    let (account, bundle) = (Vec::from_iter(account).join("\n"), Bundle { place, ..run.task.into() });
    let link = link::pack(&bundle).ok().map(|fragment| format!("{}#{fragment}", site.base));
    Ok(Packed { bundle, link: link.filter(|link| link.len() <= LONGEST_LINK), account })
}

pub fn too_long() -> String {
    format!("A link would be too long, at over {} characters", thousands(LONGEST_LINK))
}

pub async fn run(Arguments { test, site, out, program }: &Arguments) -> Result<Status> {
    let python = Python::new(program.limits.get());
    for path in [&program.file].into_iter().chain(&program.tests).chain(&program.stdin) {
        let name =
            path.canonicalize().ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        ensure!(
            path.is_dir() || !name.is_some_and(|name| secrets::is_secret_name(&name)),
            "{} may hold keys",
            path.display()
        );
    }
    let task = input::runnable_task(&python, program, "link").await?;
    let Packed { bundle, link, account } = pack(&python, &task, test.as_deref(), site).await?;
    terminal::tell(&account);
    if let (Some(link), None) = (&link, out) {
        terminal::print(link)?;
        return Ok(Status::AllPassed);
    }
    let path = out.clone().unwrap_or_else(free_path);
    let written =
        std::fs::File::create_new(&path).and_then(|mut file| file.write_all(bundle.to_file().as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    let why = if out.is_none() { too_long() + ", so it is a file" } else { "It is a file".to_owned() };
    eprintln!("{why}. Drop it on the page to open it.");
    terminal::print(&path.display().to_string())?;
    Ok(Status::AllPassed)
}

fn free_path() -> PathBuf {
    let numbered = (2..).map(|number| format!("failure-{number}"));
    let mut paths =
        ["failure".to_owned()].into_iter().chain(numbered).map(|stem| PathBuf::from(stem + FILE_SUFFIX));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
