//! The examples, by level, with a search.

use blockwise_project::text::count;
use blockwise_sharing::examples::{Example, Level};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::layout::Layout;
use crate::state::opening::Opener;

#[component]
pub fn ExampleList() -> impl IntoView {
    let layout = expect_context::<Layout>();
    let opener = expect_context::<Opener>();
    let query = RwSignal::new(String::new());
    let found = Memo::new(move |_| {
        Example::all().filter(|example| example.matches(&query.read())).collect::<Vec<_>>()
    });
    let open = move |example: &Example| {
        layout.close_dialog();
        opener.open_example(example);
    };
    let open_first = move |event: SubmitEvent| {
        event.prevent_default();
        found.get_untracked().first().copied().into_iter().for_each(open);
    };
    let card = move |example: &'static Example| {
        view! {
            <li>
                <button class="card" on:click=move |_| open(example)>
                    <span class="card-title">{example.title}{example.method().map(|method| view! { <span class="tag" title="The method of its replay">{method}</span> })}</span>
                    <span class="aside">{example.lesson}</span>
                </button>
            </li>
        }
    };
    let level = move |level: Level| {
        let cards: Vec<_> =
            found.get().into_iter().filter(|example| example.level == level).map(card).collect();
        (!cards.is_empty()).then(|| view! { <h3>{level.title()}</h3><ul class="cards">{cards}</ul> })
    };
    let tally = move || match found.read().len() {
        0 => "No example has those words. Try a topic, such as loop or recursion.".to_owned(),
        found => format!(
            "{}. One with a method's name has a model's recorded replies, which replay with no key.",
            count(found, "example")
        ),
    };
    view! {
        <form role="search" on:submit=open_first>
            <input type="search" aria-label="Search the examples" placeholder="Search: loop, list, recursion, LDB…" autofocus bind:value=query />
        </form>
        <p class="aside" role="status">{tally}</p>
        <div class="dialog-list">{move || Level::ALL.map(level)}</div>
    }
}
