//! Choosing a model: a preset or any URL, its key, and a test that it works.

use blockwise_llm::{Dialect, Endpoint, PROVIDERS, Provider};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::state::endpoint_form::{Finding, Form};
use crate::state::model::Wait;
use crate::state::settings::PASTE;
use crate::state::{State, address};
use crate::widgets::{Glyph, Icon, NumberField};

/// The second endpoint is for the Lab, which cannot wait for pasted replies, and lasts for the tab.
#[component]
pub fn ModelForm(#[prop(optional)] is_second: bool) -> impl IntoView {
    let state @ State { settings, dialog, model, .. } = State::get();
    let mut saved = if is_second { settings.second.get_untracked() } else { settings.endpoint() };
    if saved.provider.is_empty() {
        saved.provider = saved.provider().id.to_owned();
    }
    let form = Form::new(saved);
    let keeps_key = RwSignal::new(!is_second && settings.keeps_key());
    let stall_seconds = RwSignal::new(settings.saved.read_untracked().stall_seconds);
    let is_paste = Memo::new(move |_| form.endpoint.read().provider == PASTE);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let entered = form.endpoint.get_untracked();
        let endpoint = Endpoint {
            url: entered.url.trim().to_owned(),
            model: entered.model.trim().to_owned(),
            ..entered
        };
        match endpoint.validate() {
            Err(error) if !endpoint.url.is_empty() && !is_paste.get_untracked() => {
                form.finding.set(Some(Finding::Bad(error.message)));
            }
            _ if is_second => {
                settings.set_second(endpoint);
                dialog.set(None);
            }
            _ => {
                settings.set_model(endpoint, keeps_key.get_untracked(), stall_seconds.get_untracked());
                dialog.set(None);
                if matches!(model.wait.get_untracked(), Some(Wait::Paste(_))) && !is_paste.get_untracked() {
                    model.resume(None);
                }
            }
        }
    };
    let sign_in = move |_| {
        let keeps_key = keeps_key.get_untracked();
        spawn_local(async move {
            if let Err(why) = state.sign_in(keeps_key).await {
                form.finding.try_set(Some(Finding::Bad(why.to_owned())));
            }
        });
    };
    let option = move |id: &'static str, name: &'static str| view! { <option value=id prop:selected=move || form.endpoint.read().provider == id>{name}</option> };
    let group = move |is_wanted: fn(&Provider) -> bool| {
        PROVIDERS.iter().filter(|own| is_wanted(own)).map(|own| option(own.id, own.name)).collect_view()
    };
    view! {
        <form class="form" on:submit=save>
            <div class="sign-in" hidden=is_second || address::is_embedded()>
                <button type="button" on:click=sign_in>"Sign in with OpenRouter"</button>
                <p class="aside">"It makes a key for many models. You come back here, with your draft as it is."</p>
            </div>
            <label>
                "Provider"
                <select on:change=move |event| form.choose_provider(event_target_value(&event))>
                    {group(|own| own.url.is_empty())}
                    {(!is_second).then(|| option(PASTE, "Any chat, by copy and paste"))}
                    <optgroup label="Hosted">{group(|own| !own.is_local && !own.url.is_empty())}</optgroup>
                    <optgroup label="On your computer">{group(|own| own.is_local)}</optgroup>
                </select>
            </label>
            <Show when=move || is_paste.get() fallback=move || view! { <EndpointFields form keeps_key stall_seconds is_second /> }>
                <p>"The page shows each prompt. You copy it into any chat that you already use, and paste the reply back. It needs no key, and the page sends nothing."</p>
            </Show>
            <div role="status" hidden=move || form.finding.read().is_none()>{move || form.finding.get().map(finding_view)}</div>
            <p class="actions">
                <Show when=move || !is_paste.get()><button type="button" on:click=move |_| form.test()>"Test connection"</button></Show>
                <button class="primary">"Save"</button>
            </p>
        </form>
    }
}

#[component]
fn EndpointFields(
    form: Form,
    keeps_key: RwSignal<bool>,
    stall_seconds: RwSignal<u32>,
    is_second: bool,
) -> impl IntoView {
    let field = move |pick: fn(Endpoint) -> String| move || pick(form.endpoint.get());
    let advice = move || Some(form.endpoint.read().provider().advice).filter(|advice| !advice.is_empty());
    let set_dialect = move |event| {
        let dialect =
            if event_target_value(&event) == "messages" { Dialect::Messages } else { Dialect::Chat };
        form.edit(|endpoint| endpoint.dialect = Some(dialect));
    };
    let is = move |dialect| move || form.endpoint.read().dialect() == dialect;
    let set_model = move |event| form.edit(|endpoint| endpoint.model = event_target_value(&event));
    let listed = move || {
        let option = |name: String| view! { <option>{name}</option> };
        (!form.models.read().is_empty()).then(|| {
            view! {
                <select aria-label="Listed models" on:change=set_model>
                    <option value="">"Choose from the list…"</option>
                    {form.models.get().into_iter().map(option).collect_view()}
                </select>
            }
        })
    };
    view! {
        <label>"URL"<input inputmode="url" spellcheck="false" placeholder="http://localhost:8080/v1" prop:value=field(|own| own.url) on:input=move |event| form.enter_url(event_target_value(&event)) /></label>
        {move || advice().map(|advice| view! { <p class="aside">{advice}</p> })}
        <label>"API key, if it needs one"<input type="password" autocomplete="off" prop:value=field(|own| own.key) on:input=move |event| form.enter_key(event_target_value(&event)) /></label>
        <label class="check" hidden=is_second><input type="checkbox" bind:checked=keeps_key />"Keep the key in this browser after the tab closes"</label>
        <p class="aside">{move || match keeps_key.get() {
            true => "Anyone who uses this browser, and any page on this site, could then read it. It goes to this server alone.",
            false => "The key is kept for this tab only, goes to this server alone, and is never put in a link.",
        }}</p>
        <div class="with-button">
            <label>"Model name"<input spellcheck="false" placeholder="as the server knows it" prop:value=field(|own| own.model) on:input=set_model /></label>
            <button type="button" on:click=move |_| form.list_models()>"List models"</button>
        </div>
        {listed}
        <div class="columns">
            <label>
                "Dialect"
                <select on:change=set_dialect>
                    <option value="chat" prop:selected=is(Dialect::Chat)>"Chat Completions"</option>
                    <option value="messages" prop:selected=is(Dialect::Messages)>"Anthropic Messages"</option>
                </select>
            </label>
            <NumberField label="Time-out, in silent seconds" value=stall_seconds most=86_400 attr:hidden=is_second />
        </div>
    }
}

fn finding_view(finding: Finding) -> AnyView {
    let (tone, glyph, text) = match finding {
        Finding::Working(activity) => return view! { <p class="aside working">{activity}</p> }.into_any(),
        Finding::Good(text) => ("passed", Glyph::Tick, text),
        Finding::Bad(text) => ("failed", Glyph::Warning, text),
    };
    view! { <div class=format!("outcome-box {tone}")><Icon glyph /><p>{text}</p></div> }.into_any()
}
