//! Running each submission on the exercise's tests.

use blockwise_folder::class::{Student, Submission};
use blockwise_project::limits::{Limit, Limits};
use blockwise_project::task::Task;
use blockwise_recording::ending::{Ending, Phase};
use blockwise_repair::findings::Case;
use blockwise_repair::methods::attempt::Attempt;
use blockwise_running::runner::{EngineError, Entry, Grader, Grading, Report, Runner};
use blockwise_running::suite::{Status, TestCase, TestKind, TestResult};
use futures::StreamExt;

use crate::feedback::Feedback;
use crate::hidden_code::{self, HiddenCode};
use crate::program;
use crate::sheet::{Cell, Mark, News};

/// What a test gets at first, so that the endless loops do not hold the class up.
const FIRST_STEPS: u32 = 20_000;
/// The finding of a loop that comes back to the same state, which no more steps would end.
const ENDLESS: &str = "repeating_state";

/// Marks so many at a time. Dropping the future stops it.
pub async fn mark_all(
    runner: &impl Runner,
    exercise: &Task,
    submissions: &[Submission],
    jobs: usize,
    tell: impl Fn(News),
) -> Result<(), EngineError> {
    let exercise = &hidden_code::unveiled(exercise);
    let (starter, _) = grade(runner, exercise, steps(runner, FIRST_STEPS)).await?;
    let hidden_code = HiddenCode::of(exercise, &starter.suite);
    let rows = Vec::from_iter(submissions.iter().flat_map(|each| unmarked(exercise, each)));
    tell(News::Tests(
        Cell::all_in(exercise, &starter).into_iter().map(|cell| cell.test).collect(),
        rows.len(),
    ));
    let with_feedback = async |mut mark: Mark| {
        if let Some(task) = mark.task.as_ref().filter(|_| !mark.is_provisional) {
            mark.feedback = Some(Feedback::of(runner, &mark, task, &hidden_code).await?);
        }
        Ok::<_, EngineError>(mark)
    };
    let first = async |row| with_feedback(judge(runner, exercise, row, FIRST_STEPS).await?).await;
    let mut marks = futures::stream::iter(rows).map(&first).buffered(jobs).enumerate();
    let mut provisional = Vec::new();
    while let Some((place, mark)) = marks.next().await {
        let mark = mark?;
        provisional.extend(mark.is_provisional.then(|| (place, mark.clone())));
        tell(News::Marked(place, Box::new(mark)));
    }
    let settle = async |(place, mark)| {
        Ok::<_, EngineError>((place, with_feedback(settle(runner, exercise, mark).await?).await?))
    };
    let mut settled = futures::stream::iter(provisional).map(&settle).buffer_unordered(jobs);
    while let Some(next) = settled.next().await {
        let (place, mark) = next?;
        tell(News::Marked(place, Box::new(mark)));
    }
    Ok(())
}

fn steps(runner: &impl Runner, steps: u32) -> Grading {
    Grading { limits: Limits { steps, ..runner.limits() }, ..Grading::new(runner.limits()) }
}

/// With whether a test ran out of steps.
async fn grade(runner: &impl Runner, task: &Task, grading: Grading) -> Result<(Report, bool), EngineError> {
    let mut grader = Grader::new(task, runner.discover(task).await?, grading);
    Ok((grader.finish(runner).await?, grader.ran_out_of_steps))
}

fn unmarked(exercise: &Task, submission: &Submission) -> Vec<Mark> {
    let student = &submission.student;
    let row = |(path, task): program::Answer| {
        let student =
            Student { attempt: format!("{} {path}", student.attempt).trim().to_owned(), ..student.clone() };
        Mark {
            student,
            trouble: task.clone().err(),
            task: task.ok(),
            cells: Vec::new(),
            finding: None,
            is_provisional: false,
            reaches_the_end: false,
            feedback: None,
        }
    };
    program::answers(exercise, submission).into_iter().map(row).collect()
}

