//! Whether the browser has promised to keep this site's storage. Without that, Safari clears it after a week.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::notices::Notices;
use super::storage;

pub const RISK: &str = "This browser has not promised to keep your drafts. Safari clears them after a week without a visit, \
    and others do when the disk is full. Download what you want to keep.";

#[derive(Clone, Copy)]
pub struct Keeping {
    /// None until the browser has answered.
    pub is_promised: RwSignal<Option<bool>>,
    has_asked: StoredValue<bool>,
    notices: Notices,
}

impl Keeping {
    pub fn new(notices: Notices) -> Self {
        Self { is_promised: RwSignal::new(None), has_asked: StoredValue::new(false), notices }
    }

    /// Firefox puts the question to the user, so it waits until there is work to keep.
    pub fn ask(self) {
        if std::mem::replace(&mut *self.has_asked.write_value(), true) {
            return;
        }
        spawn_local(async move {
            let answer = async {
                JsFuture::from(window().navigator().storage().persist().ok()?).await.ok()?.as_bool()
            };
            let is_promised = answer.await.unwrap_or(false);
            self.is_promised.set(Some(is_promised));
            // Only WebKit clears storage as a matter of course, and elsewhere the words under Saved are enough.
            let is_webkit = js_sys::Reflect::get(&window().navigator(), &"vendor".into())
                .is_ok_and(|vendor| vendor == "Apple Computer, Inc.");
            if !is_promised && is_webkit && storage::WARNED.load::<bool>(self.notices).is_none() {
                storage::WARNED.replace(&true);
                self.notices.tell(RISK);
            }
        });
    }
}
