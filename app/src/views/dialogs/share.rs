//! Share: what goes into the link, and the other forms that it can take.

use blockwise_models::sharing::with_replies_by;
use blockwise_project::text::{escape_markup, thousands};
use blockwise_sharing::bundle::{Bundle, FILE_SUFFIX, Help, Mode, Panel};
use blockwise_sharing::replay;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::layout::Layout;
use crate::state::runs::Runs;
use crate::state::sharing::Sharing;
use crate::state::workspace::Workspace;
use crate::widgets::{Choice, CopyButton, TabList, TabPanel, qr_code};

/// Some chats and mail clients cut a longer one.
const SAFE_LENGTH: usize = 2000;
/// Chromium opens no longer address.
const LONGEST_ADDRESS: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Code,
    Embed,
    Report,
    File,
}

const FORMS: [(Form, &str); 4] =
    [(Form::Code, "QR code"), (Form::Embed, "Embed"), (Form::Report, "Report"), (Form::File, "File")];
const HELPS: [(Help, &str); 3] =
    [(Help::All, "Everything"), (Help::Hints, "Hints only"), (Help::None, "No model")];
const MODES: [(Mode, &str); 3] = [
    (Mode::Page, "The whole page"),
    (Mode::Present, "A presentation"),
    (Mode::Predict, "Predict, then reveal"),
];
const PANELS: [(Option<Panel>, &str); 5] = [
    (None, "The current view"),
    (Some(Panel::Variables), "The variables"),
    (Some(Panel::Output), "The output"),
    (Some(Panel::Tests), "The tests"),
    (Some(Panel::Model), "The model's pane"),
];

#[component]
pub fn ShareForm() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let sharing = expect_context::<Sharing>();
    let whole = sharing.bundle();
    let has_hidden = runs.results.read_untracked().report.suite.tests.iter().any(|test| test.hidden);
    let remark_on_keys = sharing.remark_on_keys(&whole);
    let (has_conversation, authors) = (!whole.conversation.is_empty(), replay::authors(&whole.conversation));
    let (with_conversation, author) =
        (RwSignal::new(false), RwSignal::new(authors.clone().unwrap_or_default()));
    let first_mode = match (cursor.is_predicting.get_untracked(), layout.is_presenting.get_untracked()) {
        (true, _) => Mode::Predict,
        (_, true) => Mode::Present,
        _ => Mode::Page,
    };
    let (help, mode, panel) =
        (RwSignal::new(whole.help), RwSignal::new(first_mode), RwSignal::new(whole.place.panel));
    let has_replies = authors.is_some();
    let bundle = Memo::new(move |_| {
        let author = with_conversation.get().then(|| author.get());
        Bundle { help: help.get(), mode: mode.get(), ..with_replies_by(&whole, author) }
    });
    let link = Memo::new(move |_| match sharing.link_to(&bundle.read(), false) {
        Ok(link) if link.len() > LONGEST_ADDRESS => Err(format!(
            "This is too large for a link: at {} characters, browsers would not open it.",
            thousands(link.len())
        )),
        link => link.map_err(|error| error.to_string()),
    });
    let selected = RwSignal::new(if link.read_untracked().is_ok() { Form::Code } else { Form::File });
    let form_view = move |tab: (Form, &'static str)| {
        let content = move || {
            (selected.get() == tab.0).then(|| match tab.0 {
                Form::Code => view! { <Code link /> }.into_any(),
                Form::Embed => view! { <Embed bundle panel /> }.into_any(),
                Form::Report => view! { <Report bundle /> }.into_any(),
                Form::File => view! { <File bundle /> }.into_any(),
            })
        };
        view! { <TabPanel tab selected><div class="form">{content}</div></TabPanel> }
    };
    view! {
        <div class="share">
            <div class="form">
                {move || link_view(link.get())}
                <div class="columns">
                    <Choice label="It opens as" options=&MODES value=mode />
                    <Choice label="Help from a model" options=&HELPS value=help />
                </div>
                <Show when=move || help.get() != Help::All>
                    <p class="aside">"This is a convenience, not a lock: the page hides the rest, and anyone can still copy the code elsewhere."</p>
                </Show>
                <label class="check">
                    <input type="checkbox" disabled=!has_conversation bind:checked=with_conversation />
                    "Include the conversation"{(!has_conversation).then_some(" (there is none yet)")}
                </label>
                <Show when=move || with_conversation.get()>
                    {has_replies.then(|| view! { <label>"Its replies were written by"<input class="words" maxlength="120" bind:value=author /></label> })}
                    <p class="aside">{move || match help.get() {
                        Help::All => "It replays for anyone, with no key and no request. Each proposed change is really run again.",
                        Help::Hints => "Only its hints are included, since the rest would give the answer away.",
                        Help::None => "It is left out while no model is allowed.",
                    }}</p>
                </Show>
                <p class="aside">
                    "The task, your notes, and the test, view and step on show are all in the link itself, and nothing is uploaded. Your endpoint and key are not in it."
                    {has_hidden.then_some(" Hidden tests are in it: they are hidden from models, not from people.")}
                </p>
                {remark_on_keys.map(|remark| view! { <p class="warning-text">{remark}</p> })}
            </div>
            <div class="share-forms">
                <div class="bar"><TabList label="Other forms" tabs=&FORMS selected /></div>
                {FORMS.map(form_view)}
            </div>
        </div>
    }
}

