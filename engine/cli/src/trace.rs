//! `blockwise trace`.

use anyhow::{Context, Result, ensure};
use blockwise_project::task::TaskKind;
use blockwise_project::text::count;
use blockwise_recording::ending::Ending;
use blockwise_repair::trace::{BlockTrace, InlineTrace};
use blockwise_running::runner::{Grader, Grading, Report, Runner};
use blockwise_running::suite::TestResult;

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
    let grading = Grading { stops_at_failure: arguments.test.is_none(), ..Grading::new(python.limits()) };
    let mut grader = Grader::new(&task, python.discover(&task).await?, grading);
    // With no tests, the recording itself has the result.
    while !grader.is_done() && !grader.awaits_script() {
        grader.advance(&python).await?;
    }
    let report = grader.report();
    let index = match &arguments.test {
        Some(wanted) => find_test(&report, wanted)?,
        None => report.first_failure().unwrap_or(0),
    };
    let (test, recording) =
        (report.suite.tests.get(index), python.record(&task, &report.suite, report.entry(index)).await?);
    let result = report.results.get(index).cloned().unwrap_or_else(|| TestResult::of_run(&recording));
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
        (Ending::Limit(limit), _) if !matches!(result, TestResult::Unfinished(_)) => {
            format!("{}\n{}", result.summary(), limit.note_on_recording())
        }
        _ => result.summary(),
    };
    let effect = report.order_effect(&python, &task, index).await?;
    let ending = effect.iter().fold(ending, |text, effect| format!("{text}\n{}", effect.sentence()));
    let printed = Some(recording.stdout())
        .filter(|text| !text.is_empty())
        .map(|text| format!("Output:\n{}\n\n", text.trim_end()));
    let title = test.map(|test| format!("{}\n", test.name));
    eprintln!("\n{}", terminal::plain(&(printed.unwrap_or_default() + &title.unwrap_or_default() + &ending)));
    Ok(status)
}

/// A docstring's id stands for the first of its examples that fails.
fn find_test(report: &Report, wanted: &str) -> Result<usize> {
    let tests = &report.suite.tests;
    let named = (0..tests.len())
        .filter(|&index| [&tests[index].id.node, &tests[index].name].iter().any(|name| *name == wanted));
    let index = match wanted.parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&index| index < tests.len()),
        Err(_) => named.min_by_key(|&index| report.results[index].is_ok()),
    };
    index.with_context(|| format!("there is no test {wanted}: it has {}", count(tests.len(), "test")))
}
