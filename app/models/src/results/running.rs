//! Running all of a task, and choosing the run to show.

use std::pin::pin;
use std::sync::Arc;

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;
use blockwise_running::runner::{EngineError, Entry, Grader, Grading, Report, Runner, STOPPED};
use blockwise_running::suite::{TestResult, has_veiled_code};
use futures::future::{Either, select};

use super::Results;
use crate::run::Run;
use crate::wish::Wish;

/// How much a test deserves to be shown. The fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Interest {
    was_stopped: bool,
    is_wished_for: bool,
    has_run: bool,
    fails: bool,
    was_watched: bool,
    has_verdict: bool,
}

/// What [`run_all`] has for the page.
pub enum News {
    Results(Box<Results>),
    /// At this step, or else at its opening step.
    Show(Arc<Run>, Option<usize>),
}

/// Runs every test, or the program as a script if it has none, and shows the run that matters most.
/// Drawing takes longer than most tests do, so results are told only when a run outlasts a `pause`, and at the end.
pub async fn run_all<Pause: Future + Unpin>(
    runner: &impl Runner,
    task: &Task,
    wish: Wish,
    pause: impl Fn() -> Pause,
    tell: impl Fn(News),
) -> Result<(), EngineError> {
    let publish = |report: &Arc<Report>| tell(News::Results(Box::new(Results::new(task, report))));
    let show_script = async |report: Arc<Report>| {
        publish(&report);
        let script = Run::record(runner, task.clone(), Entry::Interactive, &report, runner.limits()).await?;
        let step = wish.step_in(&script);
        tell(News::Show(Arc::new(script), step));
        Ok::<(), EngineError>(())
    };
    let show_test = async |(test, interest): (usize, Interest), report: &Arc<Report>, limits| {
        let recorded = Run::record(runner, task.clone(), Entry::Test(test), report, limits).await;
        publish(report);
        let run = Arc::new(recorded?);
        let step = wish.step_in(&run).filter(|_| wish.place.entry.is_none() || interest.is_wished_for);
        tell(News::Show(Arc::clone(&run), step));
        Ok::<_, EngineError>(run)
    };
    let suite = runner.discover(task).await?;
    let mut grader = Grader::new(task, suite.clone(), Grading::new(runner.limits()));
    let so_far = |grader: &Grader<'_>| {
        let is_stopped = grader.interruption == Some(Ending::Stopped);
        Arc::new(grader.report().with_failures_held_back(task, if is_stopped { STOPPED } else { "" }))
    };
    let (mut report, mut shown) = (so_far(&grader), None);
    while !grader.is_done() && !grader.awaits_script() {
        match select(pin!(grader.advance(runner)), pause()).await {
            Either::Left((advanced, _)) => advanced,
            Either::Right((_, advancing)) => {
                publish(&report);
                advancing.await
            }
        }
        .inspect_err(|_| publish(&report))?;
        report = so_far(&grader);
        // A test that has met a limit is shown at once, since the next may take as long.
        if grader.interruption.is_some()
            && !grader.is_done()
            && shown.is_none()
            && !wish.names_run()
            && let Some(choice) = choose_test(task, &report, &wish)
        {
            shown = Some(show_test(choice, &report, runner.limits()).await?);
        }
    }
    if has_veiled_code(task) && grader.interruption != Some(Ending::Stopped) {
        let mut whole = grader.report();
        whole.regrade_visible(runner, task, suite).await.inspect_err(|_| publish(&report))?;
        report = Arc::new(whole);
    }
    let Some(choice) = choose_test(task, &report, &wish) else { return show_script(report).await };
    let is_still_listed = |run: Arc<Run>| {
        let test = run.entry.test().filter(|&test| !report.is_withheld(test));
        run.test() == test.and_then(|test| report.suite.tests.get(test))
    };
    if grader.interruption == Some(Ending::Stopped) {
        // Whoever has pressed Stop is not kept waiting again.
        show_test(choice, &report, Limits { seconds: 1, ..runner.limits() }).await?;
    } else if shown.is_some_and(is_still_listed) {
        publish(&report);
    } else {
        show_test(choice, &report, runner.limits()).await?;
    }
    Ok(())
}

/// The test that most deserves to be shown. None if the script is to be shown instead.
fn choose_test(task: &Task, report: &Report, wish: &Wish) -> Option<(usize, Interest)> {
    let (tests, wished) = (&report.suite.tests, wish.entries(task, &report.suite));
    if wished.contains(&Entry::Interactive) {
        return None;
    }
    let stopped = TestResult::of_ending(&Ending::Stopped);
    let interest = |test: usize| {
        let result = &report.results[test];
        Interest {
            was_stopped: *result == stopped,
            is_wished_for: wished.contains(&Entry::Test(test)),
            has_run: !matches!(result, TestResult::NotRun(_)),
            fails: !result.is_ok(),
            was_watched: wish.watched.as_ref() == Some(&tests[test].name),
            has_verdict: result.is_evidence(),
        }
    };
    (0..tests.len())
        .rev()
        .map(|test| (test, interest(test)))
        // A veiled test's run would give its input away, so only a link opens it, as a teacher's feedback does.
        .filter(|(test, interest)| interest.is_wished_for || !tests[*test].is_veiled(task))
        .max_by_key(|(_, interest)| *interest)
}
