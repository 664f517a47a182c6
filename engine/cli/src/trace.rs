//! `blockwise trace`.

use anyhow::{Context, Result, ensure};
use blockwise_project::task::TaskKind;
use blockwise_project::text::count;
use blockwise_recording::ending::Ending;
use blockwise_repair::trace::{BlockTrace, InlineTrace};
use blockwise_running::runner::{Report, Runner};
use blockwise_running::suite::{TestCase, TestResult};

use crate::arguments::{Format, Trace};
use crate::engine::Python;
use crate::{Status, input, json_trace, terminal};

pub async fn run(arguments: &Trace) -> Result<Status> {
    let name = arguments.program.file.display();
    ensure!(
        !input::is_dataset(&arguments.program.file),
        "{name} is a data set, and `trace` takes one program"
    );
    let python = Python::new(arguments.program.limits.get());
    let (task, _) = input::task(&python, &arguments.program).await?;
    ensure!(task.kind == TaskKind::Repair, "{name} is C++, which is never run");
    let report = Report { suite: python.discover(&task).await?, ..Report::default() };
    let tests = &report.suite.tests;
    let candidates = match &arguments.test {
        Some(wanted) => find_test(tests, wanted).map(|index| index..index + 1)?,
        None => 0..tests.len().max(1),
    };
    let mut chosen = None;
    for index in candidates {
        let recording = python.run(&task, report.entry(index)).await?;
        let result = TestResult::judge(&task, tests.get(index), &recording);
        let fails = !result.is_ok();
        if fails || chosen.is_none() {
            chosen = Some((tests.get(index), recording, result));
        }
        if fails {
            break;
        }
    }
    let (test, recording, result) = chosen.expect("there is always a test or the script to run");
    let longest = |default| arguments.value_length.map_or(default, |length| length as usize);
    let status = if result.is_ok() { Status::AllPassed } else { Status::SomeFailed };
    let trace = match arguments.format {
        Format::Json => {
            return json_trace::print(&recording, test, &result, longest(10_000)).map(|()| status);
        }
        Format::Blocks => {
            BlockTrace::new(&recording, test, arguments.granularity)
                .sample(arguments.blocks as usize, longest(100))
                .0
        }
        Format::Inline => {
            InlineTrace::new(&recording, test, longest(10_000)).render(&task.project, &report.suite)
        }
    };
    terminal::print(&terminal::plain(&trace))?;
    let ending = match (recording.ending(), &result) {
        (Ending::Raised(error), TestResult::Raised(_)) => error.traceback(),
        (_, TestResult::Passed) if test.is_none() => "It ran to its end.".to_owned(),
        _ => result.summary(),
    };
    let printed = Some(recording.stdout())
        .filter(|text| !text.is_empty())
        .map(|text| format!("Output:\n{}\n\n", text.trim_end()));
    let title = test.map(|test| format!("{}\n", test.name));
    eprintln!("\n{}", terminal::plain(&(printed.unwrap_or_default() + &title.unwrap_or_default() + &ending)));
    Ok(status)
}

fn find_test(tests: &[TestCase], wanted: &str) -> Result<usize> {
    let index = match wanted.parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&index| index < tests.len()),
        Err(_) => tests.iter().position(|test| test.name == wanted),
    };
    index.with_context(|| format!("there is no test {wanted}: it has {}", count(tests.len(), "test")))
}
