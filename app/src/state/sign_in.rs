//! Signing in with OpenRouter: the trip there, and the return with a code.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use blockwise_llm::transport::Web;
use blockwise_llm::{Endpoint, sign_in};
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use super::{State, address, storage};

/// What the tab holds while the user is away. A code is good only with it, so a link cannot sign anyone in.
#[derive(Serialize, Deserialize)]
struct Trip {
    verifier: String,
    /// Put back on return, so that a link need not pass through OpenRouter.
    fragment: String,
    keeps_key: bool,
}

async fn verifier_and_challenge() -> Result<(String, String), JsValue> {
    let (crypto, mut secret) = (window().crypto()?, [0; 32]);
    crypto.get_random_values_with_u8_array(&mut secret)?;
    let verifier = URL_SAFE_NO_PAD.encode(secret);
    let digest =
        JsFuture::from(crypto.subtle().digest_with_str_and_u8_array("SHA-256", verifier.as_bytes())?).await?;
    Ok((verifier, URL_SAFE_NO_PAD.encode(Uint8Array::new(&digest).to_vec())))
}

impl State {
    /// Leaves the page, or says why not.
    pub async fn sign_in(self, keeps_key: bool) -> Result<(), &'static str> {
        let (verifier, challenge) = verifier_and_challenge()
            .await
            .map_err(|_| "Signing in needs a page on https or on localhost. Paste a key instead.")?;
        if !storage::SIGN_IN.replace(&Trip { verifier, fragment: address::fragment(), keeps_key }) {
            return Err(
                "Signing in needs this browser's storage, which is full or blocked. Paste a key instead.",
            );
        }
        let away = sign_in::address(&address::page(), &challenge);
        window().location().assign(&away).map_err(|_| "The browser would not go to OpenRouter.")
    }

    /// Before the address is followed, since this puts it back as it was.
    pub(super) fn finish_sign_in(self) {
        let code = address::query("code");
        if code.is_none() && address::query("error").is_none() {
            return;
        }
        let trip = storage::SIGN_IN.load::<Trip>(self.notices);
        storage::SIGN_IN.clear();
        address::replace(&trip.as_ref().map_or_else(address::fragment, |trip| trip.fragment.clone()));
        let fail = move |why: &str| {
            self.notices.problem(format!("You are not signed in. {why} Try again under Model."));
        };
        let Some(trip) = trip else { return fail("That sign-in was not started in this tab.") };
        let Some(code) = code else { return fail("OpenRouter gave no code.") };
        self.notices.tell("Signing in with OpenRouter…");
        spawn_local(async move {
            let saved = self.settings.saved.get_untracked();
            match sign_in::redeem(Web, &code, &trip.verifier).await {
                Ok(endpoint) => {
                    let is_chosen = saved.provider == sign_in::PROVIDER && !saved.model.is_empty();
                    let model = if is_chosen { saved.model } else { sign_in::FIRST_MODEL.to_owned() };
                    self.notices.tell(format!(
                        "Signed in with OpenRouter. The model is {model}; choose another under Model."
                    ));
                    self.settings.set_model(
                        Endpoint { model, ..endpoint },
                        trip.keeps_key,
                        saved.stall_seconds,
                    );
                }
                Err(error) => {
                    self.notices.clear_told();
                    fail(&error.message);
                }
            }
        });
    }
}
