//! Working through the batch on show, until it is done, paused or halted.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use blockwise_lab::batch::{Batch, Key};
use blockwise_lab::trial::{Assignment, Call, Halt, Host, Score};
use blockwise_llm::Client;
use blockwise_repair::model::{ModelError, ModelErrorKind};
use futures::StreamExt;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Lab, Stored, store};
use crate::state::claim::Claim;
use crate::state::database::StoreError;

const RETRY_MS: u32 = 5000;

#[derive(Clone, PartialEq)]
pub enum Phase {
    Idle,
    Running,
    /// Calls that are under way are seen to their end, since they are paid for.
    Pausing,
    Halted(Halt),
}

impl Phase {
    /// It is running, or will again as soon as the endpoint can be reached.
    pub fn goes_on(&self) -> bool {
        matches!(
            self,
            Self::Running
                | Self::Halted(Halt::Endpoint(ModelError { kind: ModelErrorKind::Unreachable, .. }))
        )
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pace {
    /// Not counting those that the endpoint failed.
    pub finished: usize,
    pub tokens: usize,
    pub seconds_left: Option<f64>,
}

impl Pace {
    pub(super) fn of(scores: &BTreeMap<Key, Score>) -> Self {
        let finished = scores.values().filter(|score| score.endpoint_failure.is_none());
        Self {
            finished: finished.clone().count(),
            tokens: finished.map(|score| score.tokens).fold(0, usize::saturating_add),
            seconds_left: None,
        }
    }
}

/// From one press of Start or Resume to the next halt.
struct Stint<'a> {
    lab: Lab,
    stored: &'a Stored,
    halt: RefCell<Option<Halt>>,
    start: f64,
    done: Cell<usize>,
    drawn_at: Cell<f64>,
}

impl Host for Stint<'_> {
    fn now(&self) -> f64 {
        js_sys::Date::now() / 1000.0
    }

    fn allows_call(&self) -> Result<(), Halt> {
        self.goes_on()?;
        let spent = self.lab.pace.read_untracked().tokens;
        if self.stored.batch.token_budget.is_some_and(|budget| spent >= budget) {
            Err(Halt::OutOfTokens)
        } else {
            Ok(())
        }
    }

    fn halt(&self, halt: Halt) {
        self.halt.borrow_mut().get_or_insert(halt);
    }

    fn redact(&self, text: &str) -> String {
        self.lab.settings.redact(text)
    }

    fn spend(&self, tokens: usize) {
        self.lab.pace.update(|pace| pace.tokens = pace.tokens.saturating_add(tokens));
    }

    async fn keep_call(&self, key: Key, number: usize, call: &Call) -> Result<(), Halt> {
        store::keep_call(&self.stored.id, key, number, call).await.map_err(unkept)
    }
}

fn unkept(error: StoreError) -> Halt {
    Halt::Store(error.to_string())
}

impl Stint<'_> {
    fn goes_on(&self) -> Result<(), Halt> {
        let is_paused = *self.lab.phase.read_untracked() == Phase::Pausing;
        is_paused.then_some(Halt::Paused).or(self.halt.borrow().clone()).map_or(Ok(()), Err)
    }

    async fn run(&self, key: Key, clients: &[Client; 2], all: usize) -> Result<(), Halt> {
        let (lab, Stored { id, batch }) = (self.lab, self.stored);
        let (problem, known) = store::assignment(id, key).await.map_err(unkept)?;
        let client = &clients[usize::from(batch.arms[key.arm].is_on_second_endpoint)];
        let trial =
            Assignment { batch, key, problem: &problem, known }.run(&lab.python, Some(client), self).await?;
        store::finish(id, std::slice::from_ref(&trial), false).await.map_err(unkept)?;
        self.done.set(self.done.get() + 1);
        lab.pace.update(|pace| {
            pace.finished += usize::from(trial.score.endpoint_failure.is_none());
            pace.seconds_left =
                Some((self.now() - self.start) / self.done.get() as f64 * (all - self.done.get()) as f64);
        });
        lab.scores.write_untracked().insert(key, trial.score);
        // Drawing the results reads every score, so it is done the less often the more there are.
        if self.now() - self.drawn_at.get() >= lab.scores.read_untracked().len() as f64 / 1000.0 - 0.02 {
            self.drawn_at.set(self.now());
            lab.scores.notify();
        }
        Ok(())
    }
}

