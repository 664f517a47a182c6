//! The browser's `fetch` and timers.

use bytes::Bytes;
use futures::{StreamExt, future};
use gloo::net::http::{Method, RequestBuilder};
use js_sys::Uint8Array;
use url::Url;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{AbortController, RequestMode, RequestRedirect, ResponseType};

use super::{Fault, Request, Response, Transport, Web};

struct HangUp(AbortController);

impl Drop for HangUp {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Transport for Web {
    async fn send(&self, Request { url, headers, body }: Request) -> Result<Response, Fault> {
        let line = HangUp(AbortController::new().unwrap_throw());
        let request = RequestBuilder::new(url.as_str())
            .redirect(RequestRedirect::Manual)
            .abort_signal(Some(&line.0.signal()));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let request = match body {
            Some(body) => request.method(Method::POST).header("content-type", "application/json").body(body),
            None => request.build(),
        };
        let request = request.map_err(|_| Fault::Unreachable("the browser refuses this URL".to_owned()))?;
        let Ok(response) = request.send().await else { return Err(diagnose(&url).await) };
        let chunks = response
            .body()
            .map(|body| wasm_streams::ReadableStream::from_raw(body.unchecked_into()).into_stream());
        let bytes = |chunk: wasm_bindgen::JsValue| Bytes::from(chunk.unchecked_into::<Uint8Array>().to_vec());
        Ok(Response {
            // A browser hides which redirect it was.
            status: if response.type_() == ResponseType::Opaqueredirect { 307 } else { response.status() },
            retry_after: response.headers().get("retry-after").and_then(|header| super::seconds_in(&header)),
            body: futures::stream::iter(chunks)
                .flatten()
                .scan(line, move |_, chunk| future::ready(chunk.ok().map(bytes)))
                .boxed_local(),
        })
    }

    async fn sleep(&self, seconds: u32) {
        gloo::timers::future::TimeoutFuture::new(seconds.saturating_mul(1000).min(i32::MAX as u32)).await;
    }
}

/// A browser reports every failure alike. A request whose answer we give up the right to read tells
/// a CORS refusal from a dead server. It carries no key.
async fn diagnose(url: &Url) -> Fault {
    let probe = RequestBuilder::new(&url.origin().ascii_serialization()).mode(RequestMode::NoCors);
    if probe.send().await.is_ok() {
        return Fault::Cors;
    }
    let page = web_sys::window().and_then(|window| Url::parse(&window.location().href().ok()?).ok());
    Fault::between(page.as_ref().unwrap_or(url), url)
}
