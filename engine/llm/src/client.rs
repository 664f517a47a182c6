//! One call, made again for as long as that may help.

use std::cell::{Cell, RefCell};
use std::pin::pin;

use blockwise_repair::model::{Model, ModelError, ModelErrorKind as Kind, Progress, Prompt, Reply};
use bytes::Bytes;
use futures::future::{Either, select};
use futures::{Stream, StreamExt};
use serde_json::Value;
use url::Url;

use crate::endpoint::{self, Endpoint};
use crate::refusals::{self, Refusals};
use crate::transport::{Request, Response, Transport, Web};
use crate::{Dialect, errors, request, stream};

/// A local model on a CPU may read a long prompt for minutes before it sends a byte.
pub const DEFAULT_STALL_SECONDS: u32 = 300;
/// The waits before each further try, if the server names none. They outlast a limit that counts by the minute.
const BACK_OFF_SECONDS: [u32; 6] = [1, 2, 4, 8, 16, 32];
/// A fault of the server's own does not pass with the minute.
const TRIES_AFTER_A_FAULT: usize = 4;
const LONGEST_WAIT_SECONDS: u32 = 120;

/// It remembers what the endpoint has refused, so keep one for many calls.
pub struct Client<T = Web> {
    pub endpoint: Endpoint,
    /// How long the endpoint may send nothing.
    pub stall_seconds: u32,
    transport: T,
    refusals: RefCell<Refusals>,
    /// Which of the endpoint's possible bases has answered.
    base: Cell<Option<usize>>,
}

/// A call that failed, with what the server said.
pub(crate) struct Failed {
    pub error: ModelError,
    body: String,
    retry_after: Option<u32>,
}

impl From<ModelError> for Failed {
    fn from(error: ModelError) -> Self {
        Self { error, body: String::new(), retry_after: None }
    }
}

impl Client {
    pub fn new(endpoint: Endpoint, stall_seconds: u32) -> Self {
        Self::over(Web, endpoint, stall_seconds)
    }
}

impl<T: Transport> Client<T> {
    pub fn over(transport: T, endpoint: Endpoint, stall_seconds: u32) -> Self {
        Self { endpoint, stall_seconds, transport, refusals: RefCell::default(), base: Cell::new(None) }
    }

    /// As `complete`, with these waits before each further try.
    pub(crate) async fn call(
        &self,
        prompt: &Prompt,
        waits: &[u32],
        progress: &dyn Fn(Progress),
    ) -> Result<Reply, ModelError> {
        let mut tries = 0;
        loop {
            let body = self.body(prompt);
            let Failed { error, body: said, retry_after } = match self.stream(&body, progress).await {
                Ok(reply) => return Ok(reply),
                Err(failed) => failed,
            };
            if let Some(note) = self.learn(prompt, &body, error.kind, &said) {
                progress(Progress::Note(note));
                continue;
            }
            let waits = match error.kind {
                // Another call of this client may have learnt what was wrong meanwhile.
                _ if body != self.body(prompt) => continue,
                Kind::RateLimited => waits,
                Kind::Server => &waits[..waits.len().min(TRIES_AFTER_A_FAULT)],
                _ => return Err(error),
            };
            let asked = retry_after.or_else(|| refusals::stated_wait(&said));
            let seconds = waits.get(tries).map(|&usual| asked.unwrap_or(usual));
            let Some(seconds) = seconds.filter(|&seconds| seconds <= LONGEST_WAIT_SECONDS) else {
                let asked = asked.map(|seconds| format!(" It asks for a wait of {seconds} s."));
                return Err(ModelError::new(error.kind, error.message + &asked.unwrap_or_default()));
            };
            progress(Progress::Retrying(error.message, seconds));
            self.transport.sleep(seconds).await;
            tries += 1;
        }
    }

    fn body(&self, prompt: &Prompt) -> Value {
        match self.endpoint.is_ollama() {
            true => request::ollama_body(&self.endpoint, prompt),
            false => request::body(&self.endpoint, prompt, &self.refusals.borrow()),
        }
    }

