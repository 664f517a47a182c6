//! One call, made again for as long as that may help.

use std::cell::{Cell, RefCell};
use std::pin::pin;

use blockwise_repair::model::{
    Model, ModelError, ModelErrorKind as Kind, Progress, Prompt, Reply, tokens_in,
};
use bytes::Bytes;
use futures::future::{Either, select};
use futures::{Stream, StreamExt};
use serde_json::Value;
use url::Url;

use crate::endpoint::{self, Endpoint};
use crate::request::{self, Refused};
use crate::transport::{Request, Response, Transport, Web};
use crate::{errors, stream};

/// A local model on a CPU may read a long prompt for minutes before it sends a byte.
pub const DEFAULT_STALL_SECONDS: u32 = 300;
/// The waits before each further try, since browsers hide most servers' `Retry-After`.
const BACK_OFF_SECONDS: [u32; 4] = [1, 2, 4, 8];
const LONGEST_WAIT_SECONDS: u32 = 60;
const OLLAMA_CONTEXT: usize = 4096;

/// It remembers what the endpoint has refused, so keep one for many calls.
pub struct Client<T = Web> {
    pub endpoint: Endpoint,
    /// How long the endpoint may send nothing.
    pub stall_seconds: u32,
    transport: T,
    refused: RefCell<Refused>,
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
        Self { endpoint, stall_seconds, transport, refused: RefCell::default(), base: Cell::new(None) }
    }

    /// As `complete`, with these waits before each further try.
    pub(crate) async fn call(
        &self,
        prompt: &Prompt,
        waits: &[u32],
        progress: &dyn Fn(Progress),
    ) -> Result<Reply, ModelError> {
        let mut waits = waits.iter();
        loop {
            let body = request::body(&self.endpoint, prompt, &self.refused.borrow());
            let Failed { error, body: said, retry_after } = match self.stream(&body, progress).await {
                Ok(reply) => return Ok(reply),
                Err(failed) => failed,
            };
            match error.kind {
                Kind::Other => {
                    let note = self.refused.borrow_mut().learn(&body, &said);
                    // Another call of this client may have learnt it meanwhile.
                    if note.is_none() && body == request::body(&self.endpoint, prompt, &self.refused.borrow())
                    {
                        return Err(error);
                    }
                    note.into_iter().for_each(|note| progress(Progress::Note(note)));
                }
                Kind::RateLimited | Kind::Server => {
                    let seconds = waits.next().map(|&usual| retry_after.unwrap_or(usual));
                    let Some(seconds) = seconds.filter(|&seconds| seconds <= LONGEST_WAIT_SECONDS) else {
                        let asked = retry_after.map(|seconds| format!(" It asks for a wait of {seconds} s."));
                        return Err(ModelError::new(error.kind, error.message + &asked.unwrap_or_default()));
                    };
                    progress(Progress::Retrying(error.message, seconds));
                    self.transport.sleep(seconds).await;
                }
                _ => return Err(error),
            }
        }
    }

    async fn stream(&self, body: &Value, progress: &dyn Fn(Progress)) -> Result<Reply, Failed> {
        let announce =
            |url: &Url| progress(Progress::Sent(format!("POST {}\n\n{body:#}", endpoint::shown(url))));
        let response = self.open(self.endpoint.dialect().path(), Some(body), announce).await?;
        let has_stalled = Cell::new(false);
        match stream::read(self.watched(response, &has_stalled), &self.endpoint, progress).await {
            Err(_) if has_stalled.get() => Err(errors::stalled(self.stall_seconds).into()),
            result => Ok(result?),
        }
    }

    /// A successful response from `path`, under the first of the endpoint's bases that has it.
    pub(crate) async fn open(
        &self,
        path: &str,
        body: Option<&Value>,
        announce: impl Fn(&Url),
    ) -> Result<Response, Failed> {
        let (bases, headers) = (self.endpoint.bases()?, request::headers(&self.endpoint)?);
        let mut index = self.base.get().unwrap_or(0);
        loop {
            let url = endpoint::join(&bases[index], path);
            announce(&url);
            let sending = self.transport.send(Request {
                url,
                headers: headers.clone(),
                body: body.map(Value::to_string),
            });
            let sent =
                self.unless_stalled(sending).await.ok_or_else(|| errors::stalled(self.stall_seconds))?;
            let response = sent.map_err(|fault| errors::of_fault(&fault, &self.endpoint))?;
            if (200..300).contains(&response.status) {
                self.base.set(Some(index));
                return Ok(response);
            }
            let (status, retry_after, body) =
                (response.status, response.retry_after, self.text(response).await);
            let error = errors::of_response(status, &body, &self.endpoint);
            index += 1;
            if error.kind != Kind::NotFound || self.base.get().is_some() || index == bases.len() {
                return Err(Failed { error, body, retry_after });
            }
        }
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
        let provider = self.endpoint.provider();
        if provider.id == "ollama" && tokens_in(&prompt.messages) > OLLAMA_CONTEXT {
            progress(Progress::Note(format!(
                "This request may not fit Ollama's default context. {}",
                provider.advice
            )));
        }
        self.call(prompt, &BACK_OFF_SECONDS, progress).await
    }
}