impl Lab {
    pub fn pause(self) {
        self.phase.update(|phase| {
            *phase = if *phase == Phase::Running { Phase::Pausing } else { Phase::Halted(Halt::Paused) }
        });
    }

    /// Runs what is left, and again what the endpoint failed.
    pub fn resume(self) {
        let Some(stored) = self.shown.get_untracked() else { return };
        self.phase.set(Phase::Running);
        spawn_local(async move {
            let halt = self.work_through(&stored).await.err();
            self.scores.notify();
            self.phase.set(halt.map_or(Phase::Idle, Phase::Halted));
            let is_waiting = || matches!(self.phase.get_untracked(), own @ Phase::Halted(_) if own.goes_on());
            while is_waiting() {
                TimeoutFuture::new(RETRY_MS).await;
                (is_waiting() && self.chore.read_untracked().is_none()).then(|| self.resume());
            }
        });
    }

    pub fn set_budget(self, token_budget: Option<usize>) {
        let Some(old) = self.shown.get_untracked() else { return };
        let new = Arc::new(Stored { id: old.id.clone(), batch: Batch { token_budget, ..old.batch.clone() } });
        self.shown.set(Some(Arc::clone(&new)));
        self.attend("Storing the budget", async move { store::describe(&new).await });
    }

    async fn work_through(self, stored: &Stored) -> Result<(), Halt> {
        let batch = &stored.batch;
        let clients = self.clients(batch)?;
        let _claim =
            Claim::on(&stored.id).await.ok_or(Halt::Store("another tab is running this batch".to_owned()))?;
        // Another tab may have got further with it meanwhile.
        let scores = store::scores(&stored.id).await.map_err(unkept)?;
        self.pace.set(Pace::of(&scores));
        let mut left: Vec<Key> = batch
            .keys()
            .filter(|key| scores.get(key).is_none_or(|own| own.endpoint_failure.is_some()))
            .collect();
        // One that the endpoint fails every time must not hold up the rest.
        left.sort_by_key(|key| scores.contains_key(key));
        self.scores.set(scores);
        let start = js_sys::Date::now() / 1000.0;
        let stint = Stint {
            lab: self,
            stored,
            halt: RefCell::new(None),
            start,
            done: Cell::new(0),
            drawn_at: Cell::new(0.0),
        };
        let run =
            async |key| stint.run(key, &clients, left.len()).await.unwrap_or_else(|halt| stint.halt(halt));
        let queue = futures::stream::iter(left.iter().copied().take_while(|_| stint.goes_on().is_ok()));
        queue.for_each_concurrent(batch.jobs.max(1) as usize, &run).await;
        if stint.done.get() == left.len() { Ok(()) } else { stint.goes_on() }
    }

    /// Runs of another model must not go into the batch under its name.
    fn clients(self, batch: &Batch) -> Result<[Client; 2], Halt> {
        let endpoints = [self.settings.endpoint(), self.settings.second.get_untracked()];
        for arm in &batch.arms {
            let (now, which) = if arm.is_on_second_endpoint {
                (&endpoints[1], "second model")
            } else {
                (&endpoints[0], "model")
            };
            if let Some(model) = arm.model.as_ref().filter(|model| now.url.is_empty() || **model != now.model)
            {
                let message = format!(
                    "This batch began with the model \"{model}\". Set the {which} to that, and resume."
                );
                return Err(Halt::Endpoint(ModelError::new(ModelErrorKind::UnknownModel, message)));
            }
        }
        Ok(endpoints
            .map(|endpoint| Client::new(endpoint, self.settings.saved.read_untracked().stall_seconds)))
    }
}