    /// What to tell the user, if the call is worth making again with other parameters.
    fn learn(&self, prompt: &Prompt, body: &Value, kind: Kind, said: &str) -> Option<String> {
        let mut refusals = self.refusals.borrow_mut();
        // Some servers count the cap as part of the request, and this one was not the user's.
        let has_own_cap = self.endpoint.dialect() == Dialect::Messages && prompt.reply_tokens.is_none();
        match kind {
            _ if self.endpoint.is_ollama() => None,
            Kind::Other => refusals.learn(body, said),
            Kind::PromptTooLong if has_own_cap => refusals.learn(body, said),
            Kind::NoCredit => refusals.learn_cap(body, said),
            _ => None,
        }
    }

    async fn stream(&self, body: &Value, progress: &dyn Fn(Progress)) -> Result<Reply, Failed> {
        let announce =
            |url: &Url| progress(Progress::Sent(format!("POST {}\n\n{body:#}", endpoint::shown(url))));
        let (endpoint, has_stalled) = (&self.endpoint, Cell::new(false));
        let reply = if endpoint.is_ollama() {
            let url = endpoint.ollama_url()?;
            announce(&url);
            let response = self.send(url, Dialect::Chat, Some(body)).await?;
            stream::read_lines(self.watched(response, &has_stalled), endpoint, progress).await
        } else {
            let url_under = |base: &Url| {
                let url = endpoint::join(base, endpoint.dialect().path());
                announce(&url);
                url
            };
            let response = self.open(url_under, Some(body)).await?;
            stream::read(self.watched(response, &has_stalled), endpoint, progress).await
        };
        match reply {
            Err(_) if has_stalled.get() => Err(errors::stalled(self.stall_seconds).into()),
            result => Ok(result?),
        }
    }

    /// A successful response, under the first of the endpoint's bases that has the path.
    pub(crate) async fn open(
        &self,
        url_under: impl Fn(&Url) -> Url,
        body: Option<&Value>,
    ) -> Result<Response, Failed> {
        let (bases, mut index) = (self.endpoint.bases()?, self.base.get().unwrap_or(0));
        loop {
            match self.send(url_under(&bases[index]), self.endpoint.dialect(), body).await {
                Ok(response) => {
                    self.base.set(Some(index));
                    return Ok(response);
                }
                Err(failed)
                    if failed.error.kind == Kind::NotFound
                        && self.base.get().is_none()
                        && index + 1 < bases.len() =>
                {
                    index += 1;
                }
                Err(failed) => return Err(failed),
            }
        }
    }

    async fn send(&self, url: Url, dialect: Dialect, body: Option<&Value>) -> Result<Response, Failed> {
        let headers = request::headers(&self.endpoint, dialect)?;
        let sending = self.transport.send(Request { url, headers, body: body.map(Value::to_string) });
        let sent = self.unless_stalled(sending).await.ok_or_else(|| errors::stalled(self.stall_seconds))?;
        let response = sent.map_err(|fault| errors::of_fault(&fault, &self.endpoint))?;
        if (200..300).contains(&response.status) {
            return Ok(response);
        }
        let (status, retry_after, body) = (response.status, response.retry_after, self.text(response).await);
        Err(Failed { error: errors::of_response(status, &body, &self.endpoint), body, retry_after })
    }

    pub(crate) async fn text(&self, response: Response) -> String {
        let chunks: Vec<Bytes> = self.watched(response, &Cell::new(false)).collect().await;
        String::from_utf8_lossy(&chunks.concat()).into_owned()
    }

    /// The body, which ends early if the server falls silent.
    fn watched(&self, response: Response, has_stalled: &Cell<bool>) -> impl Stream<Item = Bytes> {
        futures::stream::unfold(response.body, move |mut body| async move {
            let next = self.unless_stalled(body.next()).await;
            has_stalled.set(next.is_none());
            Some((next??, body))
        })
    }

    async fn unless_stalled<V>(&self, wait: impl Future<Output = V>) -> Option<V> {
        match select(pin!(wait), pin!(self.transport.sleep(self.stall_seconds))).await {
            Either::Left((value, _)) => Some(value),
            Either::Right(_) => None,
        }
    }
}

impl<T: Transport> Model for Client<T> {
    async fn complete(&self, prompt: &Prompt, progress: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        self.call(prompt, &BACK_OFF_SECONDS, progress).await
    }
}
