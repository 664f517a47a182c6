//! A Web Lock on a draft or a batch that a tab has open, by which other tabs know to leave it alone.

use futures::channel::oneshot;
use js_sys::{Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};

// web-sys has these only behind its flag for unstable APIs.
#[wasm_bindgen]
extern "C" {
    type LockManager;

    #[wasm_bindgen(method, catch)]
    fn request(this: &LockManager, name: &str, options: &JsValue, hold: &JsValue)
    -> Result<Promise, JsValue>;
}

/// The lock is let go when this is dropped, or the tab closes.
pub struct TabLock {
    pub id: String,
    _release: oneshot::Sender<()>,
}

impl TabLock {
    /// Not on plain http.
    pub fn is_available() -> bool {
        Reflect::has(&window().navigator(), &"locks".into()).unwrap_or_default()
    }

    /// None if another tab has it. A browser that gives no locks, as on plain http, grants every one.
    pub async fn on(id: &str) -> Option<Self> {
        let ((release, released), (answer, answered)) = (oneshot::channel::<()>(), oneshot::channel());
        let hold = Closure::once(move |lock: JsValue| {
            _ = answer.send(!lock.is_null());
            future_to_promise(async move {
                _ = released.await;
                Ok(JsValue::UNDEFINED)
            })
        });
        let name = format!("blockwise.{id}");
        // If the request fails, `hold` is dropped uncalled, which ends the wait below.
        spawn_local(async move {
            if let Ok(held) = request(&name, hold.as_ref()) {
                _ = JsFuture::from(held).await;
            }
        });
        answered.await.unwrap_or(true).then(|| Self { id: id.to_owned(), _release: release })
    }
}

fn request(name: &str, hold: &JsValue) -> Result<Promise, JsValue> {
    let locks: LockManager = Reflect::get(&window().navigator(), &"locks".into())?.unchecked_into();
    locks.request(name, &js_sys::JSON::parse(r#"{"ifAvailable": true}"#)?, hold)
}
