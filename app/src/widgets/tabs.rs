use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{Binding, observe_size, zoom_of};

/// A row of [`Tab`]s. The arrow keys move along it, and it keeps the selected one in sight.
#[component]
pub fn TabRow(
    label: &'static str,
    /// The selected tab's position among the children.
    selected: Signal<Option<usize>>,
    children: Children,
) -> impl IntoView {
    let (row, width) = (NodeRef::<html::Div>::new(), RwSignal::new(0.0));
    observe_size(row, width, RwSignal::new(0.0));
    let tab_at = move |at: usize| {
        row.try_get_untracked()??.children().item(at as u32)?.dyn_into::<web_sys::HtmlElement>().ok()
    };
    // Not by `scroll_into_view`, which would also scroll the page around an iframe.
    let bring_into_sight = move |at: usize| {
        let (tab, row) = (tab_at(at)?, row.get_untracked()?);
        let (own, all) = (tab.get_bounding_client_rect(), row.get_bounding_client_rect());
        let overhang = (own.right() - all.right()).max(0.0) + (own.left() - all.left()).min(0.0);
        row.scroll_by_with_x_and_y(overhang / zoom_of(&row), 0.0);
        Some(())
    };
    Effect::new(move || {
        width.track();
        if let Some(at) = selected.get() {
            request_animation_frame(move || _ = bring_into_sight(at));
        }
    });
    let move_by_key = move |event: KeyboardEvent| {
        let count = row.get_untracked()?.child_element_count() as usize;
        let stride = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => count - 1,
            _ => return None,
        };
        let at = selected.get_untracked().unwrap_or(0);
        let next = (1..count).filter_map(|n| tab_at((at + n * stride) % count)).find(|tab| !tab.hidden())?;
        event.prevent_default();
        next.click();
        next.focus().ok()
    };
    view! { <div role="tablist" aria-label=label node_ref=row on:keydown=move |event| _ = move_by_key(event)>{children()}</div> }
}

#[component]
pub fn Tab(is_selected: Signal<bool>, on_choose: impl Fn() + 'static, children: Children) -> impl IntoView {
    let button = NodeRef::<html::Button>::new();
    let choose = move |event: MouseEvent| {
        // After a real click the arrow keys should step through the run, not through the tabs.
        if let Some(button) = button.get_untracked().filter(|_| event.detail() > 0) {
            _ = button.blur();
        }
        on_choose();
    };
    view! {
        <button role="tab" node_ref=button aria-selected=move || is_selected.get().to_string() tabindex=move || if is_selected.get() { 0 } else { -1 } on:click=choose>
            {children()}
        </button>
    }
}

fn tab_id(name: &str) -> String {
    format!("tab-{}", name.to_lowercase().replace(' ', "-"))
}

/// A fixed row of tabs, each named and with a value.
#[component]
pub fn TabList<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    tabs: &'static [(T, &'static str)],
    #[prop(into)] selected: Binding<T>,
    /// One that has nothing to show now.
    #[prop(optional, into)]
    absent: Signal<Option<T>>,
) -> impl IntoView {
    let tab = move |&(tab, name): &(T, &'static str)| {
        let is_selected = Signal::derive(move || selected.get() == tab);
        let is_absent = move || absent.get() == Some(tab) && !is_selected.get();
        view! { <Tab is_selected on_choose=move || selected.set(tab) attr:id=tab_id(name) attr:hidden=is_absent>{name}</Tab> }
    };
    let position = Signal::derive(move || tabs.iter().position(|(tab, _)| *tab == selected.get()));
    view! { <TabRow label selected=position>{tabs.iter().map(tab).collect_view()}</TabRow> }
}

/// Stays mounted while another tab shows, so that an editor in it keeps its history.
#[component]
pub fn TabPanel<T: Copy + PartialEq + Send + Sync + 'static>(
    tab: (T, &'static str),
    #[prop(into)] selected: Binding<T>,
    children: Children,
) -> impl IntoView {
    view! {
        <div role="tabpanel" aria-labelledby=tab_id(tab.1) hidden=move || selected.get() != tab.0>{children()}</div>
    }
}
