//! "In this browser": the stored models, and the ways to get another.

use blockwise_llm::local::files::{self, Offer};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::model::status_view;
use crate::state::endpoint_form::EndpointForm;
use crate::state::model_shelf::ModelShelf;
use crate::views::marks::LocalActivity;
use crate::widgets::FileButton;

#[component]
pub fn ShelfFields(form: EndpointForm) -> impl IntoView {
    let (shelf, address) = (expect_context::<ModelShelf>(), RwSignal::new(String::new()));
    shelf.show_in(form);
    let is_busy = move || shelf.job.is_busy();
    let stored = move |(name, bytes): (String, u64)| {
        let own = StoredValue::new(name.clone());
        view! {
            <li>
                <label class="check">
                    <input type="radio" name="stored-model" prop:checked=move || form.endpoint.read().model == *own.read_value() on:change=move |_| form.edit(|endpoint| endpoint.model = own.get_value()) />
                    <span>{name.clone()}" "<span class="aside">{files::size(bytes)}</span></span>
                </label>
                <button type="button" class="small quiet" aria-label=format!("Measure the speed of {name}") on:click=move |_| shelf.measure_speed(own.get_value())>"Speed"</button>
                <button type="button" class="small quiet" aria-label=format!("Delete {name}") on:click=move |_| shelf.delete(own.get_value())>"Delete"</button>
            </li>
        }
    };
    let offered = move |offer: Offer| {
        let source = [offer.note.clone(), format!("from {}", offer.host())]
            .into_iter()
            .filter(|part| !part.is_empty());
        view! {
            <li>
                <p><strong>{offer.name.clone()}</strong><span class="aside">{offer.summary()}</span><span class="aside">{Vec::from_iter(source).join(", ")}</span></p>
                <button type="button" class="small" aria-description=offer.name.clone() on:click={let offer = offer.clone(); move |_| shelf.download(offer.clone())}>{format!("Download {}", offer.size())}</button>
            </li>
        }
    };
    let offers = move || {
        let is_new = |offer: &Offer| shelf.stored.read().iter().all(|(name, _)| *name != offer.name);
        shelf.offers.get().into_iter().filter(is_new).map(offered).collect_view()
    };
    let check_on_enter = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            event.prevent_default();
            shelf.measure(address.get_untracked());
        }
    };
    let progress = move || {
        shelf.progress.get().map(|(done, all)| view! {
            <progress aria-label="Stored so far" max=all.map(|all| all as f64) value=all.map(|_| done as f64)></progress>
            <span class="aside">{files::size(done)}{all.map(|all| format!(" of {}", files::size(all)))}</span>
        })
    };
    view! {
        <p>"The model runs on this computer, so it needs no key and no code leaves it. It is small, and slow without a graphics card."</p>
        <div class="shelf" inert=is_busy>
            <ul aria-label="Stored in this browser" hidden=move || shelf.stored.read().is_empty()>{move || shelf.stored.get().into_iter().map(stored).collect_view()}</ul>
            <ul aria-label="Models to download">{offers}</ul>
            <div class="with-button">
                <label>"Or the address of a GGUF file"<input inputmode="url" spellcheck="false" placeholder="https://example.org/model.gguf" bind:value=address on:keydown=check_on_enter /></label>
                <button type="button" on:click=move |_| shelf.measure(address.get_untracked())>"Check its size"</button>
            </div>
            {move || shelf.proposed.get().map(|offer| view! { <ul aria-label="At that address">{offered(offer)}</ul> })}
            <p><FileButton class="small" on_files=move |files| files.get(0).into_iter().for_each(|file| shelf.copy(file))>"Choose a GGUF file from your disk"</FileButton></p>
        </div>
        <p class="inline" hidden=move || !is_busy()>{progress}<LocalActivity /><span class="spacer"></span><button type="button" class="small" on:click=move |_| shelf.stop()>"Stop"</button></p>
        <div role="status" hidden=move || shelf.status.read().is_none()>{move || shelf.status.get().map(status_view)}</div>
    }
}
