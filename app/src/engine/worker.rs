//! One Web Worker, as a stream of what it says. Dropping it ends the worker, however busy.

use blockwise_running::runner::Abort;
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use gloo::events::EventListener;
use js_sys::{ArrayBuffer, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

#[wasm_bindgen(raw_module = "../engine/spawn.ts")]
extern "C" {
    #[wasm_bindgen(catch, js_name = takeWorker)]
    fn take_worker() -> Result<web_sys::Worker, JsValue>;
}

/// Mirrors `Message` in static/worker.ts, but for the last three.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Message {
    Ready,
    /// The engine, or a part of it, could not be fetched.
    Unavailable {
        reason: String,
    },
    Done {
        abort: Option<Abort>,
        reason: String,
        bloated: bool,
        /// The end of the answer. A message costs more than a short run's bytes do.
        #[serde(with = "serde_bytes")]
        rest: Vec<u8>,
    },
    Loading {
        fraction: f64,
    },
    #[serde(skip)]
    Bytes(Vec<u8>),
    /// The worker's script has failed.
    #[serde(skip)]
    Failed {
        reason: String,
    },
    /// Put in by the page itself.
    #[serde(skip)]
    Interrupt(Abort),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Order<'a> {
    request: &'a str,
    seconds: u32,
    uses_pytest: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Readiness {
    Starting,
    Ready,
    FetchingPart,
}

pub struct Worker {
    inner: web_sys::Worker,
    messages: UnboundedReceiver<Message>,
    pub interrupter: UnboundedSender<Message>,
    pub readiness: Readiness,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub fn start() -> Result<Self, String> {
        let inner = take_worker().map_err(|_| "this browser would not start a Web Worker".to_owned())?;
        let (sender, messages) = unbounded();
        let [on_message, on_error] = [sender.clone(), sender.clone()];
        let listeners = [
            EventListener::new(&inner, "message", move |event| {
                let data = event.unchecked_ref::<MessageEvent>().data();
                let message = match data.dyn_ref::<ArrayBuffer>() {
                    Some(bytes) => Ok(Message::Bytes(Uint8Array::new(bytes).to_vec())),
                    None => serde_wasm_bindgen::from_value(data),
                };
                _ = on_message.unbounded_send(
                    message.unwrap_or_else(|error| Message::Failed { reason: error.to_string() }),
                );
            }),
            EventListener::new(&inner, "error", move |_| {
                _ = on_error.unbounded_send(Message::Failed {
                    reason: "worker.js could not be loaded or run".to_owned(),
                });
            }),
        ];
        // It may have been ready before anyone listened, so it says so when asked.
        _ = inner.post_message(&JsValue::NULL);
        Ok(Self {
            inner,
            messages,
            interrupter: sender,
            readiness: Readiness::Starting,
            _listeners: listeners,
        })
    }

    pub fn send(&self, request: &str, seconds: u32, uses_pytest: bool) {
        let sent = serde_wasm_bindgen::to_value(&Order { request, seconds, uses_pytest })
            .ok()
            .and_then(|order| self.inner.post_message(&order).ok());
        if sent.is_none() {
            _ = self
                .interrupter
                .unbounded_send(Message::Failed { reason: "the worker took no message".to_owned() });
        }
    }

    pub async fn next(&mut self) -> Message {
        self.messages.next().await.expect("the worker holds a sender")
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.inner.terminate();
    }
}
