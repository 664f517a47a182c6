//! The last word on a program for a problem: it passed, it failed, or it could not be judged here.

use std::collections::BTreeSet;

use blockwise_project::limits::Limit;
use blockwise_project::project::{FileKind, Project};
use blockwise_project::task::Task;
use blockwise_project::text::leading_name;
use blockwise_recording::ending::Ending;
use blockwise_running::runner::{EngineError, Grading, Report, Runner};
use blockwise_running::suite::{TestKind, TestResult, VEILED_NAME};

use super::{Problem, evalplus};

/// Where a harness finds them.
const PROGRAM_FILE: &str = "program.txt";
const DATA_FILE: &str = "suite.data";
/// A right program may be slower than the reference. With the usual limit, this comes to EvalPlus's own minute.
const TIME_OVER_REFERENCE: u32 = 6;
/// Calls are up to this many times slower here than under CPython, so a program has that minute so many times.
const SHARES: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub report: Report,
    /// None only if it passed.
    pub failure: Option<String>,
    /// Whether that failure says nothing of the program.
    pub is_not_run: bool,
}

impl From<Report> for Verdict {
    fn from(report: Report) -> Self {
        Self { failure: report.failure().map(TestResult::summary), report, is_not_run: false }
    }
}

impl Problem {
    /// The program with all the tests that grade it.
    pub fn graded_task(&self, program: &Project) -> Task {
        let mut task = self.task.with_project(program.clone());
        if let Some(data) = &self.suite_data {
            task = Task::default().with_file(PROGRAM_FILE, program.code()).with_file(DATA_FILE, data);
        }
        self.suite.iter().for_each(|suite| task.project.set_tests(suite));
        task
    }

    /// By every test, hidden ones included.
    pub async fn verdict(
        &self,
        runner: &impl Runner,
        program: &Project,
        stops_at_failure: bool,
    ) -> Result<Verdict, EngineError> {
        let stops = stops_at_failure || self.suite_data.is_some();
        let graded = self.graded_task(program);
        let mut report = Report::verdict(runner, &graded, stops).await?;
        let fault_of_reference = self.fault_of_reference(runner, program, &report).await?;
        let out_of_time = TestResult::of_ending(&Ending::Limit(Limit::Seconds(runner.limits().seconds)));
        if report.failure() == Some(&out_of_time)
            && fault_of_reference.is_none()
            && self.reference_in_suite().is_some()
        {
            let mut grading =
                Grading { is_patient: true, stops_at_failure: true, ..Grading::new(runner.limits()) };
            grading.limits.seconds *= TIME_OVER_REFERENCE;
            report = Report::graded(runner, &graded.with_tests(evalplus::harness_in_shares(SHARES)), grading)
                .await?;
        }
        // Assertions in a helper are not listed, and count all the same.
        let has_tests = report.suite.tests.iter().any(|test| !matches!(test.kind, TestKind::File(_)))
            || ["assert", "raise"].iter().any(|word| graded.tests().contains(word));
        let excuse = match report.failure() {
            None if !has_tests => Some("It has no tests.".to_owned()),
            None if !program.has_code() => {
                return Ok(Verdict { failure: Some("It has no code.".to_owned()), ..report.into() });
            }
            None if self.suite.is_some() && !report.results.contains(&TestResult::Passed) => {
                Some("Every test was skipped.".to_owned())
            }
            None => None,
            // What a method writes has been told what there is, and must make do with that.
            Some(result @ TestResult::Unavailable(_)) if *program == self.given_program() => {
                Some(result.summary())
            }
            Some(_) => match fault_of_reference {
                None => self.missing_package(runner).await?,
                fault => fault,
            },
        };
        let is_veiled = |test: usize| report.shown_result(&graded, test).is_none();
        Ok(match excuse {
            None if report.first_failure().is_some_and(is_veiled) => {
                Verdict { failure: Some(format!("{VEILED_NAME} fails.")), ..report.into() }
            }
            None => report.into(),
            failure => Verdict { report, failure, is_not_run: true },
        })
    }

    /// Says which package the task imports that there is not, whatever program it is given.
    pub async fn missing_package(&self, runner: &impl Runner) -> Result<Option<String>, EngineError> {
        let suite = self.suite.as_deref().filter(|_| self.suite_data.is_none()).unwrap_or_default();
        let lines = [self.task.code(), self.task.tests(), suite].into_iter().flat_map(str::lines);
        let module = |line: &str| {
            let path = line
                .strip_prefix("import ")
                .or(line.strip_prefix("from ").filter(|rest| rest.contains(" import ")))?;
            Some(leading_name(path).to_owned())
        };
        let is_own = |name: &String| {
            self.task.project.files().any(|file| {
                file.kind != FileKind::Data && file.path.split(['/', '.']).any(|part| part == name)
            })
        };
        let modules =
            BTreeSet::from_iter(lines.filter_map(module).filter(|name| !name.is_empty() && !is_own(name)));
        for module in modules {
            if runner.lacks_module(&self.task, &module).await? {
                return Ok(Some(format!("It needs {module}, which is not available in this playground.")));
            }
        }
        Ok(None)
    }

    fn reference_in_suite(&self) -> Option<String> {
        self.suite_data.as_deref().and_then(evalplus::reference_in)
    }

    /// EvalPlus's first test runs its reference solution alone.
    async fn fault_of_reference(
        &self,
        runner: &impl Runner,
        program: &Project,
        report: &Report,
    ) -> Result<Option<String>, EngineError> {
        let Some(reference) = self.reference_in_suite() else {
            return Ok(None);
        };
        let fault = match (report.first_failure(), report.failure()) {
            (Some(0), fault) => fault.cloned(),
            (_, fault) if program.code() == reference => fault.cloned(),
            (_, Some(TestResult::Unfinished(_))) => {
                let solved = self.graded_task(&self.task.with_code(reference).project);
                Report::verdict(runner, &solved, true).await?.failure().cloned()
            }
            _ => None,
        };
        Ok(fault.map(|fault| {
            format!("Its reference solution does not get through its inputs here. {}", fault.summary())
        }))
    }
}
