use blockwise_analysis::moves::Move;
use blockwise_project::text::thousands;
use leptos::prelude::*;

use super::commentary::Announcer;
use super::move_menu::MoveMenu;
use crate::engine::Python;
use crate::state::address;
use crate::state::cursor::Cursor;
use crate::state::layout::{Dialog, Layout};
use crate::state::notes::Notes;
use crate::state::notices::Notices;
use crate::state::runs::Runs;
use crate::widgets::{Glyph, Icon, IconButton};

#[component]
pub fn Timeline() -> impl IntoView {
    let python = expect_context::<Python>();
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let notes = expect_context::<Notes>();

    let last = move || cursor.step_count().saturating_sub(1);
    let (at_start, at_end) = (move || cursor.step.get() == 0, move || cursor.step.get() >= last());
    let position = move || match cursor.step_count() {
        0 => "no steps".to_owned(),
        count => format!("step {} of {}", thousands(cursor.step.get() + 1), thousands(count)),
    };
    let slider = NodeRef::<leptos::html::Input>::new();
    // Together and in this order: a slider clamps its value to the maximum that it has at that moment.
    Effect::new(move || {
        let (last, step) = (last(), cursor.step.get());
        if let Some(slider) = slider.get() {
            slider.set_max(&last.to_string());
            slider.set_value(&step.to_string());
        }
    });
    let play = move || if cursor.is_playing.get() { (Glyph::Pause, "Pause") } else { (Glyph::Play, "Play") };
    let pin = move |step: usize| view! { <span class="pin" style=format!("--at: {}", step as f64 / last().max(1) as f64)></span> };
    let pins = move || notes.pins.read().steps().map(pin).collect_view();
    let is_loading = Memo::new(move |_| python.loading.read().is_some());
    let is_stoppable = move || runs.is_lasting.get() && !is_loading.get();
    // One button at a time stands out: Run until there is a run of this code, and then Next.
    let is_steppable = Memo::new(move |_| cursor.is_current.get() && !at_end() && !runs.is_lasting.get());
    let notices = expect_context::<Notices>();
    let run_or_stop = move |_| {
        notices.withdraw_news();
        if is_stoppable() { runs.stop() } else { runs.run() }
    };
    view! {
        <footer>
            <button class="run-button" class:primary=move || !is_steppable.get() title="Ctrl/Cmd + Enter" on:click=run_or_stop>
                {move || match (runs.is_lasting.get(), is_loading.get()) {
                    // On a phone, the pane that says so may be out of sight.
                    (true, true) => view! { <span class="working">"Run"</span> }.into_any(),
                    (true, false) => view! { <Icon glyph=Glyph::Square />"Stop" }.into_any(),
                    (false, _) => view! { <Icon glyph=Glyph::Play />"Run" }.into_any(),
                }}
            </button>
            <div class="steppers" role="group" aria-label="Steps">
                <IconButton glyph=Glyph::First label="First step" attr:disabled=at_start on:click=move |_| cursor.go_to(0) />
                <IconButton glyph=Glyph::Back label="Previous step" attr:disabled=at_start on:click=move |_| cursor.take_step(false) />
                <button class="next-button" class:primary=is_steppable aria-label="Next step" title="Next step (right arrow)" disabled=at_end on:click=move |_| cursor.take_step(true)>
                    <span data-wide-only="">"Next"</span><Icon glyph=Glyph::Forward />
                </button>
                <IconButton glyph=Glyph::Last label="Last step" attr:disabled=at_end on:click=move |_| cursor.go_to(usize::MAX) />
                <IconButton glyph=Glyph::Over label="Step over" attr:data-wide-only="" attr:disabled=at_end on:click=move |_| cursor.go(&Move::Over, true) />
                <IconButton glyph=Glyph::Out label="Step out" attr:data-wide-only="" attr:disabled=at_end on:click=move |_| cursor.go(&Move::Out, true) />
                <button class="icon-button" aria-label=move || play().1 title=move || play().1 on:click=move |_| cursor.toggle_playing()>
                    {move || view! { <Icon glyph=play().0 /> }}
                </button>
                <IconButton glyph=Glyph::Pin label="Pin a note" attr:hidden=address::is_embedded() attr:disabled=move || !notes.can_pin() on:click=move |_| layout.open_dialog(Dialog::Notes) />
                <MoveMenu />
            </div>
            <div class="track">
                {pins}
                <input
                    type="range"
                    aria-label="Timeline"
                    aria-valuetext=position
                    min="0"
                    node_ref=slider
                    disabled=move || cursor.step_count() == 0
                    style=move || format!("--progress: {}%", 100.0 * cursor.step.get() as f64 / last().max(1) as f64)
                    on:input=move |event| cursor.go_to(event_target_value(&event).parse().unwrap_or(0))
                />
            </div>
            <span class="position">{position}</span>
            <Announcer />
        </footer>
    }
}
