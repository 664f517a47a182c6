//! Runs a task's sessions, and gathers each test's result from their logs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use blockwise_project::limits::{Limit, Limits};
use blockwise_project::task::Task;
use blockwise_recording::Recording;
use blockwise_recording::ending::{Ending, Phase};

use super::{EngineError, Job, Report, Runner, SessionRun, TestEvent, Tracing, Work};
use crate::footprint::Footprint;
use crate::suite::{Session, Status, Suite, TestCase, TestId, TestKind, TestResult};

/// A verdict must not depend on how much can be recorded, so a test may take this many times as many steps.
const STEPS_OVER_RECORDED: u32 = 10;
/// Why a test has no result after Stop.
pub const STOPPED: &str = "you stopped the run.";

#[derive(Clone, Debug)]
pub struct Grading {
    /// For each test.
    pub limits: Limits,
    /// Only time limits a test, until one has run out of it.
    pub is_patient: bool,
    pub without_hidden: bool,
    pub stops_at_failure: bool,
    pub only: Option<TestCase>,
    pub goes_past_examples: bool,
}

impl Grading {
    /// `limits` are those of a recording.
    pub fn new(limits: Limits) -> Self {
        let limits = Limits { steps: limits.steps.saturating_mul(STEPS_OVER_RECORDED), ..limits };
        Self {
            limits,
            is_patient: false,
            without_hidden: false,
            stops_at_failure: false,
            only: None,
            goes_past_examples: false,
        }
    }
}

/// What one run is for.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Session(Session),
    Case(usize),
    Script,
}

pub struct Grader<'a> {
    task: &'a Task,
    grading: Grading,
    suite: Suite,
    waiting: VecDeque<Part>,
    /// By session too, since two sessions may each load one file.
    results: BTreeMap<(Option<Session>, TestId), (TestResult, Footprint)>,
    /// Why each session's tests with no result have none.
    excuses: BTreeMap<Session, &'static str>,
    /// How the last run ended, if a limit or the user ended it.
    pub interruption: Option<Ending>,
    /// Whether a test was stopped for its number of steps.
    pub ran_out_of_steps: bool,
}

