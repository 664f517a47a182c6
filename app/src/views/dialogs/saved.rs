//! The drafts and past runs that this browser keeps.

use blockwise_models::saving::MOST_RUNS;
use blockwise_sharing::label::{Kind, Label};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::state::database::StoreError;
use crate::state::keeping;
use crate::state::layout::Layout;
use crate::state::notices::Notices;
use crate::state::offline::{Offline, Readiness};
use crate::state::opening::Opener;
use crate::state::saved::SavedWork;
use crate::state::sharing::Sharing;
use crate::state::workspace::Workspace;
use crate::widgets::{DeleteButton, Glyph, Icon, IconButton, TabList, TabPanel};

/// By whether it lists past runs.
const TABS: [(bool, &str); 2] = [(false, "Drafts"), (true, "Past runs")];

#[component]
pub fn SavedList() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let saved_work = expect_context::<SavedWork>();
    let sharing = expect_context::<Sharing>();
    let (selected, labels) = (RwSignal::new(false), RwSignal::new(None::<Result<Vec<Label>, StoreError>>));
    Effect::new(move || {
        if labels.read().as_ref().is_some_and(|labels| labels.as_ref().is_ok_and(|all| !all.is_empty())) {
            saved_work.keeping.ask();
        }
    });
    Effect::new(move || {
        saved_work.changed.track();
        spawn_local(async move { _ = labels.try_set(Some(saved_work.list().await)) });
    });
    let list = move |wants_runs: bool| {
        let is_wanted = |label: &Label| matches!(label.kind, Kind::Run | Kind::Conversation) == wants_runs;
        let listed: Vec<Label> = match labels.get() {
            None => return view! { <p class="empty">"Reading…"</p> }.into_any(),
            Some(Err(error)) => {
                return view! {
                    <div class="empty" role="alert">
                        <p>{format!("Nothing can be listed: {error}.")}</p>
                        <button on:click=move |_| sharing.download_unsaved()>"Download my work"</button>
                    </div>
                }
                .into_any();
            }
            Some(Ok(all)) => all.into_iter().filter(is_wanted).collect(),
        };
        match (listed.is_empty(), wants_runs) {
            (true, false) => view! { <p class="empty">"A draft is kept here as soon as you change it or name it."</p> }.into_any(),
            (true, true) => view! { <p class="empty">"Runs of your own code, and conversations with a model, are kept here."</p> }.into_any(),
            _ => view! { <ul class="saved">{listed.into_iter().map(|label| view! { <Row label /> }).collect_view()}</ul> }.into_any(),
        }
    };
    let panel = move |tab: (bool, &'static str)| view! { <TabPanel tab selected><div class="dialog-list">{move || list(tab.0)}</div></TabPanel> };
    view! {
        <div class="form">
            <label>"Name of this draft"
                <input class="words" maxlength="120" value=workspace.label.get_untracked().name placeholder=move || workspace.label.get().title
                    on:input=move |event| workspace.rename(event_target_value(&event)) />
            </label>
        </div>
        <div class="bar"><TabList label="Saved" tabs=&TABS selected /></div>
        {TABS.map(panel)}
        <p class="aside">{format!("All this is in this browser only, and clearing its site data removes it. It keeps the last {MOST_RUNS} runs, and every conversation.")}</p>
        <Show when=move || saved_work.keeping.is_promised.get() == Some(false)><p class="at-risk" role="status"><Icon glyph=Glyph::Warning />{keeping::RISK}</p></Show>
        <OfflineNote />
    }
}

#[component]
fn Row(label: Label) -> impl IntoView {
    let notices = expect_context::<Notices>();
    let workspace = expect_context::<Workspace>();
    let saved_work = expect_context::<SavedWork>();
    let layout = expect_context::<Layout>();
    let opener = expect_context::<Opener>();
    let sharing = expect_context::<Sharing>();
    let is_open = workspace.label.read_untracked().id == label.id;
    let options = js_sys::JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
    let time = String::from(
        js_sys::Date::new(&(label.stamp.time as f64).into()).to_locale_string("default", &options),
    );
    let (heading, detail) = (label.heading().to_owned(), [&*time, &label.detail].join(" · "));
    let tag = match label.kind {
        _ if is_open => Some("open"),
        Kind::Link => Some("edited link"),
        Kind::Conversation => Some("replay"),
        Kind::Draft | Kind::Run => None,
    };
    let label = StoredValue::new(label);
    let fail = move |error: StoreError| {
        notices.problem(format!("That did not work: {error}."));
        layout.close_dialog();
    };
    let open = move |_| {
        if !is_open {
            opener.open_saved(label.get_value().id);
        }
        layout.close_dialog();
    };
    let download = move |_| {
        let id = label.get_value().id;
        spawn_local(async move {
            saved_work
                .get(&id)
                .await
                .map_or_else(fail, |(label, bundle)| sharing.download(&bundle, label.heading()));
        });
    };
    let delete = move || {
        let id = label.get_value().id;
        spawn_local(async move { saved_work.delete(&id).await.unwrap_or_else(fail) });
    };
    view! {
        <li>
            <button class="card" on:click=open>
                <span class="card-title"><span>{heading}</span>{tag.map(|tag| view! { <span class="tag">{tag}</span> })}</span>
                <span class="aside">{detail}</span>
            </button>
            <IconButton glyph=Glyph::Download label="Download" on:click=download />
            <DeleteButton disabled=is_open on_delete=delete />
        </li>
    }
}

#[component]
fn OfflineNote() -> impl IntoView {
    let offline = expect_context::<Offline>();
    let words = move || match offline.readiness.get() {
        Readiness::Ready => "Ready to work offline: everything but a remote model.",
        Readiness::Preparing => "Making a copy for working offline…",
        Readiness::Failed => {
            "No copy for working offline could be made: the network failed, or storage is full or blocked. "
        }
        Readiness::Unsupported => {
            "This browser keeps no copy for working offline. That takes https, and storage that is not blocked."
        }
    };
    view! {
        <p class="aside" role="status">
            {words}
            <Show when=move || offline.readiness.get() == Readiness::Failed><button class="link" on:click=move |_| offline.register()>"Try again"</button></Show>
        </p>
    }
}