fn link_view(link: Result<String, String>) -> AnyView {
    let select_all =
        |event: leptos::ev::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    match link {
        Ok(link) => view! {
            <label>"Link"<input readonly value=link.clone() on:focus=select_all /></label>
            <p class="actions"><span class="aside">{format!("{} characters", thousands(link.len()))}</span><CopyButton label="Copy link" text=link.clone() primary=true /></p>
            {(link.len() > SAFE_LENGTH).then(|| view! { <p class="warning-text">"Some chats and mail clients cut a link this long. The file is safer there."</p> })}
        }.into_any(),
        Err(why) => view! { <p class="warning-text" role="alert">{why}" Download it as a file."</p> }.into_any(),
    }
}

#[component]
fn Code(link: Memo<Result<String, String>>) -> impl IntoView {
    let is_large = RwSignal::new(false);
    move || {
        match link.get().ok().and_then(|link| qr_code(&link)) {
        Some(code) => view! {
            <div class="qr-holder" class:large=is_large>
                {code}
                <button class="small" on:click=move |_| is_large.set(!is_large.get_untracked())>{move || if is_large.get() { "Shrink" } else { "Enlarge for a room" }}</button>
            </div>
        }.into_any(),
        None => view! { <p class="empty">"A QR code holds about 2,900 characters, and this is longer. Leave out the conversation or some files."</p> }.into_any(),
    }
    }
}

#[component]
fn Embed(bundle: Memo<Bundle>, panel: RwSignal<Option<Panel>>) -> impl IntoView {
    let sharing = expect_context::<Sharing>();
    let snippet = Memo::new(move |_| {
        let mut shared = sharing.without_keys(&bundle.read());
        shared.place.panel = panel.get();
        match sharing.link_to(&shared, true) {
            Ok(link) => format!(
                r#"<iframe src="{}" title="Blockwise: {}" width="100%" height="520" style="border: 1px solid #8886; border-radius: 8px" loading="lazy" allow="loopback-network; local-network; local-network-access"></iframe>"#,
                escape_markup(&link),
                escape_markup(&shared.task.title())
            ),
            Err(error) => error.to_string(),
        }
    });
    view! {
        <p class="aside">"Paste this into a course page. It shows the code beside one view, and stores nothing."</p>
        <Choice label="It shows first" options=&PANELS value=panel />
        <textarea readonly aria-label="HTML to embed" prop:value=snippet></textarea>
        <p class="actions"><CopyButton label="Copy the HTML" text=snippet /></p>
    }
}

#[component]
fn Report(bundle: Memo<Bundle>) -> impl IntoView {
    let sharing = expect_context::<Sharing>();
    let report = Memo::new(move |_| sharing.report(&bundle.read()));
    view! {
        <p class="aside">"Markdown for an issue tracker: the program, what failed, the values at this step, and the link."</p>
        <textarea readonly aria-label="Markdown report" prop:value=report></textarea>
        <p class="actions"><CopyButton label="Copy the report" text=report /></p>
    }
}

#[component]
fn File(bundle: Memo<Bundle>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let sharing = expect_context::<Sharing>();
    view! {
        <p>"A "<code>{FILE_SUFFIX}</code>" file holds all that the link does, at any length. It opens with Open, or by a drop on the page."</p>
        <p class="actions"><button on:click=move |_| sharing.download_for_others(&bundle.get_untracked(), workspace.draft().label.heading())>"Download the file"</button></p>
    }
}
