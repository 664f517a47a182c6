//! The page's [`Runner`]: Python in a Web Worker, one request at a time.

mod worker;

use std::rc::Rc;

use blockwise_core::limits::Limits;
use blockwise_core::recording::{Decoder, Recording};
use blockwise_core::runner::{Abort, EngineError, Job, Request, Runner, Tracing};
use blockwise_core::suite::Suite;
use blockwise_core::task::Task;
use futures::channel::mpsc::UnboundedSender;
use futures::lock::Mutex;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use worker::{Message, Worker};

/// The worker keeps its own time. This much later, the page concludes that it cannot.
const GRACE_SECONDS: u32 = 5;

#[derive(Clone, Copy)]
pub struct Python {
    /// How much of the engine has arrived, or of a part that a run needs, while it is loading.
    pub loading: RwSignal<Option<f64>>,
    limits: Signal<Limits>,
    /// A request takes the worker out, so one that is abandoned ends the worker with it.
    idle: StoredValue<Rc<Mutex<Option<Worker>>>, LocalStorage>,
    busy: StoredValue<Option<UnboundedSender<Message>>>,
}

impl Python {
    pub fn new(limits: Signal<Limits>) -> Self {
        let idle = StoredValue::new_local(Rc::new(Mutex::new(None)));
        Self { loading: RwSignal::new(Some(0.0)), limits, idle, busy: StoredValue::new(None) }
    }

    /// Ends the run under way, which then gives its trace so far. Returns whether there was one.
    pub fn stop(self) -> bool {
        let busy = self.busy.write_value().take();
        busy.is_some_and(|worker| worker.unbounded_send(Message::Interrupt(Abort::Stop)).is_ok())
    }

    /// The worker stays in its slot while it loads, so that abandoning the wait does not start the download again.
    async fn take_when_ready(self, slot: &mut Option<Worker>) -> Result<Worker, String> {
        loop {
            if let Some(ready) = slot.take_if(|worker| worker.is_ready) {
                return Ok(ready);
            }
            let worker = match slot {
                Some(worker) => worker,
                None => slot.insert(Worker::start()?),
            };
            match worker.next().await {
                Message::Loading { fraction } => self.loading.set(Some(fraction)),
                Message::Failed { reason } | Message::Unavailable { reason } => {
                    *slot = None;
                    return Err(reason);
                }
                _ => worker.is_ready = true,
            }
        }
    }

    /// The answer, as `take` gathers it from its bytes, and why they stop short if they do.
    async fn request<Answer: Default>(
        self,
        request: &Request,
        take: fn(&mut Answer, &[u8]),
    ) -> Result<(Answer, Option<(Abort, String)>), EngineError> {
        let idle = self.idle.get_value();
        let mut idle = idle.lock().await;
        let loaded = self.take_when_ready(&mut idle).await;
        self.loading.maybe_update(|loading| loading.take().is_some());
        let mut worker =
            loaded.map_err(|reason| EngineError(format!("Python could not be started: {reason}.")))?;
        let seconds = if let Request::Run(job, _) = request { job.limits } else { self.limits() }.seconds;
        worker.send(&serde_json::to_string(request).expect("a request is plain data"), seconds);
        let interrupter = worker.interrupter.clone();
        self.busy.set_value(matches!(request, Request::Run(..)).then(|| interrupter.clone()));
        let start_backstop = || {
            let interrupter = interrupter.clone();
            Some(Timeout::new(1000 * (seconds + GRACE_SECONDS), move || {
                _ = interrupter.unbounded_send(Message::Interrupt(Abort::Time));
            }))
        };
        let (mut answer, mut backstop) = (Answer::default(), start_backstop());
        let (abort, is_reusable) = loop {
            match worker.next().await {
                Message::Bytes(bytes) => take(&mut answer, &bytes),
                Message::Done { abort, reason, bloated } => {
                    break (abort.map(|abort| (abort, reason)), !bloated);
                }
                Message::Interrupt(abort) => break (Some((abort, String::new())), false),
                Message::Failed { reason } => break (Some((Abort::Crash, reason)), false),
                // The worker fetches a part that the run needs, and then starts the run again.
                Message::Loading { fraction } => {
                    answer = Answer::default();
                    drop(backstop.take());
                    self.loading.set(Some(fraction));
                }
                Message::Ready => {
                    backstop = start_backstop();
                    self.loading.set(None);
                }
                Message::Unavailable { reason } => {
                    self.busy.set_value(None);
                    self.loading.set(None);
                    return Err(EngineError(format!(
                        "A part of Python that this program needs could not be loaded: {reason}."
                    )));
                }
            }
        };
        self.loading.maybe_update(|loading| loading.take().is_some());
        // An interruption that came too late for this run must not meet the next.
        let was_interrupted = matches!(request, Request::Run(..)) && self.busy.write_value().take().is_none();
        *idle = if is_reusable && !was_interrupted { Some(worker) } else { Worker::start().ok() };
        Ok((answer, abort))
    }
}

impl Runner for Python {
    async fn discover(&self, task: &Task) -> Result<Suite, EngineError> {
        let (bytes, _) = self.request(&Request::Discover(task.clone()), Vec::extend_from_slice).await?;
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
