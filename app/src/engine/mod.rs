//! The page's [`Runner`]: Python in a Web Worker, one request at a time.

mod worker;

use std::collections::VecDeque;
use std::rc::Rc;

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_recording::{Decoder, Recording};
use blockwise_running::parser::{ParseRequest, Parser, RawAnswer};
use blockwise_running::runner::{Abort, EngineError, Job, Request, Runner, Tracing};
use blockwise_running::suite::Suite;
use futures::channel::mpsc::UnboundedSender;
use futures::lock::Mutex;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use worker::{Message, Readiness, Worker};

/// The worker keeps its own time. After this much more silence, the page concludes that it cannot.
const GRACE_SECONDS: u32 = 5;
const KEPT_READINGS: usize = 32;
const LONGEST_KEPT_READING: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Python {
    /// How much of the engine has arrived, or of a part that a run needs, while it is loading.
    pub loading: RwSignal<Option<f64>>,
    limits: Signal<Limits>,
    /// A request takes the worker out, so one that is abandoned ends the worker with it.
    idle: StoredValue<Rc<Mutex<Option<Worker>>>, LocalStorage>,
    busy: StoredValue<Option<UnboundedSender<Message>>>,
    /// The latest questions about a text, with their answers.
    readings: StoredValue<VecDeque<(String, Vec<u8>)>>,
}

impl Python {
    pub fn new(limits: Signal<Limits>) -> Self {
        let idle = StoredValue::new_local(Rc::new(Mutex::new(None)));
        Self {
            loading: RwSignal::new(Some(0.0)),
            limits,
            idle,
            busy: StoredValue::new(None),
            readings: StoredValue::default(),
        }
    }

    /// Ends the run under way, which then gives its trace so far. Returns whether there was one.
    pub fn stop(self) -> bool {
        let busy = self.busy.write_value().take();
        busy.is_some_and(|worker| worker.unbounded_send(Message::Interrupt(Abort::Stop)).is_ok())
    }

    /// The worker stays in its slot while it loads, so that abandoning the wait does not start the download again.
    async fn take_when_ready(self, slot: &mut Option<Worker>) -> Result<Worker, EngineError> {
        let cannot_start = |reason| EngineError(format!("Python could not be started: {reason}."));
        loop {
            if let Some(ready) = slot.take_if(|worker| worker.readiness == Readiness::Ready) {
                return Ok(ready);
            }
            let worker = match slot {
                Some(worker) => worker,
                None => slot.insert(Worker::start().map_err(cannot_start)?),
            };
            match worker.next().await {
                Message::Loading { fraction } => self.loading.set(Some(fraction)),
                Message::Ready => worker.readiness = Readiness::Ready,
                // It can still run whatever needs no more than it has.
                Message::Unavailable { reason } if worker.readiness == Readiness::FetchingPart => {
                    worker.readiness = Readiness::Ready;
                    return Err(EngineError(format!(
                        "A part of Python that this program needs could not be loaded: {reason}."
                    )));
                }
                Message::Failed { reason } | Message::Unavailable { reason } => {
                    *slot = None;
                    return Err(cannot_start(reason));
                }
                Message::Bytes(_) | Message::Done { .. } | Message::Interrupt(_) => {}
            }
        }
    }

    /// A repair asks about the same texts again and again, and a trip to the worker costs more than the answer.
    async fn read(self, request: Request) -> Result<RawAnswer, EngineError> {
        let asked = serde_json::to_string(&request).expect("a request is plain data");
        if let Some((_, answer)) = self.readings.read_value().iter().find(|(earlier, _)| *earlier == asked) {
            return Ok((answer.clone(), None));
        }
        let (answer, abort): RawAnswer = self.request(&request, Vec::extend_from_slice).await?;
        if abort.is_none() && asked.len() + answer.len() <= LONGEST_KEPT_READING {
            let mut readings = self.readings.write_value();
            readings.truncate(KEPT_READINGS);
            readings.push_front((asked, answer.clone()));
        }
        Ok((answer, abort))
    }

    /// The answer, as `take` gathers it from its bytes, and why they stop short if they do.
    async fn request<Answer: Default>(
        self,
        request: &Request,
        take: fn(&mut Answer, &[u8]),
    ) -> Result<(Answer, Option<(Abort, String)>), EngineError> {
        let idle = self.idle.get_value();
        let mut idle = idle.lock().await;
        let seconds = match request {
            Request::Run(job, _) => job.limits.seconds,
            Request::Discover(_) => self.limits().seconds,
            Request::Parse(_) => Limits::default().seconds,
        };
        let (text, is_run) = (
            serde_json::to_string(request).expect("a request is plain data"),
            matches!(request, Request::Run(..)),
        );
        let was_interrupted = || is_run && self.busy.read_value().is_none();
        'attempt: loop {
            let loaded = self.take_when_ready(&mut idle).await;
            self.loading.maybe_update(|loading| loading.take().is_some());
            let mut worker = loaded?;
            worker.send(&text, seconds, request.uses_pytest());
            let interrupter = worker.interrupter.clone();
            self.busy.set_value(is_run.then(|| interrupter.clone()));
            let mut answer = Answer::default();
            let (abort, is_reusable) = loop {
                let interrupter = interrupter.clone();
                let _backstop = Timeout::new(1000 * (seconds + GRACE_SECONDS), move || {
                    _ = interrupter.unbounded_send(Message::Interrupt(Abort::Time));
                });
                match worker.next().await {
                    Message::Bytes(bytes) => take(&mut answer, &bytes),
                    Message::Done { abort, reason, bloated, rest } => {
                        take(&mut answer, &rest);
                        break (abort.map(|abort| (abort, reason)), !bloated);
                    }
                    Message::Interrupt(abort) => break (Some((abort, String::new())), false),
                    Message::Failed { reason } => break (Some((Abort::Crash, reason)), false),
                    // The run reached for a part of the engine that had not been fetched.
                    Message::Loading { fraction } if !was_interrupted() => {
                        self.busy.set_value(None);
                        self.loading.set(Some(fraction));
                        worker.readiness = Readiness::FetchingPart;
                        *idle = Some(worker);
                        continue 'attempt;
                    }
                    Message::Loading { .. } | Message::Ready | Message::Unavailable { .. } => {}
                }
            };
            // An interruption that came too late for this run must not meet the next.
            *idle = if is_reusable && !was_interrupted() { Some(worker) } else { Worker::start().ok() };
            self.busy.set_value(None);
            return Ok((answer, abort));
        }
    }
}

impl Parser for Python {
    async fn send(&self, request: ParseRequest) -> Result<RawAnswer, EngineError> {
        self.read(Request::Parse(request)).await
    }
}

impl Runner for Python {
    async fn discover(&self, task: &Task) -> Result<Suite, EngineError> {
        let (bytes, _) = self.read(Request::Discover(task.clone())).await?;
        // Source that breaks the parser has no tests, and running it says why.
        Ok(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    fn limits(&self) -> Limits {
        self.limits.get_untracked()
    }

    async fn execute(&self, job: Job, tracing: Tracing) -> Result<Recording, EngineError> {
        let (log, abort) = self.request(&Request::Run(job.clone(), tracing), Decoder::feed).await?;
        Ok(job.recording(log, abort))
    }
}