impl<'a> Grader<'a> {
    /// `suite` is as [`Runner::discover`] gives it.
    pub fn new(task: &'a Task, suite: Suite, grading: Grading) -> Self {
        let cases = suite.tests.iter().filter_map(|test| match test.kind {
            TestKind::Output(case) if !(test.hidden && grading.without_hidden) => Some(Part::Case(case)),
            _ => None,
        });
        let mut waiting = VecDeque::from_iter(suite.sessions.iter().copied().map(Part::Session).chain(cases));
        if let Some(only) = &grading.only {
            waiting.retain(|part| only.session.map(Part::Session) == Some(*part));
        }
        if suite.sessions.is_empty() && suite.tests.is_empty() && suite.test_file.is_none() {
            waiting.push_back(Part::Script);
        }
        let (results, excuses) = Default::default();
        Self { task, grading, suite, waiting, results, excuses, interruption: None, ran_out_of_steps: false }
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether the task has turned out to have no tests, so that only its run as a script is left.
    pub fn awaits_script(&self) -> bool {
        self.waiting == [Part::Script]
    }

    pub async fn finish(&mut self, runner: &impl Runner) -> Result<Report, EngineError> {
        while !self.is_done() {
            self.advance(runner).await?;
        }
        Ok(self.report())
    }

    /// Makes the next run.
    pub async fn advance(&mut self, runner: &impl Runner) -> Result<(), EngineError> {
        let Some(part) = self.waiting.pop_front() else { return Ok(()) };
        let recording = runner.execute(self.job(part), Tracing::Tally).await?;
        let ending = recording.ending();
        match part {
            Part::Session(session) => self.read_session(session, &recording),
            Part::Case(case) => {
                let result = TestResult::of_output(&recording, &self.task.cases[case].expected);
                let test = self.suite.tests.iter().find(|test| test.kind == TestKind::Output(case));
                self.keep_whole_run(test.map(|test| test.id.clone()).unwrap_or_default(), result, &recording);
            }
            Part::Script => self.keep_whole_run(
                TestId::default(),
                with_sides(TestResult::of_run(&recording), &recording),
                &recording,
            ),
        }
        self.interruption = matches!(ending, Ending::Limit(_) | Ending::Stopped).then(|| ending.clone());
        self.ran_out_of_steps |= matches!(ending, Ending::Limit(Limit::Steps(_)));
        self.grading.is_patient &= !matches!(ending, Ending::Limit(Limit::Seconds(_)));
        let has_failure = || self.results.values().any(|(result, _)| !result.is_ok());
        if *ending == Ending::Stopped || (self.grading.stops_at_failure && has_failure()) {
            self.waiting.clear();
        } else if self.is_done() && self.results.is_empty() && self.suite.tests.is_empty() {
            self.waiting.extend(self.suite.test_file.is_none().then_some(Part::Script));
        } else if self.is_done() && !self.grading.goes_past_examples {
            Box::pin(self.run_late_examples(runner)).await?;
        }
        Ok(())
    }

    async fn run_late_examples(&mut self, runner: &impl Runner) -> Result<(), EngineError> {
        let failed = self.results.iter().filter(|(_, (result, _))| result.status() == Status::Failed);
        let failed = BTreeSet::from_iter(failed.map(|((_, id), _)| &id.node));
        let late = self.results.iter().filter(|((_, id), (result, _))| {
            matches!(result, TestResult::NotRun(_)) && failed.contains(&id.node)
        });
        let late = Vec::from_iter(late.map(|(key, _)| key.clone()));
        if late.is_empty() {
            return Ok(());
        }
        let grading = Grading { goes_past_examples: true, ..self.grading.clone() };
        let mut again = Self::new(self.task, self.suite.clone(), grading);
        again
            .waiting
            .retain(|part| late.iter().any(|(session, _)| session.map(Part::Session) == Some(*part)));
        again.finish(runner).await?;
        for (key, result) in late.into_iter().filter_map(|key| again.results.remove_entry(&key)) {
            self.suite.stoppers.extend(again.suite.stoppers.take(&key.1));
            self.suite.late_examples.insert(key.1.clone());
            self.results.insert(key, result);
        }
        self.interruption = again.interruption.or(self.interruption.take());
        Ok(())
    }

    fn job(&self, part: Part) -> Job {
        let Grading { limits, is_patient, without_hidden, stops_at_failure, ref only, goes_past_examples } =
            self.grading;
        let work = match part {
            Part::Session(session) => Work::Tests(SessionRun {
                without_hidden,
                stops_at_failure,
                goes_past_examples,
                only: only.as_ref().map(|test| test.id.clone()),
                ..SessionRun::new(&self.suite, session)
            }),
            Part::Case(case) => Work::Case(case),
            Part::Script => Work::Script,
        };
        Job::new(self.task, work, if is_patient { Limits { steps: u32::MAX, ..limits } } else { limits })
    }

    fn keep_whole_run(&mut self, id: TestId, result: TestResult, recording: &Recording) {
        let mut footprint = Footprint::default();
        for event in TestEvent::all_in(recording) {
            if let TestEvent::Ran(trail) = event {
                footprint.add(&trail, &self.task.project);
            }
        }
        self.keep(None, id, result, footprint);
    }

    /// A test may get several results, as from a second run or from its tear-down. The worst counts.
    fn keep(&mut self, session: Option<Session>, id: TestId, result: TestResult, mut footprint: Footprint) {
        footprint.add_error(&result);
        let key = (session, id);
        if self.results.get(&key).is_none_or(|(known, _)| known.status() < result.status()) {
            self.results.insert(key, (result, footprint));
        }
    }

    fn list(&mut self, test: TestCase) {
        // Most come in order, so one that is known is found at once or not at all.
        if !self.suite.tests.iter().rev().any(|known| known.id == test.id && known.session == test.session) {
            self.suite.tests.push(test);
        }
    }

    fn read_session(&mut self, session: Session, recording: &Recording) {
        // What ran outside the tests counts for each that comes after.
        let (mut shared, mut imports) = (Footprint::default(), BTreeMap::new());
        let (mut running, mut loading): (Option<(TestId, Footprint)>, _) = (None, None);
        for event in TestEvent::all_in(recording) {
            match event {
                TestEvent::Listed(test) => self.list(test),
                TestEvent::Loading(file) => loading = Some(file),
                TestEvent::Mismatch(_) => {}
                TestEvent::Imports(file, files) => drop(imports.insert(file, files)),
                TestEvent::Started(id) => {
                    let loaded =
                        imports.get(id.path()).map_or_else(|| shared.clone(), |files| shared.within(files));
                    running = Some((id, loaded));
                }
                TestEvent::Ran(trail) => {
                    running.as_mut().map_or(&mut shared, |(_, own)| own).add(&trail, &self.task.project);
                }
                TestEvent::Ended(id, result) => {
                    let footprint = running.take().map_or_else(|| shared.clone(), |(_, own)| own);
                    self.keep(Some(session), id, result, footprint);
                }
            }
        }
        if let Some((id, footprint)) = running {
            let result = match TestResult::of_ending(recording.ending()) {
                TestResult::Passed => TestResult::Unfinished("It ended the test session.".to_owned()),
                result => result,
            };
            self.keep(Some(session), id.clone(), result, footprint);
            let is_new = self.suite.stoppers.insert(id);
            if is_new && self.grading.only.is_none() && !self.without_result(session).is_empty() {
                self.waiting.push_front(Part::Session(session));
            }
        } else {
            self.read_ending(session, recording, loading, &shared);
        }
    }

    /// For a session that did not end in a test.
    fn read_ending(
        &mut self,
        session: Session,
        recording: &Recording,
        file: Option<TestCase>,
        ran: &Footprint,
    ) {
        let (mut result, unjudged) = (TestResult::of_run(recording), self.without_result(session));
        let is_script = session.is_script();
        let has_failure =
            self.results.iter().any(|((of, _), (result, _))| *of == Some(session) && !result.is_ok());
        self.excuses.insert(
            session,
            match (is_script, recording.exit_status()) {
                _ if *recording.ending() == Ending::Stopped => STOPPED,
                (true, Some(_)) => "the program exited before it.",
                _ if has_failure || !result.is_ok() => "the run ended at a failure.",
                _ => "the run never came to it.",
            },
        );
        // The script passes, as when `check` returns early.
        let has_result = self.results.keys().any(|(of, _)| *of == Some(session));
        if is_script && has_result && result.is_ok() && recording.exit_status().is_none() {
            let skipped = TestResult::Skipped("the script ends without coming to it.".to_owned());
            return unjudged
                .into_iter()
                .for_each(|id| self.keep(Some(session), id, skipped.clone(), ran.clone()));
        }
        if *recording.ending() == Ending::Stopped || result.is_ok() {
            return;
        }
        if is_script && !unjudged.is_empty() {
            // All that lies before an assertion is its set-up.
            if let TestResult::Raised(error) = &mut result {
                error.phase = Phase::SetUp;
            }
            for id in unjudged.into_iter().filter(|_| recording.exit_status().is_none()) {
                self.keep(Some(session), id, result.clone(), ran.clone());
            }
            return;
        }
        match &mut result {
            TestResult::Raised(error) if !is_script => error.phase = Phase::Collection,
            TestResult::Raised(error) if error.class == "EOFError" => {
                result = TestResult::Skipped("it waits for input.".to_owned());
            }
            _ => result = with_sides(result, recording),
        }
        // A source that is too large to run is never loaded.
        let file =
            file.unwrap_or_else(|| TestCase::of_file(self.task.project.main_file(), session, String::new()));
        self.keep(Some(session), file.id.clone(), result, ran.clone());
        self.list(file);
    }

    /// Of the tests that were to run.
    fn without_result(&self, session: Session) -> Vec<TestId> {
        let Grading { without_hidden, only, .. } = &self.grading;
        let is_due = |test: &&TestCase| {
            test.session == Some(session)
                && !(test.hidden && *without_hidden)
                && only.as_ref().is_none_or(|only| only.id == test.id)
                && !self.results.contains_key(&(test.session, test.id.clone()))
        };
        self.suite.tests.iter().filter(is_due).map(|test| test.id.clone()).collect()
    }

    /// As far as it has come.
    pub fn report(&self) -> Report {
        let mut suite = self.suite.clone();
        suite.sort(&self.task.project);
        let not_run = |reason: &str| (TestResult::NotRun(reason.to_owned()), Footprint::default());
        let of_test = |test: &TestCase| {
            let excuse = test.session.and_then(|session| self.excuses.get(&session)).copied();
            let known = self.results.get(&(test.session, test.id.clone())).cloned();
            known.unwrap_or_else(|| not_run(excuse.unwrap_or_default()))
        };
        let mut rows = Vec::from_iter(suite.tests.iter().map(of_test));
        // As for pytest, files that skip themselves whole leave nothing collected.
        if suite.tests.iter().all(|test| matches!(test.kind, TestKind::File(_)))
            && rows.iter().all(|(result, _)| result.is_ok())
        {
            for (result, _) in &mut rows {
                if let TestResult::Skipped(reason) = result {
                    *result = TestResult::NotRun(
                        format!("no test was found, since the file is skipped. {reason}").trim().to_owned(),
                    );
                }
            }
        }
        // Tests elsewhere do not excuse the Tests tab.
        let is_tab_idle = !suite.sessions.contains(&Session::Pasted)
            && suite.test_file.as_ref().is_some_and(|file| {
                file.session == Some(Session::Pasted)
                    && suite.tests.iter().all(|test| test.id.path() != file.id.path())
            })
            && self.grading.only.is_none()
            && self.interruption.is_none();
        if (rows.is_empty() || is_tab_idle) && self.is_done() {
            let script = self.results.get(&(None, TestId::default())).cloned();
            let empty = suite.test_file.clone().filter(|_| self.interruption.is_none());
            rows.push(
                script.unwrap_or_else(|| {
                    not_run(if empty.is_some() { "no test was found in it." } else { "" })
                }),
            );
            suite.tests.extend(empty);
        }
        let (results, footprints) = rows.into_iter().unzip();
        Report { suite: suite.into(), results, footprints, ..Report::default() }
    }
}

fn with_sides(result: TestResult, recording: &Recording) -> TestResult {
    let sides = |event| if let TestEvent::Mismatch(sides) = event { Some(sides) } else { None };
    TestEvent::all_in(recording).find_map(sides).map_or(result, TestResult::Wrong)
}
