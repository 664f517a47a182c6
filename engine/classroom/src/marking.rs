//! Running each submission on the exercise's tests.

use blockwise_folder::class::{Student, Submission};
use blockwise_project::limits::{Limit, Limits};
use blockwise_project::project::FileKind;
use blockwise_project::task::Task;
use blockwise_recording::ending::{Ending, Phase};
use blockwise_repair::findings::{Case, Finding};
use blockwise_repair::methods::attempt::Attempt;
use blockwise_repair::methods::{Reader, Rung, Topic};
use blockwise_running::runner::{EngineError, Entry, Grader, Grading, Report, Runner};
use blockwise_running::suite::{TestCase, TestId, TestKind, TestResult};
use blockwise_sharing::bundle::{Bookmark, Bundle, Help, Panel};
use blockwise_sharing::replay::{Talk, Turn};
use futures::StreamExt;

use crate::program;

/// What a test gets at first, so that the endless loops do not hold the class up.
const FIRST_STEPS: u32 = 20_000;
/// The finding of a loop that comes back to the same state, which no more steps would end.
const ENDLESS: &str = "repeating_state";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// The exercise's tests, as far as any run has listed them.
    pub tests: Vec<TestCase>,
    pub marks: Vec<Mark>,
    /// With those that are still to be marked.
    pub submissions: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub student: Student,
    /// None if there was nothing to run.
    pub task: Option<Task>,
    pub cells: Vec<Cell>,
    /// What kept its tests from being run or finished.
    pub trouble: Option<String>,
    pub finding: Option<Finding>,
    /// A test was stopped early, and has yet to be given its whole time.
    pub is_provisional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub test: TestCase,
    pub result: TestResult,
    /// The test's place among all those of the student's task.
    pub index: usize,
}

/// What marking tells as it goes.
pub enum News {
    /// With how many rows there will be.
    Tests(Vec<TestCase>, usize),
    /// With its place. It may come again, once it is no longer provisional.
    Marked(usize, Box<Mark>),
}

impl Sheet {
    pub fn take(&mut self, news: News) {
        let listed = match news {
            News::Tests(tests, rows) => {
                self.submissions = rows;
                tests
            }
            News::Marked(place, mark) => {
                let tests = mark.cells.iter().map(|cell| cell.test.clone()).collect();
                match self.marks.get_mut(place) {
                    Some(earlier) => *earlier = *mark,
                    None => self.marks.push(*mark),
                }
                tests
            }
        };
        for test in listed {
            self.tests.extend(self.tests.iter().all(|known| known.id != test.id).then_some(test));
        }
    }

    /// How many submissions have their last word.
    pub fn settled(&self) -> usize {
        self.marks.iter().filter(|mark| !mark.is_provisional).count()
    }

    /// How many submissions pass every test.
    pub fn full_marks(&self) -> usize {
        self.marks.iter().filter(|mark| self.is_full(mark)).count()
    }

    pub fn is_full(&self, mark: &Mark) -> bool {
        let is_ok = |test: &TestCase| mark.cell(&test.id).is_some_and(|cell| cell.result.is_ok());
        mark.passed() > 0 && self.tests.iter().all(is_ok)
    }
}

impl Mark {
    pub fn cell(&self, test: &TestId) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.test.id == *test)
    }

    pub fn passed(&self) -> usize {
        self.cells.iter().filter(|cell| cell.result == TestResult::Passed).count()
    }

    pub fn failure(&self) -> Option<&Cell> {
        self.cells.iter().find(|cell| !cell.result.is_ok())
    }

    /// Why it lost marks, if it did.
    pub fn reason(&self) -> Option<String> {
        self.trouble.clone().or(self.failure().map(|cell| cell.result.summary()))
    }

    /// The run of one test, or else of the first that fails, at its end.
    pub fn bundle(&self, cell: Option<&Cell>) -> Option<Bundle> {
        let cell = cell.or(self.failure());
        let place = Bookmark {
            entry: cell.map(|cell| Entry::Test(cell.index)),
            test: cell.map(|cell| cell.test.name.clone()).unwrap_or_default(),
            ..Bookmark::default()
        };
        Some(Bundle { place, ..self.task.clone()?.into() })
    }

    /// The student's own program at its failure, with a first hint. Nothing in it comes from anyone else's.
    pub fn feedback(&self) -> Option<Bundle> {
        let mut bundle = Bundle { help: Help::Hints, ..self.bundle(None)? };
        if let Some(&Cell { index, .. }) = self.failure() {
            let talk = Talk {
                entry: Entry::Test(index),
                topic: Topic::Hint(Rung::Where),
                question: String::new(),
                reader: Reader::default(),
            };
            bundle.conversation.push(Turn { talk: Some(talk), ..Turn::default() });
            bundle.place.panel = Some(Panel::Model);
        }
        Some(bundle)
    }
}

/// Marks so many at a time. Dropping the future stops it.
pub async fn mark_all(
    runner: &impl Runner,
    exercise: &Task,
    submissions: &[Submission],
    jobs: usize,
    tell: impl Fn(News),
) -> Result<(), EngineError> {
    let (starter, _) = grade(runner, exercise, steps(runner, FIRST_STEPS)).await?;
    let rows = Vec::from_iter(submissions.iter().flat_map(|each| unmarked(exercise, each)));
    tell(News::Tests(cells(exercise, &starter).into_iter().map(|cell| cell.test).collect(), rows.len()));
    let mut marks = futures::stream::iter(rows)
        .map(|row| judge(runner, exercise, row, FIRST_STEPS))
        .buffered(jobs)
        .enumerate();
    let mut provisional = Vec::new();
    while let Some((place, mark)) = marks.next().await {
        let mark = mark?;
        provisional.extend(mark.is_provisional.then(|| (place, mark.clone())));
        tell(News::Marked(place, Box::new(mark)));
    }
    let settle = async |(place, mark)| Ok::<_, EngineError>((place, settle(runner, exercise, mark).await?));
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
    let (cells, trouble) = (cells(exercise, &report), trouble(&report));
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
    Ok(Mark { cells, trouble, finding, is_provisional, ..mark })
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

/// Those of the exercise's tests, and not the student's own.
fn cells(exercise: &Task, report: &Report) -> Vec<Cell> {
    let is_set = |test: &TestCase| match test.kind {
        TestKind::Output(_) => true,
        TestKind::Written(_) => {
            exercise.project.file(test.id.path()).is_some_and(|file| file.kind == FileKind::Tests)
        }
        TestKind::File(_) => false,
    };
    let listed =
        report.suite.tests.iter().zip(&report.results).enumerate().filter(|(_, (test, _))| is_set(test));
    listed
        .map(|(at, (test, result))| Cell { test: test.clone(), result: result.clone(), index: at })
        .collect()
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
            Some(format!("It fails before its tests: {}", result.summary()))
        }
        TestResult::Unfinished(_) | TestResult::Unavailable(_) => Some(result.summary()),
        _ => None,
    })
}
