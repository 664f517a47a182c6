//! What happens around each bare assertion that a script goes on after.

use std::cell::RefCell;

use blockwise_recording::ending::Phase;
use blockwise_recording::program::SiteId;
use blockwise_running::suite::TestResult;
use blockwise_syntax::discovery::arrangement::Treatment;
use rustpython_vm::{PyResult, VirtualMachine};

use crate::recorder;
use crate::run::Loader;

#[derive(Clone, Copy, Debug)]
pub enum Edge {
    Start,
    /// It has raised the exception that is being handled.
    Failure,
    /// It is an `if`, and none of its conditions holds.
    Bypass,
    End,
}

pub struct Guarded {
    treatment: Treatment,
    /// Its first.
    site: SiteId,
    has_started: bool,
    /// Whether it is this one that muted the recorder.
    has_muted: bool,
    /// If it has not passed.
    result: Option<TestResult>,
}

/// Those of one run, by the numbers that their probes hold.
#[derive(Default)]
pub struct GuardedTests(RefCell<Vec<Guarded>>);

impl GuardedTests {
    pub fn add(&self, treatment: Treatment, site: SiteId) -> usize {
        let mut tests = self.0.borrow_mut();
        tests.push(Guarded { treatment, site, has_started: false, has_muted: false, result: None });
        tests.len() - 1
    }

    /// Nothing that may run Python belongs in `act`.
    fn with<R>(&self, test: usize, act: impl FnOnce(&mut Guarded) -> R) -> R {
        act(&mut self.0.borrow_mut()[test])
    }
}

pub fn pass(test: usize, edge: Edge, vm: &VirtualMachine) -> PyResult<()> {
    recorder::check_running(vm)?;
    let loader = Loader::current(vm)?;
    let (tests, writer) = (&loader.guarded, &loader.writer);
    match (edge, tests.with(test, |test| test.treatment.clone())) {
        (Edge::Start, Treatment::Graded(id)) => super::start(&loader, id),
        (Edge::Failure, Treatment::Graded(_)) => {
            let failure =
                vm.current_exception().map(|error| super::failure(&loader, &error, Phase::Call, vm));
            tests.with(test, |test| test.result = failure);
        }
        (Edge::Bypass, Treatment::Graded(_)) => {
            let skipped = TestResult::Skipped("its condition does not hold.".to_owned());
            tests.with(test, |test| test.result = Some(skipped));
        }
        (Edge::End, Treatment::Graded(id)) => {
            let result = tests.with(test, |test| test.result.take());
            super::end(&loader, id, result.unwrap_or(TestResult::Passed), vm)?;
        }
        (Edge::Start, treatment) => {
            // Once only, or a loop that reloads the file would never run out of time.
            if !tests.with(test, |test| std::mem::replace(&mut test.has_started, true)) {
                writer.restart_limits();
            }
            let mutes = treatment == Treatment::Muted && !writer.is_muted();
            tests.with(test, |test| test.has_muted = mutes);
            if mutes {
                recorder::mute(vm);
            }
        }
        (Edge::End, _) if tests.with(test, |test| test.has_muted) => {
            recorder::unmute(tests.with(test, |test| test.site), vm);
        }
        (Edge::Failure | Edge::Bypass | Edge::End, _) => {}
    }
    Ok(())
}