async fn judge(
    runner: &impl Runner,
    exercise: &Task,
    mark: Mark,
    most_steps: u32,
) -> Result<Mark, EngineError> {
    let Some(task) = &mark.task else { return Ok(mark) };
    let (report, is_provisional) = grade(runner, task, steps(runner, most_steps)).await?;
    let (cells, trouble) = (Cell::all_in(exercise, &report), trouble(&report));
    let falls_short = |(test, result): (&TestCase, &TestResult)| match test.kind {
        TestKind::File(_) => !result.is_ok(),
        _ => matches!(result.status(), Status::Error | Status::NotRun),
    };
    let reaches_the_end =
        trouble.is_none() && !report.suite.tests.iter().zip(&report.results).any(falls_short);
    let failures = cells.iter().filter(|cell| !cell.result.is_ok()).map(|cell| cell.index);
    let shortest = failures.min_by_key(|&test| report.footprints[test].steps);
    let mut finding = None;
    if let Some(test) = shortest {
        let (attempt, limits) =
            (Attempt::new(task.clone(), report), Limits { steps: FIRST_STEPS, ..runner.limits() });
        let run = attempt.record_within(runner, Entry::Test(test), limits).await?;
        // A run that only its recording cut short says nothing of how it failed.
        let is_told = is_provisional || !matches!(run.recording.ending(), Ending::Limit(_));
        let case = Case { task, report: &attempt.report, test: Some(test), recording: &run.recording };
        finding = if is_told { case.findings(runner, true).await?.into_iter().next() } else { None };
    }
    Ok(Mark { cells, trouble, finding, is_provisional, reaches_the_end, ..mark })
}

/// Each test gets as many steps as a recording has. If the first that still needs more ends within a verdict's, all get
/// those. If not, the others that need more have no verdict: one endless loop is enough to wait for.
async fn settle(runner: &impl Runner, exercise: &Task, mark: Mark) -> Result<Mark, EngineError> {
    let most = runner.limits().steps;
    let mut mark = Mark { is_provisional: false, ..judge(runner, exercise, mark, most).await? };
    let stopped = TestResult::of_ending(&Ending::Limit(Limit::Steps(most)));
    let first = mark.cells.iter().position(|cell| cell.result == stopped);
    let Some((task, first)) = mark.task.as_ref().zip(first) else { return Ok(mark) };
    let goes_round = mark.finding.as_ref().is_some_and(|finding| finding.kind == ENDLESS);
    if !goes_round {
        let for_a_verdict = Grading::new(runner.limits()).limits.steps;
        let Some(ending) = unfinished_alone(runner, task, &mark.cells[first].test).await? else {
            return Ok(Mark { is_provisional: false, ..judge(runner, exercise, mark, for_a_verdict).await? });
        };
        mark.trouble.take_if(|trouble| *trouble == stopped.summary());
        mark.trouble.get_or_insert_with(|| ending.summary());
        mark.cells[first].result = ending;
    }
    for cell in mark.cells[first + 1..].iter_mut().filter(|cell| cell.result == stopped) {
        cell.result = TestResult::NotRun(format!("it was cut short, since test {} never ends.", first + 1));
    }
    Ok(mark)
}

/// Its result, if it meets a limit even with all the steps that a verdict may take.
async fn unfinished_alone(
    runner: &impl Runner,
    task: &Task,
    test: &TestCase,
) -> Result<Option<TestResult>, EngineError> {
    let (alone, only) = match test.kind {
        TestKind::Output(case) => {
            (Task { cases: vec![task.cases[case].clone()], ..task.with_tests("") }, None)
        }
        _ => (task.clone(), Some(test.clone())),
    };
    let (report, _) = grade(runner, &alone, Grading { only, ..Grading::new(runner.limits()) }).await?;
    Ok(report.results.into_iter().find(|result| matches!(result, TestResult::Unfinished(_))))
}

fn trouble(report: &Report) -> Option<String> {
    report.results.iter().find_map(|result| match result {
        TestResult::Raised(error) if error.class == "EOFError" => {
            Some("It waits for input that the tests do not give.".to_owned())
        }
        TestResult::Raised(error) if error.is_syntax_error() => {
            Some(format!("It is not valid Python: {}", result.summary()))
        }
        TestResult::Raised(error) if error.phase != Phase::Call => {
            let when = if report.results.contains(&TestResult::Passed) { "between" } else { "before" };
            Some(format!("It fails {when} its tests: {}", result.summary()))
        }
        TestResult::Unfinished(_) | TestResult::Unavailable(_) => Some(result.summary()),
        _ => None,
    })
}
