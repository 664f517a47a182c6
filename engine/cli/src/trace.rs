//! `blockwise trace`.

use anyhow::Result;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;
use blockwise_repair::methods::attempt::Attempt;
use blockwise_repair::methods::study::Study;
use blockwise_repair::methods::{Settings, grounded};
use blockwise_repair::trace::{BlockTrace, InlineTrace};
use blockwise_running::runner::{Grader, Grading, Runner};
use blockwise_running::suite::TestResult;

use crate::arguments::{Format, Trace};
use crate::engine::Python;
use crate::inspection::{self, find_test};
use crate::{Status, input, json_trace, secrets, terminal};

pub async fn run(arguments: &Trace) -> Result<Status> {
    let python = Python::new(arguments.program.limits.get());
    let task = input::runnable_task(&python, &arguments.program, "trace").await?;
    if matches!(arguments.format, Format::Evidence) {
        return print_evidence(&python, task, arguments.test.as_deref()).await;
    }
    let grading = Grading { stops_at_failure: arguments.test.is_none(), ..Grading::new(python.limits()) };
    let mut grader = Grader::new(&task, python.discover(&task).await?, grading);
    // With no tests, the recording itself has the result.
    while !grader.is_done() && !grader.awaits_script() {
        grader.advance(&python).await?;
    }
    let report = grader.report();
    let index = inspection::chosen_or_failing(&report, arguments.test.as_deref())?;
    let (test, recording) =
        (report.suite.tests.get(index), python.record(&task, &report.suite, report.entry(index)).await?);
    let result = report.results.get(index).cloned().unwrap_or_else(|| TestResult::of_run(&recording));
    let longest = |default| arguments.value_length.map_or(default, |length| length as usize);
    let status = Status::of(result.is_ok());
    let trace = match arguments.format {
        Format::Json => {
            return json_trace::print(&recording, test, &result, longest(10_000)).map(|()| status);
        }
        Format::Blocks | Format::Evidence => {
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
    task.project.remarks_on_simulation().for_each(terminal::tell);
    Ok(status)
}

async fn print_evidence(python: &Python, task: Task, wanted: Option<&str>) -> Result<Status> {
    let attempt = Attempt::of(python, task).await?;
    let test = wanted.map_or(Ok(attempt.shortest_failure()), |wanted| find_test(&attempt.report, wanted))?;
    let run = inspection::record_for_a_model(python, &attempt, test).await?;
    let (is_ok, title) = (run.is_ok, inspection::title(&run));
    let study = Study::of(python, &attempt, run, None).await?;
    let request = grounded::first_request(&study, &Settings::default().resolved());
    let clean = secrets::without_keys(&request);
    terminal::print(&terminal::plain(&clean))?;
    if clean != request {
        eprintln!("\nWhat looks like a key or a password is taken out.");
    }
    eprintln!("\n{}", terminal::plain(&title));
    Ok(Status::of(is_ok))
}
