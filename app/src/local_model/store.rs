//! Model files in the browser's Cache Storage, which keeps a file whole or not at all.

use std::cell::RefCell;
use std::rc::Rc;

use blockwise_llm::local::faults::Fault;
use blockwise_llm::local::files::{Intake, MAX_BYTES, Offer};
use gloo::net::http::{Method, RequestBuilder, Response};
use js_sys::{Array, Object, Promise, Reflect, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, Cache, DomException, ReadableStream, ReadableWritablePair, Request, StreamPipeOptions,
    TransformStream, TransformStreamDefaultController,
};

const CACHE: &str = "blockwise-models";
/// A cache's keys are addresses. This one is never fetched.
const KEY_START: &str = "https://models.invalid/";

async fn awaited<T: JsCast>(promise: Promise) -> Result<T, Fault> {
    JsFuture::from(promise).await.ok().and_then(|value| value.dyn_into().ok()).ok_or(Fault::NoStorage)
}

async fn cache() -> Result<Cache, Fault> {
    let all = window().caches().ok().filter(|all| !all.is_undefined()).ok_or(Fault::NoStorage)?;
    awaited(all.open(CACHE)).await
}

fn key_of(name: &str) -> String {
    format!("{KEY_START}{}", js_sys::encode_uri_component(name))
}

/// Each name, with its file's size.
pub async fn list() -> Result<Vec<(String, u64)>, Fault> {
    let mut all = Vec::new();
    for key in awaited::<Array>(cache().await?.keys()).await? {
        let name =
            js_sys::decode_uri_component(key.unchecked_into::<Request>().url().trim_start_matches(KEY_START));
        let name = name.map(String::from).unwrap_or_default();
        all.extend(open(&name).await.ok().map(|file| (name, file.size() as u64)));
    }
    Ok(all)
}

pub async fn open(name: &str) -> Result<Blob, Fault> {
    let found = awaited::<web_sys::Response>(cache().await?.match_with_str(&key_of(name))).await;
    awaited(found.ok().and_then(|found| found.blob().ok()).ok_or(Fault::Gone(name.to_owned()))?).await
}

pub async fn delete(name: &str) -> Result<(), Fault> {
    awaited::<JsValue>(cache().await?.delete_with_str(&key_of(name))).await.map(drop)
}

async fn fetch(request: RequestBuilder) -> Result<Response, Fault> {
    // The browser's own cache would hold a second copy.
    let response =
        request.cache(web_sys::RequestCache::NoStore).send().await.map_err(|_| Fault::Unreachable)?;
    if response.ok() { Ok(response) } else { Err(Fault::Status(response.status())) }
}

/// Asks for the size alone.
pub async fn measured(offer: Offer) -> Result<Offer, Fault> {
    let bytes = match fetch(RequestBuilder::new(&offer.url).method(Method::HEAD)).await {
        Ok(response) => response.headers().get("content-length").and_then(|length| length.parse().ok()),
        // It does not know the method.
        Err(Fault::Status(405 | 501)) => None,
        Err(fault) => return Err(fault),
    };
    bytes
        .filter(|&bytes| bytes > MAX_BYTES)
        .map_or(Ok(Offer { bytes, ..offer }), |bytes| Err(Fault::TooLarge(bytes)))
}

/// What the site's host offers beside it.
pub async fn hosted() -> Result<Vec<Offer>, String> {
    let Ok(response) = fetch(RequestBuilder::new("models.json")).await else { return Ok(Vec::new()) };
    let text = response.text().await.unwrap_or_default();
    // Some hosts answer with a page where they have no file.
    if text.trim_start().starts_with('<') {
        return Ok(Vec::new());
    }
    serde_json::from_str(&text)
        .map_err(|error| format!("This site's models.json could not be read: {error}."))
}

pub async fn download(name: &str, offer: &Offer, progress: impl Fn(u64) + 'static) -> Result<(), Fault> {
    check_room(offer.bytes.unwrap_or(0)).await?;
    let (signal, _stop) = super::abort_on_drop();
    let response = fetch(RequestBuilder::new(&offer.url).abort_signal(Some(&signal))).await?;
    let body = response.body().ok_or(Fault::NoModel)?;
    keep(name, &body, Intake::new(offer.most_bytes()), progress, Fault::CutDownload).await
}

pub async fn copy(name: &str, file: &Blob, progress: impl Fn(u64) + 'static) -> Result<(), Fault> {
    check_room(file.size() as u64).await?;
    keep(name, &file.stream(), Intake::new(MAX_BYTES), progress, Fault::UnreadableFile).await
}

/// So that nobody waits for a file that cannot be kept.
async fn check_room(bytes: u64) -> Result<(), Fault> {
    cache().await?;
    let estimate =
        awaited::<Object>(window().navigator().storage().estimate().map_err(|_| Fault::NoStorage)?).await?;
    let number = |name: &str| Reflect::get(&estimate, &name.into()).ok()?.as_f64();
    match number("quota").zip(number("usage")) {
        _ if bytes > MAX_BYTES => Err(Fault::TooLarge(bytes)),
        Some((quota, usage)) if usage + bytes as f64 > quota => Err(Fault::DiskFull),
        _ => Ok(()),
    }
}

async fn keep(
    name: &str,
    source: &ReadableStream,
    intake: Intake,
    progress: impl Fn(u64) + 'static,
    if_cut: Fault,
) -> Result<(), Fault> {
    let (refusal, intake) = (Rc::new(RefCell::new(None)), Rc::new(RefCell::new(intake)));
    let (refuse, taker) = (Rc::clone(&refusal), Rc::clone(&intake));
    let look = move |chunk: Uint8Array, stream: TransformStreamDefaultController| {
        let mut intake = taker.borrow_mut();
        match intake.take(&chunk.subarray(0, 4).to_vec(), chunk.length().into()) {
            Ok(()) => _ = stream.enqueue_with_chunk(&chunk),
            Err(fault) => {
                refuse.replace(Some(fault));
                stream.error();
            }
        }
        progress(intake.received);
    };
    let ((signal, _stop), transformer, options) =
        (super::abort_on_drop(), Object::new(), StreamPipeOptions::new());
    options.set_signal(&signal);
    let cache = cache().await?;
    let put = async {
        Reflect::set(
            &transformer,
            &"transform".into(),
            &Closure::<dyn FnMut(_, _)>::new(look).into_js_value(),
        )?;
        let watched = TransformStream::new_with_transformer(&transformer)?;
        let body =
            source.pipe_through_with_options(watched.unchecked_ref::<ReadableWritablePair>(), &options);
        JsFuture::from(
            cache.put_with_str(&key_of(name), &web_sys::Response::new_with_opt_readable_stream(Some(&body))?),
        )
        .await
    };
    let stored = put.await;
    let is_empty = intake.borrow().received == 0;
    match stored {
        Ok(_) if is_empty => delete(name).await.and(Err(Fault::NoModel)),
        Ok(_) => Ok(()),
        Err(error)
            if error.dyn_ref::<DomException>().is_some_and(|error| error.name() == "QuotaExceededError") =>
        {
            Err(Fault::DiskFull)
        }
        Err(_) => Err(refusal.take().unwrap_or(if_cut)),
    }
}
