//! What the runs under way share: the tokens spent, the runs done, and any reason to stop.

use std::cell::{Cell, RefCell};

use super::{Frontend, Halt};
use crate::batch_run::Score;
use crate::progress::BatchProgress;

pub struct Ledger<'a, F> {
    pub frontend: &'a F,
    token_budget: Option<usize>,
    start: f64,
    runs_queued: usize,
    runs_ended: Cell<usize>,
    progress: Cell<BatchProgress>,
    halt: RefCell<Option<Halt>>,
}

impl<'a, F: Frontend> Ledger<'a, F> {
    pub fn new(
        frontend: &'a F,
        token_budget: Option<usize>,
        runs_queued: usize,
        earlier: BatchProgress,
    ) -> Self {
        frontend.show_progress(earlier);
        Self {
            frontend,
            token_budget,
            start: frontend.now(),
            runs_queued,
            runs_ended: Cell::new(0),
            progress: Cell::new(earlier),
            halt: RefCell::new(None),
        }
    }

    pub fn halt(&self, halt: Halt) {
        self.halt.borrow_mut().get_or_insert(halt);
    }

    pub fn reason_to_stop(&self) -> Option<Halt> {
        if self.frontend.is_paused() { Some(Halt::Paused) } else { self.halt.borrow().clone() }
    }

    /// A spent budget stops only calls, so runs that need none go on until one does.
    pub fn allows_call(&self) -> Result<(), Halt> {
        let is_spent = self.token_budget.is_some_and(|budget| self.progress.get().tokens >= budget);
        self.reason_to_stop().or(is_spent.then_some(Halt::OutOfTokens)).map_or(Ok(()), Err)
    }

    /// For every call, whether it was made now or before.
    pub fn spend(&self, tokens: usize) {
        self.update(|progress| progress.tokens = progress.tokens.saturating_add(tokens));
    }

    pub fn count(&self, score: Score) {
        self.runs_ended.set(self.runs_ended.get() + 1);
        let seconds_a_run = (self.frontend.now() - self.start) / self.runs_ended.get() as f64;
        self.update(|progress| {
            progress.finished += usize::from(score.is_finished());
            progress.seconds_left = Some(seconds_a_run * self.runs_left() as f64);
        });
        self.frontend.show_score(score);
    }

    pub fn runs_left(&self) -> usize {
        self.runs_queued - self.runs_ended.get()
    }

    fn update(&self, change: impl FnOnce(&mut BatchProgress)) {
        let mut progress = self.progress.get();
        change(&mut progress);
        self.progress.set(progress);
        self.frontend.show_progress(progress);
    }
}
